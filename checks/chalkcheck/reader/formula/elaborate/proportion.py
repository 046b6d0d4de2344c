"""`\\propto`: the ratio of the sides does not depend on one variable."""

from ....terms import Term, by_key, forall, fresh, op, substitute
from ..patterns import names, quoted
from ..syntax import Node, Unread
from .coercion import number
from .context import Context


def proportional(cx: Context, left: Node, right: Node) -> Term:
    """The variable is that of the density with which the chain starts: the `\\theta` of `p(\\theta | x)`."""
    if left.kind == "product" and len(left.args) == 2 and left.args[1].is_("group", "()") and left.args[1].args:
        inner = left.args[1].args[0]
        first = inner.args[0] if inner.is_("infix", r"\mid") else inner
        first = first.args[2] if first.kind == "chain" and first.args[1].text == "=" else first  # `p(y = k | x)`
        first = first.args[0] if first.kind == "sup" and first.args[1].kind == "number" else first  # a variance
        cx.proportional_in = first if first.kind in ("symbol", "sub") else None
    letter = cx.proportional_in or cx.scope.proportional_in
    if letter is None or not all(names(letter)[:1] and names(letter)[0] in names(side) for side in (left, right)):
        raise Unread(r"it is not plain in which variable the sides of `\propto` are proportional", left.span)
    cx.presume(rf"$\propto$ read as proportional in {quoted(letter)}")
    sides, point = [number(cx, side) for side in (left, right)], cx.value(letter)
    name = names(letter)[0]
    # Of `\\theta_i`, and of a `\\theta` that stands for all of them, the whole family varies.
    varying = [one for one in by_key(sides[0].variables | sides[1].variables) if one.name.partition("#")[0] == name]
    varying = varying or ([point.term] if point.term.op == "var" else [])
    if not all(set(varying) & side.variables for side in sides):
        raise Unread(f"{quoted(letter)} is no variable", left.span)
    others = {one: fresh(one.type, name + "'") for one in varying}
    moved = [substitute(side, others) for side in sides]
    crossed = op("eq", op("mul", sides[0], moved[1]), op("mul", moved[0], sides[1]))
    for one, other in others.items():
        crossed = forall(other, crossed, point.shape.everything if one is point.term else None)
    return crossed
