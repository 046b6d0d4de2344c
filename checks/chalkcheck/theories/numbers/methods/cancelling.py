"""A link of a chain often carries a factor along unchanged. Without it, the other methods see what has changed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import TYPE_CHECKING

from ....kernel import Theorem, axiom, normal
from ....prover.pool import parts_of
from ....terms import ONE, Term, le, op

if TYPE_CHECKING:
    from ....prover.search import Search

_BEYOND_THE_SOLVER = ("sum", "expect", "prod", "sup", "exp", "log", "pow")


def factors(term: Term) -> Iterator[Term]:
    if term.op == "mul":
        yield from (factor for arg in term.args for factor in factors(arg))
    elif term.op == "div":
        yield from factors(term.args[0])
        yield from (op("inv", factor) for factor in factors(term.args[1]))
    else:
        yield term


def _product(parts: Counter[Term]) -> Term:
    first, *rest = [*parts.elements()] or [ONE]
    return op("mul", first, *rest) if rest else first


def apart_from_common(left: Term, right: Term) -> tuple[Term, Term, Term]:
    """The factor that two products share as they are written, and what is left of each."""
    first, second = Counter(factors(left)), Counter(factors(right))
    return _product(first & second), _product(first - second), _product(second - first)


def without_common_factor(
    search: Search, goal: Term, facts: Sequence[Theorem], level: int, focus: Sequence[Term]
) -> Theorem | None:
    if search.depth > 1 or goal.op not in ("le", "ge"):
        return None
    common, low, high = apart_from_common(*goal.args[:: 1 if goal.op == "le" else -1])
    if not common.variables or not _is_beyond_the_solver(high - low):
        return None
    sign = search.prove(le(0, common), facts, 1, share=search.left // 8 + 1)
    rest = sign and search.in_its_place(le(low, high), facts, level, focus)
    return rest and search.solve(goal, [sign, rest, axiom("sign_of_product", common, high - low)])


def term_by_term(
    search: Search, goal: Term, facts: Sequence[Theorem], level: int, focus: Sequence[Term]
) -> Theorem | None:
    """A sum of a few terms is often bounded by another that has a bound for each in its place."""
    if search.depth > 1 or goal.op not in ("le", "ge") or any(side.op != "add" for side in goal.args):
        return None
    left, right = (side.args for side in goal.args)
    pairs = [op(goal.op, *pair) for pair in zip(left, right, strict=False) if pair[0] is not pair[1]]
    are_alike = all(not pair.args[0].variables.isdisjoint(pair.args[1].variables) for pair in pairs)
    if len(left) != len(right) or not are_alike or len(pairs) < 2 or not _is_beyond_the_solver(goal):
        return None
    bounds = list(takewhile(bool, (search.in_its_place(pair, facts, level, focus) for pair in pairs)))
    return search.solve(goal, bounds, linear=True) if len(bounds) == len(pairs) else None


def _is_beyond_the_solver(term: Term) -> bool:
    return any(part.op in _BEYOND_THE_SOLVER for part in parts_of(normal(term)))
