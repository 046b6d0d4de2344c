"""Where a function of one number may be largest or least. These are only guesses."""

from functools import lru_cache

from ....kernel import normal, polynomial
from ....prover.matching import Binding
from ....prover.pool import parts_of
from ....prover.rules import RuleClause
from ....terms import REAL, ZERO, Term, beta, lam, op, substitute, subterms, var
from ...numbers.methods.factoring import factor

MOST_POINTS = 3


@lru_cache(maxsize=1 << 8)
def stationary_points(value: Term, unknown: Term) -> tuple[Term, ...]:
    """Zeros of the derivative, from those of its factors that have the unknown in one term."""
    smooth = all(
        part.op not in ("apply", "ind", "abs", "floor", "sup", "prod") or unknown not in part.variables
        for part in subterms(value)
    )
    if unknown.type is not REAL or unknown not in value.variables or not smooth:
        return ()
    slope = normal(op("derivative", lam(unknown, value), unknown))
    exceptions = (part for part in parts_of(slope) if part.op == "ind" and unknown in part.variables)  # such as x = 0
    slope = normal(substitute(slope, dict.fromkeys(exceptions, ZERO)))
    found = (point for piece, power in factor(slope)[1] if power > 0 for point in _zeros(piece, unknown))
    return tuple(dict.fromkeys(map(normal, found)))[:MOST_POINTS]


def _zeros(piece: Term, unknown: Term) -> list[Term]:
    moving: dict[tuple[Term, ...], Term] = {}
    for monomial, size in polynomial(piece).items():
        own = tuple(atom for atom in monomial if unknown in atom.variables)
        moving[own] = moving.get(own, ZERO) + op("mul", size, *(atom for atom in monomial if atom not in own))
    fixed = moving.pop((), ZERO)
    if len(moving) != 1:
        return []
    ((atoms, slope),) = moving.items()
    level = -fixed / slope
    if len(set(atoms)) > 1:
        return []
    atom, level = atoms[0], level if len(atoms) == 1 else level ** (op("inv", len(atoms)))
    if atom.op in ("exp", "log") and normal(level) is not ZERO:
        return _zeros(normal(atom.args[0] - op("log" if atom.op == "exp" else "exp", level)), unknown)
    return [level] if atom is unknown else []


def optima(clause: RuleClause) -> list[Binding]:
    """Where a best point is wanted, or a bound on all values: a stationary point, or the value there."""
    (wanted, *others), claim = clause.unknowns, clause.conditions[-1]
    if others or wanted.type is not REAL or claim.op != "forall" or claim.args[0].type.args[0] is not REAL:
        return []
    compared = beta(claim.args[1], point := var("#any point"))
    for moving, fixed in (compared.args, compared.args[::-1]) if compared.op in ("le", "ge") else ():
        if wanted not in moving.variables:
            found = stationary_points(normal(moving), point)
            return [{wanted: substitute(moving, {point: best}) if fixed is wanted else best} for best in found]
    return []
