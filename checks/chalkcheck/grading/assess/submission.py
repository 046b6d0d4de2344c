"""One submission, from its files to an answer for each problem. This is a worker's whole job."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ...reader.document import Document, Formula, Piece
from ..excerpts import RELATION, after_copy, only, renamed
from ..intake.contents import Contents, open_submission
from ..intake.headings import number_in_name, split
from ..intake.submissions import Submission
from ..model import Answer
from ..sheet.problems import Problem, Sheet

_PICTURE = re.compile(r"\\include(?:graphics|pdf)|!\[[^\]]*\]\(|<img\b")


@dataclass(frozen=True)
class _Part:
    """What one document has under one problem's headings."""

    document: Document
    pieces: Sequence[Piece]
    front: Sequence[Piece] = ()  # what the student wrote above every problem, such as notation

    @property
    def formulas(self) -> list[str]:
        return ["".join(piece.text.value.split()) for piece in self.pieces if isinstance(piece, Formula)]


def mark_submission(sheet: Sheet, submission: Submission, typeset: bool = True) -> dict[str, Answer]:
    with TemporaryDirectory(prefix="chalkcheck-") as folder:
        contents = open_submission(submission, sheet, Path(folder).resolve())
    parts: dict[str, list[_Part]] = {problem.number: [] for problem in sheet.problems}
    strays: list[str] = []  # files with work that is under no problem's heading
    for document in contents.documents:
        for number, part in _parts(document, list(parts)):
            if number in parts:
                parts[number].append(part)
            elif any(RELATION.search(formula) for formula in part.formulas):
                strays.append(document.path)
    answers = {problem.number: _mark(sheet, problem, parts[problem.number], typeset) for problem in sheet.problems}
    for number, answer in answers.items():
        if answer.outcome == "missing":
            answers[number] = _elsewhere(contents, () if parts[number] else strays) or answer
    for host, answer in list(answers.items()):
        for number in answer.intruders:
            if answers[number].outcome == "missing":
                reason = f"It has no heading of its own, but its symbols appear under problem {host}."
                answers[number] = Answer("review", reason, answer.file)
    return answers


def unchecked(sheet: Sheet, reason: str) -> dict[str, Answer]:
    return {problem.number: Answer("review", f"Not checked: {reason}.") for problem in sheet.problems}


def _parts(document: Document, numbers: Sequence[str]) -> Iterator[tuple[str | None, _Part]]:
    named = number_in_name(document.path, numbers) if len(numbers) > 1 else numbers[0]
    front, sections = split(document, numbers, lists=named is None)
    if not sections:
        yield named, _Part(document, front)
        return
    if named and named not in sections:
        yield named, _Part(document, front)
        front = []
    yield None, _Part(document, front)
    for number, section in sections.items():
        yield number, _Part(document, section.pieces, front)


def _mark(sheet: Sheet, problem: Problem, parts: Sequence[_Part], typeset: bool) -> Answer:
    if not parts:
        return Answer("missing", "No answer to this problem was found.")
    distinct = {tuple(part.formulas): part for part in parts}.values()
    answers = [_mark_part(sheet, problem, part, typeset) for part in distinct]
    attempts = [answer for answer in answers if answer.outcome != "missing"] or answers[:1]
    if len({(answer.outcome, answer.mistake) for answer in attempts}) > 1:
        found = "; ".join(f"{answer.file} would be {answer.outcome}" for answer in attempts)
        html = attempts[0].html
        return Answer("review", f"It is answered in more than one file: {found}.", attempts[0].file, html=html)
    return attempts[0]


def _mark_part(sheet: Sheet, problem: Problem, part: _Part, typeset: bool) -> Answer:
    from ...judge import judge
    from ...reader import read
    from ...report.document_pages import typeset_document
    from .outcomes import decide, without_goals

    has_notation = any(isinstance(piece, Formula) for piece in part.front)
    above = [renamed(only(part.document, part.front), lambda name: f"top of {name}")] if has_notation else []
    try:
        own = only(part.document, after_copy(part.pieces, problem.as_written))
        judgement = judge(without_goals(problem, read(own, [*above, problem.text])))
        answer = decide(sheet, problem, judgement)
    except MemoryError:
        raise
    except Exception as error:  # a fault of ours on one problem must not cost the others
        if os.environ.get("CHALKCHECK_DEBUG"):
            raise
        fault = f"the checker failed on it ({type(error).__name__})"
        return Answer("review", f"Not checked: {fault}.", part.document.path, fault=fault)
    answer = replace(answer, file=answer.file or (part.pieces[0].text.source if part.pieces else part.document).path)
    if typeset and part.pieces:
        shown = replace(judgement.result, document=replace(part.document, pieces=part.pieces))
        answer = replace(answer, html=str(typeset_document(shown, f"p{problem.number}-")))
    return answer


def _elsewhere(contents: Contents, strays: Sequence[str]) -> Answer | None:
    """Where an answer that seems to be missing may be after all."""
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
    for name in strays:
        return Answer("review", f"No heading names this problem, but {name} has work under no problem's heading.", name)
    return None
