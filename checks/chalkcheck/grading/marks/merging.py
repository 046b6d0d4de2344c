"""Taking another assistant's work, from their copy of the output folder."""

from pathlib import Path

from ...errors import InputError
from . import overrides
from .classroom import Classroom
from .decisions import Log
from .migration import graded_class


def merge(folder: Path, other: Path) -> tuple[int, list[str]]:
    """How many decisions were new, and notes. The other copy is only read."""
    ours, theirs = graded_class(folder), graded_class(other)
    if not _hand_ins(ours) & _hand_ins(theirs):
        raise InputError(f"{other} is not a copy of {folder}: they have no submission in common")
    log = Log(other)
    own_rows = {row.said for row in overrides.read_overrides(folder / overrides.FILE_NAME, ours.encoding)}
    rows = overrides.read_overrides(other / overrides.FILE_NAME, theirs.encoding)
    notes = [
        f"{other / overrides.FILE_NAME}:{row.line} is not among your rows; copy it there if it should count."
        for row in rows
        if row.said not in own_rows
    ]
    return Log(folder).merge(log), [*log.notes, *notes]


def _hand_ins(classroom: Classroom) -> set[tuple[str, str]]:
    return {(student.name, student.digest) for student in classroom.students}
