"""`chalkcheck recheck`."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .common import JsonOption, finish, print_json, progress_bar

if TYPE_CHECKING:
    from ..rechecking import RecheckResult

_WITHOUT_CVC5 = (
    "cvc5 is not installed, so z3, which found these proofs, was asked again. "
    "For a second opinion, install chalkcheck with its cvc5 extra, or run: pip install cvc5"
)
_LINES_SHOWN = 12


def recheck(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder that --report wrote.", show_default=False)],
    smtlib: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also write each solver obligation to this folder, as SMT-LIB.")
    ] = None,
    json: JsonOption = False,
) -> None:
    """Replay a report's certificates on a second solver."""
    from .. import rechecking

    with progress_bar("Rechecking") as progress:
        result = rechecking.recheck(folder, smtlib=smtlib, progress=progress)
    if json:
        print_json(result.to_json())
    else:
        typer.echo("\n".join(_describe(result)))
    if result.solver != "cvc5":
        typer.echo(f"note: {_WITHOUT_CVC5}", err=True)
    finish(result.passed, result.faults)


def _describe(result: "RecheckResult") -> Iterator[str]:
    doubted = (step for step in result.steps if step.reason)
    for (document, outcome, reason), steps in groupby(doubted, lambda step: (step.document, step.outcome, step.reason)):
        lines = [str(line) for line in sorted({step.line for step in steps})]
        where = ", ".join(lines[:_LINES_SHOWN]) + (", …" if lines[_LINES_SHOWN:] else "")
        text = f"{document}, line{'s' if lines[1:] else ''} {where}: {outcome}: {reason}"
        # The report may come from anyone, and must not drive the terminal.
        yield typer.style("".join(filter(str.isprintable, text)), fg="red" if outcome == "rejected" else "yellow")
    if not result.steps:
        yield "The report calls no step proved, so there is nothing to recheck."
        return
    for label, counts in (("Proved steps", result.counts), (f"Obligations ({result.solver})", result.obligations)):
        yield f"{label}: " + ", ".join(f"{count:,} {outcome}" for outcome, count in counts.items())
