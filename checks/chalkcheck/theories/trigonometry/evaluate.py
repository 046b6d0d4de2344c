"""Balls around the values, which are exact at 0."""

from collections.abc import Callable

from flint import arb

from ...refuter.model import Value
from ...refuter.numbers import Extended, Number, divide
from ..analysis.expansions import Expansion


def sin(x: Number) -> Number:
    return x.through(sin, cos) if isinstance(x, Extended) else 0 if x == 0 else arb(x).sin()


def cos(x: Number) -> Number:
    return x.through(cos, lambda y: -sin(y)) if isinstance(x, Extended) else 1 if x == 0 else arb(x).cos()


def arctan(x: Number) -> Number:
    if isinstance(x, Expansion) and x.grows():
        return arb.pi() / 2 * x.sign() - arctan(divide(1, x))
    if isinstance(x, Extended):
        return x.through(arctan, lambda y: divide(1, 1 + y * y))
    return 0 if x == 0 else arb(x).atan()


PURE: dict[str, Callable[..., Value]] = {
    "sin": sin,
    "cos": cos,
    "tan": lambda x: divide(sin(x), cos(x)),
    "arctan": arctan,
}
