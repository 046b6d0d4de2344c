"""Runs the evaluator on every point of an infinite set at once.

The point is a z3 unknown. Whenever the evaluator asks for a sign, the run takes one possible answer, and the others are
left for later runs. What z3 cannot express (exp, log) becomes a new unknown with a few true bounds: that admits more
points than there are, so "true on every run" is certain and nothing else is.
"""

from __future__ import annotations

import gc
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any
from weakref import WeakSet

import z3
from flint import arb

from ..terms import MATRIX, REAL, Type
from .failures import CannotTell, Undefined
from .model import Model, Value
from .numbers import Extended, Number, ends, is_rational, whole
from .values import Matrix, everything, is_finite_type

# z3 ignores its resource limit on large nonlinear problems, so it is only ever given small ones.
_MAX_DEGREE, _MAX_UNKNOWNS, _MAX_RUNS, _RESOURCE_LIMIT = 4, 12, 150, 40_000
_QUERY_WORK = 400
_MAX_LINGERING = 3
_CONTEXTS: WeakSet[Any] = WeakSet()  # those since the last collection


class Exploration:
    """One run: `script` holds the choices to repeat, and `later` gains the scripts of the branches not taken."""

    def __init__(self, model: Model, solver: Any, script: Sequence[int], later: list[list[int]]) -> None:
        self.model, self.solver, self.script, self.later = model, solver, script, later
        self.taken: list[int] = []
        self.unknowns = 0

    def unknown(self) -> SymbolicNumber:
        self.unknowns += 1
        if self.unknowns > _MAX_UNKNOWNS:
            raise CannotTell("a statement about infinitely many points has too many unknowns")
        return SymbolicNumber(self, z3.Real(f"x{self.unknowns}", self.solver.ctx), 1)

    def any_value(self, type: Type) -> Value:
        if type is REAL:
            return self.unknown()
        if type is MATRIX:
            entry = cache(lambda i, j: self.unknown())
            return Matrix(lambda i, j: entry(whole(i), whole(j)))
        if type.kind == "pair":
            return tuple(map(self.any_value, type.args))
        if is_finite_type(type):
            options = everything(self.model, type)
            return options[self.choose([z3.BoolVal(True, self.solver.ctx)] * len(options))]
        raise CannotTell("a statement is about all functions or all sets")

    def choose(self, cases: Sequence[Any]) -> int:
        """The index of a case that may hold, out of cases that cover everything."""
        if len(self.taken) < len(self.script):
            choice = self.script[len(self.taken)]
        else:
            self.model.spend(_QUERY_WORK * len(cases))
            possible = [index for index, case in enumerate(cases) if self.solver.check(case) != z3.unsat]
            if not possible:
                raise _Impossible
            choice, *others = possible
            self.later.extend([*self.taken, other] for other in others)
        self.taken.append(choice)
        self.solver.add(cases[choice])
        return choice


class _Impossible(Exception):
    """No point leads down this run."""


class SymbolicNumber(Extended):
    def __init__(self, run: Exploration, formula: Any, degree: int) -> None:
        if degree > _MAX_DEGREE:
            raise CannotTell("a statement about infinitely many points has too high a degree")
        run.model.spend(30)
        self.run, self.formula, self.degree = run, formula, degree

    def _lift(self, other: Number) -> SymbolicNumber | None:
        if is_rational(other):
            return SymbolicNumber(self.run, z3.RealVal(str(other), self.formula.ctx), 0)
        if type(other) is arb:
            low, high = (z3.RealVal(str(end), self.formula.ctx) for end in ends(other))
            return self._such_that(lambda y: z3.And(low <= y, y <= high))
        return other if isinstance(other, SymbolicNumber) else None

    def _such_that(self, condition: Callable[[Any], Any]) -> SymbolicNumber:
        result = self.run.unknown()
        self.run.solver.add(condition(result.formula))
        return result

    def __add__(self, other: Number) -> Number:
        if (lifted := self._lift(other)) is None:
            return other + self
        return SymbolicNumber(self.run, self.formula + lifted.formula, max(self.degree, lifted.degree))

    def __mul__(self, other: Number) -> Number:
        if is_rational(other) and other == 0:
            return 0
        if (lifted := self._lift(other)) is None:
            return other * self
        return SymbolicNumber(self.run, self.formula * lifted.formula, self.degree + lifted.degree)

    def sign(self) -> int:
        return self.run.choose([self.formula < 0, self.formula == 0, self.formula > 0]) - 1

    def is_integer(self) -> bool:
        return bool(self.run.choose([z3.Not(z3.IsInt(self.formula)), z3.IsInt(self.formula)]))

    def floor(self) -> Number:
        return self._such_that(lambda y: z3.And(z3.IsInt(y), y <= self.formula, self.formula < y + 1))

    def reciprocal(self) -> Number:
        return self._such_that(lambda y: y * self.formula == 1)

    def through(self, function: Callable[[Number], Number], slope: Callable[[Number], Number]) -> Number:
        return self.run.unknown()

    def sqrt(self) -> Number:
        return self._such_that(lambda y: z3.And(y >= 0, y * y == self.formula))

    def exp(self) -> Number:
        x = self.formula
        return self._such_that(lambda y: z3.And(y > 0, y >= 1 + x, z3.Implies(x <= 0, y <= 1)))

    def log(self) -> Number:
        x = self.formula
        return self._such_that(lambda y: z3.And(y <= x - 1, z3.Implies(x >= 1, y >= 0), z3.Implies(x > 1, y > 0)))


def _new_context() -> Any:
    """One for each question, so that no earlier problem sways it."""
    # Each takes 20 MB that Python does not see, and may linger in a cycle.
    if _CONTEXTS:
        gc.collect(1)  # the young objects alone, which is quick
    if len(_CONTEXTS) >= _MAX_LINGERING:
        gc.collect()
        _CONTEXTS.clear()
    _CONTEXTS.add(context := z3.Context())
    return context


def always(model: Model, type: Type, test: Callable[[Value], bool]) -> bool:
    """Whether `test` is certainly true, and defined, at every value of the type."""
    outer: Exploration | None = model.exploration
    if outer is None:
        model.spend(10 * _QUERY_WORK)
        solver = z3.SimpleSolver(ctx=_new_context())
        solver.set("rlimit", _RESOURCE_LIMIT)
    else:
        solver = outer.solver
    scripts: list[list[int]] = [[]]
    for _ in range(_MAX_RUNS):
        if not scripts:
            return True
        # Under an outer quantifier the run goes on in the outer one, so that its unknowns can branch here too.
        run = outer or Exploration(model, solver, (), scripts)
        before = run.script, run.later, run.taken
        run.script, run.later, run.taken = scripts.pop(), scripts, []
        model.exploration, memo = run, model.memo
        model.memo = {}  # what is found in a run may rest on that run's choices
        solver.push()
        try:
            if not test(run.any_value(type)):
                return False
        except _Impossible:
            pass
        except Undefined:
            return False
        finally:
            solver.pop()
            run.script, run.later, run.taken = before
            model.exploration, model.memo = outer, memo
    return False
