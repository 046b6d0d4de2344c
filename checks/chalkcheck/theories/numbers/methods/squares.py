"""Signs of sums and expectations: non-negative terms, and Cauchy–Schwarz, which is a sum of squares."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations

from ....kernel import Theorem, axiom, normal, polynomial
from ....kernel.sums import BoundIndex
from ....prover.pool import Pool
from ....prover.quantifiers import candidates, fillers
from ....terms import ONE, Term, beta, implies, lam, le, op, substitute, var
from ...sums.methods.networks import INTEGRALS, conjecture_lift, points, total
from .factoring import factor

Vector = tuple[tuple[BoundIndex, ...], Term]  # a term, as a function of some indices


def plainly_nonnegative(term: Term) -> bool:
    if term.op == "num":
        return term.value >= 0
    if term.op == "pow":
        exponent = normal(term.args[1])
        return exponent.op == "num" and exponent.value % 2 != 1 or plainly_nonnegative(term.args[0])
    if term.op == "mul":
        return all(plainly_nonnegative(arg) or term.args.count(arg) % 2 == 0 for arg in term.args)
    if term.op in ("add", "inv"):
        return all(map(plainly_nonnegative, term.args))
    if term.op in INTEGRALS:
        return plainly_nonnegative(term.args[1].args[0])
    return term.op in ("ind", "abs", "exp", "binom")


def _totals(pool: Pool) -> Iterator[Vector]:
    """Each total in focus, as written and in normal form. Indices are named by place, so that they can be compared."""
    for term in [term for term in (*pool.written, *pool.terms) if term.op in INTEGRALS]:
        binders: list[BoundIndex] = []
        while term.op in INTEGRALS:
            name = f"#s{len(binders)}.{pool.search.depth}"
            binders.append(BoundIndex(term.op, normal(term.args[0]), var(name, term.args[0].type.args[0])))
            term = beta(term.args[1], binders[-1].index)
        yield tuple(binders), term


def signs(pool: Pool) -> None:
    filled = fillers(pool)
    for binders, body in list(_totals(pool)):
        plain = plainly_nonnegative(body)
        is_test = all(part.op == "ind" for part in (body.args if body.op == "mul" else (body,)))
        if plain and normal(body) is not ONE and pool.first("sign", binders, body):
            conjecture_lift(pool, binders, body, quiet=True)
            if is_test:
                conjecture_lift(pool, binders, ONE - body)
        outer, inner = binders[0], total(binders[1:], body)
        if outer.op == "sum" and (plain or pool.level > 1 and pool.universals):
            formula = normal(le(0, inner) & points(outer)(outer.index))
            for point in candidates(pool, outer.index, formula, filled)[:4]:
                if pool.first("term", outer.domain, normal(inner), point):
                    _single_term(pool, outer, inner, point)
                    if is_test and len(binders) == 1:
                        _single_term(pool, outer, ONE - inner, point)


def factors(pool: Pool) -> None:
    """The sign of a polynomial of high degree, from those of its factors."""
    for literal in [literal for literal, _ in pool.literals if literal.op == "le" and pool.first("factors", literal)]:
        if max(map(len, polynomial(literal.args[0]))) < 3 or len(found := factor(literal.args[0])[1]) < 2:
            continue
        whole = ONE
        for piece, power in found if all(power > 0 for _, power in found) else ():
            for _ in range(power):
                pool.use("sign_of_product", whole, piece, quiet=True)
                whole = normal(whole * piece)
            for claim in (le(0, piece), le(piece, 0)):
                pool.conjecture(claim, partial(pool.prove, claim, level=0), quiet=True)


def _single_term(pool: Pool, binder: BoundIndex, body: Term, point: Term) -> None:
    lemma = axiom("sum_exceeds_term", binder.domain, function := lam(binder.index, body), point)
    *guards, everywhere = lemma.conclusion.args[0].args

    def proof() -> Theorem | None:
        signs = pool.prove(everywhere)
        return signs and pool.search.solve(claim, [lemma, signs])

    pool.conjecture(claim := implies(op("and", *guards), lemma.conclusion.args[1]), proof)
    if body.op in INTEGRALS:
        pool.written[beta(function, point)] = None


def _roots(body: Term) -> Iterator[tuple[Term, Term]]:
    """The body as a weight times a square."""
    if body.op == "pow" and body.args[1].op == "num" and body.args[1].value % 2 == 0:
        yield ONE, normal(body.args[0] ** (body.args[1].value / 2))
    elif body.op == "ind":
        yield ONE, normal(body)
    elif body.op == "mul":
        counts = {arg: body.args.count(arg) * (2 if arg.op == "ind" else 1) for arg in body.args}
        for arg, count in counts.items():
            if arg.op == "pow" and count == 1:
                rest = op("mul", *(other for other in body.args if other is not arg))
                yield from ((normal(rest), root) for _, root in _roots(arg))
        if halves := [arg for arg, count in counts.items() for _ in range(count // 2)]:
            yield normal(op("mul", 1, *(arg for arg, count in counts.items() if count % 2))), normal(op("mul", *halves))


def cauchy_schwarz(pool: Pool) -> None:
    vectors: dict[tuple[tuple[BoundIndex, ...], Term], dict[Term, None]] = {}
    for binders, body in _totals(pool):
        for weight, root in _roots(body):
            vectors.setdefault((binders, weight), {ONE: None})[root] = None
    for binders, body in _totals(pool):
        if (binders, ONE) in vectors and body.op == "abs":
            vectors[binders, ONE][normal(body)] = None
    for (binders, weight), found in vectors.items():
        pairs = [(f, g) for f, g in combinations(found, 2) if _in_focus(pool, binders, weight * f * g)]
        for left, right in pairs[:8]:
            if pool.first("cauchy", binders, weight, left, right):
                _lagrange(pool, binders, weight, left, right)


def _lagrange(pool: Pool, binders: Sequence[BoundIndex], weight: Term, f: Term, g: Term) -> None:
    """Σ_i Σ_j (f_i g_j - f_j g_i)² is twice the gap in the Cauchy–Schwarz inequality."""
    twins = [BoundIndex(b.op, b.domain, var(f"{b.index.name}'", b.index.type)) for b in binders]
    renaming = {b.index: twin.index for b, twin in zip(binders, twins, strict=True)}
    if all(b.domain.variables.isdisjoint(renaming) for b in binders):
        cross = f * substitute(g, renaming) - g * substitute(f, renaming)
        body = weight * substitute(weight, renaming) * cross**2
        conjecture_lift(pool, [*binders, *twins], body, quiet=True, why="the Cauchy–Schwarz inequality")
        for side in (f, g, f - g, f + g):
            conjecture_lift(pool, binders, weight * side**2, quiet=True)


def _in_focus(pool: Pool, binders: Sequence[BoundIndex], body: Term) -> bool:
    return all(atom in pool.terms for monomial in polynomial(total(binders, body)) for atom in monomial)
