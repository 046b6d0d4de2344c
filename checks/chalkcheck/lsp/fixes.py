"""Quick fixes. Each is tried first: the edited text is read again, and must say what was intended."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..lettering import in_sentence, lettered
from ..printing import latex
from ..reader import read
from ..reader.document import Formula, Heading, Place, Source, Text
from ..reader.source.steering import start_of_sentence
from ..reader.statements import Step, Written
from ..results import StepResult
from .checker import Job
from .rewriting import Edit, in_authors_notation, proposals, tokens_of

_FORMULA = re.compile(r"\$([^$]+)\$")
_SENTENCE_TO_ADD = re.compile(r'"(Let \$[^"]+)"')
_OPENERS = re.compile(r"(?:(?:\$\$?|\\[(\[]|\\begin\{[A-Za-z]+\*?\})\s*)\Z")
_MARKUP = re.compile(r"(?:\\[a-z]+\{|[*_])+\Z")
_MOST_TRIALS = 5  # each reads the whole document


class Fix(NamedTuple):
    title: str
    edits: Sequence[tuple[Place, str]]
    preferred: bool = False


class Fixer:
    """For one state of the text."""

    def __init__(self, job: Job) -> None:
        self.job = job
        (self._document,) = job.load().documents
        self._known: dict[tuple[Place, str | None, tuple[str, ...]], list[Fix]] = {}

    def fixes(self, step: StepResult, notes: Sequence[str]) -> list[Fix]:
        key = step.place, step.repair, (*step.needs, *notes)
        if key not in self._known:
            self._known[key] = list(self._fixes(step, notes))
        return self._known[key]

    def _fixes(self, step: StepResult, notes: Sequence[str]) -> Iterator[Fix]:
        if not (located := self._locate(step.place)):
            return
        index, typed = located
        conditions = [need[1:-1] for need in step.needs if _FORMULA.fullmatch(need)]
        if step.repair:
            condition, _, claim = step.repair.partition(r" \implies ")
            if claim and step.reading.endswith(claim) and not step.reading.startswith(condition):
                conditions.append(condition)
            elif edits := self._repair(step, typed):
                yield Fix(f"Change to {lettered(step.repair)}", _placed(edits, typed.source), preferred=True)
        if conditions:
            yield from self._addition("Assume " + " and ".join(f"${one}$" for one in conditions) + ".", index)
        for sentence in (sentence for note in notes for sentence in _SENTENCE_TO_ADD.findall(note)):
            symbol = re.split(r" \\in | : |\$", sentence.removeprefix("Let $"))[0]
            if step.verdict != "proved" and _mentions(step.reading, symbol):
                yield from self._addition(sentence, self._first_use(symbol, index))

    def _locate(self, place: Place) -> tuple[int, Text] | None:
        """The formula in which the step ends, and the part of it that is the step."""
        for index, piece in reversed(list(enumerate(self._document.pieces))):
            text = piece.text
            if isinstance(piece, Formula) and text.source.path == place.path:
                whole = text.place()
                if (
                    (whole.line, whole.column)
                    < (place.end_line, place.end_column)
                    <= (whole.end_line, whole.end_column)
                ):
                    at = text.source.line_and_column
                    start, end = (place.line, place.column), (place.end_line, place.end_column)
                    inside = [i for i, origin in enumerate(text.starts) if start <= at(origin) < end]
                    return (index, text.slice(inside[0], inside[-1] + 1)) if inside else None
        return None

    def _repair(self, step: StepResult, typed: Text) -> Sequence[Edit] | None:
        assert step.repair
        wanted = tokens_of(step.repair)
        tried: set[str] = set()
        for edits in proposals(typed, step.reading, step.repair, self._document.macros):
            if (text := _applied(edits, typed.source)) is None or text in tried:
                continue
            if len(tried) == _MOST_TRIALS:
                break
            tried.add(text)
            after = self._read_with(text, typed.source)
            if self._before.is_kept_by(after):
                claims = map(tokens_of, self._before.claims_at(step.place, after))
                if any(claim == wanted[-len(claim) :] or claim[-len(wanted) :] == wanted for claim in claims):
                    return edits
        return None

    def _first_use(self, symbol: str, index: int) -> int:
        """In the section and the file of that piece."""
        pieces, first = self._document.pieces, index
        for at in reversed(range(index)):
            piece = pieces[at]
            if isinstance(piece, Heading) or piece.text.source is not pieces[index].text.source:
                break
            if isinstance(piece, Formula) and _mentions(piece.text.value, symbol):
                first = at
        return first

    def _addition(self, sentence: str, index: int) -> Iterator[Fix]:
        """Put a sentence before the one in which that piece stands."""
        pieces = list(self._document.pieces)
        source = pieces[index].text.source
        opening = next(piece for piece in pieces[start_of_sentence(pieces, index) :] if piece.text.value.strip())
        value = opening.text.value
        at = opening.text.span(len(value) - len(value.lstrip()))[0]
        for pattern in (_OPENERS, _MARKUP) if isinstance(opening, Formula) else (_MARKUP,):
            if opener := pattern.search(source.text, max(0, at - 100), at):
                at = opener.start()
        written = _FORMULA.sub(
            lambda formula: f"${in_authors_notation(formula[1], source.text, self._document.macros)}$", sentence
        )
        edits = [Edit(at, at, written + ("\n" if isinstance(opening, Formula) and opening.display else " "))]
        text = _applied(edits, source) if opening.text.source is source else None
        if text and self._before.is_kept_by(self._read_with(text, source)):
            yield Fix(f"Add “{in_sentence(sentence)}”", _placed(edits, source))

    @cached_property
    def _before(self) -> _Read:
        return _read(self.job)

    def _read_with(self, text: str, source: Source) -> _Read:
        return _read(replace(self.job, unsaved={**self.job.unsaved, Path(source.path): text}))


class _Read(NamedTuple):
    steps: Sequence[Step] = ()
    lines: Sequence[Written] = ()  # as the second look reads them

    def is_kept_by(self, after: _Read) -> bool:
        """Whether it has as many steps, and none has become unreadable."""
        pairs = zip(self.steps, after.steps, strict=False)
        return len(self.steps) == len(after.steps) and not any(new.problem and not old.problem for old, new in pairs)

    def claims_at(self, place: Place, after: _Read) -> Iterator[str]:
        """How the formula that stood at `place` reads after an edit."""
        for old, new in zip(self.steps, after.steps, strict=True):
            yield from (latex(reading.term) for reading in new.readings[:1] if old.place == place)
        pairs = zip(self.lines, after.lines, strict=False)
        yield from (str(new.line.formula) for old, new in pairs if old.place == place)


def _read(job: Job) -> _Read:
    try:
        (document,), contexts = job.load()
        derivation = read(document, contexts)
    except InputError:
        return _Read()
    return _Read(derivation.steps, derivation.lines)


def _mentions(formula: str, symbol: str) -> bool:
    return f" {' '.join(tokens_of(symbol))} " in f" {' '.join(tokens_of(formula))} "


def _applied(edits: Sequence[Edit], source: Source) -> str | None:
    """None if two of them overlap."""
    text, done = "", 0
    for start, end, new in edits:
        if start < done:
            return None
        text, done = text + source.text[done:start] + new, end
    return text + source.text[done:]


def _placed(edits: Sequence[Edit], source: Source) -> list[tuple[Place, str]]:
    at = source.line_and_column
    return [(Place(source.path, 0, *at(start), *at(end)), text) for start, end, text in edits]
