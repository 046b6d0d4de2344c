"""What a step's reading holds fixed or lets range freely, though the hypotheses may say otherwise.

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
    ORDERS,
    OUTCOME,
    REAL,
    Term,
    Trait,
    Type,
    beta,
    by_key,
    conjunction,
    conjuncts,
    fresh,
    having,
    op,
    subterms,
)
from ..formula import Entry, Node
from ..formula.elaborate.coercion import bare_letter
from ..formula.patterns import is_operator, script
from ..formula.shapes import NUMBER
from .state import State, letter_of

FINITE = "its expectations are finite"


def held_fixed(state: State, term: Term) -> list[str]:
    """As `needs` would say it."""
    return [
        f"${letter_of(fixed)}$ does not depend on ${function.name}$"
        for owner, function in _functions(term)
        for entry in state.scope.lookup(function.name)
        for fixed in by_key(_held(state, owner, function, entry) - state.scope.guessed_sizes)
    ]


def _functions(term: Term) -> Iterator[tuple[Term, Term]]:
    """Each function that the term spells out, with the term that takes it.

    A quantifier moves nothing, and the definitions that it uses were looked at when they were made.
    """
    for part in term.args:
        function = part
        while function.op == "lambda" and (term.type is not BOOL or term.op == "big_o"):
            yield term, function
            function = function.args[0]
        if part.op != "named":
            yield from _functions(part)


def _held(state: State, owner: Term, function: Term, entry: Entry) -> frozenset[Term]:
    """`entry` is what the function's letter means outside it."""
    is_growth = owner.op == "big_o"  # which any bound on a constant limits
    hypotheses = _stated(state)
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


def _stated(state: State) -> list[Term]:
    return [fact.term for fact in state.block.hypotheses if fact.kind != "guessed"]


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
            if variable in (symbols := _symbols(relation)):
                waiting += (found := symbols - tied - _applied_to(variable, relation))
                tied |= found
    return frozenset(tied - {moving})


@lru_cache(maxsize=1 << 10)
def _symbols(term: Term) -> frozenset[Term]:
    """Without the sizes of its matrices."""
    if not term.args:
        return term.variables - {AMBIENT}
    is_sized = term.op in having(Trait.SIZED)
    return frozenset[Term]().union(*(_symbols(arg) for arg in term.args if not (is_sized and arg.type is REAL)))


def _applied_to(variable: Term, relation: Term) -> frozenset[Term]:
    calls = (part for part in subterms(relation) if part.op == "apply" and variable in part.args[1].variables)
    return frozenset[Term]().union(*(call.args[0].variables for call in calls))


def _gives(equation: Term, fixed: Term, moving: Term) -> bool:
    """Whether it has that symbol alone on one side, or no third symbol."""
    symbols = _symbols(equation)
    is_alone = any(_symbols(side) == {fixed} for side in equation.args[:2])
    return moving in symbols and (is_alone or symbols == {fixed, moving})


def is_random(type: Type) -> bool:
    return type is OUTCOME or type.kind == "dist" or any(map(is_random, type.args))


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
        if any(_confines(one, variable) for variable in state.variables_named([letter]) for one in _stated(state))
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
        return variable in _symbols(hypothesis.args[0]) and not whole
    is_about_the_best = any(part.op in having(Trait.SLOPE, Trait.OPTIMUM) for part in subterms(hypothesis))
    return hypothesis.op in ORDERS | EQUATIONS and variable in _symbols(hypothesis) and not is_about_the_best


def moving_arguments(node: Node, term: Term) -> list[str]:
    """After `y = x^2`, the derivative of `f(x, y)` in `x` is read as the total one, though it is written with `∂`."""
    slopes = (function for owner, function in _functions(term) if owner.op in having(Trait.SLOPE))
    return [
        f"${letter_of(argument)}$ moves with ${function.name}$ in the partial derivative"
        for function in (slopes if r"\partial" in node.texts else ())
        for call in subterms(function)
        if call.op == "apply" == call.args[0].op
        for argument in (call.args[1], call.args[0].args[1])
        if argument.op == "named" and argument.loose
    ]


def growing(state: State, term: Term) -> list[str]:
    """`O(t^2)` is read for large integers `t`, though the text may speak of small ones, or let another letter grow."""
    letters = {function.name for owner, function in _functions(term) if owner.op == "big_o"}
    is_otherwise = any(letter not in letters or target != r"\infty" for letter, target in state.tending)
    return [
        f"it is about large integers ${letter}$"
        for letter in sorted(letters)
        if is_otherwise or not all(_may_grow(state, one) for one in state.variables_named([letter]))
    ]


def _may_grow(state: State, size: Term) -> bool:
    bounds = (part for one in _stated(state) if one.variables == {size} for part in conjuncts(one))
    is_bounded = any(
        one.args[one.op in ("ge", "gt")] is size if one.op in ORDERS else one.op == "member" and bool(one.args[1].args)
        for one in bounds
    )
    return state.scope.symbols[size].domain is INTEGERS or not (is_bounded or letter_of(size) == "t")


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


def against_its_law(state: State, term: Term) -> list[str]:
    """What a named law may rule out: that a normal `X` is positive at every outcome, or that `E[1/X]` exists."""
    averages = [part for part in subterms(term) if part.op in having(Trait.WEIGHS)]
    laws = [fact for fact in state.block.hypotheses if averages and _named_laws(fact.term)]
    if not laws:
        return []
    with_a_law, places = _random_in(conjunction(law.term for law in laws)), {law.place for law in laws}
    needs = [
        f"what line {fact.place.line} assumes holds at every outcome"
        for fact in state.block.hypotheses
        if is_pointwise(fact.term) and fact.place not in places and frozenset() < _random_in(fact.term) <= with_a_law
    ]
    means = [part for part in averages if part.op in having(Trait.MEAN)]
    is_wild = any(_may_outgrow(part, law.term) for law in laws for mean in means for part in subterms(mean))
    return [*needs, FINITE] if is_wild else needs


def is_pointwise(formula: Term) -> bool:
    """ "If $X > 0$" is about each outcome."""
    return formula.op == "forall" and formula.args[0].op == "carrier" and formula.args[1].op == "lambda"


def _named_laws(formula: Term) -> set[str]:
    return {part.op for part in subterms(formula)} & having(Trait.NAMED_LAW)


def _random_in(term: Term) -> frozenset[Term]:
    return frozenset(one for one in term.variables - {AMBIENT} if is_random(one.type))


def _may_outgrow(part: Term, law: Term) -> bool:
    """Whether it divides by the law's variable, or may grow faster than the law's tails fall."""
    variables = _random_in(law)

    def varies(term: Term) -> bool:
        return bool(term.loose) and not variables.isdisjoint(term.variables)

    def is_curved(one: Term) -> bool:
        return varies(one) and (one.op in having(Trait.COSTLY) or (one.op == "mul" and sum(map(varies, one.args)) > 1))

    if part.op not in ("div", "exp", "pow") or not varies(last := part.args[-1]):
        return False
    is_long_tailed = not _named_laws(law).isdisjoint(having(Trait.LONG_TAILED))
    return part.op == "div" or is_long_tailed or any(map(is_curved, subterms(last)))
