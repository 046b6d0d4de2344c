"""`chalkcheck grade`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from .common import EncodingOption, JsonOption, progress_bar


def grade(
    sheet: Annotated[Path, typer.Argument(metavar="SHEET", help="The problem sheet.")],
    submissions: Annotated[Path, typer.Argument(metavar="SUBMISSIONS", help="A folder or a zip of the class's work.")],
    out: Annotated[Path, typer.Option("--out", metavar="DIR", help="Where grades, pages and overrides.csv go.")],
    jobs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Submissions checked at a time.  [default: one a core]")
    ] = None,
    timeout: Annotated[float, typer.Option(min=1, metavar="SECONDS", help="Time allowed for one submission.")] = 120,
    as_json: JsonOption = False,
    encoding: EncodingOption = None,
) -> None:
    """Check a class's work against a problem sheet."""
    from ..grading import run
    from ..grading.output.tables import grades_json

    try:
        with progress_bar("Checking submissions") as advance:
            result = run.grade(sheet, submissions, out, jobs=jobs, timeout=timeout, progress=advance, encoding=encoding)
    except KeyboardInterrupt:
        typer.echo("Stopped. What was checked is kept: the same command goes on from here.", err=True)
        raise typer.Exit(130) from None
    for note in result.notes:
        typer.echo(f"note: {note}", err=True)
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
        if unset := sum(row.points is None for row in result.grades):
            typer.echo(f"Without points: {unset}. Set them in {out / 'overrides.csv'} and run this again.")
    raise typer.Exit(1 if counts["flawed"] else 0)
