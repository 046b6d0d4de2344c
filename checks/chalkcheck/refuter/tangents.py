"""Numbers that carry their slopes in many unknowns at once. A search steers by them; they decide nothing."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from . import numbers
from .numbers import Extended, Number, divide

_CURVED = 1000  # the degree of what is no polynomial


class Tangent(Extended):
    """It compares as its value does, so it describes the smooth piece that the present point lies on."""

    def __init__(self, value: Number, slopes: Mapping[int, Number], degree: int = 1) -> None:
        self.value, self.slopes, self.degree = value, slopes, degree

    def _then(self, value: Number, slope: Number, degree: int) -> Tangent:
        return Tangent(value, {unknown: slope * own for unknown, own in self.slopes.items()}, degree)

    def __add__(self, other: Number) -> Number:
        if not isinstance(other, Extended):
            return Tangent(self.value + other, self.slopes, self.degree)
        if not isinstance(other, Tangent):
            return other + self
        slopes = dict(self.slopes)
        for unknown, slope in other.slopes.items():
            slopes[unknown] = slopes.get(unknown, 0) + slope
        return Tangent(self.value + other.value, slopes, max(self.degree, other.degree))

    def __mul__(self, other: Number) -> Number:
        if not isinstance(other, Extended):
            return 0 if other == 0 else self._then(self.value * other, other, self.degree)
        if not isinstance(other, Tangent):
            return other * self
        degree = self.degree + other.degree
        return self._then(self.value * other.value, other.value, degree) + other._then(0, self.value, degree)

    def sign(self) -> int:
        return numbers.sign(self.value)

    def is_integer(self) -> bool:
        return numbers.is_integer(self.value)

    def floor(self) -> Number:
        return numbers.floor(self.value)

    def reciprocal(self) -> Number:
        value = divide(1, self.value)
        return self._then(value, -value * value, _CURVED)

    def through(self, function: Callable[[Number], Number], slope: Callable[[Number], Number]) -> Number:
        return self._then(function(self.value), slope(self.value), _CURVED)


def at_rest(x: Number) -> Number:
    """The number without its slopes."""
    return x.value if type(x) is Tangent else x
