"""`verify`: from a library to its results. Cheap to import; numpy and the prover come with the first call."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from pathlib import Path

from .results import VerifyResult


def verify(
    names: str | Iterable[str] = (),
    parameters: Mapping[str, object] | None = None,
    *,
    library: str | PathLike[str] | None = None,
    report: str | PathLike[str] | None = None,
    progress: Callable[[int, int], None] | None = None,
    cache: bool = True,
) -> VerifyResult:
    """Prove a library's results, run their experiments, and weigh the errata that bear on them.

    Without `names`, all results and errata are taken; the name "errata" asks for all errata. `parameters` are what
    `--set` gives, and may be any objects. `library` is a folder of one's own results, whose Python is run. `report` is
    a folder to write a report to. `progress` is called with how many jobs are done, and of how many. Raises
    `InputError` for an unknown name, a bad parameter, a library that cannot be loaded or an unwritable report.
    Without `cache`, nothing is read from the cache on disk or written to it.
    """
    from ..engine import Engine
    from ..report import ensure_writable, write_library_report
    from .run import run_library

    if report is not None:
        ensure_writable(Path(report))
    chosen = [names] if isinstance(names, str) else list(names)
    folder = None if library is None else Path(library)
    with Engine(cache=cache) as engine:
        result = run_library(engine, folder, chosen, parameters or {}, report is not None, progress)
    if report is not None:
        write_library_report(result, Path(report))
    return result
