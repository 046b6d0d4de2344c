"""Setting points by the assistant's overrides, and noticing when the work behind one has changed."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ..model import Grade
from .overrides import FILE_NAME, Override
from .store import key_of


@dataclass(frozen=True)
class History:
    """Digests of submissions, by student."""

    shown: Mapping[str, str] = field(default_factory=dict)  # in the last run's output: what the assistant has seen
    judged: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # for each override, when it was written


def apply_overrides(
    grades: Sequence[Grade], overrides: Sequence[Override], digests: Mapping[str, str], history: History
) -> tuple[list[Grade], list[str], History]:
    """The grades with their points, what to tell the assistant, and the history for the next run."""
    table = {(grade.student, grade.problem): grade for grade in grades}
    students, problems = _Names(digests), _Names(grade.problem for grade in grades)
    notes: list[str] = []
    judged: dict[str, dict[str, str]] = {}
    # A student's own row comes last, so that it wins over their group's.
    for override in sorted(overrides, key=lambda override: bool(override.student)):
        where = f"{FILE_NAME}:{override.line}"
        if override.student:
            target = (students.find(override.student), problems.find(re.sub(r"^\D+", "", override.problem)))
            targets = [target] if target in table else []
            about = f"student {override.student}, problem {override.problem}"
        else:
            targets = [target for target, grade in table.items() if grade.mistake == override.mistake]
            about = f"the mistake {override.mistake}"
        if not targets:
            notes.append(f"{where} matches nothing in this class: {about}.")
        key = key_of(targets if override.student else override.mistake, override.points, override.comment)
        seen = judged[key] = dict(history.judged.get(key, {}))
        if not override.student:
            left = sorted(set(seen) - {student for student, _ in targets})
            notes += [f"{where} no longer covers {student}, who does not make this mistake now." for student in left]
        for student, problem in targets:
            grade = table[student, problem]
            stale = seen.setdefault(student, history.shown.get(student, digests[student])) != digests[student]
            points = grade.points if override.points is None else override.points
            table[student, problem] = replace(
                grade,
                points=points,
                comment=override.comment or grade.comment,
                overridden=grade.overridden or override.points is not None,
                stale=stale,
            )
            if stale:
                notes.append(f"{where}: the submission of {student} has changed since. Edit the row to confirm it.")
            if points is not None and grade.max_points is not None and not 0 <= points <= grade.max_points:
                notes.append(f"{where} gives {student} {points:g} points of {grade.max_points:g}.")
    # An override may be away for a run, or its student may: neither must make it look fresh afterwards.
    return list(table.values()), notes, History({**history.shown, **digests}, {**history.judged, **judged})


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
