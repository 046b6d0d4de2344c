"""Reading a platform's own export: Canvas's gradebook, or Moodle's grading worksheet."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from ...errors import InputError
from ...reader.source.files import read_text
from ..intake.submissions import Account
from .folder import STATE
from .store import Store

MOODLE_GRADE, MOODLE_COMMENTS = "Grade", "Feedback comments"

_CANVAS_ASSIGNMENT = re.compile(r"(.*) \(\d+\)", re.DOTALL)
_PARTICIPANT = re.compile(r"\D+(\d+)")


@dataclass(frozen=True)
class Enrolled:
    id: str
    name: str
    cells: list[str]
    late: bool = False


@dataclass(frozen=True)
class Gradebook:
    """Cut down to the columns that go back to the platform."""

    platform: Literal["canvas", "moodle"]
    header: list[str]
    column: int  # of the grade
    students: Sequence[Enrolled]
    maximum: float | None = None

    def lists_most_of(self, accounts: Iterable[Account | None]) -> bool:
        ids = {account.id for account in accounts if account and account.platform == self.platform}
        return 2 * len(ids & {student.id for student in self.students}) > len(ids)


def given_gradebook(
    path: Path | None, column: str | None, title: str, accounts: Sequence[Account | None], encoding: str | None = None
) -> Gradebook | None:
    """`column` names the assignment's; by default it is the only one, or the one that the sheet's `title` names."""
    if path is None:
        if column:
            raise InputError("--column names a column of the export that --gradebook gives")
        return None
    gradebook = _read(path, title, column, encoding)
    _ensure_same_class(path, gradebook, accounts)
    return gradebook


def _read(path: Path, title: str, column: str | None, encoding: str | None) -> Gradebook:
    try:
        text = read_text(path, encoding).text
    except InputError as error:
        raise InputError(f"{str(error).partition('; give')[0]}; give the export as a CSV file") from error
    try:
        tables = [list(csv.reader(io.StringIO(text, newline=""), delimiter=one)) or [[]] for one in ",;\t"]
    except csv.Error as error:
        raise InputError(f"{path} cannot be read as CSV: {error}") from error
    header, *rows = max(tables, key=lambda table: len(table[0]))
    rows = [(row + [""] * len(header))[: len(header)] for row in rows if any(row)]
    if "ID" in header[1:3] and "Section" in header:
        return _canvas(path, header, rows, title, column)
    if len(header) > 3 and rows and all(_PARTICIPANT.fullmatch(row[0]) for row in rows):
        return _moodle(path, header, rows, column)
    raise InputError(
        f"{path} is neither Canvas's gradebook (Grades, Export) nor Moodle's grading worksheet "
        "(the assignment's submissions, Download grading worksheet)"
    )


def _canvas(path: Path, header: list[str], rows: list[list[str]], title: str, column: str | None) -> Gradebook:
    identity, id_at = header.index("Section") + 1, header.index("ID")
    names = {at: found[1] for at, name in enumerate(header) if (found := _CANVAS_ASSIGNMENT.fullmatch(name))}
    if column:
        chosen = [at for at, name in names.items() if _words(column) in (_words(name), _words(header[at]))]
    else:
        named = [at for at, name in names.items() if _is_named_by(name, title)]
        chosen = [at for at in named if _words(names[at]) == _words(title)] or named
        chosen = list(names) if len(names) == 1 else chosen
    if len(chosen) != 1:
        listed = ", ".join(repr(header[at]) for at in chosen or names) or "it has none"
        raise InputError(f"{path}: say with --column which assignment is {title!r}: {listed}")
    [at] = chosen
    students = [
        Enrolled(row[id_at].strip(), ", ".join(row[:id_at]), [*row[:identity], row[at]])
        for row in rows
        if row[id_at].strip().isdigit()
    ]
    maximum = next((_number(row[at]) for row in rows if "Points Possible" in row[0]), None)
    return Gradebook("canvas", [*header[:identity], header[at]], identity, students, maximum)


def _moodle(path: Path, header: list[str], rows: list[list[str]], column: str | None) -> Gradebook:
    """Its importer finds the columns by their names in the user's language, so they all go back as they came."""
    if (column or MOODLE_GRADE) not in header:
        raise InputError(f"{path}: say with --column which column takes the grade: {', '.join(map(repr, header))}")
    at = header.index(column or MOODLE_GRADE)
    students = []
    for row in rows:
        status = dict(zip(header, row, strict=True)).get("Status", "")
        name = row[1] if header[1] != "Status" else ""  # blind marking has no names
        students.append(Enrolled(_PARTICIPANT.sub(r"\1", row[0]), name or row[0], row, " late" in status))
    return Gradebook("moodle", header, at, students, _number("".join(rows[0][at + 1 : at + 2])))


def _ensure_same_class(path: Path, gradebook: Gradebook, accounts: Sequence[Account | None]) -> None:
    """With another course's export, or another assignment's, everyone in it would seem to have handed nothing in."""
    platform = gradebook.platform.capitalize()
    if not any(account and account.platform == gradebook.platform for account in accounts):
        raise InputError(f"{path} is from {platform}, but the submissions are not a download with {platform}'s ids")
    if not gradebook.lists_most_of(accounts):
        raise InputError(f"{path} lacks most of the students who handed in; export it from the same assignment")


def save_gradebook(folder: Path, gradebook: Gradebook) -> None:
    Store(folder / STATE).put("gradebook", asdict(gradebook))


def stored_gradebook(folder: Path) -> Gradebook | None:
    record = Store(folder / STATE).get("gradebook")
    return Gradebook(**record | {"students": [Enrolled(**one) for one in record["students"]]}) if record else None


def _is_named_by(assignment: str, title: str) -> bool:
    """A shared word such as "Regression" is too little: the shorter name must have a number."""
    short, long = sorted(map(_words, (assignment, title)), key=len)
    return short == long or (short in long and any(map(str.isdigit, short)))


def _words(name: str) -> str:
    """With spaces at both ends, so that Homework 1 is no part of Homework 10."""
    return " ".join(["", *re.findall(r"\w+", name.casefold()), ""])


def _number(cell: str) -> float | None:
    return float(cell.replace(",", ".")) if re.fullmatch(r"\s*[0-9]+([.,][0-9]+)?\s*", cell) else None
