"""A failing step that may not be accused: is it probably a mistake all the same?

Most such steps are true, and fail only for want of something that was not read. So failing is not enough for a suspect.
It must fail on ordinary values that meet the formulas around it, and show a second sign: one of a kind that a missing
hypothesis seldom gives.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from typing import Literal

from ...printing import latex
from ...refuter import needs_stand_ins, seems_true, work_of
from ...terms import AMBIENT, EQUATIONS, ONE, ORDERS, REAL, ZERO, Term, Trait, having, num, op, subterms
from ..context.premises import variables_of
from ..relations import sides_of, subject_of
from ..search.instances import at_same_letters
from .examining import MANY_MODELS, MODELS, Examination, is_property, is_size
from .forms import Form, sign_in_its_form, sign_in_its_values
from .repair import Repair, is_degenerate, says_nothing, slips
from .solving import put_back

# Which signs count: none, those for what may be a mere mention, those for what the text only states, or all.
Signs = Literal["none", "edits", "taken", "all"]
Sign = int | Form  # a number counts through the claim's slips

_EDITS, _WORK, _SEARCHES = 600, 80_000, 6
_KEEPING_SHAPE = ("a number changed", "a power changed")
_OFTEN_SYMMETRIC = (r"\Sigma", r"\Lambda", r"\Gamma", "D")
# By the kind of edit, the new parts that more often stand in for a hypothesis or a misreading than they undo a slip.
_SELDOM: dict[str, Callable[[Term, Term], bool]] = {
    "a sign changed": lambda _, part: part.op == "prob",
    "a transpose changed": lambda _, part: part.op == "transpose" and part.args[0].name.startswith(_OFTEN_SYMMETRIC),
    "an operation changed": lambda claim, _: claim.op in ORDERS or subject_of(claim) is not None,
    "a power changed": lambda claim, part: claim.op in ORDERS and part.op == "pow" and part.args[0] in claim.args,
    "a 1 added or taken away": lambda claim, part: part.op == "sub" and claim.args[1] in (ZERO, ONE),
}
_SLACK = Fraction(1, 5)  # the share by which a sharp bound cannot be improved


def edit_that_mends(found: Examination, *, may_turn: bool) -> int | None:
    claim = found.claim
    is_equation = claim.op in EQUATIONS
    if not sides_of(claim) or (is_equation and len(_strangers(found, claim)) > 2):
        return None
    searches = 0
    for number, repair in _holding_edits(found, claim, lambda one: None if _strangers(found, one) else one):
        mended = repair.claim
        is_turned = mended.op != claim.op
        if (is_turned and not may_turn) or _redefines(claim, mended):
            continue
        if is_equation and not _shows(claim, repair):
            continue
        if is_equation:
            is_sure = len(found.models(MODELS)) == MODELS or not found.conditions
            return number if is_sure and found.seldom_holds and not found.is_void(mended) else None
        if _chances_in(mended) != _chances_in(claim):
            continue
        if (is_turned and not found.seldom_holds) or not found.is_true(mended, MANY_MODELS):
            continue
        numbers = (op("gt", one, 0) for one in found.put(claim).variables if one.type is REAL)
        if is_turned and claim.args[0].op == "abs" and claim.args[1].op == "num":  # how "about" is read
            continue
        if is_turned and not found.used and {side.op for side in claim.args} == {"var", "num"}:  # another case
            continue
        if is_turned and not all(found.is_true(one) for one in numbers):  # a negative factor turns it rightly
            continue
        if found.used and len(found.models(MANY_MODELS)) < (MANY_MODELS if is_turned else MODELS):
            break  # too few to tell it from chance
        if not _shows(claim, repair):
            continue
        searches += 1
        if _is_sharp(found, repair):
            return number
        if searches == _SEARCHES:
            break
    return None


def edit_that_solves(claim: Term, row: Term, back: Examination) -> int | None:
    """`back` is the examination of the row with the claim's value put back."""
    for number, repair in _holding_edits(back, claim, lambda mended: put_back(mended, row)):
        if repair.claim.op == claim.op and repair.claim.args[0] is claim.args[0] and _shows(claim, repair):
            return number
    return None


def edit_that_rearranges(alone: Examination, row: Term, *, is_above: bool) -> int | None:
    """The edit after which the step is the row with its terms moved. That needs no values that meet the row."""
    claim, row = alone.claim, at_same_letters(row, alone.claim)
    is_alike = {claim.op, row.op} <= set(ORDERS) or (is_above and claim.op == row.op == "eq")
    if not is_alike or row.args[0].type is not REAL or not _proper(claim) or _proper(claim) != _proper(row):
        return None
    if claim.args[0].type is not REAL or _chances_in(claim) or (subject_of(claim) and claim.args[0] is row.args[0]):
        return None

    def moved(relation: Term) -> Term:
        if relation.op == "eq":
            return op("eq", _slack(relation) ** 2, _slack(row) ** 2)
        return op("eq", _slack(relation), _slack(row))

    found = replace(alone, claim=moved(claim))
    for number, repair in () if found.holds else _holding_edits(found, claim, moved):
        # A row that the edit merely copies is as likely to be the other half of a system.
        if (
            set(repair.claim.args) != set(row.args)
            and (is_above or repair.claim.op == claim.op)
            and _shows(claim, repair)
        ):
            return number if (repair.claim.op == "eq") == (claim.op == "eq") else None
    return None


def _proper(formula: Term) -> set[Term]:
    """Its symbols, without the sizes of its vectors."""
    return {one for one in formula.variables if not is_size(one, formula)}


def _chances_in(claim: Term) -> set[Term]:
    """At ordinary values most of these are 0, so that an edit within one proves little."""
    return {part for part in subterms(claim) if part.op in having(Trait.CHANCE)}


def _slack(relation: Term) -> Term:
    low, high = relation.args if relation.op in ("le", "lt") else relation.args[::-1]
    return high - low


def is_no_solution(claim: Term, row: Term, back: Examination) -> bool:
    """With the same symbols as the row, it can hardly have come from another equation."""
    is_alike = claim.op in EQUATIONS and claim.variables == row.variables and len(claim.variables) > 2
    return is_alike and bool(back.models()) and not back.is_rough and back.seldom_holds


def _holding_edits(
    found: Examination, claim: Term, test: Callable[[Term], Term | None]
) -> Iterator[tuple[int, Repair]]:
    work, models = 0, found.models()
    for number, repair in enumerate(islice(slips(claim, found.ranges, found.symbols), _EDITS if models else 0)):
        work += repair.claim.size
        if tested := test(repair.claim):
            holds = found.is_true(tested, 1)
            work += work_of(models[0])
            if holds and _is_an_edit(claim, repair) and found.is_true(tested, MODELS + 1):
                yield number, repair
        if work > _WORK:
            return


def _is_an_edit(claim: Term, repair: Repair) -> bool:
    mended = repair.claim
    if repair.drops_a_symbol:
        return False
    is_seldom = _SELDOM.get(repair.edit)
    if is_seldom and any(is_seldom(claim, part) for part in set(subterms(mended)).difference(subterms(claim))):
        return False
    return is_degenerate(claim) or not is_degenerate(mended)


def _shows(claim: Term, repair: Repair) -> bool:
    """Whether the edit changes what is printed, and leaves the sides different. It is slow, so it is asked last."""
    return latex(repair.claim) != latex(claim) and not says_nothing(repair.claim)


def _redefines(claim: Term, mended: Term) -> bool:
    """An equation for one symbol may give it a new meaning. Only an edit within its right side speaks against that."""
    if not (subject := subject_of(claim)):
        return False
    left, right = mended.args[:2]
    is_negated = right.op == "neg" and right.args[0] is claim.args[1] and subject.op == "named"
    is_circular = subject in right.variables - claim.args[1].variables
    return left is not claim.args[0] or not claim.args[1].variables or is_negated or is_circular


def _strangers(found: Examination, claim: Term) -> list[Term]:
    """The symbols that stand just once in an equation, and in nothing that is assumed. They cannot cancel."""
    if claim.op not in EQUATIONS:
        return []
    equation, tied = found.put(claim), variables_of(found.conditions) | {AMBIENT}
    left, right = (side.variables for side in equation.args[:2])
    lone = [one for one in (left ^ right) - tied if _count(one, equation) == 1]
    moving = variables_of(part for part in subterms(equation) if part.op in having(Trait.SLOPE)) if lone else ()
    return [one for one in lone if one not in moving and not is_size(one, equation)]


@lru_cache(maxsize=1024)
def _count(variable: Term, term: Term) -> int:
    return int(term is variable) + sum(_count(variable, part) for part in term.args if variable in part.variables)


def _is_sharp(found: Examination, repair: Repair) -> bool:
    """Almost any inequality can be weakened until it holds. The one that was meant is no weaker than it need be."""
    mended, is_turned = repair.claim, repair.claim.op != found.claim.op
    if mended.op not in ORDERS:
        return is_turned
    equal = op("eq", *mended.args)
    if is_turned:  # where the sides are equal, the text may only have set that case aside
        is_bare = any(side.op in ("var", "apply") for side in mended.args) and ZERO in mended.args
        is_opposite = {mended.op, found.claim.op} not in ({"le", "lt"}, {"ge", "gt"})
        return is_opposite and not found.is_true(equal) and not _fails_somewhere(found, mended, any_sign=is_bare)
    bounds = [op("eq", *one.args) for one in found.conditions if one.op in ORDERS]
    if found.is_true(equal) or any(found.given(bound).is_true(equal) for bound in bounds):
        return not _fails_somewhere(found, mended)
    if len(found.conditions) == len(bounds) == 1 and _says_the_same(found, mended):
        return not _fails_somewhere(found, mended)
    low, high = mended.args if mended.op in ("le", "lt") else mended.args[::-1]
    tighter = op("le", low, high - num(_SLACK) * op("abs", high))
    is_plain = not found.conditions and bool(high.variables) and high.variables <= low.variables
    is_plain &= repair.edit in _KEEPING_SHAPE
    return is_plain and _fails_somewhere(found, tighter) and not _fails_somewhere(found, mended)


def _says_the_same(found: Examination, mended: Term) -> bool:
    """As the one bound that it is drawn from: it fails just where that does, and that is often."""
    (bound,), free = found.conditions, replace(found, conditions=())
    if found.put(bound).variables != found.put(mended).variables:
        return False
    pairs = [[seems_true(free.put(one), model) for one in (bound, mended)] for model in free.models(MANY_MODELS)]
    return all(first == second for first, second in pairs) and pairs.count([False, False]) >= MODELS


def _fails_somewhere(found: Examination, formula: Term, *, any_sign: bool = False) -> bool:
    return not found.is_true(formula, MANY_MODELS) or found.counterexample(formula, any_sign=any_sign) is not None


def second_sign(
    stages: Sequence[Examination], following: Term | None, assumed: Container[Term], rows: Sequence[Term], signs: Signs
) -> Sign | None:
    """`rows` are the formulas that the text draws the step from."""
    tested = [stage for stage in stages if stage.models()]
    if not tested or (signs != "all" and subject_of(tested[0].claim)):  # it may just give a symbol a new meaning
        return None
    rivals = [old for old, _ in tested[-1].values if old.op == "prob" and old in sides_of(tested[0].claim)[:1]]
    if signs != "all" and rivals:  # or be the same chance in another setting
        return None
    for found in [*tested[:2], *tested[2:][-1:]]:  # alone, with the nearest formula, and with all
        if found.is_rough and not all(map(needs_stand_ins, sides_of(found.claim))):
            continue  # a stand-in can be set only against another
        if signs != "all" and len(found.claim.variables) > 1 and not found.put(found.claim).variables:
            continue  # an equation to be solved, after the solution of another
        # With other formulas in play, the opposite bound is often just what the text showed before.
        may_turn = signs != "edits" and all(
            one in rows or (one in assumed and (one.op == "eq" or is_property(one))) for one in found.used
        )
        if (number := edit_that_mends(found, may_turn=may_turn)) is not None:
            return number
    return sign_in_its_values(tested[0]) or (
        sign_in_its_form(tested[-1], following, assumed) if signs != "edits" else None
    )
