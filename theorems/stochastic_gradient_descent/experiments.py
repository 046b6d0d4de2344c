"""On a convex loss with bounded gradients, the average of the iterates of SGD comes close to the best point."""

from collections.abc import Callable
from fractions import Fraction
from itertools import product
from math import log, sqrt
from typing import Any

import numpy as np
import sympy
from chalkcheck.experiments import Lab, Plot, Series, experiment, grid_distributions
from chalkcheck.experiments.intervals import MISS_PROBABILITY

Bound = Callable[[Any, Any, Any], Any]  # of the distance to the best point, the step size and the steps, for G = 1

RUNS = 4000


def rate(distance: Any, step: Any, steps: Any) -> Any:
    return distance**2 / (2 * step * steps) + step / 2


@experiment("symbolic")
def derivation(lab: Lab, bound: Bound = rate) -> None:
    """One step of the squared distance, and the step size at which the bound is least."""
    w, g, u = (sympy.Matrix(sympy.symbols(f"{name}1:3", real=True)) for name in "wgu")
    step, distance, steps = sympy.symbols("eta B T", positive=True)
    before, after = w - u, w - step * g - u
    lab.derive(after.dot(after), before.dot(before) - 2 * step * g.dot(before) + step**2 * g.dot(g), "one step")
    best = distance / sympy.sqrt(steps)
    lab.derive(bound(distance, step, steps).diff(step).subs(step, best), sympy.S.Zero, "the slope at the best step")
    lab.derive(bound(distance, best, steps), distance / sympy.sqrt(steps), "the bound there, for $G = 1$")


@experiment("exhaustive")
def every_sequence(lab: Lab, bound: Bound = rate) -> None:
    """The absolute loss, for every law in thirds on the targets -1, 1 and 2 and every sequence of up to five draws."""
    targets = (-1, 1, 2)
    for masses, step, steps in product(
        grid_distributions(3, 3), (Fraction(1, 4), Fraction(1), Fraction(3)), range(1, 6)
    ):
        law = [(target, mass) for target, mass in zip(targets, masses, strict=True) if mass]
        runs = [(Fraction(0), Fraction(0), Fraction(1))]  # the point, the sum of the points before it, the chance
        for _ in range(steps):
            runs = [(w - step * ((w > z) - (w < z)), total + w, p * mass) for w, total, p in runs for z, mass in law]
        risk = sum(p * mass * abs(total / steps - z) for _, total, p in runs for z, mass in law)
        for rival in targets:
            gap = risk - sum(mass * abs(rival - z) for z, mass in law)
            lab.require(gap <= bound(rival, step, steps), f"η = {step}, T = {steps}: the gap {gap} exceeds the bound")


@experiment("simulation")
def median(lab: Lab, bound: Bound = rate) -> None:
    """Finding the median 1 of a target that is 1 with chance 0.9 and otherwise -1, by the absolute loss."""
    lengths, gaps, bounds = [4, 16, 64, 256, 1024], [], []
    slack = 2 * sqrt(log(1 / MISS_PROBABILITY) / (2 * RUNS))  # by Hoeffding's inequality, as each gap lies in [0, 2]
    for steps in lengths:
        step, points, total = 1 / sqrt(steps), np.zeros(RUNS), np.zeros(RUNS)
        for _ in range(steps):
            total += points
            points -= step * np.sign(points - lab.random.choice((1, -1), RUNS, p=(0.9, 0.1)))
        average = total / steps
        gaps.append(float((0.9 * np.abs(average - 1) + 0.1 * np.abs(average + 1)).mean() - 0.2))
        bounds.append(float(bound(1, step, steps)))
        lab.require(gaps[-1] - slack <= bounds[-1], f"T = {steps}: the gap {gaps[-1]:.3f} exceeds {bounds[-1]:.3f}")
    lab.record(steps=lengths[-1], gap=gaps[-1], bound=bounds[-1])
    series = [Series("measured", lengths, gaps, "points"), Series("bound", lengths, bounds)]
    lab.plot(Plot("Excess risk of the average", "steps $T$", "excess risk", series))
