"""Why a theorem holds, as a lecturer would say it.

A proof also uses many axioms for side conditions, such as that a set is finite or a power is positive. A lecturer
mentions none of these, so an everyday law is a reason only if it is about a part that the step changes.
"""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from ..kernel import AXIOMS, Theorem, ancestry, definedness, generalise, instantiate, normal
from ..printing import latex
from ..terms import EQUATIONS, MATRIX, ONE, ORDERS, REAL, ZERO, Term, Trait, conjuncts, having, subterms, var

MOST_REASONS = 3

_LABEL = "#by "
_SQUARED_NORM = "a squared norm is not negative"
_CONNECTING = frozenset(("add", "sub", "mul", "div", "neg", "pow", "num", "and", "or", "not", "implies"))
_MEANS = " ".join(having(Trait.MEAN))
_CHANCES = " ".join(having(Trait.CHANCE))
_FUNCTIONS = frozenset(("exp", "log", "pow", "sqrt", "floor", "ceil"))  # these count inside a sum or a mean too
_OPTIMA = having(Trait.OPTIMUM)  # and these even behind a definition
_POINTWISE = "a pointwise relation holds in expectation"
_INDICATOR = "a bound on the event's indicator at every outcome"
_EXTREMES = "the definition of max and min"
_BOUNDS = "the definition of sup and inf"


class _Everyday(NamedTuple):
    """A law that is used too often to be a reason for every step whose proof has it."""

    about: str  # the step must change one of these operators
    for_equation: str
    for_inequality: str
    unless: str = ""  # operators that make a side condition of it


def _law(words: str, about: str, unless: str = "") -> tuple[str, _Everyday]:
    return words, _Everyday(about, words, words, unless)


# By an axiom's words. The first rows that apply are given.
_EVERYDAY: tuple[tuple[str, _Everyday], ...] = (
    (_EXTREMES, _Everyday("max_over", "the maximum is attained", "no value exceeds the maximum")),
    (_EXTREMES, _Everyday("min_over", "the minimum is attained", "no value is below the minimum")),
    (_EXTREMES, _Everyday("sup inf", _BOUNDS, _BOUNDS)),
    ("exp and log are increasing", _Everyday("exp log", "", "exp and log are increasing")),
    _law("laws of exp and log", "exp log"),
    ("a power grows with its base", _Everyday("pow sqrt", "", "a power grows with its base")),
    ("factor by factor", _Everyday("pow", "", "a power grows with its base", "prod")),
    _law("laws of powers", "pow sqrt"),
    ("laws of exp and log", _Everyday("pow sqrt", "laws of powers", "laws of powers", "exp log")),
    _law("rounding", "floor ceil"),
    *(_law(words, "card", f"sum {_MEANS}") for words in ("counting", "counting functions", "counting subsets")),
    ("splitting the sum", _Everyday("card", "counting", "counting", "sum")),
    ("splitting the sum", _Everyday("sum", "splitting the sum", "leaving out terms")),
    ("term by term", _Everyday("sum", "the sums agree term by term", "comparing term by term", _MEANS)),
    ("a sum of non-negative terms is at least each of them", _Everyday("sum norm", "", "no term exceeds the sum")),
    ("factor by factor", _Everyday("prod", "the products agree factor by factor", "comparing factor by factor")),
    _law("a product of equal factors", "prod"),
    (_POINTWISE, _Everyday(_MEANS, "equality at every outcome", "monotonicity of expectation")),
    (_POINTWISE, _Everyday(_CHANCES, "the events are the same", "one event implies the other", _MEANS)),
)
# Where a proof has the first, the others are parts of the same argument.
_INCLUDES: dict[str, tuple[str, ...]] = {
    "Markov's inequality": (_INDICATOR,),
    "the Cauchy–Schwarz inequality": (_SQUARED_NORM,),
    "the product rule for independent variables": ("the draws are independent", "each draw has the same distribution"),
    "the draws are independent": ("independence",),
}
_SAID_AS = {"the product rule for independent variables": "independence"}
# What the normal form does without any axiom, by the operators that it does it to.
_CALCULATIONS = (
    ("derivative gradient", "the rules of differentiation"),
    (_MEANS, "linearity of expectation"),
    (_CHANCES, "the rules of probability"),
    ("matmul inner transpose norm trace mat_eq inverse", "matrix algebra"),
    ("sum", "rearranging sums"),
    ("ind", "checking each case"),
    ("union inter diff subset complement", "checking each element"),
)
_ROUTINE = {
    *(said for _, law in _EVERYDAY for said in (law.for_equation, law.for_inequality)),
    *(said for _, said in _CALCULATIONS),
    "algebra",
}


def known_as(words: str, lemma: Theorem) -> Theorem:
    """Name a lemma that the prover derives for itself. The name is the reason for a step, and the derivation is not.

    It is kept as the name of an idle variable, so that it is still there in a proof that comes from the cache.
    """
    return instantiate(generalise(lemma, var(_LABEL + words)), ZERO)


def _label(part: Theorem) -> str:
    name = part.terms[0].name if part.rule == "generalise" else ""
    return name.removeprefix(_LABEL) if name.startswith(_LABEL) else ""


def essential(theorem: Theorem, given: Collection[Theorem], claim: Term) -> list[Theorem]:
    """The inferences and given theorems that the claim rests on, without those that only show it to be defined."""
    conditions = set(conjuncts(normal(definedness(claim)))) - set(conjuncts(normal(claim)))
    parts = list(ancestry([theorem], given))
    aside = {part for part in parts if part is not theorem and set(conjuncts(normal(part.conclusion))) <= conditions}
    named = {premise for part in parts if _label(part) for premise in part.premises}
    own = list(ancestry([theorem], [*given, *aside, *named]))
    reached = {theorem, *(premise for part in own for premise in part.premises)}
    return [*own, *(one for one in given if one in reached)]


def explain(theorem: Theorem, given: Collection[Theorem], claim: Term) -> list[str]:
    """The laws that the proof of `claim` turns on, apart from those inside the theorems `given`. There may be none."""
    needed = essential(theorem, given, claim)
    parts = [part for part in needed if part not in given and (part.rule in ("axiom", "enclose") or _label(part))]
    changed = _changed_operators(claim)
    used = list(dict.fromkeys(filter(None, (_words(part, claim, changed) for part in parts))))
    hidden = {words for words, _ in _EVERYDAY}.union(*(_INCLUDES.get(words, ()) for words in used))
    if any(part.op == "norm" for one in needed if one in given for part in subterms(one.conclusion)):
        hidden.add(_SQUARED_NORM)  # it only serves to square a bound on a length
    if named := [_SAID_AS.get(words, words) for words in used if words not in hidden]:
        return list(dict.fromkeys(named))[:MOST_REASONS]
    laws = (
        law.for_equation if is_equation(claim) else law.for_inequality
        for words, law in _EVERYDAY
        if words in used and _has(changed, law.about) and not _has(changed, law.unless)
    )
    return list(dict.fromkeys(filter(None, laws)))[: MOST_REASONS - 1]


def calculation(quantities: Collection[Term]) -> list[str]:
    """How a step that needs no axiom gets rid of these quantities."""
    written = [part for quantity in quantities for part in _written(quantity)]
    ops = {part.op for part in written} | {"mat_eq" for one in quantities if one.type is MATRIX}
    found = [said for about, said in _CALCULATIONS if _has(ops, about)][:1]
    names = sorted({f"${latex(head(one))}$" for one in quantities if head(one).op == "named"})
    if not names and not found:
        names = sorted({f"${latex(part)}$" for part in written if part.op == "named"})
    if not names:
        return found or ["algebra"]
    if len(names) > MOST_REASONS:
        return ["the definitions", *found]
    *first, last = names
    return [f"the definitions of {', '.join(first)} and {last}" if first else f"the definition of {last}", *found]


def is_routine(reason: str) -> bool:
    return reason in _ROUTINE or reason.startswith("the definition")


def is_equation(claim: Term) -> bool:
    return relation_of(claim).op in (*EQUATIONS, "iff")


def relation_of(claim: Term) -> Term:
    """What the claim finally says, after its quantifiers and conditions."""
    while claim.op in ("implies", "and") or claim.op == "forall" and claim.args[1].op == "lambda":
        claim = claim.args[1].args[0] if claim.op == "forall" else claim.args[-1]
    return claim


def changes(claim: Term) -> set[Term]:
    """The quantities that stand on only one side of the claim."""
    if claim.op == "and":
        return set().union(*map(changes, claim.args))
    relation = relation_of(claim)
    if relation.op not in having(Trait.RELATION, Trait.EQUATION) - {"member", "subset"}:
        return {relation}
    left, right = (set(quantities([side])) for side in relation.args[:2])
    return left ^ right


def quantities(terms: Iterable[Term]) -> Iterator[Term]:
    """What logic and arithmetic build these terms from. A power counts, as well as its parts."""
    for term in terms:
        connects = term.op in _CONNECTING or term.op in having(Trait.RELATION)
        if term.op == "pow" or not connects:
            yield term
        if connects:
            yield from quantities(term.args)


def head(quantity: Term) -> Term:
    """The function that it applies, or else itself."""
    return head(quantity.args[0]) if quantity.op == "apply" else quantity


def _changed_operators(claim: Term) -> set[str]:
    """The outermost ones, behind any definitions. A lone probability is only a number, and none of them."""
    changed = changes(claim)
    outermost = [operator for quantity in changed for operator in _outermost(quantity)]
    if sum(map(outermost.count, _CHANCES.split())) < 2 and not _has(outermost, _MEANS):
        outermost = [operator for operator in outermost if operator not in _CHANCES.split()]
    functions = {part.op for quantity in changed for part in _written(quantity)} & _FUNCTIONS
    return {*outermost, *functions, *({part.op for quantity in changed for part in subterms(quantity)} & _OPTIMA)}


def _outermost(quantity: Term) -> list[str]:
    found, pending, seen = [], [quantity], set()
    while pending:
        function = head(pending.pop())
        if function not in seen and function.op in ("named", "lambda"):
            pending += quantities(function.args)
        elif function not in seen:
            found.append(function.op)
        seen.add(function)
    return found


def _has(operators: Collection[str], listed: str) -> bool:
    return any(operator in operators for operator in listed.split())


def _written(term: Term) -> Iterator[Term]:
    """Its parts, without those that only a definition holds."""
    yield term
    if term.op != "named":
        for argument in term.args:
            yield from _written(argument)


def _words(part: Theorem, claim: Term, changed: Collection[str]) -> str:
    if label := _label(part):
        return label
    if part.rule == "enclose":
        return "computing the value"
    is_tail_bound = _has(changed, _CHANCES) and _has(changed, _MEANS) and not is_equation(claim)
    if part.detail in ("exp_tangent", "log_tangent"):
        return _tangent(part, claim) if _compares_growth(claim) and not is_tail_bound else ""
    is_union = part.detail == "sum_exceeds_term" and part.terms[2].op == "choose" and _is_indicator(part.terms[1])
    if is_union and "ind" not in changed:
        return "the union bound"
    if part.detail.endswith("_nonnegative") and part.terms[1].op == "lambda" and part.terms[1].name:
        return part.terms[1].name  # `lift` puts the name of its method there
    words = AXIOMS[part.detail].words
    if words == _POINTWISE and _bounds_a_chance(claim):
        return "a probability lies between 0 and 1"
    if words == _POINTWISE and is_tail_bound:
        return "Markov's inequality" if "exp" in changed else _INDICATOR
    return words


def _bounds_a_chance(claim: Term) -> bool:
    relation = relation_of(claim)
    if relation.op not in ("le", "ge"):
        return False
    small, large = relation.args if relation.op == "le" else reversed(relation.args)
    bounded = large if small is ZERO else small if large is ONE else None
    return bounded is not None and _outermost(bounded) == ["prob"]


def _compares_growth(claim: Term) -> bool:
    """Whether it is an inequality with a quantity inside exp or log on one side, and on the other side too."""
    relation = relation_of(claim)
    if relation.op not in ORDERS:
        return not is_equation(claim)
    if not all(side.variables for side in relation.args):  # all has been brought to one side
        return True
    return any(
        part.op in ("exp", "log", "pow") and (part.loose or not part.variables.isdisjoint(other.variables))
        for side, other in (relation.args, reversed(relation.args))
        for part in subterms(side)
    )


def _tangent(part: Theorem, claim: Term) -> str:
    """The two bounds are one fact. It is given in the form that the claim writes, and at the point that it writes."""
    written = [term for term in subterms(claim) if term.type is REAL and not term.loose]
    name = "log_tangent" if any(term.op == "log" for term in subterms(claim)) else "exp_tangent"
    point = part.terms[0] if name == part.detail else part.terms[0] + (1 if name == "log_tangent" else -1)
    points = [latex(term) for term in written if normal(term) is normal(point)]
    return AXIOMS[name].words + (f" at $x = {points[0]}$" if points and points[0] != "x" else "")


def _is_indicator(function: Term) -> bool:
    body = normal(function).args[:1]
    return any(part.op == "ind" for term in body for part in (term, *term.args))
