"""A check's results as a list of findings, for editors and for programs that read one a line."""

import os
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from .lettering import in_sentence
from .results import MISTAKES, CheckResult, DocumentResult, StepResult

Severity = Literal["error", "warning", "note"]
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+")


class Finding(NamedTuple):
    step: StepResult
    severity: Severity
    label: str  # the verdict, or the kind of an undecided step

    @property
    def message(self) -> str:
        # The message on an unread formula quotes its source.
        return self.step.message if self.step.verdict == "unread" else in_sentence(self.step.message)


def finding(step: StepResult, *, goal: bool = False) -> Finding:
    severity: Severity = "error" if step.verdict in MISTAKES else "warning" if step.kind == "suspect" else "note"
    return Finding(step, severity, f"{'goal ' if goal else ''}{step.kind or step.verdict}")


def findings(document: DocumentResult, *, notes: bool) -> Iterator[Finding]:
    """Mistakes, suspects, and text that was not read at all. With `notes`, all else that is not proved too."""
    found = [*map(finding, document.steps), *(finding(goal, goal=True) for goal in document.goals)]
    gaps = {gap.text.place() for gap in document.document.gaps} if document.document else set()
    for one in found:
        is_gap = one.step.verdict == "unread" and one.step.place in gaps
        if one.severity != "note" or is_gap or (notes and one.step.verdict != "proved"):
            yield one


def concise(result: CheckResult, *, notes: bool) -> Iterator[str]:
    """`file:line:column: severity: message`, as compilers write."""
    for document in result.documents:
        for one in findings(document, notes=notes):
            place = one.step.place
            column = place.column + 1 if one.step.line == place.line else 1
            cell = f"cell {place.cell}: " if place.cell else ""
            yield _one_line(f"{place.path}:{one.step.line}:{column}: {one.severity}: {cell}{one.message} [{one.label}]")
        for note in document.notes if notes else ():
            yield _one_line(f"{document.path}:1:1: note: {note}")


def github(result: CheckResult, *, notes: bool) -> Iterator[str]:
    """Workflow commands, which GitHub Actions shows as annotations."""
    for document in result.documents:
        for one in findings(document, notes=notes):
            place, message = one.step.place, one.message
            properties: dict[str, object] = {"title": f"chalkcheck: {one.label}", "file": _in_workspace(place.path)}
            if place.cell:  # GitHub counts the lines of the notebook's JSON
                message = f"Cell {place.cell}, line {one.step.line}: {message}"
            else:
                properties |= {"line": place.line, "endLine": place.end_line}
                if place.line == place.end_line:
                    properties |= {"col": place.column + 1, "endColumn": place.end_column}
            listed = ",".join(f"{key}={_escaped(str(value), '%:,')}" for key, value in properties.items())
            yield f"::{'notice' if one.severity == 'note' else one.severity} {listed}::{_escaped(message, '%')}"


def _in_workspace(path: str) -> str:
    """Annotations name files from the repository's root, wherever the command was run."""
    workspace = os.environ.get("GITHUB_WORKSPACE")
    return (os.path.relpath(path, workspace) if workspace else os.path.normpath(path)).replace(os.sep, "/")


def _one_line(text: str) -> str:
    return _CONTROL.sub(" ", text)


def _escaped(text: str, special: str) -> str:
    return "".join(f"%{ord(letter):02X}" if letter in special else letter for letter in _one_line(text))
