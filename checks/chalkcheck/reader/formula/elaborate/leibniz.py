"""Fractions that are derivatives."""

from dataclasses import dataclass

from ..patterns import peel
from ..syntax import Node, branch
from .coercion import bare_letter
from .context import Context


@dataclass(frozen=True)
class Leibniz:
    """`\\frac{\\partial^2 f}{\\partial x \\partial y}`: the variables, innermost first, and `f` if it is on top."""

    variables: list[Node]
    operand: Node | None


def leibniz(cx: Context, node: Node) -> Leibniz | None:
    if not node.is_("apply", r"\frac"):
        return None
    top, bottom = (part.args if part.kind == "product" else (part,) for part in node.args)
    sign = peel(top[0])[0]
    if sign.is_("name", r"\partial") and len(bottom) > 2 and bottom.count(sign) == 1:  # `\partial w^T x`
        bottom = (bottom[0], branch("product", "", *bottom[1:]))
    if (
        not (sign.is_("name", r"\partial") or sign.is_("symbol", "d"))
        or len(bottom) % 2
        or any(part != sign for part in bottom[::2])
    ):
        return None
    if (
        sign.text == "d"
        and cx.known("d")
        and len(top) > 1
        and not any(peel(part)[0].is_("group", "()") for part in top[1:])
    ):
        entry = cx.known(peel(top[1])[0].text)
        if entry is None or (entry.variable is not None and entry.value.shape.kind != "map"):
            return None  # a product with the dimension d
    variables: list[Node] = []
    for part in reversed(bottom[1::2]):
        is_variance = top[0] == sign and bare_letter(peel(part)[0].text) in (r"\sigma", r"\tau")
        repeated = part.kind == "sup" and part.args[1].is_("number", "2", "3", "4") and not is_variance
        variables += [part.args[0]] * int(part.args[1].text) if repeated else [part]
    return Leibniz(variables, branch("product", "", *top[1:]) if len(top) > 2 else top[1] if top[1:] else None)


def slashed(cx: Context, factors: list[Node]) -> list[Node]:
    """The factors, with `df/dx` as a fraction."""
    for at, factor in enumerate(factors[:-2]):
        sign = factors[at + 1]
        if factor.is_("sign", "/") and sign.text in (r"\partial", "d"):
            start = next((n for n in reversed(range(at)) if factors[n] == sign or factors[n].kind == "sign"), None)
            if start is not None and factors[start] == sign:
                halves = (branch("product", "", *part) for part in (factors[start:at], factors[at + 1 : at + 3]))
                if leibniz(cx, fraction := branch("apply", r"\frac", *halves)):
                    return slashed(cx, [*factors[:start], fraction, *factors[at + 3 :]])
    return factors
