"""The operators on sets."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, partial, reduce
from itertools import compress, product

from ...refuter.evaluator import Code, Compiler
from ...refuter.failures import CannotTell, NotListable
from ...refuter.model import Model, Value
from ...refuter.numbers import Number, divide, is_integer, listable_floor, sign
from ...refuter.quantifiers import for_all
from ...refuter.values import (
    Function,
    Restricted,
    Set,
    anything,
    finite_members,
    finite_set,
    is_infinite,
    is_listable,
    members,
    rows,
    tabulated,
    universe,
)
from ...terms import REAL, Term, fun, pair_of

INTEGERS = Set(REAL, is_integer, infinite=True)


def integer_range(model: Model, low: Number, high: Number) -> Set:
    def listing() -> Sequence[Value]:
        first, last = -listable_floor(-low), listable_floor(high)
        model.spend(max(0, last - first))
        return range(first, last + 1)

    return Set(REAL, lambda x: is_integer(x) and sign(x - low) >= 0 and sign(high - x) >= 0, listing)


def _interval(low_open: bool, high_open: bool, model: Model, low: Number, high: Number) -> Set:
    width = sign(high - low)
    if width <= 0:
        return finite_set(model, REAL, [] if width < 0 or low_open or high_open else [low])
    return Set(
        REAL,
        lambda x: sign(x - low) >= low_open and sign(high - x) >= high_open,
        infinite=True,
        landmarks=(low, high, divide(low + high, 2)),
        ends=(low, high),
    )


def _landmarks(*collections: Function) -> list[Value]:
    return [point for part in collections if isinstance(part, Set) for point in part.landmarks]


def _filter(model: Model, whole: Function, keep: Function) -> Set:
    element = whole.type.args[0]

    def contains(point: Value) -> bool:
        return bool(whole.at(point) and keep.at(point))

    if is_listable(whole):
        kept = [point for point in members(model, whole) if keep.at(point)]
        return Set(element, contains, lambda: kept)
    return Set(element, contains, landmarks=_landmarks(whole, keep))


def _intersection(model: Model, left: Function, right: Function) -> Set:
    return _filter(model, left, right) if is_listable(left) else _filter(model, right, left)


def _complement(model: Model, inside: Function) -> Set:
    return Set(inside.type.args[0], lambda point: not inside.at(point), landmarks=_landmarks(inside))


def _union(model: Model, *parts: Function) -> Set:
    element = parts[0].type.args[0]
    if all(map(is_listable, parts)):
        return finite_set(model, element, [point for part in parts for point in members(model, part)])
    return Set(
        element,
        lambda point: any(part.at(point) for part in parts),
        infinite=any(map(is_infinite, parts)),
        landmarks=_landmarks(*parts),
    )


def _big_union(model: Model, index: Function, family: Function) -> Set:
    element = family.type.args[1].args[0]
    if not is_listable(index):
        return Set(element, lambda point: not for_all(model, index, lambda i: not family.at(i).at(point)))
    return _union(model, finite_set(model, element, []), *map(family.at, members(model, index)))


def _big_intersection(model: Model, index: Function, family: Function) -> Function:
    element = family.type.args[1].args[0]
    if not is_listable(index):
        return Set(element, lambda point: for_all(model, index, lambda i: family.at(i).at(point)))
    return reduce(partial(_intersection, model), map(family.at, members(model, index)), universe(model, element))


def _image(model: Model, source: Function, mapping: Function) -> Set:
    return finite_set(model, mapping.type.args[1], map(mapping.at, members(model, source)))


def _product(model: Model, left: Function, right: Function) -> Set:
    def listing() -> Sequence[Value]:
        firsts, seconds = members(model, left), members(model, right)
        model.spend(len(firsts) * len(seconds))
        return list(product(firsts, seconds))

    return Set(
        pair_of(left.type.args[0], right.type.args[0]),
        lambda pair: bool(left.at(pair[0]) and right.at(pair[1])),
        listing if is_listable(left) and is_listable(right) else None,
    )


def _subset(model: Model, part: Function, whole: Function) -> bool:
    return part is whole or for_all(model, part, whole.at)


def _subsets(model: Model, whole: Function) -> Set:
    def listing() -> Sequence[Value]:
        points = members(model, whole)
        masks = rows(model, (False, True), len(points))
        return [finite_set(model, whole.type.args[0], compress(points, mask)) for mask in masks]

    return Set(whole.type, lambda part: _subset(model, part, whole), cache(listing) if is_listable(whole) else None)


def _maps_into(model: Model, mapping: Function, source: Function, target: Function) -> bool:
    if not is_listable(source) and (values := mapping.all_values()) is not None and all(map(target.at, values)):
        return True
    return for_all(model, source, lambda point: target.at(mapping.at(point)))


def _maps(model: Model, source: Function, target: Function) -> Set:
    type = fun(source.type.args[0], target.type.args[0])
    if target.at is anything:
        return Set(type, anything)
    return Set(type, lambda mapping: _maps_into(model, mapping, source, target))


def tables(model: Model, source: Function, target: Function) -> Set:
    type = fun(source.type.args[0], target.type.args[0])

    def contains(mapping: Function) -> bool:
        # `undefined` is some value of the type, so whether a total function takes it outside `source` is not known.
        domain = mapping.domain if isinstance(mapping, Restricted) else universe(model, type.args[0])
        if not (_subset(model, domain, source) and _subset(model, source, domain)):
            raise CannotTell("a function's values outside a table's domain matter")
        return for_all(model, source, lambda point: target.at(mapping.at(point)))

    def listing() -> Sequence[Value]:
        points = members(model, source)
        options = rows(model, members(model, target), len(points))
        return [Restricted(type, source, tabulated(model, type, points, row).at) for row in options]

    return Set(type, contains, cache(listing) if is_listable(source) and is_listable(target) else None)


def _restrict(model: Model, domain: Function, mapping: Function) -> Restricted:
    if is_listable(domain):
        for point in members(model, domain):
            mapping.at(point)  # the table is undefined if an entry is
    return Restricted(mapping.type, domain, mapping.at)


def _is_finite(model: Model, collection: Function) -> bool:
    if not is_listable(collection) and not is_infinite(collection):
        raise NotListable("a set is not known to be finite")
    return is_listable(collection)


def _listed(term: Term, parts: list[Code]) -> Code:
    return lambda model, scope: finite_set(model, term.type.args[0], [part(model, scope) for part in parts])


IN_A_MODEL: dict[str, Callable[..., Value]] = {
    "member": lambda model, point, collection: collection.at(point),
    "integers": lambda model: INTEGERS,
    "range": integer_range,
    "interval_cc": partial(_interval, False, False),
    "interval_co": partial(_interval, False, True),
    "interval_oc": partial(_interval, True, False),
    "interval_oo": partial(_interval, True, True),
    "filter": _filter,
    "union": _union,
    "inter": _intersection,
    "diff": lambda model, left, right: _filter(model, left, _complement(model, right)),
    "complement": _complement,
    "big_union": _big_union,
    "big_inter": _big_intersection,
    "image": _image,
    "product": _product,
    "subsets": _subsets,
    "maps": _maps,
    "tables": tables,
    "restrict": _restrict,
    "subset": _subset,
    "finite": _is_finite,
    "card": lambda model, collection: len(finite_members(model, collection)),
}
COMPILED: dict[str, Compiler] = {
    "universe": lambda term, parts: lambda model, scope: universe(model, term.type.args[0]),
    "empty": _listed,
    "listed": _listed,
}
