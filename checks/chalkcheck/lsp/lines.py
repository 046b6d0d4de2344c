"""Positions: the reader counts the characters of cleaned text, and the protocol the code units of the editor's."""

import re
from bisect import bisect_right

from lsprotocol import types
from pygls.workspace import PositionCodec

from ..reader.document import Place
from ..reader.source.files import clean

_LINE_END = re.compile(r"\r\n?|\n")
_OTHER_BREAKS = re.compile("[\x85\u2028\u2029]")


def with_the_editors_lines(text: str) -> str:
    """The reader would end a line at these characters too."""
    return _OTHER_BREAKS.sub(" ", text)


class Lines:
    def __init__(self, text: str, codec: PositionCodec) -> None:
        self.rows = _LINE_END.split(text)
        self._codec = codec

    def position(self, line: int, column: int) -> types.Position:
        row = self.rows[line - 1] if line <= len(self.rows) else ""
        if clean(row) != row:
            column = bisect_right(range(len(row) + 1), column, key=lambda end: len(clean(row[:end]))) - 1
        return types.Position(line - 1, self._codec.client_num_units(row[:column]))

    def range(self, place: Place) -> types.Range:
        return types.Range(self.position(place.line, place.column), self.position(place.end_line, place.end_column))

    def touches(self, place: Place, asked: types.Range) -> bool:
        if not place.line - 1 <= asked.end.line or not asked.start.line <= place.end_line - 1:
            return False
        own = self.range(place)
        return own.start <= asked.end and asked.start <= own.end
