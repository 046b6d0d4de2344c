"""What a run found, as plain data: the terminal, the JSON, the reports and the grader all read these."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from .reader.document import Document, Place, Source

Verdict = Literal["unread", "ill-formed", "proved", "conditional", "refuted", "undecided"]
VERDICTS: tuple[Verdict, ...] = ("proved", "conditional", "undecided", "refuted", "ill-formed", "unread")
MISTAKES: tuple[Verdict, ...] = ("refuted", "ill-formed")
Kind = Literal["suspect", "given", "tested", "open", "ignored"]
JSON_FORMAT = 1


@dataclass(frozen=True)
class StepResult:
    """The verdict on a step or a goal. Formulas inside sentences are LaTeX between dollar signs."""

    place: Place
    line: int
    source: str
    reading: str  # LaTeX
    verdict: Verdict
    message: str
    by: tuple[str, ...] = ()  # why it holds, in a student's words
    needs: tuple[str, ...] = ()
    rests_on: tuple[int, ...] = ()  # lines of the earlier steps, not proved, that it follows from
    uses: tuple[int, ...] = ()  # lines of all the assumptions and steps that its proof uses
    rests_on_places: tuple[Place, ...] = ()  # the same two with their files and cells, for a report to link to
    uses_places: tuple[Place, ...] = ()
    counterexample: Mapping[str, str] | None = None
    sides: tuple[str, str] | None = None  # the left and right values at the counterexample
    repair: str | None = None  # LaTeX: the step after one small edit that makes it provable
    axioms: tuple[str, ...] = ()
    cited: tuple[str, ...] = ()  # titles of the library's lemmas that it finally rests on
    conditions: tuple[
        str, ...
    ] = ()  # those of `needs` that the text forgot: a divisor is not 0, a matrix has an inverse
    kind: Kind | None = None  # of an undecided step; None for the other verdicts
    fault: str = ""  # what kept the check from finishing: an internal error, no solver, the clock. Never to be stored.

    def __post_init__(self) -> None:
        if self.verdict == "undecided" and self.kind is None:
            object.__setattr__(self, "kind", "open")

    def to_json(self) -> dict[str, Any]:
        return {
            "line": self.line,
            "source": self.source,
            "reading": self.reading,
            "verdict": self.verdict,
            "kind": self.kind,
            "message": self.message,
            "by": list(self.by),
            "needs": list(self.needs),
            "rests_on": list(self.rests_on),
            "counterexample": None if self.counterexample is None else dict(self.counterexample),
            "sides": None if self.sides is None else list(self.sides),
            "repair": self.repair,
            "fault": self.fault or None,
            "file": self.place.path,
            "cell": self.place.cell or None,
        }


@dataclass(frozen=True)
class DocumentResult:
    path: str
    steps: tuple[StepResult, ...]
    goals: tuple[StepResult, ...] = ()
    notes: tuple[str, ...] = ()  # said once for the document: contradictory assumptions, a sentence to add
    sources: tuple[Source, ...] = field(default=(), repr=False)
    document: Document | None = field(default=None, repr=False, compare=False)  # for reports to typeset
    certificate: str | None = field(default=None, repr=False, compare=False)  # of the proved steps, when asked for
    faults: tuple[str, ...] = ()  # what kept any part of the check from finishing. With one, the run is incomplete.

    @property
    def counts(self) -> dict[Verdict, int]:
        """How many steps have each verdict."""
        found = Counter(step.verdict for step in self.steps)
        return {verdict: found[verdict] for verdict in VERDICTS}

    def passed(self, *, strict: bool = False) -> bool:
        """Whether no step is refuted or ill-formed; or, if `strict`, whether there is work and all of it is proved."""
        if self.faults:
            return False
        if strict:
            return bool(self.steps) and all(step.verdict == "proved" for step in (*self.steps, *self.goals))
        return not any(step.verdict in MISTAKES for step in self.steps)

    def to_json(self) -> dict[str, Any]:
        return {
            "path": self.path,
            "steps": [step.to_json() for step in self.steps],
            "goals": [goal.to_json() for goal in self.goals],
            "notes": list(self.notes),
            "faults": list(self.faults),
        }

    def _repr_html_(self) -> str:
        from .report import notebook_html

        return notebook_html(self)


@dataclass(frozen=True)
class CheckResult:
    """What `check` found, a document for each file in the order given."""

    documents: tuple[DocumentResult, ...]

    @property
    def faults(self) -> tuple[str, ...]:
        """What kept the run from being complete, each after the name of its file."""
        return tuple(f"{document.path}: {fault}" for document in self.documents for fault in document.faults)

    def passed(self, *, strict: bool = False) -> bool:
        return all(document.passed(strict=strict) for document in self.documents)

    def to_json(self) -> dict[str, Any]:
        return {"format": JSON_FORMAT, "documents": [document.to_json() for document in self.documents]}

    def _repr_html_(self) -> str:
        from .report import notebook_html

        return notebook_html(self)
