"""A row that solves an earlier one. Its value, put back, makes the two sides of that one equal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from ...terms import EQUATIONS, ONE, ORDERS, ZERO, Term, Trait, having, lam, num, op, substitute
from ..relations import relation_of
from ..search.instances import at_same_letters
from .examining import Examination, opened

_ROWS = 2


def put_back(solution: Term, row: Term) -> Term | None:
    """The row with the value that `x = …`, `x_k = …`, `x^2 = …` or `1/x = …` gives its symbol."""
    if solution.op not in (*EQUATIONS, *ORDERS):
        return None
    unknown, value = solution.args[:2]
    if unknown.op == "pow" and unknown.args[1] is num(2):
        unknown, value = unknown.args[0], op("sqrt", value)
    elif unknown.op == "div" and unknown.args[0] is ONE:
        unknown, value = unknown.args[1], op("div", ONE, value)
    while (
        unknown.op == "apply"
        and unknown.args[1].op == "var"
        and any("#s" in one.name for one in unknown.args[0].variables)
    ):
        unknown, value = unknown.args[0], lam(unknown.args[1], value)
    if (
        unknown.op != "var"
        or unknown in value.variables
        or unknown not in row.variables
        or unknown.type is not value.type
    ):
        return None
    return substitute(row, {unknown: value})


def rows_solved(alone: Examination, formulas: Sequence[Term]) -> Iterator[tuple[Term, Term, Examination]]:
    """Each formula that the step may solve, the equation in it, and that equation examined with the value put back."""
    candidates = (
        (formula, row)
        for formula in formulas
        for row in _equations(at_same_letters(formula, alone.claim), alone.claim)
        if put_back(alone.claim, row)
    )
    for formula, row in islice(candidates, _ROWS):
        conditions, row = opened(row)
        claim = put_back(alone.claim, row)
        if claim and not replace(alone, claim=row, conditions=tuple(conditions)).holds:
            yield formula, row, replace(alone, claim=claim, conditions=(*alone.conditions, *conditions))


def _equations(formula: Term, claim: Term) -> list[Term]:
    """After a derivative has been worked out, it is likely to be set to zero."""
    relation = relation_of(formula)
    if not claim.args:
        return []
    if claim.op in ORDERS:
        return [op("eq", *formula.args)] if formula.op in ORDERS and formula.args[0] is not claim.args[0] else []
    if relation.op in EQUATIONS and relation.args[0] is claim.args[0]:  # a rival value is nothing to solve
        return []
    if relation.op not in EQUATIONS or relation.args[0].op in ("var", "apply") and relation.args[1] is not ZERO:
        return []
    if formula.op in EQUATIONS and formula.args[0].op in having(Trait.SLOPE) and formula.args[1].variables:
        zero = ZERO if formula.op == "eq" else op("constant_matrix", 0)
        return [formula.with_args((formula.args[1], zero, *formula.args[2:]))]
    return [formula]
