"""Signs and brackets to which the text gives a meaning of its own: `\\|u\\| := …`, `a * b = …`, `[x]`."""

from dataclasses import replace

from ....terms import ZERO
from ..patterns import names
from ..scope import Entry, Scope
from ..shapes import Value
from ..syntax import Node, branch, listed, spelled
from .coercion import applied
from .context import Context
from .unknowns import unknown

_BRACKETS = (r"\|\|", "||", r"\langle\rangle", "[]", r"\{\}", r"\lfloor\rfloor", r"\lceil\rceil")
_SIGNS = ("*", r"\circ", r"\odot", r"\oplus", r"\otimes", r"\times", r"\cdot")
_FUNCTIONS = (r"\log", r"\lg", r"\mathrm{sign}")
_SLOT = r"\cdot"


def _split(node: Node) -> tuple[str, tuple[Node, ...]] | None:
    """The name of the notation, with a dot for each operand, and the operands."""
    if node.is_("group", *_BRACKETS) and node.args and node.args[0].kind not in ("chain", "infix"):
        operands = node.args[0].items
        slots = listed([Node("symbol", _SLOT, (), node.span)] * len(operands))
        return spelled(replace(node, args=(slots,))), operands
    if node.kind == "sub" and node.args[0].is_("group", *_BRACKETS[:3]) and (inner := _split(node.args[0])):
        return f"{{{inner[0]}}}_{{{spelled(node.args[1])}}}", inner[1]
    if node.kind == "term" and len(node.args) == 3 and node.args[1].is_("sign", *_SIGNS):
        return _of_sign(node.args[1].text), node.args[::2]
    if node.is_("apply", "!", r"\binom"):
        return spelled(replace(node, args=(Node("symbol", _SLOT, (), node.span),) * len(node.args))), node.args
    if node.kind == "product" and len(node.args) == 2 and node.args[0].is_("name", *_FUNCTIONS):
        argument = node.args[1]
        return node.args[0].text, argument.args[:1] if argument.is_("group", "()") else (argument,)
    return None


def _of_sign(sign: str) -> str:
    return rf"{{{sign}}}"


def defines_notation(node: Node) -> bool:
    """Whether it is an equation that, after "define", says what a sign or a bracket means for any operands."""
    if node.kind != "chain" or node.args[1].text not in ("=", ":=") or not (found := _split(node.args[0])):
        return False
    letters = {operand.text for operand in found[1] if operand.kind == "symbol"}
    return 0 < len(letters) == len(found[1]) and letters <= set(names(node.args[2]))


def doubt_about(node: Node) -> str:
    """ "Let $|x| = -x$" may only say something of one `x`."""
    left, sign = node.args[:2]
    is_basic = left.is_("group", "||") or (left.kind == "term" and left.args[1].text in (r"\cdot", r"\times"))
    return f"${spelled(node)}$ read as a definition of the notation" if is_basic and sign.text == "=" else ""


def as_call(node: Node) -> Node:
    """The left side of such an equation, as that of a function's definition."""
    name, operands = _split(node) or ("", ())
    return branch("product", "", Node("symbol", name, (), node.span), branch("group", "()", listed(operands)))


def reserve(node: Node, scope: Scope) -> bool:
    """The text says in words what this notation means. From here on it is an unknown function."""
    name = node.text if node.is_("name", *_FUNCTIONS) else (_split(node) or [""])[0]
    if name:
        scope.entries[name] = Entry(name, Value(ZERO), doubt="the text gives it a meaning in words")
    return bool(name)


def is_own(cx: Context, node: Node) -> bool:
    return (found := _split(node)) is not None and found[0] in cx.scope.entries


def has_own_sign(cx: Context, sign: str) -> bool:
    return _of_sign(sign) in cx.scope.entries


def value_of(cx: Context, node: Node) -> Value | None:
    """None unless the text has made the notation its own."""
    found = _split(node) if node.args else None
    return called(cx, *found, node) if found else None


def called(cx: Context, name: str, operands: tuple[Node, ...], node: Node) -> Value | None:
    entry = cx.find(name)
    if entry is None:
        return None
    given = [(cx.value(operand), operand) for operand in operands]
    if entry.doubt:
        return unknown(cx, name, [value for value, _ in given])
    return applied(cx, entry.value, given, node)
