"""Sums and products over ranges of integers: their end terms, splitting, and changes of index."""

from collections.abc import Iterator
from itertools import combinations, islice

from ....kernel import Theorem, axiom, normal, polynomial, unfold
from ....kernel.polynomial import value_of
from ....kernel.sums import BoundIndex
from ....prover.matching import solve_for, spine
from ....prover.pool import Pool, parts_of
from ....prover.quantifiers import slots
from ....terms import ONE, REAL, Term, beta, eq, lam, le, op, substitute, subterms, var
from .networks import Network, conjecture_lift, lift, networks, rewrite, total

Spot = tuple[BoundIndex, Term, Network]  # a binder over a range, its body, and the network around it


def _spots(pool: Pool) -> Iterator[Spot]:
    for _, network in list(networks(pool)):
        for binder in network.binders:
            if binder.domain.op == "range":
                yield binder, *network.around(binder)
    for term in pool.each("prod"):
        if term.args[0].op == "range":
            index = var(f"#r{pool.search.depth}")
            yield BoundIndex("prod", term.args[0], index), beta(term.args[1], index), Network((), ())


def _apply(pool: Pool, spot: Spot, new: Term, *lemmas: Theorem) -> None:
    binder, body, rest = spot
    if rest.binders:
        rewrite(pool, rest, binder.around(body), new, lemmas)
    else:
        for lemma in lemmas:
            pool.add(lemma, about=eq(binder.around(body), new))


def ends(pool: Pool) -> None:
    """Bring ranges that differ by a few terms at an end to the shortest of them."""
    spots = [spot for spot in _spots(pool) if normal(spot[1]) is not ONE]
    limits = dict.fromkeys(spot[0].domain for spot in spots)
    for spot in spots:
        binder, body, _ = spot
        (low, high), function = binder.domain.args, lam(binder.index, body)
        joint = "add" if binder.op == "sum" else "mul"
        longer = [value_of(polynomial(high - other.args[1])) for other in limits]
        earlier = [value_of(polynomial(other.args[0] - low)) for other in limits]
        length = value_of(polynomial(high - low))
        if length is not None and length < 3 or any(gap and 0 < gap <= 3 for gap in longer):
            if pool.first("last", binder.domain, normal(function)):
                shorter = op(binder.op, op("range", low, high - 1), function)
                new = op(joint, shorter, function(high)) if length is None or length >= 0 else ONE
                _apply(pool, spot, new, axiom(f"{binder.op}_last_term", low, high, function))
        elif binder.op == "sum" and any(gap and 0 < gap <= 3 for gap in earlier):
            _split(pool, spot, low)
        elif pool.level > 1 and not spot[2].binders and pool.first("edge", binder.domain, normal(function)):
            pool.use(f"{binder.op}_last_term", low, high, function, quiet=True)
        if binder.op == "sum" and pool.level > 1:
            for other in limits:
                for middle in (
                    (other.args[1],) if other.args[0] is low else (other.args[0] - 1,) if other.args[1] is high else ()
                ):
                    is_far = all(value_of(polynomial(middle - end)) is None for end in (low, high))
                    if is_far and pool.holds(le(middle, high)):
                        _split(pool, spot, middle)


def subsets(pool: Pool) -> None:
    """A sum over the subsets of a range: if the range is empty, or another such sum has one element fewer."""
    sums = [term for term in pool.each("sum") if term.args[0].op == "subsets" and term.args[0].args[0].op == "range"]
    for term in sums:
        low, high = term.args[0].args[0].args
        shorter = normal(op("subsets", op("range", low, high - 1)))
        is_empty = (length := value_of(polynomial(high - low))) is not None and length < 0
        if (is_empty or any(other.args[0] is shorter for other in sums)) and pool.first("subsets", term):
            pool.use("sum_over_subsets", low, high, term.args[1])


def _split(pool: Pool, spot: Spot, middle: Term) -> None:
    binder, body, _ = spot
    (low, high), function = binder.domain.args, lam(binder.index, body)
    if pool.first("split", binder.domain, normal(function), normal(middle)):
        new = op("sum", op("range", low, middle), function) + op("sum", op("range", middle + 1, high), function)
        _apply(pool, spot, new, axiom("sum_split", low, middle, high, function))


def shifts(pool: Pool) -> None:
    """Where a sequence is read at i + c or c - i, make that the index."""
    for spot in list(_spots(pool)):
        binder, body, rest = spot
        index, (low, high) = binder.index, binder.domain.args
        for argument in dict.fromkeys(arg for _, arg in slots(normal(body)) if arg.type is REAL and arg is not index):
            slope = polynomial(argument).get((index,))
            others = {other.index for other in rest.binders}
            back = solve_for(argument, index, point := var("#back")) if slope in (1, -1) else None
            if (
                back
                and argument.variables.isdisjoint(others)
                and pool.first("shift", normal(binder.around(body)), normal(lam(index, argument)))
            ):
                forward, backward = lam(index, argument), lam(point, back)
                image = op("range", *(forward(end) for end in (low, high)[:: int(slope or 1)]))
                _reindex(pool, spot, image, backward, forward)
                break


def _reindex(pool: Pool, spot: Spot, domain: Term, into: Term, back: Term) -> None:
    binder, body, rest = spot
    lemma = axiom(f"{binder.op}_reindex", domain, binder.domain, into, back, lam(binder.index, body))
    guard, equation = lemma.conclusion.args
    pool.conjecture(
        eq(0, total(rest.binders, op("mul", equation.args[0] - equation.args[1], *rest.factors))),
        lambda: _reindexed(pool, rest, lemma, guard, equation),
    )


def _reindexed(pool: Pool, rest: Network, lemma: Theorem, guard: Term, equation: Term) -> Theorem | None:
    bijective = pool.prove(guard, level=2 if guard.size > 150 else 1)
    holds = bijective and pool.search.solve(equation, [lemma, bijective])
    body = op("mul", equation.args[0] - equation.args[1], *rest.factors)
    return holds and lift(pool, rest.binders, body, zero=True, extra=[holds], pointwise=equation)


def bijections(pool: Pool) -> None:
    """A sum of g(σ(x)) is the sum of g(x), when σ is its own inverse. The text's own maps are tried."""
    own = parts_of(unfold(pool.goal))
    for term in [term for term in pool.search.surface if term.op == "sum" and unfold(term) in own]:
        index = var(f"#b{pool.search.depth}", term.args[0].type.args[0])
        body = beta(term.args[1], index)
        moved = (part for part in subterms(body) if part.type is index.type and not part.loose and part is not index)
        for image in islice((part for part in moved if index in part.variables and part.op in ("apply", "named")), 6):
            if _may_be_own_inverse(pool, image) and pool.first("bijection", term, image):
                swap, original = lam(index, image), substitute(body, {image: (plain := var("#plain", index.type))})
                if index not in original.variables:
                    spot = BoundIndex("sum", term.args[0], plain), original, Network((), ())
                    _reindex(pool, spot, term.args[0], swap, swap)


def _may_be_own_inverse(pool: Pool, image: Term) -> bool:
    """Whether the text defines the map, or a fact applies it twice."""
    head = spine(image)[0]
    values = (part for fact in pool.facts for part in subterms(fact.conclusion) if part.op == "apply")
    twice = (part for part in values if spine(part)[0] is head and any(spine(arg)[0] is head for arg in spine(part)[1]))
    return head.op == "named" or any(twice)


def triangles(pool: Pool) -> None:
    """A double sum over a square is its two triangles and the diagonal."""
    for atom, network in list(networks(pool)):
        pairs = ((a, b) for a, b in combinations(network.binders, 2) if a.domain is b.domain and a.domain.op == "range")
        for first, second in pairs if pool.first("triangles", atom) else ():
            i, j = first.index, second.index
            for test in (f for f in network.factors if f.op == "ind" and f.args[0].op == "le"):
                if (gap := polynomial(test.args[0].args[0])).keys() - {()} == {(i,), (j,)} and gap[i,] == -gap[j,]:
                    diagonal = op("ind", eq(i, j)) * (1 if gap.get((), 0) > 0 else -1)
                    whole = eq(test + substitute(test, {i: j, j: i}) + diagonal, 1)
                    body = op("mul", whole.args[0] - 1, *(f for f in network.factors if f is not test))
                    conjecture_lift(pool, network.binders, body, zero=True, pointwise=whole)
