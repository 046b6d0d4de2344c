"""Events that speak of many things at once: "for all", "for some", a maximum, a count that is zero."""

from collections.abc import Iterator
from functools import partial

from ....kernel import Theorem, assume, axiom, discharge, generalise, instantiate, normal, polynomial
from ....kernel.sums import BoundIndex
from ....prover.pool import Pool, parts_of
from ....prover.quantifiers import witness
from ....prover.rules import leaves
from ....terms import ONE, TRUE, ZERO, Term, beta, eq, exists, forall, lam, le, op, substitute, var
from ...sums.methods.networks import conjecture_lift, lift, rewrite_proving
from ...sums.methods.products import wherever
from .integrands import domain_of, expectations


def counts(pool: Pool) -> None:
    """A sum of non-negative terms is 0 if all of them are. Of cases that exclude each other, at most one is counted."""
    for term in [term for term in pool.written if term.op == "ind" and pool.first("count", term)]:
        for test, count in _counts(term.args[0]):
            pool.conjecture(eq(test, _nothing(count)), partial(_none_counted, pool, test, count))
    for count in pool.each("sum") if normal(pool.goal).op == "eq" else ():
        if count.args[1].args[0].op == "ind" and (nothing := _nothing(count)) in pool.terms and nothing.op == "forall":
            pool.conjecture(eq(eq(count, 0), nothing), partial(_none_counted, pool, eq(count, 0), count))
            pool.conjecture(nothing | eq(count, 1), partial(_one_counted, pool, count))


def _one_counted(pool: Pool, count: Term) -> Theorem | None:
    (domain, f), nothing = count.args, _nothing(count)
    binder, point = BoundIndex("sum", domain, pool.search.fresh(domain.type.args[0])), witness(nothing)
    name = pool.search.fresh(point.type)
    given = domain(name) & beta(f, name).args[0]
    body = op("ind", eq(binder.index, name)) - beta(f, binder.index)
    alone = lift(pool, [binder], body, zero=True, extra=[assume(given)])
    once = alone and pool.search.solve(eq(count, 1), [alone, assume(given), pool.prove(op("finite", domain))])
    always = once and instantiate(generalise(discharge(once, given), name), point)
    return always and pool.search.solve(nothing | eq(count, 1), [always, axiom("counterexample", nothing.args[1])])


def quantified(pool: Pool) -> None:
    """An event about a maximum, or about a count that is 0, is one about each term."""
    for binder, body, rest in expectations(pool, "quantified"):
        if same := body.op == "ind" and (_of_maximum(body.args[0], binder) or _of_count(pool, body.args[0], binder)):
            written = op("ind", same[0]) - op("ind", same[1])
            proof = partial(lift, binders=[binder], body=written, zero=True, level=2)
            rewrite_proving(pool, rest, binder.around(body), binder.around(op("ind", same[1])), proof)


def _counts(condition: Term) -> Iterator[tuple[Term, Term]]:
    """The tests in a condition, as written, that ask whether a sum is 0; each with the sum."""
    for test, _ in leaves(condition):
        if test.op in ("le", "eq") and test.args[1] is ZERO:
            count = next((part for part in reversed(parts_of(test)) if part.op == "sum"), None)
            if count and normal(substitute(test.args[0], {count: ZERO})) is ZERO:
                yield test, count


def _nothing(count: Term) -> Term:
    summand = beta(count.args[1], index := var("#each", count.args[0].type.args[0]))
    return normal(forall(index, ~summand.args[0] if summand.op == "ind" else eq(summand, 0), count.args[0]))


def _none_counted(pool: Pool, test: Term, count: Term) -> Theorem | None:
    (domain, f), nothing = count.args, _nothing(count)
    if nothing.op != "forall":
        return None
    index = pool.search.fresh(domain.type.args[0])
    single = axiom("sum_exceeds_term", domain, f, witness(nothing))
    scale = substitute(test.args[0], {count: ONE})
    everywhere = single.conclusion.args[0].args[-1]
    signs = pool.prove(op("and", op("finite", domain), everywhere, op("lt", 0, scale)))
    lemmas = [
        discharge(instantiate(assume(everywhere), witness(nothing)), everywhere),
        *(single, axiom("sum_nonnegative", domain, f), axiom("counterexample", nothing.args[1])),
        *(axiom("sign_of_product", count, scale), wherever(pool, nothing, domain, index, eq(0, beta(f, index)))),
    ]
    return signs and pool.search.solve(eq(test, nothing), [signs, *lemmas])


def _of_maximum(condition: Term, binder: BoundIndex) -> tuple[Term, Term] | None:
    """The condition, and the same as a claim about each term."""
    gap = condition.args[0] if condition.op == "le" else ZERO
    extremes = (atom for monomial in polynomial(gap) for atom in monomial if atom.op in ("sup", "abs"))
    extreme = next((atom for atom in extremes if binder.index in atom.variables), None)
    if not extreme or not (slope := polynomial(gap).get((extreme,))):
        return None
    rest = normal(gap - extreme * slope)
    if extreme.op == "sup":
        domain, f = extreme.args
        index = var("#each", domain.type.args[0])
        return condition, (forall if slope > 0 else exists)(index, le(beta(f, index) * slope + rest, 0), domain)
    if binder.index not in rest.variables:
        return None
    both = (le(extreme.args[0] * (slope * sign) + rest, 0) for sign in (1, -1))  # max(a, b) is (a + b + |a - b|)/2
    return condition, op("and" if slope > 0 else "or", *both)


def _of_count(pool: Pool, condition: Term, binder: BoundIndex) -> tuple[Term, Term] | None:
    """The normal form hides a sum's terms, so the condition is looked up as the text has it."""
    means = (term for term in pool.written if term.op == "expect" and normal(term.args[0]) is binder.domain)
    events = (beta(term.args[1], binder.index).args[0] for term in means if term.args[1].args[0].op == "ind")
    found = ((test, _nothing(count)) for event in events for test, count in _counts(event) if normal(test) is condition)
    return next(found, None)


def union_bound(pool: Pool) -> None:
    """Where a claim about all members fails, it fails for at least one."""
    for binder, body, rest in expectations(pool, "union"):
        if body.op == "ind" and body.args[0].op == "forall" and not rest.factors and normal(pool.goal).op != "eq":
            index = var("#each", body.args[0].args[0].type.args[0])
            claim = normal(beta(body.args[0].args[1], index))
            if domain := domain_of(claim, index, binder.index):
                inside = {leaf: TRUE for leaf, _ in leaves(normal(domain(index)))}
                failures = op("sum", domain, lam(index, op("ind", ~substitute(claim, inside))))
                conjecture_lift(pool, [*rest.binders, binder], failures + body - ONE)
