"""Which numbers to try: plain ones first, then the statement's own constants, boundaries, and extremes."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from random import Random
from typing import NamedTuple

from flint import fmpq

from .numbers import Number, ends, floor, from_fraction, is_rational, tidy, to_fraction

PLAIN = (1, 0, 2, -1, fmpq(1, 2), 3, -2, fmpq(1, 4), 4, fmpq(-1, 2), fmpq(3, 2), fmpq(3, 4), -3, fmpq(1, 3), 5, 10, -10)
_SHARES = tuple(fmpq(*share) for share in ((1, 2), (1, 4), (3, 4), (1, 3), (2, 3), (1, 10), (9, 10), (1, 5), (4, 5)))


class Range(NamedTuple):
    """Rational bounds; None for none."""

    low: Number = None
    high: Number = None
    low_open: bool = False
    high_open: bool = False

    def narrowed(self, relation: str, bound: Number) -> Range:
        strict = relation in ("gt", "lt") or not is_rational(bound)
        if relation in ("ge", "gt"):
            low = _plain_near(bound, 1)
            better = self.low is None or low > self.low or (low == self.low and strict)
            return Range(low, self.high, strict, self.high_open) if better else self
        high = _plain_near(bound, -1)
        better = self.high is None or high < self.high or (high == self.high and strict)
        return Range(self.low, high, self.low_open, strict) if better else self

    def admits(self, x: Number) -> bool:
        return (self.low is None or (x > self.low if self.low_open else x >= self.low)) and (
            self.high is None or (x < self.high if self.high_open else x <= self.high)
        )


def _plain_near(x: Number, side: int) -> Number:
    """The number if it is rational, or else a short fraction just above (1) or below (-1) it."""
    return x if is_rational(x) else tidy(fmpq(floor(ends(x)[0] * 1000) + (side > 0), 1000))


def rounded(x: Number, denominator: int) -> Number:
    return from_fraction(to_fraction(x).limit_denominator(denominator))


class Sampler:
    """The draws of one trial. `reach` runs from 0, the smallest and plainest, to 5; `span` is how far sizes go."""

    forms: tuple[int, ...] = (1, 2, 0, 2, 3, 0, 4)  # of a function that may be a formula; 0 is a table

    def __init__(
        self, random: Random, constants: Sequence[Number], reach: int, span: int, *, weighs: bool = False
    ) -> None:
        self.random, self.constants, self.reach, self.span = random, constants, reach, span
        # Where facts speak of probabilities: many outcomes, for a linear program to choose from.
        self.wide = weighs and reach > 1 and span < 3 and random.random() < 0.7
        self.centre = random.choice((0, *constants[:3])) if self.wide else 0
        self.even = self.wide and random.random() < 0.5  # all outcomes start equally likely
        self.drawn: list[Number] = []
        self.repeating = random.choice((0.1, 0.1, 0.5, 0.9)) if reach > 1 else 0.1  # ties are where claims break

    def of_zeros(self) -> Sampler:
        """One that draws 0 wherever it may."""
        sampler = Sampler(self.random, (), 0, 0)
        sampler.drawn, sampler.repeating = [0], 1
        return sampler

    def below(self, count: int) -> int:
        return int(self.random.random() * count)

    def size(self) -> int:
        return 1 + self.below(1 + min(self.span, 5))

    def share(self) -> Number:
        """A number strictly between 0 and 1."""
        if self.reach > 2 and self.below(3) == 0:
            small = fmpq(1, 10 ** (1 + self.below(self.reach)))
            return (small, 1 - small, fmpq(1 + self.below(99), 100))[self.below(3)]
        return _SHARES[self.below(min(1 + 2 * self.reach, len(_SHARES)))]

    def integer(self, within: Range) -> int:
        low = None if within.low is None else floor(within.low) + 1 if within.low_open else -floor(-within.low)
        high = None if within.high is None else -floor(-within.high) - 1 if within.high_open else floor(within.high)
        if self.reach > 2 and self.below(6) == 0:
            landmark = floor(self._constant()) + self.below(3) - 1
            special = landmark if self.reach < 5 or self.below(2) else 10 ** self.below(self.random.choice((8, 60)))
            if within.admits(special):
                return int(special)
        step = self.below(self.span + 1)
        if low is not None and high is not None and high >= low:
            return int(high if self.below(4) == 0 and high - low <= 8 * self.span else low + step % (high - low + 1))
        if low is not None:
            return int(low + step)
        return int(high - step) if high is not None else (1 + step, -step)[self.below(2)]

    def real(self, within: Range) -> Number:
        for _ in range(3):
            if within.admits(x := self._candidate(within)):
                break
        else:
            x = self._inside(within)
        self.drawn.append(x := tidy(x))
        return x

    def _candidate(self, within: Range) -> Number:
        if self.drawn and self.random.random() < self.repeating:
            return self.drawn[self.below(len(self.drawn))]
        luck = self.random.random()
        if luck < 0.25 and (edge := (within.low, within.high)[self.below(2)]) is not None:
            return edge
        if self.reach > 0 and 0.25 <= luck < (0.7 if self.wide else 0.4):
            return self._constant()
        if self.reach > 2 and luck > 0.7:
            return self._inside(within)
        return PLAIN[self.below(min(4 + 3 * self.reach, len(PLAIN)))]

    def _constant(self) -> Number:
        constant = self.constants[self.below(len(self.constants))] if self.constants else 1
        if self.wide and self.below(4 if self.centre else 2):  # values spread around a mean
            return self.centre + (constant, constant, 0, 1, 2, 3)[self.below(6)] * (1, -1)[self.below(2)]
        if self.wide and self.below(2):  # just off a threshold
            return constant + fmpq((1, -1)[self.below(2)], 100)
        if self.reach < 3 or self.below(2):
            return constant
        nudge = fmpq(1, 10 ** self.below(4))
        return (constant + nudge, constant - nudge, -constant, 1 - constant, 1 / fmpq(constant or 1))[self.below(5)]

    def _inside(self, within: Range) -> Number:
        if within.low is not None and within.high is not None:
            return within.low + (within.high - within.low) * self.share()
        share = self.share()
        distance = (share, 1 / share, share / (1 - share))[self.below(3)]
        if within.low is not None:
            return within.low + distance
        return within.high - distance if within.high is not None else distance * (1, -1)[self.below(2)]


def from_float(x: float, digits: int) -> Number:
    """A fraction with so many significant digits."""
    return from_fraction(Fraction(f"{x:.{digits}g}"))
