"""The sentences of a proof by induction, which speak of the goal without writing it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ...terms import INTEGERS, REAL, Term, conjunction, op, substitute
from ..formula import Entry, names
from ..formula.patterns import subject_side
from .hypotheses import Introducer
from .items import Description, Item
from .sentences import Math, Sentence, text_of
from .state import State, letter_of

_HYPOTHESIS = re.compile(
    r"(?:\w+ ,? ?){0,4}?(?:assume|suppose) (?:\w+ )?(?:that )?(?:it|this|the \w+) (?:holds|is true|is valid)"
    r"(?: (?:for|at|when) (?:(?:some|an?|any|given|fixed|arbitrary|positive|integer|natural|number) )*@)?$"
)


def base_assumption(sentence: Sentence) -> tuple[Sentence, Sentence] | None:
    """After "Base case", the `n = 1` that leads the sentence, and the rest."""
    atoms = sentence.atoms
    bracketed = [text_of(atom) for atom in atoms[:3]] == ["(", "@", ")"]
    first = atoms[bracketed] if atoms else None
    if not isinstance(first, Math) or not _is_a_start(first):
        return None
    rest = atoms[1 + 2 * bracketed :]
    return Sentence([first]), Sentence(rest[1:] if rest and text_of(rest[0]) in (",", ":") else rest)


def omits_its_start(sentence: Sentence) -> bool:
    """A base case that speaks of the size, and leaves its value unsaid."""
    return any(names(math.node) for math in sentence.maths) and not any(map(_is_a_start, sentence.maths))


def _is_a_start(math: Math) -> bool:
    return [part.kind for part in math.node.args] == ["symbol", "sign", "number"]


def assume_goal(state: State, sentence: Sentence, size: Term | None) -> bool:
    """Take in "assume that the claim holds for $n = k$", if that is what the sentence says."""
    goals = next((block.goals for block in reversed(state.blocks.stack) if block.goals), [])
    if not (size and goals and _HYPOTHESIS.match(sentence.outline)) or any(goal.variables for goal in goals):
        return False
    introducer, at = Introducer(state, "let", supposed=True), size
    for math in sentence.maths:
        node = math.node
        if node.kind == "chain" and node.args[1].text == "=":
            node = node.args[2]
        if (subject := subject_side(node)) is None or subject.kind != "symbol":
            return False
        if subject.text != letter_of(size):
            math.statement = replace(math.statement, node=node, links=())
            introducer.take([Item([math], Description("integer"))])
            (at,) = state.variables_named([subject.text])
            inherit_range(state, size, [at])
        elif node.kind == "chain":
            introducer.assume(node)
    hypothesis = substitute(conjunction(goal.step.readings[0].term for goal in goals), {size: at})
    introducer.add(hypothesis, "assumed", goals[0].step.place)
    return True


def doubt_new_families(state: State, before: Mapping[str, Entry]) -> None:
    """A hypothesis about any x₁, …, xₙ of some kind is used on n + 1 of that kind, and the text seldom says so."""
    for name, entry in state.scope.entries.items():
        if entry.subscripts and entry.variable and entry.origin == "declared" and entry is not before.get(name):
            state.block.doubted[entry.variable] = "the inductive hypothesis may be about every such family"


def size_of(state: State, named: Sequence[str]) -> Term | None:
    """What the induction runs over: the letter that the text names, or else the only integer of the goal."""
    goals = next((block.goals for block in reversed(state.blocks.stack) if block.goals), [])
    variables = {variable for goal in goals for variable in goal.step.readings[0].term.variables}
    stated = {fact.term for fact in state.block.hypotheses}
    sizes = state.variables_named(named) or [one for one in variables if _is_integer(one, stated)]
    return sizes[0] if len(sizes) == 1 else None


def _is_integer(variable: Term, stated: set[Term]) -> bool:
    return variable.type is REAL and op("member", variable, INTEGERS) in stated


def inherit_range(state: State, size: Term, others: Sequence[Term]) -> None:
    """The `k` of an inductive step is one of the values of `n`."""
    own = set(state.blocks.own_facts())
    for fact in state.block.hypotheses:
        if fact.term.variables == {size} and fact not in own and fact.kind != "guessed":
            for other in (other for other in others if other.type is size.type):
                Introducer(state, "let").add(substitute(fact.term, {size: other}), "declared", fact.place)
