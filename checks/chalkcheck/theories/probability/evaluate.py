"""The operators on distributions."""

from collections.abc import Callable, Sequence
from math import prod

from ...refuter.failures import Undefined
from ...refuter.model import Model, Value
from ...refuter.numbers import Number, divide, sign, whole
from ...refuter.values import (
    Distribution,
    Function,
    NamedLaw,
    Restricted,
    Set,
    equal,
    finite_members,
    finite_set,
    grouped,
    members,
    rows,
    tabulated,
    universe,
)
from ...terms import REAL, Type, dist_of, fun
from ..sets.evaluate import integer_range, tables
from .laws import LAWS


def _uniform(model: Model, carrier: Function) -> Distribution:
    points = finite_members(model, carrier)
    if not points:
        raise Undefined("the uniform distribution on an empty set")
    share = divide(1, len(points))
    return Distribution(carrier.type.args[0], carrier, [(point, share) for point in points])


def _bernoulli(model: Model, chance: Number) -> Distribution:
    if sign(chance) < 0 or sign(1 - chance) < 0:
        raise Undefined("a probability outside [0, 1]")
    return Distribution(REAL, finite_set(model, REAL, (0, 1)), [(0, 1 - chance), (1, chance)])


def _power(model: Model, single: Distribution, count: Number) -> Distribution:
    length, chances = whole(count), single.masses
    if length < 0:
        raise Undefined("a negative number of draws")
    type, index = fun(REAL, single.point_type), integer_range(model, 1, length)
    places = members(model, index)
    masses = [
        (Restricted(type, index, tabulated(model, type, places, [x for x, _ in row]).at), prod(p for _, p in row))
        for row in rows(model, chances, length)
    ]
    return Distribution(type, tables(model, index, single.carrier), masses)


def _merged(model: Model, type: Type, masses: Sequence[tuple[Value, Number]]) -> list[tuple[Value, Number]]:
    return [(group[0][0], sum(mass for _, mass in group)) for group in grouped(model, type, masses)]


def _law(model: Model, space: Distribution, variable: Function) -> Distribution:
    type = variable.type.args[1]
    masses = _merged(model, type, [(variable.at(point), mass) for point, mass in space.masses])
    return Distribution(type, universe(model, type), masses)


def mean(model: Model, space: Distribution | NamedLaw, value: Callable[[Value], Number]) -> Number:
    if isinstance(space, NamedLaw):
        return space.mean(value)
    model.spend(2 * len(space.masses))
    return sum([mass * value(point) for point, mass in space.masses])


def _covariance(model: Model, space: Distribution | NamedLaw, left: Function, right: Function) -> Number:
    if isinstance(space, NamedLaw):
        return space.mean(lambda x: left.at(x) * right.at(x)) - space.mean(left.at) * space.mean(right.at)
    samples = [(left.at(point), mass) for point, mass in space.masses]
    centre = sum(value * mass for value, mass in samples)
    others = samples if right is left else [(right.at(point), mass) for point, mass in space.masses]
    return sum(mass * (value - centre) * other for (value, mass), (other, _) in zip(samples, others, strict=True))


def _probability(model: Model, space: Distribution, event: Function) -> Number:
    return mean(model, space, lambda point: int(event.at(point)))


def _conditional_mean(model: Model, space: Distribution, value: Function, given: Function) -> Number:
    chance = _probability(model, space, given)
    if sign(chance) == 0:
        raise Undefined("conditioning on an event of probability 0")
    return divide(mean(model, space, lambda point: int(given.at(point)) * value.at(point)), chance)


def _independent(model: Model, space: Distribution, variables: Sequence[Function]) -> bool:
    """Each variable is independent of the joint value of those before it."""
    columns = [_labels(model, space, variable) for variable in variables]
    weights = [mass for _, mass in space.masses]
    earlier: list[tuple[int, ...]] = [()] * len(weights)
    for column in columns:
        joint = [(*before, label) for before, label in zip(earlier, column, strict=True)]
        together, left, right = (_totals(labels, weights) for labels in (joint, earlier, column))
        model.spend(3 * len(weights) + len(left) * len(right))
        if any(sign(together.get((*a, b), 0) - p * q) for a, p in left.items() for b, q in right.items()):
            return False
        earlier = joint
    return True


def _labels(model: Model, space: Distribution, variable: Function) -> list[int]:
    """For each point, a number that stands for the variable's value there."""
    values = [(variable.at(point), place) for place, (point, _) in enumerate(space.masses)]
    groups = grouped(model, variable.type.args[1], values)
    label_at = {place: label for label, group in enumerate(groups) for _, place in group}
    return [label_at[place] for place in range(len(values))]


def _totals(labels: Sequence[Value], weights: Sequence[Number]) -> dict[Value, Number]:
    totals: dict[Value, Number] = {}
    for label, weight in zip(labels, weights, strict=True):
        totals[label] = totals.get(label, 0) + weight
    return totals


IN_A_MODEL: dict[str, Callable[..., Value]] = {
    "distributions": lambda model, carrier: Set(
        dist_of(carrier.type.args[0]), lambda space: equal(model, space.carrier, carrier, carrier.type)
    ),
    **LAWS,
    "carrier": lambda model, space: space.carrier,
    "uniform": _uniform,
    "bernoulli": _bernoulli,
    "power": _power,
    "law": _law,
    "expect": lambda model, space, variable: mean(model, space, variable.at),
    "variance": lambda model, space, variable: _covariance(model, space, variable, variable),
    "covariance": _covariance,
    "prob": _probability,
    "cond_prob": _conditional_mean,
    "cond_expect": _conditional_mean,
    "independent": lambda model, space, left, right: _independent(model, space, (left, right)),
    "independent_family": lambda model, space, index, family: _independent(
        model, space, list(map(family.at, members(model, index)))
    ),
}
