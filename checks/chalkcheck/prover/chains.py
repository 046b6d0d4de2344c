"""A chain that was shown for all values is mostly used for its two ends. Its middle terms only slow the search."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import TYPE_CHECKING, NamedTuple

from ..kernel import Theorem, assume, discharge, generalise, instantiate, normal
from ..terms import REAL, Term, by_key, conjunction, op, substitute, subterms
from .matching import match
from .reasons import quantities
from .rules import RuleClause, clauses

if TYPE_CHECKING:
    from .search import Search

_WAYS = {"eq": 0, "le": 1, "lt": 1, "ge": -1, "gt": -1}


class _Link(NamedTuple):
    fact: Theorem
    clause: RuleClause

    @property
    def way(self) -> int:
        return _WAYS[self.clause.written.op]


def by_their_ends(search: Search, goal: Term, facts: Sequence[Theorem]) -> list[Theorem]:
    """The facts, with its ends for each such chain. Its links stay if the goal speaks of a middle term."""
    replaced: dict[Theorem, list[Theorem]] = {}
    chosen = {fact.conclusion.args[0] for fact in facts if fact.conclusion.op == "eq"}
    for chain in _chains(facts):
        fact, namesakes = chain[-1].fact, _namesakes([*goal.variables, *chosen], chain[0].clause)
        if len(chain) > 1 and not _needs_the_middle(goal, chain) and (ends := _ends(search, chain)):
            replaced |= {link.fact: [] for link in chain} | {fact: [ends]}
            if namesakes:
                replaced[fact].append(reduce(instantiate, namesakes, ends))
        elif namesakes and chosen.issuperset(namesakes):
            replaced[fact] = [
                fact,
                *chain[-1].clause.instance(dict(zip(chain[-1].clause.unknowns, namesakes, strict=True)), fact),
            ]
    return [theorem for fact in facts for theorem in replaced.get(fact, [fact])]


def _namesakes(terms: Sequence[Term], clause: RuleClause) -> list[Term]:
    """After "for any λ", a text goes on with its λ. These are the terms with the letters of the clause's unknowns."""
    letters = {term.name.partition("#")[0]: term for term in by_key(terms) if term.op == "var" and term.type is REAL}
    names = [quantifier.args[1].name for quantifier in clause.quantifiers]
    return [letters[name] for name in names] if all(name and name in letters for name in names) else []


def _needs_the_middle(goal: Term, chain: Sequence[_Link]) -> bool:
    first, *middle, last = [chain[0].clause.written.args[0], *(link.clause.written.args[1] for link in chain)]
    if any(goal.variables & (one.variables - first.variables - last.variables) for one in middle):
        return True
    own = set(quantities(middle)) - set(quantities([first, last]))
    return any(
        next(match(pattern, part, chain[0].clause.unknowns, {}), None) is not None
        for pattern in own
        for part in subterms(goal)
        if pattern.args and part.op == pattern.op and not part.loose
    )


def _chains(facts: Sequence[Theorem]) -> list[list[_Link]]:
    links = [
        _Link(fact, clause)
        for fact in facts
        for clause in clauses(fact.conclusion)[-1:]
        if clause.written.op in _WAYS and all(one.type is REAL for one in (*clause.unknowns, *clause.written.args))
    ]
    starts = {(link.clause.unknowns, link.clause.written.args[0]): link for link in links}
    ends = {(link.clause.unknowns, link.clause.written.args[1]) for link in links}
    chains = [[link] for start, link in starts.items() if start not in ends]
    for chain in chains:
        while following := starts.pop((chain[-1].clause.unknowns, chain[-1].clause.written.args[1]), None):
            if any(link.way * following.way < 0 for link in chain):
                break
            chain.append(following)
    return chains


def _ends(search: Search, chain: Sequence[_Link]) -> Theorem | None:
    first, last = chain[0].clause, chain[-1].clause
    points = {unknown: search.fresh(REAL) for unknown in first.unknowns}
    way = sum(link.way for link in chain)
    claim = op("le" if way > 0 else "ge" if way < 0 else "eq", first.written.args[0], last.written.args[1])
    conditions = {normal(one): one for link in chain for one in link.clause.conditions}
    given = assume(substitute(conjunction(conditions.values()), points))
    known = [theorem for link in chain for theorem in (link.fact, *link.clause.instance(points, link.fact))]
    theorem = search.solve(substitute(claim, points), [given, *known], linear=True)
    return theorem and reduce(generalise, reversed(points.values()), discharge(theorem, given.conclusion))
