"""The ruling on a step that has no proof: it is accused only when nothing excuses it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..printing import latex
from ..reader.statements import Reading, Step, Symbol
from ..refuter import Counterexample
from ..runtime.searches import refute
from ..terms import Term
from . import wording
from .docket import Docket
from .findings import Failure, Finding, Unknown
from .grounds import Grounds
from .meanings import missed_meanings, symbols_of, without_their_sizes
from .premises import Standing, terms_of, variables_of
from .probing import NO_SYMBOLS, Probe, probe
from .repair import find_repair
from .rulings import Ruling, ruling
from .suspicion import subject_of


def accuse_or_doubt(docket: Docket, findings: Mapping[Reading, Finding]) -> tuple[Ruling, Standing]:
    step = docket.step
    claim, finding = step.readings[0].term, findings[step.readings[0]]
    if not isinstance(finding, Failure):
        unknown = finding if isinstance(finding, Unknown) else Unknown("", held=False)
        if not unknown.held and (suspected := suspect(docket, probe(docket, docket.grounds(claim)), held_back(docket))):
            return suspected
        kind = "tested" if unknown.held else "given" if step.taken else "open"
        return ruling(step, "undecided", unknown.message, claim, kind=kind), Standing.OPEN
    counterexample, grounds = finding.counterexample, docket.grounds(claim)
    excuse, reason = _excuse(docket, findings), held_back(docket)
    if not (excuse or reason):
        return _refuted(docket, grounds, counterexample, _involved(docket)), Standing.FALSE
    is_its_own = not (finding.inherited or docket.is_vacuous)
    if is_its_own:
        found = probe(docket, grounds)
        if not (found.sign or counterexample.values or excuse or step.disowned or subject_of(claim)):
            found = replace(found, sign=NO_SYMBOLS)
        if suspected := suspect(docket, found, reason or excuse):
            return suspected
    impossible = finding.inherited or docket.consistency.clash([*grounds.bounds, claim])
    opening, shown = _failure(docket, counterexample)
    kind = "given" if step.taken and not impossible else "open"
    doubted = ruling(step, "undecided", f"{opening}, but {reason or excuse}.", claim, kind=kind, **shown)
    return doubted, Standing.FALSE if impossible else Standing.SUSPECT


def held_back(docket: Docket) -> str:
    """Why the words, or a symbol's unknown meaning, keep the step from being accused."""
    missed = missed_meanings(docket.step.readings[0].term, _involved(docket))
    return _not_asserted(docket.step) or next(iter(missed.values()), "")


def suspect(docket: Docket, found: Probe, reason: str) -> tuple[Ruling, Standing] | None:
    step, claim = docket.step, docket.step.readings[0].term
    if not found.sign or any(probe(docket, docket.grounds(one.term)).outcome == "holds" for one in step.readings[1:]):
        return None
    search = refute(claim, terms_of([*found.ranges, *found.used]), docket.consistency.symbols, effort="quick")
    opening, shown = _failure(docket, search if isinstance(search, Counterexample) else None)
    reason = reason or "not all that the text assumes could be met"
    message = f"{opening}. It is not called a mistake, since {reason}. {found.sign}"
    repair = latex(found.repair.claim) if found.repair else None
    return ruling(step, "undecided", message, claim, kind="suspect", repair=repair, **shown), Standing.FALSE


def _involved(docket: Docket) -> list[Symbol]:
    claims = [reading.term for reading in docket.step.readings]
    formulas = [*claims, *terms_of(docket.grounds(claims[0]).assumptions)]
    return symbols_of(variables_of(formulas), docket.consistency.symbols)


def _failure(docket: Docket, counterexample: Counterexample | None) -> tuple[str, dict[str, Any]]:
    """How to say that it fails, and the fields that show where. Values of an unknown function would mislead."""
    symbols = symbols_of(docket.step.readings[0].term.variables, docket.consistency.symbols)
    if counterexample is None or any(one.doubt and one.variable.type.kind == "fun" for one in symbols):
        return "It does not follow from what was read", {}
    sizes = {latex(one.variable) for one in symbols if one not in without_their_sizes(symbols)}
    values = {name: value for name, value in counterexample.values.items() if name not in sizes}
    counterexample = replace(counterexample, values=values)
    return wording.fails(counterexample), {"counterexample": dict(counterexample.values), "sides": counterexample.sides}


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
