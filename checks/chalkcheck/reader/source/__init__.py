"""Files to documents: LaTeX, Markdown and notebooks become prose, formulas and structure."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from ...errors import InputError
from ..document import Document, Source
from .expansion import Expander
from .files import LATEX_SUFFIXES, Folder, check_size, clean, project_around
from .latex import LatexScanner
from .markdown import MarkdownScanner
from .notebook import read_cells

__all__ = ["load", "load_text"]

_MARKDOWN_SUFFIXES = {".md", ".markdown", ".qmd", ".rmd", ".ipynb"}
_WHOLE_LATEX = re.compile(r"^[ \t]*\\(?:documentclass|begin\{document\})", re.M)


def load(
    path: Path,
    *,
    root: Path | None = None,
    macros_from: Sequence[Document] = (),
    encoding: str | None = None,
    surroundings: bool = False,
    steered: bool = False,
    unsaved: Mapping[Path, str | bytes] | None = None,
) -> Document:
    """Read a file and all that it includes from `root`, by default its own folder. Raises `InputError`.

    With `surroundings`, macros also come from its root file and from the other LaTeX sources of its project, which ends
    at `root` if that is given. With `steered`, its `% chalkcheck:` comments are obeyed. `unsaved` holds text to read in
    place of files.
    """
    outer = (root or project_around(path)) if surroundings else None
    folder = Folder(path, root or path.parent, encoding, outer=outer, unsaved=unsaved)
    return _document(
        folder.read(path).text, path.as_posix(), folder, macros_from, surroundings=surroundings, steered=steered
    )


def load_text(text: str, name: str = "text.md", *, macros_from: Sequence[Document] = ()) -> Document:
    """Read text as if it were a file of that name. It can include no other file."""
    return _document(clean(text), name, Folder(Path(name), None), macros_from)


def _document(
    text: str,
    name: str,
    folder: Folder,
    macros_from: Sequence[Document],
    *,
    surroundings: bool = False,
    steered: bool = False,
) -> Document:
    if not text.strip():
        raise InputError(f"{name}: the file is empty")
    suffix = Path(name).suffix.lower()
    sources = read_cells(text, name) if suffix == ".ipynb" else [Source(name, 0, text)]
    check_size(name, sum(len(source.text) for source in sources))
    latex = suffix in LATEX_SUFFIXES or (suffix not in _MARKDOWN_SUFFIXES and bool(_WHOLE_LATEX.search(text)))
    macros = {key: macro for document in macros_from for key, macro in document.macros.items()}
    expander = Expander(name, macros, latex=latex)
    scanner = (LatexScanner if latex else MarkdownScanner)(expander, folder)
    if latex and surroundings:
        scanner.inclusion.read_root(sources[0])
    scanner.steering.obeyed = steered
    for source in sources:
        scanner.scan(source)
    pieces = scanner.finish()
    return Document(
        name,
        pieces,
        scanner.inclusion.sources,
        warnings=tuple(folder.notes),
        macros=macros,
        dependencies=tuple(folder.dependencies),
        comments=tuple(scanner.steering.comments),
        ignored=tuple(scanner.steering.ignored(pieces)),
    )
