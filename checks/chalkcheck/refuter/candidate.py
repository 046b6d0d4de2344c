"""A model that makes itself up as it is asked.

Every choice in it is one number in a named cell. A candidate takes the cells that it is given and draws the rest, so a
search changes a model by changing a cell, and a simpler model is one with simpler cells.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property, partial
from itertools import product
from typing import Literal

from ..terms import AMBIENT, BOOL, MATRIX, OUTCOME, REAL, Term, Type
from . import structured
from .constraints import Constraints
from .evaluator import value_in
from .failures import CannotTell, NoValue, TooCostly
from .hints import Hint
from .matrices import entries, from_rows, indices
from .model import Meter, Model, Value
from .numbers import Number, is_rational, listable_floor
from .sampler import Range, Sampler
from .space import Space, masses_in
from .tangents import at_rest
from .unknowns import ELSEWHERE, CurvedFunction, Site, TabledFunction, bases, label_of
from .values import Distribution, Function, Restricted, finite_set, is_finite_type, is_listable, members, universe

Kind = Literal["real", "mass", "integer", "size", "choice"]  # a mass is a probability; a choice is an index from 0
Cell = tuple[tuple[Hashable, ...], Kind]
Cells = Mapping[Cell, Number]
_MAX_DEPTH = 48  # of values that wait for other values
_BOUNDS = ("ge", "gt", "le", "lt")


class Candidate(Model):
    def __init__(
        self, constraints: Constraints, given: Cells, sampler: Sampler, meter: Meter, curved: frozenset[Term]
    ) -> None:
        """`curved` are the functions that may be formulas rather than tables."""
        super().__init__(meter=meter)
        self.spend(30)
        self.constraints, self.given, self.sampler, self.curved = constraints, given, sampler, curved
        self.cells: dict[Cell, Number] = {}  # those in use, in the order of their first use
        self.masses: list[Number] = []  # of all distributions
        self.sealed = False
        self._building: list[Hashable] = []  # few, and slow to hash

    @cached_property
    def space(self) -> Space:
        if self.constraints.named_law:
            raise CannotTell("a distribution has too many outcomes to list")
        return Space(self)

    def cell(self, path: tuple[Hashable, ...], kind: Kind, draw: Callable[[], Number]) -> Number:
        name = path, kind
        if (value := self.cells.get(name)) is None:
            value = self.given.get(name) if self.given else None
            self.spend(8 if value is not None else 20)
            value = self.cells.setdefault(name, draw() if value is None else value)
        return value

    def landmarks(self) -> list[Value]:
        arguments = (part for path, _ in self.cells for part in path[1:] if is_rational(part))
        return list(dict.fromkeys([*arguments, *self.cells.values()]))

    def value_of(self, variable: Term) -> Value:
        value = self.values.get(variable)
        if value is None:
            site = Site(variable, (), (), (label_of(variable),))
            rule = self.constraints.rules.get(variable)
            if (named := self.constraints.named_law) and variable in (AMBIENT, named[0]):
                value = value_in(self, named[1]) if variable is AMBIENT else Function(variable.type, lambda x: x)
            elif rule and rule.arity == 0:
                value = self.by_rule(site)
            elif variable is AMBIENT:
                value = self.space.distribution()
            else:
                value = self.build(variable.type, site)
            self.values[variable] = value
        return value

    def size_of(self, sort: Type) -> int:
        if sort not in self.sizes:
            if sort is OUTCOME:
                self.sizes[sort] = self.space.size()
            else:
                self.sizes[sort] = self.size((sort.name,))
        return self.sizes[sort]

    def by_rule(self, site: Site) -> Value | None:
        """The value that the variable's rule gives, if it applies there."""
        rule = self.constraints.rules[site.variable]
        arguments = (site.arguments[0] - rule.offset, *site.arguments[1:]) if rule.offset else site.arguments
        if not self._applied(rule.condition, arguments):
            return None
        return self._once(("rule", site.path), lambda: self._applied(rule.body, arguments))

    def build(self, type: Type, site: Site) -> Value:
        return self._once((site.variable.name, site.path), lambda: self._build(type, site))

    def _once(self, name: Hashable, make: Callable[[], Value]) -> Value:
        if name in self._building:
            raise CannotTell("a value depends on itself")
        if len(self._building) > _MAX_DEPTH:
            raise TooCostly("a recursion goes too deep")
        self._building.append(name)
        try:
            return make()
        finally:
            self._building.pop()

    def _applied(self, term: Term, arguments: Sequence[Value]) -> Value:
        value = value_in(self, term)
        for argument in arguments:
            value = value.at(argument)
        return value

    def declared_points(self, site: Site) -> Sequence[Value] | None:
        """The points at which a function is declared, if they are finitely many."""
        domain = next((domain for _, domain in self.hinted(site, "domain") if is_listable(domain)), None)
        return None if domain is None else members(self, domain)

    def hinted(self, site: Site, *kinds: str) -> list[tuple[str, Value]]:
        """The hints of these kinds that apply, each with its value."""
        found = []
        for hint in self.constraints.hints.get((site.variable, site.route), ()):
            if hint.kind in kinds and (value := self._value_of_hint(hint, site.arguments)) is not None:
                found.append((hint.kind, value))
        return found

    def _value_of_hint(self, hint: Hint, arguments: Sequence[Value]) -> Value | None:
        try:
            if any(argument is ELSEWHERE for argument in arguments):
                return None if hint.takes_arguments else value_in(self, hint.term)
            if hint.guard and not self._applied(hint.guard, arguments):
                return None
            return self._applied(hint.term, arguments if hint.takes_arguments else ())
        except NoValue:
            return None

    def _build(self, type: Type, site: Site) -> Value:
        if options := self._options(site):
            if type.kind == "sort":  # the cell holds the element, which stays the same when others leave the set
                element = 1 + self.cell(site.path, "choice", lambda: options[self.sampler.below(len(options))] - 1)
                return element if element in options else options[0]
            usual = None
            if self.sampler.wide and _is_at_outcome(site):  # so that every value is taken
                is_source = site.variable in self.constraints.sources
                usual = site.path[-1] if is_source else site.arguments[-1] if len(options) > 2 else None
            return options[self.choice(site.path, len(options), usual)]
        if type is REAL:
            return self._number(site)
        if type is BOOL:
            return self._truth(site)
        if type.kind == "sort":
            return 1 + self.choice(site.path, self.size_of(type))
        if type.kind == "pair":
            return tuple(self.build(t, site.part(s, s)) for t, s in zip(type.args, ("first", "second"), strict=True))
        if type.kind == "dist":
            return self._distribution(type.args[0], site)
        return self._function(type, site)

    def _options(self, site: Site) -> Sequence[Value]:
        """The values that are left, if a fact puts the value in a finite set."""
        sets = [collection for _, collection in self.hinted(site, "among")]
        try:
            finite = next(filter(is_listable, reversed(sets)), None)
            if finite is None:
                return ()
            options = members(self, finite)
            return [x for x in options if all(other.at(x) for other in sets)] if len(sets) > 1 else options
        except NoValue:
            return ()

    def choice(self, path: tuple[Hashable, ...], count: int, usual: Hashable = None) -> int:
        return (
            int(self.cell(path, "choice", lambda: usual if type(usual) is int else self.sampler.below(count))) % count
        )

    def size(self, path: tuple[Hashable, ...], least: int = 1) -> int:
        size = max(1, int(self.cell(path, "size", lambda: max(least, self.sampler.size()))))
        self.spend(size)
        return size

    def _number(self, site: Site) -> Number:
        def bounds() -> Range:
            within = Range()
            for relation, bound in self.hinted(site, *_BOUNDS):
                within = within.narrowed(relation, at_rest(bound))
            return within

        if self.hinted(site, "integer"):
            return self.cell(site.path, "integer", lambda: self.sampler.integer(bounds()))
        return self.cell(site.path, "real", lambda: self.sampler.real(bounds()))

    def _truth(self, site: Site) -> bool:
        if site.route[-1:] != ("at",) or site.arguments[-1] is ELSEWHERE:
            return bool(self.choice(site.path, 2))
        owner = Site(site.variable, site.route[:-1], site.arguments[:-1], site.path)
        supersets = self.hinted(owner, "within")
        if not all(superset.at(site.arguments[-1]) for _, superset in supersets):
            return False
        # A set that stands for a whole domain is seldom of interest unless it holds most of its sort.
        odds = 2 if supersets or len(site.route) > 1 or site.variable.type.args[0] is OUTCOME else 6
        return bool(self.cell(site.path, "choice", lambda: int(self.sampler.below(odds) > 0)) % 2)

    def _function(self, type: Type, site: Site) -> Function:
        source, target = type.args
        rule = self.constraints.rules.get(site.variable)
        if rule and len(site.route) < rule.arity:
            return TabledFunction(self, type, site)
        if type is MATRIX and len(shape := dict(self.hinted(site, "rows", "columns"))) == 2:
            return self._matrix(site, listable_floor(shape["rows"]), listable_floor(shape["columns"]))
        for _, domain in self.hinted(site, "table"):
            return Restricted(type, domain, TabledFunction(self, type, site).at)
        if target is BOOL and not is_finite_type(source):
            may_be_infinite = site.variable in self.curved and self.choice((*site.path, "form"), 2)
            return TabledFunction(self, type, site) if may_be_infinite else self._subset(source, site)
        if source is OUTCOME:
            return self.space.random_variable(type, site)
        if target is REAL and site.variable in self.curved and (formula := self._formula(type, site)):
            return formula
        return TabledFunction(self, type, site)

    def _matrix(self, site: Site, height: int, width: int) -> Function:
        self.spend(4 * max(height, 1) * max(width, 1))
        properties = dict(self.hinted(site, "symmetric", "semidefinite", "quadratic"))
        styles = structured.styles(properties, height == width)
        style = styles[self.choice((*site.path, "style"), len(styles))] if len(styles) > 1 else styles[0]
        if style not in ("general", "symmetric"):
            self.spend(max(height, width) ** 3)
        return from_rows(
            structured.construct(style, height, width, lambda i, j: self.build(REAL, site.at(i, i).at(j, j)))
        )

    def _formula(self, type: Type, site: Site) -> CurvedFunction | None:
        coordinates: list[tuple[str, Callable[[Value], Number]]] = [("z", lambda z: z)]
        if type.args[0] is not REAL:
            shape = dict(self.hinted(site, "argument_rows", "argument_columns"))
            if len(shape) < 2:
                return None
            height, width = (indices(self, size) for size in shape.values())
            self.spend(len(height) * len(width))
            coordinates = [
                (f"z_{i}" if len(width) == 1 else f"z_{i}{j}", partial(_entry, i, j)) for i, j in product(height, width)
            ]
        form = self.sampler.forms[self.choice((*site.path, "form"), 7) % len(self.sampler.forms)]
        if not form:
            return None
        named = bases(form, coordinates)
        return CurvedFunction(type, [(self._number(site.part(("weight", name))), name, basis) for name, basis in named])

    def _subset(self, element: Type, site: Site) -> Function:
        supersets = [superset for _, superset in self.hinted(site, "within")]
        finite = next(filter(is_listable, supersets), None)
        if finite is not None:
            points = members(self, finite)
            return finite_set(self, element, [x for k, x in enumerate(points) if self.choice((*site.path, k), 2)])
        count = self.size((*site.path, "count")) - (self.choice((*site.path, "fewer"), 8) == 7)
        return finite_set(self, element, self._some_of(supersets, element, site, count))

    def _some_of(self, sets: Sequence[Function], element: Type, site: Site, count: int) -> list[Value]:
        """Up to so many points that lie in all of the sets."""
        points = [self.build(element, site.part(k, "choose")) for k in range(count)]
        return [point for point in points if all(collection.at(point) for collection in sets)]

    def _distribution(self, point_type: Type, site: Site) -> Distribution:
        carrier = next((value for _, value in self.hinted(site, "carrier")), None) or universe(self, point_type)
        if is_listable(carrier):
            points = members(self, carrier)
        else:
            drawn = self._some_of([carrier], point_type, site, self.size((*site.path, "count")))
            points = members(self, finite_set(self, point_type, drawn))
        if not points:
            raise CannotTell("a distribution has no points")
        masses = masses_in(self, site.path, len(points), may_vanish=True)
        return Distribution(point_type, carrier, list(zip(points, masses, strict=True)))


def _is_at_outcome(site: Site) -> bool:
    type = site.variable.type
    for _ in site.arguments[1:]:
        type = type.args[-1]
    return set(site.route) == {"at"} and type.args[0] is OUTCOME


def _entry(i: int, j: int, matrix: Function) -> Number:
    return entries(matrix)(i, j)
