"""`check`: from files to verdicts."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from .engine import Engine, Progress
from .errors import InputError, internal_error
from .ignoring import unless_ignored, with_ignored
from .inputs import FilePath, Inputs, load_inputs
from .judge import Library, Ruling, judge
from .judge.advice import advice
from .judge.verdict.second_look import SecondLook
from .reader import read
from .reader.document import Document, Formula, Place
from .reader.source import load
from .results import CheckResult, DocumentResult, StepResult
from .runtime.answers import answers_in_use
from .runtime.pool import WorkerLost

OnStep = Callable[[StepResult, bool, bool], None]  # a verdict, whether it is on a goal, and whether it is final

_SHIPPED = Library()
_FEW_FORMULAS = 30


def check(
    paths: FilePath | Iterable[FilePath],
    context: FilePath | None = None,
    *,
    report: FilePath | None = None,
    progress: Progress | None = None,
    encoding: str | None = None,
    cache: bool = True,
) -> CheckResult:
    """Give a verdict on each step of each file. A folder or a zip stands for the documents in it.

    `context` is a file that is read as if it stood before each of them, or "lecture" for the lecture's notation.
    `report` is a folder to write a report to. `progress` is called with how much is done, and of how much: steps of one
    file, or else files. `encoding` is that of the files which are not saved as Unicode. Without `cache`, nothing is
    read from the cache on disk or written to it.
    Raises `InputError` if a file cannot be opened or the report cannot be written.
    """
    files = [paths] if isinstance(paths, str | PathLike) else paths
    inputs = load_inputs(map(Path, files), context, encoding=encoding)
    with Engine(cache=cache) as engine:
        return check_inputs(inputs, report=report, progress=progress, engine=engine)


def check_inputs(
    inputs: Inputs,
    *,
    report: FilePath | None = None,
    progress: Progress | None = None,
    on_step: OnStep | None = None,
    engine: Engine | None = None,
) -> CheckResult:
    """`on_step` is told of each verdict as it is reached. An `engine` that is kept makes the next call faster."""
    documents, contexts = inputs
    if report is not None:
        from .report import ensure_writable

        ensure_writable(Path(report))
    jobs = [partial(_check_after, contexts, document, report is not None) for document in documents]
    formulas = [sum(isinstance(piece, Formula) for piece in document.pieces) for document in documents]
    with nullcontext(engine) if engine else Engine() as engine:
        if len(documents) == 1:
            if formulas[0] >= _FEW_FORMULAS:
                engine.warm_up()
            results = [jobs[0](engine=engine, progress=progress, on_step=on_step)]
        else:
            # Workers take whole files, unless there is so little to do that starting them would take longer.
            here = on_step is not None or engine.pool.size == 1 or sum(formulas) < _FEW_FORMULAS
            found: dict[int, DocumentResult] = {}
            if here:
                done = ((at, job(engine=engine, on_step=on_step)) for at, job in enumerate(jobs))
            else:
                longest_first = sorted(range(len(jobs)), key=lambda at: -formulas[at])
                futures = engine.pool.as_done({at: engine.job(jobs[at]) for at in longest_first})
                done = ((at, result_of(future, documents[at])) for at, future in futures)
            for at, result in done:
                found[at] = result
                if progress:
                    progress(len(found), len(jobs))
            results = [found[at] for at in range(len(jobs))]
    if report is not None:
        from .report import write_check_report

        write_check_report(results, Path(report))
    return CheckResult(tuple(results))


def _check_after(
    contexts: Sequence[Document], document: Document, certificates: bool, **options: Any
) -> DocumentResult:
    own = document
    if contexts:
        from .grading.self_check import with_context

        own, joined = with_context(document, contexts[0])
        contexts = (joined,)
    return replace(check_document(own, contexts, certificates=certificates, **options), document=document)


def check_document(
    source: Path | Document,
    context: Sequence[Document] = (),
    *,
    library: Library = _SHIPPED,
    certificates: bool = False,
    progress: Progress | None = None,
    on_step: OnStep | None = None,
    engine: Engine | None = None,
) -> DocumentResult:
    """Without an `engine`, in this process alone."""
    document = load(source, macros_from=context) if isinstance(source, Path) else source

    def tell(ruling: Ruling, final: bool) -> None:
        if on_step and not ruling.in_context:
            on_step(unless_ignored(ruling.result, document), ruling.step.role == "goal", final)

    try:
        derivation = (engine.reader.read if engine else read)(document, context)
        if engine:
            judgement = engine.judge(derivation, library, progress, tell if on_step else None)
        else:
            judgement = judge(derivation, library=library, progress=progress)
        with (engine.answers if engine else answers_in_use()).in_use():
            remarks = list(SecondLook(derivation).among_other_formulas(judgement.rulings))
            notes = (*judgement.notes, *advice(judgement, context, library))
        judgement = replace(judgement, notes=notes, remarks=remarks)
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


def result_of(future: Future[DocumentResult], document: Document) -> DocumentResult:
    """Of a worker's job."""
    try:
        return future.result()
    except WorkerLost:
        return _unchecked(document, "its process was killed, perhaps for want of memory")


def _unchecked(document: Document, fault: str) -> DocumentResult:
    """The whole file as one undecided step, so that it never passes for a file without mistakes."""
    message = f"The check of this file did not finish: {fault}."
    step = StepResult(Place(document.path, 0, 1, 0, 1, 0), 1, "", "", "undecided", message, fault=fault)
    sources = tuple(document.sources.values())
    return DocumentResult(document.path, (step,), sources=sources, document=document, faults=(fault,))
