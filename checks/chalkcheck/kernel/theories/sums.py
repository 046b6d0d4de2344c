"""Sums, products and suprema."""

from collections.abc import Callable

from ...terms import INTEGERS, REAL, REALS, Term, beta, eq, fun, implies, le, make, op, over, var
from .spelling import A, Axiom, B, C, Rules, X, a, b, back, card, exp, f, finite, g, h, inhabited, k, lifts, n, p, s, x


def _extreme(order: str, *, attained: bool) -> Callable[[Term, Term], Term]:
    def condition(domain: Term, f: Term) -> Term:
        def bounds(value: Term) -> Term:
            return over("forall", domain, lambda y: op(order, beta(f, y), value))

        exists = over("exists", domain, lambda x: bounds(beta(f, x))) if attained else over("exists", REALS, bounds)
        return inhabited(domain) & (op("finite", domain) | exists)

    return condition


_of_a_set = var("f", fun(INTEGERS.type, REAL))

DEFINITIONS: Rules = {
    "max_over": lambda domain, f: op("sup", domain, f),
    "inf": lambda domain, f: -over("sup", domain, lambda x: -f(x)),
    "min_over": lambda domain, f: op("inf", domain, f),
}
VALUES: Rules = {
    "argmin": lambda x, a, f: a(x) & over("forall", a, lambda y: le(f(x), f(y))),
    "argmax": lambda x, a, f: a(x) & over("forall", a, lambda y: le(f(y), f(x))),
}
CONDITIONS: Rules = {
    **dict.fromkeys(("sum", "prod"), lambda domain, _: finite(domain)),
    **dict.fromkeys(("max_over", "argmax"), _extreme("le", attained=True)),
    **dict.fromkeys(("min_over", "argmin"), _extreme("ge", attained=True)),
    "sup": _extreme("le", attained=False),
    "inf": _extreme("ge", attained=False),
}
AXIOMS = {
    "sum_nonnegative": Axiom("term by term", (A, f), lifts(A, op("sum", A, f))),
    "sum_exceeds_term": Axiom(
        "a sum of non-negative terms is at least each of them",
        (A, f, s),
        implies(op("and", finite(A), A(s), over("forall", A, lambda w: le(0, f(w)))), le(f(s), op("sum", A, f))),
    ),
    "sum_over_subset": Axiom(
        "splitting the sum",
        (A, B, f),
        implies(finite(B) & op("subset", A, B), eq(op("sum", A, f), over("sum", B, lambda w: op("ind", A(w)) * f(w)))),
    ),
    "sum_split": Axiom(
        "splitting the sum",
        (k, x, n, a),
        implies(
            op("and", INTEGERS(k), INTEGERS(x), le(k - 1, x), le(x, n)),
            eq(op("sum", op("range", k, n), a), op("sum", op("range", k, x), a) + op("sum", op("range", x + 1, n), a)),
        ),
    ),
    "sum_over_pairs": Axiom(
        "a sum over pairs is a double sum",
        (A, C, pairwise := var("pairwise", fun(p.type, REAL))),
        implies(
            finite(A) & finite(C),
            eq(
                op("sum", op("product", A, C), pairwise),
                over("sum", A, lambda u: over("sum", C, lambda v: pairwise(op("pair", u, v)))),
            ),
        ),
    ),
    **{
        f"{binder}_last_term": Axiom(
            "splitting off the last term",
            (k, n, a),
            implies(
                INTEGERS(k) & INTEGERS(n),
                eq(
                    op(binder, op("range", k, n), a),
                    op("ite", le(k, n), op(joint, op(binder, op("range", k, n - 1), a), a(n)), neutral),
                ),
            ),
        )
        for binder, joint, neutral in (("sum", "add", 0), ("prod", "mul", 1))
    },
    **{
        f"{binder}_reindex": Axiom(
            "reindexing by a bijection",
            (A, C, X, back, h),
            implies(
                over("forall", A, lambda w: C(X(w)) & eq(back(X(w)), w))
                & over("forall", C, lambda m: A(back(m)) & eq(X(back(m)), m)),
                eq(op(binder, C, h), over(binder, A, lambda w: h(X(w)))),
            ),
        )
        for binder in ("sum", "prod")
    },
    "sum_over_subsets": Axiom(
        "a subset has the last element or lacks it",
        (k, n, _of_a_set),
        implies(
            INTEGERS(k) & INTEGERS(n),
            eq(
                op("sum", op("subsets", op("range", k, n)), _of_a_set),
                op(
                    "ite",
                    le(k, n),
                    over(
                        "sum",
                        op("subsets", op("range", k, n - 1)),
                        lambda part: _of_a_set(part) + _of_a_set(op("union", part, op("listed", n))),
                    ),
                    _of_a_set(make("empty", (), INTEGERS.type)),
                ),
            ),
        ),
    ),
    "prod_congruent": Axiom(
        "factor by factor",
        (A, f, g),
        implies(over("forall", A, lambda w: eq(f(w), g(w))), eq(op("prod", A, f), op("prod", A, g))),
    ),
    "prod_monotone": Axiom(
        "factor by factor",
        (A, f, g),
        implies(
            over("forall", A, lambda w: le(0, f(w)) & le(f(w), g(w))),
            le(0, op("prod", A, f)) & le(op("prod", A, f), op("prod", A, g)),
        ),
    ),
    "prod_constant": Axiom("a product of equal factors", (A, x), eq(over("prod", A, lambda _: x), x ** card(A))),
    "prod_of_products": Axiom(
        "", (A, f, g), eq(over("prod", A, lambda w: f(w) * g(w)), op("prod", A, f) * op("prod", A, g))
    ),
    "prod_zero": Axiom("", (A, f, s), implies(op("and", finite(A), A(s), eq(f(s), 0)), eq(op("prod", A, f), 0))),
    "prod_of_exp": Axiom("laws of exp and log", (A, f), eq(over("prod", A, lambda w: exp(f(w))), exp(op("sum", A, f)))),
    "finite_maximum": Axiom(
        "the definition of max and min",
        (A, f, s),
        implies(
            finite(A) & A(s),
            op(
                "and",
                le(f(s), op("sup", A, f)),
                A(best := op("choose", op("argmax", A, f))),
                eq(f(best), op("sup", A, f)),
            ),
        ),
    ),
    "supremum": Axiom(
        "the definition of max and min",
        (A, f, s, b),
        implies(
            A(s) & over("forall", A, lambda w: le(f(w), b)),
            le(op("sup", A, f), b) & over("forall", A, lambda w: le(f(w), op("sup", A, f))),
        ),
    ),
}
