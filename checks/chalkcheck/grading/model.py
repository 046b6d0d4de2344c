"""What grading finds, as plain data."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

Outcome = Literal["correct", "flawed", "review", "missing"]


@dataclass(frozen=True)
class Answer:
    """What the checker makes of one submission's work on one problem. It depends on no name and no override.

    Only `private` may hold anything of the key.
    """

    outcome: Outcome
    reason: str
    file: str = ""  # as the submission itself calls it
    line: int | None = None  # of the first error, or where a person should look
    cell: int = 0  # from 1; 0 outside notebooks
    mistake: str = ""  # of a flawed answer: the same for like mistakes, in any notation
    reading: str = ""  # the first error, in LaTeX
    message: str = ""  # why it is one
    repair: str = ""
    intruders: Sequence[str] = ()  # other problems whose work seems to stand in this answer
    html: str = ""  # the work, typeset, with its verdicts
    suspected: bool = False  # it is under review for a step that is probably a mistake, at `line`
    private: str = ""  # for the grader alone: what the key says of it
    final: str = ""  # of a problem with an `Answer:` in the key: the same for equivalent final answers
    final_reading: str = ""  # that final answer, in LaTeX
    unplaced: Mapping[str, str] = field(default_factory=dict)  # passages that may be the answer: typeset, by name
    fault: str = ""  # what kept the check from finishing: an internal error, no solver, the clock. Never to be stored.
    timed_out: bool = False  # it ran into the user's own limit, so a later run tries again

    @property
    def first_error_line(self) -> int | None:
        return self.line if self.outcome == "flawed" or self.suspected else None


@dataclass(frozen=True)
class Grade:
    """One student's outcome on one problem. `points` is None until the answer is correct or an override sets them."""

    student: str
    problem: str
    outcome: Outcome
    first_error_line: int | None
    file: str
    reason: str
    points: float | None
    max_points: float | None
    mistake: str = ""  # names the group of like mistakes, for overrides.csv
    comment: str = ""  # the assistant's own words
    overridden: bool = False
    stale: bool = False  # the submission, the problem or the group has changed since its override was written
    late: bool = False


@dataclass(frozen=True)
class Total:
    student: str
    id: str  # on Canvas or Moodle
    points: float | None  # None while an answer has none
    max_points: float | None
    ungraded: tuple[str, ...] = ()  # the problems without points
    late: bool = False
    handed_in: bool = True  # the others are known from the gradebook


@dataclass(frozen=True)
class MistakeGroup:
    id: str
    problem: str
    students: tuple[str, ...]
    reading: str  # the first student's false step, in LaTeX
    repair: str
    reason: str


@dataclass(frozen=True)
class GradeResult:
    grades: tuple[Grade, ...]
    mistakes: tuple[MistakeGroup, ...]  # commonest first
    notes: tuple[str, ...]  # files that were left out, overrides that match nothing
    checked: int  # submissions checked by this run; the others had not changed
    totals: tuple[Total, ...] = ()
    faults: tuple[str, ...] = ()  # what kept a check from finishing. With one, the run is incomplete.
