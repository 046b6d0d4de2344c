"""Weighs the evidence against a printed claim."""

from __future__ import annotations

from ..experiments import Erratum
from ..experiments.results import ExperimentResult
from ..results import MISTAKES, DocumentResult, StepResult, Verdict
from .proofs import verdict_of
from .results import ErratumResult, Location
from .shelf import name_of


def weigh(
    erratum: Erratum,
    printed: DocumentResult | None,
    experiment: ExperimentResult | None,
    corrected: DocumentResult | None,
) -> ErratumResult:
    verdict, evidence = _against(printed, experiment)
    return ErratumResult(
        erratum.name,
        erratum.kind,
        tuple(Location(*place) for place in erratum.where),
        erratum.fault,
        erratum.printed,
        erratum.corrected,
        "slip" if erratum.kind == "slip" and not evidence else verdict,
        evidence,
        printed,
        experiment,
        corrected,
        verdict_of(corrected) if corrected else None,
        name_of(erratum.result),
        erratum.quoted,
    )


def _against(printed: DocumentResult | None, experiment: ExperimentResult | None) -> tuple[Verdict, str]:
    """The checker's own verdict, if it finds fault; else `refuted`, if the experiment gives its counterexample."""
    verdict: Verdict = verdict_of(printed) if printed else "undecided"
    said = [_finding(step) for step in printed.steps if step.verdict == verdict][:1] if printed else []
    if experiment and experiment.passed:
        # One counterexample is enough, and the experiment's is told in the lecture's own terms.
        said = ["The checker refutes it."] if verdict == "refuted" else said
        said.append(experiment.conclusion)
        if verdict not in (*MISTAKES, "conditional"):
            verdict = "refuted"
    elif experiment:
        said.append(f"The experiment did not confirm the fault: {experiment.failures[0]}.")
    return verdict, " ".join(filter(None, said))


def _finding(step: StepResult) -> str:
    """Without the checker's own guess at a repair, as the erratum has its correction."""
    return f"{step.message.partition('. ')[0].rstrip('.')}." if step.verdict == "refuted" else step.message
