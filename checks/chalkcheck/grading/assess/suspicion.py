"""Failing steps that a document may be forgiven, and an answer may not."""

from dataclasses import replace

from ...judge import Ruling
from ..sheet.problems import Problem
from .chains import link_of


def as_suspect(ruling: Ruling, problem: Problem) -> Ruling:
    """A step is a suspect if it was seen to fail, and has only the sheet's symbols; or if its shapes do not fit.

    Elsewhere such a step may be a fact that the text takes from somewhere. Here the sheet has said all that is given.
    """
    result, claim = ruling.result, ruling.claim
    if result.verdict == "undecided" and ruling.step.problem == "ill-formed":
        return replace(ruling, result=replace(result, kind="suspect"))
    has_failed = result.verdict == "undecided" and result.counterexample is not None
    if not has_failed or claim is None or (link := link_of(claim)) is None or problem.is_open:
        return ruling
    if ruling.step.disowned and not (link.left.variables and link.right.variables):
        return ruling  # an equation to solve, such as f'(x) = 0
    return replace(ruling, result=replace(result, kind="suspect")) if claim.variables <= problem.variables else ruling
