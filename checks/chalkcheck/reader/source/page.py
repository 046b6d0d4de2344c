"""The pieces of a document, collected in order."""

from __future__ import annotations

import re

from ..document import Boundary, Formula, Heading, Piece, Prose, Text
from .splicing import join, made, stripped

_END_OF_PROOF = re.compile(r"(?:\\(?:hfill|quad|qquad)\s*)*(?:\\(?:qed|qedsymbol|blacksquare|square|Box)|[∎□■◻])")


class Page:
    """Joins neighbouring words into one `Prose`, and drops the breaks and spaces that separate nothing."""

    def __init__(self) -> None:
        self.pieces: list[Piece] = []
        self._words: list[Text] = []
        self._late: list[tuple[int, Formula]] = []  # gaps that showed only later, with the index where each belongs

    def write(self, text: Text) -> None:
        if self._words and self._words[0].source is not text.source:
            self.flush()
        if self._words or text.value.strip() or self._in_paragraph():
            self._words.append(text)

    def add(self, piece: Piece) -> None:
        if isinstance(piece, Formula) and _END_OF_PROOF.fullmatch(piece.text.value):
            self.write(made("∎", piece.text))
        elif not isinstance(piece, Formula) or piece.text.value:
            self.flush(last=not isinstance(piece, Formula))
            self.pieces.append(piece)

    def insert(self, index: int, gap: Formula) -> None:
        self._late.append((index, gap))

    def finished(self) -> list[Piece]:
        """The pieces, with each inserted gap as a paragraph of its own where it follows a boundary."""
        self.flush(last=True)
        pieces: list[Piece] = []
        done = 0
        for index, gap in sorted(self._late, key=lambda late: (late[0], late[1].text.span())):
            pieces += self.pieces[done:index]
            done = index
            alone = not pieces or isinstance(pieces[-1], Boundary | Heading)
            pieces += [gap, Boundary("paragraph", made("", gap.text))] if alone else [gap]
        return pieces + self.pieces[done:]

    def between_sentences(self) -> bool:
        recent = "".join(words.value[-80:] for words in self._words[-8:]).rstrip()
        return recent.endswith((".", "!", "?")) or not (recent or self._in_paragraph())

    def end_paragraph(self, origin: Text) -> None:
        self.flush(last=True)
        if self._in_paragraph():
            self.pieces.append(Boundary("paragraph", made("", origin)))

    def at_fresh_line(self) -> bool:
        """Whether a line has just begun, and not in the middle of a sentence."""
        recent = "".join(words.value[-80:] for words in self._words[-8:])
        last = recent.rstrip()[-1:]
        return recent.rstrip(" \t").endswith("\n") and not (last.islower() or last == ",")

    def flush(self, *, last: bool = False) -> None:
        if not self._words:
            return
        text = join(self._words, self._words[0])
        self._words = []
        start = 0 if self._in_paragraph() else len(text.value) - len(text.value.lstrip())
        end = len(text.value.rstrip() if last else text.value)
        if start < end:
            self.pieces.append(Prose(text if end - start == len(text.value) else text.slice(start, end)))

    @staticmethod
    def as_title(pieces: list[Piece], origin: Text) -> Text:
        """One text, with its formulas between dollars."""
        parts = []
        for piece in pieces:
            edge = made("$" if isinstance(piece, Formula) else "" if isinstance(piece, Prose) else " ", piece.text)
            parts += [edge, piece.text, edge]
        return stripped(join(parts, origin))

    def _in_paragraph(self) -> bool:
        return bool(self.pieces) and not isinstance(self.pieces[-1], Boundary | Heading)
