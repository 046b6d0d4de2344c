"""A number without its padding: like terms and factors are collected, but nothing is multiplied out."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache

from ...terms import REAL, ZERO, Term, Trait, beta, having, le, num, op
from .chains import link_of, spelling
from .reasoners import follows

Product = tuple[tuple[Term, int], ...]  # factors with their powers
Terms = Mapping[Product, Fraction]

_HIGHEST_POWER = 12
_TOTALS = having(Trait.TOTAL)


@lru_cache(maxsize=1 << 12)
def unfolded(term: Term) -> Term:
    """With what each defined symbol stands for."""
    if term.op == "named":
        return unfolded(term.args[0])
    args = tuple(map(unfolded, term.args))
    if term.op == "apply" and args[0].op == "lambda":
        return unfolded(beta(*args))
    return term.with_args(args) if args else term


@lru_cache(maxsize=1 << 12)
def plain(term: Term) -> Term:
    return _as_term(terms_of(term)) if term.type is REAL else _inside(spelling(unfolded(term)))


def terms_of(term: Term) -> Terms:
    term = spelling(unfolded(term))
    match term.op, term.args:
        case "num", _:
            return {(): term.value} if term.value else {}
        case "add", parts:
            return _added((terms_of(part), 1) for part in parts)
        case "sub", (first, second):
            return _added([(terms_of(first), 1), (terms_of(second), -1)])
        case "neg", (inner,):
            return _added([(terms_of(inner), -1)])
        case "mul", parts:
            return _multiplied((terms_of(part), 1) for part in parts)
        case "div", (above, below) if terms_of(below):
            return _multiplied([(terms_of(above), 1), (terms_of(below), -1)])
        case "pow", (base, power) if _is_a_small_whole_number(power) and terms_of(base):
            return _multiplied([(terms_of(base), int(power.value))])
    return {((_inside(term), 1),): Fraction(1)}


def is_evident(claim: Term, given: Sequence[Term]) -> bool:
    """Whether an inequality only drops terms whose sign can be seen: squares, norms, products of positive numbers."""
    link = link_of(spelling(claim))
    if link is None or link.kind == "eq" or link.left.type is not REAL:
        return False
    return _sign(terms_of(link.right - link.left), given) == 1


def _sign(terms: Terms, given: Sequence[Term]) -> int:
    """1 if no term can be negative, -1 if none can be positive, and otherwise 0."""
    signs = set()
    for product, size in terms.items():
        sign = 1 if size > 0 else -1
        for factor, power in product:
            sign *= _sign_of_factor(factor, given) if power % 2 else 1
        signs.add(sign)
    return signs.pop() if len(signs) == 1 else 0


def _sign_of_factor(factor: Term, given: Sequence[Term]) -> int:
    if factor.op in having(Trait.NON_NEGATIVE) or _is_a_square_length(factor):
        return 1
    if factor.op == "add" and (sign := _sign(terms_of(factor), given)):
        return sign
    if factor.op in _TOTALS and factor.args[1].op == "lambda" and _sign(terms_of(factor.args[1].args[0]), given) == 1:
        return 1
    if factor.op == "pow" and _sign(terms_of(factor.args[0]), given) == 1:
        return 1
    if factor.loose:
        return 0
    return 1 if follows(le(ZERO, factor), given) else -1 if follows(le(factor, ZERO), given) else 0


def _is_a_square_length(factor: Term) -> bool:
    if factor.op == "entry" and (product := factor.args[0]).op == "matmul":
        return product.args[0] is op("transpose", product.args[1])
    return factor.op == "inner" and factor.args[0] is factor.args[1]


def _is_a_small_whole_number(term: Term) -> bool:
    return term.op == "num" and term.value.denominator == 1 and abs(term.value) <= _HIGHEST_POWER


def _inside(term: Term) -> Term:
    return term.with_args(tuple(map(plain, term.args))) if term.args else term


def _added(parts: Iterable[tuple[Terms, Fraction | int]]) -> Terms:
    total: dict[Product, Fraction] = {}
    for terms, times in parts:
        for product, size in terms.items():
            total[product] = total.get(product, Fraction(0)) + size * times
    return {product: size for product, size in total.items() if size}


def _multiplied(parts: Iterable[tuple[Terms, int]]) -> Terms:
    size, powers = Fraction(1), Counter[Term]()
    for terms, power in parts:
        if not terms:
            return {}
        [(product, times)] = terms.items() if len(terms) == 1 else [(((_as_term(terms), 1),), Fraction(1))]
        size *= times**power
        powers.update({factor: own * power for factor, own in product})
    product = tuple(sorted(((factor, power) for factor, power in powers.items() if power), key=lambda one: one[0].key))
    if len(product) == 1 and product[0][0].op == "add" and product[0][1] == 1:
        return _added([(terms_of(product[0][0]), size)])
    return {product: size}


def _as_term(terms: Terms) -> Term:
    def one(product: Product, size: Fraction) -> Term:
        factors = [factor if power == 1 else factor ** num(power) for factor, power in product]
        return spelling(op("mul", num(size), *factors))

    return spelling(op("add", ZERO, *(one(product, size) for product, size in terms.items())))
