"""Inequalities between the vectors in focus: squared norms, Cauchy–Schwarz, the triangle inequality."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, islice, permutations

from ....kernel import normal, polynomial
from ....kernel.polynomial import Monomial, as_term, value_of
from ....kernel.sums import BoundIndex
from ....prover.pool import Pool
from ....terms import ONE, REAL, ZERO, Term, beta, num, op
from ...sums.methods.networks import conjecture_lift, size_of
from . import lemmas
from .equations import zero_matrix
from .lemmas import SizedMatrix
from .view import View
from .words import (
    COLUMN,
    COLUMN_INDEX,
    IDENTITY,
    ROW,
    ROW_INDEX,
    UNIT,
    Alphabet,
    Word,
    as_matrix,
    is_running,
    matrices_in,
    reverse,
    turns,
)

MOST_VECTORS = 8


def _written_products(term: Term) -> Iterator[tuple[SizedMatrix, SizedMatrix]]:
    """The two vectors or matrices of which a sum, as written, is the inner product."""
    sizes: list[Term] = []
    for index in (ROW_INDEX, COLUMN_INDEX):
        if term.op == "sum" and term.args[0].op == "range" and term.args[0].args[0] is ONE:
            sizes.append(normal(term.args[0].args[1]))
            term = beta(term.args[1], index)
            term = term.args[0] if term.op == "add" and len(term.args) == 1 else term
    factors = (term.args[0],) * 2 if term.op == "pow" and term.args[1] is num(2) else term.args
    is_product = term.op in ("pow", "mul") and len(factors) == 2 and all(map(is_running, factors))
    if sizes and is_product and not any(map(is_running, sizes)):
        yield SizedMatrix(normal(factors[0]), *sizes), SizedMatrix(normal(factors[1]), *sizes)


def _half(alphabet: Alphabet, word: Word) -> SizedMatrix | None:
    """The vector or matrix whose squared norm the word is."""
    middle = len(word) // 2
    for turn in turns(word) if middle % 2 == 0 else ():
        if turn == reverse(turn):
            end, *columns = (COLUMN, alphabet.sizes[turn[0]]) if turn[0] >= 0 else (turn[0],)
            entry = alphabet.term([(ROW, *turn[middle + 1 : -1], end)])
            return SizedMatrix(normal(entry), alphabet.sizes[turn[middle]], *columns)
    return None


class Vectors:
    """Those whose squared norms are in focus, the written ones first."""

    def __init__(self, view: View) -> None:
        self.view, self.pool = view, view.pool
        written = [term for term in self.pool.written if term.op == "sum"]
        pairs = [pair for term in written for pair in _written_products(term)]
        words = [word for word in view.words() if word[1] != IDENTITY]
        found = [left for left, right in pairs if left == right]
        found += filter(None, (_half(view.alphabet, word) for word in words))
        found += [side for pair in pairs for side in pair if self._in_focus(side.square)]
        by_square = {vector.square: vector for vector in reversed(found)}
        self.all = list(dict.fromkeys(by_square[vector.square] for vector in found))
        self.products = {normal(signed) for term in written for signed in (term, -term)}

    def _in_focus(self, number: Term) -> bool:
        return all(atom in self.pool.terms for monomial in polynomial(number) for atom in monomial if atom.op == "sum")

    def signs(self) -> None:
        for vector in self.all:
            if self.pool.first("square", vector):
                self.view.state(lemmas.about(lemmas.squares, vector))

    def _alike(self) -> Iterator[tuple[SizedMatrix, SizedMatrix]]:
        """The pairs of one shape, those of written vectors first."""
        for place, right in enumerate(self.all[:MOST_VECTORS]):
            yield from ((left, right) for left in self.all[:place] if left[1:] == right[1:])

    def _pairs(self) -> Iterator[tuple[SizedMatrix, SizedMatrix]]:
        return ((left, right) for left, right in self._alike() if self._in_focus(left.dot(right.whole)))

    def _is_written(self, left: SizedMatrix, right: SizedMatrix) -> bool:
        """Whether the text has their inner product, or both their norms."""
        return left.dot(right.whole) in self.products or {left.norm, right.norm} <= self.pool.terms.keys()

    def polarised(self) -> None:
        """2|⟨u, v⟩| ≤ ‖u‖² + ‖v‖², which needs no multiplying."""
        for left, right in islice(self._pairs(), 6):
            for entry in (left.entry + right.entry, left.entry - right.entry):
                if self.pool.first("square", entry):
                    self.view.state(lemmas.about(lemmas.squares, left._replace(entry=entry)))

    def distances(self) -> None:
        """An equation may account for the inner product of two vectors, even if it is not in focus."""
        for left, right in islice(self._alike(), 3 if self.view.zeros() else 0):
            if self.pool.first("square", entry := left.entry - right.entry):
                self.view.state(lemmas.about(lemmas.squares, left._replace(entry=entry)))

    def cauchy_schwarz(self, *, written: bool) -> None:
        """If `written`, only for the pairs that the text has."""
        pairs = (pair for pair in self._pairs() if not written or self._is_written(*pair))
        for left, right in islice(pairs, 4):
            if self.pool.first("cauchy", left, right):
                lemma = lemmas.about(lemmas.cauchy_schwarz, left, as_matrix(right.entry))
                self.view.state(lemma, left.norm * right.norm)

    def factors(self) -> None:
        """Bound the norm of a product by those of its factors."""
        for left, right in permutations(self.all[:MOST_VECTORS], 2):
            for first in dict.fromkeys((left, left.transposed)) if left.columns is not ONE else ():
                for second in (right,) if right.columns is ONE else (right, right.transposed):
                    entry = op("entry", op("matmul", first.whole, second.whole, second.rows), ROW_INDEX, COLUMN_INDEX)
                    whole = SizedMatrix(entry, first.rows, second.columns)
                    if first.columns is second.rows and self._in_focus(whole.square):
                        subject = whole._replace(entry=first.entry)
                        self.view.state(lemmas.about(lemmas.submultiplicative, subject, second.whole, second.rows))

    def triangles(self) -> None:
        """Bound each norm by those of the vectors that it is a combination of."""
        normed = [vector for vector in self.all if vector.norm in self.pool.terms][:MOST_VECTORS]
        for whole in normed:
            others = [vector for vector in normed if vector is not whole and vector[1:] == whole[1:]]
            subsets = (subset for size in (1, 2, 3) for subset in combinations(others, size))
            found = ((parts, sizes) for parts in subsets if (sizes := _coefficients(whole, parts)))
            for parts, sizes in islice(found, 3):
                if self.pool.first("triangle", whole, parts):
                    self._combine(parts, sizes)

    def _combine(self, parts: Sequence[SizedMatrix], sizes: Sequence[Term]) -> None:
        so_far = None
        for part, size in zip(parts, sizes, strict=True):
            if normal(size * size) is not ONE:
                self.view.state(lemmas.about(lemmas.homogeneous, part, size))
            if so_far:
                self.view.state(lemmas.about(lemmas.triangle, so_far, as_matrix(size * part.entry)))
            so_far = part._replace(entry=size * part.entry + (so_far.entry if so_far else ZERO))


def images(view: View) -> None:
    """For xᵀPx, bring ‖Px‖² into focus, where an equation such as P² = P may relate the two."""
    for word in view.words() if any(zero.columns is not ONE for zero in view.zeros()) else ():
        if len(word) == 7 and word[0] == word[-1] == UNIT and word[1] == word[-2] ^ 1:
            view.pool.mention(view.alphabet.term([(*reverse(word[2:]), *word[3:])]))


def sums(pool: Pool) -> None:
    """For S = Σ v_i: ‖S‖ ≤ Σ‖v_i‖, as ‖S‖² = Σ⟨v_i, S⟩; and Jensen's inequality for ‖S‖², as Σ‖n v_i - S‖² ≥ 0."""
    for norm in [term for term in pool.search.surface if term.op == "norm"]:
        whole, *sizes = norm.args
        total = whole.args[1] if whole.op == "scale" else whole
        is_open = total.op == "mat_sum" and pool.search.depth <= 2  # deeper goals are the terms of these very sums
        if not is_open or not total.free <= pool.terms.keys() or not pool.first("triangle", norm):
            continue
        binder = BoundIndex("sum", total.args[0], pool.search.fresh(total.args[0].type.args[0]))
        part = beta(total.args[1], binder.index)
        if normal(norm) in pool.terms:
            length = op("norm", part, *sizes)
            conjecture_lift(pool, [binder], length)
            slack = length * norm - op("inner", part, whole, *sizes)
            conjecture_lift(pool, [binder], slack, quiet=True, why="the triangle inequality")
        else:
            gap = op("mat_sub", op("scale", size_of(binder.domain), part), total)
            conjecture_lift(pool, [binder], op("inner", gap, gap, *sizes), why="Jensen's inequality")


def kinds(pool: Pool) -> None:
    """How a vector's 1-norm and its largest entry compare with its length, and bound a product.

    Each is a sum of non-negative terms."""
    for norm in [term for term in pool.search.surface if term.op in ("norm_1", "norm_inf") and term.args[2] is ONE]:
        if normal(norm) in pool.terms and pool.first("kinds", norm):
            vector, size, _ = norm.args
            binder = BoundIndex("sum", op("range", 1, size), pool.search.fresh(REAL))
            entry = op("abs", signed := vector(binder.index, ONE))
            if norm.op == "norm_1":
                bodies = [entry, entry * (norm - entry), (size * entry - norm) ** 2]
            else:
                bodies = [norm, norm - entry, norm**2 - entry**2]
                bodies += [
                    op("abs", other(binder.index, ONE)) * norm + other(binder.index, ONE) * signed * sign
                    for other in (t.args[0] for t in pool.search.surface if t.op == "norm_1" and t.args[1] is size)
                    for sign in ((1, -1) if other is not vector else ())
                ]
            for body in bodies:
                conjecture_lift(pool, [binder], body, why="comparing norms entry by entry")


def non_zero(view: View) -> None:
    """A vector that may differ from 0 then has a positive norm."""
    pool = view.pool
    stated = [formula.args[0] for formula in pool.known if formula.op == "not"]
    for formula in [*pool.denied, *(fact for fact in stated if any(map(pool.terms.__contains__, matrices_in(fact))))]:
        if formula not in pool.known and (vector := zero_matrix(formula)):
            definite(view, vector)


def definite(view: View, vector: SizedMatrix) -> None:
    if view.pool.first("definite", vector):
        view.state(lemmas.about(lemmas.definite, vector), vector.square)
        view.state(lemmas.about(lemmas.squares, vector))


def by_direction(entry: Term) -> dict[Monomial, Term]:
    """An entry as numbers times what depends on the row and the column."""
    found: dict[Monomial, dict[Monomial, Fraction]] = {}
    for monomial, size in polynomial(entry).items():
        fixed = tuple(atom for atom in monomial if not is_running(atom))
        found.setdefault(tuple(filter(is_running, monomial)), {})[fixed] = size
    return {direction: as_term(size) for direction, size in found.items()}


def _coefficients(whole: SizedMatrix, parts: Sequence[SizedMatrix]) -> list[Term] | None:
    """The numbers, none 0, that combine the parts into the whole. A direction that one part alone has gives its own."""
    rest, sizes = whole.entry, {}
    waiting = {part: by_direction(part.entry) for part in parts}
    while waiting:
        alone = (
            (part, direction, size)
            for part, own in waiting.items()
            for direction, size in own.items()
            if value_of(polynomial(size)) and sum(direction in other for other in waiting.values()) == 1
        )
        if not (found := next(alone, None)) or found[1] not in (left := by_direction(rest)):
            return None
        part, direction, size = found
        sizes[part] = normal(left[direction] / size)
        rest = normal(rest - sizes[part] * part.entry)
        del waiting[part]
    return [sizes[part] for part in parts] if rest is ZERO else None
