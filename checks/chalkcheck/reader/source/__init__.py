"""Files to documents: LaTeX, Markdown and notebooks become prose, formulas and structure."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from ...errors import InputError
from ..document import Document, Source
from .expansion import Expander
from .files import Folder, check_size, clean
from .latex import LatexScanner
from .markdown import MarkdownScanner
from .notebook import read_cells

__all__ = ["load", "load_text"]

_LATEX_SUFFIXES = {".tex", ".ltx", ".latex", ".sty", ".cls"}
_MARKDOWN_SUFFIXES = {".md", ".markdown", ".qmd", ".rmd", ".ipynb"}
_WHOLE_LATEX = re.compile(r"^[ \t]*\\(?:documentclass|begin\{document\})", re.M)


def load(
    path: Path, *, root: Path | None = None, macros_from: Sequence[Document] = (), encoding: str | None = None
) -> Document:
    """Read a file and all that it includes from `root`, by default its own folder. Raises `InputError`."""
    folder = Folder(path, root or path.parent, encoding)
    return _document(folder.read(path).text, str(path), folder, macros_from)


def load_text(text: str, name: str = "text.md", *, macros_from: Sequence[Document] = ()) -> Document:
    """Read text as if it were a file of that name. It can include no other file."""
    return _document(clean(text), name, Folder(Path(name), None), macros_from)


def _document(text: str, name: str, folder: Folder, macros_from: Sequence[Document]) -> Document:
    if not text.strip():
        raise InputError(f"{name}: the file is empty")
    suffix = Path(name).suffix.lower()
    sources = read_cells(text, name) if suffix == ".ipynb" else [Source(name, 0, text)]
    check_size(name, sum(len(source.text) for source in sources))
    latex = suffix in _LATEX_SUFFIXES or (suffix not in _MARKDOWN_SUFFIXES and bool(_WHOLE_LATEX.search(text)))
    macros = {key: macro for document in macros_from for key, macro in document.macros.items()}
    expander = Expander(name, macros, latex=latex)
    scanner = (LatexScanner if latex else MarkdownScanner)(expander, folder)
    for source in sources:
        scanner.scan(source)
    return Document(name, scanner.finish(), scanner.inclusion.sources, tuple(folder.notes), macros)
