"""Lemmas about all matrices, each derived from the axioms of sums when it is first needed.

The kernel writes out a range of numerals, so an equation between vectors is no instance of one between n × d matrices.
Each lemma is therefore derived for the `columns` that it is given: 1, or the variable d.
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache, reduce
from typing import NamedTuple

from ....kernel import KernelError, Theorem, assume, axiom, discharge, generalise, instantiate, normal, solve
from ....kernel.solver import ANY_SESSION
from ....terms import MATRIX, ONE, Term, beta, eq, forall, implies, lam, le, matrix, num, op, upto, var
from .words import COLUMN_INDEX, ROW_INDEX, as_matrix

M, N = var("#M", MATRIX), var("#N", MATRIX)
n, d, c, i, j = (var(f"#lemma.{name}") for name in "ndcij")
ZEROS = op("constant_matrix", 0)

Lemma = Callable[[Term], Theorem]


class SizedMatrix(NamedTuple):
    entry: Term  # in row `ROW_INDEX` and column `COLUMN_INDEX`
    rows: Term
    columns: Term = ONE

    @property
    def whole(self) -> Term:
        return as_matrix(self.entry)

    @property
    def transposed(self) -> "SizedMatrix":
        return SizedMatrix(self.whole(COLUMN_INDEX, ROW_INDEX), self.columns, self.rows)

    @property
    def square(self) -> Term:
        return self.dot(self.whole)

    @property
    def norm(self) -> Term:
        return normal(op("sqrt", self.square))

    @property
    def is_zero(self) -> Term:
        return op("mat_eq", self.whole, ZEROS, self.rows, self.columns)

    def dot(self, other: Term) -> Term:
        return normal(op("inner", self.whole, other, self.rows, self.columns))


@lru_cache(maxsize=1 << 11)
def about(lemma: Lemma, subject: SizedMatrix, *others: Term) -> Theorem:
    """The lemma with the subject for M, and the others for its further variables."""
    if others:
        return instantiate(about(lemma, subject, *others[:-1]), others[-1])
    general = lemma(ONE if subject.columns is ONE else d)
    return reduce(instantiate, (subject.rows, subject.columns, subject.whole), general)


def _at(lemma: Lemma, columns: Term, *terms: Term) -> Theorem:
    return reduce(instantiate, (n, columns, *terms), lemma(columns))


def follows(goal: Term, *premises: Theorem) -> Theorem:
    if theorem := solve(goal, premises, 2_000_000, session=ANY_SESSION):
        return theorem
    raise KernelError("a lemma about matrices was not confirmed")


def closed(theorem: Theorem, *others: Term) -> Theorem:
    return reduce(generalise, reversed((n, d, M, *others)), theorem)


def _indices(columns: Term) -> list[tuple[Term, Term]]:
    """Each index of an entry with its range, the innermost first."""
    return [(i, upto(n))] if columns is ONE else [(j, upto(columns)), (i, upto(n))]


def _entry(a: Term, columns: Term) -> Term:
    return a(i, ONE if columns is ONE else j)


def _inside(columns: Term) -> list[Theorem]:
    return [assume(domain(index)) for index, domain in _indices(columns)]


def _everywhere(theorem: Theorem, columns: Term) -> Theorem:
    for index, domain in _indices(columns):
        theorem = generalise(discharge(theorem, domain(index)), index)
    return theorem


def _summed(
    sign: Callable[[int, Term], Term], entry: Term, columns: Term, premises: Sequence[Theorem], why: str
) -> Theorem:
    """From the sign of entry (i, j), that of the sum of all entries."""
    theorem = follows(sign(0, entry), *premises, *_inside(columns))
    for index, domain in _indices(columns):
        everywhere = generalise(discharge(theorem, domain(index)), index)
        step = axiom("sum_nonnegative", domain, lam(index, entry, why))
        entry = op("sum", domain, lam(index, entry))
        theorem = follows(sign(0, entry), everywhere, step)
    return theorem


def _inner(a: Term, b: Term, columns: Term) -> Term:
    return op("inner", a, b, n, columns)


def _norm(a: Term, columns: Term) -> Term:
    return op("norm", a, n, columns)


def _roots(columns: Term, *matrices: Term) -> list[Theorem]:
    return [t for a in matrices for t in (axiom("root", _inner(a, a, columns), num(2)), _at(squares, columns, a))]


def _zero(columns: Term) -> Term:
    return op("mat_eq", M, ZEROS, n, columns)


def _zero_entry(columns: Term) -> list[Theorem]:
    """From M = 0, what gives that entry (i, j) is 0."""
    row = forall(j, eq(M(i, j), 0), upto(columns))
    within_row = [] if columns is ONE else [discharge(instantiate(assume(row), j), row)]
    return [instantiate(assume(_zero(columns)), i), *within_row]


@cache
def multiplied(columns: Term) -> Theorem:
    """M = 0 gives ⟨M, N⟩ = 0. Each entry of LMR is such an inner product."""
    theorem = _summed(eq, _entry(M, columns) * _entry(N, columns), columns, _zero_entry(columns), "matrix algebra")
    return closed(discharge(theorem, _zero(columns)), N)


@cache
def tested(columns: Term) -> Theorem:
    """M = 0 if ⟨M, N⟩ = 0 for all N."""
    given = forall(N, eq(_inner(M, N, columns), 0))
    unit = matrix(lambda r, s: op("ind", eq(r, i) if columns is ONE else eq(r, i) & eq(s, j)))
    entry = follows(eq(_entry(M, columns), 0), instantiate(assume(given), unit), *_inside(columns))
    return closed(discharge(follows(_zero(columns), _everywhere(entry, columns)), given))


@cache
def same_table(columns: Term) -> Theorem:
    """M = 0 gives that a function sees no difference between M + N and N."""
    left, right = (op("table", a, n, columns) for a in (op("mat_add", M, N), N))
    premises = [*_zero_entry(columns), axiom("integer_gap", j - 1)]
    entries = generalise(follows(eq(left(i, j), right(i, j)), *premises), j)
    rows = generalise(follows(eq(left(i), right(i)), entries, axiom("extensionality", left(i), right(i))), i)
    return closed(discharge(follows(eq(left, right), rows, axiom("extensionality", left, right)), _zero(columns)), N)


@cache
def diagonal(_: Term) -> Theorem:
    """A diagonal M is symmetric."""
    rows = lam(i, forall(j, implies(~eq(i, j), eq(M(i, j), 0)), upto(n)))
    given = assume(op("forall", upto(n), rows))
    premises = []
    for row, column in ((i, j), (j, i)):
        premises += [instantiate(given, row), discharge(instantiate(assume(beta(rows, row)), column), beta(rows, row))]
    entry = follows(eq(M(i, j), M(j, i)), *premises, *_inside(n))
    return closed(discharge(follows(op("symmetric", M, n), _everywhere(entry, n)), given.conclusion))


@cache
def squares(columns: Term) -> Theorem:
    """0 ≤ ‖M‖²."""
    return closed(_summed(le, _entry(M, columns) ** 2, columns, [], "a squared norm is not negative"))


@cache
def definite(columns: Term) -> Theorem:
    """‖M‖² = 0 just when M = 0."""
    flat, total = eq(_inner(M, M, columns), 0), _entry(M, columns) ** 2
    sign, premises = follows(le(0, total)), [assume(flat), *_inside(columns)]
    for index, domain in _indices(columns):
        signs, terms = generalise(discharge(sign, domain(index)), index), lam(index, total, "matrix algebra")
        premises += [signs, axiom("sum_exceeds_term", domain, terms, index)]
        sign = follows(le(0, total := op("sum", domain, terms)), signs, axiom("sum_nonnegative", domain, terms))
    theorem = _everywhere(follows(eq(_entry(M, columns), 0), *premises), columns)
    return closed(follows(eq(flat, _zero(columns)), discharge(theorem, flat), _at(multiplied, columns, M, M)))


@cache
def cauchy_schwarz(columns: Term) -> Theorem:
    """|⟨M, N⟩| ≤ ‖M‖‖N‖, and its square. The gap is half of Σ (M_ij N_kl - M_kl N_ij)²."""
    cross = op("mat_sub", op("scale", _entry(M, columns), N), op("scale", _entry(N, columns), M))
    premises = [_at(squares, columns, cross)]
    gap = _summed(le, _inner(cross, cross, columns), columns, premises, "the Cauchy–Schwarz inequality")
    inner = _inner(M, N, columns)
    claim = le(op("abs", inner), _norm(M, columns) * _norm(N, columns))
    claim &= le(inner**2, _inner(M, M, columns) * _inner(N, N, columns))
    return closed(follows(claim, gap, *_roots(columns, M, N)), N)


@cache
def submultiplicative(columns: Term) -> Theorem:
    """‖MN‖² ≤ ‖M‖²‖N‖², where M has c columns, and it is the product that is n × d."""
    row, column = matrix(lambda r, _: M(i, r)), matrix(lambda r, _: N(r, ONE if columns is ONE else j))
    bound = reduce(instantiate, (c, ONE, row, column), cauchy_schwarz(ONE))
    first, mixed, second = (op("inner", *pair, c, 1) for pair in ((row, row), (row, column), (column, column)))
    return closed(_summed(le, first * second - mixed**2, columns, [bound], "the Cauchy–Schwarz inequality"), N, c)


@cache
def triangle(columns: Term) -> Theorem:
    """‖M + N‖ ≤ ‖M‖ + ‖N‖."""
    both, left, right = op("mat_add", M, N), _norm(M, columns), _norm(N, columns)
    bound = follows(le(_inner(M, N, columns), left * right), _at(cauchy_schwarz, columns, M, N))
    return closed(follows(le(_norm(both, columns), left + right), bound, *_roots(columns, M, N, both)), N)


@cache
def homogeneous(columns: Term) -> Theorem:
    """‖cM‖ = |c|‖M‖."""
    scaled = op("scale", c, M)
    claim = eq(_norm(scaled, columns), op("abs", c) * _norm(M, columns))
    return closed(follows(claim, *_roots(columns, M, scaled)), c)
