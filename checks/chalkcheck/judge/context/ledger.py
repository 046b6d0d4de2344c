"""What the steps judged so far have left for later ones."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from ...kernel import Theorem, definedness
from ...reader.statements import Fact, Step
from ...terms import Term, implies
from ..rulings import Ruling
from .premises import Premise, Standing, closed_claim, closed_theorem, presupposed, taken

_WINDOW = 100  # earlier claims in view, besides theorems and lemmas


@dataclass(frozen=True)
class PremisesInScope:
    """The premises at one step, each list in the text's order."""

    stated: list[Premise]
    guessed: list[Premise]
    claims: list[Premise]

    @property
    def unsupposed(self) -> list[Term]:
        """The stated facts that must agree: all but those supposed for a contradiction or for one case."""
        return [premise.term for premise in self.stated if not premise.supposed]

    @property
    def suppositions(self) -> frozenset[Term]:
        """The others, as the hypotheses of theorems."""
        return frozenset(premise.theorem.conclusion for premise in self.stated if premise.supposed)

    def without(self, dropped: Collection[Premise]) -> PremisesInScope:
        """Without these stated facts, whatever rests on them, and all that is unproved or guessed."""
        stated = [premise for premise in self.stated if premise not in dropped]
        sound = {premise.theorem.conclusion for premise in stated}
        return PremisesInScope(stated, [], [claim for claim in self.claims if claim.theorem.hypotheses <= sound])


class Ledger:
    def __init__(self) -> None:
        self.rulings: list[Ruling] = []
        self.choices: dict[int, dict[str, int]] = {}  # how each chain has had to read ambiguous notation
        self._standings: list[Standing] = []
        self._premises: dict[Fact, list[Premise]] = {}
        self._demoted: dict[Premise, Premise] = {}

    def record(self, ruling: Ruling, standing: Standing) -> None:
        self.rulings.append(ruling)
        self._standings.append(standing)

    def ruling_on(self, fact: Fact | None) -> Ruling | None:
        """The ruling on the step that claims this fact, or that says its object exists."""
        if fact is None or fact.step is None or fact.step >= len(self.rulings):
            return None
        return self.rulings[fact.step]

    def theorem_of(self, fact: Fact) -> Theorem | None:
        return next((premise.theorem for premise in self._premises_of(fact) if not premise.granted), None)

    def scope(self, step: Step) -> PremisesInScope:
        facts = list(step.facts)
        given = self._all(fact for fact in facts if fact.kind != "claimed")
        given = [self._as(Standing.SOFT, premise) if premise.fact in step.soft else premise for premise in given]
        stated = [premise for premise in given if not premise.granted]
        claimed = [fact for fact in facts if fact.kind == "claimed"]
        in_view = [fact for fact in claimed[:-_WINDOW] if fact.title] + claimed[-_WINDOW:]
        hypotheses = {premise.theorem.conclusion for premise in stated}
        soft = hypotheses.union(premise.theorem.conclusion for premise in given if premise.standing is Standing.SOFT)
        claims = [
            claim if claim.granted or claim.theorem.hypotheses <= hypotheses else self._as(Standing.OPEN, claim)
            for claim in self._all(in_view)
            if claim.granted or claim.theorem.hypotheses <= soft
        ]
        return PremisesInScope(stated, [premise for premise in given if premise.granted], claims)

    def is_sound(self, fact: Fact) -> bool:
        """Whether its step has a proof that rests on nothing but the text's hypotheses, firm or soft."""
        return fact.step is not None and self._standings[fact.step] is Standing.PROVED

    def _as(self, standing: Standing, premise: Premise) -> Premise:
        if premise not in self._demoted:
            self._demoted[premise] = replace(premise, standing=standing)
        return self._demoted[premise]

    def _all(self, facts: Iterable[Fact]) -> list[Premise]:
        return [premise for fact in facts for premise in self._premises_of(fact)]

    def _premises_of(self, fact: Fact) -> list[Premise]:
        if fact not in self._premises:
            if fact.kind == "claimed":
                self._premises[fact] = self._claimed(fact)
            else:
                standing = Standing.GUESSED if fact.kind == "guessed" else Standing.STATED
                self._premises[fact] = [taken(fact.term, standing, fact)]
        return self._premises[fact]

    def _claimed(self, fact: Fact) -> list[Premise]:
        ruling = self.ruling_on(fact)
        if fact.step is None or ruling is None or ruling.claim is None:
            return []
        standing = self._standings[fact.step]
        if standing is not Standing.PROVED or ruling.theorem is None:
            # The text asserts what follows an arrow, and not only the arrow.
            asserted = replace(fact, discharged=tuple(one for one in fact.discharged if not one.antecedent))
            # Said of all values, it is said of those where it has a meaning.
            claim = implies(definedness(ruling.claim), ruling.claim) if fact.generalised else ruling.claim
            premises = [taken(closed_claim(claim, asserted), standing, fact)]
            # A value that is right only as rounded is used further as it was written, like any false step.
            if any(reading.fallback and reading.term is ruling.claim for reading in ruling.step.readings):
                premises.append(taken(closed_claim(ruling.step.readings[0].term, asserted), Standing.FALSE, fact))
            return premises
        used = tuple(one for one in fact.discharged if presupposed(one.term) in ruling.theorem.hypotheses)
        needed = replace(fact, discharged=used)
        theorem = closed_theorem(ruling.theorem, [presupposed(one.term) for one in used], fact.generalised)
        return [Premise(closed_claim(ruling.claim, needed), theorem, standing, fact)]
