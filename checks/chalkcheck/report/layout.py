"""A checked document laid out for reading: blocks of text, each with the steps that belong in its margin."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import PurePath

from ..reader.document import Document, Place
from ..results import MISTAKES, DocumentResult, StepResult
from . import breaking, wording
from .blocks import MarginEntry, PageBlock, Run, blocks_of
from .markup import SourceMarkup, TitleBlock

_NARROW = 12  # symbols

Line = tuple[str, int, int]  # the file, the cell and the line in it


@dataclass(frozen=True)
class LinesIn:
    """Some lines of one file or cell."""

    home: str  # "cell 3"; empty where nothing else could be meant
    anchors: Mapping[int, str]  # for each line. It is empty if the line is not on this page.


@dataclass(frozen=True)
class Layout:
    result: DocumentResult
    heading: TitleBlock  # the document's own, if it has one
    blocks: Sequence[PageBlock]
    entries: Sequence[MarginEntry]  # the steps, then the goals
    anchors: Mapping[Line, str]  # of the block at each line
    is_scattered: bool  # over several files

    @property
    def title(self) -> str:
        return self.heading.title

    @property
    def file_name(self) -> str:
        return PurePath(self.result.path).name

    @property
    def mistakes(self) -> list[MarginEntry]:
        """False steps; or, where there is none, false goals."""
        wrong = [entry for entry in self.entries if entry.step.verdict in MISTAKES]
        return [entry for entry in wrong if not entry.is_goal] or wrong

    @property
    def suspects(self) -> list[MarginEntry]:
        return [entry for entry in self.entries if entry.look == "suspect"]

    @property
    def open_goals(self) -> list[MarginEntry]:
        """The goals that were not reached, unless a false step already explains that."""
        looks = () if self.mistakes else ("undecided", "unread", "tested")
        return [entry for entry in self.entries if entry.is_goal and entry.look in looks]

    @property
    def left_out(self) -> list[MarginEntry]:
        """What may hide a mistake: a construct that kept text from being read, or a check that did not finish."""
        gaps = {gap.text.place() for gap in self.result.document.gaps} if self.result.document else set()
        faults = {entry.step.fault: entry for entry in reversed(self.entries) if entry.step.fault}
        return [entry for entry in self.entries if entry.step.place in gaps or entry in faults.values()]

    def where(self, step: StepResult) -> str:
        return ", ".join(filter(None, (self._home(step.place), f"line {step.line}")))

    def rests_on(self, step: StepResult) -> list[LinesIn]:
        return self._grouped(step.rests_on_places or [replace(step.place, line=line) for line in step.rests_on])

    def uses(self, step: StepResult) -> list[LinesIn]:
        """Only the lines of the document itself: a context may be private."""
        places = step.uses_places or [replace(step.place, line=line) for line in step.uses]
        return self._grouped(place for place in places if (place.path, place.cell, place.line) in self.anchors)

    def _grouped(self, places: Iterable[Place]) -> list[LinesIn]:
        return [
            LinesIn(home, {place.line: self.anchors.get((place.path, place.cell, place.line), "") for place in group})
            for home, group in groupby(sorted(places), self._home)
        ]

    def _home(self, place: Place) -> str:
        return wording.home(place, with_file=self.is_scattered or place.path != self.result.path)


def lay_out(result: DocumentResult, prefix: str = "", *, take_title: bool = False) -> Layout:
    """`prefix` keeps the anchors of several documents on one page apart."""
    entries = [MarginEntry(step, f"{prefix}step-{number}", False) for number, step in enumerate(result.steps, 1)]
    entries += [MarginEntry(goal, f"{prefix}goal-{number}", True) for number, goal in enumerate(result.goals, 1)]
    markup = SourceMarkup(result.document or Document(result.path, (), {}))
    blocks = blocks_of(markup)
    for entry in _attach(entries, blocks):
        # No verdict is ever dropped: one whose place is not in the text stands after it.
        blocks.append(PageBlock("paragraph", [Run("source", entry.step.source, entries=[entry])], [entry]))
    heading = markup.title_block() if take_title else TitleBlock()
    if take_title and not heading.title and _opens_with_title(blocks):
        heading = replace(heading, title=blocks.pop(0).runs[0].text)
    headings = [block for block in blocks if block.kind == "heading"]
    top = min((block.level for block in headings), default=1)
    for block in headings:
        block.level = min(block.level - top + 2, 6)
    is_scattered = len({place.path for block in blocks for place in block.places}) > 1
    _name_sources(blocks, is_scattered)
    return Layout(result, heading, blocks, entries, _anchor(blocks, prefix), is_scattered)


def _name_sources(blocks: Sequence[PageBlock], with_file: bool) -> None:
    current = ""
    for block in blocks:
        if block.places and (home := wording.home(block.places[0], with_file=with_file)) != current:
            block.opens = current = home


def _anchor(blocks: Sequence[PageBlock], prefix: str) -> dict[Line, str]:
    anchors: dict[Line, str] = {}
    for number, block in enumerate(blocks, 1):
        block.anchor = f"{prefix}block-{number}"
        if block.target:
            block.target.anchor = block.anchor
        lines = [line for place in block.places for line in _lines(place)]
        if lines and lines[0] not in anchors and block.kind != "heading":
            block.line = lines[0][2]
        for line in lines:
            anchors.setdefault(line, block.anchor)
    return anchors


def _opens_with_title(blocks: Sequence[PageBlock]) -> bool:
    if not blocks or blocks[0].kind != "heading" or blocks[0].entries or blocks[0].target:
        return False
    return sum(block.kind == "heading" and block.level == blocks[0].level for block in blocks) == 1


def _attach(entries: Sequence[MarginEntry], blocks: Sequence[PageBlock]) -> list[MarginEntry]:
    """Put each entry beside the block that holds its relation sign. Returns those that are nowhere in the text."""
    by_line: dict[Line, list[tuple[PageBlock, Run, Place]]] = defaultdict(list)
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


def _reminder(runs: Sequence[Run], home: PageBlock) -> str:
    """The link in which a step ends; or all of it, if it is a short formula in running text."""
    starts = [at for at, run in enumerate(runs) if not breaking.starts_with_relation(run.text)]
    whole = "".join(run.text for run in runs[max(starts, default=0) :])  # the last formula, if it has several
    is_short = len(re.sub(r"\\[a-zA-Z]+|[\s{}^_]", "", whole)) <= _NARROW
    stands_alone = home.kind != "display" and not breaking.starts_with_relation(whole)
    return (whole if is_short and stands_alone else runs[-1].text).rstrip().removesuffix(".")


def _lines(place: Place) -> list[Line]:
    return [(place.path, place.cell, line) for line in range(place.line, place.end_line + 1)]


def _overlap(first: Place, second: Place) -> bool:
    start = max((first.line, first.column), (second.line, second.column))
    return start < min((first.end_line, first.end_column), (second.end_line, second.end_column))
