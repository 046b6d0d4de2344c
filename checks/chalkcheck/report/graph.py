"""What rests on what, placed in columns for drawing: each node stands left of all that it rests on."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import fmean
from typing import Literal

_WIDTH, _GAP = 200, 48  # of a column and between two, in pixels
_LINE, _PADDING, _SPACING, _LETTERS = 15, 9, 7, 26


@dataclass(frozen=True)
class GraphNode:
    kind: Literal["result", "lemma", "axiom", "trusted"]
    label: str
    link: str = ""


@dataclass(eq=False)
class Box:
    """A node's place. One without lines is a lane, in which the node's edges cross a column between its boxes."""

    node: GraphNode
    lines: list[str]
    column: int
    users: list[Box] = field(default_factory=list)  # in the column before
    x: int = 0
    y: float = 0  # of its middle
    width: int = _WIDTH

    @property
    def height(self) -> int:
        return _LINE * len(self.lines) + _PADDING if self.lines else 4


@dataclass(frozen=True)
class Branch:
    node: GraphNode
    supports: Sequence[Branch]


@dataclass(frozen=True)
class Drawing:
    outline: Sequence[Branch]  # the same graph as a tree, for a screen that is too narrow for columns
    boxes: Sequence[Box]
    width: float
    height: float


def draw(rests_on: Mapping[GraphNode, Sequence[GraphNode]]) -> Drawing:
    """`rests_on` may list indirect supports too; only the direct ones get an edge."""
    direct = {
        node: [one for one in supports if not any(one in rests_on.get(other, ()) for other in supports if other != one)]
        for node, supports in rests_on.items()
    }
    homes = {node: Box(node, _wrapped(node.label), column) for node, column in _columns(direct).items()}
    boxes = list(homes.values())
    for node, supports in direct.items():
        end = homes[node]
        for support in sorted((homes[support] for support in supports), key=lambda box: box.column):
            while end.column + 1 < support.column:
                end = Box(node, [], end.column + 1, [end])
                boxes.append(end)
            support.users.append(end)
    for column in sorted({box.column for box in boxes}):
        _stack([box for box in boxes if box.column == column])
    top = min((box.y - box.height / 2 for box in boxes), default=0) - _SPACING
    for box in boxes:
        box.x, box.y = box.column * (_WIDTH + _GAP), box.y - top
    width = max((box.x + box.width for box in boxes), default=0)
    height = max((box.y + box.height / 2 for box in boxes), default=0) + _SPACING
    unopened = dict(direct)
    return Drawing([_branch(node, unopened) for node in direct if not homes[node].users], boxes, width, height)


def _branch(node: GraphNode, unopened: dict[GraphNode, list[GraphNode]]) -> Branch:
    """What a node rests on is listed where the node first stands."""
    return Branch(node, [_branch(support, unopened) for support in unopened.pop(node, [])])


def _columns(direct: Mapping[GraphNode, Sequence[GraphNode]]) -> dict[GraphNode, int]:
    """Each node stands one column right of its furthest user, but the axioms all stand in the last."""
    columns = {node: 0 for user, supports in direct.items() for node in (user, *supports)}
    for _ in direct:
        for user, supports in direct.items():
            columns.update((node, max(columns[node], columns[user] + 1)) for node in supports)
    last = max(columns.values(), default=0)
    return {node: last if node.kind == "axiom" else column for node, column in columns.items()}


def _stack(column: Sequence[Box]) -> None:
    """Put each box as near to the height of its users as the others leave room for."""
    wanted = {box: fmean([user.y for user in box.users] or [0]) for box in column}
    piles: list[list[Box]] = []
    for box in sorted(column, key=wanted.__getitem__):
        piles.append([box])
        _pile(piles[-1], wanted)
        while piles[1:] and piles[-1][0].y - piles[-2][-1].y < _distance(piles[-2][-1], piles[-1][0]):
            piles[-2:] = [piles[-2] + piles[-1]]
            _pile(piles[-1], wanted)


def _pile(boxes: Sequence[Box], wanted: Mapping[Box, float]) -> None:
    for above, box in pairwise(boxes):
        box.y = above.y + _distance(above, box)
    shift = fmean(wanted[box] - box.y for box in boxes)
    for box in boxes:
        box.y += shift


def _distance(above: Box, below: Box) -> float:
    return (above.height + below.height) / 2 + _SPACING


def _wrapped(label: str) -> list[str]:
    return textwrap.wrap(label.replace("$", ""), _LETTERS, max_lines=4, placeholder=" …") or [""]
