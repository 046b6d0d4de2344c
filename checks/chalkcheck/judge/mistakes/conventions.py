"""What notation says without a word: that `\\bar{x}` is the mean of the `x_i`, or `\\sigma` the logistic function."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence

from ...terms import ONE, OUTCOME, REAL, REALS, Term, by_key, eq, fun, function, op, over, subterms

_POSITIVE = over("filter", REALS, lambda x: op("gt", x, 0))
_LAWS: dict[str, Callable[[Term], Term]] = {
    r"\sigma": lambda f: over("forall", REALS, lambda x: eq(f(x), ONE / (op("exp", -x) + 1))),
    r"\Gamma": lambda f: over("forall", _POSITIVE, lambda x: eq(f(x + 1), x * f(x))),
}
_BAR = re.compile(r"\\(?:bar|overline)\{(.+?)\}")


def conventions_for(claim: Term, nearby: Sequence[Term]) -> list[Term]:
    functions = [one for one in by_key(claim.variables) if one.type is fun(REAL, REAL) and "#s" not in one.name]
    laws = [_LAWS[letter](one) for one in functions if (letter := one.name.partition("#")[0]) in _LAWS]
    return [*_means_in(claim, nearby), *laws]


def _means_in(claim: Term, nearby: Sequence[Term]) -> Iterator[Term]:
    """An equation for each barred letter of the claim whose family is summed there, or in a formula nearby."""
    sums = [part for formula in (claim, *nearby) for part in subterms(formula) if part.op == "sum"]
    ranged = [one for one in sums if one.args[0].op == "range" and one.args[0].args[0] is ONE and not one.args[0].loose]
    for mean in subterms(claim):
        head = mean.args[0] if mean.op == "apply" and mean.args[1].type is REAL else mean
        barred = _BAR.match(head.name) if head.op == "var" and not mean.loose else None
        families = (
            (family, total.args[0])
            for total in (ranged if barred else ())
            for family in by_key(total.args[1].variables)
            if barred and family.name.partition("#")[0] == barred[1] and family.type is fun(REAL, mean.type)
        )
        if (found := next(families, None)) and (value := _mean(*found)):
            yield op("eq", mean, value)


def _mean(family: Term, indices: Term) -> Term | None:
    if family.type.args[1] is REAL:
        return over("sum", indices, family) / indices.args[1]
    if family.type.args[1] is fun(OUTCOME, REAL):
        return function(OUTCOME, lambda outcome: over("sum", indices, lambda i: family(i, outcome)) / indices.args[1])
    return None
