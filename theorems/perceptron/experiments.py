"""The perceptron makes at most R²/γ² mistakes on examples of length at most R that have the margin γ."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any

import numpy as np
import sympy
from chalkcheck.experiments import Lab, Plot, Series, experiment

Bound = Callable[[Any], Any]  # of R²/γ²
Point = tuple[int, ...]

RUNS = 20
EXAMPLES = 300


def novikoff(ratio: Any) -> Any:
    return ratio


@experiment("symbolic")
def derivation(lab: Lab, bound: Bound = novikoff) -> None:
    """One update of the squared length, and the number of mistakes at which progress overtakes the length."""
    w, x = (sympy.Matrix(sympy.symbols(f"{name}1:4", real=True)) for name in "wx")
    radius, margin, mistakes = sympy.symbols("R gamma T", positive=True)
    for label in (1, -1):
        after = w + label * x
        lab.derive(after.dot(after), w.dot(w) + 2 * label * w.dot(x) + x.dot(x), f"an update with the label ${label}$")
    (most,) = sympy.solve((mistakes * margin) ** 2 - mistakes * radius**2, mistakes)
    lab.derive(most, bound(radius**2 / margin**2), r"the root of $T^2 \gamma^2 = T R^2$", written="T")


def _longest_run(examples: list[Point]) -> int:
    """The most mistakes that any order of the examples, each multiplied by its label, can force."""

    @cache
    def after(weights: Point) -> int:
        wrong = (x for x in examples if np.dot(weights, x) <= 0)
        return max((1 + after(tuple(a + b for a, b in zip(weights, x, strict=True))) for x in wrong), default=0)

    return after((0,) * len(examples[0]))


@experiment("exhaustive")
def every_order(lab: Lab, bound: Bound = novikoff) -> None:
    """Every order of the short integer examples in the plane that a small integer direction separates."""
    tightest = Fraction(0)
    for direction, square in product(product(range(3), range(1, 4)), (1, 2, 5)):
        points = product(range(-2, 3), repeat=2)
        examples = [x for x in points if np.dot(x, x) <= square and np.dot(x, direction) > 0]
        least = min(int(np.dot(x, direction)) for x in examples)
        allowed = bound(Fraction(square * int(np.dot(direction, direction)), least**2))
        mistakes = _longest_run(examples)
        lab.require(mistakes <= allowed, f"{mistakes} mistakes exceed {allowed} for the direction {direction}")
        tightest = max(tightest, mistakes / allowed)
    lab.record(largest_share_of_the_bound=tightest)


@experiment("simulation")
def random_examples(lab: Lab, bound: Bound = novikoff) -> None:
    """The most mistakes in 20 runs on unit vectors in 200 dimensions that all have the same margin."""
    margins, most = [0.1, 0.15, 0.2, 0.3, 0.5], []
    for margin in margins:
        counts = []
        for _ in range(RUNS):
            noise = lab.random.normal(size=(EXAMPLES, 199))
            noise *= np.sqrt(1 - margin**2) / np.linalg.norm(noise, axis=1, keepdims=True)
            examples, weights, count = np.column_stack([np.full(EXAMPLES, margin), noise]), np.zeros(200), 0
            while (wrong := np.flatnonzero(examples @ weights <= 0)).size:
                weights, count = weights + examples[wrong[0]], count + 1
            counts.append(count)
        most.append(max(counts))
        lab.require(most[-1] <= bound(margin**-2), f"{most[-1]} mistakes at the margin {margin} exceed the bound")
    lab.record(margin=margins[0], mistakes=most[0])
    series = [Series("measured", margins, most, "points"), Series("bound", margins, [bound(g**-2) for g in margins])]
    lab.plot(Plot("Mistakes until all examples are right", r"margin $\gamma$", "mistakes", series))
