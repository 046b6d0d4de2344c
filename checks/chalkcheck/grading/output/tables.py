"""grades.csv and grades.json."""

import csv
import io
import json
import re
from dataclasses import asdict

from ..model import GradeResult

FORMAT = 1
COLUMNS = ("student", "problem", "outcome", "first_error_line", "file", "reason", "points", "max_points")

# Where lists are separated by semicolons, Excel starts a new cell after each one, quoted or not.
_FORMULA_START = re.compile(r"""(^|;)(?=[ "]*[=+\-@＝＋－＠])""")


def grades_csv(result: GradeResult) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    writer.writerows([_cell(getattr(grade, column)) for column in COLUMNS] for grade in result.grades)
    return text.getvalue().encode("utf-8-sig", "replace")  # without the mark, Excel misreads accents


def grades_json(result: GradeResult) -> str:
    content = {
        "format": FORMAT,
        "grades": [asdict(grade) for grade in result.grades],
        "mistakes": [asdict(group) for group in result.mistakes],
        "notes": result.notes,
    }
    return json.dumps(content, indent=2) + "\n"


def _cell(value: str | float | None) -> str:
    if isinstance(value, str):
        return _FORMULA_START.sub(r"\1'", " ".join(value.split()))
    return "" if value is None else f"{value:.10g}"
