"""What a text may leave unsaid of a step's symbols. A proof holds all the same, but a counterexample may be unfair."""

from itertools import permutations

from ...terms import (
    Term,
    Trait,
    by_key,
    having,
    op,
    subterms,
)
from ..formula.elaborate.coercion import bare_letter
from ..formula.shapes import NUMBER
from .state import State, letter_of


def unsaid_doubt(state: State, term: Term) -> str:
    return _about_parts(state, term) or _about_symmetry(state, term) or _about_thresholds(state, term)


def _about_parts(state: State, term: Term) -> str:
    """Numbers `y_1, …, y_n` and a vector `y` that are declared one after the other are read as unrelated.

    So are vectors `x_i` and a matrix `X`.
    """
    declared = [entry for entry in state.scope.entries.values() if entry.variable and entry.origin == "declared"]
    members = {entry.name: entry.value.shape.parts[1] for entry in declared if entry.subscripts == 1}
    doubts = (
        f"${entry.name}$ may be made up of the ${letter}_i$"
        for entry in declared
        if entry.variable in term.variables and (shape := entry.value.shape).kind == "matrix"
        if (member := members.get((letter := bare_letter(entry.name).lower()) + "_"))
        and (member == NUMBER if shape.is_vector else member.is_vector)
    )
    return next(doubts, "")


def _about_symmetry(state: State, term: Term) -> str:
    """Some take the gradient in a symmetric matrix among the symmetric matrices alone, which gives `G + G^T`."""
    points = {part.args[1] for part in subterms(term) if part.op in having(Trait.SLOPE)}
    is_symmetric = any(one.op in having(Trait.MATRIX_CLASS) and one.args[0] in points for one in state.stated)
    sums = (part.args for part in subterms(term) if part.op == "mat_add")
    has_pairs = is_symmetric and any(
        op("transpose", one) is other for pair in sums for one, other in permutations(pair)
    )
    return "the entries of a symmetric matrix may be meant to move in pairs" if has_pairs else ""


def _about_thresholds(state: State, term: Term) -> str:
    """A tail bound is seldom written with the range of its threshold."""
    inside = {one for part in subterms(term) if part.op in having(Trait.CHANCE) for one in part.variables}
    symbols = filter(None, map(state.scope.symbols.get, by_key(inside)))
    letters = (letter_of(one.variable) for one in symbols if one.origin == "undeclared" and not one.convention)
    return next((f"${letter}$ is not declared, and may be meant to have a range" for letter in letters), "")
