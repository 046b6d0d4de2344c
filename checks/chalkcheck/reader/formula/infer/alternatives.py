"""Other shapes to try for undeclared symbols, when those that their use first suggested do not fit."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from ..elaborate.coercion import SCALARS, bare_letter, is_capital
from ..elaborate.context import Context
from ..shapes import NUMBER, Shape, result_of
from ..syntax import Node, Span, Token

# How surprising each shape is for a letter.
_SURPRISE = {
    "scalar": {"number": 1, "vector": 4, "matrix": 9},
    "capital": {"number": 3, "vector": 3, "matrix": 2},
    "small": {"number": 2, "vector": 2, "matrix": 7},
}


def alternatives(cx: Context, trouble: Span, fixed: Mapping[str, Shape]) -> Iterator[tuple[int, str, Shape]]:
    """For each uncertain symbol where the trouble is: how surprising a shape would be, its name, and that shape."""
    letters = letters_within(cx.root, trouble)
    for entry in {entry.name: entry for entry in cx.open.values()}.values():
        if entry.name in fixed or entry.variable in cx.counts or not any(map(entry.name.startswith, letters)):
            continue
        letter = bare_letter(entry.name)
        costs = _SURPRISE["scalar" if letter in SCALARS else "capital" if is_capital(letter) else "small"]
        for kind, cost in costs.items():
            if kind == "number" and entry.origin == "declared" and result_of(entry.value.shape).kind == "matrix":
                continue
            if kind == "number" and result_of(entry.value.shape) == NUMBER:
                continue  # that is the shape which did not fit
            result = NUMBER if kind == "number" else cx.open_matrix(entry.name, kind == "vector")
            if result_of(entry.value.shape).kind in ("number", "matrix"):
                yield (
                    cost + 3 * (entry.value.shape.kind == "map" and entry.name[-1] not in "_^"),
                    entry.name,
                    _with(entry.value.shape, result),
                )


def _with(shape: Shape, result: Shape) -> Shape:
    return replace(shape, parts=(shape.parts[0], _with(shape.parts[1], result))) if shape.kind == "map" else result


def letters_within(root: Node, trouble: Span) -> list[str]:
    first, last = trouble.first, trouble.last

    def is_within(token: Token) -> bool:
        return not token.origin is first.origin is last.origin or first.start <= token.start <= last.end

    return list(
        dict.fromkeys(node.text for node in root.walk() if node.kind == "symbol" and is_within(node.span.first))
    )
