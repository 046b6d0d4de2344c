"""Integrals, limits and series.

The normal form knows nothing of them, since they need not exist. Each law is an axiom with its guard, and none swaps
two limits. Where an integral or a limit does not exist it has some value, of which no axiom speaks.
"""

from collections.abc import Callable

from ...terms import (
    INTEGERS,
    ONE,
    REAL,
    REALS,
    ZERO,
    Term,
    eq,
    fun,
    function,
    implies,
    le,
    lt,
    make,
    op,
    over,
    set_of,
    var,
)
from .spelling import Axiom, D, Rules, T, as_defined, b, exp, k, log, natural, total, x, y, z

F, G, H = (var(name, fun(REAL, REAL)) for name in "FGH")
A, B, C = (var(name, set_of(REAL)) for name in "ABC")
u, v = var("u"), var("v")
Curve = Callable[[Term], Term]


def above(end: Term) -> Term:
    return over("filter", REALS, lambda t: op("gt", t, end))


def below(end: Term) -> Term:
    return over("filter", REALS, lambda t: op("lt", t, end))


def has_integral(domain: Term, f: Term, value: Term) -> Term:
    return op("integrable", domain, f) & eq(op("integral", domain, f), value)


def tends(domain: Term, f: Term, value: Term) -> Term:
    return op("converges", domain, f) & eq(op("limit", domain, f), value)


def _curve(body: Curve) -> Term:
    return function(REAL, body)


def _between(f: Term, start: Term, end: Term) -> Term:
    forward, backward = (op("integral", op("interval_oo", *ends), f) for ends in ((start, end), (end, start)))
    if start.op == end.op == "num":
        return forward if start.value <= end.value else -backward
    return op("ite", le(start, end), forward, -backward)


def _limit_at(f: Term, point: Term, side: Term) -> Term:
    def towards(way: Term) -> Term:
        return over("limit", REALS, lambda t: f(point + way / t))

    both = op("ite", eq(towards(ONE), towards(-ONE)), towards(ONE), make("undefined", (), REAL))
    return both if side is ZERO else towards(side) if side.op == "num" else op("ite", eq(side, 0), both, towards(side))


def _has_slope(t: Term) -> Term:
    return op("smooth_at", F, t) & eq(op("derivative", F, t), G(t))


def _improper(domain: Term, first: Curve, last: Curve) -> Axiom:
    """The fundamental theorem on an open interval, whose two ends these curves run into."""
    signs = (over("forall", domain, lambda t: le(0, G(t))), over("forall", domain, lambda t: le(G(t), 0)))
    ends = tends(REALS, _curve(lambda t: F(first(t))), u) & tends(REALS, _curve(lambda t: F(last(t))), v)
    guard = op("and", lt(x, y), over("forall", domain, _has_slope), op("or", *signs, op("integrable", domain, G)), ends)
    return Axiom(_FUNDAMENTAL, (F, G, x, y, u, v), implies(guard, has_integral(domain, G, v - u)), analytic=True)


def _law(words: str, variables: tuple[Term, ...], *parts: Term) -> Axiom:
    """The last part follows from the others."""
    return Axiom(words, variables, implies(op("and", *parts[:-1]), parts[-1]), analytic=True)


def _bell(degree: Term) -> Term:
    return _curve(lambda t: t**degree * exp(z + y * t - x * t**2))


def _area(degree: Term) -> Term:
    return op("integral", REALS, _bell(degree))


def _density(name: str, law: Term, domain: Term, density: Curve, guard: Term) -> Axiom:
    weighted = _curve(lambda t: F(t) * density(t))
    mean = eq(op("expect", law, F), op("integral", domain, weighted))
    return _law(
        f"the density of the {name} distribution", (F, *law.args), guard, op("integrable", domain, weighted), mean
    )


def _on(domain: Term, f: Term, t: Term) -> Term:
    return op("ind", domain(t)) * f(t)


def _eventually(test: Curve) -> Term:
    return over("forall", A, lambda t: implies(le(k, t), test(t)))


_FUNDAMENTAL = "the fundamental theorem of calculus"
_LIMITS = "the laws of limits"
_USUAL = eq(A, INTEGERS) | eq(A, REALS)
_section, _value = var("section", fun(T, REAL, REAL)), var("value", fun(T, REAL))

DEFINITIONS: Rules = {
    "integral_between": _between,
    "limit_at": _limit_at,
    "series": lambda first, terms: over("limit", INTEGERS, lambda last: op("sum", op("range", first, last), terms)),
}
CONDITIONS: Rules = {
    **total("integrable converges"),
    **as_defined("integral_between limit_at series"),
    "integral": lambda domain, f: op("integrable", domain, f),
    "limit": lambda domain, f: op("converges", domain, f),
}
AXIOMS = {
    "integral_linear": _law(
        "linearity of the integral",
        (C, H, x, A, F, y, B, G, u),
        eq(x, 0) | op("integrable", A, F),
        eq(y, 0) | op("integrable", B, G),
        over("forall", REALS, lambda t: eq(t, u) | eq(_on(C, H, t), x * _on(A, F, t) + y * _on(B, G, t))),
        has_integral(
            C, H, op("ite", eq(x, 0), 0, x * op("integral", A, F)) + op("ite", eq(y, 0), 0, y * op("integral", B, G))
        ),
    ),
    "integral_monotone": _law(
        "a larger function has a larger integral",
        (A, F, B, G),
        op("integrable", A, F) & op("integrable", B, G),
        over("forall", REALS, lambda t: le(_on(A, F, t), _on(B, G, t))),
        le(op("integral", A, F), op("integral", B, G)),
    ),
    "integral_dominated": _law(
        "comparison with an integrable function",
        (A, F, B, G),
        op("integrable", B, G),
        over("forall", A, lambda t: B(t) & le(op("abs", F(t)), G(t))),
        op("integrable", A, F),
    ),
    "integral_substitution": _law(
        "a linear substitution",
        (A, F, B, G, x, y),
        ~eq(x, 0) & op("integrable", B, G),
        over("forall", REALS, lambda t: eq(_on(A, F, t), _on(B, G, x * t + y))),
        has_integral(A, F, op("integral", B, G) / op("abs", x)),
    ),
    "fundamental_theorem": _law(
        _FUNDAMENTAL,
        (F, G, x, y),
        over("forall", op("interval_cc", x, y), lambda t: _has_slope(t) & op("smooth_at", G, t)),
        has_integral(op("interval_oo", x, y), G, op("ite", le(x, y), F(y) - F(x), 0)),
    ),
    "improper_between": _improper(op("interval_oo", x, y), lambda t: x + ONE / t, lambda t: y - ONE / t),
    "improper_above": _improper(above(x), lambda t: x + ONE / t, lambda t: t),
    "gaussian_integral": _law(
        "the Gaussian integral",
        (x, y, z),
        lt(0, x),
        has_integral(REALS, _bell(ZERO), op("sqrt", op("pi") / x) * exp(z + y**2 / (x * 4))),
    ),
    "gaussian_moments": _law(
        "the moments of a Gaussian",
        (x, y, z, k),
        lt(0, x) & natural(k),
        has_integral(
            REALS,
            _bell(k + 1),
            (y * _area(k) + op("ite", eq(k, 0), 0, k * _area(k - 1))) / (x * 2),
        ),
    ),
    "tonelli": _law(
        "Tonelli's theorem",
        (D, A, _section, _value, x),
        over(
            "forall",
            op("carrier", D),
            lambda s: over("forall", A, lambda t: le(0, _section(s, t))) & has_integral(A, _section(s), _value(s)),
        ),
        eq(x, op("expect", D, _value)),  # as an argument, so that the guard on expectations sees it
        has_integral(A, _curve(lambda t: over("expect", D, lambda s: _section(s, t))), x),
    ),
    "normal_density": _density(
        "normal",
        op("normal", x, y),
        REALS,
        lambda t: exp(-((t - x) ** 2) / (y * 2)) / op("sqrt", op("pi") * y * 2),
        lt(0, y),
    ),
    "exponential_density": _density(
        "exponential", op("exponential", x), above(ZERO), lambda t: x * exp(-x * t), lt(0, x)
    ),
    "uniform_between_density": _density(
        "uniform", op("uniform_between", x, y), op("interval_oo", x, y), lambda t: ONE / (y - x), lt(x, y)
    ),
    "limit_squeezed": _law(
        "the squeeze theorem",
        (A, F, x, G, y, k),
        _USUAL & tends(A, G, y),
        _eventually(lambda t: le(op("abs", F(t) - x), op("abs", G(t) - y))),
        tends(A, F, x),
    ),
    "limit_arithmetic": _law(
        _LIMITS,
        (A, F, x, G, y),
        _USUAL & tends(A, F, x) & tends(A, G, y),
        tends(A, _curve(lambda t: F(t) + G(t)), x + y) & tends(A, _curve(lambda t: F(t) * G(t)), x * y),
    ),
    "limit_continuous": _law(
        "continuity",
        (A, F, x, G),
        _USUAL & tends(A, F, x) & op("smooth_at", G, x),
        tends(A, _curve(lambda t: G(F(t))), G(x)),
    ),
    "limit_of_quotients": _law(
        "a derivative is the limit of difference quotients",
        (A, F, x, y),
        _USUAL & op("smooth_at", F, x),
        tends(A, _curve(lambda t: t * (F(x + y / t) - F(x))), y * op("derivative", F, x)),
    ),
    "limit_decaying": _law(
        "an exponential outgrows a power, and a power a logarithm",
        (A, x, y, b, z, k),
        _USUAL & natural(k),
        op("or", lt(x, 0), eq(x, 0) & lt(y, 0), op("and", eq(x, 0), eq(y, 0), lt(z, 0))),
        tends(A, _curve(lambda t: exp(x * t**2 + y * t + b) * t**z * log(t) ** k), ZERO),
    ),
    "limit_geometric": _law(
        "an exponential outgrows a power",
        (x, k, z),
        lt(op("abs", x), 1) & INTEGERS(k),
        tends(INTEGERS, _curve(lambda t: x ** (t + k) * t**z), ZERO),
    ),
    "limit_constant": _law(_LIMITS, (A, x), _USUAL, tends(A, _curve(lambda _: x), x)),
    "limit_ordered": _law(
        "a limit keeps an inequality",
        (A, F, G, k),
        _USUAL & op("converges", A, F) & op("converges", A, G),
        _eventually(lambda t: le(F(t), G(t))),
        le(op("limit", A, F), op("limit", A, G)),
    ),
    "exponential_series": Axiom(
        "the exponential series",
        (x,),
        tends(
            INTEGERS,
            _curve(lambda last: over("sum", op("range", 0, last), lambda m: x**m / op("factorial", m))),
            exp(x),
        ),
        analytic=True,
    ),
}
