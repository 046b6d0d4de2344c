"""Descent: gather both sides of the goal under one sum or expectation, and compare them point by point."""

from collections.abc import Iterator
from itertools import islice, permutations

from ....kernel import Theorem, assume, axiom, discharge, instantiate, normal, polynomial, unfold
from ....kernel.sums import BoundIndex
from ....prover.pool import Pool, parts_of
from ....terms import ONE, REAL, ZERO, Term, beta, lam, lt, num, op, over, substitute, var
from ...numbers.methods.squares import plainly_nonnegative
from ...sets import methods as sets
from .networks import INTEGRALS, conjecture_lift, lift, opened, size_of, total

Piece = tuple[Term, Term | None]  # a coefficient, and the sum or expectation that it multiplies


def _pieces(term: Term, domain: Term) -> list[Piece]:
    """A term as it was written, as a linear combination of totals over the domain."""
    if term.op in INTEGRALS and normal(term.args[0]) is domain:
        return [(ONE, term)]
    if term.op == "add":
        return [piece for arg in term.args for piece in _pieces(arg, domain)]
    for place, arg in reversed(list(enumerate(term.args))) if term.op == "mul" else ():
        pieces = _pieces(arg, domain)
        if any(inner for _, inner in pieces):
            return [(op("mul", size, *term.args[:place], *term.args[place + 1 :]), inner) for size, inner in pieces]
    if term.op in INTEGRALS and not term.args[0].loose:  # by Fubini, an inner total may come first
        index = var(f"#d{term.size}", term.args[0].type.args[0])
        outer = BoundIndex(term.op, term.args[0], index)
        pieces = _pieces(beta(term.args[1], index), domain)
        if any(inner for _, inner in pieces):
            return [
                (ONE, _swapped(outer, size, inner)) if inner else (outer.around(size), None) for size, inner in pieces
            ]
    return [(term, None)]


def _swapped(outer: BoundIndex, size: Term, inner: Term) -> Term:
    return over(inner.op, inner.args[0], lambda point: outer.around(size * beta(inner.args[1], point)))


def _normal_pieces(term: Term, domain: Term) -> list[Piece]:
    """The same from the normal form, which also sees through products and powers."""
    pieces: list[Piece] = []
    for monomial, size in polynomial(term).items():
        inner = None
        rest = list(monomial)
        for atom in monomial:
            network = opened(atom)
            if not inner and (binder := next((b for b in network.binders if b.domain is domain), None)):
                others = [other for other in network.binders if other is not binder]
                inner = binder.around(total(others, op("mul", 1, *network.factors)))
                rest.remove(atom)
        pieces.append((op("mul", size, *rest), inner))
    return pieces


def _gap(goal: Term) -> tuple[Term, str] | None:
    """The goal as `0 ≤ gap`, `0 < gap` or `0 = gap`. What is said not to be 0 is mostly positive."""
    form, strict = (goal.args[0], True) if goal.op == "not" else (goal, False)
    if form.op == "le":
        return (unfold(form.args[0] - form.args[1]), "lt") if strict else (unfold(form.args[1] - form.args[0]), "le")
    if form.op == "eq" and form.args[0].type is REAL:
        return unfold(form.args[0] - form.args[1]), "lt" if strict else "eq"
    return None


def descend_aligned(pool: Pool) -> Theorem | None:
    return descend(pool, aligned=True)


def in_its_round(pool: Pool, round: int) -> Theorem | None:
    return descend(pool) if round == max(pool.level - 1, pool.search.depth > 1) else None


def descend(pool: Pool, *, aligned: bool = False) -> Theorem | None:
    """If `aligned`, only where the text has put both sides under the same sum or expectation."""
    if not (found := _gap(unfold(pool.goal))):
        return None
    gap, relation = found
    present = {binder.domain for m in polynomial(gap) for atom in m for binder in opened(atom).binders}
    totals = [part for part in reversed(parts_of(gap)) if part.op in INTEGRALS]
    written = [part for part in totals if aligned or part.args[1].args[0] is not ONE] or totals  # seldom into a size
    kinds = {normal(part.args[0]): part.op for part in written if aligned or normal(part.args[0]) in present}
    tries = 2 if pool.search.depth == 1 else 1
    for domain, kind in islice(kinds.items(), 3 if aligned else tries):
        binder = BoundIndex(kind, domain, pool.search.fresh(domain.type.args[0]))
        inside, outside = _sides(pieces := _pieces(gap, domain), binder)
        is_signed = relation == "le" and plainly_nonnegative(normal(inside))
        is_aligned = normal(outside) is ZERO and (is_signed or sum(inner is not None for _, inner in pieces) > 1)
        if aligned:
            bodies = [inside] if is_aligned and (tries := tries - 1) >= 0 else []
        else:
            bodies = list(islice(_integrands(gap, binder, bold=pool.level > 2), is_aligned, tries))
        if not aligned and pool.level == 2 and pool.search.depth == 1:
            bodies += islice(_with_a_fact(pool, gap, binder), 3)
        for body in bodies:
            if lifted := lift(pool, [binder], body, zero=relation == "eq", level=pool.level):
                pool.add(lifted)
                if relation == "lt" and kind == "sum":
                    _one_positive_term(pool, binder, body)
                sets.finiteness(pool)
                if result := pool.close():
                    return result
    return None


def _one_positive_term(pool: Pool, binder: BoundIndex, body: Term) -> None:
    member, term = sets.some_member(pool, binder.domain), lam(binder.index, body)
    lemma = axiom("sum_exceeds_term", binder.domain, term, member)
    claim = lt(0, binder.around(body))

    def proof() -> Theorem | None:
        signs = pool.prove(op("forall", binder.domain, lam(binder.index, lt(0, body))))
        weak = signs and pool.prove(lemma.conclusion.args[0], [signs])
        return signs and weak and pool.search.solve(claim, [lemma, weak, instantiate(signs, member)])

    pool.conjecture(claim, proof, quiet=True)


def averaging(pool: Pool) -> Theorem | None:
    """Some term is at least the mean: if none were, adding them up would give too little."""
    goal = pool.goal
    if goal.op != "exists" or goal.args[0].op in ("universe", "integers") or pool.search.depth > 2:
        return None
    binder = BoundIndex("sum", goal.args[0], pool.search.fresh(goal.args[0].type.args[0]))
    failing = ~beta(goal.args[1], binder.index)
    if not (found := _gap(unfold(failing))) or found[1] == "eq":
        return None
    summed = op(found[1], 0, binder.around(found[0]))
    denial = op("forall", binder.domain, lam(binder.index, failing))
    enough = pool.prove(~summed)
    too_little = enough and pool.prove(summed, [assume(denial)], level=2)
    return too_little and pool.search.solve(goal, [discharge(too_little, denial), enough])


def _with_a_fact(pool: Pool, gap: Term, binder: BoundIndex) -> Iterator[Term]:
    """Take from the gap the multiple of a known comparison that leaves nothing outside the total."""
    inside, outside = _sides(_pieces(gap, binder.domain), binder)
    for slack, summed in _slacks(pool) if normal(outside) is not ZERO else ():
        own, rest = _sides(_pieces(slack, binder.domain), binder)
        if normal(own) is not ZERO and normal(rest) is not ZERO:
            if summed:
                conjecture_lift(pool, [summed], beta(slack.args[1], summed.index))
                rest = substitute(normal(rest), {normal(op("card", summed.domain)): size_of(summed.domain)})
            yield inside - own * _ratio(outside, rest)


def _ratio(top: Term, bottom: Term) -> Term:
    """top / bottom, cancelled as if nothing were 0."""
    above, below = polynomial(top), polynomial(bottom)
    if above.keys() == below.keys() and len(sizes := {above[m] / below[m] for m in above}) == 1:
        return num(sizes.pop())
    ratio, written = normal(top / bottom), parts_of(normal(top))
    return substitute(ratio, {part: ZERO for part in parts_of(ratio) if part.op == "ind" and part not in written})


def _slacks(pool: Pool) -> Iterator[tuple[Term, BoundIndex | None]]:
    """What the facts make non-negative; of a fact about each member of a set, the sum over the set."""
    for fact in reversed(pool.facts):
        stated = fact.conclusion
        if stated.op == "forall" and stated.args[0].op not in ("universe", "carrier"):
            binder = BoundIndex("sum", normal(stated.args[0]), pool.search.fresh(stated.args[0].type.args[0]))
            if found := _gap(unfold(beta(stated.args[1], binder.index))):
                yield unfold(binder.around(found[0])), binder
        elif (found := _gap(unfold(stated))) and stated.op != "ne":
            yield found[0], None


def _sides(pieces: list[Piece], binder: BoundIndex) -> tuple[Term, Term]:
    """The integrand, and what stands outside the total."""
    inside = op("add", 0, *(size * beta(inner.args[1], binder.index) for size, inner in pieces if inner))
    return inside, op("add", 0, *(size for size, inner in pieces if not inner))


def _integrands(gap: Term, binder: BoundIndex, *, bold: bool) -> Iterator[Term]:
    """Unless `bold`, only those that leave no other total outside."""
    seen = set()
    for split in (_pieces, _normal_pieces):
        pieces = split(gap, binder.domain)
        inside, outside = _sides(pieces, binder)
        if not bold and any(opened(atom).factors for m in polynomial(outside) for atom in m if atom.op in INTEGRALS):
            continue
        if binder.op == "sum":  # spread what is outside evenly
            outside = _ratio(outside, size_of(binder.domain))
        if any(inner for _, inner in pieces) and normal(inside + outside) not in seen:
            seen.add(normal(inside + outside))
            yield inside + outside


def comparisons(pool: Pool) -> None:
    """Compare each total in the goal, wherever it stands, with the other written ones over the same domain."""
    own = set(parts_of(unfold(pool.goal)))
    totals = [term for term in pool.written if term.op in INTEGRALS]
    pairs = ((a, b) for a, b in permutations(totals, 2) if a.args[0] is b.args[0] and (a in own or b in own))
    for small, large in islice(pairs, 12):
        if pool.first("compare", small, large):
            binder = BoundIndex(small.op, small.args[0], pool.search.fresh(small.args[0].type.args[0]))
            pool.add(lift(pool, [binder], beta(large.args[1], binder.index) - beta(small.args[1], binder.index)))
