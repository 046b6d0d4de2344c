"""What `recheck` found, as plain data."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal

from ..results import JSON_FORMAT

Outcome = Literal["confirmed", "second solver gave up", "rejected"]
OUTCOMES: tuple[Outcome, ...] = ("confirmed", "second solver gave up", "rejected")  # from best to worst


def tally(outcomes: Iterable[Outcome]) -> dict[Outcome, int]:
    found = Counter(outcomes)
    return {outcome: found[outcome] for outcome in OUTCOMES}


@dataclass(frozen=True)
class RecheckedStep:
    """A step or goal that the report calls proved."""

    document: str
    line: int
    source: str
    outcome: Outcome
    reason: str = ""  # why it is not confirmed, or that it had to be proved again


@dataclass(frozen=True)
class RecheckResult:
    solver: str  # "cvc5", or "z3" where cvc5 is not installed
    steps: tuple[RecheckedStep, ...]
    obligations: Mapping[Outcome, int]  # how many distinct solver problems had each outcome
    faults: tuple[str, ...] = ()  # what kept the run from being complete

    @property
    def counts(self) -> dict[Outcome, int]:
        """How many steps have each outcome."""
        return tally(step.outcome for step in self.steps)

    @property
    def passed(self) -> bool:
        return not self.counts["rejected"] and not self.faults

    def to_json(self) -> dict[str, Any]:
        steps = [asdict(step) for step in self.steps]
        return {
            "format": JSON_FORMAT,
            "solver": self.solver,
            "steps": steps,
            "obligations": dict(self.obligations),
            "faults": list(self.faults),
        }
