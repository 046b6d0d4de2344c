"""What one math span is cut into. Rows end in a `Mark`, unless the next row continues the statement."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from ...document import Text
from ..syntax import Node, Span
from .brackets import Item, span_of


@dataclass(frozen=True)
class Link:
    r"""One step of a chain, or the whole of a statement that is no chain (`a < 0 \lor b < 0`)."""

    node: Node  # to `read`; its span is the stretch to underline
    relation: str  # `=`, `:=`, `\le`, `\in`, `\sim`, `\approx`, `\leftarrow`, `:`, `\to`…; empty when there is none
    sign: Span  # of the relation; its place gives the step's line
    reasons: tuple[str, ...] = ()  # from \overset, \tag, `&& \text{…}` and a bracketed \text at the row's end
    labels: tuple[str, ...] = ()  # from \label and \tag


@dataclass(frozen=True)
class Statement:
    """A chain, a declaration's pattern, or a lone expression (then it has no links).

    A side that cannot be parsed is an `error` node, so that only the links beside it are unread.
    """

    node: Node
    links: tuple[Link, ...]
    tokens: tuple[Item, ...]
    continues: bool = False  # it starts with a relation or a sign: `join` it to the statement before


@dataclass(frozen=True)
class Quantifier:
    """`\\forall i \\in [n]`, before or after its statement. The `:`, `,` or `.` after it is taken with it."""

    kind: str  # `\forall` or `\exists`
    pattern: Node
    tokens: tuple[Item, ...]


@dataclass(frozen=True)
class Words:
    """Words between statements, to be read as prose: `\\text{ for all }`, `\\text{ since }`."""

    text: Text
    tokens: tuple[Item, ...]


@dataclass(frozen=True)
class Mark:
    """An arrow, or what else stands between statements. `\\therefore` and `\\because` become `Words`."""

    kind: Literal["implies", "implied", "iff", "row", "comma", "stop", "colon"]  # a wide space counts as a comma
    tokens: tuple[Item, ...]
    reasons: tuple[str, ...] = ()

    @property
    def span(self) -> Span:
        return span_of(self.tokens)


Part = Statement | Quantifier | Words | Mark
