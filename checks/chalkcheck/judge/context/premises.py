"""Facts as theorems, each marked with how far it can be trusted."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from ...kernel import Theorem, assume, definedness, discharge, generalise, presupposition
from ...reader.statements import Fact
from ...terms import Term, by_key, conjunction, forall, implies


class Standing(Enum):
    STATED = auto()  # the text assumes it
    PROVED = auto()  # an earlier step that was proved
    # A proof that uses any of the rest is only conditional.
    OPEN = auto()  # an earlier step that is conditional or undecided
    SUSPECT = auto()  # an earlier step that fails somewhere but was not accused: it may be meant as an assumption
    FALSE = auto()  # an earlier step that is refuted, or follows from one
    SOFT = auto()  # the text assumed it, but may have left it behind
    GUESSED = auto()  # the range of a symbol whose type was guessed
    CONVENTION = auto()  # a letter's conventional range
    CONDITION = auto()  # that a term of the step is defined, or has a sign that goes without saying


@dataclass(frozen=True, eq=False)
class Premise:
    term: Term  # what it says, for the refuter and for people
    theorem: Theorem  # the same for the prover, with its definedness
    standing: Standing
    fact: Fact | None = None

    @property
    def granted(self) -> bool:
        return self.standing not in (Standing.STATED, Standing.PROVED)

    @property
    def supposed(self) -> bool:
        return self.fact is not None and self.fact.supposed


def established(claim: Term) -> Term:
    """What it takes to prove a claim in a logic where every function is total: it is defined, and it is true."""
    return conjunction([definedness(claim), claim])


def presupposed(assumption: Term) -> Term:
    """What stating an assumption says: that it is true, and so that it has a meaning."""
    return conjunction([presupposition(assumption), assumption])


def taken(term: Term, standing: Standing, fact: Fact | None = None) -> Premise:
    return Premise(term, assume(presupposed(term)), standing, fact)


def terms_of(premises: Iterable[Premise]) -> list[Term]:
    return [premise.term for premise in premises]


def variables_of(formulas: Iterable[Term]) -> frozenset[Term]:
    return frozenset().union(*(formula.variables for formula in formulas))


def closed_claim(claim: Term, fact: Fact) -> Term:
    """What is left of a claim once the blocks around it have closed."""
    claim = implies(conjunction(hypothesis.term for hypothesis in fact.discharged), claim)
    for variable in reversed(fact.generalised):
        claim = forall(variable, claim)
    return claim


def closed_theorem(theorem: Theorem, hypotheses: Sequence[Term], variables: Sequence[Term]) -> Theorem:
    """The theorem with the variables generalised, after discharging these hypotheses and any that mention them."""
    others = [other for other in theorem.hypotheses if not other.variables.isdisjoint(variables)]
    for hypothesis in reversed(dict.fromkeys([*hypotheses, *by_key(others)])):
        theorem = discharge(theorem, hypothesis)
    for variable in reversed(variables):
        theorem = generalise(theorem, variable)
    return theorem


def universal(theorem: Theorem) -> Theorem:
    """The theorem as a closed formula without hypotheses, fit to be cited anywhere."""
    variables = by_key(variables_of([theorem.conclusion, *theorem.hypotheses]))
    return closed_theorem(theorem, by_key(theorem.hypotheses), variables)
