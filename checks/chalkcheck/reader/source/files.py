"""Bytes on disk to clean text, and the folder that a document may include files from."""

from __future__ import annotations

import codecs
import os
import re
import stat
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ...errors import InputError
from ...limits import MAX_NOTEBOOK_BYTES, MAX_TEXT_BYTES
from ..document import Source

_OTHER_FORMATS = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a zip archive or a Word document",
    b"{\\rtf": "an RTF document",
}
_WANTED = "give the LaTeX, Markdown or notebook source"
_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")
_NEWLINE = re.compile("\r\n?|[\x85\u2028\u2029]")
_SPACE = re.compile("[\x0b\x0c\xa0\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile("[\x1a\xad\u200b-\u200f\u202a-\u202e\u2060\ufeff\ud800-\udfff]")


class Decoded(NamedTuple):
    text: str
    notes: tuple[str, ...]  # which encoding was taken, if that was a guess


def read_text(path: Path, encoding: str | None = None) -> Decoded:
    """`encoding` is for bytes that are not Unicode, so that one setting serves a class whose files differ."""
    from charset_normalizer import from_bytes

    data = _read_bytes(path)
    for signature, kind in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise InputError(f"{path}: this is {kind}; {_WANTED}")
    decoded = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", _codec(encoding or "cp1252")],
        preemptive_behaviour=False,
        # The library's statistics take formulas for noise, so they are switched off: the first valid encoding wins.
        steps=1,
        chunk_size=1,
        threshold=100,
        language_threshold=2,
    ).best()
    if decoded is None or _CONTROL.search(str(decoded)):
        raise InputError(f"{path}: this is a binary file, or text that is not in UTF-8, UTF-16 or Windows-1252")
    guessed = not encoding and not decoded.encoding.startswith(("utf", "ascii"))
    note = f"{path} is not saved as Unicode, and was read as {decoded.encoding}. If that is wrong, give --encoding."
    return Decoded(clean(str(decoded)), (note,) if guessed else ())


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
        limit = MAX_NOTEBOOK_BYTES if path.suffix.lower() == ".ipynb" else MAX_TEXT_BYTES
        check_size(str(path), status.st_size, limit)
        with path.open("rb") as file:
            data = file.read(limit + 1)  # a pipe has no size until it is read
    except FileNotFoundError:
        raise InputError(f"{path}: no such file") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be opened ({error.strerror})") from None
    check_size(str(path), len(data), limit)
    return data


def check_size(name: str, size: int, limit: int = MAX_TEXT_BYTES) -> None:
    if size > limit:
        raise InputError(f"{name}: too large: {size / 1e6:.1f} MB, and the limit is {limit // 10**6} MB a document")


def clean(text: str) -> str:
    """Remove the differences that editors make and readers cannot see."""
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", _SPACE.sub(" ", _NEWLINE.sub("\n", text))))


class Folder:
    """Finds the files that a document names, and never one outside `root`."""

    def __init__(self, main: Path, root: Path | None, encoding: str | None = None) -> None:
        self._encoding = encoding
        self._main = main
        self._root = None if root is None else Path(os.path.realpath(root))

    def open(self, name: str, suffixes: Sequence[str], beside: Source) -> Source:
        """Raises `InputError` with the reason why the file cannot be had."""
        reason = "was not found"
        for path in self._candidates(name, suffixes, Path(beside.path).parent):
            if self._root is None or not Path(os.path.realpath(path)).is_relative_to(self._root):
                reason = "is outside the document's folder"
            elif os.path.isfile(path):
                return Source(str(path), 0, read_text(path, self._encoding).text)
        raise InputError(f"{name} {reason}")

    def _candidates(self, name: str, suffixes: Sequence[str], nearby: Path) -> Iterator[Path]:
        for folder in dict.fromkeys([self._main.parent, nearby]):
            for suffix in suffixes:
                yield Path(os.path.normpath(folder / (name + suffix)))
