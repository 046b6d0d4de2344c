"""Takes a fact apart into its atoms, each with the quantifiers and conditions above it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..terms import Term, beta, conjunction, forall, fresh, implies, lam, op, unnamed


class GuardedAtom(NamedTuple):
    """For all `bound`, if `guards` then `atom`. The guards include each bound variable's membership in its domain."""

    atom: Term
    bound: tuple[Term, ...] = ()
    guards: tuple[Term, ...] = ()

    def saying(self, atom: Term) -> GuardedAtom:
        return GuardedAtom(atom, self.bound, self.guards)

    def formula(self) -> Term:
        result, unquantified = self.atom, list(self.bound)
        for place in reversed(range(len(self.guards))):
            guard = self.guards[place]
            if unquantified and place == self._introduction(unquantified[-1]):
                result = forall(unquantified.pop(), result, guard.args[1])
            else:
                result = implies(guard, result)
        return result

    def domain_of(self, variable: Term) -> Term:
        return self.guards[self._introduction(variable)].args[1]

    def condition(self) -> Term:
        return conjunction(self.guards)

    def _introduction(self, variable: Term) -> int:
        return next(place for place, guard in enumerate(self.guards) if variable in guard.variables)


def clauses(clause: GuardedAtom) -> Iterator[GuardedAtom]:
    atom = unnamed(clause.atom)
    if atom.op == "and":
        for part in atom.args:
            yield from clauses(clause.saying(part))
    elif atom.op == "forall":
        point = fresh(atom.args[0].type.args[0])
        guards = (*clause.guards, op("member", point, atom.args[0]))
        yield from clauses(GuardedAtom(beta(atom.args[1], point), (*clause.bound, point), guards))
    elif atom.op == "implies" and clause.bound:
        yield from clauses(GuardedAtom(atom.args[1], clause.bound, (*clause.guards, atom.args[0])))
    else:
        yield clause.saying(atom)


class Access(NamedTuple):
    """A part of a variable's value: `f(i)(j)` has the route ("at", "at") and the arguments (i, j)."""

    variable: Term
    route: tuple[str, ...]  # each is "at", "first", "second", or "choose" for any point of a set or distribution
    arguments: tuple[Term, ...]


def access(term: Term) -> Access | None:
    term = unnamed(term)
    if term.op == "var":
        return Access(term, (), ())
    if term.op == "table":
        return access(term.args[0])
    if term.op == "choose" and term.args[0].op == "carrier" and (law := access(term.args[0].args[0])):
        return law._replace(route=(*law.route, "choose"))
    if term.op == "apply" and (function := unnamed(term.args[0])).op == "lambda":
        return access(beta(function, term.args[1]))
    if term.op not in ("apply", "entry", "first", "second", "choose") or (inner := access(term.args[0])) is None:
        return None
    steps = (term.op,) if len(term.args) == 1 else ("at",) * (len(term.args) - 1)
    return Access(inner.variable, inner.route + steps, inner.arguments + term.args[1:])


def abstracted(parameters: Sequence[Term], body: Term) -> Term:
    for parameter in reversed(parameters):
        body = lam(parameter, body, "")
    return body
