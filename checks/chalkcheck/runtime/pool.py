"""The pool of workers. One that dies, hangs or outgrows its memory costs only the job that it was on.

A worker is a fresh Python that imports this package and nothing of its caller's. So it starts in the same way on every
system, from a script with no main guard and from a notebook. A job is a function of the package with its arguments.
"""

from __future__ import annotations

import json
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from itertools import islice
from time import monotonic
from typing import Any, Self, TypeVar

from .worker import CANCEL, receive, send

Key = TypeVar("Key")
Result = TypeVar("Result")

_START = (
    "import json, sys; sys.path[:] = json.loads(sys.argv[1]); "
    "from chalkcheck.runtime.worker import serve; serve(int(sys.argv[2]))"
)
_JOBS_PER_WORKER = 300  # then a fresh worker takes over, so that its memory cannot grow with the size of a class
_GLANCE = 0.5  # seconds between two looks at a job's clock


class WorkerLost(Exception):
    """The process died, or could not start."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class WorkerPool:
    """Workers start when they are first needed. `memory` limits the bytes of each, on Linux."""

    def __init__(self, size: int | None = None, memory: int = 0) -> None:
        self.size, self._memory = size or cores(), memory
        self._threads = ThreadPoolExecutor(self.size)  # each waits on one worker
        self._lock = threading.Lock()
        self._idle: list[_Worker] = []
        self._busy: dict[object, _Worker] = {}
        self._tickets: dict[Future[Any], threading.Event] = {}  # set when the job is no longer wanted
        self._closed = False
        self.is_started = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def submit(self, job: Callable[[], Result], seconds: float | None = None) -> Future[Result]:
        """It raises what the job raises, `WorkerLost`, or `TimeoutError` after `seconds` of CPU time."""
        ticket, self.is_started = threading.Event(), True
        future: Future[Result] = self._threads.submit(self._run, pickle.dumps(job), seconds, ticket)
        self._tickets[future] = ticket
        future.add_done_callback(lambda done: self._tickets.pop(done, None))
        return future

    def as_done(
        self, jobs: Mapping[Key, Callable[[], Result]], seconds: float | None = None
    ) -> Iterator[tuple[Key, Future[Result]]]:
        """They are begun in their order, and few wait at a time."""
        waiting, running = iter(jobs.items()), dict[Future[Result], Key]()
        while True:
            for key, job in islice(waiting, 2 * self.size - len(running)):
                running[self.submit(job, seconds)] = key
            if not running:
                return
            # With a timeout, as Ctrl-C does not end a plain wait on Windows.
            for future in wait(running, _GLANCE, FIRST_COMPLETED).done:
                yield running.pop(future), future

    def cut_short(self, future: Future[Any]) -> None:
        """Ask the job to return what it has so far: see `worker.cancelled`."""
        if (ticket := self._tickets.get(future)) and not future.cancel():
            with self._lock:
                ticket.set()
                worker = self._busy.get(ticket)
            if worker:
                worker.tell(CANCEL)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._busy.values():
                worker.process.kill()
        self._threads.shutdown(cancel_futures=True)
        while self._idle:
            self._idle.pop().end()

    def _run(self, job: bytes, seconds: float | None, ticket: threading.Event) -> Any:
        with self._lock:
            if self._closed:
                raise WorkerLost
            worker = self._busy[ticket] = self._idle.pop() if self._idle else _Worker(self._memory)
        is_sound = False
        try:
            worker.tell(job)
            if ticket.is_set():
                worker.tell(CANCEL)
            returned, outcome = pickle.loads(worker.answer(seconds))
            is_sound = not isinstance(outcome, MemoryError) and worker.jobs < _JOBS_PER_WORKER
        finally:
            with self._lock:
                del self._busy[ticket]
                if is_sound:
                    self._idle.append(worker)
            if not is_sound:
                worker.end()
        if not returned:
            raise outcome
        return outcome


class _Worker:
    def __init__(self, memory: int) -> None:
        # -P: a file in the current folder, which may be a student's, is never taken for a module.
        command = [sys.executable, "-P", "-c", _START, json.dumps([str(entry) for entry in sys.path]), str(memory)]
        try:
            self.process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
            )
        except OSError as error:
            raise WorkerLost from error
        self.jobs = 0
        self._telling = threading.Lock()
        self._overran = False

    def tell(self, message: bytes) -> None:
        assert self.process.stdin
        with self._telling, suppress(OSError, ValueError):  # if it has died, `answer` finds out
            send(self.process.stdin, message)

    def answer(self, seconds: float | None) -> bytes:
        assert self.process.stdout
        self.jobs += 1
        answered = threading.Event()
        if seconds is not None:
            threading.Thread(target=self._watch, args=(seconds, answered), daemon=True).start()
        try:
            return receive(self.process.stdout)
        except EOFError:
            raise (TimeoutError if self._overran else WorkerLost) from None
        finally:
            answered.set()

    def end(self) -> None:
        self.process.kill()
        self.process.wait()
        for stream in filter(None, (self.process.stdin, self.process.stdout)):
            with suppress(OSError):
                stream.close()

    def _watch(self, seconds: float, answered: threading.Event) -> None:
        """It is killed once it and its solvers have computed for so long, or have not computed at all for so long."""
        start = used = None
        moved_at = monotonic()
        while not answered.wait(_GLANCE):
            import psutil

            with suppress(psutil.Error):
                own = psutil.Process(self.process.pid)
                now = sum(sum(process.cpu_times()[:4]) for process in (own, *own.children(recursive=True)))
                start, moved_at = now if start is None else start, moved_at if now == used else monotonic()
                used = now
                if max(now - start, monotonic() - moved_at) > seconds and not answered.is_set():
                    self._overran = True
                    self.process.kill()
