"""Polynomials in matrices, which do not commute, with numbers for coefficients.

A path is a product of matrices, as a string with one character for each; the identity is the empty string. Vectors are
matrices of one column, and an entry is a product with unit vectors. A number is one character too, or a closed path:
one that runs from a row vector to a column vector, or that is traced.
"""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from ....kernel import polynomial
from ....terms import ONE, Term, num, op
from .words import COLUMN, IDENTITY, ROW, UNIT, Alphabet, Word, is_running, reverse

Numbers = tuple[tuple[str, int], ...]  # a product, with exponents that may be negative
Monomial = tuple[Numbers, str]
Sum = dict[Monomial, Fraction]


class Arrow(NamedTuple):
    """A letter of a word, between its joints."""

    letter: int
    rows: int
    columns: int


def times(left: Numbers, right: Iterable[tuple[str, int]]) -> Numbers:
    if not right:
        return left
    powers = dict(left)
    for number, exponent in right:
        powers[number] = powers.get(number, 0) + exponent
    return tuple(sorted(pair for pair in powers.items() if pair[1]))


def add(total: Sum, monomial: Monomial, size: Fraction) -> None:
    if monomial in total and not (size := size + total[monomial]):
        del total[monomial]
    else:
        total[monomial] = size


class Paths:
    """`ranges` gives the size that each fixed index runs up to, where that is known."""

    def __init__(self, alphabet: Alphabet, ranges: Mapping[Term, Term]) -> None:
        self.alphabet = alphabet
        self.ranges = {alphabet.index(index): alphabet.size(size) for index, size in ranges.items()}
        self.arrows: dict[str, Arrow] = {}
        self.atoms: dict[str, Term] = {}  # the numbers that are no paths
        self._characters: dict[Arrow | Term, str] = {}
        self._transposes: dict[int, str] = {}
        self.segments, self.turns = cache(self._segments), cache(self._turns)

    def character(self, arrow: Arrow) -> str:
        if arrow not in self._characters:
            turned = Arrow(arrow.letter and arrow.letter ^ 1, arrow.columns, arrow.rows)
            for own in sorted((arrow, turned)):
                self.arrows[self._characters.setdefault(own, chr(len(self._characters)))] = own
            first, second = self._characters[arrow], self._characters[turned]
            self._transposes |= {ord(first): second, ord(second): first}
        return self._characters[arrow]

    def number(self, term: Term) -> str:
        self.atoms[character := self._characters.setdefault(term, chr(len(self._characters)))] = term
        return character

    def transposed(self, path: str) -> str:
        return path[::-1].translate(self._transposes)

    def is_number(self, path: str) -> bool:
        return bool(path) and self.arrows[path[0]].rows < 0 and self.arrows[path[-1]].columns < 0

    def _segments(self, path: str) -> list[str]:
        """The path, cut after each column vector."""
        cuts = [0, *(k + 1 for k, character in enumerate(path[:-1]) if self.arrows[character].columns < 0), len(path)]
        return [path[start:stop] for start, stop in zip(cuts, cuts[1:], strict=False)]

    def _turns(self, closed: str) -> list[str]:
        """All the ways to write a closed path, the standard one first."""
        starts = range(1 if self.is_number(closed) else len(closed))
        return sorted({side[k:] + side[:k] for side in (closed, self.transposed(closed)) for k in starts})

    def monomial(self, numbers: Numbers, path: str) -> Monomial:
        """With the numbers in the middle of the path taken out, as in u (vᵀx) yᵀ."""
        if len(parts := self.segments(path)) < 3:
            return numbers, path
        return times(numbers, [(self.turns(part)[0], 1) for part in parts[1:-1]]), parts[0] + parts[-1]

    def closed(self, monomial: Monomial, size: int) -> Monomial:
        """The trace, which for a number is itself. `size` is the number of rows."""
        numbers, path = monomial
        parts = self.segments(path)
        if not path:
            found = [self.number(op("card", op("range", 1, self.alphabet.sizes[size])))]
        else:
            found = [self.turns(part)[0] for part in (parts if size < 0 else ["".join(reversed(parts))])]
        return times(numbers, [(number, 1) for number in found]), ""

    def read(self, number: Term, sizes: Mapping[int, int]) -> Sum | None:
        """An entry, given the sizes of `ROW` and `COLUMN`; or with no sizes, a number. None if it is no such sum."""
        total: Sum = {}
        for atoms, size in polynomial(number).items():
            words = [self.alphabet.word(atom) for atom in atoms if is_running(atom)]
            ends = sorted(end for word in words if word for end in (word[0], word[-1]) if end in (ROW, COLUMN))
            if not all(words) or ends != sorted(sizes):
                return None
            turned = (reverse(word) if word[-1] == ROW or word[0] == COLUMN else word for word in filter(None, words))
            parts = [self._path(word, sizes) for word in sorted(turned, key=lambda word: word[0] != ROW)]
            if None in parts:
                return None
            numbers = times((), [self.factor(atom) for atom in atoms if not is_running(atom)])
            add(total, (numbers, "".join(filter(None, parts))), size)
        return total

    def factor(self, atom: Term) -> tuple[str, int]:
        atom, exponent = (atom.args[0], -1) if atom.op == "inv" else (atom, 1)
        path = (word := self.alphabet.word(atom)) and self._path(word, {})
        return self.turns(path)[0] if path else self.number(atom), exponent

    def _path(self, word: Word, sizes: Mapping[int, int]) -> str | None:
        parts = [sizes.get(word[0], word[0]), *word[1:-1], sizes.get(word[-1], word[-1])]
        if any(end < UNIT and end not in self.ranges for end in (parts[0], parts[-1])):
            return None
        if parts[0] < UNIT:
            parts[1:1] = IDENTITY, self.ranges[parts[0]]
        if parts[-1] < UNIT:
            parts[-1:-1] = self.ranges[parts[-1]], IDENTITY
        arrows = (Arrow(parts[k], parts[k - 1], parts[k + 1]) for k in range(1, len(parts), 2))
        return "".join(self.character(arrow) for arrow in arrows if arrow.letter or arrow.rows != arrow.columns)

    def word(self, path: str, start: int | None = None, end: int | None = None) -> Word:
        """The path as a word, with other ends if they are given."""
        arrows = [self.arrows[character] for character in path] or [Arrow(IDENTITY, UNIT, UNIT)]
        middle = [part for arrow in arrows for part in (arrow.letter, arrow.columns)][:-1]
        return arrows[0].rows if start is None else start, *middle, arrows[-1].columns if end is None else end

    def factors(self, numbers: Numbers) -> Iterator[Term]:
        for number, exponent in numbers:
            term = self.atoms.get(number) or self.alphabet.term([self.word(number)])
            yield from [term if exponent > 0 else ONE / term] * abs(exponent)

    def term(self, total: Sum) -> Term:
        """A sum of numbers."""
        return op("add", 0, *(op("mul", num(size), *self.factors(numbers)) for (numbers, _), size in total.items()))
