"""The report as Markdown. A document's words are escaped, so that they stay words wherever this is rendered."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from ..plurals import counted
from . import wording
from .blocks import MarginEntry, PageBlock, Run, phrases
from .layout import Layout, LinesIn, lay_out
from .mathml import respell, to_mathml

if TYPE_CHECKING:
    from ..experiments.results import ExperimentResult
    from ..library.results import ErratumResult
    from .library_pages import LibrarySite, ResultPage

# A renderer that knows no formulas reads their insides as Markdown, where these would open a tag, a link or a cell.
_INSIDE_FORMULA = {"<": r"\lt ", ">": r"\gt ", "](": "] (", "`": "'", "$": "", r"\|": r"\Vert ", "|": r"\vert "}


def documents(layouts: Sequence[Layout]) -> str:
    parts = []
    for layout in layouts:
        byline = " · ".join(filter(None, (layout.heading.author, layout.heading.date)))
        parts += [f"# {_sentence(layout.title) or _words(layout.result.path)}", _sentence(byline)]
        parts += [*_findings(layout), *_text(layout, 0)]
    return _file(parts)


def library(site: LibrarySite) -> str:
    rows = [(page.result.title, _badge(page.result.verdict), _experiments_passed(page)) for page in site.results]
    parts = ["# Verified results", _table(("Result", "Proof", "Experiments passed"), rows)]
    for page in site.pages:
        parts += _result(site, page)
    if site.library.errata and (lecture := site.library.lecture):
        parts += ["## Errata", _sentence(f"They are for {lecture.title}, by {lecture.author}.")]
        parts.append(_pairs({f"The {edition} edition": [signs] for edition, signs in lecture.editions.items()}))
    for kind, (heading, description) in wording.ERRATA.items():
        if errata := [erratum for erratum in site.library.errata if erratum.kind == kind]:
            parts += [f"## Errata: {heading.lower()}", description]
            parts += [part for erratum in errata for part in _erratum(site, erratum)]
    axioms = [f"- {_sentence(f'{axiom.title}. {axiom.sentence}')} {_formula(axiom.latex)}" for axiom in site.axioms]
    return _file([*parts, "## Axioms", "\n".join(axioms)])


def _file(parts: Iterable[str]) -> str:
    legend = "\n".join(f"- **{_badge(look)}**: {meaning}" for look, meaning in wording.MEANINGS.items())
    return "\n\n".join(part for part in (*parts, "---", legend, wording.SCOPE) if part) + "\n"


def _findings(layout: Layout) -> Iterator[str]:
    tally = ", ".join(f"{count} {look}" for look, count in wording.tally(layout.result.steps).items())
    yield wording.summary(layout.result)[1] + (f" Steps: {tally}." if tally else "")
    for heading, entries in (("Mistakes", layout.mistakes), ("Suspects", layout.suspects)):
        if entries:
            yield from (f"**{heading}**", "\n".join(_step(entry, layout) for entry in entries))
    for words, latex, after in map(wording.advice, layout.result.notes):
        yield f"> {_sentence(words)} {_code(latex) if latex else ''} {_sentence(after)}".rstrip()


def _text(layout: Layout, depth: int) -> Iterator[str]:
    for block in layout.blocks:
        yield f"*{_words(block.opens)}*" if block.opens else ""
        yield _block(block, depth)
        yield "\n".join(_step(entry, layout) for entry in block.entries)


def _block(block: PageBlock, depth: int) -> str:
    number = _sentence(block.target.shown) if block.target else ""
    if block.kind == "heading":
        return " ".join(filter(None, ("#" * min(block.level + depth, 6), number, _sentence(block.runs[0].text))))
    if block.kind == "display":
        latex = " ".join((r"\qquad " if run.starts_cell else "") + run.text for run in (*block.left, *block.runs))
        return "\n\n".join(filter(None, (_formula(latex, "$$"), number, "∎" if block.ends_proof else "")))
    if block.kind == "comment":
        return f"> Comment to chalkcheck: {_runs(block.runs)}"
    if block.kind == "table":
        return _grid(
            [[text for cell, runs in row for text in (_runs(runs), *[""] * (cell.span - 1))] for row in block.rows]
        )
    return f"{_words(block.label) or '-'} {_runs(block.runs)}" if block.kind == "item" else _runs(block.runs)


def _runs(runs: Sequence[Run]) -> str:
    return "".join(map(_phrase, phrases(runs))).strip()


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


def _step(entry: MarginEntry, layout: Layout) -> str:
    step = entry.step
    values = [f"${symbol}$ = {value}" for symbol, value in (step.counterexample or {}).items()]
    values += [f"{side} side {value}" for side, value in zip(("left", "right"), step.sides or (), strict=False)]
    details = {
        "Finding": wording.finding(step),
        "Counterexample" if step.verdict == "refuted" else "Fails at": "; ".join(values),
        "Would hold": f"${step.repair}$" if step.repair else "",
        "Holds by": "; ".join(step.by),
        "Needs": "; ".join(step.needs),
        "Rests on": f"{_lines(layout.rests_on(step))}, not proved" if step.rests_on else "",
        "Uses": _lines(layout.uses(step)),
    }
    where = ("goal, " if entry.is_goal else "") + _words(layout.where(step))
    head = f"- **{_badge(entry.look)}** ({where}): {_formula(step.reading) if step.reading else _code(step.source)}"
    return "\n".join([head, *(f"  - {label}: {_sentence(text)}" for label, text in details.items() if text)])


def _lines(groups: Sequence[LinesIn]) -> str:
    return "; ".join(", ".join(filter(None, (group.home, wording.lines(list(group.anchors))))) for group in groups)


def _result(site: LibrarySite, page: ResultPage) -> Iterator[str]:
    result = page.result
    axioms = [axiom.title for axiom in site.axioms if axiom.name in result.axioms]
    yield f"## {'Lemma: ' if page.is_lemma else ''}{_sentence(result.title)}"
    yield _pairs({"Cites": result.lemmas, "Taken on trust": result.trusted, "Axioms": axioms})
    yield from _findings(page.layout)
    yield from _text(page.layout, 1)
    for experiment in result.experiments:
        yield f"### {wording.KINDS[experiment.kind]}: {_sentence(experiment.name)}"
        yield from _experiment(site, experiment, page.name)


def _experiment(site: LibrarySite, experiment: ExperimentResult, name: str) -> Iterator[str]:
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


def _erratum(site: LibrarySite, erratum: ErratumResult) -> Iterator[str]:
    yield f"### {_sentence(erratum.fault)}"
    yield _pairs(
        {
            "Where": [erratum.where],
            f"As printed ({erratum.verdict})": [f"{erratum.printed} {erratum.provenance}".strip()],
            "Corrected" + (f" ({erratum.corrected_verdict})" if erratum.corrected_verdict else ""): [erratum.corrected],
            "Evidence": [erratum.evidence],
            "Bears on": [page.result.title if (page := site.page_of(erratum)) else erratum.result],
        }
    )
    if erratum.experiment:
        yield from _experiment(site, erratum.experiment, erratum.name)
    for heading, check in (("The printed claim", erratum.printed_check), ("The correction", erratum.corrected_check)):
        if check:
            yield f"#### {heading}, checked"
            yield from _text(lay_out(check), 3)


def _experiments_passed(page: ResultPage) -> str:
    return f"{sum(experiment.passed for experiment in page.result.experiments)} of {len(page.result.experiments)}"


def _pairs(pairs: Mapping[str, Sequence[str]]) -> str:
    return "\n".join(f"- {_words(key)}: {_sentence('; '.join(items))}" for key, items in pairs.items() if any(items))


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return _grid([[_sentence(cell) for cell in row] for row in (header, *rows)])


def _grid(rows: Sequence[Sequence[str]]) -> str:
    width = max(map(len, rows), default=0)
    lines = [[*row, *[""] * (width - len(row))] for row in rows]
    lines.insert(1, ["---"] * width)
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
