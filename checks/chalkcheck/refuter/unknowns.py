"""The values that unknown functions take in a candidate: tables filled on demand, and small formulas."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from ..terms import MATRIX, OUTCOME, REAL, Term, Type
from .failures import CannotTell
from .matrices import entries
from .model import Value
from .numbers import Number, absolute, sign, within_limit
from .values import PROBES, Function, is_finite_type, key

if TYPE_CHECKING:
    from .candidate import Candidate

ELSEWHERE = "elsewhere"  # in place of an argument: all those that the table has no entry for


def label_of(variable: Term) -> str:
    return f"{variable.name}:{variable.type}"


class Site(NamedTuple):
    """A part of a variable's value. `path` names the cells that hold it."""

    variable: Term
    route: tuple[str, ...]
    arguments: tuple[Value, ...]
    path: tuple[Hashable, ...]

    def at(self, argument: Value, label: Hashable) -> Site:
        return Site(self.variable, (*self.route, "at"), (*self.arguments, argument), (*self.path, label))

    def part(self, name: Hashable, step: str | None = None) -> Site:
        return Site(self.variable, (*self.route, step) if step else self.route, self.arguments, (*self.path, name))


class TabledFunction(Function):
    """It gains an entry for each point asked for until it is closed. All other points share one `default` value."""

    def __init__(
        self, candidate: Candidate, type: Type, site: Site, label: Callable[[Value], Hashable] | None = None
    ) -> None:
        """Points with one `label` share an entry."""
        super().__init__(type, self._at)
        self.candidate, self.site = candidate, site
        self._label = label or (candidate.space.label if type.args[0] is OUTCOME else self._key)
        self.entries: dict[Hashable, tuple[Value, Value]] = {}
        self.fallback: Value = None
        self._closed = False
        self._finite = is_finite_type(type.args[0])
        rule = candidate.constraints.rules.get(site.variable)
        self._to_rule = rule.arity - len(site.route) if rule else 0  # how many more arguments until its rule applies

    def _key(self, point: Value) -> Hashable:
        return point if type(point) is int else key(self.candidate, point, self.type.args[0], probing=True)

    def _at(self, point: Value) -> Value:
        try:
            label = self._label(point)
        except CannotTell:
            return self._between_entries(point)
        entry = self.entries.get(label)
        if entry is None:
            site = self.site.at(point, label)
            value = self.candidate.by_rule(site) if self._to_rule == 1 else None
            if value is None:
                if not self._finite and self._to_rule <= 1 and (self._closed or self.candidate.sealed):
                    return self.default()
                value = self.candidate.build(self.type.args[1], site)
            entry = self.entries[label] = point, value
        return entry[1]

    def default(self) -> Value:
        self._closed = True
        if self.fallback is None:
            self.fallback = self.candidate.build(self.type.args[1], self.site.at(ELSEWHERE, ELSEWHERE))
        return self.fallback

    def all_values(self) -> Sequence[Value] | None:
        if self._to_rule > 0 or not self.candidate.sealed:
            return None
        return [*(value for _, value in self.entries.values()), self.default()]

    def _between_entries(self, point: Value) -> Value:
        """The value at a point that is irrational, or moving, or unknown."""
        candidate = self.candidate
        if self._to_rule > 0:
            if candidate.exploration and (self._to_rule > 1 or self.site.variable in candidate.constraints.recursive):
                return candidate.exploration.any_value(self.type.args[1])
            if self._to_rule > 1:
                raise CannotTell("an unknown function is used at a point that is not known exactly")
            if (value := candidate.by_rule(self.site.at(point, ELSEWHERE))) is not None:
                return value
        self._closed = True
        marks = self._marks(point)
        for other, value in list(self.entries.values()):
            candidate.spend(len(marks))
            if all(sign(a - b) == 0 for a, b in zip(marks, self._marks(other), strict=True)):
                return value
        return self.default()

    def _marks(self, point: Value) -> list[Number]:
        """The numbers that the point's key is made of."""
        if self.type.args[0] is REAL:
            return [point]
        if self.type.args[0] is MATRIX:
            return [entries(point)(i, j) for i, j in product(PROBES[:3], repeat=2)]
        raise CannotTell("an unknown function is used at a point that is not known exactly")


class CurvedFunction(Function):
    """A weighted sum of a few basic functions of a number, or of a matrix's entries."""

    def __init__(self, type: Type, terms: Sequence[tuple[Number, str, Callable[[Value], Number]]]) -> None:
        super().__init__(type, lambda point: within_limit(sum(weight * basis(point) for weight, _, basis in terms)))
        self.terms = terms


def bases(
    form: int, coordinates: Sequence[tuple[str, Callable[[Value], Number]]]
) -> list[tuple[str, Callable[[Value], Number]]]:
    """The basic functions of a form, with their names: 1 is linear, 2 quadratic, 3 has a kink, 4 is cubic."""

    def then(inner: Callable[[Value], Number], outer: Callable[[Number], Number]) -> Callable[[Value], Number]:
        return lambda point: outer(inner(point))

    curves: dict[int, tuple[str, Callable[[Number], Number]]] = {
        2: ("{}^2", lambda x: x * x),
        3: ("|{}|", absolute),
        4: ("{}^3", lambda x: x * x * x),
    }
    pattern, curve = curves.get(form, ("", absolute))
    curved = [(pattern.format(name), then(read, curve)) for name, read in coordinates if pattern]
    return [*curved, *coordinates, ("", lambda point: 1)]
