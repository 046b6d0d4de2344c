"""Derivatives and gradients."""

from collections.abc import Callable
from itertools import cycle

from ....terms import ONE, REAL, REALS, ZERO, Term, conjunction, fresh, lam, num, op, substitute
from ..patterns import is_letter, names, peel, quoted, script
from ..shapes import NUMBER, Value, map_shape, matrix
from ..syntax import Misfit, Node, Unread, listed, spelled
from .algebra import add, numeric, transpose
from .analysis import direction
from .coercion import SCALARS, applied, at_own_parameters, by_rows, entrywise, fit, suspect_matrix
from .context import Context
from .dependents import hidden_changes, is_reference, of_its_value, unspecified


def differentiate(cx: Context, variable: Node, body: Callable[[], Value], node: Node, vector: bool = False) -> Value:
    """The derivative of the body in a symbol or in one of its entries, at the symbol's own value."""
    if variable.kind == "sup" and variable.args[1].text in ("T", r"\top") and is_letter(variable.args[0]):
        return transpose(cx, differentiate(cx, variable.args[0], body, node, vector=True), variable)
    point = cx.value(variable)
    if vector and point.shape == NUMBER:
        suspect_matrix(cx, variable)
    value = body()
    if value.shape.kind == "map":
        several = value.shape.parts[1].kind == "map"
        letter = variable.args[0] if variable.kind == "sub" and point.term.op == "entry" else variable
        own = at_own_parameters(cx, value, node) if several else None
        value = own or applied(cx, value, [(cx.value(letter), letter)], node)
    value = numeric(cx, value, node)
    if point.shape.kind not in ("number", "matrix"):
        raise Unread(
            f"a derivative in {quoted(variable)}, which is {point.shape.described}, is not read", variable.span
        )
    has_jacobian = point.shape.is_vector and any(cx.size(side) is ONE for side in value.shape.size)
    if value.shape.kind == "matrix" == point.shape.kind and not has_jacobian:
        raise Misfit("the derivative of a matrix in a vector or a matrix is not in the language", node.span)
    moved = fresh(point.term.type, peel(variable)[0].text)
    term = _moved(cx, value.term, point.term, moved, variable)
    if is_reference(cx, node, variable):
        cx.presume(f"{quoted(node)} read as the number of a formula")
        return unspecified(cx, node, variable, point, value)
    vague = [entry.name.rstrip("_^") for symbol, entry in cx.open.items() if symbol in term.variables]
    is_constant = moved not in term.variables
    called = node.kind in ("product", "term") and len(node.args) == 2 and value.term.op == "apply"
    if is_constant and vague and (is_letter(node) or called):
        return unspecified(cx, node, variable, point, value)
    if variable in cx.hints.opaque:
        return of_its_value(cx, node, variable, point, value)
    if is_constant and vague:
        if changes := hidden_changes(cx, node, variable, point, moved):
            term = substitute(term, changes)
        elif not SCALARS.issuperset(vague):
            return of_its_value(cx, node, variable, point, value)
        else:
            cx.presume(f"{quoted(node)} read as a constant")
    if is_constant and not (vague or cx.claimed) and value.term.variables:  # nobody assumes what such a slope is
        cx.presume(f"{quoted(node)} read as a constant")
    if moved not in term.variables and is_letter(node) and value.term.op == "named":
        cx.presume(f"{quoted(node)} read as a constant, not as its value at one point")
    if value.shape == NUMBER and point.term.op == "entry":
        whole, *place = point.term.args
        owner = next((entry.value for entry in cx.scope.entries.values() if entry.value.term is whole), None)
        if owner:
            moved = fresh(whole.type, peel(variable)[0].text)
            return Value(op("entry", slope_at(lam(moved, substitute(value.term, {whole: moved})), owner).term, *place))
    if value.shape.kind == "matrix" == point.shape.kind:
        column = term if value.shape.is_vector else op("transpose", term)
        rows = _jacobian(moved, column, value.shape.size[not value.shape.is_vector], point)
        ways = [
            f"the derivative of {quoted(node)} read with a {line} for each of its entries" for line in ("row", "column")
        ]
        return transpose(cx, rows, node) if cx.choose("layout", *ways) else rows
    if value.shape.kind == "matrix":
        row, column = fresh(REAL, "i"), fresh(REAL, "j")
        return Value(
            entrywise(row, column, op("derivative", lam(moved, op("entry", term, row, column)), point.term)),
            value.shape,
        )
    return slope_at(lam(moved, term), point)


def _jacobian(variable: Term, vector: Term, length: Term, point: Value) -> Value:
    row, column = fresh(REAL, "i"), fresh(REAL, "j")
    slopes = slope_at(lam(variable, op("entry", vector, row, 1)), point).term
    return Value(entrywise(row, column, op("entry", slopes, column, 1)), matrix(length, point.shape.size[0]))


def hessian(gradient: Value, node: Node) -> Value:
    """The second derivative, from the first at the same point."""
    if gradient.term.op != ("gradient" if gradient.shape.is_vector else "derivative"):
        raise Unread("only a function of a number or a vector has a Hessian here", node.span)
    function, point = gradient.term.args[:2]
    moved = Value(fresh(point.type, "w"), gradient.shape)
    slope = slope_at(function, moved).term
    if gradient.shape == NUMBER:
        return slope_at(lam(moved.term, slope), Value(point))
    return _jacobian(moved.term, slope, gradient.shape.size[0], Value(point, gradient.shape))


def _moved(cx: Context, term: Term, point: Term, moved: Term, node: Node) -> Term:
    """The term with the point moved. A point such as `\\sigma^2` or `w^T x` is taken for a variable of its own."""
    if replacements := _moving(point, moved):
        return substitute(term, replacements)
    if not point.variables:
        raise Unread(f"a derivative in {quoted(node)}, which is no variable, is not read", node.span)
    cx.presume(f"{quoted(node)} read as a variable of its own")
    term = substitute(term, {point: moved})
    if point.op == "pow" and point.args[1] is num(2):
        return substitute(term, _moving(point.args[0], op("sqrt", moved)))
    if point.op == "inverse":
        return substitute(term, _moving(point.args[0], op("inverse", moved, point.args[1])))
    return term


def _moving(point: Term, moved: Term) -> dict[Term, Term]:
    """What to replace so that the point moves and all else stays. Empty if it is no variable, nor a part of one."""
    if point.op == "entry" and point.args[0].op == "var":
        whole, at_row, at_column = point.args
        row, column = fresh(REAL, "i"), fresh(REAL, "j")
        here = (
            op("eq", row, at_row) if at_column is ONE else op("and", op("eq", row, at_row), op("eq", column, at_column))
        )
        return {whole: entrywise(row, column, op("ite", here, moved, op("entry", whole, row, column)))}
    family, places = point, list[Term]()
    while family.op == "apply":
        family, places = family.args[0], [family.args[1], *places]
    if places and family.op == "var":
        indices = [fresh(place.type, name) for place, name in zip(places, cycle("ijk"))]
        here = conjunction(op("eq", *pair) for pair in zip(indices, places, strict=True))
        changed = op("ite", here, moved, family(*indices))
        for index in reversed(indices):
            changed = lam(index, changed)
        return {family: changed}
    return {point: moved} if point.op in ("var", "named") else {}


def slope_at(function: Term, point: Value) -> Value:
    if point.shape == NUMBER:
        return Value(op("derivative", function, point.term))
    return Value(op("gradient", function, point.term, *point.shape.size), point.shape)


def gradient_of(cx: Context, function: Value, arguments: list[tuple[Value, Node]], node: Node) -> Value:
    """`\\nabla f(w)`: the gradient of `f` in its first argument, at `w`."""
    point, place = arguments[0]
    if point.shape == NUMBER:
        suspect_matrix(cx, place)
    elif point.shape.kind == "element":
        cx.revise(point, cx.open_matrix("x", True))
        cx.revise(function, map_shape(cx.open_matrix("x", True), NUMBER))
    if len(arguments) > 1 and all(value.shape == NUMBER for value, _ in arguments):
        ways = [f"{quoted(node)} read as the gradient in {which}" for which in ("all arguments", "the first argument")]
        if not cx.choose("gradient", *ways):
            return by_rows([[_partial(cx, function, arguments, at, node)] for at in range(len(arguments))])
    if function.shape.kind == "map" and function.shape.parts[0].kind == "matrix" and point.term.op == "num":
        point = Value(op("constant_matrix", point.term), function.shape.parts[0])
    applied(cx, function, arguments, node)
    moved = Value(fresh(point.term.type, "w"), point.shape)
    value = applied(cx, function, [(moved, place), *arguments[1:]], node)
    if value.shape != NUMBER or point.shape.kind not in ("number", "matrix"):
        raise Misfit("only a function from numbers or matrices to numbers has a gradient here", node.span)
    return slope_at(lam(moved.term, value.term), point)


def _partial(cx: Context, function: Value, arguments: list[tuple[Value, Node]], at: int, node: Node) -> Term:
    (point, place), moved = arguments[at], fresh(REAL, "u")
    value = applied(cx, function, [*arguments[:at], (Value(moved), place), *arguments[at + 1 :]], node)
    return slope_at(lam(moved, fit(cx, value, NUMBER, node).term), point).term


def evaluated(cx: Context, node: Node) -> Value:
    """`(f)_{x=a}`, or with a superscript too, the difference between two places."""
    group, below, above = peel(node)[0], script(node, "sub"), script(node, "sup")
    if below is None or not group.args:
        raise Unread("the bar does not say where to evaluate", node.span)
    if below.kind == "chain" and len(below.args) == 3 and below.args[1].text == "=" and is_letter(below.args[0]):
        letter, _, below = below.args
    elif above is None and is_letter(group.args[0]):
        raise Unread("a restriction to a set is not in the language", node.span)
    elif len(letters := [name for name in names(group) if name not in ("d", "e")]) == 1:
        letter = Node("symbol", letters[0], (), node.span)
    elif integrated := [name for name in letters if f"d {name}" in spelled(cx.root)]:
        letter = Node("symbol", integrated[0], (), node.span)
        cx.presume(f"the bar read as giving its values to {quoted(letter)}")
    elif (
        len(
            usual := [
                name for name in letters if name in "xtuyz" and name not in names(listed([below, above or below]))
            ]
        )
        == 1
    ):
        letter = Node("symbol", usual[0], (), node.span)
        cx.presume(f"the bar read as giving its values to {quoted(letter)}")
    else:
        raise Unread("the bar does not say which letter takes the value", node.span)
    written = [end.args[-1] if end.kind == "chain" else end for end in (above, below) if end]
    ends = [Value(ZERO) if direction(end) else numeric(cx, cx.value(end), end) for end in written]
    with cx.nested():
        own = cx.known(spelled(letter))
        point = own.value if own and own.value.term.op == "var" else cx.bind_fresh(spelled(letter), ends[0].shape)
        value = numeric(cx, cx.value(group), group)
    places = [fit(cx, end, point.shape, below).term for end in ends]
    first, *second = (
        _far_out(cx, value, point, end)
        if direction(end)
        else Value(substitute(value.term, {point.term: place}), value.shape)
        for end, place in zip(written, places, strict=True)
    )
    return add(cx, (first, node), "-", (second[0], node), flat=False) if second else first


def _far_out(cx: Context, value: Value, point: Value, end: Node) -> Value:
    """The value at an infinite end is a limit."""
    far = fresh(REAL, "t")
    term = substitute(fit(cx, value, NUMBER, end).term, {point.term: far if direction(end) > 0 else -far})
    return Value(op("limit", REALS, lam(far, term)))
