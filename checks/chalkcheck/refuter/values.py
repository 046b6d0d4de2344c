"""Functions, sets and distributions as values; how to list them, and how to tell whether two are equal."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NoReturn

from flint import fmpq

from ..terms import BOOL, MATRIX, REAL, Type, fun, set_of
from .failures import CannotTell, NotListable, OutsideTable, Undefined
from .model import Model, Value
from .numbers import Number, is_rational, sign, tidy
from .tangents import at_rest

NO_VALUE = "undefined"  # stands in a key where a function has no value


class Function:
    def __init__(self, type: Type, at: Callable[[Value], Value]) -> None:
        self.type, self.at = type, at

    def all_values(self) -> Sequence[Value] | None:
        """Every value that it takes, where these are known to be few."""
        return None


class Set(Function):
    """`listing` gives the distinct elements of a set known to be finite; `infinite` is set when known not to be."""

    def __init__(
        self,
        element: Type,
        contains: Callable[[Value], bool],
        listing: Callable[[], Sequence[Value]] | None = None,
        *,
        infinite: bool = False,
        landmarks: Sequence[Value] = (),
        ends: tuple[Number, Number] | None = None,
    ) -> None:
        super().__init__(set_of(element), contains)
        self.listing, self.infinite, self.landmarks = listing, infinite, landmarks
        self.ends = ends  # of an interval


class Restricted(Function):
    """A function that is undefined outside `domain`."""

    def __init__(self, type: Type, domain: Function, inside: Callable[[Value], Value]) -> None:
        def at(point: Value) -> Value:
            if not domain.at(point):
                raise OutsideTable("a table is used outside its domain")
            return inside(point)

        super().__init__(type, at)
        self.domain = domain


class Matrix(Function):
    """An entry function. With a `shape`, it is 0 outside it."""

    def __init__(self, entry: Callable[[Number, Number], Number], shape: tuple[int, int] | None = None) -> None:
        super().__init__(MATRIX, lambda i: Function(fun(REAL, REAL), lambda j: entry(i, j)))
        self.entry, self.shape = entry, shape


@dataclass(frozen=True)
class Distribution:
    """`masses` pairs distinct points with their probabilities. It lists all of a finite carrier."""

    point_type: Type
    carrier: Function
    masses: Sequence[tuple[Value, Number]]


@dataclass(frozen=True)
class NamedLaw:
    """A distribution that is known only by the mean of each function. Its carrier is not."""

    mean: Callable[[Callable[[Value], Number]], Number]

    @property
    def masses(self) -> NoReturn:
        raise CannotTell("a distribution has too many outcomes to list")

    carrier = masses


def is_finite_type(type: Type) -> bool:
    return type.kind in ("sort", "bool") or (type.kind in ("pair", "fun") and all(map(is_finite_type, type.args)))


def everything(model: Model, type: Type) -> Sequence[Value]:
    """All the values of a finite type."""
    if type.kind == "sort":
        return range(1, model.size_of(type) + 1)
    if type is BOOL:
        return (False, True)
    if not is_finite_type(type):
        raise NotListable("a set is not known to be finite")
    left, right = (everything(model, part) for part in type.args)
    if type.kind == "pair":
        model.spend(len(left) * len(right))
        return list(product(left, right))
    return [tabulated(model, type, left, row) for row in rows(model, right, len(left))]


def rows(model: Model, options: Sequence[Value], length: int) -> Iterable[tuple[Value, ...]]:
    """Every tuple of so many options."""
    model.spend(len(options) ** min(length, 64) * (4 + length))
    return product(options, repeat=length)


def tabulated(model: Model, type: Type, points: Sequence[Value], values: Sequence[Value]) -> Function:
    """The function with these values, to be asked only at these points."""

    def at(point: Value) -> Value:
        if type.args[0].kind == "sort" or (type.args[0] is REAL and isinstance(points, range) and is_rational(point)):
            return values[points.index(tidy(point))]
        return next(v for p, v in zip(points, values, strict=True) if equal(model, p, point, type.args[0]))

    return Function(type, at)


def anything(point: Value) -> bool:
    return True


def universe(model: Model, element: Type) -> Set:
    listing = (lambda: everything(model, element)) if is_finite_type(element) else None
    return Set(element, anything, listing, infinite=element in (REAL, MATRIX))


def finite_set(model: Model, element: Type, points: Iterable[Value]) -> Set:
    """The set of these points, which may repeat."""
    items = [group[0][0] for group in grouped(model, element, [(point, None) for point in points])]

    def contains(point: Value) -> bool:
        model.spend(len(items))
        return any(equal(model, point, item, element) for item in items)

    return Set(element, contains, lambda: items)


def grouped(model: Model, type: Type, pairs: Sequence[tuple[Value, Value]]) -> list[list[tuple[Value, Value]]]:
    """The pairs, in groups whose first parts are equal."""
    model.spend(2 * len(pairs))
    try:
        by_key: dict[Hashable, list[tuple[Value, Value]]] = {}
        for pair in pairs:
            by_key.setdefault(key(model, pair[0], type), []).append(pair)
        return list(by_key.values())
    except CannotTell:
        groups: list[list[tuple[Value, Value]]] = []
        for pair in pairs:
            model.spend(len(groups))
            home = next((group for group in groups if equal(model, group[0][0], pair[0], type)), None)
            if home is None:
                groups.append([pair])
            else:
                home.append(pair)
        return groups


def is_listable(collection: Function) -> bool:
    return (isinstance(collection, Set) and collection.listing is not None) or is_finite_type(collection.type.args[0])


def is_infinite(collection: Function) -> bool:
    return isinstance(collection, Set) and collection.infinite


def members(model: Model, collection: Function) -> Sequence[Value]:
    if isinstance(collection, Set) and collection.listing:
        return collection.listing()
    points = everything(model, collection.type.args[0])
    model.spend(len(points))
    return [point for point in points if collection.at(point)]


def finite_members(model: Model, collection: Function) -> Sequence[Value]:
    """The elements of a set that has to be finite."""
    if is_infinite(collection):
        raise Undefined("a set that has to be finite is infinite")
    return members(model, collection)


def key(model: Model, value: Value, type: Type, *, probing: bool = False) -> Hashable:
    """Equal values, and only those, have equal keys.

    With `probing`, a function on an infinite type is known by a few of its values: unequal ones may then share a key.
    """
    if type is REAL:
        if not is_rational(value := at_rest(value)):
            raise CannotTell("an unknown function is used at a point that is not known exactly")
        result: Hashable = tidy(value)
    elif type.kind == "pair":
        result = tuple(key(model, *part, probing=probing) for part in zip(value, type.args, strict=True))
    elif type.kind == "dist":
        masses = [(key(model, x, type.args[0], probing=probing), key(model, p, REAL)) for x, p in value.masses]
        if len(dict(masses)) < len(masses):
            raise CannotTell("two points of a distribution cannot be told apart")
        result = (
            frozenset(mass for mass in masses if mass[1]),
            key(model, value.carrier, value.carrier.type, probing=probing),
        )
    elif type.kind == "fun":
        result = _function_key(model, value, probing)
    else:
        result = value
    return result


def ordering(key: Hashable) -> str:
    """Text to sort keys by, the same for equal keys."""
    if isinstance(key, frozenset):
        return str(sorted(map(ordering, key)))
    return str(list(map(ordering, key))) if isinstance(key, tuple) else str(key)


PROBES = (1, 2, 3, 4, 0, -1, fmpq(1, 2))


def _function_key(model: Model, function: Function, probing: bool) -> Hashable:
    source, target = function.type.args

    def key_at(point: Value) -> Hashable:
        model.spend(2)
        try:
            return key(model, function.at(point), target, probing=probing)
        except Undefined:
            return NO_VALUE

    if is_finite_type(source):
        return tuple(map(key_at, everything(model, source)))
    if probing:
        return tuple(map(key_at, PROBES[:3] if function.type is MATRIX else PROBES)) if source is REAL else ()
    # A type has keys of one form only, or equal functions of different kinds would have unequal keys.
    if isinstance(function, Restricted):
        pairs = [(key(model, x, source), key_at(x)) for x in members(model, function.domain)]
        if target is not BOOL and function.type is not MATRIX:
            return frozenset(pair for pair in pairs if pair[1] != NO_VALUE)
    elif isinstance(function, Matrix) and function.shape:
        places = product(range(1, function.shape[0] + 1), range(1, function.shape[1] + 1))
        return frozenset((place, entry) for place in places if (entry := key(model, function.entry(*place), REAL)))
    elif target is BOOL:
        return frozenset(key(model, x, source) for x in members(model, function))
    raise CannotTell("two functions on an infinite set are compared")


def equal(model: Model, left: Value, right: Value, type: Type) -> bool:
    if type is REAL:
        return sign(left - right) == 0
    if type.kind in ("sort", "bool"):
        return bool(left == right)
    if left is right:
        return True
    if type.kind == "pair":
        return all(equal(model, *parts) for parts in zip(left, right, type.args, strict=True))
    if type.kind == "dist":
        signed = [*left.masses, *((point, -mass) for point, mass in right.masses)]
        groups = grouped(model, type.args[0], signed)
        return all(sign(sum(mass for _, mass in group)) == 0 for group in groups) and equal(
            model, left.carrier, right.carrier, left.carrier.type
        )
    return _equal_functions(model, left, right)


def _equal_functions(model: Model, left: Function, right: Function) -> bool:
    if left.at is right.at:
        return True
    if left.type.args[1] is BOOL and not is_finite_type(left.type.args[0]):
        if is_listable(left) and is_listable(right):
            return all(map(right.at, members(model, left))) and all(map(left.at, members(model, right)))
        if (is_listable(left) and is_infinite(right)) or (is_infinite(left) and is_listable(right)):
            return False
    try:
        return key(model, left, left.type) == key(model, right, right.type)
    except CannotTell:
        pass
    from .quantifiers import for_all  # it builds on this module

    source, target = left.type.args
    return for_all(model, universe(model, source), lambda x: equal(model, left.at(x), right.at(x), target))
