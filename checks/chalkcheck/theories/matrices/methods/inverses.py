"""Showing that a matrix is invertible, and the equations that its inverse meets."""

from collections.abc import Iterator, Sequence
from itertools import product

from ....kernel import Theorem, assume, axiom, discharge, generalise, normal
from ....prover.pool import Pool
from ....terms import MATRIX, ONE, TRUE, Term, eq, num, op, subterms
from . import lemmas
from .lemmas import SizedMatrix
from .rewriting import sizes_of
from .view import View
from .words import COLUMN, COLUMN_INDEX, ROW, ROW_INDEX, as_matrix

LARGEST_WRITTEN_OUT = 4


def cancellations(view: View) -> None:
    """MM⁻¹ = M⁻¹M = I, for the inverses in focus and for each matrix that is known to be invertible."""
    pool = view.pool
    stated = [formula for formula in pool.known if formula.op == "invertible"]
    for matrix, size in dict.fromkeys(term.args for term in (*pool.each("inverse"), *stated)):
        if size.op != "num" and pool.first("inverse", matrix, size):
            claim = op("invertible", matrix, size)
            if invertible := pool.known.get(claim) or pool.prove(claim):
                pool.add(invertible, about=TRUE)
                lemma = axiom("inverse", matrix, size)
                pool.add(pool.search.solve(lemma.conclusion.args[1], [lemma, invertible]), about=TRUE)


def right_inverses(view: View) -> None:
    """A square matrix P with PQ = I is invertible, and so is Q."""
    for zero in view.zeros():
        for left, right in _factors_of_identity(view, zero):
            if view.pool.first("right inverse", left, right):
                lemma = axiom("inverse_unique", left, right, zero.rows)
                view.pool.add(view.pool.search.solve(lemma.conclusion.args[1], [lemma, *view.pool.facts]))


def _factors_of_identity(view: View, zero: SizedMatrix) -> Iterator[tuple[Term, Term]]:
    if zero.rows is not zero.columns or any(part.op == "inverse" for part in subterms(zero.entry)):
        return
    paths = view.rewriter().paths
    value = paths.read(zero.entry, sizes := sizes_of(view.alphabet, zero)) or {}
    numbers, path = max(value, default=((), ""))
    is_identity = len(value) == 2 and ((), "") in value and not sum(value.values()) and not numbers
    if is_identity and len(path) > 1 and paths.arrows[path[0]].columns == sizes[ROW]:
        left, right = (as_matrix(view.alphabet.term([paths.word(p, ROW, COLUMN)])) for p in (path[0], path[1:]))
        yield normal(left), normal(right)


def adjugates(pool: Pool) -> None:
    """The inverse of a small matrix, entry by entry."""
    for matrix, size in dict.fromkeys(term.args for term in pool.each("inverse", "invertible")):
        if size.op == "num" and 1 <= size.value <= LARGEST_WRITTEN_OUT and pool.first("adjugate", matrix, size):
            places = [num(k + 1) for k in range(int(size.value))]
            whole, entries = _determinant(matrix, places, places), []
            for row, column in product(places, places):
                minor = _determinant(
                    matrix, [k for k in places if k is not column], [k for k in places if k is not row]
                )
                here = op("ind", eq(ROW_INDEX, row) & eq(COLUMN_INDEX, column))
                entries.append(here * minor / whole * (-1) ** int(row.value + column.value))
            pool.use("inverse_unique", matrix, as_matrix(op("add", *entries)), size, quiet=True)
            pool.use("inverse", matrix, size, quiet=True)


def _determinant(matrix: Term, rows: Sequence[Term], columns: Sequence[Term]) -> Term:
    minors = (_determinant(matrix, rows[1:], [*columns[:k], *columns[k + 1 :]]) for k in range(len(rows)))
    terms = [matrix(rows[0], columns[k]) * minor * (-1) ** k for k, minor in enumerate(minors)]
    return op("add", *terms) if terms else ONE


def as_written(pool: Pool, goal: Term) -> Theorem | None:
    """That M is invertible, or that M⁻¹ = B: from MB = I, where the text has such an equation."""
    for equation in [term for term in pool.search.surface if term.op == "mat_eq"]:
        for inverse, other in (equation.args[:2], equation.args[1::-1]):
            if inverse.op == "inverse" and normal(goal) in (normal(equation), normal(op("invertible", *inverse.args))):
                lemma = axiom("inverse_unique", inverse.args[0], other, inverse.args[1])
                if product := pool.prove(lemma.conclusion.args[0]):
                    return pool.search.solve(goal, [lemma, product])
    return None


def by_null_space(pool: Pool) -> Theorem | None:
    """The goal, if it is that M is invertible, and Mv = 0 leaves only v = 0."""
    if (goal := normal(pool.goal)).op != "invertible":
        return None
    (matrix, size), v = goal.args, pool.search.fresh(MATRIX)
    null = assume(op("mat_eq", op("matmul", matrix, v, size), lemmas.ZEROS, size, 1))
    if not (zero := pool.prove(op("mat_eq", v, lemmas.ZEROS, size, 1), [null])):
        return None
    injective = generalise(discharge(zero, null.conclusion), v)
    return pool.search.solve(pool.goal, [injective, axiom("injective_invertible", matrix, size)])
