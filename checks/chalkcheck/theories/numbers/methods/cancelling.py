"""A link of a chain often carries a factor along unchanged. Without it, the other methods see what has changed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ....kernel import Theorem, axiom, normal
from ....prover.pool import parts_of
from ....terms import ONE, Term, le, op

if TYPE_CHECKING:
    from ....prover.search import Search

_BEYOND_THE_SOLVER = ("sum", "expect", "prod", "sup", "exp", "log", "pow")


def _factors(term: Term) -> Iterator[Term]:
    if term.op == "mul":
        yield from (factor for arg in term.args for factor in _factors(arg))
    elif term.op == "div":
        yield from _factors(term.args[0])
        yield from (op("inv", factor) for factor in _factors(term.args[1]))
    else:
        yield term


def _product(factors: Counter[Term]) -> Term:
    first, *rest = [*factors.elements()] or [ONE]
    return op("mul", first, *rest) if rest else first


def without_common_factor(
    search: Search, goal: Term, facts: Sequence[Theorem], level: int, focus: Sequence[Term]
) -> Theorem | None:
    if search.depth > 1 or goal.op not in ("le", "ge"):
        return None
    small, large = (Counter(_factors(side)) for side in goal.args[:: 1 if goal.op == "le" else -1])
    common, low, high = map(_product, (small & large, small - large, large - small))
    if not common.variables or all(part.op not in _BEYOND_THE_SOLVER for part in parts_of(normal(high - low))):
        return None
    sign = search.prove(le(0, common), facts, 1, share=search.left // 8 + 1)
    rest = sign and search.in_its_place(le(low, high), facts, level, focus)
    return rest and search.solve(goal, [sign, rest, axiom("sign_of_product", common, high - low)])
