r"""LaTeX formulas to typed terms.

Syntax, which needs no scope and never raises:

    split(text: Text) -> list[Part]               one math span as statements, quantifiers, words and marks
    join(before, after: Statement) -> Statement   `after.continues` the chain, or its last side; all links are made anew
    whole(parts) -> Node                          parts as one proposition: a hypothesis with arrows and quantifiers
    names(node) -> list[str]                      the free symbols that it mentions, even if it is an `error`
    subjects(node) -> list[str]                   those that it would declare or define; empty if it is no such pattern
    chain, listed, connect, negated, quantified, predicate      build nodes for what the text says in words

Meaning, which raises `Unread` or `IllFormed` and then leaves the scope as it was:

    foresee(nodes, scope)                         first, with all formulas of a problem: guesses then fit them all
    read(node, scope) -> list[Meaning]            every plausible reading of a claim, the likeliest first
    assume(node, scope) -> list[Meaning]          the same for a hypothesis, which may declare its free indices
    declare(node, scope, noun="", *, within=None, over=(), given=()) -> Declared
    define(node, scope, *, over=()) -> Declared   `F(w) := …`, `H_{bad} = \{…\}`, `w_{t+1} = …`, `\hat h = \arg\min …`
    is_definition(node, scope) -> bool            `:=`, or an equation with a fresh symbol alone on its left
    defines_notation(node) -> bool                `a * b = …`, `\|u\| = …`: `define` takes it, if the words say so
    reserve(node, scope) -> bool                  notation that words explain becomes an unknown function

`declare` takes `a, b \in [0,1]`, `x_1, \dots, x_n`, `0 < r < 1`, `f : H \to \mathbb{R}`, `V \subseteq C`,
`S \sim D^m`, or bare symbols, and always makes its subjects anew. `noun` is one of `NOUNS`. `within` is the set in
"numbers in $[0,1]$", "a distribution on $X$" or "a subset of $C$". `over` are the patterns of "for all $i \in [n]$".
`given` are the statements of a "such that": they are not read, but if they mention something random then the subjects
depend on it. Adjectives are statements of their own: `read(predicate("symmetric", pattern), scope)`.
"""

from .declare.declarations import NOUNS, declare
from .declare.definitions import define, is_definition
from .elaborate.notations import defines_notation, reserve
from .elaborate.properties import PROPERTIES
from .infer.usage import foresee
from .meaning import Declared, Meaning
from .parse.parts import Link, Mark, Part, Quantifier, Statement, Words
from .parse.statements import join, split, whole
from .patterns import names, subjects
from .reading import assume, read
from .scope import OMEGA, Entry, Scope
from .syntax import (
    FormulaError,
    IllFormed,
    LooseIndex,
    Node,
    Span,
    Unread,
    chain,
    connect,
    listed,
    negated,
    predicate,
    quantified,
    spelled,
)

__all__ = [
    "Declared",
    "Entry",
    "FormulaError",
    "IllFormed",
    "Link",
    "LooseIndex",
    "Mark",
    "Meaning",
    "NOUNS",
    "Node",
    "OMEGA",
    "PROPERTIES",
    "Part",
    "Quantifier",
    "Scope",
    "Span",
    "Statement",
    "Unread",
    "Words",
    "assume",
    "chain",
    "connect",
    "declare",
    "define",
    "defines_notation",
    "foresee",
    "is_definition",
    "join",
    "listed",
    "names",
    "negated",
    "predicate",
    "quantified",
    "read",
    "reserve",
    "spelled",
    "split",
    "subjects",
    "whole",
]
