"""max, min, sup and inf: attained on a finite set, and otherwise the least upper bound."""

from collections.abc import Iterator, Sequence
from functools import partial, reduce
from typing import TYPE_CHECKING

from ....kernel import Theorem, assume, axiom, discharge, generalise, instantiate, normal, unfold
from ....prover.matching import match, solve_for
from ....prover.pool import Pool, parts_of
from ....prover.quantifiers import witness
from ....prover.rules import clauses
from ....terms import (
    MATRIX,
    REAL,
    ZERO,
    Term,
    beta,
    conjunction,
    conjuncts,
    eq,
    exists,
    forall,
    le,
    op,
    substitute,
    unnamed,
    var,
)
from ...calculus.methods.stationary import stationary_points
from ...sets.methods import some_member

if TYPE_CHECKING:
    from ....prover.search import Search

MOST_POINTS = 8


def attained(pool: Pool) -> None:
    for term in pool.new("sup", "sup"):
        member = some_member(pool, term.args[0])
        if pool.proves(op("finite", term.args[0])):
            lemma = axiom("finite_maximum", *term.args, member)
            pool.add(lemma, about=(best := conjunction(conjuncts(lemma.conclusion.args[1])[1:])))
            pool.attend(best)
        else:
            _least_upper_bound(pool, term, member)
    for term in pool.each("sup"):
        for point in _points(pool, term)[:MOST_POINTS]:
            if pool.first("below", term, point):
                lemma = axiom("finite_maximum", *term.args, point)
                pool.add(lemma, about=lemma.conclusion.args[1].args[0])


def same_optimisers(search: "Search", goal: Term, facts: Sequence[Theorem], level: int, _: object) -> Theorem | None:
    """Two objectives have the same best points if they rank each two points alike."""
    sides = [unnamed(side) for side in goal.args] if goal.op == "eq" and level else []
    if not sides or any(side.op not in ("argmin", "argmax") for side in sides):
        return None
    domain = sides[0].args[0]
    if normal(domain) is not normal(sides[1].args[0]):
        return None
    x, y = search.fresh(domain.type.args[0]), search.fresh(domain.type.args[0])
    first, second = (
        op("le" if side.op == "argmin" else "ge", *(beta(side.args[1], p) for p in (x, y))) for side in sides
    )
    inside = [assume(domain(x)), assume(domain(y))]
    ways: list[Theorem | None] = []
    for source, target, given, wanted in ((*sides, first, second), (*sides[::-1], second, first)):
        if not (ranked := search.prove(wanted, [*facts, *inside, assume(given)], level, [given])):
            return None
        best = assume(source(x))
        everywhere = search.solve(forall(y, given, domain), [best])
        each = everywhere and search.solve(
            wanted, [best, inside[1], instantiate(everywhere, y), _freed(ranked, given, domain(x))]
        )
        always = each and generalise(discharge(each, domain(y)), y)
        ways.append(always and (found := search.solve(target(x), [best, always])) and discharge(found, source(x)))
    alike = search.solve(eq(sides[0](x), sides[1](x)), ways)
    return alike and search.solve(goal, [generalise(alike, x), axiom("extensionality", *sides)])


def _freed(theorem: Theorem, *hypotheses: Term) -> Theorem:
    return reduce(discharge, hypotheses, theorem)


def _points(pool: Pool, term: Term) -> list[Term]:
    """Where the maximised function is evaluated in the text, and the other points that may lie in its domain."""
    domain, f = term.args
    unknown = var("#u", domain.type.args[0])
    value = normal(beta(f, unknown))
    laid = (match(value, other, [unknown], {}) for other in pool.terms if other.op == value.op != "var")
    points = [binding[unknown] for found in laid for binding in found if binding]
    own = {term.args[0], *term.variables}
    near = (point for point in pool.terms if point.type is unknown.type and point.op in ("var", "choose"))
    tested = (point for point in near if point not in own or normal(domain(point)) in pool.known)
    return list(dict.fromkeys([*points, *tested]))


def _least_upper_bound(pool: Pool, term: Term, member: Term) -> None:
    """The bounds tried are those that the goal wants or a fact gives, and those that define a written sup or inf."""
    domain, f = term.args
    bound, point, other = var("#bound"), var("#point", member.type), var("#other", member.type)
    bounds = [*_wanted_bounds(pool, term), *_stated_bounds(pool, term)]
    for existence, value in (
        (exists(bound, forall(point, le(f(point), bound), domain)), lambda found: found),
        (exists(bound, forall(point, le(f(point), -bound), domain)), lambda found: -found),
        (exists(point, forall(other, le(f(other), f(point)), domain), domain), f),
    ):
        denial = normal(~existence)
        if denial.op == "forall" and any(denial in parts_of(formula) for formula in pool.known):
            pool.mention(existence)
            bounds.append(value(witness(denial)))
    for best in stationary_points(normal(f(point)), point):
        claim = eq(term, f(best))
        pool.conjecture(claim, partial(_at_best, pool, claim, best))
    for limit in _wanted_bounds(pool, term)[:1] if point.type is MATRIX else ():  # a bound on vectors is proved apart
        pool.conjecture(le(term, limit), partial(_below, pool, axiom("supremum", domain, f, member, limit)))
    for limit in bounds:
        pool.use("supremum", domain, f, member, limit)


def _below(pool: Pool, lemma: Theorem) -> Theorem | None:
    (inside, bounded), (claim, _) = (part.args for part in lemma.conclusion.args)
    everywhere = pool.prove(bounded)
    return everywhere and pool.search.solve(claim, [lemma, everywhere, pool.prove(inside)], linear=True)


def _at_best(pool: Pool, claim: Term, best: Term) -> Theorem | None:
    term, value = claim.args
    lemma = axiom("supremum", *term.args, best, value)
    condition, conclusion = lemma.conclusion.args
    met = pool.prove(condition)
    below = met and pool.search.solve(conclusion.args[1], [lemma, met])
    return below and pool.search.solve(claim, [lemma, met, instantiate(below, best)])


def _wanted_bounds(pool: Pool, term: Term) -> list[Term]:
    """What the goal says of the supremum, and values that an optimal point in focus gives."""
    unknown, goal = var("#sup"), normal(pool.goal)
    literal = goal.args[0] if goal.op == "not" else goal
    is_comparison = literal.op in ("le", "eq") and literal.args[0].type is REAL
    bound = solve_for(substitute(literal.args[0], {term: unknown}), unknown, ZERO) if is_comparison else None
    domain, f = term.args
    near = [point for point in pool.terms if point.type is domain.type.args[0] and point.op == "var"]
    return [*([bound] if bound else []), *(beta(f, point) for point in near[:2] if point not in unfold(term).variables)]


def _stated_bounds(pool: Pool, term: Term) -> Iterator[Term]:
    """What the latest facts bound all the values by, where the bound speaks of the supremum itself."""
    domain, f = term.args
    for clause in (clause for fact in pool.facts[-6:] for clause in clauses(fact.conclusion)):
        if clause.body.op == "le" and [one.type for one in clause.unknowns] == [domain.type.args[0]]:
            small, large = clause.body.args
            bound = normal(beta(f, *clause.unknowns) + large - small)
            if bound.variables.isdisjoint(clause.unknowns) and term in parts_of(bound):
                yield bound
