"""Signs of a slip that lie in the form of a failing step, where no edit mends it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Container, Iterator
from dataclasses import replace
from typing import Literal

from ...terms import AMBIENT, EQUATIONS, MATRIX, ORDERS, OUTCOME, REAL, ZERO, Term, Trait, Type, having, make, subterms
from ..relations import sides_of, subject_of
from .examining import MANY_MODELS, MODELS, Examination

Form = Literal["no symbols", "never", "recovers", "like sides", "no solution"]

_LATER_SIGNS = {"add": 1, "mat_add": 1, "sub": -1, "mat_sub": -1}  # of the terms after the first
_ORTHONORMAL = re.compile(r"(?:\\\w+\{)?[QUVWu]\b")
_SMALLEST = 6  # a shorter equation, such as A² = A, states a property
# What the words often say, and the kind of part about which they say it. Like sides may then be equal after all.
_OFTEN_SAID: dict[str, Callable[[Term], bool]] = {
    "a mean is 0": lambda part: part.op in ("variance", "cond_expect") or (part.op == "mul" and ZERO in part.args),
    "it is orthonormal": lambda part: part.op in ("transpose", "inner") and bool(_ORTHONORMAL.match(part.args[0].name)),
    "it commutes with its matrix": lambda part: (
        part.op == "apply" and part.args[1].op == "table" and part.type is MATRIX
    ),
    "the events are independent": lambda part: part.op == "mul" and all(one.op == "prob" for one in part.args),
    "the events are disjoint": lambda part: part.op == "prob" and any(one.op == "or" for one in subterms(part)),
}


def sign_in_its_form(found: Examination, following: Term | None, assumed: Container[Term]) -> Form | None:
    """`following` is the next link of the step's chain."""
    claim = found.claim
    if sides_of(claim) and not any(part.op in ("var", "named") for part in subterms(claim)) and not subject_of(claim):
        return "no symbols"
    has_a_constant = any("const" in one.name.lower() for one in claim.variables)  # which may change from side to side
    if claim.op not in EQUATIONS or found.is_rough or has_a_constant or found.is_true(claim):
        return None
    if following is not None and _recovers(found, following):
        return "recovers"
    if any(one in assumed for one in found.left_out) or not _have_like_symbols(*claim.args[:2]):
        return None
    return "like sides" if not _may_lack_a_hypothesis(claim) and found.seldom_holds else None


def sign_in_its_values(alone: Examination) -> Form | None:
    """Of a bound in one number, which no hypothesis on another symbol can excuse."""
    claim = alone.claim
    if claim.op not in ORDERS or [one.type for one in claim.variables] != [REAL]:
        return None
    if not any(part.op in having(Trait.IRRATIONAL) for part in subterms(claim)):  # it may just say where the number is
        return None
    free = replace(alone, ranges=(), conditions=())
    return "never" if alone.is_true(~claim, MANY_MODELS) and not free.counterexample(~claim, any_sign=True) else None


def _recovers(found: Examination, following: Term) -> bool:
    claim = found.claim
    if following.op != claim.op or following.args[0] is not claim.args[1] or _count("series", claim):
        return False
    ends = make(claim.op, (claim.args[0], *following.args[1:]))
    is_set_to = not following.args[1].variables and bool(found.used)  # "… = 0" may be an equation to solve
    return not is_set_to and ends.variables <= claim.variables and found.is_true(ends, MODELS + 1)


def _may_lack_a_hypothesis(claim: Term) -> bool:
    left, right = claim.args[:2]
    random = [one for one in claim.variables if _is_random(one.type)]
    return (
        claim.size < _SMALLEST
        or _definitions_in(left) != _definitions_in(right)  # one may be out of date
        or (len(random) > 1 and any(one.type.args[0] is not OUTCOME for one in random))  # members may be independent
        or _count("sum", left) != _count("sum", right)  # weights may add up to 1
        or _has_a_chance(left) != _has_a_chance(right)  # a law may have been given
        or any(is_about(part) for part in subterms(claim) for is_about in _OFTEN_SAID.values())
    )


def _definitions_in(side: Term) -> set[Term]:
    return {part for part in subterms(side) if part.op == "named"}


def _has_a_chance(side: Term) -> bool:
    return bool(_count("prob", side) or _count("cond_prob", side))


def _count(operator: str, term: Term) -> int:
    return sum(part.op == operator for part in subterms(term))


def _have_like_symbols(left: Term, right: Term) -> bool:
    """In what differs between them."""
    differing = [pair for pair in zip(left.args, right.args, strict=False) if pair[0] is not pair[1]]
    if left.op == right.op == "apply" and len(differing) == 1 and left.args[0] is right.args[0]:
        return _have_like_symbols(*differing[0])
    summands = [Counter(_summands(side, 1)) for side in (left, right)]
    own, other = (
        {unknown for _, part in one - another for unknown in _unknowns(part)}
        for one, another in (summands, summands[::-1])
    )
    return bool(own) and own == other


def _summands(term: Term, sign: int) -> Iterator[tuple[int, Term]]:
    if term.op not in _LATER_SIGNS:
        yield sign, term
    for at, part in enumerate(term.args if term.op in _LATER_SIGNS else ()):
        yield from _summands(part, sign * _LATER_SIGNS[term.op] if at else sign)


def _is_random(type: Type) -> bool:
    return type.kind == "fun" and (type.args[0] is OUTCOME or _is_random(type.args[1]))


def _unknowns(term: Term) -> Iterator[Term]:
    """Its symbols, and each value that it takes of a function. Nothing relates two values of an unknown one."""
    for part in subterms(term):
        if part.op == "var" and part is not AMBIENT:
            yield part
        elif part.op == "apply" and part.args[0].op == "var" and part.args[1].op != "bound":
            yield from [part] if part.args[1].args or part.args[1].type is REAL else []
