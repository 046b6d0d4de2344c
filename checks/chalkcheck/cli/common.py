"""What the commands share."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

if TYPE_CHECKING:
    from rich.progress import Progress

JsonOption = Annotated[bool, typer.Option("--json", help="Print the results as JSON, and nothing else.")]
ReportOption = Annotated[
    Path | None, typer.Option("--report", metavar="DIR", help="Write a report, with certificates, to this folder.")
]
EncodingOption = Annotated[
    str | None,
    typer.Option("--encoding", metavar="NAME", help="The encoding of files that are not Unicode, such as gbk."),
]
NoCacheOption = Annotated[bool, typer.Option("--no-cache", help="Neither read nor write the cache of earlier runs.")]

_PATIENCE = 1.0  # seconds before a run counts as long


def print_json(data: object) -> None:
    typer.echo(json.dumps(data, indent=2))


def finish(passed: bool, faults: Sequence[str]) -> NoReturn:
    """End a command whose results are all written. An incomplete run has status 2, whatever it found."""
    for fault in faults:
        typer.echo(f"error: the run is incomplete: {''.join(filter(str.isprintable, fault))}", err=True)
    raise typer.Exit(2 if faults else 0 if passed else 1)


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with (done, total). A bar shows on a terminal's standard error once the run is long."""
    start = monotonic()
    bar: Progress | None = None

    def advance(done: int, total: int) -> None:
        nonlocal bar
        if bar is None and monotonic() - start > _PATIENCE and sys.stderr.isatty():
            bar = _start_bar(description)
        if bar is not None:
            bar.update(bar.task_ids[0], completed=done, total=total, refresh=True)

    try:
        yield advance
    finally:
        if bar is not None:
            bar.stop()


def _start_bar(description: str) -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    bar = Progress(
        description,
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
    )
    bar.add_task(description)
    bar.start()
    return bar
