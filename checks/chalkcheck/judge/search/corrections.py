"""What a step would have said, had an earlier equation come out right."""

from collections.abc import Iterator

from ...terms import EQUATIONS, REAL, Term, subterms
from ..relations import RELATIONS


def corrections(claim: Term, mistake: Term) -> Iterator[Term]:
    """The claim with the quantity put back where its wrong value may have been substituted."""
    if mistake.op not in EQUATIONS or claim.op not in RELATIONS:
        return
    quantity, value = mistake.args[:2]
    yield from _replaced_once(claim, value, quantity)
    # A product is merged into the next one: σ²/n over t² is written σ²/(n t²).
    factors = {factor for factor in _factors(value) if factor.variables}
    telling = len(factors) > 1 or any(factor.args for factor in factors)  # a lone symbol may be there anyway
    for at, side in enumerate(claim.args[:2]):
        if telling and side.type is value.type is REAL and factors <= set(subterms(side)):
            yield _with_argument(claim, at, side * quantity / value)


def _replaced_once(term: Term, old: Term, new: Term) -> Iterator[Term]:
    if term is old:
        yield new
    elif term.op != "named":
        for at, argument in reversed(list(enumerate(term.args))):
            yield from (_with_argument(term, at, changed) for changed in _replaced_once(argument, old, new))


def _with_argument(term: Term, at: int, argument: Term) -> Term:
    return term.with_args((*term.args[:at], argument, *term.args[at + 1 :]))


def _factors(term: Term) -> list[Term]:
    return [factor for part in term.args for factor in _factors(part)] if term.op in ("mul", "div", "neg") else [term]
