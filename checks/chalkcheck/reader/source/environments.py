"""Environments and lists in running text."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ..document import Boundary, Formula, Heading, Macro, Text
from .formulas import read_formula
from .hidden import OPENS_DISPLAY, OPENS_FORMULA, RELATION, is_bare_formula
from .programming import numeral
from .splicing import join, made, stripped
from .stream import SourceToken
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
_SENTENCE_END = re.compile(r"[.?!]\$?(?:\s+[A-Z]|\s*\Z)")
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
        self.scopes = scanner.expander.scopes
        self.counters = scanner.expander.programming.counters
        self.lists: list[_List] = []

    def begin(self, token: SourceToken) -> None:
        name = self.stream.word()
        kind = name.rstrip("*")
        macro = self.macros.get(f"begin{{{name}}}")
        if name == "document":
            self.scanner.begin_document(token)
        elif kind in DISPLAYS or kind in INNER or kind == "math":
            self._formula(token, name)
        elif kind in SKIPPED_ENVIRONMENTS or f"hidden{{{name}}}" in self.macros:
            self._skip(token, name)
        elif macro or self._is_known(name) or not self._hides_formula(token, name):
            self._open(token, name, macro)

    def _open(self, token: SourceToken, name: str, macro: Macro | None) -> None:
        kind = name.rstrip("*")
        if kind not in LISTS and kind not in LAYOUT and (self._role(name) or not macro):
            self._begin_block(token, name, macro)
            return
        self._enter(token, name)
        if kind in LISTS:
            self._begin_list(kind)
        elif kind in LAYOUT:
            self._option()
            for _ in range(LAYOUT[kind]):
                self.stream.group()
        elif macro:
            self.expander.call(macro, token)

    def _enter(self, token: SourceToken, name: str) -> None:
        self.scopes.open(name, self.scanner.if_unclosed(token, f"\\begin{{{name}}}"))

    def _is_known(self, name: str) -> bool:
        return name.rstrip("*") in LISTS or name.rstrip("*") in LAYOUT or bool(self._role(name))

    def _skip(self, token: SourceToken, name: str) -> None:
        closer = re.compile(rf"\\end\s*\{{{re.escape(name)}\}}")
        opener = re.compile(rf"\\begin\s*\{{{re.escape(name)}\}}")
        self.scanner.skip_to(closer, opener, token, f"\\begin{{{name}}}")
        if word := SKIPPED_ENVIRONMENTS.get(name.rstrip("*")):
            self.scanner.leave_out(word, token, block=True)

    def _hides_formula(self, token: SourceToken, name: str) -> bool:
        """An unknown environment that holds nothing but mathematics is some kind of display."""
        body = self.stream.peek(re.compile(rf"([\s\S]{{1,5000}}?)\\end\s*\{{{re.escape(name)}\}}"))
        if not body or not is_bare_formula(body[1], self.macros) or not (taken := self.stream.take_to(body.end())):
            return False
        problem = f"the environment {name} is not defined, so the formula in it is not read"
        self.scanner.add_formula(Formula(stripped(taken.text.slice(0, len(body[1]))), True, problem=problem))
        return True

    def end(self, token: SourceToken) -> None:
        name = self.stream.word()
        kind = name.rstrip("*")
        macro = self.macros.get(f"end{{{name}}}")
        role = self._role(name)
        is_built_in = kind in LISTS or kind in LAYOUT or kind in DISPLAYS | INNER or kind in SKIPPED_ENVIRONMENTS
        if macro and not role and not is_built_in and name != "document":
            self.expander.end_environment(name, macro, token)
            return
        self.scopes.close(name)
        if name == "document":
            self.scanner.end_file(token)
        elif kind in LISTS:
            del self.lists[-1:]
            self.scanner.page.end_paragraph(token.text)
        elif kind in DISPLAYS or kind in INNER:
            self.scanner.stray_closer(token)
        elif is_built_in:
            self.scanner.page.write(made(" ", token.text))
        else:
            self.scanner.page.add(Boundary("end", made("", token.text), role or kind.lower()))

    def _option(self) -> Text | None:
        return self.stream.optional() if self.stream.peek(_SAME_LINE_BRACKET) else None

    def _formula(self, token: SourceToken, name: str) -> None:
        kind = name.rstrip("*")
        if kind in INNER:
            opening = made(f"\\begin{{{name}}}", token.text, self.stream.last.text)
            formula = read_formula(self.expander, token, f"\\end{{{name}}}")
            text = join([opening, formula.text, made(f"\\end{{{name}}}", self.stream.last.text)], opening)
            self.scanner.add_formula(replace(formula, text=text))
            return
        if kind == "empheq":
            self.stream.optional()
        if kind in ("alignat", "xalignat", "IEEEeqnarray", "empheq"):
            self.stream.group()
        self.scanner.add_formula(read_formula(self.expander, token, f"\\end{{{name}}}", kind))

    def _role(self, name: str) -> str:
        """The name that a theorem-like environment prints, or nothing for any other."""
        if theorem := self.macros.get(f"theorem{{{name}}}"):
            printed = self.macros.get(theorem.body.strip(), theorem).body
            if words := _MARKUP.sub("", printed).strip(" .:").lower():
                return words
        kind = name.rstrip("*").lower()
        is_defined = f"begin{{{name}}}" in self.macros
        return ROLES.get(kind, "problem" if not is_defined and _A_COURSES_PROBLEM.fullmatch(kind) else "")

    def _begin_block(self, token: SourceToken, name: str, macro: Macro | None) -> None:
        if macro and macro.parameters:
            untitled = tuple(replace(parameter, text="") for parameter in macro.parameters)
            arguments = self.expander.arguments(replace(macro, parameters=untitled), token)
        else:
            option = self.stream.optional() if self._is_standard(name) else self._option()
            group = self.stream.group() if self.stream.peek(_SAME_LINE_BRACE) and not self._is_standard(name) else None
            arguments = [argument for argument in (option, group) if argument]
        texts = [argument for argument in arguments if _is_running_text(argument.value)]
        names = [argument for argument in arguments if not _is_running_text(argument.value)]
        spaced = [part for argument in names for part in (argument, made(" ", argument))]
        title = self.scanner.title(join(spaced, token.text), token)
        counter = self.macros.get(f"counter{{{name}}}", Macro("" if name.endswith("*") else name)).body
        role = self._role(name) or name.rstrip("*").lower()
        numbered = counter and role not in ("proof", "solution", "answer")
        number = str(self.expander.programming.step(counter)) if numbered else ""
        self.scanner.page.add(Boundary("begin", title, role, number))
        self._enter(token, name)
        if macro:  # how it draws itself does not matter, but what it defines does
            self.expander.define_from(macro.body, token)
        for text in reversed(texts):
            self.expander.push(text, token)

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
        if numbered:
            default = self._redefined_label(counter, default)
        self.lists.append(_List((numbered and _label_pattern(options)) or default, counter))

    def _redefined_label(self, counter: str, default: str) -> str:
        """As `\\theenumi` and `\\labelenumi` have it."""
        number = _COUNTER.search(self.macros.get(f"\\the{counter}", Macro("")).body) or _COUNTER.search(default)
        style = number[0] if number else ""
        custom = self.macros.get(f"\\label{counter}", Macro("")).body.replace(f"\\the{counter}", style)
        return custom if _COUNTER.search(custom) else _COUNTER.sub(lambda _: style, default)

    def item(self, token: SourceToken) -> None:
        given = self.stream.optional()
        label = self.scanner.title(given, token) if given and token.value == "\\item" else None
        if label is None:
            current = self.lists[-1] if self.lists else _List("", "")
            number = self.expander.programming.step(current.counter) if current.label else 0
            printed = _COUNTER.sub(lambda counter: numeral(number, counter[1]), current.label)
            label = made(_MARKUP.sub("", printed).strip(), token.text)
        self.scanner.page.add(Boundary("item", label, depth=max(1, len(self.lists))))

    def question(self, token: SourceToken) -> None:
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


def _is_running_text(argument: str) -> bool:
    """Whether an environment's argument is its text, or a part of it, and no mere title."""
    has_formula = OPENS_FORMULA.search(argument) and RELATION.search(argument)
    return bool(OPENS_DISPLAY.search(argument) or has_formula and _SENTENCE_END.search(argument))


def _label_pattern(options: str) -> str:
    """The label that enumitem's `label=(\\alph*)` or the short form `(a)` asks for."""
    if "=" in options or options.strip() in ("resume", "nosep", "noitemsep"):
        label = re.search(r"\blabel\s*=([^,]*)", options)
        return label[1] if label else ""
    return _SAMPLE.sub(lambda sample: f"\\{_STYLES[sample[0]]}*", options, count=1)
