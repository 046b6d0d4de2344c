"""A proof as plain data. It is only a recipe: the kernel applies every rule again, and z3 is asked again."""

from collections.abc import Sequence
from functools import lru_cache

from ..kernel import KernelError, Theorem, ancestry
from ..kernel.certificate import infer
from ..kernel.solver import is_unsatisfiable
from ..terms import Term, TermTypeError

# A rule, the numbers of its premises, its terms and its detail. The given theorems have the first numbers.
Inference = tuple[str, tuple[int, ...], tuple[Term, ...], str]
Recipe = tuple[tuple[Inference, ...], int]  # with the number of the theorem
NO_PROOF: Recipe = (), -1


def recipe_of(theorem: Theorem, given: Sequence[Theorem]) -> Recipe:
    numbers = {known: number for number, known in reversed(list(enumerate(given)))}
    inferences: list[Inference] = []
    for part in ancestry([theorem], given):
        numbers[part] = len(given) + len(inferences)
        inferences.append((part.rule, tuple(numbers[premise] for premise in part.premises), part.terms, part.detail))
    return tuple(inferences), numbers[theorem]


def follow(recipe: Recipe, given: Sequence[Theorem]) -> Theorem | None:
    """None if the kernel refuses any part of it."""
    made = list(given)
    try:
        for rule, premises, terms, detail in recipe[0]:
            apply = _infer.__wrapped__ if rule == "assume" else _infer  # a given theorem is told by its identity
            made.append(apply(rule, tuple(made[number] for number in premises), terms, detail))
        return made[recipe[1]]
    except (KernelError, TermTypeError, LookupError, TypeError, ValueError):
        return None


@lru_cache(maxsize=1 << 13)  # the prover's general lemmas stand in many proofs
def _infer(rule: str, premises: tuple[Theorem, ...], terms: tuple[Term, ...], detail: str) -> Theorem:
    return infer(rule, list(premises), list(terms), detail, is_unsatisfiable)
