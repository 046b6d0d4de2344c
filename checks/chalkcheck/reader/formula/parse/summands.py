"""Where a term ends, when signs and brackets alone do not say."""

import re
from dataclasses import replace
from itertools import pairwise

from ..patterns import BINDERS, ORDERS
from .brackets import (
    Bracketed,
    Item,
    Items,
    is_operand_end,
    is_sign,
    leaves,
    span_of,
    under_scripts,
)

ADDING, MULTIPLYING = ("+", "-", r"\pm"), (r"\cdot", "*", r"\times", "/", r"\circ", r"\odot", r"\oplus", r"\otimes")


def between_events(items: list[Item]) -> list[Item]:
    """In `X > 0 \\cap Y = 1` the sign joins two events, as no set is on its left."""
    related = [at for at, item in enumerate(items) if is_sign(item, "=", r"\ne", *ORDERS)]
    for first, second in pairwise(related):
        joints = [at for at in range(first + 2, second - 1) if is_sign(items[at], r"\cap", r"\cup")]
        if len(joints) == 1:
            joint, last = items[joints[0]], items[under_scripts(items, joints[0])]
            is_value = last.kind == "number" or (last.kind == "symbol" and re.fullmatch("[a-z]", last.value))
            is_value = is_value or all(items[at].value in ("X", "Y", "Z") for at in (first - 1, second - 1))
            if is_value or items[first].value in ORDERS:
                items[joints[0]] = replace(joint, value=r"\land" if joint.value == r"\cap" else r"\lor")
    return items


def marks_terms(items: Items, at: int) -> bool:
    """Whether an `\\underbrace` stands here, and a bracket in its place would change the meaning."""
    if not is_sign(items[at], r"\underbrace") or not isinstance(group := items[at + 1], Bracketed):
        return False
    is_added = (not at or is_sign(items[at - 1], "+")) and all(
        is_sign(item, *ADDING) for item in items[at + 2 : at + 3]
    )
    return not is_added and any(is_sign(item, *ADDING) for item in group.items)


def without_underbraces(items: Items, as_brackets: bool) -> list[Item]:
    """A brace that takes in a term's sign is no bracket."""
    result = list(items)
    for at in reversed(range(len(items) - 1)):
        if marks_terms(items, at) and isinstance(group := items[at + 1], Bracketed):
            has_sign = at and is_sign(group.items[0], *ADDING) and is_operand_end(items[at - 1])
            result[at : at + 2] = [replace(group, value="()")] if as_brackets and not has_sign else group.items
    return result


def bracket_integrands(items: Items) -> Items:
    """An integral reaches over plus signs, up to its `dx`."""
    for at in reversed([at for at, item in enumerate(items) if item.value == r"\int"]):
        start = at + 1
        while start + 1 < len(items) and is_sign(items[start], "_", "^"):
            start += 2
        end = next((n for n in range(start, len(items) - 1) if items[n].value in ("d", r"\int")), start)
        if any(is_sign(item, *ADDING) for item in items[start:end]) and items[end].value == "d":
            integrand = Bracketed("brackets", "()", tuple(items[start:end]), span_of(items[start:end]))
            items = [*items[:start], integrand, *items[end:]]
    return items


def ends_term(items: Items, end: int) -> bool:
    """Not so in `\\min_x - f(x)`, where the sign belongs to the operand."""
    head = items[under_scripts(items, end)]
    if head.kind == "name" and head.value in (*BINDERS, r"\exp"):
        return False
    top = items[end - 2] if end > 2 and is_sign(items[end - 3], r"\frac") else None
    bottom = list(leaves(items[end - 1 : end]))
    if (
        top
        and [token.value for token in (*leaves([top]), *bottom[:1])] in (["d"] * 2, [r"\partial"] * 2)
        and bottom[1:]
    ):
        return bottom[1].kind != "symbol"  # `\frac{d}{dx} - f(x)`
    return is_operand_end(items[end - 1]) or is_sign(items[end - 1], r"\dots")
