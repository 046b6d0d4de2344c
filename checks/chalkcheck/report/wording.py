"""What the pages and the Markdown both say about verdicts."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from ..plurals import counted
from ..results import MISTAKES, DocumentResult, StepResult

if TYPE_CHECKING:
    from ..library.results import Location

# A sign, a word and a line style each tell verdicts apart, so that colour is never needed.
SIGNS = {
    "proved": "✓",
    "conditional": "◐",
    "undecided": "?",
    "refuted": "✗",
    "ill-formed": "!",
    "unread": "…",
    "slip": "✎",
}
MEANINGS = {
    "proved": "true and defined wherever the assumptions hold",
    "conditional": "proved, once something that the text leaves unsaid is granted",
    "undecided": "neither a proof nor a counterexample was found",
    "refuted": "false: an exact counterexample meets every assumption",
    "ill-formed": "read, but without meaning as it stands",
    "unread": "notation that was not understood, so nothing was checked",
}
KINDS = {"symbolic": "With sympy", "exhaustive": "Exhaustive check", "smt": "With z3", "simulation": "Simulation"}
ERRATA = {
    "error": ("Errors", "Claims that are false or incomplete as printed."),
    "conversion": ("Possibly from the conversion", "Faults that may have come from turning the PDF into text."),
    "slip": ("Slips", "Misprints whose meaning is plain."),
}
INTERVALS = "Brackets after a rate hold its exact binomial interval."
SCOPE = (
    "Only formulas with a verdict beside them were checked. Assumptions and definitions are taken as given, "
    "arguments in words are not judged, and the expectations that the text writes are taken to exist."
)

_FORMULA = re.compile(r"(?<!\\)\$\$(.+?)\$\$|(?<!\\)\$((?:\\text\{[^{}]*\}|\\.|[^$\\])+)\$", re.DOTALL)


def split_sentence(text: str) -> Iterator[tuple[str, str, bool]]:
    """Each stretch of words, with the formula after it ("" at the end) and whether that is displayed."""
    start = 0
    for found in _FORMULA.finditer(text):
        yield text[start : found.start()], found[1] or found[2], found[1] is not None
        start = found.end()
    yield text[start:], "", False


def leading_punctuation(words: str) -> str:
    """What must stay on the line of the formula before these words."""
    return words[: len(words) - len(words.lstrip(".,;:!?)"))]


def where(step: StepResult, path: str = "") -> str:
    """ "line 12", with the cell in a notebook, and with the file if that is not the document at `path` itself."""
    cell = f"cell {step.place.cell}, " if step.place.cell else ""
    file = f"{step.place.path}, " if path and step.place.path != path else ""
    return f"{file}{cell}line {step.line}"


def finding(step: StepResult) -> str:
    """The step's message, without the sentences that a report lays out as rows of their own."""
    if step.verdict == "proved" and step.by:
        return ""
    sentences = re.split(r"(?<=\.) (?=[A-Z][a-z])", step.message)
    if step.verdict == "refuted" and step.counterexample:
        sentences = sentences[1:]
    shown = [
        *step.needs[:1],
        *([f"${step.repair}$"] if step.repair else []),
        *(["not proved"] if step.rests_on else []),
    ]
    return " ".join(sentence for sentence in sentences if not any(row in sentence for row in shown))


def summary(result: DocumentResult) -> tuple[str, str]:
    """The verdict that stands for a whole document, and one sentence about it. It is `proved` only if all is."""
    verdicts = [step.verdict for step in (*result.steps, *result.goals)]
    wrong = [step.verdict for step in result.steps if step.verdict in MISTAKES]
    if wrong:
        return wrong[0], f"{counted(len(wrong), 'mistake')} in {counted(len(result.steps), 'step')}."
    if false_goals := [verdict for verdict in verdicts if verdict in MISTAKES]:
        return false_goals[0], "A goal does not hold as it is stated."
    if not verdicts:
        return "unread", "No step was found to check."
    if set(verdicts) == {"proved"}:
        return "proved", "Every step and goal is proved." if result.goals else "Every step is proved."
    open_steps = sum(step.verdict != "proved" for step in result.steps)
    rest = f"{open_steps:,} of {counted(len(result.steps), 'step')}" if open_steps else "a goal"
    verdict = next(verdict for verdict in ("undecided", "unread", "conditional") if verdict in verdicts)
    return verdict, f"No mistake was found, but {rest} {'are' if open_steps > 1 else 'is'} not proved outright."


def lines(numbers: Sequence[int]) -> str:
    ordered = sorted(set(numbers))
    return f"line{'s' if len(ordered) > 1 else ''} {', '.join(map(str, ordered))}"


def editions(locations: Sequence[Location]) -> str:
    by_edition = groupby(locations, key=lambda location: location.edition)
    return "; ".join(f"{edition} edition, {lines([place.line for place in places])}" for edition, places in by_edition)


def plain(value: object) -> str:
    """An experiment's value, as a person would write it."""
    match value:
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:.4g}"
        case list():
            return ", ".join(f"({plain(item)})" if isinstance(item, list | dict) else plain(item) for item in value)
        case {"count": int(count), "trials": int(trials), "low": low, "high": high}:
            return f"{count:,} of {trials:,}, so from {plain(low)} to {plain(high)}"
        case dict():
            return "; ".join(f"{key}: {plain(item)}" for key, item in value.items())
    return str(value)
