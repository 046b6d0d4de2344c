"""`chalkcheck verify`."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from .common import JsonOption, NoCacheOption, ReportOption, finish, print_json, progress_bar


def verify(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME]...", help='Results to verify, or "errata". All by default.', show_default=False),
    ] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Change a parameter of the experiments. May be repeated."),
    ] = None,
    library: Annotated[
        Path | None,
        typer.Option("--library", metavar="DIR", help="Verify your own folder of results. This runs its Python."),
    ] = None,
    report: ReportOption = None,
    as_json: JsonOption = False,
    no_cache: NoCacheOption = False,
) -> None:
    """Prove the library's results, run their experiments, and list the lecture's errata."""
    from ..library.terminal import render_verify
    from ..library.verifying import verify

    parameters = dict(map(_key_and_value, settings or ()))
    with progress_bar("Verifying") as progress:
        result = verify(names or (), parameters, library=library, report=report, progress=progress, cache=not no_cache)
    if as_json:
        print_json(result.to_json())
    else:
        typer.echo(render_verify(result, values=bool(names or settings)))
    if report is not None:
        typer.echo(f"Report: {report / 'index.html'}", err=as_json)
    finish(result.passed, result.faults)


def _key_and_value(setting: str) -> tuple[str, str]:
    key, equals, value = setting.partition("=")
    if not (equals and key.strip() and value.strip()):
        raise InputError(f"--set takes KEY=VALUE, such as n=3, not {setting!r}")
    return key.strip(), value.strip()
