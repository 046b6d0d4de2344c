"""Expectation and independence."""

from collections.abc import Callable

from ...terms import INTEGERS, ONE, REAL, Term, eq, fun, function, implies, le, lt, op, over, upto
from .spelling import (
    A,
    Axiom,
    C,
    D,
    Rules,
    T,
    X,
    Z,
    a,
    card,
    each,
    f,
    family,
    finite,
    g,
    h,
    i,
    inhabited,
    j,
    k,
    lifts,
    n,
    natural,
    other,
    total,
    x,
)


def _average(law: Term, body: Callable[[Term], Term]) -> Term:
    return over("expect", law, body)


def _covariance(law: Term, f: Term, g: Term) -> Term:
    return _average(law, lambda w: (f(w) - op("expect", law, f)) * (g(w) - op("expect", law, g)))


def _mean(law: Term, value: Term) -> Term:
    return op("expect", law, value)


def _after(outer: Term, inner: Term) -> Term:
    return function(inner.type.args[0], lambda w: outer(inner(w)))


_carrier = op("carrier", D)

DEFINITIONS: Rules = {
    "prob": lambda law, event: _average(law, lambda w: op("ind", event(w))),
    "variance": lambda law, f: _average(law, lambda w: (f(w) - op("expect", law, f)) ** 2),
    "covariance": _covariance,
    "cond_prob": lambda law, event, given: op("prob", law, op("inter", event, given)) / op("prob", law, given),
    "cond_expect": lambda law, f, given: _average(law, lambda w: f(w) * op("ind", given(w))) / op("prob", law, given),
}
VALUES: Rules = {
    "distributions": lambda law, a: eq(op("carrier", law), a),
}
CONDITIONS: Rules = {
    **total("distributions carrier law expect variance covariance prob independent independent_family"),
    "uniform": lambda domain: finite(domain) & inhabited(domain),
    "normal": lambda _, variance: lt(0, variance),
    "exponential": lambda rate: lt(0, rate),
    "poisson": lambda rate: lt(0, rate),
    "uniform_between": lambda low, high: lt(low, high),
    "binomial": lambda trials, chance: op("and", natural(trials), le(0, chance), le(chance, 1)),
    "bernoulli": lambda p: le(0, p) & le(p, 1),
    "power": lambda _, n: op("member", n, INTEGERS) & le(0, n),
    **dict.fromkeys(("cond_prob", "cond_expect"), lambda law, _, given: op("gt", op("prob", law, given), 0)),
}
AXIOMS = {
    "expect_nonnegative": Axiom("a pointwise relation holds in expectation", (D, f), lifts(_carrier, _mean(D, f))),
    "expect_vanishing": Axiom(
        "a non-negative variable with mean 0 is 0 almost surely",
        (D, f, g),
        implies(
            over("forall", _carrier, lambda w: le(0, f(w)) & implies(eq(f(w), 0), eq(g(w), 0))) & le(_mean(D, f), 0),
            eq(_mean(D, g), 0),
        ),
    ),
    "expect_of_law": Axiom("", (D, X, h), eq(_mean(op("law", D, X), h), _mean(D, _after(h, X)))),
    "uniform": Axiom(
        "the uniform distribution",
        (A, f),
        implies(
            finite(A) & lt(0, card(A)),
            eq(op("carrier", op("uniform", A)), A) & eq(_mean(op("uniform", A), f), op("sum", A, f) / card(A)),
        ),
    ),
    "bernoulli": Axiom(
        "the Bernoulli distribution",
        (x, a),
        implies(
            le(0, x) & le(x, 1),
            eq(op("carrier", op("bernoulli", x)), op("listed", 0, 1))
            & eq(_mean(op("bernoulli", x), a), x * a(ONE) + (ONE - x) * a(ONE - 1)),
        ),
    ),
    "draws_carrier": Axiom(
        "", (D, n), implies(natural(n), eq(op("carrier", op("power", D, n)), op("tables", upto(n), _carrier)))
    ),
    "draws_have_law": Axiom(
        "each draw has the same distribution",
        (D, n, k, f),
        implies(natural(n) & upto(n)(k), eq(over("expect", op("power", D, n), lambda S: f(S(k))), _mean(D, f))),
    ),
    "draws_independent": Axiom(
        "the draws are independent",
        (D, n),
        implies(
            natural(n),
            op(
                "independent_family",
                op("power", D, n),
                upto(n),
                function(REAL, lambda m: function(fun(REAL, T), lambda S: S(m))),
            ),
        ),
    ),
    "tower": Axiom(
        "the tower rule",
        (D, X, f, h),
        eq(
            over("expect", D, lambda w: h(X(w)) * f(w)),
            over("expect", D, lambda w: h(X(w)) * op("cond_expect", D, f, function(T, lambda v: eq(X(v), X(w))))),
        ),
    ),
    "independent_product": Axiom(
        "independence",
        (D, X, Z, h, other),
        implies(
            op("independent", D, X, Z),
            eq(over("expect", D, lambda w: h(X(w)) * other(Z(w))), _mean(D, _after(h, X)) * _mean(D, _after(other, Z))),
        ),
    ),
    "independent_pair": Axiom(
        "independence",
        (D, C, family, i, j),
        implies(
            op("and", op("independent_family", D, C, family), C(i), C(j), ~eq(i, j)),
            op("independent", D, family(i), family(j)),
        ),
    ),
    "independent_family_product": Axiom(
        "the product rule for independent variables",
        (D, C, family, each),
        implies(
            op("independent_family", D, C, family) & finite(C),
            eq(
                over("expect", D, lambda w: over("prod", C, lambda m: each(m, family(m, w)))),
                over("prod", C, lambda m: over("expect", D, lambda w: each(m, family(m, w)))),
            ),
        ),
    ),
}
