"""`chalkcheck check`."""

from pathlib import Path
from typing import Annotated

import typer

from .common import EncodingOption, JsonOption, ReportOption, finish, print_json, progress_bar


def check(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="LaTeX, Markdown, text or notebook files.")],
    context: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Read this before each file; 'lecture' gives the lecture's notation."),
    ] = None,
    report: ReportOption = None,
    as_json: JsonOption = False,
    strict: Annotated[bool, typer.Option("--strict", help="Fail unless every step and goal is proved.")] = False,
    encoding: EncodingOption = None,
) -> None:
    """Give a verdict on each step of a document.

    The exit status is 1 if a step is refuted or ill-formed, and 2 if a file cannot be opened or the run is incomplete.
    """
    from .. import checking
    from ..terminal import render_check

    with progress_bar("Checking") as progress:
        result = checking.check(files, context, report=report, progress=progress, encoding=encoding)
    if as_json:
        print_json(result.to_json())
    else:
        typer.echo(render_check(result))
    if report is not None:
        typer.echo(f"Report: {report / 'index.html'}", err=as_json)
    finish(result.passed(strict=strict), result.faults)
