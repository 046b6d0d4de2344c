"""The output folder: one writer at a time, and never over a file that a person wrote."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

from ...errors import InputError
from .saving import save
from .store import Store

STATE = ".chalkcheck"

_MANIFEST = ".chalkcheck-grades.json"  # the files that a later run may replace, with the digests that they may have
_FORMAT = 1
_FIRST_FILES = ("index.html", "grades.csv", "grades.json")  # version 0.1.0 wrote these, and listed only the others


@contextmanager
def locked(folder: Path, name: str, waiting: Callable[[], None] | None = None) -> Iterator[None]:
    """Wait for the lock of this name, and hold it. `waiting` is called once if another program has it.

    SQLite's lock works on every system, ends with its process however that ends, and does not pass to forked workers.
    """
    path = folder / STATE / f"{name}.lock"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = sqlite3.connect(path, timeout=0.1, isolation_level=None)
    except (OSError, sqlite3.Error) as error:
        raise InputError(f"{folder} cannot be written: {getattr(error, 'strerror', error)}") from error
    with closing(lock):
        while not _take(lock, path):
            if waiting:
                waiting()
            waiting = None
        yield


def _take(lock: sqlite3.Connection, path: Path) -> bool:
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN IMMEDIATE")
    except sqlite3.Error as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise InputError(f"{path} cannot be locked ({error}); delete it if nothing is running") from error
        return False
    return True


class Output:
    """A new set of files for the folder. Nothing there changes until `commit`. Hold the lock "output" meanwhile."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._staging = folder / STATE / "staging"
        self._earlier = _listed(folder)
        self._files: dict[str, list[str]] = {}
        self._staged: list[str] = []
        self._earlier_recipes = Store(folder / STATE).get("recipes") or {}
        self._recipes: dict[str, list[str]] = {}

    def ensure_free(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self._earlier and os.path.lexists(self.folder / name):
                raise InputError(
                    f"cannot write the grades to {self.folder}: it would overwrite {name}, which chalkcheck did not "
                    "write; move that file or choose another folder"
                )

    def write(self, name: str, content: bytes, recipe: str = "") -> None:
        """A `recipe` stands for all that the content was made from: see `keep`."""
        self.ensure_free([name])
        self._files[name] = [hashlib.sha256(content).hexdigest()]
        self._recipes[name] = [recipe, *self._files[name]]
        if self._files[name] != [_digest(self.folder / name)]:
            save(self._staging / name, content)
            self._staged.append(name)

    def expect(self, name: str, content: Callable[[], bytes]) -> None:
        """Say what was written to a file whose digest was not kept, so that an edit to it is noticed."""
        if self._earlier.get(name) == [""]:
            self._earlier[name] = [hashlib.sha256(content()).hexdigest()]

    def keep(self, name: str, recipe: str) -> bool:
        """Leave a file as it is, if it was written from this recipe and has not changed since."""
        digest = _digest(self.folder / name)
        if digest not in self._earlier.get(name, ()) or self._earlier_recipes.get(name) != [recipe, digest]:
            return False
        self._files[name], self._recipes[name] = [digest], [recipe, digest]
        return True

    def read(self, name: str) -> bytes:
        return ((self._staging if name in self._staged else self.folder) / name).read_bytes()

    def commit(self) -> list[str]:
        """Put the files in place and remove the earlier ones. Returns a note for each edited file that was kept."""
        # Listed before they arrive, so that a run killed half way leaves no file that looks like a person's.
        both = {
            name: [*self._earlier.get(name, ()), *self._files.get(name, ())] for name in self._earlier | self._files
        }
        self._list(both)
        notes, failures = [], []
        for name in [*self._staged, *sorted(self._earlier.keys() - self._files.keys())]:
            try:
                notes += self._set_aside(name)
                if name in self._files:
                    (self.folder / name).parent.mkdir(exist_ok=True)
                    os.replace(self._staging / name, self.folder / name)
                else:
                    (self.folder / name).unlink(missing_ok=True)
            except OSError as error:  # Excel may be holding it open, which should not cost the other files
                failures.append(f"{self.folder / name} cannot be written: {error.strerror}")
        shutil.rmtree(self._staging, ignore_errors=True)
        if failures:
            raise InputError(failures[0])
        self._list(self._files)
        Store(self.folder / STATE).put("recipes", self._recipes)
        return notes

    def _set_aside(self, name: str) -> list[str]:
        path, written = self.folder / name, self._earlier.get(name, [""])
        if "" in written or _digest(path) in (*written, ""):
            return []
        names = (path.with_stem(f"{path.stem}-edited-{number}") for number in count(1))
        kept = path.rename(next(other for other in names if not os.path.lexists(other)))
        return [f"{name} was edited by hand, and is kept as {kept.name}. Points that are typed there do not count."]

    def _list(self, files: dict[str, list[str]]) -> None:
        save(self.folder / _MANIFEST, json.dumps({"format": _FORMAT, "files": files}, indent=1).encode())


def _digest(path: Path) -> str:
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest()
    except OSError:
        return ""


def _listed(folder: Path) -> dict[str, list[str]]:
    """The files that chalkcheck wrote, each with its digests; an empty digest stands for any content.

    Folders get passed around, so the list is not trusted to stay inside this one.
    """
    try:
        files = dict(json.loads((folder / _MANIFEST).read_bytes())["files"])
    except (OSError, ValueError, KeyError, TypeError):
        pages = Store(folder / STATE).get("pages")
        files = {name: [""] for name in ((*_FIRST_FILES, *pages) if pages is not None else ())}
    root = folder.resolve()
    return {name: digests for name, digests in files.items() if (root / name).resolve().is_relative_to(root)}
