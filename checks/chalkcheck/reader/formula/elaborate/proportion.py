"""Sides that differ by a factor (`\\propto`) or a term (`+ \\text{const}`) which does not depend on one variable."""

import re
from dataclasses import replace

from ....terms import Term, by_key, forall, fresh, lam, op, substitute
from ..patterns import bare_letters, is_letter, names, peel, quoted
from ..scope import OMEGA
from ..shapes import NUMBER, Value
from ..syntax import Node, Unread
from .calculus import slope_at
from .coercion import bare_letter, number
from .context import Context

_USUAL = (r"\theta", "w", r"\beta", r"\mu", r"\lambda", "z", "x", "p")
_CONSTANT = re.compile(r"\\mathrm\{(?:const|constants?|cst)\}", re.IGNORECASE)


def notice_density(cx: Context, side: Node) -> None:
    """A chain that starts from `p(\\theta | x)` or its logarithm is about `\\theta`."""
    factors = side.args[side.args[0].is_("name", r"\log", r"\ln") :] if side.kind == "product" else ()
    if len(factors) == 2 and factors[1].is_("group", "()") and factors[1].args:
        inner = factors[1].args[0]
        first = inner.args[0] if inner.is_("infix", r"\mid") else inner
        first = first.args[2] if first.kind == "chain" and first.args[1].text == "=" else first  # `p(y = k | x)`
        first = first.args[0] if first.kind == "sup" and first.args[1].kind == "number" else first  # a variance
        cx.proportional_in = first if first.kind in ("symbol", "sub") and is_letter(first) else None


def _variable(cx: Context, left: Node, right: Node) -> Node | None:
    shared = [name for name in names(left) if name in names(right)]
    if cx.proportional_in or ((earlier := cx.scope.proportional_in) and names(earlier)[0] in shared):
        return cx.proportional_in or cx.scope.proportional_in
    usual = (name for letter in _USUAL for name in shared if bare_letter(name) == letter)
    return next((Node("symbol", name, (), left.span) for name in usual if name in bare_letters(cx.root)), None)


def proportional(cx: Context, left: Node, right: Node) -> Term:
    letter = _variable(cx, left, right)
    if letter is None:
        raise Unread(r"it is not plain in which variable the sides of `\propto` are proportional", left.span)
    cx.presume(rf"$\propto$ read as proportional in {quoted(letter)}")
    sides, point = [number(cx, side) for side in (left, right)], cx.value(letter)
    name = names(letter)[0]
    # Of `\\theta_i`, and of a `\\theta` that stands for all of them, the whole family varies.
    varying = [one for one in by_key(sides[0].variables | sides[1].variables) if one.name.partition("#")[0] == name]
    varying = varying or ([point.term] if point.term.op == "var" else [])
    if not any(set(varying) & side.variables for side in sides):
        raise Unread(f"{quoted(letter)} is no variable", left.span)
    is_smooth = cx.claimed and _can_move(point) and point.term.variables.issuperset(varying) and name not in "ijkn"
    if is_smooth and any(map(_is_additive, (left, right))):
        if cx.choose("dropped terms", r"$\propto$ read as dropping factors", r"$\propto$ read as dropping terms"):
            return _same_slope(sides, point, letter)
    elif is_smooth:
        # The slopes show each side once, so that one edit can mend a slip. The ratios need no positive sides.
        ways = [rf"$\propto$ read by {what}" for what in ("the slopes of the logarithms", "the ratios at two points")]
        if not cx.choose("proportion", *ways, remote=True):
            return _same_slope([op("log", side) for side in sides], point, letter)
    others = {one: fresh(one.type, name + "'") for one in varying}
    moved = [substitute(side, others) for side in sides]
    crossed = op("eq", op("mul", sides[0], moved[1]), op("mul", moved[0], sides[1]))
    for one, other in others.items():
        crossed = forall(other, crossed, point.shape.everything if one is point.term else None)
    return crossed


def _is_additive(side: Node) -> bool:
    """Beside a sum or a logarithm, the sign is also written for terms that were dropped."""
    factors = side.args if side.kind in ("product", "term") else ()
    return side.kind == "sum" or any(peel(part)[0].is_("name", r"\log", r"\ln", r"\sum") for part in factors)


def _can_move(point: Value) -> bool:
    """Whether it is a number or a matrix, random or not, in which a slope can be taken."""
    is_symbol = point.term.op == "var" or (
        point.term.op == "apply" and point.term.args[1] is OMEGA and not point.term.args[0].args
    )
    return is_symbol and point.shape.kind in ("number", "matrix")


def up_to_a_constant(cx: Context, left: Node, right: Node) -> Term | None:
    """The sides have the same derivative, so each `\\text{const}` may be another."""
    sides = [_without_constant(side) for side in (left, right)]
    if sides == [left, right] or not (letter := _variable(cx, left, right)):
        return None
    terms, point = [number(cx, side) for side in sides], cx.value(letter)
    if not _can_move(point):
        return None
    cx.presume(f"the constant read as anything that does not depend on {quoted(letter)}")
    return _same_slope(terms, point, letter)


def _same_slope(terms: list[Term], point: Value, letter: Node) -> Term:
    moved = fresh(point.term.type, letter.text)
    slopes = [slope_at(lam(moved, substitute(term, {point.term: moved})), point).term for term in terms]
    return op("eq", *slopes) if point.shape == NUMBER else op("mat_eq", *slopes, *point.shape.size)


def _without_constant(side: Node) -> Node:
    ends_in_one = side.kind == "sum" and len(side.args) > 2 and _CONSTANT.fullmatch(side.args[-1].text)
    return replace(side, args=side.args[:-2]) if ends_in_one else side
