"""A repair, which is printed in the checker's notation, as an edit of what the author typed.

The reading and its repair are compared token by token, and the reading is lined up with the typed formula to find where
the difference lies. Lining up can go wrong, so these are only proposals, the smallest first, and each must be tried.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from os.path import commonprefix
from typing import NamedTuple

from ..reader.document import Macro, Text

_TOKEN = re.compile(r"\\(?:left|right|[bB]igg?[lr]?|q?quad|nonumber)(?![A-Za-z])|\\[\\,;!: ]|&|(\\[A-Za-z]+|\\.|\S)")
_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+\Z")
# The checker's spelling comes first. Whoever writes \leq writes \geq too, so a row may hold several signs.
_STYLES: list[list[tuple[str, ...]]] = [
    [(r"\le", r"\ge", r"\ne"), (r"\leq", r"\geq", r"\neq"), (r"\leqslant", r"\geqslant", r"\neq"), ("≤", "≥", "≠")],
    [(r"\frac",), (r"\dfrac",), (r"\tfrac",)],
    [(r"\epsilon",), (r"\varepsilon",), ("ε",)],
    [(r"\top",), (r"\intercal",), ("T",)],
    [(r"\mathbf",), (r"\bm",), (r"\boldsymbol",)],
    [(r"\ln",), (r"\log",)],
]
_USUAL = {own: usual for styles in _STYLES for style in styles for own, usual in zip(style, styles[0], strict=True)}
_USUAL |= {r"\lvert": "|", r"\rvert": "|", r"\lVert": r"\|", r"\rVert": r"\|"}
_RELATIONS = {"=", "<", ">", r"\le", r"\ge", r"\ne", r"\in", r"\subseteq", r"\succeq", r"\preceq", r"\implies"}


class Edit(NamedTuple):
    start: int  # offsets in the source
    end: int
    text: str


class _Token(NamedTuple):
    value: str
    start: int
    end: int


def tokens_of(latex: str) -> list[str]:
    return [token.value for token in _tokens(latex)]


def _tokens(latex: str) -> list[_Token]:
    return [_Token(_USUAL.get(one[1], one[1]), *one.span()) for one in _TOKEN.finditer(latex) if one[1]]


def in_authors_notation(latex: str, typed: str, macros: Mapping[str, Macro]) -> str:
    """With the spellings and the macros that the author uses in `typed`."""
    used = re.findall(r"\\[A-Za-z]+|(?<=\^)T|(?<=\^\{)T|[≤≥≠ε]", typed)
    own = {name: tokens_of(macro.body) for name in set(used) if (macro := macros.get(name)) and not macro.parameters}
    spellings: dict[str, str] = {}
    for styles in _STYLES:
        favourite = max(styles, key=lambda style: sum(map(used.count, style)))
        spellings |= dict(zip(styles[0], favourite, strict=True))
    tokens, written, done, at = _tokens(latex), "", 0, 0
    values = [token.value for token in tokens]
    while at < len(tokens):
        token = tokens[at]
        # A macro for a bare digit or letter may mean something else by it.
        fitting = [
            name
            for name, body in own.items()
            if body and len("".join(body)) > 1 and values[at : at + len(body)] == body
        ]
        name = max(sorted(fitting), key=lambda name: len(own[name]), default="")
        count = len(own[name]) if name else 1
        spelt = name or spellings.get(latex[token.start : token.end], latex[token.start : token.end])
        written = joined(written + latex[done : token.start], spelt)
        at += count
        done = tokens[at - 1].end
    return written + latex[done:]


def joined(before: str, after: str) -> str:
    return f"{before} {after}" if after[:1].isalpha() and _ENDS_IN_COMMAND.search(before) else before + after


def proposals(typed: Text, reading: str, repair: str, macros: Mapping[str, Macro]) -> Iterator[Sequence[Edit]]:
    """`typed` is the step with its macros expanded."""
    rewriting = _Rewriting(typed, reading, repair, macros)
    read, mended = rewriting.read, rewriting.mended
    changes = [
        change[1:] for change in SequenceMatcher(None, read, mended, False).get_opcodes() if change[0] != "equal"
    ]
    if not changes:
        return
    head = len(commonprefix([read, mended]))
    tail = len(commonprefix([read[head:][::-1], mended[head:][::-1]]))
    stretches = [(head, tail), *(_widened(read, head, tail, stops) for stops in (_RELATIONS | {"+", "-"}, _RELATIONS))]
    attempts = [changes, *([(left, len(read) - right, left, len(mended) - right)] for left, right in stretches)]
    if len(changes) > 1 and any(start == end for start, end, _, _ in changes):
        attempts[:2] = attempts[1], attempts[0]  # something moved, which is neater written afresh
    for attempt in attempts:
        for early in (False, True):
            edits = [rewriting.edit(*change, early=early) for change in attempt]
            if all(edits):
                yield sorted(filter(None, edits))
    if not re.search(r"&|\\\\", typed.value):
        yield [Edit(*typed.span(), rewriting.written(0, len(mended)))]


def _widened(read: Sequence[str], head: int, tail: int, stops: set[str]) -> tuple[int, int]:
    """Out to the nearest of these signs that stand outside all brackets."""
    outside, depth = [], 0
    for at, token in enumerate(read):
        depth += (token in ("(", "[", "{", "\\{")) - (token in (")", "]", "}", "\\}"))
        if not depth and token in stops:
            outside.append(at)
    start = max((at + 1 for at in outside if at < head), default=0)
    end = min((at for at in outside if at >= len(read) - tail), default=len(read))
    return start, len(read) - end


class _Rewriting:
    def __init__(self, typed: Text, reading: str, repair: str, macros: Mapping[str, Macro]) -> None:
        self._typed, self._repair, self._macros = typed, repair, macros
        self._typed_tokens, self._repair_tokens = _tokens(typed.value), _tokens(repair)
        self.read, self.mended = tokens_of(reading), tokens_of(repair)
        # A reading also shows what the step is supposed under.
        while self.read.count(r"\implies") > self.mended.count(r"\implies"):
            self.read = self.read[self.read.index(r"\implies") + 1 :]
        matcher = SequenceMatcher(None, self.read, [token.value for token in self._typed_tokens], False)
        self._partner = {-1: -1, len(self.read): len(self._typed_tokens)}
        for read, own, size in matcher.get_matching_blocks():
            self._partner |= {read + at: own + at for at in range(size)}

    def written(self, start: int, end: int) -> str:
        tokens = self._repair_tokens[start:end]
        return self._own(self._repair[tokens[0].start : tokens[-1].end]) if tokens else ""

    def _own(self, latex: str) -> str:
        return in_authors_notation(latex, self._typed.source.text, self._macros)

    def edit(self, start: int, end: int, new_start: int, new_end: int, *, early: bool) -> Edit | None:
        """Put a part of `mended` in the place of a part of `read`. In a gap, an insertion goes `early` or late."""
        partner, tokens, text = self._partner, self._typed_tokens, self.written(new_start, new_end)
        if start == end:
            if (neighbour := partner.get(start - early)) is None or not 0 <= neighbour < len(tokens):
                return None
            left = right = tokens[neighbour].end if early else tokens[neighbour].start
            if text.startswith(("+ ", "- ")) and early:
                text = f" {text}"
            elif text.endswith((" +", " -")) and not early:
                text = f"{text} "
        else:
            inner = partner.get(start), partner.get(end - 1)
            outer = partner.get(start - 1, -2) + 1, partner.get(end, 0) - 1
            pairs = zip(inner, outer, strict=True)
            first, last = (wide if own is None or (early and wide >= 0) else own for own, wide in pairs)
            if not 0 <= first <= last < len(tokens):
                return None
            left, right = tokens[first].start, tokens[last].end
        return self._in_source(left, right, text)

    def _in_source(self, left: int, right: int, text: str) -> Edit:
        """A change to a macro's body takes the place of the whole call."""
        typed = self._typed
        start, end = typed.span(left, right)
        if left == right and left:
            # Beside a character that was typed there is room. Between two of one macro's there is none.
            earlier, later = typed.span(left - 1, left), typed.span(left, left + 1)
            if earlier == later:
                start, end = earlier
            elif earlier[1] - earlier[0] == 1 or later[1] - later[0] != 1 and earlier[1] <= later[0]:
                start = end = earlier[1]
        covered = [at for at in range(len(typed.value)) if start <= typed.starts[at] and typed.ends[at] <= end]
        if covered:
            before, after = typed.value[covered[0] : left], typed.value[right : covered[-1] + 1]
            text = joined(joined(self._own(before), text), self._own(after))
        source = typed.source.text
        if not text and source[start - 1 : start] == source[end : end + 1] == " ":
            end += 1
        before, after = source[max(0, start - 40) : start], source[end : end + 1]
        spaced = joined(joined(before, text), after)
        return Edit(start, end, spaced[len(before) : len(spaced) - len(after)])
