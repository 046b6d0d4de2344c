"""A failing step that may not be accused: is it probably a mistake all the same?

Most such steps are true, and fail only for want of something that was not read. So failing is not enough for a suspect.
It must fail on ordinary values that meet the formulas around it, and show a second sign: one of a kind that a missing
hypothesis seldom gives.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Sequence
from fractions import Fraction
from itertools import islice
from typing import Literal

from ..refuter import Counterexample, work_of
from ..runtime.searches import refute
from ..terms import AMBIENT, MATRIX, REAL, Term, make, num, op, subterms
from .examining import Examination, unspoken
from .relations import EQUATIONS, ORDERS, sides_of
from .repair import NUMBER_CHANGED, Repair, says_nothing, slips
from .solving import put_back

Form = Literal["no symbols", "recovers", "like sides"]
Sign = int | Form  # a number counts through the claim's slips

_EDITS, _WORK, _SEARCHES = 400, 80_000, 3
_MODELS = 5
_SLACK = Fraction(1, 5)  # the share by which a sharp bound cannot be improved


def edit_that_mends(found: Examination, *, may_turn: bool) -> int | None:
    claim = found.claim
    if not sides_of(claim) or (claim.op in EQUATIONS and _has_a_stranger(found.put(claim))):
        return None
    fuller, searches = None, 0
    for number, repair in _holding_edits(found, claim, lambda mended: mended):
        mended = repair.claim
        is_turned = mended.op != claim.op
        fuller = fuller or found.sampled(_MODELS)
        # With other formulas in play, the opposite bound is often just what the text showed before.
        if is_turned and (found.used or not may_turn) or not fuller.is_true(mended) or _redefines(claim, mended):
            continue
        if claim.op in EQUATIONS:
            return number if fuller.seldom_holds else None
        searches += 1
        if (fuller.seldom_holds or not is_turned) and _is_sharp(fuller, repair):
            return number
        if searches == _SEARCHES:
            break
    return None


def edit_that_solves(claim: Term, row: Term, back: Examination) -> int | None:
    """`back` is the examination of the row with the claim's value put back."""
    for number, repair in _holding_edits(back, claim, lambda mended: put_back(mended, row)):
        mended, solved = repair.claim, put_back(repair.claim, row)
        if (
            solved
            and mended.op == claim.op
            and mended.args[0] is claim.args[0]
            and back.sampled(_MODELS).is_true(solved)
        ):
            return number
    return None


def _holding_edits(
    found: Examination, claim: Term, test: Callable[[Term], Term | None]
) -> Iterator[tuple[int, Repair]]:
    work = 0
    for number, repair in enumerate(islice(slips(claim, found.ranges, found.symbols), _EDITS if found.models else 0)):
        tested = test(repair.claim)
        holds = tested is not None and found.is_true(tested)
        work += work_of(found.models[0]) + repair.claim.size
        if holds and not says_nothing(repair.claim):
            yield number, repair
        if work > _WORK:
            return


def _redefines(claim: Term, mended: Term) -> bool:
    """An equation for one symbol may give it a new meaning. Only an edit within its right side speaks against that."""
    left = claim.args[0]
    while left.op == "apply" or (left.op == "pow" and left.args[1].op == "num"):
        left = left.args[0]
    if claim.op not in EQUATIONS or left.op not in ("named", "var"):
        return False
    is_negated = mended.args[1].op == "neg" and mended.args[1].args[0] is claim.args[1]
    is_bare = claim.args[0].op != "apply" or not claim.args[0].args[1].args
    return is_bare and (
        mended.args[0] is not claim.args[0] or not claim.args[1].variables or (is_negated and left.op == "named")
    )


def _has_a_stranger(equation: Term) -> bool:
    """Whether a symbol stands just once in it. No small edit can make that cancel."""
    left, right = (side.variables for side in equation.args[:2])
    lone = (one for one in left ^ right if one is not AMBIENT and _count(one, equation) == 1)
    return any(not _is_a_size(one, equation) for one in lone)


def _count(variable: Term, term: Term) -> int:
    return int(term is variable) + sum(_count(variable, part) for part in term.args if variable in part.variables)


def _is_a_size(variable: Term, equation: Term) -> bool:
    sized = (part for part in subterms(equation) if part.op == "range" or (part.args and part.args[0].type is MATRIX))
    return any(variable in part.args[1:] for part in sized)


def _is_sharp(found: Examination, repair: Repair) -> bool:
    """Almost any inequality can be weakened until it holds. The one that was meant is no weaker than it need be."""
    mended, is_turned = repair.claim, repair.claim.op != found.claim.op
    if _fails_somewhere(found, mended):
        return False
    if mended.op not in ORDERS:
        return is_turned
    equal = op("eq", *mended.args)
    if is_turned:  # where the sides are equal, the text may only have set that case aside
        return not found.is_true(equal) and {mended.op, found.claim.op} not in ({"le", "lt"}, {"ge", "gt"})
    bounds = [op("eq", *one.args) for one in found.conditions if one.op in ORDERS]
    if found.is_true(equal) or any(found.given(bound).is_true(equal) for bound in bounds):
        return True
    low, high = mended.args if mended.op in ("le", "lt") else mended.args[::-1]
    tighter = op("le", low, high - num(_SLACK) * op("abs", high))
    is_plain = repair.edit == NUMBER_CHANGED and not found.conditions and bool(high.variables)
    return is_plain and high.variables <= low.variables and _fails_somewhere(found, tighter)


def _fails_somewhere(found: Examination, formula: Term) -> bool:
    search = refute(found.put(formula), found.facts, found.symbols, effort="modest", simplest=False)
    return isinstance(search, Counterexample)


def sign_in_its_form(found: Examination, following: Term | None, assumed: Container[Term]) -> Form | None:
    """`following` is the next link of the step's chain."""
    claim = found.claim
    if sides_of(claim) and not any(part.op in ("var", "named") for part in subterms(claim)):
        return "no symbols"
    if claim.op not in EQUATIONS:
        return None
    if following is not None and following.op == claim.op and following.args[0] is claim.args[1]:
        ends = make(claim.op, (claim.args[0], *following.args[1:]))
        if ends.variables <= claim.variables and found.is_true(ends) and found.sampled(_MODELS).is_true(ends):
            return "recovers"
    if not _have_like_symbols(*claim.args[:2]) or any(one in assumed for one in found.left_out):
        return None
    if any(part.op == "apply" and part.args[1].op == "table" and part.type is MATRIX for part in subterms(claim)):
        return None  # a function of a matrix may keep it symmetric, or commute with it
    hidden = unspoken(found)
    fails = found.sampled(_MODELS).seldom_holds and not (hidden and found.given(*hidden).holds)
    return "like sides" if fails else None


def _have_like_symbols(left: Term, right: Term) -> bool:
    """In what differs between them."""
    differing = [pair for pair in zip(left.args, right.args, strict=False) if pair[0] is not pair[1]]
    if left.op == right.op == "apply" and len(differing) == 1 and left.args[0] is right.args[0]:
        return _have_like_symbols(*differing[0])
    own = frozenset(_unknowns(left))
    return bool(own) and own == frozenset(_unknowns(right))


def _unknowns(term: Term) -> Iterator[Term]:
    """Its symbols, and each value that it takes of a function. Nothing relates two values of an unknown one."""
    for part in subterms(term):
        if part.op == "var" and part is not AMBIENT:
            yield part
        elif part.op == "apply" and part.args[0].op == "var" and part.args[1].op != "bound":
            yield from [part] if part.args[1].args or part.args[1].type is REAL else []


def second_sign(
    stages: Sequence[Examination], following: Term | None, assumed: Container[Term], *, only_edits: bool
) -> Sign | None:
    tested = [stage for stage in stages if stage.models]
    for found in tested[:: max(len(tested) - 1, 1)]:  # the first and the last
        if (number := edit_that_mends(found, may_turn=not only_edits)) is not None:
            return number
    return sign_in_its_form(tested[-1], following, assumed) if tested and not only_edits else None
