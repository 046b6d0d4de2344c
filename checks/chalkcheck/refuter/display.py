"""Values as short exact text, for a person to check by hand."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress

from flint import arb

from ..printing import letter
from ..terms import AMBIENT, BOOL, MATRIX, OUTCOME, REAL, Term, Trait, Type, having, subterms, unnamed
from .evaluator import value_in
from .failures import NoValue
from .matrices import rows_of
from .model import Model, Value
from .numbers import Number, is_rational, tidy
from .unknowns import CurvedFunction, TabledFunction
from .values import Function, Matrix, Restricted, equal, everything, is_finite_type, is_listable, members

_LONGEST = 90  # bits of an exact number


def number(x: Number, digits: int = 4) -> str:
    if is_rational(x) and x.numerator.bit_length() + x.denominator.bit_length() <= _LONGEST:
        return str(x)
    return f"about {arb(x).mid().str(digits, radius=False)}"


def text(model: Model, value: Value, type: Type) -> str:
    if type is REAL:
        return number(value)
    if type is BOOL:
        return "true" if value else "false"
    if type.kind == "sort":
        return f"ω{value}" if type is OUTCOME else str(value)
    if type.kind == "pair":
        return _tuple([text(model, *part) for part in zip(value, type.args, strict=True)])
    if type.kind == "dist":
        return _braces(f"{text(model, point, type.args[0])}: {number(mass)}" for point, mass in value.masses)
    return _function(model, value)


def _tuple(parts: Sequence[str]) -> str:
    return f"({', '.join(parts)})"


def _braces(parts: Iterable[str]) -> str:
    return f"{{{', '.join(parts)}}}"


def _matrix(rows: Sequence[Sequence[Number]]) -> str:
    if all(len(row) == 1 for row in rows):
        return _tuple([number(row[0]) for row in rows])
    return f"[{', '.join(_tuple(list(map(number, row))) for row in rows)}]"


def _function(model: Model, function: Function) -> str:
    source, target = function.type.args
    if isinstance(function, Matrix) and function.shape:
        return _matrix(rows_of(model, function, *function.shape))
    if isinstance(function, CurvedFunction):
        return f"z ↦ {_sum_of(function)}"
    if target is BOOL and is_listable(function):
        points = members(model, function)
        return _braces(text(model, point, source) for point in (sorted(points) if _sortable(points) else points))
    if (
        isinstance(function, TabledFunction)
        and (declared := function.candidate.declared_points(function.site)) is not None
    ):
        beyond = [
            entry for entry in function.entries.values() if not any(equal(model, entry[0], x, source) for x in declared)
        ]
        if function.fallback is None or not beyond:
            return _mapping(model, function, [*((point, function.at(point)) for point in declared), *beyond])
    if is_finite_type(source):
        return _mapping(model, function, [(point, function.at(point)) for point in everything(model, source)])
    if isinstance(function, Restricted) and is_listable(function.domain):
        return _mapping(model, function, [(point, function.at(point)) for point in members(model, function.domain)])
    if not isinstance(function, TabledFunction):
        raise NoValue("it has no short description")
    shown = _mapping(model, function, list(function.entries.values())) if function.entries else ""
    if function.fallback is None:
        return shown or "any"
    return f"{shown}, elsewhere " * bool(shown) + "always " * (not shown) + text(model, function.fallback, target)


def _sortable(points: Sequence[Value]) -> bool:
    return all(map(is_rational, points))


def _mapping(model: Model, function: Function, pairs: list[tuple[Value, Value]]) -> str:
    source, target = function.type.args
    if _sortable([point for point, _ in pairs]):
        pairs = sorted(pairs, key=lambda pair: pair[0])
    values = [text(model, value, target) for _, value in pairs]
    if source is OUTCOME and len(set(values)) == 1:
        return f"always {values[0]}"
    if source is REAL and len(pairs) > 1 and [tidy(point) for point, _ in pairs] == list(range(1, len(pairs) + 1)):
        return _tuple(values)
    return _braces(f"{text(model, point, source)} ↦ {value}" for (point, _), value in zip(pairs, values, strict=True))


def _sum_of(formula: CurvedFunction) -> str:
    terms = [
        {1: name, -1: f"-{name}"}.get(weight, f"{weight} {name}") if name else str(weight)
        for weight, name, _ in formula.terms
        if weight
    ]
    return " + ".join(terms).replace("+ -", "- ") or "0"


def sides(model: Model, claim: Term) -> tuple[str, str] | None:
    """The values of the two sides of the comparison that fails."""
    claim = unnamed(claim)
    with suppress(NoValue):
        if claim.op == "and":
            return sides(model, next(part for part in claim.args if not value_in(model, part)))
        if claim.op == "mat_eq":
            left, right, *shape = (value_in(model, part) for part in claim.args)
            return _matrix(rows_of(model, left, *shape)), _matrix(rows_of(model, right, *shape))
        if claim.op in having(Trait.RELATION):
            left, right = (value_in(model, side) for side in claim.args)
            if claim.args[0].type is claim.args[1].type is REAL:
                return _told_apart(left, right)
            return text(model, left, claim.args[0].type), text(model, right, claim.args[1].type)
    return None


def _told_apart(left: Number, right: Number) -> tuple[str, str]:
    """Both numbers, with enough digits to see that they differ."""
    gap, size = abs(arb(left - right)), abs(arb(left)) + abs(arb(right))
    digits = next((digits for digits in range(4, 30) if gap * 10 ** (digits - 1) > size), 4)
    return number(left, digits), number(right, digits)


def assignment(model: Model, variables: Sequence[Term], claim: Term) -> dict[str, str]:
    """The variables, then the numbers that the claim names by a definition, each under the name that the text uses."""
    defined = [
        part for part in subterms(claim) if part.op == "named" and not part.loose and part.type in (REAL, MATRIX)
    ]
    shown: dict[str, str] = {}
    for symbol in (*sorted(variables, key=lambda variable: variable is not AMBIENT), *defined):
        name = letter(symbol)
        while name in shown:
            name += "'"
        with suppress(NoValue):
            value = value_in(model, symbol)
            if symbol is not AMBIENT or len(value.masses) > 1:
                shown[name] = text(model, value, symbol.type)
    return shown
