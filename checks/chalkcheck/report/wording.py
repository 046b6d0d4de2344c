"""What the pages and the Markdown both say about verdicts."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ..plurals import counted
from ..reader.document import Place
from ..results import MISTAKES, DocumentResult, StepResult

# A sign, a word and a line style each tell verdicts apart, so that colour is never needed.
SIGNS = {
    "refuted": "✗",
    "ill-formed": "!",
    "suspect": "?",
    "proved": "✓",
    "conditional": "◐",
    "tested": "≈",
    "given": "→",
    "undecided": "○",
    "unread": "…",
    "ignored": "–",
    "slip": "✎",
}
# What a step is shown as: its verdict, or the kind of an undecided step where that says more. The gravest come first.
MEANINGS = {
    "refuted": "It is false: a counterexample meets every assumption.",
    "ill-formed": "It was read, but it has no meaning as it stands.",
    "suspect": "It is probably a mistake, but that is not certain.",
    "proved": "It is true and defined wherever the assumptions hold.",
    "conditional": "It holds once something that is not stated or not proved is granted.",
    "tested": "It held in every example that was tried, but no proof was found.",
    "given": "The text takes it for granted, so it was not checked.",
    "undecided": "Neither a proof nor a mistake was found.",
    "unread": "Its notation was not understood, so it was not checked.",
    "ignored": "A comment asks for it not to be checked.",
}
QUIET = ("tested", "given", "ignored")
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
_ADVICE = re.compile(r'(?<=[aA]dd:) ["“](.+)["”]\.?', re.DOTALL)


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


def look(step: StepResult) -> str:
    return step.kind if step.kind and step.kind in MEANINGS else step.verdict


def tally(steps: Iterable[StepResult]) -> dict[str, int]:
    found = Counter(map(look, steps))
    return {look: found[look] for look in MEANINGS if found[look]}


def home(place: Place, *, with_file: bool) -> str:
    """What its line numbers count in, such as "notes.ipynb, cell 3"."""
    return ", ".join(filter(None, (place.path if with_file else "", f"cell {place.cell}" if place.cell else "")))


def advice(text: str) -> tuple[str, str, str]:
    """The words before a sentence that is offered for the author to add, that sentence, and the words after it."""
    found = _ADVICE.search(text)
    return (text[: found.start()], found[1], text[found.end() :].strip()) if found else (text, "", "")


def finding(step: StepResult) -> str:
    """The step's message, without the sentences that a report lays out as rows of their own."""
    if step.verdict == "proved" and step.by:
        return ""
    sentences = re.split(r"(?<=\.) (?=[A-Z][a-z])", step.message)
    if step.counterexample and sentences[0].startswith("Fails at") and look(step) in ("refuted", "suspect"):
        sentences = sentences[1:]
    shown = [
        *step.needs[:1],
        *([f"${step.repair}$"] if step.repair else []),
        *(["not proved"] if step.rests_on else []),
    ]
    return " ".join(sentence for sentence in sentences if not any(row in sentence for row in shown))


def summary(result: DocumentResult) -> tuple[str, str]:
    """The look that stands for a whole document, and a sentence or two about it. It is `proved` only if all is."""
    steps, looks = tally(result.steps), tally((*result.steps, *result.goals))
    total = counted(len(result.steps), "step")
    mistakes, suspects = sum(steps.get(verdict, 0) for verdict in MISTAKES), looks.get("suspect", 0)
    worst = next(iter(looks), "unread")
    if mistakes:
        also = f" and {counted(suspects, 'suspect')}" if suspects else ""
        return next(iter(steps)), f"{counted(mistakes, 'mistake')}{also} in {total}."
    if worst in MISTAKES:
        return worst, "A goal does not hold as it is stated."
    if suspects:
        return (
            worst,
            f"{counted(suspects, 'step')} {'look' if suspects > 1 else 'looks'} wrong, and should be read again.",
        )
    if not looks:
        return worst, "No step was found to check."
    if looks.keys() == {"proved"}:
        return worst, "Every step and goal is proved." if result.goals else "Every step is proved."
    worst = next(look for look in ("undecided", "unread", *QUIET, "conditional") if look in looks)
    unchecked = steps.get("undecided", 0) + steps.get("unread", 0)
    return worst, "No mistake was found" + (
        f", but {unchecked:,} of {total} could not be checked." if unchecked else "."
    )


def lines(numbers: Sequence[int]) -> str:
    ordered = sorted(set(numbers))
    return f"line{'s' if len(ordered) > 1 else ''} {', '.join(map(str, ordered))}"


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
