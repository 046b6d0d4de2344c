"""Which facts bear on a step. A step is given a bounded number of them, so time grows with the text and no faster."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from ...terms import Term, subterms
from .premises import Premise

_RECENCY = 0.7  # how much of its bonus a claim keeps with each later one


def tied_to(variables: Iterable[Term], premises: Sequence[Premise]) -> list[Premise]:
    """The premises that shared symbols link to the variables, the nearest and then the latest first."""
    reached, rest = set(variables), list(reversed(premises))
    tied: list[Premise] = []
    while near := [premise for premise in rest if not reached.isdisjoint(premise.term.variables)]:
        rest = [premise for premise in rest if reached.isdisjoint(premise.term.variables)]
        reached.update(*(premise.term.variables for premise in near))
        tied += near
    return tied + [premise for premise in rest if not premise.term.variables]


def independent_groups(formulas: Iterable[Term]) -> list[tuple[Term, ...]]:
    """The formulas, in their order, in groups that have no symbol in common."""
    leader: dict[Term, Term] = {}

    def find(term: Term) -> Term:
        while (above := leader.setdefault(term, term)) is not term:
            leader[term] = leader[above]
            term = above
        return term

    distinct = list(dict.fromkeys(formulas))
    for formula in distinct:
        for variable in formula.variables:
            leader[find(formula)] = find(variable)
    groups = defaultdict(list)
    for formula in distinct:
        groups[find(formula)].append(formula)
    return [tuple(group) for group in groups.values()]


def by_relevance(claim: Term, earlier: Sequence[Premise]) -> list[Premise]:
    """Earlier claims, the likeliest to help first: those that share rare parts with the claim, and the latest."""
    wanted = _features(claim)
    shared = [wanted & _features(premise.term) for premise in earlier]
    frequency = Counter(feature for features in shared for feature in features)
    # Whole numbers, so that the order in which a set is added up cannot matter.
    scores = [sum(1000 // frequency[feature] for feature in features) for features in shared]
    best = max(scores, default=0) or 1

    def merit(position: int) -> float:
        return scores[position] / best + _RECENCY ** (len(earlier) - 1 - position)

    return [earlier[position] for position in sorted(range(len(earlier)), key=merit, reverse=True)]


@lru_cache(maxsize=4096)
def _features(formula: Term) -> frozenset[object]:
    """Its closed parts, and the outlines of all parts, which a general fact shares with its instances."""
    parts = [part for part in subterms(formula) if part.op not in ("num", "bound", "universe")]
    outlines = [(part.op, *(arg.op for arg in part.args if arg.args)) for part in parts if part.args]
    return frozenset([*(part for part in parts if not part.loose), *outlines])
