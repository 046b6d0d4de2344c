"""One math span to its parts: statements with their links, and the words, arrows and quantifiers between them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from ...document import Text
from ..patterns import ORDERS, regroup
from ..syntax import Node, Span, Token, Unread, branch, connect, quantified
from .brackets import (
    Item,
    Items,
    cut,
    is_relation,
    is_sign,
    leaves,
    span_of,
    under_scripts,
)
from .ellipses import find_run, has_dots
from .parser import parse
from .parts import Link, Mark, Part, Quantifier, Statement, Words
from .quantifiers import CONNECTIVES, QUANTIFIERS, pattern_end
from .recovery import unreadable
from .rows import ARROWS, OPERATORS, in_one_line, is_repeated
from .summands import MULTIPLYING

_MARKS: dict[str, Literal["implies", "implied", "iff", "row", "comma", "stop", "colon"]] = {
    r"\implies": "implies", r"\impliedby": "implied", r"\iff": "iff", r"\\": "row", ",": "comma", ";": "comma",
    r"\quad": "comma", ".": "stop", ":": "colon",
}  # fmt: skip
_CONGRUENT = {"=": r"\pmod", r"\equiv": r"\pmod", r"\cong": r"\pmod", r"\ne": r"\npmod", r"\nequiv": r"\npmod"}


def split(text: Text) -> list[Part]:
    return _parts(in_one_line(text))


def join(before: Statement, after: Statement) -> Statement:
    """One statement from two spans, the second of which `continues` the first."""
    repeated = is_repeated(before.tokens[-1], after.tokens[0])
    return _statement([*before.tokens[: len(before.tokens) - repeated], *after.tokens])


def whole(parts: Sequence[Part]) -> Node:
    """The parts as one proposition. Commas mean "and"; words make it an `error`."""
    kept = [part for part in parts if not (isinstance(part, Mark) and part.kind == "stop")]
    items = [item for part in parts for item in part.tokens]
    if not kept or any(isinstance(part, Words) for part in kept):
        return unreadable("words stand inside it", items, span_of(items))
    if isinstance(kept[0], Quantifier) and kept[1:]:
        return quantified(kept[0].kind, [kept[0].pattern], whole(kept[1:]))
    if isinstance(kept[-1], Quantifier) and kept[:-1]:
        return quantified(kept[-1].kind, [kept[-1].pattern], whole(kept[:-1]))
    for kinds in (("iff",), ("implies", "implied"), ("comma", "row")):
        for at, part in enumerate(kept):
            if isinstance(part, Mark) and part.kind in kinds:
                sides = [whole(side) for side in (kept[:at], kept[at + 1 :]) if side]
                if len(sides) == 2:
                    sign = {"iff": r"\iff", "implies": r"\implies", "implied": r"\implies"}.get(part.kind, r"\land")
                    return connect(sign, *(sides[::-1] if part.kind == "implied" else sides))
                if sides and "comma" in kinds:
                    return sides[0]
    if len(kept) == 1 and isinstance(kept[0], Statement):
        return kept[0].node
    return unreadable("it is not one statement", items, span_of(items))


def _parts(items: list[Item]) -> list[Part]:
    parts: list[Part] = []
    run: list[Item] = []
    at = 0
    while at < len(items):
        item = items[at]
        at += 1
        found: Part | None = None
        notes: list[Part] = []
        if is_sign(item, *QUANTIFIERS) and not (run and is_sign(run[-1], r"\lnot", r"\lor")):
            end = at + pattern_end(items[at : at + 200], leading=not any(map(is_relation, run)))
            after = end + (end < len(items) and is_sign(items[end], ":", ",", r"\quad"))
            found = Quantifier(item.value, parse(items[at:end], span_of([item])), tuple(items[at - 1 : after]))
            notes = _notes(items[at:end])
            at = max(after, at)
        elif isinstance(item, Token) and (is_sign(item, r"\therefore", r"\because") or _is_prose(items, at - 1)):
            found = _words(item)
        elif isinstance(item, Token) and _describes(item, run, items[at : at + 1]):
            run.pop()
            found = _words(replace(item, value="is " + "-".join(re.findall(r"\w+", item.value))))
        elif isinstance(item, Token) and (kind := _mark(item, run, items[at : at + 200])):
            found = Mark(kind, (item,), item.reasons)
        if found is None:
            run.append(item)
        else:
            parts += [*_statements(run), found, *notes]
            run = []
    return parts + _statements(run)


def _is_prose(items: list[Item], at: int) -> bool:
    after_sign = at > 0 and (is_relation(items[at - 1]) or is_sign(items[at - 1], *OPERATORS))
    before_sign = at + 1 < len(items) and is_sign(items[at + 1], "+", "^", "_", *MULTIPLYING)
    return items[at].kind == "text" and not after_sign and not before_sign


def _describes(token: Token, run: list[Item], following: list[Item]) -> bool:
    """`A = \\text{the die is even}` says in words what the letter stands for."""
    if token.kind != "text" or len(run) < 2 or not is_sign(run[-1], "=", ":=") or run[0].kind != "symbol":
        return False
    return not under_scripts(run, len(run) - 1) and all(is_sign(item, r"\\", ",", ".") for item in following)


def _words(token: Token) -> Words:
    marked_up = token.kind == "sign" or token.value.startswith(("(", "["))
    words = " {} ".format(token.value.removeprefix("\\").strip("()[]") if marked_up else token.value)
    origin = token.origin
    starts, ends = [origin.starts[token.start]] * len(words), [origin.ends[token.end - 1]] * len(words)
    return Words(Text(words, origin.source, starts, ends), (token,))


def _mark(
    token: Token, run: list[Item], rest: list[Item]
) -> Literal["implies", "implied", "iff", "row", "comma", "stop", "colon"] | None:
    if token.kind != "sign" or token.value not in (*_MARKS, r"\to") or token.value == ",":
        return None
    ahead = cut(rest, lambda item: item.kind == "text" or is_sign(item, r"\\", r"\quad", ";", *ARROWS))[0][0]
    behind = cut(run, lambda item: is_sign(item, ","))[0][-1]
    if token.value == r"\to":  # an arrow between statements, unless it is that of `f : A \to B`
        typed = any(is_sign(item, ":") for item in behind)
        stated = any(map(is_relation, cut(ahead, lambda item: is_sign(item, ","))[0][0]))
        return "implies" if not typed and stated and (not run or any(map(is_relation, behind))) else None
    if token.value == ";" and any(is_sign(item, "|", r"\mid") for item in behind) and not any(map(is_relation, behind)):
        return None  # `y | x; \theta \sim …`
    if token.value == ":":
        before_relation = cut(ahead, is_relation)[0][0]
        is_typing = any(is_sign(item, r"\to", r"\mapsto") for item in before_relation)
        return None if is_typing or _is_ratio(token, behind, ahead) else "colon"
    if (
        token.value == r"\quad"
        and ahead
        and behind
        and not any(is_relation(item) or is_sign(item, ":", *QUANTIFIERS) for item in ahead)
    ):
        return (
            None
            if any(map(is_relation, behind)) and len(ahead) == len(cut(rest, lambda item: is_sign(item, r"\\"))[0][0])
            else "comma"
        )
    return _MARKS[token.value]


def _is_ratio(colon: Token, behind: Items, ahead: Items) -> bool:
    """`6 : 3`, unlike the label in `n = 1: 2 > 1`; or a colon on the right side of a relation."""
    if not (behind and ahead):
        return False
    if behind[-1].kind == ahead[0].kind == "number" and colon.spaced == span_of(ahead).first.spaced:
        return True
    return any(is_sign(item, "=") for item in behind) and all(item.kind in ("number", "symbol") for item in ahead)


def _statements(run: list[Item]) -> list[Part]:
    """Statements and the commas between them."""
    chunks, commas = cut(run, lambda item: is_sign(item, ","))
    filled = [number for number, chunk in enumerate(chunks) if chunk]
    parts: list[Part] = [Mark("comma", (commas[0],))] if commas and not chunks[0] else []
    at = 0
    for node, count in regroup([_chain(chunks[number]) for number in filled]):
        numbers = filled[at : at + count]
        at += count
        items = [
            item
            for number in numbers
            for item in (*commas[number - 1 : number * (number != numbers[0])], *chunks[number])
        ]
        parts.append(statement := _statement(items, node))
        if not statement.links:
            parts += _notes(items)
        parts += [Mark("comma", (comma,)) for comma in commas[numbers[-1] : numbers[-1] + 1]]
    return parts


def _chain(items: Sequence[Item]) -> Node:
    around = span_of(items)
    if any(token.value == r"\bmod" for token in leaves(items)):
        return unreadable("remainders are not read", items, around)
    if any(is_sign(item, r"\pmod") for item in items):
        return _congruences(items)
    related = [item.value for item in items if is_relation(item)]
    if _is_conditional_law(items):
        return unreadable("a conditional distribution is not in the language", items, around)
    if len(related) == 3 and related[1] == r"\equiv" not in related[::2]:
        return unreadable(r"`\equiv` may join two statements or two sides", items, around)
    if any(is_sign(item, r"\land", r"\lor", r"\lnot", r"\over", r"\choose") for item in items):
        return parse(items, around)
    if any(is_sign(item, ":") for item in items) and not any(is_sign(item, r"\to", r"\mapsto") for item in items):
        return unreadable("a colon is not read as a ratio or a division", items, around)
    tends = any(map(is_relation, items)) and not any(is_sign(item, ":", r"\in") for item in items)
    sides, signs = cut(items, lambda item: is_relation(item) or is_sign(item, ":", *[r"\to"] * tends))
    args = [parse(sides[0], span_of(signs[:1] or items))]
    for sign, side in zip(signs, sides[1:], strict=True):
        args += [Node("sign", sign.value, (), span_of([sign])), parse(side, span_of([sign]))]
    return branch("chain", "", *_without_gaps(args)) if signs else args[0]


def _is_conditional_law(items: Sequence[Item]) -> bool:
    """`x \\mid y = 0 \\sim D`, whose `=` links no sides."""
    left = cut(items, lambda item: is_sign(item, r"\sim"))[0][0]
    bars = [at for at, item in enumerate(left) if is_sign(item, "|", r"\mid")]
    return len(left) < len(items) and len(bars) == 1 and any(map(is_relation, left[bars[0] :]))


def _without_gaps(args: list[Node]) -> list[Node]:
    """In `a = b = \\dots = c` the dots stand for steps that are left out, unless the sides follow a rule."""
    sides = args[::2]
    if not has_dots(sides[1:-1]):
        return args
    with suppress(Unread):
        find_run(sides)
        return args
    for at in reversed(range(2, len(args) - 2, 2)):
        signs = {args[at - 1].text, args[at + 1].text}
        if args[at].kind == "dots" and len(signs - {"="}) < 2 and signs <= {"=", r"\propto", *ORDERS}:
            args[at - 1 : at + 2] = [args[at - 1] if args[at + 1].text == "=" else args[at + 1]]
    return args


def _congruences(items: Sequence[Item]) -> Node:
    """A chain whose signs each hold the modulus."""
    sides, signs = cut(items, is_relation)
    halves = [cut(side, lambda item: is_sign(item, r"\pmod"))[0] for side in sides]
    moduli = {parse(modulus, span_of(items)) for _, *rest in halves for modulus in rest}
    if len(moduli) > 1 or not signs or not all(sign.value in _CONGRUENT for sign in signs):
        return unreadable("it is not plain what is taken modulo what", items, span_of(items))
    args = [parse(halves[0][0], span_of(signs[:1]))]
    for sign, (side, *_) in zip(signs, halves[1:], strict=True):
        args += [Node("sign", _CONGRUENT[sign.value], (*moduli,), span_of([sign])), parse(side, span_of([sign]))]
    return branch("chain", "", *args)


def _statement(items: list[Item], node: Node | None = None) -> Statement:
    node = node or _chain(items)
    related = [token for token in leaves(items) if is_relation(token)]
    signed = is_sign(items[0], "+", *OPERATORS[3:]) or (is_sign(items[0], "-") and not any(map(is_relation, items)))
    links: list[Link] = []
    if node.kind == "chain" and not any(side.kind == "dots" for side in node.args):
        signs = {id(sign.span.first) for sign in node.args[1::2]}
        notes = [_reasons(side) for side in cut(items, lambda item: id(item) in signs)[0]]
        for at in range(1, len(node.args), 2):
            sign = node.args[at]
            link = branch("chain", "", *node.args[at - 1 : at + 2])
            reasons = (*sign.span.first.reasons, *(note for side in notes[at // 2 : at // 2 + 2] for note in side))
            links.append(Link(link, sign.text, sign.span, reasons, sign.span.first.labels))
    elif related and (any(is_relation(item) or item.kind == "error" for item in items) or _is_logical(node)):
        reasons = _reasons(items)
        labels = tuple(label for token in related for label in token.labels)
        links.append(Link(node, "", Span(related[0], related[0]), reasons, labels))
    elif (
        node.kind == "error" and items[0].kind == "error" and not any(token.kind != "error" for token in leaves(items))
    ):
        links.append(Link(node, "", node.span))
    return Statement(node, tuple(links), tuple(items), is_relation(items[0]) or signed)


def _reasons(items: Items) -> tuple[str, ...]:
    return tuple(reason for token in leaves(items) for reason in token.reasons)


def _notes(items: Items) -> list[Part]:
    """The reasons that have no link to stand on, as words."""
    return [_words(replace(span_of(items).last, kind="text", value=note)) for note in _reasons(items)]


def _is_logical(node: Node) -> bool:
    inner = node.args[0] if node.is_("group", "()") and node.args else node
    return inner.kind in ("chain", "quantified") or inner.is_("infix", *CONNECTIVES) or inner.is_("apply", r"\lnot")
