"""Macro expansion: tokens come out as if the user had typed every macro's body in full."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

from ...errors import InputError
from ...limits import MAX_EXPANDED_CHARACTERS, MAX_EXPANSIONS, MAX_NESTING
from ..document import Macro, MacroParameter, Text
from .definitions import NO_VALUE, Definitions
from .programming import FALSE, TRUE, Programming
from .scopes import Scopes
from .splicing import join, made
from .stream import PARAGRAPH_BREAK, SourceToken, Stream
from .vocabulary import commands

_REFERENCE = re.compile(r"(\\.|##|#[1-9])", re.S)
_DOLLAR = re.compile(r"(?<!\\)\$")
_INVISIBLE = commands("relax protect xspace noexpand long makeatletter makeatother ignorespaces unskip")
_END_OF_SCOPE = "\\chalkcheckEndOfScope"
_LONGEST_RESULT = 1_000_000  # characters; only a macro that keeps doubling its argument gets there


class MacroError(Exception):
    """One use of a macro failed. The stream stands after it, and reading can go on."""


class Expander:
    def __init__(self, name: str, macros: dict[str, Macro], *, latex: bool) -> None:
        self.name = name
        self.macros = macros
        self.stream = Stream(latex=latex)
        self.scopes = Scopes(macros)
        # The scanner knows where a gap or a comment goes.
        self.report: Callable[[SourceToken, str], None]
        self.notice_comment: Callable[[Text, SourceToken], None]
        self.if_unclosed: Callable[[SourceToken, str], Callable[[], None] | None]
        self.in_math = False
        self.programming = Programming(self)
        self._definitions = Definitions(self.stream, self.scopes).readers
        self._expansions = 0
        self._characters = 0
        self._packages: set[str] = set()

    def next(self, pattern: re.Pattern[str]) -> SourceToken | None:
        """The next token that is not a macro, a definition or a conditional. Raises `MacroError`."""
        while (token := self.stream.take(pattern)) and token.kind == "command":
            if (macro := self.macros.get(token.value)) and macro.final:
                with self.stream.only(made(macro.body, token.text), token.frame.calls):
                    token = self.stream.take(pattern) or token
                if not self._run_built_in(token):
                    break
            elif not self.expand(token):
                break
        return token

    def expand(self, token: SourceToken) -> bool:
        """Carry out one command, and say whether it was ours to carry out."""
        if macro := self.macros.get(token.value):
            self.call(macro, token)
            return True
        return self._run_built_in(token)

    def _run_built_in(self, token: SourceToken) -> bool:
        if define := self._definitions.get(token.value):
            define()
        elif run := self.programming.commands.get(token.value):
            run(token)
        elif token.value == _END_OF_SCOPE:
            self.scopes.close(self.stream.word())
        else:
            return token.value in _INVISIBLE
        return True

    def call(self, macro: Macro, token: SourceToken) -> None:
        first = token.text
        arguments = self.arguments(macro, token)
        call = made(" ", first, self.stream.last.text)
        parts = [
            made(part, call) if isinstance(part, str) else arguments[part]
            for part in _template(macro.body)
            if isinstance(part, str) or part < len(arguments)
        ]
        if sum(len(part.value) for part in parts) > _LONGEST_RESULT:
            raise self._runaway(token)
        self.push(join(parts, call), token)

    def end_environment(self, name: str, macro: Macro, token: SourceToken) -> None:
        """Its closing code still sees what was defined in it."""
        self.call(replace(macro, body=f"{macro.body}{_END_OF_SCOPE}{{{name}}}"), token)

    def define_from(self, code: str, token: SourceToken) -> None:
        """Carry out the definitions in `code`, and nothing else of it."""
        with self.stream.only(made(code, token.text), token.frame.calls):
            while command := self.stream.single():
                if define := self._definitions.get(command.value):
                    define()

    def use_package(self, name: str, token: SourceToken) -> bool:
        """Define the commands of a common package, if it is one that we know and it is not loaded yet."""
        code = _known_packages().get(name)
        if code and name not in self._packages:
            self._packages.add(name)
            self.define_from(code, token)
        return bool(code)

    def start_afresh(self) -> None:
        """Keep the macros, but forget what it took to define them."""
        self._expansions = self._characters = 0
        self.programming.counters.clear()

    def arguments(self, macro: Macro, token: SourceToken) -> list[Text]:
        arguments = []
        for parameter in macro.parameters:
            argument = self._argument(parameter, token)
            if argument is None:
                cause = "a { that is never closed" if self.stream.upcoming() == "{" else "too few arguments"
                raise MacroError(f"{token.value} has {cause}")
            if self.in_math and _leaves_formula(argument.value):
                self.stream.put_back(self.stream.last)
                raise MacroError(f"{token.value} has a {{ that is never closed")
            if parameter.kind != "literal":
                arguments.append(argument)
        return arguments

    def _argument(self, parameter: MacroParameter, token: SourceToken) -> Text | None:
        match parameter.kind:
            case "required":
                return self.stream.argument()
            case "optional":
                return self.stream.optional() or made(parameter.text, token.text)
            case "star":
                return made(TRUE if self.stream.accept(parameter.text or "*") else FALSE, token.text)
            case "group":
                return self.stream.group() or made(NO_VALUE, token.text)
            case "between":
                return self.stream.between(*parameter.text[:2]) or made(parameter.text[2:], token.text)
            case "until" | "literal":
                return self.stream.until(parameter.text)

    def count(self, token: SourceToken) -> None:
        self._expansions += 1
        if self._expansions > MAX_EXPANSIONS:
            raise InputError(f"{self.name}: more than {MAX_EXPANSIONS:,} macro expansions, the last of {token.value}")

    def push(self, text: Text, token: SourceToken) -> None:
        """Read `text` next, as the result of the command `token`."""
        self.count(token)
        self._characters += len(text.value)
        if self._characters > MAX_EXPANDED_CHARACTERS:
            raise InputError(f"{self.name}: macros expand to more than {MAX_EXPANDED_CHARACTERS // 10**6} MB of text")
        if len(token.frame.calls) >= MAX_NESTING:
            raise self._runaway(token)
        self.stream.push(text, (*token.frame.calls, token.value))

    def _runaway(self, token: SourceToken) -> MacroError:
        """Drop all that the looping macro has produced."""
        calls = (*token.frame.calls, token.value)
        name, count = Counter(calls).most_common(1)[0]
        frames = self.stream.frames
        while frames and name in frames[-1].calls:
            frames.pop()
        if count == 1:
            return MacroError(f"macros are nested more than {MAX_NESTING} deep, or grow too large")
        return MacroError(f"the macro {name} never stops expanding (a macro loop, or nesting over {MAX_NESTING} deep)")


@cache
def _known_packages() -> dict[str, str]:
    return {path.stem: path.read_text("utf-8") for path in Path(__file__).with_name("packages").glob("*.sty")}


@lru_cache(maxsize=4096)
def _template(body: str) -> tuple[str | int, ...]:
    """A body as stretches of text and the indices of arguments."""
    parts: list[list[str] | int] = [[]]
    for part in _REFERENCE.split(body):
        if re.fullmatch("#[1-9]", part):
            parts += [int(part[1]) - 1, []]
        elif isinstance(parts[-1], list):
            parts[-1].append("#" if part == "##" else part)
    return tuple(part if isinstance(part, int) else "".join(part) for part in parts)


def _leaves_formula(argument: str) -> bool:
    """Whether a brace's partner was only found beyond the formula's end."""
    return bool(PARAGRAPH_BREAK.search(argument)) or len(_DOLLAR.findall(argument)) % 2 == 1
