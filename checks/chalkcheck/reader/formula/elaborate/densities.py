"""`p(y = 1 | x; \\theta)`: one letter for many functions, told apart by the letters in its bracket."""

from ....terms import ZERO, op
from ..lex.spellings import words
from ..patterns import family_item, is_letter, peel, quoted
from ..shapes import NUMBER, Value, matrix
from ..syntax import Node, Unread, spelled
from .coercion import bare_letter, fit, key_of
from .context import Context
from .indices import size_of
from .unknowns import unknown

_PARAMETERS = words(r"\theta \lambda \mu \eta \phi \pi \beta \mathbf{\theta}")
_VALUES = _PARAMETERS | words(r"x y z w \mathbf{x} \mathbf{y} \mathbf{w}")


def _sides(inner: Node) -> list[tuple[Node, ...]]:
    return [side.items for side in (inner.args if inner.is_("infix", r"\mid") else (inner,))]


def _is_valued(item: Node) -> bool:
    return item.kind == "chain" and len(item.args) == 3 and item.args[1].text == "=" and is_letter(item.args[0])


def is_density(cx: Context, head: Node, inner: Node) -> bool:
    """Whether a letter before this bracket can only be a density or a mass function."""
    letter = peel(head)[0]
    if letter.kind != "symbol" or not (is_letter(head) or inner.is_("infix", r"\mid")):
        return False
    is_normal = letter.text == r"\mathcal{N}" and inner.is_("list", ";") and not cx.known(letter.text)
    if is_normal or inner.is_("infix", r"\mid") or any(map(_is_valued, inner.items)):
        return True
    if letter.text not in ("p", "q") or cx.known(letter.text) or cx.known(letter.text + "_"):
        return False
    conditioned = any(part.is_("infix", r"\mid") for part in cx.parts)
    return all(map(is_letter, inner.items)) and (conditioned or inner.kind == "list")


def is_mass(cx: Context, inner: Node) -> bool:
    """Whether `P` with this bracket speaks of values and parameters, rather than of events."""
    items = [item for side in _sides(inner) for item in side]
    if items[1:] and is_letter(items[0]) and _is_value(cx, items[0]):
        return True
    if not all(item.kind == "number" or is_letter(item) or _is_valued(item) for item in items):
        return False
    entries = [cx.known(item.text) for item in items if item.kind == "symbol"]
    entries += [cx.known(item.args[0].text + "_") for item in items if item.kind == "sub"]
    fixed = any(
        entry
        and (entry.value.shape.parts[1] if entry.subscripts else entry.value.shape).kind in ("number", "matrix")
        and not cx.scope.random_in(entry.value.term)
        and (entry.settled or entry.name[0] not in "ABCDEFGH")
        for entry in entries
    )
    letters = [peel(item)[0].text for item in items if is_letter(item)]
    like_values = len(letters) == len(items) and _VALUES.issuperset(letters) and (len(items) > 1 or letters == ["x"])
    like_values = like_values or (len(items) > 1 and items[-1].is_("symbol", *_PARAMETERS))
    like_values = like_values or (len(letters) == len(items) and _is_value(cx, items[0]))
    return (
        fixed
        or (like_values and not any(entries))
        or items[0].kind == "number"
        or any(part.is_("list", ";") for part in (inner, *inner.args))
    )


def _is_value(cx: Context, item: Node) -> bool:
    """Whether the letter is no event: it is bold or Greek, or the problem calculates with it."""
    letter, key = peel(item)[0].text, key_of(item)
    entry = cx.find(key)
    if letter.isupper() and letter not in "XYZ":
        return False
    if entry:
        shape = entry.value.shape.parts[-1] if entry.value.shape.kind == "map" else entry.value.shape
        return shape.kind in ("number", "matrix") and (entry.origin != "declared" or shape.kind == "matrix")
    calculated = any(item in part.args for part in cx.parts if part.kind == "sum" and _has_small_terms(part))
    return calculated or letter.startswith(r"\mathbf") or bare_letter(letter) in (*_PARAMETERS, r"\epsilon")


def _has_small_terms(total: Node) -> bool:
    """`A - B` may be an event, but `Y - b` is none."""
    return any(part.kind == "symbol" and part.text.islower() and part.text not in "ijkc" for part in total.walk())


def is_parameter(cx: Context, item: Node) -> bool:
    """The `\\theta` of `E[X \\mid \\theta]`, unless it is known to be random."""
    core = peel(item)[0]
    entry = cx.find(key_of(item) or core.text)
    is_random = entry is not None and bool(cx.scope.random_in(entry.value.term))
    return core.kind == "symbol" and bare_letter(core.text) in _PARAMETERS and not is_random


def density(cx: Context, head: Node, inner: Node) -> Value:
    sides = _sides(inner)
    values = [item.args[2] if _is_valued(item) else item for side in sides for item in side]
    if any(value.kind == "dots" for value in values):
        cx.presume(f"{quoted(head)} read as depending only on the arguments beside the dots")
        values = [value for value in values if value.kind != "dots"]
    if any(part.kind == "chain" for value in values if not family_item(value) for part in value.walk()):
        raise Unread(rf"{quoted(head)} is not declared as a probability; write `\Pr`", head.span)
    signature = "|".join(",".join(map(_letter, side)) for side in sides)
    letter, layers = peel(head)
    values += [item for layer in layers for script in layer.args[1:] for item in script.items]
    if letter.text == r"\mathcal{N}" and len(values) == 3:
        return _normal(cx, values)
    return unknown(cx, f"{letter.text}_{{{signature}}}", [cx.value(value) for value in values])


def _normal(cx: Context, nodes: list[Node]) -> Value:
    """`\\mathcal{N}(x | \\mu, \\sigma^2)` has its formula where it plainly shows a variance."""
    if nodes[0].is_("name", r"\infty"):
        cx.presume(r"the normal density at $\infty$ read as its limit")
        return Value(ZERO)
    values = [cx.value(node) for node in nodes]
    is_variance = nodes[2].is_("number", "1") or (nodes[2].kind == "sup" and nodes[2].args[1].is_("number", "2"))
    if bare_letter(peel(nodes[2])[0].text) == r"\Sigma" and _is_worked_out(cx):
        cx.presume(r"$\mathcal{N}$ read as the normal density")
        if any(value.shape != NUMBER for value in values):
            return _of_a_vector(cx, nodes, values)
        is_variance = True
    if not is_variance or any(value.shape != NUMBER for value in values):
        return unknown(cx, r"\mathcal{N}", values)
    cx.presume(r"$\mathcal{N}$ read as the normal density")
    point, mean, variance = (value.term for value in values)
    exponent = op("neg", op("div", op("pow", op("sub", point, mean), 2), op("mul", 2, variance)))
    return Value(op("div", op("exp", exponent), op("sqrt", op("mul", 2, op("pi"), variance))))


def _is_worked_out(cx: Context) -> bool:
    """Whether the formula may need the density's own formula. An unknown function is easier to test."""
    sides = cx.root.args[::2] if cx.root.kind == "chain" else ()
    is_on_one_side = any(r"\mathcal{N}" not in side.texts and r"\Sigma" in side.texts for side in sides)
    return is_on_one_side or any(part.kind == "sup" and spelled(part.args[1]) == "-1" for part in cx.parts)


def _of_a_vector(cx: Context, nodes: list[Node], values: list[Value]) -> Value:
    side = cx.open_size()
    shapes = (matrix(side), matrix(side), matrix(side, side))
    point, mean, spread = (fit(cx, *given).term for given in zip(values, shapes, nodes, strict=True))
    if letter := next((part for part in cx.parts if part.is_("symbol", "d", "D", "p")), None):
        is_count = not any(part.kind == "product" and letter in part.args[:-1] for part in cx.parts)
        if is_count and cx.value(letter).shape == NUMBER:
            cx.same_size(side, size_of(cx, letter))
    gap = op("mat_sub", point, mean)
    form = op("inner", gap, op("matmul", op("inverse", spread, side), gap, side), side, 1)
    volume = op("mul", op("pow", op("mul", 2, op("pi")), side), op("det", spread, side))
    return Value(op("div", op("exp", op("neg", op("div", form, 2))), op("sqrt", volume)))


def _letter(item: Node) -> str:
    """Scripts that are numbers tell `x_1` from `x_2`; an index, as in `x_i`, leaves the function the same."""
    item = item.args[0] if _is_valued(item) else item
    if item.kind == "number":
        return r"\cdot"
    indexed = is_letter(item) and any(part.kind == "symbol" for layer in peel(item)[1] for part in layer.args[1].walk())
    return peel(item)[0].text if indexed else spelled(item)
