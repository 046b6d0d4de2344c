"""Matrices that have a property by construction, with rational entries, from freely chosen numbers."""

from collections.abc import Callable, Collection

from .matrices import Rows
from .numbers import Number, divide, sign

Draw = Callable[[int, int], Number]  # the free number at a place


def styles(properties: Collection[str], square: bool) -> list[str]:
    """The constructions that suit a matrix, given the kinds of its hints."""
    if not square:
        return ["orthogonal", "general"] if "quadratic" in properties else ["general"]
    if "quadratic" in properties:
        symmetric = "symmetric" in properties or "semidefinite" in properties
        return ["projection", "reflection", "gram"] if symmetric else ["orthogonal", "oblique", "projection", "general"]
    if "semidefinite" in properties:
        return ["gram"] if "symmetric" in properties else ["gram", "gram", "gram and skew"]
    return ["symmetric"] if "symmetric" in properties else ["general"]


def construct(style: str, height: int, width: int, draw: Draw) -> Rows:
    rows, columns = range(1, height + 1), range(1, width + 1)
    match style:
        case "general":
            return [[draw(i, j) for j in columns] for i in rows]
        case "symmetric":
            return [[draw(min(i, j), max(i, j)) for j in columns] for i in rows]
        case "gram":
            root = [[draw(i, j) if j <= i else 0 for j in columns] for i in rows]
            return _times_transpose(root, root)
        case "gram and skew":
            gram = construct("gram", height, width, draw)
            return [[gram[i - 1][j - 1] + (j - i) * draw(0, i * j) for j in columns] for i in rows]
        case "reflection":
            return _reflection([draw(i, 1) for i in rows])
        case "orthogonal":
            size = range(1, max(height, width) + 1)
            first, second = (_reflection([draw(i, j) for i in size]) for j in (1, 2))
            return [row[:width] for row in _times_transpose(first, second)[:height]]
        case "projection":
            basis = _reflection([draw(i, 1) for i in rows])
            kept = [[value * int(sign(draw(0, j)) > 0) for j, value in enumerate(row)] for row in basis]
            return _times_transpose(kept, basis)
        case _:  # an oblique projection, onto one line along a plane
            onto, along = ([[draw(i, j)] for i in rows] for j in (1, 2))
            overlap = sum(a[0] * b[0] for a, b in zip(onto, along, strict=True))
            return [
                [divide(value, overlap) if overlap else 0 for value in row] for row in _times_transpose(onto, along)
            ]


def _times_transpose(left: Rows, right: Rows) -> Rows:
    return [[sum(a * b for a, b in zip(row, other, strict=True)) for other in right] for row in left]


def _reflection(normal: list[Number]) -> Rows:
    length = sum(value * value for value in normal)
    factor = divide(2, length) if length else 0
    return [[int(i == j) - factor * a * b for j, b in enumerate(normal)] for i, a in enumerate(normal)]
