"""Counterexamples to claims, and models of facts."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from types import MappingProxyType
from typing import TYPE_CHECKING

from ..terms import FALSE, Term
from . import display
from .candidate import Candidate
from .evaluation import arithmetic
from .failures import NoValue
from .model import Meter, Model
from .problem import Problem, pose
from .search import Effort, Search

if TYPE_CHECKING:
    from ..reader.statements import Symbol

_NO_SYMBOLS: Mapping[Term, Symbol] = MappingProxyType({})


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


def refute(
    claim: Term, facts: Sequence[Term] = (), symbols: Mapping[Term, Symbol] = _NO_SYMBOLS, *, effort: Effort = "full"
) -> Counterexample | NotFound:
    try:
        with arithmetic():
            return _refute(pose(claim, facts, symbols), effort)
    except NoValue as failure:
        return NotFound(cause=str(failure))


def _refute(problem: Problem, effort: Effort) -> Counterexample | NotFound:
    search = Search(problem.claim, problem.facts, effort)
    found = search.run()
    if found or search.undefined:
        others = [_model_of(group, effort) for group in problem.apart]
        if not all(others):
            return NotFound()
        if found:
            return _presented(search, search.shrunk(found), others)
    undefined = _presented(search, search.undefined, others) if search.undefined else None
    return NotFound(len(search.held), search.largest, undefined, "" if search.held else search.cause)


def find_model(
    facts: Sequence[Term], symbols: Mapping[Term, Symbol] = _NO_SYMBOLS, *, effort: Effort = "full"
) -> Model | None:
    """A model in which every fact is defined and true. None does not mean that there is none."""
    try:
        with arithmetic():
            parts = [_model_of(group, effort) for group in pose(FALSE, facts, symbols).apart]
    except NoValue:
        return None
    return _joined(parts, Meter()) if all(parts) else None


def models_of(facts: Sequence[Term], term: Term, count: int) -> list[Model]:
    """Up to so many varied models of the facts, which also give values to the term's symbols."""
    search = Search(term, tuple(facts), "full")
    with arithmetic():
        return [_joined([candidate], candidate.meter) for candidate in islice(search.models(), count)]


@lru_cache(maxsize=256)
def _model_of(facts: tuple[Term, ...], effort: Effort) -> Candidate | None:
    return Search(FALSE, facts, effort).run()


def _joined(parts: Sequence[Candidate | None], meter: Meter) -> Model:
    """One model from models of unrelated facts. It makes up no further symbol, as nothing is known of its range."""
    model = Model(meter=meter)
    for part in filter(None, parts):
        part.sealed = True
        part.meter.left = Meter().left
        model.values |= part.values
        model.sizes |= part.sizes
    return model


def _presented(search: Search, candidate: Candidate, others: Sequence[Candidate | None]) -> Counterexample:
    candidate.meter.left = Meter().left
    sides = display.sides(candidate, search.claim)
    values = display.assignment(candidate, search.variables, search.claim)
    return Counterexample(values, sides, frozenset(search.variables), _joined([candidate, *others], candidate.meter))
