"""Integrals, limits and series: exact where that is easy, and otherwise a ball that holds the true value."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from flint import arb

from ...refuter.evaluator import Code, Compiler, compiled
from ...refuter.failures import CannotTell
from ...refuter.model import Model, Value
from ...refuter.numbers import Number, divide, is_integer, sign, whole, within_limit
from ...refuter.stand_ins import between as points_between
from ...refuter.stand_ins import some_points
from ...refuter.values import Function, Set, anything
from ...terms import REAL, TRUE, Term, beta, fresh, op
from ..sets.evaluate import INTEGERS
from .expansions import Diverges, far_out, limit, total
from .quadrature import between, everywhere, is_narrow

_FAR = 2**30
_LENGTHS = (40, 320)  # of a series' first part, which is added up


def _integral(model: Model, domain: Function, function: Function) -> Number:
    if isinstance(domain, Set) and domain.ends:
        return between(model, function.at, *domain.ends)
    return everywhere(model, lambda t: function.at(t) if domain.at(t) else 0)


def _between(model: Model, function: Function, start: Number, end: Number) -> Number:
    side = sign(end - start)
    return side and side * between(model, function.at, *(start, end)[::side])


def _limit(model: Model, domain: Function, function: Function) -> Number:
    if domain is not INTEGERS and domain.at is not anything:
        raise CannotTell("a limit is taken through an unusual set")
    t = far_out(model, _FAR, whole=domain is INTEGERS)
    return limit(function.at(t), t.tail)


def _limit_at(model: Model, function: Function, point: Number, side: Number) -> Number:
    t = far_out(model, _FAR)
    first, *other = (limit(function.at(point + divide(way, t)), t.tail) for way in ((side,) if sign(side) else (1, -1)))
    if other and not _may_be_equal(first, other[0]):
        raise Diverges("the limits from the two sides differ")
    return first


def _may_be_equal(left: Number, right: Number) -> bool:
    """If two such balls hold different numbers there is no limit, and no claim about it is true."""
    return bool(type(gap := left - right) is arb and gap.contains(0)) or sign(gap) == 0


def series(model: Model, first: Number, terms: Function) -> Number:
    if not is_integer(first):
        raise CannotTell("a series does not start at an integer")
    found = None
    for end in (max(whole(first), 0) + length for length in _LENGTHS):
        with suppress(CannotTell):
            index = far_out(model, end, whole=True)
            found = end, total(terms.at(index), index.tail)
            if is_narrow(found[1]):
                break
    if found is None:
        raise CannotTell("it is not clear how a series behaves far out")
    end, value = found
    model.spend(end - whole(first))
    for place in range(whole(first), end):
        value = within_limit(value + terms.at(place))
    return value


def _exists(value: Callable[..., Number], model: Model, *arguments: Value) -> bool:
    try:
        value(model, *arguments)
    except Diverges:
        return False
    return True


def _of_partial_sums(term: Term, parts: list[Code]) -> Code | None:
    """The limit of the sums up to n is a series."""
    partial_sum = beta(term.args[1], last := fresh(REAL))
    if term.args[0].op != "integers" or partial_sum.op != "sum" or partial_sum.args[0].op != "range":
        return None
    (first, end), terms = partial_sum.args[0].args, partial_sum.args[1]
    if end is not last or last in first.variables | terms.variables:
        return None
    meaning = series if term.op == "limit" else partial(_exists, series)
    start, function = compiled(first), compiled(terms)
    return lambda model, scope: meaning(model, start(model, scope), function(model, scope))


def _mean_times_length(integral: Term) -> Term:
    function, start, end = integral.args
    return op("sum", points_between(start, end), function) * (end - start) / 2


STAND_INS: dict[str, Callable[[Term], Term | None]] = {
    "integral": lambda term: (points := some_points(term.args[0])) and op("sum", points, term.args[1]),
    "integrable": lambda term: TRUE,
    "integral_between": _mean_times_length,
    "series": lambda term: op("sum", op("range", term.args[0], 3), term.args[1]),
}
COMPILED: dict[str, Compiler] = dict.fromkeys(("limit", "converges"), _of_partial_sums)
IN_A_MODEL: dict[str, Callable[..., Value]] = {
    "integral": _integral,
    "integrable": partial(_exists, _integral),
    "integral_between": _between,
    "limit": _limit,
    "converges": partial(_exists, _limit),
    "limit_at": _limit_at,
    "series": series,
}
