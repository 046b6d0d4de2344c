"""The search for a proof or a counterexample of one reading, cheapest first."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from ...refuter import Counterexample, NotFound, holds, seems_true
from ...runtime.searches import ProofEffort
from .. import wording
from ..context.grounds import Grounds
from ..context.premises import Standing, terms_of
from ..mistakes.examining import is_range
from ..mistakes.probing import Probe
from .carrying import Carrier
from .findings import Failure, Finding, Proof, Unknown
from .granting import is_satisfiable, prove_granting
from .instances import under_binders
from .probed import prove_as_probed

_UNPROVED = (Standing.OPEN, Standing.SUSPECT)


@dataclass(frozen=True)
class StrictSearch:
    grounds: Grounds
    at_best_conditional: bool  # a type or a reading was guessed
    is_misunderstood: bool  # a symbol may mean more than was read, so the step cannot be accused
    is_a_long_shot: bool  # a search in full failed for a likelier reading
    probe: Callable[[], Probe]

    def run(self) -> Finding:
        grounds = self.grounds
        if proof := self._prove_at_sight():
            return proof
        search = grounds.search(grounds.bounds, "quick")
        if isinstance(search, Counterexample):
            return self._weigh(search)
        if proof := self._prove_at_once(search):
            return proof
        if proof := prove_granting(grounds, grounds.earlier(*_UNPROVED, effort="quick"), "quick"):
            return self._outright(proof, search)
        if self._is_hopeless(search):
            return self._carrier.carry() or self._give_up(search)
        search = grounds.search(grounds.bounds, "modest")
        if isinstance(search, Counterexample):
            return self._weigh(search)
        if proof := self._prove_as_probed(search) or self._prove_in_full(search) or self._prove_by_shortcut(search):
            return proof
        if not (self.at_best_conditional or self.is_misunderstood):
            search = grounds.search(grounds.bounds, "full")
            if isinstance(search, Counterexample):
                return self._weigh(search)
        return self._carrier.carry() or self._give_up(search)

    def _is_hopeless(self, search: NotFound) -> bool:
        """It cannot be accused, fails on what is stated, and was never seen to hold: long searches are in vain."""
        return self.is_misunderstood and not search.models and isinstance(self._as_stated, Counterexample)

    @property
    def _most_effort(self) -> ProofEffort:
        """Where symbols were guessed at, much of the meaning is usually missing, and a long search is spent in vain."""
        if self.at_best_conditional or self.is_a_long_shot:
            return "modest"
        return "patient" if self._rests_on_soft_facts else "full"

    @property
    def _rests_on_soft_facts(self) -> bool:
        return any(premise.standing is Standing.SOFT for premise in self.grounds.ranges)

    @cached_property
    def _carrier(self) -> Carrier:
        return Carrier(self.grounds, thorough=not self.is_misunderstood)

    def _prove_at_sight(self) -> Proof | None:
        """Most proofs cost less than a search for a counterexample, and some less than a model of their premises."""
        grounds = self.grounds
        are_models_costly = not all(is_range(one.term) for one in grounds.assumptions)
        return None if grounds.lemmas() else grounds.prove_plainly("peek", has_held=are_models_costly)

    def _prove_at_once(self, search: NotFound) -> Proof | None:
        if search.undefined:
            return None
        is_plausible = bool(search.models or self.grounds.lemmas()) and self._plausible(search)
        has_held = search.models > 0 and is_plausible
        # A cited lemma comes first, so that the proof is the one that the text announces.
        may_cite = self.grounds.lemmas() and is_plausible
        cited = self.grounds.prove_plainly("quick", has_held=has_held) if may_cite else None
        return cited or self.grounds.prove_plainly("quick", citing=False, has_held=has_held)

    def _prove_as_probed(self, search: NotFound) -> Proof | None:
        """Only where it would be conditional in any case. The text has declared its signs, so none is granted."""
        if not self._rests_on_soft_facts or (found := self.probe()).outcome != "holds":
            return None
        proof = prove_as_probed(self.grounds, replace(found, signs=()))
        return self._outright(proof, search) if proof and is_satisfiable(self.grounds, proof) else None

    def _prove_in_full(self, search: NotFound) -> Proof | None:
        """One costly search, with all that may be granted. Unproved steps are left out where models show no need."""
        grounds = self.grounds
        unproved = [] if search.models and self._plausible(search) else grounds.earlier(*_UNPROVED, effort="quick")
        effort = self._most_effort
        if not (unproved or grounds.ranges or grounds.conditions):
            return grounds.prove_plainly(effort) if self._plausible(search) else None
        proof = prove_granting(grounds, unproved, effort)
        return proof and self._outright(proof, search)

    def _prove_by_shortcut(self, search: NotFound) -> Proof | None:
        """A step that is true without the unproved ones before it may still be far easier to reach from them."""
        unproved = self.grounds.earlier(*_UNPROVED, effort="quick")
        were_left_out = unproved and search.models and self._plausible(search)
        return prove_granting(self.grounds, unproved, "patient") if were_left_out else None

    def _outright(self, proof: Proof, search: NotFound) -> Proof:
        """A proof without grants in place of this one, if there is one and it would change the verdict."""
        worth_it = proof.grants and not self.at_best_conditional and self._plausible(search)
        return (self.grounds.prove_plainly("full") if worth_it else None) or proof

    def _plausible(self, search: NotFound) -> bool:
        """Whether the claim was defined and true in every model of what the text states."""
        if search.undefined:
            return False
        return self._as_stated is None or (isinstance(self._as_stated, NotFound) and not self._as_stated.undefined)

    @cached_property
    def _as_stated(self) -> Counterexample | NotFound | None:
        """A search without the bounds that the text does not state, if there are any."""
        stated = self.grounds.with_assumptions([])
        return None if len(stated) == len(self.grounds.bounds) else self.grounds.search(stated, "quick")

    def _weigh(self, counterexample: Counterexample) -> Proof | Failure:
        """The claim is false here. Is that a mistake of its own, or does it follow from an earlier step?"""
        grounds, carrier = self.grounds, self._carrier
        unproved = grounds.earlier(Standing.OPEN)
        earlier = terms_of(unproved + carrier.mistakes)
        earlier += [relation for formula in earlier for relation in under_binders(formula, grounds.claim)]
        if all(holds(formula, counterexample.model) for formula in earlier):
            return Failure(counterexample)
        search = grounds.search(grounds.with_assumptions(grounds.bounds + earlier), "quick")
        if isinstance(search, Counterexample):
            return Failure(search)
        if proof := carrier.carry():
            return proof
        if mistake := carrier.consequence_of():
            return Failure(counterexample, wording.follows_from(mistake, "a step that is false"), inherited=True)
        if not unproved:
            return Failure(counterexample)
        search = grounds.search(grounds.with_assumptions(grounds.bounds + terms_of(unproved)), "quick")
        if isinstance(search, Counterexample):
            return Failure(search)
        proof = prove_granting(grounds, grounds.earlier(*_UNPROVED, effort="quick"), "quick")
        if search.models and not proof:
            proof = prove_granting(grounds, grounds.earlier(*_UNPROVED), self._most_effort)
        if proof:
            return proof
        failing = [premise for premise in unproved if holds(premise.term, counterexample.model) is False]
        return Failure(counterexample, wording.follows_from(failing[0], "which fails there too") if failing else "")

    def _give_up(self, search: NotFound) -> Failure | Unknown:
        if isinstance(self._as_stated, Counterexample):
            bounds, model = self.grounds.bounds, self._as_stated.model
            broken = [formula for formula in bounds if seems_true(formula, model) is False]
            return Failure(self._as_stated, wording.may_be_meant(broken or bounds[-1:]))
        return Unknown(wording.nothing_found(search), search.models > 0)
