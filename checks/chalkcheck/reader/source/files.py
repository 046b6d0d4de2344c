"""Bytes on disk to clean text, and the folder that a document may include files from."""

from __future__ import annotations

import codecs
import os
import re
import stat
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ...errors import InputError
from ...limits import MAX_NOTEBOOK_BYTES, MAX_TEXT_BYTES
from ..document import Source

LATEX_SUFFIXES = {".tex", ".ltx", ".latex", ".sty", ".cls"}
_OTHER_FORMATS = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a zip archive or a Word document",
    b"{\\rtf": "an RTF document",
}
_UNICODE = ["utf-8", "utf-8-sig", "utf-16"]
# Each further encoding would make these harder to tell apart.
_NAMES = {"cp1252": "Windows-1252", "cp1250": "Windows-1250", "gb18030": "GBK", "cp932": "Shift-JIS"}
_LEGACY = list(_NAMES)
_WANTED = "give the LaTeX, Markdown or notebook source"
_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")
_NEWLINE = re.compile("\r\n?|[\x85\u2028\u2029]")
_SPACE = re.compile("[\x0b\x0c\xa0\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x1a\x1b\xad\u200b-\u200f\u202a-\u202e\u2060\ufeff\ud800-\udfff]")


class Decoded(NamedTuple):
    text: str
    notes: tuple[str, ...]  # which encoding was taken, if that was a guess


def read_text(path: Path, encoding: str | None = None) -> Decoded:
    return _decode(_read_bytes(path), path, encoding)


def _decode(data: bytes, path: Path, encoding: str | None) -> Decoded:
    """`encoding` is for bytes that are not Unicode, so that one setting serves a class whose files differ."""
    import chardet

    check_size(str(path), len(data), _size_limit(path))
    for signature, kind in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise InputError(f"{path}: this is {kind}; {_WANTED}")
    given = encoding and _codec(encoding)
    # A page is mostly formulas, which would drown the few words that show its encoding. Wide characters are not cut.
    words = data if b"\0" in data else b"".join(word + b" " for word in data.split() if not word.isascii())
    found = chardet.detect(
        words,
        max_bytes=len(words) + 1,
        include_encodings=_UNICODE if given else _UNICODE + _LEGACY,
        no_match_encoding=None if given else _LEGACY[0],
        compat_names=False,
    )["encoding"]
    taken = found or given or _LEGACY[0]
    try:
        text = data.decode(taken)
    except UnicodeError:
        name = _NAMES.get(taken, taken)
        raise InputError(f"{path}: this is a binary file, or text that is not in {name}; give --encoding") from None
    if control := _CONTROL.search(text):
        line = text.count("\n", 0, control.start()) + 1
        raise InputError(f"{path}: this is a binary file, or has a control character in line {line}; {_WANTED}")
    note = f"{path} is not saved as Unicode, and was read as {_NAMES.get(taken)}. If that is wrong, give --encoding."
    return Decoded(clean(text), (note,) if taken in _NAMES and not given else ())


def _codec(encoding: str) -> str:
    try:
        b" ".decode(encoding, "ignore")
    except (LookupError, ValueError):
        raise InputError(f"unknown encoding {encoding!r}; give a name such as gbk, shift-jis or windows-1250") from None
    return codecs.lookup(encoding).name


def _read_bytes(path: Path) -> bytes:
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise InputError(f"{path}: this is a folder, not a file")
        limit = _size_limit(path)
        check_size(str(path), status.st_size, limit)
        with path.open("rb") as file:
            data = file.read(limit + 1)  # a pipe has no size until it is read
    except FileNotFoundError:
        raise InputError(f"{path}: no such file") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be opened ({error.strerror})") from None
    return data


def _size_limit(path: Path) -> int:
    return MAX_NOTEBOOK_BYTES if path.suffix.lower() == ".ipynb" else MAX_TEXT_BYTES


def check_size(name: str, size: int, limit: int = MAX_TEXT_BYTES) -> None:
    if size > limit:
        raise InputError(f"{name}: too large: {size / 1e6:.1f} MB, and the limit is {limit // 10**6} MB a document")


def clean(text: str) -> str:
    """Remove the differences that editors make and readers cannot see."""
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", _SPACE.sub(" ", _NEWLINE.sub("\n", text))))


class Folder:
    """Finds the files that a document names.

    Its text comes only from within `root`. LaTeX sources between `root` and `outer` may give definitions.
    """

    def __init__(
        self,
        main: Path,
        root: Path | None,
        encoding: str | None = None,
        *,
        outer: Path | None = None,
        unsaved: Mapping[Path, str | bytes] | None = None,
    ) -> None:
        self._encoding = encoding
        self._main = main
        self._root = root and _real(root)
        self._outer = outer and _real(outer)
        self._unsaved = {_real(path): text for path, text in (unsaved or {}).items()}
        self.bases = [main.parent]  # where LaTeX may be run
        self.notes: dict[str, None] = {}  # in order, each once
        self.dependencies: dict[str, None] = {}

    def read(self, path: Path) -> Source:
        self.dependencies[str(path)] = None
        text, notes = self._decoded(path)
        if not self.is_outside(path) or path == self._main:
            self.notes |= dict.fromkeys(notes)
        return Source(path.as_posix(), 0, text)

    def _decoded(self, path: Path) -> Decoded:
        unsaved = self._unsaved.get(_real(path))
        if unsaved is None:
            return read_text(path, self._encoding)
        return Decoded(clean(unsaved), ()) if isinstance(unsaved, str) else _decode(unsaved, path, self._encoding)

    def latex_files_in(self, directory: Path) -> set[Path]:
        real = _real(directory)
        unsaved = (directory / path.name for path in self._unsaved if path.parent == real and path.suffix == ".tex")
        return {*directory.glob("*.tex"), *unsaved}

    def peek(self, path: Path) -> Source | None:
        """A file that may turn out to have nothing to do with the document."""
        try:
            return (
                Source(path.as_posix(), 0, self._decoded(path).text)
                if self._allows(path) and self._exists(path)
                else None
            )
        except InputError:
            return None

    def open(self, name: str, suffixes: Sequence[str], beside: Source) -> Source:
        """Raises `InputError` with the reason why the file cannot be had."""
        path = self._find(name, suffixes, beside)
        try:
            return self.read(path)
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from None

    def has(self, name: str, suffixes: Sequence[str], beside: Source) -> bool:
        try:
            self._find(name, suffixes, beside)
        except InputError:
            return False
        return True

    def is_main(self, path: Path) -> bool:
        return _real(path) == _real(self._main)

    def is_outside(self, path: Path) -> bool:
        return not (self._root and _real(path).is_relative_to(self._root))

    def directories_around(self) -> Iterator[Path]:
        """The document's own, and then each one above it that may be looked into."""
        directory = self._main.parent
        for _ in _real(directory).parts:
            if not (self._outer and _real(directory).is_relative_to(self._outer)):
                return
            yield directory
            directory = Path(os.path.normpath(directory / ".."))

    def _allows(self, path: Path) -> bool:
        real = _real(path)
        may_define = self._outer and real.is_relative_to(self._outer) and real.suffix.lower() in LATEX_SUFFIXES
        return bool(may_define) or not self.is_outside(path)

    def _exists(self, path: Path) -> bool:
        return _real(path) in self._unsaved or os.path.isfile(path)

    def _find(self, name: str, suffixes: Sequence[str], beside: Source) -> Path:
        candidates = list(self._candidates(name, suffixes, Path(beside.path).parent))
        allowed = list(filter(self._allows, candidates))
        escapes = any(os.path.islink(path) for path in candidates if path not in allowed)
        for path in allowed:
            if self._exists(path):
                return path
        self.dependencies |= dict.fromkeys(map(str, allowed))
        raise InputError(
            f"{name} was not found" if allowed and not escapes else f"{name} is outside the document's folder"
        )

    def _candidates(self, name: str, suffixes: Sequence[str], nearby: Path) -> Iterator[Path]:
        for folder in dict.fromkeys([*self.bases, self._main.parent, nearby]):
            for suffix in suffixes:
                yield Path(os.path.normpath(folder / (name + suffix)))


def project_around(path: Path) -> Path:
    """The root of the file's repository. Without one, the folder two above the file's own."""
    folders = (_real(path.parent) / path.name).parents
    repositories = (folder for folder in folders if any(os.path.exists(folder / mark) for mark in (".git", ".hg")))
    return next(repositories, folders[min(2, len(folders) - 1)])


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
