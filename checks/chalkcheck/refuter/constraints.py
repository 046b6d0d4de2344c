"""How to build models of a list of facts: what to draw where, what to compute, and what to check."""

from __future__ import annotations

from functools import lru_cache
from math import inf
from typing import NamedTuple

from ..terms import (
    AMBIENT,
    EQUATIONS,
    OUTCOME,
    REAL,
    REALS,
    Term,
    Trait,
    Type,
    conjuncts,
    eq,
    forall,
    fresh,
    fun,
    having,
    make,
    op,
    over,
    subterms,
    unnamed,
)
from ..terms.laws import consequences
from .clauses import GuardedAtom, clauses
from .hints import Hint, Place, hints_in, stationarity
from .problem import in_order
from .rules import DefiningRule, as_rule, least_lag


class RandomSource(NamedTuple):
    """A factor of the probability space, or one for each index: variables on different factors are independent."""

    leader: Term  # the first of the variables that depend on this factor alone
    indices: Term | None


class Constraints:
    def __init__(self, facts: tuple[Term, ...]) -> None:
        self.variables = in_order({variable for fact in facts for variable in fact.variables})
        self.named_law, facts = _sole_law(facts)
        self.hints: dict[Place, list[Hint]] = {}
        self.rules: dict[Term, DefiningRule] = {}
        self.sources: dict[Term, RandomSource] = {}
        self.twins: dict[Term, Term] = {}  # identically distributed variables, each mapped to the first of them
        self.constrained_everywhere: set[Term] = set()  # functions for which a formula may do better than a table
        self.checks: list[Term] = []
        parts = [_analysed(fact) for fact in facts]
        for _, hints in parts:
            for place, hint in hints:
                self.hints.setdefault(place, []).append(hint)
        self.with_variance = {v for (v, _), hints in self.hints.items() if any(h.kind == "variance" for h in hints)}
        whole = frozenset(v for (v, _), hints in self.hints.items() if any(hint.kind == "integer" for hint in hints))
        for fact, (atoms, _) in zip(facts, parts, strict=True):
            remainders = [as_rule(clause, self.rules, whole) for clause in atoms]
            if any(remainders):
                self.checks += [left or clause.formula() for left, clause in zip(remainders, atoms, strict=True)]
            elif not _is_idle(fact):
                self.checks.append(fact)
            for clause in atoms:
                self._note(clause)
        self.recursive = {variable for variable in self.rules if least_lag(variable, self.rules) < inf}
        self.weighs = any(part.op in having(Trait.WEIGHS) for fact in self.checks for part in subterms(fact))
        self.equations = [fact for fact in self.checks if _has_equation(fact)]

    def _note(self, clause: GuardedAtom) -> None:
        atom = clause.atom
        if level := stationarity(clause):
            self.checks.append(level)
        if any(_may_be_infinite(clause.domain_of(variable)) for variable in clause.bound):
            self.constrained_everywhere |= atom.variables
        if atom.op == "independent" and atom.args[0] is AMBIENT:
            for side in atom.args[1:]:
                self._give_source(_random_variables(side), self._indices(clause, side, atom))
        elif atom.op == "independent_family" and atom.args[0] is AMBIENT and not clause.bound:
            members = _random_variables(atom.args[2])
            self._give_source([member for member in members if member.type.args[0] is not OUTCOME], atom.args[1])
            for member in members:
                self._give_source([member], None)
        elif atom.op == "eq" and all(unnamed(side).op == "law" for side in atom.args):
            left, right = (_random_variables(side) for side in atom.args)
            for first, second in zip(left, right, strict=False):
                leader = self.twins.setdefault(first, self.twins.get(second, first))
                self.twins.setdefault(second, leader)

    def _indices(self, clause: GuardedAtom, side: Term, atom: Term) -> Term | None:
        """The indices at which a family is said to be independent of something."""
        families = [variable for variable in _random_variables(side) if variable.type.args[0] is not OUTCOME]
        uses = [part.args[1] for part in subterms(atom) if part.op == "apply" and part.args[0] in families]
        for index in uses:
            if index in clause.bound and clause.domain_of(index).variables.isdisjoint(clause.bound):
                return clause.domain_of(index)
        fixed = [index for index in uses if not index.loose and index.variables.isdisjoint(clause.bound)]
        return op("listed", *fixed) if fixed and len({index.type for index in fixed}) == 1 else None

    def _give_source(self, variables: list[Term], index: Term | None) -> None:
        for variable in variables:
            self.sources.setdefault(variable, RandomSource(variables[0], index))


def _sole_law(facts: tuple[Term, ...]) -> tuple[tuple[Term, Term] | None, tuple[Term, ...]]:
    """A random variable with a named law, if it is the only one, and the facts that this leaves to be met.

    The law itself then serves as the probability space, on which the variable is the identity.
    """
    variables = {variable for fact in facts for variable in _random_variables(fact)}
    if len(variables) != 1 or (variable := variables.pop()).type is not fun(OUTCOME, REAL):
        return None, facts
    outcome = fresh(OUTCOME)
    for law in (
        part for fact in facts for part in subterms(fact) if part.op in having(Trait.NAMED_LAW) and not part.loose
    ):
        stated = eq(over("law", AMBIENT, variable), over("law", law, lambda x: x))
        if stated in (meanings := [_unlabelled(fact) for fact in facts]) and variable not in law.variables:
            known = [
                stated,
                op("member", variable, op("maps", op("carrier", AMBIENT), REALS)),
                *(part for fact in consequences(law, outcome, variable(outcome)) for part in conjuncts(fact)),
            ]
            own = {
                _unlabelled(forall(outcome, part, op("carrier", AMBIENT)) if outcome in part.variables else part)
                for part in known
            }
            return (variable, law), (
                eq(law, law),
                *(f for f, meant in zip(facts, meanings, strict=True) if meant not in own),
            )
    return None, facts


def _unlabelled(term: Term) -> Term:
    """Without the names of its bound variables."""
    args = tuple(map(_unlabelled, term.args))
    return make("lambda", args, term.type) if term.op == "lambda" else term.with_args(args)


@lru_cache(maxsize=256)
def constraints_for(facts: tuple[Term, ...]) -> Constraints:
    return Constraints(facts)


@lru_cache(maxsize=4096)
def _analysed(fact: Term) -> tuple[list[GuardedAtom], list[tuple[Place, Hint]]]:
    atoms = list(clauses(GuardedAtom(fact)))
    return atoms, [hint for clause in atoms for hint in hints_in(clause)]


def _is_idle(fact: Term) -> bool:
    """Whether it only states a variable's type."""
    return fact.op == "member" and fact.args[0].op == "var" and fact.args[1].op == "universe"


@lru_cache(maxsize=4096)
def _has_equation(fact: Term) -> bool:
    return any(
        clause.atom.op in (*EQUATIONS, "symmetric") and clause.atom.args[0] is not clause.atom.args[1]
        for clause in clauses(GuardedAtom(fact))
    )


def _may_be_infinite(domain: Term) -> bool:
    domain = unnamed(domain)
    if domain.op in ("filter", "diff"):
        return _may_be_infinite(domain.args[0])
    return domain.op == "lambda" or domain.op in having(Trait.INFINITE)


def _random_variables(term: Term) -> list[Term]:
    """In the order in which they occur."""
    return [part for part in subterms(term) if part.op == "var" and _is_random(part.type)]


def _is_random(type: Type) -> bool:
    return type.kind == "fun" and (type.args[0] is OUTCOME or _is_random(type.args[1]))
