"""Sets and events: the standard sets, products and powers, unions, and membership."""

from dataclasses import replace

from ....terms import INTEGERS, ONE, REAL, REALS, TRUE, Term, beta, conjunction, fresh, lam, op, over
from ..parse.ellipses import find_run, has_dots
from ..patterns import names, peel, quoted, unbracketed
from ..shapes import NATURALS, NUMBER, POSITIVE_INTEGERS, TRUTH, Shape, Value, map_shape, matrix, set_shape
from ..syntax import Misfit, Node, Unread, spelled
from .coercion import alike, converted, fit, for_unknown, is_capital, is_empty, is_unknown, number
from .context import Context
from .indices import size_of
from .spaces import abstract_element

NUMBERS = set_shape(NUMBER)
STANDARD = {r"\mathbb{R}": REALS, r"\mathbb{Z}": INTEGERS, r"\mathbb{N}": NATURALS}
_INTERVALS = {"[]": "interval_cc", "[)": "interval_co", "(]": "interval_oc", "()": "interval_oo"}
_RESTRICTIONS = {"+": "ge", "++": "gt", ">0": "gt", r"\ge0": "ge", r"\ge1": "one", "*": "ne", "0": "ge"}
_CONNECTIVES = {r"\cup": "or", r"\cap": "and"}
_OPERATIONS = {r"\cup": "union", r"\cap": "inter", r"\setminus": "diff"}


def set_of_node(cx: Context, node: Node, element: Shape | None = None) -> Value:
    """What stands where a set must: here `(a, b)` is an interval and `[n]` a range. A tuple is left as it is."""
    if peel(node)[0].is_("symbol", r"\mathbb{C}") and not cx.known(r"\mathbb{C}"):
        raise Unread("complex numbers are not in the language", node.span)
    value = _spelled_as_set(cx, node)
    if value is None and _names_a_set(cx, node):
        cx.presume(f"{quoted(node)} read as the name of some set")
        node = Node("symbol", rf"\mathrm{{{{{spelled(node)}}}}}", (), node.span)
    if value is None and node.kind == "symbol" and not cx.find(node.text):
        value = cx.guess(node.text, set_shape(element or abstract_element(node.text)), plain=True).value
    value = value or cx.value(node)
    if value.shape.kind not in ("set", "truth") and not (value.shape.kind == "map" and value.shape.domain):
        cx.revise(value, set_shape(element or abstract_element(spelled(node))))
        raise Misfit(f"{quoted(node)} is {value.shape.described}, where a set is needed", node.span)
    return value


def _names_a_set(cx: Context, node: Node) -> bool:
    """`\\mathrm{dom}\\, f`, `\\partial f(x)` and `A^{-1}(S)`, where nothing in them is bound."""
    if node.kind == "symbol" and (variable := cx.find(node.text)):  # the `y \in Y` of a random variable
        return variable.value.shape == NUMBER and bool(cx.scope.random_in(variable.value.term))
    if node.kind != "product":
        return False
    head = peel(node.args[0])[0]
    entry = cx.find(head.text)
    is_word = head.kind == "symbol" and head.text.startswith(r"\mathrm") and not entry
    is_image = (
        entry is not None and entry.value.shape.kind == "matrix" and is_capital(spelled(node.args[-1]).strip("()"))
    )
    terms = [known.value.term for name in names(node) if (known := cx.known(name))]
    is_fixed = all(term.op != "var" or term in cx.scope.symbols for term in terms)
    return is_fixed and (is_word or is_image or head.is_("name", r"\partial"))


def as_set(cx: Context, node: Node, element: Shape | None = None) -> Value:
    value = set_of_node(cx, node, element)
    if value.shape.kind == "truth":
        raise Misfit(f"{quoted(node)} is an event, where a set is needed", node.span)
    return entries_of(value)


def entries_of(value: Value) -> Value:
    """A tuple as the set of its entries."""
    if value.shape.kind != "map" or value.shape.domain is None:
        return value
    return Value(op("image", value.shape.domain, value.term), set_shape(value.shape.parts[1]))


def _spelled_as_set(cx: Context, node: Node) -> Value | None:
    node = unbracketed(node)
    if node.kind == "group" and node.text in _INTERVALS and node.args:
        items = node.args[0].items
        if has_dots(items):
            run = find_run(items)
            return (
                Value(op("range", number(cx, run.first), number(cx, run.last)), NUMBERS)
                if run.general == run.index
                else None
            )
        if len(items) == 2:
            return interval(cx, node.text, items[0], items[1])
        return Value(op("range", ONE, number(cx, items[0])), NUMBERS) if len(items) == 1 and node.text == "[]" else None
    if node.kind == "term" and all(sign.text == r"\times" for sign in node.args[1::2]):
        return product([as_set(cx, part) for part in node.args[::2]])
    if node.is_("infix", *_OPERATIONS) and not any(part.kind == "dots" for part in node.walk()):
        return combined(cx, node, set_of_node(cx, node.args[0]), set_of_node(cx, node.args[1]))
    if node.is_("infix", r"\to"):
        return _maps("maps", as_set(cx, node.args[0]), as_set(cx, node.args[1]))
    if node.kind == "sup" and not node.args[1].is_("symbol", "c") and not cx.find(spelled(node)):
        base, above = node.args
        if base.is_("number", "2"):
            whole = as_set(cx, above)
            return Value(op("subsets", whole.term), set_shape(replace(whole.shape, domain=whole.term)))
        if base.is_("symbol", "R", r"\mathbf{R}", r"\mathrm{R}", r"\mathcal{R}") and not cx.known(base.text):
            return raised(cx, Value(REALS, NUMBERS), above)
        if not any(cx.find(peel(base)[0].text + scripts) for scripts in ("^", "_^")):
            return raised(cx, set_of_node(cx, base), above)
    if node.is_("symbol", "R", r"\mathbf{R}", r"\mathrm{R}") and not cx.known(node.text):
        return Value(REALS, NUMBERS)
    return None


def interval(cx: Context, brackets: str, low: Node, high: Node) -> Value:
    ends = [None if any(part.is_("name", r"\infty") for part in end.walk()) else number(cx, end) for end in (low, high)]
    if ends[0] and ends[1]:
        return Value(op(_INTERVALS[brackets], ends[0], ends[1]), NUMBERS)
    point = fresh(REAL)
    relations = ("ge" if brackets[0] == "[" else "gt", "le" if brackets[1] == "]" else "lt")
    bound = conjunction(op(relation, point, end) for relation, end in zip(relations, ends, strict=True) if end)
    return Value(REALS if bound is TRUE else op("filter", REALS, lam(point, bound)), NUMBERS)


def restricted(cx: Context, node: Node) -> Value | None:
    """`\\mathbb{R}_+`, `\\mathbb{Z}_{>0}` and the like."""
    mark = spelled(node.args[1]) if node.kind == "sub" else node.text[1:].strip("{}")
    base = STANDARD.get(node.args[0].text) if node.args[0].kind == "name" else None
    if base is None or mark not in _RESTRICTIONS:
        return None
    relation = _RESTRICTIONS[mark]
    if base is not REALS:
        return Value(NATURALS if relation == "ge" and mark != "+" else POSITIVE_INTEGERS, NUMBERS)
    if (
        mark == "+"
        and cx.choose("positive reals", r"$\mathbb{R}_+$ read without 0", r"$\mathbb{R}_+$ read with 0") == 0
    ):
        relation = "gt"
    return Value(over("filter", REALS, lambda x: op("ge", x, 1) if relation == "one" else op(relation, x, 0)), NUMBERS)


def product(sets: list[Value]) -> Value:
    first, *rest = sets
    if not rest:
        return first
    second = product(rest)
    return Value(
        op("product", first.term, second.term), set_shape(Shape("pair", (first.shape.parts[0], second.shape.parts[0])))
    )


def _maps(operator: str, source: Value, target: Value) -> Value:
    shape = map_shape(source.shape.parts[0], target.shape.parts[0], source.term)
    return Value(op(operator, source.term, target.term), set_shape(shape))


def raised(cx: Context, base: Value, above: Node) -> Value:
    """`A^c`, `\\mathbb{R}^{n \\times d}`, `A^n` and `B^A`."""
    if above.is_("symbol", "c", r"\mathrm{c}", r"\mathrm{C}") or (above.is_("symbol", "C") and not cx.find("C")):
        return complement(base, above)
    if base.shape.kind != "set":
        raise Unread(f"{base.shape.described} is raised to a power", above.span)
    above = unbracketed(above)
    sides = _sides(cx, above)
    if base.term is REALS and len(sides) == 2:
        size = [size_of(cx, side) for side in sides]
        return Value(op("matrices", *size), set_shape(matrix(*size)))
    names_a_set = above.kind == "symbol" and above.text.startswith(r"\mathcal")
    names_a_set |= above.is_("symbol", *"ABSUVXZ", r"\Omega") and not cx.find(above.text)
    if names_a_set or above.is_("group", "[]") or cx.value(above).shape.kind == "set":
        return _maps("tables", as_set(cx, above), base)
    if len(sides) == 2 and base.shape == NUMBERS:
        raise Unread("matrices with entries in a set other than the reals are not read", above.span)
    length = size_of(cx, above)
    if base.term is REALS:
        return base if length is ONE else Value(op("matrices", length, ONE), set_shape(matrix(length)))
    return _maps("tables", Value(op("range", ONE, length), NUMBERS), base)


def _sides(cx: Context, above: Node) -> list[Node]:
    if above.kind == "term" and len(above.args) == 3 and above.args[1].text in (r"\times", "*"):
        return list(above.args[::2])
    if above.kind == "product" and len(above.args) == 3 and above.args[1].is_("symbol", "x"):
        return list(above.args[::2])
    return list(above.items)


def complement(value: Value, node: Node) -> Value:
    if value.shape == TRUTH:
        return Value(op("not", value.term), TRUTH)
    if value.shape.kind != "set":
        raise Unread(f"{value.shape.described} has no complement", node.span)
    within = value.shape.domain
    return Value(op("diff", within, value.term) if within else op("complement", value.term), value.shape)


def combined(cx: Context, node: Node, left: Value, right: Value) -> Value:
    """Union, intersection or difference, of sets or of events."""
    left, right = entries_of(left), entries_of(right)
    if cx.measuring and "set" not in (left.shape.kind, right.shape.kind):
        left, right = event(cx, left, node.args[0]), event(cx, right, node.args[1])
    for value in (left, right):
        if value.shape == NUMBER and right.shape == left.shape:
            cx.revise(value, set_shape(abstract_element("")))
    left, right = alike(cx, left, right, (node.args[0], node.args[1]), "combined")
    if left.shape == TRUTH:
        second = op("not", right.term) if node.text == r"\setminus" else right.term
        return Value(op(_CONNECTIVES.get(node.text, "and"), left.term, second), TRUTH)
    if left.shape.kind != "set":
        raise Unread(
            f"`{node.text}` joins sets or events, but {quoted(node.args[0])} is {left.shape.described}", node.span
        )
    within = left.shape.domain if node.text != r"\cup" or left.shape.domain is right.shape.domain else None
    return Value(op(_OPERATIONS[node.text], left.term, right.term), replace(left.shape, domain=within))


def event(cx: Context, value: Value, node: Node) -> Value:
    """An undeclared symbol that stands as a statement is an event."""
    if found := cx.open_entry(value.term):
        cx.hints.random.add(found[0].name)
    return fit(cx, value, TRUTH, node)


def belongs(cx: Context, element: Value, node: Node, whole: Value) -> Term:
    shape = whole.shape.parts[0]
    if is_empty(whole):
        return op("false")
    if converted(cx, element, shape) is None:
        cx.revise(element, shape)
        cx.revise(whole, set_shape(element.shape))
        if element.shape.is_vector and shape == map_shape(NUMBER, NUMBER) and whole.term.op == "tables":
            places, entries = whole.term.args
            if cx.same_size(element.shape.size[0], places.args[-1]):
                return over("forall", places, lambda i: membership(op("entry", element.term, i, 1), entries))
    element = fit(cx, element, shape, node)
    return membership(for_unknown(cx, element) if is_unknown(whole.term) else element.term, whole.term)


def membership(element: Term, whole: Term) -> Term:
    """`x \\in \\mathbb{N}` is spelled out, so that facts are in the forms that they are usually needed in."""
    if whole.op == "filter" and whole.args[0] in (REALS, INTEGERS):
        kind = TRUE if whole.args[0] is REALS else op("member", element, INTEGERS)
        return conjunction([kind, beta(whole.args[1], element)])
    return op("member", element, whole)
