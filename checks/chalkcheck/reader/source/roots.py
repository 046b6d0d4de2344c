"""The root file of a chapter: the one that LaTeX is run on, and whose preamble the chapter relies on."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from ...errors import InputError
from ..document import Source
from .files import Folder

_CLASS = re.compile(r"^[^%\n]*?\\documentclass\s*(?:\[(?P<option>[^\]]*)\])?\s*(?:\{(?P<name>[^{}]*)\})?", re.M)
_MAGIC_COMMENT = re.compile(r"^%+\s*(?:!\s*TEX\s+root\s*=|TeX-master:)\s*\"?([^\"\n]+?)\"?[ \t]*$", re.M | re.I)
_INCLUDE = re.compile(
    r"\\(?:input|include|subfile|subfileinclude)(?![a-z])\s*\{?([^{}\n\\%]+?)(?:\}|\s*$)"
    r"|\\(?:sub)?(?:import|inputfrom|includefrom)\*?\s*\{([^{}\n]*)\}\s*\{([^{}\n]+)\}",
    re.M,
)
_COMMENT = re.compile(r"(?<!\\)%.*")
_DEEPEST = 3  # files between a root and its chapter
_MOST_CANDIDATES = 200  # in one folder


def is_whole(source: Source) -> bool:
    declared = _CLASS.search(source.text)
    return bool(declared and declared["name"] != "subfiles")


def roots_of(chapter: Source, folder: Folder) -> list[Source]:
    """The likeliest first."""
    declared = _CLASS.search(chapter.text)
    for name in filter(None, [declared and declared["option"], *_MAGIC_COMMENT.findall(chapter.text)]):
        try:
            return [folder.open(name.strip(), (".tex", ""), chapter)]
        except InputError:
            continue
    for directory in folder.directories_around():
        wholes = list(_whole_documents(directory, folder))
        # Authors comment out the chapters that they are not working on.
        for comments in (False, True):
            if roots := [root for root in wholes if _reaches(root, folder, comments=comments)]:
                return roots
    return []


def _whole_documents(directory: Path, folder: Folder) -> Iterator[Source]:
    paths = sorted(folder.latex_files_in(directory), key=lambda path: (path.name != "main.tex", path.name))
    for path in paths[:_MOST_CANDIDATES]:
        source = folder.peek(path)
        if source and is_whole(source):
            yield source


def _reaches(root: Source, folder: Folder, *, comments: bool) -> bool:
    level = [root]
    seen: set[Path] = set()
    for _ in range(_DEEPEST):
        paths = {path for source in level for path in _included(source, root, comments=comments)} - seen
        if any(map(folder.is_main, paths)):
            return True
        seen |= paths
        level = list(filter(None, map(folder.peek, paths)))
    return False


def _included(source: Source, root: Source, *, comments: bool) -> Iterator[Path]:
    for name, directory, imported in _INCLUDE.findall(source.text if comments else _COMMENT.sub("", source.text)):
        stem = os.path.join(directory, imported or name).strip(' "').removesuffix(".tex")
        for base in (root, source):
            yield Path(os.path.normpath(Path(base.path).parent / f"{stem}.tex"))
