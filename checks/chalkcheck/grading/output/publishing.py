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
from ..model import Grade, GradeResult, MistakeGroup, Total
from .folder import STATE, Output, locked
from .gradebooks import Gradebook, save_gradebook, stored_gradebook
from .pages import class_page, feedback_page, page_names
from .platforms import gradebook_csv, name_in_zip, platform_notes, platform_of, totals_of
from .saving import save
from .store import Store
from .tables import first_grades_csv, grades_csv, grades_json, totals_csv

FILES = ("index.html", "grades.csv", "grades.json", "totals.csv", "feedback.zip")


class Publisher:
    """One that is used again typesets only the feedback pages that have changed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._log = Log(folder)
        self._typeset: dict[str, tuple[str, str, list[Grade]]] = {}

    def publish(self, fresh: Classroom | None = None, gradebook: Gradebook | None = None) -> GradeResult:
        """A `fresh` class or a `gradebook` takes the place of the one that the folder keeps."""
        folder, path = self.folder, self.folder / overrides.FILE_NAME
        with locked(folder, "output"):
            earlier = open_classroom(folder) if fresh else graded_class(folder)
            classroom = fresh or earlier
            assert classroom is not None
            self._log.refresh()
            rows, decided = overrides.read_overrides(path, classroom.encoding), self._log.decided()
            history = open_history(folder)
            if fresh and earlier:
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
            return self._write(marks, [*overrides.encoding_notes(path, classroom.encoding), *self._log.notes])

    def _write(self, marks: Marks, notes: Sequence[str]) -> GradeResult:
        classroom, output = marks.classroom, Output(self.folder)
        output.expect("grades.csv", lambda: first_grades_csv(self.folder / "grades.json"))
        gradebook = fitting_gradebook(self.folder, classroom)
        totals = totals_of(marks, gradebook)
        notes = (*classroom.notes, *notes, *marks.notes, *platform_notes(marks, totals, gradebook))
        grades = tuple(mark.grade for mark in marks)
        result = GradeResult(grades, _mistakes(marks), tuple(notes), 0, tuple(totals), classroom.faults)
        pages = page_names([student.name for student in classroom.students])
        typeset = self._write_feedback(output, marks, totals, pages)
        if platform := platform_of(classroom):
            output.write(f"{platform}.csv", gradebook_csv(marks, totals, gradebook))
        output.write("index.html", class_page(marks, result, pages, platform))
        output.write("grades.json", grades_json(result).encode())
        output.write("totals.csv", totals_csv(marks, totals))
        output.write("grades.csv", grades_csv(result))
        kept = output.commit()
        self._typeset = typeset
        return replace(result, notes=(*result.notes, *kept))

    def _write_feedback(
        self, output: Output, marks: Marks, totals: Sequence[Total], pages: Mapping[str, str]
    ) -> dict[str, tuple[str, str, list[Grade]]]:
        """The zip has a page only for those whose every answer has its points."""
        typeset, packed = {}, io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for student, total in zip(marks.classroom.students, totals, strict=False):
                own, name = marks.by_student[student.name], pages[student.name]
                placed = marks.placed.get(student.name, {})
                typeset[name] = student.record, repr((placed, total)), [mark.grade for mark in own.values()]
                page = output.keep(name) if self._typeset.get(name) == typeset[name] else None
                if page is None:
                    page = feedback_page(marks, student, total, full_answers(self.folder, student))
                    output.write(name, page)
                if total.points is not None and (member := name_in_zip(student, name)):
                    archive.writestr(zipfile.ZipInfo(member), page, zipfile.ZIP_DEFLATED, compresslevel=1)
        output.write("feedback.zip", packed.getvalue())
        return typeset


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
