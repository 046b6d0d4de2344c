"""The normal form of sums and expectations.

By linearity and Fubini each becomes a polynomial in networks: a row of binders over one product of atoms, which its
indices connect. The binders are put in a canonical order, so that the order and names of indices do not matter.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import count, groupby, islice, permutations
from itertools import product as combinations

from ..terms import REAL, Term, Type, beta, fun, lam, make, op, shift, var
from .polynomial import Monomial, Polynomial, as_term, by_key, monomial_term, scaled, total

Expand = Callable[[Term], Polynomial]  # the normal form of a number
MOST_ORDERS = 24


@dataclass(frozen=True)
class BoundIndex:
    op: str  # sum or expect
    domain: Term
    index: Term

    def around(self, body: Term) -> Term:
        return op(self.op, self.domain, lam(self.index, body, ""))


def unused(type: Type, taken: Iterable[Term]) -> Term:
    """The first variable of a fixed series that is not taken, so that equal work meets the cache."""
    names = {variable.name for variable in taken}
    return var(next(name for serial in count() if (name := f"#{serial}") not in names), type)


def integrate(term: Term, expand: Expand) -> Polynomial:
    binder = BoundIndex(term.op, term.args[0], unused(term.args[0].type.args[0], term.free))
    return _integrate((binder,), beta(term.args[1], binder.index), expand)


def _integrate(binders: tuple[BoundIndex, ...], body: Term, expand: Expand) -> Polynomial:
    return total(scaled(_of_product(binders, factors, expand), size) for factors, size in expand(body).items())


@lru_cache(maxsize=1 << 11)
def _of_product(binders: tuple[BoundIndex, ...], factors: Monomial, expand: Expand) -> Polynomial:
    indices = {binder.index for binder in binders}
    for place, factor in enumerate(factors):
        if factor.free.isdisjoint(indices):
            continue
        if factor.op in ("sum", "expect") and factor.args[0].variables.isdisjoint(indices):
            rest = factors[:place] + factors[place + 1 :]
            taken = indices.union(*(f.variables for f in factors), *(b.domain.variables for b in binders))
            inner = BoundIndex(factor.op, factor.args[0], unused(factor.args[0].type.args[0], taken))
            return _integrate((*binders, inner), monomial_term((*rest, beta(factor.args[1], inner.index))), expand)
        for binder in binders if factor.op == "ind" else ():
            rest = factors[:place] + factors[place + 1 :]
            if binder.op != "sum" or binder.index not in factor.free:
                continue
            if point := _solution(factor.args[0], binder.index, expand):  # Σ_j 1[j = i] f(j) = f(i), for i in range
                present = op("ind", binder.domain(point) & op("finite", binder.domain))
                body = present * beta(lam(binder.index, monomial_term(rest)), point)
                return _integrate(tuple(other for other in binders if other is not binder), body, expand)
            if all(factor in monomial for monomial in expand(op("ind", binder.domain(binder.index)))):
                return _of_product(binders, rest, expand)  # it is 1 on the whole domain
    return _split(binders, factors, expand)


def _solution(condition: Term, index: Term, expand: Expand) -> Term | None:
    """The one value of the index at which an equation holds."""
    if condition.op != "eq":
        return None
    left, right = condition.args
    if left.type is not REAL:
        point = right if left is index else left if right is index else None
    elif index.type is REAL and (slope := expand(left).get((index,))):
        point = as_term(expand(index - left / slope))
    else:
        return None
    return point if point and index not in point.variables else None


def _split(binders: Sequence[BoundIndex], factors: Monomial, expand: Expand) -> Polynomial:
    """Factors that share no index are summed apart."""
    groups: list[tuple[list[BoundIndex], list[Term]]] = [([binder], []) for binder in binders]
    for factor in factors:
        joined = [group for group in groups if any(binder.index in factor.variables for binder in group[0])]
        groups = [group for group in groups if all(group is not other for other in joined)]
        groups.append(([b for group in joined for b in group[0]], [factor, *(f for group in joined for f in group[1])]))
    size, atoms = Fraction(1), []
    for own, inside in groups:
        if not own:
            atoms += inside
        elif inside or own[0].op == "sum":
            sign, network = min(
                (_close(order, inside, expand) for order in _orders(own, inside)), key=lambda c: c[1].key
            )
            size *= sign
            atoms.append(network)
    return {tuple(sorted(atoms, key=by_key)): size}


def _close(binders: Sequence[BoundIndex], factors: Sequence[Term], expand: Expand) -> tuple[Fraction, Term]:
    inside = (_bound(f, tuple(b.index if b.index in f.variables else None for b in binders)) for f in factors)
    # Indices are now numbers, which sort differently from their names.
    ((monomial, sign),) = expand(monomial_term(tuple(inside))).items()
    network = monomial_term(monomial)
    for depth, binder in reversed(list(enumerate(binders))):
        network = op(binder.op, shift(binder.domain, depth), make("lambda", (network,), fun(binder.index.type, REAL)))
    return sign, network


@lru_cache(maxsize=1 << 11)
def _bound(factor: Term, indices: tuple[Term | None, ...]) -> Term:
    """The factor as it stands under a lambda for each index. None is an index that it does not have."""
    for index in reversed(indices):
        factor = lam(index or unused(REAL, factor.variables), factor)
    for _ in indices:
        factor = factor.args[0]
    return factor


def _orders(binders: Sequence[BoundIndex], factors: Sequence[Term]) -> Iterator[Sequence[BoundIndex]]:
    """Any order is right. To try few, sort the binders by their place in the network, and permute only the ties."""
    colours = {binder.index: hash((binder.op == "sum", binder.domain.key)) for binder in binders}
    for _ in range(len(binders) // 2 + (len(binders) > 2)):
        colours = {
            index: hash((colour, *sorted(_shape(f, {**colours, index: 0}) for f in factors if index in f.variables)))
            for index, colour in colours.items()
        }
    ranked = sorted(binders, key=lambda binder: colours[binder.index])
    ties = [islice(permutations(tie), MOST_ORDERS) for _, tie in groupby(ranked, lambda b: colours[b.index])]
    for choice in islice(combinations(*ties), MOST_ORDERS):
        yield [binder for tie in choice for binder in tie]


def _shape(term: Term, colours: Mapping[Term, int]) -> int:
    """A hash that is blind to the names of indices, and so to the orders and signs that they decide."""
    if term.op == "var" or term.free.isdisjoint(colours):
        return colours.get(term, term.key)
    parts = [_shape(arg, colours) for arg in term.args if term.op not in ("add", "mul") or arg.op != "num"]
    if term.op in ("add", "mul", "and", "eq"):
        return hash((len(term.op), *sorted(parts))) if len(parts) > 1 else parts[0]
    return hash((len(term.op), *parts))
