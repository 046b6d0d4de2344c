"""What the prover can do in the theory of numbers."""

from ....prover.methods import Method
from ....prover.pool import Pool
from . import arithmetic, binomials, cancelling, contraction, exponentials, logarithms, multiples, squares, tangents

METHODS = (
    Method("atom", 2, logarithms.by_laws),
    Method("statement", 8, contraction.unrolled),
    Method("atom", 13, cancelling.term_by_term),
    Method("atom", 12, cancelling.without_common_factor),
    Method("plain", 10, arithmetic.definitions),
    Method("lemmas 1", 170, exponentials.laws),
    Method("lemmas 1", 180, squares.signs),
    Method("lemmas 1", 220, arithmetic.unrounded),
    Method("lemmas 1", 270, binomials.laws),
    Method("lemmas 2", 10, exponentials.expansions),
    Method("lemmas 2", 20, arithmetic.integers),
    Method("lemmas 2", 40, squares.cauchy_schwarz),
    Method("lemmas 2", 50, squares.factors),
    Method("lemmas 2", 80, tangents.logarithms),
    Method("lemmas 3", 10, tangents.curvature),
    Method("last 1", 10, Pool.without_logarithms),
    Method("round", 10, multiples.close_linearly),
)
