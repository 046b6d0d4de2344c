"""Induction on an integer that a sum runs up to, or that stands in an exponent."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from ....kernel import Theorem, axiom, generalise, instantiate, normal, unfold
from ....prover.matching import match
from ....prover.pool import Pool
from ....prover.rules import clauses
from ....terms import (
    INTEGERS,
    ONE,
    REAL,
    ZERO,
    Term,
    beta,
    conjunction,
    forall,
    implies,
    lam,
    le,
    num,
    substitute,
    subterms,
)
from ...matrices.methods.words import is_about_matrices

if TYPE_CHECKING:
    from ....prover.search import Search


def _sizes(pool: Pool) -> list[Term]:
    goal = pool.goal if is_about_matrices(pool.goal) else normal(pool.goal)  # no induction on a matrix's size
    totals = (part for part in subterms(goal) if part.op in ("sum", "mat_sum", "prod"))
    limits = [part.args[0] for part in totals if unfold(part.args[0]).op == "range"]
    limits += [part.args[-1] for part in subterms(goal) if part.op in ("pow", "factorial")]
    limits += [goal] if _is_called_for(pool) else []
    found = (part for limit in limits for part in subterms(limit) if part.op == "var" and part.type is REAL)
    return [size for size in dict.fromkeys(found) if pool.holds(INTEGERS(size))][:2]


def _is_called_for(pool: Pool) -> bool:
    """Whether the text says "induction", or gives a sequence of the goal by a recursion."""
    sequences = {variable for variable in pool.goal.variables if variable.type.kind == "fun"}
    about = (fact.conclusion for fact in pool.facts if not fact.conclusion.variables.isdisjoint(sequences))
    return "induction" in pool.search.hints or any(_steps(part) for fact in about for part in subterms(normal(fact)))


def _steps(part: Term) -> bool:
    """Whether this is a sequence at a shifted index, as in a recursion."""
    return part.op == "apply" and part.args[1].op == "add" and part.args[1].loose > 0


def as_announced(search: "Search", goal: Term, facts: Sequence[Theorem], level: int, _: object) -> Theorem | None:
    """A proof by induction leaves its step among the facts, about all values of the size."""
    if not level or "induction" not in search.hints or search.depth > 1 or goal.op in ("and", "forall", "implies"):
        return None
    has_step = any(u.type is REAL for fact in facts for clause in clauses(fact.conclusion) for u in clause.unknowns)
    is_later_link = any(fact.conclusion.args[1:] == goal.args[:1] and fact.conclusion.op == goal.op for fact in facts)
    if not has_step or is_later_link:  # the words are about the chain's first link
        return None
    return search.prove(goal, facts, 0) or on_a_size(Pool(search, goal, facts, (), level))


def on_a_general_claim(search: "Search", goal: Term, facts: Sequence[Theorem], level: int, _: object) -> Theorem | None:
    """The text's inductive hypothesis is about all values of the other symbols, and the goal is one of its cases."""
    if not level or "induction" not in search.hints or search.depth > 1:
        return None
    m = search.fresh(REAL)
    for claim, size in islice(_hypotheses(goal, facts, m), 1):
        pool = Pool(search, goal, facts, (), level)
        start = ONE if pool.holds(le(1, size)) else ZERO
        base = pool.prove(substitute(claim, {m: start}))
        given = conjunction([INTEGERS(m), le(start, m), claim])
        if step := base and pool.prove(forall(m, implies(given, substitute(claim, {m: m + 1})))):
            lemma = axiom("induction", lam(m, claim), start, size)
            premises = [lemma, base, _restated(pool, lemma.conclusion.args[0].args[1], step), *facts]
            general = search.solve(substitute(claim, {m: size}), premises, linear=True)
            return general and pool.prove(goal, [general])
    return None


def _hypotheses(goal: Term, facts: Sequence[Theorem], m: Term) -> Iterator[tuple[Term, Term]]:
    """Each supposition about all values that a fact rests on, with m for its size, and the size that gives the goal."""
    for clause in (clause for fact in reversed(facts) for clause in clauses(fact.conclusion)):
        for condition in (condition for condition in clause.conditions if condition.op == "forall"):
            sizes = [unknown for unknown in clause.unknowns if unknown in condition.variables]
            if [size.type for size in sizes] == [REAL]:
                claim = substitute(condition, {sizes[0]: m})
                laid = (match(own.body, unfold(goal), (m, *own.unknowns), {}) for own in clauses(claim))
                yield from ((claim, binding[m]) for found in laid for binding in found if m in binding)


def on_a_recursion(pool: Pool) -> Theorem | None:
    return on_a_size(pool) if pool.search.depth == 1 and _is_called_for(pool) else None


def on_a_size(pool: Pool) -> Theorem | None:
    """The facts stay about n, and the induction runs over m ≤ n."""
    if pool.search.inducting or pool.search.depth > 1:
        return None
    pool.search.inducting = True
    try:
        return next(filter(None, (_on(pool, size) for size in _sizes(pool))), None)
    finally:
        pool.search.inducting = False


def _on(pool: Pool, size: Term) -> Theorem | None:
    starts = [num(start) for start in (5, 4, 3, 2, 1, 0) if pool.holds(le(start, size))]
    for start in dict.fromkeys([*starts[:1], *starts[-1:]]):
        m = pool.search.fresh(size.type)
        claim = substitute(pool.goal, {size: m})
        base = pool.prove(substitute(pool.goal, {size: start}))
        if not base:
            continue
        given = conjunction([INTEGERS(m), le(start, m), le(m + 1, size), claim])
        if not (
            step := pool.prove(
                forall(m, implies(given, substitute(pool.goal, {size: m + 1}))), level=min(pool.level, 2)
            )
        ):
            return None
        lemma = axiom("induction", lam(m, implies(le(m, size), claim)), start, size)
        premise = lemma.conclusion.args[0].args[1]
        return pool.search.solve(pool.goal, [lemma, base, _restated(pool, premise, step), *pool.facts])
    return None


def _restated(pool: Pool, premise: Term, step: Theorem) -> Theorem | None:
    m = pool.search.fresh(REAL)
    proved = pool.search.solve(implies(INTEGERS(m), beta(premise.args[1], m)), [instantiate(step, m)])
    return proved and generalise(proved, m)
