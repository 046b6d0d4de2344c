"""The rows of a display: which of them go on with the one above, and what stands beside them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ...document import Text
from ..lex.lexer import plain_words, tokenize
from ..lex.spellings import PROSE, upright
from ..syntax import Token, Unread
from .brackets import (
    Bracketed,
    Item,
    cut,
    is_operand_end,
    is_relation,
    is_sign,
    leaves,
    nest,
    span_of,
    under_scripts,
)
from .margins import LABEL, without_margin, without_number
from .quantifiers import QUANTIFIERS
from .repairs import balanced
from .summands import ADDING, MULTIPLYING

OPERATORS = (*ADDING, *MULTIPLYING, r"\cup", r"\cap", r"\setminus", r"\land", r"\lor")
ARROWS = (r"\implies", r"\impliedby", r"\iff")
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


def in_one_line(text: Text) -> list[Item]:
    """The items of a span, with rows that continue each other joined, and each reason on its relation."""
    rows = _without_remarks([row for row in _rows(tokenize(text)) if (row.body or row.tail) and not _is_gap(row)])
    _drop_bullets(rows)
    _name_worded_sides(rows)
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
            elif following and items and is_repeated(items[-1], following.body[0]):
                items.pop()  # the sign is repeated after the break
        else:
            items += [*deferred, *tail, *([row.end] if row.end and following else [])]
            deferred = []
    return items


def is_repeated(last: Item, first: Item) -> bool:
    """Some countries write a sign on both sides of a line break."""
    return last.value == first.value and (is_relation(last) or is_sign(last, *OPERATORS))


def _rows(tokens: list[Token]) -> list[_Row]:
    items = _nested(tokens) or _nested(balanced(tokens) or [])
    if not items:
        lines, breaks = cut(tokens, lambda item: is_sign(item, r"\\"))
        for line, end in zip(lines, [*breaks, None], strict=True):
            items += [*_nest_or_fail(list(leaves(line))), *([end] if end else [])]
    lines, breaks = cut(items, lambda item: is_sign(item, r"\\"))
    return [
        _row(line, end if isinstance(end, Token) else None) for line, end in zip(lines, [*breaks, None], strict=True)
    ]


def _nested(tokens: list[Token]) -> list[Item]:
    try:
        return nest(tokens)
    except Unread:
        return []


def _is_gap(row: _Row) -> bool:
    """Dots between statements, which stand for rows like them."""
    return len(row.body) == 1 and is_sign(row.body[0], r"\vdots", r"\dots") and not row.tail


def _drop_bullets(rows: list[_Row]) -> None:
    """The dashes of a list that was set as a formula: no set has a negative, so `- \\mathcal{X} = …` shows one."""
    starts = [" ".join(item.value for item in row.body[:3]) for row in rows]
    if all(start.startswith("- ") for start in starts) and any(map(_BULLETED_SET.fullmatch, starts)):
        for row in rows:
            del row.body[0]


def _name_worded_sides(rows: list[_Row]) -> None:
    """In `\\text{Number of red balls} = 3 + 3` the words name a quantity, so the row starts a chain of its own."""
    is_table = False
    for number, row in enumerate(rows):
        end = next((at for at, item in enumerate(row.body) if is_relation(item)), 0)
        side = row.body[:end]
        if not side or side[-1].kind != "text":
            continue
        words = " ".join(token.value for token in leaves(side))
        is_reason = _SINCE.match(words) or _CONDITION.match(words) or (_REASON.match(words) and not is_table)
        if not (number and is_reason) and not PROSE.issuperset(re.findall(r"[\w.]+", words.lower())):
            first, last = span_of(side).first, span_of(side).last
            name = upright(" ".join(re.findall(r"\w+", words)))
            row.body[:end] = [replace(first, kind="symbol", value=name, end=last.end)]
            is_table = True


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
        start = next(at for at, token in enumerate(tokens) if not (is_relation(token) or is_sign(token, "&", *ARROWS)))
        return [*tokens[:start], Bracketed("error", str(error), tuple(tokens[start:]), span_of(tokens[start:]))]


def _row(line: Sequence[Item], end: Token | None) -> _Row:
    tags = [item for item in line if item.kind in ("label", "tag")]
    items, numbers = without_number([item for item in line if item.kind not in ("label", "tag")])
    items, margin = without_margin(items)
    items = _without_alignment(items)
    related = False
    at = 0
    while at < len(items) and not (related and _starts_tail(items, at)):
        related = (
            related
            or is_relation(items[at])
            or is_sign(items[at], *ARROWS)
            or (not at and is_sign(items[0], *OPERATORS))
        )
        at += 1
    row = _Row(items[:at], end, items[at:])
    reasons = [plain_words(tag.value) for tag in tags if tag.kind == "tag"] + margin
    reasons = [reason for reason in reasons if re.search(r"[^\W\d_]{2}", reason) and not LABEL.fullmatch(reason)]
    if not _annotate(row.body, reasons, [*(tag.value for tag in tags), *numbers]) and line:
        row.tail += [replace(span_of(line).last, kind="text", value=f"({reason})") for reason in reasons]
    return row


def _without_alignment(items: list[Item]) -> list[Item]:
    """Keep `&` and `\\quad`, as one `\\quad`, only where they part two things."""
    kept: list[Item] = []
    for at, item in enumerate(items):
        if not (isinstance(item, Token) and is_sign(item, "&", r"\quad")):
            doubled = is_sign(item, "=") and bool(kept) and is_sign(kept[-1], "=", r"\le", r"\ge")
            kept += [] if doubled else [item]
        elif kept and at + 1 < len(items) and (is_operand_end(kept[-1]) or is_sign(kept[-1], ",", ".")):
            following = items[at + 1]
            if not (is_relation(following) or is_sign(following, "&", r"\quad", ",", ".", *OPERATORS, *ARROWS)):
                kept.append(replace(item, value=r"\quad"))
    return kept


def _is_aside(item: Item, spaced: bool) -> bool:
    """A bracket at the end of a row that is no factor: `(\\text{by Markov})`, `\\quad (1)`, `\\quad (x > 0)`."""
    if not (isinstance(item, Bracketed) and item.value in ("()", "[]") and item.items):
        return False
    worded = item.items[0].kind == "text" or is_sign(item.items[0], r"\because", *QUANTIFIERS)
    numbered = len(item.items) == 1 and item.items[0].kind == "number" and item.span.first.spaced == 2
    ranged = any(map(is_relation, item.items)) and any(is_sign(inner, r"\dots") for inner in item.items)
    return spaced or worded or numbered or (ranged and item.items[0].value in "ijkt")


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
    if isinstance(first, Bracketed):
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
    label = [words.strip("().,")] if words.startswith("(") and LABEL.fullmatch(words.strip("().,")) else []
    if not (_annotate(row.body, [] if label else [words], label) or label or _annotate(earlier, [words])):
        return [replace(span_of(tail).first, kind="text", value=words)]
    return [item for item in tail[-1:] if is_sign(item, ",", ".") and not goes_on]


def _continues(row: _Row, following: _Row, third: _Row | None) -> bool:
    if not row.body or not following.body:
        return False
    first, last = following.body[0], row.body[-1]
    if is_relation(first) or is_relation(last) or is_sign(last, *OPERATORS):
        return last.kind != "text"
    if is_sign(first, "+", *OPERATORS[3:]):
        return True
    alone = not any(
        is_relation(token) or token.kind == "text" or is_sign(token, *ARROWS, *QUANTIFIERS) for token in following.body
    )
    starts_chain = third is not None and bool(third.body) and is_relation(third.body[0]) and not is_sign(first, "-")
    return alone and first.kind != "error" and is_operand_end(last) and not starts_chain and not row.tail
