"""Everything in a document that may head a problem or a part. Which of them do is decided in `headings` and `parts`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from ...reader.document import Boundary, Formula, Heading, Piece, Prose, Text
from .labels import BARE, NAMED, POINTS, WORD, Label, LabelPart, counted, label_in, lettered, part_at, part_in

# What sets a label off from a sentence that merely starts with it, as "Problem 1 gives the bound" does.
_LABEL_END = re.compile(r"[ \t]*(?:[(\[][^()\[\]\n]*[)\]][ \t]*[.:]?|[.:)\]–—-]+(?![0-9])|(?=\n)|$|(?=(?-i:[A-Z])))")
_LINE_START = re.compile(
    r"^[ \t]*(?:\\[A-Za-z]+[ \t]*)?(?=\S)", re.MULTILINE
)  # a macro of unknown looks may come first
_BRACKETED = re.compile(r"\s*[(\[][^()\[\]]*[)\]]")
_FRAME = re.compile(rf"(?:homework|hw|my)?{WORD}\*?", re.IGNORECASE)
_PART_FRAME = re.compile(
    r"(?:homework|hw|my|q|problem)?(?:sub(?:prob(?:lem)?|question|exercise|section)|part)\*?", re.I
)
# Of a course's style file that was not handed in.
_PROBLEM_MACRO = re.compile(r"\\(?:new|next|hw)?(?:question|problem|exercise|prob|qns)\b(?!\s*[0-9])", re.IGNORECASE)
_PART_MACRO = re.compile(r"\\(?:[pq]?part|qitem|sub(?:problem|question|prob))\b", re.IGNORECASE)
_BOLD = re.compile(r"(?:\*\*|__|<b>|<strong>|\\textbf\s*\{|\\bf(?:series)?\b)\s*$")
_NUMBERED_BY_LATEX = re.compile(r"section\s*(?:\[[^\]]*\]\s*)?\{[^{}]*(?:\{[^{}]*)?$")
_EXAM_POINTS = re.compile(r"\\(?:(?:titled)?question|(?:sub)?part)\s*(?:\{[^{}]*\}\s*)?\[([0-9.]+)\]")
_REPLY = re.compile(r"sol|ans|lös", re.IGNORECASE)
RUNNING_TEXT = 9  # the level of what is no heading


class Style(IntEnum):
    """Ways to head a problem, the plainest first."""

    NAMED = 0  # "Problem 2", "Q2" or "A.2" as a heading
    LEAD = 1  # the same at the start of a line of text
    SECTION = 2  # a section called "2"
    COUNTED = 3  # the second `problem` environment, or the second section called just "Problem"
    PARAGRAPH = 4  # one that starts "2."
    ITEM = 5  # of a numbered list


@dataclass(frozen=True)
class Cut:
    index: int  # of the piece
    title: str
    span: tuple[int, int] | None = None  # where it stands in a piece of prose
    level: int = RUNNING_TEXT

    @property
    def position(self) -> tuple[int, int]:
        return self.index, self.span[0] if self.span else 0


@dataclass(frozen=True, kw_only=True)
class WrittenLabel(Cut):
    label: Label
    style: Style

    @property
    def rank(self) -> tuple[int, int]:
        return self.style, self.level


@dataclass(frozen=True, kw_only=True)
class PartMark(Cut):
    part: LabelPart
    family: tuple[
        str, str, int
    ]  # the marks of one list of parts share this: what carries them, their kind, their depth
    is_doubtful: bool = False  # it may be the end of a sentence, and counts only if its list has a gap there


def cut_at(pieces: Sequence[Piece], cuts: Sequence[Cut]) -> list[list[Piece]]:
    """What stands before the first cut, and after each. The labels themselves are left out."""
    by_piece: dict[int, list[Cut]] = {}
    for cut in cuts:
        by_piece.setdefault(cut.index, []).append(cut)
    stretches: list[list[Piece]] = [[]]
    for index, piece in enumerate(pieces):
        done = 0
        for cut in by_piece.get(index, ()):
            if cut.span:
                stretches[-1] += _prose(piece, done, cut.span[0])
                done = cut.span[1]
            stretches.append([])
        if done:
            stretches[-1] += _prose(piece, done, len(piece.text.value))
        elif all(cut.span for cut in by_piece.get(index, ())):
            stretches[-1].append(piece)
    return stretches


def is_frame(piece: Piece) -> bool:
    """Whether it is an edge of an environment that only holds a problem or its answer."""
    return isinstance(piece, Boundary) and piece.kind in ("begin", "end") and bool(_FRAME.fullmatch(piece.name))


def bare(pieces: Sequence[Piece]) -> list[Piece]:
    """Without what is left of a problem's heading: the environment around it, and "[2 points]"."""
    kept: list[Piece] = []
    for piece in pieces:
        if isinstance(piece, Prose) and (start := _after_points(piece.text.value, 0)):
            kept += _prose(piece, start, len(piece.text.value))
        elif not is_frame(piece):
            kept.append(piece)
    return kept


def is_numbered(heading: Piece) -> bool:
    """Whether LaTeX prints a number before it."""
    start = heading.text.span()[0]
    return bool(_NUMBERED_BY_LATEX.search(heading.text.source.text[max(start - 60, 0) : start]))


def problem_marks(pieces: Sequence[Piece]) -> Iterator[WrittenLabel]:
    counts = Counter[str]()  # of the frames that have no number of their own
    for index, piece in enumerate(pieces):
        title, level = _title(piece), piece.level if isinstance(piece, Heading) else RUNNING_TEXT
        if isinstance(piece, Prose):
            yield from _problems_in_prose(index, piece.text, _starts_a_line(pieces, index))
            for macro in _PROBLEM_MACRO.finditer(piece.text.value):
                counts["problem"] += 1
                yield WrittenLabel(index, macro[0], macro.span(), label=counted(counts["problem"]), style=Style.COUNTED)
        elif isinstance(piece, Formula):
            continue
        elif match := NAMED.match(title) or (_after_a_title(title) if isinstance(piece, Heading) else None):
            yield WrittenLabel(index, title, None, level, label=label_in(match), style=Style.NAMED)
        elif isinstance(piece, Boundary) and piece.kind == "item":
            if piece.depth <= 1 and (match := BARE.match(title)):
                yield WrittenLabel(
                    index, title, label=label_in(match), style=Style.LEAD if match["series"] else Style.ITEM
                )
        elif isinstance(piece, Heading) or piece.kind == "begin":
            name = piece.name if isinstance(piece, Boundary) else POINTS.sub("", title).strip(" .:()[]")
            frames = bool(_FRAME.fullmatch(name))
            match = None if POINTS.match(title.lstrip("([")) else BARE.match(title)
            if match and (frames or isinstance(piece, Heading)):
                style = Style.NAMED if frames or match["series"] else Style.SECTION
                yield WrittenLabel(index, title, None, level, label=label_in(match), style=style)
            elif frames and not (_REPLY.search(name) and counts["problem"]):
                counts[kind := "reply" if _REPLY.search(name) else "problem"] += 1
                printed = piece.number if isinstance(piece, Boundary) else ""
                number = int(printed) if printed.isdecimal() else counts[kind]
                yield WrittenLabel(index, title, None, level, label=counted(number), style=Style.COUNTED)


def part_marks(pieces: Sequence[Piece], whole: Label) -> list[PartMark]:
    """In the text of one problem. Those without a label of their own are counted."""
    marks: list[PartMark] = []
    counts = Counter[tuple[str, str, int]]()
    found = list(_unordered_part_marks(pieces, whole))
    sure = {(mark.family, mark.part.place) for mark in found if not mark.is_doubtful}
    for mark in found:
        part, (carrier, kind, depth) = mark.part, mark.family
        has_a_neighbour = any((mark.family, part.place + way) in sure for way in (-1, 1))
        if mark.is_doubtful and ((mark.family, part.place) in sure or not has_a_neighbour):
            continue
        if part.name == "i" and any(one.part.name == "h" for one in marks[-1:]):
            part, kind = lettered(9), "letter"
        if not part.place:
            counts[mark.family] += 1
            part = lettered(counts[mark.family])
        marks.append(replace(mark, part=part, family=(carrier, kind, depth)))
    return marks


def _unordered_part_marks(pieces: Sequence[Piece], whole: Label) -> Iterator[PartMark]:
    unlabelled = LabelPart("", "letter", 0)
    for index, piece in enumerate(pieces):
        title = _title(piece)
        if isinstance(piece, Prose):
            yield from _parts_in_prose(index, piece.text, _starts_a_line(pieces, index), whole)
            for macro in _PART_MACRO.finditer(piece.text.value):
                yield PartMark(index, macro[0], macro.span(), part=unlabelled, family=("macro", "letter", 0))
        elif isinstance(piece, Formula):
            continue
        elif isinstance(piece, Heading) or piece.kind in ("item", "begin"):
            carrier, depth = ("heading", piece.level) if isinstance(piece, Heading) else (piece.kind, piece.depth)
            name = piece.name if isinstance(piece, Boundary) else POINTS.sub("", title).strip(" .:()[]")
            full = NAMED.match(title) or BARE.match(title)
            part = (_part_of(label_in(full), whole) if full else None) or (
                None if POINTS.match(title.lstrip("([")) else part_in(title)
            )
            if part:
                yield PartMark(index, title, part=part, family=(carrier, part.kind, depth))
            elif _PART_FRAME.fullmatch(name) or carrier == "heading" and not name:
                yield PartMark(index, title, part=unlabelled, family=(carrier, "letter", depth))
            elif carrier == "heading" or carrier == "begin" and (name == "proof" or is_frame(piece)):
                kind = "numbered" if carrier == "heading" and is_numbered(piece) else "unlabelled"
                yield PartMark(
                    index, title, part=unlabelled, family=(carrier + name * (carrier == "begin"), kind, depth)
                )


def _title(piece: Piece) -> str:
    """With the points of the exam class's `\\question[4]` and `\\part[2]`."""
    title = piece.text.value.strip()
    points = (
        None if isinstance(piece, Prose | Formula) else _EXAM_POINTS.match(piece.text.source.text, piece.text.span()[0])
    )
    return f"{title} ({points[1]} points)" if points else title


def _part_of(label: Label, whole: Label) -> LabelPart | None:
    """The b of 2(b), in problem 2."""
    if label.path[: len(whole.path)] != whole.path or len(label.path) <= len(whole.path):
        return None
    place = label.path[len(whole.path)]
    return LabelPart(str(place), "digits", place) if label.name[-1].isdigit() else lettered(place)


def _after_a_title(title: str) -> re.Match[str] | None:
    """The label in "Homework 3, Problem 2" or "Markov's inequality (Q2)"."""
    matches = (NAMED.match(title, gap.end()) for gap in re.finditer(r"[,:(–—-]\s*|[0-9]\s+", title))
    return next(filter(None, matches), None)


def _problems_in_prose(index: int, text: Text, starts_a_line: bool) -> Iterator[WrittenLabel]:
    for line in _LINE_START.finditer(text.value):
        named = NAMED.match(text.value, line.end())
        match = named or BARE.match(text.value, line.end())
        if not match or not named and POINTS.match(text.value, line.end() + (text.value[line.end()] in "([")):
            continue
        is_plain = bool(named or match["series"])
        end = _LABEL_END.match(text.value, match.end())
        stop = end.end() if end else match.end()
        if is_plain:
            is_label = _is_bold(text, match) or end and (line.start() or starts_a_line)
        else:  # a sentence may wrap just before "2.", so a bare number needs more
            is_punctuated = end and (not text.value[stop - 1].isdigit() or match[0].startswith("#"))
            is_label = (
                _is_bold(text, match) or is_punctuated and starts_a_line and not text.value[: line.start()].strip()
            )
        if is_label:
            stop = _after_points(text.value, stop)
            title, style = text.value[match.start() : stop], Style.LEAD if is_plain else Style.PARAGRAPH
            yield WrittenLabel(index, title, (line.start(), stop), label=label_in(match), style=style)


def _parts_in_prose(index: int, text: Text, starts_a_line: bool, whole: Label) -> Iterator[PartMark]:
    for line in _LINE_START.finditer(text.value):
        if not (line.start() or starts_a_line):
            continue
        full = BARE.match(text.value, line.end())
        own = _part_of(label_in(full), whole) if full else None
        found = (own, full) if own and full else part_at(text.value, line.end())
        if not found:
            continue
        part, match = found
        before = text.value[: line.start()].rstrip()
        # A sentence may wrap just before "(a)", and an ordinary one may end in a letter.
        is_apart = not before or before[-1] in ".:?!])∎" and (match[0].startswith("(") or ")" in match[0])
        stop, is_doubtful = _after_points(text.value, match.end()), not (is_apart or _is_bold(text, match))
        title, family = text.value[match.start() : stop], ("line", part.kind, 0)
        if not is_doubtful or before[-1] in ".:?!":
            yield PartMark(index, title, (line.start(), stop), part=part, family=family, is_doubtful=is_doubtful)


def _is_bold(text: Text, match: re.Match[str]) -> bool:
    origin, _ = text.span(match.start(), match.end())
    return bool(_BOLD.search(text.source.text[max(origin - 20, 0) : origin]))


def _after_points(value: str, stop: int) -> int:
    points = _BRACKETED.match(value, stop)
    return points.end() if points and POINTS.search(points[0]) else stop


def _starts_a_line(pieces: Sequence[Piece], index: int) -> bool:
    before = pieces[index - 1] if index else None
    return not (isinstance(before, Formula) and not before.display)


def _prose(piece: Piece, start: int, end: int) -> list[Piece]:
    return [Prose(piece.text.slice(start, end))] if piece.text.value[start:end].strip() else []
