"""Products over a set: as exponentials of sums, as indicators, and compared factor by factor."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import islice

from ....kernel import Theorem, assume, axiom, discharge, generalise, instantiate, normal, polynomial
from ....prover.pool import Pool, parts_of
from ....prover.quantifiers import candidates, fillers, witness
from ....prover.rules import leaves
from ....terms import ONE, TRUE, Term, beta, eq, lam, le, op, substitute, var
from ...numbers.methods.logarithms import expansion, logarithm
from .networks import cancelled, size_of


def factor_at(term: Term, domain: Term, index: Term) -> Term | None:
    """The factor at an index, where the term is a product, a power, a ∀ or the exponential of a sum over the domain."""
    size = size_of(domain)
    if term.op == "prod":
        return beta(term.args[1], index) if term.args[0] is normal(domain) else None
    if term.op == "pow":
        share = cancelled(term.args[1] / size)
        return term.args[0] ** share if share.variables.isdisjoint(size.variables) else None
    if term.op == "ind" and term.args[0].op == "forall" and term.args[0].args[0].type is domain.type:
        inside = {leaf: TRUE for leaf, _ in leaves(normal(domain(index)))}
        return op("ind", normal(substitute(normal(beta(term.args[0].args[1], index)), inside)))
    if term.op != "exp":
        return None
    parts = []
    for monomial, coefficient in polynomial(term.args[0]).items():
        factors = list(monomial)
        if own := next((atom for atom in monomial if atom.op == "sum" and atom.args[0] is normal(domain)), None):
            factors[factors.index(own)] = beta(own.args[1], index)
        elif normal(size) in factors:
            factors.remove(normal(size))
        else:
            factors.append(ONE / size)
        parts.append(op("mul", coefficient, *factors))
    return op("exp", op("add", *parts))


def as_product(pool: Pool, term: Term, whole: Term) -> Theorem | None:
    """⊢ term = whole, where `whole` is the product of the factors that `factor_at` finds."""
    domain, f = whole.args
    index = pool.search.fresh(domain.type.args[0])
    lemmas: list[Theorem | None] = []
    if term.op == "ind":
        claim = term.args[0]
        lemmas += [wherever(pool, claim, domain, index, eq(beta(f, index), 1)), axiom("counterexample", claim.args[1])]
        lemmas += [axiom("prod_congruent", domain, f, lam(index, ONE)), axiom("prod_constant", domain, ONE)]
        lemmas.append(axiom("prod_zero", domain, f, witness(claim)))
    elif term.op == "exp":
        exponent = lam(index, beta(f, index).args[0])
        lemmas.append(axiom("prod_of_exp", domain, exponent))
        lemmas.append(pool.prove(eq(term.args[0], op("sum", domain, exponent))))
    elif term.op == "pow":
        lemmas.append(axiom("prod_constant", domain, beta(f, index)))
        lemmas.append(pool.prove(eq(term, beta(f, index) ** size_of(domain))))
    return pool.prove(eq(term, whole), [lemma for lemma in lemmas if lemma], level=0)


def wherever(pool: Pool, quantifier: Term, domain: Term, index: Term, claim: Term) -> Theorem | None:
    """⊢ quantifier → ∀ index ∈ domain. claim, where the claim is the quantifier's instance in other words."""
    each = pool.search.solve(op("implies", domain(index), claim), [instantiate(assume(quantifier), index)])
    return each and discharge(generalise(each, index), quantifier)


def laws(pool: Pool) -> None:
    for term in pool.each("prod"):
        domain, f = term.args
        index = var("#factor", domain.type.args[0])
        body = normal(beta(f, index))
        needs_logarithm = normal(op("log", term)) in pool.terms or (normal(le(term, 0)), True) in pool.literals
        if index in body.variables and body.op != "exp" and needs_logarithm:
            claim = eq(term, op("exp", logarithm(term))) & eq(op("log", term), logarithm(term))
            pool.conjecture(claim, partial(_by_logarithms, pool, claim, term))
        if index not in body.variables:
            power = op("exp", body.args[0] * size_of(domain)) if body.op == "exp" else body ** size_of(domain)
            pool.conjecture(eq(term, power), partial(as_product, pool, power, op("prod", domain, lam(index, body))))
        elif body.op == "exp":
            if pool.first("exp", term):
                pool.use("prod_of_exp", domain, lam(index, body.args[0]))
        elif any(part.op == "ind" for part in (body, *body.args)):
            if pool.first("indicators", term):
                pool.use("prod_congruent", domain, f, lam(index, ONE))
                pool.use("prod_constant", domain, ONE, quiet=True)
            for point in candidates(pool, index, normal(op("le", 0, body) & domain(index)), fillers(pool))[:4]:
                if pool.first("zero", term, point):
                    pool.use("prod_zero", domain, f, point)
        elif normal(op("log", term)) not in parts_of(normal(pool.goal)):
            _constant_factors(pool, domain, index, body)
            _compare(pool, term, domain, f)
    for term in pool.each("pow"):
        if term.args[0].op == "expect" and term.args[1].op != "num":  # of independent draws
            _compare(pool, term, op("range", 1, term.args[1]), lam(var("#factor"), term.args[0]))


def _constant_factors(pool: Pool, domain: Term, index: Term, body: Term) -> None:
    """What does not depend on the index leaves the product as a power."""
    fixed = [factor for factor in body.args if index not in factor.variables] if body.op == "mul" else []
    if fixed and pool.first("constant factors", domain, body):
        moving = op("mul", *(factor for factor in body.args if factor not in fixed))
        pool.use("prod_of_products", domain, lam(index, op("mul", *fixed)), lam(index, moving))


def _by_logarithms(pool: Pool, claim: Term, product: Term) -> Theorem | None:
    known = expansion(pool.search, product, pool.facts)
    return known and pool.search.solve(claim, [known, axiom("exp_of_log", product)])


def _compare(pool: Pool, product: Term, domain: Term, f: Term) -> None:
    """Against all else in focus that is a product over the same set."""
    if not any(part.op in ("prod", "expect") for part in parts_of(normal(pool.goal))):
        return
    index = var("#factor", domain.type.args[0])
    if product.op == "prod" and pool.first("sign", product):
        pool.conjecture(le(0, product), partial(_by_factors, pool, "prod_monotone", le(0, product), domain, f, f))
    for other, factor in islice(_rivals(pool, product, domain, index), 4):
        if pool.first("compare", product, other):
            g = lam(index, factor)
            for name, claim, small, large in (
                ("prod_congruent", eq(product, other), f, g),
                ("prod_monotone", le(product, other), f, g),
                ("prod_monotone", le(other, product), g, f),
            ):
                pool.conjecture(claim, partial(_by_factors, pool, name, claim, domain, small, large))


def _rivals(pool: Pool, product: Term, domain: Term, index: Term) -> Iterator[tuple[Term, Term]]:
    stated = dict.fromkeys(part for literal, _ in pool.literals for part in parts_of(literal))
    for other in (*pool.each("prod"), *(part for part in stated if part.op in ("pow", "exp"))):
        is_related = other.op != "exp" or not domain.variables.isdisjoint(other.variables)
        if other is not product and is_related and (factor := factor_at(other, domain, index)):
            yield other, factor
    if pool.level > 1:
        yield ONE ** size_of(domain), ONE


def _by_factors(pool: Pool, name: str, claim: Term, domain: Term, f: Term, g: Term) -> Theorem | None:
    lemma = axiom(name, domain, f, g)
    condition, conclusion = lemma.conclusion.args
    each = pool.prove(condition, level=min(pool.level, 2))
    whole = each and pool.search.solve(conclusion, [lemma, each])
    if not whole or f is g:
        return whole
    sides = [
        as_product(pool, side, op("prod", domain, factor)) for side, factor in zip(claim.args, (f, g), strict=True)
    ]
    return pool.search.solve(claim, [whole, *sides])


def factor_by_factor(pool: Pool) -> Theorem | None:
    """The goal, if it compares two products over one set, as their factors do."""
    goal = normal(pool.goal)
    sides = sorted(polynomial(goal.args[0]).items(), key=lambda side: -side[1]) if goal.op == "le" else []
    if [size for _, size in sides] != [Fraction(1), Fraction(-1)] or any(len(m) != 1 for m, _ in sides):
        return None
    small, large = (monomial[0] for monomial, _ in sides)
    if small.op != "prod" or large.op != "prod" or small.args[0] is not large.args[0]:
        return None
    lemma = axiom("prod_monotone", *small.args, large.args[1])
    each = pool.prove(lemma.conclusion.args[0], level=2)
    return each and pool.search.solve(pool.goal, [lemma, each])


def splittings(pool: Pool) -> None:
    """A product of products is one product."""
    products = pool.each("prod")
    for term in products:
        domain, f = term.args
        for other in products[:4]:
            if other.args[0] is domain and term.key <= other.key and pool.first("pair", term, other):
                pool.use("prod_of_products", domain, f, other.args[1], quiet=True)
