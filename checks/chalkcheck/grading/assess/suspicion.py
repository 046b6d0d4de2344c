"""Failing steps that a document may be forgiven, and an answer may not."""

from collections.abc import Sequence
from dataclasses import replace

from ...judge import Ruling
from ...judge.mistakes.examining import opened
from ...reader.formula.elaborate.context import GUESSED_SHAPES
from ..sheet.problems import Problem, in_sheet
from .chains import link_of
from .letters import has_only_the_sheets
from .reasoners import follows


def with_suspects(rulings: Sequence[Ruling], problem: Problem) -> tuple[list[Ruling], list[int]]:
    """The rulings, and the places of the suspects among them, the likeliest mistake first.

    In a document, a step that fails may be a fact from elsewhere. Here the sheet has said all that is given.
    """
    found, places = list(rulings), []
    for at, ruling in enumerate(rulings):
        if ruling.in_context or ruling.step.role == "goal":
            continue
        if ruling.result.kind != "suspect" and (message := _why_suspect(ruling, problem)):
            result = replace(ruling.result, verdict="undecided", kind="suspect", message=message)
            found[at] = replace(ruling, result=result)
        if found[at].result.kind == "suspect":
            places.append(at)
    return found, sorted(places, key=lambda at: _room_for_misreading(found[at], problem))


def _room_for_misreading(ruling: Ruling, problem: Problem) -> tuple[bool, bool, bool]:
    has_symbols = ruling.claim is None or bool(ruling.claim.variables)
    return ruling.step.problem == "unread", not is_on_the_sheets_symbols(ruling, problem), has_symbols


def is_on_the_sheets_symbols(ruling: Ruling, problem: Problem) -> bool:
    if ruling.claim is None:
        return ruling.step.problem == "ill-formed" or has_only_the_sheets(ruling.step.source, problem)
    return ruling.claim.variables <= problem.variables


def _why_suspect(ruling: Ruling, problem: Problem) -> str:
    step, result, claim = ruling.step, ruling.result, ruling.claim
    if result.verdict not in ("undecided", "unread") or not is_on_the_sheets_symbols(ruling, problem):
        return ""
    if claim is None:
        return result.message if step.problem == "ill-formed" or GUESSED_SHAPES in step.message else ""
    link = link_of(opened(claim)[1])
    if link is None or problem.is_open or step.disowned and not (link.left.variables and link.right.variables):
        return ""  # it may be an equation to solve, such as f'(x) = 0
    if result.counterexample is not None:
        return result.message
    # Where no example of the assumptions is found, a proof of the opposite takes a counterexample's place.
    own = (fact for fact in step.facts if fact.kind == "assumed" and not fact.antecedent and not in_sheet(fact.place))
    given = [fact.term for goal in problem.goals for fact in goal.given]
    is_denied = result.kind != "tested" and not any(own) and follows(~claim, given, "prover")
    return "It contradicts what the problem gives." if is_denied else ""
