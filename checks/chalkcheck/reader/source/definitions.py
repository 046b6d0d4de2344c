"""The commands that define macros and environments.

An environment is two macros, `begin{name}` and `end{name}`. A theorem-like one is `theorem{name}`, whose body is its
printed name, with `counter{name}` for the counter that numbers it. One that prints nothing is `hidden{name}`.
"""

from __future__ import annotations

import re
from collections.abc import Callable

from ..document import Macro, MacroParameter, Text
from .scopes import Scopes
from .stream import PARAGRAPH_BREAK, Stream
from .vocabulary import by_command, commands

NO_VALUE = "-NoValue-"

# Style files rebuild these from TeX's internals to change how they look. What they mean stays the same.
_FIXED = commands(
    "begin end item par chapter section subsection subsubsection paragraph subparagraph maketitle title author date"
    " caption footnote label ref eqref cite citep citet tag emph textbf textit text input include usepackage def let"
    " newcommand renewcommand newtheorem left right frac sqrt qed qedhere [ ] ( ) \\ { }"
    " tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge"
)
_COMMENT = re.compile(r"(\\.)|%.*\n?[ \t]*")
_PARAMETER_TEXT = re.compile(r"(?:\\.|[^{}\\$]){0,200}(?=\{)", re.S)
_SPECIFIER = re.compile(
    r"(?:[dDrR]\s*(?P<pair>\S\S)|t\s*(?P<token>\\[A-Za-z]+|\S)|(?P<letter>[A-Za-z]))"
    r"(?:\s*\{(?P<default>(?:[^{}]|\{[^{}]*\})*)\})?"
)
_DEFINER = re.compile(r"\s*\\(?:long|def|edef|let|expandafter)(?![A-Za-z])")
_COMMAND = re.compile(r"\\noexpand\s*\\[A-Za-z@]+|\\(?:[A-Za-z@]+|.)")
_UNKNOWN = "\\undefined"  # in place of a body that cannot be had, so that no formula is read without it
_LONGEST_EXPANDED = 10_000
_REQUIRED = MacroParameter()


class Definitions:
    def __init__(self, stream: Stream, scopes: Scopes) -> None:
        self.stream = stream
        self.scopes = scopes
        self.macros = scopes.macros
        self._everywhere = False  # after \global
        readers: dict[str, Callable[[], None]] = {
            "newcommand renewcommand DeclareRobustCommand newrobustcmd": self._command,
            "providecommand": lambda: self._command(overwrite=False),
            "def": self._def,
            "gdef": lambda: self._def(everywhere=True),
            "edef": lambda: self._def(expanded=True),
            "xdef": lambda: self._def(expanded=True, everywhere=True),
            "global": self._global,
            "let LetLtxMacro NewCommandCopy": self._let,
            "DeclareMathOperator": self._operator,
            "DeclarePairedDelimiter": self._delimiter,
            "DeclarePairedDelimiterX": self._delimiter_with_body,
            "DeclarePairedDelimiterXPP": self._delimiter_with_affixes,
            "NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand ProvideDocumentCommand": self._xparse,
            "newenvironment renewenvironment": lambda: self._environment(self._counted_parameters),
            "NewDocumentEnvironment RenewDocumentEnvironment": lambda: self._environment(self._specified_parameters),
            "newtheorem newmdtheoremenv": self._theorem,
            "excludecomment": lambda: self.scopes.define(f"hidden{{{self.stream.word()}}}", Macro("")),
            "includecomment": lambda: self.scopes.define(f"hidden{{{self.stream.word()}}}", None),
            "declaretheorem": self._declared_theorem,
        }
        self.readers = by_command(readers)

    def _define(self, name: str, macro: Macro | None) -> None:
        if name.startswith("\\") and name not in _FIXED:
            self.scopes.define(name, macro, everywhere=self._everywhere)
        self._everywhere = False

    def _global(self) -> None:
        self._everywhere = bool(self.stream.peek(_DEFINER))

    def _code(self, text: Text | None) -> str:
        if text is None:
            return ""
        code = _COMMENT.sub(r"\1", text.value) if self.stream.latex else text.value
        return PARAGRAPH_BREAK.sub(r"\\par ", code).replace("\n", " ")  # so that no expansion makes a blank line

    def _body(self) -> str:
        body = self.stream.argument()
        return self._code(body) if body else _UNKNOWN

    def _counted_parameters(self) -> tuple[MacroParameter, ...]:
        """`[2][default]`"""
        count = self._code(self.stream.optional()).strip()
        parameters = [_REQUIRED] * (int(count) if re.fullmatch("[0-9]", count) else 0)
        if parameters and (default := self.stream.optional()) is not None:
            parameters[0] = MacroParameter("optional", self._code(default))
        return tuple(parameters)

    def _specified_parameters(self) -> tuple[MacroParameter, ...]:
        """`{s o O{default} m}`"""
        return tuple(map(_specified, _SPECIFIER.finditer(self._body())))

    def _command(self, *, overwrite: bool = True) -> None:
        self.stream.accept("*")
        name, parameters, body = self.stream.word(), self._counted_parameters(), self._body()
        if overwrite or name not in self.macros:
            self._define(name, Macro(body, parameters))

    def _xparse(self) -> None:
        name, parameters = self.stream.word(), self._specified_parameters()
        self._define(name, Macro(self._body(), parameters))

    def _def(self, *, expanded: bool = False, everywhere: bool = False) -> None:
        name = self.stream.word()
        if not (pattern := self.stream.take(_PARAMETER_TEXT)):
            return
        prefix, *delimiters = (part.strip() for part in re.split("#[1-9]", self._code(pattern.text)))
        parameters = [MacroParameter("literal", prefix)] if prefix else []
        parameters += [MacroParameter("until", delimiter) if delimiter else _REQUIRED for delimiter in delimiters]
        body = self._body()
        self._everywhere |= everywhere
        self._define(name, Macro(self._as_it_is_now(body) if expanded else body, tuple(parameters)))

    def _as_it_is_now(self, body: str) -> str:
        """With the macros that take no arguments put in place, so that changing them later does not change it."""

        def meaning(command: re.Match[str]) -> str:
            macro = self.macros.get(command[0])
            return f"{macro.body} " if macro and not macro.parameters and not macro.final else command[0]

        for _ in range(10):
            longest = max((len(meaning(command)) for command in _COMMAND.finditer(body)), default=0)
            if max(len(body), longest) > _LONGEST_EXPANDED:
                return _UNKNOWN
            body = _COMMAND.sub(meaning, body)
        return body

    def _let(self) -> None:
        name = self.stream.word()
        self.stream.accept("=")
        meaning = self.stream.word()
        if meaning in ("\\relax", "\\undefined", "\\@undefined"):
            self._define(name, None)
        else:
            self._define(name, self.macros.get(meaning) or Macro(meaning, final=True))

    def _operator(self) -> None:
        star = "*" if self.stream.accept("*") else ""
        name = self.stream.word()
        self._define(name, Macro(f"\\operatorname{star}{{{self._body()}}}"))

    def _delimiter(self) -> None:
        self._paired(self.stream.word(), 1, self._body(), self._body(), "#1")

    def _delimiter_with_body(self) -> None:
        name, count = self.stream.word(), len(self._counted_parameters())
        self._paired(name, count, self._body(), self._body(), self._body().replace("\\delimsize", ""))

    def _delimiter_with_affixes(self) -> None:
        name, count = self.stream.word(), len(self._counted_parameters())
        before, left, right, after, inside = (self._body() for _ in range(5))
        self._paired(name, count, left, right, inside.replace("\\delimsize", ""), before, after)

    def _paired(
        self, name: str, count: int, left: str, right: str, inside: str, before: str = "", after: str = ""
    ) -> None:
        body = f"{before}\\left{left.strip()} {inside} \\right{right.strip()}{after and ' '}{after}"
        body = re.sub("#([1-7])", lambda match: f"#{int(match[1]) + 2}", body)  # after the star and the size
        parameters = (MacroParameter("star"), MacroParameter("optional"), *[_REQUIRED] * count)
        self._define(name, Macro(body, parameters))

    def _environment(self, read_parameters: Callable[[], tuple[MacroParameter, ...]]) -> None:
        self.stream.accept("*")
        name, parameters = self.stream.word(), read_parameters()
        self.scopes.define(f"begin{{{name}}}", Macro(self._body(), parameters))
        self.scopes.define(f"end{{{name}}}", Macro(self._body()))

    def _theorem(self) -> None:
        starred = self.stream.accept("*")
        name, shared, printed = self.stream.word(), self._code(self.stream.optional()), self._body()
        self.stream.optional()
        self._name_theorem(name, printed, "" if starred else shared or name)

    def _declared_theorem(self) -> None:
        before, name, after = self.stream.optional(), self.stream.word(), self.stream.optional()
        printed = re.search(r"\b(?:name|title)\s*=\s*([^,]+)", self._code(before or after))
        self._name_theorem(name, printed[1] if printed else name, name)

    def _name_theorem(self, name: str, printed: str, counter: str) -> None:
        self.macros[f"theorem{{{name}}}"] = Macro(printed)
        self.macros[f"counter{{{name}}}"] = Macro(counter)


def _specified(specifier: re.Match[str]) -> MacroParameter:
    default = NO_VALUE if specifier["default"] is None else specifier["default"]
    if specifier["pair"]:
        return MacroParameter("between", specifier["pair"] + default)
    if specifier["token"]:
        return MacroParameter("star", specifier["token"])
    optional = MacroParameter("optional", default)
    return {"s": MacroParameter("star"), "g": MacroParameter("group"), "o": optional, "O": optional}.get(
        specifier["letter"], _REQUIRED
    )
