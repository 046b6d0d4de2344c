"""Sums in normal form, read as products of matrices. Such words are far cheaper to work with than terms.

A word is a tuple that alternates joints and letters, from joint to joint. A letter is a matrix; its lowest bit says
that it is transposed. A joint of 0 or more stands for a size that is summed over, and a negative one for a fixed index.
So xᵀAy runs from `UNIT` to `UNIT`, (AB)_ij from i to j, and a trace from a size round to the same size.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from ....kernel import polynomial
from ....prover.matching import spine
from ....terms import MATRIX, ONE, REAL, Term, eq, fun, lam, op, var

Word = tuple[int, ...]
Product = tuple[Word, ...]

UNIT, ROW, COLUMN = -1, -2, -3  # the index of a vector's one column, and the two at which products are joined
IDENTITY, ONES = 0, 2  # a plain sum is a product with the vector of ones
_SEQUENCE = fun(REAL, MATRIX)
ROW_INDEX, COLUMN_INDEX = var("#row"), var("#column")


def reverse(word: Word) -> Word:
    return tuple(part ^ 1 if place % 2 and part else part for place, part in enumerate(word))[::-1]


def turns(word: Word) -> Iterator[Word]:
    """All the ways to write one word."""
    for side in (word, reverse(word)):
        for start in range(0, len(word) - 1 if word[0] >= 0 else 1, 2):
            yield side[start:] + side[1 : start + 1]


def is_number(word: Word) -> bool:
    """Whether it is no entry of a vector or a matrix."""
    return word[0] >= UNIT and word[-1] >= UNIT


def joined(words: Iterable[Word], end: int, size: int) -> list[Word]:
    """The words, summed over the index at which two of their ends meet."""
    rest, meeting = [], []
    for word in words:
        if end in (word[0], word[-1]):
            meeting.append(word if word[-1] == end else reverse(word))
        else:
            rest.append(word)
    if len(meeting) == 1 and meeting[0][0] == end:
        return [*rest, _without_identities((size, *meeting[0][1:-1], size))]
    if len(meeting) == 2:
        return [*rest, _without_identities((*meeting[0][:-1], size, *reverse(meeting[1])[1:]))]
    return rest + meeting


def _without_identities(word: Word) -> Word:
    for place in range(1, len(word) if len(word) > 3 else 0, 2):
        if word[place] == IDENTITY:
            return _without_identities(
                word[:place] + word[place + 2 :] if place == 1 else word[: place - 1] + word[place + 1 :]
            )
    return word


class Alphabet:
    """The numbers that stand for letters, sizes and indices."""

    def __init__(self) -> None:
        self.letters = [(ONE, 0), (lam(ROW_INDEX, ONE), 1)]  # a function, and how many arguments it takes
        self.sizes: list[Term] = []
        self.indices: list[Term] = [ONE, ROW_INDEX, COLUMN_INDEX]
        self.word = cache(self._word)

    def size(self, term: Term) -> int:
        return _place(self.sizes, term)

    def index(self, term: Term) -> int:
        return ~_place(self.indices, term)

    def letter(self, function: Term, arity: int = 2) -> int:
        return 2 * _place(self.letters, (function, arity))

    def _word(self, atom: Term) -> Word | None:
        """The word that an atom of a normal form is, if it is one."""
        sizes: list[int] = []
        while atom.op == "sum":
            domain = atom.args[0]
            if domain.op != "range" or domain.args[0] is not ONE or domain.loose:
                return None
            sizes.insert(0, self.size(domain.args[1]))
            atom = atom.args[1].args[0]
        if atom is ONE and len(sizes) == 1:
            return sizes[0], IDENTITY, sizes[0]
        links = [self._link(factor) for factor in (atom.args if atom.op == "mul" else (atom,))]
        words = [link for link in links if link]
        ends = [end for word in words for end in (word[0], word[-1])]
        if len(words) < len(links) or any(ends.count(_bound(index)) not in (1, 2) for index in range(len(sizes))):
            return None
        words += [(_bound(index), ONES, UNIT) for index in range(len(sizes)) if ends.count(_bound(index)) == 1]
        for index, size in enumerate(sizes):
            words = joined(words, _bound(index), size)
        return words[0] if len(words) == 1 else None

    def _link(self, factor: Term) -> Word | None:
        if factor.op == "ind" and (pair := _equated(factor.args[0])):
            letter, places = IDENTITY, pair
        else:
            head, arguments = spine(factor)
            is_family = len(arguments) > 2 and arguments[-1] is ONE and is_running(arguments[-3])  # x_i, for all i
            arity = 3 if is_family else min(len(arguments), 2)
            head = head(*arguments[:-arity]) if arity else head
            if not arity or is_running(head) or any(argument.type is not REAL for argument in arguments[-arity:]):
                return None
            if arity == 1 and not is_running(arguments[-1]) or arity == 2 and head.type is not MATRIX:
                return None
            letter, places = self.letter(head, arity), [*arguments[-arity:], ONE][:2]
        if any(is_running(place) and place.args for place in places):
            return None
        first, second = (_bound(place.index) if place.op == "bound" else self.index(place) for place in places)
        return first, letter, second

    def term(self, words: Sequence[Word]) -> Term:
        """The product of the words."""
        return op("mul", ONE, *map(self._term, words))

    def _term(self, word: Word) -> Term:
        joints = word[:-1:2] if word[0] >= 0 else word[::2]
        points = [var(f"#joint{k}") if joint >= 0 else self.indices[~joint] for k, joint in enumerate(joints)]
        factors = []
        for place, letter in enumerate(word[1::2]):
            function, arity = self.letters[letter // 2]
            ends = (points[place], points[(place + 1) % len(points)])[:: -1 if letter % 2 else 1]
            factors.append(function(*(*ends, ONE)[:arity]) if letter else op("ind", eq(*ends)))
        result = op("mul", *factors)
        for point, joint in zip(points, joints, strict=True):
            if joint >= 0:
                result = op("sum", op("range", 1, self.sizes[joint]), lam(point, result, ""))
        return result


def matrices_in(term: Term) -> list[Term]:
    """Its variables that are matrices, or sequences of them."""
    return [variable for variable in term.variables if variable.type in (MATRIX, _SEQUENCE)]


def is_about_matrices(*terms: Term) -> bool:
    return any(map(matrices_in, terms))


def arguments(terms: Iterable[Term]) -> Iterator[Term]:
    """The matrices that these terms give to a function. They are tables, unless it stands for a folded definition."""
    calls = (term for term in terms if term.op in ("apply", "slope", "gradient", "differentiable"))
    return (call.args[1] for call in calls if call.args[1].type is MATRIX)


def as_matrix(entry: Term) -> Term:
    """The matrix with this entry in row `ROW_INDEX` and column `COLUMN_INDEX`."""
    return lam(ROW_INDEX, lam(COLUMN_INDEX, entry, ""), "")


def _place(items: list, item: object) -> int:  # type: ignore[type-arg]
    if item not in items:
        items.append(item)
    return items.index(item)


def _bound(index: int) -> int:
    return -1000 - index


def is_running(term: Term) -> bool:
    return bool(term.loose) or ROW_INDEX in term.variables or COLUMN_INDEX in term.variables


def _equated(condition: Term) -> list[Term] | None:
    """The two indices of a condition i = j."""
    if condition.op != "eq" or condition.args[0].type is not REAL:
        return None
    gap = polynomial(condition.args[0])
    is_pair = len(gap) == 2 and sum(gap.values()) == 0 and all(len(monomial) == 1 for monomial in gap)
    return [monomial[0] for monomial in gap] if is_pair else None
