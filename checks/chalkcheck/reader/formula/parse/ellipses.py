"""`a_1 + \\dots + a_n`: the general term and its range, found by comparing the items on both sides of the dots."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ..patterns import family_item, names, script, unbracketed
from ..syntax import Node, Unread, branch, chain
from .numerals import Linear, added, evaluated, linear, written


@dataclass(frozen=True)
class Progression:
    """The items from `start` up to `end` are `general` with `index` going from `first` to `last`."""

    general: Node
    index: Node
    first: Node
    last: Node
    start: int
    end: int

    @property
    def pattern(self) -> Node:
        """`first \\le index \\le last`, for a binder."""
        if self.is_endless:
            return chain(self.index, r"\ge", self.first)
        lower = chain(self.first, r"\le", self.index)
        return branch("chain", "", *lower.args, lower.args[1], self.last)

    @property
    def is_endless(self) -> bool:
        return self.last.is_("name", r"\infty")

    def at(self, value: Node) -> Node:
        return _at(self.general, self.index, value)

    def under(self, operator: str) -> Node:
        """The run as a big operator's term."""
        span = self.general.span.to(self.last.span)
        binder = Node("sub", "", (Node("name", operator, (), span), self.pattern), span)
        if self.is_endless:
            binder = branch("sup", "", branch("sub", "", binder.args[0], chain(self.index, "=", self.first)), self.last)
        return Node(
            "group", "()", (Node("product", "", (binder, Node("group", "()", (self.general,), span)), span),), span
        )


def has_dots(items: Sequence[Node]) -> bool:
    return any(item.kind == "dots" for item in items)


def counts_from(items: Sequence[Node]) -> int | None:
    """The first of `1, 2, \\dots`, if the items count on for ever."""
    *shown, last = items
    values = [evaluated(item, {}) for item in shown]
    if last.kind != "dots" or len(values) < 2 or values[0] is None or values[0].denominator != 1:
        return None
    return int(values[0]) if values == [values[0] + at for at in range(len(values))] else None


def range_ends(items: Sequence[Node]) -> tuple[Node, Node] | None:
    """The ends of `k + 1, \\dots, n`. Those of `2, \\dots, 2n` may be the ends of the even numbers."""
    if len(items) != 3 or items[1].kind != "dots":
        return None
    first, _, last = items
    parts = [*first.walk(), *last.walk()]
    is_whole = all(
        part.kind in ("symbol", "sum", "product", "sign") or part.is_("group", "()") or part.text.isdigit()
        for part in parts
    )
    is_multiple = last.kind == "product" and first in last.args and first.text != "1"
    is_alphabet = first.kind == last.kind == "symbol" and (first.text, last.text) in (("a", "z"), ("A", "Z"))
    is_falling = last.kind == "number" and (first.kind != "number" or float(first.text) > float(last.text))
    return (first, last) if is_whole and not (is_multiple or is_alphabet or is_falling) else None


def whole_run(items: Sequence[Node]) -> Progression:
    """The one run, from 1, that all the items belong to."""
    run = find_run(items) if has_dots(items) else None
    if run is None or (run.start, run.end, run.first.text) != (0, len(items), "1") or run.is_endless:
        raise Unread("the rule behind the dots is not clear", items[0].span)
    return run


def with_indices_apart(node: Node) -> Node:
    """`a_{11}` as `a_{1,1}`, and `a_{1n}` as `a_{1,n}`."""
    node = replace(node, args=tuple(map(with_indices_apart, node.args)))
    below = node.args[1] if node.kind == "sub" else node
    if below is not node and below.kind == "number" and len(below.text) == 2:
        below = replace(below, kind="product", args=tuple(replace(below, text=digit) for digit in below.text))
    if below is node or below.kind != "product":
        return node
    return replace(node, args=(node.args[0], Node("list", "", below.args, below.span)))


def find_run(items: Sequence[Node]) -> Progression:
    """The run around the first dots."""
    dots = next(at for at, item in enumerate(items) if item.kind == "dots")
    unclear = Unread("the rule behind the dots is not clear", items[dots].span)
    if 1 < dots == len(items) - 1:
        shown = find_run([*items[:-2], items[-1], items[-2]])
        previous = _before(shown.last)
        if shown.start or shown.last.kind != "number" or not previous or _simplified(shown.at(previous)) != items[-3]:
            raise unclear
        return replace(shown, last=Node("name", r"\infty", (), items[dots].span))
    if not 0 < dots < len(items) - 1:
        raise unclear
    used = {text for item in items for text in item.texts}
    index = Node(
        "symbol",
        next(name for name in ("i", "j", "l", r"\iota", "i'", "i''") if name not in used),
        (),
        items[dots].span,
    )
    if run := _numeric_run(items, dots, index):
        return run
    if run := _single_run(items, dots, index) or _shifting_run(items, dots, index):
        return run
    raise unclear


def _single_run(items: Sequence[Node], dots: int, index: Node) -> Progression | None:
    """The items beside the dots differ in one thing, which is the index."""
    before, after = unbracketed(items[dots - 1]), unbracketed(items[dots + 1])
    if after.kind == "sup" and after.args[0] == before:
        before = Node("sup", "", (before, _number(1, before)), before.span)
    differences: set[tuple[Node, Node]] = set()
    general = _generalise(before, after, lambda _: index, differences)
    if len(differences) != 1:
        return None
    first, last = differences.pop()
    start, end = dots - 1, dots + 2
    while (
        start
        and (earlier := _before(first))
        and _simplified(_at(general, index, earlier)) == unbracketed(items[start - 1])
    ):
        start, first = start - 1, earlier
    while end < len(items) and (later := _after(items[end], general, index)) and _before(later) == last:
        end, last = end + 1, later
    in_script = general != index and _is_script(index, general)
    counted = first.kind == "number" and first.text.isdigit()
    lone = start == dots - 1
    skips = start > 0 and _after(items[start - 1], general, index) is not None and (lone or general == index)
    backwards = last.kind == "number" and (
        not counted or len(last.text) < len(first.text) or (len(last.text), last.text) < (len(first.text), first.text)
    )
    if (
        skips
        or backwards
        or not (in_script or not lone or first.text in ("0", "1"))
        or not (counted or in_script or not lone)
    ):
        return None
    return Progression(general, index, first, last, start, end)


def _is_script(part: Node, whole: Node) -> bool:
    return all(part not in node.args or node.kind in ("sub", "sup", "list") for node in whole.walk())


def _shifting_run(items: Sequence[Node], dots: int, index: Node) -> Progression | None:
    """`(a_1 - a_0) + \\dots + (a_n - a_{n-1})`: several things change, and all by the same amount."""
    before = unbracketed(items[dots - 1])
    moved, length = _shift(before, items[dots + 1])
    if not (length and any(length) and all(amount > 0 for letter, amount in length.items() if letter)):
        return None

    def is_at(at: int, offset: Linear) -> bool:
        return 0 <= at < len(items) and _shift(before, items[at]) == (moved, offset)

    start, end = dots - 1, dots + 2
    while is_at(start - 1, {"": start - dots}):
        start -= 1
    while is_at(end, added(length, {"": end - dots - 1})):
        end += 1
    alike = any(_shift(before, item)[0] == moved for item in (*items[:start], *items[end:]))
    forms = {part: linear(part) or {} for part in moved}
    lone = (start, end) == (dots - 1, dots + 2)
    if alike or (lone and not all(_is_script(part, before) and part != before for part in moved)):
        return None
    base = min(forms.values(), key=lambda form: (any(form), -form.get("", 0)))
    steps = {part: written(added(form, base, -1) | {index.text: 1}, index) for part, form in forms.items()}
    first, last = added(base, {"": start - dots + 1}), added(added(base, length), {"": end - dots - 2})
    general = _generalise(before, unbracketed(items[dots + 1]), steps.__getitem__, set())
    return Progression(general, index, written(first, index), written(last, index), start, end)


def _shift(first: Node, second: Node) -> tuple[set[Node], Linear | None]:
    """The parts of the first item that change in the second, and the one amount by which they all do."""
    differences: set[tuple[Node, Node]] = set()
    _generalise(first, unbracketed(second), lambda part: part, differences)
    forms = [(linear(old), linear(new)) for old, new in differences]
    amounts = [None if old is None or new is None else added(new, old, -1) for old, new in forms]
    return {old for old, _ in differences}, amounts[0] if amounts and amounts.count(amounts[0]) == len(
        amounts
    ) else None


def _numeric_run(items: Sequence[Node], dots: int, index: Node) -> Progression | None:
    """`1 + 3 + \\dots + (2n - 1)`: the last item, as a formula in its letter, gives all the numbers before the dots."""
    last = unbracketed(items[dots + 1])
    shown = [evaluated(item, {}) for item in items[:dots]]
    if dots < 2 or dots + 2 != len(items) or None in shown or len(names(last)) != 1:
        return None
    letter = next(part for part in last.walk() if part.kind == "symbol")
    if last.kind == "sum" and shown[1] == (shown[0] or 0) + 1:
        return None  # plain counting
    for first in (1, 0, 2):
        if shown == [evaluated(last, {letter.text: first + at}) for at in range(dots)]:
            return Progression(_at(last, letter, index), index, _number(first, last), letter, 0, len(items))
    return None


def _generalise(first: Node, second: Node, fill: Callable[[Node], Node], differences: set[tuple[Node, Node]]) -> Node:
    """The first item, with each part that differs in the second filled in anew."""
    if first == second:
        return first
    alike = first.args and (first.kind, first.text, len(first.args)) == (second.kind, second.text, len(second.args))
    if alike and (first.kind != "sum" or (first.args[::2] == second.args[::2] and linear(first) is None)):
        pairs = zip(first.args, second.args, strict=True)
        return replace(first, args=tuple(_generalise(*both, fill, differences) for both in pairs))
    differences.add((unbracketed(first), unbracketed(second)))
    return fill(unbracketed(first))


def _after(item: Node, general: Node, index: Node) -> Node | None:
    """The value of the index at which the general term is this item."""
    differences: set[tuple[Node, Node]] = set()
    _generalise(general, unbracketed(item), lambda _: index, differences)
    return next(iter(differences))[1] if len(differences) == 1 and next(iter(differences))[0] == index else None


def _at(node: Node, index: Node, value: Node) -> Node:
    return value if node == index else replace(node, args=tuple(_at(arg, index, value) for arg in node.args))


def _number(value: int, beside: Node) -> Node:
    return Node("number", str(value), (), beside.span)


def _before(node: Node) -> Node | None:
    """One less."""
    if node.kind == "number":
        return (
            _number(int(node.text) - 1, node)
            if node.text.isdigit() and 0 < len(node.text) < 9 and int(node.text)
            else None
        )
    plus, minus, one = Node("sign", "+", (), node.span), Node("sign", "-", (), node.span), _number(1, node)
    if node.kind != "sum":
        return branch("sum", "", plus, node, minus, one)
    if len(node.args) == 4 and node.args[2] == plus and (less := _before(node.args[3])) and less.kind == "number":
        return node.args[1] if less.text == "0" else replace(node, args=(*node.args[:3], less))
    return None


def _simplified(node: Node) -> Node:
    """`r^0` is written 1, `r^1` is written `r`, and `1/1` is written 1."""
    node = replace(node, args=tuple(map(_simplified, node.args)))
    if node.kind == "sup" and (node.args[1].is_("number", "0") or node.args[0].is_("number", "1")):
        return _number(1, node)
    if (node.kind == "sup" or node.is_("apply", r"\frac")) and node.args[1].is_("number", "1"):
        return node.args[0]
    if node.kind == "term" and len(node.args) == 3 and node.args[1].text == "/" and node.args[2].is_("number", "1"):
        return node.args[0]
    return node


def one_changed(items: Sequence[Node]) -> tuple[Progression, Node, Node] | None:
    """`z_1, \\dots, z_i', \\dots, z_n`: the whole run, the place that differs, and what stands there."""
    if len(items) not in (5, 7) or not items[1].kind == items[-2].kind == "dots":
        return None
    run, (*before, item) = find_run([*items[:2], items[-1]]), items[2 : len(items) // 2 + 1]
    if not before:
        return (run, item.args[1], item) if item.kind == "sub" else None
    beside = [_after(other, run.general, run.index) for other in (items[2], items[4])]
    low, high = (linear(place) if place else None for place in beside)
    if low is None or high != added(low, {"": 2}):
        return None
    return run, written(added(low, {"": 1}), item), item


def collapsed(items: Sequence[Node], operator: str) -> list[Node]:
    """The items, with each run replaced by one big operator."""
    result = list(items)
    while has_dots(result):
        try:
            run = find_run(result)
        except Unread:
            result.reverse()  # the operator is commutative
            run = find_run(result)
        is_bare = run.general == run.index and run.end - run.start == 3
        if is_bare and (
            linear(run.last) is None or (operator == r"\prod" and run.last.kind == "number" and len(items) == 3)
        ):
            raise Unread("the rule behind the dots is not clear", run.last.span)  # `1 + \dots + n^2`, or a remainder
        result[run.start : run.end] = [run.under(operator)]
    return result


def spelled_out(node: Node) -> Node:
    """`\\{a_t\\}_{t=1}^T` as `a_1, \\dots, a_T`, and `(a_t)_{t \\ge 0}` as `a_0, a_1, \\dots`; all else as it is."""
    below, last = script(node, "sub"), script(node, "sup")
    if not family_item(node) or below is None or len(below.args) != 3:
        return node
    (item,), (index, sign, first), dots = family_item(node), below.args, Node("dots", "", (), node.span)
    if sign.text == r"\in" and first.is_("group", "[]") and first.args and first.args[0].kind != "list":
        first, last = _number(1, node), first.args[0]
    elif sign.text == r"\in" and first.is_("name", r"\mathbb{N}"):
        first = _number(1, node)
    elif sign.text not in ("=", r"\ge") or (sign.text == "=" and not last):
        return node
    if last and not last.is_("name", r"\infty"):
        return Node("list", "", (_at(item, index, first), dots, _at(item, index, last)), node.span)
    second = written(added(linear(first) or {}, {"": 1}), first)
    return Node("list", "", (_at(item, index, first), _at(item, index, second), dots), node.span)


def runs_and_items(items: Sequence[Node]) -> list[Progression | Node]:
    if not has_dots(items):
        return list(items)
    run = find_run(items)
    return [*items[: run.start], run, *runs_and_items(items[run.end :])]
