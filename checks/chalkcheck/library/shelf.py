"""Finds a library's results and errata, and loads their Python."""

from __future__ import annotations

import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from difflib import get_close_matches
from importlib import import_module, invalidate_caches
from importlib.resources import files
from pathlib import Path
from types import ModuleType

from ..errors import InputError
from ..experiments import Erratum, Lecture, Parameter
from ..experiments.lab import Experiment

ERRATA = "errata"  # the folder, and the name that asks for all of them
_SHIPPED, _COURSE = "chalkcheck.theorems", "_chalkcheck_course"


@dataclass(frozen=True)
class ShelvedResult:
    """A result: a folder with a `proof.md`, and perhaps an `experiments.py`."""

    name: str
    proof: Path
    experiments: tuple[Experiment, ...] = ()
    parameters: tuple[Parameter[object], ...] = ()


def name_of(folder: str) -> str:
    return folder.replace("_", "-")


@dataclass(frozen=True)
class Shelf:
    folder: Path
    package: str  # under which its Python is imported

    @classmethod
    def shipped(cls) -> Shelf:
        return cls(Path(str(files(_SHIPPED))), _SHIPPED)

    @classmethod
    def course(cls, folder: Path) -> Shelf:
        """The folder becomes a package, so that its files can import each other. It is read afresh on each run."""
        if not folder.is_dir():
            raise InputError(
                f"{folder}: the library is not a folder" if folder.exists() else f"{folder}: no such folder"
            )
        for loaded in [name for name in sys.modules if name.partition(".")[0] == _COURSE]:
            del sys.modules[loaded]
        sys.modules[_COURSE] = ModuleType(_COURSE)
        sys.modules[_COURSE].__path__ = [str(folder.resolve())]
        invalidate_caches()
        return cls(folder, _COURSE)

    def entries(self, names: Sequence[str]) -> list[ShelvedResult]:
        """The named results, or all of them."""
        proofs: dict[str, Path] = {}
        for proof in sorted(self.folder.glob("[!.]*/proof.md")):
            if (other := proofs.setdefault(name_of(proof.parent.name), proof)) != proof:
                raise InputError(f"{other.parent} and {proof.parent} would have the same name")
        if not proofs and list(names) != [ERRATA]:
            raise InputError(f"{self.folder}: no results here. Each result is a folder inside it, with a proof.md")
        for name in names:
            if name not in proofs and name != ERRATA:
                raise InputError(f"there is no result named {name!r}. {suggest(name, list(proofs))}")
        return [self._entry(name, proofs[name]) for name in names or proofs if name in proofs]

    def _entry(self, name: str, proof: Path) -> ShelvedResult:
        path = proof.with_name("experiments.py")
        if not path.exists():
            return ShelvedResult(name, proof)
        found = vars(self._load(path)).values()
        experiments = tuple(dict.fromkeys(value for value in found if isinstance(value, Experiment)))
        if not experiments:
            raise InputError(f"{path}: no function is marked with @experiment(kind)")
        return ShelvedResult(name, proof, experiments, tuple(value for value in found if isinstance(value, Parameter)))

    def errata(self) -> list[Erratum]:
        path = self.folder / ERRATA / "entries.py"
        if not path.exists():
            return []
        listed = getattr(self._load(path), "ERRATA", None)
        if not isinstance(listed, list | tuple) or not all(isinstance(entry, Erratum) for entry in listed):
            raise InputError(f"{path}: ERRATA must be a list of Erratum")
        return list(listed)

    def lecture(self) -> Lecture | None:
        path = self.folder / ERRATA / "entries.py"
        lecture = getattr(self._load(path), "LECTURE", None) if path.exists() else None
        if not isinstance(lecture, Lecture | None):
            raise InputError(f"{path}: LECTURE must be a Lecture")
        return lecture

    def _load(self, path: Path) -> ModuleType:
        if "." in path.parent.name:
            raise InputError(f"{path.parent}: Python cannot import from a folder with a dot in its name")
        try:
            with self.running():
                return import_module(f"{self.package}.{path.parent.name}.{path.stem}")
        except (Exception, SystemExit) as error:
            raise InputError(f"cannot load {path}: {self.describe(error)}") from error

    @contextmanager
    def running(self) -> Iterator[None]:
        """What a library's code prints stays out of the JSON, and no stale bytecode is left in a course's folder."""
        before = sys.dont_write_bytecode
        sys.dont_write_bytecode = before or self.package == _COURSE
        try:
            with redirect_stdout(sys.stderr):
                yield
        finally:
            sys.dont_write_bytecode = before

    def describe(self, error: BaseException) -> str:
        """The error in one line, with the last place in the library's own files that it passed through."""
        places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
        message = str(error)
        if isinstance(error, SyntaxError):
            places, message = [*places, (error.filename or "", error.lineno)], error.msg
        root = self.folder.resolve()
        own = [f" ({Path(file).relative_to(root)}, line {line})" for file, line in places if root in Path(file).parents]
        return f"{type(error).__name__}: {' '.join(message.split())}{''.join(own[-1:])}"


def suggest(given: str, choices: Sequence[str]) -> str:
    close = get_close_matches(given, choices, n=1)
    return f"{f'Did you mean {close[0]}? ' if close else ''}The choices are {', '.join(choices)}"
