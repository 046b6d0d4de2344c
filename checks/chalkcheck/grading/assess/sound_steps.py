"""Which steps of an answer need no second look."""

from collections.abc import Callable, Sequence

from ...judge import Ruling
from ...judge.context.premises import presupposed
from ...reader.statements import Fact
from ...terms import Term


def settled(
    rulings: Sequence[Ruling], sheet_variables: frozenset[Term], is_known: Callable[[Term], bool]
) -> set[Ruling]:
    """Those that are proved, or would be but for how they were read, or say what `is_known` from the key.

    Students declare nothing. That the w of ∇L(w) is a vector, that the x of ln x ≤ x − 1 is positive, or where a sum
    ends, is then no gap in their proof.
    """
    found: set[Ruling] = set()

    def is_sound(fact: Fact) -> bool:
        if fact.kind == "guessed":
            return fact.term.op == "member" and fact.term.args[0].variables.isdisjoint(sheet_variables)
        return fact.step is None or fact.step < len(rulings) and rulings[fact.step] in found

    for ruling in rulings:
        if ruling.result.verdict == "conditional" and ruling.theorem and not _is_read_loosely(ruling):
            sound = [fact for fact in ruling.step.facts if is_sound(fact)]
            earlier = [rulings[fact.step] for fact in sound if fact.step is not None and not fact.discharged]
            terms = [*(fact.term for fact in sound), *(one.claim for one in earlier if one.claim)]
            granted = ruling.theorem.hypotheses - {presupposed(term) for term in terms}
            if all(term.variables and term.variables.isdisjoint(sheet_variables) for term in granted):
                found.add(ruling)
        elif ruling.result.verdict == "proved":
            found.add(ruling)
        if ruling not in found and ruling.claim and ruling.result.verdict == "undecided" and is_known(ruling.claim):
            found.add(ruling)
    return found


def _is_read_loosely(ruling: Ruling) -> bool:
    """Whether it holds only with its decimals rounded, or its logarithms to base 2."""
    return any(reading.fallback and reading.term is ruling.claim for reading in ruling.step.readings)
