"""What the text says in words: "positive", "invertible", "independent", "with mean $\\mu$"."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

from ....terms import (
    AMBIENT,
    INTEGERS,
    ONE,
    REAL,
    REALS,
    TRUE,
    ZERO,
    Term,
    beta,
    conjunction,
    fresh,
    implies,
    lam,
    make,
    op,
    over,
    substitute,
)
from ..parse.ellipses import Progression, runs_and_items, spelled_out
from ..patterns import names, peel, quoted, subject_side
from ..scope import OMEGA
from ..shapes import NUMBER, TRUTH, Shape, Value, map_shape
from ..syntax import Node, Unread
from . import algebra, draws, probability, sets
from .binders import Binder, bind
from .coercion import applied, fit, is_capital, number
from .context import Context
from .distributions import has_law
from .indices import is_sequence
from .matrix_rows import has_lines
from .regularity import OF_A_CURVE, Curve, sub_gaussian


@dataclass(frozen=True)
class Subject:
    """One value, or with a binder a whole family of them."""

    value: Value
    node: Node
    binder: Binder


_OF_A_NUMBER: dict[str, Callable[[Term], Term]] = {
    "positive": lambda x: op("gt", x, 0),
    "negative": lambda x: op("lt", x, 0),
    "non-negative": lambda x: op("ge", x, 0),
    "non-positive": lambda x: op("le", x, 0),
    "non-zero": lambda x: op("ne", x, 0),
    "real": lambda x: TRUE,
    "integer": lambda x: op("member", x, INTEGERS),
    "natural": lambda x: conjunction([op("member", x, INTEGERS), op("ge", x, 0)]),
    "even": lambda x: op("member", op("div", x, 2), INTEGERS),
    "odd": lambda x: op("member", op("div", op("sub", x, 1), 2), INTEGERS),
}
_OF_A_SQUARE: dict[str, Callable[[Term, Term], Term]] = {
    "symmetric": lambda a, n: op("symmetric", a, n),
    "invertible": lambda a, n: op("invertible", a, n),
    "positive semidefinite": lambda a, n: op("semidefinite", a, n),
    "positive definite": lambda a, n: op("definite", a, n),
    "square": lambda a, n: TRUE,
    "identity": lambda a, n: op("mat_eq", a, op("identity"), n, n),
    "orthogonal": lambda a, n: conjunction(
        op("mat_eq", op("matmul", *pair, n), op("identity"), n, n)
        for pair in ((op("transpose", a), a), (a, op("transpose", a)))
    ),
    "diagonal": lambda a, n: over(
        "forall",
        op("range", 1, n),
        lambda i: over(
            "forall", op("range", 1, n), lambda j: implies(op("ne", i, j), op("eq", op("entry", a, i, j), 0))
        ),
    ),
}
_MONOTONE = {
    "increasing": "le",
    "non-decreasing": "le",
    "decreasing": "ge",
    "non-increasing": "ge",
    "strictly increasing": "lt",
    "strictly decreasing": "gt",
}
_OF_A_FUNCTION = ("convex", "concave", "differentiable", *_MONOTONE, *OF_A_CURVE)
_OF_A_SET = ("finite", "non-empty", "empty")
_OF_A_LAW = ("mean", "variance", "uniform", "bernoulli", "sub-gaussian", "sub-gaussian about 0")
_OF_PAIRS = ("distinct", "disjoint", "pairwise independent", "uncorrelated", "identically distributed")
_OTHERS = ("unit", "independent", "i.i.d.", "rows", "columns")
PROPERTIES = frozenset((*_OF_A_NUMBER, *_OF_A_SQUARE, *_OF_A_FUNCTION, *_OF_A_SET, *_OF_A_LAW, *_OF_PAIRS, *_OTHERS))


def holds(cx: Context, node: Node) -> Term:
    word, (pattern, *arguments) = node.text, node.args
    side = (subject_side(pattern) if pattern.kind == "chain" else None) or pattern
    side = spelled_out(side)
    if word in ("rows", "columns"):
        if not arguments:
            raise Unread(f"the {word} are not given", node.span)
        return has_lines(cx, side, arguments[0], across=word == "rows")
    if (
        pattern.kind == "chain"
        and all(sign.text in ("<", r"\le") for sign in pattern.args[1::2])
        and word in ("integer", "positive", "natural", "real")
    ):
        side = Node(
            "list",
            "",
            tuple(item for part in pattern.args[::2] for item in part.items if item.kind in ("symbol", "sub", "dots")),
            pattern.span,
        )
    together = word in (*_OF_PAIRS, "independent", "i.i.d.")
    subjects = [_subject(cx, item, together) for item in runs_and_items(side.items)]
    if word in ("independent", "i.i.d."):
        alike = _pairwise(cx, "identically distributed", subjects) if word == "i.i.d." else TRUE
        return conjunction([_independent(cx, subjects, node), alike])
    if together or (word == "orthogonal" and all(subject.value.shape.is_vector for subject in subjects)):
        return _pairwise(cx, word, subjects)
    if word not in PROPERTIES:
        raise Unread(f"“{word}” is not a property that is read", node.span)
    return conjunction(subject.binder.quantify("forall", _single(cx, word, subject, arguments)) for subject in subjects)


def _subject(cx: Context, item: Node | Progression, together: bool) -> Subject:
    node = item.general if isinstance(item, Progression) else item
    with cx.nested():
        binder = Binder()
        if isinstance(item, Progression):
            binder = bind(cx, item.pattern, [node], finite=not item.is_endless)
        elif (
            together
            and node.kind in ("sub", "sup")
            and (free := [name for name in names(node.args[1]) if not cx.known(name)])
        ):
            binder = bind(cx, Node("symbol", free[0], (), node.span), [node])
        return Subject(cx.value(node), node, binder)


def _single(cx: Context, word: str, subject: Subject, arguments: list[Node]) -> Term:
    value, node = subject.value, subject.node
    if word in _OF_A_LAW:
        return _distributed(cx, word, value, node, arguments)
    if word in _OF_A_SET:
        whole = sets.as_set(cx, node).term if not subject.binder.variables else value.term
        empty = make("empty", (), whole.type)
        return op("finite", whole) if word == "finite" else op("ne" if word == "non-empty" else "eq", whole, empty)
    if word in _OF_A_FUNCTION:
        if node.kind == "product" and len(node.args) == 2 and _is_plain_argument(node.args[1]):
            value, node = cx.value(node.args[0]), node.args[0]  # "$f(x)$ is convex"
        return _of_a_function(cx, word, value, node, arguments)
    if word in _OF_A_SQUARE or word == "unit":
        if value.shape == NUMBER:
            value = algebra.matrix_of(cx, node, vector=word == "unit")
        if value.shape.kind != "matrix":
            raise Unread(f"{quoted(node)} is {value.shape.described}, so it cannot be {word}", node.span)
        if word == "unit":
            return op("eq", op("norm", value.term, *value.shape.size), ONE)
        rows, columns = value.shape.size
        square = TRUE if cx.same_size(rows, columns) else op("eq", rows, columns)
        if word in ("orthogonal", "diagonal") and square is not TRUE:  # people say these of tall matrices too
            raise Unread(f"{quoted(node)} is not known to be square, so “{word}” has no one meaning", node.span)
        return conjunction([square, _OF_A_SQUARE[word](value.term, rows)])
    if value.shape.kind == "matrix":
        if word == "non-zero":
            return op("not", op("mat_eq", value.term, op("constant_matrix", 0), *value.shape.size))
        places = [op("range", 1, side) for side in value.shape.size]
        return (
            TRUE
            if word == "real"
            else over(
                "forall",
                places[0],
                lambda i: over("forall", places[1], lambda j: _OF_A_NUMBER[word](op("entry", value.term, i, j))),
            )
        )
    if value.shape.kind == "map" and word in ("even", "odd") and not is_sequence(value.shape):
        return _mirrored(value, word, node)
    if value.shape.kind == "map" and word != "non-zero":
        point = Value(fresh(value.shape.parts[0].type), value.shape.parts[0])
        inner = _single(cx, word, Subject(applied(cx, value, [(point, node)], node), node, Binder()), arguments)
        return (
            inner
            if inner is TRUE
            else op("forall", value.shape.domain or point.shape.everything, lam(point.term, inner))
        )
    return _OF_A_NUMBER[word](fit(cx, value, NUMBER, node).term)


def _mirrored(function: Value, word: str, node: Node) -> Term:
    if function.shape.parts != (NUMBER, NUMBER) or function.shape.domain not in (None, REALS):
        raise Unread(f"“{word}” is read only of a function on all real numbers", node.span)
    image = partial(beta, function.term)
    return over("forall", REALS, lambda x: op("eq", image(-x), image(x) if word == "even" else -image(x)))


def _is_plain_argument(group: Node) -> bool:
    return group.is_("group", "()") and bool(group.args) and group.args[0].kind == "symbol"


def _distributed(cx: Context, word: str, value: Value, node: Node, arguments: list[Node]) -> Term:
    if not arguments and word != "bernoulli" and not (word == "uniform" and value.shape.domain):
        raise Unread(f"“{word}” needs its parameter", node.span)
    if word.startswith("sub-gaussian"):
        outcome, space = _draw_of(cx, value, node)
        constant = number(cx, arguments[0])
        if constant is not ONE and not peel(arguments[0])[0].is_("symbol", r"\sigma"):
            raise Unread(f"{quoted(arguments[0])} may be a deviation or a variance", node.span)
        return sub_gaussian(
            space.term, outcome, fit(cx, value, NUMBER, node).term, constant, about_zero=word.endswith("0")
        )
    if word == "uniform":
        law = (
            draws.uniform(cx, arguments[0])
            if arguments
            else Value(op("uniform", value.shape.domain or ONE), value.shape)
        )
    elif word == "bernoulli":
        if not arguments:
            return op("member", fit(cx, value, NUMBER, node).term, op("listed", 0, 1))
        law = Value(op("bernoulli", number(cx, arguments[0])), Shape("distribution", (NUMBER,)))
    else:
        if value.shape.kind == "distribution" and value.shape.parts[0] == NUMBER:
            moment = Value(over("expect" if word == "mean" else "variance", value.term, lambda x: x))
        else:
            moment = probability.integrate(
                cx, "expect" if word == "mean" else "variance", [_draw_of(cx, value, node)], [value], node
            )
        stated = fit(cx, cx.value(arguments[0]), moment.shape, arguments[0]).term
        return (
            op("mat_eq", moment.term, stated, *moment.shape.size)
            if moment.shape.size
            else op("eq", moment.term, stated)
        )
    if value.shape.kind == "distribution":
        whole = law.term.args[0]
        sized = (
            [op("finite", whole), op("ne", whole, make("empty", (), whole.type))] if law.term.op == "uniform" else []
        )
        return conjunction([op("eq", value.term, fit(cx, law, value.shape, node).term), *sized])
    if _draw_of(cx, value, node)[0] is not OMEGA:
        raise Unread(f"{quoted(node)} already has a distribution", node.span)
    return has_law(cx, fit(cx, value, law.shape.parts[0], node), law)


def _draw_of(cx: Context, value: Value, node: Node) -> draws.Draw:
    random = cx.scope.random_in(value.term)
    if not random and (found := cx.open_entry(value.term)):
        cx.randomise([found[0]])
    if len(random) != 1:
        raise Unread(f"{quoted(node)} is not declared as a random variable", node.span)
    return random[0], cx.scope.laws.get(random[0], Value(AMBIENT))


def _of_a_function(cx: Context, word: str, function: Value, node: Node, arguments: list[Node]) -> Term:
    if word in OF_A_CURVE and not arguments:
        raise Unread(f"“{word}” is read only with its constant", node.span)
    if function.shape.kind == "set" and word == "convex":
        shape, domain = function.shape.parts[0], function.term
    elif function.shape.kind == "map":
        shape, domain = function.shape.parts[0], function.shape.domain or function.shape.parts[0].everything
    else:
        if not is_capital(peel(node)[0].text):  # a capital may be a convex set
            cx.revise(function, map_shape(NUMBER, NUMBER))
        raise Unread(f"{quoted(node)} is not declared as a function", node.span)
    if shape.kind == "element" and word not in _MONOTONE:
        vector = cx.open_matrix("x", True)
        cx.revise(function, replace(function.shape, parts=(vector, *function.shape.parts[1:]), domain=None))
    if shape.kind not in ("number", "matrix") or (word in _MONOTONE and shape != NUMBER):
        raise Unread(f"{quoted(node)} is not a function of numbers or vectors", node.span)
    x, y, weight = fresh(shape.type, "x"), fresh(shape.type, "y"), fresh(REAL, "t")

    def at(point: Term) -> Term:
        return fit(cx, applied(cx, function, [(Value(point, shape), node)], node), NUMBER, node).term

    def mixed(first: Term, second: Term) -> Term:
        scale, add = ("mul", "add") if first.type is REAL else ("scale", "mat_add")
        return op(add, op(scale, weight, first), op(scale, op("sub", 1, weight), second))

    if word in OF_A_CURVE:
        if shape.kind == "matrix" and not shape.is_vector:
            raise Unread(f"“{word}” does not say in which norm of a matrix", node.span)
        return OF_A_CURVE[word](Curve(at, shape, domain), number(cx, arguments[0]))
    if word == "differentiable":
        return op("forall", domain, lam(x, op("differentiable", lam(y, at(y)), x)))
    if word in _MONOTONE:
        body = implies(op("lt" if word.startswith("strictly") else "le", x, y), op(_MONOTONE[word], at(x), at(y)))
    else:
        if function.shape.kind == "set":
            inner = sets.belongs(cx, Value(mixed(x, y), shape), node, function)
        else:
            inner = op("le" if word == "convex" else "ge", at(mixed(x, y)), mixed(at(x), at(y)))
        body = op("forall", op("interval_cc", 0, 1), lam(weight, inner))
    return op("forall", domain, lam(x, op("forall", domain, lam(y, body))))


def _pairwise(cx: Context, word: str, subjects: list[Subject]) -> Term:
    parts = [
        first.binder.quantify("forall", second.binder.quantify("forall", _pair(cx, word, first, second.value)))
        for first, second in combinations(subjects, 2)
    ]
    for subject in subjects:
        if subject.binder.variables:
            index, domain = subject.binder.ranges()[0]
            other = fresh(index.term.type, "j")
            related = _pair(
                cx, word, subject, Value(substitute(subject.value.term, {index.term: other}), subject.value.shape)
            )
            body = related if word == "identically distributed" else implies(op("ne", index.term, other), related)
            parts.append(op("forall", domain, lam(index.term, op("forall", domain, lam(other, body)))))
    if not parts and word != "identically distributed":
        raise Unread(f"“{word}” is said of one thing only", subjects[0].node.span)
    return conjunction(parts)


def _pair(cx: Context, word: str, subject: Subject, other: Value) -> Term:
    value, node = subject.value, subject.node
    first, second = value.term, other.term if word == "pairwise independent" else fit(cx, other, value.shape, node).term
    if word == "distinct":
        return (
            op("not", op("mat_eq", first, second, *value.shape.size)) if value.shape.size else op("ne", first, second)
        )
    if word == "orthogonal":
        return op("eq", op("inner", first, second, *value.shape.size), ZERO)
    if word == "disjoint":
        if value.shape.kind not in ("set", "truth"):
            raise Unread(f"{quoted(node)} is neither a set nor an event", node.span)
        return (
            op("not", op("and", first, second))
            if value.shape == TRUTH
            else op("eq", op("inter", first, second), make("empty", (), first.type))
        )
    variable, law = _draw_of(cx, value, node)
    if _draw_of(cx, other, node)[0] is not variable:
        raise Unread("they are not drawn together", node.span)
    functions = lam(variable, first), lam(variable, second)
    if word == "identically distributed":
        return op("eq", *(op("law", law.term, function) for function in functions))
    return (
        op("independent", law.term, *functions)
        if word == "pairwise independent"
        else op("eq", op("covariance", law.term, *functions), 0)
    )


def _independent(cx: Context, subjects: list[Subject], node: Node) -> Term:
    """Mutual independence: each family within itself, and each subject of all those after it together."""
    variable, law = _draw_of(cx, subjects[0].value, subjects[0].node)
    if any(_draw_of(cx, subject.value, subject.node)[0] is not variable for subject in subjects):
        raise Unread("they are not drawn together", node.span)
    parts, wholes = [], []
    for subject in subjects:
        term = subject.value.term
        if subject.binder.variables:
            index, domain = subject.binder.ranges()[0]
            parts.append(op("independent_family", law.term, domain, lam(index.term, lam(variable, term))))
            term = op("restrict", domain, lam(index.term, term))
        wholes.append(term)
    rest = wholes[-1]
    for term in reversed(wholes[:-1]):
        parts.append(op("independent", law.term, lam(variable, term), lam(variable, rest)))
        rest = op("pair", term, rest)
    if not parts:
        raise Unread("“independent” is said of one thing only", node.span)
    # These follow, but are what most proofs need.
    return conjunction([*parts, _pairwise(cx, "pairwise independent", subjects) if len(subjects) > 2 else TRUE])
