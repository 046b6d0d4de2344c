"""One submission, from its files to an answer for each problem. This is a worker's whole job."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ...reader.document import Formula
from ..intake.contents import Contents, open_submission
from ..intake.finding import Found, Passage, find_answers, may_answer
from ..intake.submissions import Submission
from ..model import Answer
from ..sheet.problems import Problem, Sheet

_PICTURE = re.compile(r"\\include(?:graphics|pdf)|!\[[^\]]*\]\(|<img\b")


def mark_submission(
    sheet: Sheet,
    submission: Submission,
    typeset: bool = True,
    *,
    placed: Mapping[str, str] | None = None,
    seconds: float | None = None,
) -> dict[str, Answer]:
    """`placed` gives the problems that a person chose for unplaced passages. `seconds` is the time for each answer."""
    from .marking import as_html

    with TemporaryDirectory(prefix="chalkcheck-") as folder:
        contents = open_submission(submission, sheet, Path(folder).resolve())
    found = find_answers(sheet, contents.documents, placed)
    answers = {one.number: _mark(sheet, one, found.answers[one.number], typeset, seconds) for one in sheet.problems}
    for host, answer in answers.items():
        for number in answer.intruders:
            found.hosts.setdefault(number, host)
    pages: dict[Passage, str] = {}
    for problem in sheet.problems:
        number, answer = problem.number, answers[problem.number]
        loose = [one for one in found.unplaced if (placed or {}).get(one.name) == number]
        if answer.outcome == "missing":
            is_labelled = bool(found.answers[number])
            free = (
                one
                for one in found.unplaced
                if one.name not in (placed or {}) and not (is_labelled and one.under is None)
            )
            loose += [one for one in free if may_answer(one, problem, sheet)]
            answer = _elsewhere(problem, contents, found, loose) or answer
        pages |= {one: as_html(one, None, f"u{one.name}-") if typeset else "" for one in loose if one not in pages}
        answers[number] = replace(answer, unplaced={one.name: pages[one] for one in loose})
    return answers


def unchecked(sheet: Sheet, reason: str) -> dict[str, Answer]:
    return {problem.number: Answer("review", f"Not checked: {reason}.") for problem in sheet.problems}


def _mark(sheet: Sheet, problem: Problem, passages: Sequence[Passage], typeset: bool, seconds: float | None) -> Answer:
    from .marking import mark

    if not passages:
        return Answer("missing", "No answer to this problem was found.")
    distinct = {_formulas(passage): passage for passage in passages}.values()
    answers = [mark(sheet, problem, passage, typeset, seconds) for passage in distinct]
    attempts = [answer for answer in answers if answer.outcome != "missing"] or answers[:1]
    if len({(answer.outcome, answer.mistake) for answer in attempts}) > 1:
        found = "; ".join(f"{answer.file} would be {answer.outcome}" for answer in attempts)
        fault = next((answer.fault for answer in attempts if answer.fault), "")
        reason = f"It is answered in more than one place: {found}."
        return Answer("review", reason, attempts[0].file, html=attempts[0].html, fault=fault)
    return attempts[0]


def _formulas(passage: Passage) -> tuple[str, ...]:
    return tuple("".join(piece.text.value.split()) for piece in passage.pieces if isinstance(piece, Formula))


def _elsewhere(problem: Problem, contents: Contents, found: Found, loose: Sequence[Passage]) -> Answer | None:
    """Where an answer that seems to be missing may be after all."""
    for passage in loose:
        reason = f"No heading names this problem, but {passage.file} has work that may be its answer."
        return Answer("review", reason, passage.file)
    for name, reason in contents.unreadable.items():
        return Answer("review", f"A file could not be read. {reason}.", name)
    for name in contents.opaque:
        if contents.documents:
            return Answer("review", f"No typed answer was found; it may be in {name}.", name)
        kind = "A PDF only" if name.lower().endswith(".pdf") else "No LaTeX, Markdown or notebook source"
        return Answer("review", f"{kind}: read {name} by hand.", name)
    for document in contents.documents:
        for gap in document.gaps:
            reason = f"No answer was found, but a part of the text is absent: {gap.problem}."
            return Answer("review", reason, document.path)
        if any(_PICTURE.search(source.text) for source in document.sources.values()):
            return Answer("review", "No typed answer was found; it may be in a picture.", document.path)
    if host := found.hosts.get(problem.number):
        reason = f"It has no heading of its own, but its symbols appear under problem {host}."
        return Answer("review", reason, found.answers[host][0].file)
    return None
