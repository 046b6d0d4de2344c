"""`check`: from files to verdicts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from .errors import InputError, internal_error
from .ignoring import unless_ignored, with_ignored
from .inputs import FilePath, Inputs, load_inputs
from .judge import Library, judge
from .reader import read
from .reader.document import Document, Place
from .reader.source import load
from .results import CheckResult, DocumentResult, StepResult
from .workers import in_parallel

Progress = Callable[[int, int], None]

_SHIPPED = Library()


def check(
    paths: FilePath | Iterable[FilePath],
    context: FilePath | None = None,
    *,
    report: FilePath | None = None,
    progress: Progress | None = None,
    encoding: str | None = None,
) -> CheckResult:
    """Give a verdict on each step of each file. A folder or a zip stands for the documents in it.

    `context` is a file that is read as if it stood before each of them, or "lecture" for the lecture's notation.
    `report` is a folder to write a report to. `progress` is called with how much is done, and of how much: steps of one
    file, or else files. `encoding` is that of the files which are not saved as Unicode.
    Raises `InputError` if a file cannot be opened or the report cannot be written.
    """
    files = [paths] if isinstance(paths, str | PathLike) else paths
    return check_inputs(load_inputs(map(Path, files), context, encoding=encoding), report=report, progress=progress)


def check_inputs(inputs: Inputs, *, report: FilePath | None = None, progress: Progress | None = None) -> CheckResult:
    documents, contexts = inputs
    if report is not None:
        from .report import ensure_writable

        ensure_writable(Path(report))

    def check_one(document: Document, progress: Progress | None = None) -> DocumentResult:
        own, given = document, contexts
        if contexts:
            from .grading.self_check import with_context

            own, joined = with_context(document, contexts[0])
            given = (joined,)
        result = check_document(own, given, certificates=report is not None, progress=progress)
        return replace(result, document=document)

    if len(documents) == 1:
        results = [check_one(documents[0], progress)]
    else:
        results = in_parallel(check_one, documents, progress, if_killed=killed)
    if report is not None:
        from .report import write_check_report

        write_check_report(results, Path(report))
    return CheckResult(tuple(results))


def check_document(
    source: Path | Document,
    context: Sequence[Document] = (),
    *,
    library: Library = _SHIPPED,
    certificates: bool = False,
    progress: Progress | None = None,
) -> DocumentResult:
    document = load(source, macros_from=context) if isinstance(source, Path) else source
    try:
        derivation = read(document, context)
        judgement = judge(derivation, library=library, progress=progress)
    except InputError:
        raise
    except Exception as error:
        return _unchecked(document, internal_error(error))
    result = with_ignored(judgement.result, document)
    if not certificates:
        return result
    from .report.certificates import certify

    theorems = [
        ruling.theorem if unless_ignored(ruling.result, document).verdict == "proved" else None
        for ruling in judgement.rulings
    ]
    return replace(result, certificate=certify(derivation, context, theorems))


def killed(document: Document) -> DocumentResult:
    return _unchecked(document, "its process was killed, perhaps for want of memory")


def _unchecked(document: Document, fault: str) -> DocumentResult:
    """The whole file as one undecided step, so that it never passes for a file without mistakes."""
    message = f"The check of this file did not finish: {fault}."
    step = StepResult(Place(document.path, 0, 1, 0, 1, 0), 1, "", "", "undecided", message, fault=fault)
    sources = tuple(document.sources.values())
    return DocumentResult(document.path, (step,), sources=sources, document=document, faults=(fault,))
