"""`chalkcheck review`."""

import signal
import sys
from pathlib import Path
from threading import Thread
from typing import Annotated

import typer

from .common import EncodingOption
from .grade import ColumnOption, GradebookOption, print_notes, print_totals


def review(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder that grade wrote.")],
    merge: Annotated[
        list[Path] | None,
        typer.Option(metavar="COPY", help="Take in the decisions from another assistant's copy, and stop."),
    ] = None,
    gradebook: GradebookOption = None,
    column: ColumnOption = None,
    port: Annotated[
        int,
        typer.Option(min=0, max=65535, metavar="N", help="The page's port.  [default: a free one]", show_default=False),
    ] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page in the browser, when run from a terminal.")] = True,
    encoding: EncodingOption = None,
) -> None:
    """Set points and comments on a local page."""
    from ..grading.marks import merging
    from ..grading.marks.migration import graded_class
    from ..grading.output.gradebooks import given_gradebook
    from ..grading.output.publishing import publish

    book = None
    if gradebook or column:
        classroom = graded_class(folder)
        accounts = [student.account for student in classroom.students]
        book = given_gradebook(gradebook, column, classroom.title, accounts, encoding or classroom.encoding)
    for other in merge or ():
        count, notes = merging.merge(folder, other)
        typer.echo(f"Decisions taken from {other}: {count}")
        print_notes(notes)
    if merge or book:
        result = publish(folder, gradebook=book)
    if not merge:
        from ..grading.review.server import serve

        signal.signal(signal.SIGTERM, signal.default_int_handler)
        result = serve(folder, port, lambda address: _announce(address, browser))
    print_notes(result.notes)
    print_totals(result, folder)


def _announce(address: str, browser: bool) -> None:
    typer.echo(f"Review page: {address}")
    typer.echo("Each click is saved at once. Press Ctrl+C when you are done.")
    if browser and sys.stdout.isatty():
        import webbrowser

        Thread(target=webbrowser.open, args=(address,), daemon=True).start()
