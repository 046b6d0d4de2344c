"""From the verdicts on an answer's steps to its outcome. Whatever is in doubt is `review`."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from ...judge import Judgement, Ruling
from ...printing import latex
from ...reader.document import Piece, Place
from ...reader.statements import Derivation, Fact
from ...results import MISTAKES
from ...terms import Term
from ..excerpts import sentences, where
from ..model import Answer
from ..sheet.problems import Goal, Problem, Sheet
from .argument import Argument, argument_of
from .asides import denied_absurdities
from .assumptions import added_assumptions, assumed_in_words, stand_ins, standing_assumptions
from .chains import link_of, spelling
from .circles import runs_backwards
from .finals import Final, final_in_steps, final_in_text, follows_work, is_true_by_the_key
from .forbidden import forbidden_step
from .mistake_names import name_of
from .progress import Progress, progress
from .reasoners import follows
from .sound_steps import settled
from .suspicion import is_on_the_sheets_symbols, with_suspects
from .withholding import withheld

Finals = Mapping[Term, Final | None]  # by the answers of the key

_MOST_WORDS_OF_AN_EXCUSE = 36
_EXCUSE = re.compile(
    r"skip|out of time|no time|not (?:attempt|done|solved|finished)|no idea|todo|\btbd\b|\bblank\b|omitted"
    r"|\b(?:solution|answer|proof|work)s? (?:goes )?here|^\W*(?:(?:your |my )?(?:solution|answer|proof)\W*)+$"
    r"|(?:n['’]t|not) (?:\w+ )?(?:know|attempt|get|finish|solve|do|have time|manage|figure|sure)",
    re.IGNORECASE,
)
_QUESTION = re.compile(
    r"(?!.*\b(?:suffic|enough|equivalent))"
    r"\W*(?:\w+ ){0,4}?(?:show|prove|let|assume|suppose|given|define|for (?:all|every))\b",
    re.I,
)
_UNFINISHED = re.compile(
    r"(?:n['’]t|not|no idea) (?:\w+ ){0,2}?(?:how to|why|finish|justify)\b|\bshould follow\b"
    r"|\bI(?:['’]m| am| got) stuck",
    re.IGNORECASE,
)
_UNSETTLED = {"unread": "was not read", "undecided": "is undecided", "conditional": "is proved only on a condition"}


def without_goals(problem: Problem, derivation: Derivation) -> Derivation:
    """Without the sheet's goals at its end. That the prover can reach one says nothing of the student, and is slow."""
    asked = {spelling(goal.term) for goal in problem.goals}
    steps = list(derivation.steps)
    while steps and steps[-1].role == "goal" and steps[-1].readings and spelling(steps[-1].readings[0].term) in asked:
        steps.pop()
    return replace(derivation, steps=steps)


def decide(sheet: Sheet, problem: Problem, judged: Judgement) -> tuple[Answer, Judgement]:
    """The outcome, and the verdicts as the student may see them."""
    rulings, ranked = with_suspects(judged.rulings, problem)
    judged = replace(judged, rulings=rulings)
    judgement = withheld(problem, judged)
    suspects = [judgement.rulings[at] for at in ranked]
    steps = [one for one in judgement.rulings if not one.in_context and one.step.role != "goal"]
    finals = {goal.term: final_in_steps(goal, steps) for goal in problem.goals if goal.is_answer}
    if list(finals.values()) == [None]:
        pieces = judgement.derivation.document.pieces
        finals = {goal.term: final_in_text(goal, problem, pieces) for goal in problem.goals if goal.is_answer}
    answer = _with_final(_outcome(problem, judgement, finals, suspects), finals)
    for shown, full in zip(judgement.rulings, judged.rulings, strict=True):
        is_there = (shown.result.place.path, shown.result.line) == (answer.file, answer.line)
        if is_there and shown.result.message != full.result.message and full.result.verdict != "proved":
            repair = f" It would hold as ${full.result.repair}$." if full.result.repair else ""
            answer = replace(answer, private=f"{answer.private} {full.result.message}{repair}".strip())
            break
    intruders = _intruders(sheet, problem, judgement)
    # A heading that was missed, or a wrong number, puts steps under assumptions that are not theirs.
    for number, ruling in intruders.items():
        errors = [one for one in judgement.rulings if one.result.verdict in MISTAKES]
        if answer.outcome == "flawed" and judgement.rulings.index(ruling) <= judgement.rulings.index(errors[0]):
            answer = _review(ruling.result.place, f"this seems to be work on problem {number}.", ruling.result.line)
    fault = next((ruling.result.fault for ruling in judgement.rulings if ruling.result.fault), "")
    return replace(answer, intruders=tuple(intruders), fault=fault), judgement


def _with_final(answer: Answer, finals: Finals) -> Answer:
    """With the student's final answers, and what the key says of them."""
    found = list(finals.values())
    if not found or None in found:
        return answer
    given = list(filter(None, found))
    verdicts = {final.is_right for final in given}
    agreement = "differs from" if False in verdicts else "agrees with" if verdicts == {True} else "may differ from"
    if answer.outcome == "missing":
        answer = Answer("review", "It gives a final answer, and no work.")
    return replace(
        answer,
        final="-".join(final.name for final in given),
        final_reading=r",\quad ".join(final.reading for final in given),
        private=f"The final answer {agreement} the key.",
    )


def _wrong_final(final: Final) -> Answer | None:
    """The key shows it to be wrong, where the checker could not. It may be rounded, or hold only in one case."""
    ruling = final.ruling
    if final.is_right is False and final.place:
        return replace(_review(final.place, "the final answer does not seem right."), suspected=True)
    if final.is_right is not False or ruling is None:
        return None
    result, is_supposed = ruling.result, any(fact.supposed or fact.antecedent for fact in ruling.step.facts)
    is_rounded = re.search(r"[0-9][.,][0-9]|approx|≈", result.source + final.reading)
    where_to_look = "This is the first step towards it that was not proved."
    if ruling.step.role != "claim" or is_supposed or is_rounded:
        reason = f"the final answer does not seem right. {where_to_look}"
        return replace(_review(result.place, reason, result.line), suspected=True)
    answer = _review(result.place, f"the final answer is not right. {where_to_look}", result.line)
    message = "The final answer is not right."
    return replace(answer, outcome="flawed", mistake=final.name, reading=result.reading, message=message)


def _intruders(sheet: Sheet, problem: Problem, judgement: Judgement) -> dict[str, Ruling]:
    """The first step that speaks of another problem: it has, undeclared, most letters that only that one's goal has."""
    symbols = judgement.derivation.symbols
    letters = {variable.name for variable in problem.variables}
    found: dict[str, Ruling] = {}
    for other in sheet.problems:
        theirs = {variable.name for goal in other.goals for variable in goal.term.variables} - letters
        for ruling in judgement.rulings:
            used = ruling.claim.variables if ruling.claim else ()
            loose = {one.name for one in used if one in symbols and symbols[one].origin != "declared"}
            if theirs and 2 * len(loose & theirs) >= len(theirs):
                found.setdefault(other.number, ruling)
    return found


def _outcome(problem: Problem, judgement: Judgement, finals: Finals, suspects: Sequence[Ruling]) -> Answer:
    own = [ruling for ruling in judgement.rulings if not ruling.in_context]
    steps = [ruling for ruling in own if ruling.step.role != "goal"]
    pieces = judgement.derivation.document.pieces
    if errors := [ruling for ruling in steps if ruling.result.verdict in MISTAKES]:
        return _flawed(problem, errors, steps)
    added = dict(added_assumptions(problem, judgement))
    wrong = None if added else next(filter(None, map(_wrong_final, filter(None, finals.values()))), None)
    if suspects and (not wrong or wrong.outcome == "review" and is_on_the_sheets_symbols(suspects[0], problem)):
        suspect = suspects[0].result
        reason = f"a step is probably a mistake. {suspect.message}"
        return replace(_review(suspect.place, reason, suspect.line), suspected=True, repair=suspect.repair or "")
    if wrong:
        return wrong
    assuming = next((_review(fact.place, reason) for fact, reason in added.items()), None)
    if not steps:
        return assuming or _without_steps(pieces)
    answer = next(_doubts(problem, judgement, own), None) or _by_progress(problem, judgement, steps, added, finals)
    return answer if answer.outcome == "correct" and not judgement.contradictory else assuming or answer


def _review(place: Place, reason: str, line: int | None = None) -> Answer:
    return Answer("review", f"{where(place, line).capitalize()}: {reason}", place.path, line or place.line, place.cell)


def _flawed(problem: Problem, errors: Sequence[Ruling], steps: Sequence[Ruling]) -> Answer:
    first = errors[0]
    result = first.result
    following = steps[steps.index(first) + 1 :][:1]
    step = " ".join((result.reading or result.source).split())
    fault = "is false" if result.verdict == "refuted" else "has no meaning"
    reason = f"{where(result.place, result.line).capitalize()}: ${step}$ {fault}. {result.message}"
    if following and _recovers(following[0], first):
        reason += " It is a slip: the next step has the right value again."
    if len(errors) > 1:
        reason += f" Another mistake is at {where(errors[1].result.place, errors[1].result.line)}."
    return Answer(
        "flawed",
        reason,
        result.place.path,
        result.line,
        result.place.cell,
        mistake=name_of(first, problem.variables),
        reading=result.reading or result.source,
        message=result.message,
        repair=result.repair or "",
    )


def _recovers(following: Ruling, error: Ruling) -> bool:
    """Whether a step returns from a wrong value in its chain, or says what the error should have said."""
    if following.recovers:
        return True
    if following.result.verdict != "proved" or following.step.chain == error.step.chain is not None:
        return False
    wrong, right = (link_of(ruling.claim) if ruling.claim else None for ruling in (error, following))
    return bool(wrong and right and spelling(wrong.left) is spelling(right.left) and wrong.kind == right.kind == "eq")


def _without_steps(pieces: Sequence[Piece]) -> Answer:
    said = [(words, place) for words, place in sentences(pieces) if not ("$" in words and _QUESTION.match(words))]
    text = " ".join(words for words, _ in said)
    is_excuse = _EXCUSE.search(text) and "$" not in text and len(text.split()) <= _MOST_WORDS_OF_AN_EXCUSE
    if is_excuse or not re.search(r"\w\w|\$", text):
        return Answer("missing", "There is no work under its heading.")
    return _review(said[0][1], "the answer has no step that can be checked; read its words.")


def _doubts(problem: Problem, judgement: Judgement, own: Sequence[Ruling]) -> Iterator[Answer]:
    if breach := problem.citing.breach(judgement.derivation.document.pieces):
        yield _review(breach[1], f"it cites {breach[0]}, which the sheet does not allow.")
    if place := assumed_in_words(problem, judgement):
        yield _review(place, "an assumption is added in words that were not understood.")
    asked = {spelling(goal.term) for goal in problem.goals}
    sound = settled(
        judgement.rulings,
        problem.variables,
        lambda claim: any(is_true_by_the_key(claim, goal) for goal in problem.goals if goal.is_answer),
    )
    unsettled = [
        ruling.result
        for ruling in own
        if ruling not in sound and not (ruling.step.role == "goal" and ruling.claim and spelling(ruling.claim) in asked)
    ]
    # A step that only rests on another is not where to look.
    for result in sorted(unsettled, key=lambda result: bool(result.rests_on)):
        trouble = _UNSETTLED.get(result.verdict, "is in doubt")
        yield _review(result.place, f"a step {trouble}. {result.message}", result.line)


def _by_progress(
    problem: Problem, judgement: Judgement, steps: Sequence[Ruling], added: Collection[Fact], finals: Finals
) -> Answer:
    """The `added` assumptions are conditions like any other, which cases or an induction may yet discharge."""
    last = steps[-1].result
    if not problem.goals:
        return _review(last.place, "every step is proved, but the sheet states no goal to compare with.", last.line)
    idle = [fact for fact in standing_assumptions(judgement) if fact not in added]
    names = stand_ins(problem, judgement)
    earlier: list[Term] = []
    for asked in problem.goals:
        final = finals.get(asked.term)
        goal = replace(asked, term=final.statement) if final and final.statement and final.is_right else asked
        given = [*(fact.term for fact in goal.given), *earlier]
        argument = argument_of(judgement, steps, given, idle)
        argument = replace(
            argument,
            claims=[*denied_absurdities(judgement.derivation.document.pieces, problem, given), *argument.claims],
        )
        about_own = [fact.term for fact in idle if fact.term.variables - problem.variables and fact.term.op != "member"]
        for own, theirs in names.items():
            argument = argument.granting([term for term in about_own if own in term.variables]).renamed(own, theirs)
        given += [term for term in about_own if term.variables.isdisjoint(names)]
        named = _named(goal, len(problem.goals) > 1)
        is_worked_out = final is not None and final.is_right and follows_work(final, problem, argument.claims)
        if not is_worked_out and (opening := runs_backwards(goal.term, judgement, steps, given, idle)):
            return _review(opening.result.place, f"{named} is stated before any work for it.", opening.result.line)
        reached = progress(goal.term, argument, given)
        supposed = {term for claim in argument.claims for term in claim.conditions}
        if reached is not Progress.REACHED and supposed and _would_reach(goal.term, argument, given, supposed):
            shown = " and ".join(sorted(f"${latex(term)}$" for term in supposed))
            return _review(last.place, f"{named} is reached only by supposing {shown}.", last.line)
        if reached is Progress.SHORT:
            return _review(last.place, f"every step is proved, but the work stops short of {named}.", last.line)
        is_corollary = earlier and not goal.is_answer and follows(goal.term, given, "algebra")
        if reached is Progress.BARE and not (is_corollary or is_worked_out):
            return _review(last.place, f"{named} is stated without work that leads to it.", last.line)
        earlier.append(goal.term)
    if found := forbidden_step(problem, steps):
        name, step = found
        return _review(step.place, f"this step applies {name}, which the sheet does not allow.", step.line)
    for words, place in sentences(judgement.derivation.document.pieces):
        if _UNFINISHED.search(words):
            return _review(place, "the student says that the proof is not finished.")
    return Answer("correct", "Every step is proved, and the steps reach the goal.")


def _named(goal: Goal, is_one_of_several: bool) -> str:
    if goal.is_answer:
        return "a final answer"
    if not is_one_of_several:
        return "the goal"
    return "a required result" if goal.is_private else f"the required ${goal.latex}$"


def _would_reach(goal: Term, argument: Argument, given: Sequence[Term], supposed: Collection[Term]) -> bool:
    return len(supposed) == 1 and progress(goal, argument.granting(list(supposed)), given) is Progress.REACHED
