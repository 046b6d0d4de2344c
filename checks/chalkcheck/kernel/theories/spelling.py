"""What an axiom is, and the variables and shorthands that the theories are written in."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

from ...terms import (
    INTEGERS,
    MATRIX,
    REAL,
    TRUE,
    Term,
    dist_of,
    eq,
    forall,
    fun,
    implies,
    le,
    make,
    op,
    over,
    pair_of,
    set_of,
    sort,
    var,
)

Slope = Callable[[Term, int, Term], tuple[Term, Term]]
Rules = dict[str, Callable[..., Term]]


@dataclass(frozen=True)
class Axiom:
    words: str  # as a student knows it; empty for bookkeeping that no reason mentions
    variables: tuple[Term, ...]
    body: Term
    analytic: bool = False  # about infinitely many values of a function: see expectations.py

    @property
    def formula(self) -> Term:
        return reduce(lambda body, variable: forall(variable, body), reversed(self.variables), self.body)


T, U, V = sort("'a"), sort("'b"), sort("'c")
x, y, z, b, n, k = map(var, "xyzbnk")
s, t = var("s", T), var("t", T)
A, B, P = (var(name, set_of(T)) for name in "ABP")
C = var("C", set_of(U))
f, g = var("f", fun(T, REAL)), var("g", fun(T, REAL))
h = var("h", fun(U, REAL))
a, Q = var("a", fun(REAL, REAL)), var("Q", set_of(REAL))
X, Y, Z = var("X", fun(T, U)), var("Y", fun(T, U)), var("Z", fun(T, V))
back, other = var("back", fun(U, T)), var("other", fun(V, REAL))
family, each = var("family", fun(U, T, V)), var("each", fun(U, V, REAL))
sets, i, j = var("sets", fun(U, set_of(T))), var("i", U), var("j", U)
D = var("D", dist_of(T))
M, N = var("M", MATRIX), var("N", MATRIX)
p = var("p", pair_of(T, U))
IDENTITY = make("identity")


def exp(value: Term) -> Term:
    return op("exp", value)


def log(value: Term) -> Term:
    return op("log", value)


def finite(domain: Term) -> Term:
    return op("finite", domain)


def card(domain: Term) -> Term:
    return op("card", domain)


def natural(value: Term) -> Term:
    return INTEGERS(value) & le(0, value)


def lifts(points: Term, whole: Term) -> Term:
    """If f is non-negative, or zero, at all the points, so is its total."""
    return op("and", *(implies(forall(s, sign(0, f(s)), points), sign(0, whole)) for sign in (le, eq)))


def inhabited(domain: Term) -> Term:
    return over("exists", domain, lambda _: TRUE)


def by_definition(*_: Term) -> Term:
    """In place of a condition: the operator is defined wherever its definition is."""
    raise NotImplementedError


def as_defined(names: str) -> Rules:
    return dict.fromkeys(names.split(), by_definition)


def total(names: str) -> Rules:
    """The conditions of operators that are defined wherever their arguments are."""
    return dict.fromkeys(names.split(), lambda *_: TRUE)
