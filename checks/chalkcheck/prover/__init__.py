"""Untrusted search for proofs. Whatever it does, only the kernel's rules make its theorems."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from ..kernel import Theorem, solve, unwarranted
from ..kernel.errors import TooLarge
from ..terms import FALSE, Term, subterms
from .chains import by_their_ends
from .choosing import with_choices
from .equalities import with_fewer_sizes
from .methods import attempt, says
from .search import OutOfWork, Search

__all__ = ["Effort", "prove"]

Effort = Literal["peek", "glance", "quick", "brief", "modest", "patient", "full"]
# The highest level; the budget for a promising goal, and for another; the percentage of its usual work that z3 gets.
_EFFORTS = {
    "peek": (1, 200, 130, 40),
    "glance": (1, 240, 165, 40),
    "quick": (1, 600, 220, 40),
    "brief": (3, 900, 300, 40),
    "modest": (3, 1800, 500, 40),
    "patient": (3, 3000, 3000, 60),
    "full": (3, 14_000, 14_000, 100),
}
FEW_FACTS = 14
_OWN_WORK = 1000


def prove(
    goal: Term,
    facts: Sequence[Theorem],
    *,
    effort: Effort = "full",
    hints: Sequence[str] = (),
    lemmas: Sequence[Theorem] = (),
    promising: bool = True,
) -> Theorem | None:
    """A theorem that concludes `goal` from those of the facts that it needs. `lemmas` are closed theorems to cite.

    Most proofs take little work, so a goal that nothing shows to be `promising` gets a smaller budget.
    """
    level, budget, smaller, solver_share = _EFFORTS[effort]
    if goal is FALSE and effort == "quick":  # with no goal to steer it, a search finds a clash at once or not at all
        smaller //= 2
    if len(facts) <= FEW_FACTS and not says("is costly", goal):  # the first level leaves most of the budget then
        level = max(level, 2)
    search = Search(budget if promising else smaller, lemmas, hints, solver_share)
    for fact in facts[-12:]:
        search.surface.update({part: None for part in subterms(fact.conclusion) if not part.loose})
    with suppress(OutOfWork, TooLarge):
        plain, given, links = with_fewer_sizes(search, goal, facts)
        given = by_their_ends(search, plain, given)
        theorem = attempt("opening", search, plain, given) or _from_its_own_symbols(search, plain, given, level)
        theorem = theorem or with_choices(
            search, plain, given, lambda chosen: search.prove(plain, [*given, *chosen], level)
        )
        if theorem and plain is not goal:
            theorem = solve(goal, [theorem, *links], linear=True)
        if theorem and not unwarranted(theorem, [*facts, *lemmas]):
            return theorem
    return None


def _from_its_own_symbols(search: Search, goal: Term, facts: Sequence[Theorem], level: int) -> Theorem | None:
    """Laws about other symbols draw a long search away, so it starts without them."""
    if search.left < 3 * _OWN_WORK or search.lemmas:
        return None
    own = [fact for fact in facts if fact.conclusion.variables <= goal.variables]
    laws = [fact for fact in facts if fact not in own and any(one.op == "forall" for one in subterms(fact.conclusion))]
    return search.prove(goal, own, level, share=_OWN_WORK) if len(laws) > 1 else None
