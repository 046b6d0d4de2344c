"""`chalkcheck gradescope`."""

from pathlib import Path
from typing import Annotated

import typer

from .common import EncodingOption
from .grade import KeyOption


def gradescope(
    sheet: Annotated[Path, typer.Argument(metavar="SHEET", help="The problem sheet.")],
    out: Annotated[Path, typer.Option("--out", metavar="ZIP", help="The file to write.")] = Path("autograder.zip"),
    key: KeyOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Build a Gradescope autograder for a problem sheet."""
    from ..grading.output.gradescope import build_autograder

    for note in build_autograder(sheet, out, encoding, key):
        typer.echo(f"note: {note}", err=True)
    typer.echo(f"Wrote {out}. Upload it under Configure Autograder, with the base image Ubuntu 22.04.")
