"""The symbol table. The prose decides how long a scope lives: it `copy`s one on entering a block."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Literal

from ...terms import AMBIENT, INTEGERS, ONE, OUTCOME, REAL, Term, Type, conjunction, forall, op, universe, var
from ..document import Place, Text
from ..statements import Symbol
from .shapes import Value
from .syntax import Node

OMEGA = var(r"\omega#0", OUTCOME)  # the outcome: a random variable X is read as X(ω) until E, Pr or `close` binds it

Origin = Literal["declared", "guessed", "undeclared"]


@dataclass(frozen=True)
class Entry:
    """What a name means. `x_i`, `f^{v}` and `R_f(h)` are maps applied to their scripts, one after another."""

    name: str  # `x`, `\hat{R}`, `h^*`, `H_{bad}`; a symbol that takes scripts is `x_`, `f^` or `S_^`
    value: Value
    variable: Term | None = None  # the free variable behind it; none for a definition or an alias
    origin: Origin = "declared"
    subscripts: int = 0  # how many of its arguments stand in the subscript
    settled: bool = True  # the text gave its type: `X \ge 0` alone leaves open whether X is random
    doubt: str = ""  # for a function that is read as unknown: what a verdict says of it
    place: Place | None = None  # of its declaration or definition
    presumptions: tuple[str, ...] = ()  # guesses that were made to read its definition, and so hold for each use
    rivals: tuple[tuple[str, Value], ...] = ()  # each reading of an ambiguous definition, with its note
    in_bits: Value | None = None  # what a definition with a bare `\log` means in base 2
    from_zero: bool = False  # a sequence whose member 0 the text gives


@dataclass(frozen=True)
class Usage:
    """What the formulas round one math span say of its letters."""

    text: Text
    kinds: dict[str, str]  # "number", "vector" or "matrix"
    random: frozenset[str]
    constant: frozenset[str]  # letters that stand beside an expectation
    iterates: frozenset[tuple[str, str]]  # letters whose superscript counts rounds, with that index


@dataclass
class Scope:
    entries: dict[str, Entry] = field(default_factory=dict)
    laws: dict[Term, Value] = field(default_factory=dict)  # each drawn variable's distribution, oldest first
    held: set[Term] = field(default_factory=set)  # OMEGA or drawn variables that are fixed for now: `close` skips them
    ranges: dict[str, Value] = field(default_factory=dict)  # what each index letter was last summed over
    draws: dict[str, Node] = field(default_factory=dict)  # the subscript that last drew each letter: `S \sim D^n`
    counted: set[Term] = field(default_factory=set)  # the sizes that facts in scope make positive integers
    proportional_in: Node | None = None  # the variable of the last chain of `\propto`
    # The rest is shared by all copies.
    symbols: dict[Term, Symbol] = field(default_factory=dict)  # every variable ever made: `Derivation.symbols`
    guesses: dict[tuple[str, object], Term] = field(default_factory=dict)
    usage: dict[int, Usage] = field(default_factory=dict)  # by the identity of a span's text
    uses: Counter[str] = field(default_factory=Counter)
    guessed_facts: dict[Term, Term] = field(default_factory=dict)  # the range of each guessed variable that has one
    guessed_sizes: set[Term] = field(default_factory=set)  # of vectors and matrices whose size nothing gives
    heavy_tailed: set[str] = field(default_factory=set)  # the letters of random variables whose law may have no mean
    equal_sizes: set[frozenset[Term]] = field(default_factory=set)  # the text says n = d somewhere, so shapes may too

    def copy(self) -> Scope:
        return replace(
            self,
            entries=dict(self.entries),
            laws=dict(self.laws),
            held=set(self.held),
            ranges=dict(self.ranges),
            draws=dict(self.draws),
            counted=set(self.counted),
        )

    def lookup(self, name: str) -> list[Entry]:
        """The entries that a name from `names` may refer to: the letter itself, and the families written with it."""
        return [self.entries[key] for key in (name, name + "_", name + "^", name + "_^") if key in self.entries]

    def is_declared(self, name: str) -> bool:
        return any(entry.origin == "declared" for entry in self.lookup(name))

    def new_variable(self, key: str, type: Type, subscripts: int = 0) -> Term:
        letter, _, scripts = term_name(key, subscripts).partition("#")
        self.uses[letter] += 1
        suffix = scripts + (str(self.uses[letter]) if self.uses[letter] > 1 else "")
        return var(f"{letter}#{suffix}" if suffix else letter, type)

    def register(self, variable: Term, domain: Term | None, origin: Origin, place: Place | None) -> None:
        domain = domain or universe(variable.type)
        self.symbols[variable] = Symbol(variable, domain, origin, convention(variable), place=place)

    def random_in(self, term: Term) -> list[Term]:
        """`OMEGA` and the drawn variables that are free in the term, outermost first."""
        return [variable for variable in (OMEGA, *self.laws) if variable in term.variables]

    def carrier(self, variable: Term) -> Term:
        """The set that `OMEGA` or a drawn variable ranges over."""
        return op("carrier", AMBIENT if variable is OMEGA else self.laws[variable].term)

    def close(self, formula: Term) -> Term:
        """A statement about random things holds pointwise."""
        for variable in reversed((OMEGA, *self.laws)):
            if variable in formula.variables and variable not in self.held:
                formula = forall(variable, formula, self.carrier(variable))
        return formula


def term_name(key: str, subscripts: int = 0) -> str:
    """After `#`, an `s` for each argument that is printed as a subscript and a `p` for one in the superscript."""
    letter = key.rstrip("_^")
    scripts = "s" * subscripts + "p" * key.endswith("^")
    return f"{letter}#{scripts}" if scripts else letter


def convention(variable: Term) -> Term | None:
    """The range that its letter suggests for a number."""
    letter = variable.name.partition("#")[0]
    if variable.type is not REAL:
        return None
    if letter in (r"\epsilon", r"\varepsilon", r"\delta"):
        return conjunction([op("gt", variable, 0), op("lt", variable, 1)])
    if letter in ("i", "j"):
        return op("member", variable, INTEGERS)
    if letter in ("n", "m", "d", "k", "T"):
        return conjunction([op("member", variable, INTEGERS), op("ge", variable, ONE)])
    return op("gt", variable, 0) if letter in (r"\eta", r"\lambda", r"\sigma") else None
