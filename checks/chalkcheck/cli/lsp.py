"""`chalkcheck lsp`."""

from typing import Annotated

import typer


def lsp(
    context: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Read this before each file; 'lecture' gives the lecture's notation."),
    ] = None,
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = True,  # some editors always pass it
) -> None:
    """Check as you type: a language server, over standard input and output."""
    from ..lsp.server import serve

    serve(context)
