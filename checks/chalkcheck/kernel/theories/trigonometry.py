"""Sine, cosine, tangent and arctangent."""

from typing import Any

from ...terms import ONE, TRUE, ZERO, Term, eq, implies, lt, op
from .spelling import Axiom, Rules, Slope, total, x, y

PI = op("pi")


def _sin(angle: Term) -> Term:
    return op("sin", angle)


def _cos(angle: Term) -> Term:
    return op("cos", angle)


DEFINITIONS: Rules = {"tan": lambda angle: _sin(angle) / _cos(angle)}
CONDITIONS: Rules = {**total("sin cos arctan"), "tan": lambda angle: op("ne", _cos(angle), 0)}
SLOPES: dict[str, Slope] = {
    "sin": lambda term, *_: (_cos(*term.args), TRUE),
    "cos": lambda term, *_: (-_sin(*term.args), TRUE),
    "arctan": lambda term, *_: (ONE / (term.args[0] ** 2 + 1), TRUE),
}
BALLS: dict[str, Any] = {
    "sin": lambda arb, ball: ball.sin(),
    "cos": lambda arb, ball: ball.cos(),
    "arctan": lambda arb, ball: ball.atan(),
}
AXIOMS = {
    "pythagoras": Axiom("$\\sin^2 + \\cos^2 = 1$", (x,), eq(_sin(x) ** 2 + _cos(x) ** 2, 1)),
    "sine_of_sum": Axiom("the addition formulas", (x, y), eq(_sin(x + y), _sin(x) * _cos(y) + _cos(x) * _sin(y))),
    "cosine_of_sum": Axiom("the addition formulas", (x, y), eq(_cos(x + y), _cos(x) * _cos(y) - _sin(x) * _sin(y))),
    "zero_angle": Axiom("", (), eq(_sin(ZERO), 0) & eq(_cos(ZERO), 1)),
    "right_angle": Axiom("the values at multiples of $\\pi$", (), eq(_sin(PI / 2), 1)),
    "sine_positive": Axiom("the sign of the sine", (x,), implies(lt(0, x) & lt(x, PI), lt(0, _sin(x)))),
    "arctangent": Axiom(
        "the definition of arctan",
        (x, y),
        lt(op("abs", op("arctan", x)), PI / 2)
        & implies(lt(op("abs", y), PI / 2), eq(eq(op("arctan", x), y), eq(_sin(y), x * _cos(y)))),
    ),
}
