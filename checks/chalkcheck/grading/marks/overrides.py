"""Reading overrides.csv, the one file in the output folder that the assistant writes, often in Excel."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ...errors import InputError
from ...reader.source.files import read_text

FILE_NAME = "overrides.csv"
TEMPLATE = "student,problem,mistake,points,comment\r\n".encode("utf-8-sig")

_COLUMNS = ("student", "problem", "mistake", "points", "comment")
_POINTS = re.compile(r"[+-]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][+-]?[0-9]{1,2})?")
_MAX_ROWS_ABOVE_HEADER = 20


@dataclass(frozen=True)
class Override:
    """Points, a comment or both: for a student's answer to a problem, or for every answer with one mistake."""

    line: int
    student: str
    problem: str
    mistake: str
    points: float | None
    comment: str

    @property
    def said(self) -> tuple[object, ...]:
        """The same for the same row in another file."""
        return self.student.casefold(), self.problem, self.mistake, self.points, self.comment


def encoding_notes(path: Path, encoding: str | None) -> Sequence[str]:
    """A file this short can pass for several encodings, so the one that was taken is named."""
    return read_text(path, encoding).notes if path.exists() else ()


def read_overrides(path: Path, encoding: str | None = None) -> list[Override]:
    if not path.exists():
        return []
    try:
        text = read_text(path, encoding).text
    except InputError as error:
        raise InputError(f"{str(error).partition('; give')[0]}; save it as CSV") from error
    if not text.strip():
        return []
    overrides: dict[tuple[str, ...], Override] = {}
    try:
        delimiter, header_line, header = _header(path, text)
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True)
        for row in rows:
            cells = [_clean(cell) for cell in row]
            if rows.line_num <= header_line or [cell.lower() for cell in cells] == header:
                continue
            if override := _override(f"{path}:{rows.line_num}", rows.line_num, header, cells, delimiter):
                target = (override.student.casefold(), override.problem) if override.student else (override.mistake,)
                first = overrides.setdefault(target, override)
                if (first.points, first.comment) != (override.points, override.comment):
                    raise InputError(f"{path}:{override.line}: line {first.line} is about the same answer; keep one")
    except csv.Error as error:
        raise InputError(f"{path} cannot be read as CSV: {error}") from error
    return list(overrides.values())


def _header(path: Path, text: str) -> tuple[str, int, list[str]]:
    """The separator, the header's line and its column names. A title, or Excel's `sep=;`, may stand above it."""
    for delimiter in ",;\t|":
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
        for row in islice(rows, _MAX_ROWS_ABOVE_HEADER):
            names = [_clean(cell).lower() for cell in row]
            if "points" in names and ("student" in names or "mistake" in names):
                if twice := [name for name in _COLUMNS if names.count(name) > 1]:
                    raise InputError(f"{path}:{rows.line_num}: there are two columns called {twice[0]}")
                return delimiter, rows.line_num, names
    raise InputError(f"{path} has no header; its first line should be: {','.join(_COLUMNS)}")


def _override(where: str, line: int, header: Sequence[str], cells: Sequence[str], delimiter: str) -> Override | None:
    values = dict(zip(header, cells, strict=False))
    student, problem, mistake, points, comment = (values.get(name, "") for name in _COLUMNS)
    after_points = "".join(cells[header.index("points") + 1 :][:1])
    spills = len(cells) > len(header) or after_points == comment
    if delimiter == "," and points.isdigit() and after_points.isdigit() and spills:
        raise InputError(f"{where}: if the points are {points},{after_points}, write them as {points}.{after_points}")
    if any(cells[len(header) :]):
        raise InputError(f"{where}: more cells than the header has; put quotes around a cell that holds {delimiter!r}")
    if not points and not comment:
        return None
    if not (student and problem or mistake and not student):
        raise InputError(f"{where}: give a student and a problem, or a mistake's name from the class page")
    if points and not _POINTS.fullmatch(points):
        raise InputError(f"{where}: the points must be a number such as 7.5, not {points!r}")
    number = float(points.replace(",", ".")) if points else None
    return Override(line, student, problem, "" if student else mistake.lower(), number, comment)


def _clean(cell: str) -> str:
    """Without stray spaces, or the apostrophe that keeps a spreadsheet from reading a formula."""
    return re.sub(r"^'(?=[=+\-@0-9])", "", " ".join(cell.split())).replace("−", "-")
