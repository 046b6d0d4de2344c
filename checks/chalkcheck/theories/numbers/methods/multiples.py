"""Multiplying what is known through by the factors that the goal has, so that linear arithmetic can finish.

The solver is slow to substitute E[X] = μ into c²·E[X]/n, or to divide by a positive ε. Here it need not.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from ....kernel import Theorem, axiom, normal, polynomial
from ....kernel.polynomial import Monomial, as_term, monomial_term
from ....prover.pool import Pool, parts_of
from ....prover.rules import leaves
from ....terms import REAL, TRUE, Term
from .arithmetic import is_root

MOST_LEMMAS = 70
HIGHEST_DEGREE = 7
_TOTALS = ("sum", "expect", "prod")
_OPAQUE = (*_TOTALS, "log", "exp")


def close_linearly(pool: Pool, _: int = 0) -> Theorem | None:
    """Only the multiples that are needed join the pool, as the rest would slow the non-linear solver."""
    stated = [gap for literal, _ in pool.literals for gap, _ in _comparisons(literal)]
    atoms = (atom for gap in stated for monomial in polynomial(gap) for atom in monomial)
    if not any(atom.op in _OPAQUE or _is_norm(atom) for atom in atoms):
        return None
    if not pool.first("multiples", len(pool.known), len(stated)):
        return None
    if not (lemmas := dict.fromkeys(islice(_lemmas(pool, stated), MOST_LEMMAS))):
        return None
    pool.search.spend(10 + len(lemmas) // 3)
    found = pool.search.ask(pool.goal, [*pool.known.values(), *lemmas], 100_000, linear=True)
    for premise in found.premises if found else ():
        if premise in lemmas:
            pool.add(premise, about=TRUE)
    return found and pool.close()


@lru_cache(maxsize=1 << 12)
def _comparisons(formula: Term) -> tuple[tuple[Term, bool], ...]:
    """What the formula compares with 0, each with whether it is an equation."""
    compared = (leaf for leaf, _ in leaves(formula) if leaf.op in ("le", "eq") and leaf.args[0].type is REAL)
    return tuple((leaf.args[0], leaf.op == "eq") for leaf in compared)


def _is_norm(atom: Term) -> bool:
    return atom.op == "pow" and is_root(atom) and any(part.op in _TOTALS for part in parts_of(atom))


def _subjects(gap: Term) -> list[Term]:
    """The atoms that a comparison bounds: totals that stand alone in it, and its largest logarithm or exponential.

    A norm counts where it is compared with plain numbers, as in ‖x‖ ≤ R."""
    atoms = [monomial[0] for monomial in polynomial(gap) if len(monomial) == 1]
    alone = [atom for atom in atoms if atom.op in _OPAQUE]
    largest = max((atom.size for atom in alone), default=0)
    norms = [atom for atom in atoms if _is_norm(atom) and not alone]
    is_bound = len(norms) == 1 and len(polynomial(gap)) == 2
    return norms if is_bound else [atom for atom in alone if atom.op in _TOTALS or atom.size == largest]


def _lemmas(pool: Pool, stated: list[Term]) -> Iterator[Theorem]:
    known = [pair for formula in pool.known for pair in _comparisons(formula)]
    queue = list(dict.fromkeys(stated))
    for gap in [gap for gap in queue if any(part.op == "inv" for part in parts_of(gap))][:6]:
        while divisor := next((atom for monomial in polynomial(gap) for atom in monomial if atom.op == "inv"), None):
            gap, lemma = _cleared(gap, divisor)
            yield lemma
            yield from _signs(next(iter(polynomial(divisor.args[0]))))
        queue.append(gap)
    queue += [
        gap for formula, theorem in pool.known.items() if theorem.rule != "axiom" for gap, _ in _comparisons(formula)
    ]
    bounds: dict[Term, dict[Term, bool]] = defaultdict(dict)
    for gap, is_equation in known:
        for atom in _subjects(gap):
            bounds[atom][gap] = is_equation
    seen: set[Monomial] = set()
    norms = {atom: bounds.pop(atom) for atom in list(bounds) if _is_norm(atom)}  # few, so they go first
    for usable, equations in ((norms, False), (bounds, True), (bounds, False)):
        seen.clear()
        for gap in queue:
            for monomial in polynomial(gap):
                if 1 < len(monomial) <= HIGHEST_DEGREE and monomial not in seen:
                    seen.add(monomial)
                    for lemma, merged in _merged_exponentials(monomial) if equations else ():
                        yield lemma
                        queue.append(merged)
                    for bound, factor in _uses(monomial, usable, equations):
                        yield _product(bound, monomial_term(factor))
                        yield from () if equations else _signs(factor)
                        queue.append(normal(bound * monomial_term(factor)))


def _uses(monomial: Monomial, bounds: dict[Term, dict[Term, bool]], equations: bool) -> Iterator[tuple[Term, Monomial]]:
    """The equations, or else the inequalities, on one of the factors, each with the other factors."""
    for place, atom in enumerate(monomial):
        rest = monomial[:place] + monomial[place + 1 :]
        if atom in bounds and any(factor.op != "ind" for factor in rest):
            yield from ((gap, rest) for gap, is_equation in bounds[atom].items() if is_equation == equations)


def _merged_exponentials(monomial: Monomial) -> Iterator[tuple[Theorem, Term]]:
    """Lemmas that make one factor of two exponentials, each with the product that results."""
    powers = [atom for atom in monomial if atom.op == "exp"][:2]
    if len(powers) == 2:
        rest = list(monomial)
        for power in powers:
            rest.remove(power)
        law = _instance("exp_of_sum", *(power.args[0] for power in powers))
        whole, product = law.conclusion.args
        merged = normal(whole * monomial_term(tuple(rest)))
        yield law, merged
        yield _product(whole - product, monomial_term(tuple(rest))), merged


def _cleared(gap: Term, divisor: Term) -> tuple[Term, Theorem]:
    """The gap times what it divides by, and the lemma that the two have the same sign."""
    whole, over = {}, {}
    for monomial, size in polynomial(gap).items():
        if divisor in monomial:
            place = monomial.index(divisor)
            over[monomial[:place] + monomial[place + 1 :]] = size
        else:
            whole[monomial] = size
    x, y, z = as_term(whole), as_term(over), divisor.args[0]
    return normal(x * z + y), _instance("clearing_a_denominator", x, y, z)


def _signs(monomial: Monomial) -> Iterator[Theorem]:
    for place in range(1, len(monomial)):
        yield _product(monomial[place], monomial_term(monomial[:place]))


def _product(x: Term, y: Term) -> Theorem:
    return _instance("sign_of_product", x, y)


@lru_cache(maxsize=1 << 11)
def _instance(name: str, *terms: Term) -> Theorem:
    return axiom(name, *terms)
