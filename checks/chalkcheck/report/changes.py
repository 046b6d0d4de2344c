"""What a repair changes. The formulas are compared as they are typeset, so that no mark cuts into a command."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from os.path import commonprefix

from markupsafe import Markup

_SYMBOL = r"<(?P<symbol>mi|mn|mo|mtext)\b[^<>]*>(?P<text>[^<>]+)"
_PART = re.compile(rf"{_SYMBOL}|<(?P<shape>mfrac|msqrt|mroot|msubsup|msub|msup)\b")
_ARROWS = ("⟹", "⇒")


def marked(written: Markup, repaired: Markup) -> tuple[Markup, Markup]:
    """Both formulas, with the class `changed` on whatever the other does not have."""
    old, new = list(_PART.finditer(written)), list(_PART.finditer(repaired))
    surplus = sum(part["text"] in _ARROWS for part in old) - sum(part["text"] in _ARROWS for part in new)
    if surplus > 0:  # a step's reading repeats the left side of its arrow, and a repair does not
        old = old[[at for at, part in enumerate(old) if part["text"] in _ARROWS][surplus - 1] + 1 :]
    gone, come = _differences([part for part in old if part["symbol"]], [part for part in new if part["symbol"]])
    if not (gone or come):  # the symbols are the same, and only their arrangement differs
        gone, come = _differences(old, new)
    return _with_marks(written, gone), _with_marks(repaired, come)


def _differences(old: Sequence[re.Match[str]], new: Sequence[re.Match[str]]) -> tuple[list[int], list[int]]:
    """The offsets of the parts that differ. The common ends go first, since the two sides of a step look alike."""
    before, after = ([part["text"] or part["shape"] for part in parts] for parts in (old, new))
    start = len(commonprefix([before, after]))
    end = len(commonprefix([before[start:][::-1], after[start:][::-1]]))
    matcher = SequenceMatcher(None, before[start : len(before) - end], after[start : len(after) - end], autojunk=False)
    gone: list[int] = []
    come: list[int] = []
    for change, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if change != "equal":
            gone += map(_after_name, old[start + old_start : start + old_end])
            come += map(_after_name, new[start + new_start : start + new_end])
    return gone, come


def _after_name(part: re.Match[str]) -> int:
    return part.end("symbol" if part["symbol"] else "shape")


def _with_marks(formula: Markup, offsets: Iterable[int]) -> Markup:
    text = str(formula)
    for offset in sorted(offsets, reverse=True):
        text = f'{text[:offset]} class="changed"{text[offset:]}'
    return Markup(text)
