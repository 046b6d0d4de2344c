"""A step tried on ordinary values, with as much of the text around it as can be met.

The formulas of a real page seldom have a model all together: some were misread, some belong to another case, some are
wrong. So they are taken in one at a time, the nearest first, until the step holds. An equation is used by putting its
right side for its left, which needs no search. Any other formula must be met by the values, or else is left out.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations, islice

from ...kernel import definedness
from ...reader.statements import Symbol
from ...refuter import Counterexample, Model, needs_stand_ins, ordinary_models, seems_true, with_stand_ins
from ...runtime.searches import refute
from ...terms import (
    AMBIENT,
    BOOL,
    EQUATIONS,
    MATRIX,
    ORDERS,
    OUTCOME,
    REAL,
    TRUE,
    Term,
    Trait,
    beta,
    by_key,
    conjuncts,
    forall,
    fun,
    having,
    make,
    op,
    substitute,
    subterms,
    var,
)
from ..context.premises import variables_of
from ..relations import relation_of
from ..search.instances import (
    at_same_letters,
    between_variables,
    defined_function,
    differentiated,
    instances,
    within_binders,
)

MODELS, MANY_MODELS = 4, 12  # an inequality may fail only in a corner
_DEFINITIONS, _CONSTRAINTS = 6, 3


@dataclass(frozen=True)
class Examination:
    claim: Term  # without its leading "for all" and "if"
    symbols: Mapping[Term, Symbol]
    ranges: tuple[Term, ...]  # what is said of one symbol at a time
    conditions: tuple[Term, ...] = ()  # other formulas that the models meet
    values: tuple[tuple[Term, Term], ...] = ()  # the substitutions, in their order
    used: tuple[Term, ...] = ()  # the formulas behind the last two
    left_out: list[Term] = field(default_factory=list)

    def put(self, formula: Term) -> Term:
        formula = self._substituted(formula)
        return with_stand_ins(formula) if self.is_rough else formula

    def _substituted(self, formula: Term) -> Term:
        for old, new in self.values:
            formula = substitute(formula, {old: new})
        return formula

    @cached_property
    def is_rough(self) -> bool:
        """Whether its integrals and optima have stand-ins, so that a true step may well fail."""
        return needs_stand_ins(self._substituted(self.claim))

    @cached_property
    def facts(self) -> list[Term]:
        conditions = list(map(self.put, self.conditions))
        variables = variables_of([self.put(self.claim), *conditions])
        return [*(one for one in self.ranges if one.variables & variables), *conditions]

    def models(self, count: int = 1) -> list[Model]:
        """So many, or as many as were found."""
        found, more = self._supply
        found += islice(more, max(count - len(found), 0))
        return found[:count]

    @cached_property
    def _supply(self) -> tuple[list[Model], Iterator[Model]]:
        return [], self._search()

    def _search(self) -> Iterator[Model]:
        claim = self.put(self.claim)
        models = ordinary_models(claim, self.facts, self.symbols)
        first = next(models, None)
        defined = [] if first or self.is_rough else conjuncts(definedness(claim))
        if any(one is not TRUE for one in defined) and len(self.used) < 2:
            models = ordinary_models(claim, [*self.facts, *defined], self.symbols)
            first = next(models, None)
        yield from [first] if first else []
        yield from models if claim.variables else []

    def given(self, *conditions: Term) -> Examination:
        return replace(self, conditions=(*self.conditions, *conditions))

    def is_true(self, formula: Term, count: int = MODELS) -> bool:
        """One model can show that it fails, so the others are looked for only then."""
        formula = self.put(formula)
        return bool(self.models()) and all(
            seems_true(formula, model) for at in range(count) for model in self.models(at + 1)[at:]
        )

    @cached_property
    def holds(self) -> bool:
        if not self.is_true(self.claim, MODELS if self.claim.op in EQUATIONS else MANY_MODELS):
            return False
        if self.is_void(self.claim):
            return False
        # At ordinary values, most tails are empty and most bounds on them hold.
        is_tail_bound = self.claim.op in ORDERS and any(part.op == "prob" for part in subterms(self.claim))
        return not (is_tail_bound and not self.conditions and self.counterexample(self.claim))

    def is_void(self, equation: Term) -> bool:
        """Whether a side that should vary is always 0. Events that never happen do that, and so do wrong formulas."""
        if equation.op not in EQUATIONS or not all(side.variables for side in equation.args[:2]):
            return False
        zero = op("constant_matrix", 0) if equation.op == "mat_eq" else op("sub", 0, 0)
        if zero.type is not equation.args[0].type or not (self.conditions or _has_cases(equation)):
            return False
        return self.is_true(equation.with_args((equation.args[0], zero, *equation.args[2:])))

    def counterexample(self, formula: Term, *, any_sign: bool = False) -> Counterexample | None:
        """Among all values, or all that keep their ordinary signs. This takes a hundred times as long as a few."""
        formula = self.put(formula)
        signs = [op("gt", one, 0) for one in by_key(formula.variables) if one.type is REAL and not any_sign]
        positive = [one for one in signs if all(seems_true(one, model) for model in self.models(MODELS))]
        search = refute(formula, [*self.facts, *positive], self.symbols, effort="modest", simplest=False)
        if not isinstance(search, Counterexample):
            return None
        self._supply[0].insert(0, search.model)  # it may rule out other edits at a glance
        return search

    @cached_property
    def seldom_holds(self) -> bool:
        """A step that lacks a hypothesis holds wherever the hypothesis does, while a slip holds only by chance."""
        outcomes = [seems_true(self.put(self.claim), model) for model in self.models(MODELS + 1)]
        return outcomes.count(False) > 2 * outcomes.count(True)


def examine(
    claim: Term, ranges: Sequence[Term], formulas: Sequence[Term], symbols: Mapping[Term, Symbol], rows: int = 0
) -> list[Examination]:
    """The step alone, and then with each formula that was taken in. It holds in the last, if in any.

    The first `rows` of the formulas are what the text draws it from.
    """
    conditions, claim = opened(claim)
    found = Examination(claim, symbols, tuple(ranges), tuple(at_same_letters(one, claim) for one in conditions))
    if not found.models():  # a range may be from another case
        found = replace(found, ranges=tuple(one for one in ranges if one.op == "member"))
    stages, waiting, searches = [found], list(formulas), 0
    while not found.holds:
        above = [one for one in waiting if one in formulas[:rows]]
        following = _definition(found, above) or _constraint(found, above) or _definition(found, waiting)
        if not following and searches < _CONSTRAINTS:
            following, searches = _constraint(found, waiting), searches + 1
        if not following:
            break
        formula, more = following
        waiting.remove(formula)
        more = replace(more, used=(*found.used, formula), left_out=list(found.left_out))
        if more.models() and (found.is_void(claim) or not more.is_void(claim)):
            stages.append(found := more)
        else:
            found.left_out.append(formula)
    return stages


def _definition(found: Examination, waiting: Sequence[Term]) -> tuple[Term, Examination] | None:
    """The first equation that says what a part of the step is."""
    claim = found.put(found.claim)
    parts = set(subterms(claim))
    for formula in waiting if len(found.used) + len(found.left_out) < _DEFINITIONS + _CONSTRAINTS else ():
        if relation_of(formula).op in EQUATIONS:
            function = defined_function(formula) if between_variables(formula) is formula else None
            # A recursion is computed by the models, as is a function that stands under a sum.
            if function and function in claim.variables and _needs_a_rule(function, formula, parts):
                if all(defined_function(one) is not function for one in found.conditions):
                    return formula, found.given(formula)
                continue
            equations = (relation_of(one) for one in instances(between_variables(formula), claim))
            values = [(one.args[0], one.args[1]) for one in equations if one.op in EQUATIONS and _gives(one, parts)]
            values += within_binders(formula, claim) if relation_of(formula).args[1].variables else ()
            values = values or _root_of(formula, claim)
            sides = () if values else [(one, differentiated(one, formula)) for one in claim.args[:2]]
            if values := values or [(old, new) for old, new in sides if old is not new]:
                return formula, replace(found, values=(*found.values, *values))
    return None


def _root_of(formula: Term, claim: Term) -> list[tuple[Term, Term]]:
    """Ordinary values seldom meet `E[X^2] = \\sigma^2`, so it is solved for its letter."""
    if formula.op != "eq" or AMBIENT not in formula.args[0].variables or formula.args[1].op != "pow":
        return []
    moment, (letter, power) = formula.args[0], formula.args[1].args
    is_square = letter.op == "var" and power.op == "num" and power.value == 2
    return [(letter, op("sqrt", moment))] if is_square and letter in claim.variables - moment.variables else []


def _needs_a_rule(function: Term, formula: Term, parts: set[Term]) -> bool:
    bound = any(part.op == "apply" and part.loose and function in part.args[0].variables for part in parts)
    is_a_case = relation_of(formula).args[1].op == "num"  # "for $y_i = 1$" is about some of the indices
    return (bound and not is_a_case) or function in relation_of(formula).args[1].variables


def _constraint(found: Examination, waiting: Sequence[Term]) -> tuple[Term, Examination] | None:
    """The first formula about the step's symbols that the models do not meet yet."""
    claim = found.put(found.claim)
    reached = variables_of([claim, *found.conditions]) - {AMBIENT}
    for formula in waiting if found.models() else ():
        if _bears_on(found.put(formula), claim, reached) or formula.op == "forall":
            near = at_same_letters(formula, claim)
            if near is not formula and is_property(formula):  # one instance may not be the one that the step needs
                near = near & formula
            if _bears_on(found.put(near), claim, reached) and _is_unmet(found, near, reached):
                return formula, found.given(near)
    return None


def _is_unmet(found: Examination, formula: Term, reached: frozenset[Term]) -> bool:
    """One that has no value in models of its own symbols is beyond evaluation, so a search would be in vain."""
    put = found.put(formula)
    if put.op in (*EQUATIONS, *ORDERS) and put.variables <= reached | {AMBIENT}:
        return any(seems_true(put, model) is False for model in found.models(1 if put.op in EQUATIONS else MODELS))
    return not found.is_true(formula, 2)


def _gives(equation: Term, parts: set[Term]) -> bool:
    old, new = equation.args[:2]
    return old in parts and bool(old.variables) and old not in subterms(new)


def _bears_on(formula: Term, claim: Term, reached: frozenset[Term]) -> bool:
    """Most of its symbols are the step's. An inequality seldom makes an equation true."""
    relation, variables = relation_of(formula), formula.variables - {AMBIENT}
    is_bound = relation.op == "member" and relation.args[1].op in (*having(Trait.INFINITE), "tables", "maps")
    if (is_bound or relation.op in (*ORDERS, "ne", "exists")) and relation_of(claim).op in EQUATIONS:
        return False
    # An equation is met through its other symbols, and then says nothing of these.
    is_balance = relation.op in EQUATIONS and not relation.args[1].variables
    if relation.op in EQUATIONS and not is_balance and any(not is_size(one, formula) for one in variables - reached):
        return False
    return 2 * len(variables & reached) > len(variables)


def is_size(variable: Term, formula: Term) -> bool:
    sized = (part for part in subterms(formula) if part.op == "range" or (part.args and part.args[0].type is MATRIX))
    return variable.type is REAL and any(variable in part.args[1:] for part in sized)


def is_property(formula: Term) -> bool:
    """Whether it is an inequality at all points, as convexity and smoothness are."""
    return (
        formula.op == "forall" and formula.args[0].op in ("universe", "matrices") and relation_of(formula).op in ORDERS
    )


def _has_cases(equation: Term) -> bool:
    return any(part.op in ("ind", "ite", *having(Trait.CHANCE)) for part in subterms(equation))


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
    if fact.op in (*ORDERS, "ne"):
        return {side.op for side in fact.args} in ({"var", "num"}, {"apply", "num"})
    is_membership = fact.op == "member" and fact.args[0].op in ("var", "apply")
    return is_membership and fact.args[1].op not in having(Trait.BEST_POINTS)


def unspoken(found: Examination) -> list[Term]:
    """What texts most often say only in words: that things are independent, or symmetric."""
    claim = found.put(found.claim)
    variables = sorted(claim.variables, key=lambda variable: variable.name)
    random = [one for one in variables if one.type in (fun(OUTCOME, REAL), fun(OUTCOME, BOOL))]
    domains = {one: found.symbols[one].domain for one in variables if one in found.symbols}
    square = {one: of.args[0] for one, of in domains.items() if of.op == "matrices" and of.args[0] is of.args[1]}
    square |= {one.args[0]: one.args[1] for one in subterms(claim) if one.op == "inverse" and one.args[0] in domains}
    independent = [op("independent", AMBIENT, *pair) for pair in combinations(random, 2)]
    return independent + [make("symmetric", pair) for pair in square.items()]
