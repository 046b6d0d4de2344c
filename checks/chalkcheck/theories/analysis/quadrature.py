"""Integrals with true bounds. The evaluator runs on a whole panel of the range at once.

On a panel the integrand is a polynomial for as long as it can be, and is then integrated exactly. Otherwise it is a
Taylor series at the middle, with a bound on the remainder. A comparison that changes inside a panel cuts it there.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import zip_longest
from typing import Any, NamedTuple

from flint import arb, arb_series, ctx, fmpq

from ...refuter import numbers
from ...refuter.failures import CannotTell, TooCostly
from ...refuter.model import Model
from ...refuter.numbers import Extended, Number, divide, is_rational, sign
from .expansions import far_out, total

Integrand = Callable[[Number], Number]

ORDER = 14  # even, so that the remainder has one sign
HIGHEST_DEGREE = 24
_NARROW, _NARROWEST = fmpq(1, 32), fmpq(1, 2**18)  # panels on which a pole is looked for, and on which all ends
_FAR = (32, 2**10, 2**20)


class Panel(NamedTuple):
    """The open interval between two numbers."""

    model: Model
    low: Number
    high: Number
    level: int

    @property
    def middle(self) -> Number:
        return divide(self.low + self.high, 2)


class _Cut(Exception):
    """The panel has to be cut at this point, or else in the middle."""

    def __init__(self, panel: Panel, point: Number = None) -> None:
        self.level, self.point = panel.level, point


def _horner(coefficients: Sequence[Number], x: Number) -> Number:
    value: Number = 0
    for coefficient in reversed(coefficients):
        value = value * x + coefficient
    return value


def _ball(x: Number) -> Any:
    if isinstance(x, Extended):
        raise CannotTell("an integral that is no polynomial moves with another variable")
    return arb(x)


class Polynomial(Extended):
    """In the variable of integration, and not constant. The constant coefficient comes first."""

    def __init__(self, panel: Panel, coefficients: list[Number]) -> None:
        panel.model.spend(3 * len(coefficients))
        self.panel, self.coefficients, self.level = panel, coefficients, panel.level

    def _like(self, coefficients: list[Number]) -> Number:
        while len(coefficients) > 1 and is_rational(coefficients[-1]) and coefficients[-1] == 0:
            coefficients.pop()
        if len(coefficients) > HIGHEST_DEGREE:
            return Polynomial(self.panel, coefficients).jet()
        return Polynomial(self.panel, coefficients) if coefficients[1:] else coefficients[0]

    def _of(self, other: Number) -> list[Number] | None:
        if not isinstance(other, Extended) or other.level < self.level:
            return [other]
        return other.coefficients if isinstance(other, Polynomial) and other.level == self.level else None

    def __add__(self, other: Number) -> Number:
        if (others := self._of(other)) is None:
            return other + self
        return self._like([a + b for a, b in zip_longest(self.coefficients, others, fillvalue=0)])

    def __mul__(self, other: Number) -> Number:
        if (others := self._of(other)) is None:
            return other * self
        product: list[Number] = [0] * (len(self.coefficients) + len(others) - 1)
        for i, a in enumerate(self.coefficients):
            for j, b in enumerate(others):
                product[i + j] += a * b
        return self._like(product)

    def sign(self) -> int:
        if len(self.coefficients) > 2:
            return self.jet().sign()
        root = divide(-self.coefficients[0], self.coefficients[1])
        if sign(root - self.panel.low) > 0 and sign(self.panel.high - root) > 0:
            raise _Cut(self.panel, root)
        return sign(_horner(self.coefficients, self.panel.middle))

    def is_integer(self) -> bool:
        self.floor()  # which cuts wherever it is one
        return False

    def floor(self) -> Number:
        below = numbers.floor(_horner(self.coefficients, self.panel.middle))
        sign(self - below), sign(self - below - 1)
        return below

    def jet(self) -> Jet:
        low, high = _ball(self.panel.low), _ball(self.panel.high)
        balls = list(map(_ball, self.coefficients))
        at_middle = _horner(balls, arb_series([(low + high) / 2, 1], prec=len(balls) + ORDER))
        around = arb_series([arb(0, ((high - low) / 2).upper()), 1], prec=ORDER + 1)
        anywhere = _horner(at_middle.coeffs(), around)  # expanded at the middle, the balls are far tighter
        return Jet(self.panel, arb_series(at_middle.coeffs()[: ORDER + 1], prec=ORDER + 1), anywhere)

    def reciprocal(self) -> Number:
        return self.jet().reciprocal()

    def through(self, function: Integrand, slope: Integrand) -> Number:
        return self.jet().through(function, slope)

    def exp(self) -> Number:
        return self.jet().exp()

    def log(self) -> Number:
        return self.jet().log()

    def sqrt(self) -> Number:
        return self.jet().sqrt()

    def integral(self) -> Number:
        primitive = [0, *(divide(coefficient, k + 1) for k, coefficient in enumerate(self.coefficients))]
        return _horner(primitive, self.panel.high) - _horner(primitive, self.panel.low)


class Jet(Extended):
    """The Taylor series at the panel's middle, and balls around the Taylor series at all its points."""

    def __init__(self, panel: Panel, at_middle: Any, anywhere: Any) -> None:
        panel.model.spend(14)
        self.panel, self.series, self.level = panel, (at_middle, anywhere), panel.level

    def _with(self, other: Number, combine: Callable[[Any, Any], Any]) -> Number:
        if isinstance(other, Extended) and other.level > self.level:
            return combine(other, self)
        if isinstance(other, Polynomial) and other.level == self.level:
            other = other.jet()
        others = other.series if isinstance(other, Jet) and other.level == self.level else (_ball(other),) * 2
        return Jet(self.panel, *map(combine, self.series, others))

    def __add__(self, other: Number) -> Number:
        return self._with(other, lambda a, b: a + b)

    def __mul__(self, other: Number) -> Number:
        return 0 if is_rational(other) and other == 0 else self._with(other, lambda a, b: a * b)

    def sign(self) -> int:
        values = self.series[1][0]
        if values > 0 or values < 0:
            return sign(values)
        raise _Cut(self.panel)

    def is_integer(self) -> bool:
        self.floor()
        return False

    def floor(self) -> Number:
        if self.series[1][0].contains_integer():
            raise _Cut(self.panel)
        return numbers.floor(self.series[1][0])

    def reciprocal(self) -> Number:
        self.sign()
        return Jet(self.panel, *(1 / series for series in self.series))

    def through(self, function: Integrand, slope: Integrand) -> Number:
        """Its derivative is a series with one term fewer, so this comes to an end."""
        length = min(series.prec for series in self.series)
        starts = [arb_series([_ball(function(series[0]))], prec=length) for series in self.series]
        if length <= 1:
            return Jet(self.panel, *starts)
        shorter = Jet(
            self.panel, *(arb_series(series.coeffs()[: length - 1], prec=length - 1) for series in self.series)
        )
        change = Jet(self.panel, *(series.derivative() for series in self.series)) * slope(shorter)
        return Jet(self.panel, *(start + rate.integral() for start, rate in zip(starts, change.series, strict=True)))

    def exp(self) -> Number:
        return Jet(self.panel, *(series.exp() for series in self.series))

    def log(self) -> Number:
        self.sign()
        return Jet(self.panel, *(series.log() for series in self.series))

    def sqrt(self) -> Number:
        self.sign()
        return Jet(self.panel, *(series.sqrt() for series in self.series))

    def integral(self) -> Number:
        (at_middle, anywhere), radius = self.series, _ball(self.panel.high - self.panel.low) / 2
        if min(at_middle.prec, anywhere.prec) <= ORDER:
            raise CannotTell("a Taylor series is too short")
        terms = (
            (anywhere if k == ORDER else at_middle)[k] * radius ** (k + 1) / (k + 1) for k in range(0, ORDER + 1, 2)
        )
        if not is_narrow(value := 2 * sum(terms)):
            raise _Cut(self.panel)
        return value


def is_narrow(value: Number) -> bool:
    return type(value) is not arb or (value.is_finite() and value.rad() < 1e-12 * (1 + abs(value.mid())))


@contextmanager
def _long_series() -> Iterator[None]:
    before, ctx.cap = ctx.cap, 2 * HIGHEST_DEGREE + ORDER
    try:
        yield
    finally:
        ctx.cap = before


def between(model: Model, integrand: Integrand, low: Number, high: Number) -> Number:
    """The integral over an interval, where low < high."""
    value: Number = 0
    pending = [(low, high)]
    with _long_series():
        while pending:
            panel = Panel(model, *pending.pop(), next(numbers.LEVELS))
            model.spend(20)
            try:
                value += _on_panel(integrand, panel)
            except _Cut as cut:
                if cut.level != panel.level:
                    raise
                if cut.point is None and (rest := _beside_a_pole(integrand, panel)) is not None:
                    value += rest
                else:
                    point = panel.middle if cut.point is None else cut.point
                    pending += [(point, panel.high), (panel.low, point)]
    return value


def _on_panel(integrand: Integrand, panel: Panel) -> Number:
    value = integrand(Polynomial(panel, [0, 1]))
    if isinstance(value, Polynomial | Jet) and value.level == panel.level:
        return value.integral()
    return value * (panel.high - panel.low)


def _beside_a_pole(integrand: Integrand, panel: Panel) -> Number | None:
    """On a narrow panel, with x = end ± c/t for large t."""
    width = panel.high - panel.low
    if _ball(width) > _NARROW:
        return None
    is_last = not _ball(width) > _NARROWEST
    for end, side in ((panel.low, 1), (panel.high, -1)):
        t = far_out(panel.model, _FAR[0])
        step = divide(width * _FAR[0], t)
        try:
            value = total(integrand(end + side * step) * divide(step, t), t.tail)
        except TooCostly:
            raise
        except CannotTell:
            continue
        if is_last or is_narrow(value):
            return value
    if is_last:
        raise CannotTell("an integrand is too rough at some point")
    return None


def everywhere(model: Model, integrand: Integrand) -> Number:
    """The integral over all numbers."""
    found = None
    for start in _FAR:
        with suppress(CannotTell):
            t = far_out(model, start)
            found = start, total(integrand(t), t.tail) + total(integrand(-t), t.tail)
            if is_narrow(found[1]):
                break
    if found is None:
        raise CannotTell("it is not clear how an integrand behaves far out")
    start, tails = found
    return tails + between(model, integrand, -start, start)
