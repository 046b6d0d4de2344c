"""The numbers that LaTeX would print: of sections, equations and captions, and for the references to them.

The pieces of a document are taken in order, each after the commands that stand before it in its source. A command only
says how the next piece is numbered, so one that is merely part of a definition counts nothing.
"""

from __future__ import annotations

import re
from collections import Counter, deque
from dataclasses import dataclass
from pathlib import PurePath

from ..reader.document import Boundary, Formula, Heading, Piece, Source
from ..reader.source.programming import numeral
from . import breaking
from .markup import GROUP, SourceMarkup

_SECTIONS = ("chapter", "section", "subsection", "subsubsection")
_BY_ROW = ("align", "alignat", "xalignat", "flalign", "eqnarray", "IEEEeqnarray", "gather")
_AS_A_WHOLE = ("equation", "multline", "dmath", "empheq")
_DISPLAY = rf"\\begin\s*\{{(?P<display>(?:{'|'.join((*_BY_ROW, *_AS_A_WHOLE))})\*?)\}}"
_COMMAND = re.compile(
    rf"{_DISPLAY}|\\(?P<section>(?:{'|'.join(_SECTIONS)})\b\s*\*?)|\\label\s*\{{(?P<label>[^{{}}#]*)\}}"
    r"|\\(?P<edge>begin|end)\s*\{(?P<environment>[^{}]*)\}"
    r"|\\setcounter\s*\{(?P<counter>\w+)\}\s*\{\s*(?P<value>-?\d{1,6})\s*\}|(?P<name>\\[A-Za-z@]+)|\\."
)
_LABEL = re.compile(r"\\label\s*\{([^{}]*)\}")
_TAG = re.compile(rf"\\(?:tag(\*?)|(eqno))\s*({GROUP}|\([^()]*\))")
_NO_NUMBER = re.compile(r"\\(?:nonumber|notag)(?![a-zA-Z])")
_COUNTER = re.compile(r"\\the([a-zA-Z]+)|\\(arabic|[aA]lph|[rR]oman)\s*\{(\w+)\}")
_REFERENCE = re.compile(r"\\(eqref|[cC]?ref|autoref|vref)\*?\s*\{([^{}]*)\}")
_MARKDOWN_REFERENCES = {"@": "cref", "\\@ref": "eqref", "{eq}": "eqref"}  # of Quarto, bookdown and MyST
_DEEPEST = 4  # macros within macros


@dataclass(eq=False)
class Target:
    """Something that has a number."""

    noun: str
    number: str
    bracketed: bool = False
    anchor: str = ""  # of its block, once that has one

    @property
    def shown(self) -> str:
        return f"({self.number})" if self.bracketed else self.number

    def cited_with(self, command: str) -> str:
        if command == "ref":
            return self.number
        return f"({self.number})" if command == "eqref" else f"{self.noun} {self.shown}"


class Numbering:
    def __init__(self, markup: SourceMarkup) -> None:
        self.markup, self.macros = markup, markup.document.macros
        self.labels: dict[str, Target] = {}
        self._targets: dict[tuple[int, int], Target] = {}  # by the piece's index, and the row's
        self._counters: Counter[str] = Counter()
        self._within = self._nesting()
        self._styles: dict[str, str] = {}
        self._commands: dict[tuple[str, int], deque[re.Match[str]]] = {}
        self._last: Target | None = None  # what a label would name
        self._section = self._display = self._float = self._caption = ""
        self._subequations: Target | None = None
        main = markup.document.sources.get((markup.document.path, 0))
        self._open: list[Source] = [main] if main else []  # each includes the next
        self._walk()

    def of(self, piece: int, row: int = 0) -> Target | None:
        return self._targets.get((piece, row))

    def in_formula(self, latex: str) -> str:
        """With numbers for its references."""

        def number(found: re.Match[str]) -> str:
            target = self.labels.get(found[2].strip())
            return f"\\text{{{target.cited_with(found[1])}}}" if target else found[0]

        return _REFERENCE.sub(number, latex)

    def command_behind(self, typed: str) -> str:
        """The kind of reference that this source makes, itself or through a macro. It is empty if it makes none."""
        if spelling := next((start for start in _MARKDOWN_REFERENCES if typed.startswith(start)), ""):
            return _MARKDOWN_REFERENCES[spelling]
        macro = self.macros.get(name[0]) if (name := re.match(r"\\[A-Za-z@]+", typed)) else None
        found = _REFERENCE.search(macro.body if macro else typed)
        return found[1] if found else ""

    def _nesting(self) -> dict[str, str]:
        """For each counter, the one that starts it again."""
        within = {"subsection": "section", "subsubsection": "subsection"}
        if any(self.markup.find(r"\\chapter\s*[{\[]")):
            within |= dict.fromkeys(("section", "equation", "table", "figure"), "chapter")
        for found in self.markup.find(r"\\(?:numberwithin|counterwithin)\s*\{(\w+)\}\s*\{(\w+)\}"):
            within[found[1]] = found[2]
        depths = [int(found[1]) for found in self.markup.find(r"\\setcounter\s*\{secnumdepth\}\s*\{(-?\d)\}")]
        self._counters["secnumdepth"] = depths[-1] if depths else 3
        return within

    def _walk(self) -> None:
        for index, piece in enumerate(self.markup.document.pieces):
            source = piece.text.source
            self._enter(source)
            start, end = piece.text.span()
            self._obey_until(source, start)
            self._number(index, piece)
            self._obey_until(source, end - 1)
        for source in reversed(self._open):
            self._obey_until(source, len(source.text))

    # Commands

    def _pending(self, source: Source) -> deque[re.Match[str]]:
        key = source.path, source.cell
        if key not in self._commands:
            text = self.markup.outside_formulas(source)
            self._commands[key] = deque(_COMMAND.finditer(text, max(0, text.find("\\begin{document}"))))
        return self._commands[key]

    def _obey_until(self, source: Source, offset: int) -> None:
        pending = self._pending(source)
        while pending and pending[0].start() <= offset:
            self._obey(pending.popleft())

    def _enter(self, source: Source) -> None:
        """Obey the rest of each file that ends before this one goes on, and all up to the command that includes it."""
        inclusion = rf"\\(?:input|include|subfile)\b[^}}\n]*\b{re.escape(PurePath(source.path).stem)}\b"
        while self._open and self._open[-1] != source:
            outer = self._open[-1]
            start = self._pending(outer)[0].start() if self._pending(outer) else len(outer.text)
            found = re.compile(inclusion).search(self.markup.outside_formulas(outer), start)
            if source not in self._open and (found or outer.path == self.markup.document.path != source.path):
                self._obey_until(outer, found.start() if found else -1)
                break
            self._obey_until(self._open.pop(), len(outer.text))
        if source not in self._open:
            self._open.append(source)

    def _obey(self, command: re.Match[str], depth: int = 0) -> None:
        macro = self.macros.get(command["name"] or f"{command['edge']}{{{command['environment']}}}")
        if macro and depth < _DEEPEST:
            for inner in list(_COMMAND.finditer(macro.body))[:20]:
                self._obey(inner, depth + 1)
        elif command["display"]:
            self._display = command["display"]
        elif command["section"]:
            self._section = command["section"].strip()
        elif command["label"] and self._last:
            self.labels.setdefault(command["label"].strip(), self._last)
        elif command["counter"]:
            self._counters[command["counter"]] = int(command["value"])
        elif command["environment"] == "subequations":
            self._subequations = self._step("equation") if command["edge"] == "begin" else None
            self._counters["subequation"] = 0
        elif command["environment"] in ("table", "table*", "longtable", "figure", "figure*", "wrapfigure"):
            kind = "table" if "table" in command["environment"] else "figure"
            self._float = kind if command["edge"] == "begin" else ""
        elif command["name"] == "\\caption":
            self._caption = self._float
        elif command["name"] == "\\appendix":
            top = "chapter" if "section" in self._within else "section"
            self._counters[top], self._styles[top] = 0, "Alph"

    # Pieces

    def _number(self, index: int, piece: Piece) -> None:
        target = None
        match piece:
            case Formula() if piece.display:
                self._number_rows(index, piece)
            case Heading():
                section, self._section = self._section, ""
                if section in _SECTIONS and _SECTIONS.index(section) <= self._counters["secnumdepth"]:
                    target = self._step(section)
            case Boundary("begin", _, name, number) if number:
                target = self._last = Target(name.capitalize(), number)
            case Boundary("item", label) if label.value.strip():
                target = self._last = Target("Item", label.value.strip().rstrip("."))
            case Boundary():
                pass
            case _ if self._caption:
                target, self._caption = self._step(self._caption), ""
        if target:
            self._targets[index, 0] = target

    def _number_rows(self, index: int, formula: Formula) -> None:
        latex = formula.text.value
        inner = re.match(rf"\s*{_DISPLAY}", latex)  # as in $$\begin{align}…
        opened = self._display if self._display.rstrip("*") == formula.environment else formula.environment
        environment = inner["display"] if inner else opened
        if not environment and not self.markup.is_latex and _LABEL.search(latex):
            environment = "equation"  # in Markdown, a label is what asks for a number
        rows = [row.span for row in breaking.rows(latex)]
        if environment.rstrip("*") in _BY_ROW and not re.match(r"\s*\\begin\s*\{(?:split|aligned|gathered)", latex):
            units = [(latex[start:end], at) for at, (start, end) in enumerate(rows)]
        else:
            units = [(latex, next((at for at, row in enumerate(rows) if _TAG.search(latex, *row)), len(rows) - 1))]
        for text, row in units:
            if target := self._tag(text) or self._equation(environment, text):
                self._targets[index, row] = target
                self.labels.update((label.strip(), target) for label in _LABEL.findall(text))
        # LaTeX numbers the empty row after a last line break too, so the numbers that follow skip one.
        end = formula.text.span()[1]
        following = formula.text.source.text[end : end + 200].lstrip()
        if environment in _BY_ROW and latex.rstrip().endswith("\\\\") and "intertext" not in following[:15]:
            self._equation(environment, "")

    def _tag(self, latex: str) -> Target | None:
        found = _TAG.search(latex)
        if not found:
            return None
        words = found[3][1:-1].strip("()") if found[2] else found[3][1:-1]
        return Target("Equation", self.markup.printed(words), bracketed=not found[1])

    def _equation(self, environment: str, latex: str) -> Target | None:
        if environment not in (*_BY_ROW, *_AS_A_WHOLE) or _NO_NUMBER.search(latex):
            return None
        if not self._subequations:
            last, target = self._last, self._step("equation")
            self._last = last  # a label after the display names what the display stands in
            return target
        self._counters["subequation"] += 1
        return Target("Equation", self._subequations.number + numeral(self._counters["subequation"], "alph"), True)

    # Counters

    def _step(self, counter: str) -> Target:
        self._counters[counter] += 1
        stepped = [counter]
        for outer in stepped:
            for inner in (inner for inner in self._within if self._within[inner] == outer and inner not in stepped):
                self._counters[inner] = 0
                stepped.append(inner)
        noun = "Section" if counter.endswith("section") else counter.capitalize()
        self._last = Target(noun, self._printed(counter), bracketed=counter == "equation")
        return self._last

    def _printed(self, counter: str, depth: int = 0) -> str:
        outer = f"\\the{self._within[counter]}." if counter in self._within else ""
        macro = self.macros.get(f"\\the{counter}") if counter not in self._styles else None
        form = macro.body if macro else f"{outer}\\{self._styles.get(counter, 'arabic')}{{{counter}}}"

        def value(found: re.Match[str]) -> str:
            if found[1] and depth < _DEEPEST:
                return self._printed(found[1], depth + 1)
            return numeral(self._value(found[3] or found[1]), found[2] or "arabic")

        return re.sub(r"\\[a-zA-Z@]+|[{}]", "", _COUNTER.sub(value, form)).strip()

    def _value(self, counter: str) -> int:
        """A template's own counter, such as the lecture's number, is set by macros. So the reader is asked for it."""
        if counter not in self._counters and counter not in _SECTIONS:
            main = self.markup.document.sources.get((self.markup.document.path, 0))
            body = self.markup.uncommented(main).partition("\\end{document}")[0] if main else ""
            found = re.search(r"\d{1,6}$", self.markup.printed(f"{body}\n\n=\\arabic{{{counter}}}"))
            self._counters[counter] = int(found[0]) if found else 0
        return self._counters[counter]


def without_tag(latex: str) -> str:
    return _TAG.sub("", latex)
