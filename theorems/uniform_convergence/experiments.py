"""All empirical risks of a finite class are close to their risks at once, so minimising them is almost best."""

from collections.abc import Callable
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np
import sympy
from chalkcheck.experiments import Lab, Plot, Rate, Series, all_tuples, experiment, grid_distributions, rate_series
from chalkcheck.experiments.exact import ball

Factor = Callable[[Any], Any]  # of the size of the class: what multiplies exp(-2 m ε²)

TRIALS = 4000
HYPOTHESES = 50


def both_tails(size: Any) -> Any:
    return 2 * size


@experiment("symbolic")
def derivation(lab: Lab, factor: Factor = both_tails) -> None:
    """The union bound over the class, and the sample size at which it equals the allowed chance of failure."""
    size, m, h = sympy.symbols("N m h", positive=True, integer=True)
    epsilon, delta = sympy.symbols("epsilon delta", positive=True)
    tail = sympy.exp(-2 * m * epsilon**2)
    lab.derive(sympy.Sum(2 * tail, (h, 1, size)), factor(size) * tail, "one term for each of the $N$ hypotheses")
    enough = sympy.log(2 * size / delta) / (2 * epsilon**2)
    lab.derive((factor(size) * tail).subs(m, enough), delta, "at the theorem's sample size")


@experiment("exhaustive")
def small_samples(lab: Lab, factor: Factor = both_tails) -> None:
    """Every law in quarters on four points, and every sample of up to five, for all 16 losses with values 0 and 1."""
    losses = all_tuples(2, 4)
    for masses, m in product(grid_distributions(4, 4), range(1, 6)):
        quarters, samples = np.array([int(4 * mass) for mass in masses]), all_tuples(4, m)
        weights = quarters[samples].prod(axis=1)
        risks, errors = m * losses @ quarters, 4 * losses[:, samples].sum(axis=2)  # both in units of 1/(4m)
        deviations = np.abs(errors - risks[:, None]).max(axis=0)
        excess = risks[errors.argmin(axis=0)] - risks.min()
        lab.require((excess <= 2 * deviations).all(), f"a minimiser loses more than twice the deviation at m = {m}")
        for steps in (1, 2, 3):
            chance = Fraction(int(weights[deviations >= steps * m].sum()), 4**m)
            bound = factor(len(losses)) * ball(Fraction(-2 * m * steps**2, 16)).exp()
            lab.require(ball(chance) <= bound, f"m = {m}, ε = {steps}/4: the chance {chance} exceeds the bound")


@experiment("simulation")
def worst_hypothesis(lab: Lab, factor: Factor = both_tails) -> None:
    """How often one of 50 hypotheses, each wrong independently half of the time, misses its risk by 1/10."""
    sizes = list(range(100, 550, 50))
    errors = (lab.random.binomial(m, 0.5, (TRIALS, HYPOTHESES)) for m in sizes)
    rates = [Rate.of((5 * np.abs(2 * wrong - m) >= m).any(axis=1)) for m, wrong in zip(sizes, errors, strict=True)]
    bounds = [min(1.0, float(factor(HYPOTHESES) * np.exp(-m / 50))) for m in sizes]
    for m, rate, bound in zip(sizes, rates, bounds, strict=True):
        lab.require(rate.low <= bound, f"m = {m}: the rate {rate} exceeds {bound:.4f}")
    lab.record(m=sizes[-1], missed=rates[-1], bound=bounds[-1])
    series = [rate_series("measured", sizes, rates), Series("bound", sizes, bounds)]
    lab.plot(Plot("Some hypothesis misses its risk by 1/10", "examples $m$", "probability", series))
