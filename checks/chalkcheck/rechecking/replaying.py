"""One document of a report, taken through the reader and the kernel. The solver's part is left as obligations."""

from __future__ import annotations

import json
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ..errors import internal_error
from ..kernel import KernelError, Theorem
from ..kernel.certificate import replay
from ..reader.statements import Derivation
from ..report import certificates, stored_text
from .matching import REWORDED, mismatch


@dataclass(frozen=True)
class Claim:
    """A step that the report calls proved. With no `objection`, it stands once its obligations are unsatisfiable."""

    line: int
    source: str
    objection: str = ""
    obligations: frozenset[str] = frozenset()
    fault: str = ""  # what kept it from being rechecked


class Rejection(Exception):
    """The whole certificate is of no use."""


def claims(entry: Mapping[str, Any], folder: Path) -> list[Claim]:
    """`entry` is a document of report.json."""
    reported = [*entry["steps"], *entry["goals"]]
    proved = [step for step in reported if step["verdict"] == "proved"]
    found = []
    try:
        found += _replay(entry, _load(entry["certificate"], folder)) if proved else []
    except Rejection as rejection:
        found += [Claim(step["line"], step["source"], str(rejection)) for step in proved]
    except (LookupError, TypeError):
        raise  # report.json is damaged
    except Exception as error:
        found += [Claim(step["line"], step["source"], fault=internal_error(error)) for step in proved]
    if entry.get("verdict") == "proved" and (len(proved) < len(reported) or not proved):
        found.append(Claim(1, entry["name"], "the result is called proved, but not all of its proof is"))
    return found


def _load(name: str | None, folder: Path) -> Mapping[str, Any]:
    path = (folder / (name or "")).resolve()
    if not path.is_file() or not path.is_relative_to(folder.resolve()):
        raise Rejection("it has no certificate")
    try:
        certificate: Mapping[str, Any] = json.loads(path.read_bytes())
        stated = certificate["format"]
    except (OSError, ValueError, LookupError, TypeError, RecursionError) as error:
        raise Rejection(f"{name} cannot be read as a certificate") from error
    if stated != certificates.FORMAT:
        raise Rejection(f"{name} has format {stated}, and this version reads format {certificates.FORMAT}")
    return certificate


def _replay(entry: Mapping[str, Any], certificate: Mapping[str, Any]) -> list[Claim]:
    from ..reader import read

    writer = certificate.get("chalkcheck")
    remark = "" if writer == version("chalkcheck") else f" (chalkcheck {writer} wrote it, and may have read otherwise)"
    try:
        context = [stored_text.unpack(document) for document in certificate["context"]]
        derivation = read(stored_text.unpack(certificate["document"]), context)
        theorems = dict(zip(certificate["steps"], _replay_proof(certificate["proof"]), strict=True))
    except KernelError as error:
        raise Rejection(f"the kernel refuses the certificate: {error}{remark}") from error
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise Rejection(f"the certificate is malformed{remark}") from error
    found, paired = [], _paired(entry, derivation, remark)
    unproved = {number for number, reported in paired if number is not None and reported["verdict"] != "proved"}
    for number, reported in paired:
        if reported["verdict"] != "proved":
            continue
        if number is None:
            found.append(Claim(reported["line"], reported["source"], REWORDED + remark))
        elif number in theorems:
            theorem, obligations = theorems[number]
            objection = mismatch(reported, derivation.steps[number], theorem, unproved)
            found.append(Claim(reported["line"], reported["source"], objection and objection + remark, obligations))
        else:
            found.append(Claim(reported["line"], reported["source"], "it has no certificate"))
    return found


def _paired(
    entry: Mapping[str, Any], derivation: Derivation, remark: str
) -> list[tuple[int | None, Mapping[str, Any]]]:
    """Each step and goal of the report, with its number in the derivation, which lists them in another order."""
    numbers: dict[tuple[bool, int, str], deque[int]] = defaultdict(deque)
    for number, step in enumerate(derivation.steps):
        if (step.place.path, step.place.cell) in derivation.document.sources:
            numbers[step.role == "goal", step.line, step.source].append(number)
    if sum(map(len, numbers.values())) != len(entry["steps"]) + len(entry["goals"]):
        raise Rejection(f"the report and the certified text do not have the same steps{remark}")
    return [
        (alike.popleft() if (alike := numbers[kind == "goals", step["line"], step["source"]]) else None, step)
        for kind in ("steps", "goals")
        for step in entry[kind]
    ]


def _replay_proof(proof: Mapping[str, Any]) -> list[tuple[Theorem, frozenset[str]]]:
    """Each theorem, with the SMT-LIB problems that must be unsatisfiable for it to be one."""
    owed: list[set[str]] = []  # for each inference so far, with those of its premises

    def inferences() -> Iterator[Any]:
        for inference in proof["inferences"]:
            _, premises, *_ = inference
            owed.append(set().union(*(owed[premise] for premise in premises)))
            yield inference

    def postpone(problem: str) -> bool:
        owed[-1].add(problem)
        return True

    theorems = replay({**proof, "inferences": inferences()}, postpone)
    return [
        (theorem, frozenset(owed[row["inference"]])) for theorem, row in zip(theorems, proof["theorems"], strict=True)
    ]
