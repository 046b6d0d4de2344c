"""The work of a run, as independent jobs: documents to check and experiments to run."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from ..checking import check_document, result_of
from ..engine import Engine
from ..errors import InputError
from ..experiments.lab import Experiment
from ..experiments.results import ExperimentResult
from ..judge import Library
from ..reader.source import load
from ..results import DocumentResult
from ..runtime.pool import WorkerLost
from .shelf import Shelf


@dataclass(frozen=True, eq=False)
class ExperimentRun:
    experiment: Experiment
    settings: Mapping[str, object]
    home: str  # the name of its result, or `ERRATA`
    place: int | str  # there: its number, or its erratum's name

    def failed(self, cause: str) -> ExperimentResult:
        return ExperimentResult(self.experiment.name, self.experiment.kind, self.experiment.description, 0, (cause,))


@dataclass(frozen=True)
class Workshop:
    engine: Engine
    shelf: Shelf
    library: Library
    certificates: bool

    def run(
        self, paths: Iterable[Path], trials: Iterable[ExperimentRun], progress: Callable[[int, int], None] | None = None
    ) -> tuple[dict[Path, DocumentResult], dict[ExperimentRun, ExperimentResult]]:
        # The longest go first, so that no core is left alone with one at the end.
        documents = {path: load(path) for path in paths}
        documents = dict(sorted(documents.items(), key=lambda item: -len(item[1].pieces)))
        trials = list(trials)
        check = partial(check_document, library=self.library, certificates=self.certificates)
        jobs: dict[Path | ExperimentRun, Callable[[], Any]] = {
            path: self.engine.job(partial(check, document)) for path, document in documents.items()
        }
        course = None if self.shelf == Shelf.shipped() else self.shelf.folder
        for trial in trials:
            if settings := _for_a_worker(trial.settings):
                jobs[trial] = partial(_try_afresh, course, trial.home, trial.place, settings)
        checked, tried = {}, {trial: _try(self.shelf, trial) for trial in trials if trial not in jobs}
        for job, future in self.engine.pool.as_done(jobs):
            if isinstance(job, Path):
                checked[job] = result_of(future, documents[job])
            elif isinstance(future.exception(), WorkerLost):
                tried[job] = job.failed("its process died, perhaps for want of memory")
            else:
                tried[job] = future.result()
            if progress:
                progress(len(checked) + len(tried), len(documents) + len(trials))
        return {path: checked[path] for path in documents}, tried


def _try(shelf: Shelf, trial: ExperimentRun) -> ExperimentResult:
    try:
        with shelf.running():
            return trial.experiment.run(trial.settings)
    except InputError:
        raise  # a refusal of the parameters, not a finding
    except (Exception, SystemExit) as error:
        return trial.failed(f"it stopped with {shelf.describe(error)}")


def _for_a_worker(settings: Mapping[str, object]) -> bytes | None:
    """None if they hold something that only this process has, such as a function from a notebook."""
    with suppress(Exception):
        frozen = pickle.dumps(settings)
        return None if b"__main__" in frozen else frozen
    return None


def _try_afresh(course: Path | None, home: str, place: int | str, settings: bytes) -> ExperimentResult:
    shelf = _shelf(course)
    if isinstance(place, int):
        experiment = shelf.entries([home])[0].experiments[place]
    else:
        experiment = next(one.evidence for one in shelf.errata() if one.name == place and one.evidence)
    with shelf.running():
        return _try(shelf, ExperimentRun(experiment, pickle.loads(settings), home, place))


@cache  # a worker serves one run
def _shelf(course: Path | None) -> Shelf:
    return Shelf.shipped() if course is None else Shelf.course(course)
