"""The ruling on a step that has no proof: it is accused only when nothing excuses it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ...printing import latex
from ...reader.statements import Reading, Step, Symbol
from ...refuter import Counterexample
from ...runtime.searches import ProofEffort, refute
from ...terms import FALSE, ORDERS, REAL, Term
from .. import wording
from ..context.grounds import Grounds
from ..context.meanings import missed_meanings, symbols_of, without_their_sizes
from ..context.premises import Standing, terms_of, variables_of
from ..context.step_context import StepContext
from ..mistakes.probing import NO_SYMBOLS, Probe, probe
from ..mistakes.repair import find_repair
from ..relations import subject_of
from ..rulings import Ruling, ruling
from ..search.findings import Failure, Finding, Unknown

_IN_ITS_RANGE = "It fails within the range that is given for its one symbol."


def accuse_or_doubt(context: StepContext, findings: Mapping[Reading, Finding]) -> tuple[Ruling, Standing]:
    step = context.step
    claim, finding = step.readings[0].term, findings[step.readings[0]]
    if not isinstance(finding, Failure):
        unknown = finding if isinstance(finding, Unknown) else Unknown("", held=False)
        if not unknown.held and (
            suspected := suspect(context, probe(context, context.grounds(claim)), held_back(context))
        ):
            return suspected
        kind = "tested" if unknown.held else "given" if step.taken else "open"
        return ruling(step, "undecided", unknown.message, claim, kind=kind), Standing.OPEN
    counterexample, grounds = finding.counterexample, context.grounds(claim)
    excuse, reason = _excuse(context, findings), held_back(context)
    if not (excuse or reason):
        return _refuted(context, grounds, counterexample, _involved(context)), Standing.FALSE
    is_its_own = not (finding.inherited or context.is_vacuous)
    if is_its_own:
        found = probe(context, grounds)
        if not (found.sign or counterexample.values or excuse or step.disowned or subject_of(claim) or claim is FALSE):
            found = replace(found, sign=NO_SYMBOLS)
        found = found if excuse else with_its_own_range(context, grounds, found)
        if suspected := suspect(context, found, reason or excuse):
            return suspected
    impossible = finding.inherited or context.consistency.clash([*grounds.bounds, claim])
    opening, shown = _failure(context, counterexample)
    kind = "given" if step.taken and not impossible else "open"
    doubted = ruling(step, "undecided", f"{opening}, but {reason or excuse}.", claim, kind=kind, **shown)
    return doubted, Standing.FALSE if impossible else Standing.SUSPECT


def with_its_own_range(context: StepContext, grounds: Grounds, found: Probe) -> Probe:
    """A bound on one number, whose range stands on the same line, leaves little for unknown words to add."""
    step, claim = context.step, grounds.claim
    is_of_one_number = [one.type for one in claim.variables] == [REAL] and all(side.variables for side in claim.args)
    if found.sign or step.disowned or claim.op not in ORDERS or not is_of_one_number:
        return found
    own = [one for one in found.ranges if one.fact and one.fact.place.line == step.line and one.term.op == "member"]
    own = [one for one in own if one.term.args[1].op.startswith("interval")]
    fails = own and isinstance(grounds.search(terms_of(found.ranges), "quick"), Counterexample)
    return replace(found, outcome="fails", sign=_IN_ITS_RANGE) if fails else found


def held_back(context: StepContext) -> str:
    """Why the words, or a symbol's unknown meaning, keep the step from being accused."""
    missed = missed_meanings(context.step.readings[0].term, _involved(context))
    return _not_asserted(context.step) or next(iter(missed.values()), "")


def suspect(context: StepContext, found: Probe, reason: str) -> tuple[Ruling, Standing] | None:
    step, claim = context.step, context.step.readings[0].term
    if not found.sign or any(probe(context, context.grounds(one.term)).outcome == "holds" for one in step.readings[1:]):
        return None
    search = refute(claim, terms_of([*found.ranges, *found.used]), context.consistency.symbols, effort="quick")
    opening, shown = _failure(context, search if isinstance(search, Counterexample) else None)
    reason = reason or "not all that the text assumes could be met"
    message = f"{opening}. It is not called a mistake, since {reason}. {found.sign}"
    repair = latex(found.repair.claim) if found.repair else None
    suspected = ruling(step, "undecided", message, claim, kind="suspect", repair=repair, **shown)
    return replace(suspected, edit=found.repair.edit if found.repair else ""), Standing.FALSE


def _involved(context: StepContext) -> list[Symbol]:
    claims = [reading.term for reading in context.step.readings]
    formulas = [*claims, *terms_of(context.grounds(claims[0]).assumptions)]
    return symbols_of(variables_of(formulas), context.consistency.symbols)


def _failure(context: StepContext, counterexample: Counterexample | None) -> tuple[str, dict[str, Any]]:
    """How to say that it fails, and the fields that show where. Values of an unknown function would mislead."""
    symbols = symbols_of(context.step.readings[0].term.variables, context.consistency.symbols)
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


def _excuse(context: StepContext, findings: Mapping[Reading, Finding]) -> str:
    for reading, finding in findings.items():
        if not isinstance(finding, Failure):
            return f"it may hold with {wording.reading(reading)}"
        if finding.excuse:
            return finding.excuse
    if context.is_vacuous:
        return "it is drawn from a statement that is false"
    if not context.consistency.has_model(terms_of(context.scope.stated)):
        return "no values were found that meet all the other assumptions"
    return ""


def _refuted(
    context: StepContext, grounds: Grounds, counterexample: Counterexample, involved: Sequence[Symbol]
) -> Ruling:
    def provable(claim: Term, effort: ProofEffort) -> bool:
        return context.grounds(claim).prove_plainly(effort, citing=False) is not None

    sentences = [f"{wording.fails(counterexample)}."]
    if undeclared := [symbol for symbol in involved if symbol.origin == "undeclared"]:
        sentences.append(wording.taken_for_reals(undeclared, grounds.bounds))
    if repair := find_repair(grounds.claim, counterexample, grounds.bounds, context.consistency.symbols, provable):
        sentences.append(repair.advice)
    return ruling(
        context.step,
        "refuted",
        " ".join(sentences),
        grounds.claim,
        counterexample=dict(counterexample.values),
        sides=counterexample.sides,
        repair=latex(repair.claim) if repair else None,
    )
