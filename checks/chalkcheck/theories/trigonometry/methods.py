"""Each sine and cosine as a polynomial in those of a few angles, which the solver then sees as points of a circle."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from ...kernel import KernelError, enclose, normal, polynomial
from ...kernel.polynomial import as_term, content, monomial_term
from ...prover.methods import Method
from ...prover.pool import Pool
from ...terms import TRUE, ZERO, Term, op

PI = op("pi")
MOST_STEPS = 8  # by which a multiple of an angle is taken down to the angle
_KNOWN_SLOPES = {Fraction(1): PI / 4, Fraction(-1): -PI / 4, Fraction(0): ZERO}


def laws(pool: Pool) -> None:
    for term in pool.new("arctan", "arctan"):
        (slope,) = term.args
        angle = _KNOWN_SLOPES.get(slope.value, term) if slope.op == "num" else term
        pool.use("arctangent", slope, angle, quiet=angle is term and normal(op("cos", term)) not in pool.terms)
    angles = list(dict.fromkeys(term.args[0] for term in pool.each("sin", "cos")))
    units = _units(angles)
    for angle in angles:
        _expand(pool, angle, units)
    for term in pool.new("circular value", "sin", "cos", "arctan"):
        with suppress(KernelError):
            pool.add(None if term.variables else enclose(term), about=TRUE)


def _units(angles: Sequence[Term]) -> dict[Term, Fraction]:
    """For each monomial, the largest step that all its coefficients are multiples of. That of π divides 1/2."""
    units = {PI: Fraction(1, 2)}
    for angle in angles:
        for monomial, size in polynomial(angle).items():
            term = monomial_term(monomial)
            units[term] = content({(): units.get(term, size), (term,): size}, signed=False)
    return units


def _expand(pool: Pool, angle: Term, units: dict[Term, Fraction]) -> None:
    p = polynomial(angle := normal(angle))
    if not pool.first("angle", angle, *(units[monomial_term(monomial)] for monomial in p)):
        return
    if not p:
        pool.use("zero_angle", quiet=True)
        return
    pool.use("pythagoras", angle, quiet=True)
    pool.use("sine_positive", angle, quiet=True)
    (monomial, size), *others = p.items()
    base = monomial_term(monomial)
    if base is PI and pool.first("right angle", units[PI]):
        pool.use("right_angle", quiet=True)
        pool.add(enclose(PI), about=TRUE)
        _expand(pool, PI / 2, units)
    if others:
        parts = [as_term({monomial: size}), as_term(dict(others))]
    elif size < 0:
        parts = [angle, -angle]
        _expand(pool, ZERO, units)
    elif 1 < (steps := size / units[base]) <= MOST_STEPS:
        parts = [base * (units[base] * (steps // 2)), base * (size - units[base] * (steps // 2))]
    else:
        return
    for name in ("sine_of_sum", "cosine_of_sum"):
        pool.use(name, *parts, quiet=True)
    for part in parts:
        _expand(pool, part, units)


METHODS = (Method("lemmas 1", 175, laws, frozenset(("sin", "cos", "arctan"))),)
