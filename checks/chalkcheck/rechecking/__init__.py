"""`recheck`: replay a report's certificates through the kernel, on a second solver. It never uses the cache."""

from __future__ import annotations

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from ..report import ensure_writable, write_folder
from ..results import JSON_FORMAT
from . import solvers
from .results import OUTCOMES, Outcome, RecheckedStep, RecheckResult, tally

if TYPE_CHECKING:
    from .replaying import CertifiedStep

__all__ = ["RecheckResult", "recheck"]

_REASONS: dict[Outcome, str] = {
    "confirmed": "",
    "second solver gave up": "the kernel's rules all apply, but a solver call in its proof stayed undecided",
    "rejected": "an inference in its proof does not follow from its premises",
}


def recheck(
    folder: str | PathLike[str],
    *,
    smtlib: str | PathLike[str] | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> RecheckResult:
    """Check every step that the report in `folder` calls proved against its certificate.

    Each solver obligation is also written as a file to the folder `smtlib`, if that is given. `progress` is called
    with the number of obligations settled and their total. Raises `InputError` if `folder` holds no report.
    """
    if smtlib is not None:
        ensure_writable(Path(smtlib))
    solver, advance = solvers.second_solver(), progress or (lambda done, total: None)
    faults: list[str] = []
    claims = _claims(Path(folder))
    outcomes = solvers.decide(list(_first_uses(claims)), solver, advance, faults)
    # Under another version's normal form, an old solver call can ask something else than it did.
    if doubted := {name for name, claim in claims if "rejected" in map(outcomes.get, claim.obligations)}:
        afresh = _claims(Path(folder), doubted)
        claims = [
            new if "rejected" in map(outcomes.get, old[1].obligations) else old
            for old, new in zip(claims, afresh, strict=True)
        ]
        outcomes |= solvers.decide([one for one in _first_uses(claims) if one not in outcomes], solver, advance, faults)
    first_use = _first_uses(claims)
    if smtlib is not None:
        _export(first_use, Path(smtlib))
    faults += (f"{name}: {claim.fault}" for name, claim in claims if claim.fault)
    steps = tuple(_conclude(name, claim, outcomes) for name, claim in claims)
    counts = tally(outcomes[problem] for problem in first_use if problem in outcomes)
    return RecheckResult(solver, steps, counts, tuple(dict.fromkeys(faults)))


def _first_uses(claims: Sequence[tuple[str, CertifiedStep]]) -> dict[str, str]:
    """Each solver problem, with the first step that needs it."""
    first_use: dict[str, str] = {}
    for name, claim in claims:
        first_use.update((new, f"{name}, line {claim.line}") for new in sorted(claim.obligations - first_use.keys()))
    return first_use


def _claims(folder: Path, afresh: Collection[str] = ()) -> Sequence[tuple[str, CertifiedStep]]:
    """The proved steps of every document in the report, each with the document's name."""
    from .replaying import claims

    path = folder / "report.json"
    try:
        report = json.loads(path.read_bytes())
        if report["format"] != JSON_FORMAT:
            raise InputError(f"{path}: it has format {report['format']}, and this version reads format {JSON_FORMAT}")
        lists = ("results", "lemmas", "errata_checks") if "results" in report else ("documents",)
        entries = [(entry.get("name") or entry["path"], entry) for kind in lists for entry in report[kind]]
        return [(name, claim) for name, entry in entries for claim in claims(entry, folder, afresh=name in afresh)]
    except (FileNotFoundError, NotADirectoryError) as error:
        raise InputError(f"{folder}: no report.json here; give the folder that --report wrote") from error
    except OSError as error:
        raise InputError(f"{path}: {(error.strerror or 'cannot be opened').lower()}") from error
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{path}: this is not a report that --report wrote, or it is damaged") from error


def _conclude(name: str, claim: CertifiedStep, outcomes: Mapping[str, Outcome]) -> RecheckedStep:
    if claim.fault:
        return RecheckedStep(name, claim.line, claim.source, "second solver gave up", claim.fault)
    if claim.objection:
        return RecheckedStep(name, claim.line, claim.source, "rejected", claim.objection)
    worst = max((outcomes[problem] for problem in claim.obligations), key=OUTCOMES.index, default=OUTCOMES[0])
    return RecheckedStep(name, claim.line, claim.source, worst, _REASONS[worst] or claim.remark)


def _export(first_use: Mapping[str, str], folder: Path) -> None:
    files = {
        f"{number:05}.smt2": f"; First needed by {' '.join(use.split())}. Expected: unsat.\n{problem}(check-sat)\n"
        for number, (problem, use) in enumerate(first_use.items(), 1)
    }
    write_folder(folder, files, "smtlib")
