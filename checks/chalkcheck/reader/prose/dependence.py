"""A symbol is read as a constant, but the text may let it vary with what a derivative, a sum or a mean binds."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from ...terms import EQUATIONS, MATRIX, REAL, Term, Trait, having, subterms
from ..formula import Meaning, Node, names, subjects
from ..formula.patterns import peel
from .items import Item
from .named_laws import FINITE, against_its_law
from .ranges import growing, ranging_freely
from .state import State, letter_of
from .ties import held_fixed, is_pointwise, is_random, moving_arguments

_AVERAGES = having(Trait.WEIGHS)
_DATA = ("x", "y", "z", r"\xi")


def note_ties(state: State, item: Item, rest: Sequence[Item]) -> None:
    """Note what its subject is given in terms of, by an equation or in words."""
    node = item.node
    inside = [name for other in takewhile(lambda other: other.embedded, rest) for name in names(other.node)]
    relation = node.args[1].text if node.kind == "chain" else ""
    if relation in ("=", ":=") or (relation == r"\in" and any(part.text.startswith(r"\arg") for part in node.walk())):
        left = node.args[0]
        own = [left.text] if left.kind == "symbol" else []
        implicit = ["y"] * ({"x", "y"} <= set(names(node)) and left.kind == "sum")  # a curve
        state.tie(own + implicit, names(node))
    if inside:
        state.tie(subjects(node), inside)


def doubt_if_general(state: State, node: Node) -> None:
    """ "Assume $f(x) = x^2$" may be meant of every `x`."""
    function, *arguments = names(node.args[0]) or [""]
    plain = all(part.kind in ("symbol", "group", "product") for part in node.args[0].walk())
    if plain and arguments and set(arguments) <= set(names(node.args[2])):
        state.suspect([function], f"line {node.span.place.line} may define it at every point")


def constancies(state: State, node: Node, meaning: Meaning) -> list[str]:
    """What the reading takes for granted, as `needs` would say it."""
    free, term = names(node), meaning.term
    bound = {part.text for part in node.walk() if part.kind == "symbol"}.difference(free)
    moved = set(_differentiated(node))
    entries = [entry for letter in moved for entry in state.scope.lookup(letter)]
    through = {letter for entry in entries for letter in state.ties.get(entry.value.term, ())} - moved  # x = 2t
    through = set(filter(state.scope.lookup, through))
    drawn = _drawn(state)
    needs = ["the number that exists may be random"] * _witness_may_vary(meaning)
    for name in free:
        for entry in state.scope.lookup(name):
            # A definition follows a derivative and a draw by itself.
            varying = (bound | moved if entry.variable else bound - drawn) | through
            tied = state.ties.get(entry.value.term, frozenset()) & varying - {name}
            if entry.variable and entry.value.term in state.block.described and name not in moved:
                tied |= moved | (bound - drawn if entry.name == name and _is_summed(node, name) else set())
            needs += [f"${name}$ does not depend on ${letter}$" for letter in sorted(tied)]
    if state.block.pointwise and any(part.op in _AVERAGES for part in subterms(term)):
        needs.append("“otherwise” means at every outcome")
    needs += [*held_fixed(state, term), *ranging_freely(state, node, term), *against_its_law(state, term)]
    needs += [*moving_arguments(node, term), *growing(state, term)]
    if _only_says_it_is_finite(term):
        needs.append(FINITE)
    needs += sorted(f"${letter_of(variable)}$ is not random" for variable in _perhaps_random(state, term))
    return list(dict.fromkeys(needs))


def _only_says_it_is_finite(term: Term) -> bool:
    """ "There is an $M$ with $E[X^2] \\le M$"."""
    is_a_number = term.op == "exists" and term.args[1].type.args[0] is REAL and term.args[0].op != "range"
    return is_a_number and any(part.op in having(Trait.MEAN) and not part.loose for part in subterms(term))


def _is_summed(node: Node, name: str) -> bool:
    """Whether the letter stands in the terms of a sum or a product, and not only in its limits."""
    for part in node.walk():
        signs = [at for at, factor in enumerate(part.args) if peel(factor)[0].text in (r"\sum", r"\prod")]
        terms = part.args[signs[0] + 1 :] if part.kind == "product" and signs else ()
        if any(name in names(term) for term in terms if peel(term)[0].text not in (r"\sum", r"\prod")):
            return True
    return False


def treats_a_constant_as_random(hypothesis: Term) -> bool:
    """It takes the mean of something that is not random, or sets a constant to something that is."""
    if is_pointwise(hypothesis):
        body = hypothesis.args[1].args[0]
        if body.op == "eq" and body.args[0].op == "var":
            return True
    bodies = [part.args[1] for part in subterms(hypothesis) if part.op in _AVERAGES]
    return any(body.op == "lambda" and body.variables and not body.args[0].loose for body in bodies)


def _witness_may_vary(meaning: Meaning) -> bool:
    """ "There is an $M$ with $X < M$" is read for each outcome apart."""
    term = meaning.term
    for _ in meaning.pointwise:
        term = term.args[1].args[0] if term.op == "forall" and term.args[1].op == "lambda" else term
    is_a_number = term.op == "exists" and term.args[1].type.args[0] is REAL
    return bool(meaning.pointwise) and is_a_number and term.args[0].op not in ("range", *having(Trait.BEST_POINTS))


def _perhaps_random(state: State, term: Term) -> set[Term]:
    """The constants under an average that the text may mean to be random."""
    described, drawn = set(state.block.described), _drawn(state)
    pointwise = [fact.term for fact in state.block.hypotheses if is_pointwise(fact.term)]
    compared = {one for hypothesis in pointwise for one in hypothesis.variables}
    described |= {one for hypothesis in pointwise if _pins_a_constant(hypothesis) for one in hypothesis.variables}
    return {
        variable
        for average in subterms(term)
        if average.op in _AVERAGES
        for variable in average.args[1].variables
        if variable in state.scope.symbols
        and _may_vary(variable, variable in described, variable in compared, average.args[1], drawn)
    }


def _pins_a_constant(hypothesis: Term) -> bool:
    """An equation at every outcome that does not say what a random variable is: `y = w x + \\epsilon`, of a number."""
    body = hypothesis.args[1].args[0]
    return body.op in EQUATIONS and not any(side.op == "apply" and side.loose for side in body.args[:2])


def _may_vary(variable: Term, described: bool, compared: bool, averaged: Term, drawn: set[str]) -> bool:
    """It is `compared` if a hypothesis sets it against something random."""
    letter, _, subscript = letter_of(variable).partition("_")
    is_constant = averaged.op == "lambda" and not averaged.args[0].loose
    if variable.type in (REAL, MATRIX) and is_constant and (letter in _DATA or compared):
        return True  # nobody averages these unless they are random
    ignores_its_subscript = subscript in drawn and variable.type.args[:1] != averaged.type.args[:1]
    return not is_random(variable.type) and (ignores_its_subscript or described)


def _drawn(state: State) -> set[str]:
    laws = state.scope.laws.keys()
    return {name.rstrip("_^") for name, entry in state.scope.entries.items() if laws & entry.value.term.variables}


def has_derivative(node: Node) -> bool:
    primed = any(part.text == r"\nabla" or part.text.endswith("'") for part in node.walk())
    return primed or any(_differentiated(node))


def _differentiated(node: Node) -> Iterator[str]:
    for part in node.walk():
        if part.kind == "sub" and peel(part)[0].text == r"\nabla":
            yield from names(part.args[1])
        elif part.is_("apply", r"\frac") and part.args[1].kind == "product":
            sign, *rest = part.args[1].args
            if sign.text in ("d", r"\partial"):
                yield from (name for factor in rest for name in names(factor))
