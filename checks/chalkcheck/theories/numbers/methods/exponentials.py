"""exp, log and powers. The solver sees each as an unknown number, and gets instances of their laws.

Taking logarithms keeps the problem nearly linear, so that comes first; multiplying out exponentials comes second.
"""

from fractions import Fraction
from itertools import combinations

from ....kernel import normal, polynomial
from ....kernel.polynomial import Polynomial, as_term, content, monomial_term, value_of
from ....prover.pool import Pool, parts_of
from ....terms import ONE, REAL, ZERO, Term, le, lt, op, subterms
from ...sums.methods.networks import INTEGRALS
from .arithmetic import is_root
from .factoring import factor, primes

MOST_COMPARED = 9


def exp(value: Term) -> Term:
    return normal(op("exp", value))


def log(value: Term) -> Term:
    return normal(op("log", value))


def _transcendental(term: Term) -> bool:
    return term.op == "exp" or term.op == "pow" and not is_root(term)


def laws(pool: Pool) -> None:
    if not any(term.op == "log" or _transcendental(term) for term in pool.terms):
        return
    _attend_to_kin(pool)
    _powers(pool)
    _logarithms_of_comparisons(pool)
    while logs := pool.new("expand", "log"):
        for term in logs:
            _expand_log(pool, term.args[0])
    for term in pool.new("inverse of log", "exp"):
        if term.args[0].op == "log":
            pool.use("exp_of_log", term.args[0].args[0], quiet=True)
    stated = {part for literal, _ in pool.literals for part in parts_of(literal)}
    for name, start in (("exp", ZERO), ("log", ONE)):
        # A logarithm that was taken only in order to be split says nothing that its pieces do not.
        terms = [term for term in pool.each(name) if pool.level > 1 or term in stated or not _splits(term)]
        for term in terms:
            if term.variables and pool.first("tangent", term):
                pool.use(f"{name}_tangent", term.args[0], quiet=True)
        for left, right in combinations([start, *(term.args[0] for term in terms)][:MOST_COMPARED], 2):
            if (left.variables or right.variables) and pool.first(name, left, right):
                pool.use(f"{name}_increasing", left, right, quiet=True)


def _attend_to_kin(pool: Pool) -> None:
    """A fact with logarithms or exponentials in the goal's own symbols is likely to be the goal turned around."""
    for fact in pool.facts if pool.first("kin") else ():
        formula = normal(fact.conclusion)
        is_kin = formula.op != "forall" and formula.variables <= pool.goal.variables
        if is_kin and any(part.op in ("log", "exp") and part.variables for part in parts_of(formula)):
            pool.attend(fact.conclusion)


def _splits(term: Term) -> bool:
    return term.op == "log" and term.args[0].op in ("mul", "inv", "exp", "pow")


def _is_nonnegative(pool: Pool, base: Term) -> bool:
    has_totals = any(part.op in INTEGRALS for part in parts_of(base))
    return pool.proves(le(0, base)) if has_totals else pool.nonnegative(base)


def _powers(pool: Pool) -> None:
    powers = [term for term in pool.each("pow") if not is_root(term)]
    for power in powers:
        base, exponent = power.args
        if pool.first("power", power):
            if _is_nonnegative(pool, base):
                pool.use("log_of_power", base, exponent)
                if base.op == "add":
                    pool.use("bernoulli_inequality", base, exponent, quiet=True)
            pool.use("power_integer", base, exponent, quiet=True)
            pool.use("power_zeroth", base, exponent, quiet=True)
            if not pool.positive(base):
                pool.use("power_of_zero", base, exponent, quiet=True)
        for other in powers:
            if other.args[1] is exponent and other is not power and pool.first("bases", power, other):
                pool.use("power_increasing", base, other.args[0], exponent, quiet=True)
            is_kin = other.args[0] is base or pool.level > 1 and other.args[0].variables == base.variables
            gap = value_of(polynomial(exponent - other.args[1])) if is_kin else None
            if gap and gap.denominator == 1 and 0 < gap <= 3 and pool.first("step", power, other):
                for step in range(int(gap)):
                    pool.use("power_step", base, other.args[1] + step, quiet=other.args[0] is base)


def _logarithms_of_comparisons(pool: Pool) -> None:
    """a ≤ b, with an exponential as a factor of one side, is log a ≤ log b."""
    for gap in comparisons(pool, "logarithm"):
        p = polynomial(gap)
        for atom in dict.fromkeys(atom for monomial in p for atom in monomial):
            inner = atom.args[0] if atom.op == "inv" else atom
            if _transcendental(inner) and (inner.op == "exp" or _is_nonnegative(pool, inner.args[0])):
                left = as_term({monomial: size for monomial, size in p.items() if atom in monomial})
                right = normal(left - gap)
                if len(polynomial(right)) == 1 or right is not ZERO and not any(map(_transcendental, parts_of(right))):
                    flip = factor(left)[0] < 0 if len(polynomial(left)) == 1 else pool.nonnegative(-left)
                    pool.use("log_increasing", *((-left, -right) if flip else (left, right)))


def comparisons(pool: Pool, job: str) -> list[Term]:
    """What the goal and the facts in focus compare with 0."""
    compared = (literal for literal, _ in pool.literals if literal.op in ("le", "eq"))
    return [formula.args[0] for formula in compared if formula.args[0].type is REAL and pool.first(job, formula)]


def _expand_log(pool: Pool, argument: Term) -> None:
    """The logarithm of a product, as the sum of those of its positive factors."""
    if argument.op == "exp":
        pool.use("log_of_exp", argument.args[0])
        return
    if argument.op == "pow":
        pool.use("log_of_power", *argument.args)
        return
    if argument.op == "factorial" and (before := normal(op("factorial", argument.args[0] - 1))) in pool.terms:
        pool.use("log_of_product", argument.args[0], before, quiet=True)
        pool.use("log_increasing", argument.args[0] * before, argument, quiet=True)
        return
    size, factors = factor(argument)
    pieces = primes(abs(size)) if size else []
    for piece, power in factors:
        is_plain = piece.op in ("exp", "pow", "abs") or len(factors) == 1 and abs(size) == 1 and power == 1
        if piece.op == "sum" and (pool.level > 1 or all(part.op != "expect" for part in subterms(piece))):
            pool.proves(lt(0, piece))
        if is_plain or pool.nonnegative(piece):
            pieces.append((piece, power))
        else:
            pieces.append((-piece if pool.nonnegative(-piece) else piece if power % 2 else op("abs", piece), power))
    if len(pieces) == 1 and pieces[0][1] == 1:
        return
    whole = ONE
    for piece, power in pieces:
        pool.use("log_of_power", piece, power, quiet=True)
        pool.use("log_of_product", whole, piece**power, quiet=True)
        pool.mention(log(piece))
        whole = whole * piece**power
    if pieces and normal(whole) is not argument:
        pool.use("log_increasing", whole, argument, quiet=True)


def expansions(pool: Pool) -> None:
    """Each exponential as a product of powers of a few, and each comparison of logarithms raised to the power e."""
    for power in pool.new("as exp", "pow"):
        if not is_root(power) and _is_nonnegative(pool, power.args[0]):
            pool.use("power_by_exp", *power.args)
            pool.use("bernoulli_inequality", *power.args, quiet=True)
        elif not is_root(power):
            _split_power(pool, *power.args)
    for gap in comparisons(pool, "exponentiate"):
        p = polynomial(gap)
        logs: Polynomial = {m: size for m, size in p.items() if len(m) == 1 and m[0].op == "log"}
        if logs and all(m in logs or all(atom.op != "log" for atom in m) for m in p):
            pool.use("exp_increasing", gap / content(logs, signed=False), 0)
    exponents = [term.args[0] for term in pool.each("exp")]
    units = _units(exponents)
    for exponent in exponents:
        _expand_exp(pool, exponent, units)
    for term in pool.new("inverse", "log"):
        if term in units:
            pool.use("exp_of_log", term.args[0], quiet=True)
            _expand_exp(pool, term, units)
        if term.variables:
            pool.use("log_tangent", ONE / term.args[0], quiet=True)
            pool.use("log_of_power", term.args[0], -1, quiet=True)


def _units(exponents: list[Term]) -> dict[Term, Fraction]:
    """For each monomial, the largest step that all its coefficients are multiples of; a logarithm's divides 1."""
    units: dict[Term, Fraction] = {}
    for exponent in exponents:
        for monomial, size in polynomial(exponent).items():
            term = monomial_term(monomial)
            earlier = units.get(term, Fraction(1) if term.op == "log" else size)
            units[term] = content({(): earlier, (term,): size}, signed=False)
    return units


def _split_power(pool: Pool, base: Term, exponent: Term) -> None:
    """Laws for a base that may be negative: (xy)ⁿ = xⁿyⁿ, and an even power is a square."""
    if base.op == "mul":
        pool.use("power_of_product", base.args[0], op("mul", *base.args[1:]), exponent)
    pool.use("power_size", base, exponent)
    if all(size % 2 == 0 for size in polynomial(exponent).values()):
        pool.use("power_of_sum", base, exponent / 2, exponent / 2, quiet=True)


def _expand_exp(pool: Pool, exponent: Term, units: dict[Term, Fraction]) -> None:
    p = polynomial(exponent := normal(exponent))
    if not p or not pool.first("expand exp", exponent, *(units.get(monomial_term(m)) for m in p)):
        return
    (monomial, size), *others = p.items()
    unit = units[monomial_term(monomial)]
    if others:
        parts = [as_term({monomial: size}), as_term(dict(others))]
    elif size == unit or abs(size / unit) > 8:
        pool.use("exp_positive", exponent, quiet=True)
        return
    else:
        parts = (
            [exponent, -exponent]
            if size < 0
            else [monomial_term(monomial) * unit, monomial_term(monomial) * (size - unit)]
        )
    pool.use("exp_of_sum", *parts, quiet=True)
    for part in parts:
        _expand_exp(pool, part, units)
