"""Summing over the steps of a sequence: a fact about each step is added up, and the sum telescopes."""

from functools import reduce

from ....kernel import instantiate, normal
from ....kernel.sums import BoundIndex
from ....prover.pool import Pool, parts_of
from ....prover.rules import clauses
from ....terms import REAL, Term, lam, op, substitute, subterms
from .closed_forms import telescoping
from .networks import conjecture_lift, networks, total


def _looks_ahead(term: Term, index: Term) -> bool:
    return any(part.op == "apply" and part.args[1] is normal(index + 1) for part in subterms(normal(term)))


def telescopes(pool: Pool) -> None:
    """Where F(t + 1) and F(t) are both summed over one range."""
    for atom, network in list(networks(pool)):
        for binder in (binder for binder in network.binders if binder.domain.op == "range" and binder.op == "sum"):
            body = total([other for other in network.binders if other is not binder], op("mul", 1, *network.factors))
            if _looks_ahead(body, binder.index):
                earlier = substitute(body, {binder.index: binder.index - 1})
                if normal(binder.around(earlier)) in pool.terms and pool.first("telescope", atom):
                    pool.add(reduce(instantiate, (lam(binder.index, earlier), *binder.domain.args), telescoping()))


def summed(pool: Pool) -> None:
    """The latest comparisons between one step and the next, added up over each range of the goal."""
    sums = (part for part in parts_of(normal(pool.goal)) if part.op == "sum" and part.args[0].op == "range")
    ranges = list(dict.fromkeys(part.args[0] for part in sums))[:3] if pool.search.depth == 1 else []
    stated = (clause for fact in reversed(pool.facts) for clause in clauses(fact.conclusion)) if ranges else ()
    steps = [
        clause
        for clause in stated
        if [one.type for one in clause.unknowns] == [REAL]
        and clause.body.op == "le"
        and _looks_ahead(clause.body, *clause.unknowns)
    ]
    for clause, domain in ((clause, domain) for clause in steps[:2] for domain in ranges):
        sizes = {part.args[0] for part in subterms(normal(clause.body)) if part.op == "sum"}
        if domain not in sizes and pool.first("summed", clause, domain):
            binder = BoundIndex("sum", domain, pool.search.fresh(REAL))
            small, large = substitute(clause.body, {clause.unknowns[0]: binder.index}).args
            conjecture_lift(pool, [binder], large - small)
