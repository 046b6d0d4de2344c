"""Judge a derivation's steps in order, so that each can use those before it and none can end the run."""

from collections.abc import Callable
from dataclasses import replace

from ..errors import internal_error
from ..kernel.errors import Incomplete, TooLarge
from ..reader.document import Place
from ..reader.statements import Derivation, Step
from ..results import StepResult
from ..runtime.answers import answers_in_use
from ..stack import with_room
from ..terms import Term
from .clock import STEP_SECONDS, OutOfTime, time_limit
from .context.consistency import Consistency
from .context.ledger import Ledger
from .context.lemmas import Library
from .context.notes import Notes
from .context.premises import Standing
from .context.step_context import StepContext
from .rulings import Judgement, Ruling
from .verdict.accusation import without_meaning
from .verdict.readings import judge_step
from .verdict.second_look import SecondLook

_SHIPPED = Library()


def judge(
    derivation: Derivation, *, library: Library = _SHIPPED, progress: Callable[[int, int], None] | None = None
) -> Judgement:
    """A ruling on every step. `progress` is told how many steps are done, and of how many."""
    judging = Judge(derivation, library)
    with answers_in_use().in_use():
        for done in range(1, len(derivation.steps) + 1):
            judging.next()
            if progress:
                progress(done, len(derivation.steps))
    return judging.judgement()


class Judge:
    def __init__(self, derivation: Derivation, library: Library) -> None:
        self._derivation, self._library = derivation, library.beside(derivation)
        self._ledger, self._consistency, self._notes = Ledger(), Consistency(derivation.symbols), Notes()
        self._second_look = SecondLook(derivation)
        self._own = {path for path, _ in derivation.document.sources}
        self.rulings = self._ledger.rulings

    @with_room
    def next(self, *, skipped: bool = False) -> Ruling:
        """The ruling on the next step. One that is `skipped` is left undecided."""
        answers_in_use().stop_if_cancelled()
        step = self._derivation.steps[len(self.rulings)]
        ruling, standing = _undecided(step, "") if skipped else _safely(self._judge, step)
        self._ledger.record(replace(ruling, in_context=step.place.path not in self._own), standing)
        return self.rulings[-1]

    def _judge(self, step: Step) -> tuple[Ruling, Standing]:
        if step.problem:
            ruling, standing = without_meaning(step, self.rulings[-1].step if self.rulings else None), Standing.OPEN
        else:
            following = _next_link(self._derivation, len(self.rulings))
            context = StepContext(step, self._ledger, self._consistency, self._library, self._notes, following)
            ruling, standing = judge_step(context)
        revised = self._second_look.revise(ruling)
        was_suspect, is_suspect = ruling.result.kind == "suspect", revised.result.kind == "suspect"
        if was_suspect != is_suspect:
            standing = Standing.FALSE if is_suspect else Standing.SUSPECT
        return revised, standing

    def judgement(self) -> Judgement:
        return Judgement(
            self._derivation,
            self.rulings,
            self._ledger.theorem_of,
            self._notes.sentences(Place(self._derivation.document.path, 0, 1, 0, 1, 0)),
            contradictory=tuple(dict.fromkeys(fact for facts in self._notes.contradictions for fact in facts)),
        )


def _next_link(derivation: Derivation, at: int) -> Term | None:
    step, *after = derivation.steps[at : at + 2]
    return next((one.readings[0].term for one in after if one.readings and one.chain == step.chain is not None), None)


def _safely(judge: Callable[[Step], tuple[Ruling, Standing]], step: Step) -> tuple[Ruling, Standing]:
    try:
        with time_limit():
            return judge(step)
    except OutOfTime:
        fault = f"the clock stopped the search after {STEP_SECONDS} s of computing"
    except Incomplete as error:
        fault = str(error)
    except MemoryError:
        fault = "the search ran out of memory"
    except (TooLarge, RecursionError):
        return _undecided(step, "It is too large to be checked.")
    except Exception as error:
        fault = internal_error(error)
    return _undecided(step, f"Its check did not finish: {fault}. The fault is not yours.", fault)


def _undecided(step: Step, message: str, fault: str = "") -> tuple[Ruling, Standing]:
    # The reading is left unprinted, as printing it may be what failed.
    result = StepResult(step.place, step.line, step.source, "", "undecided", message, fault=fault)
    return Ruling(step, result, step.readings[0].term if step.readings else None), Standing.OPEN
