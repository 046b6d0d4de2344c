"""Which dollar signs open no formula: a price, or one whose partner was forgotten.

Pairing from the left would turn the rest of the paragraph inside out, so the pairing that looks most like mathematics
is chosen instead.
"""

from __future__ import annotations

import math
import re

from .stream import SourceToken

_MARKS = {
    True: re.compile(r"\\verb(\W).*?\1|\\.|%.*|(?P<dollars>\$+)|(?P<end>\n[ \t]*\n)"),
    False: re.compile(r"\\.|`[^`\n$][^`\n]*`|`\$`|(?P<dollars>\$+)|(?P<end>\n[ \t]*(?:\n|#|```|~~~|<!--))"),
}
_PRICE = re.compile(r"\$[0-9][0-9,.]*[kKMB]?(?=[\s)\].,;:!?/*–-]|\Z)(?!\s*[-+*/=<>^_\\$≤≥]\s)")
_NOT_PROSE = re.compile(r"\\(?:text\w*|mbox|math\w+|operatorname|tag|label|begin|end)\*?\s*\{[^{}]*\}|\\[A-Za-z]+")
_WORD = re.compile(r"(?<![\w^{])(?!(?:ln|log|exp|min|max|sin|cos|var|tr|d[a-z])\b)[^\W\d_]{2,}(?![\w(\[^])", re.I)
_TWO_WORDS = re.compile(r"(?<![\w^{])[^\W\d_]{2,}[,:]? +[^\W\d_]{3,}|^\s*[A-Z][a-z]+\b(?![(\[])", re.M)
_NEVER_INLINE = re.compile(r"\$\$|(?<!\\)\\\[|\\(?:item|section)\b|\\begin\{(?:align|equation)\*?\}")
_SIGN = re.compile(r"[\\=<>^_+≤≥]")
_FORGOTTEN = 4  # what it costs to suppose that a partner was forgotten, in words


def is_price(token: SourceToken) -> bool:
    return bool(_PRICE.match(token.frame.text.value, token.start))


def looks_like_prose(text: str) -> bool:
    return bool(_TWO_WORDS.search(_NOT_PROSE.sub("#", text)))


def is_stray(token: SourceToken, *, latex: bool) -> bool:
    frame = token.frame
    if token.start >= frame.dollars_seen_to:
        value = frame.text.value
        singles, count, frame.dollars_seen_to = [], 0, len(value)
        for mark in _MARKS[latex].finditer(value, token.start):
            if mark["end"]:
                frame.dollars_seen_to = mark.start()
                break
            count += len(mark["dollars"] or "")
            if mark["dollars"] == "$":
                singles.append(mark.start())
        prices = set() if latex else {at for at in singles if _PRICE.match(value, at)}
        by_macro = bool(frame.calls) and count == 1  # as in \def\open{$}
        frame.stray_dollars = _unpaired(value, singles, prices) if (count % 2 or prices) and not by_macro else set()
    return token.start in frame.stray_dollars


def _unpaired(value: str, dollars: list[int], prices: set[int]) -> set[int]:
    # best[i] is the score of the best pairing of dollars[i:]; paired[i] says whether it pairs i with i + 1.
    best = [0.0] * (len(dollars) + 2)
    paired = [False] * len(dollars)
    for i in reversed(range(len(dollars))):
        best[i] = best[i + 1] - (0 if dollars[i] in prices else _FORGOTTEN)
        if i + 1 < len(dollars):
            score = best[i + 2] + _likeness(value[dollars[i] + 1 : dollars[i + 1]], dollars[i + 1] in prices)
            if score >= best[i]:
                best[i], paired[i] = score, True
    strays, i = set(), 0
    while i < len(dollars):
        if not paired[i]:
            strays.add(dollars[i])
        i += 1 + paired[i]
    return strays


def _likeness(inside: str, closed_by_price: bool) -> float:
    """How much the text between two dollars looks like a formula."""
    if _NEVER_INLINE.search(inside):
        return -math.inf
    words = len(_WORD.findall(_NOT_PROSE.sub("#", inside)))
    loose_edges = (inside[0] in " \n.,;:") + (inside[-1] in " \n(")
    return 1 + bool(_SIGN.search(inside)) - min(words, 4) - 0.75 * loose_edges - 3 * closed_by_price
