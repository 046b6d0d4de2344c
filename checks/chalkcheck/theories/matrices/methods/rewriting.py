"""Simplifying a number such as xᵀABy or tr(AB) by the known equations between matrices, with the lemmas that say so."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache

from ....kernel import Theorem
from ....terms import ONE, Term, conjunction, eq, num, op
from . import lemmas
from .completion import MOST_STEPS, Rules, Use, WordEquation
from .lemmas import SizedMatrix
from .paths import Arrow, Paths, Sum, add, times
from .words import COLUMN, ROW, UNIT, Alphabet, as_matrix

_ONE = Fraction(1)
COMPLETION = 4000  # its budget, in terms that are multiplied


def sizes_of(alphabet: Alphabet, matrix: SizedMatrix) -> dict[int, int]:
    rows = {ROW: alphabet.size(matrix.rows)}
    return rows if matrix.columns is ONE else {**rows, COLUMN: alphabet.size(matrix.columns)}


class MatrixRewriter:
    """`zeros` are the matrices that are known to be 0."""

    def __init__(self, alphabet: Alphabet, zeros: Sequence[SizedMatrix], ranges: Mapping[Term, Term]) -> None:
        self.paths = Paths(alphabet, ranges)
        self._marks: dict[str, SizedMatrix] = {}
        self.rules = Rules(self.paths, [equation for matrix in zeros if (equation := self._equation(matrix))])
        self._rule_for = cache(self._find_rule)

    def _equation(self, matrix: SizedMatrix) -> WordEquation | None:
        sizes = sizes_of(self.paths.alphabet, matrix)
        if not (value := self.paths.read(matrix.entry, sizes)):
            return None
        letter = self.paths.alphabet.letter(matrix.entry, 0)
        self._marks[mark := self.paths.character(Arrow(letter, sizes[ROW], sizes.get(COLUMN, UNIT)))] = matrix
        return WordEquation(value, {((), mark): _ONE})

    def complete(self) -> None:
        self.rules.complete(COMPLETION)
        self._rule_for.cache_clear()

    def _closed(self, total: Sum, size: int) -> Sum:
        result: Sum = {}
        for monomial, coefficient in total.items():
            add(result, self.paths.closed(monomial, size), coefficient)
        return result

    def _find_rule(self, number: str) -> WordEquation | None:
        """A relation that gives a closed path by shorter ones. Each way to write it may allow other rules."""
        own, rank = (((number, 1),), ""), self.rules.rank
        for turn in self.paths.turns(number):
            size = self.paths.arrows[turn[0]].rows
            value: Sum = {((), turn): -_ONE}
            uses = self.rules.reduce(value)
            reached = [self.paths.closed(((), path), size)[0] for _, path in value] if uses else []
            if not uses or any(rank(other) > rank(number) for found in reached for other, _ in found):
                continue
            add(value := self._closed(value, size), own, _ONE)
            if own in value and all(number not in dict(monomial[0]) for monomial in value if monomial != own):
                return WordEquation(value, self._closed(self.rules.total(uses, proof=True), size))
        return None

    def _reduce(self, value: Sum) -> list[Use]:
        uses: list[Use] = []
        while len(uses) < MOST_STEPS:
            paths = (
                (number, m) for m in value for number, power in m[0] if power > 0 and number not in self.paths.atoms
            )
            if not (found := [place for place in paths if self._rule_for(place[0])]):
                break
            number, monomial = max(found, key=lambda place: self.rules.rank(place[0]))
            if rule := self._rule_for(number):
                size = -value[monomial] / rule.value[((number, 1),), ""]
                uses.append(Use(rule, size, times(monomial[0], [(number, -1)])))
                for part, coefficient in self.rules.total(uses[-1:], proof=False).items():
                    add(value, part, coefficient)
        return uses

    def simplified(self, number: Term) -> WordEquation:
        """The number in its simplest form, and the proof that the two differ by nothing."""
        uses = self._reduce(value := self.paths.read(number, {}) or {})
        return WordEquation(value, self.rules.total(uses, proof=True))

    def relations(self) -> Iterator[WordEquation]:
        """Numbers that are 0 though no rule shows it."""
        for relation in self.rules.about_numbers:
            value, proof = (self._closed(side, UNIT) for side in relation)
            uses = [Use(WordEquation({}, proof)), *self._reduce(value)]
            if value:
                yield WordEquation(value, self.rules.total(uses, proof=True))

    def condition(self, proof: Sum) -> Term:
        """That the proof divides by no 0."""
        divisors = dict.fromkeys((number, 1) for numbers, _ in proof for number, power in numbers if power < 0)
        return conjunction(~eq(divisor, 0) for divisor in self.paths.factors(tuple(divisors)))

    def lemmas(self, proof: Sum) -> list[Theorem]:
        """For each equation E = 0, that ⟨E, N⟩ = 0, where N gathers all that stands around its mark."""
        weights: dict[str, list[Term]] = defaultdict(list)
        for (numbers, _), size in proof.items():
            closed = (number for number, _ in numbers if number not in self.paths.atoms)
            turns = ((number, turn) for number in closed for turn in self.paths.turns(number))
            number, turn, mark = next((n, turn, mark) for n, turn in turns for mark in turn if mark in self._marks)
            left, _, right = turn.partition(mark)
            if self.paths.is_number(turn):
                words = [self.paths.word(left, end=ROW), *([self.paths.word(right, COLUMN)] if right else [])]
            else:
                words = [self.paths.word(right + left, COLUMN, ROW)]
            others = self.paths.factors(times(numbers, [(number, -1)]))
            weights[mark].append(op("mul", num(size), *others, self.paths.alphabet.term(words)))
        return [
            lemmas.about(lemmas.multiplied, self._marks[mark], as_matrix(op("add", *terms)))
            for mark, terms in weights.items()
        ]
