"""Judge a derivation's steps in order, so that each can use those before it and none can end the run."""

from collections.abc import Callable
from dataclasses import replace

from ..errors import internal_error
from ..kernel.errors import Incomplete, TooLarge
from ..reader.document import Place
from ..reader.statements import Derivation
from ..results import StepResult
from ..runtime.answers import answers_in_use
from .accusation import without_meaning
from .clock import STEP_SECONDS, OutOfTime, time_limit
from .consistency import Consistency
from .docket import Docket
from .hearing import hear
from .ledger import Ledger
from .lemmas import Library
from .notes import Notes
from .premises import Standing
from .rulings import Judgement, Ruling

_SHIPPED = Library()


def judge(
    derivation: Derivation, *, library: Library = _SHIPPED, progress: Callable[[int, int], None] | None = None
) -> Judgement:
    """A ruling on every step. `progress` is told how many steps are done, and of how many."""
    with answers_in_use().in_use():
        return _judge(derivation, library.beside(derivation), progress)


def _judge(derivation: Derivation, library: Library, progress: Callable[[int, int], None] | None) -> Judgement:
    ledger, consistency, notes = Ledger(), Consistency(derivation.symbols), Notes()
    own = {path for path, _ in derivation.document.sources}
    for done, step in enumerate(derivation.steps, 1):
        if step.problem:
            ruling, standing = without_meaning(step, ledger.rulings[-1].step if ledger.rulings else None), Standing.OPEN
        else:
            ruling, standing = _hear_safely(Docket(step, ledger, consistency, library, notes))
        ledger.record(replace(ruling, in_context=step.place.path not in own), standing)
        if progress:
            progress(done, len(derivation.steps))
    return Judgement(
        derivation,
        ledger.rulings,
        ledger.theorem_of,
        notes.sentences(Place(derivation.document.path, 0, 1, 0, 1, 0)),
        contradictory=tuple(dict.fromkeys(fact for facts in notes.contradictions for fact in facts)),
    )


def _hear_safely(docket: Docket) -> tuple[Ruling, Standing]:
    try:
        with time_limit():
            return hear(docket)
    except OutOfTime:
        fault = f"the clock stopped the search after {STEP_SECONDS} s of computing"
    except Incomplete as error:
        fault = str(error)
    except MemoryError:
        fault = "the search ran out of memory"
    except (TooLarge, RecursionError):
        fault = ""
    except Exception as error:
        fault = internal_error(error)
    step = docket.step
    message = (
        f"Its check did not finish: {fault}. The fault is not yours." if fault else "It is too large to be checked."
    )
    # The reading is left unprinted, as printing it may be what failed.
    result = StepResult(step.place, step.line, step.source, "", "undecided", message, fault=fault)
    return Ruling(step, result, step.readings[0].term), Standing.OPEN
