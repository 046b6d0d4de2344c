"""What `verify` found, as plain data. In every text, formulas are LaTeX between dollar signs."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from ..results import JSON_FORMAT, CheckResult, DocumentResult, Verdict

if TYPE_CHECKING:
    from ..experiments.errata import ErratumKind, Lecture
    from ..experiments.results import ExperimentResult, Value


@dataclass(frozen=True)
class VerifiedResult:
    name: str  # finite-class-bound
    title: str  # the first heading of its proof
    verdict: Verdict  # `proved` only if every step and goal of the proof is
    statement: str  # Markdown: its theorems, as the proof states them
    proof: DocumentResult
    axioms: tuple[str, ...] = ()  # names in the kernel's list, those of cited lemmas included
    trusted: tuple[str, ...] = ()  # deep facts and named hypotheses that are taken on trust
    lemmas: tuple[str, ...] = ()  # titles of the shared lemmas and other results that it cites
    experiments: tuple[ExperimentResult, ...] = ()
    parameters: Mapping[str, Value] = field(default_factory=dict)  # what `--set` can change, as used in this run

    @property
    def passed(self) -> bool:
        return self.verdict == "proved" and all(experiment.passed for experiment in self.experiments)

    def to_json(self) -> dict[str, Any]:
        proof = self.proof.to_json()
        return {
            "name": self.name,
            "verdict": self.verdict,
            "statement": self.statement,
            "axioms": list(self.axioms),
            "trusted": list(self.trusted),
            "lemmas": list(self.lemmas),
            "steps": proof["steps"],
            "goals": proof["goals"],
            "notes": proof["notes"],
            "parameters": dict(self.parameters),
            "experiments": [experiment.to_json() for experiment in self.experiments],
        }

    def _repr_html_(self) -> str:
        from ..report import notebook_html

        return notebook_html(self)


@dataclass(frozen=True)
class Location:
    edition: str
    line: int
    section: str = ""  # where a reader finds it: "Section 5, proof of Theorem 3"


@dataclass(frozen=True)
class ErratumResult:
    """A fault in a lecture. A mere slip has neither evidence nor a proof of its correction."""

    name: str
    kind: ErratumKind
    locations: tuple[Location, ...]
    fault: str  # one sentence
    printed: str  # the claim as printed
    corrected: str
    verdict: Verdict | Literal["slip"]  # on the printed claim; `undecided` if this run's evidence fell short
    evidence: str = ""  # what this run found, in a sentence or two
    printed_check: DocumentResult | None = None  # the checker on the printed claim
    experiment: ExperimentResult | None = None  # an exact computation that contradicts the printed claim
    corrected_check: DocumentResult | None = None  # the checker on the corrected claim, if that is a formula
    corrected_verdict: Verdict | None = None
    result: str = ""  # the name of the result that it bears on
    quoted: bool | None = None  # whether `printed` has the formula exactly as its first location does

    @property
    def where(self) -> str:
        """For a reader, who has the sections and not the lines."""
        places: dict[str, dict[str, None]] = {}
        for location in self.locations:
            places.setdefault(location.edition, {})[location.section or f"line {location.line}"] = None
        editions: dict[str, list[str]] = {}
        for edition, sections in places.items():
            editions.setdefault(" and ".join(sections), []).append(edition)
        return "; ".join(
            f"{' and '.join(names)} {'editions' if names[1:] else 'edition'}: {said}"
            for said, names in editions.items()
        )

    @property
    def provenance(self) -> str:
        if self.quoted is None:
            return ""
        if self.quoted and self.locations:
            return f"The formula is quoted from the {self.locations[0].edition} edition."
        return "The claim is restated, not quoted."

    def to_json(self, location: Location) -> dict[str, Any]:
        return {
            "edition": location.edition,
            "line": location.line,
            "section": location.section,
            "verdict": self.verdict,
            "message": f"{self.fault} {self.evidence}".strip(),
            "name": self.name,
            "kind": self.kind,
            "printed": self.printed,
            "quoted": self.quoted,
            "result": self.result or None,
            "corrected": self.corrected,
            "corrected_verdict": self.corrected_verdict,
            "values": dict(self.experiment.values) if self.experiment else {},
        }


@dataclass(frozen=True)
class VerifyResult:
    results: tuple[VerifiedResult, ...]
    errata: tuple[ErratumResult, ...] = ()  # errors first, then conversion faults, then slips
    lemmas: tuple[VerifiedResult, ...] = ()  # the other documents that the proofs cite, if a report was asked for
    lecture: Lecture | None = None  # that the errata are about

    @property
    def faults(self) -> tuple[str, ...]:
        """What kept the run from being complete, each after the name of its file."""
        proofs = [result.proof for result in (*self.results, *self.lemmas)]
        claims = [check for erratum in self.errata for check in (erratum.printed_check, erratum.corrected_check)]
        return CheckResult((*proofs, *filter(None, claims))).faults

    @property
    def passed(self) -> bool:
        """Errata are false by design, and fail nothing."""
        return not self.faults and all(result.passed for result in self.results)

    def to_json(self) -> dict[str, Any]:
        return {
            "format": JSON_FORMAT,
            "results": [result.to_json() for result in self.results],
            "errata": [erratum.to_json(location) for erratum in self.errata for location in erratum.locations],
        }

    def _repr_html_(self) -> str:
        from ..report import notebook_html

        return notebook_html(self)
