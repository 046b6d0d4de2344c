"""A failing step that may not be accused: is it probably a mistake all the same?

Most such steps are true, and fail only for want of something that was not read. So failing is not enough for a suspect.
A step that lacks a hypothesis still holds wherever the hypothesis does, while a slip is hardly ever true. A suspect is
a step that is hardly ever true, and that shows a second sign.
"""

from __future__ import annotations

from dataclasses import dataclass

from ..refuter import Counterexample, holds
from ..runtime.searches import models_of
from ..terms import Term, subterms
from .docket import Docket
from .grounds import Grounds
from .premises import Standing, terms_of
from .relations import EQUATIONS, sides_of
from .repair import Repair, find_repair

_MODELS = 16
_BY_CHANCE = 0.25  # small models are full of zeros, where most equations hold


@dataclass(frozen=True)
class Sign:
    sentence: str
    repair: Repair | None = None


def second_sign(docket: Docket, grounds: Grounds, counterexample: Counterexample) -> Sign | None:
    claim, symbols = grounds.claim, docket.consistency.symbols
    if docket.step.disowned or not sides_of(claim) or _may_be_absurd(docket, grounds):
        return None
    facts = grounds.with_assumptions(grounds.bounds + terms_of(grounds.earlier(Standing.OPEN)))
    if any(holds(fact, counterexample.model) is False for fact in facts):
        facts = grounds.bounds
    if claim.variables and not _is_hardly_ever_true(claim, facts):
        return None
    repair = find_repair(claim, counterexample, facts, symbols, lambda mended: mended.op != "implies")
    mended = f" {repair.advice}" if repair else ""
    if docket.step.in_passing:
        return Sign(repair.advice, repair) if repair and repair.is_small and repair.claim.op == claim.op else None
    if repair and (claim.op, repair.claim.op) in (("lt", "le"), ("gt", "ge")):
        return None  # the text may have set the case of equality aside
    if not any(part.op in ("var", "named") for part in subterms(claim)):
        return Sign(f"It has no symbols, so no assumption can make it true.{mended}", repair)
    if repair and repair.is_small and (repair.claim.op == claim.op or claim.op not in EQUATIONS):
        return Sign(repair.advice, repair)
    if _has_like_sides(docket, claim):
        return Sign(f"Its sides have the same symbols, and differ at nearly all their values.{mended}", repair)
    return None


def _may_be_absurd(docket: Docket, grounds: Grounds) -> bool:
    """Under a supposition that has no model, a false step is just what the text is after."""
    last = [premise.term for premise in docket.scope.guessed if premise.standing is Standing.SOFT][-1:]
    return any(term not in grounds.bounds and term.variables & grounds.claim.variables for term in last)


def _is_hardly_ever_true(claim: Term, facts: list[Term]) -> bool:
    outcomes = [holds(claim, model) for model in models_of(facts, claim, _MODELS)]
    return outcomes.count(True) <= _BY_CHANCE * (outcomes.count(True) + outcomes.count(False))


def _has_like_sides(docket: Docket, claim: Term) -> bool:
    symbols = [docket.consistency.symbols.get(variable) for variable in claim.variables]
    unknown_function = any(one and one.doubt and one.variable.type.kind == "fun" for one in symbols)
    return (
        claim.op in EQUATIONS and claim.args[0].variables == claim.args[1].variables != set() and not unknown_function
    )
