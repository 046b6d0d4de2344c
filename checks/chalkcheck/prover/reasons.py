"""Why a theorem holds, in a student's words."""

from collections.abc import Collection

from ..kernel import AXIOMS, Theorem, ancestry, normal
from ..terms import Term, subterms

# An instance of these says more than the axiom's name.
_SHOWN_AT = ("exp_tangent", "log_tangent")
_DERIVED: list[Theorem] = []


def routine(lemma: Theorem) -> Theorem:
    """Mark a general lemma that the prover derives for itself: how it did so is no reason for a step."""
    _DERIVED.append(lemma)
    return lemma


def explain(theorem: Theorem, given: Collection[Theorem] = ()) -> list[str]:
    """The reasons that the proof uses, apart from those inside the theorems `given`."""
    parts = list(ancestry([theorem], [*given, *_DERIVED]))
    reasons = [_reason(part) for part in parts if part.rule in ("axiom", "enclose")]
    found = [reason for reason in dict.fromkeys(reasons) if reason]
    if "the union bound" in found:
        found = [reason for reason in found if reason != AXIOMS["expect_nonnegative"].words]
    return found or [_routine(theorem.conclusion)]


def _reason(part: Theorem) -> str:
    if part.rule == "enclose":
        return "computing the value"
    words = AXIOMS[part.detail].words
    if part.detail in _SHOWN_AT and not any(v.name.startswith("#") for v in part.terms[0].variables):
        from ..printing import latex

        return f"{words} at $x = {latex(part.terms[0])}$"
    if part.detail == "sum_exceeds_term" and part.terms[2].op == "choose" and _is_indicator(part.terms[1]):
        return "the union bound"
    if part.detail.endswith("_nonnegative") and part.terms[1].op == "lambda" and part.terms[1].name:
        return part.terms[1].name  # `lift` puts the name of its method there
    return words


def _is_indicator(function: Term) -> bool:
    body = normal(function).args[:1]
    return any(part.op == "ind" for term in body for part in (term, *term.args))


def _routine(formula: Term) -> str:
    ops = {part.op for part in subterms(formula)}
    if ops & {"derivative", "gradient"}:
        return "the rules of differentiation"
    if ops & {"expect", "prob", "variance", "covariance"}:
        return "linearity of expectation"
    if ops & {"matmul", "inner", "transpose", "norm", "trace"}:
        return "matrix algebra"
    return "linearity of sums" if "sum" in ops else "algebra"
