"""Relations between values: equations, orders, membership, approximation and orders of growth."""

from dataclasses import replace
from fractions import Fraction
from itertools import product

from ....terms import INTEGERS, ONE, ZERO, Term, Trait, beta, conjunction, having, implies, op, over, subterms
from ..parse.ellipses import Progression, find_run, has_dots, runs_and_items
from ..patterns import is_optimum, is_subject, peel, quoted
from ..scope import OMEGA
from ..shapes import NUMBER, TRUTH, Value, shape_of
from ..syntax import Misfit, Node, Unread, branch, predicate, quantified, spelled, typed
from ..syntax import chain as link
from . import algebra, draws, notations, sets
from .coercion import alike, bare_letter, fit, number, truth
from .context import Context
from .distributions import has_law
from .growth import compares_growth, growth
from .proportion import notice_density, proportional, up_to_a_constant
from .rounding import rounded, with_plain_numerals
from .unknowns import unknown

_ORDERS = {"<": "lt", r"\le": "le", ">": "gt", r"\ge": "ge"}
_NEGATED = {
    r"\ne": "=",
    r"\notin": r"\in",
    r"\nleq": r"\le",
    r"\ngeq": r"\ge",
    r"\nless": "<",
    r"\ngtr": ">",
    r"\nsubseteq": r"\subseteq",
}
_MIRRORED = {
    r"\ni": r"\in",
    r"\supseteq": r"\subseteq",
    r"\supset": r"\subset",
    r"\preceq": r"\succeq",
    r"\prec": r"\succ",
}
_FINITE = (("<", r"\infty"), (r"\le", r"\infty"), (">", r"-\infty"))
_EQUALS = ("=", ":=", "=:", r"\equiv")


def chain(cx: Context, node: Node) -> Term:
    sides = [with_plain_numerals(cx, side) for side in node.args[::2]]
    if has_dots(sides):
        return _dotted(cx, node)
    return conjunction(
        _congruence(cx, left, sign, right) if sign.args else _listed(cx, left, sign.text, right)
        for left, sign, right in zip(sides, node.args[1::2], sides[1:], strict=False)
    )


def _congruence(cx: Context, left: Node, sign: Node, right: Node) -> Term:
    first, second, modulus = (number(cx, node) for node in (left, right, sign.args[0]))
    parts = [part for side in (first, second) for part in subterms(side)]
    if any(part.op == "div" or (part.op == "pow" and _is_negative(part.args[1])) for part in parts):
        raise Unread("a quotient in a congruence is not read", left.span.to(right.span))
    term = op("member", op("div", op("sub", first, second), modulus), INTEGERS)
    symbols = [cx.scope.symbols.get(variable) for variable in term.variables]
    if not all(symbol and symbol.domain is INTEGERS for symbol in symbols):
        cx.presume("the congruence read as one between numbers")
    return term if sign.text == r"\pmod" else op("not", term)


def _is_negative(term: Term) -> bool:
    return term.op == "neg" or (term.op == "num" and term.value < 0)


def _dotted(cx: Context, node: Node) -> Term:
    """`a_1 \\le \\dots \\le a_n`: each with the next."""
    sides, signs = node.args[::2], node.args[1::2]
    run = find_run(sides)
    if len({sign.text for sign in signs[run.start : run.end - 1]}) != 1:
        raise Unread("the relations beside the dots differ", node.span)
    step = branch(
        "sum",
        "",
        Node("sign", "+", (), node.span),
        run.index,
        Node("sign", "+", (), node.span),
        Node("number", "1", (), node.span),
    )
    pattern = replace(run.pattern, args=(*run.pattern.args[:3], Node("sign", "<", (), node.span), run.last))
    parts = [truth(cx, quantified(r"\forall", [pattern], link(run.general, signs[run.start].text, run.at(step))))]
    if not cx.claimed and signs[run.start].text in (r"\le", r"\ge"):  # what a proof would need induction for
        ends = (run.at(run.first), run.general), (run.general, run.at(run.last))
        bounds = (link(one, signs[run.start].text, other) for one, other in ends[: 1 if run.is_endless else 2])
        parts += [truth(cx, quantified(r"\forall", [run.pattern], bound)) for bound in bounds]
    for rest in (node.args[: 2 * run.start + 1], node.args[2 * run.end - 2 :]):
        parts += [chain(cx, replace(node, args=rest))] if len(rest) > 1 else []
    return conjunction(parts)


def _listed(cx: Context, left: Node, sign: str, right: Node) -> Term:
    """Each item on the left with each on the right; but `i = 1, \\dots, n` is one of them."""
    if left.kind == "list" and not has_dots(left.args) and is_optimum(right):
        return relation(cx, branch("group", "()", left), sign, right)
    if sign == "=" and right.kind == "list":
        if left.kind == "list" and len(left.args) == len(right.args) and not has_dots(right.args):
            return conjunction(relation(cx, a, sign, b) for a, b in zip(left.args, right.args, strict=True))
        if not is_subject(left):
            raise Unread("a list stands where one thing is needed", right.span)
        return _listed(cx, left, r"\in", branch("group", r"\{\}", right))
    if right.kind == "list" and (
        sign not in _ORDERS or not all(peel(item)[0].kind in ("symbol", "dots") for item in right.args)
    ):
        raise Unread("a list stands where one thing is needed", right.span)
    parts = []
    for first, second in product(runs_and_items(left.items), runs_and_items(right.items)):
        runs = [side for side in (first, second) if isinstance(side, Progression)]
        a, b = (side.general if isinstance(side, Progression) else side for side in (first, second))
        if len(runs) == 2:
            raise Unread("both sides are lists with dots", left.span)
        parts.append(
            truth(cx, quantified(r"\forall", [runs[0].pattern], link(a, sign, b))) if runs else relation(cx, a, sign, b)
        )
    return conjunction(parts)


def operand(cx: Context, node: Node) -> Value:
    """A whole side: here `[n]` is a range, not a bracket."""
    if node.is_("group", "[]") and node.args and node.args[0].kind in ("symbol", "number"):
        return notations.value_of(cx, node) or sets.as_set(cx, node)
    value = cx.value(node)
    return algebra.numeric(cx, value, node) if value.shape == NUMBER else value


def relation(cx: Context, left: Node, sign: str, right: Node) -> Term:
    if sign in _MIRRORED:
        return relation(cx, right, _MIRRORED[sign], left)
    if sign in _NEGATED:
        term = relation(cx, left, _NEGATED[sign], right)
        return op("ne", *term.args) if term.op == "eq" and sign == r"\ne" else op("not", term)
    if has_two_signs(left) or has_two_signs(right):
        return _for_each_sign(cx, left, sign, right)
    if compares_growth(cx, left, right):
        return growth(cx, left, sign, right)
    if (sign, spelled(right)) in _FINITE:
        return _is_finite(cx, left)
    if (sign, spelled(left)) == (">", r"\infty"):
        return _is_finite(cx, right)
    if sign in (r"\in", ":"):
        element = cx.value(left)
        whole = sets.set_of_node(cx, right, element.shape if not cx.open_entry(element.term) else None)
        if whole.shape == TRUTH and left.is_("symbol", r"\omega"):
            return whole.term
        inside = sets.belongs(cx, element, left, sets.as_set(cx, right))
        is_unbounded = not right.texts.isdisjoint((r"\infty", r"\mathbb{R}"))
        return conjunction([inside, *_existence_of_means(cx, element.term, left)]) if is_unbounded else inside
    if sign in (r"\subseteq", r"\subset", r"\subsetneq"):
        return _inclusion(cx, left, sign, right)
    if sign == r"\sim":
        value = cx.value(left)
        law = draws.distribution(cx, right, value.shape)
        if OMEGA not in value.term.variables:
            parts = value.term.args if value.term.op == "pair" else (value.term,)
            cx.randomise([found[0] for part in parts if (found := cx.open_entry(part))])
            uncertain = [entry for variable, entry in cx.open.items() if variable in value.term.variables]
            cx.randomise([entry for entry in uncertain if bare_letter(entry.name) in ("X", "Y", "Z")])
            raise Misfit(f"{quoted(left)} is not declared as a random variable", left.span)
        return has_law(cx, fit(cx, value, law.shape.parts[0], left), law)
    if sign == r"\propto" or (sign == "=" and (r"\mid" in left.texts or r"\log" in left.texts)):
        notice_density(cx, left)
    if sign == "=" and (same_slope := up_to_a_constant(cx, left, right)):
        return same_slope
    if sign == r"\propto":
        return proportional(cx, left, right)
    if sign not in (*_EQUALS, *_ORDERS, r"\approx", r"\succeq", r"\succ", r"\perp"):
        raise Unread(
            "it is asked, not stated" if sign == "?=" else f"the relation `{sign}` is not in the language",
            left.span.to(right.span),
        )
    if sign == "=" and right.is_("name", r"\infty") and (size := number(cx, left)).op == "card":
        return op("not", op("finite", size.args[0]))
    first, second = operand(cx, left), operand(cx, right)
    if sign == r"\equiv" and first.shape.kind in ("number", "matrix"):
        rival = "a congruence" if first.shape == NUMBER else "equivalence by rows"
        cx.presume(rf"$\equiv$ read as equality, not as {rival}")
    if sign in (*_EQUALS, r"\approx") and first.shape == NUMBER == second.shape:
        first, second = _as_at_school(cx, first, left, right), _as_at_school(cx, second, right, left)
    if sign in _EQUALS:
        return _equal(cx, first, second, left, right)
    if sign == r"\perp" and OMEGA in first.term.variables:
        return truth(cx, predicate("independent", branch("list", "", left, right)))
    if sign in (r"\succeq", r"\succ", r"\perp"):
        first, second = (algebra.matrix_of(cx, side, vector=sign == r"\perp") for side in (left, right))
    first, second = alike(
        cx, algebra.numeric(cx, first, left), algebra.numeric(cx, second, right), (left, right), "compared"
    )
    if sign == r"\perp":
        return op("eq", algebra.inner(cx, (first, left), (second, right)).term, ZERO)
    if first.shape.kind == "matrix":
        return _matrix_order(cx, first, sign, second, left)
    if sign == r"\approx":
        if cx.choices.get("roughly"):
            cx.note(r"$\approx$ read as “within a tenth”")
            larger = op("max", op("abs", first.term), op("abs", second.term))
            return op("le", op("abs", op("sub", first.term, second.term)), op("div", larger, 10))
        if not (close := rounded(cx, first.term, second.term, left, right, Fraction(1))):
            raise Unread(r"`\approx` is read only beside a decimal number", left.span.to(right.span))
        return close
    return op(_ORDERS.get(sign, "ge" if sign == r"\succeq" else "gt"), first.term, second.term)


def has_two_signs(node: Node) -> bool:
    if r"\pm" not in node.texts:
        return False
    return node.is_("sign", r"\pm") or (not node.is_("group", r"\{\}") and any(map(has_two_signs, node.args)))


def _with_sign(node: Node, sign: str) -> Node:
    if node.is_("sign", r"\pm"):
        return replace(node, text=sign)
    return replace(node, args=tuple(_with_sign(arg, sign) for arg in node.args)) if has_two_signs(node) else node


def _for_each_sign(cx: Context, left: Node, sign: str, right: Node) -> Term:
    """`x = \\pm 1` has one of the signs, and an identity with `\\pm` on both sides holds for each."""
    counts = [sum(part.is_("sign", r"\pm") for part in side.walk()) for side in (left, right)]
    if sign not in _EQUALS or counts not in ([0, 1], [1, 1]):
        raise Unread(r"`\pm` is read only in an equation, at most once on a side", left.span.to(right.span))
    each = [relation(cx, _with_sign(left, one), sign, _with_sign(right, one)) for one in "+-"]
    if counts[0]:
        return conjunction(each)
    ways = [rf"$\pm$ read as {what}" for what in ("one of two signs", "a margin of error")]
    if len(right.args) == 4 and right.args[2].text == r"\pm" and cx.choose("margin", *ways, remote=True):
        centre, margin = number(cx, branch("sum", "", *right.args[:2])), number(cx, right.args[3])
        return op("le", op("abs", op("sub", number(cx, left), centre)), op("abs", margin))
    return op("or", *each)


def _is_finite(cx: Context, node: Node) -> Term:
    term = number(cx, node)
    if term.op == "card":
        return op("finite", term.args[0])
    return conjunction(_existence_of_means(cx, term, node) or [op("member", term, NUMBER.everything)])


def _existence_of_means(cx: Context, term: Term, node: Node) -> list[Term]:
    """An expectation that the text writes is taken to exist, so the claim that it is a number would say nothing."""
    averages = [part for part in subterms(term) if part.op in having(Trait.MEAN)] if cx.claimed else []
    if any(part.loose for part in averages):
        raise Unread("that a sum or an average of expectations is finite is not read", node.span)
    return [_exists(cx, part) for part in averages]


def _exists(cx: Context, average: Term) -> Term:
    name = average.op.removeprefix("mat_").replace("_", " ")
    return unknown(cx, rf"\mathrm{{finite\ {name}}}", [*map(_plain, average.args[1:])], TRUTH).term


def _plain(term: Term) -> Value:
    return Value(term, shape_of(term.type))


def _as_at_school(cx: Context, value: Value, side: Node, other: Node) -> Value:
    """`0.4 \\times 100 = 40\\%` uses the sign as a unit, and `7 \\div 2 = 3` leaves the remainder out."""
    if side.is_("apply", r"\%") and "100" in (part.text for part in other.walk()) and r"\%" not in spelled(other):
        ways = [rf"$\%$ read as {what}" for what in ("a hundredth", "a unit, after the multiplication by 100")]
        if cx.choose("per cent", *ways, remote=True):
            return cx.value(side.args[0])
    divided = side.kind == "term" and len(side.args) == 3 and typed(side.args[1]) in (r"\div", "÷")
    if divided and all(part.kind == "number" and part.text.isdigit() for part in (*side.args[::2], other)):
        ways = [rf"$\div$ read as {what}" for what in ("division", "division with a remainder")]
        if cx.choose("remainder", *ways, remote=True):
            return Value(op("floor", value.term))
    return value


def _equal(cx: Context, first: Value, second: Value, left: Node, right: Node) -> Term:
    if first.shape.kind == "set" and right.is_("group", "()") and second.shape.kind == "pair":
        second = sets.as_set(cx, right)
    if {first.shape.kind, second.shape.kind} == {"matrix", "set"} and "interval_cc" in (first.term.op, second.term.op):
        first, second = algebra.numeric(cx, first, left), algebra.numeric(cx, second, right)
    for chosen, optimal, node in ((first, second, left), (second, first, right)):
        if optimal.term.op in having(Trait.BEST_POINTS) and chosen.shape.kind != "set":
            return sets.belongs(cx, chosen, node, optimal)
    if cx.claimed and (same_order := _same_order(cx, first, second)):
        return same_order
    if "set" in (first.shape.kind, second.shape.kind):
        first, second = sets.entries_of(first), sets.entries_of(second)
    first, second = alike(cx, first, second, (left, right), "equal")
    if first.shape.kind == "matrix":
        return op("mat_eq", first.term, second.term, *first.shape.size)
    if first.shape == TRUTH:
        return op("not", first.term) if second.term.op == "false" else op("iff", first.term, second.term)
    domain = first.shape.domain if first.shape.kind == "map" else None
    if domain and not all(_is_table(cx, side.term) for side in (first, second)):
        return over("forall", domain, lambda x: op("eq", beta(first.term, x), beta(second.term, x)))
    if first.shape == NUMBER and cx.choices.get("rounding"):
        return rounded(cx, first.term, second.term, left, right, Fraction(1, 2)) or op("eq", first.term, second.term)
    return op("eq", first.term, second.term)


def _same_order(cx: Context, first: Value, second: Value) -> Term | None:
    """Optima are mostly equal because the objectives rank all points alike, which is easier to prove and to test."""
    if not {first.term.op, second.term.op} <= having(Trait.BEST_POINTS) or not cx.same_shape(first.shape, second.shape):
        return None
    points, others = (cx.finished(side.term.args[0]) for side in (first, second))
    element = cx.resolved(first.shape.parts[0])
    is_space = points is others and (element.kind == "matrix" or points is NUMBER.everything)
    symbols = [cx.scope.symbols.get(one) for one in first.term.variables | second.term.variables]
    if all(one and one.origin == "declared" for one in symbols):  # then the sets themselves can be proved equal
        return None
    if not is_space or cx.choose("optima", "the optima read by their order", "the optima read as sets", remote=True):
        return None
    cx.presume("equal optima read as objectives that rank all points alike")

    first, second = sorted((first, second), key=lambda side: side.term.size)  # from the simpler to the other

    def kept(order: str, a: Term, b: Term) -> Term:
        ranked = [(a, b) if side.term.op == "argmin" else (b, a) for side in (first, second)]
        sides = zip((first.term.args[1], second.term.args[1]), ranked, strict=True)
        return op("implies", *(op(order, beta(cost, low), beta(cost, high)) for cost, (low, high) in sides))

    letter = first.term.args[1].name or "x"
    a, b = (cx.guess(rf"{accent}{{{letter}}}", element, plain=True).value.term for accent in (r"\dot", r"\ddot"))
    within = [] if points is element.everything else [sets.membership(point, points) for point in (a, b)]
    return implies(conjunction(within), kept("le", a, b) & kept("lt", a, b))


def _is_table(cx: Context, term: Term) -> bool:
    """Functions that are declared on a set are equal if they agree on it; tables have no values elsewhere."""
    symbol = cx.scope.symbols.get(term)
    return (
        term.op != "lambda"
        and not (symbol and symbol.domain.op == "maps")
        and not (term.op == "named" and term.args[0].op == "lambda")
    )


def _inclusion(cx: Context, left: Node, sign: str, right: Node) -> Term:
    second = sets.entries_of(sets.set_of_node(cx, right))
    first = sets.entries_of(sets.set_of_node(cx, left, second.shape.parts[0] if second.shape.kind == "set" else None))
    first, second = alike(cx, first, second, (left, right), "compared")
    if first.shape == TRUTH:
        return op("implies", first.term, second.term)
    subset = op("subset", first.term, second.term)
    return conjunction([subset, op("ne", first.term, second.term)]) if sign == r"\subsetneq" else subset


def _matrix_order(cx: Context, first: Value, sign: str, second: Value, node: Node) -> Term:
    if first.shape.is_vector and sign != r"\approx":
        order = _ORDERS.get(sign, "ge" if sign == r"\succeq" else "gt")
        places = op("range", ONE, first.shape.size[0])
        return over(
            "forall", places, lambda i: op(order, op("entry", first.term, i, 1), op("entry", second.term, i, 1))
        )
    if sign not in (r"\succeq", r"\succ"):
        raise Misfit(
            f"`{sign}` between matrices may mean several things; write `\\succeq` for the semidefinite order", node.span
        )
    side = algebra.side_of_square(cx, first, node, "a place in the semidefinite order")
    gap = first.term if second.term is op("constant_matrix", 0) else op("mat_sub", first.term, second.term)
    return op("semidefinite" if sign == r"\succeq" else "definite", gap, side)
