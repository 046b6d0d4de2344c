"""A quantity that each step multiplies by at most some rate is, after n steps, at most the n-th power of that rate."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ....kernel import Theorem, assume, axiom, discharge, generalise, normal, polynomial
from ....kernel.polynomial import value_of
from ....prover.reasons import known_as
from ....terms import INTEGERS, ONE, REAL, Term, by_key, conjunction, implies, lam, le, num, op, substitute
from .cancelling import factors

if TYPE_CHECKING:
    from ....prover.search import Search


def _rates(last: Term, bound: Term) -> Iterator[tuple[Term, Term, Term]]:
    """The rate, the index and its first value, if the bound is a power times the quantity at that value."""
    parts = list(factors(bound))
    for power in (part for part in parts if part.op == "pow"):
        rate, count = power.args
        rest = op("mul", ONE, *(part for part in parts if part is not power))
        for index in (one for one in by_key(count.variables & last.variables - rate.variables) if one.type is REAL):
            start = value_of(polynomial(index - count))
            if start is not None and normal(substitute(last, {index: num(start)})) is normal(rest):
                yield rate, index, num(start)


def unrolled(search: Search, goal: Term, facts: Sequence[Theorem], level: int, _: object) -> Theorem | None:
    if not level or goal.op not in ("le", "eq") or goal.args[0].type is not REAL or search.depth > 1:
        return None
    found = (_by_induction(search, goal, facts, *rate) for rate in _rates(*goal.args))
    theorem = next(filter(None, found), None)
    return theorem and known_as("induction", theorem)


def _by_induction(
    search: Search, goal: Term, facts: Sequence[Theorem], rate: Term, size: Term, start: Term
) -> Theorem | None:
    m = search.fresh(REAL)
    now, later, first = (substitute(goal.args[0], {size: index}) for index in (m, m + 1, start))
    power = rate ** (m - start)
    claim = implies(le(m, size), op(goal.op, now, power * first))
    inside = assume(conjunction([INTEGERS(m), le(start, m), le(m + 1, size)]))
    sign = [le(0, rate)] if goal.op == "le" else []
    ranges = search.prove(conjunction([INTEGERS(size), le(start, size), *sign]), facts, 1)
    if not (ranges and (shrinks := search.prove(op(goal.op, later, rate * now), [*facts, inside], 1))):
        return None
    laws = [
        axiom("power_step", rate, m - start),
        axiom("sign_of_product", rate, power * first - now),
        axiom("sign_of_product", first, rate ** (m + 1 - start) - power * rate),
    ]
    rule = axiom("induction", lam(m, claim), start, size)
    step = implies(INTEGERS(m), implies(le(start, m) & claim, substitute(claim, {m: m + 1})))
    each = search.solve(step, [discharge(shrinks, inside.conclusion), ranges, *laws], linear=True)
    return each and search.solve(goal, [rule, generalise(each, m), ranges], linear=True)
