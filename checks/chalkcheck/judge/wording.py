"""The sentences of a verdict. Formulas in them are LaTeX between dollar signs."""

from collections.abc import Sequence

from ..plurals import counted, listed
from ..printing import latex
from ..reader.document import Place
from ..reader.statements import Reading, Step, Symbol
from ..refuter import Counterexample, NotFound
from ..terms import BOOL, INTEGERS, MATRIX, ONE, OUTCOME, REAL, Term, conjuncts, fun
from .context.premises import Premise, Standing, variables_of

_NOUNS = {
    REAL: "a real number",
    MATRIX: "a vector or a matrix",
    fun(OUTCOME, REAL): "a random variable",
    fun(OUTCOME, BOOL): "an event",
    fun(REAL, OUTCOME, REAL): "a family of random variables",
    fun(REAL, OUTCOME, BOOL): "a family of events",
}


def math(term: Term) -> str:
    return f"${latex(term)}$"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!")) else ".") if text else ""


def lines(places: Sequence[Place], here: Place | None = None) -> str:
    """ "line 3", "lines 3 and 5", "line 2 of cell 4", "line 7 of sheet.md"."""

    def home(place: Place) -> str:
        cell = f" of cell {place.cell}" if place.cell else ""
        return cell + (f" of {place.path}" if here is not None and place.path != here.path else "")

    labels = list(dict.fromkeys(f"{place.line}{home(place)}" for place in sorted(places)))
    return f"line{'s' * (len(labels) > 1)} {listed(labels)}"


def noun(symbol: Symbol) -> str:
    kind = symbol.variable.type
    if kind in _NOUNS:
        return _NOUNS[kind]
    if kind.kind == "fun":
        return "a set" if kind.args[1] is BOOL else "a function or a sequence"
    return "a distribution" if kind.kind == "dist" else "an element of a set"


def guessed_type(symbol: Symbol) -> str:
    return f"{math(symbol.variable)} is {noun(symbol)}"


def declaration(symbol: Symbol) -> str:
    """The sentence that would declare the symbol as it was taken."""
    name = math(symbol.variable)
    if symbol.domain.op == "matrices":
        return f"Let ${latex(symbol.variable)} \\in {latex(symbol.domain)}$."
    if symbol.domain.op == "integers":
        return f"Let {name} be {'an integer' if symbol.convention is None else 'a positive integer'}."
    return f"Let {name} be {noun(symbol).partition(' or ')[0]}."


def reading(chosen: Reading) -> str:
    return chosen.note or f"the reading {math(chosen.term)}"


def need(premise: Premise) -> str:
    suffix = {Standing.CONVENTION: " (its usual range)", Standing.GUESSED: " (guessed from its use)"}
    return _range(premise.term) + suffix.get(premise.standing, "")


def is_forgotten(premise: Premise) -> bool:
    """A condition that writers do forget, unlike the domain of a logarithm, which goes without saying."""
    return premise.standing is Standing.CONDITION and premise.term.op in ("ne", "invertible")


def soft_need(premise: Premise, step: Step) -> str:
    return f"{_range(premise.term)} still holds ({step.soft[premise.fact] if premise.fact else ''})"


def _range(formula: Term) -> str:
    """Two conditions on one symbol, as people say them."""
    match [(part.op, part.args) for part in conjuncts(formula)]:
        case [("gt", (symbol, low)), ("lt", (same, high))] if same is symbol:
            return f"${latex(low)} < {latex(symbol)} < {latex(high)}$"
        case [("member", (symbol, whole)), ("ge", (same, low))] if (same, whole, low) == (symbol, INTEGERS, ONE):
            return f"{math(symbol)} is a positive integer"
    return math(formula)


def at(counterexample: Counterexample) -> str:
    """ " at $x$ = 1, $y$ = 2", or nothing when the claim has no symbols."""
    values = ", ".join(f"${name}$ = {value}" for name, value in counterexample.values.items())
    return f" at {values}" if values else ""


def fails(counterexample: Counterexample) -> str:
    opening = f"Fails{at(counterexample)}" if counterexample.values else "False"
    if counterexample.sides is None:
        return opening
    left, right = counterexample.sides
    if left == right:
        return f"{opening}: both sides are {left}"
    return f"{opening}: the left side is {left} and the right side is {right}"


def taken_for_reals(symbols: Sequence[Symbol], bounds: Sequence[Term]) -> str:
    names, many = listed(math(symbol.variable) for symbol in symbols), len(symbols) > 1
    limits = variables_of(bound for bound in bounds if bound.op != "member" or bound.args[1].op != "universe")
    taken = "they were taken for any real numbers" if many else "it was taken for any real number"
    limited = any(symbol.variable in limits for symbol in symbols)
    return f"Nothing declares {names}, so {taken}{' that the assumptions and the usual ranges allow' * limited}."


def follows_from(premise: Premise, comment: str) -> str:
    where = lines([premise.fact.place]) if premise.fact else math(premise.term)
    return f"it may only carry on from {where}, {comment}"


def may_be_meant(formulas: Sequence[Term]) -> str:
    return f"the text may take {listed(map(math, formulas))} for granted"


def nothing_found(search: NotFound) -> str:
    if search.undefined is not None:
        return f"No proof was found, and it is undefined{at(search.undefined)}."
    if search.cause or not search.models:
        cause = search.cause or "no example of the assumptions was found"
        return f"No proof was found, and it could not be tested: {cause}."
    sizes = f" with sizes up to {search.largest}" if search.largest > 1 else ""
    return f"No proof and no counterexample was found: held in {counted(search.models, 'model')}{sizes}."
