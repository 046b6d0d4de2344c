"""What a key says of one problem, and how that joins what the sheet says."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...reader.document import Formula, Piece, Prose, Text
from ..excerpts import RELATION, asks, by_sentence, saying, words_of

_ANSWER = re.compile(r"^[ \t]*(?:final )?answers?\s*:", re.IGNORECASE | re.MULTILINE)
_SHOWING = re.compile(r"\b(?:show|prove|verify|establish|deduce|conclude)\b", re.IGNORECASE)
_QUALIFYING = re.compile(r"\$[^$]*\$\W*\w[^$]*\$")  # words between formulas, which may set a condition
_WANTING = re.compile(r"\b(?:find|compute|calculate|evaluate|determine|simplify|what is)\s*$", re.IGNORECASE)


def with_answers_as_goals(pieces: Sequence[Piece], question: Sequence[Piece]) -> tuple[list[Piece], list[Formula]]:
    """The key's text with "Show that" for "Answer:", and those formulas.

    An answer that is only a value is that of the one formula which the `question` asks for, or else of itself.
    """
    text: list[Piece] = []
    answers: list[Formula] = []
    wanted = [
        piece.text.value
        for before, piece in zip(question, question[1:], strict=False)
        if isinstance(piece, Formula) and _WANTING.search(before.text.value) and not RELATION.search(piece.text.value)
    ]
    for sentence in by_sentence(list(_on_their_own_lines(pieces))):
        formulas = [piece for piece in sentence if isinstance(piece, Formula)]
        if not _ANSWER.match(words_of(sentence)):
            text += sentence
            continue
        for formula in formulas:
            if not RELATION.search(formula.text.value):
                subject = wanted[0] if len(wanted) == len(formulas) == 1 else formula.text.value
                formula = replace(formula, text=_prefixed(f"{subject.strip(' .,?')} = ", formula.text))
            answers.append(formula)
            text += [saying(" Show that ", formula), formula, saying(". ", formula)]
        text += [piece for piece in sentence if not isinstance(piece, Prose | Formula)]
    return text, answers


def joined(sheet: Sequence[Piece], key: Sequence[Piece]) -> list[Piece]:
    """The sheet's set-up, then the key, then the sheet's goals unless the key has some."""
    sentences = list(by_sentence(sheet))
    if any(map(sets_a_goal, by_sentence(key))):
        return [*(piece for sentence in sentences if not _only_asks(sentence) for piece in sentence), *key]
    first = next((at for at, sentence in enumerate(sentences) if sets_a_goal(sentence)), len(sentences))
    before, after = ([piece for one in some for piece in one] for some in (sentences[:first], sentences[first:]))
    return [*before, *key, *after]


def _only_asks(sentence: Sequence[Piece]) -> bool:
    """Whether a key's goals can stand for all that the sentence says."""
    words = words_of(sentence)
    is_bare = asks(words.partition(" ")[0]) and not RELATION.search(words) and not _QUALIFYING.search(words)
    return is_bare or sets_a_goal(sentence)


def sets_a_goal(sentence: Sequence[Piece]) -> bool:
    words = words_of(sentence)
    return asks(words) and bool(_SHOWING.search(words))


def _on_their_own_lines(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """With a full stop before each "Answer:", which the line above it may lack."""
    for piece in pieces:
        done = 0
        for answer in _ANSWER.finditer(piece.text.value) if isinstance(piece, Prose) else ():
            yield Prose(piece.text.slice(done, answer.start()))
            yield saying(". ", piece)
            done = answer.start()
        yield Prose(piece.text.slice(done, len(piece.text.value))) if done else piece


def _prefixed(words: str, text: Text) -> Text:
    origin = [text.span()[0]] * len(words)
    return replace(text, value=words + text.value, starts=[*origin, *text.starts], ends=[*origin, *text.ends])
