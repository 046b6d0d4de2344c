"""A line that solves or rearranges an earlier one, or sets an earlier expression's derivative to zero."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from .edits import Mended
from .expressions import ZERO, Expr, added, derivative, negated, related, written
from .model import EvaluationBudget, Roles, Valuation
from .rules import rule
from .trials import Trial

_MARKS = re.compile(r"\\(?:hat|tilde|bar)\{(.*)\}|(.*?)\^\*|(.*?)_\{\\mathrm.*")
_SECANTS = 25


def _unknowns_like(side: Expr, row: Expr) -> list[Expr]:
    """The `\\theta` of the row, where the line is about `\\theta`, `\\hat\\theta`, `\\theta^*` or `\\theta_{t+1}`."""
    stem = side.name.rstrip("_^")
    found = _MARKS.fullmatch(stem)
    stem = next(filter(None, found.groups())) if found else stem
    atoms = [part for part in row.meant if part.op == "atom" and not part.shown]
    same = [
        one for one in atoms if one.key == side.key or (one.name == side.name and one.label == side.label == one.name)
    ]
    alike = [one for one in atoms if one.name.rstrip("_^") == stem and len(one.hidden) <= len(side.hidden)]
    alike = [
        one for one in alike if not one.hidden or one.name != side.name and one.hidden[0].key == side.hidden[0].key
    ]
    return [replace(one, args=side.args) if one.args else one for one in (same or alike)[:1]]


def solutions(
    line: Expr, rows: Sequence[Expr], objectives: Sequence[Expr], budget: EvaluationBudget
) -> Iterator[Trial]:
    """`x = …`, put back into an equation, or into the derivative of an objective."""
    side, value = line.args[0].bare, line.args[1]
    is_squared = side.op == "pow" and side.args[1].name == "2.0"
    side = side.args[0].bare if is_squared else side
    if side.op != "atom" or side.shown:
        return
    for row in (*rows, *objectives):
        for unknown in _unknowns_like(side, row):
            is_row = row.op == "relation"
            is_marked = unknown.key != side.key or len(value.unknowns) > 1  # and so no mere choice, as 1/(2L) is
            equation = row if is_row else related(derivative(row, unknown), "=", ZERO)
            others = equation.unknowns.keys() - {unknown.label}
            is_rival = is_row and any(one.bare.key in (unknown.key, side.key) for one in row.args)
            if is_rival or not value.unknowns.keys() <= others or not (is_row or is_marked):
                continue

            def put_back(mended: Expr, unknown: Expr = unknown, equation: Expr = equation) -> Expr | None:
                found = written("function", "§", mended.args[1], name="sqrt") if is_squared else mended.args[1]
                solved = rule(unknown, found)
                return solved.apply(equation) if solved and mended.args[0] is line.args[0] else None

            if put_back(line) and not Trial(equation, budget).holds():
                yield Trial(line, budget, partial(_is_a_value, line), put_back)


def _is_a_value(line: Expr, mended: Mended) -> bool:
    """A bare number may well belong to another equation, or be another root."""
    return bool(line.args[1].unknowns) and line.unknowns.keys() <= mended.relation.unknowns.keys() and line.size > 2


def stationary(line: Expr, objectives: Sequence[Expr], budget: EvaluationBudget) -> Iterator[Trial]:
    """`… = 0`, where the left side is the derivative of an objective in one of its letters."""
    left, right = line.args
    letters = {part.key: part for part in left.meant if part.op == "atom" and not part.shown}
    for objective in objectives if right.key == ZERO.key and left.size > 2 and not left.has("derivative") else ():
        for variable in letters.values() if left.unknowns.keys() <= objective.unknowns.keys() else ():
            slope = derivative(objective, variable)

            def claim_of(mended: Expr, slope: Expr = slope) -> Expr:
                return related(mended.args[0], "=", slope)

            yield Trial(line, budget, partial(_is_within, line), claim_of)


def _is_within(line: Expr, mended: Mended) -> bool:
    """An equation with 0 may be multiplied through, so only an edit of one term among several counts."""
    before, after = (set(_summands(one.args[0])) for one in (line, mended.relation))
    return bool(before & after) and line.unknowns.keys() <= mended.relation.unknowns.keys()


def _summands(expr: Expr) -> Iterator[Expr]:
    return (arg for part in expr.parts if part.op == "add" for arg in part.args)


@dataclass(frozen=True)
class Crossing:
    """Where the sides of a row are equal, reached by changing one of its unknowns."""

    row: Expr
    unknown: Expr

    def __call__(self, model: Valuation) -> Valuation | None:
        gap = added([self.row.args[0], negated(self.row.args[1])])
        if (x := model.value(self.unknown)) is None or (y := model.value(gap)) is None:
            return None
        cell, step = model.cell_of(self.unknown), x / 20
        for _ in range(_SECANTS):
            moved = model.where(cell, x + step)
            if (new := moved.value(gap)) is None:
                step /= 3
            elif abs(new) < 1e-11:
                return moved if 1e-4 < abs(x + step) < 1e4 else None
            elif new == y:
                return None
            else:
                x, y, step = x + step, new, -new * step / (new - y)
        return None

    def inside(self, model: Valuation) -> Valuation | None:
        """A little way off the boundary, where the row's inequality is strict."""
        cell, x = model.cell_of(self.unknown), model.value(self.unknown) or 0
        near = (model.where(cell, x * factor) for factor in (1.01, 0.99))
        return next((one for one in near if one.value(self.row)), None)


def _boundaries(row: Expr, line: Expr, budget: EvaluationBudget) -> Iterator[Crossing]:
    """The unknown that stands least often is the likeliest to have one solution. It is no count, and no function."""
    roles = Roles([row, line])
    bound = {part.args[1].key for part in row.parts if part.op in ("sum", "prod")}
    atoms = (part for part in row.meant if part.op in ("atom", "opaque") and part.name not in roles.counts)
    free = {one.key: one for one in atoms if bound.isdisjoint(part.key for part in one.parts) or not bound}
    free = free or {one.key: one for one in row.meant if one.op == "atom" and one.hidden}
    for unknown in sorted(free.values(), key=lambda one: (row.unknowns[one.label], one.size))[:2]:
        yield Crossing(row, unknown)


def rearrangements(line: Expr, rows: Sequence[Expr], budget: EvaluationBudget, *, is_drawn: bool) -> Iterator[Trial]:
    """The line holds wherever the row does."""
    for row in rows:
        own, theirs = line.unknowns.keys(), row.unknowns.keys()
        if (
            (len(own & theirs) > 1 or (row.has("sum") and own > theirs))
            and (own <= theirs or theirs <= own)
            and not Trial(row, budget).holds()
        ):
            for boundary in _boundaries(row, line, budget):
                admits = (
                    partial(_is_moved, line, row, budget)
                    if (is_drawn and own <= theirs) or (own > theirs and row.size > 2)
                    else None
                )
                trial = Trial(line, budget, admits, meet=boundary, premises=[row])
                if trial.models(1):
                    yield trial
                    break


def _is_moved(line: Expr, row: Expr, budget: EvaluationBudget, mended: Mended) -> bool:
    """A row that the edit merely copies is as likely to be the other half of a system. And a row may have two roots."""
    is_copy = {side.key for side in mended.relation.args} == {side.key for side in row.args}
    is_rival = any(side.bare.op in ("atom", "opaque") and side.key == row.args[0].key for side in line.args)
    if is_copy or is_rival or not line.unknowns.keys() <= mended.relation.unknowns.keys():
        return False
    if mended.relation.args[0].key == mended.relation.args[1].key:
        return False
    back = (Trial(row, budget, meet=one, premises=[line]) for one in _boundaries(line, row, budget))
    return not any(trial.holds() for trial in back)
