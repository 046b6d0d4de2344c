"""The process that checks, so that the server answers at once whatever a step costs, and outlives a crash."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING

from ..errors import InputError, internal_error
from ..findings import Finding, finding
from ..inputs import Inputs, load_inputs
from ..reader.document import Boundary, Document, Heading, Place, Source
from ..results import StepResult

if TYPE_CHECKING:
    from ..engine import Engine

_JOBS_REMEMBERED = 100
_PROBLEMS = {("begin", name) for name in ("problem", "exercise", "question")}
_CACHED = type(lru_cache(print))


@dataclass(frozen=True)
class Job:
    number: int
    path: Path
    unsaved: Mapping[Path, str]
    context: str | None
    edited_line: int = 0  # the last one of the latest change

    def load(self) -> Inputs:
        return load_inputs([self.path], self.context, unsaved=self.unsaved)


@dataclass(frozen=True)
class Loaded:
    """A job's first answer."""

    number: int
    sources: Sequence[Source]
    dependencies: Sequence[str]
    gaps: Sequence[Place]


@dataclass(frozen=True)
class Judged:
    """A verdict, which a later one on the same step may overrule."""

    number: int
    finding: Finding


@dataclass(frozen=True)
class Finished:
    number: int
    findings: Sequence[Finding] = ()
    notes: Sequence[str] = ()
    faults: Sequence[str] = ()


Answer = Loaded | Judged | Finished


class Checker:
    """The server's end. A new job cancels the one under way."""

    def __init__(self, receive: Callable[[Answer | None], object]) -> None:
        """`receive` is called from another thread: with each answer, and with None when the process has ended."""
        self._connection, other_end = multiprocessing.Pipe()
        self._process = multiprocessing.get_context("spawn").Process(target=_work, args=(other_end,))
        self._process.start()
        other_end.close()
        self._sender = ThreadPoolExecutor(1)  # a long text does not fit in the pipe until the process reads it
        Thread(target=self._listen, args=(receive,), daemon=True).start()

    def start(self, job: Job) -> None:
        self._sender.submit(self._connection.send, job)

    def stop(self) -> None:
        self._sender.submit(self._connection.send, None)
        self._process.join(2)
        self._process.terminate()
        self._sender.shutdown(wait=False)

    def _listen(self, receive: Callable[[Answer | None], object]) -> None:
        with suppress(RuntimeError):  # the server has ended
            with suppress(EOFError, OSError):
                while True:
                    receive(self._connection.recv())
            receive(None)


def _work(connection: Connection) -> None:
    from ..cli import COLLECTION_THRESHOLDS
    from ..engine import Engine
    from ..runtime.answers import Cancelled

    # Standard input and output are the editor's line to the server.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(*COLLECTION_THRESHOLDS)
    with suppress(EOFError, OSError), Engine(cancelled=connection.poll) as engine:
        for number, job in enumerate(iter(connection.recv, None), 1):
            if not connection.poll():
                with suppress(Cancelled):
                    connection.send(_outcome(job, engine, connection))
            if number % _JOBS_REMEMBERED == 0:
                _forget(engine)


def _forget(engine: Engine) -> None:
    """The caches in memory are sized for a whole class, and would fill with drafts. Answers are on disk too."""
    engine.answers.known.clear()
    for thing in gc.get_objects():
        if type(thing) is _CACHED and thing.cache_parameters()["maxsize"]:
            thing.cache_clear()
    gc.collect()


def _outcome(job: Job, engine: Engine, connection: Connection) -> Finished:
    try:
        return _check(job, engine, connection)
    except InputError as error:
        return Finished(job.number, faults=() if str(error).endswith("the file is empty") else (str(error),))
    except Exception as error:
        return Finished(job.number, faults=(internal_error(error),))


def _check(job: Job, engine: Engine, connection: Connection) -> Finished:
    from ..checking import check_inputs

    def tell(step: StepResult, is_goal: bool, _final: bool) -> None:
        connection.send(Judged(job.number, finding(step, goal=is_goal)))

    inputs = job.load()
    (document,) = inputs.documents
    gaps = [gap.text.place() for gap in document.gaps]
    connection.send(Loaded(job.number, list(document.sources.values()), list(inputs.dependencies), gaps))
    if opening := _through_section(document, job):
        # Reading is most of the wait, and what follows a section has no bearing on its steps. A goal may end later.
        check_inputs(
            Inputs([opening], inputs.contexts),
            engine=engine,
            on_step=lambda step, is_goal, final: None if is_goal else tell(step, is_goal, final),
        )
    (result,) = check_inputs(inputs, engine=engine, on_step=tell).documents
    findings = [*map(finding, result.steps), *(finding(goal, goal=True) for goal in result.goals)]
    return Finished(job.number, findings, result.notes, result.faults)


def _through_section(document: Document, job: Job) -> Document | None:
    """The document up to the end of the edited section or problem, if that leaves out enough to be worth a pass."""
    for at, piece in enumerate(document.pieces[: len(document.pieces) * 9 // 10] if job.edited_line else ()):
        opens = isinstance(piece, Heading) or (isinstance(piece, Boundary) and (piece.kind, piece.name) in _PROBLEMS)
        if opens and piece.text.source.path == document.path and piece.text.place().line > job.edited_line:
            return replace(document, pieces=document.pieces[:at])
    return None
