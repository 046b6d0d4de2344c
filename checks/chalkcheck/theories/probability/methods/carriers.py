"""The sets on which distributions live."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from ....kernel import Theorem, assume, axiom, discharge, generalise, instantiate, normal, solve, unfold
from ....prover.pool import Pool, parts_of
from ....terms import ONE, TRUE, Term, beta, conjunction, conjuncts, eq, forall, function, lam, le, op, substitute, var

if TYPE_CHECKING:
    from ....prover.search import Search


def carriers(pool: Pool) -> None:
    for term in pool.new("carrier", "carrier"):
        pool.add(_carrier_axiom(term.args[0]))
    stated = [
        part
        for formula in pool.known
        for part in (formula, *formula.args, *(p for a in formula.args for p in a.args))
        if part.op == "eq"
    ]
    sets = [part.args for part in stated if any(side.op == "carrier" for side in part.args)]
    for pair in sets:
        for carrier, points in (pair, pair[::-1]):
            for test in pool.each("apply") if carrier.op == "carrier" and points.args else ():
                if test.args[0] is carrier and pool.first("in carrier", test, points):
                    for old, new in ((carrier, points), (points, carrier)):
                        lemma = axiom(
                            "equals_for_equals", lam(hole := var("#set", old.type), hole(test.args[1])), old, new
                        )
                        pool.add(lemma, about=eq(test, points(test.args[1])))


def memberships(search: "Search", facts: Sequence[Theorem]) -> Iterator[Theorem]:
    """The facts about carriers, in a form that is easier to use: with the carrier written out as a set, or gone."""
    for fact in facts:
        yield from _regardless_of_outcome(fact)
        stated = normal(fact.conclusion)
        if stated.op == "apply" and stated.args[0].op == "carrier" and stated.args[0].args[0].op != "var":
            if fact not in search.explicit:
                search.explicit[fact] = None
                search.explicit[fact] = _written_out(search, fact, facts)
            found = search.explicit[fact]
            yield from (
                [found] if found and found.hypotheses <= frozenset().union(*(f.hypotheses for f in facts)) else ()
            )


@lru_cache(maxsize=1 << 10)
def _regardless_of_outcome(fact: Theorem) -> tuple[Theorem, ...]:
    """What is said of every outcome without mentioning it holds outright, as there is an outcome."""
    body, members = fact.conclusion, list[Term]()
    while body.op == "forall" and unfold(body).op == "forall":  # over a few numerals it is written out
        members.append(body.args[0](point := var(f"#outcome{len(members)}", body.args[0].type.args[0])))
        body = beta(body.args[1], point)
    outcome = next((member for member in members if member.args[0].op == "carrier"), None)
    if outcome is None:
        return ()
    (law,), point = outcome.args[0].args, outcome.args[1]
    others = [member for member in members if member is not outcome]
    parts = conjuncts(unfold(body) if body.op == "forall" else body)
    claim = conjunction(part for part in parts if point not in part.variables)
    if claim is TRUE or any(point in member.variables for member in others):
        return ()
    found: Theorem | None = fact
    for member in members:
        if found:
            rest = beta(found.conclusion.args[1], member.args[1])
            found = solve(rest, [instantiate(found, member.args[1]), assume(member)])
    value = op("ind", claim) - 1
    if not (found := found and solve(le(0, value), [found])):
        return ()
    everywhere = generalise(discharge(found, outcome), point)
    found = solve(claim, [everywhere, axiom("expect_nonnegative", law, lam(point, value))])
    for member in reversed(others):
        claim = forall(member.args[1], claim, member.args[0])
        found = found and solve(claim, [generalise(discharge(found, member), member.args[1])])
    return (found,) if found else ()


def _written_out(search: "Search", fact: Theorem, facts: Sequence[Theorem]) -> Theorem | None:
    points, point = normal(fact.conclusion).args
    lemmas: list[Theorem | None] = [fact]
    while carrier := next((part for part in parts_of(points) if part.op == "carrier"), None):
        law = carrier.args[0]
        if lemma := _carrier_axiom(law):
            equation = next(part for part in conjuncts(lemma.conclusion.args[1]) if part.args[0].op == "carrier")
            lemmas += [lemma, search.prove(lemma.conclusion.args[0], facts, 1)]
            explicit = equation.args[1]
        else:
            given = next((f for f in facts if (e := normal(f.conclusion)).op == "eq" and carrier in e.args), None)
            if not given:
                break
            lemmas.append(given)
            explicit = next(side for side in normal(given.conclusion).args if side is not carrier)
        hole = var("#set", carrier.type)
        lemmas.append(
            axiom("equals_for_equals", lam(hole, substitute(points, {carrier: hole})(point)), carrier, explicit)
        )
        points = substitute(points, {carrier: explicit})
        if len(lemmas) > 12:
            break
    return search.solve(points(point), lemmas)


def _carrier_axiom(law: Term) -> Theorem | None:
    if law.op in ("uniform", "bernoulli"):
        return axiom(law.op, law.args[0], function(law.type.args[0], lambda _: ONE))
    return axiom("draws_carrier", *law.args) if law.op == "power" else None
