"""Where the text speaks of `x_1, …, x_n` and then of `x_i`, it means one of those."""

from collections.abc import Iterator, Mapping, Sequence

from ...terms import INTEGERS, REAL, Term, op, subterms
from ..statements import Symbol


def indices_in_range(claim: Term, hypotheses: Sequence[Term]) -> Iterator[Term]:
    """For each letter that is only ever a subscript in the claim, and that nothing bounds."""
    members = [part for part in subterms(claim) if _is_a_member(part, "var")]
    for member in members:
        family, index = member.args
        is_bounded = any(index in one.variables and one.op not in ("ne", "forall") for one in hypotheses)
        is_a_number = any(index in part.args and part not in members for part in subterms(claim))
        about_it = (part for one in hypotheses if family in one.variables for part in subterms(one))
        ranges = (one.args[0] for one in about_it if _is_about_each(one, family))
        if not (is_bounded or is_a_number) and (places := next(ranges, None)):
            yield op("member", index, places)


def whole_limits(claim: Term, symbols: Mapping[Term, Symbol]) -> Iterator[Term]:
    """ "Let $K \\ge 2$" does not say that $K$ is an integer, but a sum up to $K$ does."""
    ends = (end for part in subterms(claim) if part.op == "range" for end in part.args)
    letters = (one for end in ends for one in (end.args if end.op in ("add", "sub") else (end,)))
    for letter in dict.fromkeys(letters):
        if letter in symbols and symbols[letter].origin == "declared" and symbols[letter].domain is not INTEGERS:
            yield op("member", letter, INTEGERS)


def _is_a_member(term: Term, index: str) -> bool:
    return term.op == "apply" and term.args[0].op == "var" and term.args[1].op == index and term.args[1].type is REAL


def _is_about_each(hypothesis: Term, family: Term) -> bool:
    is_over_a_range = hypothesis.op == "forall" and hypothesis.args[0].op == "range" and not hypothesis.args[0].loose
    return is_over_a_range and any(_is_a_member(one, "bound") and one.args[0] is family for one in subterms(hypothesis))
