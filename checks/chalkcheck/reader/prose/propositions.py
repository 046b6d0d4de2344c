"""Clauses as one formula, for what is assumed, wanted or said to exist rather than claimed link by link."""

from collections.abc import Sequence
from functools import reduce

from ..formula import Mark, Node, Unread, chain, connect, names, quantified, subjects
from ..formula.patterns import bound_by
from .clauses import QUALIFYING, Clause
from .items import Item

_UNTYPED_NOUNS = ("random variable", "random vector", "event", "distribution", "sample")


def conjoined(nodes: Sequence[Node]) -> Node:
    return reduce(lambda left, right: connect(r"\land", left, right), nodes)


def joined(items: Sequence[Item]) -> Node | None:
    """What the items state together. Arrows bind most loosely, then "or"."""
    items = [item for item in items if item.statements()]
    if not items:
        return None
    for item in items:
        if item.embedded or (item.description.unknown and (item.is_lone or item.description.verb)):
            raise Unread("the words around it were not understood", item.node.span)
    for loosest in ("iff", "implies", "implied", "or"):
        for at, item in enumerate(items[1:], 1):
            if loosest == (item.joiner.kind if isinstance(item.joiner, Mark) else item.joiner):
                left, right = joined(items[:at]), joined(items[at:])
                assert left and right
                sign = {"iff": r"\iff", "or": r"\lor"}.get(loosest, r"\implies")
                return connect(sign, *((right, left) if loosest == "implied" else (left, right)))
    return conjoined([node for item in items for node in item.statements()])


def is_bindable(item: Item) -> bool:
    """Whether a quantifier can say what the words do. "A distribution" takes a declaration."""
    return not (item.description.unknown or item.embedded or (item.is_lone and item.noun in _UNTYPED_NOUNS))


def binders(clause: Clause) -> tuple[list[Node], list[Node]]:
    """The patterns of a "for all" or "there is", and the conditions on them."""
    patterns, conditions, rest = list[Node](), list[Node](), list[Item]()
    for item in clause.items:
        if not is_bindable(item):
            raise Unread("the words that describe it were not understood", item.node.span)
        if item.condition or not subjects(item.pattern) or rest:
            rest.append(item)
            continue
        stated = item.statements()
        ranged = bool(stated) and stated[0].kind == "chain" and (stated[0] == item.pattern or item.within is not None)
        patterns.append(stated[0] if ranged else _typed(item))
        conditions += stated[ranged:]
    return patterns, [*conditions, *filter(None, [joined(rest)])]


def _typed(item: Item) -> Node:
    reals = Node("name", r"\mathbb{R}", (), item.node.span)
    return chain(item.node, r"\in", reals) if item.noun in ("number", "integer", "natural") else item.node


def under(qualifier: Clause, body: Node | None) -> Node | None:
    if qualifier.cue in ("since", "using", "where", "otherwise"):
        return body
    if qualifier.cue in ("if", "setting") or (qualifier.cue == "for" and is_condition(qualifier)):
        condition = joined(qualifier.items)
        for inner in qualifier.trailing:
            condition = under(inner, condition)
        if body and not condition:
            raise Unread("its condition is in words that were not understood", body.span)
        return connect(r"\implies", condition, body) if condition and body else body
    patterns, conditions = binders(qualifier)
    if qualifier.cue in ("exists", "some"):
        for inner in qualifier.trailing:
            conditions = [*filter(None, [under(inner, conjoined(conditions))])]
        parts = [*conditions, *filter(None, [body])]
        if patterns and not parts:
            parts = [chain(subject := qualifier.items[0].subject.items[0], "=", subject)]
        return quantified(r"\exists", patterns, conjoined(parts)) if patterns else body
    if body and not patterns:
        raise Unread("what it ranges over is in words that were not understood", body.span)
    if not body or not any(name in names(body) for pattern in patterns for name in bound_by(pattern)):
        return body
    return quantified(r"\forall", patterns, connect(r"\implies", conjoined(conditions), body) if conditions else body)


def is_condition(clause: Clause) -> bool:
    """ "For $n = 1$" is no range."""
    nodes = [item.node for item in clause.items]
    return any(node.kind == "chain" and node.args[1].text == "=" and node.args[2].kind != "list" for node in nodes)


def proposition(clauses: Sequence[Clause]) -> Node | None:
    """Raises `Unread` where a word may change the meaning."""
    if not clauses:
        return None
    first, rest = clauses[0], proposition(clauses[1:])
    body = under(first, rest) if first.cue in QUALIFYING else joined(first.items)
    if first.cue in ("each", "for", "if") and first.items and not rest:
        raise Unread("it is not plain what this condition belongs to", first.items[0].node.span)
    for qualifier in first.trailing if first.cue not in QUALIFYING else ():
        body = under(qualifier, body)
    return conjoined([body, rest]) if body and rest and first.cue not in QUALIFYING else body or rest
