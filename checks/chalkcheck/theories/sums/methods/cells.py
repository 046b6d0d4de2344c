"""Lifting by cases: split a domain into the cells that its indicators define, and integrate a bound in each."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations_with_replacement, islice, product

from ....kernel import Theorem, normal, polynomial
from ....kernel.sums import BoundIndex
from ....prover.pool import Pool, parts_of
from ....terms import ONE, REAL, TRUE, ZERO, Term, beta, eq, lam, substitute, var
from ...numbers.methods.squares import plainly_nonnegative
from .lifting import known_bounds
from .networks import INTEGRALS, cancelled, conjecture_lift, lift, linear_in, networks, opened

MOST_INDICATORS = 4
LARGEST_CELL = 150  # that is worth a search for why it is empty


def _spaces(pool: Pool) -> Iterator[tuple[BoundIndex, list[Term], list[Term]]]:
    """For each domain: the indicators that are integrated over it, and its other factors, at one point."""
    found: dict[Term, tuple[BoundIndex, dict[Term, None], dict[Term, None]]] = {}
    stated = {part for literal, _ in pool.literals for part in parts_of(literal)}
    for atom, network in networks(pool):
        indices = {binder.index for binder in network.binders}
        for binder in network.binders if atom in stated else ():
            shared = BoundIndex(binder.op, binder.domain, var(f"#c{binder.domain.key % 997}", binder.index.type))
            _, indicators, others = found.setdefault(binder.domain, (shared, {}, {}))
            for factor in network.factors:
                if factor.variables & indices == {binder.index}:
                    moved = normal(substitute(factor, {binder.index: shared.index}))
                    (indicators if moved.op == "ind" else others)[moved] = None
    return ((binder, list(indicators)[:MOST_INDICATORS], list(others)) for binder, indicators, others in found.values())


def measures(pool: Pool, binder: BoundIndex, tests: Sequence[Term]) -> list[Term]:
    """Variables that are likely to be non-negative, and to be large where the indicators are 1 or where they are 0."""
    point = binder.index
    means = (term for term in pool.written if term.op == binder.op and normal(term.args[0]) is binder.domain)
    written = [beta(term.args[1], point) for term in means if term.args[1].args[0].op != "ind"]
    tested = [part for test in tests for part in parts_of(test) if part.type is REAL and point in part.variables]
    bounds = known_bounds(pool, binder, [part for part in tested if part.op == "apply"])
    squares = [part.args[0] ** 2 for part in tested if part.op == "abs"]
    found = [*filter(plainly_nonnegative, written), *squares, *bounds]
    found += [body for body in written if any(part.op == "sum" for part in parts_of(body))]
    return list({normal(body): body for body in found if point in body.variables}.values())[:6]


def at_boundary(measure: Term, test: Term, point: Term) -> list[Term]:
    """The measure's value where the indicator's comparison is tight, if that settles it."""
    value, gap = normal(measure), test.args[0].args[0] if test.args[0].op in ("le", "eq") else ZERO
    while point in value.variables and gap.type is REAL and (found := linear_in(gap, point)):
        slope, atom, rest = found
        level = cancelled(-rest / slope)
        value = cancelled(substitute(value, {atom: level}))
        gap = normal(atom.args[0] - level) if atom.op == "abs" else ZERO
    return [] if point in value.variables else [value]


def indicators(pool: Pool) -> None:
    """A count or a probability can only grow when one of its conditions is dropped."""
    for atom, network in list(networks(pool)):
        tests = [factor for factor in network.factors if factor.op == "ind"]
        if len(tests) == len(network.factors) == 2 and pool.first("indicators", atom):
            for cell, _ in list(_cells(tests))[1:]:
                conjecture_lift(pool, network.binders, cell, quiet=True)


def _cells(indicators: Sequence[Term]) -> Iterator[tuple[Term, list[Term]]]:
    """Each cell's indicator, with the terms that are non-negative in it."""
    for signs in product((True, False), repeat=len(indicators)):
        cell, slacks = ONE, []
        for indicator, inside in zip(indicators, signs, strict=True):
            cell = cell * (indicator if inside else ONE - indicator)
            condition = indicator.args[0]
            if condition.op in ("le", "eq") and condition.args[0].type is REAL:
                gap = condition.args[0]
                if condition.op == "le":
                    slacks += [-gap if inside else gap, *_squared(-gap if inside else gap)]
                elif inside:
                    slacks += [gap, -gap]
        yield cell, slacks


def _squared(slack: Term) -> Iterator[Term]:
    """From t ≤ |u|, u² - t²."""
    for monomial, size in polynomial(slack).items():
        if len(monomial) == 1 and monomial[0].op == "abs":
            part = monomial[0] * size
            yield (part**2 - (slack - part) ** 2) * (1 if size > 0 else -1)


def _pointwise(pool: Pool) -> Iterator[tuple[BoundIndex, Term, list[Term]]]:
    for binder, indicators, others in _spaces(pool):
        tested = [part for indicator in indicators for part in parts_of(indicator) if part.type is REAL]
        moving = [part for part in tested if part.op in ("apply", "abs") and binder.index in part.variables]
        bounds = known_bounds(pool, binder, [*others, *moving])
        bounds += [part.args[0] ** 2 for part in moving if part.op == "abs"]
        curved = [m for m in measures(pool, binder, indicators) if plainly_nonnegative(m)] if indicators[1:] else []
        heights = [m - height for m in curved for test in indicators for height in at_boundary(m, test, binder.index)]
        for cell, slacks in _cells(indicators):
            yield binder, cell, [*slacks, *bounds, *curved, *heights[:4]]


def signs(pool: Pool) -> None:
    """Split the domain into the cells that the indicators define, and integrate what is non-negative in each."""
    for binder, cell, slacks in _pointwise(pool):
        for slack in (ONE, *slacks):
            if pool.first("cell", cell, slack):
                conjecture_lift(pool, [binder], cell * slack, quiet=cell is not ONE and not _has_inner_total(slack))
        is_compound = sum(part.op == "ind" for part in parts_of(cell)) > 1  # its conditions may exclude each other
        if is_compound and pool.search.depth == 1 and pool.first("empty cell", cell):
            pool.add(lift(pool, [binder], cell, zero=True, level=int(normal(cell).size < LARGEST_CELL)), about=TRUE)


def by_cells(pool: Pool, round: int) -> Theorem | None:
    """The goal, if it and some facts speak only of the probabilities of a few events."""
    if round or pool.level > 1 or not (own := _events(normal(pool.goal))):
        return None
    focus, events = [], own
    for formula in (fact.conclusion for fact in reversed(pool.facts)):
        if (more := _events(normal(formula))) and len(events | more) <= MOST_INDICATORS:
            focus.append(formula)
            events |= more
    if not 3 <= len(events) <= MOST_INDICATORS or len({law for law, _ in events}) > 1:
        return None
    narrow = Pool(pool.search, pool.goal, pool.facts, focus, 1)
    for binder, tests, _ in list(_spaces(narrow)):
        for cell, _ in _cells(tests):
            conjecture_lift(narrow, [binder], cell, quiet=True)
            if pool.search.solve(eq(cell, 0), [], linear=True):
                conjecture_lift(narrow, [binder], cell, zero=True, quiet=True)
    return narrow.close(linear=True)


@lru_cache(maxsize=1 << 12)
def _events(formula: Term) -> frozenset[tuple[Term, Term]]:
    """Those of a comparison whose totals are all probabilities, each with its distribution."""
    atom = formula.args[0] if formula.op == "not" else formula
    totals = [opened(part) for part in parts_of(atom) if part.op in (*INTEGRALS, "prod")] if atom.op != "forall" else []
    if atom.op not in ("le", "eq") or any(
        [binder.op for binder in one.binders] != ["expect"] or any(factor.op != "ind" for factor in one.factors)
        for one in totals
    ):
        return frozenset()
    return frozenset((one.binders[0].domain, lam(one.binders[0].index, f, "")) for one in totals for f in one.factors)


def _has_inner_total(term: Term) -> bool:
    return any(part.op in INTEGRALS for part in parts_of(normal(term)))


def products(pool: Pool) -> None:
    """The same for products of two such terms."""
    for binder, cell, slacks in _pointwise(pool):
        for left, right in islice(combinations_with_replacement(slacks, 2), 15):
            if pool.first("cell", cell, left, right):
                conjecture_lift(pool, [binder], cell * left * right, quiet=True)
