"""One way in which a line may be meant to follow, tried on numbers: as it stands, and after each small edit."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from math import isclose

from .edits import INVERSE, Mended, slips
from .expressions import ZERO, Expr, negated
from .model import EvaluationBudget, Roles, Scale, Valuation

ENOUGH = 3  # models
_TOLERANCE = 2e-4  # difference quotients are no better
_SCALES: tuple[Scale, ...] = ("small", "small", "small", "mixed", "large", "mixed", "mixed", "large", "small")
_OTHER_SCALES: tuple[Scale, ...] = ("large", "signed", "signed")
_SIGNED: tuple[Scale, ...] = tuple("signed" for _ in range(2 * ENOUGH))
# What words often say of a letter: that it is a label or a sign, a projection, or an orthogonal matrix.
_TWO_VALUED = {
    re.compile(r"(?:\\math\w+\{)?[HPMXYZytz]\b[}_^]*"): (0.0, 1.0),
    re.compile(r"(?:\\math\w+\{)?(?:[UVQPORYyt]|\\epsilon|\\sigma(?=_))(?![A-Za-z])[}_^]*"): (-1.0, 1.0),
}


def agree(relation: Expr, model: Valuation) -> bool | None:
    """Whether its sides are equal. None where one is undefined, or too small to tell."""
    left, right = map(model.value, relation.args)
    if left is None or right is None:
        return None
    if any(side.bare.op == "number" and not value for side, value in zip(relation.args, (left, right), strict=True)):
        return abs(left - right) < 1e-5
    return abs(left - right) <= _TOLERANCE * max(abs(left), abs(right)) if abs(left) + abs(right) > 1e-9 else None


def _is_far_fetched(line: Expr, mended: Mended) -> bool:
    """The edit makes `x - x` or `x / x`, or inverts what may be a vector, an orthogonal matrix or an oblong one."""
    if sum(map(_undoes_itself, mended.relation.visible)) > sum(map(_undoes_itself, line.visible)):
        return True
    if line.args[1].key == ZERO.key and any(one.bare is line.args[0].bare for one in mended.relation.args[0].args):
        return True  # a multiple of an equation with 0 is the same equation
    old = {part.key for part in line.visible}
    inverted = [one.args[0] for one in mended.relation.visible if one.op == "pow" and one.key not in old]
    in_norms = {part.args[0].key for part in line.visible if part.name == "abs" and "\\|" in part.pieces[0]}
    suspects = [one for one in inverted if one.bare.op == "atom" and mended.edit == INVERSE]
    return any(one.key in in_norms or rf"{one.bare}^\top" in str(line) for one in suspects)


def _undoes_itself(part: Expr) -> bool:
    is_difference = part.op == "add" and len(part.args) == 2 and negated(part.args[0]).key == part.args[1].key
    return is_difference or (part.op == "div" and part.args[0].key == part.args[1].key)


def _as_it_is(relation: Expr) -> Expr | None:
    return relation


def _anywhere(model: Valuation) -> Valuation | None:
    return model


@dataclass(frozen=True)
class Trial:
    line: Expr  # with some of its parts spelt out
    budget: EvaluationBudget
    admits: Callable[[Mended], bool] | None = None  # whether that edit, if it mends the line, is a sign of a slip
    claim_of: Callable[[Expr], Expr | None] = _as_it_is  # the equation that holds if the line is right
    meet: Callable[[Valuation], Valuation | None] = _anywhere  # changes a model so that it meets `premises`
    premises: Sequence[Expr] = ()
    integrates: bool = False

    @cached_property
    def claim(self) -> Expr:
        return self.claim_of(self.line) or self.line

    @cached_property
    def roles(self) -> Roles:
        return Roles([self.claim, *self.premises], integrates=self.integrates)

    def _drawn(self, scales: Sequence[Scale], first_seed: int) -> Iterator[Valuation]:
        for seed, scale in enumerate(scales, first_seed):
            model = self.meet(Valuation(self.roles, seed, scale, self.budget))
            if model and agree(self.claim, model) is not None:
                yield model

    @cached_property
    def _supply(self) -> tuple[list[Valuation], Iterator[Valuation]]:
        return [], self._drawn(_SCALES, 0)

    def models(self, count: int = ENOUGH) -> list[Valuation]:
        found, more = self._supply
        found += islice(more, max(count - len(found), 0))
        return found[:count]

    @cached_property
    def other_models(self) -> list[Valuation]:
        """With large values and with negative ones, where a line may hold that fails on the small."""
        return list(self._drawn(_OTHER_SCALES, len(_SCALES)))

    @cached_property
    def signed_models(self) -> list[Valuation]:
        return list(self._drawn(_SIGNED, len(_SCALES)))

    def holds(self, claim: Expr | None = None) -> bool:
        """One model can show that it fails, so the others are drawn only then."""
        return all(
            len(self.models(count)) == count and agree(claim or self.claim, self.models(count)[-1])
            for count in range(1, ENOUGH + 1)
        )

    @cached_property
    def always_fails(self) -> bool:
        """A line that lacks a hypothesis holds wherever the hypothesis does, while a slip holds only by chance."""
        is_piecewise = any(part.op == "cases" for part in self.claim.visible)
        models = [*self.models(), *(() if is_piecewise else self.other_models)]
        return len(self.models()) == ENOUGH and not any(agree(self.claim, model) for model in models)

    @cached_property
    def _loses_a_variance(self) -> bool:
        """It takes a symbol for a constant, of which the text gives the variance."""
        spreads = (part for part in self.line.meant if part.op == "covariance")
        return any(abs(self.models()[0].value(part) or 0) < 1e-12 for part in spreads)

    def mends(self) -> Iterator[Mended]:
        if not (self.admits and self.always_fails) or self._loses_a_variance:
            return
        for mended in slips(self.line, list(self.roles.counts.values()), self.premises):
            claim = self.claim_of(mended.relation)
            if claim and self.holds(claim) and self.admits(mended) and not _is_far_fetched(self.line, mended):
                yield mended

    @cached_property
    def is_excused(self) -> bool:
        """Whether it holds in one case of a definition, or if a letter takes only its two usual values."""
        atoms = [part for part in self.claim.parts if part.op == "atom" and not (part.shown and part.name[0] == "P")]
        if self.claim.has("cases") and not any(part.op == "cases" for part in self.claim.visible):
            return any(agree(self.claim, model) for model in self.signed_models)
        if any(part.op == "pow" and part.args[0].bare.op == "mean" for part in self.claim.parts):
            atoms = [atom for atom in atoms if atom.label not in self.roles.random]  # a constant is its own mean
        for pattern, values in _TWO_VALUED.items():
            names = list(dict.fromkeys(atom.name for atom in atoms if pattern.fullmatch(atom.name)))
            for name in names:
                if all(self._is_met_in(self.models()[0].everywhere(name, value)) for value in values):
                    return True
        return False

    def _is_met_in(self, model: Valuation) -> bool:
        left, right = map(model.value, self.claim.args)
        return left is not None and right is not None and isclose(left, right, rel_tol=_TOLERANCE, abs_tol=1e-9)
