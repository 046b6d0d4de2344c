"""What a reading holds fixed, though the text ties it to something else.

After `X \\sim Bernoulli(p)` or `x^2 = u`, a derivative, an integral or a maximum in `p` or `x` binds a new variable,
and so takes `X` and `u` for constants. The writer means them to move.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from ...printing import latex
from ...terms import (
    AMBIENT,
    BOOL,
    EQUATIONS,
    INTEGERS,
    MATRIX,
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
from ..formula import Node
from .state import State, letter_of


def held_fixed(state: State, term: Term) -> list[str]:
    """As `needs` would say it."""
    tied = [part for part in _moved_parts(term) if any(part in subterms(one) for one in _relations(state))]
    needs = [f"nothing else moves with ${latex(part)}$" for part in tied if not part.loose]
    for owner, function in functions_in(term):
        point = owner.args[1] if owner.op in having(Trait.SLOPE) else None
        meant = [point] if point and point.op == "var" else _meanings(state, function.name)
        needs += [
            f"${letter_of(fixed)}$ does not depend on ${letter_of(one) if one.op == 'var' else function.name}$"
            for one in meant
            for fixed in by_key(_held(state, owner, function, one) - state.scope.guessed_sizes)
        ]
    return needs


def _moved_parts(term: Term) -> Iterator[Term]:
    """The members of a family, and the entries of a vector, in which it takes a derivative."""
    for part in subterms(term):
        if part.op in having(Trait.SLOPE) and part.args[1].op in ("apply", "entry"):
            yield part.args[1]
        elif part.op == "entry" and part.args[0].op in having(Trait.SLOPE):
            yield part.with_args((part.args[0].args[1], *part.args[1:]))


def _meanings(state: State, letter: str) -> list[Term]:
    """The variables of that name, and a number or a matrix that it was defined as."""
    entries = state.scope.lookup(letter)
    return [one.variable or one.value.term for one in entries if one.variable or one.value.term.type in (REAL, MATRIX)]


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


def _held(state: State, owner: Term, function: Term, meant: Term) -> frozenset[Term]:
    """`meant` is what the function's letter means outside it."""
    is_growth = owner.op == "big_o"  # which any bound on a constant limits
    relations = state.stated if is_growth else _relations(state)
    moving = meant if meant.op == "var" else fresh(meant.type)
    if moving is not meant:
        relations.append(op("eq", moving, meant))  # a change of variable
    tied = _tied_to(moving, relations) & function.variables
    if is_growth or _is_constant(function):  # nobody moves a letter that nothing shows
        return tied
    # Otherwise an equation of matrices may only pick a point, as `X^T X w = X^T y` does. A count cannot move with it.
    counts = {one for one in tied if (symbol := state.scope.symbols.get(one)) and symbol.domain is INTEGERS}
    moves = {one for one in tied - counts if one.type is REAL or (moving is meant and is_random(one.type))}
    given = {one for one in tied if moving is meant and any(_gives(each, one, moving) for each in relations)}
    return frozenset(moves | given if owner.op in having(Trait.ANALYTIC) else moves)


def _is_constant(function: Term) -> bool:
    point = fresh(function.type.args[0])
    return point not in beta(function, point).variables


def _relations(state: State) -> list[Term]:
    """The equations among the hypotheses. One with a derivative in it only says where that is taken.

    But to speak of `dw/dt` is to say that `w` depends on `t`.
    """
    found = []
    for parts in map(subterms, state.stated):
        slopes = [part for part in parts if part.op in having(Trait.SLOPE)]
        found += [one for one in slopes if one.args[0].op == "lambda" and _is_constant(one.args[0])]
        found += [] if slopes else [part for part in parts if part.op in EQUATIONS]
    return found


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
    is_sized = term.op in having(Trait.SIZED) and term.op != "mat_power"  # whose exponent is no size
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


def is_random(type: Type) -> bool:
    return type is OUTCOME or type.kind == "dist" or any(map(is_random, type.args))


def is_pointwise(formula: Term) -> bool:
    """ "If $X > 0$" is about each outcome."""
    return formula.op == "forall" and formula.args[0].op == "carrier" and formula.args[1].op == "lambda"
