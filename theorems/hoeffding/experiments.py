"""A bounded variable has small exponential moments, so an average of independent ones is close to its mean."""

from collections.abc import Callable
from fractions import Fraction
from itertools import product
from math import exp
from typing import Any

import numpy as np
import sympy
from chalkcheck.experiments import Lab, Plot, Rate, Series, experiment, grid_distributions, rate_series
from chalkcheck.experiments.exact import ball

Exponent = Callable[[Any], Any]  # of the rate, for a range of width 1

TRIALS = 40_000


def moment_exponent(rate: Any) -> Any:
    return rate**2 / 8


@experiment("symbolic")
def derivation(lab: Lab, exponent: Exponent = moment_exponent) -> None:
    """The logarithm of the moment of a coin is flat at 0 and curves by at most 1/4; then the best rate."""
    p, m, epsilon = sympy.symbols("p m epsilon", positive=True)
    h, q = sympy.symbols("h q", real=True)
    log_moment = sympy.log(1 - p + p * sympy.exp(h)) - p * h
    tilted = p * sympy.exp(h) / (1 - p + p * sympy.exp(h))
    lab.derive(log_moment.subs(h, 0), sympy.S.Zero, "it starts at 0", written="L(0)")
    lab.derive(log_moment.diff(h).subs(h, 0), sympy.S.Zero, "and it starts flat", written="L'(0)")
    lab.derive(log_moment.diff(h, 2), tilted * (1 - tilted), "its curvature is a coin's variance", written="L''(h)")
    lab.derive_nonnegative(exponent(h).diff(h, 2) - q * (1 - q), "the parabola curves at least as much")
    chernoff = m * exponent(h) - m * h * epsilon
    (best,) = sympy.solve(chernoff.diff(h), h)
    lab.derive(chernoff.subs(h, best), -2 * m * epsilon**2, "the exponent at the best rate")


@experiment("exhaustive")
def small_laws(lab: Lab, exponent: Exponent = moment_exponent) -> None:
    """Every law in eighths on 0, 1/3, 2/3 and 1, at eight rates, in ball arithmetic."""
    values = [Fraction(thirds, 3) for thirds in range(4)]
    rates = [sign * size for sign in (1, -1) for size in (Fraction(1, 4), Fraction(1), Fraction(3), Fraction(10))]
    for masses, rate in product(grid_distributions(4, 8), rates):
        law = list(zip(values, masses, strict=True))
        mean = sum(value * mass for value, mass in law)
        moment = sum(ball(mass) * ball(rate * (value - mean)).exp() for value, mass in law)
        lab.require(moment <= ball(exponent(rate)).exp(), f"the law {masses} exceeds the bound at the rate {rate}")


@experiment("simulation")
def tails(lab: Lab, exponent: Exponent = moment_exponent) -> None:
    """How often the share of heads in fair tosses exceeds 1/2 by 1/10, against the bound at the best rate."""
    sizes, epsilon = list(range(10, 210, 20)), 0.1
    rates = [Rate.of(10 * lab.random.binomial(m, 0.5, TRIALS) >= 6 * m) for m in sizes]
    least = min(exponent(rate) - rate * epsilon for rate in np.linspace(0, 4, 401))
    bounds = [exp(m * least) for m in sizes]
    for m, rate, bound in zip(sizes, rates, bounds, strict=True):
        lab.require(rate.low <= bound, f"m = {m}: the rate {rate} exceeds {bound:.4f}")
    lab.record(m=sizes[-1], exceeded=rates[-1], bound=bounds[-1])
    series = [rate_series("measured", sizes, rates), Series("Hoeffding", sizes, bounds)]
    lab.plot(Plot("At least 60% heads", "tosses $m$", "probability", series))
