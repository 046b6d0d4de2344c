"""Whether formulas can all be true at once: a model says yes, a proof of falsity says no, and neither may be found."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from ...kernel import assume
from ...reader.statements import Fact, Symbol
from ...runtime.searches import has_model, prove
from ...terms import FALSE, Term
from .premises import presupposed
from .relevance import independent_groups

SearchEffort = Literal["quick", "full"]


class Consistency:
    """Remembers its answers for one document, a group of linked formulas at a time."""

    def __init__(self, symbols: Mapping[Term, Symbol]) -> None:
        self.symbols = dict(symbols)
        self._models: dict[tuple[frozenset[Term], SearchEffort], bool] = {}
        self._clashes: dict[tuple[frozenset[Term], SearchEffort], tuple[Term, ...]] = {}

    def witness(self, formulas: Iterable[Term]) -> None:
        """Take note that a model of the formulas has been seen."""
        for group in independent_groups(formulas):
            self._models[frozenset(group), "quick"] = True

    def has_model(self, formulas: Iterable[Term], effort: SearchEffort = "full") -> bool:
        return all(
            self._has_model(group, "quick")
            or (effort == "full" and not self._clash(group, "quick") and self._has_model(group, "full"))
            for group in independent_groups(formulas)
        )

    def clash(self, formulas: Iterable[Term], effort: SearchEffort = "quick") -> tuple[Term, ...]:
        """Some of the formulas that were proved to contradict each other, or none."""
        for group in independent_groups(formulas):
            if self._has_model(group, "quick"):
                continue
            if found := self._clash(group, "quick"):
                return found
            if effort == "full" and not self._has_model(group, "full") and (found := self._clash(group, "full")):
                return found
        return ()

    def _has_model(self, group: tuple[Term, ...], effort: SearchEffort) -> bool:
        key = frozenset(group), effort
        if key not in self._models:
            self._models[key] = has_model(group, self.symbols, effort=effort)
        return self._models[key]

    def _clash(self, group: tuple[Term, ...], effort: SearchEffort) -> tuple[Term, ...]:
        key = frozenset(group), effort
        if key not in self._clashes:
            theorem = prove(FALSE, [assume(presupposed(formula)) for formula in group], effort=effort)
            used = theorem.hypotheses if theorem else frozenset()
            self._clashes[key] = tuple(formula for formula in group if presupposed(formula) in used)
        return self._clashes[key]


def contradiction(facts: Sequence[Fact], symbols: Mapping[Term, Symbol]) -> tuple[Fact, ...]:
    """Some of the facts that were proved to contradict each other, or none."""
    clash = Consistency(symbols).clash((fact.term for fact in facts), "full")
    return tuple(fact for fact in facts if fact.term in clash)
