"""Counterexamples to claims, and models of facts."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from types import MappingProxyType
from typing import TYPE_CHECKING, Literal

from ..terms import FALSE, Term
from . import display
from .candidate import Candidate, Cells
from .evaluation import arithmetic
from .failures import NoValue
from .model import Meter, Model
from .problem import ModelProblem, pose
from .search import Effort, ModelSearch

if TYPE_CHECKING:
    from ..reader.statements import Symbol

_NO_SYMBOLS: Mapping[Term, Symbol] = MappingProxyType({})
_CONVINCING = 4  # different models in which a claim holds, after which a glance ends


@dataclass(frozen=True)
class Counterexample:
    """A model of every fact, in which the claim is defined and false."""

    values: Mapping[str, str]  # by the symbol's LaTeX
    sides: tuple[str, str] | None
    variables: frozenset[Term]  # the claim's, and those that facts tie to them
    model: Model = field(repr=False, compare=False)


@dataclass(frozen=True)
class NotFound:
    models: int = 0  # different models of the facts in which the claim was true
    largest: int = 0  # the largest size among them
    undefined: Counterexample | None = None  # a model of the facts in which the claim is undefined
    cause: str = ""  # why the claim could not be evaluated, if it never could


# What a search found, as plain data: the cells of a model in which the claim is false or undefined, if there is one,
# and of models of the facts that are apart; then the counts and the cause of a `NotFound`.
Record = tuple[tuple[Cells, ...], int, int, str]
NOTHING: Record = (), 0, 0, ""


def refute(
    claim: Term, facts: Sequence[Term] = (), symbols: Mapping[Term, Symbol] = _NO_SYMBOLS, *, effort: Effort = "full"
) -> Counterexample | NotFound:
    problem = pose(claim, facts, symbols)
    return present(problem, effort, search_for(problem, effort))


def search_for(problem: ModelProblem, effort: Effort, simplest: bool = True) -> Record:
    try:
        with arithmetic():
            search = ModelSearch(problem.claim, problem.facts, effort)
            found = search.run()
            odd = found or search.undefined
            others = [_model_of(group, effort) for group in problem.apart] if odd else []
            if None in others:
                return NOTHING
            odd = search.shrunk(found) if found and simplest else odd
    except NoValue as failure:
        return (), 0, 0, str(failure)
    cells = (odd.cells, *(other or {} for other in others)) if odd else ()
    return cells, len(search.held), search.largest, "" if search.held else search.cause


def present(problem: ModelProblem, effort: Effort, record: Record) -> Counterexample | NotFound:
    """The models are built again from their cells and tested again, so a record is not trusted to show a failure."""
    cells, held, largest, cause = record
    undefined = None
    with suppress(NoValue), arithmetic():
        if cells:
            search = ModelSearch(problem.claim, problem.facts, effort)
            outcome, candidate = search.again(cells[0])
            others = [_rebuilt(group, effort, own) for group, own in zip(problem.apart, cells[1:], strict=True)]
            if candidate and outcome != "true" and all(others):
                undefined = _presented(search, candidate, others)
                if outcome == "false":
                    return undefined
    return NotFound(held, largest, undefined, cause)


def evidence_on(claim: Term, facts: Sequence[Term]) -> Literal["fails", "holds", "none"]:
    """What a glance at models of the facts says of the claim."""
    problem = pose(claim, facts, _NO_SYMBOLS)
    with suppress(NoValue), arithmetic():
        search = ModelSearch(problem.claim, problem.facts, "quick")
        if not search.run(enough=_CONVINCING):
            return "holds" if search.held else "none"
        if all(can_be_met(group, "quick") for group in problem.apart):
            return "fails"
    return "none"


def can_be_met(facts: tuple[Term, ...], effort: Effort) -> bool:
    """Whether a model was found of one of a problem's groups of facts."""
    with suppress(NoValue), arithmetic():
        return _model_of(facts, effort) is not None
    return False


def find_model(
    facts: Sequence[Term], symbols: Mapping[Term, Symbol] = _NO_SYMBOLS, *, effort: Effort = "full"
) -> Model | None:
    """A model in which every fact is defined and true. None does not mean that there is none."""
    with suppress(NoValue), arithmetic():
        found = [(group, _model_of(group, effort)) for group in pose(FALSE, facts, symbols).apart]
        parts = [None if cells is None else _rebuilt(group, effort, cells) for group, cells in found]
        return _joined(parts, Meter()) if all(parts) else None
    return None


def models_of(facts: Sequence[Term], term: Term, count: int) -> list[Model]:
    """Up to so many varied models of the facts, which also give values to the term's symbols."""
    search = ModelSearch(term, tuple(facts), "full")
    with arithmetic():
        return [_joined([candidate], candidate.meter) for candidate in islice(search.models(), count)]


@lru_cache(maxsize=256)
def _model_of(facts: tuple[Term, ...], effort: Effort) -> Cells | None:
    found = ModelSearch(FALSE, facts, effort).run()
    return found.cells if found else None


def _rebuilt(facts: tuple[Term, ...], effort: Effort, cells: Cells) -> Candidate | None:
    return ModelSearch(FALSE, facts, effort).again(cells)[1]


def _joined(parts: Sequence[Candidate | None], meter: Meter) -> Model:
    """One model from models of unrelated facts. It makes up no further symbol, as nothing is known of its range."""
    model = Model(meter=meter)
    for part in filter(None, parts):
        part.sealed = True
        part.meter.left = Meter().left
        model.values |= part.values
        model.sizes |= part.sizes
    return model


def _presented(search: ModelSearch, candidate: Candidate, others: Sequence[Candidate | None]) -> Counterexample:
    candidate.meter.left = Meter().left
    sides = display.sides(candidate, search.claim)
    values = display.assignment(candidate, search.variables, search.claim)
    return Counterexample(values, sides, frozenset(search.variables), _joined([candidate, *others], candidate.meter))
