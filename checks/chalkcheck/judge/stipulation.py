"""Steps that say what a symbol is, on grounds given in words: "comparing coefficients, a = 2".

A slip is a near miss of something true. A relation between unrelated things is none: the words are its real content.
"""

import re
from collections.abc import Sequence

from ..reader.prose import vocabulary
from ..terms import AMBIENT, Term, conjuncts
from .premises import Premise, variables_of
from .relations import RELATIONS

_TABLES = (vocabulary.CUES, vocabulary.NOUNS, vocabulary.ADJECTIVES, vocabulary.ARROWS, vocabulary.SUCH_THAT)
_UNDERSTOOD = frozenset(word for table in _TABLES for phrase in table for word in phrase).union(
    vocabulary.FILLERS, vocabulary.VERBS, vocabulary.SEQUELS
)


def unknown_grounds(claim: Term, hints: Sequence[str], stated: Sequence[Premise]) -> str:
    """A word of the step's reasons that was not understood, if the step may be a stipulation."""
    reasons = [hint.lower() for hint in hints if not vocabulary.GENERAL_REASON.search(hint.lower())]
    words = (word for reason in reasons for word in re.findall(r"[^\W\d_][\w-]+", reason) if word not in _UNDERSTOOD)
    return next(words, "") if _stipulates(claim, stated) else ""


def _stipulates(claim: Term, stated: Sequence[Premise]) -> bool:
    """Whether the sides share no symbol, and one that stands only once is known by nothing but its range."""
    if claim.op not in RELATIONS:
        return False
    facts = [part for premise in stated for part in conjuncts(premise.term)]
    spaces = (fact.args[1] for fact in facts if fact.op == "member" and fact.args[1].op == "matrices")
    sizes = variables_of(spaces) | {AMBIENT}
    left, right = (side.variables - sizes for side in claim.args[:2])
    tied = variables_of(fact for fact in facts if not _is_range(fact))
    return left.isdisjoint(right) and any(_count(variable, claim) == 1 for variable in (left | right) - tied)


def _is_range(fact: Term) -> bool:
    while fact.op in ("forall", "lambda"):
        fact = fact.args[-1]
    if fact.op in ("le", "lt", "ge", "gt", "ne"):
        return {side.op for side in fact.args} in ({"var", "num"}, {"apply", "num"})
    return fact.op == "member"


def _count(variable: Term, term: Term) -> int:
    return int(term is variable) + sum(_count(variable, part) for part in term.args if variable in part.variables)
