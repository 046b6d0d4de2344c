"""Shapes: types with the sizes and index sets that the term language leaves to the reader."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from ...printing import latex
from ...terms import (
    BOOL,
    INTEGERS,
    MATRIX,
    ONE,
    REAL,
    Term,
    Type,
    dist_of,
    fun,
    op,
    over,
    pair_of,
    set_of,
    substitute,
    universe,
)


@dataclass(frozen=True)
class Shape:
    """An event is a `truth` that depends on the outcome, and a random variable a `number` that does."""

    kind: Literal["number", "truth", "matrix", "element", "pair", "set", "map", "distribution"]
    parts: tuple[Shape, ...] = ()  # pair: both; set, distribution: the element; map: argument and result
    size: tuple[Term, ...] = ()  # matrix: rows and columns
    sort: Type | None = None  # element
    domain: Term | None = field(default=None, compare=False)  # map: where it is defined; set: one that includes it

    @property
    def type(self) -> Type:
        types = [part.type for part in self.parts]
        match self.kind:
            case "pair":
                return pair_of(*types)
            case "set":
                return set_of(*types)
            case "map":
                return fun(*types)
            case "distribution":
                return dist_of(*types)
        return self.sort or {"number": REAL, "truth": BOOL, "matrix": MATRIX}[self.kind]

    @property
    def is_vector(self) -> bool:
        return self.kind == "matrix" and self.size[1] is ONE

    @property
    def everything(self) -> Term:
        """The set of all values of this shape."""
        if self.kind == "matrix":
            return op("matrices", *self.size)
        if self.kind == "map":
            return op("maps", self.domain or self.parts[0].everything, self.parts[1].everything)
        if self.kind == "pair":
            return op("product", *(part.everything for part in self.parts))
        if self.kind in ("set", "distribution") and (self.domain or self.parts[0].kind == "matrix"):
            return op("subsets" if self.kind == "set" else "distributions", self.domain or self.parts[0].everything)
        return universe(self.type)

    @property
    def described(self) -> str:
        if self.kind == "matrix":
            rows, columns = ("?" if side.name.startswith("?") else latex(side) for side in self.size)
            return f"a vector of ${rows}$ entries" if self.is_vector else rf"${rows} \times {columns}$"
        return {"truth": "a statement or an event", "map": "a function", "element": "an element of a set"}.get(
            self.kind, f"a {self.kind}"
        )

    def substitute(self, replacements: Mapping[Term, Term]) -> Shape:
        return replace(
            self,
            parts=tuple(part.substitute(replacements) for part in self.parts),
            size=tuple(substitute(side, replacements) for side in self.size),
            domain=self.domain and substitute(self.domain, replacements),
        )


NUMBER, TRUTH = Shape("number"), Shape("truth")


def integers_from(least: int) -> Term:
    return over("filter", INTEGERS, lambda k: op("ge", k, least))


NATURALS, POSITIVE_INTEGERS = integers_from(0), integers_from(1)


def matrix(rows: Term, columns: Term = ONE) -> Shape:
    return Shape("matrix", size=(rows, columns))


def set_shape(element: Shape, within: Term | None = None) -> Shape:
    return Shape("set", (element,), domain=within)


def map_shape(argument: Shape, result: Shape, domain: Term | None = None) -> Shape:
    return Shape("map", (argument, result), domain=domain)


def result_of(shape: Shape) -> Shape:
    """What a function or a family gives once it has all its arguments."""
    return result_of(shape.parts[1]) if shape.kind == "map" else shape


def shape_of(type: Type) -> Shape:
    """The shape of a type that holds no matrix."""
    parts = tuple(map(shape_of, type.args))
    match type.kind:
        case "fun":
            return set_shape(parts[0]) if type.args[1] is BOOL else map_shape(parts[0], parts[1])
        case "pair":
            return Shape("pair", parts)
        case "dist":
            return Shape("distribution", parts)
        case "sort":
            return Shape("element", sort=type)
    return NUMBER if type is REAL else TRUTH


@dataclass(frozen=True)
class Value:
    """What an expression means. A random value has `OMEGA`, or a drawn symbol's variable, free in its term."""

    term: Term
    shape: Shape = NUMBER
