"""The files that a document draws in: its parts, and the packages and preambles that hold its definitions."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...errors import InputError
from ...limits import MAX_NESTING
from ..document import Macro, Source, Text
from . import vocabulary
from .files import check_size
from .splicing import whole
from .stream import Token

if TYPE_CHECKING:
    from .latex import LatexScanner

_BARE_NAME = re.compile(r"[ \t]*[^\s{}\\%]+")
_DEEPEST_PACKAGE = 20  # they are read by recursion, which must end long before Python's stack does


class Inclusion:
    def __init__(self, scanner: LatexScanner) -> None:
        self.scanner = scanner
        self.expander = scanner.expander
        self.stream = scanner.stream
        self.folder = scanner.folder
        self.sources: dict[tuple[str, int], Source] = {}
        self._size = 0

    def register(self, source: Source) -> Text:
        self._size += len(source.text)
        check_size(self.expander.name, self._size)
        return whole(self.sources.setdefault((source.path, source.cell), source))

    def input(self, token: Token) -> None:
        name = self.stream.group() or (bare.text if (bare := self.stream.take(_BARE_NAME)) else None)
        if name:
            self.include(self._file_name(name.value), (".tex", ""), token)
        else:
            self.scanner.report(token, f"{token.value} names no file")

    def input_from(self, token: Token) -> None:
        self.include(self._file_name(f"{self.stream.word() or '.'}/{self.stream.word()}"), (".tex", ""), token)

    def if_exists(self, token: Token) -> None:
        name = self._file_name(self.stream.word())
        found, missing = self.stream.argument(), self.stream.argument()
        exists = self.folder.has(name, (".tex", ""), token.frame.text.source)
        if exists and token.value == "\\InputIfFileExists":
            self.include(name, (".tex", ""), token)
        if branch := found if exists else missing:
            self.expander.push(branch, token)

    def _file_name(self, written: str) -> str:
        macros = self.expander.macros
        return re.sub(r"\\[A-Za-z]+", lambda name: macros.get(name[0], Macro(name[0])).body, written).strip(' "')

    def include(self, name: str, suffixes: Sequence[str], token: Token) -> None:
        try:
            source = self.folder.open(name, suffixes, token.frame.text.source)
        except InputError as error:
            if name.removesuffix(".tex") not in vocabulary.STANDARD_INPUTS:
                self.scanner.report(token, f"{error}, so its text is not read")
            return
        calls = token.frame.calls
        if source.path in (*calls, self.expander.name) or len(calls) >= MAX_NESTING:
            self.scanner.report(token, f"{name} includes itself, and is read only once")
            return
        self.expander.count(token)
        self.scanner.begin_file(self.register(source), (*calls, source.path))

    def packages(self, token: Token) -> None:
        """Read the definitions of those that lie beside the document. The others are LaTeX's own."""
        self.stream.optional()
        for name in re.findall(r"%.*|([^\s,%]+)", self.stream.word()):
            if not name or name in vocabulary.STANDARD_PACKAGES:
                continue
            try:
                source = self.folder.open(name, [vocabulary.PACKAGES[token.value]], token.frame.text.source)
            except InputError:
                continue
            if (source.path, 0) not in self.sources and len(token.frame.calls) < _DEEPEST_PACKAGE:
                self.scanner.read_definitions(self.register(source), (*token.frame.calls, source.path))
