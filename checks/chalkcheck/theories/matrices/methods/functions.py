"""Functions of vectors that have no definition: what is known of them, at the points in focus."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice, permutations, product

from ....kernel import normal, polynomial
from ....kernel.polynomial import value_of
from ....prover.rules import Rule
from ....terms import MATRIX, REAL, TRUE, Term, op, substitute, subterms
from ...calculus.methods import slopes
from . import lemmas
from .facts import add_instance, points_of, rules_about
from .lemmas import SizedMatrix
from .norms import by_direction
from .view import View
from .words import COLUMN_INDEX, ROW_INDEX, arguments

MOST_POINTS = 4
MOST_INSTANCES = 12


def _points(view: View) -> list[Term]:
    """As written, where the text has them."""
    points: dict[Term, Term] = {}
    for point in arguments((*view.pool.written, *view.pool.terms)):
        points.setdefault(normal(point), point)
    return list(points.values())


def _inside(point: Term) -> Term:
    return point.args[0] if point.op == "table" else point


def _shape(point: Term) -> tuple[Term, ...]:
    return point.args[1:] if point.op == "table" else ()


def _gap(left: Term, right: Term) -> Term:
    return normal(op("entry", op("mat_sub", _inside(left), _inside(right)), ROW_INDEX, COLUMN_INDEX))


def equal_points(view: View) -> None:
    """A function has the same value at two points that the equations make equal."""
    pool, points = view.pool, list(filter(_shape, _points(view)))[: 2 * MOST_POINTS]
    for left, right in combinations(points, 2):
        if _shape(left) == _shape(right) and pool.first("equal points", left, right):
            gap = SizedMatrix(_gap(left, right), *_shape(normal(left)))
            if not view.rewriter().simplified(gap.dot(lemmas.N)).value:
                pool.add(pool.prove(gap.is_zero), about=TRUE)
                pool.add(lemmas.about(lemmas.same_table, gap, _inside(right)), about=TRUE)


def instances(view: View, *, bold: bool = False) -> None:
    """Unless `bold`, only those that bring in no new gradient."""
    pool, points = view.pool, _points(view)
    slopes.bounds(pool)
    for rule, fact in rules_about(pool.facts, functions=True) if points else ():
        body = normal(rule.body)
        shapes = set(map(_shape, points_of(body, rule)))
        fitting = [point for point in points if _shape(point) in shapes][:MOST_POINTS]
        gradients = [part for part in subterms(body) if part.op == "slope" and not part.loose]
        for choice in islice(_choices(rule, fitting), MOST_INSTANCES):
            binding = dict(zip(rule.unknowns, choice, strict=True))
            if bold or all(normal(substitute(gradient, binding)) in pool.terms for gradient in gradients):
                add_instance(pool, rule, fact, choice)


def _choices(rule: Rule, points: Sequence[Term]) -> Iterator[Sequence[Term]]:
    types = [unknown.type for unknown in rule.unknowns]
    if types == [MATRIX, MATRIX, REAL]:  # as in convexity
        for middle, first, second in permutations(points, 3):
            if first.key < second.key and (weight := _ratio(_gap(middle, second), _gap(first, second))):
                yield _inside(first), _inside(second), weight
    elif set(types) == {MATRIX}:
        choices = list(product(map(_inside, points), repeat=len(types)))
        yield from [choice for choice in choices if len(set(choice)) > 1] or choices


def _ratio(top: Term, bottom: Term) -> Term | None:
    above = by_direction(top)
    for direction, size in by_direction(bottom).items():
        if value_of(polynomial(size)) and direction in above:
            ratio = normal(above[direction] / size)
            return None if polynomial(top - ratio * bottom) else ratio
    return None
