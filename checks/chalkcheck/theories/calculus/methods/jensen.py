"""Jensen's inequality for exp and log where it is written out: a function of a mean against the mean of its values."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ....kernel import Theorem, assume, axiom
from ....kernel.sums import BoundIndex
from ....prover.pool import Pool
from ....prover.reasons import known_as
from ....terms import ONE, TRUE, Term, beta, eq, le, lt, op, unnamed
from ...numbers.methods.cancelling import factors
from ...sums.methods.networks import INTEGRALS, lift, points

if TYPE_CHECKING:
    from ....prover.search import Search


def _above_tangent(point: Term, mean: Term) -> tuple[Term, Term, Term, list[Theorem]]:
    """The slope at the mean, how far the curve is from that tangent, a condition, and why that gap is not negative."""
    height, step = op("exp", mean), point - mean
    laws = [axiom("exp_tangent", step), axiom("exp_of_sum", step, mean), axiom("exp_positive", mean)]
    laws.append(axiom("sign_of_product", height, op("exp", step) - step - 1))
    return height, op("exp", point) - height - height * step, TRUE, laws


def _below_tangent(point: Term, mean: Term) -> tuple[Term, Term, Term, list[Theorem]]:
    slope = ONE / mean
    laws = [
        axiom("log_tangent", point * slope),
        axiom("log_of_product", point, slope),
        axiom("log_of_power", mean, -ONE),
    ]
    laws.append(axiom("sign_of_product", point, slope))
    return slope, op("log", mean) + slope * point - 1 - op("log", point), lt(0, point) & lt(0, mean), laws


_CURVES = {"exp": (1, _above_tangent), "log": (-1, _below_tangent)}  # each with the sign of its curvature


def _sides(goal: Term) -> Iterator[tuple[Term, Term]]:
    """The function of a mean, and the other side."""
    small, large = map(unnamed, goal.args[:: 1 if goal.op == "le" else -1])
    if small.op == large.op == "neg":
        small, large = large.args[0], small.args[0]
    for curve, other, sign in ((small, large, 1), (large, small, -1)):
        if curve.op in _CURVES and _CURVES[curve.op][0] == sign:
            yield curve, other


def as_written(search: Search, goal: Term, facts: Sequence[Theorem], level: int, _: object) -> Theorem | None:
    for curve, other in _sides(goal) if goal.op in ("le", "ge") else ():
        for total in [part for part in factors(other) if part.op in INTEGRALS][:1]:
            binder = BoundIndex(total.op, total.args[0], search.fresh(total.args[0].type.args[0]))
            parts = [
                *(part for part in factors(other) if part is not total),
                *factors(beta(total.args[1], binder.index)),
            ]
            for value in [part for part in parts if part.op == curve.op and binder.index in part.variables][-1:]:
                weight = op("mul", ONE, *(part for part in parts if part is not value))
                known = _integrated(Pool(search, TRUE, facts, (), 1), binder, weight, value.args[0], curve)
                if theorem := all(known) and search.solve(goal, known, linear=True):
                    return known_as("Jensen's inequality", theorem)
    return None


def _integrated(pool: Pool, binder: BoundIndex, weight: Term, point: Term, curve: Term) -> list[Theorem | None]:
    """The weighted tangents, added up, with all that makes their sum the goal."""
    search, mean = pool.search, curve.args[0]
    slope, gap, condition, laws = _CURVES[curve.op][1](point, mean)
    mass, centre = binder.around(weight), binder.around(weight * point)
    if not (whole := pool.prove(eq(mass, 1) & eq(centre, mean))):
        return [None]
    signs = pool.prove(le(0, weight) & condition, [assume(points(binder)(binder.index))])
    each = signs and search.solve(
        le(0, weight * gap), [signs, *laws, axiom("sign_of_product", weight, gap)], linear=True
    )
    is_unit = pool.prove(eq(slope * mean, 1)) if condition is not TRUE else whole
    return [
        each and lift(Pool(search, TRUE, [each], (), 0), [binder], weight * gap, level=0),
        *(whole, is_unit),
        *(axiom("sign_of_product", part, mass - 1) for part in (curve, slope * mean)),
        axiom("sign_of_product", slope, centre - mean),
    ]
