"""What the page shows: the whole class in brief, as JSON, and one answer in full, as HTML.

A key that ends in `_html` holds markup that was escaped here. The page puts every other value in as text.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from ...report.font import font_face
from ...report.rendering import environment, math, sentence
from ..marks.classroom import Question, Student, full_answers
from ..marks.groups import Group
from ..marks.points import AnswerMark
from ..marks.rulings import GradersRuling
from ..output.pages import LOOKS, comment
from ..output.platforms import platform_of
from .desk import Desk
from .files import file_names, kind_of

Json = dict[str, Any]

_math, _sentence = lru_cache(maxsize=4096)(math), lru_cache(maxsize=256)(sentence)


def page(desk: Desk) -> str:
    return _render("review.html", title=desk.classroom.title)


def font(desk: Desk) -> str:
    """With the everyday symbols and the sheet's own. A student's rarer ones come from the computer's fonts."""
    return font_face("".join([_math("x"), *(_sentence(problem.statement) for problem in desk.classroom.problems)]))


def downloads(desk: Desk) -> list[str]:
    platform = platform_of(desk.classroom)
    return [*([f"{platform}.csv"] if platform else []), "feedback.zip", "totals.csv", "grades.csv"]


def revision(desk: Desk) -> str:
    return f"{desk.revision}-{len(desk.writer.errors)}"


def state(desk: Desk) -> Json:
    last = desk.log.undoable()
    groups = list(desk.marks.groups_as_ruled().values())
    totals = {total.student: total for total in desk.totals if total.handed_in}
    return {
        "revision": revision(desk),
        "edition": desk.edition,
        "undo": last and {"decision": last.id, "label": last.label, **last.changes[-1].setting._asdict()},
        "errors": [*desk.errors, *desk.writer.errors],
        "notes": desk.notes,
        "downloads": downloads(desk),
        "students": [
            {"name": name, "total": totals[name].points}
            | _given(late=totals[name].late, placed=desk.marks.placed.get(name))
            for name in desk.students
        ],
        "problems": [_problem(desk, problem, groups) for problem in desk.classroom.problems],
    }


def _problem(desk: Desk, problem: Question, groups: Sequence[Group]) -> Json:
    number, places = problem.number, {name: at for at, name in enumerate(desk.students)}
    clicked = {one.group: one for one in desk.marks.rulings if one.group and one.line is None}
    contested = {setting.subject for setting in desk.decided.rivals if setting.field != "seen"}
    return {
        "number": number,
        "points": problem.points,
        "statement_html": _sentence(problem.statement),
        "expected_html": list(map(_math, problem.expected)),
        "rubric": [
            {"id": name, "deduction": item.deduction, "comment": item.comment, "comment_html": comment(item.comment)}
            for name, item in desk.marks.rubric[number].items()
        ],
        "groups": [
            {
                "name": group.name,
                "kind": group.kind,
                "formula_html": _formula(group),
                "is_dissolved": group.example is None,
                "is_contested": group.name in contested,
                "students": [places[name] for name in group.students],
                "own": _own(clicked.get(group.name)),
            }
            for group in groups
            if group.problem == number and desk.marks.is_of_use(group)
        ],
        "marks": [_mark(own[number]) for own in desk.marks.by_student.values()],
    }


def _formula(group: Group) -> str:
    if group.example is None or group.kind == "missing":
        return ""
    return _math(group.example.reading if group.kind == "mistake" else group.example.final_reading)


def _mark(mark: AnswerMark) -> Json:
    own = next((one for one in mark.rulings if one.line is None and not one.group), None)
    others = [one for one in mark.rulings if one is not own and not one.is_empty]
    return {"outcome": mark.grade.outcome, "found": mark.answer.outcome, "points": mark.grade.points} | _given(
        is_waiting=mark.is_waiting,
        flag=mark.flag,
        disputes=mark.disputes,
        rivalries=mark.rivalries,
        items=mark.items,
        own=_own(own),
        inherited=[_inherited(one) for one in others],
    )


def _own(ruling: GradersRuling | None) -> Json:
    if ruling is None:
        return {}
    items = [name for name, is_on in ruling.items.items() if is_on]
    said = _given(comment=ruling.comment, outcome=ruling.outcome, items=items)
    return said | ({} if ruling.is_empty else {"points": ruling.points})


def _inherited(ruling: GradersRuling) -> Json:
    source = "Its group" if ruling.line is None else ruling.where + (", for its group" if ruling.group else "")
    said = {"points": ruling.points, "comment": ruling.comment, "outcome": ruling.outcome}
    return {"source": source, "is_groups": bool(ruling.group), **said}


def _given(**values: object) -> Json:
    """Most answers have none of these, and a class has thousands of answers."""
    return {name: value for name, value in values.items() if value}


def answer(desk: Desk, student: Student, problem: str) -> str:
    """It depends on no click, so the page keeps it, and asks for the next ones ahead."""
    answers = full_answers(desk.folder, student)
    found = answers[problem]
    files = file_names(desk.folder, student)
    in_place = [name for name in files if kind_of(name)]
    named = [name for name in in_place if name == found.file]
    return _render(
        "answer.html",
        student=student,
        problem=problem,
        problems=list(desk.problems),
        answer=found,
        passages={name: html for one in answers.values() for name, html in one.unplaced.items()},
        files=files,
        in_place=dict.fromkeys([*named, *in_place]),
        is_untyped=not found.html or bool(named),
        kind_of=kind_of,
    )


def _render(template: str, **values: object) -> str:
    return environment("chalkcheck.grading.review").get_template(template).render(looks=LOOKS, **values)
