"""The operators on matrices. An entry is worked out when it is first asked for."""

from collections.abc import Callable, Sequence
from functools import partial, reduce

from ...refuter.failures import CannotTell, Undefined
from ...refuter.matrices import Entry, Rows, entries, flattened, from_rows, indices, rows_of
from ...refuter.model import Model, Value
from ...refuter.numbers import Number, absolute, divide, is_rational, larger, sign, sqrt, tidy, whole
from ...refuter.values import Distribution, Function, Matrix, Set, anything, finite_members
from ...terms import MATRIX
from ..probability.evaluate import mean
from . import spectra

_MATRICES = Set(MATRIX, anything, infinite=True)


def _written_entry(model: Model, matrix: Function, *place: Number) -> Number:
    """The 0 outside a matrix is no value that a writer means: x_0 shows that the text counts from 0."""
    shape = matrix.shape if isinstance(matrix, Matrix) else None
    if shape and any(sign(index) <= 0 or sign(index - size) > 0 for index, size in zip(place, shape, strict=True)):
        raise CannotTell("an entry outside a matrix is used")
    return entries(matrix)(*place)


def _remembering(entry: Entry) -> Matrix:
    known: dict[tuple[int, int], Number] = {}

    def remembered(i: Number, j: Number) -> Number:
        if not (is_rational(i) and is_rational(j)):
            return entry(i, j)
        place = tidy(i), tidy(j)
        if place not in known:
            known[place] = entry(*place)
        return known[place]

    return Matrix(remembered)


def _combine(factor: Number, model: Model, left: Function, right: Function) -> Matrix:
    first, second = entries(left), entries(right)

    def entry(i: Number, j: Number) -> Number:
        model.spend(2)
        return first(i, j) + factor * second(i, j)

    return Matrix(entry)


def _scale(model: Model, factor: Number, matrix: Function) -> Matrix:
    entry = entries(matrix)
    return Matrix(lambda i, j: factor * entry(i, j))


def _transpose(model: Model, matrix: Function) -> Matrix:
    entry = entries(matrix)
    return Matrix(lambda i, j: entry(j, i))


def _multiply(model: Model, left: Function, right: Function, inner: Number) -> Matrix:
    first, second = entries(left), entries(right)

    def entry(i: Number, j: Number) -> Number:
        model.spend(4)
        return sum([first(i, k) * second(k, j) for k in indices(model, inner)])

    return _remembering(entry)


def invert(model: Model, rows: Rows) -> Rows | None:
    """Gauss–Jordan elimination, for any kind of number. None for a singular matrix."""
    size = len(rows)
    model.spend(2 * size**3)
    work = [[*row, *(int(i == j) for j in range(size))] for i, row in enumerate(rows)]
    for column in range(size):
        pivot = _pivot(work, column)
        if pivot is None:
            return None
        work[pivot], work[column] = work[column], work[pivot]
        factor = divide(1, work[column][column])
        top = work[column] = [factor * value for value in work[column]]
        for i, row in enumerate(work):
            if i != column:
                work[i] = [value - row[column] * above for value, above in zip(row, top, strict=True)]
    return [row[size:] for row in work]


def _pivot(rows: Rows, column: int) -> int | None:
    doubt = None
    for i in range(column, len(rows)):
        try:
            if sign(rows[i][column]):
                return i
        except CannotTell as error:
            doubt = error
    if doubt:
        raise doubt
    return None


def _determinant(model: Model, rows: Rows) -> Number:
    """By expansion along the first row, which never divides, and so suits every kind of number."""
    model.spend(len(rows) ** 2)
    if not rows:
        return 1
    minors = ([row[:j] + row[j + 1 :] for row in rows[1:]] for j in range(len(rows)))
    return sum((-1) ** j * rows[0][j] * _determinant(model, minor) for j, minor in enumerate(minors))


def _inverse(model: Model, matrix: Function, size: Number) -> Matrix:
    rows = invert(model, rows_of(model, matrix, size, size))
    if rows is None:
        raise Undefined("the inverse of a singular matrix")
    return from_rows(rows, padded=False)


def _power(model: Model, matrix: Function, exponent: Number, size: Number) -> Matrix:
    if (count := whole(exponent)) < 0:
        raise CannotTell("a matrix is raised to a negative power")
    result = Matrix(lambda i, j: int(sign(i - j) == 0))
    for _ in indices(model, count):
        result = from_rows(rows_of(model, _multiply(model, result, matrix, size), size, size), padded=False)
    return result


def _stacked(model: Model, upper: Function, lower: Function, height: Number) -> Matrix:
    first, second = entries(upper), entries(lower)
    return Matrix(lambda i, j: first(i, j) if sign(i - height) <= 0 else second(i - height, j))


def _beside(model: Model, left: Function, right: Function, width: Number) -> Matrix:
    return _transpose(model, _stacked(model, _transpose(model, left), _transpose(model, right), width))


def _top_form(model: Model, matrix: Function, size: Number) -> Number:
    return spectra.top_form(model, rows_of(model, matrix, size, size))


def _eigenvalue(side: int, model: Model, matrix: Function, size: Number) -> Number:
    if not _equal(model, matrix, _transpose(model, matrix), size, size):
        raise CannotTell("the eigenvalues of a matrix that is not symmetric are not worked out")
    return side * _top_form(model, _scale(model, side, matrix), size)


def _spectral_norm(model: Model, matrix: Function, height: Number, width: Number) -> Number:
    return sqrt(_top_form(model, _multiply(model, _transpose(model, matrix), matrix, height), width))


def _is_positive(strictly: bool, model: Model, matrix: Function, size: Number) -> bool:
    """Completes squares in the quadratic form, one variable after another."""
    rows = rows_of(model, matrix, size, size)
    model.spend(len(rows) ** 3)
    form = [[value + rows[j][i] for j, value in enumerate(row)] for i, row in enumerate(rows)]
    while form:
        (corner, *top), *rest = form
        side = sign(corner)
        if side < 0 or (side == 0 and (strictly or any(map(sign, top)))):
            return False
        ratios = [divide(value, corner) if side else 0 for value in top]
        form = [[value - row[0] * ratio for value, ratio in zip(row[1:], ratios, strict=True)] for row in rest]
    return True


def _equal(model: Model, left: Function, right: Function, height: Number, width: Number) -> bool:
    return _all_zero(flattened(model, _combine(-1, model, left, right), height, width))


def _all_zero(values: Sequence[Number]) -> bool:
    return _pivot([[value] for value in values], 0) is None


def _inner(model: Model, left: Function, right: Function, height: Number, width: Number) -> Number:
    first = flattened(model, left, height, width)
    second = first if right is left else flattened(model, right, height, width)
    return sum(a * b for a, b in zip(first, second, strict=True))


def _sum(model: Model, index: Function, family: Function) -> Matrix:
    terms = [entries(family.at(point)) for point in finite_members(model, index)]

    def entry(i: Number, j: Number) -> Number:
        model.spend(len(terms))
        return sum([term(i, j) for term in terms])

    return _remembering(entry)


def _expectation(model: Model, space: Distribution, variable: Function) -> Matrix:
    masses = [(entries(variable.at(x)), p) for x, p in space.masses]
    outcomes = Distribution(space.point_type, space.carrier, masses)
    return _remembering(lambda i, j: mean(model, outcomes, lambda entry: entry(i, j)))


IN_A_MODEL: dict[str, Callable[..., Value]] = {
    "matrices": lambda model, height, width: _MATRICES,
    "table": lambda model, matrix, height, width: from_rows(rows_of(model, matrix, height, width)),
    "entry": _written_entry,
    "constant_matrix": lambda model, value: Matrix(lambda i, j: value),
    "identity": lambda model: Matrix(lambda i, j: int(sign(i - j) == 0)),
    "mat_add": partial(_combine, 1),
    "mat_sub": partial(_combine, -1),
    "mat_neg": lambda model, matrix: _scale(model, -1, matrix),
    "transpose": _transpose,
    "scale": _scale,
    "matmul": _multiply,
    "inverse": _inverse,
    "mat_power": _power,
    "stacked": _stacked,
    "beside": _beside,
    "rank": lambda model, matrix, *shape: spectra.rank(model, rows_of(model, matrix, *shape)),
    "top_form": _top_form,
    "top_eigenvalue": partial(_eigenvalue, 1),
    "bottom_eigenvalue": partial(_eigenvalue, -1),
    "spectral_norm": _spectral_norm,
    "mat_sum": _sum,
    "mat_expect": _expectation,
    "trace": lambda model, matrix, size: sum(entries(matrix)(i, i) for i in indices(model, size)),
    "det": lambda model, matrix, size: _determinant(model, rows_of(model, matrix, size, size)),
    "inner": _inner,
    "norm": lambda model, matrix, *shape: sqrt(_inner(model, matrix, matrix, *shape)),
    "norm_1": lambda model, matrix, *shape: sum(map(absolute, flattened(model, matrix, *shape))),
    "norm_inf": lambda model, matrix, *shape: reduce(larger, map(absolute, flattened(model, matrix, *shape)), 0),
    "mat_eq": _equal,
    "symmetric": lambda model, matrix, size: _equal(model, matrix, _transpose(model, matrix), size, size),
    "invertible": lambda model, matrix, size: invert(model, rows_of(model, matrix, size, size)) is not None,
    "semidefinite": partial(_is_positive, False),
    "definite": partial(_is_positive, True),
}
