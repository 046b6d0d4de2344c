"""LaTeX's running text: words, headings, included files, and the openers of formulas."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Literal

from ..document import Formula, Heading, Macro, MacroParameter, Piece, Source, Text
from . import vocabulary
from .dollars import is_stray
from .environments import Environments
from .expansion import Expander, MacroError
from .files import Folder
from .formulas import read_formula
from .hidden import OPENS_DISPLAY, OPENS_FORMULA, RELATION, is_bare_formula
from .inclusion import Inclusion
from .page import Page
from .splicing import made, stripped
from .steering import Steering
from .stream import PARAGRAPH_BREAK, SourceToken

_BEGIN_DOCUMENT = re.compile(r"^[^%\n]*(\\begin\s*\{document\})", re.M)
_ADDRESS = re.compile(r"\{[^{}\n]*\}")  # in which % starts no comment
_DOLLAR = re.compile(r"\$")
_SAME_LINE_BRACE = re.compile(r"[ \t]*\{")
_UP_TO_PARTNER = re.compile(r"(?:[^\n]|\n(?![ \t]*\n)){1,2000}?\\e(?!ps|ta\b|ll|xp|xists|qu|mp|qref|nd\b)[a-z]+")
_UNIT = r"[-+]?\s*(?:[0-9.]+\s*(?:true)?(?:pt|em|ex|in|cm|mm|bp|pc|fil+)|[0-9.]*\\(?:labelsep|\w+skip|\w+width))"
_LENGTH = re.compile(rf"\s*=?\s*{_UNIT}(?:\s*(?:plus|minus)\s*{_UNIT})*")
_LINE_BREAK_OPTIONS = re.compile(rf"\*?(?:\s*\[\s*{_UNIT}\s*\])?(?:[ \t]*\n(?![ \t]*\n))?")
_ANOTHER_BREAK = re.compile(r"[ \t]*\\(?:\\|newline)")
_VERBATIM = re.compile(r"\*?(?:\[[^\]\n]{0,200}\])?(?:\{[^}\n]{0,500}\}|(.).{0,500}?\1)")
_LABEL_FOLLOWS = re.compile(r"[\s{]*[A-Z0-9(]")
_UNFINISHED_FORMULA = re.compile(r"(?:(?!\.\s|\\\[|\\(?:begin|end|item|section)\b)[^$\n]){0,500}")
_FOOTNOTE = Macro(" (#2)", (MacroParameter("optional"), MacroParameter()))
_POINTS = Macro("(#1 points)", (MacroParameter(),))
_ARGUMENT = Macro("#1", (MacroParameter(),))
_FIRST_OF_TWO = Macro("#1", (MacroParameter(), MacroParameter()))
_CAPTION = Macro("\\par #2\\par ", (MacroParameter("optional"), MacroParameter()))
_DEEPEST_TITLE = 4  # they are read by recursion, which must end long before Python's stack does
_LONGEST_QUOTE = 80
_REPLACED = {"~": " ", "&": " ", "``": "“", "''": "”", "□": "∎", "■": "∎"}


class LatexScanner:
    pattern = re.compile(
        r"(?P<command>\\(?:[A-Za-z@]+|[\s\S]))|(?P<comment>%.*(?:\n(?![ \t]*\n)[ \t]*)?)|(?P<blank>\n[ \t]*(?=\n))"
        r"|(?P<dollar>\$)|(?P<brace>[{}])|(?P<special>[~&□■]|``|'')|(?P<words>[^\\%${}~&□■`'\n]+|[\s\S])"
    )

    def __init__(self, expander: Expander, folder: Folder) -> None:
        self.expander = expander
        self.stream = expander.stream
        self.folder = folder
        self.page = Page()
        self.scopes = expander.scopes
        self.inclusion = Inclusion(self)
        self.steering = Steering(self)
        expander.notice_comment = self.steering.notice
        expander.report, expander.if_unclosed = self.report, self.if_unclosed
        self._definitions_only = 0  # files being read for their macros, one within the other
        self._formulas_passed = 0  # that stood in such files
        self._titles = 0  # being read, one within the other
        self._body: Page | None = None  # set aside while a preamble is read
        self._awaited: Text  # the \begin{document} that should end that preamble
        self._preamble_depth = 0
        environments = Environments(self)
        self.handlers: dict[str, Callable[[SourceToken], object]] = {
            "command": self._command,
            "comment": lambda token: self.steering.notice(token.text, token),
            "brace": self.brace,
            "blank": self._end_paragraph,
            "dollar": self._dollar,
            "special": lambda token: self.print(_REPLACED[token.value], token),
            "words": lambda token: self.page.write(token.text),
        }
        self.commands: dict[str, Callable[[SourceToken], object]] = {
            **dict.fromkeys(vocabulary.LOOKS, lambda _: None),
            **dict.fromkeys(vocabulary.DISCARDED, self._discard),
            **dict.fromkeys(vocabulary.UNREAD, self._unread),
            **dict.fromkeys(vocabulary.PRINTED, lambda token: self.print(vocabulary.PRINTED[token.value], token)),
            **dict.fromkeys(vocabulary.ACCENTS, self._accent),
            **dict.fromkeys(vocabulary.HEADING_LEVELS, self._heading),
            **dict.fromkeys(vocabulary.PARAGRAPH_ENDS, self._end_paragraph),
            **dict.fromkeys(vocabulary.REFERENCES, lambda token: self._reference("({})", token)),
            **dict.fromkeys(vocabulary.CITATIONS, lambda token: self._reference("[{}]", token)),
            **dict.fromkeys(vocabulary.INCLUDES, self.inclusion.input),
            **dict.fromkeys(vocabulary.PACKAGES, self.inclusion.packages),
            **dict.fromkeys(vocabulary.BOLD, self.bold),
            **dict.fromkeys(vocabulary.LENGTHS, self._length),
            **dict.fromkeys(vocabulary.MATHEMATICAL, self.handlers["words"]),
            **dict.fromkeys(["\\item", "\\part", "\\subpart"], environments.item),
            **dict.fromkeys(["\\question", "\\titledquestion", "\\problem", "\\exercise"], environments.question),
            **dict.fromkeys(["\\verb", "\\lstinline"], self._verbatim),
            **dict.fromkeys(vocabulary.IMPORTS, self.inclusion.input_from),
            **dict.fromkeys(["\\IfFileExists", "\\InputIfFileExists"], self.inclusion.if_exists),
            **dict.fromkeys(["\\bgroup", "\\egroup"], self.brace),
            **dict.fromkeys(["\\]", "\\)"], self.stray_closer),
            "\\AtBeginDocument": lambda token: expander.call(_ARGUMENT, token),
            "\\begin": environments.begin,
            "\\end": environments.end,
            "\\endinput": self.end_file,
            "\\[": lambda token: self.formula(token, "\\]"),
            "\\(": lambda token: self.formula(token, "\\)"),
            "\\\\": self._line_break,
            "\\newline": self._line_break,
            "\\points": lambda token: expander.call(_POINTS, token),
            **dict.fromkeys(["\\ensuremath", "\\boxed"], self._ensure_math),
            **dict.fromkeys(["\\footnote", "\\footnotetext"], lambda token: expander.call(_FOOTNOTE, token)),
            "\\caption": lambda token: expander.call(_CAPTION, token),
            "\\texorpdfstring": lambda token: expander.call(_FIRST_OF_TWO, token),
        }

    def scan(self, source: Source) -> None:
        text = self.inclusion.register(source)
        self.begin_file(text, ())
        self._run()
        if self._body is not None:
            self._end_preamble()
            problem = "LaTeX never reaches this \\begin{document}, so the text around it is not read"
            self.page.add(Formula(self._awaited, False, problem=problem, gap="text"))
        self.page.end_paragraph(text.slice(len(text.value), len(text.value)))

    def finish(self) -> tuple[Piece, ...]:
        self.scopes.abandon()
        return tuple(self.page.finished())

    def _run(self) -> None:
        while True:
            try:
                if not (token := self.expander.next(self.pattern)):
                    return
                self.handlers[token.kind](token)
                if self.steering.waiting and not self._titles:
                    self.steering.read_waiting()
            except MacroError as error:
                if self._body is None:
                    self.report(self.stream.last, str(error))

    def _command(self, token: SourceToken) -> None:
        if handler := self.commands.get(token.value):
            handler(token)
        elif self._body is not None or not self._hides_formula(token):
            self._unknown_word(token)

    def _unknown_word(self, token: SourceToken) -> None:
        """Whatever stands in its braces is read as text. A heading stays as plain as it can be."""
        if not self._titles:
            self.page.write(token.text)

    def _hides_formula(self, token: SourceToken) -> bool:
        """`\\eq{a = b}` or `\\beq a = b \\eeq`, from a file that is not at hand."""
        if self.stream.peek(_SAME_LINE_BRACE):
            inside = self.stream.group()
            if not inside and not self.stream.latex:  # where braces are text, nothing else keeps count of them
                self.report(token, f"{token.value} has a {{ that is never closed")
        else:
            stretch = self.stream.take(_UP_TO_PARTNER) if token.value.startswith("\\b") else None
            inside = stretch.text.slice(0, stretch.value.rindex("\\")) if stretch else None
        if inside and is_bare_formula(inside.value, self.expander.macros):
            problem = f"{token.value} is not defined, so the formula in it is not read"
            self.page.add(Formula(stripped(inside), True, problem=problem))
            return True
        if inside:
            self.stream.put_back(self.stream.last)
        return False

    def print(self, value: str, token: SourceToken) -> None:
        self.page.write(made(value, token.text, self.stream.last.text))

    def leave_out(self, word: str, token: SourceToken, *, block: bool = False) -> None:
        """Something is shown here that is not read. It may say anything, so it leaves a word that nobody knows."""
        if self._titles:
            return
        alone = block and self.page.between_sentences()
        if alone:
            self.page.end_paragraph(token.text)
        self.page.write(made(f" \\{word} ", token.text))
        if alone:
            self.page.end_paragraph(token.text)

    def title(self, text: Text, token: SourceToken) -> Text:
        """A heading or a label as it prints."""
        if self._titles >= _DEEPEST_TITLE:
            self.report(token, "titles are nested too deep to be read")
            return made("", token.text)
        page, self.page = self.page, Page()
        self._titles += 1
        depth = self.scopes.depth
        try:
            with self.stream.only(text, token.frame.calls):
                self._run()
            self.scopes.abandon(depth)
            pieces = self.page.finished()
        finally:
            self.page = page
            self._titles -= 1
        for piece in pieces:
            if isinstance(piece, Formula) and (piece.problem or piece.display):
                page.add(replace(piece, problem=piece.problem or "a display in a title is not read"))
        return Page.as_title(pieces, token.text)

    @property
    def printed_page(self) -> Page | None:
        """The page of the document itself, unless a title or a file of definitions is being read."""
        return None if self._titles or self._definitions_only else self._body or self.page

    def pieces_of(self, text: Text, token: SourceToken) -> list[Piece]:
        """Read running text apart from the page."""
        page, body, obeyed, depth = self.page, self._body, self.steering.obeyed, self.scopes.depth
        self.page, self._body, self.steering.obeyed = Page(), None, False
        with self.stream.only(text, token.frame.calls):
            self._run()
        self.scopes.abandon(depth)
        self.page.flush()
        pieces = self.page.finished()
        self.page, self._body, self.steering.obeyed = page, body, obeyed
        return pieces

    # Gaps

    def _gap(self, token: SourceToken, problem: str, kind: Literal["text", "setup"] = "text") -> Formula:
        last = self.stream.last
        text = token.frame.text.slice(token.start, max(token.end, last.end if last.frame is token.frame else 0))
        line = stripped(text)
        line = line.slice(0, min(len(line.value.partition("\n")[0]), _LONGEST_QUOTE))
        return Formula(line, False, problem=problem, gap=kind if self._body is None else "setup")

    def report(self, token: SourceToken, problem: str, kind: Literal["text", "setup"] = "text") -> None:
        """Say that what begins at `token` is unresolved."""
        gap = self._gap(token, problem, kind)
        page = self._body or self.page
        alone = page.between_sentences()
        if alone:
            page.end_paragraph(gap.text)
        page.add(gap)
        if alone:
            page.end_paragraph(gap.text)

    def if_unclosed(
        self, token: SourceToken, what: str, kind: Literal["text", "setup"] = "text"
    ) -> Callable[[], None] | None:
        """How to report a group that opens here. One that a macro opens may be closed by code that is not known."""
        if not token.is_typed:
            return None
        page = self._body or self.page
        return partial(page.insert, len(page.pieces), self._gap(token, f"{what} is never closed", kind))

    def skip_to(self, closer: re.Pattern[str], opener: re.Pattern[str], token: SourceToken, what: str) -> Text | None:
        """Pass over a block and return its inside. If its closer is missing, or is another block's, report it."""
        last, end = self.stream.last, self.stream.search(closer)
        block = self.stream.take_to(end.end() if end else None)
        inside = block.text.slice(0, end.start() - block.start) if block and end else None
        if block and inside and not opener.search(inside.value):
            return inside
        self.stream.last = last
        skipped = f"the text up to line {block.text.place().end_line}" if block and end else "the rest of the text"
        self.report(token, f"{what} is never closed, so {skipped} is not read")
        return None

    def brace(self, token: SourceToken) -> None:
        if token.value in ("{", "\\bgroup"):
            # In a preamble, braces are mostly the arguments of commands that are not known.
            limits = self._body is None or bool(self._definitions_only and self.scopes.is_open("document"))
            self.scopes.open("{", self.if_unclosed(token, "this {"), limits=limits)
        elif self.scopes.is_open("{"):
            self.scopes.close("{")
        elif token.is_typed and self._body is None:
            self.report(token, "this } closes nothing")

    # Formulas

    def formula(self, opener: SourceToken, closer: str) -> None:
        if self._body is not None and (self.scopes.is_open("{") or not opener.is_typed):
            return  # part of some setting that we do not know
        if self._definitions_only:
            self._formulas_passed += 1
        else:
            self.add_formula(read_formula(self.expander, opener, closer))

    def add_formula(self, formula: Formula) -> None:
        if self._body is None:
            self.page.add(formula)
        elif self._definitions_only:
            self._formulas_passed += 1
        elif RELATION.search(formula.text.value) and not self.scopes.is_open("{"):
            problem = "this formula stands before \\begin{document}"
            self._body.add(replace(formula, problem=problem, gap="setup"))
            self._body.end_paragraph(formula.text)

    def formula_of(self, text: Text, token: SourceToken, *, display: bool) -> None:
        with self.stream.only(text, token.frame.calls):
            self.page.add(replace(read_formula(self.expander, token, ""), display=display))

    def _dollar(self, token: SourceToken) -> None:
        if is_stray(token, latex=self.stream.latex):
            self.stray_dollar(token)
        else:
            self.formula(token, "$$" if self.stream.take(_DOLLAR) else "$")

    def stray_dollar(self, token: SourceToken) -> None:
        self.stream.take(_UNFINISHED_FORMULA)
        end = self.stream.last.end if self.stream.last.frame is token.frame else token.end
        text = token.frame.text.slice(token.start + (end > token.end), end)
        self.page.add(Formula(text, False, problem="this formula is never closed: a $ has no partner"))

    def stray_closer(self, token: SourceToken) -> None:
        if token.is_typed and self._body is None:
            self.report(token, "this closes nothing, so the text before it is not read as a formula")

    def _ensure_math(self, token: SourceToken) -> None:
        if not (argument := self.stream.argument()):
            return
        if argument.value.lstrip().startswith("$"):
            self.expander.push(argument, token)
        else:
            self.formula_of(argument, token, display=False)

    # Words

    def _end_paragraph(self, token: SourceToken) -> None:
        self.page.end_paragraph(token.text)

    def _line_break(self, token: SourceToken) -> None:
        self.stream.take(_LINE_BREAK_OPTIONS)
        if self.stream.peek(_ANOTHER_BREAK):  # two make an empty line
            self._end_paragraph(token)
        else:
            self.print("\n", token)

    def bold(self, token: SourceToken) -> None:
        """A bold label that opens a line starts a paragraph, with or without a blank line before it."""
        if self.page.at_fresh_line() and self.stream.peek(_LABEL_FOLLOWS):
            self._end_paragraph(token)

    def _discard(self, token: SourceToken) -> None:
        self._skip_arguments(vocabulary.DISCARDED[token.value], token)

    def _unread(self, token: SourceToken) -> None:
        count, word = vocabulary.UNREAD[token.value]
        self.leave_out(word, token, block=word != "link")
        arguments = self._skip_arguments(count, token)
        if OPENS_DISPLAY.search(arguments):
            self.report(token, f"a display in {token.value} is not read")

    def _verbatim(self, token: SourceToken) -> None:
        self.stream.take(_VERBATIM)
        self.leave_out("code", token)

    def _skip_arguments(self, count: int, token: SourceToken) -> str:
        if token.value in ("\\href", "\\url") and self.stream.take(_ADDRESS):
            return ""
        arguments = []
        self.stream.accept("*")
        for _ in range(count or 1):
            while self.stream.optional():
                pass
            if count and (argument := self.stream.argument()):
                arguments.append(argument.value)
        skipped = " ".join(arguments)
        if PARAGRAPH_BREAK.search(skipped) and OPENS_FORMULA.search(skipped) and self._body is None:
            self.report(token, f"{token.value} is never closed in its paragraph, and what it encloses is not read")
        return skipped

    def _length(self, token: SourceToken) -> None:
        self.stream.take(_LENGTH)
        self.print(" ", token)

    def _accent(self, token: SourceToken) -> None:
        letter = self.stream.word().removeprefix("\\")
        self.print(unicodedata.normalize("NFC", letter + vocabulary.ACCENTS[token.value]) if letter else "", token)

    def _reference(self, form: str, token: SourceToken) -> None:
        self.stream.accept("*")
        while self.stream.optional():
            pass
        self.print(form.format(self.stream.word()), token)

    def _heading(self, token: SourceToken) -> None:
        counter = token.value[1:]
        if not self.stream.accept("*") and self._body is None:  # a preamble only sets how headings look
            self.expander.programming.step(counter)
        self.stream.optional()
        if argument := self.stream.group():
            title = self.title(argument, token)
            if not title.value and counter == "section":  # \section{} prints only its number
                title = made(str(self.expander.programming.counters[counter]), token.text)
            self.page.add(Heading(title, vocabulary.HEADING_LEVELS[token.value]))

    # Files

    def begin_file(self, text: Text, calls: tuple[str, ...]) -> None:
        if self.stream.latex and self._body is None and (begin := _BEGIN_DOCUMENT.search(text.value)):
            self._body, self.page = self.page, Page()
            self._awaited, self._preamble_depth = text.slice(*begin.span(1)), self.scopes.depth
        self.stream.push(text, calls)

    def begin_document(self, token: SourceToken) -> None:
        is_subfile = self.scopes.is_open("document")
        if self._definitions_only:
            if not is_subfile:
                self.inclusion.root_preamble = dict(self.expander.macros)
            self.scopes.open("document", limits=is_subfile)
            return
        self.scopes.abandon(self.scopes.depth if self._body is None else self._preamble_depth)
        self._end_preamble()
        self.scopes.open("document", self.if_unclosed(token, "\\begin{document}", "setup"), limits=is_subfile)

    def _end_preamble(self) -> None:
        if self._body is not None and not self._titles:
            self.page, self._body = self._body, None

    def end_file(self, token: SourceToken) -> None:
        frames = self.stream.frames
        while frames and not frames.pop().is_file:
            pass

    def read_definitions(self, text: Text, calls: tuple[str, ...]) -> bool:
        """Read LaTeX for its macros alone, and say whether it has formulas too."""
        if not self.stream.latex:
            expander = Expander(self.expander.name, self.expander.macros, latex=True)
            latex = LatexScanner(expander, self.folder)
            latex.inclusion.sources = self.inclusion.sources
            return latex.read_definitions(text, calls)
        page, body, depth, passed = self.page, self._body, self.scopes.depth, self._formulas_passed
        self.page, self._body = Page(), Page()
        self._definitions_only += 1
        try:
            with self.stream.only(text, calls):
                self._run()
        finally:
            self._definitions_only -= 1
            self.scopes.abandon(depth)
            self.page, self._body = page, body
        return self._formulas_passed > passed
