"""Proofs that are granted what the text does not state: as little as will do, and nothing that cannot hold."""

from collections.abc import Sequence

from ...prover import Effort
from ..context.grounds import Grounds
from ..context.meanings import has_unknown_functions
from ..context.premises import Premise, Standing, terms_of, variables_of
from ..context.relevance import tied_to
from .findings import Proof


def prove_granting(
    grounds: Grounds, unproved: Sequence[Premise], effort: Effort, *, has_held: bool = False
) -> Proof | None:
    """A proof that may use the usual ranges, that the claim is defined, and these earlier steps.

    Where the claim `has_held` on ordinary values, it does not hang on a clash, so the grants need no model.
    """
    trusted = grounds.trusted(effort)
    if not (unproved or grounds.ranges or grounds.conditions):
        return None
    proof = grounds.prove_where_defined([*trusted, *unproved, *grounds.ranges], effort, grounds.lemmas())
    if proof and has_held and not proof.clash(frozenset()):
        return _with_fewest_grants(grounds, proof)
    if proof and unproved and (grounds.ranges or grounds.conditions) and not is_satisfiable(grounds, proof):
        proof = grounds.prove_where_defined([*trusted, *grounds.ranges], effort, grounds.lemmas())
    if proof is None:
        return None
    proof = _with_fewest_grants(grounds, proof)
    return proof if is_satisfiable(grounds, proof) else None


def _with_fewest_grants(grounds: Grounds, proof: Proof) -> Proof:
    """Earlier steps are dropped first and conditions last, as a condition says best what is missing."""
    for grant in sorted(proof.grants, key=lambda premise: premise.standing.value):
        rest = [premise for premise in proof.grants if premise is not grant]
        if rest and grant in proof.used:
            spare = [premise for premise in grounds.conditions if premise not in proof.used]
            spare = spare if grant.standing is not Standing.CONDITION else []
            trusted = dict.fromkeys([*grounds.trusted("quick"), *(one for one in proof.used if not one.granted)])
            proof = grounds.prove([*trusted, *rest, *spare], "quick", proof.lemmas) or proof
    return proof


def _may_be_beyond_models(grant: Premise) -> bool:
    """A soft fact is taken as a firm one is. Few models can show that an unknown function is smooth or bounded."""
    return grant.standing is Standing.SOFT or (
        grant.standing is Standing.CONDITION and has_unknown_functions(grant.term)
    )


def is_satisfiable(grounds: Grounds, proof: Proof) -> bool:
    """Whether the grants can hold together with the assumptions: shown by a model, wherever those have one."""
    consistency, granted = grounds.consistency, terms_of(proof.grants)
    if not granted:
        return True
    if proof.clash(grounds.scope.suppositions):
        return False
    linked = tied_to(variables_of([grounds.claim, *granted]), grounds.scope.stated)[::-1]
    if consistency.has_model(terms_of(linked) + granted, "quick"):
        return True
    absurd = consistency.clash(terms_of(linked))
    stated = terms_of(premise for premise in linked if not (absurd and premise.supposed))
    if consistency.clash(stated + granted):
        return False
    unstated = [
        grant.term
        for grant in proof.grants
        if grant.standing not in (Standing.OPEN, Standing.SUSPECT)
        if not _may_be_beyond_models(grant) or consistency.has_model([grant.term], "quick")
    ]
    return not unstated or consistency.has_model(stated + unstated) or not consistency.has_model(stated)
