"""The answers to a run's obligations. Each is a pure function of its question, whoever found it and whenever."""

from __future__ import annotations

import io
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache
from hashlib import blake2b
from importlib.util import find_spec
from pathlib import Path
from time import monotonic
from typing import Any, TypeVar

from ..terms import Term
from .cache import Cache

Answer = TypeVar("Answer")

# The parts whose code gives an answer.
_DECIDING = ("terms", "kernel", "prover", "refuter", "theories", "runtime", "judge", "printing", "scalar", "reader")
_LIBRARIES = ("flint", "z3", "sympy")
# All that a stored answer may call in order to be read.
_MAKERS = {
    ("chalkcheck.terms.term", "make"),
    ("chalkcheck.terms.types", "make_type"),
    ("fractions", "Fraction"),
    ("flint.types.fmpq", "fmpq"),
    ("flint.types.fmpz", "fmpz"),
}
_MOST_KNOWN = 200_000  # in memory
_SAVE_EVERY = 2.0  # seconds, which is all that a killed run loses


class Cancelled(BaseException):
    """The caller no longer wants the run. Not an `Exception`, so that nothing takes it for a failed step."""


class Answers:
    def __init__(self, folder: Path | None = None, cancelled: Callable[[], bool] | None = None) -> None:
        self.folder = folder  # of the cache on disk, if there is one
        self._cancelled = cancelled
        self.known: dict[bytes, bytes] = {}
        self.shallow = False  # long searches are put off, and taken to find nothing
        self.put_off = 0  # how many were
        self.seconds = 0.0  # spent on searches whose answers were not known
        self._cache = Cache(folder) if folder else None
        self._unsaved: dict[bytes, bytes] = {}
        self._saved_at = monotonic()

    def to(
        self, question: tuple[object, ...], find: Callable[[], Answer], *, if_put_off: Answer | None = None
    ) -> Answer:
        """The answer, which is plain data, from `find` unless it is known. A long search gives `if_put_off`."""
        self.stop_if_cancelled()
        key = blake2b(repr((_code(), question)).encode(), digest_size=20).digest()
        stored = self.known.get(key) or (self._cache.get(key) if self._cache else None)
        if stored:
            try:
                known: Answer = _Reader(io.BytesIO(stored)).load()
                return known
            except Exception:  # a damaged entry is a miss, whatever it makes the reader raise
                pass
        if self.shallow and if_put_off is not None:
            self.put_off += 1
            return if_put_off
        start, before = monotonic(), self.seconds
        answer = find()
        self.seconds = before + monotonic() - start
        if len(self.known) > _MOST_KNOWN:
            self.known.clear()
        self.known[key] = self._unsaved[key] = pickle.dumps(answer)
        if monotonic() - self._saved_at > _SAVE_EVERY:
            self.save()
        return answer

    def stop_if_cancelled(self) -> None:
        if self._cancelled and self._cancelled():
            raise Cancelled

    def save(self) -> None:
        if self._cache:
            self._cache.put(self._unsaved)
        self._unsaved, self._saved_at = {}, monotonic()

    @contextmanager
    def in_use(self) -> Iterator[Answers]:
        """Every search within goes through these answers."""
        if _in_use.get() is self:
            yield self
            return
        token = _in_use.set(self)
        try:
            yield self
        finally:
            _in_use.reset(token)
            self.save()
            if self._cache:
                self._cache.close()

    @contextmanager
    def searching(self, *, shallow: bool) -> Iterator[None]:
        before, self.shallow = self.shallow, shallow
        try:
            yield
        finally:
            self.shallow = before


_in_use: ContextVar[Answers | None] = ContextVar("answers", default=None)


def answers_in_use() -> Answers:
    """Outside a run, nothing is remembered."""
    return _in_use.get() or Answers()


def remembering(folder: Path | None, job: Callable[[], Answer]) -> Answer:
    """Do a worker's job with the cache in this folder, and with the answers of its earlier jobs."""
    with _answers_of_worker(folder).in_use():
        return job()


_answers_of_worker = lru_cache(maxsize=1)(Answers)


class _Reader(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) not in _MAKERS:
            raise pickle.UnpicklingError(f"{module}.{name} is no part of an answer")
        return super().find_class(module, name)


@lru_cache(maxsize=1 << 13)
def digest(term: Term) -> str:
    """Stands for the term in a question."""
    data = f"{term.value.numerator:x}/{term.value.denominator:x}" if term.op == "num" else term.data
    own = (term.op, data, None if term.args and term.op != "lambda" else term.type, *map(digest, term.args))
    return blake2b(repr(own).encode(), digest_size=12).hexdigest()


@cache
def fingerprint(parts: tuple[str, ...]) -> str:
    """Of the code in these folders of the package."""
    total, package = blake2b(digest_size=12), Path(__file__).parents[1]
    for part in parts:
        files = (path for path in (package / part).rglob("*") if path.suffix in (".py", ".md", ".json"))
        for path in sorted(files, key=Path.as_posix):
            total.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return total.hexdigest()


@cache
def _code() -> str:
    """Changes with anything that could change an answer: our own files, Python, and the libraries' installations."""
    installed = [spec and spec.origin and Path(spec.origin).stat().st_mtime_ns for spec in map(find_spec, _LIBRARIES)]
    return f"{fingerprint(_DECIDING)} {sys.hexversion} {installed}"
