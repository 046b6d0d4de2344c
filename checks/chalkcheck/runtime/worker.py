"""A worker's end of the pool: it reads jobs from its parent, and ends when its parent does."""

import gc
import os
import pickle
import signal
import sys
import threading
from queue import SimpleQueue
from typing import IO

from ..stack import allow_nesting, with_room

CANCEL = b""  # in place of a job
# Models are cycles that die young, and are cheapest to collect while the processor's cache holds them. Terms are many,
# long-lived and free of cycles, so what has survived is seldom looked at again.
COLLECTION_THRESHOLDS = (3_000, 300, 100)

cancelled = threading.Event()  # a job may look at this, and return what it has so far


def send(stream: IO[bytes], message: bytes) -> None:
    stream.write(len(message).to_bytes(8) + message)
    stream.flush()


def receive(stream: IO[bytes]) -> bytes:
    head = stream.read(8)
    message = stream.read(size := int.from_bytes(head))
    if len(head) < 8 or len(message) < size:
        raise EOFError
    return message


@with_room
def serve(memory: int) -> None:
    """`memory` is the most bytes that it may take, or 0."""
    # The pipes are kept to ourselves, whatever a job reads or prints.
    orders, results = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(*COLLECTION_THRESHOLDS)
    allow_nesting()
    _limit_memory(memory)
    jobs: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(orders, jobs), daemon=True).start()
    while True:
        outcome = _outcome(jobs.get())
        sys.stdout.flush()
        try:
            send(results, outcome)
        except OSError:
            os._exit(0)


def _listen(orders: IO[bytes], jobs: SimpleQueue[bytes]) -> None:
    try:
        while True:
            if (message := receive(orders)) == CANCEL:
                cancelled.set()
            else:
                cancelled.clear()
                jobs.put(message)
    finally:
        os._exit(0)


def _outcome(job: bytes) -> bytes:
    """Whether it returned, with what it returned or raised."""
    try:
        return pickle.dumps((True, pickle.loads(job)()))
    except Exception as error:
        try:
            pickle.loads(outcome := pickle.dumps((False, error)))
        except Exception:
            outcome = pickle.dumps((False, RuntimeError(f"{type(error).__name__}: {error}")))
        return outcome


def _limit_memory(most: int) -> None:
    if most and sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY or soft > most:
            resource.setrlimit(resource.RLIMIT_DATA, (most, hard))
