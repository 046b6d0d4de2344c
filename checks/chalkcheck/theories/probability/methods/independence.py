"""Factoring expectations by independence."""

from collections.abc import Iterator
from functools import partial

from ....kernel import Theorem, axiom, generalise, normal, polynomial
from ....kernel.polynomial import as_term
from ....kernel.sums import BoundIndex
from ....prover.pool import Pool
from ....terms import Term, eq, lam, op, substitute, var
from ...sums.methods.networks import Network, lift, rewrite_proving
from ...sums.methods.products import as_product, factor_at
from .integrands import expectations, in_terms_of, occurrences, stated


def independence(pool: Pool) -> None:
    for binder, body, rest in expectations(pool, "independence"):
        if binder.domain.op == "power":
            lemma = axiom("draws_independent", *binder.domain.args)
            _family(pool, binder, body, rest, lemma.conclusion.args[1], [lemma])
        for formula, unknowns in stated(pool, "independent", "independent_family"):
            if formula.args[0] is not binder.domain:
                continue
            if not unknowns:
                (_two if formula.op == "independent" else _family)(pool, binder, body, rest, formula, [])
            elif len(unknowns) == 2 and formula.op == "independent":  # pairwise independence
                members = occurrences(body, formula.args[1](binder.index), unknowns)
                if len(members) == 2:
                    i, j = (next(iter(member.values())) for member in members)
                    pair = substitute(formula, dict(zip(unknowns, (i, j), strict=True)))
                    _two(pool, binder, body, rest, pair, [], (i, j))


def _factors(body: Term) -> Iterator[Term]:
    """The factors of a product in normal form; the exponential of a sum counts as a product."""
    for factor in body.args if body.op == "mul" else (body,):
        if factor.op == "exp":
            yield from (op("exp", as_term({monomial: size})) for monomial, size in polynomial(factor.args[0]).items())
        else:
            yield factor


def _two(
    pool: Pool,
    binder: BoundIndex,
    body: Term,
    rest: Network,
    formula: Term,
    reasons: list[Theorem],
    indices: tuple[Term, Term] | None = None,
) -> None:
    """E[f(X) g(Y)] = E f(X) · E g(Y); for two members of a family, unless they are the same."""
    law, first, second = formula.args
    point, factors = binder.index, list(_factors(normal(body)))
    own = [f for f in factors if in_terms_of(f, point, first(point)) and point in f.variables]
    left, right = op("mul", 1, *own), op("mul", 1, *(f for f in factors if f not in own))
    f, g = in_terms_of(left, point, first(point)), in_terms_of(right, point, second(point))
    if f and g and own and point in right.variables:
        old, new = binder.around(body), binder.around(left) * binder.around(right)
        if indices and indices[0].op == "var":
            new = new + op("ind", eq(*indices)) * substitute(old - new, {indices[0]: indices[1]})
            same = lam(indices[0], eq(old, new))
            reasons = [*reasons, axiom("equals_for_equals", same, indices[1], indices[0])]
        lemmas = [*reasons, axiom("independent_product", law, first, second, f, g)]
        proof = partial(_factored, binder=binder, gap=body - left * right, equation=eq(old, new), lemmas=lemmas)
        rewrite_proving(pool, rest, old, new, proof)


def _factored(pool: Pool, binder: BoundIndex, gap: Term, equation: Term, lemmas: list[Theorem]) -> Theorem | None:
    agree = lift(pool, [binder], gap, zero=True, level=2)
    return agree and pool.prove(equation, [*lemmas, agree])


def _family(pool: Pool, binder: BoundIndex, body: Term, rest: Network, formula: Term, reasons: list[Theorem]) -> None:
    law, indices, family = formula.args
    point, index = binder.index, var("#u", indices.type.args[0])
    members = [binding[index] for binding in occurrences(body, family(index, point), [index])]
    if len(members) == 2:
        pair = axiom("independent_pair", law, indices, family, *members)
        ordered = sorted(members, key=lambda member: member.op != "var")
        _two(pool, binder, body, rest, pair.conclusion.args[1], [*reasons, pair], (ordered[0], ordered[1]))
    elif not members:
        each = factor_at(body, indices, index := var("#member", index.type))
        if each and (outer := in_terms_of(each, point, family(index, point))):
            reasons = [*reasons, axiom("independent_family_product", law, indices, family, lam(index, outer))]
            whole, split = op("prod", indices, lam(index, each)), op("prod", indices, lam(index, binder.around(each)))
            if law.op == "power" and index not in outer.variables:
                mean = op("expect", law.args[0], outer)
                reasons.append(generalise(axiom("draws_have_law", *law.args, index, outer), index))
                reasons.append(axiom("prod_congruent", indices, split.args[1], lam(index, mean)))
                reasons.append(axiom("prod_constant", indices, mean))
                split = mean ** law.args[1]
            proof = partial(_multiplied, binder=binder, body=body, whole=whole, split=split, lemmas=reasons)
            rewrite_proving(pool, rest, binder.around(body), split, proof)


def _multiplied(
    pool: Pool, binder: BoundIndex, body: Term, whole: Term, split: Term, lemmas: list[Theorem]
) -> Theorem | None:
    same = as_product(pool, body, whole)
    agree = same and lift(pool, [binder], body - whole, zero=True, extra=[same])
    guards = [pool.prove(lemma.conclusion.args[0], lemmas) for lemma in lemmas if lemma.detail == "prod_congruent"]
    known = [theorem for theorem in (*lemmas, *guards) if theorem]
    return agree and pool.prove(eq(binder.around(body), split), [*known, agree], level=0)
