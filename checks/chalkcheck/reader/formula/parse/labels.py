"""Scripts that are part of a symbol's name: stars, primes and words."""

import re
from dataclasses import replace

from ..lex.spellings import upright
from ..syntax import Node, Span, listed, spelled
from .brackets import Bracketed, is_sign
from .recovery import leaf


def letter_of(node: Node) -> Node | None:
    while node.kind in ("sub", "sup"):
        node = node.args[0]
    return node if node.kind == "symbol" else None


def marked(base: Node, mark: str, span: Span) -> Node:
    """A star, a prime or a word on a letter makes a new symbol."""
    if base.kind == "symbol":
        return Node("symbol", base.text + mark, (), span)
    if base.kind == "sub" and letter_of(base) is not None:
        return Node("sub", "", (marked(base.args[0], mark, span), base.args[1]), span)
    items = base.args[0].items if base.is_("group", "()") and base.args else ()
    if mark == "'" and len(items) == 3 and items[1].kind == "dots" and items[0].span is items[2].span:  # `z_{1:n}'`
        first, last = (marked(item, mark, span) for item in items[::2])
        return replace(base, args=(replace(base.args[0], args=(first, items[1], last)),), span=span)
    return Node("apply", mark, (base,), span)


def conditioned(letter: Node, below: Node, span: Span) -> Node:
    """`f_{X|Y}` and `\\Sigma_{1|2}` are symbols of their own, and `x_{t|t-1}` is a family."""
    symbol = marked(letter, f"_{{{spelled(below)}}}", span)
    indices = list(dict.fromkeys(part for part in below.walk() if part.is_("symbol", *"ijknt")))
    return Node("sub", "", (symbol, listed(indices)), span) if indices else symbol


def under_policy(letter: Node, above: Node, span: Span) -> Node | None:
    """The value `V^\\pi` of a policy is no power."""
    policy, value = letter_of(above), letter_of(letter)
    if not (policy and policy.text.startswith(r"\pi") and value and value.text in (*"VQABPT",)) or letter.kind == "sup":
        return None
    mark = f"^{{{spelled(above)}}}"
    first = replace(span.first, guess=f"${value.text}{mark}$ read as a symbol of its own")
    return marked(letter, mark, Span(first, span.last))


def summed_out(letter: Node, script: Bracketed, span: Span) -> Node | None:
    """The average `\\bar{y}_{i \\cdot}` and the count `n_{\\cdot j}` are families of their own."""
    slots = [item for item in script.items if not is_sign(item, ",")]
    dots = sum(is_sign(item, r"\cdot", ".") for item in slots)
    indices = [leaf(item) for item in slots if item.kind in ("symbol", "number")]
    is_total = letter.text.startswith(r"\bar") or letter.text in ("n", "N") or dots > 1
    if letter.kind != "symbol" or not (dots and is_total) or dots + len(indices) < len(slots):
        return None
    symbol = marked(letter, "_{" + "".join("." if item.kind == "sign" else "*" for item in slots) + "}", span)
    return Node("sub", "", (symbol, listed(indices)), span) if indices else symbol


def label_in(script: Node, mark: str) -> str:
    """The script's spelling, if it holds a word and so names the symbol rather than indexes it."""
    words = []
    for item in script.items:
        letters = (
            "".join(part.text if part.kind == "symbol" else "?" for part in item.args) if item.kind == "product" else ""
        )
        if mark == "_" and re.fullmatch("[A-Za-z]{3,}|in|LS|tr", letters) and not re.fullmatch("[i-n]{3,}", letters):
            words.append(upright(letters))
        elif item.kind == "name" and re.fullmatch(r"\\(max|min|mathrm\{\w\w+\})", item.text):
            words.append(item.text)
        else:
            words.append(spelled(item))
        is_extreme = item.kind == "product" and item.args[0].is_("name", r"\max", r"\min")
        if mark == "_" and is_extreme and item.args[1].kind == "group":
            return spelled(script)  # `\lambda_{\max(A)}`
    worded = any(re.fullmatch(r"\\(max|min|mathrm\{[^{}]{2,}\})", word) for word in words)
    return ",".join(words) if worded else ""
