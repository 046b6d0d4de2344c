"""The errors that users are meant to see."""

import os


class InputError(Exception):
    """Input that cannot be used. `str()` is one clear line, which the command line prints before it exits with 2."""


def internal_error(error: Exception) -> str:
    """A bug of ours, as the `fault` of the one result that it costs. With CHALKCHECK_DEBUG set, it is raised again."""
    if os.environ.get("CHALKCHECK_DEBUG"):
        raise error
    return f"an internal error ({type(error).__name__}: {' '.join(str(error).split())[:200]})"
