"""How a theory hands its methods to the search. A method has a phase, and runs in it by its rank, lowest first.

| phase | is called with | to |
|---|---|---|
| `is costly` | the goal | say that even its first level takes much of the budget |
| `opening` | the search, the goal, the facts | prove the whole problem in another form |
| `statement`, `universal`, `atom` | those, the level, the focus | prove a goal as written, a ∀, or what is left |
| `witness` | a clause | guess values for "there is" |
| `piece` | a fact | give more facts |
| `facts` | the search, the facts | give more facts |
| `plain`, `first`, `lemmas 1` to `lemmas 3` | a pool | add lemmas: always, before any round, from a level on |
| `outright`, `by shape`, `last 1`, `last 2` | a pool | prove the goal: at once, before the rounds, after them |
| `is exhausted` | the goal, the facts, the level | say that no further method can help |
| `round` | a pool, the round's number | prove the goal from the lemmas so far |
"""

from collections.abc import Callable
from functools import cache
from typing import Any, Literal, NamedTuple

from ..kernel import Theorem
from ..theories import tables

Phase = Literal[
    "is costly", "opening", "statement", "universal", "atom", "witness", "piece", "facts", "plain", "first", "lemmas 1",
    "lemmas 2", "lemmas 3", "outright", "by shape", "last 1", "last 2", "is exhausted", "round",
]  # fmt: skip


class Method(NamedTuple):
    phase: Phase
    rank: int
    run: Callable[..., Any]
    ops: frozenset[str] = frozenset()  # if any are given, it has work only where one of them is in focus


class Hopeless(Exception):
    """Raised by a method that alone could have proved the goal."""


@cache
def methods(phase: str) -> tuple[Method, ...]:
    found = (method for table in tables("methods", "METHODS") for method in table if method.phase == phase)
    return tuple(sorted(found, key=lambda method: method.rank))


def attempt(phase: str, *arguments: object) -> Theorem | None:
    """The theorem of the first method that gives one."""
    return next(filter(None, (method.run(*arguments) for method in methods(phase))), None)


def says(phase: Phase, *arguments: object) -> bool:
    return any(method.run(*arguments) for method in methods(phase))


def offered(phase: Phase, *arguments: object) -> list[Any]:
    return [offer for method in methods(phase) for offer in method.run(*arguments)]
