"""What can be found out about one reading of a step."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ...kernel import Theorem, ancestry, unwarranted
from ...refuter import Counterexample
from ...runtime.searches import ProofEffort, absurdity_of, prove
from ...terms import Term
from ..context.premises import Premise, Standing, established

_CLASH_WORK = 20_000


@dataclass(frozen=True)
class Proof:
    theorem: Theorem
    used: tuple[Premise, ...]
    lemmas: tuple[Theorem, ...] = ()  # the cited ones that it uses
    recovers: bool = False  # from a slip in the link before

    @property
    def grants(self) -> list[Premise]:
        return [premise for premise in self.used if premise.granted]

    def clash(self, suppositions: frozenset[Term]) -> list[Premise]:
        """Premises that rest on none of these, and contradict each other by what the proof itself derives from them."""
        premises = [premise for premise in self.used if suppositions.isdisjoint(premise.theorem.hypotheses)]
        allowed = frozenset().union(*(premise.theorem.hypotheses for premise in premises))
        own = list(ancestry([self.theorem], (premise.theorem for premise in self.used)))
        # A condition of the claim may have been assumed first, and shown afterwards.
        known = allowed.union(part.conclusion for part in own if part.hypotheses <= allowed)
        derived = [*(premise.theorem for premise in premises), *(part for part in own if part.hypotheses <= known)]
        if not (premises and (absurdity := absurdity_of(derived, _CLASH_WORK))):
            return []
        return list(proof_from(absurdity, premises).used) if absurdity.hypotheses <= allowed else premises


@dataclass(frozen=True)
class Failure:
    """The claim is false at the counterexample. With an `excuse`, that is not enough to accuse it."""

    counterexample: Counterexample
    excuse: str = ""
    inherited: bool = False  # the excuse is an earlier mistake


@dataclass(frozen=True)
class Unknown:
    message: str
    held: bool  # in some models, and in all that were found


Finding = Proof | Failure | Unknown


def find_proof(
    claim: Term,
    premises: Sequence[Premise],
    effort: ProofEffort = "quick",
    hints: Sequence[str] = (),
    lemmas: Sequence[Theorem] = (),
    *,
    has_held: bool = False,
) -> Proof | None:
    facts = [premise.theorem for premise in premises]
    theorem = prove(established(claim), facts, effort=effort, hints=hints, lemmas=lemmas, has_held=has_held)
    if theorem is None or unwarranted(theorem, [*facts, *lemmas]):
        return None
    return proof_from(theorem, premises, lemmas)


def prove_through(claim: Term, link: Proof, mistake: Premise) -> Proof | None:
    """The claim from a false step and a proved statement that ties the two together."""
    proof = find_proof(claim, [Premise(link.theorem.conclusion, link.theorem, Standing.PROVED), mistake])
    return proof and proof_from(proof.theorem, [*link.used, mistake])


def proof_from(theorem: Theorem, premises: Iterable[Premise], lemmas: Iterable[Theorem] = ()) -> Proof:
    """The theorem, with those of the premises and lemmas that its derivation reaches."""
    premises, lemmas = list(premises), list(lemmas)
    given = [*(premise.theorem for premise in premises), *lemmas]
    reached = {theorem, *(premise for part in ancestry([theorem], given) for premise in part.premises)}
    used = [premise for premise in premises if premise.theorem in reached]
    # A verdict rests on the kernel's own record of the hypotheses, not on the walk above.
    if not theorem.hypotheses <= frozenset().union(*(premise.theorem.hypotheses for premise in used)):
        raise ValueError("a proof has a hypothesis that it was not given")
    return Proof(theorem, tuple(used), tuple(lemma for lemma in lemmas if lemma in reached))
