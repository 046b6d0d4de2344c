"""Whether a step is an instance of a result that is known by name."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, product
from pathlib import Path

from ...judge import Library
from ...kernel import polynomial
from ...reader import read
from ...reader.document import Heading, Piece
from ...reader.source import load
from ...terms import (
    AMBIENT,
    FALSE,
    OPERATORS,
    REAL,
    Term,
    Trait,
    Type,
    beta,
    by_key,
    conjuncts,
    fun,
    having,
    make,
    substitute,
    subterms,
    var,
)
from ..excerpts import only
from ..sheet.citation_rules import mentions
from .chains import spelling
from .plain import is_evident, unfolded
from .reasoners import contributes, follows
from .versions import is_same_bound, numeric_link

_MOST_TRIES = 1500  # for one form of a result, at one step
_MOST_SOLVER_CALLS = 12
_TELLING = {name for name in having(Trait.TOTAL, Trait.CHANCE, Trait.QUADRATIC) if OPERATORS[name].result is REAL}
_SIZED = {"range", *having(Trait.SIZED)}


def names() -> list[str]:
    return list(dict.fromkeys([*_tabled(), *(name for name, _ in Library().catalogue())]))


@cache
def forms_of(name: str) -> tuple[Term, ...]:
    """The statements of the result with this name, in the table beside this file or else in the library."""
    for title, pieces in _tabled().items():
        if mentions(name, title) or mentions(title, name):
            steps = read(only(load(Path(__file__).with_suffix(".md")), pieces)).steps
            return tuple(step.readings[0].term for step in steps if step.readings)
    paths = [path for title, path in Library().catalogue() if mentions(name, title) or mentions(title, name)]
    goals = [step for path in paths[:1] for step in read(load(path)).steps if step.role == "goal" and step.readings]
    return tuple(goal.readings[0].term for goal in goals[-1:])


def applies(forms: Sequence[Term], claim: Term, earlier: Sequence[Term], given: Sequence[Term]) -> bool:
    """Whether the claim is an instance of one of the forms, or algebra away from one, and `earlier` do not yield it."""
    if claim.op == "forall" and claim.args[1].op == "lambda":
        claim = beta(claim.args[1], var("#point", claim.args[1].type.args[0]))
    if numeric_link(claim) is None or is_evident(claim, given):
        return False
    instance = next(filter(None, (_instance_in(claim, form, [*given, *earlier], given) for form in forms)), None)
    if instance is None:
        return False
    repeated = any(
        is_same_bound(one, said, given, about=claim) for one in [*earlier, *given] for said in (claim, instance)
    )
    return not (repeated or follows(claim, [*given, *earlier]) or contributes(earlier, claim, given))


def applies_what_it_cites(claim: Term, hints: Sequence[str], given: Sequence[Term], goal: Term) -> bool:
    """Whether it is a case of a result that its sentence names. The goal itself in other letters is no case of it."""
    cited = [form for name in _tabled() if any(mentions(hint, name) for hint in hints) for form in forms_of(name)]
    if any(is_same_bound(one, goal, given) for form in cited for one in _instances(form, goal, letters_only=True)):
        return False
    return any(_instance_in(claim, form, given, given) for form in cited)


def is_a_known_law(claim: Term, goal: Term) -> bool:
    """Whether it is, letter for letter, a law of plain numbers such as 2ab ≤ a² + b², and the goal is more."""
    link, target = numeric_link(claim), numeric_link(goal)
    if not (link and target) or _telling(claim):
        return False
    if polynomial(link.right - link.left).keys() == polynomial(target.right - target.left).keys():
        return False
    forms = (form for name in _tabled() for form in forms_of(name) if not _telling(form))
    return any(spelling(one) is spelling(claim) for form in forms for one in _instances(form, claim, letters_only=True))


@cache
def _tabled() -> dict[str, list[Piece]]:
    sections: dict[str, list[Piece]] = {}
    current: list[Piece] = []
    for piece in load(Path(__file__).with_suffix(".md")).pieces:
        if isinstance(piece, Heading) and piece.level > 1:
            current = sections.setdefault(piece.text.value, [])
        else:
            current.append(piece)
    return sections


def _instance_in(claim: Term, form: Term, known: Sequence[Term], given: Sequence[Term]) -> Term | None:
    """A result about probabilities, sums or norms must have one of the claim's, as it is written there."""
    values = _values(known)
    telling = _telling(claim) | _telling(substitute(spelling(unfolded(claim)), values))
    calls = 0
    for instance in _instances(form, claim):
        if not _telling(form):
            if is_same_bound(instance, claim, given):
                return instance
            continue
        valued = substitute(spelling(instance), values)
        own = _telling(valued) | _telling(instance)
        events = {atom for atom in own if _has_an_event(atom)}
        if telling.isdisjoint(events or own):
            continue
        if is_same_bound(instance, claim, given):
            return instance
        if (events or _telling(claim) <= own) and (calls := calls + 1) <= _MOST_SOLVER_CALLS:
            facts = [*known, instance, valued]
            is_needed = follows(claim, facts, "algebra") and not follows(claim, known, "algebra")
            if is_needed and not follows(FALSE, facts, "algebra"):
                return instance
    return None


def _values(known: Sequence[Term]) -> dict[Term, Term]:
    """The means that the text has given a value or a letter."""
    links = (numeric_link(part) for fact in known for part in conjuncts(unfolded(fact)))
    pairs = [pair for link in links if link and link.kind == "eq" for pair in (link[::2], link[::-2])]
    return {mean: value for mean, value in pairs if mean.op == "expect" and not value.args}


def _telling(formula: Term) -> set[Term]:
    link = numeric_link(formula)
    atoms = {atom for monomial in polynomial(link.right - link.left) for atom in monomial} if link else set()
    return {part for atom in atoms for part in subterms(atom) if part.op in _TELLING and not part.loose}


def _has_an_event(atom: Term) -> bool:
    return any(part.op in ("ind", *having(Trait.CHANCE)) for part in subterms(atom))


def _instances(form: Term, claim: Term, *, letters_only: bool = False) -> Iterator[Term]:
    """The form, with parts of the claim for its symbols."""
    form, claim = unfolded(form), unfolded(claim)
    parts, sizes = _parts(claim), _sizes(claim)
    symbols = [one for one in by_key(form.variables) if one is not AMBIENT]
    choices = [sizes if one in _sizes(form) else parts[one.type] for one in symbols]
    if letters_only:
        choices = [[part for part in some if _is_a_letter(part)] for some in choices]
    for chosen in islice(product(*choices), _MOST_TRIES):
        if len(set(chosen)) == len(chosen):
            yield unfolded(substitute(form, dict(zip(symbols, chosen, strict=True))))


def _parts(claim: Term) -> dict[Type, list[Term]]:
    """Its closed parts by type, the smallest first. A part of what is summed or averaged counts as a function."""
    found: dict[Type, dict[Term, None]] = defaultdict(dict)
    for part in sorted(set(subterms(claim)), key=lambda part: (part.size, part.key)):
        if not part.loose:
            found[part.type][part] = None
        if part.op == "lambda" and not part.loose:
            for inner in sorted(set(subterms(part.args[0])), key=lambda inner: (inner.size, inner.key)):
                bound = {one.type for one in subterms(inner) if one.op == "bound"}
                if inner.loose == 1 and bound == {part.type.args[0]} and inner.op != "lambda":
                    type = fun(part.type.args[0], inner.type)
                    found[type][make("lambda", (inner,), type, "")] = None
    return defaultdict(
        list, {type: list({spelling(one): one for one in some}.values()) for type, some in found.items()}
    )


def _sizes(term: Term) -> list[Term]:
    sized = (part for part in subterms(term) if part.op in _SIZED)
    return by_key({arg for part in sized for arg in part.args if arg.type is REAL and arg.variables and not arg.loose})


def _is_a_letter(part: Term) -> bool:
    inner = part.args[0] if part.op == "lambda" else part
    return inner.op == "var" or inner.op == "apply" and inner.args[0].op == "var"
