"""Steps that stay unsettled, and formulas that are no steps, tried again with each symbol as a number."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ...reader.document import Place
from ...reader.prose.lines import customary
from ...reader.statements import Derivation, Step, Written
from ...results import MISTAKES, StepResult
from ...runtime.answers import answers_in_use
from ...scalar import Line, Outcome, examine, in_reach, question_for
from ...terms import EQUATIONS, subterms
from ..mistakes.examining import opened
from ..rulings import Ruling

_HELD = "No proof was found, but it held with each symbol taken for a number."
_FAILS = "It fails with each symbol taken for a number. It is not called a mistake, since it was read only in that way."
_MISREAD = "It fails as it was read, but holds with each symbol taken for a number, so it may have been misread."
_NO_FAILURE: dict[str, Any] = {"repair": None, "counterexample": None, "sides": None}
_SEEN_ON_NUMBERS = ("a sign changed", "a number changed", "a factor changed", "a power changed")


class SecondLook:
    def __init__(self, derivation: Derivation) -> None:
        self._written = derivation.lines
        self._lines = [one.line for one in derivation.lines]
        self._at = {one.place: at for at, one in enumerate(derivation.lines)}
        self._own = {path for path, _ in derivation.document.sources}
        self._flagged: set[Line] = set()

    def revise(self, ruling: Ruling) -> Ruling:
        step, result = ruling.step, ruling.result
        at = self._at.get(step.place)
        if at is None or step.problem == "ill-formed" or result.fault:
            return ruling
        if result.kind == "suspect" and self._was_misread(at, ruling):
            return replace(ruling, result=replace(result, message=_MISREAD, kind="open", **_NO_FAILURE))
        if _is_flagged(result):
            self._flagged.add(self._lines[at])
        if not _is_unsettled(ruling):
            return ruling
        found = self._examine(at)
        if found.edit and not (step.disowned or step.wanted) and self._may_suspect(at):
            return Ruling(step, self._suspect(at, found), ruling.claim)
        if found.holds and _says_less(ruling) and self._holds_by_itself(at):
            reading = result.reading or str(self._lines[at].formula)
            held = StepResult(step.place, step.line, step.source, reading, "undecided", _HELD, kind="tested")
            return replace(ruling, result=held)
        return ruling

    def among_other_formulas(self, rulings: Sequence[Ruling]) -> Iterator[Ruling]:
        """A definition is no step, but it may be a solution or a derivative that was worked out wrongly."""
        judged = {one.step.place for one in rulings}
        settled = [one.step.place for one in rulings if one.step.place not in self._at and not _is_unsettled(one)]
        self._flagged |= {self._lines[self._at[one.step.place]] for one in rulings if self._is_a_flagged_line(one)}
        for at, one in enumerate(self._written):
            is_unjudged = one.place not in judged and not any(_encloses(place, one.place) for place in settled)
            if (
                is_unjudged
                and one.place.path in self._own
                and self._may_suspect(at)
                and (found := self._examine(at)).edit
            ):
                yield Ruling(
                    Step(one.place, one.at, one.source, "unmarked", sentence=one.sentence), self._suspect(at, found)
                )

    def _was_misread(self, at: int, ruling: Ruling) -> bool:
        """Numbers show any wrong sign, factor or power. So where they show none, the first reading is in doubt."""
        if ruling.claim is None or opened(ruling.claim)[1].op not in EQUATIONS or not _shows_on_numbers(ruling):
            return False
        found = _examined(self._lines[at], [])
        return found.holds or (found.is_excused and not ruling.result.repair)

    def _is_a_flagged_line(self, ruling: Ruling) -> bool:
        return ruling.step.place in self._at and _is_flagged(ruling.result)

    def _examine(self, at: int, *, trusting: bool = True) -> Outcome:
        earlier = [one for one in in_reach(self._lines, at) if trusting or one not in self._flagged]
        return _examined(self._lines[at], earlier)

    def _holds_by_itself(self, at: int) -> bool:
        """Not only by a line that was seen to fail."""
        return self._flagged.isdisjoint(in_reach(self._lines, at)) or self._examine(at, trusting=False).holds

    def _may_suspect(self, at: int) -> bool:
        """One miscopied side makes two links fail, and is reported once."""
        before = self._lines[at - 1]
        return not (self._written[at].disowned or (before in self._flagged and before.chain == self._lines[at].chain))

    def _suspect(self, at: int, found: Outcome) -> StepResult:
        one: Written = self._written[at]
        self._flagged.add(one.line)
        message = f"{_FAILS} It holds with {found.edit}: ${found.repair}$."
        reading = str(one.line.formula)
        return StepResult(
            one.place, one.at, one.source, reading, "undecided", message, repair=found.repair, kind="suspect"
        )


def _examined(line: Line, earlier: list[Line]) -> Outcome:
    found = answers_in_use().to(question_for(line, earlier), lambda: tuple(examine(line, earlier, customary())))
    return Outcome._make(found)


def _is_flagged(result: StepResult) -> bool:
    return result.verdict in MISTAKES or result.kind == "suspect"


def _is_unsettled(ruling: Ruling) -> bool:
    """Among unknown words, a step that holds only under its less likely reading may as well be a slip."""
    step, result = ruling.step, ruling.result
    if result.verdict == "conditional":
        is_other = any(one.term is ruling.claim and not one.fallback for one in step.readings[1:])
        return is_other and (step.role != "claim" or bool(step.unclear))
    return result.verdict in ("unread", "undecided") and not _is_flagged(result)


def _shows_on_numbers(ruling: Ruling) -> bool:
    """The order of matrices does not, nor a transpose, nor an index that is slightly off."""
    return ruling.edit in _SEEN_ON_NUMBERS if ruling.edit else not _multiplies_matrices(ruling)


def _multiplies_matrices(ruling: Ruling) -> bool:
    return ruling.claim is not None and any(part.op == "matmul" for part in subterms(ruling.claim))


def _says_less(ruling: Ruling) -> bool:
    """Than a test on numbers does, which cannot see the order of matrices or a hypothesis that is missing."""
    result = ruling.result
    is_explained = _multiplies_matrices(ruling) or result.needs or result.counterexample is not None
    is_open = result.kind == "open" or (result.kind == "given" and not ruling.step.taken)
    return result.verdict == "unread" or (is_open and not is_explained)


def _encloses(outer: Place, inner: Place) -> bool:
    starts_before = (outer.line, outer.column) <= (inner.line, inner.column)
    ends_after = (inner.end_line, inner.end_column) <= (outer.end_line, outer.end_column)
    return (outer.path, outer.cell) == (inner.path, inner.cell) and starts_before and ends_after
