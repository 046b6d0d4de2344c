"""What follows when a non-negative variable has mean 0, as when an event has probability 0 or 1."""

from collections.abc import Iterator
from functools import partial

from ....kernel import Theorem, axiom, normal, unfold
from ....kernel.sums import BoundIndex
from ....prover.pool import Pool, parts_of, signed_atoms
from ....terms import ONE, REAL, ZERO, Term, beta, lam, lt, op, var
from ...sums.methods.networks import lift, opened


def vanishing(pool: Pool, binder: BoundIndex, null: Term, body: Term) -> Theorem | None:
    """⊢ E[null] ≤ 0 → E[body] = 0, where `null` is non-negative, and the body is 0 wherever `null` is."""
    lemma = axiom("expect_vanishing", binder.domain, lam(binder.index, null), lam(binder.index, body))
    (pointwise, mean), conclusion = lemma.conclusion.args[0].args, lemma.conclusion.args[1]
    proved = pool.prove(pointwise)
    return proved and pool.search.solve(op("implies", mean, conclusion), [lemma, proved])


def strictly_positive(pool: Pool) -> None:
    """A positive variable has a positive mean."""
    for literal, asserted in signed_atoms(normal(pool.goal)):
        mean = literal.args[0] if not asserted and literal.op in ("le", "eq") else ZERO
        if mean.op == "expect" and all(factor.op != "ind" for factor in opened(mean).factors):
            pool.conjecture(lt(0, mean), partial(_positive, pool, mean), quiet=True)


def _positive(pool: Pool, mean: Term) -> Theorem | None:
    binder = BoundIndex("expect", mean.args[0], pool.search.fresh(mean.args[0].type.args[0]))
    return vanishing(pool, binder, beta(mean.args[1], binder.index), ONE)


def almost_surely(pool: Pool) -> Theorem | None:
    """Compare two expectations point by point, apart from a set that the facts give probability 0."""
    goal = unfold(pool.goal)
    means = [part for part in parts_of(goal) if part.op == "expect"]
    if goal.op not in ("le", "eq") or goal.args[0].type is not REAL or not means or pool.search.depth > 2:
        return None
    law = means[-1].args[0]
    binder = BoundIndex("expect", law, var(f"#sure{pool.search.depth}", law.type.args[0]))
    nulls = list(_nulls(pool, binder))[:4]
    gap = _integrand(goal.args[1] - goal.args[0], binder)
    if not nulls or not gap:
        return None
    body = gap if goal.op == "eq" else gap * op("ind", lt(gap, 0))
    signs = lift(pool, [binder], gap - body)
    lemma = vanishing(pool, binder, op("add", *nulls), body)
    return lemma and pool.search.solve(pool.goal, [*pool.facts, lemma, signs])


def _nulls(pool: Pool, binder: BoundIndex) -> Iterator[Term]:
    """Variables that are non-negative, and whose mean a fact puts at 0."""
    for fact in reversed(pool.facts):
        formula = unfold(fact.conclusion)
        if formula.op in ("le", "eq") and not {ZERO, ONE}.isdisjoint(formula.args):
            low, high = formula.args[::-1] if formula.op == "eq" and formula.args[1] is ONE else formula.args
            null = _integrand(low - high, binder)
            if null and lift(pool, [binder], null):
                yield null


def _integrand(term: Term, binder: BoundIndex) -> Term | None:
    """A variable whose mean is the term, as written."""

    def inside(part: Term) -> Term:
        if part.op == "expect" and part.args[0] is binder.domain:
            return beta(part.args[1], binder.index)
        if part.op == "sum":
            index = var(f"#term{part.size}", part.args[0].type.args[0])
            return op("sum", part.args[0], lam(index, inside(beta(part.args[1], index))))
        return part.with_args(tuple(map(inside, part.args))) if part.op in ("add", "mul") else part

    body = inside(unfold(term))
    return body if binder.index in body.variables and normal(binder.around(body)) is normal(term) else None
