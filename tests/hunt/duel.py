"""One statement, with the prover on one side and the evaluator on the other."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from chalkcheck.kernel import ClockStopped, Theorem, assume, definedness
from chalkcheck.kernel.errors import TooLarge
from chalkcheck.kernel.solver import ANY_SESSION
from chalkcheck.printing import latex
from chalkcheck.prover import prove
from chalkcheck.prover.search import OutOfWork, Search
from chalkcheck.refuter import Counterexample, evaluate, holds, refute
from chalkcheck.refuter.failures import OutsideTable
from chalkcheck.terms import Term, conjunction

from .statements import Statement

Effort = Literal["glance", "quick", "full"]
_GLANCE = 40  # of the prover's work. Most proofs need no more, and a false statement uses up all that it is given.


class Disagreement(AssertionError):
    """Two parts of the checker contradict each other."""


def _is_quantified(claim: Term) -> bool:
    return claim.op == "forall" or (claim.op == "not" and claim.args[0].op == "exists")


def _proof(goal: Term, facts: Sequence[Theorem], effort: Effort) -> Theorem | None:
    with suppress(ClockStopped, OutOfWork, TooLarge):  # a glance gives up where `prove` does
        if effort != "glance":
            return prove(goal, facts, effort=effort)
        search = Search(_GLANCE, (), ())
        search.session = ANY_SESSION  # a new one costs as much as a glance
        return search.prove(goal, facts, 1)
    return None


def duel(drawn: Statement, effort: Effort) -> str:
    """Says how it ended: proved, refuted, undefined or undecided."""
    claim, facts = drawn.claim, drawn.facts
    search = refute(claim, facts, effort="full" if effort == "full" else "quick")
    witness = search if isinstance(search, Counterexample) else search.undefined
    if witness and any(holds(fact, witness.model) is False for fact in facts):
        raise Disagreement(f"a fact is false at {witness.values}")
    # A quantified claim that fails at one point may be undefined at another.
    if witness is search and holds(claim, witness.model) not in ((False, None) if _is_quantified(claim) else (False,)):
        raise Disagreement(f"the claim is not false at {witness.values}")
    if witness and isinstance(evaluate(claim, witness.model), OutsideTable):
        witness = None  # to the kernel a table has a value there too, about which nothing can be proved
    theorem = _proof(conjunction([definedness(claim), claim]), [assume(fact) for fact in facts], effort)
    if theorem and witness:
        fault = "false" if witness is search else "undefined"
        raise Disagreement(f"{latex(claim)} is proved, but {fault} at {witness.values}")
    return "proved" if theorem else "refuted" if witness is search else "undefined" if witness else "undecided"
