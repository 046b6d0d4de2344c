"""Nodes for what cannot be parsed. They keep the symbols that it mentions, so that the rest can still be read."""

from collections.abc import Callable
from dataclasses import replace

from ....limits import MAX_NESTING
from ..lex.spellings import upright
from ..syntax import Node, Span, Token, Unread, spelled
from .brackets import (
    Item,
    Items,
    leaves,
    span_of,
)

TOO_DEEP = f"it is nested more than {MAX_NESTING} deep"


def unreadable(cause: str, items: Items, around: Span) -> Node:
    symbols = {token.value: leaf(token) for token in leaves(items) if token.kind == "symbol"}
    return Node("error", cause, tuple(symbols.values()), span_of(items) if items else around)


def or_error(read: Callable[[Items, Span], Node], items: Items, around: Span) -> Node:
    """A part that cannot be parsed keeps its spelling, so that it is known again on the other side."""
    try:
        return read(items, around)
    except Unread as error:
        return spelled_error(error, items, around)


def spelled_error(error: Unread, items: Items, around: Span) -> Node:
    if not items or str(error) == TOO_DEEP:
        raise error
    node = unreadable(str(error), items, around)
    return replace(node, args=(*node.args, Node("text", _spelling(items), (), node.span)))


def _spelling(items: Items) -> str:
    def spelling(item: Item) -> str:
        if isinstance(item, Token):
            return upright(item.value) if item.kind in ("text", "error") else item.value
        inside = Node("text", _spelling(item.items), (), item.span)
        brackets = item.value if item.kind == "brackets" else "[]"
        return f"{{{inside.text}}}" if brackets == "{}" else spelled(Node("group", brackets, (inside,), item.span))

    return " ".join(map(spelling, items))


def leaf(item: Item, kind: str = "") -> Node:
    return Node(kind or item.kind, item.value, (), span_of([item]))
