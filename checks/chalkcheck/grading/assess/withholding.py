"""Verdicts as a student may see them: with nothing of the key in them."""

import re
from dataclasses import replace

from ...judge import Judgement, Ruling
from ...results import MISTAKES, StepResult
from ..sheet.problems import Problem
from .finals import touches

_PLAINLY = {
    "proved": "Proved.",
    "conditional": "It holds only if something more is granted.",
    "undecided": "It was neither proved nor shown to be false.",
    "refuted": "Its two sides can differ.",
    "ill-formed": "Its parts do not fit together.",
    "unread": "Its notation was not understood.",
}


def withheld(problem: Problem, judgement: Judgement) -> Judgement:
    if not problem.has_key:
        return judgement
    rulings = [replace(one, result=_for_a_student(problem, judgement, one)) for one in judgement.rulings]
    return replace(judgement, rulings=rulings, notes=())


def _for_a_student(problem: Problem, judgement: Judgement, ruling: Ruling) -> StepResult:
    """Only the fields that are named here are passed on."""
    result = ruling.result
    is_suspect = result.kind == "suspect"
    message = "It does not seem to hold." if is_suspect else _PLAINLY[result.verdict]
    bare = StepResult(
        result.place, result.line, result.source, result.reading, result.verdict, message,
        rests_on=result.rests_on, kind=result.kind, fault=result.fault,
    )  # fmt: skip
    if not (result.verdict in (*MISTAKES, "unread") or is_suspect) or _quotes_the_key(result.message, judgement):
        return bare
    if ruling.claim is not None and any(goal.is_answer and touches(ruling.claim, goal) for goal in problem.goals):
        return bare
    return replace(
        bare, message=result.message, counterexample=result.counterexample, sides=result.sides, repair=result.repair
    )


def _quotes_the_key(message: str, judgement: Judgement) -> bool:
    """Whether it names the key's file, or quotes words that are not the student's."""
    own = " ".join(" ".join(piece.text.value for piece in judgement.derivation.document.pieces).split()).casefold()
    return "key:" in message or any(words.casefold() not in own for words in re.findall("“(.+?)”", message))
