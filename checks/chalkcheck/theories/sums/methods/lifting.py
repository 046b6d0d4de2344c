"""Lifting: multiply a pointwise fact by what completes it to a sum or expectation in focus, and integrate.

This one method does termwise bounds, Markov's inequality and its kin, and rewriting with matrix equations.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import islice

from ....kernel import Theorem, normal, polynomial
from ....kernel.polynomial import as_term, content
from ....kernel.sums import BoundIndex
from ....prover.matching import Binding, match
from ....prover.pool import Pool, parts_of
from ....prover.quantifiers import add_instance
from ....prover.rules import Rule, leaves, rules_of
from ....terms import REAL, Term, beta, conjunction, eq, le, op, substitute, var
from ...matrices.methods import is_rewritten
from ...numbers.methods.squares import plainly_nonnegative
from .networks import INTEGRALS, Network, conjecture_lift, networks, opened

MOST_NETWORKS = 60


@dataclass(frozen=True)
class Relation:
    """0 ≤ slack, or 0 = slack, as a rule asserts it."""

    rule: Rule
    slack: Term
    zero: bool
    shapes: tuple[Network, ...]  # of its monomials
    where: Term  # what the rule asks of its indices together, such as i ≠ j


def _is_range_test(factor: Term, unknowns: Sequence[Term]) -> bool:
    """Indicators such as 1[i ≤ n], which the sum that the index comes from will remove."""
    inside = (part for part in parts_of(factor) if part.op == "apply" and part.type is REAL)
    return factor.op == "ind" and all(part.variables.isdisjoint(unknowns) for part in inside)


def _relates_indices(leaf: Term, rule: Rule) -> bool:
    is_plain = all(part.op not in ("apply", *INTEGRALS) for part in parts_of(leaf))
    return leaf.op in ("eq", "le") and is_plain and len(leaf.variables) == 2 and leaf.variables <= {*rule.unknowns}


def _comparisons(formula: Term) -> Iterator[tuple[Term, bool]]:
    """Those that the formula may assert. Of "X is 0 or 1" that is neither equation, but 0 ≤ X and X ≤ 1."""
    values: dict[Term, set[Fraction]] = defaultdict(set)
    for leaf, positive in leaves(formula):
        if leaf.op == "le":
            yield leaf, positive
        elif leaf.op == "eq" and positive and leaf.args[0].type is REAL:
            moving = dict(polynomial(leaf.args[0]))
            constant, unit = moving.pop((), Fraction(0)), content(moving, signed=True)
            values[normal(as_term(moving) / unit)].add(-constant / unit)
    for subject, options in values.items():
        low, high = min(options), max(options)
        claims = [eq(subject, low)] if low == high else [le(low, subject), le(subject, high)]
        yield from ((normal(claim), True) for claim in claims)


@lru_cache(maxsize=1 << 12)
def relations(quantifier: Term) -> tuple[Relation, ...]:
    found = []
    for rule in rules_of(quantifier):
        excuses = (leaf if positive else ~leaf for leaf, positive in leaves(rule.body) if _relates_indices(leaf, rule))
        where = conjunction(~excuse for excuse in excuses)
        for leaf, positive in _comparisons(rule.body):
            shapes = []
            for monomial in polynomial(leaf.args[0]):
                moving = [f for f in monomial if not f.variables.isdisjoint(rule.unknowns)]
                parts = [
                    opened(f, f"#u{place}.") for place, f in enumerate(moving) if not _is_range_test(f, rule.unknowns)
                ]
                shape = Network(sum((p.binders for p in parts), ()), sum((p.factors for p in parts), ()))
                if any(factor not in rule.unknowns for factor in shape.factors):
                    shapes.append(shape)
            if shapes:
                slack = -leaf.args[0] if positive else leaf.args[0]
                found.append(Relation(rule, slack, leaf.op == "eq", tuple(dict.fromkeys(shapes)), where))
    return tuple(found)


def _placings(
    patterns: Sequence[Term], left: tuple[Term, ...], unknowns: set[Term], binding: Binding
) -> Iterator[tuple[Binding, tuple[Term, ...]]]:
    """The ways to match each pattern with a factor of its own, each with the factors that are left."""
    if not patterns:
        yield binding, left
    for spot, factor in enumerate(left if patterns else ()):
        if factor.op == patterns[0].op and factor not in left[:spot]:
            for found in match(patterns[0], factor, unknowns, binding):
                yield from _placings(patterns[1:], left[:spot] + left[spot + 1 :], unknowns, found)


def _embeddings(shape: Network, rule: Rule, network: Network) -> Iterator[tuple[Binding, Network]]:
    """The ways in which a monomial of the rule lies in a network, each with the rest of the network."""
    unknowns = {*rule.unknowns, *(binder.index for binder in shape.binders)}
    for binding, left in _placings(shape.factors, network.factors, unknowns, {}):
        rest = list(network.binders)
        for own in shape.binders:
            image = next((b for b in rest if b.index is binding.get(own.index) and b.op == own.op), None)
            if not image or not (found := next(match(own.domain, image.domain, unknowns, binding), None)):
                break
            binding = found
            rest.remove(image)
        else:
            inner = {binding[own.index] for own in shape.binders}
            outer = {unknown: binding[unknown] for unknown in rule.unknowns if unknown in binding}
            if len(outer) == len(rule.unknowns) and all(
                t.variables.isdisjoint(inner) for t in (*left, *outer.values())
            ):
                yield outer, Network(tuple(rest), left)


def hypotheses(pool: Pool) -> None:
    for atom, network in islice(networks(pool), MOST_NETWORKS):
        for quantifier in list(pool.universals.values()):
            if not quantifier.source or not pool.first("lift", atom, quantifier.formula):
                continue
            for relation in () if is_rewritten(atom, quantifier.formula) else relations(quantifier.formula):
                for shape in relation.shapes:
                    for binding, rest in islice(_embeddings(shape, relation.rule, network), 4):
                        _lift(pool, relation, binding, rest, quantifier.source)


def _lift(pool: Pool, relation: Relation, binding: Binding, rest: Network, source: Theorem) -> None:
    if not rest.binders:
        add_instance(pool, relation.rule, binding, source)
        return
    slack = substitute(relation.slack * op("ind", relation.where), binding)
    reason = op("eq", slack, 0) if relation.zero else None
    links = relation.rule.instance(binding, source)
    body = op("mul", slack, *rest.factors)
    conjecture_lift(pool, rest.binders, body, zero=relation.zero, extra=[source, *links], pointwise=reason)


def known_bounds(pool: Pool, binder: BoundIndex, factors: Sequence[Term]) -> list[Term]:
    """Terms that the hypotheses make non-negative at each point."""
    found = {factor: None for factor in factors if factor.op in ("exp", "abs")}
    for factor in factors:
        for quantifier in pool.universals.values():
            for relation in relations(quantifier.formula) if quantifier.source else ():
                for shape in relation.shapes:
                    for binding, _ in _embeddings(shape, relation.rule, Network((), (factor,))):
                        found[normal(substitute(relation.slack, binding))] = None
    return [term for term in found if binder.index in term.variables][:6]


def envelopes(pool: Pool) -> None:
    """Totals of |u|, of a maximum and of a ∀, against those of u and of the term at each point in focus."""
    for _, network in list(networks(pool)):
        for place, factor in enumerate(network.factors):
            others = network.factors[:place] + network.factors[place + 1 :]
            for slack in islice(_envelope(pool, factor), 4) if all(map(plainly_nonnegative, others)) else ():
                conjecture_lift(pool, network.binders, op("mul", slack, *others), quiet=True)
    for maximum in pool.each("sup"):
        if normal(op("sum", *maximum.args)) in pool.terms:
            binder = BoundIndex("sum", maximum.args[0], var("#term", maximum.args[0].type.args[0]))
            conjecture_lift(pool, [binder], maximum - beta(maximum.args[1], binder.index))


def _envelope(pool: Pool, factor: Term) -> Iterator[Term]:
    if factor.op == "abs":
        yield from (factor - factor.args[0], factor + factor.args[0])
    binding = factor.args[0] if factor.op == "ind" else factor
    for point in pool.each("choose", "var") if binding.op in ("sup", "forall") else ():
        if point.type is binding.args[0].type.args[0] and point not in factor.variables:
            there = beta(binding.args[1], point)
            yield (
                op("ind", there) - factor
                if factor.op == "ind"
                else op("ind", binding.args[0](point)) * (factor - there)
            )
