"""Connectives, equality, choice and induction."""

from ...terms import FALSE, INTEGERS, Term, eq, implies, le, op, over, universe
from .spelling import Axiom, P, Q, Rules, T, X, Y, inhabited, k, n, s, t, total


def _either(*parts: Term) -> Term:
    return ~op("and", *(~part for part in parts))


DEFINITIONS: Rules = {
    "or": _either,
    "implies": lambda p, q: ~(p & ~q),
    "iff": lambda p, q: eq(p, q),
    "ne": lambda a, b: ~eq(a, b),
    "exists": lambda domain, p: ~over("forall", domain, lambda x: ~p(x)),
}
VALUES: Rules = {
    "ite": lambda x, condition, f, g: op("ite", condition, f(x), g(x)),
}
CONDITIONS: Rules = {
    **total("true false not and or implies iff eq ne forall exists ite pair first second"),
    "undefined": lambda: FALSE,
    "choose": inhabited,
}
AXIOMS = {
    "counterexample": Axiom("", (P,), implies(P(op("choose", op("complement", P))), op("forall", universe(T), P))),
    "equals_for_equals": Axiom("", (P, s, t), implies(eq(s, t) & P(s), P(t))),
    "extensionality": Axiom("", (X, Y), implies(over("forall", universe(T), lambda w: eq(X(w), Y(w))), eq(X, Y))),
    "induction": Axiom(
        "induction",
        (Q, k, n),
        implies(
            op("and", INTEGERS(k), INTEGERS(n), le(k, n), Q(k))
            & over("forall", INTEGERS, lambda m: implies(le(k, m) & Q(m), Q(m + 1))),
            Q(n),
        ),
    ),
}
