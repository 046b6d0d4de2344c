"""The tables of a source. The reader passes their cells on as running text, which its places sort into cells."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field

from .markup import GROUP, OPTION

_ALIGNMENTS = {"c": "center", "r": "right"}

_LATEX_TABLE = r"(?:tabular[*xy]?|longtable)"
_LATEX_OPENING = re.compile(
    rf"\\begin\s*\{{(?:tabular[*xy]\}}\s*{GROUP}|(?:tabular|longtable)\}}){OPTION}\s*(?P<columns>{GROUP})"
)
_LATEX_TOKEN = re.compile(
    rf"(?P<open>\\begin\s*\{{{_LATEX_TABLE}\}}|\{{)|(?P<close>\\end\s*\{{{_LATEX_TABLE}\}}|\}})|(?P<cell>&)"
    r"|(?P<row>\\\\\*?(?:\s*\[[-\d. ]+[a-z]{2}\])?|\\tabularnewline)"
    rf"|(?P<rule>\\(?:cmidrule|toprule|midrule|bottomrule|addlinespace|rowcolor|cellcolor){OPTION}(?:\(\w*\))?"
    r"(?:(?<!rule)(?<!space)\{[^{}]*\}|\{\d+-\d+\})?)"
    rf"|\\multicolumn\s*\{{\s*(?P<span>\d{{1,2}})\s*\}}\s*(?P<column>{GROUP})|\\.",
    re.DOTALL,
)
_DIVIDER = r"[ \t]*\|?(?:[ \t]*:?-+:?[ \t]*\|)+(?:[ \t]*:?-+:?)?[ \t]*"
_PIPE_TABLE = re.compile(
    rf"^(?P<head>[^\n|]*+\|.*)\n(?P<divider>{_DIVIDER})$(?P<body>(?:\n[^\n|]*+\|.*)*)", re.MULTILINE
)
_PIPE = re.compile(r"\\.|`[^`]*`|(\|)")
_HTML_TABLE = re.compile(r"<table\b(?:(?!<table\b).)*?</table>", re.DOTALL | re.IGNORECASE)
_HTML_TOKEN = re.compile(r"<(t[rdh])\b([^<>]*)>", re.IGNORECASE)


@dataclass(eq=False)
class Cell:
    start: int  # in the source
    end: int
    span: int = 1  # in columns
    align: str = "left"
    is_header: bool = False


@dataclass(eq=False)
class TextTable:
    start: int
    end: int
    rows: list[list[Cell]]
    rules: list[tuple[int, int]] = field(default_factory=list)  # markup inside cells that the reader takes for words


class Tables:
    def __init__(self, text: str) -> None:
        """`text` is a source without its comments and formulas, whose `&` and `|` part no cells."""
        self._tables: list[TextTable] = []
        for table in sorted([*_latex(text), *_piped(text), *_html(text)], key=lambda table: table.start):
            if not self._tables or table.start >= self._tables[-1].end:
                self._tables.append(table)
        self._starts = [table.start for table in self._tables]
        self._cells = [cell for table in self._tables for row in table.rows for cell in row]
        self._cell_starts = [cell.start for cell in self._cells]

    def at(self, offset: int) -> tuple[TextTable | None, Cell | None]:
        """In a table's own markup, there is no cell."""
        before = bisect_right(self._starts, offset)
        if not before or offset >= (table := self._tables[before - 1]).end:
            return None, None
        before = bisect_right(self._cell_starts, offset)
        inside = before and offset < self._cells[before - 1].end
        if not inside or any(start <= offset < end for start, end in table.rules):
            return table, None
        return table, self._cells[before - 1]


def _latex(text: str) -> Iterator[TextTable]:
    position = 0
    while opening := _LATEX_OPENING.search(text, position):
        table = TextTable(opening.start(), len(text), [[Cell(opening.end(), opening.end(), align="")]])
        depth = 0
        for token in _LATEX_TOKEN.finditer(text, opening.end()):
            cell = table.rows[-1][-1]
            depth += bool(token["open"]) - bool(token["close"])
            if depth < 0:
                cell.end, table.end = token.span()
                break
            if token["rule"]:
                table.rules.append(token.span())
            elif token["span"] and not depth:
                cell.span, cell.align = max(1, int(token["span"])), "".join(_alignments(token["column"])[:1])
            elif (token["cell"] or token["row"]) and not depth:
                cell.end = token.start()
                if token["row"]:
                    table.rows.append([])
                table.rows[-1].append(Cell(token.end(), token.end(), align=""))
        else:
            return  # it is never closed, so its words stay running text
        _align(table, _alignments(opening["columns"]))
        position = table.end
        yield table


def _alignments(columns: str) -> list[str]:
    repeated = re.sub(rf"\*\s*\{{(\d\d?)\}}\s*({GROUP})", lambda found: found[2][1:-1] * int(found[1]), columns[1:-1])
    return [_ALIGNMENTS.get(letter.lower(), "left") for letter in re.findall("[a-zA-Z]", re.sub(GROUP, "", repeated))]


def _align(table: TextTable, alignments: list[str]) -> None:
    for row in table.rows:
        column = 0
        for cell in row:
            cell.align = cell.align or (alignments[column] if column < len(alignments) else "left")
            column += cell.span


def _piped(text: str) -> Iterator[TextTable]:
    for found in _PIPE_TABLE.finditer(text):
        lines = [found.span("head"), *(line.span() for line in re.compile(".+").finditer(text, *found.span("body")))]
        table = TextTable(*found.span(), [_between_pipes(text, *line) for line in lines])
        for cell in table.rows[0]:
            cell.is_header = True
        colons = re.findall("(:?)-+(:?)", found["divider"])
        _align(table, ["center" if left and right else "right" if right else "left" for left, right in colons])
        yield table


def _between_pipes(text: str, start: int, end: int) -> list[Cell]:
    pipes = [pipe.start() for pipe in _PIPE.finditer(text, start, end) if pipe[1]]
    starts = [start, *(pipe + 1 for pipe in pipes)]
    cells = [Cell(first, last, align="") for first, last in zip(starts, [*pipes, end], strict=True)]
    return [cell for cell in cells if cell not in (cells[0], cells[-1]) or text[cell.start : cell.end].strip()]


def _html(text: str) -> Iterator[TextTable]:
    for found in _HTML_TABLE.finditer(text):
        table = TextTable(*found.span(), [[]])
        tags = list(_HTML_TOKEN.finditer(text, *found.span()))
        for tag, end in zip(tags, [*(tag.start() for tag in tags[1:]), found.end()], strict=False):
            span = re.search(r"colspan\W+([1-9]\d?)", tag[2])
            if tag[1].lower() == "tr":
                table.rows.append([])
            else:
                table.rows[-1].append(Cell(tag.end(), end, int(span[1]) if span else 1, "left", tag[1].lower() == "th"))
        if any(table.rows):
            table.start = min(cell.start for row in table.rows for cell in row)  # a caption stays a paragraph
            yield table
