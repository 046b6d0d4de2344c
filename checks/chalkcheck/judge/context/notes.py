"""What is said once for a whole document."""

from collections.abc import Sequence

from ...plurals import listed
from ...reader.document import Place
from ...reader.statements import Fact, Step
from .. import wording


class Notes:
    def __init__(self) -> None:
        self.contradictions: dict[tuple[Fact, ...], None] = {}
        self._without_model: list[Place] = []
        self._infinite: list[Place] = []

    def contradiction(self, facts: Sequence[Fact]) -> None:
        self.contradictions[tuple(facts)] = None

    def no_model(self, step: Step, *, but_for_infinity: bool = False) -> None:
        (self._infinite if but_for_infinity else self._without_model).append(step.place)

    def sentences(self, here: Place) -> tuple[str, ...]:
        notes = []
        for facts in self.contradictions:
            formulas = listed(wording.math(fact.term) for fact in facts)
            where = wording.lines([fact.place for fact in facts], here)
            notes.append(f"The assumptions on {where} cannot all hold: {formulas}.")
        if self._without_model:
            notes.append(
                f"No values were found that meet the assumptions used on {wording.lines(self._without_model, here)}."
                " If there are none, those proofs say nothing."
            )
        if self._infinite:
            notes.append(
                f"The assumptions used on {wording.lines(self._infinite, here)} make a set infinite, and only finite"
                " examples are searched. An example meets all the other assumptions, and no contradiction was found."
            )
        return tuple(notes)
