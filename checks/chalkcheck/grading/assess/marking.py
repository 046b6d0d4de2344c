"""One answer, from its passage to its outcome, within a budget of its own."""

import os
from dataclasses import replace
from time import process_time

from ...errors import internal_error
from ...judge import Judgement, Ruling, judge
from ...reader.document import Formula
from ...report.document_pages import typeset_document
from ...results import DocumentResult
from ..excerpts import only
from ..intake.finding import Passage
from ..intake.marks import bare
from ..model import Answer
from ..sheet.problems import Problem, Sheet, in_sheet
from .letters import in_the_sheets_letters
from .outcomes import decide, without_goals

MOST_STEPS = 200  # of one answer. Each has a budget of work, so the answer has one too.


class _OutOfTime(BaseException):
    """Not an `Exception`, which the judge would take for a fault of one step."""


def mark(sheet: Sheet, problem: Problem, passage: Passage, typeset: bool, seconds: float | None) -> Answer:
    judgement = None
    try:
        answer, judgement = _marked(sheet, problem, passage, seconds)
    except _OutOfTime:
        reason = f"Not checked: it took more than {seconds:g} s (--timeout allows more)."
        answer = Answer("review", reason, timed_out=True)
    except MemoryError:
        raise
    except Exception as error:  # a fault of ours on one problem must not cost the others
        if os.environ.get("CHALKCHECK_DEBUG"):
            raise
        answer = Answer("review", f"Not checked: {internal_error(error)}.", fault=internal_error(error))
    html = as_html(passage, judgement, f"p{problem.number}-") if typeset and passage.pieces else ""
    return replace(answer, file=answer.file or passage.file, html=html)


def as_html(passage: Passage, judgement: Judgement | None, prefix: str) -> str:
    result = judgement.result if judgement else DocumentResult(passage.document.path, ())
    return str(typeset_document(replace(result, document=replace(passage.document, pieces=passage.pieces)), prefix))


def _unaccused(ruling: Ruling, problem: Problem) -> Ruling:
    """A step about the problem's symbols may rest on what the key leaves unsaid."""
    result = ruling.result
    has_failed = result.verdict == "refuted" or result.kind == "suspect"
    if not has_failed or ruling.claim is None or ruling.claim.variables.isdisjoint(problem.variables):
        return ruling
    return replace(ruling, result=replace(result, verdict="undecided", kind="open"))


def _marked(sheet: Sheet, problem: Problem, passage: Passage, seconds: float | None) -> tuple[Answer, Judgement | None]:
    deadline = process_time() + (seconds or float("inf"))

    def watch(*_: int) -> None:
        if process_time() > deadline:
            raise _OutOfTime

    pieces = bare(problem.original.removed_from(passage.pieces))
    if sheet.has_key and not problem.has_key and not problem.goals and any(isinstance(one, Formula) for one in pieces):
        return Answer("review", "Not checked: neither the sheet nor the key says what it must reach."), None
    respelled = in_the_sheets_letters(pieces, problem)
    derivation = problem.reader.read(only(passage.document, respelled or pieces), passage.context(problem))
    derivation = without_goals(problem, derivation)
    own = [at for at, step in enumerate(derivation.steps) if not in_sheet(step.place)]
    is_too_long = len(own) > MOST_STEPS
    derivation = replace(derivation, steps=derivation.steps[: own[MOST_STEPS]]) if is_too_long else derivation
    judged = judge(replace(derivation, steps=[problem.as_it_stands(step) for step in derivation.steps]), progress=watch)
    if problem.is_open:
        judged = replace(judged, rulings=[_unaccused(ruling, problem) for ruling in judged.rulings])
    answer, judgement = decide(sheet, problem, judged)
    if is_too_long and answer.first_error_line is None:
        answer = Answer(
            "review", f"It has {len(own)} steps, and only the first {MOST_STEPS} were checked.", fault=answer.fault
        )
    doubt = (
        "The problem itself could not be checked" if problem.unfit
        else "It is not certain that this text answers this problem" if passage.guessed
        else "Its letters were taken for the sheet's" if respelled
        else ""
    )  # fmt: skip
    if answer.outcome == "flawed" and doubt:
        reason = f"{doubt}, but a step seems wrong. {answer.reason}"
        answer = replace(answer, outcome="review", reason=reason, suspected=True, mistake="")
    if answer.outcome == "correct" and (problem.unfit or problem.incomplete):
        answer = replace(answer, outcome="review", reason=f"{answer.reason} Not all of the problem could be checked.")
    notes = [answer.private, *(f"Of the problem: {fault}." for fault in (problem.unfit, problem.incomplete) if fault)]
    return replace(answer, private=" ".join(filter(None, notes))), judgement
