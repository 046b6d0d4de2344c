"""What is known of a function's values bounds its derivative: a convex one has tangents, and a minimum is flat."""

from collections.abc import Sequence
from functools import partial, reduce

from ....kernel import Theorem, assume, axiom, discharge, generalise, instantiate, normal
from ....prover.pool import Pool, parts_of
from ....prover.reasons import known_as
from ....prover.rules import leaves, rules_of
from ....terms import ONE, REAL, ZERO, Term, beta, num, op, subterms

MOST_POINTS = 3


def bounds(pool: Pool) -> None:
    for slope in pool.each("slope"):
        function, point = slope.args[:2]
        if function.op != "var" or point.type is not REAL and point.op != "table":
            continue
        for fact in (fact for fact in pool.facts if function in fact.conclusion.free):
            if sign := curvature(fact.conclusion):
                values = [term for term in pool.each("apply") if term.args[0] is function and term.args[1] is not point]
                for value in values[:MOST_POINTS]:
                    _tangent(pool, slope, value, sign, fact)
            elif sign := _extreme(fact.conclusion, function(point)):
                direction = slope(ONE, ONE) * -sign if point.type is REAL else op("scale", -sign, slope)
                _conjecture(pool, _limit(slope, direction, -sign, ZERO))


def curvature(fact: Term) -> int:
    """1 if the fact says that a function is convex, and -1 if concave."""
    domains = []
    while fact.op == "forall" and fact.args[1].op == "lambda":
        domains.append(fact.args[0].op)
        fact = fact.args[1].args[0]
    return {"le": 1, "ge": -1}.get(fact.op, 0) if domains[2:] == ["interval_cc"] else 0


def _extreme(fact: Term, value: Term) -> int:
    """1 if the fact says that no value of the function is below this one, and -1 if none is above."""
    for leaf, asserted in leaves(normal(fact)):
        for rule in rules_of(leaf) if asserted and leaf.op == "forall" and value in parts_of(leaf) else ():
            for other in (part for part in subterms(rule.body) if part.op == "apply" and part.args[0] is value.args[0]):
                for sign in (1, -1):
                    if rule.body is normal(op("le", 0, (other - value) * sign)):
                        return sign
    return 0


def _limit(slope: Term, direction: Term, sign: int, bound: Term) -> Theorem:
    function, point, *sizes = slope.args
    if point.type is REAL:
        return axiom("derivative_limit", function, point, direction, num(sign), bound)
    return axiom("gradient_limit", function, point.args[0], direction, num(sign), bound, *sizes)


def _tangent(pool: Pool, slope: Term, value: Term, sign: int, convexity: Theorem) -> None:
    function, point = slope.args[:2]
    start, end = (place.args[0] if place.op == "table" else place for place in (point, value.args[1]))
    direction = op("sub" if point.type is REAL else "mat_sub", end, start)
    _conjecture(pool, _limit(slope, direction, sign, (value - function(point)) * sign), convexity, (end, start))


def _conjecture(pool: Pool, limit: Theorem, fact: Theorem | None = None, ends: Sequence[Term] = ()) -> None:
    pool.conjecture(limit.conclusion.args[1], partial(_prove, pool, limit, fact, ends))


def _prove(pool: Pool, limit: Theorem, convexity: Theorem | None, ends: Sequence[Term]) -> Theorem | None:
    (smooth, quotients), bound = limit.conclusion.args[0].args, limit.conclusion.args[1]
    member = assume(quotients.args[0](step := pool.search.fresh(REAL)))
    chord = [reduce(instantiate, (*ends, step), convexity)] if convexity and is_everywhere(convexity) else []
    if not (quotient := pool.prove(beta(quotients.args[1], step), [member, *chord])):
        return None
    everywhere = generalise(discharge(quotient, member.conclusion), step)
    theorem = pool.search.solve(bound, [limit, everywhere, pool.prove(smooth)])
    return theorem and known_as(_reason(convexity), theorem)


def _reason(convexity: Theorem | None) -> str:
    if not convexity:
        return "the derivative vanishes at an optimum"
    return "convexity" if curvature(convexity.conclusion) > 0 else "concavity"


def is_everywhere(convexity: Theorem) -> bool:
    return convexity.conclusion.args[0].op in ("universe", "matrices")
