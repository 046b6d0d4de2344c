"""Reasoners of several strengths, by which a student's claims are weighed.

Only the three weakest, which do no search, may be asked what does not follow: the prover's failures say nothing.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from itertools import product
from math import prod
from random import Random
from typing import Any, Literal

from ...kernel import assume, normal, polynomial, solve
from ...prover import prove
from ...refuter import Counterexample, Effort, refute
from ...terms import REAL, Term, beta, by_key, eq, fun, lam, make, num, op, subterms, var
from .chains import link_of
from .surface import surface

Reasoner = Literal["surface", "linear", "algebra", "prover"]  # the weakest first
WEAK: tuple[Reasoner, ...] = ("surface", "linear", "algebra")
_SIGN_TRIALS = 60


@dataclass(frozen=True)
class Claim:
    """A proved step of the student's."""

    term: Term
    conditions: frozenset[Term] = frozenset()  # the student's own suppositions in force there
    chain: int | None = None
    hints: tuple[str, ...] = ()  # the reasons that its sentence gives


def follows(goal: Term, premises: Sequence[Term], reasoner: Reasoner = "linear") -> bool:
    return _follows(goal, tuple(dict.fromkeys(premises)), reasoner)


@lru_cache(maxsize=1 << 12)  # what follows from the sheet alone is asked for every student
def _follows(goal: Term, premises: tuple[Term, ...], reasoner: Reasoner) -> bool:
    if reasoner == "surface":
        return follows(surface(goal), [surface(premise) for premise in premises])
    facts = [assume(premise) for premise in premises]
    if reasoner == "prover":
        return prove(goal, facts, effort="quick") is not None
    return solve(goal, facts, linear=reasoner == "linear") is not None


@lru_cache(maxsize=1 << 10)
def fails(claim: Term, premises: tuple[Term, ...], effort: Effort = "full") -> bool:
    """Whether there is a counterexample."""
    return isinstance(refute(claim, premises, effort=effort), Counterexample)


def contributes(support: Sequence[Term], claim: Term, given: Sequence[Term]) -> bool:
    """Whether the `support` lets a weaker reasoner reach the claim."""
    for reasoner in WEAK if support else ():
        if follows(claim, given, reasoner):
            return False
        if follows(claim, [*given, *support], reasoner):
            return True
    return False


def put_to_use(claim: Term, goal: Term) -> Iterator[Term]:
    """What a claim about every point says once it is averaged, summed, or taken at the goal's letters."""
    indices = {part.args[1] for part in subterms(claim) if part.op == "apply"} & (claim.variables - goal.variables)
    domains = by_key({part.args[0] for part in subterms(goal) if part.op == "sum" and not part.loose})
    for index, domain in product(by_key(indices), domains):
        if domain.type.args[0] is index.type:
            yield from put_to_use(op("forall", domain, lam(index, claim)), goal)
    if claim.op != "forall":
        return
    domain, body = claim.args
    if body.op == "lambda" and (link := link_of(body.args[0])) and link.left.type is REAL:
        total, over = ("expect", domain.args[0]) if domain.op == "carrier" else ("sum", domain)
        sides = (make("lambda", (side,), fun(body.type.args[0], REAL), "") for side in (link.left, link.right))
        if domain.op == "carrier" or any(part.op == "sum" and part.args[0] is domain for part in subterms(goal)):
            yield op("eq" if link.kind == "eq" else "le", *(op(total, over, side) for side in sides))
            return
    for letter in by_key(goal.variables):
        if letter.type is body.type.args[0]:
            instance = beta(body, letter)
            yield instance.args[1] if instance.op == "implies" else instance


def counts(goal: Term, given: Sequence[Term]) -> list[Term]:
    """That a sum of n ones is n, which multiplying out a sum leaves to do."""
    sums = {part for part in subterms(normal(goal)) if part.op == "sum" and not part.loose}
    ones = [part for part in by_key(sums) if part.args[0].op == "range" and not part.args[1].variables]
    sizes = (eq(part, part.args[0].args[1] - part.args[0].args[0] + num(1)) for part in ones)
    return [size for size in sizes if follows(size, given, "prover")]


def is_an_instance(claim: Term, given: Sequence[Term]) -> bool:
    """Whether it only adds up what the hypotheses about every element say of its letters."""
    instances = [
        op("implies", op("member", letter, fact.args[0]), beta(fact.args[1], letter))
        for fact in given
        for letter in by_key(claim.variables)
        if fact.op == "forall" and letter.type is fact.args[1].type.args[0]
    ]
    return bool(instances) and follows(claim, [*given, *instances])


def at_a_point(formula: Term) -> Term:
    return beta(formula.args[1], var("#point", formula.args[1].type.args[0])) if formula.op == "forall" else formula


def is_rescaled(claim: Term, goal: Term, sizes: Sequence[Term] = ()) -> bool:
    """Whether one relation is the other with its terms moved and its fractions cleared, given these `counts`."""
    links = [link for link in map(link_of, (claim, goal)) if link and link.left.type is REAL]
    if len(links) < 2:
        return False
    values = {size.args[0]: size.args[1] for size in sizes}
    # The normal form of d/d keeps the case d = 0, which clearing fractions leaves out.
    denominators = (part.args[0] for part in subterms(normal(goal)) if part.op == "inv" and not part.loose)
    values |= {op("ind", eq(denominator, 0)): num(0) for denominator in denominators}
    gaps = [link.right - link.left for link in links]
    random, signs = Random(0), set()
    for _ in range(_SIGN_TRIALS):
        signs.add(_sign_of_ratio(gaps, values, random))
        if {-1, 1} <= signs:
            return False
    return _has_one_sign(gaps, values)


def _worked_out(
    term: Term, values: Mapping[Term, Term], number: Callable[[Fraction], Any], unknown: Callable[[Term], Any]
) -> Any:
    """The term's normal form, in floats or in sympy."""

    def factor(atom: Term) -> Any:
        if atom in values:
            return _worked_out(values[atom], values, number, unknown)
        if atom.op == "inv":
            return 1 / _worked_out(atom.args[0], values, number, unknown)
        if atom.op == "pow" and atom.args[1].op == "num" and abs(atom.args[1].value) < 1:
            return _worked_out(atom.args[0], values, number, unknown) ** number(atom.args[1].value)
        return unknown(atom)

    products = (prod(map(factor, atoms), start=number(times)) for atoms, times in polynomial(term).items())
    return sum(products, number(Fraction(0)))


def _sign_of_ratio(gaps: Sequence[Term], values: Mapping[Term, Term], random: Random) -> int:
    """At random positive values, which spare most calls of sympy. It is 0 where there is no telling."""
    unknown = cache(lambda _: 10 ** random.uniform(-1.5, 1.5))
    try:
        first, second = (_worked_out(gap, values, float, unknown) for gap in gaps)
    except ArithmeticError:
        return 0
    is_clear = all(isinstance(one, float) and abs(one) > 1e-6 for one in (first, second))
    return 0 if not is_clear else 1 if first * second > 0 else -1


def _has_one_sign(gaps: Sequence[Term], values: Mapping[Term, Term]) -> bool:
    import sympy

    unknown = cache(lambda _: sympy.Dummy(positive=True))
    first, second = (_worked_out(gap, values, sympy.Rational, unknown) for gap in gaps)
    ratio = sympy.factor(second / first) if first != 0 and second != 0 else sympy.S.Zero
    return bool(ratio.is_positive or ratio.is_negative)
