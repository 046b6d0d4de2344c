"""Answers that assert the goal first, and derive the rest from it."""

import re
from collections.abc import Collection, Sequence

from ...judge import Judgement, Ruling
from ...reader.document import Prose
from ...reader.statements import Fact
from ...terms import Term
from .argument import argument_of, says_reversible
from .chains import links_to, spelling
from .leaps import leaps
from .plain import is_evident
from .reasoners import Claim, fails, follows
from .versions import is_version, numeric_link
from .work import is_work, new_claims

_REASON_FOLLOWS = re.compile(
    r"\b(?:indeed|since|because|as|where|using|otherwise|in fact|to see|to prove|proof|follows from|equivalent)\b", re.I
)


def runs_backwards(
    goal: Term, judgement: Judgement, steps: Sequence[Ruling], given: Sequence[Term], idle: Collection[Fact]
) -> Ruling | None:
    """The step that asserts the goal too early, if what follows is derived from it rather than a proof of it."""
    for at, ruling in enumerate(steps[:-1]):
        if ruling.claim is None:
            continue
        chain = [one for one in steps[at + 1 :] if one.step.chain == ruling.step.chain is not None]
        so_far = argument_of(judgement, [*steps[: at + 1], *chain], given, idle).claims
        if any(claim.conditions for claim in so_far if claim.term is ruling.claim):
            continue
        later = [Claim(one.claim) for one in steps[at + 1 + len(chain) :] if one.claim]
        terms = [claim.term for claim in new_claims(later, given, goal)]
        is_goal = spelling(ruling.claim) is spelling(goal)
        target = numeric_link(goal)
        is_leap = target is not None and target.kind != "eq" and ruling.claim in leaps(so_far, given, goal)
        if not (is_goal or is_leap or _is_as_good(ruling, goal, given)):
            continue
        if not terms or is_work(so_far, given, goal):
            return None
        if is_goal and links_to(goal, terms, given, terms) == 2:
            return None  # it was only announced
        is_met = any(is_evident(term, given) and is_version(term, ruling.claim, given) for term in terms)
        if is_met and says_reversible(judgement.derivation.document.pieces):
            return None
        last, after = [ruling, *chain][-1], steps[at + 1 + len(chain)]
        return None if _REASON_FOLLOWS.search(_words_between(judgement, last, after)) else ruling
    return None


def _is_as_good(ruling: Ruling, goal: Term, given: Sequence[Term]) -> bool:
    """Whether it is a statement of its own that gives the goal at once, and is no general law."""
    claim = ruling.claim
    if claim is None or ruling.step.chain is not None or is_evident(claim, given):
        return False
    if not follows(goal, [*given, claim]) or follows(goal, given, "algebra"):
        return False
    return fails(claim, tuple(fact for fact in given if fact.op == "member"))


def _words_between(judgement: Judgement, first: Ruling, second: Ruling) -> str:
    start, end = first.step.place, second.step.place
    prose = (piece.text for piece in judgement.derivation.document.pieces if isinstance(piece, Prose))
    return " ".join(text.value for text in prose if start < text.place() < end)
