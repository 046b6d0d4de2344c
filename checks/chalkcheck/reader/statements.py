"""What the reader hands on: steps, each with the symbols and facts in scope."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from ..scalar import Line
from ..terms import Term
from .document import Document, Place


@dataclass(frozen=True)
class Symbol:
    """A free variable. Its membership in `domain` is among the facts too."""

    variable: Term
    domain: Term  # a set that holds it: ℝ, integers, matrices(n, d), maps(A, B), subsets(A), distributions(A)…
    origin: Literal["declared", "guessed", "undeclared"] = "declared"  # guessed: its type comes from its use
    convention: Term | None = None  # the conventional range of its letter, as a formula
    doubt: str = ""  # why it may have a meaning that was missed; a step with it is never accused
    place: Place | None = None


@dataclass(frozen=True, eq=False)
class Fact:
    """A formula in scope.

    A `claimed` fact is the conclusion of `steps[step]`. Once its block (a case, a supposition, a proof) has closed, it
    lives on with that block's hypotheses `discharged` and its variables `generalised`: `term` is then
    ∀ generalised. (the conjunction of discharged) → claim, with the first variable outermost.

    An `assumed` fact with a `step` describes a chosen object, and that step says that there is one.
    """

    term: Term
    kind: Literal["declared", "assumed", "defined", "guessed", "claimed"]
    place: Place
    step: int | None = None
    discharged: tuple[Fact, ...] = ()
    generalised: tuple[Term, ...] = ()
    supposed: bool = False  # assumed for a contradiction, or for one case: it may clash with the other facts
    passing: bool = False  # supposed by an "if" that seeks no contradiction, so a clash with it proves nothing
    antecedent: bool = False  # supposed only as the left side of an arrow, or as the row above
    title: str = ""  # of a lemma, or of a hypothesis taken on trust: "Hoeffding's lemma"


@dataclass(frozen=True)
class Reading:
    term: Term
    note: str = ""  # what this reading takes for granted, as `needs` would say it: "a/bc read as a/(bc)"
    fallback: bool = False  # no rival to the others, only a way to be `conditional`: base-2 logs, rounded decimals
    choices: Mapping[str, int] = field(default_factory=dict, compare=False)  # the option taken on each ambiguity


@dataclass(frozen=True, eq=False)
class Step:
    """One link, asserted statement or arrow; or a goal, which stands where its proof ends.

    A goal's facts are its own hypotheses and what its proof left behind.
    """

    place: Place  # the whole link, to underline
    line: int  # of its relation sign
    source: str
    role: Literal["claim", "unmarked", "goal"]  # unmarked: not plainly asserted, so never accused
    readings: tuple[Reading, ...] = ()  # the likeliest first; empty when unread or ill-formed
    problem: Literal["", "unread", "ill-formed"] = ""
    message: str = ""  # the cause of the problem
    facts: Sequence[Fact] = ()  # in the text's order
    soft: Mapping[Fact, str] = field(default_factory=dict)  # those that may not be meant here, each with the reason
    hints: tuple[str, ...] = ()  # reasons that the text gives: "by Markov's inequality", "induction on n"
    title: str = ""  # a goal's name: "union bound"
    chain: int | None = None  # links of one chain share this number
    # What the text may still be taking for granted: a demand, the "if" of the sentence before. No proof may use these,
    # and a counterexample must meet them.
    presumed: tuple[Term, ...] = ()
    doubt: str = ""  # why the step is unmarked
    unclear: str = ""  # the words around it that were not understood, so that it is never accused
    taken: bool = False  # the text states it, and does not draw it from what came before
    disowned: bool = False  # the text may mean it to be false
    wanted: bool = False  # it says that a row is enough for the one above, which the text wants
    in_passing: bool = False  # it may be an equation to solve or a mere mention, or was read by a guess
    caveats: tuple[str, ...] = ()  # what every reading takes for granted, as `needs` would say it
    sentence: int = 0  # counts through the text. Steps are listed as they are judged: a trailing "since" comes first.


@dataclass(frozen=True)
class Demand:
    """What the text wants to be true ("we need", "it suffices"). It is neither a step nor a fact."""

    term: Term
    place: Place


@dataclass(frozen=True)
class UnclearSentence:
    """A sentence that was not understood."""

    place: Place
    words: str  # some of those that the grammar does not account for
    variables: frozenset[Term]  # that it names


@dataclass(frozen=True, eq=False)
class Written:
    """A link or a displayed expression, read as numbers. It may be a step, a definition or a hypothesis."""

    line: Line
    place: Place
    at: int  # the line of the file in which its relation sign stands
    source: str
    sentence: int
    disowned: bool  # it is no result: the author chose it, or may mean it to be false


@dataclass(frozen=True)
class Derivation:
    document: Document
    steps: Sequence[Step]
    symbols: Mapping[Term, Symbol] = field(default_factory=dict)  # every free variable of every step and fact
    # What the document itself, not its context, assumes of symbols that it did not introduce; no restatements.
    assumptions: Sequence[Fact] = ()
    demands: Sequence[Demand] = ()
    faults: Sequence[str] = ()  # internal errors, each of which cost a sentence
    gaps: Sequence[UnclearSentence] = ()
    introduced: Sequence[Place] = ()  # of the formulas that declare, define or assume
    lines: Sequence[Written] = ()  # in the text's order
