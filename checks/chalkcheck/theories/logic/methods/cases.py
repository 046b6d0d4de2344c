"""Proof by cases, where the solver's own would not do: each case needs lemmas of its own."""

from collections.abc import Sequence

from ....kernel import Theorem, assume, axiom, discharge, normal, polynomial
from ....prover.matching import solve_for
from ....prover.pool import Pool, parts_of
from ....prover.rules import leaves
from ....terms import ONE, REAL, ZERO, Term, eq, implies, lam, le, op, substitute, subterms
from ...sums.methods.networks import INTEGRALS


def both_signs(pool: Pool) -> Theorem | None:
    """The goal, if it bounds |u| and holds for u and for -u. Sums in u can then be gathered with the others."""
    goal = normal(pool.goal)
    gap = polynomial(goal.args[0]) if goal.op == "le" and pool.search.depth <= 2 else {}
    bounded = [m[0] for m, size in gap.items() if len(m) == 1 and m[0].op == "abs" and size > 0]
    if len(bounded) != 1 or all(part.op not in (*INTEGRALS, "log", "exp") for part in subterms(bounded[0])):
        return None
    (size,), proofs = bounded, []
    for sign in (1, -1):
        side = goal.args[0] + (size.args[0] * sign - size) * gap[size,]
        if not (proved := pool.prove(normal(le(side, 0)), level=pool.level)):
            return None
        proofs.append(proved)
    return pool.search.solve(pool.goal, proofs)


def all_or_not(pool: Pool) -> Theorem | None:
    """The goal, if it has the indicator of a statement about all terms beside a sum, which that statement bounds."""
    parts = parts_of(normal(pool.goal))
    tests = [part.args[0] for part in parts if part.op == "ind" and part.args[0].op == "forall"]
    if len(tests) != 1 or all(part.op != "sum" for part in parts) or {tests[0], ~tests[0]} & pool.known.keys():
        return None
    otherwise = pool.search.solve(pool.goal, [assume(~tests[0]), *pool.facts], linear=True)
    always = otherwise and pool.prove(implies(tests[0], substitute(normal(pool.goal), {op("ind", tests[0]): ONE})))
    return otherwise and always and pool.search.solve(pool.goal, [always, discharge(otherwise, ~tests[0])])


def both_values(pool: Pool) -> Theorem | None:
    """The goal, if it holds for each of the two values of a label, which stands inside a product with a sum."""
    goal = pool.goal
    for fact in pool.facts if pool.search.depth == 1 and any(part.op in INTEGRALS for part in pool.terms) else ():
        label, *others = list(fact.conclusion.variables) or [ZERO]
        if not others and label in goal.variables and len(values := _values(normal(fact.conclusion), label)) == 2:
            proofs: list[Theorem | None] = [fact]
            for value in values:
                case = eq(label, value)
                if not (proved := pool.prove(substitute(goal, {label: value}), [assume(case)])):
                    return None
                proofs += [discharge(proved, case), axiom("equals_for_equals", lam(label, goal), value, label)]
            return pool.search.solve(goal, proofs)
    return None


def _values(formula: Term, label: Term) -> Sequence[Term]:
    found = list(leaves(formula))
    if label.type is not REAL or any(leaf.op != "eq" or not asserted for leaf, asserted in found):
        return ()
    return list(filter(None, (solve_for(leaf.args[0], label, ZERO) for leaf, _ in found)))
