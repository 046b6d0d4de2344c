"""Workers that judge a document's later steps while the judge is still at its earlier ones.

A worker takes the steps before its stretch for unproved. Its verdicts are thrown away, and only the answers to its
searches are kept. The judge then finds most of its own questions answered, and no verdict depends on a worker.
"""

from __future__ import annotations

import pickle
from concurrent.futures import Future
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path

from ..reader.statements import Derivation
from ..runtime import worker
from ..runtime.answers import Answers, Cancelled
from ..runtime.pool import WorkerPool
from .context.lemmas import Library
from .in_order import Judge

_TELLING = 0.25  # seconds of searching, from which the time of the whole text can be guessed
_SOME = 0.05  # seconds of searching, which show that the cache does not hold the whole text
_WORTH_IT = 1.5  # seconds that the whole text must promise to take, or a worker costs more to start than it saves
_SHORTEST = 2  # steps of a stretch

Done = tuple[int, dict[bytes, bytes]]  # the first step that a worker did not finish, and its answers


class Ahead:
    def __init__(self, derivation: Derivation, library: Library, pool: WorkerPool, answers: Answers) -> None:
        self._derivation, self._library, self._pool, self._answers = derivation, library, pool, answers
        self._searched_before = answers.seconds
        self._running: dict[int, Future[Done]] = {}  # by the first step of its stretch
        self._covered: set[int] = set()

    def before(self, step: int) -> None:
        """Call it before each step is judged in full."""
        for start, future in list(self._running.items()):
            if start <= step or future.done():
                self._pool.cut_short(future)
                with suppress(Exception):  # the judge will do that work itself, and report what goes wrong
                    reached, answers = future.result()
                    self._answers.known |= answers
                    self._covered.update(range(start, reached))
                del self._running[start]
        self.share_out(step)

    def share_out(self, step: int) -> None:
        """The steps from this one up to the next worker's are split between the judge and the idle workers."""
        idle, steps = self._pool.size - 1 - len(self._running), self._derivation.steps
        searched = self._answers.seconds - self._searched_before
        is_worth_starting = searched >= _TELLING and searched * len(steps) >= _WORTH_IT * step
        if not idle or not (searched >= _SOME if self._pool.is_started else is_worth_starting):
            return
        end = min(self._running, default=len(steps))
        left = [at for at in range(step, end) if at not in self._covered and not steps[at].problem]
        parts = min(idle + 1, len(left) // _SHORTEST)
        if parts < 2 or not self._frozen:
            return
        for start in (left[len(left) * part // parts] for part in range(parts - 1, 0, -1)):
            stop = min((at for at in self._covered if start < at < end), default=end)
            self._running[start] = self._pool.submit(partial(_work, self._frozen, start, stop, self._answers.folder))
            end = start

    @cached_property
    def _frozen(self) -> bytes:
        """Empty if the text is nested too deeply to be sent. The judge then works alone."""
        with suppress(RecursionError):
            return pickle.dumps((self._derivation, self._library))
        return b""

    def stop(self) -> None:
        for future in self._running.values():
            self._pool.cut_short(future)


def get_ready() -> None:
    """A worker's first job: to import what judging needs."""
    from ..prover.methods import methods

    methods("plain")


def _work(frozen: bytes, start: int, stop: int, folder: Path | None) -> Done:
    judge = Judge(*pickle.loads(frozen))
    with suppress(Cancelled), Answers(folder, worker.cancelled.is_set).in_use() as answers:
        for number in range(stop):
            judge.next(skipped=number < start)
    return len(judge.rulings), answers.known
