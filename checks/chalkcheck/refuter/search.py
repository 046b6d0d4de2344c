"""The search for a model of the facts in which a claim is false. It is seeded, and its budget counts work."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import count
from math import inf
from typing import Literal

from ..terms import FALSE, OUTCOME, Term
from .candidate import Candidate, Cell, Cells
from .constraints import constraints_for
from .evaluator import value_in
from .failures import CannotTell, NoValue, Postponed, TooCostly, Undefined
from .gaps import Gap, gaps
from .local_search import LocalSearch
from .numbers import Number, tidy
from .problem import in_order
from .shrinking import complexity, simpler_values

Effort = Literal["quick", "modest", "full"]
Outcome = Literal["true", "false", "undefined"]


@dataclass(frozen=True)
class Budget:
    work: int
    reserve: int  # more work, for when models are scarce
    trial_work: int  # the most that one trial may take
    repairs: int
    climbs: bool  # whether to follow the margin, and to ask z3 about infinite sets


BUDGETS: dict[Effort, Budget] = {
    "quick": Budget(3_000, 0, 2_500, 3, False),
    "modest": Budget(40_000, 0, 15_000, 10, True),
    "full": Budget(300_000, 500_000, 60_000, 10, True),
}
_FIRST_TRIAL_WORK = 300_000  # a claim about particular numbers needs just one trial, which may be long
_SHRINKING_WORK = 40_000
_MODEL_WORK = 150_000  # the most for a mere model of the facts, which is mostly found at once or never
_PLENTY = 60  # of models
_OPENING = ((0, 0), (0, 1), (1, 1), (1, 1), (1, 2), (2, 1), (1, 2), (2, 2))  # (reach, span)
_ROUND = ((1, 1), (2, 2), (3, 1), (2, 1), (3, 2), (2, 3), (4, 1), (3, 4), (4, 2), (5, 1), (3, 8), (5, 3), (2, 40))


class ModelSearch:
    def __init__(self, claim: Term, facts: tuple[Term, ...], effort: Effort) -> None:
        self.claim, self.budget = claim, BUDGETS[effort]
        self.local = LocalSearch(constraints_for(facts), claim, self.budget.climbs)
        self.variables = in_order({*claim.variables, *self.local.constraints.variables})
        if claim is FALSE:
            self.budget = replace(self.budget, work=min(self.budget.work, _MODEL_WORK), reserve=0)
        self.left = self.budget.work
        self.held: set[int] = set()  # a hash of each model in which the claim was true
        self.largest = 0
        self.undefined: Candidate | None = None
        self.cause = ""  # why the claim could not be evaluated, the first time that it could not

    def models(self) -> Iterator[Candidate]:
        """Models of the facts, whatever the claim is in them, from small to large."""
        for trial in count():
            self._start(trial)
            if candidate := self.model_at({}, self.budget.repairs):
                yield candidate
            if self.left <= 0:
                return

    def model_at(self, cells: Cells, repairs: int = 0) -> Candidate | None:
        with self._metered(self.budget.trial_work):
            if met := self.local.meeting_facts(cells, repairs):
                self._outcome(met[0])
                self._complete(met[0])
                return met[0] if self._settled(*met) else None
        return None

    def _start(self, trial: int) -> None:
        self.local.set_reach(*(_OPENING[trial] if trial < len(_OPENING) else _ROUND[trial % len(_ROUND)]))

    def _settled(self, candidate: Candidate, postponed: list[Term]) -> bool:
        candidate.sealed = True
        return all(value_in(candidate, fact) for fact in postponed)

    def again(self, cells: Cells) -> tuple[Outcome | None, Candidate | None]:
        """The trial that gave these cells."""
        with self._metered(_FIRST_TRIAL_WORK):
            return self._trial(cells, 0)
        return None, None

    def run(self, enough: float = inf) -> Candidate | None:
        """A model of the facts in which the claim is false. It stops once the claim has held in `enough` others."""
        stale, reserve = 0, self.budget.reserve
        for trial in count():
            self._start(trial)
            known = len(self.held)
            with self._metered(self.budget.trial_work if self.variables else _FIRST_TRIAL_WORK):
                outcome, candidate = self._trial({}, self.budget.repairs)
                if candidate and outcome == "false":
                    return candidate
                stale = stale + 1 if outcome == "true" and len(self.held) == known else 0
                if (
                    candidate
                    and outcome == "true"
                    and trial >= len(_OPENING)
                    and (found := self._walk(candidate, trial))
                ):
                    return found
                if (
                    candidate
                    and self.budget.climbs
                    and trial > 40
                    and trial % 12 == 0
                    and (found := self._climb(candidate))
                ):
                    return found
            if self.left <= 0 and len(self.held) < _PLENTY:
                self.left, reserve = self.left + reserve, 0
            if self.left <= 0 or not self.variables or stale > 100 or len(self.held) >= enough:
                break
        return None

    @contextmanager
    def _metered(self, allowance: int) -> Iterator[None]:
        self.local.meter.left = allowance
        with suppress(NoValue):
            yield
        self.left -= allowance - self.local.meter.left + 10

    def _trial(self, cells: Cells, repairs: int) -> tuple[Outcome | None, Candidate | None]:
        """What the claim is in a model of the facts made from these cells. None if there is none, or no telling."""
        met = self.local.meeting_facts(cells, repairs)
        if met is None:
            return None, None
        candidate, postponed = met
        outcome = self._outcome(candidate)
        if outcome is None or (outcome == "undefined" and self.undefined):
            return None, None
        if outcome != "true":
            self._complete(candidate)
        if postponed:
            if outcome == "true" and len(self.held) > 2:
                return outcome, candidate  # not worth a proof, so not counted
            if not self._settled(candidate, postponed):
                return None, None
        if outcome == "true":
            self.held.add(hash(tuple(map(str, candidate.cells.values()))))
            sizes = (
                abs(value) for (_, kind), value in candidate.cells.items() if kind == "integer" and abs(value) < 100
            )
            self.largest = max(
                self.largest, *sizes, *(n for sort, n in candidate.sizes.items() if sort is not OUTCOME), 0
            )
        elif outcome == "undefined":
            self.undefined = candidate
        return outcome, candidate

    def _outcome(self, candidate: Candidate) -> Outcome | None:
        try:
            try:
                return "true" if value_in(candidate, self.claim) else "false"
            except Postponed:
                candidate.sealed = True
                return "true" if value_in(candidate, self.claim) else "false"
        except Undefined:
            return "undefined"
        except CannotTell as error:
            if not isinstance(error, TooCostly) and self._holds_to_many_digits(candidate):
                return "true"
            self.cause = self.cause or str(error)
            return None

    def _holds_to_many_digits(self, candidate: Candidate) -> bool:
        """Balls never show two irrationals equal. Close ones count as a test passed, from which nothing is proved."""
        with suppress(NoValue):
            return all(gap.is_nearly_met() for gap in gaps(candidate, self.claim))
        return False

    def _complete(self, candidate: Candidate) -> None:
        for variable in self.variables:
            candidate.value_of(variable)

    def _walk(self, candidate: Candidate, trial: int) -> Candidate | None:
        """Tries models near this one. Where equations make models scarce, that is cheaper than starting afresh."""
        local, constraints = self.local, self.local.constraints
        moves: list[Callable[[Cells], Cells | None]] = []
        if constraints.checks and (trial < 40 or trial % 3 == 0 or local.sampler.wide):
            moves.append(lambda cells: local.fitted(cells, cells, self.claim))
        if constraints.equations and len(self.held) < _PLENTY:
            moves = [*moves, local.grown, *moves, local.loosened, local.across, local.grown, local.loosened]
        if local.thresholds and candidate.sizes.get(OUTCOME, 1) > 1:
            moves += [local.rethresholded] * 3
        for move in moves:
            with suppress(Undefined):
                cells = move(candidate.cells)
                outcome, moved = self._trial(cells, 2) if cells else (None, None)
                if outcome == "false":
                    return moved
                candidate = moved if moved and outcome == "true" else candidate
        return None

    def _margin(self, candidate: Candidate) -> tuple[int, Gap] | None:
        """The claim's inequality that is nearest to failing, with its place."""
        found = [(place, gap) for place, gap in enumerate(gaps(candidate, self.claim)) if gap.relation != "eq"]
        return min(found, key=lambda entry: entry[1].slack(), default=None)

    def _climb(self, candidate: Candidate) -> Candidate | None:
        """Changes one cell at a time, and keeps each change that does not move the claim further from failing."""
        margin = self._margin(candidate)
        for _ in range(40):
            if margin is None or not candidate.cells:
                return None
            with suppress(CannotTell, Undefined):
                outcome, moved = self._trial(self._nudged(candidate.cells, *margin), 3)
                if moved and outcome == "false":
                    return moved
                closer = self._margin(moved) if moved and outcome == "true" else None
                # Where the two sides are equal by chance, every way out looks like a loss.
                if moved and closer and (0 < closer[1].slack() <= margin[1].slack() or margin[1].slack() == 0):
                    candidate, margin = moved, closer
        return None

    def _nudged(self, cells: Cells, place: int, gap: Gap) -> Cells:
        local, random = self.local, self.local.random
        cell, luck = random.choice(list(cells)), random.random()
        value: Number = None
        if cell[1] != "choice" and luck < 0.45:
            with suppress(NoValue):
                value = local.crossing(cells, cell, gap, local.watcher(self.claim, place), -1)
        elif cell[1] in ("integer", "size") and luck < 0.8:
            value = cells[cell] + random.choice((1, -1, cells[cell]))
        elif cell[1] != "choice" and luck < 0.6:
            value = tidy(cells[cell] * 2 * local.sampler.share()) if cell[1] in ("real", "mass") else None
        return local.without(cells, [cell]) if value is None else {**cells, cell: value}

    def _changed(self, cells: Cells, cell: Cell, value: Number) -> tuple[Outcome | None, Candidate | None]:
        """A trial with this value in the cell, and others solved for if the facts need it."""
        constraints, cells = self.local.constraints, {**cells, cell: value}
        outcome, candidate = self._trial(cells, 0)
        if outcome is None and (constraints.equations or constraints.weighs):
            fitted = self.local.fitted(cells, cells, self.claim, cell)
            return self._trial(fitted, 0) if fitted else self._trial(cells, 1)
        return outcome, candidate

    def shrunk(self, candidate: Candidate) -> Candidate:
        """A counterexample that is as simple as changing one cell at a time can make it."""
        self.left, improved = _SHRINKING_WORK, True
        self.local.set_reach(0, 0)
        while improved and self.left > 0:
            improved = False
            for cell in sorted(candidate.cells, key=lambda cell: cell[1] not in ("size", "integer")):
                for value in simpler_values(cell, candidate.cells[cell]) if cell in candidate.cells else ():
                    if self.left <= 0:
                        break
                    outcome, simpler = None, None
                    with self._metered(self.budget.trial_work * 2):
                        outcome, simpler = self._changed(candidate.cells, cell, value)
                    if simpler and outcome == "false" and complexity(simpler.cells) < complexity(candidate.cells):
                        candidate, improved = simpler, True
                        break
        return candidate
