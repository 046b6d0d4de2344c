"""Formulas for what the text says in words, made by filling the letters of a LaTeX template."""

from dataclasses import replace
from functools import cache

from ..document import Source, Text
from ..formula import Node, Span, split, whole


def filled(template: str, span: Span, **parts: Node) -> Node:
    """`filled("A v = 0", span, A=matrix, v=vector)`. All that the template adds is said to stand at `span`."""

    def fill(node: Node) -> Node:
        if node.kind == "symbol" and node.text in parts:
            return parts[node.text]
        return replace(node, args=tuple(map(fill, node.args)), span=span)

    return fill(parsed(template))


@cache
def parsed(template: str) -> Node:
    size = len(template)
    return whole(split(Text(template, Source("", 0, template), range(size), range(1, size + 1))))
