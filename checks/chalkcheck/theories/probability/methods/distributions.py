"""Expectations under distributions that are known: by name, by equality with another, or value by value."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache, partial
from itertools import islice
from math import prod

from ....kernel import Theorem, axiom, normal, polynomial, unfold
from ....kernel.sums import BoundIndex
from ....prover.matching import solve_for, spine
from ....prover.pool import Pool, parts_of
from ....prover.rules import Rule, leaves, rules_of
from ....terms import ONE, REAL, ZERO, Term, beta, eq, lam, num, op, substitute, subterms, var
from ...sums.methods.networks import Network, lift, linear_in, rewrite, rewrite_by, rewrite_proving
from .integrands import domain_of, expectations, in_terms_of, occurrences, stated
from .null_sets import vanishing

MOST_VALUES = 16
MOST_ALIKE = 4  # a short family is written out, with an equation for each pair


def laws(pool: Pool) -> None:
    _as_counts(pool)
    for binder, body, rest in expectations(pool, "law"):
        law, point = binder.domain, binder.index
        if law.op in ("uniform", "bernoulli"):
            rewrite_by(pool, rest, axiom(law.op, law.args[0], lam(point, body)))
        elif law.op == "law":
            rewrite_by(pool, rest, axiom("expect_of_law", *law.args, lam(point, body)))
        elif law.op == "power":
            for draw in occurrences(body, point(index := var("#u")), [index])[:1]:
                if outer := in_terms_of(body, point, point(draw[index])):
                    rewrite_by(pool, rest, axiom("draws_have_law", *law.args, draw[index], outer))
        equations = ((pair, unknowns) for e, unknowns in stated(pool, "eq") for pair in (e.args, e.args[::-1]))
        alike = (
            ((own.args[1], other), unknowns)
            for (own, other), unknowns in equations
            if own.op == "law" and own.args[0] is law and occurrences(body, own.args[1](point), unknowns)
        )
        for given, unknowns in islice(alike, MOST_ALIKE):
            _same_law(pool, binder, body, rest, given, unknowns)


def _as_counts(pool: Pool) -> None:
    """A goal that compares uniform means with sums is a goal about sums."""
    goal = unfold(pool.goal)
    means = [part for part in parts_of(goal) if part.op == "expect" and part.args[0].op == "uniform"]
    if means and any(part.op == "sum" for part in parts_of(goal)) and pool.first("as counts"):
        sets = {mean: mean.args[0].args[0] for mean in means}
        counts = {mean: op("sum", points, mean.args[1]) / op("card", points) for mean, points in sets.items()}
        for mean, points in sets.items():
            rewrite_by(pool, Network((), ()), axiom("uniform", points, mean.args[1]))
        restated = substitute(goal, counts)
        pool.conjecture(restated, partial(pool.prove, restated, level=pool.level), quiet=True)


def _same_law(
    pool: Pool, binder: BoundIndex, body: Term, rest: Network, given: tuple[Term, Term], unknowns: Sequence[Term]
) -> None:
    """E h(X) is the mean of h under X's law. Of a family with one law, the first member stands for all."""
    pattern, law = given
    for binding in occurrences(body, pattern(binder.index), unknowns)[:1]:
        if all(unknown.type is REAL or unknown in binding for unknown in unknowns):
            variable, target = (
                substitute(pattern, binding),
                substitute(law, {**dict.fromkeys(unknowns, ONE), **binding}),
            )
            own = op("law", binder.domain, variable)
            outer = in_terms_of(body, binder.index, variable(binder.index))
            if outer and normal(own) is not normal(target):
                # The second lemma is a tautology, which brings the equation between the laws into focus.
                same = axiom("equals_for_equals", lam(hole := var("#law", own.type), eq(hole, own)), own, target)
                lemmas = [axiom("expect_of_law", binder.domain, variable, outer), same]
                rewrite(pool, rest, binder.around(body), op("expect", target, outer), lemmas)


@lru_cache(maxsize=1 << 10)
def _values(formula: Term) -> dict[Term, set[Fraction]]:
    """For each function symbol, the numerals that the formula equates it with."""
    found = defaultdict(set)
    for part in subterms(formula):
        if part.op == "eq" and part.args[0].type is REAL:
            p = polynomial(part.args[0])
            moving = [monomial for monomial in p if monomial]
            if len(moving) == 1 and len(moving[0]) == 1 and moving[0][0].op == "apply":
                found[spine(moving[0][0])[0]].add(-p.get((), Fraction(0)) / p[moving[0]])
    return found


def finite_values(pool: Pool) -> None:
    """E φ(X) is a sum over the values of X, where the facts list them or give each its probability."""
    for binder, body, rest in expectations(pool, "values"):
        _by_masses(pool, binder, body, rest)
        draws = (part for part in parts_of(body) if part.op == "apply" and part.type is REAL)
        listed = {draw: _listed(pool, draw) for draw in draws if binder.index in draw.variables}
        listed = {draw: values for draw, values in listed.items() if len(values) > 1}
        is_small = prod(map(len, listed.values())) <= MOST_VALUES and len(listed) <= 2 * pool.level - 1
        if not listed or not is_small or binder.index in substitute(body, dict.fromkeys(listed, ONE)).variables:
            continue
        table, elsewhere = body, ZERO
        for draw, (least, *others) in listed.items():
            at = {value: substitute(table, {draw: value}) for value in (least, *others)}
            table = op("add", at[least], *((at[value] - at[least]) * op("ind", eq(draw, value)) for value in others))
            elsewhere = elsewhere + 1 - op("add", *(op("ind", eq(draw, value)) for value in at))
        if normal(table) is not body:
            proof = partial(_agree, binder=binder, gap=body - table, elsewhere=elsewhere)
            rewrite_proving(pool, rest, binder.around(body), binder.around(table), proof)


def _listed(pool: Pool, draw: Term) -> list[Term]:
    found = {value for fact in pool.facts for value in _values(normal(fact.conclusion)).get(spine(draw)[0], ())}
    return [num(value) for value in sorted(found)]


def _by_masses(pool: Pool, binder: BoundIndex, body: Term, rest: Network) -> None:
    """The same where a formula gives Pr[X = j] for all j in a set."""
    for quantifier in pool.universals:
        for rule in rules_of(quantifier):
            if len(rule.unknowns) == 1 and (given := _mass(rule, binder)):
                (value,), (variable, chance, mass) = rule.unknowns, given
                domain, outer = domain_of(rule.body, value, binder.index), in_terms_of(body, binder.index, variable)
                if domain and outer and body.op != "ind":
                    points = BoundIndex("sum", domain, var("#mass", value.type))
                    chance, mass = (substitute(part, {value: points.index}) for part in (chance, mass))
                    height = beta(outer, points.index)
                    hit = height * op("ind", eq(variable, points.index))
                    gaps = {binder: body - points.around(hit), points: height * (chance - mass)}
                    new = points.around(height * mass)
                    proof = partial(_by_each, gaps=gaps, claim=eq(binder.around(body), new))
                    rewrite_proving(pool, rest, binder.around(body), new, proof)


def _mass(rule: Rule, binder: BoundIndex) -> tuple[Term, Term, Term] | None:
    """X, Pr[X = j] and its value, where the rule's unknown is j."""
    (value,), hole = rule.unknowns, var("#chance")
    for leaf, asserted in leaves(rule.body):
        for chance in parts_of(leaf) if asserted and leaf.op == "eq" and leaf.args[0].type is REAL else ():
            if chance.op == "expect" and chance.args[0] is binder.domain and chance.args[1].args[0].op == "ind":
                test = normal(beta(chance.args[1], binder.index)).args[0]
                if test.op == "eq" and value in test.variables:
                    sides = [side for side in test.args if side is not value]
                    variable = solve_for(test.args[0], value, ZERO) if value.type is REAL else sides[0]
                    found = linear_in(substitute(leaf.args[0], {chance: hole}), hole)
                    if variable and found and value not in variable.variables and variable.type is value.type:
                        return variable, chance, -found[2] / found[0]
    return None


def _by_each(pool: Pool, gaps: dict[BoundIndex, Term], claim: Term) -> Theorem | None:
    return pool.search.solve(claim, [lift(pool, [binder], gap, zero=True) for binder, gap in gaps.items()])


def _agree(pool: Pool, binder: BoundIndex, gap: Term, elsewhere: Term) -> Theorem | None:
    if everywhere := lift(pool, [binder], gap, zero=True):
        return everywhere
    lemma = vanishing(pool, binder, elsewhere, gap)
    return lemma and pool.prove(eq(binder.around(gap), 0), [lemma])
