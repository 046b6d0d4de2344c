"""An equation whose sides are to be equal at all values, once earlier formulas have said what its symbols are."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from .edits import FACTOR, NUMBER, SIGN, Mended
from .expressions import ONE, Expr, derivative, negated, number, over, related, written
from .model import EvaluationBudget, Roles, Valuation, variable_in
from .rules import Substitution, are_stale, expansions, rule, strangers
from .trials import ENOUGH, Trial

_EXPANSIONS = 10
_SMALL, _COPIED = 5, 7  # sizes of a relation, and of a side that is given again
_INFINITY = number(float("inf"))


def identities(line: Expr, rules: Sequence[Substitution], budget: EvaluationBudget) -> Iterator[Trial]:
    for spelt, used in islice(expansions(line, rules), _EXPANSIONS):
        admits = None if are_stale(used, rules) else partial(_is_a_slip, spelt, used)
        if not strangers(spelt):
            yield Trial(spelt, budget, admits)
        if _can_be_integrated(spelt):
            yield Trial(spelt, budget, admits, integrates=True)


def proportions(line: Expr, variable: Expr, rules: Sequence[Substitution], budget: EvaluationBudget) -> Iterator[Trial]:
    """Sides that are proportional have logarithms with the same slope."""
    if not (stem := variable_in(variable)):
        return
    for spelt, used in islice(expansions(line, rules), _EXPANSIONS):
        alike = (one for one in spelt.parts if one.op == "atom" and one.name.rstrip("_^") == stem.name.rstrip("_^"))
        shared = (one for one in alike if not one.shown and all(one.label in side.unknowns for side in spelt.args))
        point = next(shared, None)

        def claim_of(mended: Expr, point: Expr | None = point) -> Expr | None:
            left, right = (over(derivative(side, point or ONE), side) for side in mended.args)
            return related(left, "=", right)

        if point and not any(one.op == "atom" and one.shown and point.label in one.unknowns for one in spelt.meant):
            yield Trial(spelt, budget, None if are_stale(used, rules) else partial(keeps_its_symbols, spelt), claim_of)


def _can_be_integrated(line: Expr) -> bool:
    integrals = [part for part in line.parts if part.op == "integral"]
    ranges = {part.name for part in integrals}
    ends = {label for part in integrals for end in part.args[2:] for label in end.unknowns}
    is_plain = all(_is_elementary(part.args[0]) for part in integrals) and not {*strangers(line)} - ranges - ends
    return is_plain and bool(integrals) and not all(ranges <= side.unknowns.keys() for side in line.args)


def _is_elementary(body: Expr) -> bool:
    if body.op == "let":
        return _is_elementary(body.args[1])
    if body.op == "derivative":  # of a smooth function, though it is unknown
        return True
    is_unknown = body.op in ("opaque", "integral", "total", "mean") or (body.op == "atom" and bool(body.shown))
    return not is_unknown and all(map(_is_elementary, body.shown))


def keeps_its_symbols(line: Expr, mended: Mended) -> bool:
    """An edit that takes a symbol away does what a hypothesis would: that it is 1, or a size of the matrices."""
    before, after = ([side.unknowns.keys() for side in one.args] for one in (line, mended.relation))
    has_sizes = any(part.name in ("trace", "determinant") or part.pieces[0] == "| " for part in line.parts)
    if has_sizes and (before != after or (r"\pi" in line.unknowns and mended.edit in (FACTOR, NUMBER))):
        return False
    left, right = mended.relation.args
    return before[0] | before[1] <= after[0] | after[1] and left.key != right.key


def _is_a_slip(line: Expr, used: Sequence[Substitution], mended: Mended) -> bool:
    """A side that is given again may have a new meaning. Only a long one that is nearly the old speaks against that."""
    if not keeps_its_symbols(line, mended) or not (line.unknowns or used):
        return False
    is_a_system = not line.unknowns and len(used) > 1 and line.args[0].op == "add" and line.args[1].size == 1
    if is_a_system and not line.args[1].has("let"):  # to be solved, after the solution of another
        return False
    if line.has("argmin", "argmax") and mended.edit not in (SIGN, FACTOR):  # any increasing function keeps it
        return False
    for side, other, edited in zip(line.args, line.args[::-1], mended.relation.args[::-1], strict=True):
        is_slope = side.has("derivative") and bool(other.unknowns)
        is_restated = any(side.key in (one.pattern.key, one.meaning.key) for one in used) or _is_a_general_call(side)
        is_negated = edited.key == negated(other).key or (mended.edit == SIGN and other.op != "add")
        if is_restated and not is_slope and (other.size < _COPIED or is_negated):
            return False
    return bool(used) or line.size >= _SMALL


def _is_a_general_call(side: Expr) -> bool:
    return side.op == "let" and side.bare.op == "atom" and all(arg.bare.is_letter for arg in side.bare.shown)


def derivatives_of_earlier(line: Expr, earlier: Sequence[Expr], budget: EvaluationBudget) -> Iterator[Trial]:
    """The function that is differentiated may have gone under another name, or none."""
    left, right = line.args
    slope = left.args[1] if left.op == "let" else left.bare
    while slope.op == "derivative" and slope.args[0].bare.op == "derivative":
        slope = slope.args[0].bare
    if slope.op != "derivative" or slope.args[0].bare.op != "atom":
        return
    function = slope.args[0].bare
    written_call = left.args[0] if left.op == "let" else function
    variable = variable_in(written_call.args[0] if left.op == "let" else slope.args[1])
    pattern = function.with_args(written_call.args)
    for side in earlier if variable and right.size > 1 else ():
        if variable and variable.bare.label in side.unknowns and right.unknowns.keys() <= side.unknowns.keys():
            for meaning in (side, written("function", r"\ln §", side, name="log")):
                if guess := rule(pattern, meaning):
                    spelt = guess.apply(line)
                    yield Trial(spelt, budget, partial(_is_no_multiple, spelt, budget))


def _is_no_multiple(line: Expr, budget: EvaluationBudget, mended: Mended) -> bool:
    """The function meant may be the negative or a multiple of the one that was guessed."""
    roles = Roles([line])
    ratios = [Valuation(roles, seed, "small", budget).value(over(*line.args)) for seed in range(ENOUGH)]
    is_multiple = None not in ratios and len({f"{one:.3g}" for one in ratios}) == 1
    is_average = mended.edit == FACTOR and mended.relation.args[1].op in ("mul", "div") and line.args[1].op != "add"
    is_own = mended.relation.args[0] is line.args[0]
    return is_own and not is_multiple and not is_average and keeps_its_symbols(line, mended)


def densities(line: Expr, budget: EvaluationBudget) -> Iterator[Trial]:
    """A formula in `x` with an exponential and a `\\pi` in its normaliser is a density, whose integral is 1."""
    head, formula = (side.bare for side in line.args)
    names = {part.name for part in formula.parts}
    if head.op not in ("atom", "opaque") or formula.op not in ("mul", "div") or not {"exp", r"\pi"} <= names:
        return
    exponents = [part.args[0] for part in formula.parts if part.name == "exp" and part.op == "function"]
    inside = {part.key: part for part in exponents[0].parts if part.op == "atom" and not part.shown}
    is_simple = len(exponents) == 1 and _is_elementary(formula) and not formula.has("sum", "prod", "derivative")
    is_simple = is_simple and all(part.args[1].unknowns.keys() <= set() for part in formula.parts if part.op == "pow")
    first = head.shown[0].bare if head.shown else head.args[0] if head.args else head
    points = [one for one in inside.values() if one.name.rstrip("_^") == first.name.rstrip("_^")]
    for point in points[:1] if is_simple else ():

        def claim_of(mended: Expr, point: Expr = point) -> Expr:
            whole = written("integral", "§", mended.args[1], point, written("neg", "§", _INFINITY), _INFINITY, name="∫")
            return related(whole, "=", ONE)

        yield Trial(line, budget, partial(keeps_its_symbols, line), claim_of, integrates=True)
