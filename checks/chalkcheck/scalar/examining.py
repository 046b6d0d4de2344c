"""Which tests a line gets, by its sign and by the lines before it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, pairwise
from typing import NamedTuple

from .bounds import Finding, by_itself, for_a_parabola, from_row, with_weights
from .conventions import conventions
from .edits import Mended
from .expressions import ZERO, Expr, related
from .identities import densities, derivatives_of_earlier, identities, proportions
from .lines import EQUATIONS, ORDERS, Line, bounds_in, chains, equal_sides
from .model import EvaluationBudget, OutOfEvaluations
from .rows import rearrangements, solutions, stationary
from .rules import Substitution, rules_in
from .trials import Trial

_ORDERS_OF_GROWTH = ("o", "O", r"\mathcal{O}", r"\Omega", r"\Theta")
_NO_NUMBERS = re.compile(r"\\c[au]p\b.*\^\{c\}|\^\{0\}|(?<![\w\\{])d ?\((?:[^(),]|\([^()]*\))*\(")
_WORK = 60_000  # evaluations for one line
_LINES, _DEFINITIONS = 40, 30  # of its own section, and of those before it
_CHAINS, _ROWS, _OBJECTIVES, _TRIALS = 12, 3, 4, 5


class Outcome(NamedTuple):
    holds: bool = False
    edit: str = ""  # that makes it hold: "a sign changed"
    repair: str = ""  # LaTeX
    is_excused: bool = False  # it holds under what words often say


def in_reach(lines: Sequence[Line], at: int) -> list[Line]:
    """The earlier lines of its own section, after those of other sections that say what a symbol is."""
    near, section = lines[max(at - _LINES - 4 * _DEFINITIONS, 0) : at], lines[at].section
    own = [one for one in near if one.section == section][-_LINES:]
    named = {one.chain for one in near if one.sign in EQUATIONS and one.sides[0].bare.op == "atom"}
    others = [one for one in near if one.chain in named and one.section != section][-_DEFINITIONS:]
    return sorted(others + own, key=lambda one: one.chain)


def question_for(line: Line, earlier: Sequence[Line]) -> tuple[object, ...]:
    """All that its outcome depends on."""
    pairs = pairwise([*earlier, line])
    return (
        "scalar",
        line.digest,
        [(one.digest, one.chain == after.chain, one.section == line.section) for one, after in pairs],
    )


def examine(line: Line, earlier: list[Line], customary: Sequence[Line] = ()) -> Outcome:
    """`earlier` are the lines in its reach, and `customary` say what some letters usually mean."""
    budget, rules = EvaluationBudget(_WORK), rules_in([*customary, *earlier])
    examiner = _EXAMINERS.get(line.sign)
    with suppress(OutOfEvaluations):
        if examiner and not _is_about_growth(line):
            found = examiner(line, earlier, [*rules, *conventions(line.formula, rules)], budget)
            return Outcome() if found.edit and _is_beyond_edits(line, earlier) else found
    return Outcome()


def _is_about_growth(line: Line) -> bool:
    """`a = o(1)` is no equation."""
    side = line.sides[-1].bare
    return side.op == "atom" and bool(side.shown) and side.name.rstrip("_^") in _ORDERS_OF_GROWTH


def _is_beyond_edits(line: Line, earlier: Sequence[Line]) -> bool:
    """A number in passing, or at the end of a chain, may set an equation.

    Complements, differentials and the label in `x^0` do not behave as numbers do.
    """
    left, right = line.sides
    is_later = any(one.chain == line.chain for one in earlier)
    is_set_to = right.bare.op == "number" and bool(left.unknowns) and (is_later or not line.is_drawn)
    return (is_set_to and line.sign in EQUATIONS) or bool(_NO_NUMBERS.search(str(line.formula)))


def _equation(line: Line, earlier: list[Line], rules: Sequence[Substitution], budget: EvaluationBudget) -> Outcome:
    return _outcome(_trials(reading, line, earlier, rules, budget) for reading in line.readings)


def _outcome(of_each_reading: Iterable[Iterable[Trial]]) -> Outcome:
    """It holds if any trial of any reading does. Only the likeliest reading is edited."""
    failed: list[Trial] = []
    for rank, trials in enumerate(of_each_reading):
        for trial in trials:
            if trial.holds():
                return Outcome(holds=True)
            failed += [trial] if not rank and trial.admits and trial.models(1) else []
    if any(trial.is_excused for trial in failed):
        return Outcome(is_excused=True)
    mended = next((one for trial in failed[:_TRIALS] for one in trial.mends()), None)
    return _suspect(mended) if mended else Outcome()


def _proportion(line: Line, earlier: list[Line], rules: Sequence[Substitution], budget: EvaluationBudget) -> Outcome:
    """The variable is the first argument of the density that its chain starts with."""
    head = next((one for one in earlier if one.chain == line.chain), line).sides[0].bare
    if head.op != "atom" or not head.shown:
        return Outcome()
    return _outcome(proportions(reading, head.shown[0], rules, budget) for reading in line.readings)


def _trials(
    formula: Expr, line: Line, earlier: list[Line], rules: Sequence[Substitution], budget: EvaluationBudget
) -> Iterator[Trial]:
    yield from identities(formula, rules, budget)
    near = list(islice(_chains_before(line, earlier), _CHAINS))
    rows = [row for links in near for row in _rows_of(links) if _bears_on(row, formula)][:_ROWS]
    sides = (side for links in near for side in equal_sides(links)[-1:] if side.size > 2)
    objectives = [side for side in sides if _bears_on(side, formula)][:_OBJECTIVES]
    yield from derivatives_of_earlier(formula, objectives, budget)
    yield from solutions(formula, rows, objectives, budget)
    yield from stationary(formula, objectives, budget)
    yield from rearrangements(formula, rows, budget, is_drawn=line.is_drawn)
    yield from densities(formula, budget)


def _chains_before(line: Line, earlier: list[Line]) -> Iterator[list[Line]]:
    return chains([one for one in earlier if one.chain != line.chain and one.section == line.section])


def _bears_on(earlier: Expr, relation: Expr) -> bool:
    """Whether it has all the symbols of the side that is worked out, or none that the relation lacks."""
    theirs, worked_out = earlier.unknowns.keys(), max(relation.args, key=lambda side: side.size)
    return worked_out.unknowns.keys() <= theirs or theirs <= relation.unknowns.keys()


def _rows_of(links: list[Line]) -> list[Expr]:
    """After a derivative has been worked out, it is likely to be set to zero."""
    last, sides = links[-1], equal_sides(links)
    if last.sign not in EQUATIONS:
        return []
    is_slope = sides[0].has("derivative") and last.sides[1].key != ZERO.key
    return [related(last.sides[1], "=", ZERO) if is_slope else related(last.sides[0], "=", last.sides[1])]


def _bound(line: Line, earlier: list[Line], rules: Sequence[Substitution], budget: EvaluationBudget) -> Outcome:
    bounds = [row for links in _chains_before(line, earlier) for row in bounds_in(links)]
    rows = [row for row in bounds if len(row.unknowns) > 1 and _bears_on(row, line.formula)][:_ROWS]
    mends: list[Mended] = []
    with suppress(OutOfEvaluations):
        for reading, finding in _findings(line, rows, bounds, rules, budget):
            if finding is True:
                return Outcome(holds=True)
            mends += [finding] if finding and reading is line.formula else []
    return _suspect(mends[0]) if mends else Outcome()


def _findings(
    line: Line, rows: Sequence[Expr], bounds: Sequence[Expr], rules: Sequence[Substitution], budget: EvaluationBudget
) -> Iterator[tuple[Expr, Finding]]:
    for reading in line.readings:
        drawn = (from_row(reading, row, budget, is_drawn=line.is_drawn and row in bounds[:2]) for row in rows)
        curved = for_a_parabola(reading, rules, budget, is_convex=line.is_convex)
        for finding in chain([by_itself(reading, budget)], with_weights(reading, budget), drawn, curved):
            yield reading, finding


def _suspect(mended: Mended) -> Outcome:
    return Outcome(edit=mended.edit, repair=str(mended.relation))


_EXAMINERS = {**dict.fromkeys(EQUATIONS, _equation), **dict.fromkeys(ORDERS, _bound), r"\propto": _proportion}
