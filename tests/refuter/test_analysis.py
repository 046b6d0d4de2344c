"""The evaluator's integrals, series and limits against mpmath, and the axioms of analysis against the evaluator.

Each axiom is tried on explicit functions, of which some have a pole, a kink or no limit.
"""

from fractions import Fraction
from random import Random

import mpmath
import pytest
from chalkcheck.kernel import AXIOMS, axiom
from chalkcheck.kernel.theories.analysis import above
from chalkcheck.refuter import NoValue, Undefined, bounds, evaluate, holds
from chalkcheck.terms import INTEGERS, ONE, REAL, REALS, ZERO, Term, function, le, lt, num, op
from mpmath import inf

HALF = Fraction(1, 2)


class Terms:
    """The same names as mpmath's, so that one formula serves both."""

    def __getattr__(self, name):
        return lambda x: op({"atan": "arctan", "fabs": "abs"}.get(name, name), x)


m = Terms()


def curve(body):
    return function(REAL, body)


def between(low, high):
    return op("interval_oo", low, high)


def assert_encloses(term, value):
    low, high = bounds(term)
    assert high - low < 1e-4 and low - 1e-11 <= float(value) <= high + 1e-11


@pytest.mark.parametrize(
    ("integrand", "points"),
    [
        (lambda m, t: t**3 - t * 2, (-1, 2)),
        (lambda m, t: m.sin(t**2) * m.exp(t), (0, 3)),
        (lambda m, t: m.atan(t) / (t**2 + 2), (-2, 5)),
        (lambda m, t: m.fabs(t - 1) * m.cos(t), (0, 1, 4)),
        (lambda m, t: m.log(t) * t, (0, 2)),
        (lambda m, t: m.exp(-t) / m.sqrt(t), (0, 1, inf)),
        (lambda m, t: t**2 * m.exp(t - t**2 / 3), (-inf, 0, inf)),
        (lambda m, t: (t + 1) / (t**4 + 1), (-inf, 0, inf)),
        (lambda m, t: m.exp(-t) * m.cos(t * 3), (1, 9, 20, inf)),
    ],
)
def test_an_integral_agrees_with_mpmath(integrand, points):
    low, high = points[0], points[-1]
    domain = REALS if low == -inf else above(num(low)) if high == inf else between(low, high)
    with mpmath.workdps(30):
        expected = mpmath.quad(lambda t: integrand(mpmath, t), points)
    assert_encloses(op("integral", domain, curve(lambda t: integrand(m, t))), expected)


@pytest.mark.parametrize(
    "term",
    [
        lambda m, k: k**-3,
        lambda m, k: (k + 2) / (k**3 + 1),
        lambda m, k: k**2 * m.exp(-k / 2),
        lambda m, k: k / m.factorial(k + 1),
        lambda m, k: m.log(k**-2 + 1),
    ],
)
def test_a_series_agrees_with_mpmath(term):
    expected = mpmath.nsum(lambda k: term(mpmath, k), [1, inf])
    assert_encloses(op("series", 1, curve(lambda k: term(m, k))), expected)


@pytest.mark.parametrize(
    "body",
    [
        lambda m, t: (t**-1 * 3 + 1) ** t,
        lambda m, t: m.sqrt(t**2 + t * 5) - t,
        lambda m, t: t**2 * (m.cos(t**-1) - 1),
        lambda m, t: m.atan(t) + m.sin(t) / t,
        lambda m, t: m.log(m.exp(t) + 1) / t,
    ],
)
def test_a_limit_agrees_with_mpmath(body):
    with mpmath.workdps(80):
        assert_encloses(op("limit", REALS, curve(lambda t: body(m, t))), body(mpmath, mpmath.mpf(10) ** 15))


@pytest.mark.parametrize(
    "term",
    [
        op("integral", between(-1, 1), curve(lambda t: t**-2)),
        op("integral", between(-1, 2), curve(lambda t: ONE / t)),
        op("integral", REALS, curve(lambda t: t / (t**2 + 1))),
        op("series", 1, curve(lambda k: ONE / k)),
        op("limit", REALS, curve(m.log)),
        op("limit_at", curve(lambda t: m.fabs(t) / t), 0, 0),
    ],
)
def test_what_diverges_is_undefined(term):
    assert isinstance(evaluate(term), Undefined)


def test_what_oscillates_has_no_value():
    assert isinstance(evaluate(op("limit", REALS, curve(m.sin))), NoValue)
    assert isinstance(evaluate(op("series", 0, curve(lambda k: (-ONE) ** k))), NoValue)


FUNCTIONS = [
    curve(body)
    for body in (
        *(lambda t: t**2 - t, m.exp, m.sin, m.atan, m.fabs, lambda t: op("inv", t), lambda t: op("inv", t**2)),
        *(lambda t: m.exp(-t), lambda t: m.exp(-(t**2)), lambda t: ONE / (t**2 + 1), lambda t: op("ind", lt(t, 1))),
        *(lambda t: (t * 2 + 1) * op("inv", t + 3), lambda t: t * m.exp(-t)),
    )
]
NUMBERS = [num(value) for value in (-2, -1, -HALF, 0, 0, HALF, 1, 2, 3)]
DOMAINS = [between(0, 1), between(-1, 2), between(1, 3), above(ZERO), above(ONE), REALS]
GRID = op("listed", *(Fraction(k, 4) for k in range(-9, 14)), 40, 1001)


def value_or(term, otherwise):
    return otherwise if isinstance(evaluate(term), NoValue) else term


def instance(name, random):
    """Terms for the axiom's variables, which often meet its guard, and now and then miss it."""
    f, g, x, y = *random.sample(FUNCTIONS, 2), *random.choices(NUMBERS, k=2)
    a, b, through = *random.choices(DOMAINS, k=2), random.choice((INTEGERS, REALS))
    natural, slope = num(random.randrange(4)), curve(lambda t: op("derivative", f, t))

    def limit(h):
        return value_or(op("limit", REALS, h), x)

    def on(domain, h, t):
        return op("ite", domain(t), h(t), 0)

    match name:
        case "mean_value":
            return f, x, y, random.choice(NUMBERS)
        case "integral_linear":
            return REALS, curve(lambda t: x * on(a, f, t) + y * on(b, g, t)), x, a, f, y, b, g, ZERO
        case "integral_monotone" | "integral_dominated":
            return a, f, random.choice((a, b)), g
        case "integral_substitution":
            return REALS, curve(lambda t: on(b, g, x * t + y)), b, g, x, y
        case "fundamental_theorem":
            return f, slope, x, y
        case "improper_between" | "improper_above":
            last = curve(lambda t: f(y - ONE / t)) if name == "improper_between" else f
            return f, slope, x, y, limit(curve(lambda t: f(x + ONE / t))), limit(last)
        case "gaussian_integral":
            return x, y, random.choice(NUMBERS)
        case "gaussian_moments":
            return x, y, random.choice(NUMBERS), natural
        case "tonelli":
            section = curve(lambda s: curve(lambda t: f(t + s)))
            law, value = op("bernoulli", Fraction(1, 3)), curve(lambda s: op("integral", a, section(s)))
            return law, a, section, value, op("expect", law, value)
        case "normal_density" | "uniform_between_density":
            return f, x, y
        case "exponential_density":
            return f, x
        case "limit_squeezed":
            return through, f, limit(f), g, limit(g), num(20)
        case "limit_arithmetic":
            return through, f, limit(f), g, limit(g)
        case "limit_continuous":
            return through, f, limit(f), g
        case "limit_of_quotients":
            return through, f, x, y
        case "limit_decaying":
            return through, random.choice((x, ZERO)), y, *random.choices(NUMBERS, k=2), natural
        case "limit_geometric":
            return x, natural, y
        case "limit_ordered":
            return through, f, g, num(20)
        case "limit_constant":
            return through, x
        case "exponential_series":
            return (x,)
    raise AssertionError(f"{name} has no instances")


def on_grid(formula: Term, offset=0) -> Term:
    """With a grid for each infinite range, and a tolerance for each comparison. An offset damages the comparisons."""
    if formula.op == "forall" and formula.args[0].op != "carrier":
        return op("forall", op("filter", GRID, formula.args[0]), on_grid(formula.args[1]))
    if formula.op in ("eq", "le") and formula.args[0].type is REAL:
        gap = formula.args[0] - formula.args[1] + offset
        return le(op("abs", gap) if formula.op == "eq" else gap, Fraction(1, 10**4))
    if formula.op in ("and", "or", "implies", "lambda", "forall"):
        return formula.with_args(tuple(on_grid(part, offset) for part in formula.args))
    return ~formula if offset and formula.op == "integrable" else formula


@pytest.mark.parametrize("name", [name for name, law in AXIOMS.items() if law.analytic])
def test_an_axiom_holds_wherever_its_guard_does(name):
    random, held, caught = Random(name), 0, 0
    for _ in range(150):
        body = axiom(name, *instance(name, random)).conclusion
        guard, conclusion = body.args if body.op == "implies" else (op("true"), body)
        if holds(on_grid(guard)):
            assert (verdict := holds(on_grid(conclusion))) is not False, body
            held += bool(verdict)
            caught += holds(on_grid(conclusion, 5)) is False
        if held >= 12:
            break
    assert held >= 6 and caught >= 3
