"""A step of text as people write it, which can be neither accused nor proved outright.

Its context is too unsure for a model of all of it, or for long searches. So it is tried on ordinary values first. If it
holds there, the prover gets the formulas that it needed. If it fails, it may be a suspect.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from ...plurals import listed
from ...reader.statements import Reading
from ...runtime.searches import ProofEffort
from ...terms import AMBIENT, EQUATIONS, REAL, Term, Trait, fun, having, subterms
from .. import wording
from ..context.grounds import Grounds
from ..context.meanings import has_unknown_functions, symbols_of
from ..context.premises import Standing, variables_of
from ..context.step_context import StepContext
from ..mistakes.examining import is_range, opened
from ..mistakes.probing import Probe, probe
from ..relations import sides_of, subject_of
from ..rulings import Ruling, ruling
from ..search.carrying import Carrier
from ..search.findings import Proof
from ..search.granting import prove_granting
from ..search.probed import prove_as_probed
from .accusation import held_back, suspect, with_its_own_range
from .upholding import uphold

_READINGS = 3
_SMALL = 60  # the size of a claim that is worth a longer search
_GIVEN = "The text states it without deriving it, so it is taken as given."
_FIRST_WORD = "No formula before it says what its left side is, so it is taken as given."
_MESSAGES = {
    "holds": "No proof was found, but it held on ordinary values.",
    "holds if": "It needs something that the text was not seen to say.",
    "fails": "It does not follow from what was read.",
    "untested": "No proof was found, and it could not be tested.",
}


def is_loose(context: StepContext) -> bool:
    step = context.step
    return bool((step.caveats or context.guesses(step.readings[0].term)) and held_back(context))


def judge_loosely(context: StepContext) -> tuple[Ruling, Standing]:
    step = context.step
    probes: dict[Reading, Probe] = {}
    for reading in step.readings[:_READINGS]:
        if reading.fallback and reading.term.variables and probes[step.readings[0]].outcome != "fails":
            break
        grounds = replace(context.grounds(reading.term), is_loose=True)
        if any(_is_opaque(one.variable) for one in context.guesses(reading.term)):
            grounds = replace(grounds, lemmas=tuple)  # a cited result takes long to check, and cannot be about it
        found = probes[reading] = with_its_own_range(context, grounds, probe(context, grounds))
        if proof := _prove(context, grounds, found):
            return uphold(context, reading.term, proof, wording.reading(reading) if step.readings[1:] else "")
        if found.outcome == "holds":
            return ruling(step, "undecided", _MESSAGES["holds"], reading.term, kind="tested"), Standing.OPEN
    claim, found = step.readings[0].term, probes[step.readings[0]]
    if found.unspoken:
        needs = tuple(map(wording.math, found.unspoken))
        message, kind = f"It held on ordinary values if {listed(needs)}.", "given" if step.taken else "open"
        return ruling(step, "undecided", message, claim, kind=kind, needs=needs), Standing.OPEN
    if suspected := suspect(context, found, held_back(context)):
        return suspected
    if step.taken or _is_first_word(context, found):
        return ruling(step, "undecided", _GIVEN if step.taken else _FIRST_WORD, claim, kind="given"), Standing.SUSPECT
    message = f"{_MESSAGES[found.outcome]} {wording.sentence(held_back(context))}"
    return ruling(step, "undecided", message, claim, kind="open"), Standing.SUSPECT


def _is_first_word(context: StepContext, found: Probe) -> bool:
    """Whether it gives a value to an unknown that no formula before it has tied down, as a definition would."""
    step, before = context.step, context.ledger.rulings[-1:]
    is_later_link = step.chain is not None and any(one.step.chain == step.chain for one in before)
    claim = opened(step.readings[0].term)[1]
    if is_later_link or found.used or step.role == "goal":
        return False
    subject = subject_of(claim)
    return bool(subject and subject.op == "var") or any(_is_new(context, side, claim) for side in sides_of(claim))


def _is_new(context: StepContext, side: Term, claim: Term) -> bool:
    """It has a function or a random variable of its own, of which no formula has spoken."""
    known = variables_of(fact.term for fact in context.step.facts if not is_range(fact.term))
    others = variables_of(one for one in sides_of(claim) if one is not side) | {AMBIENT}
    return any(map(has_unknown_functions, side.variables - known - others))


def _is_worth_patience(context: StepContext, claim: Term, found: Probe) -> bool:
    """Where the text has set up all that the step speaks of, it likely follows, though no few formulas show it."""
    is_first = claim is context.step.readings[0].term
    return is_first and not (found.sign or _is_costly(claim, found)) and _is_set_up(context, claim)


def _is_set_up(context: StepContext, claim: Term) -> bool:
    stated = variables_of(fact.term for fact in context.step.facts if fact.kind in ("declared", "assumed", "defined"))
    symbols = symbols_of(claim.variables, context.consistency.symbols)
    unknown = [one for one in symbols if one.origin != "declared" and one.variable not in stated]
    is_drawn = not context.step.taken or any("induction" in hint.lower() for hint in context.step.hints)
    return is_drawn and not any(one.doubt for one in symbols) and 4 * len(unknown) < len(symbols)


def _is_costly(claim: Term, found: Probe) -> bool:
    """Integrals and long products of matrices take seconds to work out, which a search's budget does not count."""
    operators = Counter(part.op for part in subterms(claim))
    has_integral = not having(Trait.ENDLESS).isdisjoint(operators)
    is_long_product = operators["matmul"] > 3 and (found.outcome != "holds" or claim.op not in EQUATIONS)
    return (has_integral and not found.used and not has_unknown_functions(claim)) or is_long_product


def _is_opaque(variable: Term) -> bool:
    """A function of numbers that is no sequence, such as a growth function that only words define."""
    return variable.type is fun(REAL, REAL) and "#s" not in variable.name


def _prove(context: StepContext, grounds: Grounds, found: Probe) -> Proof | None:
    """From the formulas that it needed on ordinary values, and then from all that are near."""
    if found.outcome in ("holds", "untested") and any(premise.standing is Standing.FALSE for premise in found.used):
        return Carrier(grounds, thorough=False).carry()
    effort = _effort(context, grounds.claim, found)
    if proof := prove_as_probed(grounds, found):
        return proof
    if effort is None:
        return None
    unproved = [*grounds.earlier(Standing.OPEN, Standing.SUSPECT, effort="quick"), *found.signs]
    if unproved or grounds.ranges or grounds.conditions:
        return prove_granting(grounds, unproved, effort, has_held=found.outcome == "holds")
    return grounds.prove_plainly(effort)


def _effort(context: StepContext, claim: Term, found: Probe) -> ProofEffort | None:
    """For a search among all the formulas that are near. None where that is nearly always in vain."""
    if _is_worth_patience(context, claim, found):
        return "brief" if found.outcome == "fails" else "patient"
    is_large = claim.size > _SMALL
    if found.outcome == "holds":
        is_in_vain = not found.used and _is_costly(claim, found)
    else:
        is_in_vain = found.outcome != "untested" or context.step.taken or is_large or bool(found.sign)
    return None if is_in_vain else "peek" if is_large or has_unknown_functions(claim) else "brief"
