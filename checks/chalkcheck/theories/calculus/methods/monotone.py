"""An inequality that is tight at one point, from the sign of its derivative on either side: the mean value theorem."""

from collections.abc import Sequence

from ....kernel import Theorem, assume, axiom, discharge, generalise, normal, polynomial
from ....kernel.calculus import rate_at
from ....prover.pool import Pool, parts_of
from ....terms import FALSE, ONE, REAL, ZERO, Term, Trait, beta, by_key, eq, having, lam, le, lt, op, substitute
from ...sums.methods.networks import cancelled

MOST_DERIVATIVES = 3
LARGEST = 160


def by_slopes(pool: Pool) -> Theorem | None:
    return _by_slopes(pool) if pool.search.depth <= 2 else None


def _by_slopes(pool: Pool) -> Theorem | None:
    goal = normal(pool.goal)
    if goal.op != "le" or goal.size > LARGEST:
        return None
    curved = [part for part in parts_of(goal) if part.op in having(Trait.IRRATIONAL) or part.op == "pow"]
    moving = [variable for variable in by_key(goal.variables) if any(variable in part.variables for part in curved)]
    for variable in [variable for variable in moving if variable.type is REAL][:3]:
        gap = lam(variable, goal.args[0])
        for start in (ZERO, ONE):
            if _vanishes(beta(gap, start)) and (theorem := _at_most_zero(pool, gap, start, variable)):
                return pool.search.solve(pool.goal, [theorem])
    return None


def by_slopes_of_logarithms(pool: Pool) -> Theorem | None:
    """A sum of exponentials is bounded by one whose exponent is a parabola: compare their logarithms."""
    goal = normal(pool.goal)
    terms = polynomial(goal.args[0]) if goal.op == "le" and pool.search.depth <= 3 else {}
    bounds = [(monomial, size) for monomial, size in terms.items() if size < 0]
    if len(bounds) != 1 or len(terms) < 3 or [atom.op for atom in bounds[0][0]] != ["exp"]:
        return None
    (((bound,), size),) = bounds
    rest = normal(goal.args[0] / -size + bound)
    if max(map(len, polynomial(bound.args[0]))) < 2 or not (positive := pool.prove(lt(0, rest))):
        return None
    claim = le(op("log", rest), bound.args[0])
    logs = _by_slopes(Pool(pool.search, claim, [*pool.facts, positive], (), pool.level))
    laws = [axiom("exp_increasing", *claim.args), axiom("exp_of_log", rest)]
    return logs and pool.search.solve(pool.goal, [logs, positive, *laws], linear=True)


def _vanishes(value: Term) -> bool:
    """By its form, but for the sine and the cosine of 0."""
    at_zero = {op("sin", 0): ZERO, op("arctan", 0): ZERO, op("cos", 0): ONE}
    return cancelled(substitute(normal(value), at_zero)) is ZERO


def _at_most_zero(pool: Pool, gap: Term, start: Term, end: Term) -> Theorem | None:
    sides: list[Theorem | None] = []
    for way in (1, -1):
        if not pool.holds(le((end - start) * way, 0)) or (way < 0 and not sides):
            given = assume(le(0, (end - start) * way))
            if not (side := _falling(pool, gap, start, end, way, [given], MOST_DERIVATIVES)):
                return None
            sides.append(discharge(side, given.conclusion))
    return pool.search.solve(le(beta(gap, end), 0), [*sides, *pool.facts])


def _falling(
    pool: Pool, gap: Term, start: Term, end: Term, way: int, given: Sequence[Theorem], depth: int
) -> Theorem | None:
    """gap(end) ≤ 0, because the gap is 0 at the start and does not rise on the way to the end."""
    point, (low, high) = pool.search.fresh(REAL), (start, end)[::way]
    curve = lam(point, beta(gap, point) * way)
    slope, smooth = rate_at(curve, point, normal)
    between = assume(op("interval_cc", low, high)(point))
    known = [*given, between]
    if smooth is FALSE or not (is_smooth := pool.prove(smooth, known)):
        return None
    rate = lam(point, cancelled(slope))
    sign = pool.prove(le(beta(rate, point), 0), known)
    if not sign and depth > 1 and _vanishes(beta(rate, start)):
        sign = _falling(pool, rate, start, point, way, known, depth - 1)
    lemma = axiom("mean_value", curve, low, high, ZERO)
    same = sign and pool.prove(eq(slope, beta(rate, point)), [*known, is_smooth])
    each = same and pool.search.solve(beta(lemma.conclusion.args[0].args[1].args[1], point), [sign, same, is_smooth])
    at_start = each and pool.prove(eq(beta(gap, start), 0), given)
    if not each or not at_start:
        return None
    everywhere = generalise(discharge(each, between.conclusion), point)
    return pool.search.solve(le(beta(gap, end), 0), [lemma, everywhere, at_start, *given], linear=True)
