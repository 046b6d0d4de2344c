"""Verdicts for a terminal: each step that is not proved, with its source underlined, and then the counts."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from typer import style

from .lettering import in_sentence, lettered
from .plurals import counted
from .reader.document import Place, Source
from .results import VERDICTS, CheckResult, DocumentResult, StepResult

_COLOURS = {
    "proved": "green",
    "conditional": "yellow",
    "undecided": "cyan",
    "refuted": "red",
    "ill-formed": "red",
    "unread": "magenta",
}
_WIDTH = 100  # of a source line as shown
_MOST_LINES = 6
_LONGEST_REMARK = 600
_BREAK = re.compile(r"(?<=\.) (?=[A-Z][a-z])")  # between sentences
# A document's text must not be able to steer the terminal.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def render_check(result: CheckResult) -> str:
    parts = [render_document(document) for document in result.documents]
    if len(result.documents) > 1:
        steps = [step for document in result.documents for step in document.steps]
        goals = [goal for document in result.documents for goal in document.goals]
        parts.append(_summary(f"{len(result.documents)} files", steps, goals))
    return "\n\n".join(parts)


def render_document(document: DocumentResult) -> str:
    parts = [render_step(step, document.sources) for step in document.steps if step.verdict != "proved"]
    parts += [render_step(goal, document.sources, "goal ") for goal in document.goals if goal.verdict != "proved"]
    parts += [f"{style('note', bold=True)}: {plain(_note(note))}" for note in document.notes]
    return "\n\n".join([*parts, _summary(document.path, document.steps, document.goals)])


def render_step(step: StepResult, sources: Iterable[Source], kind: str = "") -> str:
    place, colour = step.place, _COLOURS[step.verdict]
    margin = " " * len(str(place.end_line))
    where = f"{place.path}, cell {place.cell}" if place.cell else place.path
    column = f":{place.column + 1}" if step.line == place.line else ""
    # The message on an unread formula quotes its source.
    headline, *remarks = [step.message] if step.verdict == "unread" else map(in_sentence, _BREAK.split(step.message))
    lines = [
        f"{style(kind + step.verdict, fg=colour, bold=True)}: {style(plain(headline), bold=True)}",
        f"{margin}{_frame('-->')} {plain(where)}:{step.line}{column}",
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
    parts = [f"{counted(len(steps), 'step')}: {_tally(steps, every=True)}" if steps else "no steps found"]
    if goals:
        parts.append(f"{counted(len(goals), 'goal')}: {_tally(goals, every=False)}")
    return f"{style(plain(name), bold=True)}: {'; '.join(parts)}"


def _tally(steps: Sequence[StepResult], *, every: bool) -> str:
    counts = {verdict: sum(step.verdict == verdict for step in steps) for verdict in VERDICTS}
    return ", ".join(
        style(f"{count} {verdict}", fg=_COLOURS[verdict]) if count else f"0 {verdict}"
        for verdict, count in counts.items()
        if count or every
    )


def _frame(text: str) -> str:
    return style(text, fg="blue", bold=True)


def plain(text: str) -> str:
    return _CONTROL.sub(" ", text if len(text) <= _LONGEST_REMARK else text[:_LONGEST_REMARK] + "…")


def _columns(text: str) -> int:
    visible = (letter for letter in text if not unicodedata.combining(letter))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in visible)
