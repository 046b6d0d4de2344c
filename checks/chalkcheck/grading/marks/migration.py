"""Opening an output folder, also one from version 0.1.0, which kept its class in grades.json alone."""

import html
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...errors import InputError
from ..model import Answer
from ..output.folder import STATE
from ..output.store import Store, key_of
from .classroom import Classroom, Question, Student, answer_store, answers_in, in_brief, stored_classroom
from .groups import group_names
from .rulings import Basis, History

_NOTE = "An earlier version graded this folder. Run grade again for the students' files and the platform's gradebook."


def open_classroom(folder: Path) -> Classroom | None:
    return stored_classroom(folder) or _first_classroom(folder)


def graded_class(folder: Path) -> Classroom:
    if (classroom := open_classroom(folder)) is None:
        raise InputError(f"{folder} holds no graded class; give the folder that `chalkcheck grade --out` wrote")
    return classroom


def open_history(folder: Path) -> History:
    state = Store(folder / STATE)
    if record := state.get("rulings"):
        return History.from_json(record)
    earlier, classroom = state.get("history"), _first_classroom(folder)
    if not earlier or not classroom:
        return History()
    groups = {
        student.name: tuple(name for pair in student.answers.items() for name in group_names(*pair))
        for student in classroom.students
    }
    return History(
        {
            row: {student: Basis(digest, "", groups.get(student, ())) for student, digest in seen.items()}
            for row, seen in earlier["judged"].items()
        }
    )


def _first_classroom(folder: Path) -> Classroom | None:
    history = Store(folder / STATE).get("history")
    if history is None:
        return None
    try:
        grades = json.loads((folder / "grades.json").read_bytes())["grades"]
        rows: dict[str, list[Mapping[str, Any]]] = {}
        for row in grades:
            rows.setdefault(row["student"], []).append(row)
        store = answer_store(folder)
        # The one record that is a list holds the sheet's warnings, and its key is a part of every other.
        sheets = (path.stem for path in store.folder.glob("*.json") if isinstance(store.get(path.stem), list))
        sheet_key = next(sheets, "")
        students = [_student(store, sheet_key, history["shown"][name], own) for name, own in rows.items()]
        problems = {row["problem"]: Question(row["problem"], row["max_points"]) for row in grades}
    except (OSError, ValueError, KeyError, TypeError):
        return None
    return Classroom(_title(folder), list(problems.values()), students, [_NOTE])


def _student(store: Store, sheet_key: str, digest: str, rows: Sequence[Mapping[str, Any]]) -> Student:
    key = key_of(sheet_key, digest)
    record = store.get(key)
    stored = in_brief(answers_in(record)) if record else {}
    answers = {}
    for row in rows:
        mistake = row["mistake"].rpartition("-")[2]
        listed = Answer(row["outcome"], row["reason"], line=row["first_error_line"], mistake=mistake)
        answers[row["problem"]] = replace(stored.get(row["problem"], listed), file=row["file"])
    return Student(rows[0]["student"], digest, key, answers, rows[0]["late"])


def _title(folder: Path) -> str:
    page = folder / "index.html"
    text = page.read_text(encoding="utf-8", errors="replace") if page.is_file() else ""
    found = re.search("<title>(.*): the class</title>", text)
    return html.unescape(found[1]) if found else folder.resolve().name
