"""Sentences that start or end a supposition without stating it: "suppose not", "since $h$ was arbitrary"."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from ...terms import Term, conjunction, op
from ..formula import subjects
from ..statements import Fact
from .markers import without
from .sentences import Math, Sentence, Word
from .softening import letters_of, soften
from .state import State

_ADDITIONAL = re.compile(r"\b(?:also|further|furthermore|moreover|addition|additionally)\b")
_ANOTHER_CASE = re.compile(
    r"^(?:now|next|finally|second|secondly|on the other hand)\b|(?:suppose|assume) (?:now|next)\b"
)


def end_arbitrary(state: State, sentence: Sentence, found: re.Match[str]) -> Sentence:
    """ "Since $h$ was arbitrary" ends "fix $h$"."""
    for variable in state.variables_named(name for math in _within(sentence, found) for name in subjects(math.node)):
        hypotheses, variables = state.blocks.resting_on(variable)
        state.blocks.withdraw(hypotheses, variables)
        scope = state.scope
        if variable in scope.laws:
            scope.held.discard(variable)
            variables.remove(variable)
        scope.entries = {
            name: one for name, one in scope.entries.items() if one.value.term.variables.isdisjoint(variables)
        }
    return _after_cut(sentence, found)


def end_suppositions(state: State, reason: str, about: Collection[Term] | None = None) -> bool:
    """Those from which steps were drawn go soft, or just those about these variables. Whether there were any."""
    ended = [fact for fact in _used(state) if about is None or not fact.term.variables.isdisjoint(about)]
    soften(state, ended, reason)
    return bool(ended)


def make_room(state: State, sentence: Sentence) -> None:
    """A new supposition may take the place of those that steps were drawn from, unless it says that it adds to them."""
    inside = state.block.kind in ("contradiction", "induction", "case") and state.block.first_step == len(state.steps)
    if not (inside or _ADDITIONAL.search(sentence.outline)):
        about = None if _ANOTHER_CASE.search(sentence.outline) else state.variables_named(letters_of(sentence))
        state.in_rival |= end_suppositions(state, f"line {sentence.place.line} may start another case", about)


def end_rivals(state: State, supposed: Sequence[Fact]) -> None:
    """An "if" starts another case, or the converse, where it compares the same sides or supposes what was derived."""
    for earlier in _used(state):
        derived = [step.readings[0].term for step in state.steps[state.suppositions[earlier] :] if step.readings]
        for fact in supposed:
            same_sides = len(fact.term.args) == 2 and set(fact.term.args) == set(earlier.term.args)
            if same_sides or fact.term in derived:
                soften(state, [earlier], f"line {fact.place.line} may start another case")


def _used(state: State) -> list[Fact]:
    steps = len(state.steps)
    return [fact for fact in state.block.hypotheses if state.suppositions.get(fact, steps) < steps]


def _within(sentence: Sentence, found: re.Match[str]) -> list[Math]:
    start = sentence.outline.count("@", 0, found.start())
    return sentence.maths[start : start + found[0].count("@")]


def _after_cut(sentence: Sentence, found: re.Match[str]) -> Sentence:
    rest, cut = without(sentence, *found.span()), _within(sentence, found)
    return replace(rest, atoms=[atom for atom in rest.atoms if atom not in cut])


def deny_goal(state: State, sentence: Sentence) -> None:
    """ "Suppose not"."""
    goals = next((block.goals for block in reversed(state.blocks.stack) if block.goals), [])
    first = sentence.atoms[0]
    denies = re.search(r"\b(not|otherwise|contrary|opposite|false|fails)\b", sentence.outline)
    if goals and denies and isinstance(first, Word) and not any(goal.hypotheses or goal.variables for goal in goals):
        denial = op("not", conjunction(goal.step.readings[0].term for goal in goals))
        state.block.add(Fact(denial, "assumed", first.place, supposed=True))
    else:
        state.blocks.top.unclear = "what is supposed for a contradiction is in words that were not understood"
