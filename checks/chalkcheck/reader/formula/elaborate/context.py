"""The state of one attempt at a formula: the choices made, the symbols guessed, and the sizes still open."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

from ....terms import ONE, OUTCOME, Term, Type, fresh, fun, lam, substitute, var
from ..parse.numerals import SEPARATOR
from ..scope import OMEGA, Entry, Scope, term_name
from ..shapes import NUMBER, Shape, Value, map_shape, matrix, result_of
from ..syntax import FormulaError, IllFormed, Misfit, Node, spelled
from .sizes import equal

# Lines after its declaration from which a letter may have been taken for something new, and from which that is too
# likely to call a misfit the writer's fault.
_REUSABLE_AFTER, _STALE_AFTER = 10, 40
GUESSED_SHAPES = "as far as the shapes could be guessed"


class Retry(Exception):
    """The attempt has learnt something about an undeclared symbol, and must start again."""


@dataclass
class Hints:
    """What earlier attempts at this formula learnt, by entry name."""

    shapes: dict[str, Shape] = field(default_factory=dict)
    fixed: frozenset[str] = frozenset()  # those whose shape is being tried, and must stay
    guesses: tuple[str, ...] = ()  # that were made to parse it
    random: set[str] = field(default_factory=set)
    indices: dict[str, tuple[Shape, Term]] = field(default_factory=dict)  # free indices, with the set they run over
    reused: set[str] = field(default_factory=set)  # those of them that a sum in the formula binds too
    particular: set[str] = field(default_factory=set)  # indices that a definition depends on, so have one value
    opaque: set[Node] = field(default_factory=set)  # variables in which every derivative is an unknown
    tried: set[tuple[str, Shape]] = field(default_factory=set)


@dataclass
class Context:
    scope: Scope  # a copy, which binders change for a while
    root: Node
    choices: dict[str, int]
    hints: Hints
    elaborate: Callable[[Context, Node], Value]
    options: dict[str, int] = field(default_factory=dict)  # the ambiguities met, and how many ways each can go
    last_resorts: set[str] = field(default_factory=set)  # those of them that `falls_back` met
    notes: list[str] = field(default_factory=list)
    presumptions: dict[str, None] = field(default_factory=dict)  # those of the notes that are guesses
    forgotten: list[Entry] = field(default_factory=list)  # the earlier meanings of letters that it takes anew
    guessed: dict[str, Entry] = field(default_factory=dict)  # with placeholders for variables, until it succeeds
    aliases: list[Entry] = field(default_factory=list)  # names that it gives to what is there already
    open: dict[Term, Entry] = field(default_factory=dict)  # the variables whose shape is not certain
    counts: dict[Term, None] = field(default_factory=dict)  # what was used as a size, so is a positive integer
    solved: dict[Term, Term] = field(default_factory=dict)  # open sizes that have been found
    equated: list[tuple[Term, Term]] = field(default_factory=list)  # sizes guessed apart, but needed equal here
    implicit: dict[str, tuple[Term, Term]] = field(default_factory=dict)  # free indices: variable and range
    sums: dict[str, Value] = field(default_factory=dict)
    draws: dict[str, Node] = field(default_factory=dict)  # as `Scope.draws`, within this formula
    elements: dict[Term, Value] = field(default_factory=dict)  # the set or distribution of each bound variable
    presumed: bool = False  # something was read by convention, so a misfit may be the reader's fault
    remote: bool = False  # an ambiguity went a way that is possible but not plausible
    obscure: bool = False  # part of it has a meaning that the term does not hold, so its symbols are in doubt
    proportional_in: Node | None = None  # as in `Scope`, if this formula says
    claimed: bool = False  # it is to be shown, rather than taken as given
    serial: int = 0
    measuring: int = 0  # how many E or Pr are around
    drawing: list[Term] = field(default_factory=list)  # the variables that the nearest of them names
    natural_logs: bool = False  # a bare \log was met
    tolerance: Fraction | None = None  # of a decimal that was read as rounded

    def __post_init__(self) -> None:
        for guess in self.hints.guesses:
            self.presume(guess)

    @cached_property
    def parts(self) -> list[Node]:
        """All the nodes of the formula."""
        return list(self.root.walk())

    def value(self, node: Node) -> Value:
        return self.elaborate(self, node)

    def choose(self, ambiguity: str, *notes: str, remote: bool = False) -> int:
        """Which way an ambiguity goes in this attempt. Each note describes one way, the likeliest first."""
        self.options[ambiguity] = max(self.options.get(ambiguity, 0), len(notes))
        choice = min(self.choices.get(ambiguity, 0), len(notes) - 1)
        self.notes += [notes[choice]] * (notes[choice] not in self.notes and not (remote and not choice))
        self.remote |= remote and choice > 0
        return choice

    def falls_back(self, ambiguity: str, note: str) -> bool:
        """Whether this attempt takes a way that is tried only if the usual one has no reading."""
        self.options[ambiguity] = 2
        self.last_resorts.add(ambiguity)
        if self.choices.get(ambiguity):
            self.note(note)
        return bool(self.choices.get(ambiguity))

    def may_guess(self, ambiguity: str, guess: str) -> bool:
        """As `falls_back`, for a way that stays a guess."""
        if taken := self.falls_back(ambiguity, guess):
            self.presume(guess)
        return taken

    def reading_of(self, either: Node) -> Node:
        """The way in which this attempt reads an `either` node."""
        ways = [f"{either.text} read as in ${spelled(way)}$" for way in either.args]
        # A decimal seldom ends in 00, and a whole number with a separator mostly does.
        is_round = either.text == SEPARATOR and either.args[0].text.endswith("00")
        return either.args[self.choose(either.text, *ways, remote=is_round)]

    def note(self, note: str) -> None:
        """Record a convention that the reading takes for granted."""
        self.presumed = True
        self.notes += [note] * (note not in self.notes)

    def presume(self, guess: str) -> None:
        """Record a guess at the meaning: a step read so is at best conditional, and is never accused."""
        self.note(guess)
        self.presumptions[guess] = None

    @contextmanager
    def nested(self) -> Iterator[None]:
        """Names bound inside are forgotten afterwards."""
        outer = self.scope
        self.scope = outer.copy()
        try:
            yield
        finally:
            self.scope = outer

    def find(self, key: str) -> Entry | None:
        entry = self.scope.entries.get(key)
        if entry is None or (not _is_certain(entry) and entry.variable not in self.open and self._is_revised(entry)):
            return self.guessed.get(key)
        if entry.variable and not _is_certain(entry):
            self.open.setdefault(entry.variable, entry)
        for guess in entry.presumptions:
            self.presume(guess)
        self.natural_logs |= entry.in_bits is not None
        if entry.in_bits and self.choices.get("log") == 2:
            return replace(entry, value=entry.in_bits)
        if entry.rivals:
            return replace(entry, value=entry.rivals[self.choose(key, *(note for note, _ in entry.rivals))][1])
        return entry

    def _is_revised(self, entry: Entry) -> bool:
        shape = self.hints.shapes.get(entry.name, entry.value.shape)
        return shape != entry.value.shape or (
            entry.name in self.hints.random and OMEGA not in entry.value.term.variables
        )

    def known(self, key: str) -> Entry | None:
        """The entry, if the text or a binder gave it."""
        entry = self.scope.entries.get(key)
        return entry if entry and entry.origin == "declared" else None

    def may_be_reused(self, letter: str) -> bool:
        """Whether what the letter meant before was only guessed, or was said well above."""
        entries = self.scope.lookup(letter)
        guessed = bool(entries) and all(entry.origin != "declared" for entry in entries)
        return guessed or self._is_old(letter, _REUSABLE_AFTER, cells=0)

    def _is_old(self, letter: str, lines: int, cells: int) -> bool:
        here = self.root.span.place
        places = [entry.place for entry in self.scope.lookup(letter) if entry.place]
        return bool(places) and all(
            place.path == here.path and (here.cell > place.cell + cells or here.line > place.line + lines)
            for place in places
        )

    def bind(self, key: str, value: Value, subscripts: int = 0) -> None:
        self.scope.entries[key] = Entry(key, value, subscripts=subscripts)

    def bind_fresh(self, key: str, shape: Shape | None, likely: Shape = NUMBER) -> Value:
        """A new bound variable. Without a shape, it has the likely one until its use shows otherwise."""
        found = shape or self.expected_shape(key, likely)
        value = Value(fresh(found.type, key), found)
        self.bind(key, value)
        if shape is None:
            self.open[value.term] = Entry(key, value, value.term)
        return value

    def guess(self, key: str, shape: Shape, subscripts: int = 0, plain: bool = False) -> Entry:
        """An entry for an undeclared symbol. A `plain` one is taken as what its letter and use leave no doubt of."""
        usual, shape = shape, self.expected_shape(key, shape)
        depends = [OMEGA] * self.is_expected_random(key)
        scripts = subscripts + key.endswith("^")
        variable = var(term_name(key, subscripts) + "#?", dependent_type(shape, scripts, [OUTCOME] * len(depends)))
        plain = plain and not depends and key not in self.hints.shapes and shape is usual
        value = Value(dependent_term(variable, scripts, depends), shape)
        entry = Entry(key, value, variable, "undeclared" if plain else "guessed", subscripts)
        self.guessed[key] = self.open[variable] = entry
        return entry

    def expected_shape(self, key: str, usual: Shape) -> Shape:
        """What earlier attempts learnt, or else what the letter's use in the whole problem suggests."""
        usage = self.scope.usage.get(id(self.root.span.first.origin))
        usual = self.hints.shapes.get(key, usual)
        if usage and usual == map_shape(NUMBER, NUMBER) and key + "()" in usage.kinds and not usual.domain:
            return map_shape(self.open_matrix(key, vector=True), NUMBER)
        if key in self.hints.shapes:
            return usual
        family = re.sub(r"_(\d|\{\d+\})$", "_", key)  # `w_0` is like `w_t`
        kind = usage.kinds.get(family, "number") if usage else "number"
        scripts = 0
        result = usual
        while result.kind == "map" and key[-1] in "_^":
            result, scripts = result.parts[1], scripts + 1
        if kind == "number" or result != NUMBER or scripts > 1:
            return usual
        return _with_result(usual, scripts, self.open_matrix(key, kind == "vector"))

    def is_expected_random(self, key: str) -> bool:
        usage = self.scope.usage.get(id(self.root.span.first.origin))
        return key in self.hints.random or (usage is not None and key in usage.random)

    def open_entry(self, term: Term) -> tuple[Entry, int] | None:
        """The uncertain symbol that the term is, and the number of arguments that it has been given."""
        arguments = 0
        while term.op == "apply":
            arguments += term.args[1] is not OMEGA
            term = term.args[0]
        return (self.open[term], arguments) if term in self.open else None

    def revise(self, value: Value, shape: Shape) -> None:
        """Start again with this shape for the value, if it is an uncertain symbol or ranges over one."""
        term = value.term
        if term.op in ("first", "second"):
            pair = self.shape_behind(term.args[0])
            if pair and pair.kind == "pair":
                parts = (shape, pair.parts[1]) if term.op == "first" else (pair.parts[0], shape)
                self.revise(Value(term.args[0]), replace(pair, parts=parts))
        elif whole := self.elements.get(term):
            # What is known of a declared set would be lost with it, so its elements are `viewed` instead.
            found = self.open_entry(whole.term)
            if not (
                found
                and found[0].origin == "declared"
                and whole.shape.parts[0].kind == "element"
                and shape.kind == "map"
            ):
                self.revise(whole, replace(whole.shape, parts=(shape,)))
        elif found := self.open_entry(term):
            entry, arguments = found
            revised = _with_result(entry.value.shape, arguments, self.resolved(shape))
            if (entry.name, revised) not in self.hints.tried and entry.name not in self.hints.fixed:
                self.hints.tried |= {(entry.name, revised), (entry.name, entry.value.shape)}
                self.hints.shapes[entry.name] = revised
                raise Retry

    def shape_behind(self, term: Term) -> Shape | None:
        """The shape of a bound variable, or of a component of one."""
        if term.op in ("first", "second"):
            pair = self.shape_behind(term.args[0])
            return pair.parts[term.op == "second"] if pair else None
        return self.elements[term].shape.parts[0] if term in self.elements else None

    def randomise(self, entries: Sequence[Entry]) -> None:
        if keys := {entry.name for entry in entries} - self.hints.random:
            self.hints.random |= keys
            raise Retry

    def open_size(self, label: str = "") -> Term:
        self.serial += not label
        return var(f"?{label or self.serial}")

    def open_matrix(self, key: str, vector: bool) -> Shape:
        letter = key.rstrip("_^")
        return matrix(self.open_size(f"d_{{{letter}}}"), ONE if vector else self.open_size(f"k_{{{letter}}}"))

    def size(self, side: Term) -> Term:
        while side in self.solved:
            side = self.solved[side]
        return side

    def resolved(self, shape: Shape) -> Shape:
        return shape.substitute({side: self.finished(side) for side in self.solved}) if self.solved else shape

    def finished(self, term: Term) -> Term:
        while self.solved and not term.variables.isdisjoint(self.solved):  # a sum of sizes may hold open ones
            term = substitute(term, {side: self.size(side) for side in self.solved})
        return term

    def same_size(self, first: Term, second: Term) -> bool:
        first, second = self.size(first), self.size(second)
        if (first is ONE) != (second is ONE) and self._is_a_length(second if first is ONE else first):
            return False  # it would be a number, which is another shape to try
        for side, other in ((first, second), (second, first)):
            if side.name.startswith("?") and side not in self.finished(other).variables:
                self.solved[side] = other
                return True
        if first.op == second.op == "add":  # of blocks
            first, second = self.finished(first), self.finished(second)
            is_open = any(side.name.startswith("?") for side in first.variables | second.variables)
            if is_open and len(first.args) == len(second.args):
                return all(map(self.same_size, first.args, second.args))
        if equal(first, second) or frozenset((first, second)) in self.scope.equal_sizes:
            return True
        for side, other in ((second, first), (first, second)):
            if side in self.scope.guessed_sizes and other is not ONE and side not in self.finished(other).variables:
                self.solved[side] = other
                self.equated.append((side, other))
                return True
        return False

    def _is_a_length(self, side: Term) -> bool:
        """Whether it is the open size that alone keeps a guessed vector or matrix from being a number."""
        sizes = (result_of(entry.value.shape).size for entry in self.open.values())
        return side.name.startswith("?") and any({*map(self.size, size)} - {ONE} == {side} for size in sizes)

    def same_shape(self, first: Shape, second: Shape) -> bool:
        return (
            (first.kind, first.sort) == (second.kind, second.sort)
            and all(map(self.same_size, first.size, second.size))
            and all(map(self.same_shape, first.parts, second.parts))
        )

    def misfit(self, cause: str, node: Node, *values: Value) -> FormulaError:
        """Shapes that do not fit are the writer's fault only if none of them was guessed."""
        variables = [variable for value in values for variable in value.term.variables]
        symbols = [self.scope.symbols[variable] for variable in variables if variable in self.scope.symbols]
        letters = {part.text for part in self.parts if part.kind == "symbol"}
        stale = any(self._is_old(letter, _STALE_AFTER, cells=2) for letter in letters)
        entries = [entry for letter in letters for entry in self.scope.lookup(letter)]
        unsettled = any(not (entry.settled or entry.variable) for entry in entries)
        sizes = {self.size(side) for value in values for side in value.shape.size}
        unsettled = unsettled or not sizes.isdisjoint(self.scope.guessed_sizes)
        # The text may go on to an example, in which its `n` is 2.
        unsettled = unsettled or any(map(_is_instance, values, values[1:]))
        guessed = stale or unsettled or self.presumed or any(variable in self.open for variable in variables)
        if guessed or any(symbol.origin != "declared" or symbol.doubt for symbol in symbols):
            return Misfit(f"{cause}, {GUESSED_SHAPES}", node.span)
        return IllFormed(cause, node.span)


def _is_instance(first: Value, second: Value) -> bool:
    """Whether one is written out entry by entry, and the other has a letter for that size."""
    sides = [sorted(pair, key=lambda side: side.op) for pair in zip(first.shape.size, second.shape.size, strict=False)]
    differing = [(one, other) for one, other in sides if one is not other]
    return bool(differing) and all(one.op == "num" and one is not ONE and other.op == "var" for one, other in differing)


def _is_certain(entry: Entry) -> bool:
    return entry.origin == "declared" and entry.settled


def _with_result(shape: Shape, arguments: int, result: Shape) -> Shape:
    if not arguments or shape.kind != "map":
        return result
    return replace(shape, parts=(shape.parts[0], _with_result(shape.parts[1], arguments - 1, result)))


def dependent_type(shape: Shape, scripts: int, depends: Sequence[Type]) -> Type:
    """The type of a symbol that takes what it depends on after its scripts."""
    if scripts and shape.kind == "map":
        return fun(shape.parts[0].type, dependent_type(shape.parts[1], scripts - 1, depends))
    return fun(*depends, shape.type)


def dependent_term(variable: Term, scripts: int, depends: Sequence[Term]) -> Term:
    """The symbol as a function of its scripts alone, with what it depends on left free."""
    if not (scripts and depends):
        return variable(*depends)
    index = fresh(variable.type.args[0], "i")
    return lam(index, dependent_term(variable(index), scripts - 1, depends))
