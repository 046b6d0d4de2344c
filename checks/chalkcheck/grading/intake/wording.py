"""Text compared with text, whatever its fonts and brackets: what is copied from the sheet, and what it is about."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import lru_cache

from ...reader.document import Boundary, Formula, Piece, Prose, Text
from ..excerpts import RELATION, asks, by_sentence, words_of
from .labels import POINTS

Tokens = tuple[str, ...]

TOKEN = re.compile(r"\\(?:label|tag\*?|begin|end)\s*\{[^{}]*\}|\\[a-zA-Z]+|\\.|[0-9]+|\S")
_LOOKS = re.compile(
    r"\\(?:math[a-z]+|text[a-z]*|operatorname|boldsymbol|bm|[bB]igg?[lr]?|left|right|displaystyle|limits|q?quad|boxed"
    r"|nonumber|label.*|tag.*|begin.*|end.*|[,;:! \\\n])|[{}&~.]",
    re.DOTALL,
)
_SPELLINGS = {
    spelling: same.split()[0]
    for same in (
        r"( [ \{", r") ] \}", r"\le \leq \leqslant ≤", r"\ge \geq \geqslant ≥", r"\hat \widehat", r"\bar \overline",
        r"\tilde \widetilde", r"\frac \dfrac \tfrac", r"P \Pr", r"| \mid \vert", r"T \top \intercal",
        r"\epsilon \varepsilon", r"\dots \ldots \cdots", r"\| \lVert \rVert",
    )
    for spelling in same.split()
}  # fmt: skip
_RUN = 4  # tokens of a formula that are compared at a time
_FEWEST_RUNS = 3
_SAME_WORDS = 0.8
_SAME_FORMULAS = 0.7
_MOSTLY = 0.5
_REPLIES = ("solution", "answer", "proof")


@lru_cache(maxsize=1 << 13)
def tokens(formula: str) -> Tokens:
    return tuple(token for token, _ in placed_tokens(formula))


def placed_tokens(formula: str) -> list[tuple[str, tuple[int, int]]]:
    found = (match for match in TOKEN.finditer(formula) if not _LOOKS.fullmatch(match[0]))
    return [(_SPELLINGS.get(match[0], match[0]), match.span()) for match in found]


def formula_runs(pieces: Iterable[Piece]) -> frozenset[Tokens]:
    formulas = (tokens(piece.text.value) for piece in pieces if isinstance(piece, Formula))
    return frozenset(run for formula in formulas for run in _runs(formula, _RUN))


def word_runs(pieces: Sequence[Piece]) -> frozenset[Tokens]:
    return frozenset(_runs(_words(pieces), _RUN - 1))


def share(wanted: frozenset[Tokens], found: frozenset[Tokens]) -> float:
    """How much of what is wanted is found. Too little to tell by counts as nothing."""
    return len(wanted & found) / len(wanted) if len(wanted) >= _FEWEST_RUNS else 0


class Original:
    """Text of the sheet, which students copy above and between their answers."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self._sentences: dict[Tokens, list[Tokens]] = {}
        for sentence in by_sentence(pieces):
            self._sentences.setdefault(_formulas(sentence), []).append(_words(sentence))
        self._runs, self._word_runs = formula_runs(pieces), word_runs(pieces)

    def removed_from(self, pieces: Sequence[Piece]) -> list[Piece]:
        """Without the copied sentences, or the question in the student's own words at the start."""
        kept: list[Piece] = []
        bare: list[Piece] = []  # copied formulas without words: steps, unless more of the question follows
        has_begun = has_copy = follows_copy = False
        sentences = list(by_sentence(pieces))
        end = self._end_of_question(sentences)
        for at, sentence in enumerate(sentences):
            words = _words(sentence)
            is_copy = at < end or self._has(sentence)
            if not (words or _formulas(sentence)):
                (bare or kept).extend(sentence)
            elif is_copy and not (words or has_begun or follows_copy or at < end):
                bare += sentence
            elif (
                is_copy and (len(words) > 3 or follows_copy) or not has_begun and (is_copy or self._is_asked(sentence))
            ):
                # An environment that opens before the question still closes after the answer.
                kept += [piece for piece in (*bare, *sentence) if isinstance(piece, Boundary)]
                bare, has_copy, follows_copy = [], True, True
            else:
                kept += [*bare, *sentence]
                bare, has_begun, follows_copy = [], True, False
        return _rejoined([*kept, *bare]) if has_copy else list(pieces)

    def _end_of_question(self, sentences: Sequence[Sequence[Piece]]) -> int:
        """How many sentences stand before "Solution:", if they are the sheet's in slightly different words."""
        for at, sentence in enumerate(sentences):
            opens = any(isinstance(one, Boundary) and one.kind == "begin" and one.name in _REPLIES for one in sentence)
            if opens or _words(sentence) in (("solution",), ("proof",)) or words_of(sentence).startswith("Solution:"):
                before = sentences[: at + opens]
                stating = (one for one in before if any(RELATION.search(piece.text.value) for piece in one))
                whole = [piece for one in before for piece in one]
                return len(before) if self._is_like(whole) and all(map(self._is_like, stating)) else 0
        return 0

    def _is_like(self, pieces: Sequence[Piece]) -> bool:
        return self._has(pieces) or share(word_runs(pieces), self._word_runs) >= _MOSTLY

    def _has(self, sentence: Sequence[Piece]) -> bool:
        words = _words(sentence)
        return any(
            theirs == words or len(words) > 3 and SequenceMatcher(None, theirs, words).ratio() >= _SAME_WORDS
            for theirs in self._sentences.get(_formulas(sentence), ())
        )

    def _is_asked(self, sentence: Sequence[Piece]) -> bool:
        opening, runs = words_of(sentence).partition("$")[0], formula_runs(sentence)
        is_question = "".join(piece.text.value for piece in sentence).rstrip().endswith("?")
        return (is_question or asks(" ".join(opening.split()[:1]))) and len(runs & self._runs) >= _SAME_FORMULAS * len(
            runs
        ) > 0


def _rejoined(kept: Sequence[Piece]) -> list[Piece]:
    """With the prose that was cut into sentences in one piece again."""
    joined: list[Piece] = []
    for piece in kept:
        last = joined[-1] if joined else None
        if isinstance(piece, Prose) and isinstance(last, Prose) and piece.text.source is last.text.source:
            first, second = last.text, piece.text
            starts, ends = [*first.starts, *second.starts], [*first.ends, *second.ends]
            joined[-1] = Prose(Text(first.value + second.value, first.source, starts, ends))
        else:
            joined.append(piece)
    return joined


def _words(pieces: Sequence[Piece]) -> Tokens:
    prose = " ".join(piece.text.value for piece in pieces if isinstance(piece, Prose))
    return tuple(re.findall(r"[^\W_]+", POINTS.sub("", prose).casefold()))


def _formulas(pieces: Sequence[Piece]) -> Tokens:
    found = (token for piece in pieces if isinstance(piece, Formula) for token in tokens(piece.text.value))
    return tuple(token for token in found if token != ",")


def _runs(items: Tokens, length: int) -> Iterable[Tokens]:
    return (items[start : start + length] for start in range(len(items) - length + 1))
