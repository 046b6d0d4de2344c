"""grades.csv, totals.csv and grades.json."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from ..marks.points import AnswerMark, Marks
from ..model import GradeResult, Total

FORMAT = 1
COLUMNS = (
    *("student", "problem", "outcome", "first_error_line", "file", "reason", "points", "max_points"),
    *("comment", "late"),
)

# Where lists are separated by semicolons, Excel starts a new cell after each one, quoted or not.
FORMULA_START = re.compile(r"""(^|;)(?=[ "]*[=+\-@＝＋－＠](?!$))""")

Cell = str | float | None


def grades_csv(result: GradeResult) -> bytes:
    return table([COLUMNS, *([getattr(grade, column) for column in COLUMNS] for grade in result.grades)])


def first_grades_csv(written_json: Path) -> bytes:
    """What version 0.1.0 wrote beside this grades.json, before there were columns for comments and late work."""
    columns = COLUMNS[: COLUMNS.index("comment")]
    try:
        grades = json.loads(written_json.read_bytes())["grades"]
        return table([columns, *([grade[column] for column in columns] for grade in grades)])
    except (OSError, ValueError, KeyError, TypeError):
        return b""


def totals_csv(marks: Marks, totals: Sequence[Total]) -> bytes:
    numbers = [problem.number for problem in marks.classroom.problems]
    header = ["student", "id", "total", "max_points", "late", "status", *(f"problem {one}" for one in numbers)]
    rows: list[Sequence[Cell]] = [[*header, "comments"]]
    for total in totals:
        own = marks.by_student[total.student] if total.handed_in else {}
        points = [own[number].grade.points if own else None for number in numbers]
        comments = " ".join(f"Problem {one}: {mark.grade.comment}" for one, mark in own.items() if mark.grade.comment)
        about: list[Cell] = [total.student, total.id, total.points, total.max_points, total.late, _status(total, own)]
        rows.append([*about, *points, comments])
    return table(rows)


def _status(total: Total, own: Mapping[str, AnswerMark]) -> str:
    if not total.handed_in:
        return "nothing handed in"
    if total.ungraded:
        return f"no points yet for {', '.join(total.ungraded)}"
    doubted = [number for number, mark in own.items() if mark.is_waiting]
    return f"look again at {', '.join(doubted)}" if doubted else "graded"


def grades_json(result: GradeResult) -> str:
    content = {
        "format": FORMAT,
        "grades": [vars(grade) for grade in result.grades],
        "mistakes": [asdict(group) for group in result.mistakes],
        "notes": result.notes,
        "totals": [vars(total) for total in result.totals],
        "faults": result.faults,
    }
    return json.dumps(content, indent=2) + "\n"


def table(rows: Iterable[Sequence[Cell]], encoding: str = "utf-8-sig") -> bytes:
    """By default with a byte order mark, without which Excel misreads accents."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode(encoding, "replace")


def _cell(value: Cell) -> str:
    if isinstance(value, str):
        return FORMULA_START.sub(r"\1'", " ".join(value.split()))
    if isinstance(value, bool):
        return "yes" if value else ""
    return "" if value is None else f"{value:.10g}"
