"""What the facts say about where each variable's values lie, so that they are drawn there.

Hints only steer the search. Every fact is still evaluated in every model.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ..terms import (
    AMBIENT,
    EQUATIONS,
    INTEGERS,
    MATRIX,
    OUTCOME,
    REAL,
    Term,
    Trait,
    beta,
    fresh,
    having,
    op,
    subterms,
    unnamed,
)
from .clauses import GuardedAtom, abstracted, access, clauses

Place = tuple[Term, tuple[str, ...]]  # a variable, and a route into its value


class Hint(NamedTuple):
    """The kinds, with what `term` is for each.

    - `ge`, `gt`, `le`, `lt`: a bound. `integer`: nothing. `among`, `within`: a set that holds it, or that includes it.
    - `table`, `domain`: where a function has values, or where it is declared. `carrier`: a distribution's.
    - `rows`, `columns`: a matrix's size. `expect`, `variance`: those of a random variable.
    - `argument_rows`, `argument_columns`: the size of the matrices that a function takes.
    - `symmetric`, `semidefinite`, `quadratic` (it is in an equation that is not linear in it): nothing.
    """

    kind: str
    term: Term
    takes_arguments: bool = False  # `term` is a function of the arguments along the route
    guard: Term | None = None  # a function of the same, which says where the hint applies


_FEW = 12
_MIRRORED = {"le": "ge", "lt": "gt", "ge": "le", "gt": "lt"}
_ENDS = {"c": ("ge", "le"), "o": ("gt", "lt")}
_SHAPES = ("rows", "columns", "argument_rows", "argument_columns", "table", "domain", "carrier")


def hints_in(clause: GuardedAtom) -> Iterator[tuple[Place, Hint]]:
    atom = clause.atom
    if atom.op == "member":
        yield from _membership(clause, atom.args[0], unnamed(atom.args[1]))
    elif atom.op in _MIRRORED:
        for subject, kind, bound in ((0, atom.op, 1), (1, _MIRRORED[atom.op], 0)):
            yield from _hint(clause, atom.args[subject], kind, atom.args[bound])
            if kind in ("le", "lt") and atom.args[subject].op == "abs":
                yield from _hint(clause, atom.args[subject].args[0], kind, atom.args[bound])
                yield from _hint(clause, atom.args[subject].args[0], _MIRRORED[kind], op("neg", atom.args[bound]))
    elif atom.op == "subset":
        yield from _membership(clause, atom.args[0], op("subsets", atom.args[1]))
    elif atom.op in having(Trait.MATRIX_CLASS):
        yield from _hint(clause, atom.args[0], "symmetric" if atom.op == "symmetric" else "semidefinite", INTEGERS)
    elif atom.op in EQUATIONS:
        yield from _equation(clause)


def _equation(clause: GuardedAtom) -> Iterator[tuple[Place, Hint]]:
    left, right = clause.atom.args[:2]
    for side, other in ((left, right), (right, left)):
        if other.op == "transpose" and other.args[0] is side:
            yield from _hint(clause, side, "symmetric", INTEGERS)
        if side.op in ("expect", "variance") and side.args[0] is AMBIENT:
            value = beta(side.args[1], outcome := fresh(OUTCOME))
            if value.op == "apply" and value.args[1] is outcome and outcome not in value.args[0].variables:
                yield from _hint(clause, value.args[0], side.op, other)
    for part in subterms(clause.atom):
        if part.op in having(Trait.QUADRATIC) and not part.loose:
            factors = ([arg for arg in part.args if arg.type is MATRIX] * 2)[:2]
            first, second = (factor.args[0] if factor.op == "transpose" else factor for factor in factors)
            if first is second:
                yield from _hint(clause, first, "quadratic", INTEGERS)


def _membership(clause: GuardedAtom, subject: Term, collection: Term) -> Iterator[tuple[Place, Hint]]:
    def says(*pairs: tuple[str, Term]) -> Iterator[tuple[Place, Hint]]:
        for kind, term in pairs:
            yield from _hint(clause, subject, kind, term)

    args = collection.args
    match collection.op:
        case "universe":
            pass
        case "integers":
            yield from says(("integer", INTEGERS))
        case "range":
            yield from says(("integer", INTEGERS), ("ge", args[0]), ("le", args[1]))
            if args[0].op == args[1].op == "num" and args[1].value - args[0].value < _FEW:
                yield from says(("among", collection))
        case "interval_cc" | "interval_co" | "interval_oc" | "interval_oo":
            yield from says((_ENDS[collection.op[-2]][0], args[0]), (_ENDS[collection.op[-1]][1], args[1]))
        case "matrices":
            yield from says(("rows", args[0]), ("columns", args[1]))
        case "subsets":
            yield from says(("within", args[0]))
            yield from _membership(clause, op("choose", subject), unnamed(args[0]))
        case "distributions":
            yield from says(("carrier", args[0]))
            yield from _membership(clause, op("choose", op("carrier", subject)), unnamed(args[0]))
        case "product":
            yield from _membership(clause, op("first", subject), unnamed(args[0]))
            yield from _membership(clause, op("second", subject), unnamed(args[1]))
        case "maps" | "tables":
            yield from says(("table" if collection.op == "tables" else "domain", args[0]))
            if (source := unnamed(args[0])).op == "matrices":
                yield from says(("argument_rows", source.args[0]), ("argument_columns", source.args[1]))
            point = fresh(args[0].type.args[0])
            anywhere = GuardedAtom(clause.atom, (*clause.bound, point), clause.guards)
            yield from _membership(anywhere, subject(point), unnamed(args[1]))
        case _:
            yield from says(("among", collection))
            if collection.op in ("filter", "inter", "diff", *having(Trait.BEST_POINTS)):
                yield from _membership(clause, subject, unnamed(args[0]))
            if collection.op == "inter":
                yield from _membership(clause, subject, unnamed(args[1]))
            if collection.op == "filter":
                for condition in clauses(clause.saying(beta(args[1], subject))):
                    yield from hints_in(condition)


def _hint(clause: GuardedAtom, subject: Term, kind: str, term: Term) -> Iterator[tuple[Place, Hint]]:
    found = access(subject)
    if found is None or found.variable in clause.bound or found.variable in term.variables:
        return
    general = [argument for argument in found.arguments if argument in clause.bound]
    others = frozenset(clause.bound) - frozenset(general)
    if not others.isdisjoint(term.variables):
        return
    parameters = [argument if argument in general else fresh(argument.type) for argument in found.arguments]
    guards = [
        *clause.guards,
        *(op("eq", *both) for both in zip(parameters, found.arguments, strict=True) if both[0] is not both[1]),
    ]
    usable = [guard for guard in guards if others.isdisjoint(guard.variables) and found.variable not in guard.variables]
    # A shape holds beyond the declared indices too, or the entries there would be of no shape at all.
    everywhere = kind in _SHAPES or not parameters or not usable
    guard = None if everywhere else abstracted(parameters, op("and", *usable))
    takes_arguments = not term.variables.isdisjoint(general)
    hint = Hint(kind, abstracted(parameters, term) if takes_arguments else term, takes_arguments, guard)
    yield (found.variable, found.route), hint


def stationarity(clause: GuardedAtom) -> Term | None:
    """If the fact says that a point is optimal among all numbers or all vectors: that the slope is 0 there."""
    atom = clause.atom
    if atom.op == "member" and not clause.bound and unnamed(atom.args[1]).op in having(Trait.BEST_POINTS):
        point, (domain, score) = atom.args[0], unnamed(atom.args[1]).args
    elif atom.op in ("le", "ge") and len(clause.bound) == len(clause.guards) == 1:
        rival = clause.bound[0]
        fixed, moving = sorted(atom.args, key=lambda side: rival in side.variables)
        score, domain = abstracted([rival], moving), clause.domain_of(rival)
        candidates = (part for part in subterms(fixed) if part.type is rival.type and not part.loose)
        optimal = next((part for part in candidates if beta(score, part) is fixed), None)
        if optimal is None or rival in fixed.variables:
            return None
        point = optimal
    else:
        return None
    if any(part.op in having(Trait.KINKED) for part in subterms(score)):
        return None
    domain = unnamed(domain)
    if domain.op == "universe" and point.type is REAL:
        return op("eq", op("derivative", score, point), 0)
    if domain.op == "matrices" and point.type is MATRIX:
        return op("mat_eq", op("gradient", score, point, *domain.args), op("constant_matrix", 0), *domain.args)
    return None
