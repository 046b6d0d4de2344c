"""Sums of powers of the index times a geometric term, in closed form: each is a telescoping sum."""

from fractions import Fraction
from functools import cache, partial
from math import comb

from ....kernel import (
    KernelError,
    Theorem,
    assume,
    axiom,
    discharge,
    generalise,
    instantiate,
    normal,
    polynomial,
    solve,
)
from ....kernel.sums import BoundIndex
from ....prover.pool import Pool
from ....prover.reasons import known_as
from ....terms import INTEGERS, ONE, REAL, Term, beta, eq, fun, implies, lam, le, op, substitute, var
from .networks import Network, factors_of, lift, networks, rewrite

HIGHEST_DEGREE = 6


def sums(pool: Pool) -> None:
    for atom, network in list(networks(pool)):
        if not pool.first("closed form", atom):
            continue
        binder, *others = network.binders
        if not others and network.factors and binder.domain.op == "range":
            _conjecture(pool, binder, network.factors)
        for place, factor in enumerate(network.factors):
            if factor.op == "sum" and factor.args[0].op == "range":  # its limits move with an outer index
                _inside(pool, factor, Network(network.binders, network.factors[:place] + network.factors[place + 1 :]))


def _conjecture(pool: Pool, binder: BoundIndex, factors: tuple[Term, ...]) -> None:
    index, (low, high) = binder.index, binder.domain.args
    geometric = op("mul", 1, *(factor for factor in factors if factor is not index))
    ratios = [_ratio(factor, index) for factor in factors if factor is not index]
    if None in ratios or factors.count(index) > HIGHEST_DEGREE:
        return
    ratio = normal(op("mul", 1, *filter(None, ratios)))
    scale, part = _antidifference(ratio, factors.count(index), index)
    partial_sum, summand = lam(index, part * geometric), scale * op("mul", *factors)
    claim = implies(le(low, high + 1), eq(binder.around(summand), partial_sum(high + 1) - partial_sum(low)))
    step = eq(substitute(geometric, {index: index + 1}), ratio * geometric)
    pool.conjecture(claim, partial(telescoped, pool, claim, binder, summand, partial_sum, step))


def _inside(pool: Pool, inner: Term, rest: Network) -> None:
    (low, high), index = inner.args[0].args, var("#inner")
    factors = factors_of(normal(beta(inner.args[1], index)))
    if all(factor is index for factor in factors) and len(factors) <= HIGHEST_DEGREE:
        partial_sum = lam(index, _antidifference(ONE, len(factors), index)[1])
        rewrite(pool, rest, inner, partial_sum(high + 1) - partial_sum(low))


def _ratio(factor: Term, index: Term) -> Term | None:
    """What the factor is multiplied by from one index to the next, if that is always the same."""
    if factor.op == "inv":
        inverse = _ratio(factor.args[0], index)
        return inverse and ONE / inverse
    if factor.op not in ("pow", "exp") or factor.op == "pow" and index in factor.args[0].variables:
        return None
    slope = normal(substitute(factor.args[-1], {index: index + 1}) - factor.args[-1])
    is_linear = index not in slope.variables and polynomial(slope)
    return factor.with_args((*factor.args[:-1], slope)) if is_linear else None


def _antidifference(ratio: Term, degree: int, k: Term) -> tuple[Term, Term]:
    """c and a polynomial q with ratio·q(k + 1) - q(k) = c·k^degree. Nothing is divided by ratio - 1, which may be 0."""
    if ratio is ONE:
        sizes: dict[int, Fraction] = {}
        for j in range(degree, -1, -1):
            sizes[j + 1] = Fraction((j == degree) - sum(comb(m, j) * size for m, size in sizes.items()), j + 1)
        return ONE, op("add", *(k**m * size for m, size in sizes.items()))
    gap, parts = ratio - 1, {degree: ONE}
    for j in range(degree - 1, -1, -1):
        parts[j] = -ratio * op("add", *(part * comb(m, j) * gap ** (m - j - 1) for m, part in parts.items()))
    return gap ** (degree + 1), op("add", *(part * (gap * k) ** j for j, part in parts.items()))


def telescoped(
    pool: Pool, claim: Term, binder: BoundIndex, summand: Term, partial_sum: Term, step: Term
) -> Theorem | None:
    (low, high), index = binder.domain.args, binder.index
    difference = partial_sum(index + 1) - partial_sum(index)
    agree = lift(pool, [binder], summand - difference, zero=True, why="a telescoping sum", pointwise=step)
    whole = agree and pool.prove(INTEGERS(low) & INTEGERS(high))
    lemma = instantiate(instantiate(instantiate(telescoping(), partial_sum), low), high)
    return whole and pool.search.solve(claim, [agree, whole, lemma])


@cache
def telescoping() -> Theorem:
    """For all F and integers k ≤ n + 1: the sum of F(i + 1) - F(i) from k to n is F(n + 1) - F(k)."""
    f, k, n, m = var("F", fun(REAL, REAL)), var("k"), var("n"), var("m")
    difference = lam(m, f(m + 1) - f(m))

    def holds(last: Term) -> Term:
        return eq(op("sum", op("range", k, last), difference), f(last + 1) - f(k))

    def last_term(last: Term) -> Theorem:
        return axiom("sum_last_term", k, last, difference)

    whole = assume(INTEGERS(k))
    step = solve(implies(INTEGERS(m), implies(le(k - 1, m) & holds(m), holds(m + 1))), [whole, last_term(m + 1)])
    induction = axiom("induction", lam(m, holds(m)), k - 1, n)
    goal = implies(INTEGERS(n) & le(k, n + 1), holds(n))
    if not step or not (theorem := solve(goal, [whole, induction, generalise(step, m), last_term(k - 1)])):
        raise KernelError("the telescoping lemma was not derived")
    general = generalise(generalise(generalise(discharge(theorem, whole.conclusion), n), k), f)
    return known_as("a telescoping sum", general)
