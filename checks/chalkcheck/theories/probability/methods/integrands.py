"""What stands under an expectation, and what the facts say of it."""

from collections.abc import Iterator, Sequence

from ....kernel import normal
from ....kernel.sums import BoundIndex
from ....prover.matching import match, solve_for
from ....prover.pool import Pool, parts_of
from ....prover.rules import leaves, rules_of
from ....terms import INTEGERS, REAL, ZERO, Term, lam, op, substitute, var
from ...sums.methods.networks import Network, linear_in, networks


def expectations(pool: Pool, job: str) -> Iterator[tuple[BoundIndex, Term, Network]]:
    """Each expectation in focus that the job has not seen, with its integrand and the network around it."""
    for atom, network in list(networks(pool)):
        for binder in network.binders:
            if binder.op == "expect" and pool.first(job, atom, binder.index):
                body, rest = network.around(binder)
                yield binder, normal(body), rest


def in_terms_of(body: Term, point: Term, value: Term) -> Term | None:
    """h such that the body is h(value), if it depends on the point only through the value."""
    hole, value = var("#value", value.type), normal(value)
    outer = substitute(normal(body), dict(_components(value, hole)))
    return None if point in outer.variables else lam(hole, outer)


def _components(value: Term, hole: Term) -> Iterator[tuple[Term, Term]]:
    if value.op == "pair":
        yield from _components(value.args[0], op("first", hole))
        yield from _components(value.args[1], op("second", hole))
    else:
        yield value, hole


def stated(pool: Pool, *ops: str) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    """Formulas of these kinds that the facts assert, each with the unknowns that it is quantified over."""
    for fact in pool.facts:
        formula = normal(fact.conclusion)
        rules = rules_of(formula) if formula.op == "forall" else ()
        for body, unknowns in [(rule.body, rule.unknowns) for rule in rules] or [(formula, ())]:
            yield from ((leaf, unknowns) for leaf, positive in leaves(body) if positive and leaf.op in ops)


def occurrences(body: Term, pattern: Term, unknowns: Sequence[Term]) -> list[dict[Term, Term]]:
    found = (binding for part in parts_of(normal(body)) for binding in match(normal(pattern), part, unknowns, {}))
    return list({tuple(binding.values()): dict(binding) for binding in found}.values())


def domain_of(claim: Term, index: Term, outcome: Term) -> Term | None:
    """The set that a quantifier ranges over, which its normal form has among the conditions."""
    tests = [leaf for leaf, asserted in leaves(claim) if not asserted and outcome not in leaf.variables]
    sets = [test.args[0] for test in tests if test.op == "apply" and test.args[1] is index]
    if named := next((domain for domain in sets if domain is not INTEGERS), None):
        return named
    ends = {}
    for test in tests:
        if test.op == "le" and index.type is REAL and (found := linear_in(test.args[0], index)) and found[1] is index:
            ends[found[0].value > 0] = solve_for(test.args[0], index, ZERO)
    low, high = ends.get(False), ends.get(True)
    return op("range", low, high) if sets and low and high else None
