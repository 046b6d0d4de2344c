"""Letters that a reading lets range further than the text may mean them to."""

from collections.abc import Iterator

from ...terms import (
    EQUATIONS,
    INTEGERS,
    ORDERS,
    Term,
    Trait,
    conjuncts,
    having,
    subterms,
)
from ..formula import Node
from ..formula.patterns import is_operator, script
from .state import State, letter_of
from .ties import functions_in, symbols_in


def ranging_freely(state: State, node: Node, term: Term) -> list[str]:
    """`\\min_x` is read over all `x`, though "let `x \\ge 0`" may be meant to hold for it."""
    unbounded = {
        part.args[1].name
        for part in subterms(term)
        if part.op in having(Trait.OVER_SET) and part.args[0].op in ("universe", "matrices")
    }
    letters = sorted(unbounded.intersection(_bound_without_a_range(node)))
    return [
        f"${letter}$ runs through all values, whatever was assumed of it"
        for letter in letters
        if any(_confines(one, variable) for variable in state.variables_named([letter]) for one in state.stated)
    ]


def _bound_without_a_range(node: Node) -> Iterator[str]:
    for part in node.walk():
        pattern = part.args[0] if part.kind == "quantified" else script(part, "sub") if is_operator(part) else None
        yield from (item.text for item in (pattern.items if pattern else ()) if item.kind == "symbol")


def _confines(hypothesis: Term, variable: Term) -> bool:
    if hypothesis.op == "and":
        return any(_confines(part, variable) for part in hypothesis.args)
    if hypothesis.op == "member":
        whole = hypothesis.args[1].op in ("universe", "matrices", *having(Trait.BEST_POINTS))
        return variable in symbols_in(hypothesis.args[0]) and not whole
    is_about_the_best = any(part.op in having(Trait.SLOPE, Trait.OPTIMUM) for part in subterms(hypothesis))
    return hypothesis.op in ORDERS | EQUATIONS and variable in symbols_in(hypothesis) and not is_about_the_best


def growing(state: State, term: Term) -> list[str]:
    """`O(t^2)` is read for large integers `t`, though the text may speak of small ones, or let another letter grow."""
    letters = {function.name for owner, function in functions_in(term) if owner.op == "big_o"}
    is_otherwise = any(letter not in letters or target != r"\infty" for letter, target in state.tending)
    return [
        f"it is about large integers ${letter}$"
        for letter in sorted(letters)
        if is_otherwise or not all(_may_grow(state, one) for one in state.variables_named([letter]))
    ]


def _may_grow(state: State, size: Term) -> bool:
    bounds = (part for one in state.stated if one.variables == {size} for part in conjuncts(one))
    is_bounded = any(
        one.args[one.op in ("ge", "gt")] is size if one.op in ORDERS else one.op == "member" and bool(one.args[1].args)
        for one in bounds
    )
    return state.scope.symbols[size].domain is INTEGERS or not (is_bounded or letter_of(size) == "t")
