"""Steps: the links of a chain, asserted statements, arrows and goals."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ...terms import FALSE, REAL, subterms
from ..document import Place
from ..formula import (
    FormulaError,
    Link,
    Meaning,
    Node,
    Unread,
    names,
    predicate,
    read,
    spelled,
)
from ..formula.elaborate.customary import PROJECTION
from ..formula.patterns import ORDERS, is_subject
from ..statements import Demand, Fact, Reading, Step
from .attributes import take_means, take_shares
from .blocks import PendingGoal
from .dependence import constancies
from .harmless import Plain, is_borrowed
from .members import indices_in_range, whole_limits
from .notation import CONVENTION, LOGARITHM
from .projections import bounds_by_projections
from .sentences import Math, Sentence
from .softening import RELATION, is_type
from .state import State, letter_of
from .unsaid import unsaid_doubt

_OPERATORS = frozenset("EP")
NOT_ASSERTED = "the text does not plainly assert it"
BORROWED = "the text takes it from elsewhere"
SOLVED = "it may be the equation that the text solves"
WANTED = "it may be part of what the text wants"
UNDER_A_DEMAND = "it stands under a demand"
ONE_SIDE = "it is one side of an arrow"
_TAKEN = (NOT_ASSERTED, BORROWED, SOLVED, WANTED, ONE_SIDE)


def step_for(state: State, node: Node, doubt: str, link: Link | None = None, chain: int | None = None) -> Step | None:
    """None if it has no reading, which is then recorded. An empty `doubt` makes it a claim."""
    line = link.sign.place.line if link else _line_of(node)
    _generalise_bound(state, node)
    try:
        meanings = read(node, state.scope)
    except FormulaError as error:
        state.fail(node, error, line, doubt)
        return None
    place = node.span.place
    state.guess((fact for meaning in meanings for fact in meaning.facts), place)
    in_passing = doubt in (SOLVED, ONE_SIDE) or (doubt == NOT_ASSERTED and bool(state.gap) and not state.displayed)
    taken, disowned = doubt in _TAKEN, state.block.absurd or state.seeks_contradiction
    doubt = doubt or state.doubt_about(meanings[0].term) or _free_index(state, node, meanings[0])
    doubt = doubt or unsaid_doubt(state, meanings[0].term)
    if link and any(map(is_borrowed, link.reasons)) and not _assumes_anything(state):
        doubt = doubt or "it cites an assumption that was not read"
    caveats = [*constancies(state, node, meanings[0]), *_meanings_kept(state, node, meanings[0])]
    caveats += [need for span, need in state.cut_off if _overlap(span, place)]
    caveats += dict.fromkeys(note for meaning in meanings if not meaning.fallback for note in meaning.presumptions)
    readings = [Reading(meaning.term, meaning.note, meaning.fallback, meaning.choices) for meaning in meanings]
    symbols = {letter_of(part) for part in subterms(meanings[0].term) if part.op in ("var", "named")}
    notation = state.notation.needs(node, lambda name: name in symbols and state.is_declared(name))
    if notation == [LOGARITHM] and not caveats and len(readings) > 1 and all(one.fallback for one in readings[1:]):
        readings = [replace(one, note=one.note or LOGARITHM, fallback=False) for one in readings]  # all bases may do
    else:
        caveats += notation
    if _may_be_unusual(state, meanings[0]) and CONVENTION not in caveats:
        caveats.append(CONVENTION)
    _guess_curvature(state, node)
    state.guess(indices_in_range(meanings[0].term, [fact.term for fact in state.block.hypotheses]), place)
    state.guess(whole_limits(meanings[0].term, state.scope.symbols), place)
    take_means(state, meanings[0].term, place)
    take_shares(state, meanings[0].term, place)
    if state.scope.lookup(PROJECTION.rstrip("_")):
        state.guess(bounds_by_projections(meanings[0].term, state.stated), place)
    doubt = doubt or (f"its reading is a guess ({caveats[0]})" if caveats else "")
    return Step(
        place,
        line,
        node.span.source,
        "unmarked" if doubt else "claim",
        tuple(readings),
        facts=tuple(state.block.facts),
        soft=dict(state.block.soft),
        hints=(*(link.reasons if link else ()), *state.hints),
        chain=chain,
        presumed=tuple(state.block.presumed),
        doubt=doubt,
        unclear=state.block.unclear,
        taken=taken,
        disowned=disowned or (CONVENTION in notation and not meanings[0].term.variables),
        in_passing=in_passing or bool(meanings[0].presumptions),
        wanted=doubt == UNDER_A_DEMAND,
        caveats=tuple(caveats),
        sentence=state.sentence,
    )


def _may_be_unusual(state: State, meaning: Meaning) -> bool:
    """An unknown sentence that opens a text may say how its signs and numerals are meant."""
    is_bare = not (meaning.term.variables or state.has_declarations)
    return state.opening_remark == state.paragraphs or (is_bare and state.has_general_remark)


def _guess_curvature(state: State, node: Node) -> None:
    """In a text about convexity, an unknown function on both sides of an inequality is likely to be convex."""
    if state.curvature != {"convex"} or node.kind != "chain" or node.args[1].text not in ORDERS:
        return
    for part in (part for part in node.args[0].walk() if part.kind == "symbol" and part.text in names(node.args[2])):
        entry = state.scope.entries.get(part.text)
        if entry and entry.variable in state.block.doubted and entry.value.shape.kind == "map":
            with suppress(FormulaError):
                state.guess([read(predicate("convex", part), state.scope)[0].term], node.span.place)


def doubt_on(state: State, math: Math, plain: Plain) -> str:
    """Why an understood sentence may still not put the formula forward as its own finding."""
    # With only numbers in it, "by convexity" is about a function that everyone knows.
    of_numbers = all(variable.type is REAL for variable in state.variables_named(names(math.node)))
    if plain.unstated and (plain.unstated == "symmetry" or not of_numbers):
        return BORROWED
    defined = any(not entry.variable for name in names(math.node) for entry in state.scope.lookup(name))
    is_backed = (plain.borrowed == "recall" and is_law(math)) or (plain.borrowed == "definition" and defined)
    if plain.borrowed and len(math.links) < 2 and not is_backed:
        return BORROWED
    if len(math.links) != 1 or math.node.kind != "chain":
        return ""
    left, sign, right = math.node.args[:3]
    if sign.text == r"\ne" and not (is_subject(left) or is_subject(right)) and set(names(left)) & set(names(right)):
        return "it may only say that the sides are not always equal"
    if sign.text == "=" and is_subject(left) and right.kind == "sum" and spelled(right.args[1]) == spelled(left):
        return SOLVED
    return ""


def is_law(math: Math) -> bool:
    """An equation with the same letters on both sides, and none alone on either, is said of all values."""
    if math.node.kind != "chain" or math.node.args[1].text != "=":
        return False
    left, right = math.node.args[0], math.node.args[2]
    alone = any(side.kind in ("symbol", "sub") for side in (left, right))
    return not alone and set(names(left)) - _OPERATORS == set(names(right)) - _OPERATORS


def _overlap(one: Place, other: Place) -> bool:
    return (one.line, one.column) < (other.end_line, other.end_column) and (other.line, other.column) < (
        one.end_line,
        one.end_column,
    )


def _meanings_kept(state: State, node: Node, meaning: Meaning) -> list[str]:
    """What unknown words may have changed: a definition, or that a letter which nothing declares is a number."""
    entries = [entry for name in names(node) for entry in state.scope.lookup(name)]
    needs = [
        f"${entry.name.rstrip('_^')}$ is as line {entry.place.line} defines it"
        for entry in entries
        if entry.place and not entry.variable and entry.value.term in state.block.described
    ]
    symbols = filter(None, map(state.scope.symbols.get, meaning.term.variables))
    letters = sorted(
        letter_of(one.variable) for one in symbols if one.origin == "undeclared" and one.variable.type is REAL
    )
    spoken_of = [letter for letter in letters if state.notation.missed_words or letter in state.mentioned]
    return needs + [f"${letter}$ is a real number" for letter in spoken_of]


def _assumes_anything(state: State) -> bool:
    return any(fact.kind == "assumed" for fact in state.block.facts)


def _line_of(node: Node) -> int:
    return next((part.args[1] for part in node.walk() if part.kind == "chain"), node).span.place.line


def _free_index(state: State, node: Node, meaning: Meaning) -> str:
    sides = node.args[::2] if node.kind == "chain" else (node,)
    if "e" in state.mentioned and not state.is_declared("e") and any(side.is_("symbol", "e") for side in sides):
        return "the text may mean a quantity by $e$"
    for name in (name for name in meaning.implicit if name not in state.ranging):
        if name in state.mentioned or not all(name in names(side) for side in sides):
            return f"the text may mean one particular ${name}$"
    return ""


def _generalise_bound(state: State, node: Node) -> None:
    """A sum over `h` may use what was shown of a fixed `h`."""
    bound = {part.text for part in node.walk() if part.kind == "symbol"}.difference(names(node))
    for name in sorted(bound):
        entry = state.scope.entries.get(name)
        if entry and entry.variable and entry.origin == "declared" and name not in state.block.lingering:
            state.blocks.generalise(entry.variable)


def record(state: State, step: Step, title: str = "") -> None:
    state.steps.append(step)
    state.block.add(Fact(step.readings[0].term, "claimed", step.place, len(state.steps) - 1, title=title))


def claim(state: State, node: Node, doubt: str, link: Link | None = None, chain: int | None = None) -> bool:
    step = step_for(state, node, doubt, link, chain)
    if step:
        record(state, step, f"({link.labels[0]})" if link and link.labels else "")
    return step is not None


def take_left_over(state: State, sentence: Sentence, steps: int, introduced: int, demands: int) -> None:
    """A display that the grammar gave no role is still checked. The counts are those from before the sentence."""
    goals = [goal.step for block in state.blocks.stack for goal in block.goals]
    places = [step.place for step in (*state.steps[steps:], *goals)]
    places += [*(wanted.place for wanted in state.demands[demands:]), *state.introduced[introduced:]]
    for math in sentence.maths:
        if math.display and not any(_overlap(math.node.span.place, place) for place in places):
            for link in math.links:
                claim(state, link.node, ONE_SIDE, link)
            if not math.statement.links and RELATION.search(spelled(math.node)) and _is_unreadable(math.node):
                state.fail(math.node, Unread("a relation stands inside something that was not read", math.node.span))


def _is_unreadable(node: Node) -> bool:
    return any(part.kind == "error" or _is_unknown_macro(part) for part in node.walk())


def _is_unknown_macro(node: Node) -> bool:
    return node.kind == "symbol" and node.span.source == node.text.replace("mathrm{", "").rstrip("}") != node.text


def contradiction(state: State, place: Place, source: str) -> None:
    facts, presumed = tuple(state.block.facts), tuple(state.block.presumed)
    doubt = "a contradiction is only said to follow"
    step = Step(place, place.line, source, "unmarked", (Reading(FALSE),), facts=facts, presumed=presumed, doubt=doubt)
    record(state, replace(step, soft=dict(state.block.soft), sentence=state.sentence))


def demand(state: State, node: Node) -> None:
    try:
        term = read(node, state.scope)[0].term
    except FormulaError:
        state.suspect(names(node), f"what line {node.span.place.line} asks of it was not read")
    else:
        state.demands.append(Demand(term, node.span.place))
        state.block.presumed.append(term)


def set_goal(state: State, node: Node, depth: int, doubt: str) -> None:
    """The blocks from `depth` on are those of the goal's own sentence."""
    step = step_for(state, node, doubt)
    if step is None:
        return
    stack = state.blocks.stack
    outer = stack[depth - 1]
    inherited = set(outer.facts)
    hypotheses = tuple(replace(fact, supposed=False) for fact in state.block.hypotheses if fact not in inherited)
    variables = tuple(variable for block in stack[depth:] for variable in block.variables)
    entries = tuple(entry for name, entry in state.scope.entries.items() if outer.scope.entries.get(name) is not entry)
    outer.goals.append(
        PendingGoal(replace(step, role="goal", doubt="", title=outer.title), hypotheses, variables, entries)
    )


def reach_goal(state: State, goal: PendingGoal, hints: Sequence[str]) -> None:
    """Where its proof ends."""
    facts = (*state.block.facts, *goal.hypotheses)
    # Its hypotheses are those that stood before it, as firm as they were there.
    firm = {fact.term for fact in goal.step.facts if fact not in goal.step.soft}
    why = {fact.term: reason for fact, reason in goal.step.soft.items()}
    soft = {
        fact: why.get(fact.term, "it is assumed only after this statement")
        for fact in facts
        if fact.kind in ("assumed", "declared") and fact.term not in firm and not is_type(state, fact)
    }
    state.steps.append(replace(goal.step, facts=facts, soft=soft, hints=(*goal.step.hints, *hints)))
    fact = Fact(goal.step.readings[0].term, "claimed", goal.step.place, len(state.steps) - 1, title=goal.step.title)
    hypotheses = [hypothesis for hypothesis in goal.hypotheses if hypothesis.kind != "guessed"]
    state.block.add(state.blocks.lifted(fact, hypotheses, goal.variables))
