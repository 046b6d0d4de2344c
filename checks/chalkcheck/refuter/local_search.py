"""Makes candidates that meet the facts: where one fails, the cells that it depends on are solved for or drawn again."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from math import sqrt
from random import Random

from flint import fmpq

from ..terms import REAL, Term, Trait, beta, fresh, having, subterms
from . import numbers
from .candidate import Candidate, Cell, Cells
from .constraints import Constraints
from .evaluator import value_in
from .failures import NoValue, Postponed
from .gaps import Gap, gaps
from .linearisation import MOST_UNKNOWNS, Linearisation
from .model import Meter
from .numbers import Number, divide, floor, from_fraction, is_rational, rough, tidy
from .sampler import Sampler, from_float
from .unknowns import label_of

_CONTINUOUS = ("real", "mass")


class LocalSearch:
    def __init__(self, constraints: Constraints, claim: Term, may_use_solver: bool) -> None:
        self.constraints, self.may_use_solver = constraints, may_use_solver
        self.random, self.meter = Random(0), Meter()
        parts = [part for formula in (*constraints.checks, claim) for part in subterms(formula)]
        self.constants = _constants(parts)
        differentiated = (_function_of(part) for part in parts if part.op in having(Trait.ANALYTIC))
        self.curved = frozenset(constraints.constrained_everywhere).union(*map(_moving_functions, differentiated))
        events = (part.args[1] for part in subterms(claim) if part.op == "prob")
        fixed = {variable for equation in constraints.equations for variable in equation.variables}
        self.thresholds = {label_of(v) for event in events for v in event.variables - fixed if v.type is REAL}
        self._linearisation = Linearisation(self.candidate, constraints.checks, self.random, self.meter)
        self.set_reach(0, 0)

    def set_reach(self, reach: int, span: int) -> None:
        self.sampler = Sampler(self.random, self.constants, reach, span, weighs=self.constraints.weighs)

    def candidate(self, cells: Cells) -> Candidate:
        candidate = Candidate(self.constraints, cells, self.sampler, self.meter, self.curved)
        candidate.may_use_solver = self.may_use_solver
        return candidate

    def meeting_facts(self, cells: Cells, repairs: int) -> tuple[Candidate, list[Term]] | None:
        """A candidate at or near these cells that meets the facts, and the facts that must wait until it is sealed."""
        for _ in range(repairs + 1):
            candidate, postponed = self.candidate(cells), []
            for fact in self.constraints.checks:
                try:
                    if not value_in(candidate, fact):
                        break
                except Postponed:
                    postponed.append(fact)
                except NoValue:
                    break
            else:
                return candidate, postponed
            if repairs:
                cells = self._repaired({**cells, **candidate.cells}, fact)
        return None

    def _repaired(self, cells: Cells, fact: Term) -> Cells:
        probe = self.candidate(cells)
        with suppress(NoValue):
            for place, gap in enumerate(gaps(probe, fact)):
                if not gap.is_met():
                    if moved := self._closed({**cells, **probe.cells}, list(probe.cells), fact, place, gap):
                        return moved
                    if gap.cells and self.random.random() < 0.6:
                        return self.without(cells, gap.cells)
                    break
        return self.without(cells, list(probe.cells))

    def without(self, cells: Cells, suspects: Sequence[Cell]) -> Cells:
        """The cells with some of the suspects left to be drawn again."""
        count = self.random.choice((1, 1, 2, len(suspects)))
        dropped = self.random.sample(suspects, min(count, len(suspects)))
        return {cell: value for cell, value in cells.items() if cell not in dropped}

    def _closed(self, cells: Cells, used: list[Cell], fact: Term, place: int, gap: Gap) -> Cells | None:
        together = gap.relation == "eq" or self.constraints.weighs
        if together and self.random.random() < 0.8 and (solved := self.fitted(cells, used)):
            return solved
        pool = list(gap.cells) if gap.cells and self.random.random() < 0.6 else used
        movable = [cell for cell in pool if cell[1] != "choice"]
        if not movable or (gap.amount == -1 and gap.scale == 1 and gap.relation == "ge" and self.random.random() < 0.8):
            return None
        cell = self.random.choice(movable)
        value = self.crossing(cells, cell, gap, self.watcher(fact, place), 1)
        return None if value is None else {**cells, cell: value}

    def watcher(self, formula: Term, place: int) -> Callable[[Cells], Number]:
        """The amount of the formula's gap at this place, as a function of the cells."""

        def amount(cells: Cells) -> Number:
            for index, gap in enumerate(gaps(self.candidate(cells), formula)):
                if index == place:
                    return gap.amount
            raise NoValue("the comparison is gone")

        return amount

    def crossing(
        self, cells: Cells, cell: Cell, gap: Gap, amount: Callable[[Cells], Number], side: int
    ) -> Number | None:
        """A value for the cell that brings the gap to 0, or just to that `side` of it, by a parabola through three."""
        start, step = cells[cell], self._step(cell, cells[cell], is_rational(gap.amount))
        first, second = (amount({**cells, cell: start + k * step}) for k in (1, 2))
        curve = divide(second - 2 * first + gap.amount, 2)
        slope = first - gap.amount - curve
        if gap.relation == "eq":
            roots = _rational_roots(curve, slope, gap.amount)
            return self._suited(cell, start + step * self.random.choice(roots)) if roots else None
        on_the_line = (gap.relation == "ge") == (side > 0)
        if on_the_line and cell[1] in _CONTINUOUS and self.random.random() < 0.7:
            roots = _rational_roots(curve, slope, gap.amount)
            if roots:
                return tidy(start + step * min(roots, key=abs))
        a, b, c = (side * rough(part) for part in (curve, slope, gap.amount))
        if abs(a) <= 1e-12 * abs(b) or (a > 0 and b * b < 4 * a * c):
            distance = -c / b if b else 0.0
        elif b * b < 4 * a * c:
            distance = -b / (2 * a)  # it never crosses: go to where it comes closest
        else:
            distance = min(((-b + s * sqrt(b * b - 4 * a * c)) / (2 * a) for s in (1, -1)), key=abs)
        move = (distance or (1.0 if b > 0 else -1.0)) * rough(step) * self.random.choice((1, 1.02, 1.2, 2))
        if not abs(move) < 1e100:
            return None
        if cell[1] not in _CONTINUOUS:
            return start + (int(move) + (1 if move > 0 else -1))
        return from_float(rough(start) + move, self.random.choice((2, 3, 5)))

    def _step(self, cell: Cell, value: Number, exact: bool) -> Number:
        if cell[1] == "mass":
            return -fmpq(value) / 4 if value else fmpq(1, 100)
        if cell[1] != "real":
            return 1
        return (fmpq(value) if value else fmpq(1)) / (self.random.choice((4, -4)) if exact else -32)

    def _suited(self, cell: Cell, value: Number) -> Number:
        return tidy(value) if cell[1] in _CONTINUOUS else floor(value)

    def fitted(
        self, cells: Cells, used: Iterable[Cell], claim: Term | None = None, kept: Cell | None = None
    ) -> Cells | None:
        """Solves for the masses, or for the numbers of a few variables: the facts may be linear in those alone."""
        movable = [cell for cell in used if cell[1] in _CONTINUOUS]
        unknowns = [cell for cell in cells if cell[1] == "mass"]
        if not unknowns or self.random.random() < (0.2 if self.constraints.weighs else 0.5):
            owners = list(dict.fromkeys(cell[0][0] for cell in movable if cell[1] == "real"))
            chosen = self.random.sample(
                owners, min(len(owners), self.random.choice((1, 2, 9, 9) if claim else (1, 1, 2, 9)))
            )
            unknowns = [cell for cell in cells if cell[1] == "real" and cell[0][0] in chosen] or unknowns
        unknowns = [cell for cell in unknowns if cell != kept]
        self.random.shuffle(unknowns)
        return self._linearisation.fitted(cells, unknowns[:MOST_UNKNOWNS], claim) if unknowns else None

    def grown(self, cells: Cells) -> Cells | None:
        """The same model with one size larger, and often with zeros in the new places."""
        sizes = [cell for cell in cells if cell[1] in ("integer", "size") and cell[0][0] != "Ω"]
        if not sizes:
            return None
        cells = {**cells, (cell := self.random.choice(sizes)): cells[cell] + 1}
        sampler = self.sampler.of_zeros() if self.random.random() < 0.5 else self.sampler
        return {**cells, **self._used_by_equations(cells, sampler)}

    def rethresholded(self, cells: Cells) -> Cells | None:
        """A tail bound is tightest where its threshold is a value, or a deviation, that occurs. No slope shows it."""
        reals = [cell for cell in cells if cell[1] == "real"]
        movable = [cell for cell in reals if cell[0][0] in self.thresholds]
        values = [cells[cell] for cell in cells if cell[1] in _CONTINUOUS and cell not in movable]
        marks = sorted({tidy(abs(a - b)) for a in values[:8] for b in (0, 1, *values[:8])} - {0})
        return {**cells, self.random.choice(movable): self.random.choice(marks)} if movable and marks else None

    def loosened(self, cells: Cells) -> Cells:
        """Only what the equations need, so that the rest is drawn again."""
        return self._used_by_equations(cells, self.sampler)

    def _used_by_equations(self, cells: Cells, sampler: Sampler) -> Cells:
        candidate = Candidate(self.constraints, cells, sampler, self.meter, self.curved)
        for equation in self.constraints.equations:
            with suppress(Postponed):
                value_in(candidate, equation)
        return candidate.cells

    def across(self, cells: Cells) -> Cells | None:
        """A line through a rational point of a quadric meets it again in a rational point."""
        reals = [cell for cell in cells if cell[1] == "real"]
        pushed = self.random.sample(reals, min(len(reals), 3))
        start = {**cells, **{cell: cells[cell] + self.random.choice((1, -1, 2, -2)) for cell in pushed}}
        end = self._linearisation.fitted(start, reals[:MOST_UNKNOWNS], linear=True)
        if end is None:
            return None

        def along(distance: Number) -> Cells:
            return {**end, **{cell: tidy(cells[cell] + distance * (end[cell] - cells[cell])) for cell in reals}}

        for fact in self.constraints.equations:
            for place, gap in enumerate(gaps(self.candidate(end), fact)):
                if gap.relation == "eq" and not gap.is_met():
                    curve = divide(self.watcher(fact, place)(along(2)), 2) - gap.amount
                    return along(1 - divide(gap.amount, curve)) if is_rational(curve) and curve else None
        return end


def _rational_roots(a: Number, b: Number, c: Number) -> list[Number]:
    if not all(map(is_rational, (a, b, c))):
        return []
    if a == 0:
        return [divide(-c, b)] if b else []
    if b * b < 4 * a * c:
        return []
    root = numbers.sqrt(b * b - 4 * a * c)
    return [divide(-b + side * root, 2 * a) for side in (1, -1)] if is_rational(root) else []


def _function_of(term: Term) -> Term:
    return next(arg for arg in term.args if arg.type.kind == "fun" and arg.type.args[1] is REAL)


def _moving_functions(function: Term) -> set[Term]:
    """The unknown functions whose slopes the function's own slope depends on."""
    point = fresh(function.type.args[0])
    calls = (part for part in subterms(beta(function, point)) if part.op == "apply" and point in part.args[1].variables)
    return {variable for call in calls for variable in call.args[0].variables}


def _constants(parts: Sequence[Term]) -> list[Number]:
    found = []
    for part in parts:
        if part.op == "div" and part.args[0].op == part.args[1].op == "num" and part.args[1].value:
            found.append(part.args[0].value / part.args[1].value)
        else:
            found += [arg.value for arg in part.args if arg.op == "num"]
    return [from_fraction(value) for value in dict.fromkeys(found)]
