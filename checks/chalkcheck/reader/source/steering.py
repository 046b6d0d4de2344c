"""Comments that speak to chalkcheck: `% chalkcheck: ignore`, or a sentence to read as if it were printed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..document import Boundary, Formula, Heading, Piece, Place, Prose, Text
from .splicing import join, made, stripped
from .stream import SourceToken

if TYPE_CHECKING:
    from .latex import LatexScanner

_ADDRESS = re.compile(r"[\s%]*chalkcheck\s*:", re.I)
_IGNORE = re.compile(r"ignore\b", re.I)
_FULL_STOP = re.compile(r"[.!?]\)?(?:\s+|\Z)")
_ENDS_SENTENCE = re.compile(r"(?<!\\right)\.(?:\s|\\\\|\\label\{[^{}]*\}|\\end\{\w+\})*\Z")


class _Comment(NamedTuple):
    said: Text
    token: SourceToken
    position: int  # of the piece that follows it
    in_formula: bool


class Steering:
    def __init__(self, scanner: LatexScanner) -> None:
        self.scanner = scanner
        self.obeyed = False
        self.comments: list[Place] = []
        self.waiting: list[_Comment] = []  # sentences, each read once the formula that it stands in has ended
        self._ignores: list[_Comment] = []

    def notice(self, inside: Text, token: SourceToken) -> None:
        """Take note of a comment, if it is addressed to us."""
        if not self.obeyed or not (address := _ADDRESS.match(inside.value)) or not (page := self.scanner.printed_page):
            return
        said = stripped(inside.slice(address.end(), len(inside.value)))
        if said.value:
            page.flush()
            self.comments.append(said.place())
            comment = _Comment(said, token, len(page.pieces), self.scanner.expander.in_math)
            (self._ignores if _IGNORE.match(said.value) else self.waiting).append(comment)

    def read_waiting(self) -> None:
        """Put each sentence where its comment stands, or before the sentence that the comment interrupts."""
        comments, self.waiting = self.waiting, []
        for said, token, index, _ in reversed(comments):
            sentence = self.scanner.pieces_of(_as_sentence(said), token)
            if (page := self.scanner.printed_page) and any(piece.text.value.strip(". ") for piece in sentence):
                page.flush()
                start = start_of_sentence(page.pieces, index)
                if all(isinstance(piece, Prose) and piece.text.value.isspace() for piece in page.pieces[start:index]):
                    start = max(start, index)
                page.pieces[start:start] = sentence

    def ignored(self, pieces: Sequence[Piece]) -> Iterator[Place]:
        """The lines that each `ignore` is about."""
        formulas = [piece.text for piece in pieces if isinstance(piece, Formula)]
        for comment in self._ignores:
            near = [formula for formula in formulas if formula.source is comment.said.source]
            if lines := _lines_meant(comment, near):
                source = comment.said.source
                yield Place(source.path, source.cell, lines[0], 0, lines[1], 0)


def _as_sentence(said: Text) -> Text:
    first = made(said.value[0].upper(), said.slice(0, 1))
    stop = "" if said.value.rstrip("$").endswith(".") else "."
    end = said.slice(len(said.value), len(said.value))
    return join([first, said.slice(1, len(said.value)), made(f"{stop} ", end)], said)


def start_of_sentence(pieces: list[Piece], index: int) -> int:
    """Where the sentence that is under way at `index` began. Prose is cut in two there."""
    for at in reversed(range(index)):
        piece = pieces[at]
        if (
            isinstance(piece, Boundary | Heading)
            or isinstance(piece, Formula)
            and _ENDS_SENTENCE.search(piece.text.value)
        ):
            return at + 1
        if isinstance(piece, Prose) and (stops := list(_FULL_STOP.finditer(piece.text.value))):
            text, cut = piece.text, stops[-1].end()
            before = join([text.slice(0, cut), made(" ", text.slice(cut, cut))], text)
            pieces[at : at + 1] = [Prose(part) for part in (before, text.slice(cut, len(text.value))) if part.value]
            return at + 1
    return 0


def _lines_meant(comment: _Comment, formulas: Sequence[Text]) -> tuple[int, int] | None:
    """A comment is about its own line, or the next if it stands alone. Outside a display, that means all of it."""
    source, at = comment.said.source, comment.token.text.span()[0]
    line, column = source.line_and_column(at)
    alone = not source.text[at - column : at].strip(" \t>")
    earlier = [formula.place() for formula in formulas if formula.span()[0] < at]
    later = [formula.place() for formula in formulas if formula.span()[0] >= at]
    if comment.in_formula and earlier and earlier[-1].end_line >= line:
        last = comment.said.place().end_line
        return (last + 1, last + 1) if alone else (line, line)
    if alone or comment.in_formula:
        meant = [place for place in later if place.line == later[0].line]
    else:
        meant = [place for place in earlier if place.end_line == line]
        if not meant and re.search(r"\$\$|\\\]|\\end\b", source.text[at - column : at]):
            meant = earlier[-1:]
    return (meant[0].line, meant[-1].end_line) if meant else None
