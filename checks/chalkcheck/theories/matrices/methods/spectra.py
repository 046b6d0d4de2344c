"""Extreme eigenvalues, operator norms and powers. Each is known by what it does to every vector."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, reduce
from itertools import islice
from typing import TYPE_CHECKING

from ....kernel import Theorem, assume, axiom, discharge, generalise, instantiate, normal, polynomial
from ....prover.matching import solve_for
from ....prover.pool import parts_of
from ....terms import (
    INTEGERS,
    MATRIX,
    ONE,
    ZERO,
    Term,
    conjuncts,
    eq,
    forall,
    le,
    matrix,
    num,
    op,
    substitute,
    subterms,
    var,
)
from . import lemmas
from .lemmas import M, N, c, d, follows, n

if TYPE_CHECKING:
    from ....prover.search import Search

MOST_VECTORS = 4
_HOLE = var("#extreme")


def by_vectors(
    search: Search, goal: Term, facts: Sequence[Theorem], level: int, focus: Sequence[Term]
) -> Theorem | None:
    if not any(part.op in ("top_form", "mat_power") for part in parts_of(normal(goal))) and search.depth > 1:
        return None
    stated = {part for fact in facts for part in conjuncts(normal(fact.conclusion))}
    formulas = [goal, *(fact.conclusion for fact in facts if not fact.conclusion.free.isdisjoint(goal.free))]
    new = [
        fact
        for fact in _laws(search, goal, formulas, facts)
        if fact and not stated.issuperset(conjuncts(normal(fact.conclusion)))
    ]
    if not new:
        return None
    known, focus = [*facts, *new], [*focus, *(fact.conclusion for fact in new if fact.conclusion.op != "semidefinite")]
    return _compared(search, goal, known, level) or search.again(goal, known, level, focus)


def _written(formulas: Sequence[Term], *ops: str) -> list[Term]:
    parts = (part for formula in formulas for part in subterms(formula))
    return list(dict.fromkeys(part for part in parts if part.op in ops and not part.loose))


def _laws(search: Search, goal: Term, formulas: Sequence[Term], facts: Sequence[Theorem]) -> Iterator[Theorem | None]:
    for term in _written(formulas, "top_eigenvalue", "bottom_eigenvalue"):
        whole = term.args[0] if term.op == "top_eigenvalue" else op("mat_neg", term.args[0])
        lemma = axiom("rayleigh", whole, op("top_form", whole, term.args[1]), term.args[1])
        yield search.solve(lemma.conclusion.args[1].args[0].args[1], [lemma, *_small(facts)], linear=True)
    for term in _written(formulas, "spectral_norm"):
        whole, rows, columns = term.args
        for vector in islice(_vectors(goal, whole, rows, columns), MOST_VECTORS):
            lemma = reduce(instantiate, (rows, columns, whole, vector), _stretches())
            parts = _STRETCH.args if vector is _FIRST else _STRETCH.args[-1:]
            for part in parts:
                claim = substitute(part, {n: rows, d: columns, M: whole, N: vector})
                yield search.solve(claim, [lemma, *_small(facts)], linear=True)
    powers = _written(formulas, "mat_power")
    for whole, exponent, size in (term.args for term in powers):
        is_step = any(normal(op("mat_power", whole, exponent - 1, size)) is normal(other) for other in powers)
        if is_step or normal(exponent) in (ZERO, ONE):
            lemma = axiom("matrix_power", whole, exponent - 1 if normal(exponent) is not ZERO else ZERO, size)
            yield search.solve(lemma.conclusion.args[1], [lemma, *_small(facts)], linear=True)


def _small(facts: Sequence[Theorem]) -> list[Theorem]:
    return [fact for fact in facts if fact.conclusion.size < 14]


def _vectors(goal: Term, whole: Term, rows: Term, columns: Term) -> Iterator[Term]:
    """Those that the goal measures or multiplies, if it also has their images. Any one gives the norm's sign."""
    yield _FIRST
    found = [part.args[0] for part in _written([goal], "norm") if part.args[1:] == (columns, ONE)]
    found += [part.args[1] for part in _written([goal], "matmul") if part.args[0] is whole]
    yield from dict.fromkeys(found)


def _compared(search: Search, goal: Term, facts: Sequence[Theorem], level: int) -> Theorem | None:
    """The goal bounds one of them from above, so that bound is to hold at every vector."""
    form = normal(goal)
    is_strict, atom = form.op == "not", form.args[0] if form.op == "not" else form
    if atom.op not in ("le", "eq") or atom.args[0].type is MATRIX or (is_strict and atom.op == "eq"):
        return None
    for term in _written([goal], "top_eigenvalue", "bottom_eigenvalue", "spectral_norm"):
        ((key,),) = polynomial(term)
        gap = substitute(atom.args[0], {key: _HOLE})
        slope = polynomial(gap).get((_HOLE,), 0) * (-1 if is_strict else 1)
        if (slope > 0 or atom.op == "eq") and (bound := solve_for(gap, _HOLE, ZERO)):
            if term.op == "spectral_norm":
                found = [_norm_at_most(search, term, bound, facts, level)]
            else:
                found = _top_at_most(search, axiom("rayleigh", key.args[0], bound, key.args[1]), atom, is_strict, facts)
            if theorem := all(found) and search.solve(goal, [*found, *_small(facts)], linear=True):
                return theorem
    return None


def _top_at_most(
    search: Search, lemma: Theorem, atom: Term, is_strict: bool, facts: Sequence[Theorem]
) -> list[Theorem | None]:
    """It is that bound exactly if the room between them is singular."""
    weak, strict = (part.args[1] for part in lemma.conclusion.args[1].args)
    found = [lemma, search.prove(strict if is_strict else weak, facts, 2)]
    if atom.op == "eq" and all(found):
        singular = search.prove(eq(op("det", *strict.args), 0), facts, 1)
        found += [singular, axiom("determinant_positive", *strict.args)]
    return found


def _norm_at_most(search: Search, term: Term, bound: Term, facts: Sequence[Theorem], level: int) -> Theorem | None:
    (whole, rows, columns), vector = term.args, search.fresh(MATRIX)
    factors = [part for part in subterms(whole) if part.op == "matmul"]
    images = [op("norm", op("matmul", part.args[1], vector, columns), part.args[2], 1) for part in factors]
    each = le(op("norm", op("matmul", whole, vector, columns), rows, 1), bound * op("norm", vector, columns, 1))
    others = [fact.conclusion for fact in facts if term not in subterms(fact.conclusion)]
    known = list(filter(None, _laws(search, op("add", each.args[1], *images), others, facts)))
    plain = [fact for fact in facts if not _written([fact.conclusion], "spectral_norm") or fact.conclusion.size < 14]
    holds = search.prove(each, [*plain, *known], min(level, 2), [fact.conclusion for fact in known])
    sign = holds and search.prove(le(0, bound), facts, 1)
    lemma = reduce(instantiate, (rows, columns, whole, bound), _least_stretch())
    return holds and sign and search.solve(le(term, bound), [lemma, generalise(holds, vector), sign, *_small(facts)])


_FIRST = matrix(lambda i, _: op("ind", eq(i, 1)))
_SIZED = INTEGERS(d) & le(1, d)
_NORM, _GRAM = op("spectral_norm", M, n, d), op("matmul", op("transpose", M), M, n)
_TOP, _IMAGE = op("top_form", _GRAM, d), op("matmul", M, N, d)
_STRETCH = op("and", le(0, _NORM), eq(_NORM**2, _TOP), le(op("norm", _IMAGE, n, 1), _NORM * op("norm", N, d, 1)))


def _lengths() -> list[Theorem]:
    """That the lengths of N and of MN are the roots of their squares."""
    vectors = ((N, d), (_IMAGE, n))
    roots = [axiom("root", op("inner", vector, vector, size, 1), num(2)) for vector, size in vectors]
    return roots + [reduce(instantiate, (size, ONE, vector), lemmas.squares(ONE)) for vector, size in vectors]


@cache
def _stretches() -> Theorem:
    """‖M‖ is the root of the largest eigenvalue of MᵀM, and ‖MN‖ ≤ ‖M‖‖N‖ for a vector N."""
    given, law = assume(_SIZED), axiom("rayleigh", _GRAM, _TOP, d)
    below = follows(law.conclusion.args[1].args[0].args[1], law, given)
    first = reduce(instantiate, (n, ONE, op("matmul", M, _FIRST, d)), lemmas.squares(ONE))
    sign = follows(le(0, _TOP), instantiate(below, _FIRST), first, given)
    squares = op("inner", _IMAGE, _IMAGE, n, 1), op("inner", N, N, d, 1)
    bound = follows(le(squares[0], _TOP * squares[1]), instantiate(below, N), given)
    theorem = follows(_STRETCH, bound, sign, axiom("root", _TOP, num(2)), *_lengths())
    return lemmas.closed(discharge(theorem, _SIZED), N)


@cache
def _least_stretch() -> Theorem:
    """‖M‖ ≤ c, if c ≥ 0 and ‖MN‖ ≤ c‖N‖ for all vectors N."""
    each = forall(N, le(op("norm", _IMAGE, n, 1), c * op("norm", N, d, 1)))
    given, law = [assume(one) for one in (_SIZED, le(0, c), each)], axiom("rayleigh", _GRAM, c**2, d)
    squares = op("inner", _IMAGE, _IMAGE, n, 1), op("inner", N, N, d, 1)
    bound = follows(le(squares[0], c**2 * squares[1]), instantiate(given[2], N), given[1], *_lengths())
    top = follows(le(_TOP, c**2), law, generalise(bound, N), given[0])
    theorem = follows(le(_NORM, c), top, reduce(instantiate, (n, d, M, N), _stretches()), *given[:2])
    return lemmas.closed(reduce(discharge, (one.conclusion for one in given), theorem), c)
