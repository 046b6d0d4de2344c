"""One math span to its parts: statements with their links, and the words, arrows and quantifiers between them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from ..document import Text
from .brackets import (
    Group,
    Item,
    Items,
    cut,
    is_operand_end,
    is_relation,
    is_sign,
    leaves,
    nest,
    span_of,
    under_scripts,
)
from .lexer import plain_words, tokenize
from .parser import ADDING, MULTIPLYING, parse, unreadable
from .parts import Link, Mark, Part, Quantifier, Statement, Words
from .patterns import regroup
from .quantifiers import QUANTIFIERS, pattern_end
from .syntax import Node, Span, Token, Unread, branch, connect, quantified

_MARKS: dict[str, Literal["implies", "implied", "iff", "row", "comma", "stop", "colon"]] = {
    r"\implies": "implies", r"\impliedby": "implied", r"\iff": "iff", r"\\": "row", ",": "comma", ";": "comma",
    r"\quad": "comma", ".": "stop", ":": "colon",
}  # fmt: skip
_OPERATORS = (*ADDING, *MULTIPLYING, r"\cup", r"\cap", r"\setminus", r"\land", r"\lor")
_ARROWS = (r"\implies", r"\impliedby", r"\iff")
_CONDITION = re.compile(
    r"\W*(for|if|iff|where|when|whenever|with|provided|assuming|given that|s\.?t|such|subject|as long|w\.p|a\.s|almost|"
    r"otherwise|unless|only|or|and)\b",
    re.IGNORECASE,
)
_BULLETED_SET = re.compile(r"- \\mathcal\{[HXYZ]\} (:?=|\\subset(eq)?)")
_REASON = re.compile(r"\s*([(\[]|(by|using|from|via)\b)", re.IGNORECASE)
_SINCE = re.compile(r"\s*(since|because|so|then|thus|hence|therefore)\b", re.IGNORECASE)


@dataclass
class _Row:
    body: list[Item]
    end: Token | None
    tail: list[Item] = field(default_factory=list)  # from the first words, quantifier or aside after a statement


def split(text: Text) -> list[Part]:
    rows = _without_remarks([row for row in _rows(tokenize(text)) if (row.body or row.tail) and not _is_gap(row)])
    _drop_bullets(rows)
    items: list[Item] = []
    deferred: list[Item] = []  # conditions beside the rows of a chain, which come after the whole chain
    for row, following, third in zip(rows, [*rows[1:], None], [*rows[2:], None, None], strict=False):
        goes_on = following is not None and _continues(row, following, third)
        tail = _absorb_reason(row, goes_on, items)
        items += row.body
        if goes_on:
            deferred += tail
            while items and is_sign(items[-1], ",", "."):
                items.pop()
            if following and items and is_operand_end(items[-1]) and following.body[0].kind != "sign":
                items.append(replace(span_of(following.body).first, kind="sign", value=r"\quad"))
            elif following and items and is_relation(items[-1]) and items[-1].value == following.body[0].value:
                items.pop()  # the sign is repeated after the break
        else:
            items += [*deferred, *tail, *([row.end] if row.end and following else [])]
            deferred = []
    return _parts(items)


def join(before: Statement, after: Statement) -> Statement:
    """One statement from two spans, the second of which `continues` the first."""
    repeated = is_relation(after.tokens[0]) and before.tokens[-1].value == after.tokens[0].value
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


def _rows(tokens: list[Token]) -> list[_Row]:
    try:
        items = nest(tokens)
    except Unread:
        items = []
        lines, breaks = cut(tokens, lambda item: is_sign(item, r"\\"))
        for line, end in zip(lines, [*breaks, None], strict=True):
            items += [*_nest_or_fail(list(leaves(line))), *([end] if end else [])]
    lines, breaks = cut(items, lambda item: is_sign(item, r"\\"))
    return [
        _row(line, end if isinstance(end, Token) else None) for line, end in zip(lines, [*breaks, None], strict=True)
    ]


def _is_gap(row: _Row) -> bool:
    """Vertical dots between statements, which stand for rows like them."""
    return len(row.body) == 1 and is_sign(row.body[0], r"\vdots") and not row.tail


def _drop_bullets(rows: list[_Row]) -> None:
    """The dashes of a list that was set as a formula: no set has a negative, so `- \\mathcal{X} = …` shows one."""
    starts = [" ".join(item.value for item in row.body[:3]) for row in rows]
    if all(start.startswith("- ") for start in starts) and any(map(_BULLETED_SET.fullmatch, starts)):
        for row in rows:
            del row.body[0]


def _without_remarks(rows: list[_Row]) -> list[_Row]:
    """A row of words in the middle of a chain is the reason for the next link."""
    kept: list[_Row] = []
    for row, following in zip(rows, [*rows[1:], None], strict=False):
        words = [item.value for item in row.body if item.kind == "text"]
        inside = kept and following and following.body and is_relation(following.body[0])
        if following and inside and len(words) == len(row.body) > 0 and not row.tail and not _CONDITION.match(words[0]):
            _annotate(following.body, words)
        else:
            kept.append(row)
    return kept


def _nest_or_fail(tokens: list[Token]) -> list[Item]:
    try:
        return nest(tokens)
    except Unread as error:
        start = next(at for at, token in enumerate(tokens) if not (is_relation(token) or is_sign(token, "&", *_ARROWS)))
        return [*tokens[:start], Group("error", str(error), tuple(tokens[start:]), span_of(tokens[start:]))]


def _row(line: Sequence[Item], end: Token | None) -> _Row:
    tags = [item for item in line if item.kind in ("label", "tag")]
    items, margin = _without_margin([item for item in line if item.kind not in ("label", "tag")])
    items = _without_alignment(items)
    related = False
    at = 0
    while at < len(items) and not (related and _starts_tail(items, at)):
        related = (
            related
            or is_relation(items[at])
            or is_sign(items[at], *_ARROWS)
            or (not at and is_sign(items[0], *_OPERATORS))
        )
        at += 1
    row = _Row(items[:at], end, items[at:])
    reasons = [plain_words(tag.value) for tag in tags if tag.kind == "tag"] + margin
    _annotate(row.body, [reason for reason in reasons if re.search("[A-Za-z]{2}", reason)], [tag.value for tag in tags])
    return row


def _without_margin(items: list[Item]) -> tuple[list[Item], list[str]]:
    """A lone bar, set apart after a statement, starts a note on the next step: `2x = 4 \\quad | : 2`."""
    bars = [at for at, item in enumerate(items) if is_sign(item, "|", r"\mid")]
    if len(bars) != 1 or not any(map(is_relation, items[: bars[0]])) or bars[0] + 1 == len(items):
        return items, []
    at, note = bars[0], span_of(items[bars[0] + 1 :])
    apart = span_of([items[at]]).first.spaced == 2 or is_sign(items[at - 1], "&", r"\quad")
    if not apart or is_sign(items[at + 1], "_", "^") or any(is_sign(item, *QUANTIFIERS) for item in items):
        return items, []
    return items[:at], [plain_words(note.source)]


def _without_alignment(items: list[Item]) -> list[Item]:
    """Keep `&` and `\\quad`, as one `\\quad`, only where they part two things."""
    kept: list[Item] = []
    for at, item in enumerate(items):
        if not (isinstance(item, Token) and is_sign(item, "&", r"\quad")):
            doubled = is_sign(item, "=") and bool(kept) and is_sign(kept[-1], "=", r"\le", r"\ge")
            kept += [] if doubled else [item]
        elif kept and at + 1 < len(items) and (is_operand_end(kept[-1]) or is_sign(kept[-1], ",", ".")):
            following = items[at + 1]
            if not (is_relation(following) or is_sign(following, "&", r"\quad", ",", ".", *_OPERATORS, *_ARROWS)):
                kept.append(replace(item, value=r"\quad"))
    return kept


def _is_aside(item: Item, spaced: bool) -> bool:
    """A bracket at the end of a row that is no factor: `(\\text{by Markov})`, `\\quad (1)`, `\\quad (x > 0)`."""
    if not (isinstance(item, Group) and item.value in ("()", "[]") and item.items):
        return False
    worded = item.items[0].kind == "text" or is_sign(item.items[0], r"\because", *QUANTIFIERS)
    numbered = len(item.items) == 1 and item.items[0].kind == "number" and item.span.first.spaced == 2
    return spaced or worded or numbered


def _starts_tail(items: list[Item], at: int) -> bool:
    item, before = items[at], items[at - 1]
    if is_sign(item, r"\quad"):
        following = items[at + 1]
        last = all(is_sign(other, ",", ".") for other in items[at + 2 :])
        return (
            following.kind == "text"
            or is_sign(following, r"\because", *QUANTIFIERS)
            or (last and _is_aside(following, True))
        )
    if not (is_operand_end(before) or is_sign(before, ",", ".")):
        return False
    if item.kind == "text":
        return at + 1 == len(items) or not (is_relation(items[at + 1]) or is_sign(items[at + 1], "+", *MULTIPLYING))
    return is_sign(item, r"\because", r"\forall") or (
        at + 1 == len(items) and not _takes_argument(items, at) and _is_aside(item, False)
    )


def _takes_argument(items: list[Item], end: int) -> bool:
    head = items[under_scripts(items, end)]
    return head.kind == "name" or head.value in ("P", "E", "I", r"\mathbf{1}", r"\mathbf{P}", r"\mathrm{P}")


def _annotate(items: list[Item], reasons: Sequence[str], labels: Sequence[str] = ()) -> bool:
    """Put reasons and labels on the last relation."""
    for at in reversed(range(len(items))):
        sign = items[at]
        if isinstance(sign, Token) and is_relation(sign):
            items[at] = replace(sign, reasons=(*sign.reasons, *reasons), labels=(*sign.labels, *labels))
            return True
    return False


def _absorb_reason(row: _Row, goes_on: bool, earlier: list[Item]) -> list[Item]:
    """Move a tail that only gives a reason onto its relation. Returns what is left of the tail."""
    apart = bool(row.tail) and is_sign(row.tail[0], r"\quad")
    tail = row.tail[apart:]
    if not tail:
        return []
    first, words = (
        tail[0],
        plain_words(span_of(tail).first.origin.value[span_of(tail).first.start : span_of(tail).last.end]),
    )
    if isinstance(first, Group):
        inner = [item for item in first.items if not is_sign(item, r"\quad")] or [first]
        if is_sign(inner[0], *QUANTIFIERS) or (inner[0].kind == "text" and _CONDITION.match(inner[0].value)):
            return [*inner, *tail[1:]]
        if inner[0].kind != "text" and not is_sign(inner[0], r"\because") and any(map(is_relation, inner)):
            return [replace(first.span.first, kind="text", value="where"), *inner, *tail[1:]]
    elif first.kind == "text":
        only_words = all(item.kind == "text" or is_sign(item, ",", ".") for item in tail)
        remark = goes_on or _REASON.match(first.value) or (apart and only_words and not _SINCE.match(first.value))
        if _CONDITION.match(first.value) or not remark:
            return [item for item in row.tail if not (item.kind == "text" and item.value in ")]")]
    elif not (goes_on and is_sign(first, r"\because")):
        return row.tail
    label = [words.strip("().,")] if re.fullmatch(r"\([\w.*]{1,4}\)[.,]?", words) else []
    if not _annotate(row.body, [] if label else [words], label):
        _annotate(earlier, [words])
    return [item for item in tail[-1:] if is_sign(item, ",", ".") and not goes_on]


def _continues(row: _Row, following: _Row, third: _Row | None) -> bool:
    if not row.body or not following.body:
        return False
    first, last = following.body[0], row.body[-1]
    if is_relation(first) or is_relation(last) or is_sign(last, *_OPERATORS):
        return last.kind != "text"
    if is_sign(first, "+", *_OPERATORS[3:]):
        return True
    alone = not any(
        is_relation(token) or token.kind == "text" or is_sign(token, *_ARROWS, *QUANTIFIERS) for token in following.body
    )
    starts_chain = third is not None and bool(third.body) and is_relation(third.body[0]) and not is_sign(first, "-")
    return alone and first.kind != "error" and is_operand_end(last) and not starts_chain and not row.tail


def _parts(items: list[Item]) -> list[Part]:
    parts: list[Part] = []
    run: list[Item] = []
    at = 0
    while at < len(items):
        item = items[at]
        at += 1
        found: Part | None = None
        if is_sign(item, *QUANTIFIERS) and not (run and is_sign(run[-1], r"\lnot", r"\lor")):
            end = at + pattern_end(items[at : at + 200], leading=not any(map(is_relation, run)))
            after = end + (end < len(items) and is_sign(items[end], ":", ",", r"\quad"))
            found = Quantifier(item.value, parse(items[at:end], span_of([item])), tuple(items[at - 1 : after]))
            at = max(after, at)
        elif isinstance(item, Token) and (is_sign(item, r"\therefore", r"\because") or _is_prose(items, at - 1)):
            found = _words(item)
        elif isinstance(item, Token) and (kind := _mark(item, run, items[at : at + 200])):
            found = Mark(kind, (item,), item.reasons)
        if found is None:
            run.append(item)
        else:
            parts += [*_statements(run), found]
            run = []
    return parts + _statements(run)


def _is_prose(items: list[Item], at: int) -> bool:
    after_sign = at > 0 and (is_relation(items[at - 1]) or is_sign(items[at - 1], *_OPERATORS))
    before_sign = at + 1 < len(items) and is_sign(items[at + 1], "+", "^", "_", *MULTIPLYING)
    return items[at].kind == "text" and not after_sign and not before_sign


def _words(token: Token) -> Words:
    marked_up = token.kind == "sign" or token.value[0] in "(["
    words = " {} ".format(token.value.removeprefix("\\").strip("()[]") if marked_up else token.value)
    origin = token.origin
    starts, ends = [origin.starts[token.start]] * len(words), [origin.ends[token.end - 1]] * len(words)
    return Words(Text(words, origin.source, starts, ends), (token,))


def _mark(
    token: Token, run: list[Item], rest: list[Item]
) -> Literal["implies", "implied", "iff", "row", "comma", "stop", "colon"] | None:
    if token.kind != "sign" or token.value not in (*_MARKS, r"\to") or token.value == ",":
        return None
    ahead = cut(rest, lambda item: item.kind == "text" or is_sign(item, r"\\", r"\quad", ";", *_ARROWS))[0][0]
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
        parts.append(_statement(items, node))
        parts += [Mark("comma", (comma,)) for comma in commas[numbers[-1] : numbers[-1] + 1]]
    return parts


def _chain(items: Sequence[Item]) -> Node:
    around = span_of(items)
    if any(token.value in (r"\pmod", r"\bmod") for token in leaves(items)):
        return unreadable("congruences are not read", items, around)
    if any(is_sign(item, r"\land", r"\lor", r"\lnot", r"\over", r"\choose") for item in items):
        return parse(items, around)
    if any(is_sign(item, ":") for item in items) and not any(is_sign(item, r"\to", r"\mapsto") for item in items):
        return unreadable("a colon is not read as a ratio or a division", items, around)
    tends = any(map(is_relation, items)) and not any(is_sign(item, ":", r"\in") for item in items)
    sides, signs = cut(items, lambda item: is_relation(item) or is_sign(item, ":", *[r"\to"] * tends))
    args = [parse(sides[0], span_of(signs[:1] or items))]
    for sign, side in zip(signs, sides[1:], strict=True):
        args += [Node("sign", sign.value, (), span_of([sign])), parse(side, span_of([sign]))]
    return branch("chain", "", *args) if signs else args[0]


def _statement(items: list[Item], node: Node | None = None) -> Statement:
    node = node or _chain(items)
    related = [token for token in leaves(items) if is_relation(token)]
    signed = is_sign(items[0], "+", *_OPERATORS[3:]) or (is_sign(items[0], "-") and not any(map(is_relation, items)))
    links: list[Link] = []
    if node.kind == "chain" and not any(side.kind == "dots" for side in node.args):
        for at in range(1, len(node.args), 2):
            sign = node.args[at]
            link = branch("chain", "", *node.args[at - 1 : at + 2])
            links.append(Link(link, sign.text, sign.span, sign.span.first.reasons, sign.span.first.labels))
    elif related and (any(is_relation(item) or item.kind == "error" for item in items) or _is_logical(node)):
        reasons = tuple(reason for token in related for reason in token.reasons)
        labels = tuple(label for token in related for label in token.labels)
        links.append(Link(node, "", Span(related[0], related[0]), reasons, labels))
    elif (
        node.kind == "error" and items[0].kind == "error" and not any(token.kind != "error" for token in leaves(items))
    ):
        links.append(Link(node, "", node.span))
    return Statement(node, tuple(links), tuple(items), is_relation(items[0]) or signed)


def _is_logical(node: Node) -> bool:
    inner = node.args[0] if node.is_("group", "()") and node.args else node
    return (
        inner.kind in ("chain", "quantified") or inner.is_("infix", r"\land", r"\lor") or inner.is_("apply", r"\lnot")
    )
