"""A name for a mistake that is the same in any notation.

A false relation is named by the difference of its sides in normal form, with common factors cancelled and the
student's own letters numbered. So (1-ε)^m = exp(-mε) and |H|(1-ε)^m = |H|e^{-εm} are one mistake.
"""

import re
from collections import Counter
from collections.abc import Collection
from fractions import Fraction
from functools import reduce
from itertools import islice, permutations
from operator import add, sub

from ...judge import Ruling
from ...kernel import KernelError, normal, polynomial
from ...kernel.polynomial import Monomial, Polynomial, as_term, content, scaled, total
from ...terms import MATRIX, ONE, REAL, ZERO, Term, by_key, op, substitute, var
from ..output.store import key_of
from .chains import link_of

_MOST_RENAMINGS = 24
_ROW, _COLUMN = var("#row"), var("#column")


def name_of(error: Ruling, sheet_variables: Collection[Term]) -> str:
    if error.claim is None:  # ill-formed: what does not fit, without the formula as it was spelled
        return key_of(re.sub(r"\$[^$]*\$", _keep_shapes, error.result.message))[:6]
    claim = error.claim
    while claim.op == "implies":
        claim = claim.args[1]
    claim = _logs_apart(claim)
    own = by_key(claim.variables - set(sheet_variables))
    forms = []
    for order in islice(permutations(own), _MOST_RENAMINGS):
        numbered = substitute(claim, {one: var(f"#{place}", one.type) for place, one in enumerate(order)})
        try:
            forms.append(repr(_essence(numbered)))
        except KernelError:
            forms.append(repr(numbered))
    return key_of(min(forms))[:6]


def _logs_apart(term: Term) -> Term:
    """With ln(a/b) as ln a − ln b. Only a name depends on it, so signs need no checking."""
    if term.op == "log" and (inner := term.args[0]).op in ("mul", "div"):
        first, *others = (_logs_apart(op("log", factor)) for factor in inner.args)
        return reduce(add if inner.op == "mul" else sub, others, first)
    if term.op == "log" and term.args[0] is ONE:
        return ZERO
    return term.with_args(tuple(map(_logs_apart, term.args))) if term.args else term


def _keep_shapes(formula: re.Match[str]) -> str:
    return formula[0] if re.fullmatch(r"\$[^$]{1,12}(?:\\times|×)[^$]{1,12}\$", formula[0]) else ""


def _essence(claim: Term) -> object:
    link = link_of(claim)
    if link is None:
        return normal(claim)
    left, right = link.left, link.right
    if left.type is MATRIX:
        left, right = left(_ROW, _COLUMN), right(_ROW, _COLUMN)
    elif left.type.kind == "fun" and left.type.args[1] is REAL:
        point = var("#point", left.type.args[0])
        left, right = left(point), right(point)
    if left.type is not REAL:
        return normal(claim)
    is_equation, gap = link.kind == "eq", polynomial(right - left)
    if len(gap) == 1:
        # Cancelling would leave 1 = 0 of every such step: keep the term, and what became of its coefficient.
        [monomial] = gap
        sizes = [polynomial(side).get(monomial, Fraction(0)) for side in (left, right)]
        scale = max(abs(size) for size in sizes) if monomial else 1
        ratio = [size / scale for size in sizes]
        return is_equation, monomial, min(sorted(ratio), sorted(-size for size in ratio)) if is_equation else ratio
    reduced = _without_common_factors(gap)
    return is_equation, as_term(reduced and scaled(reduced, 1 / content(reduced, signed=is_equation)))


def _without_common_factors(gap: Polynomial) -> Polynomial:
    """Its fractions are cleared too."""
    powers = {monomial: _powers(monomial) for monomial in gap}
    factors = by_key({factor for power in powers.values() for factor in power})
    least = {factor: min(power[factor] for power in powers.values()) for factor in factors}
    return total(
        {tuple(factor for factor in factors for _ in range(power[factor] - least[factor])): gap[monomial]}
        for monomial, power in powers.items()
    )


def _powers(monomial: Monomial) -> Counter[Term]:
    powers = Counter(factor for factor in monomial if factor.op != "inv")
    powers.subtract(factor.args[0] for factor in monomial if factor.op == "inv")
    return powers
