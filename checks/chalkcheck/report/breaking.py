"""Where a formula may be cut: into rows, cells and links. Browsers do not break MathML, so we hand them the parts."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

Span = tuple[int, int]

_TOKEN = re.compile(r"\\\\\*?(?:\[[^\]]{0,12}\])?|\\(?:begin|end)\s*\{[^{}]*\}|\\[a-zA-Z]+|\\.|[:<>]=|.", re.DOTALL)
_RELATION = re.compile(
    r"[=<>≤≥≠≈⊆⊂⇒⇔⟹]|[:<>]=|\\(?:[lg]eq?(?:slant)?|neq?|[lg]t|approx|equiv|su[bp]set(?:eq)?|(?:prec|succ)eq|coloneqq"
    r"|triangleq|implies|iff|(?:Long(?:left)?r|R|Leftr)ightarrow)"
)
_DECORATED = re.compile(r"\\(?:overset|underset|stackrel)\s*\{(?:[^{}]|\{[^{}]*\})*\}\s*\{?\s*(\\[a-zA-Z]+|.)")
_UNPRINTED = r"\\(?:label|tag\*?)\s*\{[^{}]*\}|\\nonumber|\\notag"  # within the formula itself
_WRAPPER = re.compile(
    rf"(?:\s|{_UNPRINTED})*"
    r"\\begin\s*\{((?:aligned|split|gathered|align|gather|eqnarray|multline|equation)\*?)\}(?:\[[tbc]\])?"
    rf"(.*)\\end\s*\{{\1\}}(?:[\s.,;]|{_UNPRINTED})*",
    re.DOTALL,
)
_OPENING = {"(", "[", r"\{", r"\langle", r"\lvert", r"\lVert", r"\lfloor", r"\lceil"}
_CLOSING = {")", "]", r"\}", r"\rangle", r"\rvert", r"\rVert", r"\rfloor", r"\rceil"}
_WHOLE_ROW = {r"\over", r"\choose", r"\atop"}  # these take all that stands on either side
_LONG = 36  # characters of LaTeX, after which a link may also break at a sign or a comma


@dataclass(frozen=True)
class Row:
    span: Span
    left: Span | None  # what stands before the first `&`
    cells: tuple[Span, ...]


def rows(latex: str) -> list[Row]:
    start, end = 0, len(latex)
    while (wrapper := _WRAPPER.fullmatch(latex, start, end)) and f"\\end{{{wrapper[1]}}}" not in wrapper[2]:
        start, end = wrapper.span(2)
    found = []
    for span in _split(latex, (start, end), "\\\\"):
        first, *rest = _split(latex, span, "&")
        cells = tuple(cell for cell in rest if not is_blank(latex, cell))
        if cells:
            found.append(Row(span, first, cells))
        elif not is_blank(latex, first):
            found.append(Row(span, None, (first,)))
    return found


def links(latex: str, span: Span) -> list[Span]:
    """`a = b \\le c` is cut into `a`, `= b` and `\\le c`."""
    cuts, previous = [], ""
    for token in _outermost(latex, span, brackets=True):
        if token[0] in _WHOLE_ROW:
            return [span]
        decorated = _DECORATED.match(latex, token.start())
        if _RELATION.fullmatch(decorated[1] if decorated else token[0]) and not _binds_next(previous):
            cuts.append(token.start())
        previous = token[0].strip() or previous
    return [part for part in pairwise([span[0], *cuts, span[1]]) if not is_blank(latex, part)]


def fragments(latex: str) -> list[str]:
    """One link, in parts short enough for a phone. Each is LaTeX that keeps its spacing when set alone."""
    cuts, previous = [0], ""
    for token in _outermost(latex, (0, len(latex)), brackets=True):
        if token[0] in _WHOLE_ROW:
            return [latex]
        breakable = token[0] in ("+", "-", r"\cdot", r"\quad", r"\qquad", r"\land", r"\lor") or previous == ","
        if breakable and token.start() - cuts[-1] > _LONG and not _binds_next(previous):
            cuts.append(token.start())
        previous = token[0].strip() or previous
    # The empty groups stand for the operands on the other side of the cut.
    parts = [latex[start:end] for start, end in pairwise([*cuts, len(latex)])]
    return [("{}" if at or starts_with_relation(part) else "") + part + " {}" for at, part in enumerate(parts)]


def starts_with_relation(latex: str) -> bool:
    first = _DECORATED.match(latex.lstrip()) or re.match(f"({_TOKEN.pattern})", latex.lstrip())
    return first is not None and _RELATION.fullmatch(first[1]) is not None


def is_relation(latex: str) -> bool:
    return _RELATION.fullmatch(latex.strip()) is not None


def is_blank(latex: str, span: Span) -> bool:
    return not re.sub(rf"{_UNPRINTED}|\{{\}}|\s", "", latex[span[0] : span[1]])


def _binds_next(token: str) -> bool:
    return token in ("^", "_", r"\not") or is_relation(token)


def _split(latex: str, span: Span, separator: str) -> list[Span]:
    parts, start = [], span[0]
    for token in _outermost(latex, span, brackets=False):
        if token[0].startswith(separator):
            parts.append((start, token.start()))
            start = token.end()
    return [*parts, (start, span[1])]


def _outermost(latex: str, span: Span, *, brackets: bool) -> Iterator[re.Match[str]]:
    """The tokens that stand outside every group and environment, and outside `brackets` too if asked."""
    groups = open_brackets = 0
    for token in _TOKEN.finditer(latex, *span):
        text = token[0]
        if groups == open_brackets == 0:
            yield token
        if text in ("{", r"\left") or text.startswith(r"\begin") and text.endswith("}"):
            groups += 1
        elif text in ("}", r"\right") or text.startswith(r"\end") and text.endswith("}"):
            groups -= 1
        elif brackets and groups == 0 and not latex.endswith(r"\right", 0, token.start()):
            open_brackets = max(0, open_brackets + (text in _OPENING) - (text in _CLOSING))
