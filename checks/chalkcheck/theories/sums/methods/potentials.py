"""A potential: a quantity that a fact compares from each step to the next. Added up, only its two ends are left."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache, reduce
from itertools import islice, permutations
from typing import TYPE_CHECKING, NamedTuple

from ....kernel import Theorem, instantiate, normal
from ....kernel.sums import BoundIndex
from ....prover.matching import match
from ....prover.pool import Pool, parts_of
from ....prover.reasons import quantities
from ....prover.rules import RuleClause, clauses
from ....terms import ONE, OUTCOME, REAL, TRUE, ZERO, Term, eq, lam, le, op, substitute, subterms, unnamed
from .closed_forms import telescoping
from .networks import lift

if TYPE_CHECKING:
    from ....prover.search import Search

MOST_TRIES, MOST_WORK = 2, 500


class _Step(NamedTuple):
    """The clause says that 0 ≤ rest(t) + potential(t) - potential(t + 1)."""

    clause: RuleClause
    potential: Term
    rest: Term
    moving: tuple[Term, ...]  # the quantities of the potential

    def at(self, term: Term, time: Term) -> Term:
        return substitute(term, {self.clause.unknowns[0]: time})


@lru_cache(maxsize=1 << 10)
def _step(clause: RuleClause) -> _Step | None:
    if [one.type for one in clause.unknowns] != [REAL] or clause.written.op not in ("le", "ge"):
        return None
    (time,), (small, large) = clause.unknowns, clause.written.args[:: 1 if clause.written.op == "le" else -1]
    slack = large - small
    own = {normal(part): part for part in _summands(slack) if time in part.variables}
    pairs = {now: own[later] for now in own.values() if (later := normal(substitute(now, {time: time + 1}))) in own}
    rest = substitute(slack, dict.fromkeys([*pairs, *pairs.values()], ZERO))
    potential = op("add", 0, *(_weight(slack, now, [*pairs, *pairs.values()]) * now for now in pairs))
    is_exact = pairs and normal(rest + potential - substitute(potential, {time: time + 1}) - slack) is ZERO
    return _Step(clause, potential, rest, tuple(pairs)) if is_exact else None


def _summands(term: Term) -> Iterator[Term]:
    """Its quantities, without those that stand only inside a power."""
    found = list(quantities([term]))
    inner = set(quantities(part.args[0] for part in found if part.op == "pow"))
    return (part for part in found if part not in inner)


def _weight(term: Term, quantity: Term, others: Sequence[Term]) -> Term:
    nothing = dict.fromkeys(others, ZERO)
    return normal(substitute(term, {**nothing, quantity: ONE}) - substitute(term, nothing))


def added_up(search: Search, goal: Term, facts: Sequence[Theorem], level: int, _: object) -> Theorem | None:
    if search.depth > 2 or unnamed(goal).op not in ("le", "ge", "lt", "gt"):
        return None
    steps = (_step(clause) for fact in reversed(facts) for clause in clauses(fact.conclusion))
    tries = ((step, span) for step in filter(None, steps) for span in _spans(goal, step))
    proofs = (_over(Pool(search, TRUE, facts, (), 1), goal, step, *span) for step, span in islice(tries, MOST_TRIES))
    return next(filter(None, proofs), None)


def _spans(goal: Term, step: _Step) -> Iterator[tuple[Term, Term]]:
    """The first and the last step: those of a sum in the goal, or between the times at which it has the potential."""
    parts, (time,) = list(subterms(goal)), step.clause.unknowns
    sums = [part for part in parts if part.op == "sum" and part.args[0].op == "range" and not part.loose]
    for domain in dict.fromkeys(total.args[0] for total in sums):
        summed = parts_of(normal(op("sum", domain, lam(time, step.rest))))
        if any(
            part.op == "sum" and part.args[1].args[0] is not ONE and part in parts_of(normal(goal)) for part in summed
        ):
            yield domain.args[0], domain.args[1]
    laid = (
        match(one, part, [time], {}) for one in step.moving for part in parts if part.op == one.op and not part.loose
    )
    times = list(dict.fromkeys(binding[time] for found in laid for binding in found))
    pairs = list(permutations(times, 2)) or [(start, end) for end in times for start in (ONE, ZERO) if end.variables]
    yield from ((start, end - 1) for start, end in pairs if not sums)


def _lacks(goal: Term, wanted: Sequence[Term]) -> bool:
    return {normal(part) for part in quantities([goal])}.isdisjoint(map(normal, wanted))


def _over(pool: Pool, goal: Term, step: _Step, first: Term, last: Term) -> Theorem | None:
    search, binder = pool.search, BoundIndex("sum", op("range", first, last), pool.search.fresh(REAL))
    plain = Pool(search, TRUE, [fact for fact in pool.facts if not _is_general(fact)], (), 1)
    rest, now, later = (step.at(step.rest, binder.index), *(step.at(step.potential, binder.index + k) for k in (0, 1)))
    start, end = step.at(step.potential, first), step.at(step.potential, last + 1)
    collapse = reduce(instantiate, (lam(binder.index, now), first, last), telescoping())
    collapsed = plain.prove(eq(binder.around(later - now), end - start), [collapse], level=0)
    summed = collapsed and lift(
        pool, [binder], rest + now - later, pointwise=step.at(step.clause.written, binder.index)
    )
    if not summed:
        return None
    gain, known = binder.around(rest), [collapsed, summed]
    is_between = not _lacks(goal, [step.at(one, first) for one in step.moving]) and first.variables
    if is_between and (loss := lift(plain, [binder], -rest)):
        gain, known = ZERO, [*known, loss]
    if _lacks(goal, [step.at(one, last + 1) for one in step.moving]) and (sign := plain.prove(le(0, end))):
        end, known = ZERO, [*known, sign]
    bound = search.solve(le(end, gain + start), known, linear=True)
    return bound and search.prove(goal, [*plain.facts, bound], 1, [bound.conclusion], share=MOST_WORK)


def _is_general(fact: Theorem) -> bool:
    return any(one.type is not OUTCOME for clause in clauses(fact.conclusion) for one in clause.unknowns)
