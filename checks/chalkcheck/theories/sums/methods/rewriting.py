"""Equals for equals anywhere in a term: under sums, products, means and other lambdas too.

The result is worked out first, without a proof. So a method can see whether it will help before it spends anything.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ....kernel import Theorem, assume, axiom, discharge, generalise
from ....kernel.sums import BoundIndex, unused
from ....prover.pool import Pool
from ....prover.quantifiers import at_member
from ....terms import TRUE, Term, beta, eq, lam, substitute
from .networks import INTEGRALS, lift, points

if TYPE_CHECKING:
    from ....prover.search import Search

Facts = Sequence[Theorem]


class Rewrite(NamedTuple):
    new: Term
    proof: Callable[[Facts], Theorem | None]  # that the part equals it
    then: Rewriter  # of the new part


class Rewriter:
    """Of unfolded terms. `rule` says how a closed part changes, if it does."""

    def __init__(self, search: Search, rule: Callable[[Term], Rewrite | None]) -> None:
        self._search, self._rule = search, rule
        self._results: dict[Term, Term] = {}

    def result(self, term: Term) -> Term:
        if term not in self._results:
            if change := self._rule(term):
                self._results[term] = change.then.result(change.new)
            elif term.op == "lambda":
                point = unused(term.type.args[0], term.free)
                self._results[term] = lam(point, self.result(beta(term, point)), term.name)
            else:
                self._results[term] = term.with_args(tuple(map(self.result, term.args)))
        return self._results[term]

    def equation(self, term: Term, facts: Facts) -> Theorem | None:
        """⊢ term = result(term)."""
        current, links = term, list[Theorem]()
        for part in sorted(dict.fromkeys(self._changing(term)), key=lambda part: -part.size):
            if not (link := self._of_part(part, facts)):
                return None
            hole, new = self._search.fresh(part.type), self.result(part)
            same = lam(hole, eq(term, substitute(current, {part: hole})))
            links += [link, axiom("equals_for_equals", same, part, new)]
            current = substitute(current, {part: new})
        return self._search.solve(eq(term, self.result(term)), links, linear=True)

    def _changing(self, term: Term) -> Iterator[Term]:
        if self.result(term) is term:
            return
        if self._rule(term) or term.op == "lambda" or self._is_a_total(term):
            yield term
        else:
            yield from (part for arg in term.args for part in self._changing(arg))

    def _is_a_total(self, term: Term) -> bool:
        return term.op in (*INTEGRALS, "prod") and self.result(term.args[0]) is term.args[0]

    def _of_part(self, part: Term, facts: Facts) -> Theorem | None:
        search, new = self._search, self.result(part)
        if change := self._rule(part):
            first = change.proof(facts)
            rest = first and change.then.equation(change.new, facts)
            return rest and search.solve(eq(part, new), [first, rest], linear=True)
        if part.op == "lambda":
            point = search.fresh(part.type.args[0])
            each = self.equation(beta(part, point), facts)
            lemma = axiom("extensionality", part, new)
            return each and search.solve(eq(part, new), [generalise(each, point), lemma], linear=True)
        binder = BoundIndex(part.op, part.args[0], search.fresh(part.args[0].type.args[0]))
        member, body = assume(points(binder)(binder.index)), beta(part.args[1], binder.index)
        if not (each := self.equation(body, [*facts, member, *at_member(search, facts, member)])):
            return None
        if part.op != "prod":
            return lift(Pool(search, TRUE, [each], (), 0), [binder], body - self.result(body), zero=True, level=0)
        everywhere = generalise(discharge(each, member.conclusion), binder.index)
        return search.solve(eq(part, new), [everywhere, axiom("prod_congruent", *part.args, new.args[1])], linear=True)
