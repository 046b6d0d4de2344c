"""`\\propto`: the ratio of the sides does not depend on one variable."""

from ....terms import Term, fresh, lam, op, substitute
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
        cx.proportional_in = first if first.kind == "symbol" else None
    letter = cx.proportional_in or cx.scope.proportional_in
    if letter is None or letter.text not in names(left) or letter.text not in names(right):
        raise Unread(r"it is not plain in which variable the sides of `\propto` are proportional", left.span)
    cx.presume(rf"$\propto$ read as proportional in {quoted(letter)}")
    sides, point = [number(cx, side) for side in (left, right)], cx.value(letter)
    if point.term.op != "var":
        raise Unread(f"{quoted(letter)} is no variable", left.span)
    other = fresh(point.term.type, letter.text + "'")
    moved = [substitute(side, {point.term: other}) for side in sides]
    crossed = op("eq", op("mul", sides[0], moved[1]), op("mul", moved[0], sides[1]))
    return op("forall", point.shape.everything, lam(other, crossed))
