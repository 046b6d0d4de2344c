"""All that has been read so far: the open blocks, the steps, and the doubts about what symbols mean."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from ...terms import Term
from ..document import Document, Place
from ..formula import FormulaError, IllFormed, Node, Scope, names
from ..statements import Demand, Derivation, Fact, Step, UnclearSentence, Written
from ..titles import shipped_titles
from .blocks import ENDED, Block, Blocks
from .notation import Notation


@dataclass
class State:
    own_paths: frozenset[str]  # of the document; any other path is the context's
    steps: list[Step] = field(default_factory=list)
    lines: list[Written] = field(default_factory=list)
    assumptions: list[Fact] = field(default_factory=list)
    demands: list[Demand] = field(default_factory=list)
    mentioned: dict[str, str] = field(default_factory=dict)  # letters that the text speaks of, and how
    mentioned_before: frozenset[str] = frozenset()  # those that it spoke of before this sentence
    bare: set[str] = field(default_factory=set)  # letters that stand in the prose, outside any formula
    parameters: set[Term] = field(default_factory=set)  # introduced in passing: the μ of "with mean μ"
    implicit: set[Term] = field(default_factory=set)  # definitions that no word announced
    concluded: set[Term] = field(default_factory=set)  # those of them that follow a "so", and may hold only there
    ties: dict[Term, frozenset[str]] = field(default_factory=dict)  # the letters that a symbol was given in terms of
    densities: dict[Term, tuple[Term, str]] = field(default_factory=dict)  # each one's integral, and why it is soft
    shares: dict[str, Block] = field(default_factory=dict)  # letters that words call a distribution, with the problem
    adjectives: set[str] = field(default_factory=set)  # that something was assumed to be
    notation: Notation = field(default_factory=Notation)
    gaps: list[UnclearSentence] = field(default_factory=list)
    gap: str = ""  # why this sentence was not understood
    glossed: bool = False  # its unknown words only say what its subject stands for
    displayed: bool = False  # the formula that is being claimed
    topic: list[str] = field(default_factory=list)  # the letters of the last sentence that had any
    old_topic: list[str] = field(default_factory=list)  # the same, even if a paragraph has begun since
    curvature: set[str] = field(default_factory=set)  # "convex" and "concave", where unknown words have them
    last_curvature: str = ""  # whichever of those two the text has used last, in any sentence
    has_context: bool = False
    opening_remark: int = -1  # the last paragraph with an unknown sentence, before anything was declared
    has_general_remark: bool = False  # such a sentence spoke of the whole text
    paragraphs: int = 0
    in_rival: bool = False  # the last supposition took the place of another, so that it is a case
    supposing: bool = False  # what this clause states is a supposition or an example, and no standing hypothesis
    seeks_contradiction: bool = False  # this sentence does
    suppositions: dict[Fact, int] = field(default_factory=dict)  # each with the number of steps before it
    values: set[Term] = field(default_factory=set)  # letters that running text has defined as a number
    introduced: list[Place] = field(default_factory=list)  # of the formulas that declare, define or assume
    cut_off: list[tuple[Place, str]] = field(default_factory=list)  # this sentence's formulas among unknown words
    paragraph: int = 0  # the number of steps before this one
    sentence: int = 0
    ranging: frozenset[str] = frozenset()  # the letters that a "for all" of this sentence names
    tending: tuple[tuple[str, str], ...] = ()  # each letter that this sentence lets tend somewhere, and where
    hints: tuple[str, ...] = ()
    chains: int = 0
    faults: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.blocks = Blocks(self.steps)

    @property
    def block(self) -> Block:
        return self.blocks.top

    @property
    def scope(self) -> Scope:
        return self.blocks.top.scope

    @property
    def problem(self) -> Block:
        """The innermost one, or else the whole text."""
        return next((block for block in reversed(self.blocks.stack) if block.name == "problem"), self.blocks.stack[0])

    @property
    def is_running(self) -> bool:
        """Whether this is running text: neither a setting nor the statement of a result."""
        around = [block for block in self.blocks.stack if block.kind != "clause"]
        return around[-1].kind != "statement" and all(block.name != "setting" for block in around)

    @property
    def stated(self) -> list[Term]:
        """The hypotheses in force, but for those that were guessed."""
        return [fact.term for fact in self.block.hypotheses if fact.kind != "guessed"]

    @property
    def has_declarations(self) -> bool:
        return any(symbol.origin == "declared" for symbol in self.scope.symbols.values())

    @property
    def announces_a_proof(self) -> bool:
        return any("show" in hint or "prove" in hint for hint in self.hints)

    @property
    def titles(self) -> list[str]:
        return [*(fact.title for fact in self.block.facts if fact.title[:1].isalpha()), *shipped_titles()]

    def derivation(self, document: Document) -> Derivation:
        found = self.assumptions, self.demands, self.faults, self.gaps, self.introduced, self.lines
        return Derivation(document, self.steps, self.scope.symbols, *found)

    def is_declared(self, name: str) -> bool:
        entries = self.scope.lookup(name)
        return any(entry.origin == "declared" and entry.name not in self.block.lingering for entry in entries)

    def from_context(self, variable: Term) -> bool:
        symbol = self.scope.symbols.get(variable)
        return symbol is not None and symbol.place is not None and symbol.place.path not in self.own_paths

    def guess(self, terms: Iterable[Term], place: Place) -> None:
        for term in terms:
            if not any(fact.term is term and fact.kind != "claimed" for fact in self.block.facts):
                self.block.add(Fact(term, "guessed", place))

    def variables_named(self, letters: Iterable[str]) -> list[Term]:
        return [entry.variable for name in letters for entry in self.scope.lookup(name) if entry.variable]

    def tie(self, letters: Iterable[str], to: Iterable[str]) -> None:
        to = frozenset(to)
        for entry in (entry for name in letters for entry in self.scope.lookup(name)):
            self.ties[entry.value.term] = self.ties.get(entry.value.term, to) | to

    def mention(self, letters: Iterable[str], reason: str) -> None:
        """Where nothing declares these letters, they are not to be taken for arbitrary numbers."""
        for name in letters:
            self.mentioned.setdefault(name, reason)

    def suspect(self, letters: Iterable[str], reason: str) -> None:
        """From here on, these symbols may have a meaning that was missed."""
        letters = list(letters)
        self.mention(letters, reason)
        for entry in (entry for name in letters for entry in self.scope.lookup(name)):
            self.block.doubted |= dict.fromkeys(entry.value.term.variables, reason)

    def doubt_about(self, claim: Term) -> str:
        """Why a step that makes this claim cannot be accused, through any symbol that assumptions tie to it."""
        block = self.block
        if not block.doubted:
            return ""
        reached = set(claim.variables)
        rest = [fact.term.variables for fact in block.hypotheses]
        while near := [variables for variables in rest if not reached.isdisjoint(variables)]:
            rest = [variables for variables in rest if reached.isdisjoint(variables)]
            reached.update(*near)
        reached -= {one for one, reason in block.doubted.items() if reason == ENDED and one not in claim.variables}
        doubted = [variable for variable in block.doubted if variable in reached]
        # A size that was made up is nothing that the writer would recognise.
        variable = min(doubted, key=self.scope.guessed_sizes.__contains__, default=None)
        return f"${letter_of(variable)}$ may mean more than was read: {block.doubted[variable]}" if variable else ""

    def fail(self, node: Node, error: FormulaError, line: int | None = None, doubt: str = "") -> None:
        """Record a formula that has no reading. `doubt` says why it is not plainly asserted."""
        place = node.span.place
        if not self.displayed and node.kind == "chain" and node.args[1].text in (r"\ll", r"\gg"):
            self.suspect(names(node), f"line {line or place.line} says only roughly how large it is")
            return
        self.steps.append(
            Step(
                place,
                line or place.line,
                node.span.source,
                "unmarked" if doubt else "claim",
                problem="ill-formed" if isinstance(error, IllFormed) else "unread",
                message=str(error),
                doubt=doubt,
                unclear=self.block.unclear,
                sentence=self.sentence,
            )
        )
        if doubt or not isinstance(error, IllFormed):
            self.suspect(names(node), f"it stands in a formula that was not read, on line {line or place.line}")


def letter_of(variable: Term) -> str:
    return variable.name.partition("#")[0]
