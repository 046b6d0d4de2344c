"""exp and log against their tangents, and against parabolas, at the points that the goal suggests."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations

from ....kernel import Theorem, assume, axiom, normal, polynomial
from ....kernel.polynomial import Polynomial, as_term, content, monomial_term
from ....kernel.sums import BoundIndex
from ....prover.pool import Pool, parts_of
from ....terms import ONE, ZERO, Term, le, op
from ...sums.methods.networks import INTEGRALS, cancelled, conjecture_lift, lift, networks, points, total
from .exponentials import comparisons, exp, log


def logarithms(pool: Pool) -> None:
    """Where logarithms are compared with something else: their tangents there, and the comparison without them."""
    for gap in comparisons(pool, "tangents"):
        p = polynomial(gap)
        logs = {m[0].args[0]: size for m, size in p.items() if len(m) == 1 and m[0].op == "log"}
        others = {m: size for m, size in p.items() if all(atom.op != "log" for atom in m)}
        _weighted(pool, p)
        if not logs or len(logs) + len(others) < len(p):
            continue
        unit = content({(argument,): size for argument, size in logs.items()}, signed=False)
        above, below = (
            op("mul", 1, *(argument ** abs(size / unit) for argument, size in logs.items() if (size > 0) == side))
            for side in (True, False)
        )
        if len(logs) > 1:
            pool.use("log_tangent", above / below)
            pool.use("log_tangent", below / above)
        rest = as_term(others) / unit
        if any(atom.op in ("abs", "sup", "sum") for atom in parts_of(gap)):
            if any(size > 0 for monomial, size in others.items() if monomial):
                _compare_arguments(pool, above * exp(rest), below)
            else:
                _compare_arguments(pool, above, below * exp(-rest))
    for left, right in combinations([term.args[0] for term in pool.each("log") if term.variables][:4], 2):
        if pool.first("tangents", left, right):
            for a, b in ((left, right), (right, left)):
                pool.use("log_tangent", a / b, quiet=True)
                pool.use("log_of_product", a, ONE / b, quiet=True)
    for atom, network in list(networks(pool)):
        for place, curve in enumerate(network.factors):
            if curve.op in ("exp", "log") and pool.first("tangent under", atom, curve):
                _under_total(pool, network.binders, curve, network.factors[:place] + network.factors[place + 1 :])


def _weighted(pool: Pool, gap: Polynomial) -> None:
    """Where log m stands alone beside multiples of other logarithms: their tangents at m or 1/m, as in Jensen's."""
    alone = [monomial[0] for monomial in gap if len(monomial) == 1 and monomial[0].op == "log"]
    weights: dict[Term, Term] = {}
    for monomial, size in gap.items():
        for atom in (atom for atom in monomial if atom.op == "log"):
            weights[atom] = weights.get(atom, ZERO) + op("mul", size, *(f for f in monomial if f is not atom))
    for centre in [atom for atom in alone if normal(weights[atom]).op == "num"][:1] if len(weights) == 3 else ():
        for atom in (atom for atom in weights if atom is not centre and normal(weights[atom]).op != "num"):
            u, m = atom.args[0], centre.args[0]
            for point, value in ((u / m, atom - centre), (ONE / (u * m), -atom - centre)):
                for weight in (weights[atom], -weights[atom]):
                    claim = le(0, cancelled(weight * (point - 1 - value)))
                    if pool.nonnegative(weight):
                        pool.conjecture(claim, partial(_scaled_tangent, pool, claim, le(value, point - 1), point))


def _scaled_tangent(pool: Pool, claim: Term, tangent: Term, point: Term) -> Theorem | None:
    known = pool.prove(tangent, [axiom("log_tangent", point)])
    return known and pool.search.solve(claim, [known, *pool.facts])


def _compare_arguments(pool: Pool, left: Term, right: Term) -> None:
    pool.use("log_increasing", left, right)
    if any(part.op in INTEGRALS for part in parts_of(normal(left - right))):
        for claim in (le(left, right), le(right, left)):
            pool.conjecture(claim, partial(pool.prove, claim, level=2), quiet=True)


def _under_total(pool: Pool, binders: Sequence[BoundIndex], curve: Term, others: Sequence[Term]) -> None:
    """A logarithm lies between its two plain bounds, and a constant leaves the exponent."""
    u, indices = curve.args[0], {binder.index for binder in binders}
    if curve.op == "log":
        outside = [part.args[0] for part in parts_of(normal(pool.goal)) if part.op == "log"][:1]
        for scale, shift in ((ONE, ZERO), *((v, log(v)) for v in outside), *((ONE / v, -log(v)) for v in outside)):
            for point, sign in ((u * scale, 1), (ONE / (u * scale), -1)):
                body = cancelled(op("mul", point - 1 - (curve + shift) * sign, *others))
                tangent = le((curve + shift) * sign, point - 1)
                proof = partial(_below_tangent, pool, binders, body, tangent, point)
                pool.conjecture(le(0, total(binders, body)), proof, quiet=True)
        return
    fixed = as_term({m: size for m, size in polynomial(u).items() if monomial_term(m).variables.isdisjoint(indices)})
    if fixed is not ZERO:
        body = op("mul", curve - exp(fixed) * exp(u - fixed), *others)
        conjecture_lift(pool, binders, body, zero=True, extra=[axiom("exp_of_sum", fixed, u - fixed)])


def _below_tangent(pool: Pool, binders: Sequence[BoundIndex], body: Term, tangent: Term, point: Term) -> Theorem | None:
    members = [assume(points(binder)(binder.index)) for binder in binders]
    known = pool.prove(tangent, [*members, axiom("log_tangent", point)])
    return known and lift(pool, binders, body, extra=[known])


def curvature(pool: Pool) -> None:
    """Bounds of second order, and the tangents of exp at each exponent in focus."""
    stated = [part for literal, _ in pool.literals for part in parts_of(literal) if part.variables]
    for term in dict.fromkeys(stated):
        if term.op == "exp" and pool.first("curvature", term):
            x = term.args[0]
            pool.use("exp_of_sum", x, -x, quiet=True)
            for name, point in (("exp_second_order", x), ("exp_second_order", -x), ("exp_tangent", -x)):
                pool.use(name, point, quiet=True)
        elif term.op == "log" and pool.first("curvature", term):
            pool.use("log_second_order", term.args[0], quiet=True)
            pool.use("log_second_order", ONE / term.args[0], quiet=True)
            pool.use("log_tangent", op("sqrt", term.args[0]))
    exponents = [term.args[0] for term in dict.fromkeys(stated) if term.op == "exp"][:3]
    for left, right in ((a, b) for a in exponents for b in exponents if a is not b):
        if pool.first("tangent at", left, right):
            pool.use("exp_tangent", left - right, quiet=True)
            pool.use("exp_of_sum", left - right, right, quiet=True)
