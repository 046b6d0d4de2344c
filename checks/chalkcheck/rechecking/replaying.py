"""One document of a report, taken through the reader and the kernel. The solver's part is left as obligations."""

from __future__ import annotations

import json
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..errors import internal_error
from ..kernel import KernelError, Theorem
from ..kernel.certificate import replay
from ..reader.statements import Derivation
from ..report import certificates, stored_text
from ..report.proof_tables import dump
from .matching import REWORDED, mismatch, with_firm_hypotheses

PROVED_AGAIN = "another version wrote its proof, which no longer replays, so it was proved again"
NOT_PROVABLE = "another version wrote its proof, and it is no longer provable"
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError)

Reported = Mapping[str, Any]  # a step of report.json
Paired = Sequence[tuple[int | None, Reported]]  # each with its number in the derivation
Replayed = Mapping[int, tuple[Theorem, frozenset[str]]]  # by that number, with the problems that must be unsatisfiable


@dataclass(frozen=True)
class CertifiedStep:
    """A step that the report calls proved. With no `objection`, it stands once its obligations are unsatisfiable."""

    line: int
    source: str
    objection: str = ""
    obligations: frozenset[str] = frozenset()
    fault: str = ""  # what kept it from being rechecked
    remark: str = ""  # on a step that stands


class Rejection(Exception):
    """The whole certificate is of no use."""


def claims(entry: Mapping[str, Any], folder: Path, *, afresh: bool = False) -> list[CertifiedStep]:
    """`entry` is a document of report.json. With `afresh`, the proofs of another version are not even replayed."""
    reported = [*entry["steps"], *entry["goals"]]
    proved = [step for step in reported if step["verdict"] == "proved"]
    found = []
    try:
        found += _recheck(entry, _load(entry["certificate"], folder), afresh) if proved else []
    except Rejection as rejection:
        found += [CertifiedStep(step["line"], step["source"], str(rejection)) for step in proved]
    except (LookupError, TypeError):
        raise  # report.json is damaged
    except Exception as error:
        found += [CertifiedStep(step["line"], step["source"], fault=internal_error(error)) for step in proved]
    if entry.get("verdict") == "proved" and (len(proved) < len(reported) or not proved):
        found.append(CertifiedStep(1, entry["name"], "the result is called proved, but not all of its proof is"))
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


def _recheck(entry: Mapping[str, Any], certificate: Mapping[str, Any], afresh: bool) -> list[CertifiedStep]:
    from ..reader import read

    try:
        context = [stored_text.unpack(document) for document in certificate["context"]]
        derivation = read(stored_text.unpack(certificate["document"]), context)
    except _MALFORMED as error:
        raise Rejection("the certificate is malformed") from error
    paired, left_over = _paired(entry, derivation)
    if certificate.get("code") != certificates.code():
        return _of_another_version(derivation, paired, {} if afresh else certificate)
    if left_over != sum(number is None for number, _ in paired):
        raise Rejection("the report and the certified text do not have the same steps")
    try:
        theorems = dict(zip(certificate["steps"], _replay_proof(certificate["proof"]), strict=True))
    except KernelError as error:
        raise Rejection(f"the kernel refuses the certificate: {error}") from error
    except _MALFORMED as error:
        raise Rejection("the certificate is malformed") from error
    unproved = {number for number, reported in paired if number is not None and reported["verdict"] != "proved"}
    return [_claim(derivation, *pair, theorems, unproved) for pair in paired if pair[1]["verdict"] == "proved"]


def _claim(
    derivation: Derivation, number: int | None, reported: Reported, theorems: Replayed, unproved: set[int]
) -> CertifiedStep:
    if number is None or number not in theorems:
        return CertifiedStep(
            reported["line"], reported["source"], REWORDED if number is None else "it has no certificate"
        )
    theorem, obligations = theorems[number]
    objection = mismatch(reported, derivation.steps[number], theorem, unproved)
    return CertifiedStep(reported["line"], reported["source"], objection, obligations)


def _of_another_version(derivation: Derivation, paired: Paired, certificate: Mapping[str, Any]) -> list[CertifiedStep]:
    """Its steps may be numbered otherwise, so any of its theorems may serve. Where none does, the judge is asked."""
    from ..judge import judge

    # A theorem's hypotheses hold throughout its proof, whatever words in it this version no longer passes over.
    derivation = replace(derivation, steps=tuple(with_firm_hypotheses(derivation.steps)))
    proved = [(number, reported) for number, reported in paired if reported["verdict"] == "proved"]
    unproved = set(range(len(derivation.steps))) - {number for number, _ in proved}
    old: list[tuple[Theorem, frozenset[str]]] = []
    with suppress(KernelError, *_MALFORMED):
        old = _replay_proof(certificate["proof"])
    found = []
    for number, reported in proved:
        tries = (_claim(derivation, number, reported, {number or 0: one}, unproved) for one in old)
        found.append(next((claim for claim in tries if not claim.objection), None))
    wanted = [number for (number, _), claim in zip(proved, found, strict=True) if not claim and number is not None]
    rulings = judge(replace(derivation, steps=derivation.steps[: max(wanted, default=-1) + 1])).rulings
    theorems = {number: theorem for number in wanted if (theorem := rulings[number].theorem)}
    new = dict(zip(theorems, _replay_proof(dump(list(theorems.values()))), strict=True))

    def again(number: int | None, reported: Reported) -> CertifiedStep:
        claim = CertifiedStep(reported["line"], reported["source"])
        if number is None:
            return replace(claim, objection=f"{NOT_PROVABLE}: it is not read as a step")
        result, remark = rulings[number].result, PROVED_AGAIN
        if result.fault:
            return replace(claim, fault=result.fault)
        if result.verdict == "proved" and result.reading != reported["reading"]:
            reported, remark = {**reported, "reading": result.reading}, f"{remark}, as ${result.reading}$"
        claim = _claim(derivation, number, reported, new, unproved)
        objection = claim.objection and f"{NOT_PROVABLE}: it is now {result.verdict}"
        return replace(claim, objection=objection, remark=remark)

    return [claim or again(*pair) for pair, claim in zip(proved, found, strict=True)]


def _paired(entry: Mapping[str, Any], derivation: Derivation) -> tuple[Paired, int]:
    """The report's steps and goals, which the derivation lists in another order; and how many of its own are left."""
    numbers: dict[tuple[bool, int, str], deque[int]] = defaultdict(deque)
    for number, step in enumerate(derivation.steps):
        if (step.place.path, step.place.cell) in derivation.document.sources:
            numbers[step.role == "goal", step.line, step.source].append(number)
    paired = [
        (alike.popleft() if (alike := numbers[kind == "goals", step["line"], step["source"]]) else None, step)
        for kind in ("steps", "goals")
        for step in entry[kind]
    ]
    return paired, sum(map(len, numbers.values()))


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
