"""Equations between matrices as rules that shorten products, completed as in Buchberger's algorithm.

Each equation E = 0 has a mark, a letter that stands for E. A proof is a sum of products that each hold one mark, so
that it is 0, and the kernel can confirm it by multiplying out. A coefficient is divided by as if it were not 0.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from .paths import Numbers, Paths, Sum, add, times

_ONE = Fraction(1)
MOST_STEPS = 400  # of one reduction
LONGEST_OVERLAP = 9


class WordEquation(NamedTuple):
    """That the two sums are equal."""

    value: Sum
    proof: Sum


class Use(NamedTuple):
    """A multiple of a relation."""

    relation: WordEquation
    size: Fraction = _ONE
    numbers: Numbers = ()
    left: str = ""
    right: str = ""


class Rules:
    def __init__(self, paths: Paths, equations: Sequence[WordEquation]) -> None:
        self.paths = paths
        self.work = 0
        self.about_numbers: list[WordEquation] = []  # such as (λ - μ) uᵀv = 0: no rule, but the solver can use it
        self._rules: dict[str, WordEquation] = {}  # by the leading path, whose coefficient is 1
        self._definitions: dict[str, list[str]] = {}
        self._pending: list[tuple[int, int, list[Use]]] = []
        self._serial = count()
        self._weight = cache(self._weigh)
        for equation in equations:
            self._note_definition(equation.value)
            self._queue(0, Use(equation))
        while self._pending and not self._pending[0][0]:
            self._add_next()

    def complete(self, work: int) -> None:
        """Resolve the overlaps of rules, shortest first, until none is left or that much has been done in all."""
        while self._pending and self.work < work:
            self._add_next()

    def rank(self, path: str) -> tuple[int, str]:
        return self._weight(path), path

    def _weigh(self, path: str) -> int:
        """A letter that an equation defines outweighs its definition, so that it is replaced."""
        if len(path) == 1:
            return 1 + max(map(self._weight, self._definitions.get(path, ())), default=0)
        return max(sum(map(self._weight, segment)) for segment in self.paths.segments(path))

    def _note_definition(self, value: Sum) -> None:
        for monomial in sorted(m for m in value if not m[0] and len(m[1]) == 1 and m[1] not in self._definitions)[::-1]:
            others = [other[1] for other in value if other != monomial]
            both = monomial[1], self.paths.transposed(monomial[1])
            if self._letters("".join(others)).isdisjoint(both):
                self._definitions |= dict.fromkeys(both, others)
                return

    def _letters(self, path: str) -> set[str]:
        """Those of the path and, in turn, of their definitions."""
        return set(path).union(*(self._letters("".join(self._definitions.get(letter, ()))) for letter in set(path)))

    def _queue(self, priority: int, *uses: Use) -> None:
        heappush(self._pending, (priority, next(self._serial), list(uses)))

    def _add_multiple(self, total: Sum, part: Sum, use: Use) -> None:
        self.work += len(part)
        for (numbers, path), size in part.items():
            monomial = self.paths.monomial(times(numbers, use.numbers), use.left + path + use.right)
            add(total, monomial, size * use.size)

    def total(self, uses: Sequence[Use], *, proof: bool) -> Sum:
        total: Sum = {}
        for use in uses:
            self._add_multiple(total, use.relation.proof if proof else use.relation.value, use)
        return total

    def reduce(self, value: Sum) -> list[Use]:
        """Add multiples of the rules to the sum, in place, until none applies. Gives the multiples."""
        uses: list[Use] = []
        while len(uses) < MOST_STEPS:
            found = [(path, numbers, lead) for numbers, path in value for lead in self._rules if lead in path]
            if not found:
                break
            path, numbers, lead = max(found, key=lambda place: self.rank(place[0]))
            left, _, right = path.partition(lead)
            uses.append(Use(self._rules[lead], -value[numbers, path], numbers, left, right))
            self._add_multiple(value, self._rules[lead].value, uses[-1])
        return uses

    def _add_next(self) -> None:
        priority, _, uses = heappop(self._pending)
        value = self.total(uses, proof=False)
        uses += self.reduce(value)
        if not (lead := max((path for _, path in value), key=self.rank, default="")):
            return
        if self.paths.is_number(lead):
            self.about_numbers.append(WordEquation(value, self.total(uses, proof=True)))
            return
        for old in [old for old in self._rules if lead in old]:
            self._queue(priority, Use(self._rules.pop(old)))
        self._rules[lead] = rule = self._monic(WordEquation(value, self.total(uses, proof=True)), lead)
        self._queue(0, Use(WordEquation(*map(self._transposed, rule))))
        for other in self._rules:
            for left, right in dict.fromkeys(((lead, other), (other, lead))):
                for before, after in _overlaps(left, right):
                    # The transposed rules overlap too, with the transposed result.
                    whole = left + after
                    if len(whole) <= LONGEST_OVERLAP and whole <= self.paths.transposed(whole):
                        first, second = Use(self._rules[left], right=after), Use(self._rules[right], -_ONE, left=before)
                        self._queue(self._weight(whole), first, second)

    def _transposed(self, total: Sum) -> Sum:
        return {(numbers, self.paths.transposed(path)): size for (numbers, path), size in total.items()}

    def _monic(self, relation: WordEquation, lead: str) -> WordEquation:
        leading = {monomial: size for monomial, size in relation.value.items() if monomial[1] == lead}
        (numbers, _), size = next(iter(leading.items()))
        if len(leading) > 1:
            numbers, size = ((self.paths.number(self.paths.term(leading)), 1),), _ONE
        rest = {monomial: size for monomial, size in relation.value.items() if monomial not in leading}
        use = Use(WordEquation(rest, relation.proof), 1 / size, tuple((number, -power) for number, power in numbers))
        return WordEquation({((), lead): _ONE, **self.total([use], proof=False)}, self.total([use], proof=True))


def _overlaps(left: str, right: str) -> Iterator[tuple[str, str]]:
    """The parts of the two paths that stick out, where the left one ends as the right one begins."""
    for length in range(1, min(len(left), len(right))):
        if left.endswith(right[:length]):
            yield left[:-length], right[length:]
