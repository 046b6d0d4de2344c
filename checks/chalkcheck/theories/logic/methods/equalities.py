"""Putting equals for equals, where the solver's congruence does not reach: under binders and between functions."""

from itertools import combinations

from ....kernel import axiom, unfold
from ....prover.matching import spine
from ....prover.pool import Pool, parts_of
from ....terms import TRUE, ZERO, Term, eq, lam, op, substitute, subterms, var
from ...sums.methods.networks import conjecture_lift, networks


def tables(pool: Pool) -> None:
    """A table has no value outside its domain."""
    for formula in list(pool.known) if pool.each("undefined") else ():
        for table, spelled in (formula.args, formula.args[::-1]) if formula.op == "eq" else ():
            for value in pool.each("apply") if spelled.op == "restrict" else ():
                if value.args[0] is table and pool.first("table", value, spelled):
                    same = lam(hole := var("#table", table.type), eq(hole(value.args[1]), value))
                    pool.use("equals_for_equals", same, table, spelled, quiet=True)


def cancellations(pool: Pool) -> None:
    """Cancelling x/x under a sum leaves a term for the points where x = 0. There may be none."""
    divides = any(part.op == "inv" and part.loose for part in subterms(unfold(pool.goal)))
    for atom, network in list(networks(pool)) if divides else ():
        tests = [f for f in network.factors if f.op == "ind" and f.args[0].op == "eq" and ZERO in f.args[0].args]
        if tests and pool.first("cancelled", atom):
            body = op("mul", *network.factors)
            conjecture_lift(pool, network.binders, body, zero=True, quiet=True, pointwise=eq(op("mul", *tests), 0))


def arguments(pool: Pool) -> None:
    """Two functions, sets or matrices that are given to the same function may be equal."""
    given: dict[tuple[Term | str, int], dict[Term, None]] = {}
    for term in pool.terms:
        for part in subterms(term) if term.op in ("apply", "sum", "expect", "prod", "sup") else ():
            if part.op == "apply" and part.args[1].type.kind == "fun" and not part.args[1].loose:
                head, applied = spine(part)
                given.setdefault((head, len(applied)), {})[part.args[1]] = None
    stated = {part for literal, _ in pool.literals for part in parts_of(literal)}
    for values in given.values():
        for left, right in list(combinations(values, 2))[:6]:
            is_stated = {left, right} <= pool.written.keys() | stated and "choose" not in (left.op, right.op)
            if is_stated and (left.args or right.args) and left.type is right.type and pool.first("same", left, right):
                equal = pool.prove(eq(left, right))
                pool.add(equal, about=TRUE)
                for term in pool.each("sum", "expect") if equal else ():
                    if (moved := substitute(term, {left: right})) is not term:
                        hole = pool.search.fresh(left.type)
                        same = lam(hole, eq(term, substitute(term, {left: hole})))
                        pool.add(axiom("equals_for_equals", same, left, right), about=eq(term, moved))
