"""`chalkcheck grade`."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .common import EncodingOption, JsonOption, NoCacheOption, finish, progress_bar

if TYPE_CHECKING:
    from ..grading.model import GradeResult

KeyOption = Annotated[
    Path | None, typer.Option("--key", metavar="FILE", help="A private key: declarations, goals, points and answers.")
]
GradebookOption = Annotated[
    Path | None,
    typer.Option("--gradebook", metavar="EXPORT.csv", help="Canvas's gradebook, or Moodle's grading worksheet."),
]
ColumnOption = Annotated[
    str | None, typer.Option("--column", metavar="NAME", help="The assignment's column in that export.")
]


def grade(
    sheet: Annotated[Path, typer.Argument(metavar="SHEET", help="The problem sheet.")],
    submissions: Annotated[Path, typer.Argument(metavar="SUBMISSIONS", help="A folder or a zip of the class's work.")],
    out: Annotated[Path, typer.Option("--out", metavar="DIR", help="Where grades, pages and overrides.csv go.")],
    key: KeyOption = None,
    gradebook: GradebookOption = None,
    column: ColumnOption = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Submissions checked at a time.  [default: one a core]")
    ] = None,
    timeout: Annotated[float, typer.Option(min=1, metavar="SECONDS", help="CPU time allowed for one answer.")] = 120,
    as_json: JsonOption = False,
    encoding: EncodingOption = None,
    no_cache: NoCacheOption = False,
) -> None:
    """Check a class's work against a problem sheet."""
    from ..grading import run
    from ..grading.output.tables import grades_json

    try:
        with progress_bar("Checking submissions") as advance:
            result = run.grade(
                sheet,
                submissions,
                out,
                gradebook=gradebook,
                column=column,
                key=key,
                jobs=jobs,
                timeout=timeout,
                progress=advance,
                waiting=lambda: typer.echo(f"Another run is using {out}. This one starts when it is done.", err=True),
                encoding=encoding,
                cache=not no_cache,
            )
    except KeyboardInterrupt:
        typer.echo("Stopped. What was checked is kept: the same command goes on from here.", err=True)
        raise typer.Exit(130) from None
    print_notes(result.notes)
    counts = Counter(row.outcome for row in result.grades)
    if as_json:
        typer.echo(grades_json(result), nl=False)
    else:
        total = len({row.student for row in result.grades})
        outcomes = ", ".join(f"{counts[outcome]} {outcome}" for outcome in ("correct", "flawed", "review", "missing"))
        typer.echo(f"Submissions: {total} ({result.checked} checked now, {total - result.checked} unchanged)")
        typer.echo(f"Answers:     {outcomes}")
        typer.echo(f"Class page:  {out / 'index.html'}")
        typer.echo(f"Grades:      {out / 'grades.csv'}")
        print_totals(result, out)
    finish(not counts["flawed"], result.faults)


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        typer.echo(f"note: {''.join(filter(str.isprintable, note))}", err=True)


def print_totals(result: "GradeResult", out: Path) -> None:
    from ..grading.output.platforms import some_of

    typer.echo(f"Totals:      {out / 'totals.csv'}")
    if unset := sum(row.points is None for row in result.grades):
        typer.echo(f"No total yet: {some_of([total.student for total in result.totals if total.ungraded])}")
        typer.echo(f"Without points: {unset}. Set them with: chalkcheck review {out}")
