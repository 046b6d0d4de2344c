"""Equations that hold by the laws of logarithms, powers and products, as those of likelihoods do.

Each logarithm is multiplied out as far as it goes. Two products of powers are equal if their logarithms then are.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from ....kernel import Theorem, assume, axiom, discharge, enclose, generalise, normal, polynomial, unfold
from ....kernel.sums import unused
from ....prover.matching import spine
from ....prover.pool import parts_of
from ....prover.rules import clauses
from ....terms import ONE, REAL, ZERO, Term, beta, eq, lam, lt, num, op, substitute, subterms
from ...sums.methods.networks import cancelled, with_sizes
from ...sums.methods.rewriting import Facts, Rewrite, Rewriter
from .cancelling import apart_from_common
from .factoring import factor, primes

if TYPE_CHECKING:
    from ....prover.search import Search

_LARGEST = 400  # nodes of a goal
_SIGN_WORK = 150


class _NoSign(Exception):
    """A factor was not shown to be positive."""


def logarithm(positive: Term) -> Term:
    """Of an unfolded term, multiplied out as far as the laws allow."""
    whole = _factored(positive)
    match whole.op, whole.args:
        case "mul", factors if _has_no_minus(whole):
            return op("add", *map(logarithm, factors))
        case "inv", (divisor,):
            return unfold(-logarithm(divisor))
        case "exp", (exponent,):
            return exponent
        case "pow", (base, exponent):
            return exponent * logarithm(base)
        case "prod", (domain, function):
            index = unused(function.type.args[0], whole.free)
            return op("sum", domain, lam(index, logarithm(beta(function, index)), ""))
    return op("log", whole)


def _has_no_minus(product: Term) -> bool:
    return all(part.op != "num" or part.value > 0 for part in product.args)


@lru_cache(maxsize=1 << 10)
def _factored(term: Term) -> Term:
    """A number or a sum as a product of powers, with each factor turned so that it is likely to be positive."""
    if term.op not in ("add", "num"):
        return term
    falling = {part: ONE / op("exp", normal(-part.args[0])) for part in _falling(term)}
    size, factors = factor(normal(substitute(normal(term), falling)))
    turned = [(piece if _seems_positive(piece) else normal(-piece), power) for piece, power in factors]
    size *= (-1) ** sum(power for (piece, power), own in zip(factors, turned, strict=True) if piece is not own[0])
    pieces = [*primes(Fraction(size)), *turned] if size > 0 else []
    is_split = len(pieces) > 1 or any(power != 1 for _, power in pieces)
    return op("mul", *(piece**power if power != 1 else piece for piece, power in pieces)) if is_split else term


def _falling(term: Term) -> list[Term]:
    """The exponentials that are written as reciprocals, so that 1 + exp(-z) and 1 + exp(z) share a factor."""
    atoms = (atom for monomial in polynomial(term) for atom in monomial)
    inner = (part for atom in atoms for part in (_falling(atom.args[0]) if atom.op == "inv" else [atom]))
    return [atom for atom in inner if atom.op == "exp" and not _seems_positive(atom.args[0])]


def _seems_positive(piece: Term) -> bool:
    sizes = polynomial(piece)
    return sizes.get((), next(iter(sizes.values()), 0)) > 0


def _laws(search: Search, positive: Term, facts: Facts) -> Iterator[Theorem]:
    """From which it follows by linear arithmetic that the term is positive, and has that `logarithm`."""
    whole = _factored(positive)
    if whole is not positive:
        laws = list(_laws(search, whole, facts))
        signs = [law for law in laws if law.rule != "axiom"]
        for exponent in (part.args[0] for part in _falling(positive)):
            signs += [axiom("exp_of_sum", exponent, -exponent), axiom("exp_positive", exponent)]
        same = _needed(search.prove(eq(positive, whole), signs, 1, share=4 * _SIGN_WORK))
        yield from (*laws, same, axiom("log_increasing", positive, whole))
    elif whole.op == "mul" and _has_no_minus(whole):
        for count, last in enumerate(whole.args):
            yield from _laws(search, last, facts)
            before = op("mul", ONE, *whole.args[:count])
            yield from (axiom(name, before, last) for name in ("log_of_product", "sign_of_product") if count)
    elif whole.op in ("inv", "pow"):
        base, exponent = (*whole.args, num(-1))[:2]
        yield from _laws(search, base, facts)
        yield axiom("log_of_power", base, exponent)
        yield axiom("sign_of_product", exponent, op("log", base) - logarithm(base))
    elif whole.op == "exp":
        yield from (axiom(name, *whole.args) for name in ("exp_positive", "log_of_exp"))
    elif whole.op == "prod":
        yield from _of_a_product(search, whole.args[0], whole.args[1], facts)
    elif whole.op != "num" or whole.value <= 0:
        plain = search.solve(lt(0, whole), [*facts, *_about(whole, facts)], 20_000)
        yield _needed(plain or search.prove(lt(0, whole), facts, 1, share=_SIGN_WORK))


def _about(term: Term, facts: Facts) -> Iterator[Theorem]:
    """What is plainly known of its parts: the sign of an exponential, and a family's facts at this index."""
    for part in parts_of(term):
        head, indices = spine(part)
        if part.op in ("exp", "pi"):
            yield axiom("exp_positive", *part.args) if part.args else enclose(part)
        for fact in (fact for fact in facts if indices and part.type is REAL and head in fact.conclusion.free):
            for clause in clauses(fact.conclusion):
                if [one.type for one in clause.unknowns] == [one.type for one in indices]:
                    yield from clause.instance(dict(zip(clause.unknowns, indices, strict=True)), fact)


def _needed(theorem: Theorem | None) -> Theorem:
    if theorem is None:
        raise _NoSign
    return theorem


def _of_a_product(search: Search, domain: Term, function: Term, facts: Facts) -> Iterator[Theorem]:
    """Each factor is the exponential of its logarithm."""
    member = assume(domain(index := search.fresh(domain.type.args[0])))
    each = beta(function, index)
    exponent, power = lam(index, logarithm(each)), op("exp", logarithm(each))
    laws = [*_laws(search, each, [*facts, member]), axiom("exp_of_log", each)]
    laws.append(axiom("exp_increasing", op("log", each), logarithm(each)))
    same = _needed(search.solve(eq(each, power), laws, linear=True))
    yield generalise(discharge(same, member.conclusion), index)
    yield from (axiom("prod_congruent", domain, function, lam(index, power)), axiom("prod_of_exp", domain, exponent))
    yield from _laws(search, total := op("exp", op("sum", domain, exponent)), facts)
    yield axiom("log_increasing", op("prod", domain, function), total)


def expansion(search: Search, positive: Term, facts: Facts) -> Theorem | None:
    """⊢ the term is positive, and its logarithm is the `logarithm`."""
    claim = lt(0, positive) & eq(op("log", positive), logarithm(positive))
    try:
        return search.solve(claim, list(dict.fromkeys(_laws(search, positive, facts))), linear=True)
    except _NoSign:
        return None


def expander(search: Search) -> Rewriter:
    def rule(part: Term) -> Rewrite | None:
        if part.op != "log" or (new := logarithm(part.args[0])) is part:
            return None
        return Rewrite(new, partial(expansion, search, part.args[0]), rewriter)

    rewriter = Rewriter(search, rule)
    return rewriter


def vanishes(gap: Term) -> bool:
    """Whether it is 0 if no divisor is, and no range is empty."""
    return cancelled(with_sizes(gap)) is ZERO or with_sizes(cancelled(gap)) is ZERO


def _has_powers(term: Term) -> bool:
    is_whole = term.op == "pow" and term.args[1].op == "num" and term.args[1].value.denominator == 1
    is_made_of_factors = is_whole or term.op in ("mul", "inv")
    return any(map(_has_powers, term.args)) if is_made_of_factors else term.op in ("exp", "pow", "prod")


def _plan(rewriter: Rewriter, goal: Term) -> tuple[Term, Term, Term] | None:
    """Two terms that are equal once their logarithms are multiplied out, and the factor that was taken from both."""
    if goal.op != "eq" or goal.args[0].type is not REAL or goal.size > _LARGEST:
        return None
    left, right = goal.args
    if any(part.op == "log" for part in subterms(goal)) and vanishes(rewriter.result(left - right)):
        return (left, right, ZERO) if rewriter.result(goal) is not goal else None
    common, left, right = apart_from_common(left, right)
    if (_has_powers(left) or _has_powers(right)) and vanishes(rewriter.result(op("log", left) - op("log", right))):
        return left, right, common
    return None


def follows_by_laws(search: Search, goal: Term) -> bool:
    """Whether `by_laws` will prove an unfolded equation, if its factors are positive."""
    return _plan(expander(search), goal) is not None


def _said_to_be_positive(goal: Term) -> Term | None:
    """The product of powers in a goal that is, unfolded, "it is not at most 0"."""
    bound = unfold(goal).args[0] if unfold(goal).op == "not" else goal
    side = bound.args[0] if bound.op == "le" else None
    return side if side and _has_powers(side) and normal(goal) is normal(lt(0, side)) else None


def by_laws(search: Search, goal: Term, facts: Sequence[Theorem], level: int, _: object) -> Theorem | None:
    if positive := _said_to_be_positive(goal):
        return search.solve(goal, [expansion(search, positive, facts)], 0)
    rewriter = expander(search)
    if not (plan := _plan(rewriter, unfold(goal))):
        return None
    left, right, common = plan
    links: list[Theorem | None] = []
    if common is not ZERO:
        links = [expansion(search, side, facts) for side in (left, right)]
        links += [axiom("log_increasing", left, right), axiom("sign_of_product", common, left - right)]
        left, right = logarithm(left), logarithm(right)
    gap = unfold(left - right)
    same = all(links) and rewriter.equation(gap, facts)
    rest = same and search.prove(eq(rewriter.result(gap), 0), facts, 1)
    return search.solve(goal, [same, rest, *links], linear=True) if same and rest else None
