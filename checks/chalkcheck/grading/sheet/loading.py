"""From the instructor's files to a `Sheet`."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ...reader.document import Boundary, Document, Formula, Heading, Piece
from ...reader.source import load
from ..excerpts import asks, by_sentence, redacted, renamed, sentences, where
from ..intake.headings import Section, split_sheet
from ..intake.labels import WORD, Label, counted
from ..intake.likeness import Likeness
from ..intake.marks import is_frame
from ..intake.parts import parts_of_problem
from .key import sets_a_goal
from .problems import KEY_PREFIX, PREFIX, Problem, Sheet
from .solutions import before_solution, is_solution_title, without_solutions
from .vetting import vetted

_DEEPEST = 3  # 1.2a


@dataclass(frozen=True)
class _Entry:
    """A problem or a part, in the sheet or in the key."""

    label: Label
    title: str
    points: float | None
    shared: list[Piece]
    own: list[Piece]
    is_task: bool = True


def load_sheet(path: Path, encoding: str | None = None, key: Path | None = None) -> Sheet:
    """Raises `InputError` if a file cannot be opened. Whatever else is amiss costs its own problem, and gets a note."""
    document = load(path, encoding=encoding)
    keyed = load(key, macros_from=[document], encoding=encoding) if key else None
    return vetted(replace(sheet_of(document, keyed), encoding=encoding, has_key=key is not None))


def sheet_of(document: Document, key: Document | None = None) -> Sheet:
    public = without_solutions(_under(PREFIX, document))
    private = without_solutions(_under(KEY_PREFIX, key)) if key else None
    wanted = {entry.label: entry for entry in _entries(private.pieces, (), is_key=True)} if private else {}
    entries = list(_entries(public.pieces, _leaves(wanted), is_key=False))
    title = next((piece.text.value.strip() for piece in entries[0].shared if isinstance(piece, Heading)), "")
    leaves = _leaves([entry.label for entry in entries])
    problems = [
        Problem(entry.label.name, entry.label, entry.points, entry.shared, entry.own)
        for entry in entries
        if entry.label in leaves and entry.is_task
    ]
    titles = {entry.label: entry.title for entry in entries}
    notes = [note for one in (public, private) if one for note in _notes(one)]
    problems = _with_key(problems, list(wanted.values()), notes)
    titles |= {problem.label: "" for problem in problems if problem.label not in titles}
    files = dict.fromkeys(source.path for one in (document, key) if one for source in one.sources.values())
    return Sheet(
        title or Path(document.path).stem, _redacted(problems), titles, public.macros, list(files), notes=notes
    )


def is_a_sheet(document: Document) -> bool:
    """Whether it heads something as a problem, or most of its sections or items set a goal."""
    pieces = without_solutions(document).pieces
    if split_sheet(pieces, sections=False).sections:
        return True
    stretches = [section.pieces for section in split_sheet(pieces).sections.values()] or [list(pieces)]
    return 2 * sum(any(map(sets_a_goal, by_sentence(some))) for some in stretches) > len(stretches)


def _under(prefix: str, document: Document) -> Document:
    folder = Path(document.path).parent
    return renamed(document, lambda name: prefix + _relative(name, folder))


def _relative(name: str, folder: Path) -> str:
    return Path(name).relative_to(folder).as_posix() if Path(name).is_relative_to(folder) else name


def _notes(document: Document) -> list[str]:
    gaps = [f"{gap.text.source.path}, {where(gap.text.place())}: {gap.problem}." for gap in document.gaps]
    return [note.removeprefix(KEY_PREFIX).removeprefix(PREFIX) for note in (*document.warnings, *gaps)]


def _leaves(labels: Collection[Label]) -> list[Label]:
    return [label for label in labels if not any(label.holds(other) for other in labels)]


def _entries(pieces: Sequence[Piece], keyed: Collection[Label], *, is_key: bool) -> Iterator[_Entry]:
    """Each problem, and after it its parts. `keyed` are those that the key names."""
    outline = split_sheet(pieces)
    sections = {label: one for label, one in outline.sections.items() if not is_solution_title(one.title)}
    front = outline.front
    if not sections:
        front = [piece for piece in outline.front[:1] if isinstance(piece, Heading)]
        title = "".join(piece.text.value for piece in front)
        sections = {counted(1): Section(title, outline.front[len(front) :])}
    texts: dict[Label, list[Piece]] = {}

    def entries(label: Label, section: Section, shared: list[Piece]) -> Iterator[_Entry]:
        named = any(label.holds(other) for other in keyed)
        is_whole = len(label.path) >= _DEEPEST or any(label.address == other.address for other in keyed)
        found = None if is_whole else parts_of_problem(section.pieces, label, named=named)
        stem, parts = found or (section.pieces, {})
        own = _text(stem, is_key)
        if before_solution(stem, answers=is_key) != list(stem) and not any(map(_asks, parts.values())):
            parts = {}  # the list is in the model solution
        elif not named and section.points is not None and all(one.points is None for one in parts.values()):
            # Points for the whole, and none for the parts, cannot be shared out.
            own, parts = [*own, *(piece for one in parts.values() for piece in _text(one.pieces, is_key))], {}
        texts[label] = [*shared, *own]
        yield _Entry(label, section.title, section.points, shared, own)
        for part, inner in parts.items():
            yield from entries(label.with_part(part), inner, texts[label])

    tasks = {
        label
        for label, one in sections.items()
        if is_key or _sets_a_task(one) or any(label.address == other.address or label.holds(other) for other in keyed)
    }
    for label, section in sections.items():
        if tasks and label not in tasks and not any(label.holds(other) for other in sections):
            front = front if texts else [*front, *section.pieces]
            yield _Entry(label, section.title, None, front[:1], [], is_task=False)
            continue
        above = [text for other, text in texts.items() if other.holds(label)]
        shared = above[-1] if above else [*_text(front, is_key), *_text(section.topic, is_key)]
        yield from entries(label, section, shared)


def _sets_a_task(section: Section) -> bool:
    if (
        not section.is_section
        or section.points is not None
        or not re.search(r"[^\W\d]", section.title)
        or re.match(WORD + r"\b", section.title, re.IGNORECASE)
    ):
        return True
    return _asks(section)


def _asks(section: Section) -> bool:
    has_question = any("?" in piece.text.value for piece in section.pieces)
    return has_question or any(asks(words) for words, _ in sentences(section.pieces))


def _text(pieces: Sequence[Piece], is_key: bool) -> list[Piece]:
    kept = [piece for piece in before_solution(pieces, answers=is_key) if not is_frame(piece)]
    kept = [piece for piece in kept if not (isinstance(piece, Formula) and piece.gap == "setup")]
    return [*kept, Boundary("paragraph", kept[-1].text.slice(0, 0))] if kept else []


def _with_key(problems: Sequence[Problem], entries: Sequence[_Entry], notes: list[str]) -> list[Problem]:
    """A problem of the key is the sheet's with the same label, or else with the same formulas, or else one more."""
    found = {problem.label.address: problem for problem in problems}
    likeness = Likeness(problems)
    leaves = _leaves([entry.label for entry in entries])
    for entry in entries:
        if entry.label not in leaves or any(entry.label.holds(problem.label) for problem in problems):
            continue
        problem = found.get(entry.label.address) or likeness.best(entry.own)
        if problem is None or found[problem.label.address].has_key or _is_named(problem, entry, leaves):
            notes.append(f"The key has a problem {entry.label.name}, which was not found in the sheet.")
            problem = Problem("", entry.label, None, [], [])
        points = problem.points if entry.points is None else entry.points
        if not any(piece.text.value.strip() for piece in entry.own) and not _has_formulas(entry.shared):
            entry = replace(entry, shared=[], own=[])  # a heading alone only gives the points
        keyed = replace(problem, number=entry.label.name, points=points, key_shared=entry.shared, key_own=entry.own)
        found[problem.label.address] = keyed
    # What the key says of a whole problem holds for the parts that it does not name, too.
    for address, problem in found.items():
        above = [entry for entry in entries if entry.label.holds(problem.label)]
        if above and not problem.has_key and _has_formulas([*above[-1].shared, *above[-1].own]):
            found[address] = replace(problem, key_shared=[*above[-1].shared, *above[-1].own])
    return list(found.values())


def _has_formulas(pieces: Sequence[Piece]) -> bool:
    return any(isinstance(piece, Formula) for piece in pieces)


def _is_named(problem: Problem, entry: _Entry, labels: Collection[Label]) -> bool:
    """Whether another entry of the key has the problem's label."""
    return problem.label.address != entry.label.address and any(problem.label.address == one.address for one in labels)


def _redacted(problems: Sequence[Problem]) -> list[Problem]:
    fields = ("shared", "own", "key_shared", "key_own")
    pieces = {id(piece): piece for problem in problems for name in fields for piece in getattr(problem, name)}
    blanked = dict(zip(pieces, redacted(list(pieces.values())), strict=True))
    moved: list[dict[str, Any]] = [
        {name: [blanked[id(piece)] for piece in getattr(one, name)] for name in fields} for one in problems
    ]
    return [Problem(one.number, one.label, one.points, **texts) for one, texts in zip(problems, moved, strict=True)]
