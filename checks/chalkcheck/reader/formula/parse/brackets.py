"""Tokens to a tree of brackets, bars included."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from ....limits import MAX_NESTING
from ..lex.spellings import CLOSERS, RELATIONS, ends_operand
from ..syntax import Span, Token, Unread

_PAIRS = {
    "(": (")", "]"), "[": ("]", ")"), "{": ("}",), r"\{": (r"\}",), r"\langle": (r"\rangle",),
    r"\lfloor": (r"\rfloor",), r"\lceil": (r"\rceil",),
}  # fmt: skip
_OPENING_BARS, _CLOSING_BARS = {r"\lvert": "|", r"\lVert": r"\|"}, {r"\rvert": "|", r"\rVert": r"\|"}
_SIDED_BARS = _OPENING_BARS | _CLOSING_BARS
_BARS = frozenset(("|", r"\|", r"\mid", *_SIDED_BARS))
_TRIES = 2_000


@dataclass(frozen=True, slots=True)
class Bracketed:
    """`value` is the two brackets, an environment's name, or for kind `error` the cause."""

    kind: str  # brackets, environment or error
    value: str
    items: tuple[Item, ...]
    span: Span


Item = Token | Bracketed
Items = Sequence[Item]


def span_of(items: Sequence[Item]) -> Span:
    first, last = items[0], items[-1]
    return Span(
        first if isinstance(first, Token) else first.span.first, last if isinstance(last, Token) else last.span.last
    )


def leaves(items: Sequence[Item]) -> Iterator[Token]:
    pending = list(reversed(items))
    while pending:
        item = pending.pop()
        if isinstance(item, Token):
            yield item
        else:
            pending.extend(reversed(item.items))


def is_sign(item: Item, *values: str) -> bool:
    return item.kind == "sign" and item.value in values


def is_relation(item: Item) -> bool:
    return item.kind == "sign" and item.value in RELATIONS


def is_operand_end(item: Item) -> bool:
    return isinstance(item, Bracketed) or ends_operand(item)


def under_scripts(items: Sequence[Item], end: int) -> int:
    """Where the item before `end` stands, its scripts aside."""
    at = end - 1
    while at > 1 and is_sign(items[at - 1], "_", "^"):
        at -= 2
    return at


def nest(tokens: Sequence[Token]) -> list[Item]:
    """Match all brackets but bars. Braces that only wrap, and so do not print, are removed."""
    stack: list[tuple[Token, list[Item]]] = []
    items: list[Item] = []
    for token in tokens:
        if token.kind == "begin" or (token.kind == "sign" and token.value in _PAIRS):
            if len(stack) >= MAX_NESTING:
                raise Unread(f"it is nested more than {MAX_NESTING} deep", Span(token, token))
            stack.append((token, items))
            items = []
        elif token.kind == "sign" and token.value in CLOSERS and token.value not in _BARS:
            if not stack:
                raise Unread(f"`{token.value}` closes nothing", Span(token, token))
            opener, outer = stack.pop()
            if token.value not in ((r"\end",) if opener.kind == "begin" else _PAIRS[opener.value]):
                raise Unread(f"`{opener.value}` is closed by `{token.value}`", Span(opener, token))
            kind, value = (
                ("environment", opener.value) if opener.kind == "begin" else ("brackets", opener.value + token.value)
            )
            outer.append(Bracketed(kind, value, tuple(_unwrap(items)), Span(opener, token)))
            items = outer
        elif not is_sign(token, r"\right."):
            items.append(token)
    if stack:
        raise Unread(f"`{stack[-1][0].value}` is never closed", Span(stack[-1][0], stack[-1][0]))
    return _unwrap(items)


def _unwrap(items: list[Item]) -> list[Item]:
    result: list[Item] = []
    arguments = 0
    for index, item in enumerate(items):
        if isinstance(item, Bracketed) and item.value == "{}" and not arguments:
            scripted = index + 1 < len(items) and is_sign(items[index + 1], "^", "_") and len(item.items) > 1
            after_name = bool(result) and result[-1].kind == "name" and result[-1].value != r"\int"
            after_function = after_name and len(item.items) > 1
            bracketed = (
                len(item.items) == 1 or is_sign(item.items[0], "|", r"\|", *_OPENING_BARS) if item.items else True
            )
            if (
                any(is_sign(inner, r"\over", r"\choose") for inner in item.items)
                or scripted
                or (after_function and not bracketed)
            ):
                result.append(item)
            else:
                result += item.items
            continue
        result.append(item)
        if is_sign(item, r"\frac", r"\binom", r"\root"):
            arguments = 2
        else:
            arguments = 1 if is_sign(item, "^", "_", r"\sqrt", r"\underbrace", r"\overline") else max(arguments - 1, 0)
    return result


def pair_bars(items: Sequence[Item]) -> list[Item]:
    """Group `|x|` and `||x||` at this level. A bar that pairs with none becomes `\\mid`."""
    if not any(item.kind == "sign" and item.value in _BARS for item in items):
        return list(items)
    search = _BarSearch(items)
    # `\mid` is a condition if it can be, and a plain bar is one only if it must be.
    for conditions in (r"\mid", "|", r"\lvert", r"\rvert", "", r"\|"):
        search.tries = 0
        if (paired := search.extend(0, (), (), conditions)) is not None:
            return list(paired)
    # `\lVert x \lVert` prints as meant.
    if any(is_sign(item, *_SIDED_BARS) for item in items):
        plain = [
            replace(item, value=_SIDED_BARS[item.value]) if is_sign(item, *_SIDED_BARS) else item for item in items
        ]
        return pair_bars(plain)
    raise Unread("its bars do not pair up", span_of(items))


_Open = tuple[tuple[str, Token, tuple[Item, ...]], ...]  # each open bar, with what stood before it


class _BarSearch:
    def __init__(self, items: Sequence[Item]) -> None:
        self.items, self.tries = items, 0

    def extend(self, at: int, done: tuple[Item, ...], opened: _Open, condition: str) -> tuple[Item, ...] | None:
        items, start = self.items, at
        while at < len(items) and not (items[at].kind == "sign" and items[at].value in _BARS):
            if opened and (is_relation(items[at]) or is_sign(items[at], ",", ":")):
                return None
            at += 1
        done += tuple(items[start:at])
        self.tries += 1
        if at == len(items) or self.tries > _TRIES:
            return done if at == len(items) and not opened else None
        token = items[at]
        assert isinstance(token, Token)
        after_operand = bool(done) and is_operand_end(done[-1])
        if condition == r"\|" and after_operand and not opened and (double := self.spellings(at)[0])[0] == condition:
            comma = Token("sign", ",", token.origin, token.start, token.end)  # KL(p || q)
            if (result := self.extend(at + double[1], (*done, comma), opened, "")) is not None:
                return result
        elif token.value == condition and after_operand and not opened:
            mid = Token("sign", r"\mid", token.origin, token.start, token.end)
            if (
                result := self.extend(at + 1, (*done, mid), opened, r"\mid" if condition == r"\mid" else "")
            ) is not None:
                return result
        for bar, width in self.spellings(at):
            if opened and opened[-1][0] == bar and after_operand and self.may_close(at, opened[-1][1]):
                _, first, before = opened[-1]
                group = Bracketed("brackets", bar + bar, done, Span(first, span_of([items[at + width - 1]]).last))
                if (result := self.extend(at + width, (*before, group), opened[:-1], condition)) is not None:
                    return result
        for bar, width in self.spellings(at):
            following = items[at + width] if at + width < len(items) else token
            if token.value in _CLOSING_BARS or is_sign(following, "^", "_", "/", r"\cdot"):
                continue
            if (result := self.extend(at + width, (), (*opened, (bar, token, done)), condition)) is not None:
                return result
        return None

    def may_close(self, at: int, opener: Token) -> bool:
        """A bar that says which side it is on waits for its like, if there is one."""
        value = self.items[at].value
        waits = opener.value in _OPENING_BARS and any(is_sign(item, *_CLOSING_BARS) for item in self.items[at:])
        return value in _CLOSING_BARS or (value not in _OPENING_BARS and not waits)

    def spellings(self, at: int) -> list[tuple[str, int]]:
        """The bars that may start here, with the number of tokens that each takes."""
        single = ("|", r"\lvert", r"\rvert", r"\mid")
        value = self.items[at].value
        if value not in single:
            return [(r"\|", 1)]
        doubled = at + 1 < len(self.items) and is_sign(self.items[at + 1], *single)
        if doubled and value == "|" and self.items[at + 1].value == r"\rvert":  # `\left| |x| \right|`
            doubled = any(is_sign(item, "_") for item in self.items[at + 2 : at + 3])
        return [(r"\|", 2), ("|", 1)] if doubled else [("|", 1)]


def cut(items: Items, at: Callable[[Item], bool]) -> tuple[list[Items], list[Item]]:
    """The stretches between the items that pass the test, and those items."""
    places = [index for index, item in enumerate(items) if at(item)]
    edges = zip([-1, *places], [*places, len(items)], strict=True)
    return [items[start + 1 : end] for start, end in edges], [items[index] for index in places]
