"""Inequalities. Nearly any can be weakened until it holds, so only one with nothing to spare shows what was meant."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial, reduce
from itertools import islice

from .conventions import weights
from .edits import Mended
from .expressions import SLOT, Expr, added, letter, multiplied, number, over, power, related
from .identities import keeps_its_symbols
from .lines import ORDERS
from .model import EvaluationBudget, Valuation
from .rows import Crossing, rearrangements
from .rules import Substitution, are_stale, difference, expansions, strangers
from .trials import ENOUGH, Trial, agree

Finding = Mended | bool  # an edit that mends it, or else whether it holds

_EXPANSIONS = 4
_BENDING, _SLOPE, _LEVEL = map(letter, ("bending", "slope", "level"))
_OWN = {_BENDING.name, _LEVEL.name}
# The usual letters for a function's curvature, each with a multiple of it that the function may have too.
_CURVATURES = dict.fromkeys(("L", "M", r"\beta"), 0.5) | dict.fromkeys((r"\mu", "m", r"\lambda", r"\alpha"), 2.0)


def _turned(line: Expr) -> Mended:
    return Mended(related(line.args[0], ORDERS[line.name], line.args[1]), "the relation changed")


def _truths(line: Expr, models: Sequence[Valuation]) -> list[bool]:
    """In those where its sides differ."""
    return [bool(model.value(line)) for model in models if agree(line, model) is False]


def by_itself(line: Expr, budget: EvaluationBudget) -> Finding:
    """Sides with the same symbols, of which one is always the larger: the mean of a maximum, or Cauchy–Schwarz."""
    left, right = difference(*line.args)
    if not left or left.keys() != right.keys():
        return False
    trial = Trial(line, budget)
    positive, signed = _truths(line, trial.models(3 * ENOUGH)), _truths(line, trial.signed_models)
    is_sharp = len(positive) < len(trial.models(3 * ENOUGH)) or line.has("mean", "max", "min")
    if len(positive + signed) >= ENOUGH and not any(positive + signed) and is_sharp and not _has_a_signed_factor(line):
        return _turned(line)
    return len(positive) >= 2 * ENOUGH and all(positive + signed)


def _has_a_signed_factor(line: Expr) -> bool:
    """A difference beside an absolute value, whose sign the words may have given."""
    products = (part.operands for part in line.visible if part.op == "mul")
    return any(any(one.name == "abs" for one in own) and any(one.bare.op == "add" for one in own) for own in products)


def with_weights(line: Expr, budget: EvaluationBudget) -> Iterator[Finding]:
    """Jensen's inequality for a logarithm or an exponential, which stands outside the sum on one side."""
    for curve in (part for part in line.visible if part.op == "function" and part.name in ("log", "exp")):
        for weighed in weights(line, curve.name) if curve.has("sum", "total", "integral") else ():
            trial = Trial(weighed.apply(line), budget)
            truths = _truths(trial.line, trial.models(3 * ENOUGH))
            is_level = all(agree(trial.line, one) for one in _with_equal_values(trial, weighed.pattern))
            if len(truths) >= 2 * ENOUGH and is_level and len(set(truths)) == 1:
                yield truths[0] or _turned(line)


def _with_equal_values(trial: Trial, weight: Expr) -> Iterator[Valuation]:
    """With each family but the weights constant, the sides of Jensen's inequality are equal."""
    names = {part.name for part in trial.line.parts if part.op == "atom" and part.args}
    for model in trial.models(1):
        yield reduce(lambda one, name: one.everywhere(name, 0.3), sorted(names - {weight.name}), model)


def from_row(line: Expr, row: Expr, budget: EvaluationBudget, *, is_drawn: bool) -> Finding:
    """Where the sides of an earlier inequality are equal, so are its own."""
    for trial in rearrangements(line, [row], budget, is_drawn=is_drawn):
        boundary = trial.meet
        assert isinstance(boundary, Crossing)
        if not (trial.admits or trial.holds()):
            continue
        models = trial.models(3 * ENOUGH)
        inside = list(filter(None, map(boundary.inside, models)))
        if len(inside) >= ENOUGH and trial.holds():
            truths = {one.value(line) for one in inside}
            is_converse = {side.key for side in line.args} == {side.key for side in row.args}
            return _turned(line) if truths == {0} and trial.admits and not is_converse else truths == {1}
        if len(inside) >= ENOUGH and not any(one.value(line) for one in models):
            return next((one for one in trial.mends() if all(_truths(one.relation, inside))), False)
    return False


def for_a_parabola(
    line: Expr, rules: Sequence[Substitution], budget: EvaluationBudget, *, is_convex: bool
) -> Iterator[Finding]:
    """A bound on every convex function is met by a line, and one on every smooth function by a parabola."""
    calls = [part for part in line.meant if part.op == "atom" and len(part.shown) == 1]
    for label, count in Counter(call.label for call in calls).most_common(1):
        call = next(one for one in calls if one.label == label).with_arg(0, letter(SLOT))
        has_slope = line.has("derivative")
        named = (name for name in _CURVATURES if name in line.unknowns and has_slope)
        bends = [(letter(name), 1.0, _CURVATURES[name]) for name in named]
        for curvature, tight, slack in [*[(number(1), 0.0, 1.0)] * is_convex, *bends] if count > 1 else ():
            square = over(multiplied([_BENDING, curvature, power(letter(SLOT), number(2))]), number(2))
            parabola = Substitution(call, added([square, multiplied([_SLOPE, letter(SLOT)]), _LEVEL]))
            others = [one for one in rules if one.head != parabola.head]
            weighed = next((one.apply(line) for one in weights(line, call.name)), line)
            for spelt, used in islice(expansions(weighed, others), _EXPANSIONS):
                admits = None if are_stale(used, others) else partial(keeps_its_symbols, spelt)
                trial = Trial(spelt, budget, admits, parabola.apply, partial(_bent, tight))
                yield not {*strangers(trial.claim)} - _OWN and _is_met(trial, parabola, slack)


def _bent(by: float, model: Valuation) -> Valuation:
    return model.where((_BENDING.name, ()), by).where((_LEVEL.name, ()), 0)


def _divides_by_a_difference(line: Expr) -> bool:
    """Then its direction depends on an order of the points, which is often given in words."""
    return any(part.op == "div" and part.args[1].bare.op == "add" and part.args[1].has("neg") for part in line.meant)


def _is_met(trial: Trial, parabola: Substitution, slack: float) -> Finding:
    if not (trial.models(1) and (trial.admits or trial.holds())):
        return False
    tight = [model for model in trial.models(3 * ENOUGH) if model.scale == "small"]
    loose = [_bent(slack, model) for model in tight]
    if trial.holds():
        truths = _truths(trial.claim, loose)
        raised = (model.where((_LEVEL.name, ()), 1) for model in tight)
        is_weighed = all(agree(trial.claim, model) for model in raised)  # its weights add up to 1
        may_turn = is_weighed and bool(trial.admits) and not _divides_by_a_difference(trial.line)
        is_turned = may_turn and len(truths) >= ENOUGH and not any(truths)
        return _turned(trial.line) if is_turned else len(truths) >= ENOUGH and all(truths)
    falling = [model.where((_SLOPE.name, ()), -1) for model in tight]
    if all(_truths(trial.claim, [*tight, *falling, *loose])):
        return False
    return next((one for one in trial.mends() if all(_truths(parabola.apply(one.relation), loose))), False)
