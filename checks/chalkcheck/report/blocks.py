"""A document's pieces, put together as a page shows them: headings, paragraphs, items, rows of displays and tables."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal

from ..reader.document import Boundary, Document, Formula, Heading, Piece, Place, Prose, Text
from ..results import MISTAKES, StepResult
from . import breaking, wording
from .emphasis import styled
from .markup import COMMAND, SourceMarkup
from .numbering import Numbering, Target, without_tag
from .tables import Cell, Tables, TextTable

_END_OF_PROOF = ("∎", "□", "■")
_TITLED = {"theorem", "lemma", "proposition", "corollary", "claim", "definition", "remark", "example", "proof"}
_TITLED |= {"problem", "exercise", "question", "solution", "answer", "fact", "assumption"}
_PRINTED_REFERENCE = re.compile(r"\(([^()]+)\)")  # the reader prints a reference as its label in brackets


@dataclass(eq=False)
class MarginEntry:
    """A step or a goal, as the margin lists it."""

    step: StepResult
    anchor: str
    is_goal: bool
    reminder: str = ""  # LaTeX that tells it from its neighbours in a narrow margin

    @property
    def look(self) -> str:
        return wording.look(self.step)


@dataclass(eq=False)
class Run:
    """Words, a lead-in such as "Proof.", a reference, or one link of a formula."""

    kind: Literal["words", "bold", "italic", "lead", "reference", "omitted", "math", "source"]
    text: str
    place: Place | None = None
    entries: list[MarginEntry] = field(default_factory=list)  # the steps that cover it
    after: str = ""  # punctuation that must stay on its line
    starts_cell: bool = False
    target: Target | None = None  # of a reference

    @property
    def doubt(self) -> str:
        """The look that marks it in the text: the gravest of those that call for a mark."""
        looks = {entry.look for entry in self.entries}
        return next((look for look in (*MISTAKES, "suspect", "unread", "undecided") if look in looks), "")


@dataclass(eq=False)
class PageBlock:
    """A heading, a paragraph, a list item, one row of a display, a table, or a comment that speaks to chalkcheck."""

    kind: Literal["heading", "paragraph", "item", "display", "table", "comment"]
    runs: list[Run] = field(default_factory=list)
    entries: list[MarginEntry] = field(default_factory=list)
    level: int = 0  # of a heading, or of an item's list
    label: str = ""  # of an item
    target: Target | None = None  # its number
    left: list[Run] = field(default_factory=list)  # of an aligned row: what stands before its `&`
    column: Sequence[str] = ()  # of an aligned row: the longest left sides in its display, which set their width
    ends_proof: bool = False  # the sign that says so would otherwise take a line of its own
    table: TextTable | None = None
    cells: dict[Cell, list[Run]] = field(default_factory=dict)  # of a table: its runs again
    anchor: str = ""
    line: int = 0  # shown in the gutter, unless the block above starts on the same one
    opens: str = ""  # the cell or the file that starts here, if the document has several

    @property
    def is_continued(self) -> bool:
        """Whether it carries on a chain from a row above, with no `&` to align it."""
        return not self.column and breaking.starts_with_relation(self.runs[0].text)

    @property
    def rows(self) -> list[list[tuple[Cell, list[Run]]]]:
        """Of a table. A line break after the last row makes no further one."""
        rows = [[(cell, self.cells.get(cell, [])) for cell in row] for row in (self.table.rows if self.table else ())]
        return [row for row in rows if any(runs for _, runs in row)]

    @property
    def places(self) -> list[Place]:
        return [run.place for run in (*self.left, *self.runs) if run.place]


def phrases(runs: Sequence[Run]) -> list[list[Run]]:
    """The runs, with the links of each formula together."""
    found: list[list[Run]] = []
    for run in runs:
        if found and run.kind == found[-1][-1].kind == "math" and not found[-1][-1].after:
            found[-1].append(run)
        else:
            found.append([run])
    return found


def blocks_of(markup: SourceMarkup) -> list[PageBlock]:
    builder = _Builder(markup)
    for index, piece in enumerate(markup.document.pieces):
        builder.add(index, piece)
    blocks = [block for block in builder.blocks if block.runs]
    for comment in markup.document.comments:
        if comment not in builder.comments:
            _insert_comment(blocks, comment, markup.document)
    return blocks


def _insert_comment(blocks: list[PageBlock], comment: Place, document: Document) -> None:
    """One that is no sentence, such as `ignore`, goes before the block that it stands in or above."""
    lines = document.sources[comment.path, comment.cell].text.split("\n")[comment.line - 1 : comment.end_line]
    lines[-1] = lines[-1][: comment.end_column]
    said = Run("words", " ".join(lines)[comment.column :], comment)
    later = (
        at
        for at, block in enumerate(blocks)
        for place in block.places
        if (place.path, place.cell) == (comment.path, comment.cell) and place.end_line >= comment.line
    )
    blocks.insert(next(later, len(blocks)), PageBlock("comment", [said]))


class _Builder:
    def __init__(self, markup: SourceMarkup) -> None:
        self.markup = markup
        self.numbering = Numbering(markup)
        self.blocks = [PageBlock("paragraph")]
        self.comments: dict[Place, PageBlock] = {}
        self._tables: dict[tuple[str, int], Tables] = {}

    def add(self, index: int, piece: Piece) -> None:
        if comment := next((one for one in self.markup.document.comments if _starts_in(piece.text, one)), None):
            self._add_to_comment(comment, piece)
            return
        tables, target = self._tables_of(piece.text), self.numbering.of(index)
        if target and target.noun in ("Table", "Figure"):
            self.blocks.append(PageBlock("paragraph", [Run("lead", f"{target.noun} {target.number}:")], target=target))
        if isinstance(piece, Prose):
            start = 0
            for (table, cell), characters in groupby(map(tables.at, piece.text.starts)):
                end = start + len(list(characters))
                if cell or not table:
                    self._add_words(piece.text.slice(start, end), table, cell)
                start = end
            return
        table, cell = tables.at(piece.text.span()[0])
        if table and isinstance(piece, Formula):
            self._extend(self._inline(piece), table, cell)
        elif not table:
            self._add_outside_tables(index, piece, target)

    def _add_to_comment(self, comment: Place, piece: Piece) -> None:
        if comment not in self.comments:
            self.comments[comment] = PageBlock("comment")
            self.blocks += [self.comments[comment], PageBlock("paragraph")]
        self.comments[comment].runs += self._inline(piece) if isinstance(piece, Formula) else self._words(piece.text)

    def _tables_of(self, text: Text) -> Tables:
        key = text.source.path, text.source.cell
        if key not in self._tables:
            self._tables[key] = Tables(self.markup.outside_formulas(text.source))
        return self._tables[key]

    def _add_outside_tables(self, index: int, piece: Piece, target: Target | None) -> None:
        match piece:
            case Heading(text, level):
                words = "".join(run.text for run in self._words(text)).strip()
                heading = PageBlock("heading", [Run("words", words, _place(text))], level=level, target=target)
                self.blocks += [heading, PageBlock("paragraph")]
            case Boundary("item", text):
                self.blocks.append(PageBlock("item", label=text.value.strip(), level=piece.depth, target=target))
            case Boundary("begin", text, name, number) if name in _TITLED:
                words = "".join(run.text for run in self._words(text)).strip()
                lead = f"{name.capitalize()} {number}".strip() + (f" ({words})." if words else ".")
                self.blocks.append(PageBlock("paragraph", [Run("lead", lead)], target=target))
            case Boundary():
                if any(run.kind != "lead" for run in self.blocks[-1].runs):
                    self.blocks.append(PageBlock("paragraph"))
            case Formula(text, display) if display and not piece.problem:
                self.blocks += [*self._display(index, text), PageBlock("paragraph")]
            case Formula():
                self._extend(self._inline(piece))

    def _current(self, table: TextTable | None, cell: Cell | None) -> list[Run]:
        """The runs of the paragraph or the cell that is being written."""
        if self.blocks[-1].table is not table:
            self.blocks.append(PageBlock("table", table=table) if table else PageBlock("paragraph"))
        return self.blocks[-1].cells.setdefault(cell, []) if cell else self.blocks[-1].runs

    def _extend(self, runs: Sequence[Run], table: TextTable | None = None, cell: Cell | None = None) -> None:
        self._current(table, cell).extend(runs)
        if cell:
            self.blocks[-1].runs += runs

    def _add_words(self, text: Text, table: TextTable | None, cell: Cell | None) -> None:
        before = self._current(table, cell)
        if text.value.strip() in _END_OF_PROOF and not before and self.blocks[1:] and self.blocks[-2].kind == "display":
            self.blocks[-2].ends_proof = True
            return
        if before and before[-1].kind == "math":
            before[-1].after = wording.leading_punctuation(text.value)
            text = text.slice(len(before[-1].after), len(text.value))
        if before or text.value.strip(" \n\t" if cell else " \n\t.,;"):
            self._extend(list(self._words(text)), table, cell)

    def _words(self, text: Text) -> Iterator[Run]:
        start = 0
        for found in _PRINTED_REFERENCE.finditer(text.value):
            targets = [self.numbering.labels.get(label.strip()) for label in found[1].split(",")]
            command = self.numbering.command_behind(text.original(found.start(), found.start() + 1))
            if command and all(targets):
                yield from _styled(text.slice(start, found.start()))
                for at, target in enumerate(filter(None, targets)):
                    yield from [Run("words", ", ")] if at else ()
                    yield Run("reference", target.cited_with(command), target=target)
                start = found.end()
            elif command == "ref":  # its label is not here, and the text has brackets of its own where it wants them
                yield from (*_styled(text.slice(start, found.start())), Run("omitted", found[1]))
                start = found.end()
        yield from _styled(text.slice(start, len(text.value)))

    def _inline(self, formula: Formula) -> list[Run]:
        text = formula.text
        return [Run("source", text.value, text.place())] if formula.problem else self._links(text)

    def _links(self, text: Text) -> list[Run]:
        parts = (text.slice(*span) for span in breaking.links(text.value, (0, len(text.value))))
        return [Run("math", self.numbering.in_formula(without_tag(part.value)), _place(part)) for part in parts]

    def _display(self, index: int, text: Text) -> Iterator[PageBlock]:
        rows = breaking.rows(text.value)
        sides = {without_tag(text.value[slice(*row.left)]).strip() for row in rows if row.left}
        column = sorted(sides, key=lambda side: (-len(side), side))[:3]
        for number, row in enumerate(rows):
            block = PageBlock("display", column=column if row.left else (), target=self.numbering.of(index, number))
            if row.left:
                block.left = self._links(text.slice(*row.left))
            for at, cell in enumerate(row.cells):
                runs = self._links(text.slice(*cell))
                if at and runs:
                    # In `a & = & b` the sign has a cell of its own, and what follows it is no remark.
                    runs[0].starts_cell = not (block.runs and breaking.is_relation(block.runs[-1].text))
                    if not runs[0].starts_cell:
                        runs[0].text = f"{block.runs.pop().text} {runs[0].text}"
                block.runs += runs
            yield block


def _styled(text: Text) -> Iterator[Run]:
    start = 0
    for found in COMMAND.finditer(text.value):
        if text.original(*found.span()) != found[0]:  # nobody typed it: it stands for a picture, code or the like
            yield from (
                Run(style, part.value, _place(part)) for style, part in styled(text.slice(start, found.start()))
            )
            yield Run("omitted", f"[{found[0][1:]}]", text.place(*found.span()))
            start = found.end()
    yield from (Run(style, part.value, _place(part)) for style, part in styled(text.slice(start, len(text.value))))


def _starts_in(text: Text, comment: Place) -> bool:
    place = text.place()
    is_inside = (comment.line, comment.column) <= (place.line, place.column) <= (comment.end_line, comment.end_column)
    return is_inside and (place.path, place.cell) == (comment.path, comment.cell)


def _place(text: Text) -> Place | None:
    """Where the text stands in the source, without the white space around it."""
    value = text.value
    return text.place(len(value) - len(value.lstrip()), len(value.rstrip())) if value.strip() else None
