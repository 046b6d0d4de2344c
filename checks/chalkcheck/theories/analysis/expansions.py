"""A function of t for all large t at once, as a sum of a few scales such as t² or e⁻ᵗ, each with a coefficient.

The evaluator runs on it as on any number. Nothing is dropped: what is not known exactly goes into a coefficient that is
a ball, and may move within the ball as t grows. So limits, and the tails of integrals and series, have true bounds.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cmp_to_key, partial
from math import factorial
from typing import NamedTuple

from flint import arb, fmpq

from ...refuter import numbers
from ...refuter.failures import CannotTell, Undefined
from ...refuter.model import Model
from ...refuter.numbers import Extended, Number, divide, is_rational, sign
from ..calculus.evaluate import derivative

MOST_TERMS = 7
ORDER = 4  # of Taylor's formula
_UNCLEAR = "it is not clear how a function behaves far out"


class Diverges(Undefined):
    """An integral, a series or a limit certainly has no finite value."""


class Scale(NamedTuple):
    """exp(square·t² + t_log·t log t + linear·t) · baseᵗ · t^power · (log t)^log_power. All are rational."""

    square: Number = 0
    t_log: Number = 0
    linear: Number = 0
    power: Number = 0
    log_power: Number = 0
    base: Number = 1

    def times(self, other: Scale, exponent: int = 1) -> Scale:
        sums = (numbers.tidy(a + exponent * b) for a, b in zip(self[:5], other[:5], strict=True))
        return Scale._make((*sums, numbers.tidy(self.base * fmpq(other.base) ** exponent)))

    def rates(self) -> tuple[Number, ...]:
        """The coefficients of its logarithm, fastest first."""
        return self.square, self.t_log, self.linear + numbers.log(self.base), self.power, self.log_power

    def growth(self) -> int:
        return next(filter(None, map(sign, self.rates())), 0)

    def at(self, t: int) -> Number:
        log = arb(t).log()
        parts = (t * t, t * log, t, log, log.log())
        return arb(sum(rate * part for rate, part in zip(self.rates(), parts, strict=True))).exp()

    def bounds(self, start: int) -> Number:
        """A ball around all its values from there on, if it does not grow."""
        if self == _CONSTANT:
            return 1
        log = arb(start).log()
        # The derivatives of the parts of its logarithm. Each gains on those after it, so what leads now leads for ever.
        slopes = (2 * start, log + 1, 1, fmpq(1, start), 1 / (start * log))
        lead, *rest = (rate * slope for rate, slope in zip(self.rates(), slopes, strict=True) if sign(rate))
        if not lead + sum(part for part in rest if sign(part) > 0) < 0:
            raise CannotTell(_UNCLEAR)
        return arb(0).union(self.at(start))


_CONSTANT = Scale()
# The terms of a logarithm, by the field of a scale that each stands for.
_EXPONENTS = (Scale(power=2), Scale(power=1, log_power=1), Scale(power=1), Scale(log_power=1))


class Growth(NamedTuple):
    scale: Scale
    size: Number
    steady: bool = True  # the size is one number, and not a function that stays within a ball


def _later(part: Growth, other: Growth) -> int:
    return other.scale.times(part.scale, -1).growth()


class Tail(NamedTuple):
    """All t from `start` on, or all such integers."""

    model: Model
    start: int
    whole: bool
    level: int

    def of(self, parts: Iterable[Growth]) -> Number:
        merged: dict[Scale, Growth] = {}
        for part in parts:
            self.model.spend(12)
            if isinstance(part.size, Extended):
                raise CannotTell("a limit is taken of what moves with another variable")
            other = merged.get(part.scale, Growth(part.scale, 0))
            merged[part.scale] = Growth(part.scale, part.size + other.size, part.steady and other.steady)
        kept = [part for part in merged.values() if not (is_rational(part.size) and part.size == 0)]
        kept.sort(key=cmp_to_key(_later))
        if len(kept) > MOST_TERMS:
            last = kept[MOST_TERMS - 1].scale
            kept[MOST_TERMS - 1 :] = [Growth(last, self.bounds(kept[MOST_TERMS - 1 :], last), steady=False)]
        is_number = all(part.scale == _CONSTANT and part.steady for part in kept)
        return sum(part.size for part in kept) if is_number else Expansion(self, kept)

    def bounds(self, parts: Iterable[Growth], unit: Scale = _CONSTANT) -> Number:
        """A ball around all values of the parts' sum, divided by the unit."""
        return sum(part.size * part.scale.times(unit, -1).bounds(self.start) for part in parts)

    def within(self, ball: Number) -> Number:
        return self.of([Growth(_CONSTANT, ball, steady=False)])


def far_out(model: Model, start: int, *, whole: bool = False) -> Expansion:
    """The variable t itself."""
    return Expansion(Tail(model, start, whole, next(numbers.LEVELS)), [Growth(Scale(power=1), 1)])


class Expansion(Extended):
    def __init__(self, tail: Tail, parts: list[Growth]) -> None:
        self.tail, self.parts, self.level = tail, parts, tail.level  # the largest part comes first

    def _parts_of(self, other: Number) -> list[Growth]:
        return other.parts if isinstance(other, Expansion) and other.level == self.level else [Growth(_CONSTANT, other)]

    def __add__(self, other: Number) -> Number:
        if isinstance(other, Extended) and other.level > self.level:
            return other + self
        return self.tail.of([*self.parts, *self._parts_of(other)])

    def __mul__(self, other: Number) -> Number:
        if isinstance(other, Extended) and other.level > self.level:
            return other * self
        pairs = ((a, b) for a in self.parts for b in self._parts_of(other))
        return self.tail.of(Growth(a.scale.times(b.scale), a.size * b.size, a.steady and b.steady) for a, b in pairs)

    def grows(self) -> bool:
        return self.parts[0].scale.growth() > 0

    def _scaled(self, scale: Scale, exponent: int = 1) -> Number:
        return self.tail.of([Growth(_CONSTANT.times(scale, exponent), 1)])

    def sign(self) -> int:
        ball = self.tail.bounds(self.parts, self.parts[0].scale)
        if ball > 0 or ball < 0:
            return sign(ball)
        raise CannotTell(_UNCLEAR)

    def is_integer(self) -> bool:
        for scale, size, steady in self.parts:
            is_power = scale == Scale(power=scale.power) and type(scale.power) is int and scale.power >= 0
            if not (self.tail.whole and steady and is_power and is_rational(size) and size.denominator == 1):
                raise CannotTell(_UNCLEAR)
        return True

    def floor(self) -> Number:
        return self + self.tail.within(arb(-1).union(0))

    def reciprocal(self) -> Number:
        unit = self._scaled(self.parts[0].scale, -1)
        rest = self * unit
        if not isinstance(rest, Expansion):
            return divide(unit, rest)
        return unit * rest.through(partial(divide, 1), lambda x: divide(-1, x * x))

    def through(self, function: Callable[[Number], Number], slope: Callable[[Number], Number]) -> Number:
        if self.grows():
            if not (ball := function(arb(0, float("inf")))).is_finite():
                raise CannotTell(_UNCLEAR)
            return self.tail.within(ball)
        centre = self.parts[0] if self.parts[0].scale == _CONSTANT else Growth(_CONSTANT, 0)
        small = [part for part in self.parts if part is not centre]
        near = centre.size + arb(0).union(arb(self.tail.bounds(small)))
        total, power, rest = 0, 1, self.tail.of(small)
        for order in range(ORDER + 1):
            size = divide(function(near if order == ORDER else centre.size), factorial(order))
            if not arb(size).is_finite():
                raise CannotTell(_UNCLEAR)
            total += self.tail.of([Growth(_CONSTANT, size, centre.steady and order < ORDER)]) * power
            function, power = slope if order == 0 else partial(derivative, function), power * rest
        return total

    def sqrt(self) -> Number:
        return numbers.exp(self.log() * fmpq(1, 2))

    def log(self) -> Number:
        lead = self.parts[0].scale
        if lead.log_power:
            raise CannotTell(_UNCLEAR)
        rest = self * self._scaled(lead, -1)
        logarithm = Extended.log(rest) if isinstance(rest, Expansion) else numbers.log(rest)
        return logarithm + self.tail.of(map(Growth, _EXPONENTS, lead.rates()))

    def exp(self) -> Number:
        rates, loose = dict.fromkeys(_EXPONENTS, 0), False
        growing = [part for part in self.parts if part.scale.growth() > 0]
        rest = self.tail.of(self.parts[len(growing) :])
        if all(part.scale in rates and part.steady and is_rational(part.size) for part in growing):
            rates.update((part.scale, part.size) for part in growing)
        else:  # only a bound from above
            unit = next((unit for unit in _EXPONENTS if growing[0].scale.times(unit, -1).growth() >= 0), None)
            highest = numbers.ends(arb(self.tail.bounds(growing, growing[0].scale)))[1]
            if unit is None or (highest >= 0 and unit != growing[0].scale):
                raise CannotTell(_UNCLEAR)
            ratio = unit.times(growing[0].scale, -1).bounds(self.tail.start)
            largest = numbers.ends(arb(ratio))[1]
            rates[unit], loose = fmpq(int((highest / largest * 1024).ceil()), 1024), True
        factor = self.tail.of([Growth(Scale(*rates.values()), arb(0).union(1) if loose else 1, not loose)])
        return factor * (Extended.exp(rest) if isinstance(rest, Expansion) else numbers.exp(rest))

    def raising(self, base: Number) -> Number | None:
        slope, *others = self.parts
        is_linear = slope.scale == Scale(power=1) and all(p.steady and is_rational(p.size) for p in self.parts)
        if base == 0 or not is_linear or any(part.scale != _CONSTANT for part in others):
            return None
        ratio = numbers.power(abs(base), slope.size)
        if not is_rational(ratio) or (base < 0 and not self.is_integer()):
            return None
        first = numbers.power(base, sum(part.size for part in others))
        if base < 0 and slope.size.numerator % 2:
            return self.tail.of([Growth(Scale(base=ratio), first * arb(0, 1), steady=False)])
        return self.tail.of([Growth(Scale(base=ratio), first)])

    def factorial(self) -> Number:
        """By Stirling's formula, with Robbins's bound on its error."""
        if not self.is_integer() or self.sign() < 0:
            raise Undefined("the factorial of a negative number")
        error = self.tail.within(arb(0).union(arb(fmpq(1, 12)))) * self.reciprocal()
        return numbers.exp((self + fmpq(1, 2)) * self.log() - self + error) * (2 * arb.pi()).sqrt()


def limit(value: Number, tail: Tail) -> Number:
    if not isinstance(value, Expansion) or value.level != tail.level:
        return value
    lead = value.parts[0]
    if value.grows() and value.sign():
        raise Diverges("a limit is infinite")
    if lead.scale == _CONSTANT and not lead.steady:
        raise CannotTell(_UNCLEAR)
    return lead.size if lead.scale == _CONSTANT else 0


def total(value: Number, tail: Tail) -> Number:
    """The integral over the tail, or the sum if it is of integers."""
    if not isinstance(value, Expansion) or value.level != tail.level:
        if sign(value):
            raise Diverges("an integral or a series diverges")
        return 0
    lead = value.parts[0].scale
    if lead.times(Scale(power=1)).growth() >= 0 and value.sign():
        raise Diverges("an integral or a series diverges")
    return sum(part.size * _total_of(part.scale, tail) for part in value.parts)


def _total_of(scale: Scale, tail: Tail) -> Number:
    start, excess = tail.start, -1 - scale.power
    if scale == Scale(power=scale.power):
        return arb(-scale.power).zeta(start) if tail.whole else divide(numbers.power(start, -excess), excess)
    if tail.whole and scale == Scale(base=scale.base):
        return divide(numbers.power(scale.base, start), 1 - scale.base)
    # It is at most a multiple of t^-(1 + margin).
    margin = 1 if any(map(sign, scale.rates()[:3])) else divide(excess, 2)
    if margin <= 0:
        raise CannotTell(_UNCLEAR)
    scale.times(Scale(power=1 + margin)).bounds(start)
    return scale.bounds(start) * (divide(start, margin) + tail.whole)
