"""Finite sets: which are, how large they are, and sums over a subset as sums over a set that holds it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, reduce
from typing import TYPE_CHECKING

from ...kernel import Theorem, assume, axiom, discharge, instantiate, normal, solve
from ...kernel.sums import BoundIndex
from ...prover.methods import Method
from ...prover.pool import Pool
from ...prover.quantifiers import witness
from ...prover.rules import clauses, leaves, rules_of
from ...terms import BOOL, FALSE, ONE, TRUE, ZERO, Term, beta, eq, function, lam, op, over, var
from ..sums.methods.networks import Network, conjecture_lift, networks, rewrite_by

if TYPE_CHECKING:
    from ...prover.search import Search

MOST_POINTS = 6

_BUILT = {
    "union": "finite_union",
    "big_union": "finite_big_union",
    "image": "finite_image",
    "product": "finite_product",
    "tables": "finite_tables",
    "subsets": "finite_subsets",
}


def larger_sets(pool: Pool, domain: Term) -> Iterator[Term]:
    """Sets that hold this one: by its form, or as a fact about all its members says."""
    if domain.op in ("filter", "inter", "diff", "argmin", "argmax"):
        yield from domain.args[: 2 if domain.op == "inter" else 1]
    for quantifier in list(pool.universals):
        for rule in rules_of(quantifier):
            tests = [
                (leaf, sign) for leaf, sign in leaves(rule.body) if leaf.op == "apply" and leaf.args[1] in rule.unknowns
            ]
            if len(rule.unknowns) == 1 and any(leaf.args[0] is domain and not sign for leaf, sign in tests):
                yield from (leaf.args[0] for leaf, sign in tests if sign and leaf.args[0].op != "integers")
    for fact in pool.facts:
        stated = fact.conclusion
        if stated.op == "apply" and stated.args[0].op == "subsets":
            stated = op("member", *stated.args[::-1])
        if stated.op == "member" and stated.args[1].op == "subsets":
            stated = op("subset", stated.args[0], stated.args[1].args[0])
        if stated.op == "subset" and normal(stated.args[0]) is domain:
            yield normal(stated.args[1])


def _size_if_empty(pool: Pool, domain: Term, *, quiet: bool = True) -> None:
    pool.use("sum_nonnegative", domain, lam(var("#x", domain.type.args[0]), -ONE), quiet=quiet)
    pool.mention(op("card", domain))


def emptiness(pool: Pool) -> None:
    """A set that equals ∅ has no member, and size 0."""
    for stated in (term for term in pool.search.surface if term.op == "exists" and term.args[1].args == (TRUE,)):
        if normal(~stated) is normal(~pool.goal) and pool.first("member", stated):
            _size_if_empty(pool, stated.args[0])
            for known in [known for known in pool.known if known.op == "not" and known.args[0].op == "forall"][-3:]:
                pool.mention(known)  # a member of another set may do
    for equation in pool.new("empty", "eq"):
        for empty, domain in (equation.args, equation.args[::-1]):
            if empty.op == "empty":
                is_empty = function(domain.type, lambda points: over("forall", points, lambda _: FALSE))
                pool.add(axiom("equals_for_equals", is_empty, empty, domain), about=is_empty(domain))
                _size_if_empty(pool, domain)


def same_members(pool: Pool) -> None:
    """Sets that a fact says are equal agree on each point in focus."""
    for equation in [one for one in pool.known if one.op == "eq" and all(map(_is_set, one.args))]:
        kind = equation.args[0].type
        for point in [one for one in pool.each("var", "choose") if one.type is kind.args[0]][:MOST_POINTS]:
            if pool.first("same members", equation, point):
                left, right = equation.args
                agrees = lam(other := var("#set", kind), eq(left(point), other(point)))
                pool.add(axiom("equals_for_equals", agrees, left, right), about=agrees(right))


def _is_set(term: Term) -> bool:
    return term.type.kind == "fun" and term.type.args[1] is BOOL and term.op != "carrier"


def finiteness(pool: Pool) -> None:
    while terms := pool.new("size", "finite", "sum"):
        for term in terms:
            domain = term.args[0]
            if term.op == "sum" and term.args[1].args[0] is not ONE:
                continue
            if term.op == "sum":
                pool.use("card_natural", domain, quiet=True)
                if domain.op == "range":
                    pool.use("card_range", *domain.args, quiet=True)
                elif pool.level > 1 or normal(~pool.goal).op == "forall":
                    _size_if_empty(pool, domain, quiet=False)
            if not pool.first("finite", domain):
                continue
            if domain.op in _BUILT:
                pool.use(_BUILT[domain.op], *domain.args)
            if normal(op("finite", domain)) not in (TRUE, *pool.known):
                for larger in dict.fromkeys(larger_sets(pool, domain)):
                    pool.use("finite_subset", domain, larger)


def plainly_finite(search: "Search", goal: Term, facts: Sequence[Theorem], level: int, _: object) -> Theorem | None:
    """Each earlier step says that its sets are finite, and citing them costs far more than looking at this set."""
    if goal.op != "finite" or not level:
        return None
    pool = Pool(search, goal, facts, (), 0)
    finiteness(pool)
    return pool.close(linear=True)


def inhabited(fact: Theorem) -> list[Theorem]:
    """From A ≠ ∅, that A has a member, which is how definedness asks for it."""
    formula = normal(fact.conclusion)
    sides = formula.args[0].args if formula.op == "not" and formula.args[0].op == "eq" else ()
    domain = next((side for side in sides if side.op != "empty"), None)
    if not domain or all(side.op != "empty" for side in sides):
        return []
    same = axiom("extensionality", *sides)
    differ = normal(same.conclusion.args[0])
    empty = normal(over("forall", domain, lambda _: FALSE))
    if differ.op != "forall" or empty.op != "forall":
        return []
    outside = discharge(instantiate(assume(empty), witness(differ)), empty)
    found = solve(~empty, [fact, same, axiom("counterexample", differ.args[1]), outside])
    return [found] if found else []


def some_member(pool: Pool, domain: Term) -> Term:
    """A point of the domain, if it has one."""
    if domain.op == "range":
        return domain.args[0]
    empty = normal(over("forall", domain, lambda _: FALSE))
    if empty.op != "forall":
        return op("choose", domain)
    pool.add(axiom("counterexample", empty.args[1]), about=domain(witness(empty)))
    _size_if_empty(pool, domain)
    return witness(empty)


def idle_quantifiers(pool: Pool) -> None:
    """A comparison that holds for every member of a set, and does not mention it, holds if there is a member."""
    for fact in pool.facts if pool.first("idle") else ():
        for clause in clauses(fact.conclusion):
            atom = clause.body.args[0] if clause.body.op == "not" else clause.body
            is_idle = atom.op in ("le", "eq") and atom.variables.isdisjoint(clause.unknowns)
            domains = [quantifier.args[0] for quantifier in clause.quantifiers]
            is_idle &= all(d.op != "universe" and d.variables.isdisjoint(clause.unknowns) for d in domains)
            if is_idle and not _follows(clause.body, _about(clause.body, pool)):  # as n ≠ 0 does, from definedness
                members = [some_member(pool, normal(domain)) for domain in domains]
                for link in clause.instance(dict(zip(clause.unknowns, members, strict=True)), fact):
                    pool.add(link, about=TRUE)


def _about(claim: Term, pool: Pool) -> tuple[Theorem, ...]:
    """The short facts that speak of nothing but the claim's symbols."""
    return tuple(f for f in pool.facts if f.conclusion.size < 14 and f.conclusion.variables <= claim.variables)


@lru_cache(maxsize=1 << 10)
def _follows(claim: Term, facts: tuple[Theorem, ...]) -> bool:
    return solve(claim, facts, 5000, linear=True) is not None


def _holder(pool: Pool, domain: Term, others: list[Term]) -> Term | None:
    """The set to sum over instead: the same for all the domains that can be compared."""
    others = [other for other in others if other.type is domain.type and other is not domain]
    for whole in others if domain.op != "union" else ():
        is_part = domain in whole.args or domain.op in ("inter", "diff") and domain.args[0] in whole.args
        if whole.op in ("union", "big_union") and (is_part or domain.op == "apply"):
            return whole
    holders = (found for found in larger_sets(pool, domain) if found.op != "universe")
    if larger := next((found for found in holders if found in domain.args or found in others), None):
        return larger
    if domain.op in ("union", "image", "listed", "big_union", "var") and pool.level > 1:
        wider = (other for other in others if other.op in ("var", "range"))
        return next((other for other in wider if pool.prove(op("subset", domain, other))), None)
    return None


def supersets(pool: Pool) -> None:
    found = list(networks(pool))
    domains = [binder.domain for _, network in found for binder in network.binders if binder.op == "sum"]
    domains = list(
        dict.fromkeys(
            [*domains, *(term.args[0] for term in pool.each("finite") if term.args[0].op in ("union", "big_union"))]
        )
    )
    for atom, network in found:
        if not pool.first("superset", atom):
            continue
        for binder in network.binders:
            if binder.op == "sum" and binder.domain.op == "product":
                body, rest = network.around(binder)
                lemma = axiom("sum_over_pairs", *binder.domain.args, lam(binder.index, body))
                rewrite_by(pool, rest, lemma)
            elif binder.op == "sum" and (larger := _holder(pool, binder.domain, domains)):
                body, rest = network.around(binder)
                _widen(pool, binder.around(body), larger, rest)
                break
        for place, factor in enumerate(network.factors):
            if factor.op == "sum":  # its domain moves with an outer index
                outer = (b.domain for b in network.binders if b.op == "sum" and b.domain.type is factor.args[0].type)
                if larger := next(larger_sets(pool, factor.args[0]), None) or next(outer, None):
                    rest = Network(network.binders, network.factors[:place] + network.factors[place + 1 :])
                    _widen(pool, factor, larger, rest)


def single_points(pool: Pool) -> None:
    """Take the term at a listed point out of a sum over {…, p} or A ∪ {…, p}."""
    for term in pool.new("single point", "sum"):
        domain, f = term.args
        parts = list(domain.args) if domain.op == "union" else [domain]
        if listed := next((part for part in parts if part.op == "listed"), None):
            *before, point = listed.args
            others = [*(part for part in parts if part is not listed), *([op("listed", *before)] if before else [])]
            binder = BoundIndex("sum", domain, pool.search.fresh(point.type))
            here, value = op("ind", eq(binder.index, point)), beta(f, binder.index)
            elsewhere = lam(binder.index, (ONE - here) * value)
            rest = reduce(union, others) if others else None
            covered = op("ind", rest(binder.index)) if rest else ZERO
            conjecture_lift(pool, [binder], (ONE - here) * (ONE - covered) * value, zero=True, quiet=True)
            if rest:
                lemma = axiom("sum_over_subset", rest, domain, elsewhere)
                pool.add(lemma, about=op("finite", domain) & eq(op("sum", rest, f), 0))


def union(left: Term, right: Term) -> Term:
    return op("union", left, right)


def _widen(pool: Pool, old: Term, larger: Term, rest: Network) -> None:
    lemma = axiom("sum_over_subset", old.args[0], larger, old.args[1])
    rewrite_by(pool, rest, lemma)


METHODS = (
    Method("statement", 1, plainly_finite),
    Method("piece", 10, inhabited),
    Method("plain", 20, emptiness),
    Method("plain", 40, finiteness),
    Method("plain", 50, idle_quantifiers),
    Method("lemmas 1", 30, same_members),
    Method("lemmas 1", 210, supersets),
    Method("lemmas 1", 330, single_points),
)
