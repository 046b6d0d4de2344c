"""Which goals matrix algebra is tried on, and which of them no other theory could help with."""

from collections.abc import Sequence
from functools import lru_cache

from ....kernel import Theorem, normal, polynomial
from ....prover.pool import parts_of
from ....prover.rules import leaves
from ....terms import MATRIX, REAL, Term, subterms
from .equations import is_in_words, zero_matrix
from .words import Alphabet, arguments, is_about_matrices, is_number


def is_for_matrices(goal: Term, facts: Sequence[Theorem], focus: Sequence[Term]) -> bool:
    """Whether the goal has a matrix, or a number that one of the facts ties to a matrix, such as an eigenvalue."""
    if is_about_matrices(goal, *focus) or any(part.op in ("inverse", "invertible") for part in parts_of(normal(goal))):
        return True
    stated = (fact.conclusion for fact in facts)
    return any(is_about_matrices(fact) and not fact.free.isdisjoint(goal.free) for fact in stated)


def is_exhausted(goal: Term, facts: Sequence[Theorem], level: int) -> bool:
    """Whether the goal and the facts speak only of whole matrices. Entries may still help a thorough search."""
    form = normal(goal)
    if not is_about_matrices(form) or not _is_whole(form) or level > 1 and _has_comparison(form):
        return False
    sizes = {part.args[1] for part in subterms(form) if part.op in ("range", "invertible")}
    stated = [normal(fact.conclusion) for fact in facts]
    if any(fact.op == "eq" and not is_about_matrices(fact) and not fact.free.isdisjoint(sizes) for fact in stated):
        return False  # two sizes may be one
    return all(_is_whole(fact) for fact in stated if fact.op != "forall" or not fact.free.isdisjoint(form.free))


def is_final(goal: Term, facts: Sequence[Theorem]) -> bool:
    """The same, for a goal that is an equation between matrices."""
    return zero_matrix(normal(goal)) is not None and is_exhausted(goal, facts, 1)


def _has_comparison(formula: Term) -> bool:
    return any(leaf.op == "le" or leaf.op == "eq" and not asserted for leaf, asserted in leaves(formula))


@lru_cache(maxsize=1 << 12)
def _is_whole(formula: Term) -> bool:
    return all(_is_whole_leaf(leaf) for leaf, _ in leaves(formula))


def _is_whole_leaf(leaf: Term) -> bool:
    if leaf.op == "forall" and leaf.args[0].type.args[0] is MATRIX:
        return not any(arguments(subterms(leaf)))
    if leaf.op == "forall":
        return bool((matrix := zero_matrix(leaf)) and is_in_words(matrix)) and _is_plain(leaf)
    if leaf.op in ("le", "eq"):
        return leaf.args[0].type is REAL and _is_whole_number(leaf.args[0])
    return leaf.op == "invertible" or not is_about_matrices(leaf)


def _is_plain(term: Term) -> bool:
    parts = list(subterms(term))
    return not any(arguments(parts)) and all(part.op not in ("exp", "log", "expect", "sup", "prod") for part in parts)


def _is_whole_number(number: Term) -> bool:
    alphabet = Alphabet()
    for atom in {atom for monomial in polynomial(number) for atom in monomial}:
        if atom.op in ("inv", "abs") or atom.op == "pow" and atom.args[1].op == "num":
            is_whole = _is_whole_number(atom.args[0])
        elif atom.op == "ind":
            is_whole = _is_whole(atom.args[0])
        else:
            is_whole = atom.op == "var" or bool((word := alphabet.word(atom)) and is_number(word)) and _is_plain(atom)
        if not is_whole:
            return False
    return True
