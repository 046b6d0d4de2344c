"""Formulas in normal form, read as equations between vectors or matrices."""

from functools import lru_cache

from ....kernel import normal
from ....prover.matching import solve_for
from ....terms import INTEGERS, REAL, ZERO, Term, beta, le
from .lemmas import SizedMatrix
from .paths import Paths
from .rewriting import sizes_of
from .words import COLUMN_INDEX, ROW_INDEX, Alphabet, is_about_matrices, is_running


@lru_cache(maxsize=1 << 10)
def zero_matrix(formula: Term) -> SizedMatrix | None:
    """The matrix that a formula in normal form says is 0, if that is what it says."""
    sizes = []
    for index in (ROW_INDEX, COLUMN_INDEX):
        if formula.op != "forall" or formula.args[0].type.args[0] is not REAL:
            break
        body = normal(beta(formula.args[1], index))
        parts = set(body.args[0].args) if body.op == "not" and body.args[0].op == "and" else set()
        rest = sorted(parts - {INTEGERS(index), normal(le(1, index))}, key=lambda part: part.op)
        if len(parts) != 4 or [part.op for part in rest] != ["le", "not"]:
            return None
        if not (size := solve_for(rest[0].args[0], index, ZERO)) or is_running(size):
            return None
        sizes.append(size)
        formula = rest[1].args[0]
    return (
        SizedMatrix(formula.args[0], *sizes) if sizes and formula.op == "eq" and formula.args[0].type is REAL else None
    )


@lru_cache(maxsize=1 << 10)
def is_in_words(matrix: SizedMatrix) -> bool:
    alphabet = Alphabet()
    return Paths(alphabet, {}).read(matrix.entry, sizes_of(alphabet, matrix)) is not None


@lru_cache(maxsize=1 << 12)
def is_rewritten(atom: Term, formula: Term) -> bool:
    """Whether the atom is a word and the formula an equation between words, so that lifting has nothing to add."""
    matrix = zero_matrix(formula)
    return bool(matrix and is_about_matrices(formula) and is_in_words(matrix) and Alphabet().word(atom))
