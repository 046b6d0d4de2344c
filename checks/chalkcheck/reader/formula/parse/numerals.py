"""Numerals that can be read in two ways, and the value of a small piece of arithmetic."""

import re
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from math import prod

from ..syntax import Node, branch

Linear = dict[str, int]  # each letter's coefficient, and under "" the constant; none is 0

_MAX_EXPONENT = 16
_MAX_BITS = 256


SEPARATOR = "the mark between the digits"


def numeral(node: Node) -> Node:
    """`1,125` is a thousand and more, or a decimal; so is `1.000`. The likelier reading comes first."""
    if not re.fullmatch(r"[1-9][0-9]{0,2}(,[0-9]{3}|\.[0-9]00)", node.text):
        return node
    whole, decimal = replace(node, text=re.sub("[,.]", "", node.text)), replace(node, text=node.text.replace(",", "."))
    return Node("either", SEPARATOR, (whole, decimal) if "," in node.text else (decimal, whole), node.span)


def evaluated(node: Node, letters: Mapping[str, int]) -> Fraction | None:
    if node.kind == "number":
        return Fraction(int(node.text)) if node.text.isdigit() and len(node.text) < 20 else None
    if node.kind == "symbol":
        return Fraction(letters[node.text]) if node.text in letters else None
    operands = [arg for arg in node.args if arg.kind != "sign"]
    values = [value for operand in operands if (value := evaluated(operand, letters)) is not None]
    signs = [arg.text for arg in node.args if arg.kind == "sign"]
    if (
        not values
        or len(values) != len(operands)
        or any(max(abs(v.numerator), v.denominator) >> _MAX_BITS for v in values)
    ):
        return None
    if node.kind == "sum" and r"\pm" not in signs:
        return sum((-value if sign == "-" else value for sign, value in zip(signs, values, strict=True)), Fraction())
    if node.is_("apply", r"\frac") or (node.kind == "term" and signs == ["/"] and operands[1].kind != "product"):
        return values[0] / values[1] if values[1] else None
    if node.kind == "product" or node.is_("group", "()") or (node.kind == "term" and "/" not in signs):
        return prod(values, start=Fraction(1))
    if node.kind == "sup" and values[0] and values[1].denominator == 1 and abs(values[1]) <= _MAX_EXPONENT:
        return values[0] ** values[1].numerator
    return None


def linear(node: Node) -> Linear | None:
    """A sum of letters and whole numbers."""
    if node.kind == "symbol":
        return {node.text: 1}
    if node.kind == "number":
        return None if (value := evaluated(node, {})) is None else added({}, {"": int(value)})
    if node.kind != "sum":
        return None
    total: Linear = {}
    for sign, term in zip(node.args[::2], node.args[1::2], strict=True):
        if (form := linear(term)) is None or sign.text == r"\pm":
            return None
        total = added(total, form, -1 if sign.text == "-" else 1)
    return total


def added(first: Linear, second: Linear, times: int = 1) -> Linear:
    return {key: amount for key in first | second if (amount := first.get(key, 0) + times * second.get(key, 0))}


def written(form: Linear, beside: Node) -> Node:
    args = []
    for letter, amount in sorted(form.items(), key=lambda item: (not item[0], item[1] < 0)) or [("", 0)]:
        size, symbol = Node("number", str(abs(amount)), (), beside.span), Node("symbol", letter, (), beside.span)
        term = size if not letter else symbol if abs(amount) == 1 else branch("product", "", size, symbol)
        args += [Node("sign", "-" if amount < 0 else "+", (), beside.span), term]
    return args[1] if len(args) == 2 and args[0].text == "+" else branch("sum", "", *args)
