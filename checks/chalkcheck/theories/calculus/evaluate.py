"""Derivatives by exact forward-mode differentiation."""

from __future__ import annotations

from collections.abc import Callable

from ...refuter import numbers
from ...refuter.failures import CannotTell, NoValue
from ...refuter.matrices import entries, from_rows, indices
from ...refuter.model import Model, Value
from ...refuter.numbers import Extended, Number, divide, sign
from ...refuter.values import Function, Matrix
from ...terms import MATRIX, REAL

_KINK = "a function may have a kink where it is differentiated"


class Dual(Extended):
    """value + slope·h for a tiny h. Each differentiation has its own h, and a later one has a higher `level`.

    A comparison that is a tie at the point cannot be told, so a result is only given where all is smooth nearby.
    """

    def __init__(self, level: int, value: Number, slope: Number) -> None:
        self.level, self.value, self.slope = level, value, slope

    def __add__(self, other: Number) -> Number:
        if isinstance(other, Extended) and other.level > self.level:
            return other + self
        value, slope = _split(other, self.level)
        return Dual(self.level, self.value + value, self.slope + slope)

    def __mul__(self, other: Number) -> Number:
        if isinstance(other, Extended) and other.level > self.level:
            return other * self
        value, slope = _split(other, self.level)
        return Dual(self.level, self.value * value, self.slope * value + self.value * slope)

    def sign(self) -> int:
        if side := sign(self.value):
            return side
        raise CannotTell(_KINK)

    def is_integer(self) -> bool:
        if numbers.is_integer(self.value):
            raise CannotTell(_KINK)
        return False

    def floor(self) -> Number:
        self.is_integer()
        return numbers.floor(self.value)

    def reciprocal(self) -> Number:
        value = divide(1, self.value)
        return Dual(self.level, value, -self.slope * value * value)

    def through(self, function: Callable[[Number], Number], slope: Callable[[Number], Number]) -> Number:
        return Dual(self.level, function(self.value), self.slope * slope(self.value))


def _split(x: Number, level: int) -> tuple[Number, Number]:
    return (x.value, x.slope) if isinstance(x, Dual) and x.level == level else (x, 0)


def derivative(function: Callable[[Number], Number], point: Number) -> Number:
    level = next(numbers.LEVELS)
    return numbers.within_limit(_split(function(Dual(level, point, 1)), level)[1])


def gradient(model: Model, function: Function, point: Function, height: Number, width: Number) -> Matrix:
    entry = entries(point)

    def partial(row: int, column: int) -> Number:
        # Every entry is a dual number, so that a kink along any mixture of directions is noticed too.
        level = next(numbers.LEVELS)
        moved = Matrix(lambda i, j: Dual(level, entry(i, j), int(sign(i - row) == 0 and sign(j - column) == 0)))
        model.spend(20)
        return numbers.within_limit(_split(function.at(moved), level)[1])

    return from_rows([[partial(i, j) for j in indices(model, width)] for i in indices(model, height)], padded=False)


def _slope(model: Model, function: Function, point: Value, height: Number, width: Number) -> Matrix:
    if function.type.args[0] is MATRIX:
        return gradient(model, function, point, height, width)
    _is_differentiable(model, function, point)
    return from_rows([[derivative(function.at, point)]], padded=False)


def _is_differentiable(model: Model, function: Function, point: Value) -> bool:
    try:
        if function.type.args[0] is REAL:
            derivative(function.at, point)
        elif function.type.args[0] is MATRIX:
            gradient(model, function, point, 1, 1)
        else:
            raise CannotTell("a function of something other than numbers is differentiated")
    except NoValue as error:
        raise CannotTell(str(error)) from None
    return True


def _big_o(model: Model, left: Value, right: Value) -> bool:
    raise CannotTell("O(·) is about sizes that grow without end")


IN_A_MODEL: dict[str, Callable[..., Value]] = {
    "derivative": lambda model, function, point: derivative(function.at, point),
    "gradient": gradient,
    "slope": _slope,
    "differentiable": _is_differentiable,
    "smooth_at": _is_differentiable,
    "big_o": _big_o,
}
