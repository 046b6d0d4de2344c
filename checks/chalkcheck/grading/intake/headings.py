"""Cutting a document into its problems, however they are headed."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum

from ...reader.document import Boundary, Document, Formula, Heading, Piece, Prose, Text

_WORD = (
    r"(?:(?:solution|answer|proof)s?\s+(?:to|of|for)\s+)?"
    r"(?:probl[eèé]m[aes]?|prob|pr|p|question|ques|qn|qu|q|exercise|exercice|exerc[ií]cio|ejercicio|esercizio|exer|ex"
    r"|task|aufgabe|übung|frage|opgave|oppgave|uppgift|zadanie|pregunta|quest[aã]o|domanda|soru|задача|задание|问题|問題|문제"
    r"|solution|soluci[oó]n|lösung|soln?|answer|ans|n[or]|number)"
)
_SPELLED = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_ORDINAL = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
_VALUES = {word: str(value) for words in (_SPELLED, _ORDINAL, _ROMAN) for value, word in enumerate(words, 1)}
_DIGITS = r"(?P<number>[0-9]{1,3}(?:\.[0-9]{1,2})*)(?:[. ]?\(?(?P<part>(?<![. ])[a-h]|[a-h](?=\)))\)?)?(?!\w)"
_NAMED = re.compile(
    rf"(?:{_WORD}[\s.:#°º~_-]*{_DIGITS}"
    rf"|{_WORD}\s+(?P<spelled>{'|'.join(_SPELLED + _ROMAN)})\b"
    rf"|(?P<ordinal>{'|'.join(_ORDINAL)})\s+{_WORD}\b)",
    re.IGNORECASE,
)
_BARE = re.compile(rf"(?:[#(\[§]\s*)?{_DIGITS}", re.IGNORECASE)
_POINTS = re.compile(
    r"([0-9]+(?:[.,][0-9]+)?)\s*(?:points?|pts?|marks?|punkte?|puntos?|pontos?|punti)\b\.?", re.IGNORECASE
)
# What sets a label off from a sentence that merely starts with it, as "Problem 1 gives the bound" does.
_LABEL_END = re.compile(r"[ \t]*(?:[(\[][^()\[\]\n]*[)\]][ \t]*[.:]?|[.:)\]–—-]+(?![0-9])|(?=\n)|$|(?=(?-i:[A-Z])))")
_FRAME = re.compile(rf"(?:homework|hw|my)?{_WORD}\*?", re.IGNORECASE)
_BOLD = re.compile(r"(?:\*\*|__|<b>|\\textbf\s*\{|\\bf(?:series)?\b)\s*$")
_AFTERWORD = re.compile(r"bonus|extra credit|appendix|references|bibliography|collaborat|acknowledg", re.IGNORECASE)
_REPLY = re.compile(r"sol|ans|lös", re.IGNORECASE)


class _Style(IntEnum):
    """Ways to head a problem, the plainest first."""

    NAMED = 0  # "Problem 2" or "Q2" as a heading
    LEAD = 1  # the same at the start of a line of text
    SECTION = 2  # a section called "2"
    COUNTED = 3  # the second `problem` environment, or the second section called just "Problem"
    PARAGRAPH = 4  # one that starts "2."
    ITEM = 5  # of a numbered list


@dataclass(frozen=True)
class _Mark:
    index: int  # of the piece
    number: str
    style: _Style
    title: str
    part: str = ""
    span: tuple[int, int] | None = None  # where it stands in a piece of prose
    level: int = 0  # of a heading

    @property
    def rank(self) -> tuple[int, int]:
        return self.style, self.level


@dataclass
class Section:
    title: str = ""
    pieces: list[Piece] = field(default_factory=list)

    @property
    def points(self) -> float | None:
        opening = next((piece.text.value for piece in self.pieces if piece.text.value.strip()), "")
        match = _POINTS.search(self.title) or _POINTS.match(opening.lstrip(" \n(["))
        return float(match[1].replace(",", ".")) if match else None


def split(
    document: Document, numbers: Sequence[str] | None = None, lists: bool = True
) -> tuple[list[Piece], dict[str, Section]]:
    """What stands before the first problem, and each problem by its number.

    `numbers` are the sheet's, unless this is the sheet. `lists` says whether a bare "2." may head a problem.
    """
    marks = _chosen([mark for mark in _marks(document.pieces) if lists or mark.style < _Style.PARAGRAPH], numbers)
    if not marks and numbers:
        marks = _by_position(document.pieces, numbers)
    front = current = Section()
    sections: dict[str, Section] = {}
    for index, piece in enumerate(document.pieces):
        if sections and index not in marks and isinstance(piece, Heading) and _AFTERWORD.match(piece.text.value):
            current = Section()
        done = 0
        for mark in marks.get(index, ()):
            if mark.span:
                current.pieces += _prose(piece, done, mark.span[0])
                done = mark.span[1]
            current = sections.setdefault(mark.number, Section(mark.title))
            if current.pieces:
                current.pieces.append(Boundary("paragraph", piece.text.slice(0, 0)))
        if done:
            current.pieces += _prose(piece, done, len(piece.text.value))
        elif index not in marks and not _frames_a_problem(piece):
            current.pieces.append(piece)
    return front.pieces, sections


def number_in_name(file_name: str, numbers: Collection[str]) -> str | None:
    """The problem that a file such as `problem2.tex` or `hw3_q2.md` is named after."""
    stem = file_name.rpartition("/")[2].rpartition(".")[0]
    words = re.sub(r"[_\W]+", " ", stem)
    match = re.search(rf"(?<![a-z]){_NAMED.pattern}", words, re.IGNORECASE) or _BARE.fullmatch(words)
    return _known(_mark(0, match, _Style.NAMED, stem), numbers) if match else None


def _chosen(marks: Sequence[_Mark], numbers: Collection[str] | None) -> dict[int, list[_Mark]]:
    """The marks that head problems, by piece. Numbered lists inside "Problem 1" are its steps, not more problems."""
    if numbers is None:
        kept = [replace(mark, number=mark.number + mark.part) for mark in marks]
    else:
        # A named problem that the sheet lacks still ends the one before it.
        known = [(mark, _known(mark, numbers)) for mark in marks]
        kept = [replace(mark, number=n or mark.number) for mark, n in known if n or mark.style <= _Style.LEAD]
    best = min((mark.style for mark in kept), default=_Style.NAMED)
    # People mix the plain styles. A sheet's "1." and "2." under "Problem 1" are parts of it, though.
    weakest = max(best, _Style.LEAD if numbers is None else _Style.SECTION)
    ranks: dict[str, tuple[int, int]] = {}
    for mark in kept:
        ranks[mark.number] = min(mark.rank, ranks.get(mark.number, mark.rank))
    chosen: dict[int, list[_Mark]] = {}
    seen: set[str] = set()
    for mark in kept:
        # Bare numbers that start again belong to a list inside an answer.
        restarts = mark.style >= _Style.PARAGRAPH and mark.number in seen and not mark.part
        if mark.style <= weakest and mark.rank == ranks[mark.number] and not restarts:
            chosen.setdefault(mark.index, []).append(mark)
            seen.add(mark.number)
    return chosen


def _by_position(pieces: Sequence[Piece], numbers: Sequence[str]) -> dict[int, list[_Mark]]:
    """Sections with titles of their own, if there is one for each problem: LaTeX prints their numbers."""
    headings = {index: piece for index, piece in enumerate(pieces) if isinstance(piece, Heading)}
    for level in sorted({heading.level for heading in headings.values()}):
        places = [index for index, heading in headings.items() if heading.level == level]
        if len(places) == len(numbers) > 1:
            return {at: [_Mark(at, number, _Style.COUNTED, "")] for at, number in zip(places, numbers, strict=True)}
    return {}


def _known(mark: _Mark, numbers: Collection[str]) -> str | None:
    """The sheet's number for a mark: 2b and 2.1 are parts of 2, and 3.2 may be problem 2 of set 3."""
    first, _, last = mark.number.partition(".")
    endings = [number for number in numbers if number.endswith(f".{mark.number}")]
    candidates = [mark.number + mark.part, mark.number, first, last, *endings[:1], f"{mark.number}a"]
    return next((candidate for candidate in candidates if candidate in numbers), None)


def _marks(pieces: Sequence[Piece]) -> Iterator[_Mark]:
    counts = Counter[str]()  # of the frames that have no number of their own
    for index, piece in enumerate(pieces):
        title, level = piece.text.value.strip(), piece.level if isinstance(piece, Heading) else 9
        if isinstance(piece, Prose):
            yield from _marks_in_prose(index, piece.text, index == 0 or not _runs_on(pieces[index - 1]))
        elif isinstance(piece, Formula):
            continue
        elif match := _NAMED.match(title) or (_after_a_title(title) if isinstance(piece, Heading) else None):
            yield replace(_mark(index, match, _Style.NAMED, title), level=level)
        elif isinstance(piece, Boundary) and piece.kind == "item":
            if piece.depth <= 1 and (match := _BARE.match(title)):
                yield _mark(index, match, _Style.ITEM, title)
        elif isinstance(piece, Heading) or piece.kind == "begin":
            name = piece.name if isinstance(piece, Boundary) else _POINTS.sub("", title).strip(" .:()[]")
            is_frame = bool(_FRAME.fullmatch(name))
            match = None if _POINTS.match(title) else _BARE.match(title)
            if match and (is_frame or isinstance(piece, Heading)):
                yield replace(_mark(index, match, _Style.NAMED if is_frame else _Style.SECTION, title), level=level)
            elif is_frame and not (_REPLY.search(name) and counts["problem"]):
                counts[kind := "reply" if _REPLY.search(name) else "problem"] += 1
                printed = piece.number if isinstance(piece, Boundary) else ""
                yield _Mark(index, printed or str(counts[kind]), _Style.COUNTED, title)


def _after_a_title(title: str) -> re.Match[str] | None:
    """The label in "Homework 3, Problem 2" or "Markov's inequality (Q2)"."""
    matches = (_NAMED.match(title, gap.end()) for gap in re.finditer(r"[,:(–—-]\s*|[0-9]\s+", title))
    return next(filter(None, matches), None)


def _marks_in_prose(index: int, text: Text, starts_a_line: bool) -> Iterator[_Mark]:
    for line in re.finditer(r"^[ \t]*(?=\S)", text.value, re.MULTILINE):
        named = _NAMED.match(text.value, line.end())
        match = named or _BARE.match(text.value, line.end())
        if not match:
            continue
        origin, _ = text.span(match.start(), match.end())
        is_bold = bool(_BOLD.search(text.source.text[max(origin - 20, 0) : origin]))
        end = _LABEL_END.match(text.value, match.end())
        stop = end.end() if end else match.end()
        if named:
            is_label = (is_bold or end) and (line.start() or starts_a_line or is_bold)
        else:  # a sentence may wrap just before "2.", so a bare number needs more
            is_punctuated = end and (not text.value[stop - 1].isdigit() or match[0].startswith("#"))
            is_label = is_bold or is_punctuated and starts_a_line and not text.value[: line.start()].strip()
        if is_label:
            points = re.match(r"\s*[(\[][^()\[\]]*[)\]]", text.value[stop:])
            stop += points.end() if points and _POINTS.search(points[0]) else 0
            mark = _mark(index, match, _Style.LEAD if named else _Style.PARAGRAPH, text.value[match.start() : stop])
            yield replace(mark, span=(match.start(), stop))


def _mark(index: int, match: re.Match[str], style: _Style, title: str) -> _Mark:
    found = match.groupdict()
    number = found["number"] or _VALUES[(found["spelled"] or found["ordinal"]).lower()]
    return _Mark(index, number.lstrip("0") or "0", style, title, (found["part"] or "").lower())


def _runs_on(piece: Piece) -> bool:
    return isinstance(piece, Formula) and not piece.display


def _frames_a_problem(piece: Piece) -> bool:
    return isinstance(piece, Boundary) and piece.kind in ("begin", "end") and bool(_FRAME.fullmatch(piece.name))


def _prose(piece: Piece, start: int, end: int) -> list[Piece]:
    return [Prose(piece.text.slice(start, end))] if piece.text.value[start:end].strip() else []
