"""Carrying a mistake on: what follows from a false step by substitution, transitivity or an operation on both sides.

Logic alone would let a false step excuse everything. So the false relation is first made harmless: one of its sides is
replaced, wherever it stands, by an unknown, which keeps just what substitution and transitivity use. The claim must
follow from that and from other facts that have a model together with it. A claim in which neither side survives is
carried on only if it is a rearrangement, which is to say that the false step follows back from it.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from ...reader.statements import Symbol
from ...refuter import Counterexample, NotFound, bounds
from ...runtime.searches import refute
from ...terms import REAL, ZERO, Term, Trait, eq, having, le, lt, make, num, op, substitute, subterms, universe, var
from ..context.consistency import Consistency
from ..context.grounds import STATED_LIMIT, Grounds
from ..context.premises import Premise, Standing, taken, terms_of, variables_of
from ..context.relevance import tied_to
from ..relations import RELATIONS, conclusion_of
from .corrections import corrections
from .findings import Proof, find_proof, prove_through
from .instances import instances, under_binders

_ANCHORS = 3  # false steps tried
_CORRECTIONS = 6  # tried for each
_LINEAR = {"sum": "sum", **dict.fromkeys(having(Trait.WEIGHS), "expect")}
_TURNED = {"eq": "eq", "le": "ge", "ge": "le", "lt": "gt", "gt": "lt"}


@dataclass(frozen=True)
class Carrier:
    grounds: Grounds
    thorough: bool  # an accusation is at stake, so even links that no model supports are tried

    @property
    def claim(self) -> Term:
        return self.grounds.claim

    @property
    def consistency(self) -> Consistency:
        return self.grounds.consistency

    @cached_property
    def mistakes(self) -> list[Premise]:
        """The likeliest first."""
        return self.grounds.earlier(Standing.FALSE)

    @cached_property
    def others(self) -> list[Premise]:
        """In the order in which they are kept when not all agree with a mistake: a range before an assumption."""
        grounds = self.grounds
        stated = tied_to(variables_of([self.claim, *terms_of(self.mistakes)]), grounds.scope.stated)[:STATED_LIMIT]
        given = sorted([*stated, *grounds.ranges, *grounds.conditions], key=lambda premise: premise.term.size)
        return given + grounds.earlier(Standing.PROVED, Standing.OPEN, Standing.SUSPECT, effort="quick")

    @cached_property
    def _sound(self) -> list[Premise]:
        return [premise for premise in self.others if premise.standing not in (Standing.OPEN, Standing.SUSPECT)]

    def carry(self) -> Proof | None:
        for mistake in self.mistakes[:_ANCHORS]:
            for instance in instances(mistake.term, self.claim):
                used = self._by_substitution(mistake, instance) or self._by_rearranging(mistake, instance)
                if used and (proof := self._prove_from(used)):
                    return proof
            for relation in under_binders(mistake.term, self.claim):
                operated = taken(relation, Standing.FALSE, mistake.fact)
                if (used := self._by_substitution(operated, relation)) and (proof := self._prove_from(used)):
                    return proof
            if proof := self._by_operating(mistake) or self._by_scaling(mistake) or self._by_correcting(mistake):
                return proof
        return None

    def consequence_of(self) -> Premise | None:
        """A mistake in whose models the claim always held, though it is not carried on from it."""
        for mistake in self.mistakes[:_ANCHORS]:
            agreeing = self._agreeing(mistake.term, self._beside(mistake), {})
            search = None if agreeing is None else self._search(self.claim, [mistake.term, *terms_of(agreeing)])
            if isinstance(search, NotFound) and search.models:
                return mistake
        return None

    def _prove_from(self, used: Sequence[Premise]) -> Proof | None:
        """A side that was hidden may need further facts in order to be defined."""
        return find_proof(self.claim, used) or find_proof(self.claim, list(dict.fromkeys([*self._sound, *used])))

    def _by_substitution(self, mistake: Premise, instance: Term) -> list[Premise] | None:
        relation = conclusion_of(instance)
        if relation.op not in RELATIONS:
            return None
        elsewhere = [self.claim, *(other.term for other in (*self.others, *self.mistakes) if other is not mistake)]
        for side in relation.args[:2]:
            if side.op not in ("num", "var") and any(side in subterms(formula) for formula in elsewhere):
                unknown = _unknown_for(side, relation)
                self.consistency.symbols[unknown.variable] = unknown
                if used := self._follows(self.claim, mistake, instance, {side: unknown.variable}):
                    return used
        return None

    def _by_rearranging(self, mistake: Premise, instance: Term) -> list[Premise] | None:
        used = self._follows(self.claim, mistake, instance, {})
        if used is None:
            return None
        # A relation with a bare symbol on one side is substituted as it stands: nothing in it needs to be hidden.
        relation = conclusion_of(instance)
        if relation.op in RELATIONS and any(_isolated(*sides) for sides in (relation.args[:2], relation.args[1::-1])):
            return used
        rest = [premise for premise in used if premise is not mistake]
        agreeing = self._agreeing(self.claim, [*rest, *self.others], {})
        back = find_proof(instance, [taken(self.claim, Standing.FALSE), *agreeing]) if agreeing is not None else None
        return used if back else None

    def _by_operating(self, mistake: Premise) -> Proof | None:
        """One operation on both sides, after which both were simplified, so that neither survives."""
        if not all(one.op in _TURNED and one.args[0].type is REAL for one in (self.claim, mistake.term)):
            return None
        written = [self.claim, make(_TURNED[self.claim.op], self.claim.args[::-1])]
        for claim in (one for one in written if one.op == mistake.term.op):
            for sameness in _operations(mistake.term, claim):
                if proof := self._by_link(sameness, mistake):
                    return proof
        return None

    def _by_scaling(self, mistake: Premise) -> Proof | None:
        """Linearity can hide a substitution in a sum or an expectation. The claim's error is then a multiple of the
        mistake's."""
        own, earlier = _error(self.claim), _error(mistake.term)
        if own is None or earlier is None or not earlier.variables or _linear(own).isdisjoint(_linear(earlier)):
            return None
        search = self._search(mistake.term, terms_of(self._sound))
        ratio = bounds(own / earlier, search.model) if isinstance(search, Counterexample) else None
        if not ratio or not ratio[0] or ratio[0] != ratio[1]:
            return None
        return self._by_link(eq(own, num(ratio[0]) * earlier), mistake)

    def _by_correcting(self, mistake: Premise) -> Proof | None:
        """A true statement into which a wrong value was put. The mistake need not have a model."""
        corrected = islice(corrections(self.claim, mistake.term), _CORRECTIONS)
        return next(filter(None, (self._by_link(statement, mistake) for statement in corrected)), None)

    def _by_link(self, statement: Term, mistake: Premise) -> Proof | None:
        """The claim from the mistake and a statement that ties the two, which must be proved without the mistake."""
        search = self._search(statement, terms_of(self._sound))
        if isinstance(search, Counterexample) or search.undefined or not (search.models or self.thorough):
            return None
        link = find_proof(statement, self._sound, "full" if search.models and self.thorough else "quick")
        return link and prove_through(self.claim, link, mistake)

    def _search(self, claim: Term, facts: Sequence[Term]) -> Counterexample | NotFound:
        return refute(claim, facts, self.consistency.symbols, effort="quick", simplest=False)

    def _beside(self, mistake: Premise) -> list[Premise]:
        return [*self.others, *(other for other in self.mistakes if other.fact is not mistake.fact)]

    def _follows(
        self, claim: Term, mistake: Premise, instance: Term, hidden: Mapping[Term, Term]
    ) -> list[Premise] | None:
        """Premises that agree with each other, the mistake among them, and give the claim once a side is hidden."""
        anchor, claim = substitute(instance, hidden), substitute(claim, hidden)
        agreeing = self._agreeing(anchor, self._beside(mistake), hidden)
        if agreeing is None:
            return None
        originals = {taken(substitute(other.term, hidden), other.standing): other for other in agreeing}
        originals[taken(anchor, Standing.FALSE)] = mistake
        if isinstance(self._search(claim, terms_of(originals)), Counterexample):
            return None
        proof = find_proof(claim, list(originals))
        used = [originals[premise] for premise in proof.used] if proof else []
        return used if any(premise.standing is Standing.FALSE for premise in used) else None

    def _agreeing(self, anchor: Term, premises: Sequence[Premise], hidden: Mapping[Term, Term]) -> list[Premise] | None:
        """As many of the premises as have a model together with the anchor; None if the anchor alone has none."""
        terms = {premise: substitute(premise.term, hidden) for premise in premises}
        if self.consistency.has_model([anchor, *terms.values()], "quick"):
            return list(terms)
        if not self.consistency.has_model([anchor], "quick"):
            return None
        kept: list[Premise] = []
        for premise, term in terms.items():
            if self.consistency.has_model([anchor, *(terms[other] for other in kept), term], "quick"):
                kept.append(premise)
        return kept


def _operations(before: Term, after: Term) -> Iterator[Term]:
    """For each increasing operation, the statement that it turns the sides of one relation into those of the other."""
    (left, right), (new_left, new_right) = before.args, after.args
    for name in sorted(having(Trait.INCREASING)):
        yield eq(op(name, left), new_left) & eq(op(name, right), new_right)
    yield eq(left, op("sqrt", new_left)) & eq(right, op("sqrt", new_right))
    # Any two slips by 1 differ by an addition, so symbols, or else operands, must show that these belong together.
    shares_operands = len(set(left.args)) > 1 and set(left.args) <= set(subterms(after))
    if after.variables <= before.variables if before.variables else shares_operands:
        yield eq(left - right, new_left - new_right)
    # Any two relations with 0 on a side are multiples of each other.
    if ZERO not in (*before.args, *after.args):
        for above in (le, lt):  # to cancel a factor, it must be known not to be 0
            yield eq(left * new_right, right * new_left) & above(0, left * new_left) & above(0, right * new_right)


def _error(relation: Term) -> Term | None:
    return relation.args[0] - relation.args[1] if relation.op in RELATIONS and relation.args[0].type is REAL else None


def _linear(term: Term) -> set[str]:
    """The linear operators in the term."""
    return {_LINEAR[part.op] for part in subterms(term) if part.op in _LINEAR}


def _isolated(side: Term, other: Term) -> bool:
    return side.op == "var" and side not in other.variables


def _unknown_for(side: Term, relation: Term) -> Symbol:
    unknown = var(f"u#{side.key:x}", side.type)
    domain = op("matrices", *relation.args[2:]) if relation.op == "mat_eq" else universe(side.type)
    return Symbol(unknown, domain)
