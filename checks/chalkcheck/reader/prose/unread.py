"""What a sentence may say beyond what is read, and so which steps can no longer be accused."""

import re
from dataclasses import replace

from ..statements import Step
from .hedging import unstated_trait
from .sentences import Sentence, Word
from .state import State

_BARE_LETTER = re.compile(r"(?![aAI]$)[A-Za-z]|\\[A-Za-z]+")
_UNWRITTEN_CHOICE = re.compile(
    r"(?:\w+ ,? ?){0,2}(?:take|choose|pick|fix|set|make) [^@]*\b(?:small|large|enough|so that|such that|"
    r"appropriately|suitably|optimally|accordingly)\b[^@]*$"
)
_REARRANGING = re.compile(
    r"(?:\w+ ,? ?){0,2}(?:sort|relabel|reorder|rescale|normali[sz]e|cent(?:er|re)) (?:th\w+|it\b|@)|swap them"
)
_QUIZ = re.compile(r"which of the following|true or false|(?:find|spot) the (?:error|mistake|flaw)")
_CASE_IN_WORDS = re.compile(r"(?:the )?(?!general|base|in )\w+ case(?: :|$)")
_LATE_REASON = re.compile(
    r"(?:\( )?(?:(?:here|where|in the last step|above)\b.*\b(?:used?|assumed?|set|took|chose)\b.*@|"
    r"this (?:holds|is true|follows|is) (?:because|since) .*@)"
)
_LATE_DEMAND = re.compile(r"solving\b|(?:this|the last \w+) (?:holds|is true|is satisfied) (?:if|when|provided|as|for)")
_CONVERSE = re.compile(r"(?:\bif @|@ implies|@ ⇒).*@.* (and (?:conversely|vice versa))$")
_RETRACTION = re.compile(
    r"(?:(?:but|however|of course)(?: ,)? )?(?:this|that|which) (?:\w+ )?(?:is (?:\w+ )?(?:false|wrong|incorrect|not "
    r"true|a mistake)|won't|cannot|can't|does not hold|doesn't hold|fails)"
)


def take_unread(state: State, sentence: Sentence, since: int) -> None:
    """The steps from `since` on are those of the sentence before."""
    outline = sentence.outline
    demanded = _LATE_DEMAND.match(outline)
    trait = "" if any(math.links for math in sentence.maths) else unstated_trait(outline, state.adjectives)
    explains = trait and re.search(r"\b(?:because|since)\b", outline)
    if demanded or explains or _LATE_REASON.match(outline) or _RETRACTION.match(outline):
        since = max(since, len(state.steps) - 1) if demanded else since
        for at, step in enumerate(state.steps[since:], since):
            if step.role == "claim":
                state.steps[at] = replace(step, role="unmarked", doubt="the next sentence qualifies it")
    for formula in sentence.broken:
        place, source = formula.text.place(), formula.text.original()
        step = Step(place, place.line, source, "claim", (), "unread", formula.problem, sentence=state.sentence)
        state.steps.append(step)
        symbols = set(re.findall(r"\\[A-Za-z]+|[A-Za-z]", source[:2000]))
        state.suspect(symbols, "it stands in a formula that was not read")
    if found := _CONVERSE.search(outline):
        last = next(atom for atom in reversed(sentence.atoms) if isinstance(atom, Word))
        cause = "the converse is claimed in words: write “if and only if”"
        state.steps.append(
            Step(last.place, last.place.line, found[1], "unmarked", (), "unread", cause, sentence=state.sentence)
        )
    words = (atom.written for atom in sentence.atoms if isinstance(atom, Word))
    letters = [word for word in words if _BARE_LETTER.fullmatch(word)]
    state.bare.update(letters)
    state.mention(letters, "the text speaks of it in words that were not understood")
    if _UNWRITTEN_CHOICE.match(outline) or _REARRANGING.match(outline) or _CASE_IN_WORDS.match(outline):
        state.block.vague = "the text makes a choice in words that were not understood"
    if found := _QUIZ.search(outline):
        state.block.vague = f"the text says “{found[0]}”"
    if trait and (not sentence.maths or "probability" in trait):
        state.block.vague = f"the text says “{trait}” in words that were not understood"
