"""A step tried on ordinary values, with as much of the text around it as can be met.

The formulas of a real page seldom have a model all together: some were misread, some belong to another case, some are
wrong. So they are taken in one at a time, the nearest first, until the step holds. An equation is used by putting its
right side for its left, which needs no search. Any other formula must be met by the values, or else is left out.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

from ..kernel import definedness
from ..reader.statements import Symbol
from ..refuter import Counterexample, Model, ordinary_models, seems_true
from ..runtime.searches import refute
from ..terms import (
    AMBIENT,
    BOOL,
    OUTCOME,
    REAL,
    TRUE,
    Term,
    beta,
    conjuncts,
    forall,
    fun,
    make,
    op,
    substitute,
    subterms,
    var,
)
from .instances import between_variables, instances
from .premises import variables_of
from .relations import EQUATIONS, relation_of

MODELS = 4
_SUBSTITUTIONS, _CONSTRAINTS = 6, 3


@dataclass(frozen=True)
class Examination:
    claim: Term  # without its leading "for all" and "if"
    symbols: Mapping[Term, Symbol]
    ranges: tuple[Term, ...]  # what is said of one symbol at a time
    conditions: tuple[Term, ...] = ()  # other formulas that the models meet
    values: tuple[tuple[Term, Term], ...] = ()  # the substitutions, in their order
    used: tuple[Term, ...] = ()  # the formulas behind the last two
    left_out: tuple[Term, ...] = ()
    models: Sequence[Model] = field(default=(), repr=False)

    def put(self, formula: Term) -> Term:
        for old, new in self.values:
            formula = substitute(formula, {old: new})
        return formula

    @property
    def facts(self) -> list[Term]:
        claim = self.put(self.claim)
        conditions = list(map(self.put, self.conditions))
        variables = variables_of([claim, *conditions])
        return [*(one for one in self.ranges if one.variables & variables), *conditions]

    def sampled(self, count: int = 1) -> Examination:
        """With so many models, or as many as were found."""
        claim = self.put(self.claim)
        count = count if claim.variables else 1
        models = ordinary_models(claim, self.facts, self.symbols, count)
        defined = [] if models or self.used else conjuncts(definedness(claim))
        if any(one is not TRUE for one in defined):
            models = ordinary_models(claim, [*self.facts, *defined], self.symbols, count)
        return replace(self, models=models)

    def given(self, *conditions: Term, count: int = MODELS) -> Examination:
        return replace(self, conditions=(*self.conditions, *conditions)).sampled(count)

    def outcomes(self, formula: Term) -> Iterator[bool | None]:
        formula = self.put(formula)
        return (seems_true(formula, model) for model in self.models)

    def is_true(self, formula: Term) -> bool:
        return bool(self.models) and all(self.outcomes(formula))

    @property
    def holds(self) -> bool:
        return self.is_true(self.claim)

    @property
    def seldom_holds(self) -> bool:
        """A step that lacks a hypothesis holds wherever the hypothesis does, while a slip holds only by chance."""
        outcomes = list(self.outcomes(self.claim))
        return outcomes.count(False) > 2 * outcomes.count(True)


def examine(
    claim: Term, ranges: Sequence[Term], formulas: Sequence[Term], symbols: Mapping[Term, Symbol]
) -> list[Examination]:
    """The step alone, and then with each formula that was taken in. It holds in the last, if in any."""
    conditions, claim = opened(claim)
    found = _confirmed(Examination(claim, symbols, tuple(ranges), tuple(conditions)).sampled())
    if not found.models:  # a range may be from another case
        found = _confirmed(replace(found, ranges=tuple(one for one in ranges if one.op == "member")).sampled())
    stages, waiting, searches = [found], list(formulas), 0
    while not found.holds and (following := _next(found, waiting, may_search=searches < _CONSTRAINTS)):
        formula, more = following
        waiting.remove(formula)
        searches += more.values == found.values
        more = _confirmed(replace(more, used=(*found.used, formula)).sampled())
        if more.models and not (more.holds and _is_degenerate(more, found)):
            stages.append(found := more)
        else:
            stages[-1] = found = replace(found, left_out=(*found.left_out, formula))
    return stages


def _confirmed(found: Examination) -> Examination:
    """One model can show that it fails, but not that it holds."""
    if not found.holds:
        return found
    found = found.sampled(MODELS)
    if found.holds and found.claim.op not in EQUATIONS:  # an inequality may fail only in a corner
        search = refute(found.put(found.claim), found.facts, found.symbols, effort="modest", simplest=False)
        return replace(found, models=[search.model, *found.models]) if isinstance(search, Counterexample) else found
    return found


def _next(found: Examination, waiting: Sequence[Term], *, may_search: bool) -> tuple[Term, Examination] | None:
    claim = found.put(found.claim)
    parts = set(subterms(claim))
    for formula in waiting if len(found.values) < _SUBSTITUTIONS else ():
        if relation_of(formula).op in EQUATIONS:
            equations = (relation_of(one) for one in instances(between_variables(formula), claim))
            values = [one.args[:2] for one in equations if one.op in EQUATIONS and _gives_value(one, parts)]
            if values:
                return formula, replace(found, values=(*found.values, *((old, new) for old, new in values)))
    reached = variables_of([claim, *found.conditions]) - {AMBIENT}
    for formula in waiting if may_search and found.models else ():
        put = found.put(formula)
        if _bears_on(put, claim, reached) and not found.is_true(formula):
            return formula, replace(found, conditions=(*found.conditions, formula))
    return None


def _gives_value(equation: Term, parts: set[Term]) -> bool:
    old, new = equation.args[:2]
    return old in parts and bool(old.variables) and old.op != "named" and old not in subterms(new)


def _bears_on(formula: Term, claim: Term, reached: frozenset[Term]) -> bool:
    """Most of its symbols are the step's. An inequality seldom makes an equation true."""
    relation, variables = relation_of(formula), formula.variables - {AMBIENT}
    if relation.op in ("le", "lt", "ge", "gt", "ne") and relation_of(claim).op in EQUATIONS:
        return False
    if relation.op in EQUATIONS and any(side.op == "var" and side not in reached for side in relation.args[:2]):
        return False
    return 2 * len(variables & reached) > len(variables)


def _is_degenerate(found: Examination, before: Examination) -> bool:
    """A wrong formula can force the symbols to 0, where nearly every equation holds."""
    claim = found.claim
    if found.values != before.values or claim.op not in EQUATIONS or not all(side.variables for side in claim.args[:2]):
        return False
    zero = op("constant_matrix", 0) if claim.op == "mat_eq" else op("sub", 0, 0)
    return found.is_true(claim.with_args((claim.args[0], zero, *claim.args[2:])))


def opened(claim: Term) -> tuple[list[Term], Term]:
    conditions = []
    while claim.op in ("implies", "forall"):
        if claim.op == "implies":
            conditions.append(claim.args[0])
            claim = claim.args[1]
        else:
            point = var(f"{claim.args[1].name or 'x'}#{claim.key:x}", claim.args[0].type.args[0])
            conditions.append(op("member", point, claim.args[0]))
            claim = beta(claim.args[1], point)
    return conditions, claim


def closed(relation: Term, conditions: Sequence[Term]) -> Term:
    """For printing: a statement about one outcome, said again of all."""
    for condition in reversed(conditions):
        if condition.op == "member" and condition.args[0].op == "var" and condition.args[1].op == "carrier":
            relation = forall(condition.args[0], relation, condition.args[1])
    return relation


def is_range(fact: Term) -> bool:
    """Whether it speaks of one symbol alone, or says that a vector's guessed size is that of another."""
    if fact.op == "eq" and all(side.op == "var" for side in fact.args):
        return fact.args[0].name.startswith(("d_{", "k_{"))
    while fact.op in ("forall", "lambda"):
        fact = fact.args[-1]
    if fact.op == "and":
        return all(map(is_range, fact.args))
    if fact.op in ("le", "lt", "ge", "gt", "ne"):
        return {side.op for side in fact.args} in ({"var", "num"}, {"apply", "num"})
    return fact.op == "member" and fact.args[0].op in ("var", "apply") and fact.args[1].op not in ("argmin", "argmax")


def unspoken(found: Examination) -> list[Term]:
    """What texts most often say only in words: that things are independent, or symmetric."""
    variables = sorted(found.put(found.claim).variables, key=lambda variable: variable.name)
    random = [one for one in variables if one.type in (fun(OUTCOME, REAL), fun(OUTCOME, BOOL))]
    domains = {one: found.symbols[one].domain for one in variables if one in found.symbols}
    square = {one: of.args[0] for one, of in domains.items() if of.op == "matrices" and of.args[0] is of.args[1]}
    independent = [op("independent", AMBIENT, *pair) for pair in combinations(random, 2)]
    return independent + [make("symmetric", pair) for pair in square.items()]
