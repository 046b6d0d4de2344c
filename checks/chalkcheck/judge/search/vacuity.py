"""Anything follows from a contradiction, so a proof that rests on one says nothing."""

from collections.abc import Sequence

from ...kernel import normal
from ...reader.statements import Fact
from ...terms import Term
from .. import wording
from ..context.ledger import PremisesInScope
from ..context.premises import Premise, Standing, terms_of, variables_of
from ..context.relevance import tied_to
from ..context.step_context import StepContext
from ..rulings import Ruling, ruling
from ..verdict.upholding import uphold
from .findings import Proof


def clash_behind(context: StepContext, proof: Proof) -> tuple[Term, ...]:
    """Assumptions of the proof that contradict each other. If they have no model either, the document gets a note."""
    scope, consistency = context.scope, context.consistency
    stated = [premise for premise in scope.stated if premise.theorem.conclusion in proof.theorem.hypotheses]
    if any(premise.fact and premise.fact.passing for premise in stated):
        held = [premise for premise in stated if not premise.supposed or (premise.fact and premise.fact.passing)]
        if clash := consistency.clash(terms_of(held)):
            return clash
    if consistency.has_model(scope.unsupposed, "quick"):
        return ()
    if clashing := proof.clash(scope.suppositions):
        return tuple(terms_of(_assumed(scope, clashing)))
    terms = terms_of(_assumed(scope, proof.used))
    if consistency.has_model(terms):
        return ()
    clash = consistency.clash(terms, "full")
    if not clash:
        # Models are finite, so none meets an assumption that a set is infinite. That alone is no sign of a clash.
        others = [term for term in terms if not _says_infinite(term)]
        context.notes.no_model(context.step, but_for_infinity=others != terms and consistency.has_model(others))
    return clash


def _says_infinite(term: Term) -> bool:
    formula = normal(term)
    return formula.op == "not" and formula.args[0].op == "finite"


def _assumed(scope: PremisesInScope, premises: Sequence[Premise]) -> list[Premise]:
    """The stated facts, other than suppositions, that the premises rest on."""
    hypotheses = frozenset().union(*(premise.theorem.hypotheses for premise in premises))
    return [premise for premise in scope.stated if premise.theorem.conclusion in hypotheses and not premise.supposed]


def despite(context: StepContext, clash: Sequence[Term]) -> tuple[Ruling, Standing]:
    """Contradictory assumptions prove nothing and admit no counterexample, but the step may not need them."""
    step, scope = context.step, context.scope
    facts = [premise.fact for premise in scope.stated if premise.fact and premise.term in clash]
    context.notes.contradiction(facts)
    claim, *others = (reading.term for reading in step.readings if not reading.fallback)
    rest = scope.without(tied_to(variables_of(clash), scope.stated))
    usable = not others and not context.consistency.clash(rest.unsupposed)
    if usable and (proof := context.grounds(claim, rest).prove_plainly("quick")):
        return uphold(context, claim, proof)
    where = wording.lines([fact.place for fact in facts], step.place)
    message = f"The assumptions on {where} contradict each other, so they prove nothing."
    return ruling(step, "undecided", message, claim), Standing.OPEN


def absurdity_behind(context: StepContext, claim: Term, proof: Proof) -> Fact | None:
    """The contradiction that a supposition has already reached, if the proof leans on that supposition still.

    The text has most likely left the supposition behind in words that were missed, and anything would follow from it.
    """
    scope, consistency = context.scope, context.consistency
    supposed = scope.suppositions & proof.theorem.hypotheses
    under = [earlier for earlier in scope.claims if not supposed.isdisjoint(earlier.theorem.hypotheses)]
    reached = next((earlier for earlier in under if consistency.clash([earlier.term])), None)
    return reached.fact if reached and proof.clash(frozenset()) and not consistency.clash([claim]) else None


def after(context: StepContext, absurdity: Fact, claim: Term) -> tuple[Ruling, Standing]:
    step, scope = context.step, context.scope
    rest = scope.without([premise for premise in scope.stated if premise.supposed])
    if len(step.readings) == 1 and (proof := context.grounds(claim, rest).prove_plainly("quick")):
        return uphold(context, claim, proof)
    message = f"It was found to follow only from the contradiction on {wording.lines([absurdity.place], step.place)}."
    return ruling(step, "undecided", message, claim), Standing.OPEN
