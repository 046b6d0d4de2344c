"""From what the folder keeps to the files that people use. `grade` ends with it, and the review page repeats it."""

import io
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from ..intake.submissions import natural_order
from ..marks import overrides
from ..marks.classroom import Classroom, full_answers, save_classroom
from ..marks.decisions import Log
from ..marks.migration import graded_class, open_classroom, open_history
from ..marks.points import Marks, set_points
from ..model import GradeResult, MistakeGroup, Total
from .folder import STATE, Output, locked
from .gradebooks import Gradebook, save_gradebook, stored_gradebook
from .pages import class_page, feedback_page, page_names
from .platforms import gradebook_csv, name_in_zip, platform_notes, platform_of, totals_of
from .saving import save
from .store import Store, checker_version, key_of
from .tables import first_grades_csv, grades_csv, grades_json, totals_csv

FILES = ("index.html", "grades.csv", "grades.json", "totals.csv", "feedback.zip")


def publish(folder: Path, fresh: Classroom | None = None, gradebook: Gradebook | None = None) -> GradeResult:
    """A `fresh` class or a `gradebook` takes the place of the one that the folder keeps."""
    path = folder / overrides.FILE_NAME
    with locked(folder, "output"):
        classroom, log = fresh or graded_class(folder), Log(folder)
        rows, decided = overrides.read_overrides(path, classroom.encoding), log.decided()
        history = open_history(folder)
        if fresh and (earlier := open_classroom(folder)):
            # A row that was written since the last run is about what that run showed.
            set_points(earlier, rows, decided, history)
        marks = set_points(classroom, rows, decided, history)
        # The history comes first: without it, a kill here would make every row look fresh.
        Store(folder / STATE).put("rulings", asdict(history))
        if fresh or not (folder / STATE / "class.json").exists():
            save_classroom(folder, classroom)
        if gradebook:
            save_gradebook(folder, gradebook)
        if not path.exists():
            save(path, overrides.TEMPLATE)
        return _write(folder, marks, [*overrides.encoding_notes(path, classroom.encoding), *log.notes])


def _write(folder: Path, marks: Marks, notes: Sequence[str]) -> GradeResult:
    classroom, output = marks.classroom, Output(folder)
    output.expect("grades.csv", lambda: first_grades_csv(folder / "grades.json"))
    gradebook = fitting_gradebook(folder, classroom)
    totals = totals_of(marks, gradebook)
    notes = (*classroom.notes, *notes, *marks.notes, *platform_notes(marks, totals, gradebook))
    grades = tuple(mark.grade for mark in marks)
    result = GradeResult(grades, _mistakes(marks), tuple(notes), 0, tuple(totals), classroom.faults)
    pages = page_names([student.name for student in classroom.students])
    _write_feedback(output, marks, totals, pages)
    if platform := platform_of(classroom):
        output.write(f"{platform}.csv", gradebook_csv(marks, totals, gradebook))
    output.write("index.html", class_page(marks, result, pages, platform))
    output.write("grades.json", grades_json(result).encode())
    output.write("totals.csv", totals_csv(marks, totals))
    output.write("grades.csv", grades_csv(result))
    return replace(result, notes=(*result.notes, *output.commit()))


def _write_feedback(output: Output, marks: Marks, totals: Sequence[Total], pages: Mapping[str, str]) -> None:
    """The zip has a page only for those whose every answer has its points."""
    members, recipes = {}, []
    for student, total in zip(marks.classroom.students, totals, strict=False):
        name, grades = pages[student.name], [mark.grade for mark in marks.by_student[student.name].values()]
        placed = marks.placed.get(student.name)
        recipe = key_of(
            checker_version(), marks.classroom.title, student.record, student.answers, placed, total, grades
        )
        if not output.keep(name, recipe):
            output.write(name, feedback_page(marks, student, total, full_answers(output.folder, student)), recipe)
        if total.points is not None and (member := name_in_zip(student, name)):
            members[member] = name
            recipes.append(recipe)
    if not output.keep("feedback.zip", recipe := key_of(members, recipes)):
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            for member, name in members.items():
                archive.writestr(zipfile.ZipInfo(member), output.read(name), zipfile.ZIP_DEFLATED, compresslevel=1)
        output.write("feedback.zip", packed.getvalue(), recipe)


def fitting_gradebook(folder: Path, classroom: Classroom) -> Gradebook | None:
    """The export that was given last, unless the folder has since been used for another class."""
    gradebook = stored_gradebook(folder)
    return (
        gradebook if gradebook and gradebook.lists_most_of(student.account for student in classroom.students) else None
    )


def _mistakes(marks: Marks) -> tuple[MistakeGroup, ...]:
    found = [
        MistakeGroup(name, group.problem, tuple(group.students), first.reading, first.repair, first.message)
        for name, group in marks.groups.items()
        if group.kind == "mistake" and (first := group.example)
    ]
    return tuple(sorted(found, key=lambda group: (-len(group.students), natural_order(group.problem))))
