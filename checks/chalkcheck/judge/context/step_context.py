"""One step with all that bears on it: the facts in scope, the earlier claims most like it, the lemmas it cites."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache, cached_property

from ...reader.statements import Step, Symbol
from ...terms import Term, conjuncts
from .consistency import Consistency
from .grounds import Grounds
from .ledger import Ledger, PremisesInScope
from .lemmas import Lemma, Library, names
from .meanings import is_guess, symbols_of, without_their_sizes
from .notes import Notes
from .premises import Premise, Standing, terms_of, variables_of
from .relevance import by_relevance, tied_to


@dataclass(frozen=True)
class StepContext:
    step: Step
    ledger: Ledger
    consistency: Consistency
    library: Library
    notes: Notes
    following: Term | None = None  # the next link of its chain

    @cached_property
    def _whole_scope(self) -> PremisesInScope:
        return self.ledger.scope(self.step)

    @cached_property
    def false_links(self) -> list[Premise]:
        """The earlier links of this step's own chain that are false."""
        false = [claim for claim in self._whole_scope.claims if claim.standing is Standing.FALSE]
        return [] if self.step.chain is None else [link for link in false if self.chain_of(link) == self.step.chain]

    @cached_property
    def scope(self) -> PremisesInScope:
        """Without the false links, as each link is judged on its own.

        The left side of an arrow is not supposed if it was proved, so that the right side is proved outright; nor if it
        is impossible, as it would prove anything.
        """
        whole = self._whole_scope
        claims = [claim for claim in whole.claims if claim not in self.false_links]
        proved = set(terms_of(self._row_above))
        idle = [given for given in self.antecedents if self.is_vacuous or proved.issuperset(conjuncts(given.term))]
        return replace(whole, stated=[premise for premise in whole.stated if premise not in idle], claims=claims)

    @cached_property
    def antecedents(self) -> list[Premise]:
        """The left side of this step's arrow, or the row above it."""
        return [premise for premise in self._whole_scope.stated if premise.fact and premise.fact.antecedent]

    @cached_property
    def _row_above(self) -> list[Premise]:
        """The proved claims that the antecedents repeat."""
        parts = {part for given in self.antecedents for part in conjuncts(given.term)}
        return [claim for claim in self._whole_scope.claims if parts and claim.term in parts and not claim.granted]

    @cached_property
    def is_vacuous(self) -> bool:
        """Whether the left side of the arrow contradicts assumptions that agree without it."""
        if not self.antecedents:
            return False
        linked = tied_to(variables_of(terms_of(self.antecedents)), self._whole_scope.stated)
        others = terms_of(premise for premise in linked if premise not in self.antecedents)
        return bool(self.consistency.clash(terms_of(linked))) and not self.consistency.clash(others)

    @cached_property
    def lemmas(self) -> list[Lemma]:
        return self.library.cited_by(self.step.hints)

    def grounds(self, claim: Term, scope: PremisesInScope | None = None) -> Grounds:
        given = scope or self.scope
        ranked = by_relevance(claim, given.claims)
        return Grounds(
            claim,
            given,
            cache(lambda count: self._pick(ranked, count)),
            self.consistency,
            self.step.hints,
            lambda: [lemma.theorem for lemma in self.lemmas],
            self.step.presumed,
        )

    def guesses(self, claim: Term) -> list[Symbol]:
        """The claim's symbols whose types were guessed."""
        symbols = symbols_of(claim.variables, self.consistency.symbols)
        return without_their_sizes([symbol for symbol in symbols if is_guess(symbol)])

    def _pick(self, ranked: list[Premise], count: int) -> list[Premise]:
        """The cited claims and the likeliest. The first bring their chains along: a chain's use is in its two ends."""
        cited = filter(self._is_cited, ranked) if self.step.hints else ()
        best = [*cited, *ranked[:count], *(claim for claim in self._row_above if claim in ranked)]
        chains = {self.chain_of(premise) for premise in best[: count // 2]} - {None}
        links = [premise for premise in ranked if self.chain_of(premise) in chains] if chains else []
        return list(dict.fromkeys(best + links[: 3 * count]))

    def chain_of(self, claim: Premise) -> int | None:
        ruling = self.ledger.ruling_on(claim.fact)
        return None if ruling is None else ruling.step.chain

    def _is_cited(self, claim: Premise) -> bool:
        title = claim.fact.title if claim.fact else ""
        return bool(title) and any(names(hint, title) for hint in self.step.hints)
