"""Derivatives and gradients: the rules of differentiation, with the conditions under which they hold."""

from collections.abc import Callable

from ..terms import (
    FALSE,
    MATRIX,
    ONE,
    REAL,
    TRUE,
    ZERO,
    Term,
    beta,
    conjunction,
    entrywise,
    eq,
    fresh,
    lam,
    matrix,
    op,
    substitute,
    subterms,
)
from .notation import unfold
from .theories import SLOPES

Normal = Callable[[Term], Term]


def derivative(term: Term, normal: Normal) -> Term:
    function, point = term.args
    value, smooth = rate_at(function, point, normal)
    return op("ite", smooth, value, op("slope", function, point, 1, 1)(ONE, ONE))


def unknown_at(function: Term, point: Term) -> Term | None:
    """f(table(point)), if all that the function does is to give its matrix to an f that has no definition."""
    body = function.args[0] if function.op == "lambda" else function
    if body.op != "apply" or body.args[0].op != "var" or body.args[1].op != "table":
        return None
    inside, *sizes = body.args[1].args
    is_plain = inside.op == "bound" and inside.index == 0 and not any(size.loose for size in sizes)
    return beta(function, point) if is_plain else None


def gradient(term: Term, normal: Normal) -> Term:
    if (value := unknown_at(*term.args[:2])) and value.args[1].args[1:] == term.args[2:]:
        return op("slope", *value.args, *term.args[2:])
    row, column = fresh(REAL), fresh(REAL)
    value, smooth = _partial(term, row, column, normal)
    return lam(row, lam(column, op("ite", smooth, value, op("slope", *term.args)(row, column))))


def smoothness(term: Term, normal: Normal) -> Term:
    """A condition under which the derivative or gradient exists, and the rules give it."""
    if term.op in ("derivative", "smooth_at"):
        return rate_at(term.args[0], term.args[1], normal)[1]
    row, column = fresh(REAL), fresh(REAL)
    condition = _partial(term, row, column, normal)[1]
    return condition if condition.variables.isdisjoint((row, column)) else FALSE


def _partial(term: Term, row: Term, column: Term, normal: Normal) -> tuple[Term, Term]:
    function, point, rows, columns = term.args

    def moved(t: Term) -> Term:
        shifted = matrix(lambda i, j: point(i, j) + t * op("ind", eq(i, row) & eq(j, column)))
        return function(shifted if function.op == "lambda" else op("table", shifted, rows, columns))

    return _along(moved, normal)


def _along(path: Callable[[Term], Term], normal: Normal) -> tuple[Term, Term]:
    """The derivative of the path at 0, and the condition for it."""
    t = fresh(REAL)
    body, nearby = _inner_derivatives(unfold(path(t)), t, normal)
    value, smooth = _differentiate(normal(body), t)
    return beta(lam(t, value), ZERO), normal(beta(lam(t, conjunction([nearby, smooth])), ZERO))


def _inner_derivatives(term: Term, t: Term, normal: Normal) -> tuple[Term, Term]:
    """The term with derivatives worked out, and a condition under which the two agree for all t near a point.

    The rules ask for strict inequalities between smooth functions, and what meets those at a point meets them near it.
    """
    values, conditions = {}, []
    for part in subterms(term):
        if part.op == "derivative" and t in part.variables and not part.loose:
            value, smooth = rate_at(part.args[0], part.args[1], normal)
            if smooth is not FALSE and all(inner.op != "differentiable" for inner in subterms(smooth)):
                moving = t in part.args[0].variables  # then the condition need not be smooth in t
                if smooth is TRUE or not moving:
                    values[part] = value
                    conditions += [smooth, TRUE if smooth is TRUE else _differentiate(normal(part.args[1]), t)[1]]
    return substitute(term, values) if values else term, conjunction(conditions)


def rate_at(function: Term, point: Term, normal: Normal) -> tuple[Term, Term]:
    """What the rules give for the derivative, and the condition for it."""
    return _along(lambda t: function(point + t), normal)


def _differentiate(term: Term, t: Term) -> tuple[Term, Term]:
    if t not in term.variables or term is t:
        return ONE if term is t else ZERO, TRUE
    args = term.args
    if term.op == "sum" and t not in args[0].variables:
        index = fresh(args[0].type.args[0])
        value, smooth = _differentiate(beta(args[1], index), t)
        return op("sum", args[0], lam(index, value)), op("forall", args[0], lam(index, smooth))
    if term.op == "apply" and t not in args[0].variables and args[1].op == "table":
        function, point = args
        inside, rows, columns = point.args
        if point.type is MATRIX and t not in rows.variables | columns.variables:
            i, j = fresh(REAL), fresh(REAL)
            value, smooth = _differentiate(beta(inside, i, j), t)
            slope, change = op("slope", function, point, rows, columns), lam(i, lam(j, value))
            everywhere = entrywise("forall", rows, columns, lam(i, lam(j, smooth)))
            return op("inner", slope, change, rows, columns), everywhere & op("differentiable", function, point)
    if term.op == "apply" and args[0].op == "apply" and args[0].args[0].op == "slope":  # a second derivative
        function, point = args[0].args[0].args[:2]
        if point.type is REAL and t not in function.variables and term is op("slope", function, point, 1, 1)(ONE, ONE):
            rate = lam(t, op("slope", function, t, 1, 1)(ONE, ONE), "")
            value, smooth = _differentiate(point, t)
            return op("slope", rate, point, 1, 1)(ONE, ONE) * value, smooth & op("differentiable", rate, point)
    if term.op == "det" or term.op == "apply" and args[0].op == "apply" and args[0].args[0].op == "inverse":
        return _through_inverse(term, t)
    if term.op == "ind" and args[0].op in ("le", "eq") and args[0].args[0].type is REAL:
        gap = args[0].args[0]
        return ZERO, _differentiate(gap, t)[1] & ~eq(gap, 0)
    moving = [place for place, arg in enumerate(args) if t in arg.variables]
    if any(args[place].type is not REAL for place in moving):
        return ZERO, FALSE
    pieces = [(*_outer(term, place, t), *_differentiate(args[place], t)) for place in moving]  # the chain rule
    value = op("add", *(outer * inner for outer, _, inner, _ in pieces))
    return value, conjunction(condition for _, own, _, inner in pieces for condition in (own, inner))


def _through_inverse(term: Term, t: Term) -> tuple[Term, Term]:
    """(det A)' = det A · tr(A⁻¹A'), and (A⁻¹)' = -A⁻¹A'A⁻¹ at one entry, where A is invertible."""
    is_entry = term.op == "apply"
    whole, size = (term.args[0].args[0] if is_entry else term).args
    place = (term.args[0].args[1], term.args[1]) if is_entry else ()
    if any(t in part.variables for part in (size, *place)):
        return ZERO, FALSE
    inverse, i, j = op("inverse", whole, size), fresh(REAL), fresh(REAL)
    value, smooth = _differentiate(beta(whole, i, j), t)
    weight = -inverse(place[0], i) * inverse(j, place[1]) if place else term * inverse(j, i)
    everywhere = entrywise("forall", size, size, lam(i, lam(j, smooth)))
    return entrywise("sum", size, size, lam(i, lam(j, weight * value))), everywhere & op("invertible", whole, size)


def _outer(term: Term, place: int, t: Term) -> tuple[Term, Term]:
    """The derivative of an operator in one of its arguments, and the condition for it."""
    if term.op == "apply":
        return op("slope", *term.args, 1, 1)(ONE, ONE), op("differentiable", *term.args)
    return SLOPES[term.op](term, place, t) if term.op in SLOPES else (ZERO, FALSE)
