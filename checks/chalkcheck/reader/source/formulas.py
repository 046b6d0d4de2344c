"""Reading one math span to its end, or to where it must have ended if its closer was forgotten."""

from __future__ import annotations

import html
import re

from ...limits import MAX_DIGITS, MAX_NESTING
from ..document import Formula, Macro, MacroParameter, Text
from .dollars import is_stray, looks_like_prose
from .expansion import Expander, MacroError
from .splicing import join, made, stripped
from .stream import SourceToken
from .vocabulary import DISPLAYS, INNER, by_command

_COMMON = r"(?P<blank>\n[ \t]*(?=\n))|(?P<dollar>\$)|(?P<open>\{)|(?P<close>\})|[^\\%&${}\n]+|[\s\S]"
_LATEX_TOKEN = re.compile(r"(?P<command>\\(?:[A-Za-z@]+|.))|(?P<comment>%.*(?:\n(?![ \t]*\n))?)|" + _COMMON)
# People type `50%` and `a % b` here too, so a comment is known by its place or by the words in it.
_REST_OF_LINE = r"(?:(?!\\[\])]|\\end\b)[^$\n]){0,1000}+"
_MARKDOWN_COMMENT = (
    r"%+ *chalkcheck *:.*|(?:^|(?<=\\\\))[ \t]*%(?!%* *chalkcheck *:)[^$\n]*"
    rf"|(?<![0-9])(?<![0-9] )%{_REST_OF_LINE}$"
    rf"|(?<=\s)%(?=[^$\n]{{0,200}}?(?<![\\\w])[^\W\d_]{{3}}){_REST_OF_LINE}"
)
_BOOKDOWN_LABEL = re.compile(r"\(\\#([\w:/-]+)\)")
_LABEL_AFTER = re.compile(r"[ \t]*\{#(?P<quarto>[\w:.-]+)[^{}\n]*\}|[ \t]*\((?P<myst>[A-Za-z][\w:.-]+)\)[ \t]*$", re.M)
_MARKDOWN_TOKEN = re.compile(
    rf"(?P<comment>{_MARKDOWN_COMMENT})|(?P<heading>\n(?=#+ |```))|(?P<entity>&(?:lt|gt|amp|nbsp);)"
    r"|(?P<escaped>\\[_*]|\\\\\}|\\\\\{(?=[^$\n]{0,300}\\\\\}))"  # for GitHub, which eats one backslash
    r"|(?P<command>\\(?:[A-Za-z]+|.))|" + _COMMON,
    re.M,
)
_DOLLAR = re.compile(r"\$")
_WORDS = re.compile(r"\\(?:text(?!style|color)[a-z]*|[mhf]box|tag|emph|parbox)")
_NEVER_IN_MATH = re.compile(r"\\(?:\[|item|(?:sub)*section|paragraph|question|par)")
_BRACKET = re.compile(r"(?P<open>[(\[{]|\\left\\?\||\\l[vV]ert)|[)\]}]|\\right\\?\||\\r[vV]ert")
_LONG_NUMBER = re.compile(rf"(?<![0-9])[0-9]{{{MAX_DIGITS + 1}}}")
_BLOCK = re.compile(r"\s*(?:>|:::|<!--|#|```)")
_LOOK_AHEAD = 2000
_REQUIRED = MacroParameter()
_ARITY = by_command({"frac dfrac tfrac binom": 2, "sqrt hat widehat bar overline tilde widetilde vec": 1})
_UNBRACED = re.compile(r"\s*(?:\{[^{}]*\}|[^{}\\$])?\s*(\\[A-Za-z]+)")
_WRAPPERS = {
    "\\ensuremath": Macro("#1", (_REQUIRED,)),
    "\\mathchoice": Macro("#1", (_REQUIRED,) * 4),
    "\\textcolor": Macro("{#3}", (MacroParameter("optional"), _REQUIRED, _REQUIRED)),
    "\\color": Macro("", (MacroParameter("optional"), _REQUIRED)),
    "\\footnote": Macro("\\quad\\text{(#2)}", (MacroParameter("optional"), _REQUIRED)),
    **dict.fromkeys(["\\qedhere", "\\footnotemark"], Macro("")),
}


def read_formula(expander: Expander, opener: SourceToken, closer: str, environment: str = "") -> Formula:
    """Read on from `opener`. An empty `closer` stands for the end of the stream."""
    expander.in_math = True
    expander.scopes.open("$", limits=expander.stream.latex)  # MathJax lets a definition outlast its formula
    try:
        return _Span(expander, opener, closer).read(environment)
    finally:
        expander.in_math = False
        expander.scopes.close("$")


class _Span:
    def __init__(self, expander: Expander, opener: SourceToken, closer: str) -> None:
        self.expander = expander
        self.stream = expander.stream
        self.opener = opener
        self.closer = closer
        self.parts: list[Text] = []
        self.run: tuple[SourceToken, int] | None = (
            None  # tokens that follow each other: the first, and the last one's end
        )
        self.problem = ""
        self.groups: list[bool] = []  # for each open brace, whether words stand in it
        self.words_follow = False
        self.inner: list[str] = []  # open environments

    def read(self, environment: str) -> Formula:
        if not self._read_to_end():
            self.problem = f"this formula is never closed: {self.closer} is missing"
        elif self.groups:
            self._fail("a { is never closed")
        self._flush()
        text = stripped(join(self.parts, self.opener.text))
        if not self.stream.latex and text.value:
            text = self._labelled(text)
        if self.problem and not text.value:
            text = self.opener.text
        display = self.closer not in ("$", "\\)", "\\end{math}", "")
        return Formula(text, display, environment, _beyond_limits(text.value) or self.problem)

    def _labelled(self, text: Text) -> Text:
        """With the label of bookdown, Quarto or MyST written as LaTeX's."""
        if label := _BOOKDOWN_LABEL.search(text.value):
            name, parts = label[1], [text.slice(0, label.start()), text.slice(label.end(), len(text.value))]
        elif self.closer == "$$" and (label := self.stream.peek(_LABEL_AFTER)):
            self.stream.take(_LABEL_AFTER)
            name, parts = label["quarto"] or label["myst"], [text, text.slice(len(text.value), len(text.value))]
        else:
            return text
        before = stripped(parts[0])
        end = before.slice(len(before.value), len(before.value))
        return join([before, made(f" \\label{{{name}}}", end), parts[1]], text)

    def _fail(self, problem: str) -> None:
        self.problem = self.problem or problem

    def _keep(self, token: SourceToken) -> None:
        if self.run and self.run[0].frame is token.frame and self.run[1] == token.start:
            self.run = self.run[0], token.end
        else:
            self._flush()
            self.run = token, token.end

    def _flush(self) -> None:
        if self.run:
            first, end = self.run
            self.parts.append(first.frame.text.slice(first.start, end))
            self.run = None

    def _add(self, text: Text) -> None:
        self._flush()
        self.parts.append(text)

    def _read_to_end(self) -> bool:
        """Whether the closer was found."""
        pattern = _LATEX_TOKEN if self.stream.latex else _MARKDOWN_TOKEN
        while True:
            try:
                if not (token := self.expander.next(pattern)):
                    return not self.closer
                closed = self._take(token)
            except MacroError as error:
                self._fail(str(error))
                self._add(made("?", self.stream.last.text))
                continue
            if closed is not None:
                return closed

    def _take(self, token: SourceToken) -> bool | None:
        """None while the formula goes on; at its end, whether that was its closer."""
        match token.kind:
            case "command":
                return self._command(token)
            case "dollar" if not self._in_words(token):
                return self._dollar(token)
            case "blank" | "heading" if self.closer and (token.kind == "heading" or not self._goes_on(token)):
                return self._stop_before(token)
            case "comment":
                self.expander.notice_comment(token.text, token)
                return None
            case "entity":
                self._add(made(html.unescape(token.value).replace("\xa0", " "), token.text))
                return None
            case "escaped" if not any(self.groups):
                self._add(token.frame.text.slice(token.start + 1, token.end))
                return None
            case "open":
                self.groups.append(self.words_follow or self.groups[-1:] == [True])
                self.words_follow = False
                self.expander.scopes.open("{", limits=self.stream.latex)
            case "close" if self.groups:
                self.groups.pop()
                self.expander.scopes.close("{")
            case "close":
                self._fail("a } closes nothing")
        self._keep(token)
        return None

    def _stop_before(self, token: SourceToken) -> bool:
        self.stream.put_back(token)
        return False

    def _in_words(self, dollar: SourceToken) -> bool:
        """Whether this dollar belongs to a formula within `\\text{…}`, whose brace does get closed."""
        if not self.groups or not self.groups[-1]:
            return False
        ahead = dollar.frame.text.value[dollar.end : dollar.end + _LOOK_AHEAD].partition("\n\n")[0]
        depth = 0
        for brace in re.findall(r"\\.|[{}]", ahead):
            depth += (brace == "{") - (brace == "}")
            if depth < 0:
                return True
        return False

    def _dollar(self, token: SourceToken) -> bool:
        if self.closer == "$" or (self.closer == "$$" and self.stream.take(_DOLLAR)):
            return True
        if self.stream.peek(_DOLLAR) or not is_stray(token, latex=self.stream.latex):
            self.stream.put_back(token)  # it opens the next formula
        return False

    def _goes_on(self, blank: SourceToken) -> bool:
        """A blank line ends a formula, unless only more mathematics stands between it and the closer."""
        ahead = blank.frame.text.value[blank.end : blank.end + _LOOK_AHEAD]
        between, closer, after = ahead.partition(self.closer)
        if not closer or self.closer == "$" or "\\[" in between.replace("\\\\", "") or looks_like_prose(between):
            return False
        before = self._so_far()
        if self.closer == "$$" and (looks_like_prose(before) or not before and _BLOCK.match(between)):
            return False  # this $$ was meant to close a formula
        return self.closer != "$$" or bool(between.strip()) or not after.partition("\n")[0].strip()

    def _command(self, token: SourceToken) -> bool | None:
        name = token.value
        self.words_follow = bool(_WORDS.fullmatch(name))
        if name == self.closer:
            return True
        if name in ("\\begin", "\\end"):
            return self._environment(token)
        if _NEVER_IN_MATH.fullmatch(name) and self.closer and not any(self.groups):
            return self._stop_before(token)
        if name in _WRAPPERS:
            self.expander.call(_WRAPPERS[name], token)
        elif name in ("\\intertext", "\\shortintertext") and self.closer.startswith("\\end"):
            reopen = self.closer.replace("\\end", "\\begin")
            self.expander.call(Macro(f"{self.closer} #1 {reopen}", (_REQUIRED,)), token)
        else:
            self._keep(token)
            if name in _ARITY:
                self._brace_arguments(token)
        return None

    def _brace_arguments(self, token: SourceToken) -> None:
        """In `\\frac1\\x`, all of the macro's body is the denominator."""
        unbraced = self.stream.peek(_UNBRACED)
        macro = self.expander.macros.get(unbraced[1]) if unbraced else None
        if macro and not macro.parameters and self.stream.upcoming() != "[":
            count = _ARITY[token.value]
            self.expander.call(Macro("{#1}{#2}"[: 4 * count], (_REQUIRED,) * count), token)

    def _environment(self, token: SourceToken) -> bool | None:
        argument = self.stream.group()
        name = argument.value.strip() if argument else ""
        edge = f"{token.value}{{{name}}}"
        if edge == self.closer and name not in self.inner:
            return True
        if (macro := self.expander.macros.get(edge[1:])) and name.rstrip("*") not in DISPLAYS | INNER:
            if token.value == "\\begin":
                self.expander.scopes.open(name)
                self.expander.call(macro, token)
            else:
                self.expander.end_environment(name, macro, token)
            return None
        if token.value == "\\begin":
            if name.rstrip("*") in DISPLAYS and self.stream.latex and self.closer != "$$" and self._so_far():
                return self._stop_before(token)
            self.inner.append(name)
        elif self.inner and name == self.inner[-1]:
            self.inner.pop()
        elif name.rstrip("*") in DISPLAYS and self.closer.startswith("\\end"):
            if name.rstrip("*") not in self.closer:
                self._fail(f"{edge} stands where {self.closer} should")
            return True
        elif self.closer and name not in INNER:
            return self._stop_before(token)
        self._add(made(edge, token.text, self.stream.last.text))
        return None

    def _so_far(self) -> str:
        self._flush()
        return "".join(part.value for part in self.parts[-100:]).strip()


def _beyond_limits(formula: str) -> str:
    if len(formula) <= MAX_NESTING:
        return ""
    depth = 0
    for bracket in _BRACKET.finditer(formula):
        depth += 1 if bracket["open"] else -1
        if depth > MAX_NESTING:
            return f"brackets are nested more than {MAX_NESTING} deep"
    return f"a number has more than {MAX_DIGITS:,} digits" if _LONG_NUMBER.search(formula) else ""
