"""The class page, for the assistant, and a feedback page for each student."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from ...results import MISTAKES
from ..marks.classroom import Student
from ..marks.points import AnswerMark, Marks
from ..model import Answer, GradeResult, Total
from .store import key_of

if TYPE_CHECKING:
    from markupsafe import Markup

# Outcomes borrow the colours and signs of the verdicts that they resemble.
LOOKS = {"correct": "proved", "flawed": "refuted", "review": "undecided", "missing": "unread"}

# As in pandoc: a formula has no space inside its dollar signs and no digit after them, so prices are not one.
_FORMULA = re.compile(r"(?<![\\\w$])(\$\$?)(?=[^\s$])((?:\\.|[^$\\])*?(?:\\\S|[^\s$\\]))\1(?![\d$])")
_VERDICT = re.compile(r'<details class="step (?P<verdict>[\w-]+).*?</details>', re.DOTALL)


def page_names(students: Sequence[str]) -> dict[str, str]:
    """A file for each student. Names that a file system could confuse get a suffix."""
    stems = {student: re.sub(r"[^\w-]+", "_", student).strip("_")[:60] or "student" for student in students}
    taken = Counter(stem.casefold() for stem in stems.values())
    return {
        student: f"feedback/{stem}{f'-{key_of(student)[:8]}' if taken[stem.casefold()] > 1 else ''}.html"
        for student, stem in stems.items()
    }


def feedback_page(marks: Marks, student: Student, total: Total, answers: Mapping[str, Answer]) -> bytes:
    """The template is given one student's data only, so it can show nobody else's."""
    own, placed = marks.by_student[student.name], marks.placed.get(student.name, {})
    passages = {name: html for answer in answers.values() for name, html in answer.unplaced.items()}
    work, errors = {}, {}
    for number, mark in own.items():
        # Only a mistake that the grader has let stand is shown. The other verdicts say what the checker could not do.
        kept, errors[number] = _mistake(mark)
        assigned = [html for name, html in passages.items() if placed.get(name) == number != student.placed.get(name)]
        work[number] = _with_verdicts("".join([answers[number].html, *assigned]), kept)
    return _render("feedback.html", title=marks.classroom.title, total=total, marks=own, work=work, errors=errors)


def _mistake(mark: AnswerMark) -> tuple[Sequence[str], str]:
    """The verdicts to show, and what to say above the work."""
    if mark.grade.outcome == mark.answer.outcome == "flawed":
        return MISTAKES, mark.answer.reason
    if mark.grade.outcome == "flawed" and mark.answer.suspected:
        return ["suspect"], f"Look again at line {mark.answer.line}."
    return (), ""


def _with_verdicts(html: str, kept: Sequence[str]) -> str:
    return _VERDICT.sub(lambda found: found[0] if found["verdict"] in kept else "", html)


def class_page(marks: Marks, result: GradeResult, pages: Mapping[str, str], platform: str | None) -> bytes:
    order = {problem.number: at for at, problem in enumerate(marks.classroom.problems)}
    return _render(
        "class.html",
        title=marks.classroom.title,
        marks=marks,
        counts=Counter(grade.outcome for grade in result.grades),
        unset=sum(grade.points is None for grade in result.grades),
        queue=sorted((mark for mark in marks if mark.is_waiting), key=lambda mark: order[mark.grade.problem]),
        groups=[one for one in marks.groups_as_ruled().values() if one.kind == "mistake" or marks.is_of_use(one)],
        result=result,
        pages=pages,
        platform=platform,
    )


def comment(text: str) -> Markup:
    """A grader's words as they were typed, but for formulas."""
    from markupsafe import Markup, escape

    from ...report.rendering import math

    parts, done = [], 0
    for found in _FORMULA.finditer(text):
        parts += [escape(text[done : found.start()]), math(found[2])]
        done = found.end()
    return Markup('<span class="comment">{}{}</span>').format(Markup().join(parts), text[done:])


def _render(template: str, **values: object) -> bytes:
    from ...report.rendering import environment

    page = environment("chalkcheck.grading.output").get_template(template)
    return page.render(looks=LOOKS, comment=comment, **values).encode(errors="replace")
