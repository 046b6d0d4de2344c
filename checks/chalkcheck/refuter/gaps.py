"""How far each comparison in a formula is from holding. A search steers by this; it decides nothing."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ..terms import REAL, Term, Trait, having, op, unnamed
from .candidate import Candidate, Cell
from .evaluator import Scope, value_in
from .matrices import entries, flattened
from .numbers import Number, is_rational, rough
from .tangents import at_rest
from .values import Matrix, is_listable, members

_RELATIONS = {"le": "ge", "lt": "gt", "eq": "eq"}


class Gap(NamedTuple):
    """The comparison holds when `amount` stands in `relation` to 0: ge, gt or eq."""

    relation: str
    amount: Number
    scale: float = 1.0  # the size of the two sides
    cells: tuple[Cell, ...] = ()  # those that it was the first to use

    def is_met(self) -> bool:
        amount = at_rest(self.amount)
        amount = amount if is_rational(amount) else rough(amount)
        return bool(amount == 0 if self.relation == "eq" else amount > 0 if self.relation == "gt" else amount >= 0)

    def is_nearly_met(self) -> bool:
        if is_rational(self.amount):
            return self.is_met()
        is_tight = self.relation != "gt" and abs(self.amount) < 1e-8 * self.scale + 1e-10
        return bool(is_tight or (self.relation != "eq" and self.amount > 0))

    def slack(self) -> float:
        """From -1 to 1; it does not shrink when both sides do."""
        return rough(self.amount) / self.scale if self.scale else 0.0


def gaps(candidate: Candidate, formula: Term, scope: Scope = None) -> Iterator[Gap]:
    formula, before = unnamed(formula), len(candidate.cells)
    args = formula.args
    candidate.spend(4)

    def between(relation: str, small: Number, large: Number) -> Gap:
        cells = tuple(islice(candidate.cells, before, None)) if len(candidate.cells) > before else ()
        return Gap(relation, large - small, abs(rough(at_rest(small))) + abs(rough(at_rest(large))), cells)

    match formula.op:
        case "and":
            for part in args:
                yield from gaps(candidate, part, scope)
        case "implies" if value_in(candidate, args[0], scope):
            yield from gaps(candidate, args[1], scope)
        case "forall" if args[1].op == "lambda" and is_listable(domain := value_in(candidate, args[0], scope)):
            for point in members(candidate, domain):
                yield from gaps(candidate, args[1].args[0], (point, scope))
        case "eq" if args[0].op == "norm" and args[1].op == "num" and args[1].value > 0:
            yield from gaps(candidate, op("eq", args[0] ** 2, args[1] ** 2), scope)
        case "ge" | "gt":
            yield from gaps(candidate, op("le" if formula.op == "ge" else "lt", args[1], args[0]), scope)
        case "le" | "lt" if args[0].op == "abs":
            inside, bound = value_in(candidate, args[0].args[0], scope), value_in(candidate, args[1], scope)
            yield from (between(_RELATIONS[formula.op], side * inside, bound) for side in (1, -1))
        case "le" | "lt" | "eq" if args[0].type is REAL and args[0] is not args[1]:
            left, right = (value_in(candidate, side, scope) for side in args)
            # A conditional probability is linear in the masses once it is multiplied by that of its condition.
            for side in map(unnamed, args):
                if side.op in having(Trait.CONDITIONAL):
                    chance = value_in(candidate, op("prob", side.args[0], side.args[2]), scope)
                    left, right = left * chance, right * chance
                    yield between("gt", 0, chance)
            yield between(_RELATIONS[formula.op], left, right)
        case "member" if args[1].op.startswith("interval"):
            point, low, high = (value_in(candidate, part, scope) for part in (args[0], *args[1].args))
            yield between("gt" if args[1].op[-2] == "o" else "ge", low, point)
            yield between("gt" if args[1].op[-1] == "o" else "ge", point, high)
        case "mat_eq" | "symmetric":
            values = [value_in(candidate, part, scope) for part in args]
            if formula.op == "symmetric":
                entry = entries(values[0])
                values = [values[0], Matrix(lambda i, j: entry(j, i)), values[1], values[1]]
            first, second = (flattened(candidate, matrix, *values[2:]) for matrix in values[:2])
            yield from (between("eq", *both) for both in zip(first, second, strict=True))
        case _:
            yield between("ge", 0, 1 if value_in(candidate, formula, scope) else -1)
