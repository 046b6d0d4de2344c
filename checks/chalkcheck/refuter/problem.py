"""Turns "this claim fails under these facts" into facts to meet, with each leading quantifier made a variable."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from ..terms import (
    AMBIENT,
    INTEGERS,
    MATRIX,
    OUTCOME,
    REAL,
    Term,
    Trait,
    Type,
    beta,
    conjuncts,
    eq,
    forall,
    fresh,
    having,
    implies,
    lam,
    le,
    op,
    over,
    subterms,
    unnamed,
    var,
)

if TYPE_CHECKING:
    from ..reader.statements import Symbol


@dataclass(frozen=True)
class ModelProblem:
    claim: Term
    facts: tuple[Term, ...]  # those tied to the claim by a chain of shared symbols
    apart: tuple[tuple[Term, ...], ...]  # the others, in groups that share nothing


def pose(claim: Term, given: Sequence[Term], symbols: Mapping[Term, Symbol]) -> ModelProblem:
    facts = [*_domains([claim, *given], symbols), *given]
    while True:
        claim = unnamed(claim)
        if claim.op == "implies":
            facts.append(claim.args[0])
            claim = claim.args[1]
        elif claim.op == "forall":
            membership, claim = _witness(claim)
            facts += [membership, *_can_happen(membership)]
        elif claim.op == "not" and (denied := unnamed(claim.args[0])).op == "exists":
            membership, instance = _witness(denied)
            facts.append(membership)
            claim = op("not", instance)
        else:
            break
    pieces = list(dict.fromkeys(piece for fact in facts for piece in _pieces(fact)))
    pieces += room_for_subscripts(claim, pieces)
    pieces = [piece for piece in pieces if piece.op != "or" or set(pieces).isdisjoint(piece.args)]
    near, rest = _gather(_symbols_of(claim), pieces)
    apart = []
    while rest:
        group, others = _gather(_symbols_of(rest[0]), rest[1:])
        apart.append((rest[0], *group))
        rest = others
    return ModelProblem(claim, tuple(near), tuple(apart))


def _can_happen(membership: Term) -> list[Term]:
    """A statement about a draw is not held to fail at a point of probability 0."""
    point, domain = membership.args
    if domain.op != "carrier" or domain.args[0] is AMBIENT:
        return []
    return [op("gt", over("prob", domain.args[0], lambda drawn: eq(drawn, point)), 0)]


def room_for_subscripts(claim: Term, facts: Sequence[Term], *, letters: bool = False) -> list[Term]:
    """Whoever writes x₂ of x₁, …, xₙ means that n ≥ 2. With `letters`, xₖ is taken to mean that k is one of 1, …, n."""
    numbered = [
        (part.args[0], place, index)
        for part in subterms(claim)
        if part.op in ("apply", "entry") and part.args[0].op == "var"
        for place, index in enumerate(part.args[1:])
        if (index.op == "num" and index.value > 1 and index.value.denominator == 1)
        or (letters and index.op == "var" and (part.op == "entry" or "#s" in part.args[0].name) and index.type is REAL)
    ]
    room = []
    for part in (part for formula in (claim, *facts) for part in subterms(formula)) if numbered else ():
        for variable, place, index in numbered:
            if len(part.args) == 2 and part.args[0].op == "range" and variable in part.args[1].variables:
                room += [le(index, part.args[0].args[1])] * (variable.type is not MATRIX)
            elif part.op == "member" and part.args[0] is variable and part.args[1].op == "matrices":
                room.append(le(index, part.args[1].args[place]))
    room = [bound for bound in dict.fromkeys(room) if bound.args[1].op == "var" and bound.args[0] is not bound.args[1]]
    if letters:
        room += [op("member", index, INTEGERS) for index in _index_letters(claim)]
        limits = (part.args for part in subterms(claim) if part.op == "range" and not part.loose)
        room += [op("lt", first, last) for first, last in limits if first.variables and last.op == "var"]
    return room


def _index_letters(claim: Term) -> list[Term]:
    scripts = (part.args[1:] for part in subterms(claim) if part.op in ("apply", "entry"))
    indices = {one for script in scripts for index in script if index.type is REAL for one in index.variables}
    scripted = any("#s" in one.name or "#p" in one.name or one.type is MATRIX for one in claim.variables)
    return [
        one for one in in_order(indices) if scripted and one.type is REAL and one.name.partition("#")[0] in "ijklnst"
    ]


def in_order(variables: Iterable[Term]) -> list[Term]:
    return sorted(variables, key=lambda variable: (variable.name, variable.key))


def _domains(terms: Sequence[Term], symbols: Mapping[Term, Symbol]) -> Iterator[Term]:
    pending, seen = [variable for term in terms for variable in in_order(term.variables)], set()
    for variable in pending:
        if variable not in seen and variable in symbols:
            seen.add(variable)
            domain = symbols[variable].domain
            pending.extend(in_order(domain.variables))
            yield op("member", variable, domain)


def _witness(quantified: Term) -> tuple[Term, Term]:
    """A new variable's membership in the domain, and the statement about it."""
    domain, predicate = quantified.args
    # Named after the statement, so that it is the same in every run and cannot occur in it.
    witness = var(f"{predicate.name or 'x'}#{quantified.key:x}", domain.type.args[0])
    return op("member", witness, domain), beta(predicate, witness)


@lru_cache(maxsize=4096)
def _pieces(fact: Term) -> tuple[Term, ...]:
    fact = unnamed(fact)
    if fact.op == "and":
        parts: Sequence[Term] = fact.args
    elif fact.op == "forall" and fact.args[0].op == "carrier" and fact.args[1].op == "lambda":
        # A carrier is never empty, so what does not depend on the outcome need not be checked at each.
        outcome = fresh(fact.args[0].type.args[0])
        inner = conjuncts(beta(fact.args[1], outcome))
        if all(outcome in part.variables for part in inner):
            return (fact,)
        parts = [forall(outcome, part, fact.args[0]) if outcome in part.variables else part for part in inner]
    elif fact.op == "forall" and (observed := _observed(fact)):
        outcome = fresh(observed.type.args[0])
        value = beta(observed, outcome)
        parts = (forall(outcome, implies(fact.args[0](value), beta(fact.args[1], value)), op("carrier", AMBIENT)),)
    elif fact.op == "exists":
        parts = _witness(fact)
    elif fact.op == "not" and (denied := unnamed(fact.args[0])).op == "forall":
        membership, instance = _witness(denied)
        parts = membership, op("not", instance)
    elif fact.op == "not" and denied.op in _OPPOSITE:
        parts = (op(_OPPOSITE[denied.op], *denied.args),)
    else:
        return () if fact.op == "true" else (fact,)
    return tuple(piece for part in parts for piece in _pieces(part))


def _observed(fact: Term) -> Term | None:
    """X, in a fact about all x that conditions on X = x. Such a fact speaks only of the values that X takes."""
    value, outcome = fresh(fact.args[0].type.args[0]), fresh(OUTCOME)
    for part in subterms(beta(fact.args[1], value)):
        if part.op in having(Trait.CONDITIONAL) and part.args[0] is AMBIENT and not part.loose:
            given = beta(part.args[2], outcome)
            if given.op == "eq" and given.args[1] is value and value not in given.args[0].variables:
                return lam(outcome, given.args[0]) if outcome in given.args[0].variables else None
    return None


_OPPOSITE = {"le": "gt", "lt": "ge", "ge": "lt", "gt": "le", "ne": "eq", "eq": "ne"}


@lru_cache(maxsize=4096)
def _symbols_of(term: Term) -> frozenset[Term | Type]:
    """Its variables, and its sorts: two facts about one sort must agree on its size."""
    types = {part.type for part in subterms(term)}
    return frozenset((*term.variables, *(sort for type in types for sort in sorts_in(type))))


def sorts_in(type: Type) -> Iterator[Type]:
    if type.kind == "sort":
        yield type
    for part in type.args:
        yield from sorts_in(part)


def _gather(start: frozenset[Term | Type], facts: Sequence[Term]) -> tuple[list[Term], list[Term]]:
    """The facts that are tied to these symbols, and the rest."""
    reached, before = set(start), -1
    while len(reached) > before:
        before = len(reached)
        for symbols in map(_symbols_of, facts):
            if not reached.isdisjoint(symbols):
                reached |= symbols
    near = [fact for fact in facts if not reached.isdisjoint(_symbols_of(fact))]
    return near, [fact for fact in facts if reached.isdisjoint(_symbols_of(fact))]
