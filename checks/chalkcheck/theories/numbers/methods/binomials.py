"""Binomial coefficients: Pascal's rule between neighbours, and the binomial theorem."""

from functools import cache, reduce

from ....kernel import KernelError, Theorem, assume, axiom, discharge, generalise, instantiate, normal, solve
from ....kernel.solver import ANY_SESSION
from ....prover.pool import Pool
from ....prover.reasons import known_as
from ....terms import INTEGERS, ONE, Term, conjunction, eq, le, op, var
from ...sums.methods.networks import networks


def laws(pool: Pool) -> None:
    coefficients = pool.each("binom")
    for term in coefficients:
        top, bottom = term.args
        if any(other.args[0] is normal(top - 1) for other in coefficients) and pool.first("pascal", term):
            pool.add(reduce(instantiate, (top - 1, bottom), _pascal()))
        if normal(op("pow", 2, top)) in pool.terms and pool.first("row", top):
            pool.use("binomial_theorem", 1, 1, top)
    for atom, network in list(networks(pool)):
        tops = [factor.args[0] for factor in network.factors if factor.op == "binom"]
        if len(network.binders) == 1 and tops and pool.first("binomial", atom):
            powers, index = [f for f in network.factors if f.op == "pow"], network.binders[0].index
            rising = next((f.args[0] for f in powers if f.args[1] is index), ONE)
            falling = next((f.args[0] for f in powers if f.args[1] is not index), ONE)
            if index not in tops[0].variables:
                pool.use("binomial_theorem", rising, falling, tops[0], quiet=not _is_row_wanted(pool, tops[0]))


def _is_row_wanted(pool: Pool, top: Term) -> bool:
    """A whole row is worth comparing with only if its value, a power, is in focus."""
    return any(power.args[1] is top for power in pool.each("pow"))


def _follows(goal: Term, *premises: Theorem) -> Theorem:
    if theorem := solve(goal, premises, session=ANY_SESSION):
        return theorem
    raise KernelError("Pascal's rule was not derived")


def _formula(n: Term, k: Term, *given: Theorem) -> Theorem:
    """C(n, k) k! (n - k)! = n!, without its conditions."""
    lemma = axiom("binomial", n, k)
    return _follows(lemma.conclusion.args[1].args[1], lemma, *given)


def _factorial(n: Term, value: Term, *given: Theorem) -> Theorem:
    return _follows(eq(op("factorial", n), value) & le(1, op("factorial", n)), axiom("factorial", n), *given)


@cache
def _pascal() -> Theorem:
    """For all natural n and integers k: C(n + 1, k) = C(n, k) + C(n, k - 1).

    The cases are settled by linear arithmetic first, as the non-linear solver is slow among them."""
    n, k = var("n"), var("k")
    given = assume(conjunction([INTEGERS(n), le(0, n), INTEGERS(k)]))
    places = ((n + 1, k), (n, k), (n, k - 1))
    claim = eq(op("binom", *places[0]), op("binom", *places[1]) + op("binom", *places[2]))
    inside = assume(le(1, k) & le(k, n))
    known = [_formula(*place, given, inside) for place in places]
    known += [_factorial(m, m * op("factorial", m - 1), given, inside) for m in (k, n + 1 - k, n + 1)]
    known += [_follows(le(1, op("factorial", m)), axiom("factorial", m), given, inside) for m in (k - 1, n - k)]
    cases = [discharge(_follows(claim, inside, *known), inside.conclusion), *(axiom("binomial", *p) for p in places)]
    for top, bottom in places:  # at either end of a row
        for zero, rest in ((bottom, top - bottom), (top - bottom, bottom)):
            end = assume(eq(zero, 0))
            same = _follows(eq(op("factorial", rest), op("factorial", top)), end)
            sign = _follows(le(1, op("factorial", top)), axiom("factorial", top), given)
            one = _follows(
                eq(op("binom", top, bottom), 1),
                _formula(top, bottom, given, end),
                _factorial(zero, ONE, end),
                same,
                sign,
            )
            cases.append(discharge(one, end.conclusion))
    cases += [axiom("integer_gap", m) for m in (k, n + 1 - k)]
    general = generalise(generalise(discharge(_follows(claim, given, *cases), given.conclusion), k), n)
    return known_as("Pascal's rule", general)
