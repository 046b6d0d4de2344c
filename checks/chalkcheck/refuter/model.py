"""A model gives each symbol a value and each sort a size, and meters the work done in it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..terms import Term, Type
from .failures import CannotTell, TooCostly

Value = Any  # a Number, a bool, an element of a sort (1, 2, …), a pair as a tuple, a Function or a Distribution


class Meter:
    """The work that is left to spend. A unit is about one operator evaluated."""

    def __init__(self, left: int = 300_000) -> None:
        self.left = left

    def spend(self, work: int) -> None:
        if work > self.left:
            raise TooCostly("working it out takes too many operations")
        self.left -= work


class Model:
    def __init__(
        self,
        values: Mapping[Term, Value] | None = None,
        sizes: Mapping[Type, int] | None = None,
        meter: Meter | None = None,
    ) -> None:
        self.values = dict(values or {})
        self.sizes = dict(sizes or {})
        self.meter = meter or Meter()
        self.spend = self.meter.spend
        self.memo: dict[object, Value] = {}  # the values of closed terms
        self.sealed = True  # no table will gain an entry, so one can speak of all its values
        self.may_use_solver = True
        self.sampling = False  # a statement about infinitely many points is being tried at one of them
        self.exploration: Any = None  # or at all of them at once: see symbolic.py

    def value_of(self, variable: Term) -> Value:
        if variable not in self.values:
            raise CannotTell(f"{variable.name} has no value")
        return self.values[variable]

    def size_of(self, sort: Type) -> int:
        if sort not in self.sizes:
            raise CannotTell(f"{sort.name} has no size")
        return self.sizes[sort]

    def landmarks(self) -> list[Value]:
        """Numbers at which something happens in this model: the first places to test a statement about all numbers."""
        return []
