"""The search: take the goal apart, then gather lemmas in rounds, cheap ones first, until the solver can finish."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, count
from math import inf

from ..kernel import Theorem, assume, discharge, generalise, normal, solve, unfold
from ..kernel.errors import TooLarge
from ..kernel.solver import Session
from ..terms import (
    FALSE,
    ONE,
    TRUE,
    Term,
    Trait,
    Type,
    beta,
    conjunction,
    conjuncts,
    having,
    substitute,
    subterms,
    unnamed,
    var,
)
from . import citing, definitions, equalities, quantifiers
from .choosing import with_choices
from .methods import Hopeless, attempt, methods, offered, says
from .pool import Pool, is_non_linear, parts_of
from .rules import RuleClause

ROUNDS = {0: 0, 1: 3, 2: 4, 3: 5}
SHARE = {0: 150, 1: 900, 2: 3000, 3: 10_000}  # of the budget, for one side goal
MOST_DEPTH = 7
# What is written out over numerals can be far beyond the solver, and its size is not counted as work.
MOST_PIECES = 64
MOST_TOTALS = 250
_TOTALS = having(Trait.LINEAR)


class OutOfWork(Exception):
    """The budget, of a side goal or of the whole search, is spent."""


class Search:
    """Work is counted in lemmas and solver calls, never in time, so that every run gives the same answer."""

    def __init__(self, budget: int, lemmas: Sequence[Theorem], hints: Sequence[str], solver_share: int = 100) -> None:
        self.left, self.lemmas, self.hints = budget, lemmas, " ".join(hints).lower()
        self.surface: dict[Term, None] = {}  # subterms as the text has them: vectors are lost on unfolding
        self.depth = 0
        self.inducting = False
        self.citing: dict[RuleClause, int | None] = {}  # those whose conditions are being checked, with the goal's size
        self._serial = count()
        self._solver_share = solver_share
        self._non_linear = 30 + budget // 100  # failures left to the non-linear solver, each worth many linear ones
        self.session = Session()
        self._unsolved: dict[Term, list[tuple[frozenset[Term], int, bool]]] = defaultdict(list)
        self.explicit: dict[Theorem, Theorem | None] = {}  # see `probability.memberships`
        self._open: list[Term] = []  # the side goals under way
        # The levels at which a goal has failed, each with the budget if that is what stopped it.
        self._failed: dict[tuple[Term, frozenset[Theorem]], list[tuple[int, float]]] = defaultdict(list)

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise OutOfWork

    def fresh(self, type: Type) -> Term:
        return var(f"#p{next(self._serial)}", type)

    def solve(
        self, goal: Term, premises: Sequence[Theorem | None], work: int = 100_000, *, linear: bool = False
    ) -> Theorem | None:
        given = [premise for premise in premises if premise]
        if result := solve(goal, given, 0):
            return result
        self.spend(10 + len(given) // 3)
        work = work * self._solver_share // 100
        result = self.ask(goal, given, work, linear=linear or self._non_linear <= 0)
        if not (result or linear) and any(map(is_non_linear, (goal, *(premise.conclusion for premise in given)))):
            self._non_linear -= 1
        return result

    def ask(self, goal: Term, premises: Sequence[Theorem], work: int, *, linear: bool) -> Theorem | None:
        """The solver's answer, unless it has failed on this goal with these premises and no less effort."""
        formulas = frozenset(normal(premise.conclusion) for premise in premises)
        failures = self._unsolved[normal(goal)]
        if any(formulas == tried and work <= spent and linear >= was_linear for tried, spent, was_linear in failures):
            return None
        result = solve(goal, premises, work, linear=linear, session=self.session)
        if not result:
            failures.append((formulas, work, linear))
        return result

    def prove(
        self, goal: Term, facts: Sequence[Theorem], level: int, focus: Sequence[Term] = (), *, share: int = 0
    ) -> Theorem | None:
        """`focus` names the facts that the goal probably needs. `share` is a budget other than the usual one."""
        key = normal(goal), frozenset(facts)
        kept = max(self.left - (share or SHARE[level] * (2 if self.depth == 1 else 1)), 0) if self.depth or share else 0
        given = self.left - kept
        is_repeat = any(level <= tried and given <= 3 * spent for tried, spent in self._failed[key])
        if self.depth >= MOST_DEPTH or is_repeat or key[0] in self._open:
            return solve(goal, facts, 0)
        self.left = given
        self.depth += 1
        self._open.append(key[0] if self.depth > 1 else TRUE)
        try:
            with suppress(OutOfWork, TooLarge, Hopeless):
                if result := self._take_apart(goal, [piece for fact in facts for piece in _pieces(fact)], level, focus):
                    return result
        finally:
            self.left += kept
            self.depth -= 1
            self._open.pop()
        self._failed[key].append((level, given if self.left < kept else inf))
        self.spend(0)
        return None

    def again(self, goal: Term, facts: Sequence[Theorem], level: int, focus: Sequence[Term]) -> Theorem | None:
        """The goal that is under way, with more facts. Nothing else is tried on it afterwards."""
        if theorem := self._take_apart(goal, [piece for fact in facts for piece in _pieces(fact)], level, focus):
            return theorem
        raise Hopeless

    def in_its_place(self, goal: Term, facts: Sequence[Theorem], level: int, focus: Sequence[Term]) -> Theorem | None:
        """A simpler form of the goal that is under way. It gets half the budget, which is given back if it fails."""
        left = self.left
        self.depth -= 1
        try:
            theorem = self.prove(goal, facts, level, focus, share=left // 2 + 1)
        finally:
            self.depth += 1
        self.left = self.left if theorem else left
        return theorem

    def _take_apart(self, goal: Term, facts: list[Theorem], level: int, focus: Sequence[Term]) -> Theorem | None:
        if result := solve(goal, facts, 0):
            return result
        if result := attempt("statement", self, goal, facts, level, focus):
            return result
        self.surface.update({part: None for part in subterms(goal) if not part.loose})
        form = unnamed(goal)
        if level and (result := citing.witnessed(self, goal, form, facts)):
            return result
        if self.depth == 1 and form.op != "and" and not focus and (result := definitions.folded(self, goal, facts)):
            return result
        is_listed = form.op == "forall" and form.args[0].op in ("range", "listed") and not form.args[0].free
        form = equalities.pointwise(form if form.op in ("and", "implies", "forall") and not is_listed else unfold(form))
        form = equalities.inside_or_outside(form, focus) if self.depth > 1 or focus else form
        parts: list[Theorem | None] = []
        if form.op == "and":
            for part in form.args:
                if not (proved := self._take_apart(part, facts, level, focus)):
                    return None
                parts.append(proved)
                facts = [*facts, *_pieces(proved)]
        elif form.op == "forall":
            if level and (result := attempt("universal", self, goal, facts, level, focus)):
                return result
            point = self.fresh(form.args[0].type.args[0])
            member = assume(form.args[0](point))
            known = [piece for fact in quantifiers.at_member(self, facts, member) for piece in _pieces(fact)]
            proved = self._suppose(member.conclusion, beta(form.args[1], point), [*facts, *known], level, focus)
            parts.append(proved and generalise(proved, point))
        elif form.op == "implies":
            parts.append(self._suppose(form.args[0], form.args[1], facts, level, focus))
        elif form.op == "not" and form.args[0].op == "and":
            *given, last = form.args[0].args
            parts.append(self._suppose(conjunction(given), unfold(~last), facts, level, focus))
        else:
            return self._attack(goal, facts, level, focus)
        return self.solve(goal, [*parts, *equalities.extensionality(goal)]) if all(parts) else None

    def _suppose(
        self, given: Term, goal: Term, facts: list[Theorem], level: int, focus: Sequence[Term]
    ) -> Theorem | None:
        known = [*facts, *_pieces(assume(given))]

        def with_names(chosen: Sequence[Theorem]) -> Theorem | None:
            named = [piece for fact in chosen for piece in _pieces(fact)]
            return self._take_apart(goal, [*known, *named], level, [*focus, given])

        has_object = any(part.op == "exists" for part in conjuncts(given))
        proved = with_choices(self, goal, known, with_names) if has_object else with_names(())
        return proved and discharge(proved, given)

    def _attack(self, goal: Term, facts: list[Theorem], level: int, focus: Sequence[Term]) -> Theorem | None:
        if sum(part.op in _TOTALS for part in parts_of(normal(goal))) > MOST_TOTALS:
            return None
        if level and (result := attempt("atom", self, goal, facts, level, focus)):
            return result
        facts = facts + [piece for fact in offered("facts", self, facts) for piece in _pieces(fact)]
        pool = Pool(self, goal, facts, focus, min(level, 1))
        _gather(pool, "plain")
        if result := pool.close() or (attempt("outright", pool) if level else None):
            return result
        if level:
            _gather(pool, "first", "plain")
        if result := pool.close():
            return result
        known = {normal(fact.conclusion): fact for fact in facts}
        tests = (part for part in parts_of(normal(goal)) if part.op == "ind" and part.args[0].op != "finite")
        if met := [test for test in tests if test.args[0] in known and test not in parts_of(unfold(goal))]:
            if level and (result := attempt("by shape", pool)):  # the written shape is about to be lost
                return result
            proved = self._take_apart(substitute(normal(goal), dict.fromkeys(met, ONE)), facts, level, focus)
            return proved and self.solve(goal, [proved, *(known[part.args[0]] for part in met)])
        if says("is exhausted", goal, facts, level):
            return None
        if level and (rewritten := equalities.eliminate(pool)):
            simpler, others, links = rewritten
            proved = self._take_apart(simpler, [piece for fact in others for piece in _pieces(fact)], level, focus)
            return proved and self.solve(goal, [proved, *links])
        for stage in range(1, level + 1):
            if result := self._stage(Pool(self, goal, facts, focus, stage) if stage > 1 else pool):
                return result
        return None

    def _stage(self, pool: Pool) -> Theorem | None:
        phases = [f"lemmas {level}" for level in range(1, pool.level + 1)]
        _gather(pool, "first", "plain")
        if pool.level < 3 and (result := attempt("by shape", pool)):
            return result
        for round in range(ROUNDS[pool.level]):
            if round == 1 or normal(pool.goal) is FALSE:
                for fact in _related(pool):
                    pool.attend(fact.conclusion)
            _gather(pool, *phases, "plain")
            if result := pool.close() or attempt("round", pool, round):
                return result
        if pool.level > 1 and normal(pool.goal).op == "eq" and (result := pool.equations_only()):
            return result
        return attempt(f"last {pool.level}", pool)


def _gather(pool: Pool, *phases: str) -> None:
    for method in (method for phase in phases for method in methods(phase)):
        if not method.ops or any(term.op in method.ops for term in chain(pool.terms, pool.written)):
            with suppress(TooLarge):
                method.run(pool)


def _related(pool: Pool) -> Iterator[Theorem]:
    """The latest facts that share a variable with the focus; at higher levels, more of them."""
    variables = {term for term in pool.terms if term.op == "var"}
    room = 6 * pool.level + 2
    for fact in reversed(pool.facts):
        formula = normal(fact.conclusion)
        if room and formula.op != "forall" and (not variables or not formula.variables.isdisjoint(variables)):
            room -= formula.size > 12
            yield fact


@lru_cache(maxsize=1 << 12)
def _pieces(fact: Theorem) -> tuple[Theorem, ...]:
    """The conjuncts of a fact, each as it was written."""
    try:
        if normal(fact.conclusion) is TRUE:
            return ()
        form = fact.conclusion if fact.conclusion.op == "and" else unfold(fact.conclusion)
        if form.op != "and":
            return (fact, *offered("piece", fact))
        parts = _conjuncts(form)
        found = [solve(part, [fact]) for part in parts] if len(parts) <= MOST_PIECES else []
    except TooLarge:
        return ()
    return tuple(piece for piece in found if piece and normal(piece.conclusion) is not TRUE)


def _conjuncts(formula: Term) -> list[Term]:
    form = formula if formula.op == "and" else unfold(formula)
    return [piece for part in form.args for piece in _conjuncts(part)] if form.op == "and" else [formula]
