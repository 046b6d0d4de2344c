"""A file as the rest of the reader sees it: prose, formulas and structure, with macros expanded and positions kept."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal


@dataclass(frozen=True, order=True)
class Place:
    """A stretch of a source file. Lines count from 1, columns from 0; in a notebook, lines count within the cell."""

    path: str
    cell: int  # from 1; 0 outside notebooks
    line: int
    column: int
    end_line: int
    end_column: int


@dataclass(frozen=True)
class Source:
    """A file, or a notebook's cell, as the user wrote it (decoded, with plain newlines)."""

    path: str
    cell: int
    text: str

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(newline.end() for newline in re.finditer("\n", self.text))]

    def line_and_column(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1]


@dataclass(frozen=True)
class Text:
    """Expanded text that knows where it came from. A character made by a macro comes from the whole call."""

    value: str
    source: Source
    starts: Sequence[int]  # for each character, where its origin starts in `source.text`
    ends: Sequence[int]
    anchor: int = 0  # where it stands in `source.text` if it is empty

    def slice(self, start: int, end: int) -> Text:
        value = self.value[start:end]
        anchor = 0 if value else self.span(start, start)[0]
        return Text(value, self.source, self.starts[start:end], self.ends[start:end], anchor)

    def span(self, start: int = 0, end: int | None = None) -> tuple[int, int]:
        """The offsets in `source.text` between which all of `value[start:end]` has its origin."""
        starts, ends = self.starts[start:end], self.ends[start:end]
        if not starts:
            point = self.starts[start] if start < len(self.starts) else self.ends[-1] if self.ends else self.anchor
            return point, point
        if isinstance(starts, range):
            return starts[0], ends[-1]
        return min(starts), max(ends)  # a macro may print its arguments in any order

    def place(self, start: int = 0, end: int | None = None) -> Place:
        """Where `value[start:end]` stands in the source."""
        first, last = self.span(start, end)
        source = self.source
        return Place(source.path, source.cell, *source.line_and_column(first), *source.line_and_column(last))

    def original(self, start: int = 0, end: int | None = None) -> str:
        """What the user typed for `value[start:end]`."""
        first, last = self.span(start, end)
        return self.source.text[first:last]


@dataclass(frozen=True)
class Prose:
    """Words between formulas, without comments and with markup (emphasis, references' braces) removed.

    An unknown command stays as it was typed. What is left out, such as a picture or code, leaves a word of the same
    form (`\\image`), so that the sentence does not pass for understood.
    """

    text: Text


@dataclass(frozen=True)
class Formula:
    """The inside of one math span. Inner environments, `&`, `\\\\`, `\\text`, `\\tag` and `\\label` are still there."""

    text: Text
    display: bool
    environment: str = ""  # `align`, `eqnarray`… when that opened the span
    problem: str = ""  # why it cannot be read: never closed, a macro loop, a limit
    # Set if it is no formula but a construct that is unclosed or unresolved, such as a missing \input. It names no
    # symbols. A gap in the setup (a preamble, front matter) says nothing about the text around it either.
    gap: Literal["", "text", "setup"] = ""


@dataclass(frozen=True)
class Heading:
    text: Text
    level: int  # 1 is the highest


@dataclass(frozen=True)
class Boundary:
    """A paragraph break, a list item (`text` is its label), or an environment's edge (`text` is its title)."""

    kind: Literal["paragraph", "item", "begin", "end"]
    text: Text
    name: str = ""  # of the environment, in lower case and as it prints: `theorem` for \\newtheorem{thm}{Theorem}
    number: str = ""  # that LaTeX gives the environment: "2" for the second \\begin{problem}
    depth: int = 0  # of an item: 1 in an outermost list. A bullet's label is empty.


Piece = Prose | Formula | Heading | Boundary


@dataclass(frozen=True)
class MacroParameter:
    """How a macro takes one argument: `{…}`, `[…]`, a star, all up to `text`, or (literal) just `text` itself.

    A `group` is `{…}` and `between` is, say, `(…)`, either of which may be left out.
    """

    kind: Literal["required", "optional", "star", "until", "literal", "group", "between"] = "required"
    text: str = ""  # an optional argument's default, or the delimiters


@dataclass(frozen=True)
class Macro:
    body: str
    parameters: tuple[MacroParameter, ...] = ()
    final: bool = False  # the body is a built-in command, whatever its name has come to mean since


@dataclass(frozen=True)
class Document:
    path: str
    pieces: Sequence[Piece]
    sources: Mapping[tuple[str, int], Source]  # by path and cell
    warnings: Sequence[str] = ()  # which encoding was taken for a file, where that was a guess
    macros: Mapping[str, Macro] = field(default_factory=dict)  # as they stand at its end
    dependencies: Sequence[str] = ()  # every file that was opened or looked for, those for macros alone too
    comments: Sequence[Place] = ()  # what each `% chalkcheck:` comment says. A sentence in one is among the pieces.
    ignored: Sequence[Place] = ()  # the lines that they ask to have left alone

    def ignores(self, place: Place, line: int) -> bool:
        """Whether a step whose relation sign stands in this line is to be left alone."""
        return any(
            (lines.path, lines.cell) == (place.path, place.cell) and lines.line <= line <= lines.end_line
            for lines in self.ignored
        )

    @property
    def gaps(self) -> list[Formula]:
        return [piece for piece in self.pieces if isinstance(piece, Formula) and piece.gap]
