"""Models with ordinary values: no zeros, no ties, no sizes of 1. An equation that holds in a few is likely true."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from flint import fmpq

from ..terms import MATRIX, Term, Trait, having, op, subterms
from .evaluation import arithmetic
from .evaluator import value_in
from .failures import NoValue, TooClose
from .model import Meter, Model
from .numbers import Number, floor
from .problem import pose
from .refuting import _joined
from .sampler import Range, Sampler
from .search import Budget, Search

if TYPE_CHECKING:
    from ..reader.statements import Symbol

_BUDGET = Budget(work=20_000, reserve=0, trial_work=6_000, repairs=2, climbs=False)
_TRIALS = 3  # that may fail


class _Ordinary(Sampler):
    """Its `span` is the least whole number that it draws."""

    forms = (2,)

    def size(self) -> int:
        return 2 + self.below(2)

    def share(self) -> Number:
        return fmpq(2 + self.below(13), 17)

    def integer(self, within: Range) -> int:
        if within.high is not None:
            return super().integer(within)
        return max(self.span, 0 if within.low is None else int(floor(within.low))) + self.below(max(self.span, 2))

    def real(self, within: Range) -> Number:
        """Positive where it may be, as most quantities are."""
        for _ in range(3):
            x = self.share() * (1, 1, 3)[self.below(3)]
            if within.admits(x) and x not in self.drawn:
                break
        else:
            x = self._inside(within)
        self.drawn.append(x)
        return x


class _OrdinarySearch(Search):
    def _start(self, trial: int) -> None:
        local, failed = self.local, trial - len(self.held)
        costly = any(part.type is MATRIX or part.op in having(Trait.WEIGHS) for part in subterms(self.claim))
        least = max((2 if costly else 3) - failed, 1)  # an index must also fit the sizes
        local.sampler = _Ordinary(local.random, local.constants, 2, least, weighs=False)
        if failed > _TRIALS:
            self.left = 0


def ordinary_models(claim: Term, facts: Sequence[Term], symbols: Mapping[Term, Symbol], count: int) -> list[Model]:
    """Up to so many models of the facts that bear on the claim, in which it has a truth value."""
    models: list[Model] = []
    try:
        with arithmetic():
            problem = pose(op("iff", claim, claim), facts, symbols)
            search = _OrdinarySearch(claim, problem.facts, "quick")
            search.budget, search.left = _BUDGET, _BUDGET.work
            for tried, candidate in enumerate(search.models()):
                model = _joined([candidate], Meter())
                if seems_true(claim, model) is not None:
                    models.append(model)
                    search.held.add(tried)
                if len(models) == count:
                    break
    except NoValue:
        pass
    return models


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
