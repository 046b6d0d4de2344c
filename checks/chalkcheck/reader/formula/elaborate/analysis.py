"""Integrals, limits and infinite series. Those of a kind outside the language are read as unknown operators."""

from collections.abc import Sequence

from ....terms import INTEGERS, REAL, REALS, ZERO, Term, beta, fresh, lam, op, over, substitute, subterms
from ..patterns import is_letter, names, peel, quoted, script
from ..shapes import NUMBER, Value, map_shape, set_shape
from ..syntax import Node, Unread, branch, chain, spelled
from .binders import bind
from .coercion import as_term, bare_letter, is_capital, number
from .context import Context
from .sets import as_set
from .unknowns import unknown

_INFINITIES = {r"\infty": 1, r"+\infty": 1, r"-\infty": -1}
_VARIABLES = (*"xtuyzws", r"\theta", r"\mathbf{x}")
_INTEGRATORS = (*"fghuvFGH", r"\Phi", r"\phi")
_COUNTERS = frozenset("ijkmnKMNT")


def is_infinite(node: Node | None) -> bool:
    return node is not None and any(part.is_("name", r"\infty") for part in node.walk())


def direction(end: Node) -> int:
    """1 for ∞, -1 for -∞, and 0 for a number."""
    if is_infinite(end) and (text := "".join(spelled(end).split())) not in _INFINITIES:
        raise Unread(f"{quoted(end)} is neither a number nor an infinity", end.span)
    return _INFINITIES[text] if is_infinite(end) else 0


def _value_of(cx: Context, operator: str, function: Value, ends: Sequence[Node]) -> Value:
    """It is chosen from the set of its values, so a proof needs that there is one."""
    cx.obscure = True
    infinite = ",".join(spelled(end) if is_infinite(end) else r"\cdot" for end in ends)
    name = f"{operator}[{infinite}]" if any(map(is_infinite, ends)) else operator
    finite = [cx.value(end) for end in ends if not is_infinite(end)]
    return Value(op("choose", unknown(cx, name, [function, *finite], set_shape(NUMBER)).term))


def _function(cx: Context, variable: Node, body: Node) -> Value:
    """What was defined from an earlier variable of that name moves with this one."""
    if not is_letter(variable):
        raise Unread(f"{quoted(variable)} cannot be a variable", variable.span)
    earlier = cx.known(spelled(variable))
    with cx.nested():
        point = cx.bind_fresh(spelled(variable), None, earlier.value.shape if earlier else NUMBER)
        value = number(cx, body)
    if earlier and earlier.value.term.op == "var" and earlier.value.term.type is point.term.type:
        value = substitute(value, {earlier.value.term: point.term})
    return Value(lam(point.term, value), map_shape(point.shape, NUMBER))


def _is_of_a_number(function: Value) -> bool:
    return function.term.type.args[0] is REAL


def _moves(function: Value) -> bool:
    return bool(function.term.args[0].loose)


def integral(cx: Context, factors: list[Node], at: int) -> tuple[Value, int]:
    """From the sign to the `dx` that closes it."""
    head = factors[at]
    ends = [one for kind in ("sub", "sup") if (one := script(head, kind))]
    variable, body, end = _integrand(cx, factors, at)
    ranges = [chain(variable, sign, variable).args[:2] for sign in ("=", r"\in")]
    if any(one.kind == "chain" and one.args[:2] not in ranges for one in ends):
        if ends[1:] or not any(part == variable for part in ends[0].walk()):
            raise Unread("an integral over a condition is read only if its variable stands in it", head.span)
        body, ends = [branch("group", "[]", ends[0]), branch("group", "()", as_term(body or [_one(head)]))], []
    ends = [one.args[2] if one.kind == "chain" else one for one in ends]
    function = _function(cx, variable, as_term(body or [_one(head)]))
    is_measure = not _moves(function) and (is_capital(spelled(variable)) or variable.text in (r"\mu", r"\nu", "d"))
    if is_measure or not _is_of_a_number(function) or not (value := _over_numbers(cx, head, function, variable, ends)):
        return _value_of(cx, r"\int" if ends else r"\int^{*}", function, ends or [variable]), end
    if not _moves(function) and function.term.variables and not cx.open.keys().isdisjoint(function.term.variables):
        cx.presume(f"the integrand read as the same for all {quoted(variable)}")
    return Value(value), end


def _one(beside: Node) -> Node:
    return Node("number", "1", (), beside.span)


def _integrand(cx: Context, factors: list[Node], at: int) -> tuple[Node, list[Node], int]:
    """The variable, the factors that are integrated, and where the integral ends."""
    head, depth, stop = factors[at], 1, at
    for stop in range(at + 1, len(factors) - 1):
        depth += peel(factors[stop])[0].is_("name", r"\int") - factors[stop].is_("symbol", "d")
        if not depth:
            break
    if factors[at + 1 :] and factors[at + 1].kind == "sign":
        raise Unread(f"nothing follows {quoted(head)}", head.span)
    if depth:
        body = factors[at + 1 :]
        if not body or "d" in as_term(body).texts or not (variable := _usual_variable(as_term(body))):
            raise Unread("an integral is read only with its $dx$", head.span)
        cx.presume(f"the integral without a differential read as one in {quoted(variable)}")
        return variable, body, len(factors)
    body = factors[at + 1 : stop - (factors[stop - 1].kind == "sign")]
    variable, after = factors[stop + 1], factors[stop + 2 :]
    is_called = bool(after) and peel(after[0])[0].is_("group", "()")
    if not is_letter(variable) or (is_called and bare_letter(peel(variable)[0].text) in _INTEGRATORS):
        moving = as_term(factors[stop + 1 : stop + 2 + is_letter(variable)])
        if letter := _usual_variable(moving):
            cx.presume(f"$d {spelled(moving)}$ read as its derivative times $d {letter.text}$")
            sign = Node("name", r"\partial", (), moving.span)
            slope = branch("apply", r"\frac", *(branch("product", "", sign, part) for part in (moving, letter)))
            return letter, [branch("group", "()", as_term(body or [_one(head)])), slope], stop + 2 + is_letter(variable)
    if is_called or (after and not body and not after[0].is_("symbol", "d")):
        raise Unread("an integral is read only with a plain $dx$ at its end", head.span)
    return variable, body, stop + 2


def _usual_variable(node: Node) -> Node | None:
    """The argument of its first call, or else the first of the letters that are usually integrated over."""
    usual = [name for name in _VARIABLES if name in names(node)]
    products = (part.args for part in node.walk() if part.kind in ("product", "term"))
    brackets = (one.args[0] for args in products for one in args[1:] if one.is_("group", "()") and one.args)
    firsts = (next(part for part in inner.walk() if part.kind not in ("infix", "list")).text for inner in brackets)
    name = next((name for name in (*firsts, *usual) if name in usual), "")
    return Node("symbol", name, (), node.span) if name else None


def _over_numbers(cx: Context, head: Node, function: Value, variable: Node, ends: list[Node]) -> Term | None:
    f = function.term
    if len(ends) == 2:
        return _between(cx, f, *ends)
    if script(head, "sup") or (not ends and _stands_outside(cx, variable)):
        return None  # an antiderivative
    if not ends or spelled(ends[0]) == spelled(variable):
        cx.presume(f"the integral in {quoted(variable)} read as one over all numbers")
        return op("integral", REALS, f)
    if ends[0].kind == "symbol" and not cx.known(ends[0].text):
        cx.presume(f"{quoted(ends[0])} read as a set of numbers")
    domain = as_set(cx, ends[0]).term
    return op("integral", domain, f) if domain.type is REALS.type else None


def _between(cx: Context, f: Term, low: Node, high: Node) -> Term | None:
    match direction(low), direction(high):
        case 0, 0:
            return op("integral_between", f, number(cx, low), number(cx, high))
        case -1, 1:
            return op("integral", REALS, f)
        case 0, 1:
            return op("integral", _half_line("gt", number(cx, low)), f)
        case -1, 0:
            return op("integral", _half_line("lt", number(cx, high)), f)
        case 1, 0:
            return -op("integral", _half_line("gt", number(cx, high)), f)
        case 0, -1:
            return -op("integral", _half_line("lt", number(cx, low)), f)
    return None


def _half_line(relation: str, end: Term) -> Term:
    return over("filter", REALS, lambda t: op(relation, t, end))


def _stands_outside(cx: Context, variable: Node) -> bool:
    """Whether the formula has the variable outside all its integrals."""
    inside: set[int] = set()
    for part in cx.parts:
        nodes = list(part.walk()) if part.kind in ("product", "term") else []
        starts = [place for place, node in enumerate(nodes) if node.is_("name", r"\int")]
        closings = [place for place, node in enumerate(nodes) if node.is_("symbol", "d")]
        if starts:
            inside.update(map(id, nodes[starts[0] : closings[-1] + 2 if closings else None]))
    return any(spelled(part) == spelled(variable) and id(part) not in inside for part in cx.parts if is_letter(part))


def limit(cx: Context, head: Node, body: Node) -> Value:
    below = script(head, "sub")
    if below is None or not below.is_("infix", r"\to"):
        raise Unread(f"{quoted(head)} does not say what tends where", head.span)
    variable, target = below.args
    function, side = _function(cx, variable, body), {"^+": 1, "^-": -1}.get(target.text, 0)
    target, f = target.args[0] if side else target, function.term
    if not _is_of_a_number(function):
        return _value_of(cx, r"\lim", function, [target])
    if f.variables and (cx.known(spelled(variable)) or not _moves(function)):
        cx.presume(f"nothing else read as moving with {quoted(variable)}")
    if cx.scope.random_in(f):
        cx.presume("the limit read as one at every outcome")
    if not (way := direction(target)):
        point = number(cx, target)
        return Value(op("limit_at", f, point, side or int(point is ZERO and _is_for_positives(f))))
    is_index = any(part.kind == "sub" and variable in part.args[1].walk() for part in body.walk())
    domain = INTEGERS if is_index or variable.text in _COUNTERS else REALS
    return Value(op("limit", domain, f if way > 0 else lam(t := fresh(REAL, f.name), beta(f, -t))))


def _is_for_positives(function: Term) -> bool:
    """Whether it has no value below 0, as in x log x, so that 0 can be approached only from above."""
    parts = subterms(beta(function, point := fresh(REAL)))
    return any(part in (op("log", point), op("sqrt", point), point**point) for part in parts)


def series(cx: Context, head: Node, body: Node) -> Value:
    below, above = script(head, "sub"), script(head, "sup")
    starts = below and below.kind == "chain" and len(below.args) == 3 and below.args[1].text == "="
    if not (below and above and starts) or is_infinite(below) or direction(above) < 0:
        raise Unread(f"{quoted(head)} does not say where it starts", head.span)
    index, _, start = below.args
    first = number(cx, start)
    with cx.nested():
        integers = chain(index, r"\in", Node("name", r"\mathbb{Z}", (), head.span))
        binder = bind(cx, branch("list", "", integers, chain(index, r"\ge", start)), [body])
        terms = binder.fold("restrict", number(cx, body))
    if peel(head)[0].text == r"\sum":
        return Value(op("series", first, terms.args[1]))
    return _value_of(cx, peel(head)[0].text, Value(terms, map_shape(NUMBER, NUMBER)), [start, above])
