"""Totals, and the files that Canvas and Moodle take back: the grades, and a zip of feedback pages."""

from __future__ import annotations

import html
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from ..marks.classroom import Classroom, Student
from ..marks.points import AnswerMark, Marks
from ..model import Total
from .gradebooks import MOODLE_COMMENTS, MOODLE_GRADE, Enrolled, Gradebook
from .tables import FORMULA_START, Cell, table

_MOST_NAMES = 8
_EXCUSED = "EX"


def platform_of(classroom: Classroom) -> str | None:
    platforms = Counter(student.account.platform for student in classroom.students if student.account)
    return platforms.most_common(1)[0][0] if platforms else None


def totals_of(marks: Marks, gradebook: Gradebook | None) -> list[Total]:
    """One who handed nothing in gets 0, unless the gradebook already holds a grade or an excuse for them."""
    maximum = _sum([problem.points for problem in marks.classroom.problems])
    enrolled = {student.id: student for student in gradebook.students} if gradebook else {}
    totals = []
    for student in marks.classroom.students:
        grades = [mark.grade for mark in marks.by_student[student.name].values()]
        number = student.account.id if student.account else ""
        listed = enrolled.pop(number, None)
        ungraded = tuple(grade.problem for grade in grades if grade.points is None)
        late = student.late or bool(listed and listed.late)
        totals.append(Total(student.name, number, _sum([grade.points for grade in grades]), maximum, ungraded, late))
    for absent in enrolled.values():
        points = None if gradebook and absent.cells[gradebook.column].strip() else 0
        totals.append(Total(absent.name, absent.id, points, maximum, handed_in=False))
    return totals


def _sum(points: Sequence[float | None]) -> float | None:
    return None if None in points else round(sum(filter(None, points)), 6)


def gradebook_csv(marks: Marks, totals: Sequence[Total], gradebook: Gradebook | None) -> bytes:
    """A student without a total has no row: to Canvas, an empty cell says that their grade is to be erased."""
    book = gradebook or _from_download(marks.classroom)
    by_id = {total.id: total for total in totals}
    rows: list[Sequence[Cell]] = [book.header]
    for student in book.students:
        total = by_id[student.id]
        if total.points is None or student.cells[book.column].strip().upper() == _EXCUSED:
            continue
        row: list[Cell] = [*student.cells]
        row[book.column] = total.points
        if book.platform == "moodle" and MOODLE_COMMENTS in book.header and total.handed_in:
            at = book.header.index(MOODLE_COMMENTS)
            row[at] = _moodle_comment(student.cells[at], marks.by_student[total.student])
        rows.append(row)
    return table(rows, "utf-8")


def _from_download(classroom: Classroom) -> Gradebook:
    platform = platform_of(classroom)
    ids = {one.account.id: one.name for one in classroom.students if one.account and one.account.platform == platform}
    if platform == "canvas":
        students = [Enrolled(number, name, [name, number, "", ""]) for number, name in ids.items()]
        return Gradebook("canvas", ["Student", "ID", "Section", classroom.title], 3, students)
    # With no date in the last-modified column, Moodle keeps any grade that was set there unless it is told otherwise.
    students = [Enrolled(number, name, [f"Participant {number}", name, "", "-", ""]) for number, name in ids.items()]
    header = ["Identifier", "Full name", MOODLE_GRADE, "Last modified (grade)", MOODLE_COMMENTS]
    return Gradebook("moodle", header, 2, students)


def _moodle_comment(earlier: str, marks: Mapping[str, AnswerMark]) -> str:
    """Moodle shows this as HTML, and puts it in the place of the earlier comment, so what a person wrote is kept."""
    lines = [earlier.partition(f"Problem {next(iter(marks))}: ")[0].strip()]
    for number, mark in marks.items():
        most = "" if mark.grade.max_points is None else f" of {mark.grade.max_points:g}"
        lines.append(f"Problem {number}: {mark.grade.points:g}{most}. {mark.grade.comment}".strip())
    text = "".join(f"<p>{html.escape(line, quote=False)}</p>" for line in lines if line).replace("\n", "<br>")
    return FORMULA_START.sub(r"\1<wbr>", text)  # where `table` would put an apostrophe that the student sees


def name_in_zip(student: Student, page: str) -> str | None:
    """Both platforms find the student by the first number between underscores. Canvas also needs one of their files."""
    if student.account is None:
        return PurePosixPath(page).name
    name = re.sub(r"[\W\d_]+", "-", student.name).strip("-") or "student"
    if student.account.platform == "moodle":
        return f"{name}_{student.account.id}_assignsubmission_file_feedback.html"
    return (
        f"{name}_{student.account.id}_{student.account.attachment}_feedback.html"
        if student.account.attachment
        else None
    )


def platform_notes(marks: Marks, totals: Sequence[Total], gradebook: Gradebook | None) -> Iterator[str]:
    platform, students = platform_of(marks.classroom), marks.classroom.students
    if platform is None:
        return
    enrolled = {student.id for student in (gradebook or _from_download(marks.classroom)).students}
    if unknown := [total.student for total in totals if total.id not in enrolled]:
        yield f"{platform}.csv has no row for {some_of(unknown)}, whom the gradebook does not list."
    if fileless := [student.name for student in students if name_in_zip(student, "") is None]:
        yield f"Canvas takes feedback back only for a file, so feedback.zip has no page for {some_of(fileless)}."
    if absent := [total.student for total in totals if not total.handed_in and total.points == 0]:
        yield f"Nothing was handed in by {some_of(absent)}: {platform}.csv gives 0."
    most = totals[0].max_points
    if gradebook and None not in (most, gradebook.maximum) and most != gradebook.maximum:
        yield (
            f"The sheet has {most:g} points, but the assignment has {gradebook.maximum:g} on {platform.capitalize()}. "
            "Totals are not scaled: change one of the two before you import them."
        )


def some_of(names: Sequence[str]) -> str:
    rest = len(names) - _MOST_NAMES
    return "; ".join(names[:_MOST_NAMES]) + (f" and {rest} more" if rest > 0 else "")
