"""Derivatives of quantities whose formula the text does not give."""

from ....terms import REAL, Term, fresh, lam, op
from ..patterns import is_letter, names, peel, quoted, unbracketed
from ..shapes import NUMBER, Shape, Value, matrix
from ..syntax import Node, spelled
from .coercion import SCALARS, bare_letter, key_of
from .context import Context, Retry
from .indices import index_nodes
from .leibniz import leibniz
from .unknowns import unknown


def unspecified(cx: Context, quantity: Node, variable: Node, point: Value, value: Value) -> Value:
    """The derivative of a letter or a call is a symbol of its own."""
    given = [cx.value(index) for index in _indices(cx, quantity)]
    if quantity.kind in ("product", "term"):
        given += [cx.value(part) for part in quantity.args[quantity.args[0].kind == "symbol" :] if part.kind != "sign"]
    return _symbol(cx, quantity, variable, _shape(point, value), given)


def _symbol(cx: Context, quantity: Node, variable: Node, shape: Shape, given: list[Value]) -> Value:
    key = rf"\frac{{\partial {spelled(quantity)}}}{{\partial {spelled(variable)}}}"
    if quantity.kind == "symbol" == variable.kind:
        return (cx.find(key) or cx.guess(key, shape)).value
    return unknown(cx, key, [*given, *map(cx.value, _indices(cx, variable))], shape)


def of_its_value(cx: Context, quantity: Node, variable: Node, point: Value, value: Value) -> Value:
    """An unknown function of the quantity, so that a step may still rewrite that."""
    signs = [part for part in cx.parts if part.is_("name", r"\nabla") or leibniz(cx, part)]
    if len(signs) == 2 and variable not in cx.hints.opaque:  # one on each side, which must be the same function
        cx.hints.opaque.add(variable)
        raise Retry
    cx.presume(f"the derivative of {quoted(quantity)} read as an unknown")
    given = [*(cx.value(index) for index in _indices(cx, variable)), value]
    return unknown(cx, rf"\frac{{\partial}}{{\partial {spelled(variable)}}}", given, _shape(point, value))


def is_reference(cx: Context, quantity: Node, variable: Node) -> bool:
    """Whether the `(3)` that is differentiated on the left stands for a formula, as the right side has its letters."""
    if not (quantity.is_("group", "()") and spelled(quantity)[1:-1].isdigit() and cx.root.kind == "chain"):
        return False
    letters = names(cx.root.args[-1])
    return cx.root.args[0].span.last is quantity.span.last and len({*letters} - {*names(variable), "d"}) > 1


def _shape(point: Value, value: Value) -> Shape:
    if value.shape.kind == "matrix" == point.shape.kind:
        return matrix(value.shape.size[not value.shape.is_vector], point.shape.size[0])
    return point.shape if value.shape == NUMBER else value.shape


def _indices(cx: Context, node: Node) -> list[Node]:
    """Those of a letter that are no numerals, and the usual ones in anything else."""
    if not is_letter(node):
        return [Node("symbol", name, (), node.span) for name in names(node) if name in "ijklt"]
    indices = (index for layer in peel(node)[1] for index in index_nodes(cx, unbracketed(layer.args[1])))
    return [index for index in indices if index.kind != "number"]


def hidden_changes(cx: Context, body: Node, variable: Node, point: Value, moved: Term) -> dict[Term, Term]:
    """How the body's letters move with the point, to first order, so that the chain rule can be checked."""
    if any(len(found.variables) > 1 for part in cx.parts if (found := leibniz(cx, part))):
        return {}
    changes = {}
    for letter in _dependents(cx, body, variable):
        entry, indices = cx.find(key_of(letter)), _indices(cx, letter)
        if not entry or entry.value.term not in cx.open or any(index.kind != "symbol" for index in indices):
            return {}
        places = [fresh(REAL, index.text) for index in indices]
        with cx.nested():
            for index, place in zip(indices, places, strict=True):
                cx.bind(index.text, Value(place))
            value = cx.value(letter)
            if value.shape != NUMBER or _arguments(value.term) != [entry.value.term, *places]:
                return {}
        slope = _symbol(cx, letter, variable, point.shape, [*map(Value, places)]).term
        if point.shape == NUMBER:
            changed = value.term + slope * (moved - point.term)
        else:
            changed = value.term + op("inner", slope, op("mat_sub", moved, point.term), *point.shape.size)
        for place in reversed(places):
            changed = lam(place, changed)
        changes[entry.value.term] = changed
        cx.presume(f"{quoted(letter)} read as depending on {quoted(variable)}")
    return changes


def _arguments(term: Term) -> list[Term]:
    return [*_arguments(term.args[0]), term.args[1]] if term.op == "apply" else [term]


def _dependents(cx: Context, body: Node, variable: Node) -> list[Node]:
    """The letters whose own derivative the formula has, or else the one letter that the body has."""
    inside = _letters(body)
    own = [part for part in _differentiated(cx, variable) if part in inside]
    plain = [part for part in inside if bare_letter(peel(part)[0].text) not in (*SCALARS, "e", "y", "K")]
    return list(dict.fromkeys(own)) or (plain if len(plain) == 1 and names(plain[0])[0] in names(body) else [])


def _letters(node: Node) -> list[Node]:
    """Each with its indices, and none from the scripts of an operator."""
    if is_letter(node):
        return [node]
    parts = () if peel(node)[0].kind == "name" else node.args
    return list(dict.fromkeys(letter for part in parts for letter in _letters(part)))


def _differentiated(cx: Context, variable: Node) -> list[Node]:
    operands = []
    for parent in cx.parts:
        for part, following in zip(parent.args, [*parent.args[1:], None], strict=False):
            if (found := leibniz(cx, part)) and found.variables == [variable]:
                operands.append(found.operand or (following if parent.kind == "product" else None))
    return [unbracketed(operand) for operand in operands if operand]
