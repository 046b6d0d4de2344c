"""Every axiom of the kernel, against the evaluator."""

from collections.abc import Iterator

import pytest
from chalkcheck.kernel import AXIOMS
from chalkcheck.refuter import Counterexample, NotFound, refute
from chalkcheck.terms import REAL, Term, eq, make, op, universe

FINITE = [name for name, axiom in AXIOMS.items() if not axiom.analytic]  # test_analysis.py has the others
_OPPOSITES = {"le": "gt", "lt": "ge", "ge": "lt", "gt": "le", "eq": "ne"}


def _total(term: Term) -> Term:
    """The term with the values that the kernel's total logic gives where the evaluator has none."""
    term = term.with_args(tuple(map(_total, term.args)))
    if term.op == "div":
        return term.args[0] * op("inv", term.args[1])
    if term.op == "pow":
        return op("ite", eq(term.args[1], 0), 1, term)
    if term.op == "choose":
        anything = universe(term.type)
        return op("choose", op("ite", op("exists", anything, term.args[0]), term.args[0], anything))
    return term


def _damaged(formula: Term) -> Iterator[Term]:
    """The formula with one of its conclusions denied, or shifted by 1."""
    if formula.op in ("implies", "lambda", "and", "ite") or (formula.op == "forall" and formula.args[1].op == "lambda"):
        first = 0 if formula.op in ("and", "lambda") else 1
        for place in range(first, len(formula.args)):
            for part in _damaged(formula.args[place]):
                yield formula.with_args((*formula.args[:place], part, *formula.args[place + 1 :]))
    elif formula.op == "eq" and formula.args[0].type is REAL:
        yield op("eq", formula.args[0] + 1, formula.args[1])
    else:
        yield make(_OPPOSITES[formula.op], formula.args) if formula.op in _OPPOSITES else ~formula


@pytest.mark.parametrize("name", FINITE)
def test_axiom_holds_in_models_that_meet_its_guard(name: str) -> None:
    result = refute(_total(AXIOMS[name].body))
    assert isinstance(result, NotFound), result
    assert result.models > 0, result


@pytest.mark.parametrize("name", FINITE)
def test_each_damaged_conclusion_is_caught(name: str) -> None:
    """So no part of an axiom passes only because no model reaches it."""
    for wrong in _damaged(AXIOMS[name].body):
        assert isinstance(refute(_total(wrong)), Counterexample), wrong
