"""Tokens and the syntax tree. Syntax knows nothing of declarations, so it leaves ambiguous notation open."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from typing import TypeVar

from ..document import Place, Text

Result = TypeVar("Result")


@dataclass(frozen=True, slots=True)
class Token:
    kind: str  # number, symbol, name (of a built-in function), text, sign, label, tag, begin or error
    value: str  # its one spelling
    origin: Text = field(repr=False, compare=False)
    start: int  # offsets into `origin.value`
    end: int
    spaced: int = 0  # before it stands 1: a blank, 2: a space that prints
    reasons: tuple[str, ...] = ()  # on a relation
    labels: tuple[str, ...] = ()
    guess: str = ""  # what was taken for granted to read it, as `needs` would say it


@dataclass(frozen=True, slots=True)
class Span:
    """From one token to another, which may stand in a later math span."""

    first: Token
    last: Token

    def to(self, other: Span) -> Span:
        return Span(self.first, other.last)

    @property
    def place(self) -> Place:
        first, last = self.first, self.last
        if first.origin is last.origin:
            return first.origin.place(first.start, max(first.end, last.end))
        start, end = first.origin.place(first.start), last.origin.place(0, last.end)
        if (start.path, start.cell) != (end.path, end.cell):
            return end
        return replace(start, end_line=end.end_line, end_column=end.end_column)

    @property
    def source(self) -> str:
        """What the user typed."""
        first, last = self.first, self.last
        if first.origin is last.origin:
            return first.origin.original(first.start, max(first.end, last.end))
        return f"{first.origin.original(first.start).strip()} {last.origin.original(0, last.end).strip()}"


@dataclass(frozen=True)
class Node:
    """One piece of a formula. Nodes are equal when they are written alike, wherever they stand.

    | kind | text | args |
    |---|---|---|
    | number, symbol, name, text, dots | as spelled; accents, fonts, primes and stars are part of a symbol | |
    | sub, sup | | base, script |
    | product | | factors side by side; functions, `\\sum` and `\\nabla` are factors, and take what follows |
    | term | | products with `sign` nodes (`\\cdot`, `/`, `\\times`, `\\circ`) between them |
    | sum | | terms, each after a `sign` node |
    | infix | `\\cup`, `\\cap`, `\\setminus`, `\\land`, `\\lor`, `\\implies`, `\\iff`, `\\mapsto`, `\\mid`, `:` | two |
    | group | its brackets: `()`, `[)`, `\\{\\}`, `||`, `\\|\\|`, `\\langle\\rangle`… | its content, if any |
    | list | | items between commas |
    | chain | | sides with `sign` nodes (relations) between them; a congruence's sign holds its modulus |
    | apply | `\\frac`, `\\binom`, `\\sqrt`, `\\lnot`, `!`, `'`, `\\overline` | operands |
    | quantified | `\\forall`, `\\exists` | pattern, body |
    | either | the kind of ambiguity | the readings |
    | cases, matrix | | `list` rows |
    | predicate | an English word | subject, arguments |
    | phrase | words, with `…` for each formula among them | those formulas |
    | unknown | the name of an operator whose laws are not known | what it is applied to |
    | error | the cause | the symbols that it mentions; inside a formula, also its spelling |
    """

    kind: str
    text: str
    args: tuple[Node, ...]
    span: Span = field(repr=False, compare=False)

    def walk(self) -> Iterator[Node]:
        return itertools.chain((self,), self._below)

    @cached_property
    def _below(self) -> list[Node]:
        """Without itself, which would make a cycle that only the garbage collector frees."""
        parts, pending = [], list(reversed(self.args))
        while pending:
            parts.append(node := pending.pop())
            pending.extend(reversed(node.args))
        return parts

    @cached_property
    def texts(self) -> frozenset[str]:
        """Those of all its parts."""
        return frozenset(part.text for part in self.walk())

    @property
    def items(self) -> tuple[Node, ...]:
        """The items of a list; any other node is a list of one."""
        return self.args if self.kind == "list" else (self,)

    def is_(self, kind: str, *texts: str) -> bool:
        return self.kind == kind and (not texts or self.text in texts)


def branch(kind: str, text: str, *args: Node) -> Node:
    """A node that spans its arguments."""
    return Node(kind, text, args, args[0].span.to(args[-1].span))


def kept_on_node(function: Callable[[Node], Result]) -> Callable[[Node], Result]:
    """Each attempt at a formula asks the same of its nodes, so the answer stays with the node."""

    @wraps(function)
    def kept(node: Node) -> Result:
        answers: dict[str, Result] = node.__dict__
        if function.__name__ not in answers:
            answers[function.__name__] = function(node)
        return answers[function.__name__]

    return kept


@kept_on_node
def spelled(node: Node) -> str:
    """The node as LaTeX, the same however it was written. For names and messages."""
    parts = [spelled(arg) for arg in node.args]
    match node.kind:
        case "sub" | "sup":
            script = parts[1] if len(parts[1]) == 1 else f"{{{parts[1]}}}"
            return parts[0] + ("_" if node.kind == "sub" else "^") + script
        case "group" if node.text not in ("{}", r"\underbrace"):
            middle = node.text.rindex("\\") if "\\" in node.text else 1
            return _joined([node.text[:middle], *parts, node.text[middle:]])
        case "apply" if node.text.startswith("\\"):
            return node.text + "".join(f"{{{part}}}" for part in parts)
        case "apply":
            return parts[0] + node.text
        case "sign" if parts:
            return (r"\equiv" if node.text == r"\pmod" else r"\not\equiv") + f"_{{{parts[0]}}}"
        case "list":
            return ",".join(parts)
        case "infix":
            return _joined([parts[0], node.text, parts[1]])
        case "sum" if parts[0] == "+":
            return _joined(parts[1:])
        case "either":
            return parts[0]
        case "error" if node.args and node.args[-1].kind == "text":
            return parts[-1]
        case "error" | "cases" | "matrix" | "quantified" | "phrase":
            return r"\dots"
    return _joined(parts) if parts else node.text


@kept_on_node
def guesses_in(node: Node) -> tuple[str, ...]:
    leaves = (
        part.span.first for part in node.walk() if part.kind == "unknown" or not (part.args or part.kind == "sign")
    )
    return tuple(dict.fromkeys(token.guess for token in leaves if token.guess))


def typed(leaf: Node) -> str:
    """The spelling that the text chose, its macros expanded."""
    token = leaf.span.first
    return token.origin.value[token.start : token.end]


def _joined(parts: Sequence[str]) -> str:
    return re.sub(r"(?<![A-Za-z])\0|\0(?![A-Za-z])", "", "\0".join(parts)).replace("\0", " ")


def chain(left: Node, relation: str, right: Node) -> Node:
    """`chain(a, r"\\subseteq", b)`, for a relation that the text gives in words."""
    return branch("chain", "", left, Node("sign", relation, (), right.span), right)


def listed(nodes: Sequence[Node]) -> Node:
    """One list, from "$a$, $b$ and $c$"."""
    items = [item for node in nodes for item in node.items]
    return items[0] if len(items) == 1 else branch("list", "", *items)


def connect(connective: str, left: Node, right: Node) -> Node:
    """Join statements by `\\land`, `\\lor`, `\\implies` or `\\iff`."""
    return branch("infix", connective, left, right)


def negated(statement: Node) -> Node:
    return branch("apply", r"\lnot", statement)


def quantified(quantifier: str, patterns: Sequence[Node], body: Node) -> Node:
    """`\\forall` or `\\exists` over patterns such as `i, j \\in [n]`, `t > 0` or `x`; the first is outermost."""
    for pattern in reversed(patterns):
        body = Node("quantified", quantifier, (pattern, body), body.span)
    return body


def predicate(word: str, subject: Node, *arguments: Node) -> Node:
    """The statement that `subject` (an expression, or a list as in a declaration) is `word`, a key of `PROPERTIES`."""
    return Node("predicate", word, (subject, *arguments), subject.span)


class FormulaError(Exception):
    """A formula has no reading. `str()` is the cause, with formulas between dollar signs."""

    def __init__(self, cause: str, span: Span) -> None:
        super().__init__(cause)
        self.span = span


class Unread(FormulaError):
    """Notation outside the language."""


class Misfit(Unread):
    """Shapes that do not fit, some of which were guessed."""


class NotRandom(Misfit):
    """Letters under `E` or `\\Pr` that were read as something fixed."""

    def __init__(self, cause: str, span: Span, letters: Sequence[str]) -> None:
        super().__init__(cause, span)
        self.letters = tuple(letters)


class IllFormed(FormulaError):
    """Read, but without meaning under every reading. Never raised because of a type that was only guessed."""


class LooseIndex(IllFormed):
    """An index outside the sum or product that binds it."""

    def __init__(self, name: str, binder: str, span: Span) -> None:
        super().__init__(f"the index ${name}$ is used outside the {binder} that binds it", span)
        self.name = name
