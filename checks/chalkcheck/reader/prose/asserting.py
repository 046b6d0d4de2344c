"""The formulas of one clause: which are claimed, which are wanted, and which row each comes from."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise

from ...terms import EQUATIONS, ZERO, Trait, having, op
from ..formula import (
    FormulaError,
    Link,
    Mark,
    Node,
    connect,
    names,
    read,
    subjects,
)
from ..formula.patterns import ORDERS, is_subject
from .claims import NOT_ASSERTED, ONE_SIDE, SOLVED, UNDER_A_DEMAND, WANTED, claim, demand
from .clauses import CLAIMING
from .dependence import has_derivative
from .hypotheses import TYPING, Introducer, is_formula
from .items import Item
from .propositions import conjoined
from .sentences import ROW
from .state import State
from .vocabulary import Cue

_ZEROS = ("0", r"\mathbf{0}", r"\vec{0}")
_ONE_OF_SEVERAL = "it may be one of several solutions that the text lists"
_PART_OF_A_SIDE = "a list of statements beside the arrow may be meant as one side"


def _equals_zero(node: Node) -> bool:
    return node.kind == "chain" and node.args[1].text == "=" and any(side.text in _ZEROS for side in node.args[::2])


def _is_solved_for(item: Item, following: Item | None) -> bool:
    """`f(w) = 2 + w \\ge 1 \\implies w \\ge -1`: the chain ends in a plain bound, and an arrow follows."""
    if not (following and isinstance(following.joiner, Mark)) or len(item.math.links) < 2 or item.node.kind != "chain":
        return False
    before, _, bound = item.node.args[-3:]
    return bound.kind in ("number", "symbol") and bool(set(names(before)) - set(names(bound)))


def _doubt_lists(items: Sequence[Item]) -> None:
    """Statements with a comma or "and" between them are claimed one by one, but may be meant only together."""
    starts = [at for at, item in enumerate(items) if not at or item.joiner not in (",", "and")]
    for start, end in pairwise([*starts, len(items)]):
        listed = [item for item in items[start:end] if len(item.math.links) == 1 and item.node.kind == "chain"]
        after, before = items[start].joiner, items[end].joiner if end < len(items) else ""
        if len(listed) < 2:
            continue
        lefts = Counter(item.node.args[0] for item in listed if is_subject(item.node.args[0]))
        for item in listed:
            if lefts[item.node.args[0]] > 1 and (item.node.args[1].text == "=" or isinstance(after, Mark)):
                item.math.doubt = item.math.doubt or _ONE_OF_SEVERAL
        parts = [*listed, items[end]] if isinstance(before, Mark) else []
        if isinstance(after, Mark):
            parts += listed[1:] if after.kind == "implies" else listed
        for item in parts:
            item.math.doubt = item.math.doubt or _PART_OF_A_SIDE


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
        _doubt_lists(items)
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
        if self.cue == "demand" and not arrow and self._names_what_is_wanted(item):
            self._under_arrow(item, links, WANTED)
        elif self.cue == "demand":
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
        if last and term and term.op in EQUATIONS and term.args[0].op in having(Trait.SLOPE):
            zero = ZERO if term.op == "eq" else op("constant_matrix", 0)
            self.state.guess([op(term.op, term.args[1], zero, *term.args[2:])], last.place)

    def _introduces(self, item: Item) -> bool:
        node, state = item.node, self.state
        letters = subjects(node)
        if not letters or any(map(state.is_declared, letters)) or item.embedded:
            return False
        if item.is_lone or len(node.args) == 3 and node.args[1].text in TYPING:
            return item.description.verb or not item.is_lone
        if node.args[-2].text == r"\sim":
            return True
        bounded = all(sign.text in ORDERS for sign in node.args[1::2]) and len(names(node)) == len(letters)
        # As in "after $t \ge 1$ rounds" and "with rate $r > 0$".
        counts = bool(item.qualified or (item.loose and state.gap)) and not any(map(state.scope.lookup, letters))
        return bounded and self.cue == "none" and not item.math.display and bool(item.description.noun or counts)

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

    def _names_what_is_wanted(self, item: Item) -> bool:
        """`J` is defined in "we want to minimise $J(w) = w^2$", but not in "we want to show that $J = 1$"."""
        state, links = self.state, item.math.links
        is_object = (
            bool(state.gap and links) and self.before is None and not (item.condition or state.announces_a_proof)
        )
        return is_object and is_formula(state, links[0].node)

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
            spoken_of = self.cue in CLAIMING and not state.mentioned_before.isdisjoint(subjects(node))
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
