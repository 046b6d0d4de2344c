"""The named laws, for the refuter. Each is known by its means, which are integrals or series."""

from collections.abc import Callable
from functools import partial

from flint import arb

from ...refuter.failures import Undefined
from ...refuter.model import Model, Value
from ...refuter.numbers import Number, binomial, divide, exp, factorial, power, sign, sqrt, whole
from ...refuter.values import Function, NamedLaw
from ...terms import REAL, fun
from ..analysis.evaluate import series
from ..analysis.quadrature import between, everywhere

Quantity = Callable[[Number], Number]


def _normal(model: Model, mean: Number, variance: Number, value: Quantity) -> Number:
    area = everywhere(model, lambda t: value(mean + t) * exp(divide(-t * t, 2 * variance)))
    return divide(area, sqrt(2 * arb.pi() * variance))


def _exponential(model: Model, rate: Number, value: Quantity) -> Number:
    return everywhere(model, lambda t: value(t) * rate * exp(-rate * t) if sign(t) > 0 else 0)


def _uniform(model: Model, low: Number, high: Number, value: Quantity) -> Number:
    return divide(between(model, value, low, high), high - low)


def _poisson(model: Model, rate: Number, value: Quantity) -> Number:
    terms = Function(fun(REAL, REAL), lambda k: value(k) * divide(power(rate, k), factorial(k)))
    return series(model, 0, terms) * exp(-rate)


def _binomial(model: Model, trials: Number, chance: Number, value: Quantity) -> Number:
    n = whole(trials)
    model.spend(10 * n)
    powers = [[power(base, k) if k else 1 for k in range(n + 1)] for base in (chance, 1 - chance)]
    return sum(value(k) * binomial(n, k) * powers[0][k] * powers[1][n - k] for k in range(n + 1))


def _law(mean: Callable[..., Number], is_valid: Callable[..., bool]) -> Callable[..., Value]:
    def made(model: Model, *parameters: Number) -> NamedLaw:
        if not is_valid(*parameters):
            raise Undefined("a distribution has parameters outside their range")
        return NamedLaw(partial(mean, model, *parameters))

    return made


LAWS = {
    "normal": _law(_normal, lambda _, variance: sign(variance) > 0),
    "exponential": _law(_exponential, lambda rate: sign(rate) > 0),
    "poisson": _law(_poisson, lambda rate: sign(rate) > 0),
    "uniform_between": _law(_uniform, lambda low, high: sign(high - low) > 0),
    "binomial": _law(_binomial, lambda n, p: whole(n) >= 0 and sign(p) >= 0 and sign(1 - p) >= 0),
}
