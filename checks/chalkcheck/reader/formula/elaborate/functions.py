"""The built-in functions, and how much of what follows is their argument."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ....terms import MATRIX, ONE, OPERATORS, REAL, Term, fresh, lam, op
from ..lex.spellings import FUNCTIONS
from ..parse.ellipses import collapsed, has_dots
from ..patterns import BINDERS, peel, quoted, script, tuple_items, unbracketed
from ..shapes import NUMBER, Shape, Value, matrix
from ..syntax import Misfit, Node, Unread, branch, listed
from . import algebra
from .coercion import as_term, bare_letter, entrywise, fit, number, of_each_entry
from .context import Context
from .draws import uniform
from .notations import called
from .scripts import with_scripts
from .sets import as_set, belongs, event
from .unknowns import unknown


def _hyperbolic(sign: str, x: Term) -> Term:
    return op(sign, op("exp", x), op("exp", op("neg", x)))


_OF_A_NUMBER: dict[str, Callable[[Term], Term]] = {
    r"\exp": lambda x: op("exp", x),
    r"\ln": lambda x: op("log", x),
    r"\lg": lambda x: op("div", op("log", x), op("log", 2)),
    r"\sqrt": lambda x: op("sqrt", x),
    r"\mathrm{abs}": lambda x: op("abs", x),
    r"\sinh": lambda x: op("div", _hyperbolic("sub", x), 2),
    r"\cosh": lambda x: op("div", _hyperbolic("add", x), 2),
    r"\tanh": lambda x: op("div", _hyperbolic("sub", x), _hyperbolic("add", x)),
}
_EXTREMA = {r"\max": "max_over", r"\min": "min_over", r"\sup": "sup", r"\inf": "inf"}
_OTHERS = (
    r"\log",
    r"\mathrm{sign}",
    r"\mathrm{tr}",
    r"\mathrm{card}",
    r"\#",
    r"\mathrm{diag}",
    r"\mathrm{Unif}",
    r"\mathrm{Bernoulli}",
    r"\mathrm{supp}",
    r"\mathrm{rank}",
)
_DEGREES = 10  # a numeral from here on may be an angle in degrees
_BRACKETS = ("()", "[]", r"\{\}", "{}")
_LOGARITHMS = (r"\log", r"\ln", r"\lg")
_ONES = ("1", r"\mathbf{1}", "I", r"\mathbf{I}", r"\mathrm{I}", r"\mathcal{I}", r"\chi", r"\mathrm{1}")


def is_statement(node: Node) -> bool:
    """Whether its form alone shows that it is true or false."""
    while node.is_("group", *_BRACKETS) and node.args:
        if node.text == r"\{\}" and node.args[0].kind == "infix":
            return False
        node = node.args[0]
    if node.kind == "list" or node.is_("infix", r"\mid", r"\cup", r"\cap"):
        return any(map(is_statement, node.args))
    return (
        node.kind in ("chain", "quantified")
        or node.is_("infix", r"\land", r"\lor", r"\implies", r"\iff")
        or node.is_("apply", r"\lnot")
    )


def arguments(cx: Context, group: Node) -> list[tuple[Value, Node]]:
    inner = group.args[0]
    if has_dots(inner.items):
        count = 1 + max(at for at, item in enumerate(inner.items) if item.kind != "symbol")
        rest = inner.items[count:] if inner.items[count - 1].kind != "dots" else ()  # the θ of `f(x_1, …, x_n; θ)`
        run = replace(group, args=(listed(inner.items[:count]),)) if rest else group
        return [(cx.value(item), item) for item in (run, *rest)]
    return [(cx.value(item), item) for item in inner.items]


def built_in(cx: Context, factors: list[Node], at: int) -> tuple[Value, int] | None:
    head = factors[at]
    core, layers = peel(head)
    if found := _indicator(cx, factors, at):
        return found
    if not core.is_("name", *_OF_A_NUMBER, *_EXTREMA, *_OTHERS, *FUNCTIONS):
        return None
    if at + 1 == len(factors) or factors[at + 1].kind == "sign":
        raise Unread(f"nothing follows {quoted(head)}", head.span)
    if not all(_is_understood(core.text, layer) for layer in layers):
        raise Unread(f"{quoted(head)} is not understood", head.span)
    group, outside = peel(factors[at + 1])
    if core.text in _EXTREMA:
        return with_scripts(cx, _extremum(cx, core.text, group), group, outside), at + 2
    end = at + 2
    bracketed = group.is_("group", *_BRACKETS) and bool(group.args)
    if bracketed and outside and core.text in (*_LOGARITHMS, r"\exp"):
        both = quoted(branch("product", "", head, factors[at + 1]))
        name = "exponential" if core.text == r"\exp" else "logarithm"
        ways = [f"the power in {both} read as {side} the {name}" for side in ("outside", "inside")]
        bracketed = not cx.choose(f"power of a {name}", *ways, remote=core.text == r"\exp")
    elif not bracketed:
        end = _bare_argument_end(cx, factors, at)
    if core.text in _LOGARITHMS and (far := _product_end(cx, factors, at, end)) > end:
        end, bracketed = far, False
    argument = group if bracketed else factors[at + 1] if end == at + 2 else branch("term", "", *factors[at + 1 : end])
    if bracketed and (core.text in _OF_A_NUMBER or core.text == r"\log"):
        argument = argument.args[0]
    powers = [layer for layer in layers if layer.kind == "sup"]
    own = called(cx, core.text, (argument,), head) if script(head, "sub") is None else None
    value = own or _apply(cx, core.text, script(head, "sub"), argument)
    return with_scripts(
        cx, value, branch("product", "", head, argument), [*powers, *(outside if bracketed else [])]
    ), end


def _is_understood(name: str, layer: Node) -> bool:
    """A function's name may carry a power, and a logarithm a base. `\\log^*` and `\\log^{(2)}` are other functions."""
    if layer.kind == "sup":
        return name not in _EXTREMA and layer.args[1].kind not in ("sum", "group")
    return layer.kind == "sub" and name == r"\log"


def _product_end(cx: Context, factors: list[Node], at: int, end: int) -> int:
    """`\\ln (1-p)(1-q)` and `\\ln a \\cdot b` may be logarithms of products."""
    if end == len(factors) or any(peel(factor)[0].kind == "name" for factor in factors[end:]):
        return end
    is_bracketed = peel(factors[at + 1])[0].kind == "group"
    if not (peel(factors[end])[0].is_("group", "()") if is_bracketed else factors[end].is_("sign", r"\cdot")):
        return end
    rest = quoted(as_term(factors[end + (not is_bracketed) :]))
    ways = [f"{rest} read as {side} the logarithm" for side in ("outside", "inside")]
    return len(factors) if cx.choose("logarithm of a product", *ways, remote=True) else end


def _bare_argument_end(cx: Context, factors: list[Node], at: int) -> int:
    """`\\ln 2x` and `\\log 1/\\delta` may take one factor or several."""
    first = at + 2
    if peel(factors[at + 1])[0].kind == "name":
        return (
            len(factors)
            if peel(factors[at + 1])[0].text in BINDERS
            else _bare_argument_end(cx, factors, at + 1)
            if first < len(factors)
            else first
        )
    core = peel(factors[at + 1])[0]
    entry = cx.find(core.text) or cx.find(core.text + "_") if core.kind == "symbol" else None
    declared_number = (
        entry is not None
        and entry.origin == "declared"
        and NUMBER in (entry.value.shape, *entry.value.shape.parts[1:])
        and (entry.value.shape == NUMBER or entry.subscripts > 0)
    )
    brackets = _BRACKETS if bare_letter(core.text) in ("E", "P") else ("()",)
    is_function = core.kind == "symbol" and (not declared_number or _is_called_on_a_letter(factors[at + 1 : at + 3]))
    while is_function and first < len(factors) and peel(factors[first])[0].is_("group", *brackets):
        first += 1
    end = first
    while (
        end < len(factors)
        and factors[end].kind != "sign"
        and peel(factors[end])[0].kind != "name"
        and factors[end].span.first.spaced < 2
    ):
        end += 1
    if end + 1 < len(factors) and factors[end].text == "/" and peel(factors[end + 1])[0].kind != "name":
        end += 2
    if end == first or peel(factors[at])[0].text in (r"\mathrm{tr}", r"\mathrm{rank}"):
        return end
    if factors[at + 1].is_("number", "1") or (core.kind == "number" and peel(factors[at])[0].text in FUNCTIONS):
        return end
    whole = quoted(branch("term", "", *factors[at:end]))
    ways = [
        f"in {whole}, {quoted(factors[at])} read as applied to {what}"
        for what in (quoted(branch("term", "", *factors[at + 1 : first])), "all of it")
    ]
    wide_first = factors[at + 1].kind in ("number", "symbol") and factors[first].kind in ("symbol", "sub", "sup")
    return end if cx.choose("argument", *(ways[::-1] if wide_first else ways)) != wide_first else first


def _is_called_on_a_letter(factors: list[Node]) -> bool:
    return len(factors) == 2 and factors[1].is_("group", "()") and unbracketed(factors[1]).kind == "symbol"


def _apply(cx: Context, name: str, below: Node | None, node: Node) -> Value:
    if name in _OF_A_NUMBER or name in (r"\log", r"\mathrm{sign}"):
        value = algebra.numeric(cx, cx.value(node), node)
        if value.shape.kind == "matrix":
            if not cx.may_guess("entries", f"`{name}` of a vector or a matrix read entry by entry"):
                raise Misfit(f"`{name}` of a matrix, entry by entry, is not in the language", node.span)
            return of_each_entry(value, partial(_of_a_number, cx, name, below))
        return Value(_of_a_number(cx, name, below, value.term))
    if name in FUNCTIONS:
        return _of_a_theory(cx, name, node)
    if name in (r"\mathrm{card}", r"\#"):
        return Value(op("card", as_set(cx, node).term))
    if name == r"\mathrm{Unif}":
        return uniform(cx, node)
    if name == r"\mathrm{Bernoulli}":
        return Value(op("bernoulli", number(cx, node)), Shape("distribution", (NUMBER,), domain=op("listed", 0, 1)))
    if name == r"\mathrm{supp}":
        law = cx.value(node)
        if law.shape.kind != "distribution":
            raise Unread("only a distribution has a support here", node.span)
        cx.note("the support read as the set that the distribution is on")
        return Value(op("carrier", law.term), Shape("set", law.shape.parts))
    if node.is_("group", r"\{\}"):
        node = replace(node, text="()")
    value = algebra.matrix_of(cx, node, vector=name == r"\mathrm{diag}")
    if name == r"\mathrm{rank}":
        return Value(op("rank", value.term, *value.shape.size)) if value.shape.size else unknown(cx, name, [value])
    if value.shape == NUMBER:
        return value
    if name == r"\mathrm{tr}":
        return Value(op("trace", value.term, algebra.side_of_square(cx, value, node, "a trace")))
    if not value.shape.is_vector:
        raise Misfit("`diag` is read only of a vector", node.span)
    row, column, side = fresh(REAL, "i"), fresh(REAL, "j"), value.shape.size[0]
    return Value(
        entrywise(row, column, op("ite", op("eq", row, column), op("entry", value.term, row, 1), 0)), matrix(side, side)
    )


def _of_a_theory(cx: Context, name: str, node: Node) -> Value:
    """A function that a theory spells. Its operator takes a number, or a square matrix and its size."""
    if tuple_items(node):  # the cosine of the angle between two vectors
        return unknown(cx, name, [algebra.matrix_of(cx, item) for item in tuple_items(node)])
    if OPERATORS[FUNCTIONS[name]].args[0] is MATRIX:
        value = algebra.matrix_of(cx, node)
        if value.shape == NUMBER:
            return unknown(cx, name, [value])
        return Value(op(FUNCTIONS[name], value.term, algebra.side_of_square(cx, value, node, f"`{name}`")))
    value = algebra.numeric(cx, cx.value(node), node)
    if value.shape.kind == "matrix":
        raise Unread(f"`{name}` of a matrix, entry by entry, is not in the language", node.span)
    if value.term.op == "num" and value.term.value >= _DEGREES:
        cx.presume(f"{quoted(node)} read in radians, not in degrees")
    return Value(op(FUNCTIONS[name], value.term))


def _of_a_number(cx: Context, name: str, base: Node | None, x: Term) -> Term:
    if name == r"\mathrm{sign}":
        at_zero = (0, 1, -1)[cx.choose("sign of 0", *(f"the sign of 0 read as {value}" for value in (0, 1, -1)))]
        return op("ite", op("gt", x, 0), 1, op("ite", op("lt", x, 0), -1, at_zero))
    if name != r"\log":
        return _OF_A_NUMBER[name](x)
    if base is not None:
        radix = number(cx, base)
        return op("log", x) if radix is op("exp", ONE) else op("div", op("log", x), op("log", radix))
    cx.natural_logs = True
    return op("div", op("log", x), op("log", cx.choices["log"])) if "log" in cx.choices else op("log", x)


def _extremum(cx: Context, name: str, group: Node) -> Value:
    """`\\max(a, b)`, `\\max\\{a_1, \\dots, a_n\\}` or the largest element of a set."""
    inner = group.args[0] if group.is_("group", *_BRACKETS) and group.args else group
    if inner.kind == "list":
        if not has_dots(inner.args) and any(cx.value(item).shape.kind == "matrix" for item in inner.args):
            cx.presumed = True  # it may be meant entry by entry
        terms = [number(cx, item) for item in collapsed(inner.args, name)]
        return Value(op("max" if name in (r"\max", r"\sup") else "min", *terms) if len(terms) > 1 else terms[0])
    whole = fit(cx, as_set(cx, group), Shape("set", (NUMBER,)), group).term
    point = fresh(REAL)
    return Value(op(_EXTREMA[name], *(whole.args if whole.op == "image" else (whole, lam(point, point)))))


def _indicator(cx: Context, factors: list[Node], at: int) -> tuple[Value, int] | None:
    head = factors[at]
    core, layers = peel(head)
    certain = core.is_("name", r"\mathbbm{1}")
    if not certain and (core.kind not in ("number", "symbol") or core.text not in _ONES or cx.known(core.text + "_")):
        return None
    below = script(head, "sub")
    group, outside = peel(factors[at + 1]) if at + 1 < len(factors) else (head, [])
    bracketed = group is not head and group.is_("group", *_BRACKETS) and bool(group.args)
    if below is not None:
        sized = below.kind == "symbol" and below.text.islower() or below.kind in ("number", "term")
        if not is_statement(below) and (sized or (core.text in ("I", r"\mathbf{I}") and not _names_event(cx, below))):
            return None
        if bracketed and group.text == "()" and not is_statement(below) and not _names_event(cx, below):
            return Value(op("ind", belongs(cx, cx.value(group), group, as_set(cx, below)))), at + 2
        return with_scripts(cx, Value(op("ind", _event(cx, below))), head, layers[1:]), at + 1
    certain = certain or (core.text == r"\mathbf{1}" and group.text in ("[]", r"\{\}"))
    if bracketed and not layers and (certain or is_statement(group) or _names_event(cx, group)):
        return with_scripts(cx, Value(op("ind", _event(cx, group.args[0]))), group, outside), at + 2
    return None


def _names_event(cx: Context, node: Node) -> bool:
    inner = node.args[0] if node.kind == "group" and node.args else node
    if inner.kind == "product" and peel(inner.args[0])[0].is_("name", r"\bigcup", r"\bigcap"):
        return _names_event(cx, inner.args[1])
    first = next((part for part in node.walk() if part.kind == "symbol"), node)
    entry = cx.find(first.text) or cx.find(first.text + "_")
    return entry is not None and "truth" in (shape.kind for shape in (entry.value.shape, *entry.value.shape.parts[1:]))


def _event(cx: Context, node: Node) -> Term:
    parts = [event(cx, cx.value(item), item).term for item in node.items]
    return op("and", *parts) if len(parts) > 1 else parts[0]
