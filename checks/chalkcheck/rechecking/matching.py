"""Whether a theorem says what a step says. A sound proof of something else certifies nothing.

This does not ask the judge, whose work it checks.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..kernel import Theorem, definedness, presupposition
from ..printing import latex
from ..reader.statements import Fact, Step
from ..terms import conjunction, implies

REWORDED = "the report does not show this step as the certified text has it"
_STATED = ("declared", "assumed", "defined")  # a guess or an earlier claim is no assumption


def mismatch(reported: Mapping[str, Any], step: Step, theorem: Theorem, unproved: Collection[int]) -> str:
    """Why `theorem` does not certify the step of report.json, which the text reads as `step`; empty if it does.

    `unproved` numbers the steps that the report does not call proved. An object that one of them chose may not exist.
    """
    given = conjunction(fact.term for fact in step.facts if fact.antecedent)  # the left side of its arrow, if any
    readings = [reading.term for reading in step.readings if latex(implies(given, reading.term)) == reported["reading"]]
    if not readings:
        return REWORDED
    if all(theorem.conclusion is not conjunction([definedness(term), term]) for term in readings):
        return "the certificate proves something other than this step"
    firm = (fact for fact in step.facts if fact.kind in _STATED and fact not in step.soft)
    stated = [fact.term for fact in firm if fact.step not in unproved]
    assumed = {conjunction([presupposition(term), term]) for term in stated}
    if not theorem.hypotheses <= assumed:
        return "the certificate's proof assumes something that the text does not"
    return ""


def with_firm_hypotheses(steps: Sequence[Step]) -> Iterator[Step]:
    """Each step, with no doubt on what its theorem assumes."""
    for number, step in enumerate(steps):
        standing = _hypotheses_around(steps, number)
        yield replace(step, soft={fact: why for fact, why in step.soft.items() if fact not in standing})


def _hypotheses_around(steps: Sequence[Step], number: int) -> set[Fact]:
    """What the theorem assumes in whose proof this step stands. A goal is listed where its proof ends."""
    step = steps[number]
    goals = (one for one in steps[number:] if one.role == "goal" and one.place.path == step.place.path)
    goal = next((one for one in goals if (one.place.cell, one.line) <= (step.place.cell, step.line)), None)
    return {fact for fact in goal.facts if fact.place.line <= goal.place.end_line} if goal else set()
