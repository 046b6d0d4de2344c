"""The checks on one numbered statement. Each says how it ended, or raises `Disagreement`."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from .cast import OTHER_LETTERS, Cast
from .duel import Disagreement, Effort, duel
from .fuzz import survive
from .mutants import audit, cases, mutant
from .propositions import inference
from .statements import statement
from .texts import document, respelt, round_trip, verdict

_CAST, _OTHER_CAST = Cast(), Cast(OTHER_LETTERS)


def _effort(seed: int) -> Effort:
    return "full" if seed % 1999 == 1 else "quick" if seed % 37 == 1 else "glance"


def prover_against_evaluator(seed: int) -> str:
    drawn = statement(seed, _CAST)
    return duel(drawn, "quick" if drawn.theory == "analysis" and seed % 5 == 0 else _effort(seed))


def infer(seed: int) -> str:
    return duel(inference(seed, _CAST), _effort(seed))


def print_and_read(seed: int) -> str:
    return round_trip(statement(seed, _CAST))


def reword(seed: int) -> str:
    """The whole checker on the statement as written, with other letters, and in other spellings."""
    drawn = statement(seed, _CAST)
    text, outcome = document(drawn), duel(drawn, "quick")
    original = verdict(text)
    if (outcome, original) in (("proved", "refuted"), ("refuted", "proved"), ("undefined", "proved")):
        raise Disagreement(f"{outcome} as a term, but {original} as text\n{text}")
    for other in (document(statement(seed, _OTHER_CAST)), respelt(text, Random(seed))):
        if (changed := verdict(other)) != original:
            raise Disagreement(f"{original}:\n{text}\nbut {changed}:\n{other}")
    return original


def damage(seed: int) -> str:
    random = Random(seed)
    return survive(random.choice(cases()) if random.random() < 0.5 else document(statement(seed, _CAST)), random)


def mutate(seed: int) -> str:
    return audit(mutant(Random(seed)))


class Hunt(NamedTuple):
    check: Callable[[int], str]
    every: int  # the costly ones skip statements; no period shares a factor with the number of theories


HUNTS = {
    "duel": Hunt(prover_against_evaluator, 1),
    "infer": Hunt(infer, 20),
    "print": Hunt(print_and_read, 50),
    "reword": Hunt(reword, 500),
    "mutate": Hunt(mutate, 500),
    "fuzz": Hunt(damage, 20),
}
