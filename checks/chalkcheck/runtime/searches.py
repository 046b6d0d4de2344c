"""The searches that the judge may ask for. Each is an obligation: a claim, its premises and an effort.

Its budget counts work and is its own, so its answer depends on nothing else, and is looked up before it is sought.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache
from types import MappingProxyType
from typing import TYPE_CHECKING, Literal

from .. import refuter
from ..kernel import Theorem, solve
from ..kernel.solver import end_session
from ..refuter import Counterexample, NotFound
from ..refuter.refuting import NOTHING, evidence_on, present, search_for
from ..terms import FALSE, Term
from .answers import answers_in_use, digest
from .proofs import NO_PROOF, Recipe, follow, recipe_of

if TYPE_CHECKING:
    from ..reader.statements import Symbol

Effort = Literal["quick", "modest", "full"]
ProofEffort = Effort | Literal["peek", "glance", "brief", "patient"]

_NO_SYMBOLS: Mapping[Term, Symbol] = MappingProxyType({})


def prove(
    goal: Term,
    facts: Sequence[Theorem],
    *,
    effort: ProofEffort = "full",
    hints: Sequence[str] = (),
    lemmas: Sequence[Theorem] = (),
    has_held: bool = False,
) -> Theorem | None:
    """As the prover's, but the goal is first evaluated in models of the facts, unless it `has_held` in such.

    Where it is false in one, there is no proof to search for. Where it was never seen to hold, the search is short.
    """
    given, found = [*facts, *lemmas], list[Theorem | None]()

    def search() -> Recipe:
        from .. import prover

        evidence = "holds" if has_held else "none" if goal is FALSE else _evidence(goal, facts)
        promising = evidence == "holds" or bool(lemmas)
        theorem = None
        if evidence != "fails":
            theorem = prover.prove(goal, facts, effort=effort, hints=hints, lemmas=lemmas, promising=promising)
            end_session()
        found.append(theorem)
        return recipe_of(theorem, given) if theorem else NO_PROOF

    question = "prove", effort, digest(goal), list(map(_digest_of, given)), len(facts), tuple(hints), has_held
    recipe = answers_in_use().to(
        question, search, if_put_off=None if effort in ("peek", "glance", "quick") else NO_PROOF
    )
    if recipe != NO_PROOF and not found:
        theorem = follow(recipe, given)
        if theorem and theorem.conclusion is goal and theorem.hypotheses <= _hypotheses(given):
            return theorem
        search()
    return found[0] if found else None


def absurdity_of(theorems: Sequence[Theorem], work: int) -> Theorem | None:
    """Falsity, if the solver alone finds it in them. It seldom does, and that answer is remembered."""
    # A proof that was followed from the cache has one theorem for equal lemmas, where a new one may have several.
    theorems = list({_digest_of(theorem): theorem for theorem in theorems}.values())
    question = "absurd", work, [digest(theorem.conclusion) for theorem in theorems]
    is_absurd = bool(theorems) and answers_in_use().to(question, lambda: bool(solve(FALSE, theorems, work)))
    return solve(FALSE, theorems, work) if is_absurd else None


def _hypotheses(theorems: Sequence[Theorem]) -> frozenset[Term]:
    return frozenset().union(*(theorem.hypotheses for theorem in theorems))


def _evidence(goal: Term, theorems: Sequence[Theorem]) -> str:
    facts = [theorem.conclusion for theorem in theorems]
    return answers_in_use().to(("evidence", digest(goal), list(map(digest, facts))), lambda: evidence_on(goal, facts))


@lru_cache(maxsize=1 << 12)
def _digest_of(theorem: Theorem) -> str:
    return " ".join([digest(theorem.conclusion), *sorted(map(digest, theorem.hypotheses - {theorem.conclusion}))])


def refute(
    claim: Term,
    facts: Sequence[Term] = (),
    symbols: Mapping[Term, Symbol] = _NO_SYMBOLS,
    *,
    effort: Effort = "full",
    simplest: bool = True,
) -> Counterexample | NotFound:
    """As the refuter's. A counterexample that will not be shown need not be the `simplest`, which takes longer."""
    problem = refuter.pose(claim, facts, symbols)
    groups = [list(map(digest, group)) for group in (problem.facts, *problem.apart)]
    question = "refute", effort, simplest, digest(problem.claim), groups
    put_off = None if effort == "quick" else NOTHING
    record = answers_in_use().to(question, lambda: search_for(problem, effort, simplest), if_put_off=put_off)
    return present(problem, effort, record)


def has_model(facts: Sequence[Term], symbols: Mapping[Term, Symbol] = _NO_SYMBOLS, *, effort: Effort = "full") -> bool:
    """False does not mean that there is none."""

    def met(group: tuple[Term, ...]) -> bool:
        question = "model", effort, list(map(digest, group))
        return answers_in_use().to(
            question, lambda: refuter.can_be_met(group, effort), if_put_off=None if effort == "quick" else False
        )

    return all(map(met, refuter.pose(FALSE, facts, symbols).apart))
