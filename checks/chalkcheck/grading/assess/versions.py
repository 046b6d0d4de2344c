"""Whether two relations are one statement in two forms."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import isclose, log

from ...kernel import polynomial
from ...refuter import Model, bounds
from ...refuter.refuting import models_of
from ...terms import REAL, Term, Trait, conjunction, eq, having, subterms
from .chains import Comparison, link_of, spelling
from .plain import plain, terms_of
from .reasoners import follows, is_rescaled
from .surface import surface

_MODELS = 24
_FEWEST_VALUES = 3  # that must differ, for a constant ratio to mean anything
_TINY = 1e-12
_TOTALS = having(Trait.TOTAL, Trait.SPREAD, Trait.CHANCE)


def numeric_link(formula: Term) -> Comparison | None:
    link = link_of(spelling(formula))
    return link if link and link.left.type is REAL else None


def is_version(claim: Term, goal: Term, given: Sequence[Term]) -> bool:
    """Whether the claim says what the goal says, so that to assert it is to assert the goal."""
    return _is_version(claim, goal, tuple(given))


@lru_cache(maxsize=1 << 10)  # each claim is asked about for every step after it
def _is_version(claim: Term, goal: Term, given: tuple[Term, ...]) -> bool:
    link, target = numeric_link(claim), numeric_link(goal)
    if not (link and target) or (link.kind == "eq") != (target.kind == "eq"):
        return False
    if target.kind == "eq":
        return _is_same_equation(link, target, given)
    return is_same_bound(claim, goal, given) or is_rescaled(claim, goal) or _only_tightens(claim, goal, given)


def is_same_bound(claim: Term, other: Term, given: Sequence[Term], *, about: Term | None = None) -> bool:
    """Whether one inequality is the other with terms moved, or both sides multiplied, raised to a power or logged.

    The slack of each, as a difference or as a ratio, is measured in models that give values to the symbols of `about`,
    by default those of `other`. No way of writing a side can hide that.
    """
    models = sample(tuple(given), about or other)
    return any(_is_proportional(one, two) for one in _slacks(claim, models) for two in _slacks(other, models))


@lru_cache(maxsize=64)
def sample(given: tuple[Term, ...], about: Term) -> tuple[Model, ...]:
    return tuple(models_of(given, conjunction([about, *given]), _MODELS))


@lru_cache(maxsize=1 << 12)
def values(term: Term, models: tuple[Model, ...]) -> tuple[float | None, ...]:
    enclosures = (bounds(term, model) for model in models)
    return tuple(float(ends[0]) if ends and abs(ends[0]) < 10**100 else None for ends in enclosures)


def are_equal_in(models: tuple[Model, ...], first: Term, second: Term) -> bool:
    pairs = [(a, b) for a, b in zip(values(first, models), values(second, models), strict=True) if None not in (a, b)]
    return bool(pairs) and all(isclose(a or 0, b or 0, abs_tol=_TINY) for a, b in pairs)


def _slacks(formula: Term, models: tuple[Model, ...]) -> Iterator[list[float | None]]:
    if link := numeric_link(formula):
        sides = list(zip(values(link.left, models), values(link.right, models), strict=True))
        yield [None if left is None or right is None else right - left for left, right in sides]
        yield [abs(log(right / left)) if left and right and right / left > 0 else None for left, right in sides]


def _is_proportional(first: Sequence[float | None], second: Sequence[float | None]) -> bool:
    pairs = [(a, b) for a, b in zip(first, second, strict=True) if a is not None and b is not None]
    pairs = [(a, b) for a, b in pairs if max(abs(a), abs(b)) > _TINY]
    has_one_ratio = all(a * b > 0 and isclose(a / b, pairs[0][0] / pairs[0][1], rel_tol=1e-7) for a, b in pairs)
    return has_one_ratio and len({round(a, 9) for a, _ in pairs}) >= _FEWEST_VALUES


def _only_tightens(claim: Term, goal: Term, given: Sequence[Term]) -> bool:
    """Whether it is the goal with a better constant."""
    bare, wanted = plain(claim), plain(goal)
    return surface(bare).variables == surface(wanted).variables != frozenset() and follows(wanted, [bare], "surface")


def _is_same_equation(link: Comparison, target: Comparison, given: Sequence[Term]) -> bool:
    gap, wanted = terms_of(link.right - link.left), terms_of(target.right - target.left)
    if not (gap and wanted):
        return False
    if gap.keys() == wanted.keys() and len({gap[product] / wanted[product] for product in gap}) == 1:
        return True
    # A sum or a mean that is left as it was, and set equal to any form of the answer, has not been worked out.
    for total, answer in ((target.left, target.right), (target.right, target.left)):
        for same, other in ((link.left, link.right), (link.right, link.left)):
            is_left = plain(same) is plain(total) or _keeps_the_sum(same, total, other)
            if is_left and _totals(other) <= _totals(answer) and _totals(total) - _totals(answer):
                return follows(eq(other, answer), given, "algebra")
    return False


def _totals(term: Term) -> set[Term]:
    return {part for part in subterms(plain(term)) if part.op in _TOTALS and not part.loose}


def _keeps_the_sum(side: Term, total: Term, other: Term) -> bool:
    """Whether a sum that cannot be split is still there, however scaled or shifted, on one side alone."""
    atoms = [{atom for monomial in polynomial(one) for atom in monomial} for one in (total, side, other)]
    return plain(total).op == "sum" and len(polynomial(total)) == 1 and atoms[0] <= atoms[1] - atoms[2]
