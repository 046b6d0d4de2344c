"""One step's verdict, from what the trials of its readings find."""

from collections.abc import Mapping
from dataclasses import replace

from ..reader.statements import Reading
from ..terms import FALSE, Term, conjunction, make
from . import vacuity, wording
from .accusation import accuse_or_doubt
from .docket import Docket
from .findings import Failure, Finding, Proof, Unknown, prove_through
from .loose import hear_loosely, is_loose
from .meanings import missed_meanings, symbols_of
from .premises import Standing, terms_of
from .relations import EQUATIONS
from .rulings import Ruling, ruling
from .trial import Trial
from .upholding import uphold


def hear(docket: Docket) -> tuple[Ruling, Standing]:
    """The ruling, and how far later steps may trust this one."""
    if is_loose(docket):
        return hear_loosely(docket)
    if clash := docket.consistency.clash(docket.scope.unsupposed):
        return vacuity.despite(docket, clash)
    findings: dict[Reading, Finding] = {}
    for reading in docket.step.readings:
        if not reading.fallback or not any(map(_settles, findings.values())):
            findings[reading] = _find(docket, reading.term)
    proofs = {reading: finding for reading, finding in findings.items() if isinstance(finding, Proof)}
    return _choose(docket, proofs) if proofs else accuse_or_doubt(docket, findings)


def _settles(finding: Finding) -> bool:
    """Whether the claim is proved or held in every model, so that a fallback reading has nothing to rescue."""
    return isinstance(finding, Proof) or (isinstance(finding, Unknown) and finding.held)


def _find(docket: Docket, claim: Term) -> Finding:
    missed = missed_meanings(claim, symbols_of(claim.variables, docket.consistency.symbols))
    # A contradiction has no symbols of its own, and is as unsure as what it comes from.
    about = conjunction(terms_of(docket.scope.stated)) if claim is FALSE else claim
    finding = Trial(docket.grounds(claim), bool(docket.step.caveats or docket.guesses(about)), bool(missed)).run()
    return (_recovery(docket, claim) if isinstance(finding, Failure) else None) or finding


def _recovery(docket: Docket, claim: Term) -> Proof | None:
    """In a = b = c with b miscopied, a = c is true, and b = c follows from the slip by transitivity."""
    if not docket.false_links or claim.op not in EQUATIONS:
        return None
    slip = docket.false_links[-1]
    if slip.term.op != claim.op or slip.term.args[1] is not claim.args[0]:
        return None
    ends = docket.grounds(make(claim.op, (slip.term.args[0], *claim.args[1:]))).prove_plainly("quick", citing=False)
    proof = ends and prove_through(claim, ends, slip)
    return proof and replace(proof, recovers=True)


def _choose(docket: Docket, proofs: Mapping[Reading, Proof]) -> tuple[Ruling, Standing]:
    """Readings that agree give their common verdict. Otherwise the step is conditional on one that holds."""
    step = docket.step
    settled = {} if step.chain is None else docket.ledger.choices.setdefault(step.chain, {})

    def breaks_chain(reading: Reading) -> bool:
        return any(settled.get(kind, option) != option for kind, option in reading.choices.items())

    reading = min(proofs, key=lambda reading: (breaks_chain(reading), bool(proofs[reading].grants)))
    proof = proofs[reading]
    if clash := vacuity.clash_behind(docket, proof):
        return vacuity.despite(docket, clash)
    if absurdity := vacuity.absurdity_behind(docket, reading.term, proof):
        return vacuity.after(docket, absurdity, reading.term)
    rivals = [proofs.get(rival) for rival in step.readings if not rival.fallback]
    if all(rival and bool(rival.grants) == bool(proof.grants) for rival in rivals):
        return uphold(docket, reading.term, proof)
    if breaks_chain(reading):
        message = f"It holds with {wording.reading(reading)}, but an earlier link of the chain needs another reading."
        return ruling(step, "undecided", message, reading.term), Standing.OPEN
    settled.update(reading.choices)
    return uphold(docket, reading.term, proof, wording.reading(reading))
