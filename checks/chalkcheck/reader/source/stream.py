"""The text still to be read: a file, with included files and the results of macros stacked on top of it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from ...limits import MAX_NESTING
from ..document import Text

PARAGRAPH_BREAK = re.compile(r"\n[ \t]*\n")
_BRACES = {
    True: re.compile(r"\\(?:url|href)\{[^{}\n]*\}|\\.|%.*|[{}]"),
    False: re.compile(r"\\.|[{}]"),
}
_BLANK = {
    True: re.compile(r"[ \t]*(?:%.*\n[ \t]*|\n(?![ \t]*\n)[ \t]*)*"),
    False: re.compile(r"[ \t]*(?:\n(?![ \t]*\n)[ \t]*)?"),
}
_SINGLE = {
    True: re.compile(r"(?P<command>\\(?:[A-Za-z@]+|.))|(?P<character>.)", re.S),
    False: re.compile(r"(?P<command>\\(?:[A-Za-z]+|.))|(?P<character>.)", re.S),
}
_DELIMITED = re.compile(r"\\(?:[A-Za-z@]+|.)|\n[ \t]*\n|.", re.S)
# How far a closing delimiter is looked for, so that a file full of unclosed ones is still read in linear time.
_LONGEST_OPTION = 200
_LONGEST_DELIMITED = 10_000


@dataclass
class Frame:
    text: Text
    calls: tuple[str, ...] = ()  # the macros and files that led here, outermost first
    at: int = 0
    closers: dict[int, int] | None = None  # for each opening brace, its partner
    dollars_seen_to: int = 0
    stray_dollars: set[int] = field(default_factory=set)

    @property
    def is_file(self) -> bool:
        return not self.calls or not self.calls[-1].startswith("\\")


class SourceToken(NamedTuple):
    kind: str  # the name of the pattern's group that matched
    value: str
    frame: Frame
    start: int
    end: int

    @property
    def text(self) -> Text:
        return self.frame.text.slice(self.start, self.end)

    @property
    def is_typed(self) -> bool:
        """Whether it stands in the source as it is, and was not made by a macro."""
        return self.text.original() == self.value


class Stream:
    def __init__(self, *, latex: bool) -> None:
        self.latex = latex  # whether % starts a comment and @ is a letter
        self.frames: list[Frame] = []
        self.last: SourceToken  # the latest token taken

    def push(self, text: Text, calls: tuple[str, ...] = ()) -> None:
        self.frames.append(Frame(text, calls))

    @contextmanager
    def only(self, text: Text, calls: tuple[str, ...]) -> Iterator[None]:
        """Read `text` as if nothing followed it."""
        frames, self.frames = self.frames, [Frame(text, calls)]
        try:
            yield
        finally:
            self.frames = frames

    def top(self) -> Frame | None:
        while self.frames:
            frame = self.frames[-1]
            if frame.at < len(frame.text.value):
                return frame
            self.frames.pop()
        return None

    def peek(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        frame = self.top()
        return pattern.match(frame.text.value, frame.at) if frame else None

    def take(self, pattern: re.Pattern[str]) -> SourceToken | None:
        match = self.peek(pattern)
        return self._advance(match.end(), match.lastgroup or "") if match else None

    def _advance(self, end: int, kind: str = "") -> SourceToken:
        frame = self.frames[-1]
        self.last = SourceToken(kind, frame.text.value[frame.at : end], frame, frame.at, end)
        frame.at = end
        return self.last

    def put_back(self, token: SourceToken) -> None:
        """Undo the taking of `token`, and of all that followed it in its frame."""
        if not any(frame is token.frame for frame in reversed(self.frames)):
            self.frames.append(token.frame)
        token.frame.at = token.start

    def search(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """The next match in this frame."""
        frame = self.top()
        return pattern.search(frame.text.value, frame.at) if frame else None

    def take_to(self, end: int | None) -> SourceToken | None:
        """All of this frame before the offset `end`, or else all of it."""
        frame = self.top()
        return self._advance(len(frame.text.value) if end is None else end) if frame else None

    def upcoming(self) -> str:
        """The next character after any spaces, all of which stay in the stream."""
        for frame in reversed(self.frames):
            blank = _BLANK[self.latex].match(frame.text.value, frame.at)
            if blank and blank.end() < len(frame.text.value):
                return frame.text.value[blank.end()]
        return ""

    def skip_spaces(self) -> None:
        while (frame := self.top()) and (blank := self.peek(_BLANK[self.latex])) and blank.end() > frame.at:
            frame.at = blank.end()

    def single(self) -> SourceToken | None:
        """One command or character."""
        return self.take(_SINGLE[self.latex])

    def accept(self, wanted: str) -> bool:
        """Take this character or command, if it comes next."""
        if self.upcoming() != wanted[0]:
            return False
        self.skip_spaces()
        if (token := self.single()) and token.value != wanted:
            self.put_back(token)
            return False
        return True

    def between(self, opener: str, closer: str) -> Text | None:
        """The inside of a pair of brackets, which may hold further pairs, if that comes next."""
        if self.upcoming() != opener:
            return None
        self.skip_spaces()
        frame, depth = self.frames[-1], 1
        for token in _DELIMITED.finditer(frame.text.value, frame.at + 1, frame.at + _LONGEST_DELIMITED):
            depth += -1 if token[0] == closer else token[0] == opener
            if not depth:
                return frame.text.slice(self._advance(token.end()).start + 1, token.start())
            if token[0] == "$" or PARAGRAPH_BREAK.match(token[0]):
                break
        return None

    def group(self) -> Text | None:
        """The inside of `{…}`, if that comes next and is closed."""
        if self.upcoming() != "{":
            return None
        self.skip_spaces()
        frame = self.frames[-1]
        if (close := self.closer(frame, frame.at)) is None:
            return None
        return frame.text.slice(self._advance(close + 1).start + 1, close)

    def argument(self) -> Text | None:
        """A group's inside or else one token, as TeX takes an argument."""
        upcoming = self.upcoming()
        if upcoming == "{":
            return self.group()
        if upcoming in ("", "}", "$", "\n"):
            return None
        self.skip_spaces()
        token = self.single()
        return token.text if token else None

    def word(self) -> str:
        """An argument that is a name."""
        argument = self.argument()
        return argument.value.strip() if argument else ""

    def optional(self) -> Text | None:
        """The inside of `[…]`, if that comes next."""
        if self.upcoming() != "[":
            return None
        self.skip_spaces()
        bracket = self._advance(self.frames[-1].at + 1)
        inside = self.until("]")
        if inside is None:
            self.put_back(bracket)
        return inside

    def until(self, delimiter: str) -> Text | None:
        """All before the next `delimiter` outside braces, in this paragraph. The delimiter is taken too."""
        if not (frame := self.top()):
            return None
        value, at = frame.text.value, frame.at
        if value.find(delimiter, at, at + _LONGEST_DELIMITED) < 0:
            return None
        for _ in range(_LONGEST_OPTION if delimiter == "]" else _LONGEST_DELIMITED):
            token = _DELIMITED.match(value, at)
            if not token or token[0] == "}" or PARAGRAPH_BREAK.match(token[0]):
                break
            if value.startswith(delimiter, at) and len(token[0]) <= len(delimiter):
                return frame.text.slice(self._advance(at + len(delimiter)).start, at)
            at = (self.closer(frame, at) or at) + 1 if token[0] == "{" else token.end()
        return None

    def closer(self, frame: Frame, opener: int) -> int | None:
        if frame.closers is None:
            frame.closers = _pair_braces(_BRACES[self.latex].finditer(frame.text.value))
        return frame.closers.get(opener)


def _pair_braces(tokens: Iterator[re.Match[str]]) -> dict[int, int]:
    """Where each group closes. One that holds more than the nesting allowed counts as never closed."""
    closers = {}
    opened: list[int] = []
    too_deep = 0  # how many of the open groups, from the outermost
    for token in tokens:
        if token[0] == "{":
            opened.append(token.start())
            too_deep = max(too_deep, len(opened) - MAX_NESTING)
        elif token[0] == "}" and opened:
            opener = opened.pop()
            if len(opened) >= too_deep:
                closers[opener] = token.start()
            too_deep = min(too_deep, len(opened))
    return closers
