"""Cutting one problem's text into its parts: (a), (b), or the items of a list, or subsections."""

import re
from collections.abc import Callable, Collection, Sequence

from ...reader.document import Formula, Piece
from ..excerpts import asks, sentences
from .headings import Section
from .labels import Label, LabelPart
from .marks import PartMark, cut_at, part_marks

Parts = tuple[list[Piece], dict[LabelPart, Section]]  # what the parts share, and each of them

_UNLABELLED = ("numbered", "unlabelled")
_ANNOUNCING = re.compile(r"\b(?:following|each|below)\b|:$", re.IGNORECASE)


def parts_of_problem(pieces: Sequence[Piece], whole: Label, *, named: bool) -> Parts | None:
    """A sheet's list is one of parts if its items ask for something, or if they are `named` elsewhere."""
    lists = [
        _divided(pieces, _rising(marks))
        for marks in _families(pieces, whole)
        if marks[0].part.place == 1 and marks[0].family[1] != "unlabelled"
    ]
    lists = [(stem, parts) for stem, parts in lists if len(parts) > 1]
    return next(filter(_sets_tasks, lists), lists[0] if named and lists else None)


def _sets_tasks(divided: Parts) -> bool:
    stem, parts = divided
    asking = [
        one.points is not None or any(asks(words) for words, _ in sentences(one.pieces)) for one in parts.values()
    ]
    announced = any(asks(words) and _ANNOUNCING.search(words) for words, _ in list(sentences(stem))[-1:])
    return announced or 2 * sum(asking) > len(asking)


def parts_of_answer(
    pieces: Sequence[Piece], whole: Label, places: Collection[int], own: Callable[[Sequence[Piece]], Sequence[Piece]]
) -> Parts | None:
    """`places` are those of the sheet's parts. `own` leaves out what is copied from the sheet.

    The outermost list is the one of parts, unless it only repeats the questions above the answers.
    """
    questions: Parts | None = None
    after = (-1, 0)  # where their last one starts
    for marks in _families(pieces, whole):
        kind = marks[0].family[1]
        if kind in _UNLABELLED and len(marks) != len(places) or not any(mark.part.place in places for mark in marks):
            continue
        if marks[0].position < after:
            continue
        stem, parts = _divided(pieces, _rising(marks) if marks[0].family[0] == "item" else marks)
        if not any(_has_work(own(part.pieces)) for part in list(parts.values())[:-1]):
            stem, parts = _divided(pieces, marks)  # the list may start again with the answers
        for part in parts.values():
            part.guessed = kind in _UNLABELLED or kind != "letter" and len(parts) > len(places)
        worked = [_has_work(own(part.pieces)) for part in parts.values()]
        if any(worked[:-1]) or len(parts) == 1 and worked[0]:
            return stem, parts
        questions, after = questions or (stem, parts), max(after, marks[-1].position)
    *earlier, last = questions[1].values() if questions else [Section()]
    # Below a copy of all the questions, work without labels may answer any of them.
    last.is_for_all = _has_work(own(last.pieces)) and any(_has_work(part.pieces) for part in earlier)
    return questions


def _families(pieces: Sequence[Piece], whole: Label) -> list[list[PartMark]]:
    """In the order in which they start, but those with labels first."""
    families: dict[object, list[PartMark]] = {}
    for mark in part_marks(pieces, whole):
        families.setdefault(mark.family, []).append(mark)
    return sorted(families.values(), key=lambda marks: marks[0].family[1] == "unlabelled")


def _rising(marks: Sequence[PartMark]) -> list[PartMark]:
    """Without the items of a list that starts again, which is one inside a part."""
    kept: list[PartMark] = []
    inner = 0
    for mark in marks:
        if inner and mark.part.place == inner + 1 and mark.part.place <= kept[-1].part.place:
            inner += 1
        elif kept and mark.part.place == 1:
            inner = 1
        else:
            kept.append(mark)
    return kept


def _divided(pieces: Sequence[Piece], marks: Sequence[PartMark]) -> Parts:
    stem, *stretches = cut_at(pieces, marks)
    parts: dict[LabelPart, Section] = {}
    for mark, stretch in zip(marks, stretches, strict=True):
        is_numbered = mark.family[1] == "numbered"
        part = LabelPart(str(mark.part.place), "digits", mark.part.place) if is_numbered else mark.part
        parts.setdefault(part, Section(mark.title)).extend(stretch)
    return stem, parts


def _has_work(pieces: Sequence[Piece]) -> bool:
    return any(isinstance(piece, Formula) or len(piece.text.value.split()) > 3 for piece in pieces)
