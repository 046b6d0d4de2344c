"""Floating-point values for expressions. Every unknown is a smooth function of its arguments, drawn from its name.

What holds of all matrices holds of those with one entry, and what holds of all integrals holds of finite sums. So a
true identity holds here too, and a wrong sign, factor or power still shows. These values are evidence and no more.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Literal
from zlib import crc32

from .expressions import INDICES, Expr

Cell = tuple[str, tuple[float, ...]]  # an unknown's name, with the values of its arguments
Scale = Literal["small", "large", "mixed", "signed"]

FUNCTIONS: dict[str, Callable[..., float]] = {
    **{name: getattr(math, name) for name in ("exp", "log", "sqrt", "sin", "cos", "tan", "sinh", "cosh", "tanh")},
    "erf": math.erf,
    "abs": abs,
    "max": lambda *values: max(values),
    "min": lambda *values: min(values),
    "trace": float,
    "determinant": float,
    "root": lambda degree, x: math.pow(x, 1 / degree),
    "factorial": lambda n: math.gamma(n + 1),
    "binom": lambda n, k: math.gamma(n + 1) / math.gamma(k + 1) / math.gamma(n - k + 1),
}
COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "=": math.isclose, "<": float.__lt__, r"\le": float.__le__, ">": float.__gt__, r"\ge": float.__ge__,
}  # fmt: skip
_STEP = 2e-4  # of a difference quotient
_POINTS = 3  # that stand for a range which is not known
_MOST_TERMS = 30
_OUTCOME: Cell = ("outcome", ())
_ANY = (math.inf,)
_UNDEFINED = (ArithmeticError, ValueError, RecursionError)


class OutOfEvaluations(Exception):
    pass


class EvaluationBudget:
    """It counts evaluations, so that every run gives the same answer."""

    def __init__(self, left: int) -> None:
        self.left = left


class Roles:
    """What the letters of some formulas seem to be, from where they stand."""

    def __init__(self, formulas: Sequence[Expr], *, integrates: bool = False) -> None:
        parts = [part for formula in formulas for part in formula.parts]
        self.integrates = integrates  # by quadrature. Otherwise a finite sum stands for each integral.
        ranged = [part for part in parts if part.op in ("sum", "prod") and part.args[2:]]
        self.limits = {part.args[1].name: part.args[2:] for part in reversed(ranged)}
        ends = (one for part in ranged for limit in part.args[2:] for one in limit.parts)
        self.counts = {one.name: one for one in ends if one.is_letter}
        scripts = (one for part in parts if part.op == "atom" for script in part.hidden for one in script.parts)
        self.indices = {one.name for one in scripts if one.is_letter and one.name in INDICES} - self.counts.keys()
        fixed = {label for formula in formulas for label in _outside_means(formula)}
        self.random = {part.label for part in parts if part.op in ("atom", "opaque")} - fixed
        # In `\frac{\partial y}{\partial w}`, the `y` varies with `w`.
        self.dependence: dict[str, dict[str, Expr]] = {}
        for part in (part for part in parts if part.op == "derivative"):
            body, variable = part.args[0], variable_in(part.args[1])
            while body.op in ("same", "derivative"):
                body = body.args[0]
            if body.op == "atom" and variable and all(one.name != variable.name for one in body.parts):
                self.dependence.setdefault(body.name, {})[variable.key] = variable


def _outside_means(expr: Expr) -> Iterator[str]:
    if expr.op in ("atom", "opaque"):
        yield expr.label
    if expr.op not in ("mean", "covariance"):
        for arg in (*expr.args[0].shown, expr.args[1]) if expr.op == "let" else expr.args:
            yield from _outside_means(arg)


def variable_in(expr: Expr) -> Expr | None:
    """The `\\sigma` of `\\sigma^2`."""
    while expr.op in ("same", "pow", "function") or (expr.op == "let" and expr.bare.op != "atom"):
        expr = expr.args[0]
    return expr if expr.bare.op == "atom" else None


@lru_cache(maxsize=1 << 14)
def _noise(seed: int, name: str, which: int = 0) -> float:
    """Between 0 and 1."""
    return math.sin(crc32(f"{which} {name} {seed}".encode())) * 9973 % 1


class Valuation:
    """Values for all unknowns, of which some have been set. It remembers what it has worked out."""

    def __init__(self, roles: Roles, seed: int, scale: Scale, budget: EvaluationBudget) -> None:
        self.roles, self.seed, self.scale, self.budget = roles, seed, scale, budget
        self._set: dict[Cell, float] = {(r"\pi", ()): math.pi} if roles.integrates else {}
        self._known: dict[Expr, float] = {}
        self._variants: dict[tuple[Cell, float], Valuation] = {}

    def where(self, cell: Cell, value: float) -> Valuation:
        if (variant := self._variants.get((cell, value))) is None:
            variant = self._variants[cell, value] = Valuation(self.roles, self.seed, self.scale, self.budget)
            variant._set = {**self._set, cell: value}
        return variant

    def everywhere(self, name: str, value: float) -> Valuation:
        """With this value for a letter, whatever its indices."""
        return self.where((name, _ANY), value)

    def cell_of(self, atom: Expr) -> Cell:
        atom = atom.bare
        return atom.name, tuple(map(self._value, atom.args))

    def value(self, expr: Expr) -> float | None:
        """None where it is undefined."""
        try:
            found = self._value(expr)
        except _UNDEFINED:
            return None
        return found if math.isfinite(found) else None

    def _value(self, expr: Expr) -> float:
        if (found := self._known.get(expr)) is None:
            self.budget.left -= 1
            if self.budget.left < 0:
                raise OutOfEvaluations
            found = self._known[expr] = _MEANINGS[expr.op](self, expr)
        return found

    def _unknown(self, atom: Expr) -> float:
        cell, roles = self.cell_of(atom), self.roles
        name, point = cell
        if (found := self._set.get(cell, self._set.get((name, _ANY)))) is not None:
            return found
        if not point and name in roles.counts:
            return float(2 + int(3 * _noise(self.seed, name)))
        if not point and name in roles.indices:
            return float(1 + int(2 * _noise(self.seed, name)))
        if name in roles.dependence:
            point += tuple(map(self._value, roles.dependence[name].values()))
        phase = math.tau * _noise(self.seed, name, len(point))
        phase += math.tau * self._set.get((name, ()), 0)  # a function that a supremum ranges over
        if atom.label in roles.random:
            phase += math.tau * _noise(self.seed, name, -1) * self._set.get(_OUTCOME, 0)
        for at, x in enumerate(point):
            phase += (0.7 + 1.6 * _noise(self.seed, name, 100 + at)) * x
        # Between 0.25 and 0.9, so that it may be a probability.
        share = 0.575 + 0.25 * math.sin(phase) + 0.075 * math.sin(2.3 * phase + 1)
        is_other = _noise(self.seed, name, -2) < 0.5
        if self.scale == "large" or (self.scale == "mixed" and is_other):
            return 1.3 / share
        return -share if self.scale == "signed" and is_other == bool(self.seed % 2) else share

    def _let(self, expr: Expr) -> float:
        written, meaning, *letters = expr.args
        if written.op == "atom" and (found := self._set.get(self.cell_of(written))) is not None:
            return found
        inner = self
        for letter, arg in zip(letters, written.args, strict=False):
            if letter.op == "atom" and (value := self._value(arg)) != inner._value(letter):
                inner = inner.where(inner.cell_of(letter), value)
        return inner._value(meaning)

    def _terms(self, expr: Expr) -> tuple[list[float], bool]:
        """Of a sum or a product, and whether its limits are the wrong way round, so that it is taken away."""
        body, index, *limits = expr.args
        ends = limits or self.roles.limits.get(index.name) or next(iter(self.roles.limits.values()), None)
        first, last = map(self._value, ends) if ends else (1, _POINTS)
        last = first + _POINTS if math.isinf(last) else last
        if first % 1 or last % 1 or abs(last - first) > _MOST_TERMS:
            raise ValueError
        places = range(int(min(first, last + 1)), int(max(first - 1, last)) + 1)
        return [self.where((index.name, ()), float(at))._value(body) for at in places], last < first

    def _sum(self, expr: Expr) -> float:
        terms, is_reversed = self._terms(expr)
        return -math.fsum(terms) if is_reversed else math.fsum(terms)

    def _prod(self, expr: Expr) -> float:
        terms, is_reversed = self._terms(expr)
        return 1 / math.prod(terms) if is_reversed else float(math.prod(terms))

    def _samples(self, expr: Expr) -> list[float]:
        """The body at a few points of its range."""
        letters, values = expr.args[1:2] if expr.op == "integral" else expr.hidden, []
        for at in range(_POINTS):
            inner = self
            for number, letter in enumerate(letters):
                point = 0.25 + 0.2 * (at + _noise(self.seed, expr.name, at + _POINTS * number))
                inner = inner.where(self.cell_of(letter), float(at + 1) if letter.name in self.roles.indices else point)
            values.append(inner._value(expr.args[0]))
        return values

    def _weighed(self, name: str, values: Sequence[float]) -> float:
        return math.fsum((0.5 + _noise(self.seed, name, -at)) * value for at, value in enumerate(values))

    def _total(self, expr: Expr) -> float:
        return self._weighed(expr.name, self._samples(expr))

    def _integral(self, expr: Expr) -> float:
        if not self.roles.integrates:
            return self._total(expr)
        body, variable, low, high = expr.args
        cell, total = self.cell_of(variable), 0.0
        for point, weight, is_far in _quadrature(self._value(low), self._value(high)):
            value = self.where(cell, point).value(body)
            if value is None and not is_far:
                raise ValueError
            total += weight * (value or 0)
        return total

    def _optimiser(self, expr: Expr) -> float:
        """A number that an added constant and a positive factor leave alone, as they leave the optimiser."""
        first, second, third = self._samples(expr)
        spread = abs(second - first) + abs(third - first)
        return 2 + (second - first + 0.6 * (third - first)) / spread * (1 if expr.op == "argmin" else -1)

    def _mean(self, name: str, *factors: Expr) -> float:
        outcomes = [self.where(_OUTCOME, float(at + 1)) for at in range(_POINTS)]
        values = [math.prod(map(outcome._value, factors)) for outcome in outcomes]
        return self._weighed(name, values) / self._weighed(name, [1] * _POINTS)

    def _covariance(self, expr: Expr) -> float:
        first, second = expr.args[0], expr.args[-1]
        return self._mean(expr.name, first, second) - self._mean(expr.name, first) * self._mean(expr.name, second)

    def _derivative(self, expr: Expr) -> float:
        body, variable = expr.args
        if (atom := variable_in(variable)) is None:
            raise ValueError
        cell, at = self.cell_of(atom), self._value(atom)
        above, below = self.where(cell, at + _STEP), self.where(cell, at - _STEP)
        return (above._value(body) - below._value(body)) / (above._value(variable) - below._value(variable))

    def _cases(self, expr: Expr) -> float:
        for value, condition in zip(expr.args[::2], expr.args[1::2], strict=True):
            if condition.op not in ("relation", "number"):
                break
            if self._value(condition):
                return self._value(value)
        raise ValueError

    def _relation(self, expr: Expr) -> float:
        return float(COMPARISONS[expr.name](*map(self._value, expr.args)))


_MEANINGS: dict[str, Callable[[Valuation, Expr], float]] = {
    "number": lambda _, expr: float(expr.name),
    "atom": Valuation._unknown,
    "opaque": Valuation._unknown,
    "let": Valuation._let,
    "same": lambda model, expr: model._value(expr.args[0]),
    "add": lambda model, expr: sum(map(model._value, expr.args)),
    "mul": lambda model, expr: math.prod(map(model._value, expr.args)),
    "neg": lambda model, expr: -model._value(expr.args[0]),
    "div": lambda model, expr: model._value(expr.args[0]) / model._value(expr.args[1]),
    "pow": lambda model, expr: math.pow(*map(model._value, expr.args)),
    "function": lambda model, expr: FUNCTIONS[expr.name](*map(model._value, expr.args)),
    "sum": Valuation._sum,
    "prod": Valuation._prod,
    "total": Valuation._total,
    "integral": Valuation._integral,
    "max": lambda model, expr: max(model._samples(expr)),
    "min": lambda model, expr: min(model._samples(expr)),
    "argmin": Valuation._optimiser,
    "argmax": Valuation._optimiser,
    "mean": lambda model, expr: model._mean(expr.name, expr.args[0]),
    "covariance": Valuation._covariance,
    "derivative": Valuation._derivative,
    "cases": Valuation._cases,
    "relation": Valuation._relation,
}


def _quadrature(low: float, high: float) -> Iterator[tuple[float, float, bool]]:
    """The double exponential rule: each point with its weight, and whether it is so far out that it may overflow."""
    if low > high:
        yield from ((point, -weight, is_far) for point, weight, is_far in _quadrature(high, low))
        return
    step = 1 / 12
    for at in range(-42, 43):
        u, slope = math.sinh(at * step), math.cosh(at * step) * step
        if math.isinf(low) and math.isinf(high):
            point, weight = math.sinh(u / 2), math.cosh(u / 2) / 2
        elif math.isinf(low) or math.isinf(high):
            point, weight = low + math.exp(u) if math.isinf(high) else high - math.exp(u), math.exp(u)
        else:
            point, weight = low + (high - low) / (1 + math.exp(-2 * u)), (high - low) / 2 / math.cosh(u) ** 2
        yield point, weight * slope, abs(u) > 3
