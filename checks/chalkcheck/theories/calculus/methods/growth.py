"""F = O(G): take a generous constant and start from F's coefficients, and prove the bound.

The solver is told how the scales compare: 1 ≤ log n ≤ k·n^(1/k), and (x/k)^k ≤ eˣ.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from ....kernel import Theorem, assume, axiom, discharge, enclose, generalise, instantiate, normal, polynomial, unfold
from ....prover.methods import Hopeless
from ....prover.pool import parts_of
from ....terms import INTEGERS, REAL, Term, beta, le, num, op, subterms, unnamed
from ...numbers.methods.arithmetic import is_root

if TYPE_CHECKING:
    from ....prover.search import Search

GENEROUS = 1000
HIGHEST_DEGREE = 6


def big_o(search: Search, goal: Term, facts: Sequence[Theorem], level: int, _: Sequence[Term]) -> Theorem | None:
    if (claim := unnamed(goal)).op != "big_o":
        return None
    if theorem := _bound(search, goal, claim, facts, level):
        return theorem
    raise Hopeless


def _bound(search: Search, goal: Term, claim: Term, facts: Sequence[Theorem], level: int) -> Theorem | None:
    sizes, (small, large) = [], claim.args
    while small.type is not REAL:
        sizes.append(search.fresh(REAL))
        small, large = beta(small, sizes[-1]), beta(large, sizes[-1])
    numerals = [abs(part.value) for side in (small, large) for part in subterms(normal(side)) if part.value]
    start = num(16 + int(sum(max(value, 1 / value) for value in numerals)))
    factor = _factor(small, large, sizes) * (GENEROUS * start.value**2)
    guards = [INTEGERS(size) & le(start, size) for size in sizes]
    given = [*facts, *map(assume, guards)]
    pointwise = le(op("abs", small), factor * op("abs", large))
    holds = search.prove(pointwise, [*given, *_scales(small, large, sizes, start)], level)
    if not holds:
        return None
    for size, guard in zip(reversed(sizes), reversed(guards), strict=True):
        holds = generalise(discharge(holds, guard), size)
    no_factor = assume(unfold(claim).args[0])
    failing = instantiate(instantiate(no_factor, factor), start)
    return search.solve(goal, [holds, discharge(failing, no_factor.conclusion)])


def _factor(small: Term, large: Term, sizes: Sequence[Term]) -> Term:
    """What makes up for the constants of F, and for one that multiplies all of G."""

    def constants(side: Term) -> list[Term]:
        fixed = ([atom for atom in monomial if atom.variables.isdisjoint(sizes)] for monomial in polynomial(side))
        return list(dict.fromkeys(op("abs", op("mul", 1, *atoms)) for atoms in fixed))

    below = constants(large)
    return normal(op("add", 0, *constants(small)) / (below[0] if len(below) == 1 else 1))


def _scales(small: Term, large: Term, sizes: Sequence[Term], start: Term) -> Iterator[Theorem]:
    parts = dict.fromkeys(part for side in (small, large) for part in parts_of(normal(side)))
    growing = [part for part in parts if not part.free.isdisjoint(sizes)]
    degree = min(max(map(len, (*polynomial(small), *polynomial(large))), default=1), HIGHEST_DEGREE)
    roots = [part.args[1].value.denominator for part in growing if part.op == "pow" and is_root(part)]
    for part in growing:
        if part.op == "log":
            yield from _logarithm(part.args[0], sizes, start)
            if part in parts_of(normal(small)) and (roots or any(m.count(part) > 1 for m in polynomial(small))):
                yield from _below_root(part.args[0], max(roots, default=degree))
        elif part.op == "exp":
            yield from _above_power(part.args[0], degree)
        elif part.op == "pow" and not part.args[0].variables:
            yield axiom("power_by_exp", *part.args)
            yield from _above_power(part.args[1] * op("log", part.args[0]), degree)
            yield enclose(op("log", part.args[0]))


def _logarithm(argument: Term, sizes: Sequence[Term], start: Term) -> Iterator[Theorem]:
    """It is at least 1, and that of a polynomial is at most a multiple of those of its sizes."""
    yield from (axiom("log_increasing", start - 13, argument), enclose(op("log", start - 13)))
    own = [size for size in sizes if size in argument.variables]
    if argument.op == "add" and len(own) == 1:
        exponent = num(max(map(len, polynomial(argument))) + 1)
        yield from (axiom("log_increasing", argument, own[0] ** exponent), axiom("log_of_power", own[0], exponent))


def _below_root(argument: Term, index: int) -> Iterator[Theorem]:
    yield axiom("root", argument, num(index))
    yield axiom("log_of_power", argument, num(Fraction(1, index)))
    yield axiom("log_tangent", argument ** Fraction(1, index))


def _above_power(exponent: Term, degree: int) -> Iterator[Theorem]:
    """For e⁻ˣ, the same of eˣ."""
    is_falling = all(size < 0 for size in polynomial(exponent).values())
    share = (-exponent if is_falling else exponent) / degree
    yield axiom("exp_tangent", share)
    yield from (axiom("exp_of_sum", share * count, share) for count in range(1, degree))
    if is_falling:
        yield axiom("exp_of_sum", exponent, -exponent)
