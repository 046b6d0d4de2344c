"""Vectors and matrices of any size, reasoned about as wholes.

| file | job |
|---|---|
| words.py, equations.py | reading normal forms as products of matrices, and as equations between them |
| reach.py, view.py | which goals are tried, and a pool in those terms |
| paths.py, completion.py, rewriting.py | simplifying products by the known equations |
| inverses.py, norms.py | the lemmas about inverses and about norms |
| facts.py, forms.py, functions.py | instances of facts about all vectors: of quadratic forms, and of functions |
| spectra.py | extreme eigenvalues, operator norms and powers |
| lemmas.py | their general forms, derived from the axioms of sums |

What is no product of matrices, such as a weighted sum or an expectation, is left to the theories of sums.
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ....kernel import Theorem, generalise, normal, polynomial
from ....prover.methods import Hopeless, Method
from ....prover.pool import Pool
from ....terms import MATRIX, Term, eq, op
from . import determinants, facts, forms, functions, inverses, lemmas, norms, spectra
from .equations import is_in_words, is_rewritten, zero_matrix
from .lemmas import SizedMatrix
from .norms import Vectors
from .reach import is_exhausted, is_final, is_for_matrices
from .view import View
from .words import is_about_matrices

if TYPE_CHECKING:
    from ....prover.search import Search

__all__ = ["METHODS", "is_rewritten"]

Rounds = Iterator[bool]  # adds lemmas, the likeliest first, and pauses where the goal is worth a try, thorough or not


def equation(search: "Search", goal: Term, given: Sequence[Theorem], _: int, focus: Sequence[Term]) -> Theorem | None:
    theorem = _equation(search, goal, given, focus)
    if not theorem and is_final(goal, given):
        raise Hopeless
    return theorem


def _equation(search: "Search", goal: Term, given: Sequence[Theorem], focus: Sequence[Term]) -> Theorem | None:
    """The goal, if it says that a matrix is 0. Its inner product with any other is a number, and needs no indices."""
    if not (gap := zero_matrix(normal(goal))) or not is_about_matrices(goal) or not is_in_words(gap):
        return None
    other = search.fresh(MATRIX)
    view = View.of(search, eq(op("inner", gap.whole, other, gap.rows, gap.columns), 0), given, focus)
    if theorem := _first(view, _for_equation(view)):
        return search.solve(goal, [generalise(theorem, other), lemmas.about(lemmas.tested, gap)])
    inverted = [theorem for formula, theorem in view.pool.known.items() if formula.op in ("and", "invertible")]
    view = View.of(search, goal, list(dict.fromkeys([*given, *inverted])), focus)
    return inverses.as_written(view.pool, goal) or _first(view, _by_norm(view, gap))


def attack(search: "Search", goal: Term, given: Sequence[Theorem], _: int, focus: Sequence[Term]) -> Theorem | None:
    """The goal by matrix algebra alone, which is far cheaper than the theories of sums."""
    if not is_for_matrices(goal, given if search.depth == 1 else (), focus):
        return None
    if result := search.solve(goal, given, linear=True):
        return result
    view = View.of(search, goal, given, focus)
    inverses.adjugates(pool := view.pool)
    if normal(goal).op != "invertible":
        return _first(view, _for_comparison(view))
    inverses.right_inverses(view)
    return pool.close() or inverses.as_written(pool, goal) or inverses.by_null_space(pool)


def laws(pool: Pool) -> None:
    """The cheaper of the same lemmas, for a goal that needs other theories too."""
    if is_about_matrices(*pool.each("var")):
        view = View(pool)
        _basics(view)
        norms.sums(pool)
        if pool.search.depth == 1:
            norms.kinds(pool)
        if pool.level > 1:
            _inequalities(view)
        view.rewrite()


def _first(view: View, rounds: Rounds) -> Theorem | None:
    return next(filter(None, (view.close(thorough=thorough) for thorough in rounds)), None)


def _for_equation(view: View) -> Rounds:
    inverses.cancellations(view)
    facts.members(view)
    facts.diagonals(view)
    yield False
    inverses.right_inverses(view)
    inverses.cancellations(view)
    view.rewrite()
    view.admit(sharing=True)
    norms.non_zero(view)
    yield True


def _by_norm(view: View, vector: SizedMatrix) -> Rounds:
    """A vector is 0 if its norm is, or a definite form at it."""
    norms.definite(view, vector)
    forms.forms_at(view, vector)
    if len(polynomial(vector.entry)) <= 2:
        forms.products(view, [vector])
    functions.instances(view)
    view.admit(sharing=True)
    (vectors := Vectors(view)).signs()
    vectors.polarised()
    yield True


def _for_comparison(view: View) -> Rounds:
    inverses.cancellations(view)
    facts.members(view)
    functions.equal_points(view)
    functions.instances(view)
    view.rewrite()
    Vectors(view).signs()
    yield False
    view.admit(sharing=True)
    _basics(view)
    yield True
    view.admit(sharing=False)
    _basics(view)
    _inequalities(view)
    yield True
    forms.products(view, forms.unknowns(view))
    norms.non_zero(view)
    forms.instances(view, bold=True)
    functions.instances(view, bold=True)
    norms.images(view)
    view.rewrite()
    vectors = Vectors(view)
    vectors.signs()
    vectors.polarised()
    vectors.distances()
    yield True
    vectors.cauchy_schwarz(written=False)
    yield True


def _basics(view: View) -> None:
    inverses.right_inverses(view)
    inverses.cancellations(view)
    facts.members(view)
    facts.diagonals(view)
    forms.instances(view)
    forms.weighted(view.pool)
    functions.equal_points(view)
    functions.instances(view)
    norms.non_zero(view)
    view.rewrite()
    Vectors(view).signs()


def _inequalities(view: View) -> None:
    vectors = Vectors(view)
    vectors.triangles()
    vectors.factors()
    norms.sums(view.pool)
    vectors.polarised()
    vectors.cauchy_schwarz(written=True)


METHODS = (
    Method("is costly", 10, is_about_matrices),
    Method("universal", 10, equation),
    Method("atom", 8, spectra.by_vectors),
    Method("universal", 8, spectra.by_vectors),
    Method("atom", 10, attack),
    Method("lemmas 1", 30, laws),
    Method("lemmas 1", 35, determinants.laws, frozenset(("det",))),
    Method("is exhausted", 10, is_exhausted),
)
