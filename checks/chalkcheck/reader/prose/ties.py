"""What a reading holds fixed or apart, though the text ties it to something else.

After `X \\sim Bernoulli(p)` or `x^2 = u`, a derivative, an integral or a maximum in `p` or `x` binds a new variable,
and so takes `X` and `u` for constants. The writer means them to move.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from ...terms import (
    AMBIENT,
    BOOL,
    EQUATIONS,
    INTEGERS,
    OUTCOME,
    REAL,
    Term,
    Trait,
    Type,
    beta,
    by_key,
    fresh,
    having,
    op,
    subterms,
)
from ..formula import Entry, Node
from ..formula.elaborate.coercion import bare_letter
from ..formula.shapes import NUMBER
from .state import State, letter_of


def held_fixed(state: State, term: Term) -> list[str]:
    """As `needs` would say it."""
    return [
        f"${letter_of(fixed)}$ does not depend on ${function.name}$"
        for owner, function in functions_in(term)
        for entry in state.scope.lookup(function.name)
        for fixed in by_key(_held(state, owner, function, entry) - state.scope.guessed_sizes)
    ]


def functions_in(term: Term) -> Iterator[tuple[Term, Term]]:
    """Each function that the term spells out, with the term that takes it.

    A quantifier moves nothing, and the definitions that it uses were looked at when they were made.
    """
    for part in term.args:
        function = part
        while function.op == "lambda" and (term.type is not BOOL or term.op == "big_o"):
            yield term, function
            function = function.args[0]
        if part.op != "named":
            yield from functions_in(part)


def _held(state: State, owner: Term, function: Term, entry: Entry) -> frozenset[Term]:
    """`entry` is what the function's letter means outside it."""
    is_growth = owner.op == "big_o"  # which any bound on a constant limits
    hypotheses = state.stated
    relations = hypotheses if is_growth else [part for one in hypotheses for part in _equations(one)]
    if not (moving := entry.variable):
        if entry.value.shape.kind not in ("number", "matrix"):
            return frozenset()
        moving = fresh(entry.value.term.type)
        relations.append(op("eq", moving, entry.value.term))  # a change of variable
    tied = _tied_to(moving, relations) & function.variables
    if is_growth or _is_constant(function):  # nobody moves a letter that nothing shows
        return tied
    # Otherwise an equation of matrices may only pick a point, as `X^T X w = X^T y` does. A count cannot move with it.
    counts = {one for one in tied if (symbol := state.scope.symbols.get(one)) and symbol.domain is INTEGERS}
    moves = {one for one in tied - counts if one.type is REAL or (entry.variable and is_random(one.type))}
    given = {one for one in tied if entry.variable and any(_gives(each, one, moving) for each in relations)}
    return frozenset(moves | given if owner.op in having(Trait.ANALYTIC) else moves)


def _is_constant(function: Term) -> bool:
    point = fresh(function.type.args[0])
    return point not in beta(function, point).variables


def _equations(hypothesis: Term) -> list[Term]:
    """One with a derivative in it says where that is taken."""
    parts = subterms(hypothesis)
    is_about_a_point = any(part.op in having(Trait.SLOPE) for part in parts)
    return [] if is_about_a_point else [part for part in parts if part.op in EQUATIONS]


def _tied_to(moving: Term, relations: Sequence[Term]) -> frozenset[Term]:
    """Directly or through others. The `f` of `f(x) = 0` is not tied to `x`, and nor is a matrix to its size."""
    tied, waiting = {moving}, [moving]
    while waiting:
        variable = waiting.pop()
        for relation in relations:
            if variable in (symbols := symbols_in(relation)):
                waiting += (found := symbols - tied - _applied_to(variable, relation))
                tied |= found
    return frozenset(tied - {moving})


@lru_cache(maxsize=1 << 10)
def symbols_in(term: Term) -> frozenset[Term]:
    """Without the sizes of its matrices."""
    if not term.args:
        return term.variables - {AMBIENT}
    is_sized = term.op in having(Trait.SIZED)
    return frozenset[Term]().union(*(symbols_in(arg) for arg in term.args if not (is_sized and arg.type is REAL)))


def _applied_to(variable: Term, relation: Term) -> frozenset[Term]:
    calls = (part for part in subterms(relation) if part.op == "apply" and variable in part.args[1].variables)
    return frozenset[Term]().union(*(call.args[0].variables for call in calls))


def _gives(equation: Term, fixed: Term, moving: Term) -> bool:
    """Whether it has that symbol alone on one side, or no third symbol."""
    symbols = symbols_in(equation)
    is_alone = any(symbols_in(side) == {fixed} for side in equation.args[:2])
    return moving in symbols and (is_alone or symbols == {fixed, moving})


def moving_arguments(node: Node, term: Term) -> list[str]:
    """After `y = x^2`, the derivative of `f(x, y)` in `x` is read as the total one, though it is written with `∂`."""
    slopes = (function for owner, function in functions_in(term) if owner.op in having(Trait.SLOPE))
    return [
        f"${letter_of(argument)}$ moves with ${function.name}$ in the partial derivative"
        for function in (slopes if r"\partial" in node.texts else ())
        for call in subterms(function)
        if call.op == "apply" == call.args[0].op
        for argument in (call.args[1], call.args[0].args[1])
        if argument.op == "named" and argument.loose
    ]


def doubt_about_parts(state: State, term: Term) -> str:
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


def doubt_about_symmetry(state: State, term: Term) -> str:
    """Some take the gradient in a symmetric matrix among the symmetric matrices alone."""
    points = {part.args[1] for part in subterms(term) if part.op in having(Trait.SLOPE)}
    is_symmetric = any(one.op in having(Trait.MATRIX_CLASS) and one.args[0] in points for one in state.stated)
    return "the entries of a symmetric matrix may be meant to move in pairs" if is_symmetric else ""


def is_random(type: Type) -> bool:
    return type is OUTCOME or type.kind == "dist" or any(map(is_random, type.args))


def is_pointwise(formula: Term) -> bool:
    """ "If $X > 0$" is about each outcome."""
    return formula.op == "forall" and formula.args[0].op == "carrier" and formula.args[1].op == "lambda"
