"""The meaning of a node, by its kind."""

import re
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import partial, reduce

from ....terms import ONE, Term, num, op
from ..parse.ellipses import collapsed, has_dots
from ..patterns import clauses, names, peel, quoted, script
from ..shapes import NUMBER, TRUTH, Value, matrix, set_shape
from ..syntax import Misfit, Node, Unread, branch, spelled, typed
from . import algebra, calculus, families, indices, literals, notations, products, properties, relations, sets, symbols
from .binders import bind
from .coercion import fit, is_capital, length_of, number, truth
from .context import Context
from .functions import built_in
from .leibniz import leibniz
from .scripts import with_scripts
from .spaces import abstract_element
from .unknowns import described_event, unknown

_CONNECTIVES = {r"\land": "and", r"\lor": "or", r"\implies": "implies", r"\iff": "iff"}
_FOLDED = {r"\cup": r"\bigcup", r"\cap": r"\bigcap", r"\land": r"\bigwedge", r"\lor": r"\bigvee"}
_ROUNDING = {r"\lfloor\rfloor": "floor", r"\lceil\rceil": "ceil"}


def elaborate(cx: Context, node: Node) -> Value:
    if own := notations.value_of(cx, node):
        return own
    match node.kind:
        case "number":
            return Value(num(Fraction(Decimal(node.text))))
        case "symbol":
            return symbols.symbol(cx, node)
        case "name":
            return _constant(cx, node)
        case "sum":
            return products.total(cx, node)
        case "term" | "product":
            return products.term(cx, node)
        case "sub" | "sup":
            return _scripted(cx, node)
        case "apply":
            return _applied(cx, node)
        case "group":
            return _group(cx, node)
        case "infix":
            return _infix(cx, node)
        case "chain":
            return Value(relations.chain(cx, node), TRUTH)
        case "quantified":
            return _quantified(cx, node)
        case "predicate":
            return Value(properties.holds(cx, node), TRUTH)
        case "phrase":
            return described_event(cx, node)
        case "unknown":
            given = [cx.value(part) for part in node.args]
            return unknown(cx, node.text, given, given[-1].shape if given[-1].shape.kind == "matrix" else NUMBER)
        case "cases":
            return literals.cases(cx, node)
        case "matrix":
            return literals.matrix_by_rows(cx, node)
        case "either":
            return cx.value(cx.reading_of(node))
        case "list" if any(item.kind == "chain" for item in node.args):
            return Value(op("and", *(truth(cx, clause) for clause in clauses(node))), TRUTH)
    causes = {"list": "a list stands where one thing is needed", "dots": "the rule behind the dots is not clear"}
    raise Unread(causes.get(node.kind, node.text), node.span)


def _of_each_entry(cx: Context, node: Node) -> Term:
    """A function's argument. A vector there may be meant entry by entry, so it is no fault of the writer's."""
    value = cx.value(node)
    cx.presumed |= value.shape.kind == "matrix"
    return fit(cx, value, NUMBER, node).term


def _constant(cx: Context, node: Node) -> Value:
    if node.text in sets.STANDARD:
        return Value(sets.STANDARD[node.text], sets.NUMBERS)
    if node.text == r"\mathrm{e}":
        return Value(op("exp", ONE))
    if node.text == r"\emptyset":
        return literals.EMPTY
    if node.text == r"\mathbbm{1}":
        return _ones_or_identity(cx, node, cx.open_size())
    if node.text.startswith(r"\mathrm") and (entry := cx.known(node.text)):
        return entry.value
    raise Unread(f"`{node.text}` is not in the language, or has no argument here", node.span)


def _ones_or_identity(cx: Context, node: Node, side: Term) -> Value:
    """`\\mathbb{1}` and `\\mathbb{I}` are each used for both."""
    is_letter_i = "I" in typed(node)
    other = "a vector of ones" if is_letter_i else "the identity"
    if is_letter_i != cx.falls_back(other, f"{quoted(node)} read as {other}"):
        return Value(op("identity"), matrix(side, side))
    return Value(op("constant_matrix", 1), matrix(side))


def _scripted(cx: Context, node: Node) -> Value:
    base, (core, layers) = node.args[0], peel(node)
    if found := built_in(cx, [node], 0) if core.kind != "name" or core.text == r"\mathbbm{1}" else None:
        return found[0]
    if core.kind == "symbol" and (value := families.scripted(cx, node) or families.entry_of_power(cx, node)):
        return value
    if base.kind == "name" and node.kind == "sub" and (value := sets.restricted(cx, node)):
        return value
    below = script(node, "sub")
    if base.is_("number", "1") and node.kind == "sup" and node.args[1].text in ("T", r"\top"):
        return algebra.transpose(cx, Value(op("constant_matrix", 1), matrix(cx.open_size())), base)
    if base.is_("number", "1") and below is not None and below.is_("symbol", "n", "m", "d", "N"):
        return Value(op("constant_matrix", 1), matrix(indices.size_of(cx, below)))
    if base.is_("name", r"\mathbbm{1}") and below is not None:
        return _ones_or_identity(cx, base, indices.size_of(cx, below.args[0] if below.kind == "term" else below))
    if core.is_("group", r"\|\|") and node.kind == "sub" and base is core:
        return algebra.norm(cx, core.args[0], node.args[1])
    if (
        core.is_("group", "()", r"\{\}")
        and core.args
        and below is not None
        and below.kind == "chain"
        and len(layers) <= 2
    ):
        item = core if core.args[0].kind == "list" and core.text == "()" else core.args[0]
        return literals.indexed(cx, item, below, script(node, "sup"), as_set=core.text != "()")
    if _is_evaluated(node):
        cx.presume("the square bracket read as evaluated at its scripts")
        return calculus.evaluated(cx, node)
    if base.is_("symbol", "e") and node.kind == "sup" and not cx.find("e") and node.args[1].text not in ("T", r"\top"):
        return Value(op("exp", _of_each_entry(cx, node.args[1])))
    if base.is_("group", "[]") and base.args and base.args[0].kind == "list" and node.args[1].text in ("T", r"\top"):
        base = replace(base, text="()")
    if base.is_("group", r"\{\}") and base.args and base.args[0].kind == "sum" and len(base.args[0].args) > 2:
        base = replace(base, text="()")
    interval = base.is_("group", "[]") and base.args and len(base.args[0].items) == 2
    return with_scripts(cx, sets.as_set(cx, base) if interval else cx.value(base), base, [node])


def _is_evaluated(node: Node) -> bool:
    """`[x^2]_0^1` and `[f]_{x=a}`, but not the entry `[Av]_1^2` or the tuple `[a_i]_{i=1}^n`."""
    core, below = peel(node)[0], script(node, "sub")
    if not (core.is_("group", "[]") and core.args and below) or below.is_("symbol", *"ijkl"):
        return False
    if below.kind == "chain":
        return below.args[0].text not in "ijkl"
    return script(node, "sup") is not None and below.kind != "list" and not any(map(is_capital, names(core)))


def _applied(cx: Context, node: Node) -> Value:
    first, last = node.args[0], node.args[-1]
    match node.text:
        case r"\frac" if leibniz(cx, node):
            return products.unit(cx, [node], 0)[0]
        case r"\frac":
            return algebra.divide(cx, (cx.value(first), first), (cx.value(last), last))
        case r"\binom":
            return Value(op("binom", number(cx, first), number(cx, last)))
        case r"\sqrt":
            if re.fullmatch("-[0-9]+", spelled(first)):
                cx.presume(f"{quoted(node)} read as a real number, not as an imaginary one")
            return Value(op("sqrt", _of_each_entry(cx, first)))
        case r"\root":
            degree, radicand = number(cx, first), number(cx, last)
            return Value(op("sqrt", radicand) if degree is num(2) else op("pow", radicand, op("div", 1, degree)))
        case r"\lnot":
            return Value(op("not", sets.event(cx, cx.value(first), first).term), TRUTH)
        case "_*" if first.is_("group", r"\|\|"):
            return algebra.norm(cx, first.args[0], "*")
        case r"\row" | r"\column":
            return indices.line_of(cx, first, last, across=node.text == r"\row")
        case r"\overline":
            with suppress(Unread):
                if (value := cx.value(first)).shape.kind in ("set", "truth"):
                    return sets.complement(value, node)
            return symbols.symbol(cx, Node("symbol", spelled(node), (), node.span))  # an average, presumably
    return sets.restricted(cx, node) or with_scripts(cx, cx.value(first), first, [node])


def _group(cx: Context, node: Node) -> Value:
    if node.text == r"\{\}":
        return literals.braces(cx, node)
    if not node.args:
        raise Unread("there is nothing between the brackets", node.span)
    inner = node.args[0]
    if node.text == r"\langle\rangle":
        pair = inner.args if inner.kind == "list" or inner.is_("infix", r"\mid") else ()
        if len(pair) != 2:
            raise Unread("an inner product has two arguments", node.span)
        return algebra.inner(cx, *((algebra.matrix_of(cx, part), part) for part in pair))
    if node.text == r"\|\|":
        return algebra.norm(cx, inner)
    if node.text == "||":
        return _bars(cx, inner)
    if node.text in _ROUNDING:
        return Value(op(_ROUNDING[node.text], number(cx, inner)))
    if node.text in ("[)", "(]") or (node.text == "[]" and inner.kind == "list" and len(inner.args) == 2):
        if len(inner.items) != 2:
            raise Unread("its brackets do not match", node.span)
        return sets.interval(cx, node.text, *inner.args)
    if inner.kind == "list" and not any(item.kind == "chain" for item in inner.args):
        return literals.tuple_of(cx, inner.args, node)
    return cx.value(inner)


def _bars(cx: Context, inner: Node) -> Value:
    """An absolute value, the size of a set, or the length of a tuple or a vector."""
    value = relations.operand(cx, inner)
    core = peel(inner)[0]
    like_a_set = core.kind == "symbol" and is_capital(core.text) and core.text[-1] in "ABCDFGHSV}" and not cx.measuring
    if value.shape == NUMBER and like_a_set and (found := cx.open_entry(value.term)) and found[0].origin != "declared":
        cx.revise(value, set_shape(abstract_element(core.text)))
    if value.shape.kind == "set":
        return Value(op("card", value.term))
    if length := length_of(value):
        return Value(length)
    value = algebra.numeric(cx, value, inner)
    if value.shape.is_vector:
        cx.note(f"the bars round {quoted(inner)} read as its Euclidean norm")
        return Value(op("norm", value.term, *value.shape.size))
    if value.shape.kind == "matrix" and cx.same_size(*value.shape.size):
        cx.presume(f"the bars round {quoted(inner)} read as its determinant")
        return Value(op("det", value.term, value.shape.size[0]))
    if value.shape.kind == "matrix":
        raise Misfit(f"the bars round {quoted(inner)} may be a determinant or a norm", inner.span)
    return Value(op("abs", value.term))


def _operands(node: Node, sign: str) -> list[Node]:
    return [part for arg in node.args for part in _operands(arg, sign)] if node.is_("infix", sign) else [node]


def _infix(cx: Context, node: Node) -> Value:
    left, right = node.args
    if node.text in _FOLDED and has_dots(operands := _operands(node, node.text)):
        first, *rest = collapsed(operands, _FOLDED[node.text])
        return cx.value(reduce(partial(branch, "infix", node.text), rest, first))
    if node.text in _CONNECTIVES:
        sides = [sets.event(cx, cx.value(side), side).term for side in node.args]
        joins = node.text in (r"\land", r"\lor") and right.is_("infix", node.text)
        return Value(op(_CONNECTIVES[node.text], sides[0], *(sides[1].args if joins else sides[1:])), TRUTH)
    if node.text == r"\mapsto":
        return literals.mapping(cx, node)
    if node.text == r"\triangle":
        halves = (branch("infix", r"\setminus", *pair) for pair in ((left, right), (right, left)))
        return cx.value(branch("infix", r"\cup", *halves))
    if node.text in (r"\cup", r"\cap", r"\setminus"):
        return sets.combined(cx, node, relations.operand(cx, left), relations.operand(cx, right))
    raise Unread(
        "limits are not in the language" if node.text == r"\to" else f"`{node.text}` is not understood here", node.span
    )


def _quantified(cx: Context, node: Node) -> Value:
    pattern, *body = node.args
    with cx.nested():
        binder = bind(cx, pattern, body)
        statement = truth(cx, body[0]) if body else op("true")
    return Value(binder.quantify(node.text[1:], statement), TRUTH)
