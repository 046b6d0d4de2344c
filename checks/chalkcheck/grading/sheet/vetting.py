"""What keeps a problem from being graded. It costs that problem alone."""

from collections.abc import Iterator
from dataclasses import replace

from ...errors import internal_error
from ...reader.document import Formula, Place
from ...reader.statements import Step
from ..excerpts import asks, by_sentence, overlap, where, words_of
from ..intake.wording import tokens
from .directions import HINT
from .key import sets_a_goal
from .problems import KEY_PREFIX, PREFIX, Goal, Problem, Sheet, in_key

_MOST_NAMED = 12


def vetted(sheet: Sheet) -> Sheet:
    """With each problem's faults in it, and notes on them."""
    problems, notes = [], list(sheet.notes)
    for problem in sheet.problems:
        try:
            checked, own = vet(problem)
        except Exception as error:
            unfit = f"reading it ended in {internal_error(error)}"
            checked, own = replace(problem, unfit=unfit), [f"Problem {problem.number}: {unfit}."]
        problems.append(checked)
        notes += own
    if aimless := [problem.number for problem in sheet.problems if not problem.goals]:
        notes.append(
            f'No "Show that" or "Answer:" with a formula was found for {_listed(aimless)}, so a person must grade '
            "those answers. `chalkcheck key` drafts a key that can add one."
        )
    if unscored := [problem.number for problem in problems if problem.points is None]:
        notes.append(f'No points are stated for {_listed(unscored)}; write "Problem {unscored[0]} (10 points)".')
    return replace(sheet, problems=problems, notes=notes)


def vet(problem: Problem) -> tuple[Problem, list[str]]:
    """The problem with its faults, and what the instructor should know of it."""
    is_open = any(map(_is_left_open, problem.goals))
    remarks = ["its answer does not follow from what is assumed, so it is taken on trust"] if is_open else []
    unfit = next(_faults(problem, remarks, is_open), "")
    incomplete = next(_other_tasks(problem), "")
    if problem.goals or problem.has_key or any(map(sets_a_goal, by_sentence(problem.own))):
        remarks += [f"{fault}, so its answers go to review" for fault in (unfit or incomplete,) if fault]
    notes = [f"Problem {problem.number}: {remark}." for remark in remarks]
    return replace(problem, unfit=unfit, incomplete=incomplete, is_open=is_open), notes


def _faults(problem: Problem, remarks: list[str], is_open: bool) -> Iterator[str]:
    from ...judge import judge

    steps = problem.derivation.steps
    own = {(piece.text.source.path, line) for piece in problem.own for line in _lines(piece.text.place())}
    for step in steps:
        is_its_own = step.role == "goal" or in_key(step.place) or (step.place.path, step.line) in own
        if step.problem and (is_its_own or _shares_a_symbol(step, problem)):
            kind = "the goal" if step.role == "goal" else "a formula"
            fault = "was not read" if step.problem == "unread" else "is ill-formed"
            yield f"{kind} {fault} ({_place(step.place)}: {step.message.rstrip('.')})"
    if not problem.goals:
        return
    # The checker never accuses a goal, but whoever sets one does assert it.
    asserted = [replace(step, role="claim") if step.role == "goal" else step for step in steps]
    asserted = [replace(step, soft=problem.as_it_stands(step).soft) for step in asserted]
    judgement = judge(replace(problem.derivation, steps=asserted))
    if clash := judgement.contradictory:
        yield f"the assumptions contradict each other ({', '.join(dict.fromkeys(_place(one.place) for one in clash))})"
    for step, ruling in zip(steps, judgement.rulings, strict=True):
        result = ruling.result
        if is_open and step.role == "goal":
            continue
        if result.verdict == "refuted":
            kind = "the goal" if step.role == "goal" else "a statement"
            yield f"{kind} is false ({_place(step.place)}: {result.message.rstrip('.')})"
        if step.role == "goal" and (result.verdict == "conditional" or result.counterexample):
            remarks.append(f"the goal may need what the sheet does not say. {result.message.rstrip('.')}")


def _is_left_open(goal: Goal) -> bool:
    """Whether the key's answer is one of several that its assumptions allow, as for a problem told in words."""
    from ...refuter import find_model
    from ..assess.reasoners import fails

    given = tuple(fact.term for fact in goal.given)
    return goal.is_answer and fails(goal.term, given) and find_model([*given, goal.term]) is not None


def _shares_a_symbol(step: Step, problem: Problem) -> bool:
    asked = {token for piece in problem.own if isinstance(piece, Formula) for token in tokens(piece.text.value)}
    return any(token.isalpha() and token in asked for token in tokens(step.source))


def _other_tasks(problem: Problem) -> Iterator[str]:
    """What the sheet asks besides its goals. Where the key sets the goals, they are all that is asked."""
    if not problem.goals or any(goal.is_private for goal in problem.goals):
        return
    goals = [step.place for step in problem.derivation.steps if step.role == "goal"]
    is_hint = False
    for sentence in by_sentence(problem.own):
        words = words_of(sentence)
        is_hint = is_hint or bool(HINT.match(words))
        places = [piece.text.place() for piece in sentence if piece.text.value.strip()]
        has_goal = any(overlap(place, goal) for place in places for goal in goals)
        announces = words.endswith(":") or "following" in words
        is_question = "".join(piece.text.value for piece in sentence).rstrip(" \n)").endswith("?")
        if (is_question or asks(words)) and not (is_hint or has_goal or announces):
            yield f"it also asks for what cannot be checked ({_place(places[0])})"


def _lines(place: Place) -> range:
    return range(place.line, place.end_line + 1)


def _place(place: Place) -> str:
    return f"{place.path.removeprefix(KEY_PREFIX).removeprefix(PREFIX)}, {where(place)}"


def _listed(numbers: list[str]) -> str:
    more = f" and {len(numbers) - _MOST_NAMED} more" if len(numbers) > _MOST_NAMED else ""
    return f"problem{'s' if len(numbers) > 1 else ''} {', '.join(numbers[:_MOST_NAMED])}{more}"
