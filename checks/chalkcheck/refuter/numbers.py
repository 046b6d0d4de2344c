"""Real numbers: exact while they are rational, and balls that enclose them once they are not.

`+`, `-` and `*` work on every kind of number. All else goes through the functions here, which never guess.
"""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Callable
from fractions import Fraction
from itertools import count
from typing import Any

from flint import arb, fmpq, fmpz

from .failures import CannotTell, TooClose, TooCostly, Undefined

Number = Any  # an int, an fmpq, an arb or an Extended
PRECISION = 128  # bits in a ball's midpoint
LEVELS = count()  # each variable that moves takes the next
_MAX_BITS = 33_220
_LARGEST = arb(2) ** _MAX_BITS
_TOO_MANY_DIGITS = "a number has more than 10,000 digits"
_TOO_CLOSE = "two irrational values are too close to tell apart"


class Extended:  # no `ABC`, which makes `isinstance` ten times as slow
    """A number that carries more than one value: a slope as well, or all the points of a set at once.

    Where two meet, the one of the higher `level` takes the other for a constant.
    """

    level = -1

    @abstractmethod
    def __add__(self, other: Number) -> Number: ...

    @abstractmethod
    def __mul__(self, other: Number) -> Number: ...

    @abstractmethod
    def sign(self) -> int: ...

    @abstractmethod
    def is_integer(self) -> bool: ...

    @abstractmethod
    def floor(self) -> Number: ...

    @abstractmethod
    def reciprocal(self) -> Number: ...

    @abstractmethod
    def through(self, function: Callable[[Number], Number], slope: Callable[[Number], Number]) -> Number:
        """A smooth function of this number."""

    def sqrt(self) -> Number:
        return self.through(sqrt, lambda x: divide(1, 2 * sqrt(x)))

    def exp(self) -> Number:
        return self.through(exp, exp)

    def log(self) -> Number:
        return self.through(log, lambda x: divide(1, x))

    def raising(self, base: Number) -> Number | None:
        """A rational to this power, if the laws of exp and log would lose something."""
        return None

    def factorial(self) -> Number | None:
        return None

    def __radd__(self, other: Number) -> Number:
        return self + other

    def __rmul__(self, other: Number) -> Number:
        return self * other

    def __neg__(self) -> Number:
        return self * -1

    def __sub__(self, other: Number) -> Number:
        return self + -other

    def __rsub__(self, other: Number) -> Number:
        return -self + other


def is_rational(x: Number) -> bool:
    return type(x) is int or type(x) is fmpq


def tidy(x: Number) -> Number:
    """A whole number as an int, which is quicker to hash and can index."""
    return int(x.p) if type(x) is fmpq and x.q == 1 else x


def from_fraction(x: Fraction) -> Number:
    return tidy(fmpq(x.numerator, x.denominator))


def to_fraction(x: Number) -> Fraction:
    return Fraction(int(x.numerator), int(x.denominator))


def ends(x: Number) -> tuple[Number, Number]:
    """Rationals on either side of a number."""
    if is_rational(x):
        return x, x
    if not x.is_finite() or any(abs(part.man_exp()[1]) > 2 * _MAX_BITS for part in (x.lower(), x.upper())):
        raise TooCostly(_TOO_MANY_DIGITS)
    return x.lower().fmpq(), x.upper().fmpq()


def rough(x: Number) -> float:
    """A float near the number, to steer a search by. Nothing is ever concluded from it."""
    value = float(arb(x))
    return 0.0 if math.isnan(value) else max(-1e150, min(1e150, value))


def within_limit(x: Number) -> Number:
    kind = type(x)
    if (kind is int and x.bit_length() > _MAX_BITS) or (kind is fmpq and x.height_bits() > _MAX_BITS):
        return within_limit(arb(x))  # long, but perhaps of modest size
    if kind is arb and not abs(x) < _LARGEST:
        raise TooCostly(_TOO_MANY_DIGITS)
    return x


def bits(x: Number) -> int:
    return int(x.bit_length() if type(x) is int else x.height_bits())


def sign(x: Number) -> int:
    if is_rational(x):
        return 1 if x > 0 else -1 if x < 0 else 0
    if type(x) is not arb:
        return int(x.sign())
    if x > 0:
        return 1
    if x < 0:
        return -1
    if x.is_zero():
        return 0
    raise TooClose(_TOO_CLOSE)


def is_integer(x: Number) -> bool:
    if is_rational(x):
        return bool(x.denominator == 1)
    if type(x) is not arb:
        return bool(x.is_integer())
    if x.contains_integer() and not x.is_exact():
        raise TooClose(_TOO_CLOSE)
    return bool(x.is_integer())


def whole(x: Number) -> int:
    """The int that a number must be."""
    if type(x) is int:
        return x
    if not is_integer(x):
        raise Undefined("a whole number is needed")
    return listable_floor(x)


def floor(x: Number) -> Number:
    if is_rational(x):
        return x if type(x) is int else int(x.floor())
    if type(x) is not arb:
        return x.floor()
    result = within_limit(x).floor().unique_fmpz()
    if result is None:
        raise TooClose(_TOO_CLOSE)
    return int(result)


def listable_floor(x: Number) -> int:
    result = floor(x)
    if type(result) is not int:
        raise CannotTell("a size depends on a variable with infinitely many values")
    return result


def divide(x: Number, y: Number) -> Number:
    if sign(y) == 0:
        raise Undefined("division by zero")
    if isinstance(y, Extended):
        return x * y.reciprocal()
    return x * (fmpq(1, y) if type(y) is int else 1 / y)


def absolute(x: Number) -> Number:
    return x * sign(x) if isinstance(x, Extended) else abs(x)


def larger(x: Number, y: Number) -> Number:
    gap = x - y
    if type(gap) is arb and gap.contains(0):
        return arb(x).max(arb(y))
    return x if sign(gap) >= 0 else y


def smaller(x: Number, y: Number) -> Number:
    return -larger(-x, -y)


def sqrt(x: Number) -> Number:
    if (side := sign(x)) < 0:
        raise Undefined("the square root of a negative number")
    if side == 0:
        return 0
    if not is_rational(x):
        return x.sqrt()
    root = _exact_root(x, 2)
    return arb(x).sqrt() if root is None else root


def _exact_root(x: Number, degree: int) -> Number | None:
    if degree > bits(x):
        return 1 if x == 1 else None
    root = fmpq(fmpz(x.numerator).root(degree), fmpz(x.denominator).root(degree))
    return root if root**degree == x else None


def exp(x: Number) -> Number:
    if isinstance(x, Extended):
        return x.exp()
    if x > _MAX_BITS:
        raise TooCostly(_TOO_MANY_DIGITS)
    return 1 if x == 0 else within_limit(arb(x).exp())


def log(x: Number) -> Number:
    if sign(x) <= 0:
        raise Undefined("the logarithm of a number that is not positive")
    if isinstance(x, Extended):
        return x.log()
    return 0 if x == 1 else arb(x).log()


def log_ratio(x: Number, base: Number) -> Number:
    """log x / log base, which is rational more often than either logarithm."""
    ratio = divide(log(x), log(base))
    if type(ratio) is arb and is_rational(x) and is_rational(base) and abs(ratio) < _MAX_BITS:
        guess = from_fraction(Fraction(rough(ratio)).limit_denominator(12))
        if ratio.overlaps(arb(guess)) and is_rational(value := power(base, guess)) and value == x:
            return guess
    return ratio


def power(base: Number, exponent: Number) -> Number:
    exponent = tidy(exponent)
    if type(exponent) is int and exponent > 0:
        return _whole_power(base, exponent)
    if is_rational(base) and isinstance(exponent, Extended) and (raised := exponent.raising(base)) is not None:
        return raised
    side = sign(base)
    if side == 0:
        if sign(exponent) <= 0:
            raise Undefined("zero to a power that is not positive")
        return 0
    if side < 0:
        exponent = whole(exponent)
    if type(exponent) is int:
        return divide(1, _whole_power(base, -exponent)) if exponent < 0 else _whole_power(base, exponent)
    if is_rational(base) and is_rational(exponent) and (root := _exact_root(base, int(exponent.q))) is not None:
        return power(root, int(exponent.p))
    return exp(exponent * log(base))


def _whole_power(base: Number, exponent: int) -> Number:
    if is_rational(base):
        if (bits(base) - 1) * exponent <= _MAX_BITS:
            return base**exponent if bits(base) > 1 or exponent < 3 else base ** (2 - exponent % 2)
        base = arb(base)
    if exponent <= 8:  # multiplying also suits a ball around zero
        return within_limit(math.prod([base] * exponent))
    if exponent.bit_length() > (10 if isinstance(base, Extended) else PRECISION):
        raise TooCostly(_TOO_MANY_DIGITS)
    if isinstance(base, Extended):
        half = _whole_power(base, exponent // 2)
        return half * half * (base if exponent % 2 else 1)
    return within_limit(base**exponent)


def factorial(x: Number) -> Number:
    if isinstance(x, Extended) and (value := x.factorial()) is not None:
        return value
    n = whole(x)
    if n < 0:
        raise Undefined("the factorial of a negative number")
    if n > 3248:
        raise TooCostly(_TOO_MANY_DIGITS)
    return math.factorial(n)


def binomial(top: Number, bottom: Number) -> Number:
    n, k = whole(top), whole(bottom)
    if n < 0:
        raise Undefined("a binomial coefficient of a negative number")
    if not 0 <= k <= n:
        return 0
    if min(n, min(k, n - k) * n.bit_length()) > _MAX_BITS:
        raise TooCostly(_TOO_MANY_DIGITS)
    return math.comb(n, k)
