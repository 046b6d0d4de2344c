"""Sums and expectations opened up, and the one way to lift a pointwise relation through them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from ....kernel import Theorem, assume, axiom, discharge, generalise, normal, polynomial, unfold
from ....kernel.polynomial import as_term, monomial_term
from ....kernel.sums import BoundIndex
from ....prover.pool import Pool, parts_of
from ....prover.quantifiers import at_member
from ....terms import ONE, TRUE, ZERO, Term, Trait, beta, eq, having, lam, le, op, substitute, var

INTEGRALS = having(Trait.LINEAR)


@dataclass(frozen=True)
class Network:
    """A row of binders over a product."""

    binders: tuple[BoundIndex, ...]
    factors: tuple[Term, ...]

    def around(self, binder: BoundIndex) -> tuple[Term, "Network"]:
        """The product of the factors that depend on one binder, and the network without them."""
        inside = [factor for factor in self.factors if binder.index in factor.variables]
        rest = tuple(factor for factor in self.factors if binder.index not in factor.variables)
        return op("mul", 1, *inside), Network(tuple(b for b in self.binders if b is not binder), rest)


def points(binder: BoundIndex) -> Term:
    return op("carrier", binder.domain) if binder.op == "expect" else binder.domain


def size_of(domain: Term) -> Term:
    return domain.args[1] - domain.args[0] + 1 if domain.op == "range" else op("card", domain)


def with_sizes(term: Term) -> Term:
    """The normal form with n for the size of [n], as if no range were empty."""
    sums = (part for part in parts_of(normal(term)) if part.op == "sum" and part.args[0].op == "range")
    sizes = {part: size_of(part.args[0]) for part in sums if part.args[1].args[0] is ONE}
    return normal(substitute(normal(term), sizes))


def total(binders: Sequence[BoundIndex], body: Term) -> Term:
    for binder in reversed(binders):
        body = binder.around(body)
    return body


def factors_of(term: Term) -> tuple[Term, ...]:
    return tuple(f for f in (term.args if term.op == "mul" else (term,)) if f.op != "num")


@lru_cache(maxsize=1 << 12)
def opened(atom: Term, prefix: str = "#i") -> Network:
    """A sum or expectation in normal form, with variables for its indices."""
    taken = {variable.name for variable in atom.variables}
    names = (name for serial in range(1000) if (name := f"{prefix}{atom.key % 997}.{serial}") not in taken)
    binders: list[BoundIndex] = []
    while atom.op in INTEGRALS and atom.args[0].variables.isdisjoint(binder.index for binder in binders):
        binders.append(BoundIndex(atom.op, atom.args[0], var(next(names), atom.args[0].type.args[0])))
        atom = beta(atom.args[1], binders[-1].index)
    return Network(tuple(binders), tuple(f for factor in factors_of(atom) for f in factors_of(normal(factor))))


def cancelled(term: Term) -> Term:
    """The normal form with x/x as 1, where it has 1 - 1[x = 0]. Whoever uses it has the kernel confirm it."""
    divisors = (
        part.args[0] for inverse in parts_of(unfold(term)) if inverse.op == "inv" for part in _inverses(inverse)
    )
    return normal(substitute(normal(term), {op("ind", normal(eq(divisor, 0))): ZERO for divisor in divisors}))


def _inverses(term: Term) -> Iterator[Term]:
    return (atom for monomial in polynomial(term) for atom in monomial if atom.op == "inv")


def linear_in(term: Term, point: Term) -> tuple[Term, Term, Term] | None:
    """The term as slope · atom + rest, for the first atom that moves with the point and has a fixed slope."""
    p = polynomial(term)
    for atom in dict.fromkeys(atom for monomial in p for atom in monomial if point in atom.variables):
        own = {monomial: size for monomial, size in p.items() if atom in monomial}
        if all(sum(point in factor.variables for factor in monomial) == 1 for monomial in own):
            slopes = (monomial_term(tuple(f for f in m if f is not atom)) * size for m, size in own.items())
            return normal(op("add", *slopes)), atom, as_term({m: size for m, size in p.items() if m not in own})
    return None


def networks(pool: Pool) -> Iterator[tuple[Term, Network]]:
    return ((atom, opened(atom)) for atom in pool.each(*INTEGRALS))


def lift(
    pool: Pool,
    binders: Sequence[BoundIndex],
    body: Term,
    *,
    zero: bool = False,
    extra: Sequence[Theorem] = (),
    level: int = 1,
    why: str = "",
    pointwise: Term | None = None,
) -> Theorem | None:
    """⊢ 0 ≤ total, or 0 = total, because that holds at each point. `pointwise` is a reason for it to prove first."""
    sign = eq if zero else le
    members = [assume(points(binder)(binder.index)) for binder in binders]
    known = [fact for member in members for fact in at_member(pool.search, pool.facts, member)]
    theorem = pool.prove(pointwise or sign(0, body), [*extra, *members, *known], level)
    if theorem and pointwise:
        theorem = pool.search.solve(sign(0, body), [theorem])
    for binder, member in zip(reversed(binders), reversed(members), strict=True):
        if not theorem or any(binder.index in h.variables for h in theorem.hypotheses - {member.conclusion}):
            return None
        everywhere = generalise(discharge(theorem, member.conclusion), binder.index)
        step = axiom(f"{binder.op}_nonnegative", binder.domain, lam(binder.index, body, why))
        body = binder.around(body)
        theorem = pool.search.solve(sign(0, body), [everywhere, step])
    return theorem


def conjecture_lift(
    pool: Pool,
    binders: Sequence[BoundIndex],
    body: Term,
    *,
    zero: bool = False,
    extra: Sequence[Theorem] = (),
    quiet: bool = False,
    why: str = "",
    pointwise: Term | None = None,
) -> None:
    pool.conjecture(
        (eq if zero else le)(0, total(binders, body)),
        lambda: lift(pool, binders, body, zero=zero, extra=extra, why=why, pointwise=pointwise),
        quiet=quiet,
    )


def rewrite(pool: Pool, rest: Network, old: Term, new: Term, extra: Sequence[Theorem] = ()) -> None:
    """Conjecture that a part of a network may be replaced, for the reasons in `extra`."""
    body = op("mul", old - new, *rest.factors)
    conjecture_lift(pool, rest.binders, body, zero=True, extra=extra, pointwise=eq(old, new))


def rewrite_proving(pool: Pool, rest: Network, old: Term, new: Term, proof: Callable[[Pool], Theorem | None]) -> None:
    """The same, where `proof` gives the equation in a pool that knows where the network's indices lie."""
    body = op("mul", old - new, *rest.factors)

    def lifted() -> Theorem | None:
        members = [assume(points(binder)(binder.index)) for binder in rest.binders]
        equation = proof(Pool(pool.search, TRUE, [*pool.facts, *members], (), pool.level) if members else pool)
        return equation and lift(pool, rest.binders, body, zero=True, extra=[equation], pointwise=eq(old, new))

    pool.conjecture(eq(0, total(rest.binders, body)), lifted)


def rewrite_by(pool: Pool, rest: Network, lemma: Theorem) -> None:
    """The same, for an axiom that ends in an equation."""
    equation = lemma.conclusion
    while equation.op != "eq":
        equation = equation.args[-1]
    rewrite(pool, rest, equation.args[0], equation.args[1], [lemma])
