"""What a subscript, a superscript, a prime or `!` does to a value."""

from collections.abc import Sequence
from itertools import pairwise

from ....terms import REAL, fresh, lam, op
from ..patterns import peel, quoted
from ..shapes import NUMBER, Value, map_shape, matrix
from ..syntax import Node, Unread, branch
from . import algebra, draws, sets
from .calculus import differentiate
from .coercion import applied, fit
from .context import Context
from .indices import entry_of
from .symbols import IDENTITIES
from .unknowns import unknown


def with_scripts(cx: Context, value: Value, base: Node, layers: Sequence[Node]) -> Value:
    """The value, which `base` shows, under the scripts of each layer in turn."""
    for layer in layers:
        node = Node(layer.kind, layer.text, (base, *layer.args[1:]), base.span.to(layer.span))
        if layer.kind == "sub":
            value = entry_of(cx, value, layer.args[1], node)
        elif layer.kind == "sup":
            value = _raised(cx, value, base, layer.args[1])
        else:
            value = _marked(cx, value, base, layer.text)
        base = node
    return value


def _raised(cx: Context, value: Value, base: Node, above: Node) -> Value:
    if above.is_("name", r"\top") or _is_transpose(cx, value, base, above):
        return algebra.transpose(cx, value, base)
    if (
        above.kind == "sum"
        and len(above.args) == 2
        and above.args[1].text in (r"\top", "T")
        and value.shape.kind == "matrix"
    ):
        return algebra.power(
            cx,
            (algebra.transpose(cx, value, base), base),
            branch("sum", "", above.args[0], Node("number", "1", (), above.span)),
        )
    if (
        value.shape == NUMBER
        and above.is_("symbol", "c")
        and cx.measuring
        and not cx.find("c")
        and cx.open_entry(value.term)
    ):
        value = sets.event(cx, value, base)
    if base.kind == "sub" and base.args[0].is_("symbol", "S") and above.is_("symbol", "i", "j"):
        return _version(cx, value, base, above)
    if value.shape.kind in ("set", "truth"):
        return sets.raised(cx, value, above)
    if value.shape.kind == "distribution":
        return draws.power(cx, value, above)
    return algebra.power(cx, (value, base), above)


def _version(cx: Context, sample: Value, base: Node, index: Node) -> Value:
    """`S_j^i` is made from the sample `S_j` in a way that only words describe."""
    cx.presume(f"the superscript on {quoted(base)} read as an index")
    key = r"\mathrm{version}"
    function = cx.find(key) or cx.guess(key, map_shape(sample.shape, map_shape(NUMBER, sample.shape)))
    return applied(cx, function.value, [(sample, base), (cx.value(index), index)], base)


def _is_transpose(cx: Context, value: Value, base: Node, above: Node) -> bool:
    """`^T` on a number is a power if `T` is a number too: `(1 - \\eta)^T`."""
    if not above.is_("symbol", "T", "t", r"\mathrm{T}"):
        return False
    uses = sum(part == above for part in cx.parts)
    raised = sum(part.kind == "sup" and part.args[1] == above and peel(part)[0].kind != "name" for part in cx.parts)
    if value.shape.kind == "matrix":
        is_square = not value.shape.is_vector and cx.size(value.shape.size[0]) is cx.size(value.shape.size[1])
        is_step = base.kind == "group" and any(part.is_("symbol", *IDENTITIES) for part in base.args[0].args)
        if above.text == "t":
            return not (cx.known("t") or (is_square and (is_step or uses > raised)))
        ways = [f"{quoted(base)} read as {what}" for what in ("raised to the power $T$", "transposed")]
        return not (is_square and is_step and cx.known(above.text)) or cx.choose("power T", *ways) == 1
    if above.text == "t" or value.shape.kind in ("set", "distribution") or cx.known("T"):
        return False
    has_constant = base.kind == "number" or (
        base.kind == "group" and any(part.kind == "number" for part in base.args[0].args)
    )
    is_rate = base.is_("symbol", "e", r"\rho", r"\gamma", r"\alpha", r"\eta", r"\lambda")
    is_rate = is_rate and not _are_multipliers(cx, base)
    return not (value.shape == NUMBER and (uses > raised or has_constant or is_rate))


def _are_multipliers(cx: Context, letter: Node) -> bool:
    """An undeclared `\\lambda^T` or `\\alpha^T` before a letter or a bracket."""
    pairs = (pair for part in cx.parts if part.kind == "product" for pair in pairwise(part.args))
    followers = (peel(after)[0] for head, after in pairs if head.kind == "sup" and head.args[0] == letter)
    is_usual = letter.text in (r"\lambda", r"\alpha") and not cx.known(letter.text)
    return is_usual and any(after.kind == "symbol" or after.is_("group", "()") for after in followers)


def _marked(cx: Context, value: Value, base: Node, mark: str) -> Value:
    if mark == "'" and value.shape.kind == "matrix":
        return algebra.transpose(cx, value, base)
    if mark == "'" and value.shape == map_shape(NUMBER, NUMBER):
        point = fresh(REAL)
        return Value(lam(point, op("derivative", value.term, point)), value.shape)
    if mark == "'" and value.shape == NUMBER and len(letters := _variables(cx, base)) == 1:
        cx.note(f"the prime on {quoted(base)} read as the derivative in ${letters[0].text}$")
        return differentiate(cx, letters[0], lambda: value, base)
    if mark in (r"^{\dagger}", "^+") and value.shape.kind == "matrix":
        return unknown(cx, r"\mathrm{pinv}", [value], matrix(*value.shape.size[::-1]))
    if mark not in ("!", r"\%", "_+", "^+") or (base.is_("apply", "!") and mark == "!"):
        raise Unread(f"`{mark}` after {quoted(base)} is not understood", base.span)
    if value.shape.kind == "matrix" and mark == "_+":
        raise Unread("the positive part of a matrix is not in the language", base.span)
    term = fit(cx, value, NUMBER, base).term
    return Value(
        op("factorial", term) if mark == "!" else op("div", term, 100) if mark == r"\%" else op("max", term, 0)
    )


def _variables(cx: Context, node: Node) -> list[Node]:
    """The letters in it that stand for numbers."""
    letters = dict.fromkeys(part for part in node.walk() if part.kind == "symbol")
    return [part for part in letters if (entry := cx.find(part.text)) and entry.value.shape == NUMBER]
