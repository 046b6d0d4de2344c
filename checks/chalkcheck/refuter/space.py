"""A candidate's probability space: a product with a coordinate for each independent source, and one for all."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import cached_property, partial
from math import prod
from typing import TYPE_CHECKING, NamedTuple

from ..terms import OUTCOME, REAL, Term, Type
from .evaluator import value_in
from .failures import CannotTell
from .numbers import Number, divide, sign, sqrt
from .unknowns import Site, TabledFunction, label_of
from .values import Distribution, Function, is_listable, key, members, universe

if TYPE_CHECKING:
    from .candidate import Candidate

Path = tuple[Hashable, ...]


class Factor(NamedTuple):
    """One coordinate of an outcome."""

    stride: int
    masses: Sequence[Number]
    labels: Sequence[int]  # the place of each point among all that have cells, those of probability 0 too

    def label(self, outcome: int) -> int:
        return self.labels[(outcome - 1) // self.stride % len(self.labels)]


def masses_in(candidate: Candidate, path: Path, count: int, *, may_vanish: bool = False) -> list[Number]:
    """The last probability is what the others leave, so that means are linear in the cells."""
    masses: list[Number] = []
    left: Number = 1
    sampler = candidate.sampler

    def draw() -> Number:
        luck = sampler.below(8) if sampler.reach > 1 and not sampler.even else 1 + sampler.below(4 - sampler.even)
        if luck == 0 and may_vanish:
            return 0
        return divide(left, count - len(masses)) if luck < 4 else left * sampler.share()

    for place in range(count - 1):
        masses.append(candidate.cell((*path, count, place), "mass", draw))
        left -= masses[-1]
    masses.append(left)
    if any(sign(mass) < 0 for mass in masses):
        raise CannotTell("probabilities do not add up")
    candidate.masses += masses
    return masses


class Space:
    def __init__(self, candidate: Candidate) -> None:
        self.candidate, self.constraints, self.sampler = candidate, candidate.constraints, candidate.sampler

    def size(self) -> int:
        return prod(len(factor.masses) for factor in self._factors.values())

    def label(self, outcome: int) -> Hashable:
        """A name for the outcome that stays the same when others lose their probability."""
        return tuple([factor.label(outcome) for factor in self._factors.values()])

    def distribution(self) -> Distribution:
        self.candidate.spend(self.candidate.size_of(OUTCOME) * len(self._factors))
        masses: list[Number] = [1]
        for factor in self._factors.values():
            masses = [earlier * mass for mass in factor.masses for earlier in masses]
        return Distribution(OUTCOME, universe(self.candidate, OUTCOME), list(enumerate(masses, 1)))

    def random_variable(self, type: Type, site: Site) -> Function:
        """An independent one depends on its own coordinate only, and in the same way as those distributed like it."""
        source = self.constraints.sources.get(site.variable)
        index = site.path[1] if source and source.indices is not None and len(site.path) > 1 else None
        factor = self._factors.get((source.leader, index)) if source else None
        moments = dict(self.candidate.hinted(site, "expect", "variance")) if self._is_coin(site.variable) else {}
        if "variance" in moments:
            mean, deviation = moments.get("expect", 0), sqrt(moments["variance"])
            return Function(type, lambda w: mean + deviation * (-1) ** (factor.label(w) if factor else w))
        if twin := self._twin(site.variable):
            site = site._replace(path=(label_of(twin),))
        return TabledFunction(self.candidate, type, site, factor.label if factor else None)

    @cached_property
    def _factors(self) -> dict[Hashable, Factor]:
        candidate, wide = self.candidate, self.sampler.wide
        factors: dict[Hashable, Factor] = {}
        stride = 1
        for leader, indices in dict.fromkeys(self.constraints.sources.values()):
            twin = self._twin(leader)
            for index in self._index_keys(indices):
                path = ("Ω", label_of(twin)) if twin else ("Ω", label_of(leader), index)
                if self._is_coin(leader):
                    factor = Factor(stride, [divide(1, 2)] * 2, [0, 1])
                else:
                    factor = self._factor(path, stride, candidate.cell(path, "size", partial(self._points_for, leader)))
                factors[leader, index] = factor
                stride *= len(factor.masses)
                candidate.spend(stride)
        if factors:
            count = 1 + (candidate.choice(("Ω",), 4, 0 if wide else None) == 3)
        else:
            count = candidate.size(("Ω",), 6 + 4 * self.sampler.below(4) if wide else 1)
        factors[None] = self._factor(("Ω",), stride, count)
        return factors

    def _factor(self, path: Path, stride: int, count: int) -> Factor:
        """Only outcomes that can happen: nobody is to be told that they are wrong on an event of probability 0."""
        masses = masses_in(self.candidate, path, max(count, 1))
        labels = [label for label, mass in enumerate(masses) if mass != 0]
        return Factor(stride, [masses[label] for label in labels], labels)

    def _twin(self, variable: Term) -> Term | None:
        """The variable whose cells it shares. The members of a family often do, as then one fit serves them all."""
        twin, type = self.constraints.twins.get(variable), variable.type
        is_family = type.args[:1] == (REAL,) and type.args[1].args[:1] == (OUTCOME,)
        if twin is None and is_family and self.constraints.weighs:
            return None if self.candidate.choice((label_of(variable), "apart"), 2) else variable
        return twin

    def _is_coin(self, variable: Term) -> bool:
        """Whether it is its stated mean, plus or minus its stated deviation, with equal chances."""
        if variable not in self.constraints.with_variance:
            return False
        spread = self.sampler.wide and variable not in self.constraints.sources  # a coin would waste the many outcomes
        return not self.candidate.choice((label_of(variable), "no coin"), 2, 1 if spread else None)

    def _points_for(self, variable: Term) -> int:
        """Few, as the outcomes are all the combinations of them."""
        if not self.sampler.wide:
            return min(max(self.sampler.size(), 1 + (self.sampler.below(5) > 0)), 3)
        hints = (hint for depth in (1, 2) for hint in self.constraints.hints.get((variable, ("at",) * depth), ()))
        values = next((hint.term for hint in hints if hint.kind == "among" and not hint.term.variables), None)
        listed = value_in(self.candidate, values) if values else None
        return len(members(self.candidate, listed)) if listed and is_listable(listed) else 3 + self.sampler.below(4)

    def _index_keys(self, indices: Term | None) -> list[Hashable]:
        if indices is None:
            return [None]
        points = members(self.candidate, value_in(self.candidate, indices))
        return [key(self.candidate, index, indices.type.args[0], probing=True) for index in points]
