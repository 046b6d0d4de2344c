"""Mathematics that no delimiter marks, because the macro or environment that would display it is unknown."""

from __future__ import annotations

import re
from collections.abc import Mapping

from ..document import Macro
from .dollars import looks_like_prose
from .vocabulary import DISPLAYS, INNER

RELATION = re.compile(r"[=<>≤≥≠]|\\(?:[lg]eq?(?:slant)?|neq?|approx|equiv|[lg]t)(?![A-Za-z])")
_DISPLAY = rf"\$\$|(?<!\\)\\\[|\\begin\s*\{{(?:{'|'.join(sorted(DISPLAYS))})\*?\}}"
OPENS_DISPLAY = re.compile(_DISPLAY)
OPENS_FORMULA = re.compile(rf"{_DISPLAY}|(?<!\\)\$|\\\(|\\ensuremath")
_INNER = re.compile(rf"\s*\\begin\s*\{{(?:{'|'.join(sorted(INNER))})\}}")
_WORDS_OR_COMMENT = re.compile(r"\\(?:text[a-z]*|mbox|intertext)\s*\{[^{}]*\}|(?<!\\)%.*")
_SETTING = re.compile(r"(?:^|[,\[{])\s*[a-z][a-z /.]{2,}=")
_COMMAND = re.compile(r"\\[A-Za-z]+")


def is_bare_formula(text: str, macros: Mapping[str, Macro]) -> bool:
    """Whether this states a relation, and would be taken for words if it were read as running text."""
    text = _WORDS_OR_COMMENT.sub(" ", text).strip(" \n{}")
    bodies = [macros[name].body for name in set(_COMMAND.findall(text)) if name in macros]
    if OPENS_FORMULA.search(text) or _INNER.match(text) or any(map(OPENS_DISPLAY.search, bodies)):
        return False
    states = len(text) > 2 and any(map(RELATION.search, [_SETTING.sub("", text), *bodies]))
    return states and not looks_like_prose(text)
