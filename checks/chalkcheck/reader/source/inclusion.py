"""The files that a document draws in: its parts, and the packages and preambles that hold its definitions."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ...errors import InputError
from ...limits import MAX_NESTING
from ..document import Macro, Source, Text
from . import vocabulary
from .files import check_size
from .roots import is_whole, roots_of
from .splicing import whole
from .stream import SourceToken

if TYPE_CHECKING:
    from .latex import LatexScanner

_BARE_NAME = re.compile(r"[ \t]*[^\s{}\\%]+")
_MAY_DEFINE = re.compile(
    r"\\(?:[gex]?def|let|(?:re)?new|provide|Declare|declare|(?:Ren|N)ew|Provide|in[cp]|sub[fi]|import|use|Req)"
)
_DEEPEST_PACKAGE = 20  # they are read by recursion, which must end long before Python's stack does


class _ChapterReached(Exception):
    pass


class Inclusion:
    def __init__(self, scanner: LatexScanner) -> None:
        self.scanner = scanner
        self.expander = scanner.expander
        self.stream = scanner.stream
        self.folder = scanner.folder
        self.sources: dict[tuple[str, int], Source] = {}
        self._size = 0
        self._packages: set[str] = set()
        self._borrowing = False  # whether the files being read only lend their macros, and are no part of the document
        self._in_root = False
        self.root_preamble: dict[str, Macro] | None = None  # the macros at the root's \begin{document}

    def register(self, source: Source) -> Text:
        self._size += len(source.text)
        check_size(self.expander.name, self._size)
        return whole(source if self._borrowing else self.sources.setdefault((source.path, source.cell), source))

    def read_root(self, chapter: Source) -> None:
        """Take the macros that stand where the root file includes the chapter, or else those of its preamble."""
        if is_whole(chapter):
            return
        if not (roots := roots_of(chapter, self.folder)):
            self.folder.bases = list(self.folder.directories_around())
            return
        root = self.folder.read(Path(roots[0].path))
        self.folder.bases = [Path(root.path).parent]
        if roots[1:]:
            note = f"Several files include {chapter.path}, and its macros were taken from {root.path}."
            self.folder.notes[
                f"{note} To choose another, add a line such as: % !TEX root = {Path(roots[1].path).name}"
            ] = None
        self._in_root = True
        try:
            self.definitions(root, (root.path,), borrowed=True)
            if self.root_preamble is not None:
                self.expander.macros.clear()
                self.expander.macros.update(self.root_preamble)
        except _ChapterReached:
            pass
        except InputError as error:
            self.folder.notes[f"The macros of {root.path} were read only in part: {error}"] = None
        self._in_root, self._size = False, 0
        self.expander.start_afresh()

    def definitions(self, source: Source, calls: tuple[str, ...], *, borrowed: bool = False) -> bool:
        """Read a file for its macros alone, and say whether it has formulas too."""
        before = self._borrowing
        self._borrowing |= borrowed or self.folder.is_outside(Path(source.path))
        try:
            return self.scanner.read_definitions(self.register(source), calls)
        finally:
            self._borrowing = before

    def input(self, token: SourceToken) -> None:
        name = self.stream.group() or (bare.text if (bare := self.stream.take(_BARE_NAME)) else None)
        if name:
            self.include(self._file_name(name.value), (".tex", ""), token)
        else:
            self.scanner.report(token, f"{token.value} names no file")

    def input_from(self, token: SourceToken) -> None:
        self.include(self._file_name(f"{self.stream.word() or '.'}/{self.stream.word()}"), (".tex", ""), token)

    def if_exists(self, token: SourceToken) -> None:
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

    def include(self, name: str, suffixes: Sequence[str], token: SourceToken) -> None:
        try:
            source = self.folder.open(name, suffixes, token.frame.text.source)
        except InputError as error:
            if name.removesuffix(".tex") not in vocabulary.STANDARD_INPUTS:
                self.scanner.report(token, f"the file {error}, so its text is not read")
            return
        calls, last = token.frame.calls, self.stream.last
        if self._in_root and self.folder.is_main(Path(source.path)):
            raise _ChapterReached
        if source.path in (*calls, self.expander.name) or len(calls) >= MAX_NESTING:
            self.scanner.report(token, f"the file {name} includes itself, and is read only once")
            return
        self.expander.count(token)
        if self._borrowing and not _MAY_DEFINE.search(source.text):
            return
        if self._borrowing or not self.folder.is_outside(Path(source.path)):
            self.scanner.begin_file(self.register(source), (*calls, source.path))
        elif self.definitions(source, (*calls, source.path)):
            self.stream.last = last
            self.scanner.report(token, f"the file {name} is outside the document's folder, so only its macros are read")

    def packages(self, token: SourceToken) -> None:
        """Read the definitions of those that lie beside the document. The others are LaTeX's own."""
        self.stream.optional()
        for name in re.findall(r"%.*|([^\s,%]+)", self.stream.word()):
            if not name or self.expander.use_package(name, token) or name in vocabulary.STANDARD_PACKAGES:
                continue
            try:
                source = self.folder.open(name, [vocabulary.PACKAGES[token.value]], token.frame.text.source)
            except InputError:
                continue
            if source.path not in self._packages and len(token.frame.calls) < _DEEPEST_PACKAGE:
                self._packages.add(source.path)
                self.definitions(source, (*token.frame.calls, source.path))
