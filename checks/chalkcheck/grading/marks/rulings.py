"""Rows of overrides.csv and decisions of the review page in one form: whom each reaches, and what it was about."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..model import Outcome
from ..output.store import key_of
from .classroom import Classroom, Question, Student
from .decisions import Decided, Scope
from .groups import KINDS, Group, group_names, problem_of
from .overrides import FILE_NAME, Override


class Basis(NamedTuple):
    """An answer as a person saw it."""

    work: str  # the submission's digest
    sheet: str  # the problem's digest; empty if the folder did not keep it
    groups: tuple[str, ...]


def basis_of(student: Student, problem: Question) -> Basis:
    return Basis(student.digest, problem.digest, group_names(problem.number, student.answers[problem.number]))


def _bases(record: Mapping[str, Any]) -> dict[str, Basis]:
    return {student: Basis(work, sheet, tuple(groups)) for student, (work, sheet, groups) in record.items()}


@dataclass
class History:
    """What the rulings cannot keep themselves. A row may be away for a run, or its student may, so it is all kept."""

    judged: dict[str, dict[str, Basis]] = field(default_factory=dict)  # for each row, when it was written
    row_members: dict[str, list[str]] = field(default_factory=dict)  # of each group, all whom a row has reached
    page_members: dict[str, list[str]] = field(default_factory=dict)  # likewise, while the page's decision stands
    first_sheet: dict[str, str] = field(default_factory=dict)  # each problem's digest, when it was first known

    @staticmethod
    def from_json(record: dict[str, Any]) -> History:
        judged = {row: _bases(seen) for row, seen in record["judged"].items()}
        return History(judged, record["row_members"], record["page_members"], record["first_sheet"])


@dataclass(frozen=True)
class GradersRuling:
    """What one row, or the page, says of one answer or one group."""

    problem: str
    students: Sequence[str]
    seen: Mapping[str, Basis]
    group: str = ""
    line: int | None = None  # in overrides.csv; None for the page
    points: float | None = None
    comment: str = ""
    outcome: Outcome | None = None
    items: Mapping[str, bool] = field(default_factory=dict)  # of the rubric: put on, or taken off

    @property
    def where(self) -> str:
        return "the review page" if self.line is None else f"{FILE_NAME}:{self.line}"

    @property
    def is_empty(self) -> bool:
        return self.points is None and not (self.comment or self.outcome or self.items)

    @property
    def rank(self) -> tuple[int, bool]:
        """The highest has the last word: a student's own over their group's, and the page over a row."""
        return list(KINDS).index(self.group[0]) if self.group else len(KINDS), self.line is None


class Rulings:
    """Gathers them for a class, and brings the history up to date."""

    def __init__(self, classroom: Classroom, groups: Mapping[str, Group], history: History) -> None:
        self.students = {student.name: student for student in classroom.students}
        self.problems = {problem.number: problem for problem in classroom.problems}
        self.groups, self.history = groups, history
        self.notes: list[str] = []
        for problem in classroom.problems:
            if problem.digest:
                history.first_sheet.setdefault(problem.number, problem.digest)

    def from_rows(self, overrides: Sequence[Override]) -> Iterator[GradersRuling]:
        students, problems = _Names(self.students), _Names(self.problems)
        groups = {name.lower(): name for name in (*self.history.row_members, *self.groups)}
        for row in overrides:
            if row.student:
                group, student, problem = "", students.find(row.student), self._problem(problems, row.problem)
                reached = [student] if student in self.students else []
                about = f"student {row.student}, problem {row.problem}"
                key = key_of([(student, problem)], row.points, row.comment)
            else:
                group = groups.get(row.mistake, "")
                problem, reached = problem_of(group), self._members(group, self.history.row_members) if group else []
                about = f"the mistake {row.mistake}"
                key = key_of(row.mistake, row.points, row.comment)
            if not reached or problem not in self.problems:
                self.notes.append(f"{FILE_NAME}:{row.line} matches nothing in this class: {about}.")
                continue
            if key not in self.history.judged:
                question = self.problems[problem]
                self.history.judged[key] = {name: basis_of(self.students[name], question) for name in reached}
            yield GradersRuling(problem, reached, self.history.judged[key], group, row.line, row.points, row.comment)

    def from_page(self, decided: Decided) -> Iterator[GradersRuling]:
        said: dict[tuple[Scope, str, str], dict[str, Any]] = defaultdict(dict)
        for (scope, problem, subject, name), value in decided.values.items():
            if scope == "answer" or (scope == "group" and subject[:1] in KINDS):
                said[scope, problem, subject][name] = value
        members = self.history.page_members
        standing = {subject for (scope, _, subject), values in said.items() if scope == "group" and len(values) > 1}
        for name in members.keys() - standing:
            del members[name]
        absent = set()
        for (scope, problem, subject), values in said.items():
            seen = _bases(values.get("seen", {}))
            if scope == "group" and subject not in standing:
                continue
            if problem not in self.problems or (scope == "answer" and subject not in self.students):
                absent.add(f"problem {problem}" if problem not in self.problems else subject)
                continue
            yield GradersRuling(
                problem,
                self._members(subject, members, seen) if scope == "group" else [subject],
                seen,
                subject if scope == "group" else "",
                points=values.get("points"),
                comment=values.get("comment", ""),
                outcome=values.get("outcome"),
                items={name.removeprefix("item:"): on for name, on in values.items() if name.startswith("item:")},
            )
        if absent:
            self.notes.append(f"Decisions are kept for what is no longer in this class: {', '.join(sorted(absent))}.")

    def change_since(self, ruling: GradersRuling, student: str) -> str:
        """What is no longer as the person saw it: "submission", "problem", "group", or nothing."""
        then, now = ruling.seen.get(student), basis_of(self.students[student], self.problems[ruling.problem])
        if then is None:
            return "group" if ruling.group else ""
        if then.work != now.work:
            return "submission"
        if now.sheet and (then.sheet or self.history.first_sheet[ruling.problem]) != now.sheet:
            return "problem"
        has_moved = (ruling.group in then.groups) != (ruling.group in now.groups)
        return "group" if has_moved and not self._is_renamed(ruling, now) else ""

    def is_as_seen(self, ruling: GradersRuling, student: str) -> bool:
        then, now = ruling.seen.get(student), basis_of(self.students[student], self.problems[ruling.problem])
        return then is not None and then.groups == now.groups and not self.change_since(ruling, student)

    def _is_renamed(self, ruling: GradersRuling, now: Basis) -> bool:
        """A new version may give the very same group another name."""
        alike = (self.groups[name].students for name in now.groups if name[0] == ruling.group[0])
        return ruling.group not in self.groups and any(set(students) == set(ruling.students) for students in alike)

    def _members(self, group: str, reached: dict[str, list[str]], seen: Iterable[str] = ()) -> list[str]:
        """A group's points stay with all who have had them, even if the group dissolves."""
        present = self.groups[group].students if group in self.groups else ()
        reached[group] = list(dict.fromkeys([*reached.get(group, ()), *seen, *present]))
        return [name for name in reached[group] if name in self.students]

    def _problem(self, problems: _Names, typed: str) -> str:
        """As it is, or without a word before it: Problem 2, Q2."""
        spellings = (typed, typed.partition(" ")[2], re.sub(r"^\D+", "", typed))
        return next((found for one in spellings if (found := problems.find(one)) in self.problems), typed)


class _Names:
    """Finds a name again after a spreadsheet has had it: 007 comes back as 7, and 1.2 as 1,2."""

    def __init__(self, names: Iterable[str]) -> None:
        self.alike: dict[str, set[str]] = defaultdict(set)
        for name in names:
            self.alike[self._plain(name)].add(name)

    def find(self, typed: str) -> str:
        alike = self.alike.get(self._plain(typed), set())
        return next(iter(alike)) if len(alike) == 1 else typed

    @staticmethod
    def _plain(name: str) -> str:
        name = " ".join(unicodedata.normalize("NFKC", name).casefold().split())
        if re.fullmatch(r"[0-9]+([.,][0-9]*)?", name):
            whole, _, decimals = name.replace(",", ".").partition(".")
            return f"{whole.lstrip('0')}.{decimals.rstrip('0')}"
        return name
