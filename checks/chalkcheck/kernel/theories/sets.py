"""Sets, and the sizes of finite ones."""

from ...terms import FALSE, INTEGERS, ONE, TRUE, Term, eq, implies, le, lt, make, op, over
from .spelling import A, Axiom, B, C, Rules, X, card, finite, k, n, natural, sets, total


def _undefined_like(term: Term) -> Term:
    return make("undefined", (), term.type)


DEFINITIONS: Rules = {
    "member": lambda x, domain: domain(x),
    "subset": lambda a, b: op("forall", a, b),
    "card": lambda domain: over("sum", domain, lambda _: ONE),
}
VALUES: Rules = {
    "universe": lambda x: TRUE,
    "empty": lambda x: FALSE,
    "range": lambda x, a, b: op("and", INTEGERS(x), le(a, x), le(x, b)),
    "interval_cc": lambda x, a, b: le(a, x) & le(x, b),
    "interval_co": lambda x, a, b: le(a, x) & lt(x, b),
    "interval_oc": lambda x, a, b: lt(a, x) & le(x, b),
    "interval_oo": lambda x, a, b: lt(a, x) & lt(x, b),
    "listed": lambda x, *members: op("or", *(eq(x, member) for member in members)),
    "filter": lambda x, a, b: a(x) & b(x),
    "inter": lambda x, a, b: a(x) & b(x),
    "union": lambda x, a, b: a(x) | b(x),
    "diff": lambda x, a, b: a(x) & ~b(x),
    "complement": lambda x, a: ~a(x),
    "big_union": lambda x, indices, sets: over("exists", indices, lambda i: sets(i, x)),
    "big_inter": lambda x, indices, sets: over("forall", indices, lambda i: sets(i, x)),
    "image": lambda x, indices, f: over("exists", indices, lambda i: eq(x, f(i))),
    "product": lambda x, a, b: a(op("first", x)) & b(op("second", x)),
    "subsets": lambda x, a: op("subset", x, a),
    "maps": lambda f, a, b: over("forall", a, lambda x: b(f(x))),
    "tables": lambda f, a, b: op("maps", a, b)(f) & eq(f, op("restrict", a, f)),
    "restrict": lambda x, a, f: op("ite", a(x), f(x), _undefined_like(f(x))),
}
CONDITIONS: Rules = {
    **total("member subset universe empty integers range interval_cc interval_co interval_oc interval_oo listed"),
    **total("filter union inter diff complement big_union big_inter image product subsets maps tables restrict"),
    **total("finite"),
    "card": finite,
}
AXIOMS = {
    "finite_subset": Axiom("", (A, B), implies(finite(B) & op("subset", A, B), finite(A))),
    "finite_union": Axiom("", (A, B), implies(finite(A) & finite(B), finite(op("union", A, B)))),
    "finite_big_union": Axiom(
        "",
        (C, sets),
        implies(finite(C) & over("forall", C, lambda m: finite(sets(m))), finite(op("big_union", C, sets))),
    ),
    "finite_image": Axiom(
        "counting", (A, X), implies(finite(A), finite(op("image", A, X)) & le(card(op("image", A, X)), card(A)))
    ),
    "finite_product": Axiom(
        "counting",
        (A, C),
        implies(finite(A) & finite(C), finite(op("product", A, C)) & eq(card(op("product", A, C)), card(A) * card(C))),
    ),
    "finite_tables": Axiom(
        "counting functions",
        (A, C),
        implies(finite(A) & finite(C), finite(op("tables", A, C)) & eq(card(op("tables", A, C)), card(C) ** card(A))),
    ),
    "finite_subsets": Axiom(
        "counting subsets",
        (A,),
        implies(finite(A), finite(op("subsets", A)) & eq(card(op("subsets", A)), op("pow", 2, card(A)))),
    ),
    "card_natural": Axiom("", (A,), natural(card(A))),
    "card_range": Axiom(
        "", (k, n), implies(INTEGERS(k) & INTEGERS(n), eq(card(op("range", k, n)), op("ite", le(k, n), n - k + 1, 0)))
    ),
}
