"""Decimals that were rounded or cut off, and what it takes for a formula with one to hold."""

from dataclasses import replace
from fractions import Fraction
from itertools import product

from ....terms import ONE, Term, conjunction, num, op, substitute
from ..parse.numerals import SEPARATOR
from ..patterns import names, peel
from ..syntax import Node, spelled
from .coercion import number
from .context import Context

ROUNDED, CUT_OFF = 1, 2  # the ways of the fallback "rounding"
_FLOAT_DIGITS = 13  # the later digits of what a program prints may be noise
_MAX_ROUNDED = 5  # each decimal that may move doubles the term
_IRRATIONAL = (r"\ln", r"\log", r"\exp", r"\sqrt", "e", r"\pi")


def with_plain_numerals(cx: Context, node: Node) -> Node:
    """With each `1,125` as this attempt reads it."""
    if node.is_("either", SEPARATOR):
        return cx.reading_of(node)
    if SEPARATOR not in node.texts:
        return node
    return replace(node, args=tuple(with_plain_numerals(cx, arg) for arg in node.args))


def decimals(left: Node, right: Node) -> list[Node]:
    """The decimal numbers that may have been rounded: a whole side, or a long one that only one side has.

    So may a percentage, and a whole number of several digits that stands for a logarithm, a root or a quotient.
    """
    for side in (right, left):
        bare = side.args[1] if side.kind == "sum" and len(side.args) == 2 else side
        bare = (
            bare.args[0]
            if bare.is_("apply", r"\%") or (bare.kind == "term" and spelled(peel(bare.args[-1])[0]) == "10")
            else bare
        )
        if bare.kind == "number" and ("." in bare.text or any(part.is_("apply", r"\%") for part in side.walk())):
            return [bare]
    for whole, other in ((right, left), (left, right)):
        signs = (*_IRRATIONAL, *("/", r"\frac") * (len(whole.text) > 2))
        inexact = any(part.text in signs for part in other.walk()) and set(names(other)) <= {"e", r"\pi"}
        if whole.kind == "number" and len(whole.text) > 1 and inexact:
            return [whole]
    return _new_decimals(right, left) or _new_decimals(left, right, is_left=True)


def _new_decimals(side: Node, other: Node, is_left: bool = False) -> list[Node]:
    old = set(other.walk())
    is_exact = not any(part.kind == "number" and "." in part.text for part in old)
    if is_left and not is_exact:
        return []  # the decimals on the left are what the right was worked out from
    has_letters = not set(names(side) + names(other)) <= {"e", r"\pi"}
    shortest = 3 if not is_exact else 2 if has_letters else 4 if is_left else 1  # signs, the point among them
    return [
        part
        for part in side.walk()
        if part.kind == "number" and "." in part.text and len(part.text.strip("0.")) >= shortest and part not in old
    ]


def _last_place(numeral: Node) -> Fraction:
    digits, _, exponent = numeral.text.partition("e")
    noise = max(len(digits.replace(".", "").lstrip("0")) - _FLOAT_DIGITS, 0) if "." in digits else 0
    return Fraction(10) ** (int(exponent or 0) - len(digits.partition(".")[2]) + noise)


def rounded(cx: Context, first: Term, second: Term, left: Node, right: Node, units: Fraction) -> Term | None:
    """That the sides agree once a decimal may be off by some units of its last digit."""
    found = decimals(left, right) or [
        part
        for part in (right.args[0] if right.is_("apply", r"\%") else right,)
        if units == 1 and part.kind == "number"
    ]
    if not found:
        return None
    found = found[-_MAX_ROUNDED:]
    if units == 1 and len(found[0].text) == 1:
        units = Fraction(1, 2)  # π is not about 4
    steps = {number(cx, part).value: units * _last_place(part) for part in found}
    exact, rough = (first, second) if any(part is found[-1] for part in right.walk()) else (second, first)
    cut_off = cx.choices.get("rounding") == CUT_OFF and units < 1
    counts = cut_off and rough.op == "num" and found[0].text.isdigit()  # a sample size is rounded up
    how = f"{'cut off after' if cut_off else 'rounded to'} {'their' if found[1:] else 'its'} last digit"
    how = "rounded up or down" if counts else how
    cx.note(f"${', '.join(part.text for part in found)}$ read as {how}")
    cx.tolerance = sum(steps.values(), Fraction())
    if counts:
        return op("lt", op("abs", op("sub", exact, rough)), ONE)
    if rough.op == "num" and cut_off:
        size = exact if rough.value >= 0 else op("neg", exact)
        return conjunction([op("le", abs(rough.value), size), op("lt", size, abs(rough.value) + 2 * cx.tolerance)])
    if rough.op == "num":
        return op("le", op("abs", op("sub", exact, rough)), cx.tolerance)
    ends = []
    for moved in product(*((at, at + 2 * step) if cut_off else (at - step, at + step) for at, step in steps.items())):
        pairs = [(sign * old, sign * new) for old, new in zip(steps, moved, strict=True) for sign in (-1, 1)]
        ends.append(substitute(rough, {num(old): num(new) for old, new in pairs}))
    within = "lt" if cut_off else "le"
    return conjunction([op(within, op("min", *ends), exact), op(within, exact, op("max", *ends))])
