"""Room on Python's stack for deep recursion."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from .limits import MAX_NESTING

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


def with_room(work: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """CPython keeps its frames in blocks of 16 kB, and maps and unmaps one whenever a call crosses an edge.

    A busy recursion at an edge then spends half its time in the system. A frame of just over 1 MB gets a block of 2 MB,
    so all the calls under it fit into the rest. Pages that are never touched cost nothing.
    """

    def roomy(*arguments: Parameters.args, **options: Parameters.kwargs) -> Result:
        return work(*arguments, **options)

    roomy.__code__ = roomy.__code__.replace(co_stacksize=1 << 17)
    return wraps(work)(roomy)


def allow_nesting() -> None:
    """Python's usual stack holds some 50 levels of brackets."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 30 * MAX_NESTING))
