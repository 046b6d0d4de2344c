"""The ruling on a step that has no proof: it is accused only when nothing excuses it."""

from collections.abc import Mapping, Sequence

from ..printing import latex
from ..reader.statements import Reading, Step, Symbol
from ..refuter import Counterexample
from ..terms import Term
from . import wording
from .docket import Docket
from .findings import Failure, Finding, Unknown
from .grounds import Grounds
from .meanings import missed_meanings, symbols_of
from .premises import Standing, terms_of, variables_of
from .repair import find_repair
from .rulings import Ruling, ruling
from .suspicion import second_sign


def accuse_or_doubt(docket: Docket, findings: Mapping[Reading, Finding]) -> tuple[Ruling, Standing]:
    step = docket.step
    claim, finding = step.readings[0].term, findings[step.readings[0]]
    if not isinstance(finding, Failure):
        unknown = finding if isinstance(finding, Unknown) else Unknown("", held=False)
        kind = "tested" if unknown.held else "given" if step.taken else "open"
        return ruling(step, "undecided", unknown.message, claim, kind=kind), Standing.OPEN
    counterexample, grounds = finding.counterexample, docket.grounds(claim)
    formulas = [*(reading.term for reading in step.readings), *terms_of(grounds.assumptions)]
    involved = symbols_of(variables_of(formulas), docket.consistency.symbols)
    missed = missed_meanings(claim, involved)
    docket.notes.hangs_on([symbol for symbol in missed if symbol.origin != "declared"])
    excuse, held_back = _excuse(docket, findings), _not_asserted(step) or next(iter(missed.values()), "")
    if not (excuse or held_back):
        return _refuted(docket, grounds, counterexample, involved), Standing.FALSE
    sign = None if excuse else second_sign(docket, grounds, counterexample)
    unknown_function = next((one.doubt for one in involved if one.doubt and one.variable.type.kind == "fun"), "")
    shown = {} if unknown_function else {"counterexample": dict(counterexample.values), "sides": counterexample.sides}
    fails = "It does not follow from what was read" if unknown_function else wording.fails(counterexample)
    if sign:
        message = f"{fails}. It is not called a mistake, since {held_back}. {sign.sentence}"
        repair = latex(sign.repair.claim) if sign.repair else None
        return ruling(step, "undecided", message, claim, kind="suspect", repair=repair, **shown), Standing.FALSE
    message = f"{fails}{':' if unknown_function else ', but'} {unknown_function or held_back or excuse}."
    impossible = finding.inherited or docket.consistency.clash([*grounds.bounds, claim])
    doubted = ruling(
        step, "undecided", message, claim, kind="given" if step.taken and not impossible else "open", **shown
    )
    return doubted, Standing.FALSE if impossible else Standing.SUSPECT


def without_meaning(step: Step, before: Step | None) -> Ruling:
    """The ruling on a step that is unread or ill-formed."""
    if step.problem == "unread":
        return ruling(step, "unread", wording.sentence(step.message))
    excuse = _not_asserted(step)
    if not excuse and before and before.problem == "ill-formed" and before.message == step.message:
        excuse = f"that only repeats the fault on line {before.line}"
    if excuse:
        return ruling(step, "undecided", f"It seems to have no meaning ({step.message.rstrip('.')}), but {excuse}.")
    return ruling(step, "ill-formed", wording.sentence(step.message))


def _not_asserted(step: Step) -> str:
    if step.role == "goal":
        return "it is only a goal, so it does not count as a mistake"
    return step.unclear if step.role == "claim" else step.doubt or "the text does not plainly assert it"


def _excuse(docket: Docket, findings: Mapping[Reading, Finding]) -> str:
    for reading, finding in findings.items():
        if not isinstance(finding, Failure):
            return f"it may hold with {wording.reading(reading)}"
        if finding.excuse:
            return finding.excuse
    if docket.is_vacuous:
        return "it is drawn from a statement that is false"
    if not docket.consistency.has_model(terms_of(docket.scope.stated)):
        return "no values were found that meet all the other assumptions"
    return ""


def _refuted(docket: Docket, grounds: Grounds, counterexample: Counterexample, involved: Sequence[Symbol]) -> Ruling:
    def provable(claim: Term) -> bool:
        return docket.grounds(claim).prove_plainly("quick", citing=False) is not None

    sentences = [f"{wording.fails(counterexample)}."]
    if undeclared := [symbol for symbol in involved if symbol.origin == "undeclared"]:
        sentences.append(wording.taken_for_reals(undeclared, grounds.bounds))
    if repair := find_repair(grounds.claim, counterexample, grounds.bounds, docket.consistency.symbols, provable):
        sentences.append(repair.advice)
    return ruling(
        docket.step,
        "refuted",
        " ".join(sentences),
        grounds.claim,
        counterexample=dict(counterexample.values),
        sides=counterexample.sides,
        repair=latex(repair.claim) if repair else None,
    )
