"""Matrices, as their entry functions."""

from ...terms import (
    INTEGERS,
    ONE,
    REAL,
    TRUE,
    ZERO,
    Term,
    entrywise,
    eq,
    function,
    implies,
    le,
    lt,
    matrix,
    op,
    over,
    universe,
    upto,
)
from .spelling import IDENTITY, Axiom, M, N, Rules, finite, k, n, natural, total, x

_ZEROS = op("constant_matrix", 0)


def _form(a: Term, size: Term, v: Term) -> Term:
    return entrywise("sum", size, size, lambda i, j: v(i, ONE) * a(i, j) * v(j, ONE))


def _definite(a: Term, size: Term) -> Term:
    return over("forall", universe(a.type), lambda v: op("mat_eq", v, _ZEROS, size, 1) | lt(0, _form(a, size, v)))


def _det(a: Term) -> Term:
    return op("det", a, n)


def _inverts(inner: Term) -> Term:
    return op("mat_eq", op("matmul", M, inner, n), IDENTITY, n, n) & op(
        "mat_eq", op("matmul", inner, M, n), IDENTITY, n, n
    )


def _to_the(exponent: Term) -> Term:
    return op("mat_power", M, exponent, n)


_inverse = op("inverse", M, n)  # 0 outside its n × n entries
_top, _room = op("top_form", M, n), op("mat_sub", op("scale", x, IDENTITY), M)

DEFINITIONS: Rules = {
    "entry": lambda a, i, j: a(i, j),
    "constant_matrix": lambda c: matrix(lambda i, j: c),
    "identity": lambda: matrix(lambda i, j: op("ind", eq(i, j))),
    "mat_add": lambda a, b: matrix(lambda i, j: a(i, j) + b(i, j)),
    "mat_sub": lambda a, b: matrix(lambda i, j: a(i, j) - b(i, j)),
    "mat_neg": lambda a: matrix(lambda i, j: -a(i, j)),
    "transpose": lambda a: matrix(lambda i, j: a(j, i)),
    "scale": lambda c, a: matrix(lambda i, j: c * a(i, j)),
    "matmul": lambda a, b, size: matrix(lambda i, j: over("sum", upto(size), lambda k: a(i, k) * b(k, j))),
    "stacked": lambda a, b, n: matrix(lambda i, j: op("ite", le(i, n), a(i, j), b(i - n, j))),
    "beside": lambda a, b, d: matrix(lambda i, j: op("ite", le(j, d), a(i, j), b(i, j - d))),
    "top_eigenvalue": lambda a, size: op("top_form", a, size),
    "bottom_eigenvalue": lambda a, size: -op("top_form", op("mat_neg", a), size),
    "spectral_norm": lambda a, n, d: op("sqrt", op("top_form", op("matmul", op("transpose", a), a, n), d)),
    "mat_sum": lambda domain, f: matrix(lambda i, j: over("sum", domain, lambda x: f(x, i, j))),
    "mat_expect": lambda law, f: matrix(lambda i, j: over("expect", law, lambda w: f(w, i, j))),
    "trace": lambda a, size: over("sum", upto(size), lambda i: a(i, i)),
    "inner": lambda a, b, n, d: entrywise("sum", n, d, lambda i, j: a(i, j) * b(i, j)),
    "norm": lambda a, n, d: op("sqrt", entrywise("sum", n, d, lambda i, j: a(i, j) ** 2)),
    "norm_1": lambda a, n, d: entrywise("sum", n, d, lambda i, j: op("abs", a(i, j))),
    "norm_inf": lambda a, n, d: entrywise("sup", n, d, lambda i, j: op("abs", a(i, j))),
    "mat_eq": lambda a, b, n, d: entrywise("forall", n, d, lambda i, j: eq(a(i, j), b(i, j))),
    "symmetric": lambda a, size: op("mat_eq", a, op("transpose", a), size, size),
    "semidefinite": lambda a, size: over("forall", universe(a.type), lambda v: le(0, _form(a, size, v))),
    "definite": _definite,
}
VALUES: Rules = {
    "matrices": lambda x, n, d: TRUE,
    "table": lambda i, a, n, d: function(REAL, lambda j: op("ite", upto(n)(i) & upto(d)(j), a(i, j), ZERO)),
}
CONDITIONS: Rules = {
    **total("matrices table entry constant_matrix identity mat_add mat_sub mat_neg transpose scale matmul"),
    **total("mat_expect trace det inner norm norm_1 norm_inf mat_eq symmetric invertible semidefinite definite"),
    **total("stacked beside rank top_form spectral_norm"),
    **dict.fromkeys(("top_eigenvalue", "bottom_eigenvalue"), lambda a, size: op("symmetric", a, size)),
    "mat_power": lambda _, exponent, size: op("member", exponent, INTEGERS) & le(0, exponent),
    "mat_sum": lambda domain, _: finite(domain),
    "inverse": lambda a, size: op("invertible", a, size),
}
AXIOMS = {
    "inverse": Axiom("a matrix cancels its inverse", (M, n), implies(op("invertible", M, n), _inverts(_inverse))),
    "inverse_unique": Axiom(
        "the inverse is unique",
        (M, N, n),
        implies(
            op("mat_eq", op("matmul", M, N, n), IDENTITY, n, n),
            op("invertible", M, n) & op("mat_eq", _inverse, N, n, n),
        ),
    ),
    "rayleigh": Axiom(
        "the Rayleigh quotient",
        (M, x, n),
        implies(
            natural(n - 1),
            eq(le(_top, x), op("semidefinite", _room, n)) & eq(lt(_top, x), op("definite", _room, n)),
        ),
    ),
    "matrix_power": Axiom(
        "the powers of a matrix",
        (M, k, n),
        implies(
            natural(k),
            op("mat_eq", _to_the(ZERO), IDENTITY, n, n)
            & op("mat_eq", _to_the(k + 1), op("matmul", M, _to_the(k), n), n, n)
            & op("mat_eq", _to_the(k + 1), op("matmul", _to_the(k), M, n), n, n),
        ),
    ),
    "determinant_of_product": Axiom(
        "the determinant of a product", (M, N, n), eq(_det(op("matmul", M, N, n)), _det(M) * _det(N))
    ),
    "determinant_of_transpose": Axiom("laws of determinants", (M, n), eq(_det(op("transpose", M)), _det(M))),
    "determinant_of_multiple": Axiom(
        "laws of determinants",
        (M, N, x, n),
        implies(natural(n) & op("mat_eq", N, op("scale", x, M), n, n), eq(_det(N), x**n * _det(M))),
    ),
    "determinant_of_triangle": Axiom(
        "the determinant of a triangular matrix",
        (M, n),
        implies(
            entrywise("forall", n, n, lambda i, j: implies(lt(j, i), eq(M(i, j), 0))),
            eq(_det(M), over("prod", upto(n), lambda i: M(i, i))),
        ),
    ),
    "determinant_expanded": Axiom(
        "expanding the determinant",
        (M, n),
        implies(
            natural(n - 1),
            eq(
                _det(M),
                over(
                    "sum",
                    upto(n),
                    lambda m: (
                        (-ONE) ** (m + 1)
                        * M(ONE, m)
                        * op("det", matrix(lambda i, j: M(i + 1, j + op("ind", le(m, j)))), n - 1)
                    ),
                ),
            ),
        ),
    ),
    "determinant_nonzero": Axiom(
        "a matrix is invertible just if its determinant is not 0", (M, n), eq(op("invertible", M, n), ~eq(_det(M), 0))
    ),
    "determinant_positive": Axiom(
        "a positive definite matrix has a positive determinant", (M, n), implies(op("definite", M, n), lt(0, _det(M)))
    ),
    "injective_invertible": Axiom(
        "a square matrix with no null vector is invertible",
        (M, n),
        implies(
            over(
                "forall",
                op("matrices", n, 1),
                lambda v: implies(op("mat_eq", op("matmul", M, v, n), _ZEROS, n, 1), op("mat_eq", v, _ZEROS, n, 1)),
            ),
            op("invertible", M, n),
        ),
    ),
}
