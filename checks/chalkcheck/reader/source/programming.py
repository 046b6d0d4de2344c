"""As much of TeX's programming as homework templates use: conditionals, counters and computed names."""

from __future__ import annotations

import operator
import re
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from ..document import Macro
from .definitions import NO_VALUE
from .hidden import OPENS_FORMULA
from .splicing import made
from .stream import SourceToken
from .vocabulary import commands

if TYPE_CHECKING:
    from .expansion import Expander

TRUE, FALSE = "\\BooleanTrue", "\\BooleanFalse"

_SKIPPED = re.compile(r"(?P<command>\\(?:[A-Za-z@]+|.))|%.*|[^\\%]+|.")
_NUMBER = r"\s*(-?[0-9]{1,9}|\\value\{\w+\}|\\[A-Za-z@]+)\s*"
_COMPARISON = re.compile(f"{_NUMBER}([<=>]){_NUMBER}")
_RELATIONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_EQUAL = re.compile(r"\\equal\s*\{(.*?)\}\s*\{(.*)\}", re.S)
_UNARY = re.compile(r"\\(isempty|boolean|isundefined)\s*\{(.*)\}", re.S)
_UNEVALUATED = commands("ifdim ifodd ifcase ifcat ifvmode ifhmode ifinner ifvoid ifeof ifpdf ifcsname")
_ROMAN = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]


def numeral(number: int, style: str) -> str:
    """A counter's value in one of LaTeX's styles: arabic, alph, Alph, roman or Roman."""
    if style.lower() == "alph" and 0 < number <= 26:
        text = chr(ord("a") + number - 1)
    elif style.lower() == "roman" and 0 < number < 40:
        text = "x" * (number // 10) + _ROMAN[number % 10]
    else:
        text = str(number)
    return text.upper() if style[0].isupper() else text


class Programming:
    def __init__(self, expander: Expander) -> None:
        self.expander = expander
        self.stream = stream = expander.stream
        self.macros = expander.macros
        self.counters: Counter[str] = Counter()
        self.flags: dict[str, bool] = {}
        self._guessed = False  # whether the latest test was beyond this reader
        self._guesses: list[bool] = []  # the same, for each conditional that is open
        self.tests: dict[str, Callable[[], bool]] = {
            "\\iftrue": lambda: True,
            "\\iffalse": lambda: False,
            "\\ifmmode": lambda: expander.in_math,
            "\\ifdefined": lambda: stream.word() in self.macros,
            "\\ifx": lambda: self._meaning() == self._meaning(),
            "\\if": self._same_characters,
            "\\ifnum": lambda: self._compare(token.value) if (token := stream.take(_COMPARISON)) else self._guess(),
        } | dict.fromkeys(_UNEVALUATED, self._guess)
        choices: dict[str, Callable[[], bool]] = {
            "ifthenelse": lambda: self._holds(stream.word()),
            "ifstrempty": lambda: not stream.word(),
            "ifblank": lambda: not stream.word(),
            "ifstrequal": lambda: stream.word() == stream.word(),
            "iftoggle": lambda: self.flags.get(stream.word(), False),
            "@ifundefined": lambda: "\\" + stream.word() not in self.macros,
        }
        self.commands: dict[str, Callable[[SourceToken], object]] = {
            **dict.fromkeys(self.tests, self._conditional),
            **{"\\" + name: partial(self._choose, test, "TF") for name, test in choices.items()},
            "\\@ifstar": partial(self._look_ahead, lambda: stream.accept("*")),
            "\\@ifnextchar": self._if_next_character,
            "\\else": self._else,
            "\\fi": lambda _: self._end_conditional(),
            "\\newif": lambda _: self._new_flag(stream.word().removeprefix("\\if")),
            "\\setboolean": lambda _: self._set_flag(stream.word(), stream.word() == "true"),
            "\\toggletrue": lambda _: self._set_flag(stream.word(), True),
            "\\togglefalse": lambda _: self._set_flag(stream.word(), False),
            "\\begingroup": self._begin_group,
            "\\endgroup": lambda _: expander.scopes.close("\\begingroup"),
            "\\require": lambda token: expander.use_package(stream.word(), token),  # MathJax's \usepackage
            "\\csname": self._computed_name,
            "\\expandafter": self._expand_after,
            "\\newcounter": lambda _: self._new_counter(stream.word()),
            "\\setcounter": lambda _: self._set_counter(stream.word(), self._number(stream.word())),
            "\\addtocounter": lambda _: self.step(stream.word(), self._number(stream.word())),
            "\\stepcounter": lambda _: self.step(stream.word()),
            "\\refstepcounter": lambda _: self.step(stream.word()),
            **{"\\" + style: self._print_counter for style in ("arabic", "alph", "Alph", "roman", "Roman")},
        }
        for branches in ("TF", "T", "F"):
            for name, test in {
                "IfNoValue": lambda: stream.word() == NO_VALUE,
                "IfValue": lambda: stream.word() != NO_VALUE,
                "IfBoolean": lambda: stream.word() == TRUE,
            }.items():
                self.commands[f"\\{name}{branches}"] = partial(self._choose, test, branches)

    # Conditionals of the form \if… \else … \fi

    def _conditional(self, token: SourceToken) -> None:
        self._guessed = False
        if self.tests[token.value]() or self._skip_branch(token, ("\\else", "\\fi")) == "\\else":
            self._guesses.append(self._guessed)

    def _guess(self) -> bool:
        self._guessed = True
        return True

    def _end_conditional(self) -> bool:
        """Whether its branch was a guess. One that is not known at all was never opened."""
        return self._guesses.pop() if self._guesses else True

    def _else(self, token: SourceToken) -> None:
        guessed = self._end_conditional()
        if self._skip_branch(token, ("\\fi",)) and guessed:
            self._report_guess(token.frame.text.value[token.end : token.frame.at], token)

    def _report_guess(self, skipped: str, token: SourceToken) -> None:
        if OPENS_FORMULA.search(skipped):
            self.expander.report(token, "it is not known which branch LaTeX takes here, and only the first is read")

    def _skip_branch(self, opener: SourceToken, stops: tuple[str, ...]) -> str:
        """Returns the stop that was met, if any."""
        depth = 0
        while token := self.stream.take(_SKIPPED) or self.stream.single():
            name = macro.body if (macro := self.macros.get(token.value)) and macro.final else token.value
            if depth == 0 and name in stops:
                return name
            depth += (name in self.tests or name.startswith("\\if@")) - (name == "\\fi")
            if token.frame.is_file and token.end == len(token.frame.text.value):
                break
        self.stream.last = opener
        self.expander.report(opener, f"{opener.value} has no \\fi, so the rest of the text is not read")
        return ""

    def _meaning(self) -> Macro | str:
        name = self.stream.word()
        if name in self.macros:
            return self.macros[name]
        if name in ("\\empty", "\\@empty"):
            return Macro("")
        return "" if re.fullmatch(r"\\[A-Za-z@]{2,}", name) and name != "\\relax" else name  # all undefined are alike

    def _same_characters(self) -> bool:
        """Mostly met as the test for an empty argument, `\\if\\relax\\detokenize{#1}\\relax`."""
        first, second = self.stream.word(), self.stream.word()
        if second == "\\detokenize":
            second = self.stream.word() or self.stream.word()
        return self._value(first) == self._value(second)

    def _new_flag(self, name: str) -> None:
        self.tests[f"\\if{name}"] = lambda: self.flags.get(name, False)
        self.commands[f"\\if{name}"] = self._conditional
        self.commands[f"\\{name}true"] = lambda _: self._set_flag(name, True)
        self.commands[f"\\{name}false"] = lambda _: self._set_flag(name, False)

    def _set_flag(self, name: str, value: bool) -> None:
        self.flags[name] = value

    # Conditionals whose branches are arguments

    def _choose(self, test: Callable[[], bool], branches: str, token: SourceToken) -> None:
        self._guessed = False
        wanted = "T" if test() else "F"
        arguments = {branch: self.stream.argument() for branch in branches}
        if self._guessed and (other := arguments.get("F")):
            self._report_guess(other.value, token)
        if chosen := arguments.get(wanted):
            self.expander.push(chosen, token)

    def _look_ahead(self, test: Callable[[], bool], token: SourceToken) -> None:
        yes, no = self.stream.argument(), self.stream.argument()
        if chosen := yes if test() else no:
            self.expander.push(chosen, token)

    def _if_next_character(self, token: SourceToken) -> None:
        character = self.stream.word().replace("\\bgroup", "{")
        self._look_ahead(lambda: self.stream.upcoming() == character, token)

    def _holds(self, test: str) -> bool:
        if match := _EQUAL.fullmatch(test):
            return self._value(match[1]) == self._value(match[2])
        if match := _UNARY.fullmatch(test):
            name = match[2].strip()
            answers = {"isempty": not name, "boolean": self.flags.get(name, False)}
            return answers.get(match[1], name not in self.macros)
        return self._compare(test)

    def _value(self, text: str) -> str:
        return self.macros[text].body if text in self.macros else text

    def _compare(self, test: str) -> bool:
        match = _COMPARISON.fullmatch(test)
        if not match:
            return self._guess()
        return bool(_RELATIONS[match[2]](self._number(match[1]), self._number(match[3])))

    def _begin_group(self, token: SourceToken) -> None:
        if_unclosed = None if self.expander.in_math else self.expander.if_unclosed(token, token.value)
        self.expander.scopes.open(token.value, if_unclosed)

    # Computed names

    def _computed_name(self, token: SourceToken) -> None:
        if name := self.stream.until("\\endcsname"):
            self.expander.push(made("\\" + self._value(name.value.strip()), token.text), token)

    def _expand_after(self, token: SourceToken) -> None:
        held = []
        following: SourceToken | None = token
        while following and following.value == "\\expandafter":
            self.stream.skip_spaces()
            held.append(self.stream.single())
            self.stream.skip_spaces()
            following = self.stream.single()
        if following and not self.expander.expand(following):
            self.stream.put_back(following)
        for first in filter(None, reversed(held)):
            self.stream.push(first.text, first.frame.calls)

    # Counters

    def step(self, counter: str, amount: int = 1) -> int:
        self.counters[counter] += amount
        return self.counters[counter]

    def _new_counter(self, name: str) -> None:
        self.stream.optional()
        self.macros[f"\\the{name}"] = Macro(f"\\arabic{{{name}}}")

    def _set_counter(self, name: str, value: int) -> None:
        self.counters[name] = value

    def _number(self, text: str) -> int:
        text = self._value(text).strip()
        if re.fullmatch("-?[0-9]{1,9}", text):
            return int(text)
        return self.counters[text.removeprefix("\\value{").removesuffix("}")]

    def _print_counter(self, token: SourceToken) -> None:
        printed = numeral(self.counters[self.stream.word()], token.value[1:])
        self.expander.push(made(printed, token.text, self.stream.last.text), token)
