"""The kernel writes out a range of numerals, and ten events then have a thousand cells. Prove it for a general size."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import TYPE_CHECKING

from ....kernel import Theorem, assume, axiom, discharge, generalise, instantiate
from ....terms import INTEGERS, REAL, Term, lam, le, op, substitute, subterms

if TYPE_CHECKING:
    from ....prover.search import Search

SHORTEST = 6  # a shorter range is cheap to write out
MOST_WORK = 1000


def for_any_size(search: Search, goal: Term, facts: Sequence[Theorem]) -> Theorem | None:
    """The goal, with a letter for the end of a range that it shares with a fact."""
    ranges = (part for part in subterms(goal) if part.op == "range" and part.args[1].op == "num")
    shared = (one for one in ranges if any(one in subterms(fact.conclusion) for fact in facts))
    if not (domain := next((one for one in shared if one.args[1].value >= SHORTEST), None)):
        return None
    (start, end), size = domain.args, search.fresh(REAL)
    change = {domain: op("range", start, size)}
    general = {substitute(fact.conclusion, change): fact for fact in facts}
    known = [fact if formula is fact.conclusion else assume(formula) for formula, fact in general.items()]
    value = INTEGERS(size) & le(size, end) & le(end, size)  # an equation would be substituted back
    left = search.left
    theorem = search.prove(substitute(goal, change), [*known, assume(value)], 1, share=min(left, MOST_WORK))
    if not theorem:
        search.left = left
        return None
    used = [formula for formula in general if formula in theorem.hypotheses and size in formula.variables]
    theorem = reduce(discharge, used, theorem)
    back = axiom("equals_for_equals", lam(size, theorem.conclusion), size, end)  # an instance would not be written out
    if not (moved := search.solve(back.conclusion.args[1], [theorem, back, assume(value)], linear=True)):
        return None
    free = instantiate(generalise(discharge(moved, value), size), end)
    return search.solve(goal, [free, *(general[formula] for formula in used)], linear=True)
