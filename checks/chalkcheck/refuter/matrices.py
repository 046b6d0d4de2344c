"""Matrices as values. A matrix is its entry function."""

from collections.abc import Callable, Sequence

from .failures import CannotTell
from .model import Model
from .numbers import Number, is_integer, listable_floor
from .values import Function, Matrix

Entry = Callable[[Number, Number], Number]
Rows = list[list[Number]]


def entries(matrix: Function) -> Entry:
    return matrix.entry if isinstance(matrix, Matrix) else lambda i, j: matrix.at(i).at(j)


def indices(model: Model, size: Number) -> range:
    last = listable_floor(size)
    model.spend(max(last, 0))
    return range(1, last + 1)


def rows_of(model: Model, matrix: Function, height: Number, width: Number) -> Rows:
    entry = entries(matrix)
    return [[entry(i, j) for j in indices(model, width)] for i in indices(model, height)]


def flattened(model: Model, matrix: Function, height: Number, width: Number) -> list[Number]:
    return [value for row in rows_of(model, matrix, height, width) for value in row]


def from_rows(rows: Sequence[Sequence[Number]], *, padded: bool = True) -> Matrix:
    """The matrix with these rows. Outside them it is 0 if `padded`, and otherwise not known."""
    height, width = len(rows), len(rows[0]) if rows else 0

    def entry(i: Number, j: Number) -> Number:
        if type(i) is not int or type(j) is not int:
            i, j = (listable_floor(index) if is_integer(index) else 0 for index in (i, j))
        if 0 < i <= height and 0 < j <= width:
            return rows[i - 1][j - 1]
        if padded:
            return 0
        raise CannotTell("an entry outside a matrix is used")

    return Matrix(entry, (height, width) if padded else None)
