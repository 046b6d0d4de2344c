"""Markdown's fenced blocks: code, displays, and the environments of pandoc, Quarto, bookdown, MyST and Obsidian."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from ..document import Boundary, Text
from .hidden import OPENS_FORMULA
from .splicing import join, made, stripped
from .stream import SourceToken
from .vocabulary import ROLES, names

if TYPE_CHECKING:
    from .markdown import MarkdownScanner

_FENCE = re.compile(r"\s*(?P<marks>`+|~+|:+)\s*(?P<rest>.*?)[\s:]*\Z")
_DIRECTIVE = re.compile(r"\{(?P<name>=?[A-Za-z][\w:-]*)(?P<options>[^{}]*)\}[ \t]*(?P<argument>.*)")
_CLASS = re.compile(r"(?:^|[\s{])[.#]?([A-Za-z]+)(?![A-Za-z]*=)")
_TITLE = re.compile(r"""\b(?:name|title)\s*=\s*(["'])(?P<title>.*?)\1""")
_CHILD = re.compile(r"""\bchild\s*=\s*(["'])(?P<file>.*?)\1""")
_OPTIONS = re.compile(r"(?:\n[ \t]*:[\w-]+:.*)+|\n[ \t]*---\n(?:.*\n){1,30}?[ \t]*---")
_ROW = re.compile(r"\S(?:.|\n(?![ \t]*\n))*")
_DELIMITED = re.compile(r"\s*(?:\$|\\\[)")
_HIDDEN = re.compile(r"\{? *\.?(?:content-)?hidden *\}?")
_QUARTO = {"prp": "proposition", "cnj": "conjecture", "def": "definition", "exm": "example", "exr": "exercise"}
# Directives whose content is running text. So is that of every `prf:` directive but the algorithm.
_PROSE = names(
    "note tip hint important attention caution warning danger error seealso admonition dropdown toggle margin sidebar"
    " aside topic epigraph card grid grid-item grid-item-card tab-set tab-item div container only block block2"
    " conjecture hypothesis =latex =tex"
)
_CODE = names(
    "r python julia bash sh sql ojs js css cpp rcpp stan octave matlab dot mermaid graphviz tikz code code-block"
    " code-cell sourcecode literalinclude jupyter-execute image figure prf:algorithm =html"
)
_PLAIN_CALLOUTS = names("note info tip hint important abstract summary")


class _Open(NamedTuple):
    marks: str
    name: str  # empty if it only wraps its text


class Containers:
    def __init__(self, scanner: MarkdownScanner) -> None:
        self.scanner = scanner
        self.stream = scanner.stream
        self.scopes = scanner.expander.scopes
        self._open: list[_Open] = []

    def fence(self, token: SourceToken) -> None:
        fence = _FENCE.match(token.value)
        assert fence
        marks, rest = fence["marks"], fence["rest"]
        if not rest and self._closes(marks):
            self._end(token)
        elif directive := _DIRECTIVE.fullmatch(token.value, *fence.span("rest")):
            self._directive(token, marks, directive)
        elif rest.lower() == "math":
            self._display(token, marks)
        elif marks[0] != ":":
            self._code(token, marks)
        elif _HIDDEN.fullmatch(rest):
            if block := self._block(token, marks):
                self.scanner.expander.define_from(block.value, token)
        elif rest:
            self._division(token, marks, rest)

    def _closes(self, marks: str) -> bool:
        opening = self._open[-1].marks if self._open else "?"
        return marks.startswith(opening) or marks[0] == opening[0] == ":"

    def _directive(self, token: SourceToken, marks: str, directive: re.Match[str]) -> None:
        name = directive["name"].lower()
        role = name.removeprefix("prf:")
        argument = token.text.slice(*directive.span("argument"))
        self.stream.take(_OPTIONS)
        if name == "math":
            self.scanner.formula_of(argument, token, display=True)
            self._display(token, marks)
        elif name == "include" or _CHILD.search(directive["options"]):
            self._block(token, marks)
            child = _CHILD.search(directive["options"])
            self.scanner.inclusion.include(child["file"] if child else argument.value, ("",), token)
        elif name in _CODE:
            self._code(token, marks)
        elif role in ROLES or name in _PROSE or name.startswith("prf:") or marks[0] == ":":
            title = argument if argument.value and role not in ("solution", "only") else _title(token)
            self._begin(token, marks, "" if name.startswith("=") else ROLES.get(role, role), title)
        elif (block := self._code(token, marks)) and OPENS_FORMULA.search(block.value):
            self.scanner.report(token, f"the directive {name} is not known, so the formulas in it are not read")

    def _division(self, token: SourceToken, marks: str, attributes: str) -> None:
        """`::: theorem`, `::: {.theorem}` or `::: {#thm-name}`."""
        classes = [_QUARTO.get(name, name) for name in _CLASS.findall(_TITLE.sub("", attributes).lower())]
        roles = [ROLES[name] for name in classes if name in ROLES]
        self._begin(token, marks, [*roles, *classes, ""][0], _title(token))

    def _begin(self, token: SourceToken, marks: str, name: str, title: Text) -> None:
        self._open.append(_Open(marks, name))
        if name:
            self.scanner.page.add(Boundary("begin", self.scanner.title(title, token), name))
        # MathJax, which typesets these files, lets a definition outlast any block.
        self.scopes.open(marks, self.scanner.if_unclosed(token, f"this {marks} block"), limits=False)

    def _end(self, token: SourceToken) -> None:
        marks, name = self._open.pop()
        self.scopes.close(marks)
        if name:
            self.scanner.page.add(Boundary("end", made("", token.text), name))

    def _block(self, token: SourceToken, marks: str) -> Text | None:
        closer = re.compile(rf"^[ \t]*{marks}+[ \t]*$", re.M)
        opener = re.compile(rf"^[ \t]*{marks}+[ \t]*[{{\w]", re.M)
        return self.scanner.skip_to(closer, opener, token, "this code fence")

    def _code(self, token: SourceToken, marks: str) -> Text | None:
        self.scanner.page.end_paragraph(token.text)
        block = self._block(token, marks)
        self.scanner.leave_out("code", token, block=True)
        return block

    def _display(self, token: SourceToken, marks: str) -> None:
        if not (block := self._block(token, marks)):
            return
        if _DELIMITED.match(block.value):
            self.scanner.expander.push(block, token)
            return
        # MyST sets apart the equations that a blank line separates.
        rows = [row.span() for row in _ROW.finditer(block.value)] if "\\begin" not in block.value else []
        for row in [block.slice(*span) for span in rows] or [block]:
            self.scanner.formula_of(stripped(row), token, display=True)

    def callout(self, kind: str, body: Text, token: SourceToken) -> Text:
        """`> [!theorem]`. The text to read, which opens and closes an environment if the kind names one."""
        if kind in ROLES and kind != "question":
            end = made(f"\n\\end{{{kind}}}\n", body.slice(len(body.value), len(body.value)))
            return join([made(f"\\begin{{{kind}}}\n", token.text), body, end], body)
        if kind not in _PLAIN_CALLOUTS:
            self.scanner.leave_out(kind, token)
        return body


def _title(token: SourceToken) -> Text:
    title = _TITLE.search(token.value)
    return token.text.slice(*title.span("title")) if title else made("", token.text)
