"""One run over a library: plans the jobs, and puts what they return together."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import get_args

from ..engine import Engine
from ..experiments.errata import Erratum, ErratumKind
from ..judge import Library
from ..reader.source import load
from .errata import weigh
from .jobs import ExperimentRun, Workshop
from .proofs import cited_in, summarise, title_of
from .results import VerifyResult
from .settings import distribute, in_force
from .shelf import ERRATA, Shelf, name_of


def run_library(
    engine: Engine,
    folder: Path | None,
    names: Sequence[str],
    parameters: Mapping[str, object],
    for_report: bool,
    progress: Callable[[int, int], None] | None,
) -> VerifyResult:
    shelf = Shelf.shipped() if folder is None else Shelf.course(folder)
    library = Library(() if folder is None else (folder,))
    names = list(dict.fromkeys(name_of(name.rstrip("/")) for name in names))
    entries = shelf.entries(names)
    settings = distribute(parameters, entries)
    errata = [erratum for erratum in shelf.errata() if not names or ERRATA in names or erratum.result in names]
    lecture = shelf.lecture()
    errata.sort(key=lambda erratum: get_args(ErratumKind).index(erratum.kind))

    def claim(erratum: Erratum, side: str) -> Path:
        return shelf.folder / ERRATA / f"{erratum.name}.{side}.md"

    claims = [
        path for erratum in errata for side in ("printed", "corrected") if (path := claim(erratum, side)).exists()
    ]
    trials = {
        entry.name: [
            ExperimentRun(one, settings[entry.name], entry.name, at) for at, one in enumerate(entry.experiments)
        ]
        for entry in entries
    }
    evidence = {
        erratum.name: ExperimentRun(erratum.evidence, {}, ERRATA, erratum.name)
        for erratum in errata
        if erratum.evidence
    }
    workshop = Workshop(engine, shelf, library, certificates=for_report)
    checked, tried = workshop.run(
        [*(entry.proof for entry in entries), *claims],
        [*(trial for own in trials.values() for trial in own), *evidence.values()],
        progress,
    )

    homes = dict(reversed(library.catalogue()))  # a course's own title hides a shipped one
    cited = {title: homes[title] for document in checked.values() for title in cited_in(document) if title in homes}
    titles = {title: _title(path) for title, path in cited.items()}
    results = [
        replace(
            summarise(entry.name, checked[entry.proof], titles),
            experiments=tuple(tried[trial] for trial in trials[entry.name]),
            parameters=in_force(entry, settings[entry.name]),
        )
        for entry in entries
    ]
    weighed = [
        weigh(
            erratum,
            checked.get(claim(erratum, "printed")),
            tried[evidence[erratum.name]] if erratum.evidence else None,
            checked.get(claim(erratum, "corrected")),
        )
        for erratum in errata
    ]
    lemmas, _ = workshop.run(sorted(set(cited.values()) - set(checked)) if for_report else (), ())
    shown = [summarise(_name(path), lemmas[path], titles) for path in sorted(lemmas)]
    return VerifyResult(tuple(results), tuple(weighed), tuple(shown), lecture)


def _name(path: Path) -> str:
    return name_of(path.parent.name if path.name == "proof.md" else path.stem)


def _title(path: Path) -> str:
    return title_of("\n".join(source.text for source in load(path).sources.values()), _name(path))
