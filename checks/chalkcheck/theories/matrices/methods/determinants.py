"""Determinants: expanded where the size is a small numeral, and otherwise taken apart as the text wrote them."""

from ....kernel import normal
from ....prover.pool import Pool
from ....terms import MATRIX, Term, op, subterms, unnamed

LARGEST_EXPANDED = 3
_IDENTITY = op("identity")


def laws(pool: Pool) -> None:
    written = (part for formula in (pool.goal, *pool.search.surface) for part in subterms(formula) if part.op == "det")
    for term in [term for term in dict.fromkeys(written) if not term.loose and normal(term) in pool.terms]:
        _take_apart(pool, *term.args)
    while fresh := pool.new("determinant", "det"):
        for term in fresh:
            whole, size = term.args
            if size.op == "num" and size.value <= LARGEST_EXPANDED:
                pool.use("determinant_expanded" if size.value > 1 else "determinant_of_triangle", whole, size)
            for name in ("determinant_nonzero", "determinant_positive"):
                pool.use(name, whole, size, quiet=True)


def _take_apart(pool: Pool, whole: Term, size: Term) -> None:
    if not pool.first("determinant of", whole := unnamed(whole), size):
        return
    match whole.op, whole.args:
        case "matmul", (left, right, inner) if inner is size:
            pool.use("determinant_of_product", left, right, size)
        case "transpose", (inner,):
            pool.use("determinant_of_transpose", inner, size)
        case "scale", (factor, inner):
            pool.use("determinant_of_multiple", inner, whole, factor, size)
        case "mat_neg", (inner,):
            pool.use("determinant_of_multiple", inner, whole, -1, size)
        case "inverse", (inner, _):
            pool.use("inverse", inner, size, quiet=True)
            pool.use("determinant_of_multiple", _IDENTITY, op("matmul", inner, whole, size), 1, size, quiet=True)
            pool.use("determinant_of_product", inner, whole, size)
            _take_apart(pool, _IDENTITY, size)
        case "identity" | "lambda", _:
            pool.use("determinant_of_triangle", whole, size)
            return
        case _:
            for fact in (fact.conclusion for fact in pool.facts):
                if fact.op == "mat_eq" and fact.args[2:] == (size, size) and whole in subterms(fact):
                    pool.use("determinant_of_multiple", *fact.args[1::-1], 1, size)
                    for side in fact.args[:2]:
                        _take_apart(pool, side, size)
            return
    for part in (part for part in whole.args if part.type is MATRIX):
        _take_apart(pool, part, size)
