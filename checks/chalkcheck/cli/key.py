"""`chalkcheck key`."""

from pathlib import Path
from typing import Annotated

import typer

from .common import EncodingOption


def key(
    sheet: Annotated[Path, typer.Argument(metavar="SHEET", help="The problem sheet.")],
    out: Annotated[
        str, typer.Option("--out", metavar="FILE", help="Where the draft goes; - prints it. No file is overwritten.")
    ] = "key.md",
    encoding: EncodingOption = None,
) -> None:
    """Draft a private key for a problem sheet.

    The draft says for each problem what a checker still needs. Edit it, and give it to `grade` with --key.
    """
    from ..grading.sheet.drafting import draft_key, save_draft

    draft = draft_key(sheet, encoding)
    if out == "-":
        typer.echo(draft.text, nl=False)
        return
    save_draft(draft, Path(out))
    typer.echo(f"Ready to grade: {draft.ready} of {draft.problems}. The comments in {out} say what the others need.")
