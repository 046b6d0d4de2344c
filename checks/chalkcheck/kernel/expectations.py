"""The guard on expectations that the text does not write, and that so may not exist.

Expectations are manipulated as if every distribution had finite support. That is harmless while an unwritten one stays
an intermediate quantity, as finitely many written ones are matched by such a distribution (Richter's theorem). So none
may be put for a quantified variable, or stand in an axiom of analysis, which speaks of infinitely many values.
"""

from collections.abc import Iterable, Sequence

from ..terms import REALS, Term, subterms
from .errors import KernelError
from .normal import normal
from .notation import unfold
from .theorem import Theorem, ancestry
from .theories import AXIOMS


def unwarranted(theorem: Theorem, written: Sequence[Theorem] = ()) -> set[Term]:
    """The expectations that may not exist, and that the proof uses as numbers. It takes `written` as given."""
    return _unwritten(list(ancestry([theorem], written)), [theorem, *written])


def guard(theorems: Sequence[Theorem]) -> None:
    """Refuse the theorems of one text if one of them rests on an expectation that none of them writes."""
    stated = set(theorems)
    lemmas = [part for part in ancestry(theorems) if part not in stated and _is_lemma(part)]
    if _unwritten(list(ancestry(theorems, lemmas)), [*theorems, *lemmas]):
        raise KernelError("a proof rests on an expectation that the text does not write, and that may not exist")


def _is_lemma(theorem: Theorem) -> bool:
    """A general result, whose own text wrote its expectations. It may not claim that there is a number."""
    formula = theorem.conclusion
    is_general = theorem.rule == "generalise" and not theorem.hypotheses and not formula.variables
    return is_general and not any(part.op == "exists" and part.args[0].type is REALS.type for part in subterms(formula))


def _unwritten(inferences: Sequence[Theorem], written: Sequence[Theorem]) -> set[Term]:
    instances = _unbounded(part.terms[0] for part in inferences if part.rule == "instantiate")
    analytic = (part for part in inferences if part.rule == "axiom" and AXIOMS[part.detail].analytic)
    used = {mean for mean in instances if not mean.loose} | _unbounded(t for part in analytic for t in part.terms)
    if not used:
        return used
    stated = [formula for theorem in written for formula in (theorem.conclusion, *theorem.hypotheses)]
    means = (part for formula in stated for part in subterms(unfold(formula)) if part.op == "expect")  # may cancel
    return used - _unbounded([*stated, *(part for part in means if not part.loose)])


def _unbounded(terms: Iterable[Term]) -> set[Term]:
    return {part for term in terms for part in subterms(normal(term)) if part.op == "expect" and not _is_bounded(part)}


def _is_bounded(term: Term) -> bool:
    if term.op in ("expect", "sum"):
        return _is_bounded(term.args[1].args[0])
    return term.op in ("ind", "num") or term.op == "mul" and all(map(_is_bounded, term.args))
