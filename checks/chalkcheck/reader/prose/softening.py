"""What a sentence that was not understood does to the text around it.

It may say anything of the symbols that it names, and may end any supposition. So facts about those go soft: a step that
needs one is only conditional. Nothing in its proof or section is accused, from the start of its paragraph on.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace

from ...terms import INTEGERS, REAL, op
from ..document import Place
from ..formula import names, reserve, subjects
from ..statements import Fact, Step, UnclearSentence
from .sentences import Sentence, Word
from .state import State
from .vocabulary import NOUNS, phrase_at

_BARE_LETTER = re.compile(r"(?![aAI]$)[A-Za-z]|\\[A-Za-z]+")
_PRONOUN = re.compile(r" (?:it|its|them|their|the two|both)\b")
_OWN_SUBJECT = re.compile(r"(?:the|this|that|my|our|an?|there|it is|i) ")
_SHORT = 8  # words. A longer sentence is likely to hold what its pronoun stands for.
_CONVERSE = re.compile(r"(?:\bif @|@ implies|@ ⇒).*@.* (and (?:conversely|vice versa))$")
_OF_THE_WHOLE = re.compile(r"^(?:all|every|each|from (?:now|here) on)\b|\b(?:below|follows?|throughout|henceforth)\b")
_OF_NUMBERS = re.compile(r"\b(?:integer|number|real|natural|positive|negative|zero)")
CURVATURE = re.compile(r"(?<!-)\b(convex|concav)")
RELATION = re.compile(r"[=<>]|\\[lg]eq?\b")
# A sentence can name hypotheses without naming their symbols.
_OF_HYPOTHESES = re.compile(r"\b(?:assum|hypothesis that|restriction|requirement|condition\b|independence|positivity)")


def take_gap(state: State, sentence: Sentence, words: str, place: Place) -> None:
    """`words` are some of those that were not understood."""
    in_context = place.path not in state.own_paths
    reason = f"“{words}” on line {place.line} was not understood"
    bare = [atom.written for atom in sentence.atoms if isinstance(atom, Word) and _BARE_LETTER.fullmatch(atom.written)]
    letters = _spoken_of(state, sentence) + bare
    if not letters and _may_go_on(state, sentence):
        letters = state.topic or (state.old_topic if _OF_NUMBERS.search(sentence.outline) else [])
    state.gap = reason
    state.bare.update(bare)
    state.curvature.update(CURVATURE.findall(sentence.outline))
    state.gaps.append(UnclearSentence(place, words, frozenset(state.variables_named(letters))))
    state.notation.unsettle(sentence, state.is_declared, everything=not in_context)
    for node in state.notation.explained(sentence):
        reserve(node, state.scope)
    soften(state, hypotheses_on(state, letters, in_context=in_context), reason)
    if not (in_context or any(math.links for math in sentence.maths)):
        soften(state, _whole_numbers(state, letters), reason)
    describe(state, letters, reason, in_context=in_context)
    if not in_context:
        if not state.glossed:
            soften(state, state.suppositions, reason)
            soften_values(state, state.scope.entries, reason)
        if _OF_HYPOTHESES.search(sentence.outline):
            soften(state, hypotheses_on(state, state.scope.entries), reason)
        withhold(state, reason)


def _may_go_on(state: State, sentence: Sentence) -> bool:
    """Whether a sentence without symbols may be about those of the sentence before: "now negate it"."""
    if not sentence.atoms:
        return False
    outline, has_pronoun = sentence.outline, bool(_PRONOUN.search(sentence.outline))
    if not state.is_running or any(block.kind == "proof" for block in state.blocks.stack):
        return has_pronoun and len(sentence.atoms) <= _SHORT
    return (
        has_pronoun
        or any(phrase_at(sentence.atoms, at, NOUNS) for at in range(len(sentence.atoms)))
        or not _OWN_SUBJECT.match(outline)
        or bool(re.search(" (?:sign|letter|symbol|value)", outline))
    )


def take_update(state: State, sentence: Sentence) -> None:
    """ "Square it" may give a symbol a new value, unless the context has fixed that symbol."""
    reason = f"line {sentence.place.line} may give it a new value"
    letters = [
        name
        for name in letters_of(sentence) or state.topic
        if not any(map(state.from_context, state.variables_named([name])))
    ]
    soften(state, hypotheses_on(state, letters), reason)
    describe(state, letters, reason, in_context=False)


def describe_new(state: State, sentence: Sentence) -> None:
    """The same for the symbols that the sentence itself has brought in. A gloss leaves a definition as it is."""
    entries = [entry for name in _spoken_of(state, sentence) for entry in state.scope.lookup(name)]
    letters = [entry.name.rstrip("_^") for entry in entries if entry.variable or not state.glossed]
    describe(state, letters, state.gap, in_context=sentence.place.path not in state.own_paths)
    states = any(RELATION.search(math.node.span.source) for math in sentence.maths) or sentence.broken
    if not (states or state.has_context or state.has_declarations):  # a sheet fixes the notation
        state.opening_remark = state.paragraphs
        state.has_general_remark |= bool(_OF_THE_WHOLE.search(sentence.outline))


def take_broken(state: State, sentence: Sentence) -> None:
    """The formulas that could not even be cut into parts, and a claim that has none."""
    for formula in sentence.broken:
        place, source = formula.text.place(), formula.text.original()
        step = Step(place, place.line, source, "claim", (), "unread", formula.problem, sentence=state.sentence)
        state.steps.append(step)
        if formula.gap == "text":
            take_gap(state, Sentence(), source[:40], place)
        elif not formula.gap:
            letters = re.findall(r"\\[A-Za-z]+|[A-Za-z]", source[:2000])
            state.suspect(letters, "it stands in a formula that was not read")
    if found := _CONVERSE.search(sentence.outline):
        place = next(atom.place for atom in reversed(sentence.atoms) if isinstance(atom, Word))
        cause = "the converse is claimed in words: write “if and only if”"
        state.steps.append(Step(place, place.line, found[1], "unmarked", (), "unread", cause, sentence=state.sentence))


def _spoken_of(state: State, sentence: Sentence) -> list[str]:
    """A gloss is about its subject, and not about the symbols that its definition uses."""
    if not state.glossed:
        return letters_of(sentence)
    return [name for math in sentence.maths for name in (math.links and subjects(math.node)) or names(math.node)]


def letters_of(sentence: Sentence) -> list[str]:
    return [name for math in sentence.maths for name in names(math.node)]


def describe(state: State, letters: Iterable[str], reason: str, *, in_context: bool) -> None:
    """A document's words do not change what its context has fixed: a student cannot reword the problem."""
    letters = list(letters)
    state.suspect(letters, reason)
    for entry in (entry for name in letters for entry in state.scope.lookup(name)):
        if in_context or entry.place is None or entry.place.path in state.own_paths:
            state.block.described.setdefault(entry.value.term, reason)


def soften_values(state: State, letters: Iterable[str], reason: str) -> None:
    """ "Let $k = 3$" is an example's value, which the text may go on to change."""
    for entry in (entry for name in letters for entry in state.scope.lookup(name)):
        if entry.place and entry.place.path in state.own_paths and entry.value.term in state.values:
            state.block.described.setdefault(entry.value.term, reason)


def withhold(state: State, reason: str) -> None:
    state.block.unclear = state.block.unclear or reason
    qualify_paragraph(state, reason)


def qualify_paragraph(state: State, reason: str) -> None:
    """Words can also take back or restrict what was said just before them."""
    for at, step in enumerate(state.steps[state.paragraph :], state.paragraph):
        state.steps[at] = replace(step, unclear=step.unclear or reason)


def disown_paragraph(state: State) -> None:
    """A contradiction is reached, and it is not plain from what."""
    state.steps[state.paragraph :] = [replace(step, disowned=True) for step in state.steps[state.paragraph :]]


def hypotheses_on(state: State, letters: Iterable[str], *, in_context: bool = False) -> list[Fact]:
    """What is assumed of these symbols, beyond their types."""
    variables = set(state.variables_named(letters))
    return [
        fact
        for fact in state.block.hypotheses
        if not variables.isdisjoint(fact.term.variables) and not is_type(state, fact)
        if in_context or fact.place.path in state.own_paths
    ]


def _whole_numbers(state: State, letters: Iterable[str]) -> list[Fact]:
    """That a symbol is an integer is a restriction too, which words about the symbol may lift."""
    stated = {op("member", variable, INTEGERS) for variable in state.variables_named(letters) if variable.type is REAL}
    return [fact for fact in state.block.hypotheses if fact.term in stated and fact.place.path in state.own_paths]


def is_type(state: State, fact: Fact) -> bool:
    symbol = state.scope.symbols.get(fact.term.args[0]) if fact.term.op == "member" else None
    return fact.kind == "declared" and symbol is not None and fact.term is op("member", symbol.variable, symbol.domain)


def soften(state: State, facts: Iterable[Fact], reason: str) -> None:
    for fact in facts:
        if fact.kind != "guessed":
            state.block.soft.setdefault(fact, reason)
