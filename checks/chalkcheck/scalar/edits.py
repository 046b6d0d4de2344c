"""The slips that people make, undone: each edit changes one place of a formula as it was written."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, pairwise
from typing import Literal, NamedTuple

from .expressions import ONE, ZERO, Expr, added, bracketed, multiplied, negated, number, over, power, written

Position = Literal["term", "factor", "other"]
Edit = Callable[[Expr, Position], Iterable[Expr]]

SIGN, NUMBER, FACTOR = "a sign changed", "a number changed", "a factor changed"
SYMBOL, BY_ONE, INVERSE = "a symbol changed", "a 1 added or taken away", "an inverse changed"
_SYMBOLS = 7  # that are tried in place of each other
_DECORATION = re.compile(r"\\(?:hat|tilde)|[{}']")
_OPERATORS = ("E", "d")  # as in `E X` and `d y`
_TWO = number(2)
_HOLDING_TERMS = ("relation", "add", "function", "same", "sum", "total", "integral", "mean", "cases", "derivative")


class Mended(NamedTuple):
    relation: Expr
    edit: str


def slips(relation: Expr, counts: Sequence[Expr], rows: Sequence[Expr]) -> Iterator[Mended]:
    """The commonest first. `counts` are the letters that count its sums' terms, and `rows` are what it comes from."""
    kinds: list[tuple[str, Edit]] = [
        (SIGN, _sign),
        (NUMBER, _number),
        (FACTOR, lambda part, position: _factor(part, position, [_TWO, *counts])),
        ("a power changed", _power),
        (INVERSE, _inverse),
        (BY_ONE, lambda part, position: _by_one(part, counts)),
        (FACTOR, _without_a_factor),
        ("a power moved", _move_power),
        ("a function moved", _move_function),
        (FACTOR, lambda part, position: _factor(part, position, [number(3), number(4)])),
    ]
    for name, edit in kinds:
        yield from (Mended(one, name) for one in _in_sides(relation, edit))
    dropped = [one for row in rows for one in _symbols(row) if one.hidden and one.label not in relation.unknowns]
    dropped = dropped if relation.has("sum", "total") else []  # weights
    for side in _editable(relation):
        lost = [one for one in (*_symbols(relation.args[side]), *dropped) if not one.shown] + _brackets(relation)
        edited = _anywhere(relation.args[side], partial(_factor, factors=lost), "term")
        yield from (Mended(relation.with_arg(side, one), FACTOR) for one in edited)
    symbols = _symbols(relation.args[1] if _editable(relation) == [1] else relation)
    symbols = [] if relation.has("mean", "covariance") else symbols  # two variables may well have the same moments
    yield from (Mended(one, SYMBOL) for one in _in_sides(relation, partial(_exchange, symbols=symbols)))
    for first, second in combinations(_symbols(relation.args[1]), 2):
        if len(first.bare.shown) == len(second.bare.shown) and (relation.name != "=" or _are_apart(first, second)):
            yield Mended(relation.with_arg(1, _swapped(relation.args[1], first, second)), "two symbols swapped")
    yield from (Mended(one, BY_ONE) for one in _in_sides(relation, _factor_by_one))


def _symbols(expr: Expr) -> list[Expr]:
    atoms = (part for part in expr.visible if part.bare.op == "atom" and part.op != "same")
    return list({part.key: part for part in atoms}.values())[:_SYMBOLS]


def _brackets(expr: Expr) -> list[Expr]:
    """Those of two terms, such as a weight `(1 - t)`."""
    short = (part for part in expr.visible if part.op == "same" and part.bare.op == "add" and part.size == 2)
    return list({part.key: part for part in short}.values())[:2]


def _exchange(part: Expr, _: Position, symbols: Sequence[Expr]) -> Iterator[Expr]:
    yield from (other for other in symbols if part.op == "atom" and _are_apart(part, other))


def _are_apart(first: Expr, second: Expr) -> bool:
    """A letter with and without its hat or its prime is often one thing."""
    letters = [_DECORATION.sub("", one.bare.name) for one in (first, second)]
    return letters[0] != letters[1] or [one.key for one in first.bare.hidden] != [one.key for one in second.bare.hidden]


def _swapped(expr: Expr, first: Expr, second: Expr) -> Expr:
    if expr.key in (first.key, second.key) and expr.op != "same":
        return second if expr.key == first.key else first
    if expr.op == "let":
        return expr
    return expr.with_args([*(_swapped(one, first, second) for one in expr.shown), *expr.hidden])


def _factor_by_one(part: Expr, position: Position) -> Iterator[Expr]:
    """Of one factor, or of two that stand side by side."""
    runs = list(pairwise(part.args)) if part.op == "mul" and not part.pieces[0] else []
    for step in (ONE, negated(ONE)):
        yield from [bracketed(added([part, step]))] if position == "factor" and part.op == "atom" else []
        for at, run in enumerate(runs):
            yield multiplied([*part.args[:at], bracketed(added([multiplied(run), step])), *part.args[at + 2 :]])


def _editable(relation: Expr) -> list[int]:
    """The right side, where a step's new work is, before the left. A left side that is one symbol is only a name."""
    return [1] if relation.args[0].bare.op in ("atom", "opaque") else [1, 0]


def _in_sides(relation: Expr, edit: Edit) -> Iterator[Expr]:
    for side in _editable(relation):
        yield from (relation.with_arg(side, one) for one in _anywhere(relation.args[side], edit, "term"))


def _anywhere(expr: Expr, edit: Edit, position: Position) -> Iterator[Expr]:
    """The smallest parts first, as their edits are the smallest."""
    is_spelt_out = expr.op == "let" and not expr.args[2:]
    for at, arg in enumerate(() if is_spelt_out else expr.shown):
        # A function may be even, so only a sum is edited within an unknown one.
        if expr.op != "atom" or arg.bare.op == "add":
            is_exponent = expr.op == "pow" and at == 1 and arg.op == "number"
            edited = _anywhere(arg, edit, "other" if is_exponent else _position(expr, at))
            yield from (expr.with_arg(at, one) for one in edited if not is_exponent or one.key != ONE.key)
    yield from edit(expr, position)


def _position(parent: Expr, at: int) -> Position:
    child = parent.args[at]
    if parent.op in ("let", "atom") or (parent.op == "cases" and at % 2):
        return "other"
    if parent.op == "add" or (parent.op == "pow" and at) or (parent.op in _HOLDING_TERMS and child.op != "add"):
        return "term" if parent.op not in ("same", "mean") or child.op == "neg" else "other"
    return "factor" if parent.op in ("mul", "div", "neg") else "other"


def _sign(part: Expr, position: Position) -> Iterator[Expr]:
    if part.op == "add" and len(part.args) == 2 and part.args[1].op == "neg":
        yield added([part.args[1].args[0], negated(part.args[0])])
    elif position == "term":
        yield negated(part)


def _number(part: Expr, _: Position) -> Iterator[Expr]:
    if part.op == "number" and part.pieces[0].isdigit() and part.key != ZERO.key:
        value = int(part.pieces[0])
        others = [2 * value, value / 2, value + 1, value - 1, value**2]
        others += [3 * value / 2, 2 * value / 3, 3 * value, value / 3]
        yield from (number(other) for other in dict.fromkeys(others) if other > 0 and other % 1 == 0 and other != value)


def _factor(part: Expr, position: Position, factors: Sequence[Expr]) -> Iterator[Expr]:
    if position == "term" and part.op == "neg":
        yield from map(negated, _factor(part.args[0], position, factors))
    elif position == "term":
        own = [one.key for one in (part.operands if part.op == "mul" else [part])]
        for factor in factors:
            yield from [multiplied([factor, bracketed(part, "add")])] if part.key != ONE.key else []
            yield from [_divided(part, factor)] if factor.key not in own else []


def _divided(term: Expr, divisor: Expr) -> Expr:
    """Without a fraction in a fraction."""
    return multiplied([over(ONE, divisor), bracketed(term, "add")]) if term.has("div", "sum") else over(term, divisor)


def _power(part: Expr, position: Position) -> Iterator[Expr]:
    if part.op == "pow" or (part.op == "function" and part.name == "sqrt"):
        yield bracketed(part.args[0], "add")
    if part.op == "pow" and part.args[1].unknowns:
        yield from (part.with_arg(1, added([part.args[1], one])) for one in (ONE, negated(ONE)))
    elif _is_a_whole_factor(part, position):
        yield power(part, _TWO)
        yield written("function", r"\sqrt{§}", part, name="sqrt")


def _move_power(part: Expr, _: Position) -> Iterator[Expr]:
    """Into or out of a bracket, a sum or a mean."""
    inner = part.args[0].bare if part.op == "pow" else part
    at = len(inner.args) - 1 if inner.op == "add" else 0
    if inner.op not in ("add", "sum", "mean"):
        return
    is_negated = inner.args[at].op == "neg"
    operand = inner.args[at].args[0] if is_negated else inner.args[at]
    if part.op == "pow":
        raised = power(operand, part.args[1])
        yield bracketed(inner.with_arg(at, negated(raised) if is_negated else raised), "add")
    elif operand.op == "pow":
        yield power(inner.with_arg(at, negated(operand.args[0]) if is_negated else operand.args[0]), operand.args[1])


def _move_function(part: Expr, _: Position) -> Iterator[Expr]:
    """Out from one term of a sum, to stand round the whole of it."""
    for at, term in enumerate(part.args if part.op == "add" else ()):
        call = term.args[0] if term.op == "neg" else term
        if call.op == "function" and call.name in ("log", "exp", "sqrt"):
            inner = negated(call.args[0]) if term.op == "neg" else call.args[0]
            yield call.with_args([bracketed(part.with_arg(at, inner))])


def _inverse(part: Expr, position: Position) -> Iterator[Expr]:
    if part.op == "div":
        yield bracketed(part.args[1], "add") if part.args[0].key == ONE.key else over(*part.args[::-1])
    elif _is_a_whole_factor(part, position):
        yield power(part, negated(ONE))


def _is_a_whole_factor(part: Expr, position: Position) -> bool:
    excluded = ("number", "neg", "pow", *(("mul", "add") if position == "term" else ()))
    is_an_operator = part.is_letter and part.name in _OPERATORS
    return position != "other" and part.op not in excluded and not is_an_operator


def _by_one(part: Expr, counts: Sequence[Expr]) -> Iterator[Expr]:
    if part.op == "add" and part.args[-1].key in (ONE.key, negated(ONE).key):
        yield added(part.args[:-1])
    elif any(part.key == count.key for count in counts) and part.op == "atom":
        yield from (bracketed(added([part, one])) for one in (ONE, negated(ONE)))


def _without_a_factor(part: Expr, _: Position) -> Iterator[Expr]:
    if part.op == "mul" and len(part.pieces) == len(part.args) + 1 and not part.pieces[0]:
        plain = (at for at, factor in enumerate(part.args) if _is_plain(factor))
        yield from (multiplied([*part.args[:at], *part.args[at + 1 :]]) for at in plain)
    elif part.op == "div" and _is_plain(part.args[1]):
        yield bracketed(part.args[0], "add")


def _is_plain(factor: Expr) -> bool:
    """Anything longer than a number or a letter may have been replaced by a fact that was not read."""
    return factor.size == 1 and factor.bare.op != "opaque" or (factor.op == "div" and factor.size == 2)
