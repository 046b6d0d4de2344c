"""Equations as the search takes them apart: between functions, and those that define a variable."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..kernel import Theorem, axiom, normal, unfold
from ..terms import BOOL, REAL, Term, Trait, eq, having, implies, lam, over, substitute, subterms, universe
from .pool import Pool

if TYPE_CHECKING:
    from .search import Search

Rewritten = tuple[Term, list[Theorem], list[Theorem]]  # a goal, its facts, and what leads back to the earlier goal
_OPAQUE = ("lambda", "range", "pow", "exp", "log", "invertible")


def pointwise(formula: Term) -> Term:
    """An equation between functions as one between their values, and an equivalence as two implications."""
    if formula.op == "eq":
        left, right = formula.args
        if left.type.kind == "fun":
            return over("forall", universe(left.type.args[0]), lambda x: eq(left(x), right(x)))
        if left.type is BOOL:
            return implies(left, right) & implies(right, left)
    return formula


def inside_or_outside(formula: Term, supposed: Sequence[Term]) -> Term:
    """An equation about a table's value, as one for points of its domain and one for the rest."""
    for side in formula.args if formula.op == "eq" else ():
        if side.op == "ite" and side.args[2].op == "undefined" and {test := side.args[0], ~test}.isdisjoint(supposed):
            return implies(test, formula) & implies(~test, formula)
    return formula


def extensionality(goal: Term) -> list[Theorem]:
    """What turns `pointwise` back."""
    formula = unfold(goal)
    return [axiom("extensionality", *formula.args)] if formula.op == "eq" and formula.args[0].type.kind == "fun" else []


def _definition(formula: Term, goal: Term) -> tuple[Term, Term] | None:
    """A variable of the goal that the formula gives a value to, and that stands where the solver cannot see it."""
    for variable, value in (formula.args, formula.args[::-1]) if formula.op == "eq" else ():
        if variable.op == "var" and variable in goal.variables and variable not in value.variables:
            opaque = (part for part in subterms(normal(goal)) if part.op in _OPAQUE)
            if (
                variable.type is not REAL
                and value.op != "carrier"
                or variable.type is REAL
                and any(variable in part.variables for part in opaque)
            ):
                return variable, value
    return None


def eliminate(pool: Pool) -> Rewritten | None:
    """The problem without a variable that a fact defines."""
    for fact in reversed(pool.facts):
        if found := _definition(unfold(fact.conclusion), pool.goal):
            return _without(pool.search, pool.goal, pool.facts, fact, *found)
    return None


def with_fewer_sizes(search: Search, goal: Term, facts: Sequence[Theorem]) -> Rewritten:
    """Where two letters are said to be one size, the problem with one of them. Sums over each would never cancel."""
    links: list[Theorem] = []
    while fact := next((fact for fact in facts if _equates_sizes(fact.conclusion, goal, facts)), None):
        old, new = sorted(fact.conclusion.args, key=lambda size: size in goal.variables)
        goal, facts, back = _without(search, goal, facts, fact, old, new)
        links += back
    return goal, list(facts), links


def _equates_sizes(formula: Term, goal: Term, facts: Sequence[Theorem]) -> bool:
    if formula.op != "eq" or len(formula.variables) != 2 or any(side.op != "var" for side in formula.args):
        return False
    parts = (part for one in (goal, *(fact.conclusion for fact in facts)) for part in subterms(one))
    sized = (part for part in parts if part.op in having(Trait.SIZED))
    return formula.variables <= {arg for part in sized for arg in part.args}


def _without(
    search: Search, goal: Term, facts: Sequence[Theorem], fact: Theorem, variable: Term, value: Term
) -> Rewritten:
    others = []
    for other in facts:
        if variable not in other.conclusion.variables:
            others.append(other)
        elif other is not fact:
            move = axiom("equals_for_equals", lam(variable, other.conclusion), variable, value)
            moved = search.solve(substitute(other.conclusion, {variable: value}), [fact, other, move])
            others += [moved] if moved else []
    back = axiom("equals_for_equals", lam(variable, goal), value, variable)
    return substitute(goal, {variable: value}), others, [fact, back]
