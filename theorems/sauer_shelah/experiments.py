"""A class of VC dimension d labels n points in at most C(n, 0) + … + C(n, d) ways."""

from collections.abc import Callable
from typing import Any

import numpy as np
import sympy
from chalkcheck.experiments import Lab, Plot, Series, experiment

Bound = Callable[[Any, int], Any]  # of n and d

POINTS = 4
HALF_PLANES = 20_000


def small_subsets(n: Any, d: int) -> Any:
    return sum(sympy.expand_func(sympy.binomial(n, i)) for i in range(d + 1))


@experiment("symbolic")
def derivation(lab: Lab, bound: Bound = small_subsets) -> None:
    """Removing a point gives a recursion for the most labellings. Summing it gives the bound, in dimensions up to 4."""
    n, m = sympy.symbols("n m", integer=True, nonnegative=True)
    most = sympy.Integer(1)  # a class that shatters no point has one labelling
    for d in range(1, 5):
        most = sympy.expand(1 + sympy.summation(most.subs(n, m), (m, 0, n - 1)))
        reason = rf"summing $\Phi_{d}(m + 1) = \Phi_{d}(m) + \Phi_{d - 1}(m)$ from $\Phi_{d}(0) = 1$"
        lab.derive(most, bound(n, d), reason, written=rf"\Phi_{d}(n)")


@experiment("exhaustive")
def every_class(lab: Lab, bound: Bound = small_subsets) -> None:
    """All 65,535 non-empty classes on four points. In each dimension, some class reaches the bound."""
    sets = np.arange(2**POINTS)  # each by its binary digits, as is each class
    members = (np.arange(1, 2 ** len(sets))[:, None] >> sets) % 2 == 1
    shatters = np.array(
        [np.all([members[:, sets & whole == part].any(axis=1) for part in set(sets & whole)], axis=0) for whole in sets]
    )
    sizes = members.sum(axis=1)
    lab.require((sizes <= shatters.sum(axis=0)).all(), "a class has more labellings than shattered sets")
    dimensions = (shatters.T * [int(whole).bit_count() for whole in sets]).max(axis=1)
    rows = [
        (d, int((dimensions == d).sum()), int(sizes[dimensions == d].max()), int(bound(POINTS, d)))
        for d in range(POINTS + 1)
    ]
    for d, _, largest, allowed in rows:
        lab.require(largest == allowed, f"the largest class of dimension {d} has {largest} labellings, not {allowed}")
    lab.record(classes=len(sizes), largest=[largest for _, _, largest, _ in rows])
    lab.table("The classes on four points", ["VC dimension", "classes", "most labellings", "bound"], rows)


@experiment("simulation")
def half_planes(lab: Lab, bound: Bound = small_subsets) -> None:
    """The labellings that 20,000 random half-planes give to random points. Half-planes have VC dimension 3."""
    sizes, found = [2, 3, 4, 6, 8, 12, 16], []
    for n in sizes:
        points = np.column_stack([lab.random.normal(size=(n, 2)), np.ones(n)])
        labels = lab.random.normal(size=(HALF_PLANES, 3)) @ points.T > 0
        found.append(len(np.unique(labels @ 2 ** np.arange(n))))
        lab.require(found[-1] <= bound(n, 3), f"{found[-1]} labellings of {n} points exceed {bound(n, 3)}")
    lab.record(n=sizes[-1], labellings=found[-1], bound=int(bound(sizes[-1], 3)))
    series = [Series("found", sizes, found, "points"), Series("bound", sizes, [int(bound(n, 3)) for n in sizes])]
    lab.plot(Plot("Labellings by half-planes", "number of points $n$", "labellings", series))
