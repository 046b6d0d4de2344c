"""What reading a formula gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from ...terms import Term
from .scope import Entry


@dataclass(frozen=True)
class Meaning:
    """One reading of a statement. Symbols that had to be guessed are in `Scope.symbols`, with their origin."""

    term: Term
    note: str = ""  # what it takes for granted; a reading without rivals has one only if it is a guess
    choices: Mapping[str, int] = field(default_factory=dict)  # kind of ambiguity → option; a chain should keep to one
    fallback: bool = False  # not a rival to the others, only a way to be `conditional`: base-2 logs, rounded decimals
    facts: tuple[Term, ...] = ()  # the ranges of guessed symbols in it: facts of kind `guessed`
    implicit: tuple[str, ...] = ()  # free indices that were read as "for all": the text may have meant one of them
    pointwise: tuple[Term, ...] = ()  # the random variables that `Scope.close` bound in it
    presumptions: tuple[str, ...] = ()  # guesses at its meaning: with one, a step is at best conditional, never accused
    start: tuple[Term, ...] = ()  # what a hypothesis may mean too: a rule at index 0, or for all distinct indices
    tolerance: Fraction | None = None  # how far apart the sides of a rounded equation were allowed to be


@dataclass(frozen=True)
class Declared:
    """The result of a declaration or a definition, which the scope now holds."""

    entries: tuple[Entry, ...]  # the subjects, and the sizes and sets that came with them: n and d in ℝ^{n×d}
    facts: tuple[Term, ...]  # all that the formula says about them; none for a definition by a formula
    variables: tuple[Term, ...] = ()  # the new free variables, to generalise when the block ends
    guessed: tuple[Term, ...] = ()  # as `Meaning.facts`
    presumptions: tuple[str, ...] = ()  # the guesses that were made to read its facts
