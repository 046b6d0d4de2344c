"""Moves many cells at once to where the facts hold and the claim fails, by linear programs on their tangents.

Probabilities and means are linear in the masses, so there one step is exact, and it leaves few outcomes.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from random import Random

from flint import fmpq

from ..terms import Term, Trait, having, op, subterms
from .candidate import Candidate, Cell, Cells
from .evaluator import value_in
from .failures import Postponed, Undefined
from .gaps import Gap, gaps
from .model import Meter
from .numbers import Number, bits, is_rational, rough, tidy
from .sampler import from_float, rounded
from .simplex import cheapest
from .tangents import Tangent, at_rest

MOST_UNKNOWNS = 24
_STEPS = 4
_MARGINS = (fmpq(1, 10**6), fmpq(1, 1000), fmpq(1, 100), fmpq(1, 10))  # by which a strict inequality is to hold
_LONGEST = 45  # bits of a cell


class Linearisation:
    def __init__(
        self, candidate: Callable[[Cells], Candidate], facts: Sequence[Term], random: Random, meter: Meter
    ) -> None:
        self.candidate, self.facts, self.random, self.meter = candidate, facts, random, meter
        parts = dict.fromkeys(part for fact in facts for part in subterms(fact) if not part.loose)
        spreads = [part for part in parts if part.op in having(Trait.SPREAD)]
        means = dict.fromkeys(op("expect", part.args[0], variable) for part in spreads for variable in part.args[1:])
        self.free_means = [mean for mean in means if mean not in parts]

    def fitted(
        self, cells: Cells, unknowns: Sequence[Cell], claim: Term | None = None, *, linear: bool = False
    ) -> Cells | None:
        """The cells with other values for the unknowns, at which each comparison that depends on them is as wanted.

        With `linear`, comparisons that are not linear in the unknowns are left as they fall.
        """
        luck, by_masses = self.random.random(), any(cell[1] == "mass" for cell in unknowns)
        for step in range(_STEPS + 1):
            candidate = self.candidate(
                {**cells, **{cell: Tangent(cells[cell], {k: 1}) for k, cell in enumerate(unknowns)}}
            )
            wanted = [gap for fact in self.facts for gap in _moving_gaps(candidate, fact)]
            if claim is not None:
                ways = [way for gap in _moving_gaps(candidate, claim) for way in _denials(gap)]
                if not ways:
                    return None
                wanted.append(ways[int(luck * len(ways))])
            wanted += [Gap("ge", mass) for mass in candidate.masses if isinstance(mass, Tangent)]
            if by_masses:  # once the means are fixed, a variance is linear in them
                means = [mean for term in self.free_means if isinstance(mean := value_in(candidate, term), Tangent)]
                wanted += [Gap("eq", mean - rounded(_rational(mean.value), 2)) for mean in means]
            cells = {**cells, **{cell: at_rest(value) for cell, value in candidate.cells.items()}}
            unmet = [gap for gap in wanted if not gap.is_met() and not (linear and gap.amount.degree > 1)]
            if not unmet:
                return cells if step or linear else None
            degree = min(gap.amount.degree for gap in unmet)
            staged = [gap for gap in wanted if gap.amount.degree <= degree]
            values = self._solution(staged, unknowns, cells) if step < _STEPS else None
            if values is None or any(bits(value) > _LONGEST for value in values):
                return None
            cells = {**cells, **dict(zip(unknowns, values, strict=True))}
        return None

    def _solution(self, wanted: Sequence[Gap], unknowns: Sequence[Cell], cells: Cells) -> list[Number] | None:
        """Masses start from 0, so that most stay there. Other cells move up or down, as little as they can."""
        origin = [0 if cell[1] == "mass" else cells[cell] for cell in unknowns]
        moves = [(k, way) for k, cell in enumerate(unknowns) for way in ((1,) if cell[1] == "mass" else (1, -1))]
        rows: dict[tuple[Number, ...], bool] = {}  # whether each is strict
        for gap in wanted:
            slopes = [_rational(gap.amount.slopes.get(k, 0)) for k in range(len(unknowns))]
            shift = sum(slope * (start - cells[c]) for slope, start, c in zip(slopes, origin, unknowns, strict=True))
            row = (*(way * slopes[k] for k, way in moves), _rational(gap.amount.value) + shift)
            rows[row] = rows.get(row, False) or gap.relation == "gt"
            if gap.relation == "eq":
                rows.setdefault(tuple(-entry for entry in row), False)
        self.meter.spend(2 * len(wanted) * len(moves))
        costs = [self.random.randint(1, 9) for _ in moves]
        best = None
        for margin in _MARGINS if any(rows.values()) else _MARGINS[:1]:
            found = cheapest(
                costs, [(*row[:-1], row[-1] - margin * strict) for row, strict in rows.items()], self.meter
            )
            if found is None:
                break
            best = found
        if best is None:
            return None
        for (k, way), distance in zip(moves, best, strict=True):
            origin[k] += way * distance
        return list(map(tidy, origin))


def _moving_gaps(candidate: Candidate, formula: Term) -> Iterator[Gap]:
    with suppress(Undefined, Postponed):
        yield from (gap for gap in gaps(candidate, formula) if isinstance(gap.amount, Tangent))


def _denials(gap: Gap) -> list[Gap]:
    below = Gap("ge" if gap.relation == "gt" else "gt", -gap.amount)
    return [below, Gap("gt", gap.amount)] if gap.relation == "eq" else [below]


def _rational(x: Number) -> Number:
    return x if is_rational(x) else from_float(rough(x), 4)
