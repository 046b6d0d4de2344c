"""Which problem a passage is about, going by its content."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...reader.document import Formula, Piece
from ..excerpts import asks, by_sentence, words_of
from .wording import Tokens, formula_runs, share, word_runs

if TYPE_CHECKING:
    from ..sheet.problems import Problem

LIKE = 0.7  # the least share of a problem's words or formulas that a passage about it has
UNLIKE = 0.3
_MARGIN = 0.15
_FEWEST_WORD_RUNS = 6


class Likeness:
    def __init__(self, problems: Sequence[Problem]) -> None:
        self._problems = problems
        self._words = {problem.number: word_runs(problem.own) for problem in problems}
        self._formulas = {one.number: [*_asked(one.own), *_asked(one.key_own)] for one in problems}

    def scores(self, pieces: Sequence[Piece]) -> dict[str, float]:
        """By problem: how much the passage has of its wording, or of a formula that it asks about."""
        words, formulas = word_runs(pieces), formula_runs(pieces)
        scores = {}
        for number, wanted in self._words.items():
            by_words = share(wanted, words) if len(wanted) >= _FEWEST_WORD_RUNS else 0
            by_formulas = max((share(asked, formulas) for asked in self._formulas[number]), default=None)
            # Parts are often worded alike, and differ in their formulas alone.
            scores[number] = by_words if by_formulas is None else max(by_formulas, (by_words + by_formulas) / 2)
        return scores

    def best(self, pieces: Sequence[Piece]) -> Problem | None:
        """The one problem that it is clearly about."""
        scores = self.scores(pieces)
        first, *others = sorted(self._problems, key=lambda problem: -scores[problem.number])
        rivals = [one.number for one in others if scores[first.number] - scores[one.number] < _MARGIN]
        is_clear = all(
            self.sets_apart(pieces, first.number, one) and not self.sets_apart(pieces, one, first.number)
            for one in rivals
        )
        return first if scores[first.number] >= LIKE and is_clear else None

    def sets_apart(self, pieces: Sequence[Piece], number: str, other: str) -> bool:
        """Whether the passage has what one problem asks about and the other does not."""
        found, theirs = formula_runs(pieces), frozenset[Tokens]().union(*self._formulas[other])
        own = [asked - theirs for asked in self._formulas[number]]
        return not own or any(runs and len(runs & found) >= LIKE * len(runs) for runs in own)


def _asked(pieces: Sequence[Piece]) -> list[frozenset[Tokens]]:
    """The formulas of each sentence that sets a task or gives an answer, if there is enough of them to tell by."""
    tasks = [one for one in by_sentence(pieces) if asks(words_of(one)) or words_of(one).lower().startswith("answer")]
    last = ([piece for piece in sentence if isinstance(piece, Formula)][-1:] for sentence in tasks)
    return [runs for formula in last if share(runs := formula_runs(formula), runs)]
