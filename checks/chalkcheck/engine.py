"""What runs share, and an editor keeps between them: the pool of workers, the last reading, and the answers."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Self, TypeVar

from .judge import Judgement, Library, Ruling
from .judge.ahead import Ahead, get_ready
from .judge.in_order import Judge
from .reader import Reader
from .reader.statements import Derivation
from .runtime.answers import Answers, remembering
from .runtime.cache import cache_folder
from .runtime.pool import WorkerPool

Result = TypeVar("Result")
Progress = Callable[[int, int], None]


class Engine:
    """For one thread. `workers` counts the processes that compute at once: by default, one for each core.

    `cancelled` is asked before each search. When it says yes, the run raises `Cancelled`, and what it found is kept.
    """

    def __init__(
        self, *, cache: bool = True, workers: int | None = None, cancelled: Callable[[], bool] | None = None
    ) -> None:
        self.pool = WorkerPool(workers)
        self.reader = Reader()
        self.answers = Answers(cache_folder() if cache else None, cancelled)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.pool.close()

    def job(self, work: Callable[[], Result]) -> Callable[[], Result]:
        """The work as a job for the pool, with the same cache."""
        return partial(remembering, self.answers.folder, work)

    def warm_up(self) -> None:
        """Start the workers, so that they are ready by the time that a long text has been read."""
        for _ in range(0 if self.pool.is_started else self.pool.size - 1):
            self.pool.submit(get_ready)

    def judge(
        self,
        derivation: Derivation,
        library: Library,
        progress: Progress | None = None,
        on_ruling: Callable[[Ruling, bool], None] | None = None,
    ) -> Judgement:
        """`on_ruling` is told of each ruling as it is made, and whether it is final. The final one always follows."""
        ahead = Ahead(derivation, library, self.pool, self.answers)
        try:
            with self.answers.in_use():
                told = self._skim(derivation, library, on_ruling, ahead) if on_ruling else 0
                judge = Judge(derivation, library)
                for number in range(len(derivation.steps)):
                    ahead.before(number)
                    ruling = judge.next()
                    if on_ruling and number >= told:
                        on_ruling(ruling, True)
                    if progress:
                        progress(number + 1, len(derivation.steps))
                return judge.judgement()
        finally:
            ahead.stop()

    def _skim(
        self, derivation: Derivation, library: Library, on_ruling: Callable[[Ruling, bool], None], ahead: Ahead
    ) -> int:
        """A pass without the long searches. Returns how many rulings came before the first of those, and are final."""
        judge, final, put_off = Judge(derivation, library), 0, self.answers.put_off
        with self.answers.searching(shallow=True):
            for number in range(len(derivation.steps)):
                before = self.answers.put_off
                ruling = judge.next()
                if self.answers.put_off == put_off and final == number and not ruling.result.fault:
                    final += 1
                # A long search might have proved the step, or excused it.
                if self.answers.put_off == before:
                    on_ruling(ruling, number < final)
                ahead.share_out(final)
        return final
