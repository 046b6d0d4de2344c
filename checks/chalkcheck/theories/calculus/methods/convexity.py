"""Jensen's inequality, as a tangent at the mean that is integrated, or by induction."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache, partial, reduce
from itertools import permutations
from typing import NamedTuple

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
from ....prover.pool import Pool, parts_of
from ....prover.reasons import known_as
from ....terms import (
    INTEGERS,
    MATRIX,
    ONE,
    REAL,
    ZERO,
    Term,
    beta,
    eq,
    implies,
    lam,
    le,
    matrix,
    num,
    op,
    over,
    substitute,
    subterms,
    upto,
    var,
)
from ...numbers.methods import factoring
from ...sums.methods.networks import INTEGRALS, Network, lift, networks, size_of, total
from .slopes import curvature, is_everywhere

_MOST_POINTS = 4
_CURVED = ("exp", "log", "pow", "inv", "apply")


def _argument(term: Term) -> Term:
    return term.args[term.op == "apply"]


def _curve(term: Term) -> Term:
    """The function that the term applies."""
    if term.op == "apply":
        return term.args[0]
    return lam(x := var("#x"), term.with_args((x, *term.args[1:])))


def _pairs(pool: Pool) -> Iterator[tuple[Term, Network, int, Term]]:
    """Each total with the place of a factor F(u), and an F(m) that stands outside."""
    stated = dict.fromkeys(part for literal, _ in pool.literals for part in parts_of(literal))
    outside = [term for term in stated if term.op in _CURVED and term.type is REAL]
    outside = [term for term in outside if any(part.op in INTEGRALS for part in subterms(_argument(term)))]
    for atom, network in list(networks(pool)) if outside else ():
        for place, factor in enumerate(network.factors):
            for at_mean in outside:
                if at_mean.op == factor.op and _curve(at_mean) is _curve(factor) and at_mean not in parts_of(atom):
                    yield atom, network, place, at_mean


def tangents(pool: Pool) -> None:
    """Where F(u) is integrated and F(m) stands outside, F lies on one side of its tangent at m."""
    for atom, network, place, at_mean in _pairs(pool):
        if pool.first("jensen", atom, at_mean) and (gap := _gap(pool, atom, network, network.factors[place], at_mean)):
            weight = op("mul", 1, *network.factors[:place], *network.factors[place + 1 :])
            proof = partial(lift, pool, network.binders, weight * gap, level=2, why="Jensen's inequality")
            pool.conjecture(le(0, total(network.binders, weight * gap)), proof)


def chords(pool: Pool) -> None:
    """Where one argument of a convex function is a mixture of two others, however it is written."""
    for fact in (fact for fact in pool.facts if curvature(fact.conclusion) and is_everywhere(fact)):
        values = (term for term in pool.each("apply") if term.args[0] in fact.conclusion.free)
        points = [value.args[1] for value in values if value.args[1].type is REAL][:_MOST_POINTS]
        for middle, start, end in permutations(points, 3) if fact.conclusion.args[0].type.args[0] is REAL else ():
            if start.key < end.key and pool.first("chord", fact, middle, start, end):
                size, powers = factoring.factor(normal((middle - end) / (start - end)))
                is_plain = all(power > 0 or normal(ONE / base) in parts_of(middle) for base, power in powers)
                if is_plain and (powers or 0 < size < 1):
                    weight = op("mul", num(size), *(base**power for base, power in powers))
                    pool.add(reduce(instantiate, (start, end, weight), fact))


def exponential_chords(pool: Pool) -> None:
    """Where one exponential is bounded by a mixture of two others."""
    goal = normal(pool.goal)
    weights: dict[Term, Term] = {}
    for monomial, size in polynomial(goal.args[0]).items() if goal.op == "le" else ():
        if len(powers := [atom for atom in monomial if atom.op == "exp"]) > 1:
            return
        exponent = powers[0].args[0] if powers else ZERO
        weights[exponent] = weights.get(exponent, ZERO) + op("mul", -size, *(a for a in monomial if a.op != "exp"))
    for middle in weights if len(weights) == 3 else ():
        if (scale := normal(-weights[middle])).op == "num" and scale.value > 0 and pool.first("exp chord", middle):
            ends = [part for end, weight in weights.items() if end is not middle for part in (end, weight / scale)]
            pool.conjecture(goal, partial(_by_chord, pool, reduce(instantiate, (middle, *ends), _exp_is_convex())))


def _by_chord(pool: Pool, lemma: Theorem) -> Theorem | None:
    guard, denial = lemma.conclusion.args[0].args
    met = pool.prove(guard)
    return met and pool.search.solve(~denial, [lemma, met], linear=True)


@cache
def _exp_is_convex() -> Theorem:
    """Both ends lie above the tangent at the mixture."""
    m, u, p, v, q = variables = [var(name) for name in "mupvq"]
    given = assume(op("and", le(0, p), le(0, q), eq(p + q, 1), eq(m, p * u + q * v)))
    height, lemmas = op("exp", m), list[Theorem | None]([given])
    for end, weight in ((u, p), (v, q)):
        laws = [axiom("exp_tangent", end - m), axiom("exp_of_sum", end - m, m), axiom("exp_positive", m)]
        gap = op("exp", end) - height * (end - m + 1)
        lemmas += [solve(le(0, gap), laws), axiom("sign_of_product", weight, gap)]
    lemmas += [
        axiom("sign_of_product", part, zero)
        for part, zero in ((height, m - p * u - q * v), (height * (ONE - m), p + q - 1))
    ]
    theorem = solve(le(height, p * op("exp", u) + q * op("exp", v)), list(filter(None, lemmas)), linear=True)
    if not theorem:
        raise KernelError("the convexity of exp was not derived")
    return known_as(
        "the convexity of exp", reduce(generalise, reversed(variables), discharge(theorem, given.conclusion))
    )


def averages(pool: Pool) -> None:
    """A convex function need not have tangents. At an average of n points, chords do instead, one point at a time."""
    for atom, network, *_ in _pairs(pool):
        (binder, *others), value = network.binders, network.factors[0]
        is_plain = not others and len(network.factors) == 1 and value.op == "apply" and binder.domain.op == "range"
        if is_plain and binder.domain.args[0] is ONE and pool.first("average", atom):
            for fact in (fact for fact in pool.facts if value.args[0] in fact.conclusion.free):
                if (sign := curvature(fact.conclusion)) and is_everywhere(fact):
                    points, size = _Points(value, binder.index, sign), binder.domain.args[1]
                    pool.conjecture(points.jensen(size), partial(_by_chords, pool, points, size, fact))


class _Points(NamedTuple):
    """The points at which a sum takes a function: numbers, or vectors."""

    value: Term
    running: Term  # the sum's index
    sign: int

    def at(self, place: Term) -> Term:
        point = self.value.args[1]
        return substitute(point.args[0] if point.op == "table" else point, {self.running: place})

    def mean(self, size: Term) -> Term:
        if self.value.args[1].type is REAL:
            return over("sum", upto(size), self.at) / size
        return matrix(lambda row, column: over("sum", upto(size), lambda i: self.at(i)(row, column)) / size)

    def image(self, point: Term) -> Term:
        function, argument = self.value.args
        return function(op("table", point, *argument.args[1:]) if argument.op == "table" else point)

    def jensen(self, size: Term) -> Term:
        values = over("sum", upto(size), lambda i: self.image(self.at(i)))
        return le(0, (values - size * self.image(self.mean(size))) * self.sign)


def _by_chords(pool: Pool, points: _Points, size: Term, convexity: Theorem) -> Theorem | None:
    m = pool.search.fresh(REAL)
    given, weight = assume(INTEGERS(m) & le(1, m)), m / (m + 1)
    before, last = points.mean(m), points.at(m + 1)
    if before.type is REAL:
        mixed = weight * before + (ONE - weight) * last
    else:
        mixed = op("mat_add", op("scale", weight, before), op("scale", ONE - weight, last))
    same = pool.search.prove(eq(mixed, points.mean(m + 1)), [given], 1)
    lemmas = [given, same, reduce(instantiate, (before, last, weight), convexity)]
    lemmas.append(axiom("sum_last_term", ONE, m + 1, lam(m, points.image(points.at(m)))))
    step = same and pool.search.solve(implies(points.jensen(m), points.jensen(m + 1)), lemmas)
    rule = axiom("induction", lam(m, points.jensen(m)), ONE, size)
    step = step and pool.search.solve(
        implies(INTEGERS(m), beta(rule.conclusion.args[0].args[1].args[1], m)), [discharge(step, given.conclusion)]
    )
    theorem = step and pool.search.solve(points.jensen(size), [rule, generalise(step, m), *pool.facts])
    return theorem and known_as("Jensen's inequality", theorem)


def _gap(pool: Pool, atom: Term, network: Network, factor: Term, at_mean: Term) -> Term | None:
    """How far the curve lies from the tangent, on the side where it does."""
    point, mean = _argument(factor), _argument(at_mean)
    if factor.op == "apply":
        facts = (fact.conclusion for fact in pool.facts if factor.args[0] in fact.conclusion.free)
        if not (sign := next(filter(None, map(curvature, facts)), 0)) or point.type is MATRIX and point.op != "table":
            return None
        if point.type is REAL:
            return (factor - at_mean - op("derivative", *at_mean.args) * (point - mean)) * sign
        step, sizes = op("mat_sub", point.args[0], mean.args[0]), mean.args[1:]
        return (factor - at_mean - op("inner", op("slope", *at_mean.args, *sizes), step, *sizes)) * sign
    if factor.op == "pow" and factor.args[1].value == Fraction(1, 2) and len(network.factors) == 1:
        # The root has no tangent at 0. The square has one at the mean of the roots.
        middle = atom / op("mul", ONE, *(size_of(binder.domain) for binder in network.binders if binder.op == "sum"))
        return point - middle * factor * 2 + middle**2
    slope = {"exp": at_mean, "log": op("inv", mean), "inv": -(at_mean**2)}.get(factor.op)
    gap = normal(factor - at_mean - (slope or factor.args[1] * at_mean / mean) * (point - mean))
    return -gap if factor.op == "log" or factor.op == "pow" and 0 < factor.args[1].value < 1 else gap
