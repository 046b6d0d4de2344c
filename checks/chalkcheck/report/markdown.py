"""The report as Markdown. A document's words are escaped, so that they stay words wherever this is rendered."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from ..plurals import counted
from ..results import VERDICTS, DocumentResult
from . import wording
from .layout import Block, Entry, Layout, Run, lay_out
from .mathml import respell, to_mathml

if TYPE_CHECKING:
    from ..experiments.results import ExperimentResult
    from ..library.results import ErratumResult
    from .library_pages import Page, Site

# A renderer that knows no formulas reads their insides as Markdown, where these would open a tag, a link or a cell.
_INSIDE_FORMULA = {"<": r"\lt ", ">": r"\gt ", "](": "] (", "`": "'", "$": "", r"\|": r"\Vert ", "|": r"\vert "}


def documents(layouts: Sequence[Layout]) -> str:
    parts = []
    for layout in layouts:
        parts += [f"# {_sentence(layout.title) or _words(layout.result.path)}", *_findings(layout), *_text(layout, 0)]
    return _file(parts)


def library(site: Site) -> str:
    rows = [(page.result.title, _badge(page.result.verdict), _experiments_passed(page)) for page in site.results]
    parts = ["# Verified results", _table(("Result", "Proof", "Experiments passed"), rows)]
    for page in site.pages:
        parts += _result(site, page)
    for kind, (heading, description) in wording.ERRATA.items():
        if errata := [erratum for erratum in site.library.errata if erratum.kind == kind]:
            parts += [f"## Errata: {heading.lower()}", description]
            parts += [part for erratum in errata for part in _erratum(site, erratum)]
    axioms = [f"- {_sentence(f'{axiom.title}. {axiom.sentence}')} {_formula(axiom.latex)}" for axiom in site.axioms]
    return _file([*parts, "## Axioms", "\n".join(axioms)])


def _file(parts: Iterable[str]) -> str:
    legend = "\n".join(f"- **{_badge(verdict)}**: {wording.MEANINGS[verdict]}" for verdict in VERDICTS)
    return "\n\n".join(part for part in (*parts, "---", legend, wording.SCOPE) if part) + "\n"


def _findings(layout: Layout) -> Iterator[str]:
    tally = ", ".join(f"{count} {verdict}" for verdict, count in layout.result.counts.items() if count)
    yield wording.summary(layout.result)[1] + (f" Steps: {tally}." if tally else "")
    for first in layout.mistakes[:1]:
        yield "**First mistake**"
        yield _step(first, layout.result)
    yield from (f"> {_sentence(note)}" for note in layout.result.notes)
    yield from (f"> Taken on trust: {_sentence(fact)}" for fact in layout.trusted)


def _text(layout: Layout, depth: int) -> Iterator[str]:
    for block in layout.blocks:
        yield _block(block, depth)
        yield "\n".join(_step(entry, layout.result) for entry in block.entries)


def _block(block: Block, depth: int) -> str:
    if block.kind == "heading":
        return f"{'#' * min(block.level + depth, 6)} {_sentence(block.runs[0].text)}"
    if block.kind == "display":
        latex = " ".join((r"\qquad " if run.starts_cell else "") + run.text for run in (*block.left, *block.runs))
        return _formula(latex, "$$") + "\n\n∎" * block.ends_proof
    text = "".join(map(_phrase, block.phrases)).strip()
    return f"{_words(block.label) or '-'} {text}" if block.kind == "item" else text


def _phrase(runs: Sequence[Run]) -> str:
    run = runs[-1]
    match run.kind:
        case "math":
            return _formula("".join(link.text for link in runs)) + _words(run.after)
        case "lead":
            return f"**{_sentence(run.text)}** "
        case "bold" | "italic":
            mark = "**" if run.kind == "bold" else "*"
            return re.sub(r"\S.*\S|\S", rf"{mark}\g<0>{mark}", _words(run.text))
    return _code(run.text) if run.kind == "source" else _words(run.text)


def _step(entry: Entry, document: DocumentResult) -> str:
    step = entry.step
    values = [f"${symbol}$ = {value}" for symbol, value in (step.counterexample or {}).items()]
    values += [f"{side} side {value}" for side, value in zip(("left", "right"), step.sides or (), strict=False)]
    details = {
        "Finding": wording.finding(step),
        "Counterexample" if step.verdict == "refuted" else "Fails at": "; ".join(values),
        "Would hold": f"${step.repair}$" if step.repair else "",
        "Holds by": "; ".join(step.by),
        "Needs": "; ".join(step.needs),
        "Rests on": f"{wording.lines(step.rests_on)}, not proved" if step.rests_on else "",
        "Uses": wording.lines(step.uses) if step.uses else "",
    }
    where = ("goal, " if entry.is_goal else "") + _words(wording.where(step, document.path))
    head = f"- **{_badge(step.verdict)}** ({where}): {_formula(step.reading) if step.reading else _code(step.source)}"
    return "\n".join([head, *(f"  - {label}: {_sentence(text)}" for label, text in details.items() if text)])


def _result(site: Site, page: Page) -> Iterator[str]:
    result = page.result
    yield f"## {'Lemma: ' if page.is_lemma else ''}{_sentence(result.title)}"
    yield _pairs({"Cites": result.lemmas, "Taken on trust": result.trusted, "Axioms": result.axioms})
    yield from _findings(page.layout)
    yield from _text(page.layout, 1)
    for experiment in result.experiments:
        yield f"### {wording.KINDS[experiment.kind]}: {_sentence(experiment.name)}"
        yield from _experiment(site, experiment, page.name)


def _experiment(site: Site, experiment: ExperimentResult, name: str) -> Iterator[str]:
    outcome = "Passed" if experiment.passed else "**Failed**"
    yield _sentence(f"{experiment.description} {experiment.conclusion}")
    yield f"{outcome}, {counted(experiment.checks, 'check')}."
    yield "\n".join(f"- Failed: {_sentence(failure)}" for failure in experiment.failures)
    yield "\n".join(f"1. {_formula(line.latex)} ({_sentence(line.reason)})" for line in experiment.derivation)
    for table in experiment.tables:
        yield from (_sentence(table.caption), _table(table.columns, table.rows))
    for plot in experiment.plots:
        yield from (f"![Plot]({site.plot_file(plot, name)})", _sentence(plot.caption))
    yield _pairs({key: [wording.plain(value)] for key, value in experiment.values.items()})


def _erratum(site: Site, erratum: ErratumResult) -> Iterator[str]:
    yield f"### {_sentence(erratum.fault)}"
    yield _pairs(
        {
            "Where": [wording.editions(erratum.locations)],
            f"As printed ({erratum.verdict})": [erratum.printed],
            "Corrected" + (f" ({erratum.corrected_verdict})" if erratum.corrected_verdict else ""): [erratum.corrected],
            "Evidence": [erratum.evidence],
        }
    )
    if erratum.experiment:
        yield from _experiment(site, erratum.experiment, erratum.name)
    for heading, check in (("The printed claim", erratum.printed_check), ("The correction", erratum.corrected_check)):
        if check:
            yield f"#### {heading}, checked"
            yield from _text(lay_out(check), 3)


def _experiments_passed(page: Page) -> str:
    return f"{sum(experiment.passed for experiment in page.result.experiments)} of {len(page.result.experiments)}"


def _pairs(pairs: Mapping[str, Sequence[str]]) -> str:
    return "\n".join(f"- {_words(key)}: {_sentence('; '.join(items))}" for key, items in pairs.items() if any(items))


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [[_sentence(cell) for cell in row] for row in (header, *rows)]
    lines.insert(1, ["---"] * len(header))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _badge(verdict: str) -> str:
    return f"{wording.SIGNS[verdict]} {verdict}"


def _sentence(text: str) -> str:
    parts = wording.split_sentence(text)
    return "".join(_words(words) + (_formula(latex) if latex else "") for words, latex, _ in parts).strip()


def _words(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|$&~#]|^[-+=]", r"\\\g<0>", re.sub(r"\s+", " ", text))


def _formula(latex: str, fence: str = "$") -> str:
    if to_mathml(latex) is None:
        return _code(latex)
    special = "|".join(map(re.escape, _INSIDE_FORMULA))
    safe = re.sub(special, lambda found: _INSIDE_FORMULA[found[0]], respell(latex))
    return fence + " ".join(safe.split()).removesuffix("\\") + fence


def _code(text: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {' '.join(text.split())[:2000]} {fence}"
