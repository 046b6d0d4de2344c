"""Reports: pages that work offline and without scripts, the same as Markdown and JSON, and certificates.

This module is cheap to import. jinja2, latex2mathml and matplotlib are loaded by the first call that needs them.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from .folder import ensure_writable, write_folder

if TYPE_CHECKING:
    from ..library.results import VerifyResult
    from ..results import DocumentResult

__all__ = ["ensure_writable", "notebook_html", "write_check_report", "write_folder", "write_library_report"]


def write_check_report(documents: Sequence[DocumentResult], folder: Path) -> Path:
    """Write the report of `check`, and return its front page. Raises `InputError` if the folder cannot take it."""
    from .document_pages import check_files
    from .portable import portable

    write_folder(folder, check_files(portable(list(documents))))
    return folder / "index.html"


def write_library_report(library: VerifyResult, folder: Path) -> Path:
    """Write the report of `verify`, and return its front page. Raises `InputError` if the folder cannot take it."""
    from .library_pages import library_files
    from .portable import portable

    write_folder(folder, library_files(portable(library)))
    return folder / "index.html"


def notebook_html(result: object) -> str:
    """A result of `check` or `verify`, or a part of one, as HTML whose styles reach nothing outside it."""
    from .notebook import show
    from .portable import portable

    return show(portable(result))
