"""What stands in a row but is no part of its formula: an equation's number, or a note on the next step."""

import re

from ..lex.lexer import plain_words
from .brackets import Bracketed, Item, is_operand_end, is_relation, is_sign, leaves, span_of
from .quantifiers import QUANTIFIERS

LABEL = re.compile(r"[A-Z]?\.?[0-9]+(\.[0-9]+)*[a-z']?|[ivx]{1,4}|[IVX]{1,4}|[A-Za-z]|\*+|\\dagger")
_LEADERS = (r"\dots", "-", "—", ".", r"\to", r"\quad", "&")
_OPERATIONS = ("+", "-", r"\cdot", r"\times", "*", ":", "/", r"\sqrt", "(")


def without_number(items: list[Item]) -> tuple[list[Item], list[str]]:
    """`a = b \\ldots (1)` and `a = b \\;\\; (ii)`, as the formula and its label."""
    end = len(items) - (bool(items) and is_sign(items[-1], ".", ","))
    bracket = items[end - 1] if end else None
    if not (isinstance(bracket, Bracketed) and bracket.value in ("()", "[]")):
        return items, []
    label = "".join(token.value for token in leaves(bracket.items))
    start = end - 1
    while start and is_sign(items[start - 1], *_LEADERS):
        start -= 1
    leader = [item.value for item in items[start : end - 1] if not is_sign(item, r"\quad", "&")]
    is_roman = len(label) > 1 and label.isalpha() and (start < end - 1 or bracket.span.first.spaced == 2)
    numbered = LABEL.fullmatch(label) and (is_roman or (leader and leader != ["-"] and leader != ["."]))
    if not (numbered and start and is_operand_end(items[start - 1])) or _counts_down(items[: end - 1]):
        return items, []
    return items[:start] + items[end:], [label]


def _counts_down(items: list[Item]) -> bool:
    """Whether the dots at the end are those of `n (n - 1) \\cdots (1)`."""
    if len(items) < 3 or not is_sign(items[-1], r"\dots") or not isinstance(items[-2], Bracketed):
        return False
    first, second = ([token.value for token in leaves([item])] for item in items[-3:-1])
    return "-" in second and first[:1] == second[:1] and "+" not in first


def without_margin(items: list[Item]) -> tuple[list[Item], list[str]]:
    """A bar or a slash, set apart after a statement, starts a note on the next step: `2x = 4 \\quad | : 2`."""
    if any(is_sign(item, *QUANTIFIERS) for item in items):
        return items, []
    bars = [at for at, item in enumerate(items) if is_sign(item, "|", r"\mid", r"\|", r"\lvert", r"\rvert")]
    for at in range(1, len(items) - 1):
        wide = is_sign(items[at - 1], "&", r"\quad")
        apart = wide or span_of([items[at]]).first.spaced == 2
        is_bar = bars in ([at], [at, at + 1]) and not is_sign(items[at + 1], "_", "^")
        is_slash = is_sign(items[at], "/") and (wide or is_sign(items[at + 1], *_OPERATIONS))
        is_plain = is_bar and is_operand_end(items[at - 1]) and _is_an_operation(items[at + 1 :])
        if (is_plain or (apart and (is_bar or is_slash))) and any(map(is_relation, items[:at])):
            return items[:at], [plain_words(span_of(items[at + is_bar :]).source)]
        is_last = at + 2 == len(items) and items[-1].kind == "number" and is_sign(items[at], *_OPERATIONS)
        if (
            is_last
            and is_sign(items[at - 1], r"\quad")
            and any(map(is_relation, items[1:at]))
            and not is_relation(items[at - 2])
        ):
            cause = "what stands after the gap may be a term or a note on the next step"
            return [*items[: at - 1], Bracketed("error", cause, tuple(items[at:]), span_of(items[at:]))], []
    return items, []


def _is_an_operation(items: list[Item]) -> bool:
    """`\\cdot 2`, `+ b` or `\\log()`, none of which can be a condition."""
    has_slot = any(isinstance(item, Bracketed) and item.value == "()" and not item.items for item in items)
    return (has_slot or is_sign(items[0], *_OPERATIONS[:6])) and not any(map(is_relation, items))
