"""Nested stretches of text, each with the symbols and facts in force, and what is left of them when one ends."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Literal

from ...terms import Term, conjunction, forall, implies
from ..formula import Entry, Scope
from ..statements import Fact, Step

Kind = Literal["section", "aside", "item", "statement", "proof", "case", "induction", "contradiction", "clause"]
ENDED = "the text that introduced it has ended"
_MOST_CLAIMS = 200  # in view at a time, so that a step costs the same in a long text as in a short one


@dataclass(frozen=True)
class PendingGoal:
    """A step that waits for the end of its proof, with what its own sentence introduced."""

    step: Step
    hypotheses: tuple[Fact, ...] = ()
    variables: tuple[Term, ...] = ()
    entries: tuple[Entry, ...] = ()


@dataclass(eq=False)
class Block:
    kind: Kind
    scope: Scope
    facts: list[Fact] = field(default_factory=list)  # all that are in force, those of outer blocks too
    variables: list[Term] = field(default_factory=list)  # introduced here
    presumed: list[Term] = field(default_factory=list)
    doubted: dict[Term, str] = field(default_factory=dict)  # variables that may have a meaning that was missed
    lingering: set[str] = field(default_factory=set)  # names left over from a sentence that has ended
    described: dict[Term, str] = field(default_factory=dict)  # symbols, defined ones too, that unknown words name
    soft: dict[Fact, str] = field(default_factory=dict)  # the facts that may no longer be meant, each with the reason
    unclear: str = ""  # why nothing here can be accused: words were not understood
    absurd: bool = False  # something was supposed here that was not read, so its steps may be meant to be false
    pointwise: bool = False  # its hypothesis is about one outcome at a time
    goals: list[PendingGoal] = field(default_factory=list)
    level: int = 0  # of a section's heading, or an item's depth
    name: str = ""  # of the environment that opened it
    title: str = ""
    first_step: int = 0
    first_line: int = 0  # of a section, among those that are read as numbers

    @property
    def hypotheses(self) -> list[Fact]:
        return [fact for fact in self.facts if fact.kind != "claimed"]

    def add(self, fact: Fact) -> None:
        self.facts.append(fact)
        if len(self.facts) > 2 * _MOST_CLAIMS:
            claims = [fact for fact in self.facts if fact.kind == "claimed"]
            old = {*claims[:-_MOST_CLAIMS]} - {*[claim for claim in claims if claim.title][-_MOST_CLAIMS // 2 :]}
            self.facts = [fact for fact in self.facts if fact not in old]


class Blocks:
    def __init__(self, steps: Sequence[Step]) -> None:
        self.stack = [Block("section", Scope())]
        self.steps = steps

    @property
    def top(self) -> Block:
        return self.stack[-1]

    def open(self, kind: Kind, *, level: int = 0, name: str = "", title: str = "") -> Block:
        outer = self.top
        inner = Block(kind, outer.scope.copy(), list(outer.facts), [], list(outer.presumed), dict(outer.doubted))
        inner.lingering, inner.unclear, inner.first_step = set(outer.lingering), outer.unclear, len(self.steps)
        inner.described, inner.soft, inner.absurd = dict(outer.described), dict(outer.soft), outer.absurd
        inner.level, inner.name, inner.title = level, name, title
        self.stack.append(inner)
        return inner

    def own_facts(self, depth: int = -1) -> list[Fact]:
        inherited = set(self.stack[depth - 1].facts)
        return [fact for fact in self.stack[depth].facts if fact not in inherited]

    def close(self, *, only_results: bool = False) -> tuple[Block, list[Fact]]:
        """End the top block. Its claims live on under its hypotheses, which are returned with it."""
        own = self.own_facts()
        block = self.stack.pop()
        hypotheses: list[Fact] = []
        for fact in own:
            if fact.kind == "claimed":
                if not only_results or fact.title or self.steps[fact.step or 0].role == "goal":
                    self.top.add(self.lifted(fact, hypotheses, block.variables))
            elif fact.kind != "guessed":
                hypotheses.append(fact)
        if not only_results:
            self.top.doubted |= block.doubted
        if block.kind not in ("section", "statement", "aside", "proof"):
            self.top.described |= block.described
            self.top.soft |= block.soft
            self.top.unclear = self.top.unclear or block.unclear
        return block, hypotheses

    def merge(self) -> None:
        """Let the top block go on as part of the one around it."""
        block, outer = self.stack.pop(), self.top
        outer.scope, outer.facts, outer.presumed, outer.doubted = (
            block.scope,
            block.facts,
            block.presumed,
            block.doubted,
        )
        outer.lingering, outer.unclear = block.lingering, block.unclear
        outer.described, outer.soft = block.described, block.soft
        outer.variables += block.variables
        outer.goals += block.goals

    def linger(self, block: Block, hypotheses: Iterable[Fact], skipped: Collection[str] = ()) -> None:
        """The text may go on as if the block had not ended. A step that needs this is only conditional."""
        outer = self.top
        for name, entry in block.scope.entries.items():
            known = outer.scope.entries.get(name)
            free = known is None or known.origin != "declared" or name in outer.lingering
            if known is not entry and free and entry.origin == "declared" and name not in skipped:
                outer.scope.entries[name] = entry
                outer.lingering.add(name)
                if entry.variable:
                    outer.doubted[entry.variable] = ENDED
        live = variables_in(outer.scope)
        outer.scope.laws |= {variable: law for variable, law in block.scope.laws.items() if variable in live}
        for fact in hypotheses:
            if fact.term.variables.intersection(block.variables) <= live:
                outer.add(Fact(fact.term, "guessed", fact.place))

    def keep_definitions(self, section: Block) -> None:
        """A later section may use what this one defined, with the symbols in it. A step that does is conditional."""
        entries = section.scope.entries
        defined = {name: one for name, one in entries.items() if not one.variable and one.value.term.variables}
        used = {variable for one in defined.values() for variable in one.value.term.variables}
        outer = self.top
        for name, entry in entries.items():
            known = outer.scope.entries.get(name)
            if (name in defined or entry.variable in used) and (known is None or name in outer.lingering):
                outer.scope.entries[name] = entry
                outer.lingering.add(name)
                if entry.variable:
                    outer.doubted[entry.variable] = ENDED
                else:
                    outer.described[entry.value.term] = ENDED

    def lifted(self, claim: Fact, hypotheses: Sequence[Fact], variables: Sequence[Term]) -> Fact:
        """The claim as it stands outside these hypotheses and variables."""
        discharged = (*hypotheses, *claim.discharged)
        term = implies(conjunction(fact.term for fact in discharged), self.steps[claim.step or 0].readings[0].term)
        generalised = tuple(dict.fromkeys((*(one for one in variables if one in term.variables), *claim.generalised)))
        if (discharged, generalised) == (claim.discharged, claim.generalised):
            return claim
        for variable in reversed(generalised):
            term = forall(variable, term)
        return replace(claim, term=term, discharged=discharged, generalised=generalised)

    def withdraw(self, hypotheses: Collection[Fact], variables: Sequence[Term] = ()) -> None:
        """End some hypotheses and variables before their block does."""
        passed: list[Fact] = []
        kept = []
        involved = {*variables, *(variable for fact in hypotheses for variable in fact.term.variables)}
        for fact in self.top.facts:
            if fact in hypotheses:
                passed += [fact] * (fact.kind != "guessed")
            else:
                touched = fact.kind == "claimed" and passed and not involved.isdisjoint(fact.term.variables)
                kept.append(self.lifted(fact, passed, variables) if touched else fact)
        self.top.facts = kept

    def resting_on(self, variable: Term) -> tuple[list[Fact], list[Term]]:
        """The variable with those introduced later in its terms, and the hypotheses about them."""
        latest_first = (one for block in reversed(self.stack) for one in reversed(block.variables))
        variables = [variable]
        hypotheses = self.top.hypotheses
        for later in dict.fromkeys(reversed([*takewhile(lambda one: one is not variable, latest_first)])):
            if any(later in fact.term.variables and fact.term.variables.intersection(variables) for fact in hypotheses):
                variables.append(later)
        return [fact for fact in hypotheses if fact.term.variables.intersection(variables)], variables

    def generalise(self, variable: Term) -> None:
        """Add what the claims about a variable say of every such variable."""
        hypotheses, variables = self.resting_on(variable)
        stated = [fact for fact in hypotheses if fact.kind != "guessed"]
        done = {fact.step for fact in self.top.facts if variable in fact.generalised}
        for fact in list(self.top.facts):
            if fact.kind == "claimed" and variable in fact.term.variables and fact.step not in done:
                self.top.add(self.lifted(fact, stated, variables))

    def is_needed(self, variable: Term) -> bool:
        """Whether another symbol in scope is defined or described in its terms."""
        scope = self.top.scope
        others = [entry for entry in scope.entries.values() if entry.variable is not variable]
        terms = [*(entry.value.term for entry in others), *(law.term for law in scope.laws.values())]
        terms += [scope.symbols[entry.variable].domain for entry in others if entry.variable in scope.symbols]
        if any(variable in term.variables for term in terms):
            return True
        return not variables_in(scope).isdisjoint(self.resting_on(variable)[1][1:])

    def release(self, variable: Term) -> None:
        """Forget what was assumed of a variable whose letter has been declared again."""
        if self.is_needed(variable):
            self.generalise(variable)
        else:
            self.withdraw(*self.resting_on(variable))


def variables_in(scope: Scope) -> set[Term]:
    return {variable for entry in scope.entries.values() for variable in entry.value.term.variables}
