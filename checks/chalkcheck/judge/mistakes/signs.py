"""Signs that go without saying: that what a logarithm is split into is positive, or a factor in a bound."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...terms import ORDERS, REAL, Term, Trait, beta, forall, having, op, var
from .examining import opened

_FACTORS = {"mul": slice(None), "div": slice(None), "inv": slice(1), "pow": slice(1), "sqrt": slice(1)}
_MOST = 8


def likely_signs(relation: Term) -> list[Term]:
    """A bound that is itself about a sign gets none for its factors."""
    is_a_bound = relation.op in ORDERS and all(side.variables for side in relation.args)
    found = (one for one in _within(relation, is_a_bound) if one.variables)
    return [one for one in dict.fromkeys(found) if set(one.args) != set(relation.args)][:_MOST]


def signs_of(claim: Term, chosen: Sequence[int]) -> Iterator[Term]:
    """Those of the likely signs of its relation, said of all the values that the claim is about."""
    conditions, relation = opened(claim)
    points = [one.args for one in conditions if one.op == "member" and one.args[0].op == "var"]
    likely = likely_signs(relation) if chosen else []
    for sign in (likely[at] for at in chosen):
        for point, domain in reversed(points):
            sign = forall(point, sign, domain) if point in sign.variables - claim.variables else sign
        yield sign


def _within(term: Term, is_a_bound: bool) -> Iterator[Term]:
    is_power = term.op == "pow" and (term.args[1].op != "num" or term.args[1].value.denominator > 1)
    if term.op == "log" or is_power:
        yield from _positive_factors(term.args[0])
    elif is_a_bound and term.op in ("mul", "div"):
        yield from (one for one in _positive_factors(term) if one.args[0].op in ("var", "apply", "named"))
    elif term.op in having(Trait.BETWEEN):
        yield op("le", *term.args[-2:])
    if term.op in having(Trait.OVER_SET):
        index = _index_of(term)
        yield from (_at_each(index, term, one) for one in _within(beta(term.args[1], index), is_a_bound))
    elif term.op != "lambda":
        yield from (one for part in term.args for one in _within(part, is_a_bound))


def _positive_factors(term: Term) -> Iterator[Term]:
    if term.op in _FACTORS:
        yield from (one for part in term.args[_FACTORS[term.op]] for one in _positive_factors(part))
    elif term.op == "prod":
        index = _index_of(term)
        yield from (_at_each(index, term, one) for one in _positive_factors(beta(term.args[1], index)))
    elif term.type is REAL and term.op != "exp":
        yield op("gt", term, 0)


def _index_of(binder: Term) -> Term:
    return var(f"{binder.args[1].name or 'i'}#{binder.key:x}", binder.args[0].type.args[0])


def _at_each(index: Term, binder: Term, sign: Term) -> Term:
    return forall(index, sign, binder.args[0]) if index in sign.variables else sign
