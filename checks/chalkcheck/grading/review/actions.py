"""What each click of the page decides. A click is one decision, however many settings it changes."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...errors import InputError
from ..marks.decisions import Scope, Setting, fits, is_number
from ..marks.rulings import basis_of
from .desk import Desk

Click = Mapping[str, Any]
Fields = dict[str, Any]


class Outdated(InputError):
    """The page that was clicked on shows what is no longer so."""


@dataclass(frozen=True)
class _Target:
    """One student's answer, or a group of answers."""

    desk: Desk
    scope: Scope
    problem: str
    subject: str
    students: Sequence[str]

    def setting(self, field: str) -> Setting:
        return Setting(self.scope, self.problem, self.subject, field)

    def own(self, settings: Mapping[Setting, Any]) -> Fields:
        return {one.field: value for one, value in settings.items() if one == self.setting(one.field)}

    def item(self, name: str, is_on: bool) -> Fields:
        """Nothing is set where the answer's group already says so. The answer then goes on following its group."""
        rulings = self.desk.marks.by_student[self.subject][self.problem].rulings if self.scope == "answer" else ()
        inherited = [ruling.items[name] for ruling in rulings if ruling.group and name in ruling.items]
        return {f"item:{name}": None if is_on == any(inherited[-1:]) else is_on}

    def decide(self, what: str, fields: Fields, also: Mapping[Setting, Any]) -> None:
        """Whoever clicks has seen the work as it is now, which ends any flag on it."""
        if not all(fits(field, value) for field, value in fields.items()):
            raise InputError(f"That is no value for {what}.")
        question = self.desk.problems[self.problem]
        seen = {name: basis_of(self.desk.students[name], question) for name in self.students}
        who = self.subject if self.scope == "answer" else f"a group of {len(self.students)}"
        values = {self.setting(field): value for field, value in (fields | {"seen": seen}).items()}
        self.desk.log.record(f"{what} for {who}, problem {self.problem}", {**also, **values})


def act(desk: Desk, click: Click) -> None:
    """Save a click. Raises `InputError` if it cannot be done."""
    action = _text(click, "action")
    if click.get("edition") != desk.edition:
        raise Outdated("The class was graded again meanwhile, so that click was not saved. Look again, and repeat it.")
    if action in _ON_THE_CLASS:
        _ON_THE_CLASS[action](desk, click)
    elif action in _ON_A_TARGET:
        target = _target(desk, click)
        target.decide(*_ON_A_TARGET[action](target, click), also={})
    else:
        raise InputError(f"There is no action {action!r}.")


def _text(click: Click, name: str) -> str:
    if not isinstance(value := click.get(name), str):
        raise InputError(f"The {name} is missing.")
    return value.strip() if name == "comment" else value


def _known(click: Click, name: str, known: Mapping[str, object]) -> str:
    if (value := _text(click, name)) not in known:
        raise Outdated(f"That {name} is not there any more.")
    return value


def _target(desk: Desk, click: Click) -> _Target:
    if click.get("group"):
        groups = desk.marks.groups_as_ruled()
        group = groups[_known(click, "group", groups)]
        return _Target(desk, "group", group.problem, group.name, group.students)
    student = _known(click, "student", desk.students)
    return _Target(desk, "answer", _known(click, "problem", desk.problems), student, [student])


def _points(target: _Target, click: Click) -> tuple[str, Fields]:
    return "the points", {"points": click.get("points")}


def _full_points(target: _Target, click: Click) -> tuple[str, Fields]:
    fields: Fields = {"points": target.desk.problems[target.problem].points}
    for name, item in target.desk.marks.rubric[target.problem].items():
        if item.deduction:
            fields |= target.item(name, is_on=False)
    return "full points", fields


def _comment(target: _Target, click: Click) -> tuple[str, Fields]:
    return "the comment", {"comment": _text(click, "comment") or None}


def _outcome(target: _Target, click: Click) -> tuple[str, Fields]:
    return "the outcome", {"outcome": click.get("outcome") or None}


def _item(target: _Target, click: Click) -> tuple[str, Fields]:
    """The points are the rubric's from now on, and no longer the ones that were typed."""
    name = _known(click, "item", target.desk.marks.rubric[target.problem])
    return "a rubric item", target.item(name, bool(click.get("on"))) | _retyped(target)


def _retyped(target: _Target) -> Fields:
    """Without a maximum to deduct from, typed points are all that there is."""
    return {} if target.desk.problems[target.problem].points is None else {"points": None}


def _confirm(target: _Target, click: Click) -> tuple[str, Fields]:
    """Where two copies disagree, what counts now is said once more, in the knowledge of both."""
    decided = target.desk.decided
    return "the confirmation", {
        field: decided.values.get(target.setting(field)) for field in target.own(decided.rivals)
    }


def _clear(target: _Target, click: Click) -> tuple[str, Fields]:
    decided = target.desk.decided
    return "the clearing", dict.fromkeys(target.own(decided.values) | target.own(decided.rivals))


def _rubric_item(click: Click) -> dict[str, Any]:
    if not is_number(click.get("deduction")):
        raise InputError("The deduction must be a number, such as 1.5.")
    return {"deduction": click["deduction"], "comment": _text(click, "comment")}


def _new_item(desk: Desk, click: Click) -> None:
    target, name = _target(desk, click), secrets.token_hex(4)
    item = {Setting("rubric", target.problem, name, "item"): _rubric_item(click)}
    target.decide("a new rubric item", {f"item:{name}": True} | _retyped(target), also=item)


def _edit_item(desk: Desk, click: Click) -> None:
    problem = _known(click, "problem", desk.problems)
    setting = Setting("rubric", problem, _known(click, "item", desk.marks.rubric[problem]), "item")
    value = None if click.get("delete") else _rubric_item(click)
    desk.log.record(f"the change to the rubric of problem {problem}", {setting: value})


def _assign(desk: Desk, click: Click) -> None:
    student = desk.students[_known(click, "student", desk.students)]
    passages = {name: text for answer in student.answers.values() for name, text in answer.unplaced.items()}
    setting = Setting("passage", "", student.name, f"passage:{_known(click, 'passage', passages)}")
    problem = _known(click, "to", desk.problems) if click.get("to") else None
    desk.log.record(f"the assignment of some text of {student.name}", {setting: problem})


def _confirm_alike(desk: Desk, click: Click) -> None:
    """One mended typo on the sheet flags every answer to its problem."""
    problem = desk.problems[_known(click, "problem", desk.problems)]
    seen = {
        Setting("answer", problem.number, name, "seen"): {name: basis_of(desk.students[name], problem)}
        for name, own in desk.marks.by_student.items()
        if own[problem.number].flag and own[problem.number].flag == click.get("flag")
    }
    if seen:
        desk.log.record(f"the confirmation of {len(seen)} answers to problem {problem.number}", seen)


def _undo(desk: Desk, click: Click) -> None:
    last = desk.log.undoable()
    if last is None or last.id != click.get("decision"):
        raise Outdated("Another tab has made a later change, so nothing was undone.")
    desk.log.record(f"undo {last.label}", {}, undoes=last.id)


_ON_A_TARGET: dict[str, Callable[[_Target, Click], tuple[str, Fields]]] = {
    "points": _points,
    "full": _full_points,
    "comment": _comment,
    "outcome": _outcome,
    "item": _item,
    "confirm": _confirm,
    "clear": _clear,
}
_ON_THE_CLASS: dict[str, Callable[[Desk, Click], None]] = {
    "new-item": _new_item,
    "edit-item": _edit_item,
    "assign": _assign,
    "confirm-alike": _confirm_alike,
    "undo": _undo,
}
