"""What a step holds by: the results that it cites, the laws that it turns on, or else what it follows from."""

from collections.abc import Iterator, Sequence

from ...prover import reasons
from ...prover.reasons import changes, head, is_equation, is_routine, quantities
from ...reader.statements import Fact, Step
from ...reader.titles import names_in
from ...terms import ORDERS, REAL, Term, subterms
from ..context.ledger import Ledger
from ..rulings import Ruling
from ..search.findings import Proof

_ITS_PROOF, _EARLIER, _ASSUMPTIONS = "the steps of its proof", "earlier steps", "the assumptions"


def holds_by(step: Step, claim: Term, proof: Proof, lemmas: Sequence[str], ledger: Ledger) -> tuple[str, ...]:
    """`lemmas` are the titles of those that the proof cites from a library."""
    given = [*(premise.theorem for premise in proof.used), *proof.lemmas]
    needed = reasons.essential(proof.theorem, given, claim)
    facts = [premise.fact for premise in proof.used if premise.fact and premise.theorem in needed]
    titled = [fact for fact in facts if fact.title and fact.title != step.title]
    cited = [*lemmas] if any(_may_give(lemma.conclusion, claim) for lemma in proof.lemmas) else []
    for fact in titled:
        if _bears_on(fact.term, claim, [other.term for other in titled if other is not fact]):
            cited.append(f"the result “{names_in(fact.title)[0]}”" if fact.kind == "claimed" else fact.title)
    laws = reasons.explain(proof.theorem, given, claim)
    ideas = [*cited, *(law for law in laws if not is_routine(law))]
    sources = _sources(claim, facts)
    if step.role == "goal" and (argument := list(_steps_behind(sources, ledger, set()))):
        return _ITS_PROOF, *_main([*ideas, *(reason for before in argument for reason in before.result.by)])
    return tuple(dict.fromkeys(ideas or laws or _without_a_law(claim, sources)))


# A proof also takes facts for its side conditions, such as that a set is finite. The next three tell these apart.


def _may_give(result: Term, claim: Term) -> bool:
    return not is_equation(claim) or reasons.relation_of(result).op not in ORDERS


def _bears_on(result: Term, claim: Term, others: Sequence[Term]) -> bool:
    """Whether the claim, or another result that it cites, speaks of all that this result does."""
    parts = {part for term in (claim, *others) for part in subterms(term)}
    compound = [side for side in result.args if side.op not in ("var", "named", "num")]
    if result.op == "eq" and len(compound) == 1:  # it gives a symbol its value
        return compound[0] in parts
    operators = {part.op for part in parts}
    heads = [head(quantity) for quantity in changes(result) if quantity.type is REAL]
    is_spoken_of = all(one in parts if one.op == "named" else one.op in (*operators, "bound") for one in heads)
    return is_spoken_of and _may_give(result, claim)


def _sources(claim: Term, facts: Sequence[Fact]) -> list[Fact]:
    """Calculation alone gives many an equation, so a fact counts for one only if it helps from side to side."""
    if not is_equation(claim):
        return list(facts)
    unknowns = [quantity for quantity in changes(claim) if quantity.variables]
    if len(unknowns) == 1 and (earlier := [fact for fact in facts if fact.step is not None]):  # it is solved for
        return earlier

    def fits(fact: Fact) -> bool:
        known = changes(claim).union(*(quantities([other.term]) for other in facts if other is not fact))
        own = changes(fact.term)
        if fact.term.op == "forall":
            return is_equation(fact.term)
        return bool(own & known) and all(one in known or one.op == "var" for one in own) or fact.term is claim

    fitting = [fact for fact in facts if fits(fact)]
    inequalities = [fact for fact in fitting if not is_equation(fact.term)]
    is_squeezed = sum(fact.step is not None for fact in inequalities) > 1 or len(unknowns) == 1
    return [fact for fact in fitting if is_squeezed or fact not in inequalities]


def _steps_behind(facts: Sequence[Fact], ledger: Ledger, seen: set[Ruling]) -> Iterator[Ruling]:
    """In the order of the text, and without the proofs of other results."""
    for fact in facts:
        before = ledger.ruling_on(fact)
        if before and before not in seen and before.step.role != "goal":
            seen.add(before)
            yield from _steps_behind(before.facts, ledger, seen)
            yield before


def _main(given: Sequence[str]) -> list[str]:
    """The ideas of a proof; or, where it has none, a little of its routine."""
    said = [reason for reason in dict.fromkeys(given) if reason not in (_EARLIER, _ASSUMPTIONS, "algebra")]
    routine = [reason for reason in said if not reason.startswith("the definition")] or said
    return [reason for reason in said if not is_routine(reason)][: reasons.MOST_REASONS + 1] or routine[:2]


def _without_a_law(claim: Term, sources: Sequence[Fact]) -> list[str]:
    """What the facts say of the changed quantities is taken from them, and the rest is calculation."""
    from_steps = any(fact.step is not None for fact in sources)
    source = [_EARLIER] if from_steps else [_ASSUMPTIONS] if sources else []
    if any(fact.term is claim for fact in sources):
        return source
    rest = reasons.calculation(changes(claim).difference(quantities(fact.term for fact in sources)))
    if from_steps and (not is_equation(claim) or len(changes(claim)) == 1):
        rest = [reason for reason in rest if not reason.startswith("the definition")]
    return [*source, *rest]
