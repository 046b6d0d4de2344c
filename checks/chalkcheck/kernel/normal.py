"""The normal form. Terms that are equal by ring laws, linearity, Fubini and renaming become the same term.

Every rewrite here holds for all values in the total logic, where 1/0 = 0 and 0^0 = 1, so none has a side condition.
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache, reduce
from math import comb, factorial, floor

from ..terms import (
    BOOL,
    FALSE,
    INTEGERS,
    ONE,
    REAL,
    TRUE,
    ZERO,
    Term,
    beta,
    eq,
    lam,
    make,
    num,
    op,
    substitute,
    subterms,
)
from . import calculus, sums
from .notation import BINDERS, unfold
from .polynomial import (
    MOST_BITS,
    Monomial,
    Polynomial,
    as_term,
    atom,
    bits,
    by_key,
    constant,
    content,
    scaled,
    times,
    total,
    value_of,
)

HIGHEST_POWER = 64  # that is multiplied out


@lru_cache(maxsize=1 << 12)
def normal(term: Term) -> Term:
    """Numbers become sums of products of atoms; formulas use `not`, `and`, `eq`, `forall`, `p ≤ 0` and `p = 0`."""
    term = unfold(term)
    return as_term(polynomial(term)) if term.type is REAL else _formula(term) if term.type is BOOL else _structure(term)


def _structure(term: Term) -> Term:
    if term.op == "gradient":
        return normal(calculus.gradient(term, normal))
    if term.op == "differentiable" and (value := calculus.unknown_at(*term.args)):
        return normal(op("differentiable", *value.args))
    if term.op in BINDERS:
        return op(term.op, normal(term.args[0]), _lambda(on_domain(term)))
    if term.op == "lambda":
        index = sums.unused(term.type.args[0], term.free)
        body = beta(result := _lambda(term), index)
        is_eta = body.op == "apply" and body.args[1] is index and index not in body.args[0].variables
        return normal(body.args[0]) if is_eta else result
    if term.op == "table" and term.args[0].op == "table" and term.args[0].args[1:] == term.args[1:]:
        return normal(term.args[0])
    result = term.with_args(tuple(map(normal, term.args)))
    if term.op == "ite" and (result.args[0] in (TRUE, FALSE) or result.args[1] is result.args[2]):
        return result.args[2 if result.args[0] is FALSE else 1]
    return result if unfold(result) is result or result.op == "lambda" else normal(unfold(result))


def _lambda(term: Term) -> Term:
    return term.with_args((normal(term.args[0]),))


def on_domain(binder: Term) -> Term:
    """The binder's function, simplified by the knowledge that its argument lies in the domain."""
    domain, function = binder.args
    if binder.op in ("expect", "forall") or domain.loose:
        return function
    index = sums.unused(function.type.args[0], binder.free)
    return lam(index, substitute(beta(function, index), {unfold(domain(index)): TRUE}), "")


def _truth(holds: bool) -> Term:
    return TRUE if holds else FALSE


def negation(formula: Term) -> Term:
    return (
        formula.args[0] if formula.op == "not" else _truth(formula is FALSE) if formula in (TRUE, FALSE) else ~formula
    )


def _formula(term: Term) -> Term:
    match term.op, term.args:
        case "not", (inner,):
            return negation(normal(inner))
        case "and", args:
            parts = {piece for part in map(normal, args) for piece in (part.args if part.op == "and" else (part,))}
            if FALSE in parts or any(part.op == "not" and part.args[0] in parts for part in parts):
                return FALSE
            kept = sorted(parts - {TRUE}, key=by_key)
            return op("and", *kept) if len(kept) > 1 else kept[0] if kept else TRUE
        case "le" | "eq", (left, right) if left.type is REAL:
            gap = total((polynomial(left), scaled(polynomial(right), -1)))
            if (value := value_of(gap)) is not None:
                return _truth(value <= 0 if term.op == "le" else value == 0)
            return op(term.op, as_term(scaled(gap, 1 / content(gap, signed=term.op == "eq"))), ZERO)
        case "eq", args:
            left, right = sorted(map(normal, args), key=by_key)
            if "pair" in (left.op, right.op):
                return normal(op("and", *(eq(op(part, left), op(part, right)) for part in ("first", "second"))))
            return TRUE if left is right else eq(left, right)
        case "apply", (domain, member) if domain is INTEGERS:
            p = polynomial(member)
            return INTEGERS(as_term(p)) if (value := value_of(p)) is None else _truth(value.denominator == 1)
        case "smooth_at", args:
            return normal(calculus.smoothness(term, normal) | op("differentiable", *args))
        case "finite", (domain,) if domain.op in ("range", "listed", "empty"):
            return TRUE
        case "forall", (everything, function):
            function = _within_guards(_lambda(function))
            return op("forall", everything, function) if function.args[0].loose else function.args[0]
    return _structure(term)


def _within_guards(function: Term) -> Term:
    """Under a quantifier, as in "for all i ≤ n", the indicator of one of its conditions is 1."""
    body = function.args[0]
    guards = body.args[0].args if body.op == "not" and body.args[0].op == "and" else ()
    if not guards or not any(part.op == "ind" and part.args[0].op in ("le", "apply") for part in subterms(body)):
        return function
    index = sums.unused(function.type.args[0], function.free)
    guards = beta(function, index).args[0].args
    tests = {op("ind", normal(guard)): ONE for guard in guards if not guard.loose}
    simpler = substitute(opened := normal(beta(function, index)), tests)
    return function if simpler is opened else _lambda(lam(index, simpler, ""))


def product(factors: Iterable[Polynomial]) -> Polynomial:
    return reduce(_multiply, factors, constant(1))


def _multiply(p: Polynomial, q: Polynomial) -> Polynomial:
    return _cancelled(times(p, q))


def _cancelled(raw: Polynomial) -> Polynomial:
    if any(factor.op in ("ind", "abs", "inv") for monomial in raw for factor in monomial):
        return total(scaled(_reduced(monomial), coefficient) for monomial, coefficient in raw.items())
    return raw


def _reduced(monomial: Monomial) -> Polynomial:
    """1[p]² = 1[p], |x|² = x², x²/x = x, x/x² = 1/x and x/x = 1[x ≠ 0]."""
    for place, factor in enumerate(monomial):
        partner = factor.args[0] if factor.op == "inv" else factor if factor.op in ("ind", "abs") else None
        rest = [*monomial[:place], *monomial[place + 1 :]]
        if partner in rest:
            rest.remove(partner)
            if factor.op == "inv":
                both = ONE if factor in rest or partner in rest else op("ind", ~eq(partner, 0))
            else:
                both = factor if factor.op == "ind" else factor.args[0] * factor.args[0]
            return _multiply({tuple(rest): Fraction(1)}, polynomial(both))
    return {monomial: Fraction(1)}


@lru_cache(maxsize=1 << 12)
def polynomial(term: Term) -> Polynomial:
    """The normal form of a number."""
    term = unfold(term)
    match term.op, term.args:
        case "num", _:
            return constant(term.value)
        case "add", args:
            return total(map(polynomial, args))
        case "mul", args:
            return product(map(polynomial, args))
        case "inv" | "abs", (inner,):
            return _multiplicative(term.op, polynomial(inner))
        case "pow", (base, exponent):
            return _power(normal(base), normal(exponent))
        case "ind", (condition,):
            return _indicator(normal(condition))
        case "ite", (condition, then, otherwise):
            return polynomial(otherwise + op("ind", condition) * (then - otherwise))
        case "sum" | "expect", (domain, _):
            if unfold(tidy := op(term.op, normal(domain), on_domain(term))).op != term.op:
                return polynomial(unfold(tidy))
            return _cancelled(sums.integrate(tidy, polynomial))
        case "derivative", _:
            return polynomial(calculus.derivative(term, normal))
    result = _structure(term)
    if result.op != term.op or result.op == "apply" and result.args[0] is not normal(term.args[0]):
        return polynomial(result)
    if result.args and all(arg.op == "num" for arg in result.args):
        return _at_numerals(result, *(arg.value for arg in result.args))
    return atom(result)


def _at_numerals(term: Term, x: Fraction, y: Fraction = Fraction(0)) -> Polynomial:
    small = x.denominator == y.denominator == 1 and 0 <= x <= 3000
    match term.op:
        case "floor":
            return constant(floor(x))
        case "exp" if x == 0:
            return constant(1)
        case "log" if x == 1:
            return constant(0)
        case "factorial" if small:
            return constant(factorial(int(x)))
        case "binom" if small:
            return constant(comb(int(x), int(y)) if 0 <= y <= x else 0)
    return atom(term)


def _indicator(formula: Term) -> Polynomial:
    if formula.op == "not":
        return total((constant(1), scaled(_indicator(formula.args[0]), -1)))
    if formula.op == "and":
        return product(map(_indicator, formula.args))
    return constant(formula is TRUE) if formula in (TRUE, FALSE) else atom(op("ind", formula))


def _multiplicative(name: str, p: Polynomial) -> Polynomial:
    """1/p or |p|, which both pass through products."""
    if not p:
        return p
    factor = content(p, signed=True)
    if len(p) > 1:
        rest = atom(op(name, as_term(scaled(p, 1 / factor))))
    else:
        rest = product(_of_atom(name, part) for part in next(iter(p)))
    return scaled(rest, 1 / factor if name == "inv" else abs(factor))


def _of_atom(name: str, part: Term) -> Polynomial:
    if part.op == "ind" or name == part.op == "abs":
        return atom(part)
    return polynomial(part.args[0]) if name == part.op else atom(op(name, part))


def _power(base: Term, exponent: Term) -> Polynomial:
    if base is ONE:
        return constant(1)
    count, root = exponent.value.numerator, exponent.value.denominator
    if exponent.op == "num" and base.op == "num" and base.value and root == 1:
        if abs(count) * (bits(base.value) - 1) <= MOST_BITS:
            return constant(base.value**count)
    elif exponent.op == "num" and abs(count) <= HIGHEST_POWER:
        unit = base if root == 1 or base is ZERO else make("pow", (base, num(Fraction(1, root))))
        p = polynomial(unit) if unit is base else atom(unit)
        return product([p if count > 0 else _multiplicative("inv", p)] * abs(count))
    return atom(base**exponent)
