"""What a search for a proof or a counterexample of one claim may start from."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, reduce

from ...kernel import Theorem, assume, definedness, discharge, solve
from ...refuter import Counterexample, NotFound
from ...runtime.searches import Effort, ProofEffort, prove, refute
from ...terms import Term, conjunction, conjuncts
from ..search.findings import Proof, find_proof, proof_from
from .consistency import Consistency
from .ledger import PremisesInScope
from .premises import Premise, Standing, taken, terms_of, variables_of
from .relevance import tied_to

STATED_LIMIT = 60
_CLAIM_LIMITS = {"peek": 6, "glance": 6, "quick": 6, "brief": 12, "modest": 12, "patient": 12, "full": 18}


@dataclass(frozen=True)
class Grounds:
    claim: Term
    scope: PremisesInScope
    pick_claims: Callable[[int], list[Premise]]  # about so many of the earlier claims, the likeliest to help first
    consistency: Consistency
    hints: Sequence[str]
    lemmas: Callable[[], Sequence[Theorem]]  # asked for late: a cited lemma has to be checked first
    presumed: Sequence[Term]
    is_loose: bool = False  # the step is at best conditional, so one more condition costs it little

    def earlier(self, *standings: Standing, effort: ProofEffort = "full") -> list[Premise]:
        return [claim for claim in self.pick_claims(_CLAIM_LIMITS[effort]) if claim.standing in standings]

    @cached_property
    def assumptions(self) -> list[Premise]:
        """The stated facts that symbols link to the claim."""
        return tied_to(self.claim.variables, self.scope.stated)

    # For a counterexample.

    def search(self, facts: Sequence[Term], effort: Effort) -> Counterexample | NotFound:
        search = refute(self.claim, facts, self.consistency.symbols, effort=effort)
        if isinstance(search, Counterexample) or search.models:
            self.consistency.witness(facts)
        return search

    @cached_property
    def bounds(self) -> list[Term]:
        """All that the text states, or may mean to."""
        return self.with_assumptions([*terms_of(self._usual + self.earlier(Standing.SUSPECT)), *self.presumed])

    def with_assumptions(self, formulas: Sequence[Term]) -> list[Term]:
        supposed = terms_of(premise for premise in self.scope.stated if premise.supposed)
        stated = tied_to(variables_of([self.claim, *formulas, *supposed]), self.scope.stated)
        return list(dict.fromkeys([*terms_of(reversed(stated)), *formulas]))

    @cached_property
    def _usual(self) -> list[Premise]:
        """The guessed and the conventional ranges of the symbols involved, but for those that the text contradicts."""
        stated = terms_of(self.assumptions)
        seeds = variables_of([self.claim, *stated, *terms_of(self.earlier(Standing.SUSPECT))])
        guessed = tied_to(seeds, self.scope.guessed)
        variables = sorted(seeds | variables_of(terms_of(guessed)), key=lambda variable: variable.name)
        symbols = [self.consistency.symbols[name] for name in variables if name in self.consistency.symbols]
        usual = [taken(symbol.convention, Standing.CONVENTION) for symbol in symbols if symbol.convention is not None]
        written = set(conjuncts(conjunction(terms_of(self.scope.stated))))
        wanted = list(
            {one.term: one for one in guessed + usual if not written.issuperset(conjuncts(one.term))}.values()
        )
        if not wanted or not self.consistency.clash(stated + terms_of(wanted)):
            return wanted
        kept: list[Premise] = []
        for premise in wanted:
            if not self.consistency.clash([*stated, *terms_of(kept), premise.term]):
                kept.append(premise)
        return kept

    # For a proof.

    def prove(self, premises: Sequence[Premise], effort: ProofEffort, lemmas: Sequence[Theorem] = ()) -> Proof | None:
        return find_proof(self.claim, premises, effort, self.hints, lemmas)

    def prove_plainly(self, effort: ProofEffort, *, citing: bool = True, has_held: bool = False) -> Proof | None:
        """A proof from what the text states or has proved, and nothing else. It may have held in models of that."""
        lemmas = self.lemmas() if citing else ()
        return find_proof(self.claim, self.trusted(effort), effort, self.hints, lemmas, has_held=has_held)

    def trusted(self, effort: ProofEffort) -> list[Premise]:
        claims = self.earlier(Standing.PROVED, effort=effort)
        # An assumption that is not about the claim may still settle it, as one side of a case or a contradiction.
        linked = tied_to(variables_of([self.claim, *terms_of(claims)]), self.scope.stated)
        supposed = [premise for premise in self.scope.stated if premise.supposed]
        around = tied_to(variables_of(terms_of(supposed)), self.scope.stated) if supposed else []
        stated = set(list(dict.fromkeys(supposed + self.assumptions + linked + around))[:STATED_LIMIT])
        chosen = stated.union(claims)
        return [premise for premise in self.scope.stated + self.scope.claims if premise in chosen]

    @cached_property
    def ranges(self) -> list[Premise]:
        """The guessed and the conventional ranges that go beyond the text."""
        return [premise for premise in self._usual if not self._is_implied(premise)]

    def _is_implied(self, usual: Premise) -> bool:
        """Whether a conventional range follows from what the text says of its symbol alone."""
        own = [
            term for term in terms_of(self.scope.stated) if term.variables and term.variables <= usual.term.variables
        ]
        return usual.standing is Standing.CONVENTION and bool(self.consistency.clash([*own, ~usual.term]))

    @cached_property
    def needed(self) -> list[Premise]:
        """All that the claim needs in order to be defined."""
        needed = dict.fromkeys(conjuncts(definedness(self.claim)))
        return [Premise(condition, assume(condition), Standing.CONDITION) for condition in needed]

    @property
    def conditions(self) -> list[Premise]:
        """Those of its needs that the text does not meet."""
        return [one for one in self.needed if not self._proof_of(one)]

    @cached_property
    def _proof_of(self) -> Callable[[Premise], Theorem | None]:
        trusted = [premise.theorem for premise in self.trusted("quick")]
        return cache(lambda need: prove(need.term, trusted, effort="peek" if self.is_loose else "quick"))

    def prove_where_defined(
        self, premises: Sequence[Premise], effort: ProofEffort, lemmas: Sequence[Theorem] = ()
    ) -> Proof | None:
        """Granted the conditions. Most loose searches fail, so which they are is found out only after a proof."""
        if not self.is_loose:
            return self.prove([*premises, *self.conditions], effort, lemmas)
        proof = self.prove([*premises, *self.needed], effort, lemmas)
        met = [shown for one in proof.used if one in self.needed and (shown := self._proof_of(one))] if proof else []
        if not (proof and met):
            return proof
        implication = reduce(discharge, (shown.conclusion for shown in met), proof.theorem)
        theorem = solve(proof.theorem.conclusion, [implication, *met], linear=True)
        kept = [one for one in proof.used if not (one in self.needed and self._proof_of(one))]
        return proof_from(theorem, dict.fromkeys([*self.trusted("quick"), *kept]), proof.lemmas) if theorem else proof
