"""What `verify` prints: the results, the errata after them, and the counts."""

from __future__ import annotations

import shutil
import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby

from typer import style

from ..experiments.results import ExperimentResult, Value
from ..lettering import in_sentence
from ..plurals import counted
from ..terminal import plain, render_document
from .results import ErratumResult, VerifiedResult, VerifyResult

_HEADINGS = {"error": "Errata", "conversion": "Faults that may come from the conversion", "slip": "Slips"}
_LONGEST_LIST = 8


def render_verify(run: VerifyResult, *, values: bool) -> str:
    """With `values`, each experiment's values are shown under it."""
    parts = ["\n".join(_result(result, values)) for result in run.results]
    if run.errata and run.lecture:
        parts.append(plain(f"The faults below are in {run.lecture.title}, by {run.lecture.author}."))
    for kind, errata in groupby(run.errata, lambda erratum: erratum.kind):
        entries = ["\n".join(_erratum(erratum)) for erratum in errata]
        parts += [style(_HEADINGS[kind], bold=True, underline=True), ("\n" if kind == "slip" else "\n\n").join(entries)]
    return "\n\n".join([*parts, _summary(run)])


def _result(result: VerifiedResult, values: bool) -> Iterator[str]:
    proof = result.proof
    verdict = style(result.verdict, fg="green" if result.verdict == "proved" else "red", bold=True)
    sizes = f"{counted(len(proof.steps), 'step')}, {counted(len(proof.goals), 'goal')}"
    yield f"{style(plain(result.name), bold=True)}: {verdict} ({sizes})"
    if result.verdict != "proved" or proof.notes:
        yield textwrap.indent(render_document(proof), "    ")
    yield _field("axioms", ", ".join(result.axioms) or "none")
    if result.lemmas:
        yield _field("lemmas", ", ".join(result.lemmas))
    yield _field("on trust", ", ".join(result.trusted) or "nothing")
    if values and result.experiments:
        yield _field("set", ", ".join(f"{name}={value}" for name, value in result.parameters.items()))
    for experiment in result.experiments:
        yield from _experiment(experiment, values)


def _experiment(experiment: ExperimentResult, values: bool) -> Iterator[str]:
    outcome = style("passed", fg="green") if experiment.passed else style("FAILED", fg="red", bold=True)
    yield f"  {outcome}     {plain(experiment.name)} ({experiment.kind}, {counted(experiment.checks, 'check')})"
    for failure in experiment.failures:
        yield _field("", f"  {failure}")
    if values:
        for name, value in experiment.values.items():
            for line in _value_lines(name.replace("_", " "), value):
                yield _field("", f"  {line}")


def _value_lines(name: str, value: Value) -> Iterator[str]:
    if isinstance(value, dict) and value.keys() == {"count", "trials", "low", "high"}:
        yield f"{name}: {value['count']:,} of {value['trials']:,}, so from {value['low']:.4f} to {value['high']:.4f}"
    elif isinstance(value, dict):
        for key, entry in value.items():
            yield from _value_lines(f"{name}, {key}", entry)
    elif isinstance(value, list):
        shown = value if len(value) <= _LONGEST_LIST else [*value[:3], "…", *value[-2:]]
        yield f"{name}: {', '.join(map(str, shown))}"
    else:
        yield f"{name}: {value}"


def _erratum(erratum: ErratumResult) -> Iterator[str]:
    editions = groupby(erratum.locations, lambda location: location.edition)
    where = "; ".join(f"{edition}:{','.join(str(place.line) for place in places)}" for edition, places in editions)
    has_sections = all(location.section for location in erratum.locations)
    if erratum.verdict == "slip":
        correction = in_sentence(f"for {erratum.printed} read {erratum.corrected}")
        yield f"{style(plain(where), bold=True)}: {plain(correction)}"
        yield from [_field("where", erratum.where)] if has_sections else ()
        return
    yield f"{style(plain(where), bold=True)}: {style(erratum.verdict, fg='yellow', bold=True)}"
    yield from [_field("where", erratum.where)] if has_sections else ()
    yield _field("fault", erratum.fault)
    yield _field("restated" if erratum.quoted is False else "printed", erratum.printed)
    yield _field("evidence", erratum.evidence or "none")
    yield _field("corrected", f"{erratum.corrected} [{erratum.corrected_verdict or 'not checked'}]")


def _field(label: str, text: str) -> str:
    first = f"  {label:<11}"
    width = max(60, min(shutil.get_terminal_size((120, 24)).columns, 120))
    words = " ".join(map(plain, in_sentence(text).split(" ")))
    return textwrap.fill(words, width, initial_indent=first, subsequent_indent=" " * len(first), break_on_hyphens=False)


def _summary(run: VerifyResult) -> str:
    experiments = [experiment for result in run.results for experiment in result.experiments]
    parts = [
        _share([result.verdict == "proved" for result in run.results], "result", "proved"),
        _share([experiment.passed for experiment in experiments], "experiment", "passed"),
    ]
    faults = sum(erratum.kind != "slip" for erratum in run.errata)
    listed = (
        [f"{counted(faults, 'fault')} and {counted(len(run.errata) - faults, 'slip')} listed"] if run.errata else []
    )
    return style("; ".join([*filter(None, parts), *listed]), fg="green" if run.passed else "red", bold=True)


def _share(outcomes: Sequence[bool], noun: str, verb: str) -> str:
    return f"{sum(outcomes)} of {counted(len(outcomes), noun)} {verb}" if outcomes else ""
