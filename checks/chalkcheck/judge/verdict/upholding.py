"""The ruling on a step that has a proof: `proved`, or `conditional` on all that the proof was granted."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ...kernel import ancestry
from ...plurals import listed
from ...reader.document import Place
from ...reader.statements import Fact, Step
from ...terms import Term
from .. import wording
from ..context.premises import Standing
from ..context.step_context import StepContext
from ..rulings import Ruling, ruling
from ..search.findings import Proof
from .explaining import holds_by


def uphold(context: StepContext, claim: Term, proof: Proof, reading: str = "") -> tuple[Ruling, Standing]:
    """`reading` names the reading, if the step holds under this one and not under all."""
    step, ledger = context.step, context.ledger
    facts = tuple(premise.fact for premise in proof.used if premise.fact)
    earlier = [before for before in map(ledger.ruling_on, facts) if before]
    unproved = [before for fact in facts if (before := ledger.ruling_on(fact)) and not ledger.is_sound(fact)]
    firm = {premise.theorem.conclusion for premise in context.scope.stated}
    soft = [
        premise
        for premise in context.scope.guessed
        if premise.standing is Standing.SOFT and premise.theorem.conclusion in proof.theorem.hypotheses - firm
    ]
    guesses = context.guesses(claim)
    granted = [one for one in proof.grants if not ledger.ruling_on(one.fact) and one.standing is not Standing.SOFT]
    unstated = _distinct(
        map(wording.need, granted),
        map(wording.guessed_type, guesses),
        [reading, *step.caveats],
    )
    needs = _distinct(unstated, (wording.soft_need(premise, step) for premise in soft))
    proved = not (needs or unproved)
    lemmas = [lemma.title for lemma in context.lemmas if lemma.theorem in proof.lemmas] if proof.lemmas else []
    own = ancestry([proof.theorem], stop=(premise.theorem for premise in proof.used))
    axioms = {part.detail for part in own if part.rule == "axiom"}.union(*(before.result.axioms for before in earlier))
    used = sorted({_origin(context, fact) for fact in facts})
    upheld = ruling(
        step,
        "proved" if proved else "conditional",
        _grounds(step, needs, unproved, proof),
        claim,
        by=holds_by(step, claim, proof, lemmas, ledger),
        needs=needs,
        conditions=tuple(wording.need(one) for one in granted if wording.is_forgotten(one)),
        rests_on=tuple(sorted({before.step.line for before in unproved})),
        uses=tuple(sorted({place.line for place in used if place.path == step.place.path})),
        rests_on_places=tuple(sorted({_place_of(before.step) for before in unproved})),
        uses_places=tuple(used),
        axioms=tuple(sorted(axioms)),
        cited=_distinct(lemmas, *(before.cited for before in earlier)),
    )
    assumptions = _assumptions(context, proof, unproved)
    upheld = replace(upheld, theorem=proof.theorem, facts=facts, assumptions=assumptions, recovers=proof.recovers)
    inherited = {grant.standing for grant in proof.grants}
    worst = next((standing for standing in (Standing.FALSE, Standing.SUSPECT) if standing in inherited), Standing.OPEN)
    return upheld, worst if unstated or unproved else Standing.PROVED


def _distinct(*groups: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(text for group in groups for text in group if text))


def _place_of(step: Step) -> Place:
    """From the line of its relation sign."""
    return replace(step.place, line=step.line, column=step.place.column if step.line == step.place.line else 0)


def _origin(context: StepContext, fact: Fact) -> Place:
    claimed = context.ledger.ruling_on(fact) if fact.kind == "claimed" else None
    return _place_of(claimed.step) if claimed else fact.place


def _assumptions(context: StepContext, proof: Proof, unproved: Sequence[Ruling]) -> tuple[Fact, ...]:
    """A fact that is stated twice is credited to its first statement."""
    inherited = {fact for before in unproved for fact in before.assumptions}
    first: dict[Term, Fact] = {}
    for premise in context.scope.stated:
        hypothesis = premise.theorem.conclusion
        if premise.fact and (hypothesis in proof.theorem.hypotheses or premise.fact in inherited):
            first.setdefault(hypothesis, premise.fact)
    return tuple(first.values())


def _grounds(step: Step, needs: Sequence[str], unproved: Sequence[Ruling], proof: Proof) -> str:
    parts = []
    if unproved:
        places = [_place_of(before.step) for before in unproved]
        steps = "a step that is" if len(unproved) == 1 else "steps that are"
        parts.append(f"It follows from {steps} not proved, on {wording.lines(places, step.place)}.")
    if proof.recovers:
        parts.append("It returns to the right value.")
    if needs:
        parts.append(f"It needs what the text does not state: {listed(needs)}.")
    return " ".join(parts) or "Proved."
