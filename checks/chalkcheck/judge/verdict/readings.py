"""One step's verdict, from what the search finds for each of its readings."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from ...reader.statements import Reading
from ...terms import EQUATIONS, FALSE, Term, conjunction, make
from .. import wording
from ..context.meanings import missed_meanings, symbols_of
from ..context.premises import Standing, terms_of
from ..context.step_context import StepContext
from ..mistakes.probing import probe
from ..rulings import Ruling, ruling
from ..search import vacuity
from ..search.findings import Failure, Finding, Proof, Unknown, prove_through
from ..search.strict import StrictSearch
from .accusation import accuse_or_doubt
from .loose import is_loose, judge_loosely
from .upholding import uphold


def judge_step(context: StepContext) -> tuple[Ruling, Standing]:
    """The ruling, and how far later steps may trust this one."""
    if is_loose(context):
        return judge_loosely(context)
    if clash := context.consistency.clash(context.scope.unsupposed):
        return vacuity.despite(context, clash)
    findings: dict[Reading, Finding] = {}
    for reading in context.step.readings:
        if not reading.fallback or not any(map(_settles, findings.values())):
            is_a_long_shot = any(isinstance(finding, Unknown) for finding in findings.values())
            findings[reading] = _find(context, reading.term, is_a_long_shot)
    proofs = {reading: finding for reading, finding in findings.items() if isinstance(finding, Proof)}
    return _choose(context, proofs) if proofs else accuse_or_doubt(context, findings)


def _settles(finding: Finding) -> bool:
    """Whether the claim is proved or held in every model, so that a fallback reading has nothing to rescue."""
    return isinstance(finding, Proof) or (isinstance(finding, Unknown) and finding.held)


def _find(context: StepContext, claim: Term, is_a_long_shot: bool) -> Finding:
    missed = missed_meanings(claim, symbols_of(claim.variables, context.consistency.symbols))
    # A contradiction has no symbols of its own, and is as unsure as what it comes from.
    about = conjunction(terms_of(context.scope.stated)) if claim is FALSE else claim
    grounds, is_guessed = context.grounds(claim), bool(context.step.caveats or context.guesses(about))
    finding = StrictSearch(grounds, is_guessed, bool(missed), is_a_long_shot, partial(probe, context, grounds)).run()
    return (_recovery(context, claim) if isinstance(finding, Failure) else None) or finding


def _recovery(context: StepContext, claim: Term) -> Proof | None:
    """In a = b = c with b miscopied, a = c is true, and b = c follows from the slip by transitivity."""
    if not context.false_links or claim.op not in EQUATIONS:
        return None
    slip = context.false_links[-1]
    if slip.term.op != claim.op or slip.term.args[1] is not claim.args[0]:
        return None
    ends = context.grounds(make(claim.op, (slip.term.args[0], *claim.args[1:]))).prove_plainly("quick", citing=False)
    proof = ends and prove_through(claim, ends, slip)
    return proof and replace(proof, recovers=True)


def _choose(context: StepContext, proofs: Mapping[Reading, Proof]) -> tuple[Ruling, Standing]:
    """Readings that agree give their common verdict. Otherwise the step is conditional on one that holds."""
    step = context.step
    settled = {} if step.chain is None else context.ledger.choices.setdefault(step.chain, {})

    def breaks_chain(reading: Reading) -> bool:
        return any(settled.get(kind, option) != option for kind, option in reading.choices.items())

    reading = min(proofs, key=lambda reading: (breaks_chain(reading), bool(proofs[reading].grants)))
    proof = proofs[reading]
    if clash := vacuity.clash_behind(context, proof):
        return vacuity.despite(context, clash)
    if absurdity := vacuity.absurdity_behind(context, reading.term, proof):
        return vacuity.after(context, absurdity, reading.term)
    rivals = [proofs.get(rival) for rival in step.readings if not rival.fallback]
    if all(rival and bool(rival.grants) == bool(proof.grants) for rival in rivals):
        return uphold(context, reading.term, proof)
    if breaks_chain(reading):
        message = f"It holds with {wording.reading(reading)}, but an earlier link of the chain needs another reading."
        return ruling(step, "undecided", message, reading.term), Standing.OPEN
    settled.update(reading.choices)
    return uphold(context, reading.term, proof, wording.reading(reading))
