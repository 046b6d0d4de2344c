"""Environments and lists in running text."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ..document import Boundary, Heading, Macro, Text
from .formulas import read_formula
from .programming import numeral
from .splicing import join, made
from .stream import Token
from .vocabulary import DISPLAYS, INNER, LAYOUT, LISTS, ROLES, SKIPPED_ENVIRONMENTS

if TYPE_CHECKING:
    from .latex import LatexScanner

_DEFAULT_LABELS = ["\\arabic*.", "(\\alph*)", "\\roman*.", "\\Alph*."]
_DEEPEST_LIST = 6  # as in LaTeX
_COUNTER = re.compile(r"\\(arabic|[aA]lph|[rR]oman)(?:\*|\{\w+\})")
_SAMPLE = re.compile(r"(?<![A-Za-z\\])[1aAiI](?![A-Za-z])")
_STYLES = {"1": "arabic", "a": "alph", "A": "Alph", "i": "roman", "I": "Roman"}
_MARKUP = re.compile(r"\\[A-Za-z@]+|[{}]")
_SAME_LINE_BRACKET = re.compile(r"[ \t]*(?:%.*\n[ \t]*)?\[")
_SAME_LINE_BRACE = re.compile(r"\{")
_A_COURSES_PROBLEM = re.compile(r"(?!sub)[a-z]+(?:prob|problem|exercise|question)")  # its style file is often missing


@dataclass
class _List:
    label: str  # with a counter such as \alph* in it; empty for bullets
    counter: str


class Environments:
    def __init__(self, scanner: LatexScanner) -> None:
        self.scanner = scanner
        self.expander = scanner.expander
        self.stream = scanner.stream
        self.macros = scanner.expander.macros
        self.counters = scanner.expander.programming.counters
        self.lists: list[_List] = []

    def begin(self, token: Token) -> None:
        name = self.stream.word()
        kind = name.rstrip("*")
        macro = self.macros.get(f"begin{{{name}}}")
        if name == "document":
            self.scanner.begin_document(token)
        elif kind in DISPLAYS or kind in INNER or kind == "math":
            self._formula(token, name)
        elif kind in SKIPPED_ENVIRONMENTS:
            if not self.stream.skip_past(re.compile(rf"\\end\s*\{{{re.escape(name)}\}}")):
                self.expander.warn(token, f"\\begin{{{name}}} is never closed, so the rest of the file is skipped")
        elif kind in LISTS:
            self._begin_list(kind)
        elif kind in LAYOUT:
            self._option()
            for _ in range(LAYOUT[kind]):
                self.stream.group()
        elif macro and not self._role(name):
            self.expander.call(macro, token)
        else:
            self._begin_block(token, name, macro)

    def end(self, token: Token) -> None:
        name = self.stream.word()
        kind = name.rstrip("*")
        macro = self.macros.get(f"end{{{name}}}")
        if name == "document":
            self.scanner.end_file(token)
        elif kind in LISTS:
            del self.lists[-1:]
            self.scanner.page.end_paragraph(token.text)
        elif kind in LAYOUT or kind in DISPLAYS or kind in INNER or kind in SKIPPED_ENVIRONMENTS:
            self.scanner.page.write(made(" ", token.text))
        elif macro and not self._role(name):
            self.expander.call(macro, token)
        else:
            self.scanner.page.add(Boundary("end", made("", token.text), self._role(name) or kind.lower()))

    def _option(self) -> Text | None:
        return self.stream.optional() if self.stream.peek(_SAME_LINE_BRACKET) else None

    def _formula(self, token: Token, name: str) -> None:
        kind = name.rstrip("*")
        if kind in INNER:
            opening = made(f"\\begin{{{name}}}", token.text, self.stream.last.text)
            formula = read_formula(self.expander, token, f"\\end{{{name}}}")
            text = join([opening, formula.text, made(f"\\end{{{name}}}", self.stream.last.text)], opening)
            self.scanner.page.add(replace(formula, text=text))
            return
        if kind == "empheq":
            self.stream.optional()
        if kind in ("alignat", "xalignat", "IEEEeqnarray", "empheq"):
            self.stream.group()
        self.scanner.page.add(read_formula(self.expander, token, f"\\end{{{name}}}", kind))

    def _role(self, name: str) -> str:
        """The name that a theorem-like environment prints, or nothing for any other."""
        if theorem := self.macros.get(f"theorem{{{name}}}"):
            printed = self.macros.get(theorem.body.strip(), theorem).body
            if words := _MARKUP.sub("", printed).strip(" .:").lower():
                return words
        kind = name.rstrip("*").lower()
        is_defined = f"begin{{{name}}}" in self.macros
        return ROLES.get(kind, "problem" if not is_defined and _A_COURSES_PROBLEM.fullmatch(kind) else "")

    def _begin_block(self, token: Token, name: str, macro: Macro | None) -> None:
        if macro and macro.parameters:
            untitled = tuple(replace(parameter, text="") for parameter in macro.parameters)
            arguments = self.expander.arguments(replace(macro, parameters=untitled), token)
        else:
            option = self._option()
            group = self.stream.group() if self.stream.peek(_SAME_LINE_BRACE) and not self._is_standard(name) else None
            arguments = [argument for argument in (option, group) if argument]
        spaced = [part for argument in arguments for part in (argument, made(" ", argument))]
        title = self.scanner.title(join(spaced, token.text), token)
        counter = self.macros.get(f"counter{{{name}}}", Macro("" if name.endswith("*") else name)).body
        role = self._role(name) or name.rstrip("*").lower()
        numbered = counter and role not in ("proof", "solution", "answer")
        number = str(self.expander.programming.step(counter)) if numbered else ""
        self.scanner.page.add(Boundary("begin", title, role, number))

    def _is_standard(self, name: str) -> bool:
        """Whether it is known to take no argument, so that a brace after it opens its text."""
        return name == "proof" or f"theorem{{{name}}}" in self.macros or f"begin{{{name}}}" in self.macros

    def _begin_list(self, kind: str) -> None:
        option = self._option()
        options = option.value if option else ""
        if kind == "list":
            self.stream.group()
            self.stream.group()
        depth = sum(bool(outer.label) for outer in self.lists[:_DEEPEST_LIST])
        numbered = "enum" in kind or kind in ("questions", "parts", "subparts")
        default = _DEFAULT_LABELS[max(depth, kind == "parts") % 4] if numbered else ""
        counter = "question" if kind == "questions" else "enum" + numeral(depth + 1, "roman")
        if start := re.search(r"\bstart\s*=\s*([0-9]{1,9})", options):
            self.counters[counter] = int(start[1]) - 1
        elif numbered and "resume" not in options:
            self.counters[counter] = 0
        if numbered and (custom := self.macros.get(f"\\label{counter}")):
            default = custom.body if _COUNTER.search(custom.body) else default
        self.lists.append(_List((numbered and _label_pattern(options)) or default, counter))

    def item(self, token: Token) -> None:
        given = self.stream.optional()
        label = self.scanner.title(given, token) if given and token.value == "\\item" else None
        if label is None:
            current = self.lists[-1] if self.lists else _List("", "")
            number = self.expander.programming.step(current.counter) if current.label else 0
            printed = _COUNTER.sub(lambda counter: numeral(number, counter[1]), current.label)
            label = made(_MARKUP.sub("", printed).strip(), token.text)
        self.scanner.page.add(Boundary("item", label, depth=max(1, len(self.lists))))

    def question(self, token: Token) -> None:
        """`\\question` of the exam class, and `\\problem{2}` or the like from a class file that was not handed in."""
        word = token.value[1:].removeprefix("titled").capitalize()
        self._option()
        given = self.stream.group() if self.stream.peek(_SAME_LINE_BRACE) else None
        self._option()
        number = self.expander.programming.step(word.lower())
        if given and re.match(r"\s*[0-9]", given.value):
            heading = self.scanner.title(join([made(f"{word} ", token.text), given], token.text), token)
        else:
            heading = made(f"{word} {number}", token.text)
            if given:
                self.expander.push(given, token)
        self.scanner.page.add(Heading(heading, 2))


def _label_pattern(options: str) -> str:
    """The label that enumitem's `label=(\\alph*)` or the short form `(a)` asks for."""
    if "=" in options or options.strip() in ("resume", "nosep", "noitemsep"):
        label = re.search(r"\blabel\s*=([^,]*)", options)
        return label[1] if label else ""
    return _SAMPLE.sub(lambda sample: f"\\{_STYLES[sample[0]]}*", options, count=1)
