"""Diameters, densities, distributions and eigenvectors. The words count as unknown, so what they give is soft."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from ...terms import REAL, Term, beta, by_key, eq, forall, fresh, fun, lam, op, over, substitute, subterms
from ..document import Place
from ..formula import OMEGA, Entry, FormulaError, Node, names, read, subjects
from ..formula.parse.ellipses import Progression, find_run, has_dots
from ..formula.patterns import peel, subject_side
from ..statements import Fact
from .hypotheses import Introducer
from .items import Description, Item
from .sentences import Atom, Math, Sentence, text_of
from .softening import letters_of
from .state import State, letter_of
from .templates import filled

_WITHIN_DIAMETER = r"\forall \xi \in X : \forall \zeta \in X : \|\xi - \zeta\| \le A"
_EIGENPAIRS = (  # of any, of orthonormal ones, and of a whole basis of those
    r"\forall \xi \in [n] : S V_\xi = L_\xi V_\xi",
    r"\forall \xi \in [n] : \|V_\xi\| = 1",
    r"\sum_{\xi = 1}^n V_\xi V_\xi^\top = I",
    r"S = \sum_{\xi = 1}^n L_\xi V_\xi V_\xi^\top",
)
_ADDING_UP = re.compile(
    r"distributions? @|@ (?:be|is|are) (?:\w+ ){0,2}distribution|probability vector|"
    r"(?:adds? up|sums?|summing) to (?:one|1)"
)
_OWNING = frozenset(("with", "has", "have", "having"))
_NEAR = 4  # words between an attribute and its formula
_AS_MEANS: dict[str, Callable[[Callable[[Term], Term], Term], Term]] = {
    "expect": lambda mean, height: mean(height),
    "prob": lambda mean, event: mean(op("ind", event)),
    "variance": lambda mean, height: mean(height**2) - mean(height) ** 2,
}


def take_attributes(state: State, sentence: Sentence) -> None:
    if _ADDING_UP.search(sentence.outline):
        letters = (name for math in sentence.maths for name in subjects(math.node) or names(math.node))
        state.shares |= dict.fromkeys(letters, state.problem)
    for at, atom in enumerate(sentence.atoms):
        if take := _ATTRIBUTES.get(text_of(atom)):
            with suppress(FormulaError):
                take(state, sentence, at)


def _entries(state: State, sentence: Sentence) -> list[Entry]:
    letters = dict.fromkeys(name for math in sentence.maths for name in names(math.node))
    return [entry for name in letters if (entry := state.scope.entries.get(name)) and entry.variable]


def _formulas(atoms: Sequence[Atom]) -> list[Node]:
    return [atom.node for atom in atoms if isinstance(atom, Math)]


def _diameter(state: State, sentence: Sentence, at: int) -> None:
    shapes = {entry.name: entry.value.shape for entry in _entries(state, sentence)}
    sets = [name for name, shape in shapes.items() if shape.kind == "set" and shape.parts[0].is_vector]
    near = _formulas([*sentence.atoms[at : at + _NEAR + 1], *sentence.atoms[max(at - _NEAR, 0) : at]])
    sizes = [node for node in near if set(sets).isdisjoint(names(node))]
    if len(sets) == 1 and sizes:
        size = (subject_side(sizes[0]) if sizes[0].kind == "chain" else None) or sizes[0]
        bound = filled(_WITHIN_DIAMETER, size.span, X=Node("symbol", sets[0], (), size.span), A=size)
        _suppose(state, read(bound, state.scope)[0].term, size.span.place, state.gap)


def _eigenvectors(state: State, sentence: Sentence, at: int) -> None:
    """Of the one matrix in the sentence, with the eigenvalues as the other list in it."""
    lists = [(place, run) for place, atom in enumerate(sentence.atoms) for run in _runs(atom)]
    entries = [one for name in letters_of(sentence) if (one := state.scope.entries.get(name))]
    matrices = {one.name for one in entries if one.value.shape.kind == "matrix" and not one.value.shape.is_vector}
    if len(lists) != 2 or len(matrices) != 1:
        return
    is_named_after = any(0 < place - at <= _NEAR for place, _ in lists)
    vectors = min(lists, key=lambda one: (is_named_after and one[0] < at, abs(one[0] - at)))[1]
    values = next(run for _, run in lists if run is not vectors)
    span, matrix = vectors.general.span, Node("symbol", matrices.pop(), (), vectors.general.span)
    parts = {"S": matrix, "L": peel(values.general)[0], "V": peel(vectors.general)[0], "n": vectors.last}
    are_all = state.variables_named(names(vectors.last)) == [state.scope.entries[matrix.text].value.shape.size[0]]
    are_all &= vectors.last.kind == "symbol" and vectors.first.is_("number", "1")
    for template in _EIGENPAIRS[: 1 if "orthonormal" not in sentence.outline else 4 if are_all else 2]:
        _suppose(state, read(filled(template, span, **parts), state.scope)[0].term, span.place, state.gap)


def _runs(atom: Atom) -> list[Progression]:
    """`v_1, \\dots, v_n` or `a_1 \\ge \\dots \\ge a_n`."""
    if not isinstance(atom, Math):
        return []
    items = atom.node.args[::2] if atom.node.kind == "chain" else [atom.node]
    items = items[0].items if has_dots(items[0].items) else items
    return [find_run(items)] if has_dots(items) else []


def take_shares(state: State, claim: Term, place: Place) -> None:
    """A list that was called a distribution adds up to 1 over the range on which the claim sums it."""
    shares = [letter for letter, problem in state.shares.items() if problem in state.blocks.stack]
    for total in (part for part in subterms(claim) if part.op == "sum" and not part.loose and shares):
        for family in (one for one in by_key(total.args[1].variables) if letter_of(one) in shares):
            if family.type is fun(REAL, REAL) is total.args[1].type and not _has_a_total(state, family):
                positive = forall(index := fresh(REAL, "i"), op("ge", family(index), 0), total.args[0])
                state.guess([eq(over("sum", total.args[0], family), 1), positive], place)


def _has_a_total(state: State, family: Term) -> bool:
    facts = (fact.term for fact in state.block.hypotheses if fact.term.op == "eq")
    return any(fact.args[0].op == "sum" and family in fact.args[0].args[1].variables for fact in facts)


def _density(state: State, sentence: Sentence, at: int) -> None:
    """Keep the integral of the density, from which `take_means` makes that of any function of the variable."""
    _introduce_owner(state, sentence.atoms[max(at - _NEAR, 0) : at])
    random = [one.value.term for one in _entries(state, sentence) if OMEGA in one.value.term.variables]
    place = next((n for n in range(at, at + _NEAR) if _formulas(sentence.atoms[n : n + 1])), None)
    if len(random) != 1 or random[0].type is not REAL or place is None:
        return
    given, *rest = _formulas(sentence.atoms[place:])
    between = [text_of(atom) for atom in sentence.atoms[place + 1 : place + 4] if text_of(atom) != ","]
    support = rest[0] if between[:2] in (["on", "@"], ["for", "@"], ["over", "@"]) else None
    if (whole := _whole_integral(given, support)) and (total := read(whole, state.scope)[0].term).op == "eq":
        state.densities[random[0]] = total.args[0], state.gap


def _introduce_owner(state: State, before: Sequence[Atom]) -> None:
    """Among unknown words, the `Z` of "$Z$ with density" was only mentioned."""
    owner = next((atom for atom in reversed(before) if isinstance(atom, Math)), None)
    if not (owner and owner.node.kind == "symbol" and owner.node.text.isupper() and _OWNING & {*map(text_of, before)}):
        return
    entry = state.scope.entries.get(owner.node.text)
    if entry is None or (entry.value.term is entry.variable and entry.value.term.type is REAL):
        Introducer(state, "bind").take([Item([owner], Description(noun="random variable"))])


def _whole_integral(given: Node, support: Node | None) -> Node | None:
    """`given` is `p`, `p(z)` or `p(z) = …`."""
    call, body = (given.args[0], given.args[2]) if given.kind == "chain" else (given, given)
    if call.kind != "product":
        call = body = filled(r"F(\xi)", given.span, F=given)
    point = call.args[-1].items[0].args[0] if call.args[-1].is_("group", "()") and call.args[-1].args else call
    template = r"\int_{A} (B) \, d u = 1" if support else r"\int_{-\infty}^{\infty} (B) \, d u = 1"
    return filled(template, given.span, A=support or body, B=body, u=point) if point.kind == "symbol" else None


def take_means(state: State, claim: Term, place: Place) -> None:
    """Each mean, variance or probability in the claim that is about one variable with a density is an integral."""
    for variable, (whole, reason) in state.densities.items():
        for part in (part for part in subterms(claim) if part.op in _AS_MEANS and not part.loose):
            point = fresh(REAL)
            height = substitute(beta(part.args[1], OMEGA), {variable: point})
            if OMEGA not in height.variables and point in height.variables:
                value = _AS_MEANS[part.op](partial(_weighed, whole, point), height)
                _suppose(state, eq(part, value), place, reason)


def _weighed(whole: Term, point: Term, height: Term) -> Term:
    """The integral of the density times the height at each point."""
    parts = (lam(point, height * beta(arg, point), arg.name) if arg.op == "lambda" else arg for arg in whole.args)
    return whole.with_args(tuple(parts))


def _suppose(state: State, term: Term, place: Place, reason: str) -> None:
    if not any(fact.term is term for fact in state.block.hypotheses):
        state.block.add(fact := Fact(term, "assumed", place))
        state.block.soft[fact] = reason


_ATTRIBUTES = {"diameter": _diameter, "density": _density, "pdf": _density, "eigenvectors": _eigenvectors}
