"""A checked document laid out for reading: blocks of text, each with the steps that belong in its margin."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Literal

from ..reader.document import Boundary, Formula, Heading, Piece, Place, Prose, Text
from ..results import MISTAKES, DocumentResult, StepResult
from . import breaking
from .axioms import describe
from .emphasis import styled
from .wording import leading_punctuation

_NARROW = 12  # symbols
_END_OF_PROOF = ("∎", "□", "■")
_TITLED = {"theorem", "lemma", "proposition", "corollary", "claim", "definition", "remark", "example", "proof"}
_TITLED |= {"problem", "exercise", "question", "solution", "answer", "fact", "assumption"}


@dataclass(eq=False)
class Entry:
    """A step or a goal, as the margin lists it."""

    step: StepResult
    anchor: str
    is_goal: bool
    reminder: str = ""  # LaTeX that tells it from its neighbours in a narrow margin


@dataclass(eq=False)
class Run:
    """Words, a lead-in such as "Proof.", or one link of a formula."""

    kind: Literal["words", "bold", "italic", "lead", "math", "source"]
    text: str
    place: Place | None = None
    entries: list[Entry] = field(default_factory=list)  # the steps that cover it
    after: str = ""  # punctuation that must stay on its line
    starts_cell: bool = False

    @property
    def doubt(self) -> str:
        """The verdict that marks it in the text: the gravest of those short of proved."""
        verdicts = {entry.step.verdict for entry in self.entries}
        return next((verdict for verdict in (*MISTAKES, "unread", "undecided") if verdict in verdicts), "")


@dataclass(eq=False)
class Block:
    """A heading, a paragraph, a list item, or one row of a display."""

    kind: Literal["heading", "paragraph", "item", "display"]
    runs: list[Run] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    level: int = 0  # of a heading, or of an item's list
    label: str = ""  # of an item
    left: list[Run] = field(default_factory=list)  # of an aligned row: what stands before its `&`
    column: Sequence[str] = ()  # of an aligned row: the longest left sides in its display, which set their width
    ends_proof: bool = False  # the sign that says so would otherwise take a line of its own
    anchor: str = ""
    line: int = 0  # shown in the gutter, unless the block above starts on the same one

    @property
    def is_continued(self) -> bool:
        """Whether it carries on a chain from a row above, with no `&` to align it."""
        return not self.column and breaking.starts_with_relation(self.runs[0].text)

    @property
    def phrases(self) -> list[list[Run]]:
        """The runs, with the links of each formula together."""
        phrases: list[list[Run]] = []
        for run in self.runs:
            if phrases and run.kind == phrases[-1][-1].kind == "math" and not phrases[-1][-1].after:
                phrases[-1].append(run)
            else:
                phrases.append([run])
        return phrases

    @property
    def places(self) -> list[Place]:
        return [run.place for run in (*self.left, *self.runs) if run.place]


@dataclass(frozen=True)
class Layout:
    result: DocumentResult
    title: str  # the document's own, if it opens with one
    blocks: Sequence[Block]
    entries: Sequence[Entry]  # the steps, then the goals
    anchors: Mapping[int, str]  # of the block at each line, if line numbers are unambiguous

    @property
    def file_name(self) -> str:
        return PurePath(self.result.path).name

    @property
    def trusted(self) -> list[str]:
        """The deep facts that its proofs take on trust."""
        used = sorted({name for entry in self.entries for name in entry.step.axioms})
        return [axiom.title for axiom in describe(used) if axiom.deep]

    @property
    def mistakes(self) -> list[Entry]:
        """False steps; or, where there is none, false goals."""
        wrong = [entry for entry in self.entries if entry.step.verdict in MISTAKES]
        return [entry for entry in wrong if not entry.is_goal] or wrong


def lay_out(result: DocumentResult, prefix: str = "", *, take_title: bool = False) -> Layout:
    """`prefix` keeps the anchors of several documents on one page apart."""
    entries = [Entry(step, f"{prefix}step-{number}", False) for number, step in enumerate(result.steps, 1)]
    entries += [Entry(goal, f"{prefix}goal-{number}", True) for number, goal in enumerate(result.goals, 1)]
    blocks = _blocks(result.document.pieces if result.document else ())
    for entry in _attach(entries, blocks):
        # No verdict is ever dropped: one whose place is not in the text stands after it.
        blocks.append(Block("paragraph", [Run("source", entry.step.source, entries=[entry])], [entry]))
    title = ""
    if take_title and _opens_with_title(blocks):
        title = blocks.pop(0).runs[0].text
    headings = [block for block in blocks if block.kind == "heading"]
    top = min((heading.level for heading in headings), default=1)
    for heading in headings:
        heading.level = min(heading.level - top + 2, 6)
    return Layout(result, title, blocks, entries, _number(blocks, prefix))


def _number(blocks: Sequence[Block], prefix: str) -> dict[int, str]:
    anchors: dict[tuple[str, int, int], str] = {}
    for number, block in enumerate(blocks, 1):
        block.anchor = f"{prefix}block-{number}"
        lines = [line for place in block.places for line in _lines(place)]
        if lines and lines[0] not in anchors:
            block.line = lines[0][2]
        for line in lines:
            anchors.setdefault(line, block.anchor)
    several_sources = len({line[:2] for line in anchors}) > 1
    return {} if several_sources else {line[2]: anchor for line, anchor in anchors.items()}


def _opens_with_title(blocks: Sequence[Block]) -> bool:
    levels = [block.level for block in blocks if block.kind == "heading"]
    return bool(blocks) and blocks[0].kind == "heading" and not blocks[0].entries and levels.count(levels[0]) == 1


def _blocks(pieces: Sequence[Piece]) -> list[Block]:
    blocks = [Block("paragraph")]
    for piece in pieces:
        runs = blocks[-1].runs
        match piece:
            case Heading(text, level):
                blocks += [Block("heading", [Run("words", text.value.strip())], level=level), Block("paragraph")]
            case Boundary("item", text):
                blocks.append(Block("item", label=text.value.strip(), level=piece.depth))
            case Boundary("begin", text, name, number) if name in _TITLED:
                title = f" ({text.value.strip()})" if text.value.strip() else ""
                blocks.append(Block("paragraph", [Run("lead", f"{name.capitalize()} {number}".strip() + f"{title}.")]))
            case Boundary():
                if any(run.kind != "lead" for run in runs):
                    blocks.append(Block("paragraph"))
            case Formula(text, display) if display and not piece.problem:
                blocks += [*_display(text), Block("paragraph")]
            case Formula(text):
                runs += [Run("source", text.value, text.place())] if piece.problem else _links(text)
            case Prose(text) if (
                text.value.strip() in _END_OF_PROOF and not runs and blocks[1:] and blocks[-2].kind == "display"
            ):
                blocks[-2].ends_proof = True
            case Prose(text):
                if runs and runs[-1].kind == "math":
                    runs[-1].after = leading_punctuation(text.value)
                    text = text.slice(len(runs[-1].after), len(text.value))
                if runs or text.value.strip(" \n\t.,;"):
                    runs += [Run(style, part.value, _place(part, (0, len(part.value)))) for style, part in styled(text)]
    return [block for block in blocks if block.runs]


def _display(text: Text) -> Iterator[Block]:
    rows = breaking.rows(text.value)
    sides = {text.value[slice(*row.left)].strip() for row in rows if row.left}
    column = sorted(sides, key=lambda side: (-len(side), side))[:3]
    for row in rows:
        block = Block("display", column=column if row.left else ())
        if row.left:
            block.left = _links(text.slice(*row.left))
        for at, cell in enumerate(row.cells):
            runs = _links(text.slice(*cell))
            if at and runs:
                # In `a & = & b` the sign has a cell of its own, and what follows it is no remark.
                runs[0].starts_cell = not (block.runs and breaking.is_relation(block.runs[-1].text))
                if not runs[0].starts_cell:
                    runs[0].text = f"{block.runs.pop().text} {runs[0].text}"
            block.runs += runs
        yield block


def _links(text: Text) -> list[Run]:
    spans = breaking.links(text.value, (0, len(text.value)))
    return [Run("math", text.value[slice(*span)], _place(text, span)) for span in spans]


def _place(text: Text, span: breaking.Span) -> Place | None:
    """Where the span stands in the source, without the white space around it."""
    part = text.value[slice(*span)]
    return text.place(span[1] - len(part.lstrip()), span[0] + len(part.rstrip())) if part.strip() else None


def _attach(entries: Sequence[Entry], blocks: Sequence[Block]) -> list[Entry]:
    """Put each entry beside the block that holds its relation sign. Returns those that are nowhere in the text."""
    by_line: dict[tuple[str, int, int], list[tuple[Block, Run, Place]]] = defaultdict(list)
    for block in blocks:
        for run in (*block.left, *block.runs):
            if run.place:
                for line in _lines(run.place):
                    by_line[line].append((block, run, run.place))
    homeless = []
    for entry in entries:
        place = entry.step.place
        covered = [found for line in _lines(place) for found in by_line[line] if _overlap(found[2], place)]
        covered = [found for found in covered if found[1].kind in ("math", "source")] or covered
        if not covered:
            homeless.append(entry)
            continue
        on_its_line = [found for found in covered if found[2].line <= entry.step.line <= found[2].end_line]
        home, last, _ = (on_its_line or covered)[-1]
        home.entries.append(entry)
        entry.reminder = _reminder([run for _, run, _ in covered], home) if last.kind == "math" else ""
        for block, run, _ in covered:
            # A link starts on the row above, which has a verdict of its own. But all that is unread must look it.
            if (block is home or entry.step.verdict == "unread") and entry not in run.entries:
                run.entries.append(entry)
    return homeless


def _reminder(runs: Sequence[Run], home: Block) -> str:
    """The link in which a step ends; or all of it, if it is a short formula in running text."""
    whole = "".join(run.text for run in runs)
    is_short = len(re.sub(r"\\[a-zA-Z]+|[\s{}^_]", "", whole)) <= _NARROW
    stands_alone = home.kind != "display" and not breaking.starts_with_relation(whole)
    return (whole if is_short and stands_alone else runs[-1].text).rstrip().removesuffix(".")


def _lines(place: Place) -> list[tuple[str, int, int]]:
    return [(place.path, place.cell, line) for line in range(place.line, place.end_line + 1)]


def _overlap(first: Place, second: Place) -> bool:
    start = max((first.line, first.column), (second.line, second.column))
    return start < min((first.end_line, first.end_column), (second.end_line, second.end_column))
