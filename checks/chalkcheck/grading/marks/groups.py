"""Answers that can get their points together: the same final answer, the same mistake, or no work at all."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ..model import Answer
from .classroom import Classroom

Kind = Literal["answer", "mistake", "missing"]

# A name starts with the letter of its kind. Where an answer is in two groups, the later kind has the last word.
KINDS: dict[str, Kind] = {"a": "answer", "m": "mistake", "x": "missing"}


@dataclass(frozen=True)
class Group:
    name: str
    problem: str
    students: Sequence[str]
    example: Answer | None = None  # the first student's; None once the group has dissolved

    @property
    def kind(self) -> Kind:
        return KINDS[self.name[0]]


def group_names(problem: str, answer: Answer) -> tuple[str, ...]:
    names = []
    if answer.final and answer.outcome != "correct":
        names.append(f"a{problem}-{answer.final}")
    if answer.mistake:
        names.append(f"m{problem}-{answer.mistake}")
    if answer.outcome == "missing":
        names.append(f"x{problem}-missing")
    return tuple(names)


def problem_of(group_name: str) -> str:
    return group_name[1:].rpartition("-")[0]


def find_groups(classroom: Classroom) -> dict[str, Group]:
    """By name, the largest first."""
    members: dict[str, list[str]] = {}
    groups = {}
    for problem in classroom.problems:
        for student in classroom.students:
            answer = student.answers[problem.number]
            for name in group_names(problem.number, answer):
                if name not in groups:
                    groups[name] = Group(name, problem.number, members.setdefault(name, []), answer)
                members[name].append(student.name)
    return dict(sorted(groups.items(), key=lambda pair: -len(pair[1].students)))
