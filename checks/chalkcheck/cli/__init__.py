"""The command line.

Each command is the function `NAME` in the module `cli/NAME.py`: typer reads its parameters, and its docstring is its
help. It ends with `raise typer.Exit(status)`, or lets an `InputError` out, which `main` turns into one line and status
2. A command imports the product inside its function, so that `--help` loads nothing but typer. What commands share
(options, the progress bar, printing) is in `cli/common.py`.
"""

import gc
import sys
from importlib import import_module
from io import TextIOWrapper
from typing import Annotated

import typer

from ..errors import InputError, internal_error
from ..runtime.worker import COLLECTION_THRESHOLDS as COLLECTION_THRESHOLDS
from ..stack import with_room

COMMANDS = ("check", "lsp", "verify", "key", "grade", "review", "gradescope", "recheck")

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _name in COMMANDS:
    _command = getattr(import_module(f"{__name__}.{_name}"), _name)
    app.command(_name, short_help=_command.__doc__.partition("\n")[0])(_command)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"chalkcheck {version('chalkcheck')}")
        raise typer.Exit


@app.callback()
def _chalkcheck(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version and exit.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    """Check mathematics as people write it: a proof, a counterexample or an honest "cannot tell" for each step."""


@with_room
def main() -> None:
    gc.set_threshold(*COLLECTION_THRESHOLDS)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):  # Windows would give a pipe a code page that has no "≤"
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    try:
        app(prog_name="chalkcheck")
    except InputError as error:
        typer.echo(f"error: {error}", err=True)
        sys.exit(2)
    except Exception as error:
        typer.echo(f"error: the run was ended by {internal_error(error)}", err=True)
        sys.exit(2)
    finally:
        gc.freeze()  # or Python spends up to a second on freeing every term before it exits
