"""Rewriting under a sum, so that linearity can take it apart."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ....kernel import Theorem, normal, unfold
from ....kernel.sums import BoundIndex
from ....prover.pool import Pool, parts_of
from ....terms import TRUE, Term, beta, conjunction, eq, substitute, var
from ...numbers.methods.logarithms import logarithm
from .networks import cancelled, conjecture_lift, lift

if TYPE_CHECKING:
    from ....prover.search import Search


def without_zeros(
    search: Search, goal: Term, facts: Sequence[Theorem], level: int, focus: Sequence[Term]
) -> Theorem | None:
    """Under a sum, q/q leaves a test that q is not 0 in the normal form. Cancel it first, where the facts allow."""
    sums = [part for part in parts_of(unfold(goal)) if part.op == "sum"] if search.depth == 1 else []
    plain, links = {}, []
    for term in sums:
        binder = BoundIndex("sum", term.args[0], search.fresh(term.args[0].type.args[0]))
        body = beta(term.args[1], binder.index)
        if (simpler := cancelled(body)) is not normal(body):
            plain[term] = binder.around(simpler)
            links.append(lift(Pool(search, TRUE, facts, (), 1), [binder], body - simpler, zero=True))
    if not links or not all(links):
        return None
    theorem = search.prove(substitute(unfold(goal), plain), facts, level, focus, share=search.left // 2 + 1)
    return theorem and search.solve(goal, [theorem, *links])


def logarithms(pool: Pool) -> None:
    """The logarithm of a product, a quotient or a power."""
    for term in [term for term in (*pool.written, *pool.terms) if term.op == "sum" and pool.first("logs", term)]:
        binder = BoundIndex("sum", term.args[0], var(f"#l{term.key % 997}", term.args[0].type.args[0]))
        body = beta(term.args[1], binder.index)
        moving = (part for part in parts_of(body) if part.op == "log" and binder.index in part.variables)
        if expanded := {part: new for part in moving if (new := logarithm(part.args[0])) is not part}:
            reason = conjunction(eq(old, new) for old, new in expanded.items())
            conjecture_lift(pool, [binder], body - substitute(body, expanded), zero=True, pointwise=reason)
