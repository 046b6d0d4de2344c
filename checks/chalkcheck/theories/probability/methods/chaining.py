"""A bound on a probability, in two stages: chain what is known until no expectation is left, then do the algebra."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from ....kernel import normal, polynomial
from ....prover.pool import Pool, parts_of
from ....terms import Term, le, substitute, subterms

LONGEST_CHAIN = 4


def chained(pool: Pool) -> None:
    """Only where the algebra has exponentials or powers, which need a search of their own."""
    goal = normal(pool.goal)
    if goal.op != "le" or not _is_random(goal):
        return
    known = [formula for formula in pool.known if formula.op in ("le", "eq") and _is_random(formula)]
    for gap in islice(filter(_is_curved, _weakened(goal.args[0], known, LONGEST_CHAIN)), 2):
        pool.conjecture(le(gap, 0), partial(pool.prove, le(gap, 0)), quiet=True)


def _is_random(term: Term) -> bool:
    return any(part.op == "expect" for part in subterms(term))


def _is_curved(term: Term) -> bool:
    return any(part.op in ("exp", "pow") for part in parts_of(term))


def _weakened(gap: Term, known: Sequence[Term], links: int) -> Iterator[Term]:
    """Upper bounds of the gap without expectations."""
    random = [monomial for monomial in polynomial(gap) if any(map(_is_random, monomial))]
    if not random:
        yield gap
    elif links and len(random) == len(random[0]) == 1:
        (atom,), is_rising = random[0], polynomial(gap)[random[0]] > 0
        for formula in known:
            slope = polynomial(formula.args[0]).get((atom,))
            if slope and (formula.op == "eq" or (slope > 0) == is_rising):
                bound = normal(atom - formula.args[0] / slope)
                others = [other for other in known if other is not formula]
                yield from _weakened(normal(substitute(gap, {atom: bound})), others, links - 1)
