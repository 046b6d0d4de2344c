"""Factoring a number in normal form. Whoever uses a factorisation has the kernel confirm it."""

from fractions import Fraction
from functools import lru_cache
from typing import Any

from ....kernel import normal, polynomial
from ....terms import Term, num, op

Factors = tuple[Fraction, tuple[tuple[Term, int], ...]]


@lru_cache(maxsize=1024)
def factor(term: Term) -> Factors:
    """A rational, and irreducible factors with their exponents; those of the denominator are negative."""
    p = polynomial(term)
    if len(p) == 1:
        ((monomial, size),) = p.items()
        powers = ((atom, monomial.count(atom)) for atom in dict.fromkeys(monomial))
        return size, tuple((atom.args[0], -power) if atom.op == "inv" else (atom, power) for atom, power in powers)
    if not p or len(p) > 30 or all(len(m) <= 1 and all(atom.op != "inv" for atom in m) for m in p):
        return Fraction(1), ((term, 1),)
    from flint import fmpq, fmpq_mpoly_ctx

    atoms = list(dict.fromkeys(_atoms(term)))
    ring = fmpq_mpoly_ctx.get(("x", len(atoms)))

    def fraction(part: Term) -> tuple[Any, Any]:
        top, bottom = ring.constant(0), ring.constant(1)
        for monomial, size in polynomial(part).items():
            over, under = ring.constant(fmpq(size.numerator, size.denominator)), ring.constant(1)
            for atom in monomial:
                a, b = fraction(atom.args[0])[::-1] if atom.op == "inv" else (ring.gen(atoms.index(atom)), 1)
                over, under = over * a, under * b
            top, bottom = top * under + over * bottom, bottom * under
            if top:
                common = top.gcd(bottom)
                top, bottom = top / common, bottom / common
        return top, bottom

    def back(poly: Any) -> Term:
        monomials = (
            op("mul", _rational(size), *(atom ** int(k) for atom, k in zip(atoms, powers, strict=True)))
            for powers, size in poly.terms()
        )
        return normal(op("add", *monomials))

    top, bottom = fraction(term)
    if not top or not bottom:
        return Fraction(1), ((term, 1),)
    (above, upper), (below, lower) = top.factor(), bottom.factor()
    pieces = [(back(poly), sign * int(k)) for sign, found in ((1, upper), (-1, lower)) for poly, k in found]
    return _rational(above) / _rational(below), tuple(pieces)


def _rational(value: Any) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def _atoms(term: Term) -> list[Term]:
    found = (atom for monomial in polynomial(term) for atom in monomial)
    return [inner for atom in found for inner in (_atoms(atom.args[0]) if atom.op == "inv" else [atom])]


def primes(value: Fraction) -> list[tuple[Term, int]]:
    """The small prime factors of a positive rational, and what is left."""
    found = []
    for rest, sign in ((value.numerator, 1), (value.denominator, -1)):
        for prime in (2, 3, 5, 7, 11, 13, 17, 19):
            power = 0
            while rest % prime == 0:
                rest, power = rest // prime, power + 1
            found += [(num(prime), sign * power)] if power else []
        found += [(num(rest), sign)] if rest > 1 else []
    return found
