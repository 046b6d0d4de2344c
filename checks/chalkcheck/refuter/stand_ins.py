"""Finite sets that take the place of infinite ones, in `ordinary.py`."""

from fractions import Fraction

from ..terms import MATRIX, REAL, Term, Trait, having, num, op, subterms, unnamed, var

_SHARES = (Fraction(4, 13), Fraction(9, 13))


def is_infinite(domain: Term) -> bool:
    """By its form. A set that only has a name gets finite values anyway."""
    domain = unnamed(domain)
    if domain.op in ("filter", "diff"):
        return is_infinite(domain.args[0])
    if domain.op == "universe":
        return any(part is REAL for part in (domain.type.args[0], *domain.type.args[0].args))
    return domain.op in having(Trait.INFINITE) or domain.op in ("maps", "subsets", "distributions")


def some_points(domain: Term) -> Term | None:
    """Two points of the set, which are the same wherever it occurs."""
    domain, element = unnamed(domain), domain.type.args[0]
    if domain.op.startswith("interval"):
        return between(*domain.args)
    if element is REAL:
        whole = any(part.op == "integers" for part in subterms(domain))
        points = op("range", 1, 3) if whole else between(num(0), num(2))
        return op("filter", points, domain) if domain.op != "universe" else points
    if domain.loose or (element is MATRIX and domain.op != "matrices"):
        return None
    return op("listed", *(var(f"point#{domain.key:x}.{number}", element) for number in range(2)))


def between(start: Term, end: Term) -> Term:
    return op("listed", *(start + (end - start) * share for share in _SHARES))
