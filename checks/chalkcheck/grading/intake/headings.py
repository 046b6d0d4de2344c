"""Cutting a document into its problems, however they are headed."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ...reader.document import Boundary, Heading, Piece
from .labels import POINTS, Label, counted, known_as, label_of_file
from .marks import RUNNING_TEXT, Cut, Style, WrittenLabel, cut_at, is_numbered, problem_marks

_AFTERWORD = re.compile(r"bonus|extra credit|appendix|references|bibliography|collaborat|acknowledg", re.IGNORECASE)


@dataclass
class Section:
    title: str = ""
    pieces: list[Piece] = field(default_factory=list)
    topic: Sequence[Piece] = ()  # what stands under the heading that it shares with other problems
    is_section: bool = False  # of a sheet with no labels, where it may as well be an introduction
    guessed: bool = False  # only its position says which problem it is
    is_for_all: bool = False  # it is the last part, and may hold the answers to the others
    foreign: bool = False  # its label names a problem that the sheet does not have

    @property
    def points(self) -> float | None:
        opening = next((piece.text.value for piece in self.pieces if piece.text.value.strip()), "")
        match = POINTS.search(self.title) or POINTS.match(opening.lstrip(" \n(["))
        return float(match[1].replace(",", ".")) if match else None

    def extend(self, pieces: Sequence[Piece]) -> None:
        if self.pieces and pieces:
            self.pieces.append(Boundary("paragraph", pieces[0].text.slice(0, 0)))
        self.pieces += pieces


@dataclass
class Headings:
    front: list[Piece]  # what stands before the first problem
    sections: dict[Label, Section] = field(default_factory=dict)
    others: list[Section] = field(default_factory=list)  # under a topic's heading, or a label that the sheet lacks


def split_sheet(pieces: Sequence[Piece], *, sections: bool = True) -> Headings:
    """With `sections`, sections or lists are the problems where nothing else is."""
    marks = _chosen(list(problem_marks(pieces)), Style.LEAD)
    is_weak = all(mark.style >= Style.PARAGRAPH for mark in marks)
    if is_weak and (titled := _sections(pieces)) and (not marks or _count_again(pieces, titled)):
        marks = titled
    if not sections and (is_weak or all(mark.style == Style.SECTION for mark in marks)):
        marks = []
    return _outline(pieces, marks, None)


def split_answers(pieces: Sequence[Piece], titles: Mapping[Label, str], lists: bool = True) -> Iterator[Headings]:
    """The likeliest outline, and then one for each way in which problems might be headed here.

    `titles` has the sheet's problems and parts. `lists` says whether a bare "2." may head a problem.
    """
    found = [mark for mark in problem_marks(pieces) if lists or mark.style < Style.PARAGRAPH]
    if any(mark.label.series for mark in found):  # then a section called "2" is a topic
        found = [mark for mark in found if mark.style != Style.SECTION]
    found = [
        replace(mark, label=known or mark.label)
        for mark in _without_set_number(found, titles)
        # A named problem that the sheet lacks still ends the one before it.
        if (known := known_as(mark.label, titles)) or mark.style <= Style.LEAD
    ]
    marks = _chosen(sorted([*found, *_by_title(pieces, titles, found)], key=lambda mark: mark.position), Style.SECTION)
    wholes = [label for label in titles if not any(other.holds(label) for other in titles)]
    if all(mark.style >= Style.PARAGRAPH for mark in marks):
        sections = _by_position(pieces, wholes)
        marks = _by_file(pieces, titles) or (sections if not marks or _count_again(pieces, sections) else marks)
    yield _outline(pieces, marks, titles)
    for style in sorted({mark.style for mark in found}):
        yield _outline(pieces, _chosen([mark for mark in found if mark.style == style], style), titles)


def _outline(pieces: Sequence[Piece], marks: Sequence[WrittenLabel], known: Collection[Label] | None) -> Headings:
    cuts = sorted([*marks, *_topics(pieces, marks)], key=lambda cut: cut.position)
    front, *stretches = cut_at(pieces, cuts)
    outline, topic = Headings(front), Section()
    for cut, stretch in zip(cuts, stretches, strict=True):
        if not isinstance(cut, WrittenLabel):
            outline.others.append(topic := Section(cut.title, stretch))
        elif known is None or cut.label in known:
            label = next((one for one in outline.sections if one.address == cut.label.address), cut.label)
            if known is None and label in outline.sections and "contin" not in cut.title.lower():
                continue  # a sheet that comes back to a problem gives its solution
            is_section = cut.style in (Style.COUNTED, Style.SECTION) and cut.level < RUNNING_TEXT
            guessed = cut.style == Style.COUNTED and not cut.title
            outline.sections.setdefault(label, Section(cut.title, [], topic.pieces, is_section, guessed)).extend(
                stretch
            )
        else:
            outline.others.append(Section(cut.title, stretch, foreign=True))
    return outline


def _topics(pieces: Sequence[Piece], marks: Sequence[WrittenLabel]) -> list[Cut]:
    """The headings that end a problem without starting another."""
    starts = {mark.index: mark for mark in marks}
    headings = {index: piece for index, piece in enumerate(pieces) if isinstance(piece, Heading)}
    above = [heading.level for index, heading in headings.items() if marks and index < marks[0].index]
    topics, level = [], 0
    for index, piece in enumerate(pieces):
        if index in starts and not any(mark.label.holds(starts[index].label) for mark in marks):
            # Under a label in running text, only a heading like the one above the first problem is a topic.
            level = starts[index].level if starts[index].level < RUNNING_TEXT else 1 + max(above[-1:], default=0)
        elif level and isinstance(piece, Heading) and index not in starts:
            following = next((at for at in sorted({*starts, *headings}) if at > index), None)
            if piece.level < level and following in starts or _AFTERWORD.match(piece.text.value):
                topics.append(Cut(index, piece.text.value))
    return topics


def _chosen(marks: Sequence[WrittenLabel], mixed: Style) -> list[WrittenLabel]:
    """The marks that head problems. Numbered lists inside "Problem 1" are its steps or parts, not more problems.

    People mix the styles up to `mixed`.
    """
    weakest = max(min((mark.style for mark in marks), default=Style.NAMED), mixed)
    ranks: dict[Label, tuple[int, int]] = {}
    for mark in marks:
        ranks[mark.label] = min(mark.rank, ranks.get(mark.label, mark.rank))
    chosen: list[WrittenLabel] = []
    for mark in marks:
        if mark.style > weakest or mark.rank != ranks[mark.label]:
            continue
        # Bare numbers that start again belong to a list inside an answer, and so do those of deeper headings.
        restarts = mark.style >= Style.PARAGRAPH and any(one.label == mark.label for one in chosen)
        outer = next((one for one in reversed(chosen) if len(one.label.path) == 1), None)
        is_inside = mark.style == Style.SECTION and len(mark.label.path) == 1 and outer and outer.level < mark.level
        if not (restarts or is_inside):
            chosen.append(mark)
    return chosen


def _without_set_number(marks: Sequence[WrittenLabel], known: Collection[Label]) -> Sequence[WrittenLabel]:
    """Where every label is 3.x, and the sheet's problem 3 has no such parts, 3 is the number of the set."""
    named = [mark.label for mark in marks if mark.style <= Style.SECTION]
    is_set = len({label.path for label in named}) > 1 and len({label.path[0] for label in named}) == 1
    if not is_set or any(not re.fullmatch(r"[0-9]+\.[0-9]+\w?", label.name) for label in named):
        return marks
    if any(label.address == one.address for label in named for one in known):
        return marks
    short = {label: Label(label.name.partition(".")[2], "", label.path[1:]) for label in named}
    return [replace(mark, label=short.get(mark.label, mark.label)) for mark in marks]


def _by_title(
    pieces: Sequence[Piece], titles: Mapping[Label, str], taken: Sequence[WrittenLabel]
) -> list[WrittenLabel]:
    """Headings that have no number, but the title that the sheet gives to one problem."""
    named = [(_title_words(title), label) for label, title in titles.items()]
    marks = []
    for index, piece in enumerate(pieces):
        if isinstance(piece, Heading) and (words := _title_words(piece.text.value)):
            same = [label for title, label in named if title == words]
            if len(same) == 1 and not any(
                mark.index == index or mark.label == same[0] and mark.style <= Style.SECTION for mark in taken
            ):
                marks.append(
                    WrittenLabel(index, piece.text.value, None, piece.level, label=same[0], style=Style.SECTION)
                )
    return marks


def _title_words(title: str) -> list[str]:
    words = re.findall(r"[^\W\d_]{3,}", POINTS.sub("", title).casefold())
    return [word for word in words if word not in ("problem", "question", "exercise", "part", "the", "solution")]


def _sections(pieces: Sequence[Piece]) -> list[WrittenLabel]:
    """The highest headings of which there are several, numbered as LaTeX does it."""
    for level in _levels(pieces):
        if len(level) > 1:
            return [_at(pieces, index, counted(number), titled=True) for number, index in enumerate(level, 1)]
    return []


def _by_position(pieces: Sequence[Piece], labels: Sequence[Label]) -> list[WrittenLabel]:
    """Sections with titles of their own, if there is one for each problem."""
    for level in _levels(pieces):
        if len(level) == len(labels) > 1:
            return [_at(pieces, index, label, titled=False) for index, label in zip(level, labels, strict=True)]
    return []


def _at(pieces: Sequence[Piece], index: int, label: Label, *, titled: bool) -> WrittenLabel:
    heading = pieces[index]
    level = heading.level if isinstance(heading, Heading) else RUNNING_TEXT
    return WrittenLabel(index, heading.text.value if titled else "", None, level, label=label, style=Style.COUNTED)


def _levels(pieces: Sequence[Piece]) -> list[list[int]]:
    """The places of the headings at each level, the highest first. Where some are numbered, only those count."""
    levels: dict[int, list[int]] = {}
    for index, piece in enumerate(pieces):
        if isinstance(piece, Heading):
            levels.setdefault(piece.level, []).append(index)
    return [[at for at in places if is_numbered(pieces[at])] or places for _, places in sorted(levels.items())]


def _count_again(pieces: Sequence[Piece], sections: Sequence[WrittenLabel]) -> bool:
    """Whether lists start from 1 under several of the sections, so that their numbers are those of parts."""
    stretches = cut_at(pieces, sections)[1:]
    return sum(any(mark.label.path == (1,) for mark in problem_marks(stretch)) for stretch in stretches) > 1


def _by_file(pieces: Sequence[Piece], known: Collection[Label]) -> list[WrittenLabel]:
    """Where a document takes in files that are each named after a problem."""
    firsts: dict[str, int] = {}
    for index, piece in enumerate(pieces):
        firsts.setdefault(piece.text.source.path, index)
    labels = {index: (own := label_of_file(path)) and known_as(own, known) for path, index in firsts.items()}
    marks = [
        WrittenLabel(index, "file", (0, 0), label=label, style=Style.LEAD) for index, label in labels.items() if label
    ]
    return marks if len(marks) > 1 else []
