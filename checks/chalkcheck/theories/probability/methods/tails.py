"""Tail bounds: from a variable that is large on an event, and from the exponential moments of a bounded one."""

from collections.abc import Iterator, Sequence
from functools import partial

from ....kernel import Theorem, axiom, normal, polynomial, unfold
from ....kernel.polynomial import as_term, monomial_term
from ....kernel.sums import BoundIndex
from ....prover import citing
from ....prover.pool import Pool, Proof, parts_of
from ....terms import ONE, ZERO, Term, beta, le, op, substitute
from ...sums.methods.cells import at_boundary, measures
from ...sums.methods.lifting import known_bounds
from ...sums.methods.networks import cancelled, conjecture_lift, lift, linear_in, opened, with_sizes
from .integrands import expectations


def thresholds(pool: Pool) -> None:
    """φ(t) · Pr[X beyond t] ≤ E φ(X), for each φ in focus, as in Markov's, Chebyshev's and Chernoff's bounds."""
    for binder, test, event in _bounded_above(pool):
        for measure in measures(pool, binder, [test]):
            if pool.first("threshold", event, measure):
                for height in at_boundary(measure, test, binder.index):
                    conjecture_lift(pool, [binder], measure - height * event, why="Markov's inequality")


def _bounded_above(pool: Pool) -> Iterator[tuple[BoundIndex, Term, Term]]:
    """The comparisons whose probability, or whose complement's, it would help to bound; each with that indicator."""
    for literal, asserted in list(pool.literals):
        for monomial, size in polynomial(literal.args[0]).items() if literal.op == "le" else ():
            for network in (opened(atom) for atom in monomial if atom.op == "expect"):
                test = network.factors[0]
                if len(network.binders) == len(network.factors) == 1 and test.op == "ind" and test.args[0].op == "le":
                    yield network.binders[0], test, test if (size > 0) != asserted else ONE - test


def exponential_moments(pool: Pool) -> None:
    """Chernoff's method for a bound exp(q): Pr[G ≥ 0] ≤ E exp(λG), at the λ that is best if q is quadratic."""
    exponents = [part.args[0] for part in parts_of(normal(pool.goal)) if part.op == "exp"]
    for binder, test, event in _bounded_above(pool) if len(exponents) == 1 else ():
        excess = normal(-test.args[0].args[0] if event is test else test.args[0].args[0])
        sizes = [part for part in polynomial(excess) if len(part) == 1 and part[0].op == "abs"][:1]
        sides = [substitute(excess, {size: size.args[0] * sign}) for (size,) in sizes for sign in (1, -1)] or [excess]
        shared = exponents[0].variables
        margin = -as_term({m: c for m, c in polynomial(excess).items() if monomial_term(m).variables <= shared})
        if normal(margin) is not ZERO and pool.first("moments", event):
            claim = le(binder.around(event), op("exp", exponents[0]) * len(sides))
            rate = cancelled(exponents[0] * -2 / margin)
            pool.conjecture(claim, partial(_by_moments, pool, binder, event, sides, rate, exponents[0], claim))


def _by_moments(
    pool: Pool, binder: BoundIndex, event: Term, sides: Sequence[Term], rate: Term, exponent: Term, claim: Term
) -> Theorem | None:
    tails = [op("ind", le(0, side)) for side in sides]
    lemmas = [lift(pool, [binder], op("add", *tails) - event)]
    for side, tail in zip(sides, tails, strict=True):
        scaled = polynomial(cancelled(rate * with_sizes(side)))
        moving = as_term({m: size for m, size in scaled.items() if binder.index in monomial_term(m).variables})
        level = normal(moving - as_term(scaled))
        moment, height = op("exp", moving), op("exp", level)
        if not (bounded := pool.prove(le(binder.around(moment), op("exp", exponent + level)))):
            return None
        laws = [axiom("exp_of_sum", exponent, level), axiom("exp_positive", level)]
        laws.append(axiom("sign_of_product", height, binder.around(tail) - op("exp", exponent)))
        lemmas += [bounded, *laws, lift(pool, [binder], moment - height * tail, why="Markov's inequality")]
    return pool.search.solve(claim, lemmas, linear=True)


def bounded_exponents(pool: Pool) -> None:
    """Bound E exp(sX + c) by a general result on centred variables, which asks for the range of X."""
    for binder, body, rest in expectations(pool, "bounded exponent"):
        found = linear_in(body.args[0], binder.index) if body.op == "exp" and not rest.binders else None
        if not found or binder.index in found[2].variables:
            continue
        slope, variable, shift = found
        ends = {True: ZERO, False: ONE} if variable.op == "ind" else {}
        for slack in known_bounds(pool, binder, [variable]):
            bound = linear_in(slack, binder.index)
            if bound and bound[0].op == "num" and binder.index not in bound[2].variables:
                ends.setdefault(bound[0].value > 0, -bound[2] / bound[0])
        if len(ends) == 2:
            centre = slope * binder.around(variable) + shift
            moment = unfold(binder.around(op("exp", slope * (variable - binder.around(variable)))))
            for limit, proof in citing.upper_bounds(pool, moment, [ends[True], ends[False]]):
                if limit.op == "exp":
                    claim = le(binder.around(body), op("exp", centre + limit.args[0]))
                    pool.conjecture(claim, partial(_shifted, pool, binder, body, proof, centre, claim))


def _shifted(pool: Pool, binder: BoundIndex, body: Term, proof: Proof, centre: Term, claim: Term) -> Theorem | None:
    """The result is about the centred variable."""
    if not (bounded := proof()):
        return None
    factor, (moment, limit) = op("exp", centre), bounded.conclusion.args
    split = axiom("exp_of_sum", centre, body.args[0] - centre)
    outside = lift(pool, [binder], body - factor * beta(moment.args[1], binder.index), zero=True, extra=[split])
    laws = [axiom("exp_of_sum", centre, limit.args[0]), axiom("exp_positive", centre)]
    return pool.search.solve(claim, [bounded, outside, *laws, axiom("sign_of_product", factor, limit - moment)])
