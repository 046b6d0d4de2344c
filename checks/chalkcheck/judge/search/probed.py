"""A proof from the few formulas that a step needed on ordinary values. Among all in reach, a search loses its way."""

from ...terms import Trait, having, subterms
from ..context.grounds import Grounds
from ..context.premises import Standing
from ..mistakes.probing import Probe, at_new_arguments
from .findings import Proof
from .granting import is_satisfiable


def prove_as_probed(grounds: Grounds, found: Probe) -> Proof | None:
    """Where it did not hold, the reason may be a formula that no values were found to meet."""
    has_held = found.outcome == "holds"
    if not (has_held or found.left_out):
        return None
    formulas = [one for one in (*found.used, *found.left_out) if one.standing is not Standing.FALSE]
    if any(part.op in having(Trait.SLOPE) for part in subterms(grounds.claim)):  # it needs the values nearby
        formulas += filter(None, map(at_new_arguments, formulas[:]))
    premises = [one for one in (*found.ranges, *formulas) if one.term not in grounds.presumed]
    proof = grounds.prove_where_defined(premises, "glance")
    if has_held and not proof:
        proof = grounds.prove_where_defined([*premises, *found.signs], "brief", grounds.lemmas())
    if not proof or proof.clash(frozenset()):
        return None
    return proof if has_held or is_satisfiable(grounds, proof) else None
