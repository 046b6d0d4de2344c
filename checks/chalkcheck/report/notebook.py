"""A result as Jupyter shows it: the report's own pages, as one fragment."""

from __future__ import annotations

from uuid import uuid4

from ..results import CheckResult, DocumentResult
from .layout import lay_out
from .rendering import render


def show(result: object) -> str:
    if isinstance(result, DocumentResult):
        result = CheckResult((result,))
    if isinstance(result, CheckResult):
        # Every cell's output shares one page, so anchors must differ between calls.
        layouts = [lay_out(document, f"{uuid4().hex[:8]}-") for document in result.documents]
        return str(render("notebook.html", layouts=layouts, site=None))

    from ..library.results import VerifiedResult, VerifyResult
    from .library_pages import LibrarySite

    if isinstance(result, VerifiedResult):
        result = VerifyResult((result,))
    if isinstance(result, VerifyResult):
        return str(render("notebook.html", layouts=(), site=LibrarySite(result, linked=False)))
    raise TypeError(f"{type(result).__name__} has no report")
