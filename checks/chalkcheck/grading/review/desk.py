"""The class under review. The folder is the truth: whatever changes it, the next request sees that."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from time import monotonic

from ...errors import InputError
from ...runtime.pool import WorkerPool
from ..marks import overrides
from ..marks.decisions import Log
from ..marks.migration import graded_class, open_history
from ..marks.points import set_points
from ..output.folder import STATE
from ..output.platforms import platform_notes, totals_of
from ..output.publishing import fitting_gradebook, publish
from ..output.store import key_of

_PAUSE = 2.0  # seconds without a click before the folder's files are written again


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_mtime_ns, found.st_size


class Desk:
    def __init__(self, folder: Path) -> None:
        """Raises `InputError` if the folder holds no class, or its overrides.csv cannot be read."""
        self.folder = folder
        self._lock = threading.Lock()
        self._class_stamp = _stamp(folder / STATE / "class.json")
        self._open_class()
        self.log = Log(folder)
        self._rows = overrides.read_overrides(folder / overrides.FILE_NAME, self.classroom.encoding)
        self.revision = ""  # of everything that the marks depend on
        self.writer = Writer(folder)
        self._follow()

    @contextmanager
    def current(self) -> Iterator[Desk]:
        """Up to date, and to this thread alone."""
        with self._lock:
            self.log.refresh()
            self._follow()
            yield self

    def _open_class(self) -> None:
        self.classroom = graded_class(self.folder)
        self.students = {student.name: student for student in self.classroom.students}
        self.problems = {problem.number: problem for problem in self.classroom.problems}
        # Of what a person reads. A click on another edition was about work that is no longer there.
        self.edition = key_of([(one.name, one.record) for one in self.classroom.students], list(self.problems))[:16]

    def _follow(self) -> None:
        state, rows_path = self.folder / STATE, self.folder / overrides.FILE_NAME
        stamps = [_stamp(path) for path in (state / "class.json", state / "gradebook.json", rows_path)]
        revision = key_of(stamps, "".join(self.log.decisions), self.log.notes)[:16]
        if revision == self.revision:
            return
        if stamps[0] != self._class_stamp:
            self._open_class()
        self._class_stamp, self.revision = stamps[0], revision
        self.errors = [f"The run is incomplete: {fault}. Run grade again." for fault in self.classroom.faults]
        try:
            self._rows = overrides.read_overrides(rows_path, self.classroom.encoding)
        except InputError as error:
            self.errors.append(f"{error}. Until that is mended, its earlier rows count and no file is written.")
        self.decided = self.log.decided()
        self.marks = set_points(self.classroom, self._rows, self.decided, open_history(self.folder))
        gradebook = fitting_gradebook(self.folder, self.classroom)
        self.totals = totals_of(self.marks, gradebook)
        about_platform = platform_notes(self.marks, self.totals, gradebook)
        self.notes = [*self.log.notes, *about_platform, *self.marks.notes, *self.classroom.notes]
        self.writer.fall_behind()


class Writer:
    """Keeps the folder's tables and pages up with the clicks, without making a click wait for them."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._is_behind = threading.Event()
        self._last_click = monotonic()
        self.errors: Sequence[str] = ()

    def fall_behind(self) -> None:
        self.hold_back()
        self._is_behind.set()

    def hold_back(self) -> None:
        self._last_click = monotonic()

    def keep_up(self, stopped: threading.Event) -> None:
        """In a process of its own. A large class takes seconds, for which a thread would slow every request."""
        with WorkerPool(1) as pool:
            while not stopped.wait(_PAUSE / 4):
                if (self._is_behind.is_set() or self.errors) and monotonic() - self._last_click > _PAUSE:
                    self._is_behind.clear()
                    error = pool.submit(partial(publish, self._folder.absolute())).exception()
                    cause = error if isinstance(error, InputError) else repr(error)
                    self.errors = [f"Your clicks are saved, but the tables are out of date: {cause}."] if error else []
                    self.hold_back()
