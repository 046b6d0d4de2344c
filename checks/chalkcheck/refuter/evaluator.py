"""Compiles a term into a closure that gives its value in a model, or raises `Undefined` or `CannotTell`.

Each theory gives the meanings of its operators, in three tables. A `PURE` meaning takes the arguments' values, and one
`IN_A_MODEL` takes the model first. A `COMPILED` one makes the closure itself, or gives None to leave it to the others.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, cast

from ..terms import OPERATORS, Term, Trait
from ..theories import merged
from . import numbers
from .model import Model, Value
from .values import Function

Scope = Any  # the values of the bound variables, innermost first, as nested pairs (value, outer scope)
Code = Callable[[Model, Scope], Value]
Compiler = Callable[[Term, list[Code]], Code | None]


def compiled(term: Term) -> Code:
    return _compiled(term)[0]


def value_in(model: Model, term: Term, scope: Scope = None) -> Value:
    code, cost = _compiled(term)
    model.spend(cost)
    return code(model, scope)


@lru_cache(maxsize=1 << 12)
def _compiled(term: Term) -> tuple[Code, int]:
    """The closure, and the work of one call, apart from that which it charges for itself."""
    if term.op == "lambda":
        return _function(term), 2
    parts = [_compiled(arg) for arg in term.args]
    cost = 1 + sum(part[1] for part in parts)
    code = _operation(term, [part[0] for part in parts])
    if (
        term.args
        and not term.loose
        and (term.op == "named" or term.op in merged("evaluate", "IN_A_MODEL") or cost > 50)
    ):
        return _remembered(code, cost), 1
    return code, cost


def _remembered(code: Code, cost: int) -> Code:
    def run(model: Model, scope: Scope) -> Value:
        value = model.memo.get(code)
        if value is None:
            model.spend(cost + 3)
            value = model.memo[code] = numbers.within_limit(code(model, None))
        return value

    return run


def _function(term: Term) -> Code:
    (body, cost), type = _compiled(term.args[0]), term.type

    def run(model: Model, scope: Scope) -> Value:
        def at(point: Value) -> Value:
            model.spend(cost)
            return body(model, (point, scope))

        return Function(type, at)

    return run


def _operation(term: Term, parts: list[Code]) -> Code:
    name = term.op
    if (compiler := merged("evaluate", "COMPILED").get(name)) and (code := compiler(term, parts)):
        return cast(Code, code)
    if pure := merged("evaluate", "PURE").get(name):
        return _charged(call(pure, parts)) if Trait.COSTLY in OPERATORS[name].traits else call(pure, parts)
    if meaning := merged("evaluate", "IN_A_MODEL").get(name):
        return lambda model, scope: meaning(model, *[part(model, scope) for part in parts])
    match name, parts:
        case "num", _:
            number = numbers.from_fraction(term.value)
            return lambda model, scope: number
        case "var", _:
            return lambda model, scope: model.value_of(term)
        case "bound", _:
            return _bound(term.index)
        case "named", [definition]:
            return definition
        case "apply", [function, argument]:
            return lambda model, scope: function(model, scope).at(argument(model, scope))
    raise NotImplementedError(f"the evaluator lacks the operator {name}")


def _charged(code: Code) -> Code:
    def run(model: Model, scope: Scope) -> Value:
        value = code(model, scope)
        model.spend(numbers.bits(value) // 16 if numbers.is_rational(value) else 6)
        return value

    return run


def call(meaning: Callable[..., Value], parts: list[Code]) -> Code:
    match parts:
        case [only]:
            return lambda model, scope: meaning(only(model, scope))
        case [left, right]:
            return lambda model, scope: meaning(left(model, scope), right(model, scope))
    return lambda model, scope: meaning(*[part(model, scope) for part in parts])


def _bound(index: int) -> Code:
    if index == 0:
        return lambda model, scope: scope[0]
    outer = _bound(index - 1)
    return lambda model, scope: outer(model, scope[1])
