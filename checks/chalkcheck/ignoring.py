"""The steps that a `% chalkcheck: ignore` comment asks to have left alone."""

from dataclasses import replace

from .reader.document import Document
from .results import DocumentResult, StepResult


def unless_ignored(step: StepResult, document: Document) -> StepResult:
    if not document.ignores(step.place, step.line):
        return step
    message = "A comment asks for this step to be ignored."
    return StepResult(
        step.place, step.line, step.source, step.reading, "undecided", message, kind="ignored", fault=step.fault
    )


def with_ignored(result: DocumentResult, document: Document) -> DocumentResult:
    steps = tuple(unless_ignored(step, document) for step in result.steps)
    return replace(result, steps=steps, goals=tuple(unless_ignored(goal, document) for goal in result.goals))
