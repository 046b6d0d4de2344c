"""Each round of AdaBoost shrinks the exponential loss, which bounds the training error."""

from collections.abc import Callable
from fractions import Fraction
from itertools import product
from math import exp, log, prod
from typing import Any

import numpy as np
import sympy
from chalkcheck.experiments import Lab, Plot, Series, experiment
from chalkcheck.experiments.exact import ball

Exponent = Callable[[Any], Any]  # of a round's edge

EXAMPLES = 300
ROUNDS = 60


def one_round(edge: Any) -> Any:
    return -2 * edge**2


@experiment("symbolic")
def derivation(lab: Lab, exponent: Exponent = one_round) -> None:
    """The step that makes the loss least, and the factor by which the loss then shrinks."""
    wrong, right, edge = sympy.symbols("r s gamma", positive=True)
    step = sympy.Symbol("a", real=True)
    factor, best = right * sympy.exp(-step) + wrong * sympy.exp(step), sympy.log(right / wrong) / 2
    lab.derive(factor.diff(step).subs(step, best), sympy.S.Zero, "the slope at the best step, where $s = 1 - r$")
    lab.derive(factor.subs(step, best) ** 2, 4 * wrong * right, "the square of the factor")
    square = (4 * wrong * (1 - wrong)).subs(wrong, sympy.S.Half - edge)
    lab.derive(square, 1 + 2 * exponent(edge), r"with $r = 1/2 - \gamma$; then $1 + x \le e^x$")


@experiment("exhaustive")
def every_run(lab: Lab, exponent: Exponent = one_round) -> None:
    """Every run of up to three rounds on five examples, in exact arithmetic. A round is the set that it gets wrong."""
    rounds = [wrong for wrong in product((False, True), repeat=5) if any(wrong)]

    def go_on(weights: list[Fraction], votes: list[Fraction], allowed: Fraction, left: int) -> None:
        """A vote is kept as the exponential of twice its margin, which is rational."""
        for wrong in rounds if left else ():
            error = sum((weight for weight, missed in zip(weights, wrong, strict=True) if missed), Fraction(0))
            if error < Fraction(1, 2):
                odds, total = (1 - error) / error, allowed + exponent(Fraction(1, 2) - error)
                new = [vote / odds if missed else vote * odds for vote, missed in zip(votes, wrong, strict=True)]
                share = Fraction(sum(vote <= 1 for vote in new), 5)
                lab.require(ball(share) <= ball(total).exp(), f"the training error {share} exceeds the bound")
                parts = (error if missed else 1 - error for missed in wrong)
                go_on([weight / (2 * part) for weight, part in zip(weights, parts, strict=True)], new, total, left - 1)

    go_on([Fraction(1, 5)] * 5, [Fraction(1)] * 5, Fraction(0), 3)


@experiment("simulation")
def stumps(lab: Lab, exponent: Exponent = one_round) -> None:
    """Boosting thresholds on single coordinates, for points in a square that are labelled by a disc."""
    points = lab.random.uniform(-1, 1, (EXAMPLES, 2))
    labels = np.where((points**2).sum(axis=1) < 0.6, 1, -1)
    cuts = [
        sign * np.where(points[:, axis] > cut, 1, -1)
        for axis in (0, 1)
        for cut in np.linspace(-1, 1, 41)
        for sign in (1, -1)
    ]
    margins = np.array(cuts) * labels
    vote, errors, edges = np.zeros(EXAMPLES), [], []
    for _ in range(ROUNDS):
        weighted = (margins < 0) @ np.exp(-vote) / np.exp(-vote).sum()
        error = float(weighted.min())
        vote += log((1 - error) / error) / 2 * margins[weighted.argmin()]
        errors.append(float((vote <= 0).mean()))
        edges.append(0.5 - error)
    rounds = list(range(1, ROUNDS + 1))
    bounds = [prod(exp(exponent(edge)) for edge in edges[:t]) for t in rounds]
    for t, error, bound in zip(rounds, errors, bounds, strict=True):
        lab.require(error <= bound, f"after {t} rounds the training error {error:.3f} exceeds {bound:.3f}")
    lab.record(rounds=ROUNDS, training_error=errors[-1], bound=bounds[-1])
    series = [Series("training error", rounds, errors), Series("bound", rounds, bounds)]
    lab.plot(Plot("Boosted thresholds", "rounds $T$", "share of examples", series))
