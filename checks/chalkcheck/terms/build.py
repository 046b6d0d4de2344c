"""Shorthands for writing terms."""

from collections.abc import Callable, Iterable
from fractions import Fraction

from .binding import function, lam
from .term import Operand, Term, as_term, make
from .types import BOOL, OUTCOME, REAL, Type, dist_of, set_of


def num(value: int | Fraction) -> Term:
    return make("num", (), REAL, value)


def var(name: str, type: Type = REAL) -> Term:
    return make("var", (), type, name)


def op(name: str, *args: Operand) -> Term:
    """`op("le", x, 1)`: any operator of `OPERATORS` that has arguments."""
    return make(name, tuple(map(as_term, args)))


def named(name: str, definition: Term) -> Term:
    return make("named", (definition,), None, name)


def unnamed(term: Term) -> Term:
    return unnamed(term.args[0]) if term.op == "named" else term


def universe(element: Type) -> Term:
    return make("universe", (), set_of(element))


def conjunction(parts: Iterable[Term]) -> Term:
    kept = tuple(dict.fromkeys(part for part in parts if part is not TRUE))
    return make("and", kept) if len(kept) > 1 else kept[0] if kept else TRUE


def conjuncts(formula: Term) -> list[Term]:
    if formula.op == "and":
        return [piece for part in formula.args for piece in conjuncts(part)]
    return [] if formula is TRUE else [formula]


def implies(premise: Term, conclusion: Term) -> Term:
    return conclusion if premise is TRUE or conclusion is TRUE else op("implies", premise, conclusion)


def forall(variable: Term, body: Term, domain: Term | None = None) -> Term:
    return op("forall", domain or universe(variable.type), lam(variable, body))


def exists(variable: Term, body: Term, domain: Term | None = None) -> Term:
    return op("exists", domain or universe(variable.type), lam(variable, body))


def over(binder: str, domain: Term, body: Callable[[Term], Term]) -> Term:
    """`over("sum", A, lambda i: x(i))`: a binder on a set or a distribution."""
    return op(binder, domain, function(domain.type.args[0], body))


def eq(left: Operand, right: Operand) -> Term:
    return op("eq", left, right)


def le(left: Operand, right: Operand) -> Term:
    return op("le", left, right)


def lt(left: Operand, right: Operand) -> Term:
    return op("lt", left, right)


def upto(size: Term) -> Term:
    return op("range", 1, size)


def matrix(entry: Callable[[Term, Term], Term]) -> Term:
    return function(REAL, lambda i: function(REAL, lambda j: entry(i, j)))


def entrywise(binder: str, rows: Term, columns: Term, body: Callable[[Term, Term], Term]) -> Term:
    return over(binder, upto(rows), lambda i: over(binder, upto(columns), lambda j: body(i, j)))


TRUE, FALSE = make("true", (), BOOL), make("false", (), BOOL)
ZERO, ONE = num(0), num(1)
REALS, INTEGERS = universe(REAL), make("integers", (), set_of(REAL))
# The probability space of events and random variables. It is a variable, as a claim holds for every such space.
# A statement X ≤ Y about random variables is forall(carrier(AMBIENT), ω ↦ X(ω) ≤ Y(ω)).
AMBIENT = var(r"\mathbb{P}", dist_of(OUTCOME))
