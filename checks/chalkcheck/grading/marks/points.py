"""The points and comments of each answer, from the checker's outcome and the rulings that reach it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ..model import Answer, Grade
from .classroom import Classroom, Question, Student
from .decisions import Decided, Setting, placements
from .groups import Group, find_groups
from .overrides import Override
from .rulings import GradersRuling, History, Rulings

_CHANGED = {
    "submission": "The submission has changed since its override was written.",
    "problem": "The problem has changed on the sheet since its override was written.",
    "group": "Its group has changed since the group's override was written.",
}
_ASSIGNED = "The text that is assigned to it has changed. Read it, or run grade again to have it checked."


@dataclass(frozen=True)
class RubricItem:
    """A deduction with its comment, to be used again."""

    deduction: float
    comment: str


@dataclass(frozen=True)
class AnswerMark:
    grade: Grade
    answer: Answer  # as the checker found it
    rulings: Sequence[GradersRuling] = ()  # the one with the last word comes last
    items: Sequence[str] = ()  # of the rubric, in force
    flag: str = ""  # what has changed since a person looked
    disputes: Sequence[str] = ()  # between overrides.csv and the review page
    rivalries: Sequence[str] = ()  # between two copies that were merged

    @property
    def is_waiting(self) -> bool:
        return self.grade.points is None or bool(self.flag or self.rivalries)


@dataclass(frozen=True)
class Marks:
    classroom: Classroom
    by_student: Mapping[str, Mapping[str, AnswerMark]]  # and then by problem
    groups: Mapping[str, Group]  # as the checker finds them now
    rulings: Sequence[GradersRuling]
    rubric: Mapping[str, Mapping[str, RubricItem]]  # by problem and id, the oldest first
    placed: Mapping[str, Mapping[str, str]]  # by student and passage: its problem
    notes: Sequence[str] = field(default_factory=list)

    def __iter__(self) -> Iterator[AnswerMark]:
        return (mark for own in self.by_student.values() for mark in own.values())

    @cached_property
    def _ruled(self) -> set[str]:
        return {ruling.group for ruling in self.rulings}

    def is_of_use(self, group: Group) -> bool:
        return len(group.students) > 1 or group.name in self._ruled

    def groups_as_ruled(self) -> dict[str, Group]:
        """Each group with all whom its points reach, so also those that have dissolved."""
        groups = dict(self.groups)
        for ruling in self.rulings:
            if ruling.group and ruling.students:
                group = groups.get(ruling.group, Group(ruling.group, ruling.problem, ()))
                groups[ruling.group] = replace(group, students=[*dict.fromkeys([*group.students, *ruling.students])])
        return groups


def set_points(classroom: Classroom, overrides: Sequence[Override], decided: Decided, history: History) -> Marks:
    """The history is brought up to date."""
    groups = find_groups(classroom)
    gathered = Rulings(classroom, groups, history)
    rulings = sorted([*gathered.from_rows(overrides), *gathered.from_page(decided)], key=lambda ruling: ruling.rank)
    reaching: dict[tuple[str, str], list[GradersRuling]] = defaultdict(list)
    for ruling in rulings:
        for name in ruling.students:
            reaching[name, ruling.problem].append(ruling)
    rubric: dict[str, dict[str, RubricItem]] = {problem.number: {} for problem in classroom.problems}
    for setting, value in decided.values.items():
        if setting.scope == "rubric" and setting.problem in rubric:
            rubric[setting.problem][setting.subject] = RubricItem(value["deduction"], value["comment"])
    placed, rivalries = placements(decided), _rivalries(decided)
    by_student: dict[str, dict[str, AnswerMark]] = {}
    for student in classroom.students:
        own = by_student[student.name] = {}
        for problem in classroom.problems:
            answer = _as_placed(student, problem.number, placed.get(student.name, {}))
            mark = _mark(student, problem, answer, reaching[student.name, problem.number], rubric[problem.number])
            own[problem.number] = _with_doubts(mark, gathered, rivalries) if mark.rulings else mark
    marks = Marks(classroom, by_student, groups, rulings, rubric, placed)
    others = [text for (scope, _, _), texts in rivalries.items() if scope in ("rubric", "passage") for text in texts]
    return replace(marks, notes=[*gathered.notes, *(note for mark in marks for note in _notes(mark)), *others])


def _as_placed(student: Student, problem: str, placed: Mapping[str, str]) -> Answer:
    """The checker's outcome stands only for the passages that it was given."""
    answer = student.answers[problem]
    known = {name for one in student.answers.values() for name in one.unplaced}
    if all((placed.get(name) == problem) == (student.placed.get(name) == problem) for name in known):
        return answer
    return replace(answer, outcome="review", reason=_ASSIGNED, suspected=False)


def _mark(
    student: Student,
    problem: Question,
    answer: Answer,
    rulings: Sequence[GradersRuling],
    rubric: Mapping[str, RubricItem],
) -> AnswerMark:
    points: float | None = None
    outcome, comment, items = answer.outcome, "", set[str]()
    for ruling in rulings:
        for name, is_on in ruling.items.items():
            if name in rubric and is_on != (name in items):
                items ^= {name}
                before = problem.points if points is None else points
                points = None if before is None else before - rubric[name].deduction * (1 if is_on else -1)
        points = points if ruling.points is None else ruling.points
        outcome, comment = ruling.outcome or outcome, ruling.comment or comment
    if points is not None and any(ruling.items for ruling in rulings):
        points = max(round(points, 6), 0)
    in_force = [name for name in rubric if name in items]
    overruled = outcome != answer.outcome
    grade = Grade(
        student.name,
        problem.number,
        outcome,
        first_error_line=None if overruled and outcome != "flawed" else answer.first_error_line,
        file=student.shown(answer.file),
        reason=f"Overruled by the grader; it was {answer.outcome}. {answer.reason}" if overruled else answer.reason,
        points=problem.points if points is None and outcome == "correct" else points,
        max_points=problem.points,
        mistake=answer.mistake and f"m{problem.number}-{answer.mistake}",
        comment="\n".join(filter(None, [*(_worded(rubric[name]) for name in in_force), comment])),
        overridden=points is not None or overruled,
        late=student.late,
    )
    return AnswerMark(grade, answer, rulings, in_force)


def _worded(item: RubricItem) -> str:
    change = f"({-item.deduction:+g})".replace("-", "−") if item.deduction else ""
    return f"{item.comment} {change}".strip()


def _with_doubts(
    mark: AnswerMark, gathered: Rulings, rivalries: Mapping[tuple[str, str, str], Sequence[str]]
) -> AnswerMark:
    grade = mark.grade
    contested: list[str] = []
    for ruling in mark.rulings:
        if ruling.line is None:
            about = ("group", grade.problem, ruling.group) if ruling.group else ("answer", grade.problem, grade.student)
            contested += rivalries.get(about, ())
    flag = _CHANGED.get(_change(mark, gathered), "")
    if flag:
        grade = replace(grade, stale=True, reason=f"{flag} {grade.reason}")
    return replace(mark, grade=grade, flag=flag, disputes=list(_disagreements(mark)), rivalries=contested)


def _deciding(mark: AnswerMark) -> GradersRuling | None:
    """The ruling that has the last word on the points, or else on anything."""
    said = [ruling for ruling in reversed(mark.rulings) if not ruling.is_empty]
    scoring = (ruling for ruling in said if ruling.points is not None or ruling.items or ruling.outcome)
    return next(scoring, None) or next(iter(said), None)


def _change(mark: AnswerMark, gathered: Rulings) -> str:
    deciding, last, student = _deciding(mark), mark.rulings[-1], mark.grade.student
    change = gathered.change_since(deciding, student) if deciding else ""
    if change and deciding is not last and last.line is None and not last.group and gathered.is_as_seen(last, student):
        return ""  # a person has looked at this answer on the page since
    return change


def _disagreements(mark: AnswerMark) -> Iterator[str]:
    """Between overrides.csv and the page. That a student's row differs from their group's row is none."""
    rows = [ruling for ruling in mark.rulings if ruling.line is not None]
    page = [ruling for ruling in mark.rulings if ruling.line is None]
    row = next((ruling for ruling in reversed(rows) if ruling.points is not None), None)
    click = next((one for one in reversed(page) if one.points is not None or one.items), None)
    if row and click and mark.grade.points is not None:
        if click.rank > row.rank and row.points != mark.grade.points:
            yield f"{row.where} gives {row.points:g}, and the review page {mark.grade.points:g}, which counts."
        elif click.rank < row.rank and click.points not in (None, row.points):
            yield f"{row.where} gives {row.points:g}, which counts, and the page gives its group {click.points:g}."
    row, click = (next((one for one in reversed(some) if one.comment), None) for some in (rows, page))
    if row and click and row.comment.split() != click.comment.split():
        shown, hidden = (click, row) if click.rank > row.rank else (row, click)
        yield f"The comment of {shown.where} counts, and {hidden.where} has another: {hidden.comment}"


def _rivalries(decided: Decided) -> dict[tuple[str, str, str], list[str]]:
    found: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for setting, others in decided.rivals.items():
        if setting.field != "seen":
            kept, lost = _said(setting, decided.values.get(setting)), _said(setting, others[0])
            text = f"Two copies disagree on {_subject(setting)}: the later says {kept}, which counts, the other {lost}."
            found[setting.scope, setting.problem, setting.subject].append(text)
    return found


def _subject(setting: Setting) -> str:
    if setting.scope == "passage":
        return f"which problem some text of {setting.subject} answers"
    if setting.scope == "rubric":
        return f"an item of the rubric of problem {setting.problem}"
    return "an item of the rubric" if setting.field.startswith("item:") else f"the {setting.field}"


def _said(setting: Setting, value: Any) -> str:
    if setting.scope == "rubric" and value:
        return f"“{_worded(RubricItem(value['deduction'], value['comment']))}”"
    if isinstance(value, bool):
        return "on" if value else "off"
    return "nothing" if value is None else f"“{value}”" if isinstance(value, str) else f"{value:g}"


def _notes(mark: AnswerMark) -> Iterator[str]:
    grade, deciding = mark.grade, _deciding(mark)
    about = f"{grade.student}, problem {grade.problem}"
    yield from (f"{about}: {dispute}" for dispute in (*mark.disputes, *mark.rivalries))
    if deciding is None:
        return
    if mark.flag:
        how = "Confirm it on the review page" + ("." if deciding.line is None else f", or edit {deciding.where}.")
        yield f"{about}: {mark.flag} It still applies. {how}"
    if grade.points is not None and grade.max_points is not None and not 0 <= grade.points <= grade.max_points:
        yield f"{deciding.where} gives {grade.student} {grade.points:g} points of {grade.max_points:g}."
