"""Connectives, quantifiers and equality. `ite`, `implies`, `and` and `or` guard what stands to their right."""

import operator
from collections.abc import Callable

from ...refuter.evaluator import Code, Compiler, Scope, compiled
from ...refuter.failures import Undefined
from ...refuter.model import Model, Value
from ...refuter.numbers import sign
from ...refuter.quantifiers import for_all
from ...refuter.values import Function, equal, key, members, ordering
from ...terms import REAL, Term, unnamed


def _choose(model: Model, collection: Function) -> Value:
    points = members(model, collection)
    if not points:
        raise Undefined("an element is chosen from an empty set")
    # Any rule will do that picks the same element from equal sets.
    return min(points, key=lambda point: ordering(key(model, point, collection.type.args[0])))


def reflexive(answer: bool) -> Compiler:
    """A relation between a term and itself is known although the term's value is not known exactly."""

    def compiler(term: Term, parts: list[Code]) -> Code | None:
        left, right = map(unnamed, term.args)
        side = compiled(left)
        return (lambda model, scope: (side(model, scope), answer)[1]) if left is right else None

    return compiler


def _equation(term: Term, parts: list[Code]) -> Code:
    (left, right), type, wanted = parts, term.args[0].type, term.op == "eq"
    if code := reflexive(wanted)(term, parts):
        return code
    if type is REAL:
        return lambda model, scope: (sign(left(model, scope) - right(model, scope)) == 0) is wanted
    return lambda model, scope: equal(model, left(model, scope), right(model, scope), type) is wanted


def _undefined(model: Model, scope: Scope) -> Value:
    raise Undefined("no case applies")


PURE: dict[str, Callable[..., Value]] = {
    "true": lambda: True,
    "false": lambda: False,
    "not": operator.not_,
    "iff": operator.eq,
    "pair": lambda first, second: (first, second),
    "first": operator.itemgetter(0),
    "second": operator.itemgetter(1),
}
IN_A_MODEL: dict[str, Callable[..., Value]] = {
    "forall": lambda model, domain, test: for_all(model, domain, test.at),
    "exists": lambda model, domain, test: not for_all(model, domain, lambda point: not test.at(point)),
    "choose": _choose,
}
COMPILED: dict[str, Compiler] = {
    "and": lambda term, parts: lambda model, scope: all(part(model, scope) for part in parts),
    "or": lambda term, parts: lambda model, scope: any(part(model, scope) for part in parts),
    "implies": lambda term, parts: lambda model, scope: not parts[0](model, scope) or parts[1](model, scope),
    "ite": lambda term, parts: lambda model, scope: parts[1 if parts[0](model, scope) else 2](model, scope),
    "eq": _equation,
    "ne": _equation,
    "undefined": lambda term, parts: _undefined,
}
