"""`O(·)`, `\\Omega(·)` and `\\Theta(·)`, as the sizes grow."""

from dataclasses import replace

from ....terms import INTEGERS, REAL, Term, conjunction, lam, op
from ..patterns import quoted
from ..syntax import Node, Unread, branch
from .coercion import number
from .context import Context

_ORDERS = {"O": "O", r"\mathcal{O}": "O", r"\mathrm{O}": "O", r"\Omega": "Ω", r"\Theta": "Θ"}
_OTHERS = ("o", r"\omega", r"\tilde{O}", r"\tilde{\mathcal{O}}", r"\tilde{\Omega}", r"\tilde{\Theta}")
_SIZES = frozenset("nmdkTNtK")


def _orders(cx: Context, node: Node) -> list[str]:
    return [
        head.text
        for part in node.walk()
        if part.kind == "product"
        for head, group in zip(part.args, part.args[1:], strict=False)
        if head.is_("symbol", *_ORDERS, *_OTHERS) and group.is_("group", "()", "[]") and not cx.known(head.text)
    ]


def compares_growth(cx: Context, left: Node, right: Node) -> bool:
    return bool(_orders(cx, left) or _orders(cx, right))


def growth(cx: Context, left: Node, sign: str, right: Node) -> Term:
    kinds = {_ORDERS.get(name, "") for name in _orders(cx, right)}
    allowed = {"O": ("=", r"\le", "<", r"\in", r"\subseteq"), "Ω": ("=", r"\ge", ">", r"\in"), "Θ": ("=", r"\in")}
    kind = kinds.pop() if len(kinds) == 1 else ""
    if sign not in allowed.get(kind, ()) or {_ORDERS.get(name) for name in _orders(cx, left)} - {kind}:
        raise Unread("this use of an order of growth is not in the language", left.span.to(right.span))
    (exact, bounds), (rest, parts) = _split(cx, right), _split(cx, left)
    if kind != "O" and (exact or (parts and len(parts) + bool(rest) > 1)):
        raise Unread("this use of an order of growth is not in the language", right.span)
    if exact:
        difference = op("sub", rest, exact) if rest else op("neg", exact)
        rest = difference if sign in ("=", r"\in") else op("max", difference, 0)
    elif rest and sign in (r"\le", "<"):
        rest = op("max", rest, 0)
    bound = op("add", *(op("abs", part) for part in bounds)) if len(bounds) > 1 else bounds[0]
    pairs = [(part, bound) for part in ([rest] if rest else []) + parts]
    pairs = pairs * (kind != "Ω") + [(b, a) for a, b in pairs] * (kind != "O")
    return conjunction(_big_o(cx, small, large, bound, right) for small, large in pairs)


def _split(cx: Context, node: Node) -> tuple[Term | None, list[Term]]:
    """The sum of the exact terms, and the sizes of those that hold an order."""
    signed = (
        list(zip(node.args[::2], node.args[1::2], strict=True))
        if node.kind == "sum"
        else [(Node("sign", "+", (), node.span), node)]
    )
    exact = [part for sign, term in signed if not _orders(cx, term) for part in (sign, term)]
    return number(cx, branch("sum", "", *exact)) if exact else None, [
        number(cx, _unwrapped(cx, term)) for _, term in signed if _orders(cx, term)
    ]


def _unwrapped(cx: Context, node: Node) -> Node:
    """A product, with each `O(g)` among its factors replaced by `(g)`."""
    if node.kind == "product":
        node = replace(node, args=tuple(part for part in node.args if not part.is_("symbol", *_ORDERS)))
    elif node.kind == "term" and not any(sign.text == "/" for sign in node.args[1::2]):
        node = replace(node, args=tuple(_unwrapped(cx, part) for part in node.args))
    if _orders(cx, node):
        raise Unread("an order of growth stands inside another operation", node.span)
    return node


def _big_o(cx: Context, small: Term, large: Term, bound: Term, node: Node) -> Term:
    def is_size(variable: Term) -> bool:
        symbol = cx.scope.symbols.get(variable)
        return variable.type is REAL and (
            variable.name.partition("#")[0] in _SIZES or (symbol is not None and symbol.domain is INTEGERS)
        )

    if not all(map(is_size, bound.variables)):
        raise Unread(f"in {quoted(node)} it is not clear what grows: only orders in integer sizes are read", node.span)
    sizes = [variable for variable in small.variables | large.variables if is_size(variable)]
    if not sizes:
        raise Unread("no size grows in it", node.span)
    if bound.variables and (others := sorted(set(sizes) - bound.variables, key=lambda variable: variable.name)):
        letter = others[0].name.partition("#")[0]
        if cx.choose("growing", f"${letter}$ read as growing too", f"${letter}$ read as a constant"):
            sizes = list(bound.variables)
    for size in sorted(sizes, key=lambda variable: variable.name, reverse=True):
        small, large = lam(size, small), lam(size, large)
    return op("big_o", small, large)
