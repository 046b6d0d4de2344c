"""Submissions on the pool of workers, each within limits of time and memory."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from ..runtime.answers import remembering
from ..runtime.cache import cache_folder
from ..runtime.pool import WorkerLost, WorkerPool

MAX_WORKER_BYTES = 2 * 10**9

Result = TypeVar("Result")


@dataclass(frozen=True)
class JobFailure:
    reason: str
    timed_out: bool = False


def run_jobs(
    jobs: Mapping[str, Callable[[], Result]], workers: int | None, timeout: float, cache: bool = True
) -> Iterator[tuple[str, Result | JobFailure]]:
    """Each job's key and result, as they finish. They share the cache, since a class repeats its steps."""
    folder = cache_folder() if cache else None
    with WorkerPool(workers, MAX_WORKER_BYTES) as pool:
        for key, future in pool.as_done({key: partial(remembering, folder, job) for key, job in jobs.items()}, timeout):
            yield key, _result(future, timeout)


def _result(future: Future[Result], timeout: float) -> Result | JobFailure:
    try:
        return future.result()
    except TimeoutError:
        return JobFailure(f"checking took more than {timeout:g} s (--timeout allows more)", timed_out=True)
    except WorkerLost:
        return JobFailure("the process that was checking it was killed; the next run tries again")
    except MemoryError:
        return JobFailure(f"checking needed more than {MAX_WORKER_BYTES // 10**9} GB of memory")
    except Exception as error:
        return JobFailure(f"the checker failed on it ({type(error).__name__}: {error})")
