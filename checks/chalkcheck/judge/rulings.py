"""What judging leaves behind: each verdict, with the theorem and the facts behind it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ..kernel import Theorem
from ..printing import latex
from ..reader.statements import Derivation, Fact, Step
from ..results import DocumentResult, StepResult, Verdict
from ..terms import Term, conjunction, implies


@dataclass(frozen=True, eq=False)
class Ruling:
    step: Step
    result: StepResult
    claim: Term | None = None  # the reading that the verdict is about
    theorem: Theorem | None = None  # of "the claim is defined and true", when it is proved or conditional
    facts: tuple[Fact, ...] = ()  # those that its own proof uses: assumptions and earlier steps
    assumptions: tuple[Fact, ...] = ()  # all that it finally rests on, through earlier steps too
    recovers: bool = False  # it returns from a slip in its chain to the right value
    edit: str = ""  # the kind of edit that mends a suspect
    in_context: bool = False  # the step stands in the context, not in the document

    @property
    def cited(self) -> tuple[str, ...]:
        return self.result.cited


def ruling(step: Step, verdict: Verdict, message: str, claim: Term | None = None, **details: Any) -> Ruling:
    """`details` are further fields of the `StepResult`."""
    given = [fact.term for fact in step.facts if fact.antecedent]
    reading = "" if claim is None else latex(implies(conjunction(given), claim))
    return Ruling(step, StepResult(step.place, step.line, step.source, reading, verdict, message, **details), claim)


@dataclass(frozen=True)
class Judgement:
    derivation: Derivation
    rulings: Sequence[Ruling]  # one for each of `derivation.steps`
    theorem_of: Callable[[Fact], Theorem | None]  # of a stated fact, or a proved claim with its blocks closed
    notes: tuple[str, ...] = ()
    contradictory: tuple[Fact, ...] = ()  # assumptions that were shown to contradict each other
    remarks: Sequence[Ruling] = ()  # on formulas that are no steps, but suspects

    @property
    def faults(self) -> tuple[str, ...]:
        """What kept the reading or a step's check from finishing, in the context too."""
        causes = (*self.derivation.faults, *(ruling.result.fault for ruling in self.rulings))
        return tuple(dict.fromkeys(filter(None, causes)))

    @property
    def result(self) -> DocumentResult:
        """The verdicts on the document itself, without those on its context."""
        document = self.derivation.document
        own = [ruling for ruling in (*self.rulings, *self.remarks) if not ruling.in_context]
        own.sort(
            key=lambda ruling: (
                ruling.step.sentence,
                ruling.step.place.cell,
                ruling.step.line,
                ruling.step.place.line,
                ruling.step.place.column,
            )
        )
        return DocumentResult(
            document.path,
            steps=tuple(ruling.result for ruling in own if ruling.step.role != "goal"),
            goals=tuple(ruling.result for ruling in own if ruling.step.role == "goal"),
            notes=(*document.warnings, *self.notes),
            sources=tuple(document.sources.values()),
            document=document,
            faults=self.faults,
        )
