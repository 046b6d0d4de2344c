"""The blocks that a sentence's "if" and "for all" open, and what is left of them for the next sentence."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from ...terms import Term, conjunction, op
from ..formula import names, subjects
from ..formula.patterns import ORDERS
from .blocks import Block
from .clauses import RANGING, Clause
from .hypotheses import Introducer
from .items import Item
from .propositions import is_condition
from .sentences import Sentence, Word
from .state import State
from .suppositions import end_rivals
from .ties import is_pointwise


@dataclass
class Leftovers:
    state: State
    ifs: list[Term | None] = field(default_factory=list)  # of the last sentences: what "otherwise" denies
    presumed: list[Term] = field(default_factory=list)  # from the last "if"
    ranging: Block | None = None  # a "for all" that the next sentence may go on with

    def settle(self, sentence: Sentence | None = None) -> None:
        """End the "for all" of the sentence before, unless this one draws a conclusion about its symbols."""
        block, state = self.ranging, self.state
        if block is None or block is not state.block:
            return
        if sentence and re.match(r"(so|hence|thus|therefore|then)\b(?!.*\bfor (all|any|each|every))", sentence.outline):
            letters = [name for math in sentence.maths for name in names(math.node)]
            if not set(state.variables_named(letters)).isdisjoint(block.variables):
                return
        self.ranging = None
        state.blocks.linger(*state.blocks.close(), skipped=block.name.split())


def _denied(condition: Term) -> Term:
    if not is_pointwise(condition):
        return op("not", condition)
    outcomes, holds = condition.args
    return condition.with_args((outcomes, holds.with_args((op("not", holds.args[0]),))))


def block_is_plain(state: State) -> bool:
    return all(block.kind != "contradiction" for block in state.blocks.stack)


class Qualifiers:
    def __init__(self, left: Leftovers, sentence: Sentence, *, stating: bool, for_example: bool) -> None:
        self.left, self.state, self.stating = left, left.state, stating
        self.depth = len(self.state.blocks.stack)
        self.opened: list[Clause] = []  # the qualifier of each block that the sentence has opened
        self.introduced: set[str] = set()  # the letters of its "where" clauses
        scripts = (part.args[1] for math in sentence.maths for part in math.node.walk() if part.kind == "sub")
        self.indices = frozenset(
            name for script in scripts for name in names(script) if name == "T" or (name.islower() and len(name) == 1)
        )
        self.first_word = next((atom for atom in sentence.atoms if isinstance(atom, Word)), None)
        self.for_example = for_example
        if for_example:
            self.open(Clause("if"))

    def suppose(self, clause: Clause) -> None:
        state, left = self.state, self.left
        alike = [at for at, one in enumerate(self.opened) if one.cue == "if" and clause.cue in ("if", "otherwise")]
        if alike and len(state.steps) > state.blocks.stack[self.depth + alike[0]].first_step:
            self.close_to(alike[0])
        if clause.cue in ("if", "otherwise"):
            state.block.presumed = [term for term in state.block.presumed if term not in left.presumed]
        block = self.open(clause)
        known = all(state.is_declared(name) for item in clause.items for name in subjects(item.node))
        bounded = all(
            item.node.kind == "chain" and item.node.args[1].text in ORDERS and not item.noun for item in clause.items
        )
        if clause.cue == "otherwise":
            self._otherwise()
        elif clause.cue in RANGING and not is_condition(clause) and not (clause.cue == "for" and known and bounded):
            Introducer(state, "bind", indices=self.indices).take(
                [item for item in clause.items if not self.is_index(item)]
            )
        else:
            passing = block_is_plain(state)
            Introducer(state, "assume", clause.trailing, supposed=True, passing=passing, indices=self.indices).take(
                clause.items
            )
            end_rivals(state, state.blocks.own_facts())
        if clause.cue == "if":
            stated = [fact.term for fact in state.blocks.own_facts() if fact.supposed]
            plain = stated and not (state.gap or block.variables or (stated[1:] and any(map(is_pointwise, stated))))
            left.ifs.append(conjunction(stated) if plain else None)

    def _otherwise(self) -> None:
        """It denies the last "if", and is likely to deny those just before it too."""
        state, ifs = self.state, self.left.ifs
        if not (ifs and ifs[-1] and self.first_word) or None in ifs:
            state.block.unclear = state.block.unclear or "it is not plain what “otherwise” refers to"
            state.block.absurd = True
        if ifs and ifs[-1] and self.first_word:
            place = self.first_word.place
            Introducer(state, "assume", supposed=True).add(_denied(ifs[-1]), "assumed", place)
            state.block.pointwise = is_pointwise(ifs[-1])
            state.block.presumed = [term for term in state.block.presumed if term not in ifs]
            state.guess((_denied(earlier) for earlier in ifs[:-1] if earlier), place)
        ifs.clear()

    def is_index(self, item: Item) -> bool:
        """A bare "for all $i$" leaves the range to the family that `i` indexes."""
        letters = subjects(item.node)
        bare = item.is_lone and not item.description and self.indices.issuperset(letters)
        return bare and not any(map(self.state.is_declared, letters))

    def open(self, clause: Clause) -> Block:
        self.opened.append(clause)
        return self.state.blocks.open("clause", name=" ".join(sorted(self.indices)))

    def close_to(self, count: int, *, last: bool = False) -> None:
        state, left = self.state, self.left
        while len(self.opened) > count:
            clause, block = self.opened.pop(), state.block
            around = state.blocks.stack[-2]
            hides = any(
                name in around.scope.entries and name not in around.lingering
                for item in clause.items
                for name in subjects(item.node)
            )
            if (
                last
                and not self.opened
                and clause.cue in RANGING
                and block.variables
                and not (hides or around.goals and self.stating or state.gap or left.ranging)
            ):
                left.ranging = block
                return
            _, hypotheses = state.blocks.close()
            state.mention(
                (name for name in block.scope.entries if name not in around.scope.entries),
                "an earlier sentence introduced it",
            )
            if clause.cue in RANGING and block.variables:
                state.blocks.linger(block, [] if hides else hypotheses, skipped=self.indices)
            elif not self.stating and not (self.for_example and len(state.steps) > block.first_step):
                left.presumed = [fact.term for fact in hypotheses if fact.term.variables.isdisjoint(block.variables)]
                around.presumed += left.presumed + [term for term in block.presumed if term not in around.presumed]
