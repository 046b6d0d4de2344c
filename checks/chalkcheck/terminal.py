"""Verdicts for a terminal: mistakes and suspects with their source underlined, and a summary. What is fine is quiet."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from typer import style

from .lettering import in_sentence, lettered
from .plurals import counted, listed
from .reader.document import Place, Source
from .results import MISTAKES, CheckResult, DocumentResult, StepResult

_COLOURS = {
    "proved": "green",
    "conditional": "yellow",
    "undecided": "cyan",
    "suspect": "bright_yellow",
    "refuted": "red",
    "ill-formed": "red",
    "unread": "magenta",
}
# The verdicts and kinds that the summary counts together, and what it says of one such step and of several.
_SHARES = (
    (("proved",), "is proved", "are proved"),
    (("conditional",), "holds conditionally", "hold conditionally"),
    (("tested",), "held in every test", "held in every test"),
    (("given",), "is taken as given", "are taken as given"),
    (("ignored",), "is ignored", "are ignored"),
    (("open", "unread"), "could not be checked", "could not be checked"),
)
_WIDTH = 100  # of a source line as shown
_MOST_LINES = 6
_LONGEST_REMARK = 600
_BREAK = re.compile(r"(?<=\.) (?=[A-Z][a-z])")  # between sentences
# A document's text must not be able to steer the terminal.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def render_check(result: CheckResult, *, show_all: bool = False) -> str:
    parts = [render_document(document, show_all=show_all) for document in result.documents]
    if len(result.documents) > 1:
        steps = [step for document in result.documents for step in document.steps]
        goals = [goal for document in result.documents for goal in document.goals]
        parts.append(_summary(f"{len(result.documents)} files", steps, goals))
    return "\n\n".join(parts)


def render_document(document: DocumentResult, *, show_all: bool = True) -> str:
    labelled = [*((step, "") for step in document.steps), *((goal, "goal ") for goal in document.goals)]
    found = [(step, label) for step, label in labelled if step.verdict in MISTAKES]
    found += [(step, label) for step, label in labelled if step.kind == "suspect"]
    rest = [(step, label) for step, label in labelled if step.verdict != "proved" and (step, label) not in found]
    parts = [render_step(step, document.sources, label) for step, label in found + (rest if show_all else [])]
    if not show_all and (lines := _in_brief(document, rest)):
        parts.append("\n".join(lines))
    parts += [f"{style('note', bold=True)}: {plain(_note(note))}" for note in document.notes]
    return "\n\n".join([*parts, _summary(document.path, document.steps, document.goals)])


def _in_brief(document: DocumentResult, rest: Sequence[tuple[StepResult, str]]) -> list[str]:
    """A line for each part of the file that was lost, each goal that was not reached, and each forgotten condition."""
    gaps = {gap.text.place() for gap in document.document.gaps} if document.document else set()
    lines = [_line(step, "not read", step.message) for step, _ in rest if step.place in gaps]
    lines += [_line(step, "not checked", step.message) for step, _ in rest if step.fault]
    unreached = [step for step, label in rest if label and step.verdict != "conditional" and not step.fault]
    lines += [_line(goal, "goal not reached", lettered(goal.reading) or goal.source) for goal in unreached]
    first = {condition: step for step, _ in reversed(rest) for condition in step.conditions}
    for condition, step in sorted(first.items(), key=lambda entry: entry[1].place):
        lines.append(_line(step, "condition", in_sentence(f"The step needs {condition}, which the text does not say.")))
    return lines


def _line(step: StepResult, label: str, text: str) -> str:
    return f"{plain(_where(step.place))}:{step.line}: {style(label, fg='yellow', bold=True)}: {plain(text)}"


def _where(place: Place) -> str:
    return f"{place.path}, cell {place.cell}" if place.cell else place.path


def render_step(step: StepResult, sources: Iterable[Source], kind: str = "") -> str:
    name = "suspect" if step.kind == "suspect" else step.verdict
    place, colour = step.place, _COLOURS[name]
    margin = " " * len(str(place.end_line))
    column = f":{place.column + 1}" if step.line == place.line else ""
    # The message on an unread formula quotes its source.
    headline, *remarks = [step.message] if step.verdict == "unread" else map(in_sentence, _BREAK.split(step.message))
    lines = [
        f"{style(kind + name, fg=colour, bold=True)}: {style(plain(headline), bold=True)}",
        f"{margin}{_frame('-->')} {plain(_where(place))}:{step.line}{column}",
    ]
    text = next((source.text for source in sources if (source.path, source.cell) == (place.path, place.cell)), "")
    lines += _excerpt(text, place, margin, colour)
    labelled = [("read as", lettered(step.reading))] if step.reading else []
    labelled += [("help" if step.repair and remark is remarks[-1] else "note", remark) for remark in remarks]
    lines += [f"{margin} {_frame('=')} {style(label, bold=True)}: {plain(remark)}" for label, remark in labelled]
    return "\n".join(lines)


def _note(note: str) -> str:
    """A sentence to add stays LaTeX, ready to be pasted."""
    own, quote, quoted = note.partition('"')
    return in_sentence(own) + quote + quoted


def _excerpt(text: str, place: Place, margin: str, colour: str) -> list[str]:
    rows = text.split("\n", place.end_line)[place.line - 1 : place.end_line]
    shown = [f"{margin} {_frame('|')}"]
    for number, row in enumerate(rows[:_MOST_LINES], place.line):
        start = place.column if number == place.line else len(row) - len(row.lstrip())
        end = place.end_column if number == place.end_line else len(row.rstrip())
        before, marked, after = _cropped(row[:start], row[start:end], row[end:])
        underline = " " * _columns(before) + style("^" * max(_columns(marked), 1), fg=colour, bold=True)
        shown.append(f"{_frame(f'{number:>{len(margin)}} |')} {before}{marked}{after}")
        shown.append(f"{margin} {_frame('|')} {underline}")
    if len(rows) > _MOST_LINES:
        shown.append(_frame("..."))
    return shown


def _cropped(before: str, marked: str, after: str) -> tuple[str, str, str]:
    """A long line, cut down around its marked part."""
    if len(marked) > 2 * _WIDTH:
        marked, after = marked[: 2 * _WIDTH] + "…", ""
    room = max(_WIDTH - len(marked), 20)
    keep_before = max(room // 2, room - len(after))
    if len(before) > keep_before:
        before = "…" + before[-keep_before:]
    keep_after = max(room - len(before), 10)
    if len(after) > keep_after:
        after = after[:keep_after] + "…"
    return plain(before), plain(marked), plain(after)


def _summary(name: str, steps: Sequence[StepResult], goals: Sequence[StepResult]) -> str:
    counts: Counter[str] = Counter(step.kind or step.verdict for step in steps)
    mistakes = sum(counts[verdict] for verdict in MISTAKES)
    suspects = counts["suspect"] + sum(goal.kind == "suspect" for goal in goals)
    found = [style(counted(mistakes, "mistake"), fg="red")] if mistakes else []
    found += [style(counted(suspects, "suspect"), fg="bright_yellow")] if suspects else []
    verdict = " and ".join(found) or style("no mistake found", fg="green")
    sentences = [f"{verdict} in {counted(len(steps), 'step')}." if steps else "no steps found."]
    shares = [(sum(counts[one] for one in kinds), *words) for kinds, *words in _SHARES]
    if parts := [f"{count} {one if count == 1 else many}" for count, one, many in shares if count]:
        sentences.append(f"{listed(parts)}.")
    if goals:
        reached = sum(goal.verdict in ("proved", "conditional") for goal in goals)
        sentences.append(f"{reached} of {counted(len(goals), 'goal')} reached.")
    return f"{style(plain(name), bold=True)}: {' '.join(sentences)}"


def _frame(text: str) -> str:
    return style(text, fg="blue", bold=True)


def plain(text: str) -> str:
    return _CONTROL.sub(" ", text if len(text) <= _LONGEST_REMARK else text[:_LONGEST_REMARK] + "…")


def _columns(text: str) -> int:
    visible = (letter for letter in text if not unicodedata.combining(letter))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in visible)
