"""Waiting for the next save."""

import os
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from .inputs import files_in

_INTERVAL = 0.2  # seconds

_Stamps = dict[str, tuple[int, int, int] | None]


class Watcher:
    """Looks at the files' times, which also works on network drives, and when an editor saves by renaming."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = paths
        self._dependencies: set[str] = set()
        self._seen = self._stamps()
        self._looked_at = time.monotonic()

    def follow(self, dependencies: Iterable[str]) -> None:
        """Watch these too, in place of those before. A save since the last wait still counts."""
        self._dependencies = set(dependencies)
        now = self._stamps()
        self._seen = {name: self._seen.get(name, stamp) for name, stamp in now.items()}

    def has_changed(self) -> bool:
        """Cheap to ask often: the files are looked at only now and then."""
        if time.monotonic() - self._looked_at < _INTERVAL:
            return False
        self._looked_at = time.monotonic()
        return self._stamps() != self._seen

    def wait(self) -> None:
        while not self.has_changed():
            time.sleep(_INTERVAL)
        self.settle()

    def settle(self) -> None:
        """Wait until the files have stopped changing."""
        while (now := self._stamps()) != self._seen:
            self._seen = now
            time.sleep(_INTERVAL / 4)

    def _stamps(self) -> _Stamps:
        named = (file for path in self._paths for file in (files_in(path) if path.is_dir() else [path]))
        return {name: _stamp(name) for name in self._dependencies.union(map(str, named))}


def _stamp(name: str) -> tuple[int, int, int] | None:
    try:
        status = os.stat(name)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
