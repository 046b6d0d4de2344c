"""The class page, for the assistant, and a feedback page for each student."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from ..model import Answer, Grade, GradeResult
from ..sheet.problems import Sheet
from .store import key_of

# Outcomes borrow the colours and signs of the verdicts that they resemble.
_LOOKS = {"correct": "proved", "flawed": "refuted", "review": "undecided", "missing": "unread"}


def page_names(students: Sequence[str]) -> dict[str, str]:
    """A file for each student. Names that a file system could confuse get a suffix."""
    stems = {student: re.sub(r"[^\w-]+", "_", student).strip("_")[:60] or "student" for student in students}
    taken = Counter(stem.casefold() for stem in stems.values())
    return {
        student: f"feedback/{stem}{f'-{key_of(student)[:8]}' if taken[stem.casefold()] > 1 else ''}.html"
        for student, stem in stems.items()
    }


def feedback_page(sheet: Sheet, grades: Sequence[Grade], answers: Mapping[str, Answer]) -> bytes:
    """It is given one student's data only, so it can show nobody else's."""
    goals = {problem.number: [goal.latex for goal in problem.goals] for problem in sheet.problems}
    student = grades[0].student
    return _render("feedback.html", title=sheet.title, student=student, grades=grades, answers=answers, goals=goals)


def class_page(sheet: Sheet, result: GradeResult, pages: Mapping[str, str]) -> bytes:
    rows: dict[str, list[Grade]] = defaultdict(list)
    for grade in result.grades:
        rows[grade.student].append(grade)
    queue = [grade for grade in result.grades if grade.stale or grade.outcome == "review" and not grade.overridden]
    order = [problem.number for problem in sheet.problems]
    return _render(
        "class.html",
        title=sheet.title,
        problems=sheet.problems,
        rows=rows,
        counts=Counter(grade.outcome for grade in result.grades),
        unset=sum(grade.points is None for grade in result.grades),
        queue=sorted(queue, key=lambda grade: order.index(grade.problem)),
        result=result,
        pages=pages,
    )


def _render(template: str, **values: object) -> bytes:
    from ...report.rendering import environment

    return (
        environment("chalkcheck.grading.output")
        .get_template(template)
        .render(looks=_LOOKS, **values)
        .encode(errors="replace")
    )
