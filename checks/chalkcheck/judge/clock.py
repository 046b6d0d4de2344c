"""The last resort against a step that would never end. Budgets that count work should stop it long before."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

STEP_SECONDS = 120
_AGAIN = 0.1  # Python drops an exception raised inside a finaliser, so the clock keeps ringing


class OutOfTime(BaseException):
    """Not an `Exception`, so that no search takes it for a failed attempt and goes on."""


def _ring(*_: object) -> None:
    raise OutOfTime


@contextmanager
def time_limit(seconds: float = STEP_SECONDS) -> Iterator[None]:
    """Counts this process's own computing time, so a busy machine changes no verdict. The solver has its own clock."""
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGVTALRM, _ring)
    report = sys.unraisablehook
    sys.unraisablehook = lambda dropped: None if dropped.exc_type is OutOfTime else report(dropped)
    outer = signal.setitimer(signal.ITIMER_VIRTUAL, seconds, _AGAIN)
    try:
        yield
    finally:
        # The time that a cited lemma took is not counted against the step that cites it.
        signal.setitimer(signal.ITIMER_VIRTUAL, *outer)
        signal.signal(signal.SIGVTALRM, handler)
        sys.unraisablehook = report
