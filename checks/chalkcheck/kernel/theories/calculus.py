"""Derivatives and growth. `kernel/calculus.py` differentiates, and says where that is defined."""

from collections.abc import Callable

from ...terms import INTEGERS, MATRIX, REAL, REALS, Term, fun, implies, le, lt, op, over, var
from .spelling import Axiom, M, N, Rules, a, b, k, n, total, x, y, z


def _big_o(f: Term, g: Term) -> Term:
    def bounded(f: Term, g: Term, factor: Term, start: Term) -> Term:
        if f.type is REAL:
            return le(op("abs", f), factor * op("abs", g))
        return over("forall", INTEGERS, lambda n: lt(n, start) | bounded(f(n), g(n), factor, start))

    return over("exists", REALS, lambda factor: over("exists", REALS, lambda start: bounded(f, g, factor, start)))


F = var("F", fun(MATRIX, REAL))


def _limit(function: Term, start: Term, moved: Callable[[Term], Term], rate: Term) -> Term:
    """A bound b on the difference quotients along a line, times z, also bounds the rate of change at its start."""
    bounded = over("forall", op("interval_oc", 0, 1), lambda t: le(z * (function(moved(t)) - function(start)), t * b))
    return implies(op("differentiable", function, start) & bounded, le(z * rate, b))


_LIMIT = "a derivative is the limit of difference quotients"
_point = op("table", M, n, k)

DEFINITIONS: Rules = {
    "big_o": _big_o,
}
CONDITIONS: Rules = {
    **total("derivative gradient differentiable smooth_at slope big_o"),
}
AXIOMS = {
    "derivative_limit": Axiom(_LIMIT, (a, x, y, z, b), _limit(a, x, lambda t: x + t * y, op("derivative", a, x) * y)),
    "mean_value": Axiom(
        "the mean value theorem",
        (a, x, y, b),
        implies(
            le(x, y)
            & over("forall", op("interval_cc", x, y), lambda t: op("smooth_at", a, t) & le(op("derivative", a, t), b)),
            le(a(y) - a(x), b * (y - x)),
        ),
        analytic=True,
    ),
    "gradient_limit": Axiom(
        _LIMIT,
        (F, M, N, z, b, n, k),
        _limit(
            F,
            _point,
            lambda t: op("table", op("mat_add", M, op("scale", t, N)), n, k),
            op("inner", op("slope", F, _point, n, k), N, n, k),
        ),
    ),
}
