"""`chalkcheck check`."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from ..errors import InputError
from ..limits import MAX_NOTEBOOK_BYTES
from .common import EncodingOption, JsonOption, NoCacheOption, ReportOption, finish, print_json, progress_bar

if TYPE_CHECKING:
    from ..engine import Engine
    from ..inputs import Inputs
    from ..results import CheckResult

_STANDARD_INPUT = Path("-")


class Format(StrEnum):
    FULL = "full"
    CONCISE = "concise"
    GITHUB = "github"


class FailOn(StrEnum):
    MISTAKE = "mistake"
    SUSPECT = "suspect"


def check(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH...", help="LaTeX, Markdown, text or notebook files, folders, zips, or - for standard input."
        ),
    ],
    context: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Read this before each file; 'lecture' gives the lecture's notation."),
    ] = None,
    report: ReportOption = None,
    as_json: JsonOption = False,
    form: Annotated[
        Format, typer.Option("--format", help="concise prints a line for each finding, and github an annotation.")
    ] = Format.FULL,
    show_all: Annotated[bool, typer.Option("--all", help="Show every step that is not proved.")] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Fail unless every step and goal is proved.")] = False,
    fail_on: Annotated[
        FailOn, typer.Option(help="With suspect, a probable mistake fails the run too.")
    ] = FailOn.MISTAKE,
    watch: Annotated[bool, typer.Option("--watch", help="Check again on each save, until Ctrl-C.")] = False,
    sift: Annotated[
        bool, typer.Option("--sift", help="Pass over files that have no formula or that another includes.")
    ] = False,
    stdin_filename: Annotated[
        Path, typer.Option(metavar="FILE", help="The name under which standard input is read.")
    ] = Path("<stdin>"),
    encoding: EncodingOption = None,
    no_cache: NoCacheOption = False,
) -> None:
    """Give a verdict on each step of a document.

    The exit status is 1 if a step is refuted or ill-formed, and 2 if a file cannot be opened or the run is incomplete.
    """
    from .. import checking, inputs
    from ..engine import Engine

    if as_json and form != Format.FULL:
        raise InputError("give either --json or --format")
    if watch and _STANDARD_INPUT in files:
        raise InputError("standard input cannot be watched")
    unsaved = {stdin_filename: sys.stdin.buffer.read(MAX_NOTEBOOK_BYTES + 1)} if _STANDARD_INPUT in files else None
    paths = [stdin_filename if path == _STANDARD_INPUT else path for path in files]

    def load() -> Inputs:
        return inputs.load_inputs(paths, context, encoding=encoding, unsaved=unsaved, sift=sift)

    def run(loaded: Inputs, engine: Engine) -> CheckResult:
        with progress_bar("Checking") as progress:
            result = checking.check_inputs(loaded, report=report, progress=progress, engine=engine)
        if as_json:
            print_json(result.to_json())
        else:
            _print(result, form, show_all=show_all or strict)
        if report is not None:
            typer.echo(f"Report: {report / 'index.html'}", err=as_json or form != Format.FULL)
        return result

    if watch:
        _watch([*paths, Path(context)] if context else paths, load, run, cache=not no_cache)
    loaded = load()
    with Engine(cache=not no_cache) as engine:
        result = run(loaded, engine)
    suspected = any(step.kind == "suspect" for document in result.documents for step in document.steps)
    finish(result.passed(strict=strict) and not (suspected and fail_on == FailOn.SUSPECT), result.faults)


def _print(result: CheckResult, form: Format, *, show_all: bool) -> None:
    from .. import findings
    from ..terminal import render_check

    if form == Format.FULL:
        typer.echo(render_check(result, show_all=show_all))
        return
    for line in (findings.concise if form == Format.CONCISE else findings.github)(result, notes=show_all):
        typer.echo(line)


def _watch(
    paths: list[Path], load: Callable[[], Inputs], run: Callable[[Inputs, Engine], CheckResult], *, cache: bool
) -> NoReturn:
    from rich.console import Console

    from ..engine import Engine
    from ..runtime.answers import Cancelled
    from ..watching import Watcher

    watcher = Watcher(paths)
    with suppress(KeyboardInterrupt), Engine(cache=cache, cancelled=watcher.has_changed) as engine:
        while True:
            try:
                loaded = load()
                watcher.follow(loaded.dependencies)
                for fault in run(loaded, engine).faults:
                    typer.echo(f"error: the run is incomplete: {''.join(filter(str.isprintable, fault))}", err=True)
            except InputError as error:
                typer.echo(f"error: {error}", err=True)
            except Cancelled:
                watcher.settle()
                continue
            typer.echo("Watching for changes. Press Ctrl-C to stop.", err=True)
            watcher.wait()
            Console().clear()  # only on a terminal
    raise typer.Exit(0)
