"""Rational bounds for constants such as log 20, by ball arithmetic."""

from fractions import Fraction
from typing import Any

from ..terms import Term
from .errors import KernelError
from .theories import BALLS

BITS = 48  # of each bound


def bounds(term: Term) -> tuple[Fraction, Fraction]:
    """`term` is a number in normal form without variables."""
    from flint import arb, ctx

    with ctx.workprec(192):
        ball = _ball(term, arb)
        if not ball.is_finite() or not abs(ball) < arb(2) ** 1000:
            raise KernelError("the value is undefined or too large")
        mantissa, exponent = (int(part) for part in ball.abs_upper().man_exp())
        scale = max(mantissa.bit_length() + exponent, -1000) - BITS
        units = ball * arb(2) ** -scale
        low, high = int(units.lower().floor().unique_fmpz()), int(units.upper().ceil().unique_fmpz())
    return (low - 1) * Fraction(2) ** scale, (high + 1) * Fraction(2) ** scale


def _ball(term: Term, arb: Any) -> Any:
    if term.op == "num":
        return arb(term.value.numerator) / term.value.denominator
    if term.op not in BALLS:
        raise KernelError(f"{term.op} has no numeric value")
    return BALLS[term.op](arb, *(_ball(arg, arb) for arg in term.args))
