"""The tower rule: under a mean, X may be replaced by E[X | Y] beside any function of Y."""

from collections.abc import Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from ....kernel import Theorem, axiom, normal
from ....kernel.sums import BoundIndex
from ....prover.matching import match
from ....prover.pool import Pool, parts_of
from ....terms import EQUATIONS, ONE, Term, beta, eq, lam, op, substitute, subterms, unnamed, var
from ...sums.methods.networks import Network, factors_of, lift, rewrite_proving
from .integrands import expectations


class Conditioning(NamedTuple):
    """E[X | Y] as the text has it, with unknowns for the variables that are bound around it."""

    mean: Term
    value: Term | None  # what the text equates it with
    unknowns: tuple[Term, ...]


@lru_cache(maxsize=1 << 10)
def _conditionings(formula: Term) -> tuple[Conditioning, ...]:
    return tuple(_inside(formula, None, ()))


def _inside(term: Term, other: Term | None, unknowns: tuple[Term, ...]) -> Iterator[Conditioning]:
    term = unnamed(term)
    if all(part.op != "cond_expect" for part in subterms(term)):
        return
    if term.op == "cond_expect":
        yield Conditioning(term, other, unknowns)
    elif term.op == "lambda":
        point = var(f"#g{len(unknowns)}", term.type.args[0])
        yield from _inside(beta(term, point), other and other(point), (*unknowns, point))
    else:
        sides = {term.args[0]: term.args[1], term.args[1]: term.args[0]} if term.op in EQUATIONS else {}
        for arg in term.args:
            yield from _inside(arg, sides.get(arg), unknowns)


def tower(pool: Pool) -> None:
    stated = [one for formula in (pool.goal, *(f.conclusion for f in pool.facts)) for one in _conditionings(formula)]
    for binder, body, rest in expectations(pool, "tower") if stated else ():
        for conditioning in stated:
            if conditioning.mean.args[0] is binder.domain:
                _apply(pool, conditioning, binder, body, rest)


def _apply(pool: Pool, conditioning: Conditioning, binder: BoundIndex, body: Term, rest: Network) -> None:
    (law, quantity, event), point = conditioning.mean.args, binder.index
    same = beta(event, point)
    outcomes = [one for one in conditioning.unknowns if one.type is point.type and one in same.variables]
    if same.op != "eq" or len(outcomes) != 1 or outcomes[0] in same.args[0].variables:
        return
    pattern = normal(beta(quantity, point))
    for factor in dict.fromkeys(factors_of(body)):
        for found in match(pattern, factor, conditioning.unknowns, {outcomes[0]: point}):
            others = list(factors_of(body))
            others.remove(factor)
            given, weight = substitute(same.args[0], found), op("mul", ONE, *others)
            if given.variables.isdisjoint(conditioning.unknowns) and (outer := _through(weight, point, given)):
                mean = substitute(conditioning.mean, found)
                value = substitute(conditioning.value, found) if conditioning.value else mean
                lemma = axiom("tower", law, lam(point, given), lam(point, factor), outer)
                seen = beta(outer, given)
                claim = eq(binder.around(body), binder.around(weight * value))
                gaps = [(seen - weight) * factor, seen * mean - weight * value]
                reasons = [eq(seen, weight), eq(seen, weight) & eq(mean, value)]
                proof = partial(
                    _replaced, binder=binder, gaps=dict(zip(gaps, reasons, strict=True)), lemma=lemma, claim=claim
                )
                if value.variables.isdisjoint(conditioning.unknowns):
                    rewrite_proving(pool, rest, claim.args[0], claim.args[1], proof)


def _through(weight: Term, point: Term, given: Term) -> Term | None:
    """The weight as a function of what is given. A vector is given as its table."""
    hole, given = var("#given", given.type), normal(given)
    outer = substitute(normal(weight), {given: hole})
    if given.op == "table":
        entries = (part for part in parts_of(outer) if part.op == "apply" and part.args[0] is given.args[0])
        outer = substitute(outer, {row: hole(row.args[1]) for row in entries})
    return None if point in outer.variables else lam(hole, outer)


def _replaced(pool: Pool, binder: BoundIndex, gaps: dict[Term, Term], lemma: Theorem, claim: Term) -> Theorem | None:
    links = [lift(pool, [binder], gap, zero=True, pointwise=reason) for gap, reason in gaps.items()]
    return pool.search.solve(claim, [lemma, *links], linear=True) if all(links) else None
