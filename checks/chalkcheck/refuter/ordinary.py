"""Models with ordinary values: no zeros, no ties, no sizes of 1. An equation that holds in a few is likely true.

They are evidence and no more. A statement about infinitely many points counts as met if it holds at some samples, and
an operator that cannot be worked out may have a finite stand-in. So no step is ever accused on their strength.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING

from flint import fmpq

from ..terms import AMBIENT, MATRIX, ONE, OUTCOME, REAL, ZERO, Term, Trait, by_key, fun, having, op, subterms, universe
from ..theories import merged
from .candidate import Candidate
from .evaluation import arithmetic
from .evaluator import value_in
from .failures import NoValue, TooClose
from .model import Meter, Model
from .numbers import Number, floor
from .problem import pose, room_for_subscripts
from .refuting import _joined
from .sampler import Range, Sampler
from .search import Budget, ModelSearch
from .unknowns import label_of

if TYPE_CHECKING:
    from ..reader.statements import Symbol

_BUDGET = Budget(work=9_000, reserve=0, trial_work=6_000, repairs=2, climbs=False)  # for each model
_SAMPLING_WORK = 800  # for a statement about infinitely many points
_TRIALS = 3  # that may fail, besides one for each that succeeds
_PLAIN = 3  # models, after which the values are spread more widely
_VALUES = op("listed", 2, 3)  # of a random variable in an event such as X = x
_SCALES = ((1, 1, 3), (fmpq(1, 10), fmpq(1, 10), 1), (1, 3, 10), (fmpq(1, 10), 1, 10))


class _Ordinary(Sampler):
    """Its `span` is the least whole number that it draws."""

    forms = (2,)
    scales: Sequence[Number] = _SCALES[0]
    least_size = 2  # of a set, such as that of the outcomes
    choices = 1  # among so many whole numbers
    signs: tuple[int, ...] = (1,)  # most quantities are positive

    def size(self) -> int:
        return self.least_size + self.below(2)

    def share(self) -> Number:
        return fmpq(2 + self.below(13), 17)

    def integer(self, within: Range) -> int:
        drawn = max(self.span, 0 if within.low is None else int(floor(within.low))) + self.below(self.choices)
        return drawn if within.admits(drawn) else super().integer(within)

    def real(self, within: Range) -> Number:
        for _ in range(3):
            x = self.share() * self.random.choice(self.scales) * self.random.choice(self.signs)
            if within.admits(x) and x not in self.drawn:
                break
        else:
            x = self._inside(within)
        self.drawn.append(x)
        return x


class _OrdinarySearch(ModelSearch):
    def __init__(self, claim: Term, facts: tuple[Term, ...]) -> None:
        super().__init__(claim, facts, "quick")
        self.budget, self.left = _BUDGET, _BUDGET.work
        parts = [part for formula in (claim, *facts) for part in subterms(formula)]
        self._is_costly = any(part.type is MATRIX or part.op in having(Trait.WEIGHS) for part in parts)
        self._branches = any(part.op in ("ite", "ind", "max", "min") for part in subterms(claim))
        self._has_events = _VALUES in parts
        self._sums = any(part.op == "range" for part in parts)
        sizes = (size for part in parts if part.op in ("range", "matrices") for size in part.args[part.op == "range" :])
        self._sizes = {label_of(size) for size in sizes if size.op == "var"}

    def _start(self, trial: int) -> None:
        local, found = self.local, len(self.held)
        failed = trial - found
        sampler = local.sampler = _Ordinary(local.random, local.constants, 2, 2 if self._is_costly else 3)
        sampler.least_size = 5 if self._has_events else 2
        # Sizes that the text forgot to equate must be equal.
        sampler.choices = 1 if failed % 2 else 2 if self._is_costly else 3 if self._sums else 6
        sampler.scales = _SCALES[found % len(_SCALES) if found >= _PLAIN else 0]
        sampler.signs = (1, -1) if failed > 1 + found or (self._branches and found % 2) else (1,)
        if failed > _TRIALS + found:
            self.left = 0

    def _settled(self, candidate: Candidate, postponed: list[Term]) -> bool:
        """A formula that does not belong here can often be met by zeros, where nearly every step holds."""
        for (path, kind), value in candidate.cells.items():
            if (kind in ("real", "mass") and value == 0) or (path[0] in self._sizes and value < 2):
                return False
        candidate.sealed = True
        return all(_is_not_false(candidate, fact) for fact in postponed)


def _is_not_false(candidate: Candidate, fact: Term) -> bool:
    left = candidate.meter.left
    candidate.meter.left = _SAMPLING_WORK
    try:
        return bool(value_in(candidate, fact))
    except NoValue:
        return True
    finally:
        candidate.meter.left = left


def _labels(claim: Term) -> list[Term]:
    """A function whose values the claim compares with 0, 1 or a letter must sometimes take them."""
    compared: dict[Term, set[Term]] = {}
    events = [
        part for part in subterms(claim) if part.op == "eq" and _is_drawn(part.args[0]) and part.args[1].op == "var"
    ]
    values = [op("member", one.args[1], _VALUES) for one in events]
    values += [op("member", one.args[0].args[0], op("maps", op("carrier", AMBIENT), _VALUES)) for one in events]
    for part in subterms(claim):
        if part is not claim and part.op == "eq" and part.args[0].op == "apply" and part.args[1].op == "num":
            compared.setdefault(part.args[0].args[0], {ZERO, ONE}).add(part.args[1])
    return values + [
        op("member", one, op("maps", universe(REAL), op("listed", *by_key(labels))))
        for one, labels in compared.items()
        if one.op == "var" and one.type.args[0] is REAL
    ]


def _is_drawn(term: Term) -> bool:
    return term.op == "apply" and term.args[0].op == "var" and term.args[0].type is fun(OUTCOME, REAL)


def ordinary_models(claim: Term, facts: Sequence[Term], symbols: Mapping[Term, Symbol]) -> Iterator[Model]:
    """Models of the facts that bear on the claim, in which it has a truth value. Each is found when it is asked for."""
    with suppress(NoValue):
        with arithmetic():
            near = pose(op("iff", claim, claim), facts, symbols).facts
            search = _OrdinarySearch(claim, (*near, *room_for_subscripts(claim, near, letters=True), *_labels(claim)))
        candidates = search.models()
        while True:
            with arithmetic():
                candidate = next(candidates, None)
            if candidate is None:
                return
            model = _joined([candidate], Meter())
            if seems_true(claim, model) is not None:
                search.held.add(len(search.held))
                search.left = _BUDGET.work
                yield model


def work_of(model: Model) -> int:
    """What the last call of `seems_true` cost."""
    return _BUDGET.trial_work - model.meter.left


def seems_true(formula: Term, model: Model) -> bool | None:
    """As `holds`, but numbers that agree to every digit that was worked out count as equal."""
    model.meter.left, model.may_use_solver = _BUDGET.trial_work, False
    try:
        with arithmetic():
            return bool(value_in(model, formula))
    except TooClose:
        return formula.op not in ("lt", "gt", "ne")
    except NoValue:
        return None


@lru_cache(maxsize=4096)
def with_stand_ins(term: Term) -> Term:
    """The term with a finite sum for each integral, and so on. What holds by linearity or monotonicity still does."""
    term = term.with_args(tuple(map(with_stand_ins, term.args)))
    stand_in = merged("evaluate", "STAND_INS").get(term.op)
    return (stand_in and stand_in(term)) or term


def needs_stand_ins(term: Term) -> bool:
    """Whether such an operator is applied to an unknown function, or ranges over what cannot be searched."""
    replaced = (part for part in subterms(term) if part.op in merged("evaluate", "STAND_INS"))
    return any(
        with_stand_ins(part) is not part and any(one.type.kind in ("fun", "dist") for one in part.variables)
        for part in replaced
    )
