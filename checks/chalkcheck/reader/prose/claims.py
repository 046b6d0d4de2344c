"""Steps: the links of a chain, asserted statements, arrows and goals."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from ...terms import FALSE, REAL, ZERO, op, subterms
from ..document import Place
from ..formula import (
    FormulaError,
    Link,
    Mark,
    Meaning,
    Node,
    Unread,
    connect,
    names,
    predicate,
    read,
    spelled,
    subjects,
)
from ..formula.patterns import ORDERS, is_subject
from ..statements import Demand, Fact, Reading, Step
from .blocks import Goal
from .clauses import CLAIMING
from .dependence import constancies, has_derivative
from .harmless import Plain, is_borrowed
from .hypotheses import Introducer, is_formula
from .items import Item
from .notation import CONVENTION, LOGARITHM
from .propositions import conjoined
from .sentences import ROW, Math, Sentence
from .softening import is_type
from .state import State, letter_of
from .vocabulary import Cue

_TYPING = (r"\in", ":", r"\sim", r"\subseteq", r"\subset")
_ZEROS = ("0", r"\mathbf{0}", r"\vec{0}")
_OPERATORS = frozenset("EP")
_RELATION = re.compile(r"[=<>]|\\[lg]eq?\b")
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


def _equals_zero(node: Node) -> bool:
    return node.kind == "chain" and node.args[1].text == "=" and any(side.text in _ZEROS for side in node.args[::2])


def _is_solved_for(item: Item, following: Item | None) -> bool:
    """`f(w) = 2 + w \\ge 1 \\implies w \\ge -1`: the chain ends in a plain bound, and an arrow follows."""
    if not (following and isinstance(following.joiner, Mark)) or len(item.math.links) < 2 or item.node.kind != "chain":
        return False
    before, _, bound = item.node.args[-3:]
    return bound.kind in ("number", "symbol") and bool(set(names(before)) - set(names(bound)))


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
            if not math.statement.links and _RELATION.search(spelled(math.node)) and _is_unreadable(math.node):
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
    outer.goals.append(Goal(replace(step, role="goal", doubt="", title=outer.title), hypotheses, variables, entries))


def reach_goal(state: State, goal: Goal, hints: Sequence[str]) -> None:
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


@dataclass
class Asserter:
    """Takes in the items of one clause that claims, wants or merely shows them."""

    state: State
    cue: Cue
    doubt: str = ""  # of the whole clause
    before: Item | None = None  # the statement that an arrow at its start would come from
    sides: list[Node] = field(default_factory=list)  # the left sides of its equivalences
    bounded: Node | None = None  # the last link of a chain, if it may be a condition that an arrow goes on to solve
    zeroing: bool = False  # the text sets something to zero, and the equation is still to come

    def take(self, items: Sequence[Item]) -> None:
        at = 0
        while at < len(items):
            end = at + 1
            while end < len(items) and items[end].joiner == "or":
                end += 1
            following = items[end] if end < len(items) else None
            if end > at + 1:
                self._alternatives(items[at:end])
            elif items[at].says_something:
                self._statement(items[at], following)
            else:
                self._mention(items[at])
            at = end
        for node in self.sides:  # the text may go on as if it held
            with suppress(FormulaError):
                self.state.block.presumed.append(read(node, self.state.scope)[0].term)

    def _opens_equivalence(self, item: Item, following: Item) -> bool:
        """Whether it is only the left side of "$A \\iff B$" or "$A \\Leftarrow B$", and no step of its own."""
        iff = isinstance(following.joiner, Mark) and following.joiner.kind in ("iff", "implied")
        alone = len(item.math.links) == 1 and not isinstance(item.joiner, Mark)
        return iff and alone and not is_formula(self.state, item.node)

    def _alternatives(self, items: Sequence[Item]) -> None:
        stated = [item for item in items if item.math.links]
        if len(stated) < len(items):
            for item in items:
                self.state.mention(names(item.node), "the text describes it in words")
            return
        node = stated[0].node
        for item in stated[1:]:
            node = connect(r"\lor", node, item.node)
        plain = not any(item.math.doubt for item in stated)
        self._under_arrow(
            stated[0], [(node, None)], self.doubt or ("" if plain and self.cue in CLAIMING else NOT_ASSERTED)
        )
        self.before = None

    def _mention(self, item: Item) -> None:
        described, state = item.description, self.state
        letters = subjects(item.node)
        if letters and described.noun and not any(map(state.is_declared, letters)) and not item.embedded:
            Introducer(state, "assume").take([item])
            state.suspect(letters, "the text only mentions it")
        state.mention(names(item.node), "the text speaks of it in words that were not understood")

    def _statement(self, item: Item, following: Item | None) -> None:
        state, node = self.state, item.node
        arrow, state.displayed = isinstance(item.joiner, Mark), item.math.display
        if not arrow and self.cue != "demand" and self._introduces(item):
            Introducer(state, "assume").take([item])
            if item.math.doubt or (self.cue in CLAIMING and node.kind == "chain" and node.args[1].text != "="):
                state.suspect(subjects(node), "the text only mentions it")
            return
        links: list[tuple[Node, Link | None]] = [(link.node, link) for link in item.math.links]
        if node.kind == "quantified":
            links = [(node, None)]
        elif (
            item.description.verb
            and item.description
            and not (item.description.unknown or (state.gap and item.is_lone and "=" in item.description.arguments))
        ):
            links += [(conjoined(stated), None)] if (stated := item.statements()[len(links[:1]) :]) else []
        elif item.description.verb and item.is_lone:
            self._mention(item)
            return
        if self.cue == "demand":
            self._wanted(item)
        elif following and self._opens_equivalence(item, following):
            self.sides.append(item.node)
        elif self.zeroing and links and self.cue != "since":
            self._set_to_zero(item, links, self._doubt(item, following))
        else:
            self.bounded = links[-1][0] if links and _is_solved_for(item, following) else None
            self._under_arrow(item, links, self._doubt(item, following))
        self.before = item if item.math.links else None

    def _set_to_zero(self, item: Item, links: list[tuple[Node, Link | None]], doubt: str) -> None:
        """The link with a zero side is assumed from here on. Without one, the formula may be that equation."""
        zero = next((at for at, (node, _) in enumerate(links) if _equals_zero(node)), None)
        if zero is None:
            self._guess_zero()
            self._under_arrow(item, links, doubt or SOLVED)
            return
        self.zeroing = False
        self._under_arrow(item, links[:zero], doubt)
        Introducer(self.state, "assume").assume_or_fail(links[zero][0])
        self._under_arrow(replace(item, joiner=""), links[zero + 1 :], doubt)

    def _guess_zero(self) -> None:
        """ "Setting it to zero" is likely to mean the derivative that was just computed."""
        last = self.state.steps[-1] if self.state.steps else None
        term = last.readings[0].term if last and last.readings else None
        if last and term and term.op in ("eq", "mat_eq") and term.args[0].op in ("derivative", "gradient"):
            zero = ZERO if term.op == "eq" else op("constant_matrix", 0)
            self.state.guess([op(term.op, term.args[1], zero, *term.args[2:])], last.place)

    def _introduces(self, item: Item) -> bool:
        node, state = item.node, self.state
        letters = subjects(node)
        if not letters or any(map(state.is_declared, letters)) or item.embedded:
            return False
        if item.is_lone or len(node.args) == 3 and node.args[1].text in _TYPING:
            return item.description.verb or not item.is_lone
        if node.args[-2].text == r"\sim":
            return True
        bounded = all(sign.text in ORDERS for sign in node.args[1::2]) and len(names(node)) == len(letters)
        return bounded and self.cue == "none" and not item.math.display and bool(item.description.noun)

    def _doubt(self, item: Item, following: Item | None) -> str:
        links = item.math.links
        if doubt := item.math.doubt or self.doubt:
            return doubt
        if item.embedded or item.condition:
            return NOT_ASSERTED
        if isinstance(item.joiner, Mark) or (item.joiner == ROW and self.before and self._is_derived(item)):
            return ""
        if following and isinstance(following.joiner, Mark) and len(links) < 2:
            same_line = following.joiner.span.place.line == item.node.span.place.end_line
            if same_line or following.joiner.kind != "implies" or self.cue == "none":
                return ONE_SIDE
        if not links:
            return "" if self.cue in ("then", "so") and not item.description.noun else NOT_ASSERTED
        if self.cue in (*CLAIMING, "since"):
            return ""
        in_range = len(links) == 2 and links[0].relation in ORDERS and item.subject is item.node.args[2]
        return "" if (len(links) > 1 or item.math.chained) and self.cue == "none" and not in_range else NOT_ASSERTED

    def _is_derived(self, item: Item) -> bool:
        return self.before is not None and not set(names(item.node)).isdisjoint(names(self.before.node))

    def _wanted(self, item: Item) -> None:
        """Under a demand, each row is to follow from the one below."""
        if self.before and item.joiner == ROW:
            enough = connect(r"\implies", item.node, self.before.node)
            claim(self.state, replace(enough, span=item.node.span), UNDER_A_DEMAND)
        elif self.before and isinstance(item.joiner, Mark):
            self._under_arrow(item, [(item.node, None)], UNDER_A_DEMAND)
        demand(self.state, conjoined(item.statements() or [item.node]))

    def _under_arrow(self, item: Item, links: Sequence[tuple[Node, Link | None]], doubt: str) -> None:
        state, joiner, before = self.state, item.joiner, self.before
        if before and isinstance(joiner, Mark) and joiner.kind != "implies":
            sign, sides = (r"\iff", (before, item)) if joiner.kind == "iff" else (r"\implies", (item, before))
            node = replace(connect(sign, sides[0].node, sides[1].node), span=before.node.span.to(item.node.span))
            claim(state, node, doubt, Link(node, "", joiner.span, joiner.reasons))
            return
        links = self._after_definitions(item, links)
        given = before if isinstance(joiner, Mark) or (joiner == ROW and self._is_derived(item)) else None
        if given and links:
            state.blocks.open("clause")
            try:
                Introducer(state, "assume", supposed=True, antecedent=True).assume(conjoined(given.statements()))
            except FormulaError:
                doubt = doubt or "the statement that it comes from was not read"
        elif isinstance(joiner, Mark) and joiner.kind != "implies":
            doubt = doubt or ONE_SIDE
        state.chains += 1
        for node, link in links:
            if link and isinstance(joiner, Mark):
                link = replace(link, reasons=(*link.reasons, *joiner.reasons))
            claim(
                state,
                node,
                doubt or ("" if given else self._redefines(node)) or self._is_solved(item, node),
                link,
                state.chains if len(item.math.statement.links) > 1 else None,
            )
        if given and links:
            scope = state.scope
            state.blocks.close()
            state.block.scope = scope

    def _after_definitions(
        self, item: Item, links: Sequence[tuple[Node, Link | None]]
    ) -> list[tuple[Node, Link | None]]:
        """Make the definitions among the links, and return the rest."""
        state, rest = self.state, []
        for at, (node, link) in enumerate(links):
            announced = link is not None and link.relation in (":=", "=:", r"\leftarrow") and bool(subjects(node))
            spoken_of = self.cue in CLAIMING and any(name in state.mentioned for name in subjects(node))
            implicit = not at and link is not None and not item.math.heard and not spoken_of and is_formula(state, node)
            if announced or (implicit and not isinstance(item.joiner, Mark)):
                math = replace(item.math, statement=replace(item.math.statement, node=node))
                before = {entry.value.term for entry in state.scope.entries.values()}
                Introducer(state, "let").take([replace(item, maths=[math], embedded=False, condition=False)])
                made = {entry.value.term for entry in state.scope.entries.values() if not entry.variable} - before
                state.implicit |= set() if announced else made
                state.concluded |= made if self.cue == "so" and not announced else set()
            else:
                rest.append((node, link))
        return rest

    def _is_solved(self, item: Item, node: Node) -> str:
        """The "= 0" after a derivative, where nothing has been said of the point."""
        if node is self.bounded:
            return SOLVED
        if len(item.math.statement.links) < 2 or not _equals_zero(node) or not has_derivative(item.node):
            return ""
        entries = [entry for name in names(node) for entry in self.state.scope.lookup(name)]
        known = any(entry.value.term in self.state.ties and entry.value.shape.kind != "map" for entry in entries)
        return "" if known else SOLVED

    def _redefines(self, node: Node) -> str:
        """A symbol that got its meaning without a word may get another in the same way."""
        letters = subjects(node) if node.kind == "chain" and node.args[1].text == "=" else []
        entries = [entry for name in letters for entry in self.state.scope.lookup(name)]
        loose = self.state.concluded if self.cue == "so" else self.state.implicit
        return "it may define its left side anew" if any(entry.value.term in loose for entry in entries) else ""
