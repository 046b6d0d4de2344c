"""Arithmetic, with shortcuts that keep exact some values that are rational although their parts are not."""

import operator
from collections.abc import Callable
from functools import reduce
from math import prod

from flint import arb

from ...refuter import numbers
from ...refuter.evaluator import Code, Compiler, call, compiled
from ...refuter.model import Value
from ...refuter.numbers import sign
from ...terms import Term, op, unnamed
from ..logic.evaluate import reflexive


def _after(guard: Term, result: Term) -> Code:
    """The value of `result`, provided that `guard` is defined."""
    return call(lambda _, value: value, [compiled(guard), compiled(result)])


def _even_power(term: Term, parts: list[Code]) -> Code | None:
    base, exponent = map(unnamed, term.args)
    match base.op if exponent.op == "num" and exponent.value % 2 == 0 else None:
        case "norm":
            return compiled(op("inner", base.args[0], *base.args) ** (exponent.value / 2))
        case "abs":
            return compiled(base.args[0] ** exponent)
        case "sqrt":
            return _after(base, base.args[0] ** (exponent.value / 2))
    return None


def _undoing(inverse: str) -> Compiler:
    return lambda term, _: _after(inner, inner.args[0]) if (inner := unnamed(term.args[0])).op == inverse else None


def _ratio_of_logarithms(term: Term, parts: list[Code]) -> Code | None:
    top, bottom = map(unnamed, term.args)
    if top.op == bottom.op == "log":
        return call(numbers.log_ratio, [compiled(top.args[0]), compiled(bottom.args[0])])
    return None


PURE: dict[str, Callable[..., Value]] = {
    "le": lambda x, y: sign(x - y) <= 0,
    "lt": lambda x, y: sign(x - y) < 0,
    "ge": lambda x, y: sign(x - y) >= 0,
    "gt": lambda x, y: sign(x - y) > 0,
    "add": lambda *terms: sum(terms),
    "mul": lambda *factors: prod(factors),
    "max": lambda *values: reduce(numbers.larger, values),
    "min": lambda *values: reduce(numbers.smaller, values),
    "sub": operator.sub,
    "neg": operator.neg,
    "div": numbers.divide,
    "inv": lambda x: numbers.divide(1, x) if sign(x) else 0,
    "pow": numbers.power,
    "sqrt": numbers.sqrt,
    "exp": numbers.exp,
    "log": numbers.log,
    "abs": numbers.absolute,
    "floor": numbers.floor,
    "ceil": lambda x: -numbers.floor(-x),
    "factorial": numbers.factorial,
    "binom": numbers.binomial,
    "pi": lambda: arb.pi(),
    "ind": int,
}
COMPILED: dict[str, Compiler] = {
    **dict.fromkeys(("le", "ge"), reflexive(True)),
    **dict.fromkeys(("lt", "gt"), reflexive(False)),
    "add": lambda term, parts: call(operator.add, parts) if len(parts) == 2 else None,
    "mul": lambda term, parts: call(operator.mul, parts) if len(parts) == 2 else None,
    "pow": _even_power,
    "exp": _undoing("log"),
    "log": _undoing("exp"),
    "div": _ratio_of_logarithms,
}
