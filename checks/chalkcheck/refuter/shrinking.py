"""What makes one model easier to check by hand than another."""

from collections.abc import Iterator

from .candidate import Cell, Cells
from .numbers import Number, divide, floor, tidy
from .sampler import PLAIN, from_float, rounded


def complexity(cells: Cells) -> float:
    return sum(2 + _weight(cell, value) for cell, value in cells.items())


def _weight(cell: Cell, value: Number) -> float:
    top, bottom, minus = int(abs(value.numerator)), int(value.denominator), 0.5 if value < 0 else 0
    if cell[1] in ("size", "integer"):
        return 2 * top.bit_length() + min(top, 10**6) / 10**6 + minus
    return top.bit_length() + 1.5 * (bottom.bit_length() - 1) + min(top + bottom, 1000) / 1000 + minus


def simpler_values(cell: Cell, value: Number) -> list[Number]:
    """Values to try in a cell, the simplest first."""
    limit = _weight(cell, value)
    options = {tidy(option) for option in _options(cell, value)}
    return sorted((x for x in options if _weight(cell, x) < limit), key=lambda x: (_weight(cell, x), x))


def _options(cell: Cell, value: Number) -> Iterator[Number]:
    if cell[1] in ("real", "mass"):
        yield from (plain for plain in PLAIN[:14] if cell[1] == "real" or 0 <= plain < 1)
        yield from (floor(divide(value, factor)) for factor in (2, 10) if abs(value) > 4)
        yield from (-value, *(rounded(value, denominator) for denominator in (1, 5, 10, 30, 100, 1000)))
        if max(value.numerator.bit_length(), value.denominator.bit_length()) < 300:
            yield from (from_float(float(value), digits) for digits in (1, 2, 3))
    else:
        yield from range(cell[1] == "size", 4)
        yield from (abs(value), value // 10, value // 2, value * 3 // 4) if cell[1] == "integer" else ()
        if abs(value) < 100:
            yield value - 1
