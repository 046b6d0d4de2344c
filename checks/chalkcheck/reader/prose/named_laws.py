"""Readings that a named distribution contradicts, so that anything would follow from them."""

from ...terms import (
    AMBIENT,
    Term,
    Trait,
    conjunction,
    having,
    subterms,
)
from .state import State
from .ties import is_pointwise, is_random

FINITE = "its expectations are finite"


def against_its_law(state: State, term: Term) -> list[str]:
    """What a named law may rule out: that a normal `X` is positive at every outcome, or that `E[1/X]` exists."""
    averages = [part for part in subterms(term) if part.op in having(Trait.WEIGHS)]
    laws = [fact for fact in state.block.hypotheses if averages and _named_laws(fact.term)]
    if not laws:
        return []
    with_a_law, places = _random_in(conjunction(law.term for law in laws)), {law.place for law in laws}
    needs = [
        f"what line {fact.place.line} assumes holds at every outcome"
        for fact in state.block.hypotheses
        if is_pointwise(fact.term) and fact.place not in places and frozenset() < _random_in(fact.term) <= with_a_law
    ]
    means = [part for part in averages if part.op in having(Trait.MEAN)]
    is_wild = any(_may_outgrow(part, law.term) for law in laws for mean in means for part in subterms(mean))
    return [*needs, FINITE] if is_wild else needs


def _named_laws(formula: Term) -> set[str]:
    return {part.op for part in subterms(formula)} & having(Trait.NAMED_LAW)


def _random_in(term: Term) -> frozenset[Term]:
    return frozenset(one for one in term.variables - {AMBIENT} if is_random(one.type))


def _may_outgrow(part: Term, law: Term) -> bool:
    """Whether it divides by the law's variable, or may grow faster than the law's tails fall."""
    variables = _random_in(law)

    def varies(term: Term) -> bool:
        return bool(term.loose) and not variables.isdisjoint(term.variables)

    def is_curved(one: Term) -> bool:
        return varies(one) and (one.op in having(Trait.COSTLY) or (one.op == "mul" and sum(map(varies, one.args)) > 1))

    if part.op not in ("div", "exp", "pow") or not varies(last := part.args[-1]):
        return False
    is_long_tailed = not _named_laws(law).isdisjoint(having(Trait.LONG_TAILED))
    return part.op == "div" or is_long_tailed or any(map(is_curved, subterms(last)))
