"""Where a fact says "there is", give the object a name for the length of the proof."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from ..kernel import Theorem, assume, discharge, generalise, normal
from ..terms import TRUE, Term, beta, conjuncts
from .citing import existences, is_witnessed

if TYPE_CHECKING:
    from .search import Search

MOST_CHOICES = 6

Attempt = Callable[[Sequence[Theorem]], Theorem | None]  # proves the goal with these further facts


def with_choices(search: Search, goal: Term, facts: Sequence[Theorem], attempt: Attempt) -> Theorem | None:
    """Run the attempt with a name for each of the latest objects, and leave no name in its theorem."""
    choices: list[tuple[Theorem, Term, Theorem]] = []
    seen: set[Term] = set()

    def choose(given: Iterable[Theorem]) -> None:
        """What is said of a chosen object comes next, as it may say that there is another."""
        waiting = [(fact, part) for fact in given for part in conjuncts(fact.conclusion)][::-1]
        while waiting:
            fact, part = waiting.pop()
            is_new = part.op == "exists" and part.args[1].args != (TRUE,) and normal(part) not in seen
            if (
                is_new
                and len(choices) < MOST_CHOICES
                and not is_witnessed(part, facts)
                and (existence := search.solve(part, [fact]))
            ):
                seen.add(normal(part))
                name = search.fresh(part.args[0].type.args[0])
                choices.append((existence, name, chosen := assume(part.args[0](name) & beta(part.args[1], name))))
                waiting += [(chosen, one) for one in reversed(conjuncts(chosen.conclusion))]

    choose(reversed(facts))
    for _ in range(2):  # an object may exist because of an earlier one
        known = len(choices)
        choose(existences(search, goal, [*facts, *(chosen for *_, chosen in choices)]))
        if len(choices) == known:
            break
    theorem = attempt([chosen for *_, chosen in choices])
    for existence, name, chosen in reversed(choices):
        if theorem and chosen.conclusion in theorem.hypotheses:
            denial = ~theorem.conclusion
            nowhere = search.solve(~chosen.conclusion, [discharge(theorem, chosen.conclusion), assume(denial)])
            absurd = nowhere and discharge(generalise(nowhere, name), denial)
            theorem = search.solve(theorem.conclusion, [absurd, existence])
    return theorem
