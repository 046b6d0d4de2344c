"""A formula as one sees it who can only add and rearrange: all else in it is an unknown number.

The kernel multiplies out and differentiates in silence, so to it an identity says nothing. Here it does.
"""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

from ...kernel.polynomial import Polynomial, as_term, atom, constant, scaled, total
from ...terms import BOOL, FALSE, MATRIX, OPERATORS, REAL, Term, Trait, having, num, op, var
from ..output.store import key_of
from .chains import link_of, spelling


@lru_cache(maxsize=1 << 12)
def surface(formula: Term) -> Term:
    formula = spelling(formula)
    if formula is FALSE or formula.op in ("and", "or", "not", "implies", "iff"):
        return op(formula.op, *map(surface, formula.args))
    if formula.op == "ne":
        return ~surface(op("eq", *formula.args))
    link = link_of(formula)
    if link is None or link.left.type not in (REAL, MATRIX):
        return var(_name(formula.key), BOOL)
    return op(link.kind, as_term(as_sum(link.left)), as_term(as_sum(link.right)))


def as_sum(term: Term) -> Polynomial:
    """Of a number or a matrix, in its plain spelling."""
    match term.op:
        case "num":
            return constant(term.value)
        case "constant_matrix" if not as_sum(term.args[0]):
            return constant(0)
        case "add" | "mat_add":
            return total(map(as_sum, term.args))
        case "sub" | "mat_sub":
            return total([as_sum(term.args[0]), scaled(as_sum(term.args[1]), -1)])
    size, others = Fraction(1), []
    for factor, power in _factors(term, 1):
        if factor.op == "num" and factor.value:
            size *= Fraction(factor.value) ** power
        else:
            others.append((factor, power))
    if not others:
        return constant(size)
    if len(others) == 1 and others[0][1] == 1 and others[0][0] is not term:
        return scaled(as_sum(others[0][0]), size)
    numbers = Counter((factor.key, power) for factor, power in others if factor.type is REAL)
    matrices = [factor.key for factor, _ in others if factor.type is MATRIX]
    return scaled(atom(var(_name(sorted(numbers.items()), matrices))), size)


def _factors(term: Term, power: int) -> Iterator[tuple[Term, int]]:
    """However they are bracketed. The power of a divisor is -1."""
    if term.op in having(Trait.MULTIPLIES):
        for factor in term.args if OPERATORS[term.op].variadic else term.args[:2]:
            yield from _factors(factor, power)
    elif term.op == "div":
        yield from _factors(term.args[0], power)
        yield from _factors(term.args[1], -power)
    elif term.op in having(Trait.NEGATES):
        yield num(-1), 1
        yield from _factors(term.args[0], power)
    else:
        yield term, power


def _name(*parts: object) -> str:
    return f"#{key_of(*parts)[:12]}"
