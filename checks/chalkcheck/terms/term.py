"""Typed, immutable, hash-consed terms: equal terms are one object, so `is` and `==` agree and cost nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cache, lru_cache
from weakref import ref
from zlib import crc32

from .operators import OPERATORS
from .types import REAL, Type, fill_type, fun, match_type


class TermTypeError(TypeError):
    """An operator was given arguments of the wrong types."""


class Term:
    """`op` is a key of `OPERATORS`, or one of these.

    - `num`: the rational `value`.
    - `var`: a free symbol. `name` is its LaTeX, with `#2`, `#3`… added when a letter is declared again.
    - `bound`: the variable of the `index`-th enclosing lambda, from 0.
    - `lambda`: `args[0]` is the body; `name` is only what the text called the variable.
    - `apply`: a function and one argument.
    - `named`: a defined symbol. It means `args[0]` and is printed as `name`. As it holds its definition, it cannot be
      recursive, and a binder around it captures all that it depends on.
    """

    __slots__ = (
        "__hash__", "__weakref__", "args", "free", "index", "key", "loose", "name", "op", "size", "type", "value",
    )  # fmt: skip

    op: str
    args: tuple[Term, ...]
    type: Type
    name: str
    value: Fraction
    index: int
    free: frozenset[Term]  # the `var`s below; a `var` does not list itself, see `variables`
    loose: int  # how many enclosing lambdas it refers to; 0 for a closed term
    size: int
    key: int  # a structural hash that is the same in every process: sort by it for a stable order
    __hash__: Callable[[], int]  # gives the key. As a method written in Python, it took 4% of a run.

    def __call__(self, *arguments: Term) -> Term:
        result = self
        for argument in arguments:
            result = make("apply", (result, argument))
        return result

    def __add__(self, other: Operand) -> Term:
        return make("add", (self, as_term(other)))

    def __sub__(self, other: Operand) -> Term:
        return make("sub", (self, as_term(other)))

    def __mul__(self, other: Operand) -> Term:
        return make("mul", (self, as_term(other)))

    def __truediv__(self, other: Operand) -> Term:
        return make("div", (self, as_term(other)))

    def __pow__(self, other: Operand) -> Term:
        return make("pow", (self, as_term(other)))

    def __neg__(self) -> Term:
        return make("neg", (self,))

    def __and__(self, other: Term) -> Term:
        return make("and", (self, other))

    def __or__(self, other: Term) -> Term:
        return make("or", (self, other))

    def __invert__(self) -> Term:
        return make("not", (self,))

    def __reduce__(self) -> tuple[Callable[..., Term], tuple[object, ...]]:
        return make, (self.op, self.args, self.type, self.data)

    def __repr__(self) -> str:
        if self.op == "bound":
            return f"%{self.index}"
        if not self.args:
            return str(self.data) or self.op
        if self.op == "apply":
            return f"{self.args[0]!r}({self.args[1]!r})"
        return f"{self.op}[{', '.join(map(repr, self.args))}]"

    @property
    def data(self) -> str | int | Fraction:
        return self.value if self.op == "num" else self.index if self.op == "bound" else self.name

    @property
    def variables(self) -> frozenset[Term]:
        return frozenset((self,)) if self.op == "var" else self.free

    def with_args(self, args: tuple[Term, ...]) -> Term:
        """The same operator on other arguments of the same types."""
        return self if args == self.args else make(self.op, args, self.type, self.name)


Operand = Term | int | Fraction


class _Entry(ref[Term]):
    __slots__ = ("identity",)

    identity: tuple[object, ...]


_TERMS: dict[tuple[object, ...], _Entry] = {}  # a WeakValueDictionary would double the cost of making a term
_NO_VARIABLES: frozenset[Term] = frozenset()
_ZERO = Fraction(0)


def _forget(entry: _Entry, terms: dict[tuple[object, ...], _Entry] = _TERMS) -> None:
    if terms.get(entry.identity) is entry:
        del terms[entry.identity]


def make(op: str, args: tuple[Term, ...] = (), type: Type | None = None, data: str | int | Fraction = "") -> Term:
    """The one constructor. It checks types; `type` is needed only where the arguments do not settle it."""
    if args and op != "lambda":
        type = None
    elif type is None:
        type = _type_of(op, (), None)
    if op == "num" and not isinstance(data, str):
        identity: tuple[object, ...] = (op, type, data.numerator, data.denominator)  # a Fraction is slow to hash
    else:
        identity = (op, type, data, args)
    entry = _TERMS.get(identity)
    term = None if entry is None else entry()
    if term is None:
        term = _new(op, args, type, data)
        entry = _TERMS[identity] = _Entry(term, _forget)
        entry.identity = identity
    return term


def _new(op: str, args: tuple[Term, ...], type: Type | None, data: str | int | Fraction) -> Term:
    free, loose, size, types, keys = _NO_VARIABLES, 0, 1, [], []
    for arg in args:
        inner = frozenset((arg,)) if arg.op == "var" else arg.free
        if inner is not free and not inner <= free:
            free = inner if free <= inner else free | inner
        if arg.loose > loose:
            loose = arg.loose
        size += arg.size
        types.append(arg.type)
        keys.append(arg.key)
    term = Term()
    term.op, term.args, term.free, term.size = op, args, free, size
    term.type = _type_of(op, tuple(types), type)
    term.name, term.value, term.index = data if isinstance(data, str) else "", _ZERO, 0
    if op == "num":
        term.value = data if isinstance(data, Fraction) else Fraction(data)
        label = crc32(f"{term.value.numerator:x}/{term.value.denominator:x}".encode())
    else:
        label = _label(op, data)
    if op == "bound":
        term.index = int(data)
        loose = term.index + 1
    term.loose = loose - 1 if loose and op == "lambda" else loose
    term.key = hash((label, term.type.key, *keys))
    term.__hash__ = term.key.__index__
    return term


@lru_cache(maxsize=1 << 10)
def _label(op: str, data: str | int | Fraction) -> int:
    return crc32(f"{op} {data}".encode())


def as_term(operand: Operand) -> Term:
    return operand if isinstance(operand, Term) else make("num", (), REAL, operand)


@cache
def _type_of(op: str, given: tuple[Type, ...], stated: Type | None) -> Type:
    if op in ("num", "var", "bound") and not given and stated and (op != "num" or stated is REAL):
        return stated
    if op == "lambda" and len(given) == 1 and stated and stated.kind == "fun" and stated is fun(stated.args[0], *given):
        return stated
    if op == "apply" and len(given) == 2 and given[0].kind == "fun" and given[0].args[0] is given[1]:
        return given[0].args[1]
    if op == "named" and len(given) == 1:
        return given[0]
    if signature := OPERATORS.get(op):
        wanted = signature.args * max(len(given), 1) if signature.variadic else signature.args
        found: dict[Type, Type] = {}
        fits = len(wanted) == len(given) and all(match_type(*both, found) for both in zip(wanted, given, strict=True))
        if fits and (stated is None or match_type(signature.result, stated, found)):
            return fill_type(signature.result, found)
    raise TermTypeError(f"{op} does not apply to {given}")


def by_key(terms: Iterable[Term]) -> list[Term]:
    """In an order that is the same in every process."""
    return sorted(terms, key=lambda term: term.key)


@lru_cache(maxsize=1 << 11)
def subterms(term: Term) -> tuple[Term, ...]:
    """Each distinct subterm once, parents first, those with loose variables too."""
    seen, pending = dict[int, Term](), [term]
    while pending:
        part = pending.pop()
        if id(part) not in seen:
            seen[id(part)] = part
            pending += part.args[::-1]
    return tuple(seen.values())
