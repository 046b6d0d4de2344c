"""A class as the last run of `grade` found it. With it, the output folder needs neither the sheet nor the download."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from ..intake.contents import RESUBMITTED
from ..intake.submissions import Account
from ..model import Answer
from ..output.folder import STATE
from ..output.store import Store

_ANSWER_FIELDS = {one.name for one in fields(Answer)}


@dataclass(frozen=True)
class Question:
    """A problem of the sheet. What it holds of the key is for the grader alone."""

    number: str
    points: float | None
    digest: str = ""  # empty if it is not known
    statement: str = ""
    expected: Sequence[str] = ()  # in LaTeX


@dataclass(frozen=True)
class KeptFile:
    copy: str  # its name among the folder's copies; empty if it could not be read
    shown: str  # its place in the download


@dataclass(frozen=True)
class Student:
    name: str
    digest: str
    record: str  # the key of the answers with their typeset work
    answers: Mapping[str, Answer]  # by problem, in brief: the typeset work of a large class is never all in memory
    late: bool = False
    account: Account | None = None
    files: Mapping[str, KeptFile] = field(default_factory=dict)  # by the name that the student gave each
    placed: Mapping[str, str] = field(default_factory=dict)  # the problems that passages were checked under

    def file_named(self, name: str) -> str | None:
        """The file that an answer names, or the student's own zip that holds it."""
        holding = (own for own in self.files if name == own or name.startswith(f"{own}/"))
        resubmitted = (own for own in self.files if RESUBMITTED.sub("", own) == name)
        return next(holding, None) or next(resubmitted, None)

    def shown(self, name: str) -> str:
        """Where the assistant finds a file in the download."""
        own = self.file_named(name)
        if own is None:
            return name
        return self.files[own].shown + (name.removeprefix(own) if name.startswith(own) else "")


@dataclass(frozen=True)
class Classroom:
    title: str
    problems: Sequence[Question]
    students: Sequence[Student]
    notes: Sequence[str] = ()
    encoding: str | None = None

    @property
    def faults(self) -> tuple[str, ...]:
        """Each cause that kept a check from finishing, with the first answer that it struck."""
        struck: dict[str, list[str]] = {}
        for student in self.students:
            for number, answer in student.answers.items():
                if answer.fault:
                    struck.setdefault(answer.fault, []).append(f"{student.name}, problem {number}")
        return tuple(
            f"{first}{f' and {len(others)} more' if others else ''}: {fault}"
            for fault, (first, *others) in struck.items()
        )


def answer_store(folder: Path) -> Store:
    return Store(folder / STATE / "answers")


def answers_in(record: Mapping[str, Any]) -> dict[str, Answer]:
    return {
        number: Answer(**{name: value for name, value in answer.items() if name in _ANSWER_FIELDS})
        for number, answer in record["answers"].items()
    }


def in_brief(answers: Mapping[str, Answer]) -> dict[str, Answer]:
    return {
        number: replace(answer, html="", unplaced=dict.fromkeys(answer.unplaced, ""))
        for number, answer in answers.items()
    }


def full_answers(folder: Path, student: Student) -> Mapping[str, Answer]:
    record = answer_store(folder).get(student.record)
    return answers_in(record) if record else student.answers


def save_classroom(folder: Path, classroom: Classroom) -> None:
    Store(folder / STATE).put("class", asdict(classroom))


def stored_classroom(folder: Path) -> Classroom | None:
    record = Store(folder / STATE).get("class")
    if record is None:
        return None
    problems = [Question(**problem) for problem in record["problems"]]
    return Classroom(**record | {"problems": problems, "students": list(map(_student, record["students"]))})


def _student(record: dict[str, Any]) -> Student:
    parts: dict[str, Any] = {
        "answers": answers_in(record),
        "account": record["account"] and Account(**record["account"]),
        "files": {name: KeptFile(**file) for name, file in record["files"].items()},
    }
    return Student(**record | parts)
