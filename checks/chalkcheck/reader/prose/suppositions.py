"""Sentences that start or end a supposition without stating it: "suppose not", "since $h$ was arbitrary"."""

import re
from dataclasses import replace

from ...terms import conjunction, op, subterms
from ..formula import names, subjects
from ..statements import Fact
from .hypotheses import Introducer
from .markers import without
from .sentences import Math, Sentence, Word
from .state import State

_DROPPING = re.compile(
    r"\b(?:if we )?(?:drop(?:ping)?|remov(?:e|ing)|relax(?:ing)?|without|no longer|do not|don't)"
    r"(?: (?!loss|any\b|further)\w+){0,2} (?:assum|hypothesis that|independence)[^,;:]*?(?= [,;:]| we | then |$)"
)
_SWAPPING = re.compile(r"\b(?:exchang|interchang|swapp?|switch|revers)\w* (?:the roles of )?@ and @")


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


def end_suppositions(state: State) -> None:
    """ "Now suppose" may start another case. What was supposed before is then only a guess."""
    own = state.blocks.own_facts() if len(state.blocks.stack) > 1 else state.blocks.top.facts
    last_claim = max((at for at, fact in enumerate(own) if fact.kind == "claimed"), default=0)
    earlier = [fact for fact in own[:last_claim] if fact.kind == "assumed" and fact.place.path in state.own_paths]
    earlier = [fact for fact in earlier if fact.place.line == earlier[-1].place.line and not fact.title]
    _weaken(state, earlier)


def drop_assumptions(state: State, sentence: Sentence) -> Sentence:
    """ "Even without independence", "if we drop the assumption that $x$ is positive"."""
    found = _DROPPING.search(sentence.outline)
    if not found:
        return sentence
    letters = [name for math in _within(sentence, found) for name in names(math.node)]
    variables = set(state.variables_named(letters))
    assumed = [fact for fact in state.block.facts if fact.kind in ("assumed", "declared") and fact.term.op != "member"]
    if "independen" in found[0]:
        dropped = [fact for fact in assumed if any(part.op.startswith("independent") for part in subterms(fact.term))]
    elif letters:
        dropped = [fact for fact in assumed if variables & fact.term.variables]
    else:
        dropped = [fact for fact in assumed if fact.place.line == assumed[-1].place.line]
    _weaken(state, dropped)
    return _after_cut(sentence, found)


def swap_roles(state: State, sentence: Sentence) -> None:
    """After "exchanging $x$ and $y$", what ties the two together may no longer hold."""
    if found := _SWAPPING.search(sentence.outline):
        pair = set(state.variables_named(name for math in _within(sentence, found) for name in names(math.node)))
        stated = [fact for fact in state.block.facts if fact.kind in ("assumed", "declared")]
        _weaken(state, [fact for fact in stated if len(pair & fact.term.variables) > 1])


def _within(sentence: Sentence, found: re.Match[str]) -> list[Math]:
    start = sentence.outline.count("@", 0, found.start())
    return sentence.maths[start : start + found[0].count("@")]


def _after_cut(sentence: Sentence, found: re.Match[str]) -> Sentence:
    rest, cut = without(sentence, *found.span()), _within(sentence, found)
    return replace(rest, atoms=[atom for atom in rest.atoms if atom not in cut])


def _weaken(state: State, facts: list[Fact]) -> None:
    """From here on a step that needs one of these is conditional."""
    state.blocks.withdraw(facts)
    state.block.facts += [Fact(fact.term, "guessed", fact.place) for fact in facts]


def deny_goal(state: State, sentence: Sentence) -> None:
    """ "Suppose not"."""
    goals = next((block.goals for block in reversed(state.blocks.stack) if block.goals), [])
    first = sentence.atoms[0]
    denies = re.search(r"\b(not|otherwise|contrary|opposite|false|fails)\b", sentence.outline)
    if goals and denies and isinstance(first, Word) and not any(goal.hypotheses or goal.variables for goal in goals):
        denial = op("not", conjunction(goal.step.readings[0].term for goal in goals))
        Introducer(state, "assume", supposed=True).add(denial, "assumed", first.place)
    else:
        state.blocks.top.vague = "what is supposed for a contradiction is in words that were not understood"
