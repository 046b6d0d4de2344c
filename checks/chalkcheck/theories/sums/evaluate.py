"""Sums, products and optima over a set."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial, reduce

from ...refuter.failures import CannotTell, NoValue, Undefined
from ...refuter.model import Model, Value
from ...refuter.numbers import Number, divide, is_rational, larger, sign, smaller, within_limit
from ...refuter.quantifiers import for_all
from ...refuter.stand_ins import is_infinite, some_points
from ...refuter.values import Function, Set, finite_members, finite_set, is_listable, members
from ...terms import REAL, Term
from ..calculus.evaluate import derivative

_NO_OPTIMUM = "the largest or smallest value over an empty set"


def _sum(model: Model, index: Function, term: Function) -> Number:
    return sum(map(term.at, finite_members(model, index)))


def _product_over(model: Model, index: Function, factor: Function) -> Number:
    result: Number = 1
    for point in finite_members(model, index):
        result = within_limit(result * factor.at(point))
    return result


def _extreme(better: Callable[[Number, Number], Number], model: Model, domain: Function, score: Function) -> Number:
    if not is_listable(domain):
        return optimum(model, domain, score, 1 if better is larger else -1)
    scores = list(map(score.at, members(model, domain)))
    if not scores:
        raise Undefined(_NO_OPTIMUM)
    return reduce(better, scores)


def _optimal(direction: int, model: Model, domain: Function, score: Function) -> Set:
    element = domain.type.args[0]
    if not is_listable(domain):

        def is_best(point: Value) -> bool:
            if not domain.at(point):
                return False
            mark = score.at(point)
            return for_all(model, domain, lambda rival: direction * sign(mark - score.at(rival)) >= 0)

        return Set(element, is_best)
    best: list[Value] = []
    record: Number = 0
    for point in members(model, domain):
        mark = score.at(point)
        lead = direction * sign(mark - record) if best else 1
        if lead > 0:
            best, record = [point], mark
        elif lead == 0:
            best.append(point)
    if not best:
        raise Undefined(_NO_OPTIMUM)
    return finite_set(model, element, best)


def optimum(model: Model, domain: Function, score: Function, direction: int) -> Number:
    """The largest (1) or smallest (-1) value over an infinite set of numbers: guessed, then proved."""
    if domain.type.args[0] is not REAL:
        raise CannotTell("an optimum is over infinitely many points")
    guesses = [*(domain.landmarks if isinstance(domain, Set) else ()), 0, 1, -1]
    marks = []
    for guess in guesses:
        for improve in (False, True):
            with suppress(NoValue):
                point = _newton_step(score.at, guess) if improve else guess
                if domain.at(point):
                    marks.append(direction * score.at(point))
    if marks:
        best = max(marks) if all(map(is_rational, marks)) else marks[0]
        if for_all(model, domain, lambda rival: sign(best - direction * score.at(rival)) >= 0):
            return direction * best
    raise CannotTell("an optimum is over infinitely many points")


def _newton_step(function: Callable[[Number], Number], start: Number) -> Number:
    return start - divide(derivative(function, start), derivative(lambda x: derivative(function, x), start))


def _over_some_points(optimum: Term) -> Term | None:
    points = some_points(optimum.args[0]) if is_infinite(optimum.args[0]) else None
    return points and optimum.with_args((points, optimum.args[1]))


STAND_INS = dict.fromkeys(("max_over", "min_over", "sup", "inf"), _over_some_points)
IN_A_MODEL: dict[str, Callable[..., Value]] = {
    "sum": _sum,
    "prod": _product_over,
    **dict.fromkeys(("max_over", "sup"), partial(_extreme, larger)),
    **dict.fromkeys(("min_over", "inf"), partial(_extreme, smaller)),
    "argmax": partial(_optimal, 1),
    "argmin": partial(_optimal, -1),
}
