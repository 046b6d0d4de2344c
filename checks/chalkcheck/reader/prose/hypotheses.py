"""Declarations, definitions and assumptions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal

from ...terms import REAL, Term, conjuncts, op
from ..document import Place
from ..formula import (
    OMEGA,
    Declared,
    Entry,
    FormulaError,
    Mark,
    Node,
    Scope,
    Unread,
    assume,
    chain,
    declare,
    define,
    defines_notation,
    is_definition,
    names,
    read,
    subjects,
)
from ..formula.patterns import ORDERS, is_subject, tuple_items
from ..statements import Fact
from .clauses import Clause
from .dependence import doubt_if_general, note_ties, treats_a_constant_as_random
from .items import Item
from .notation import CONVENTION
from .propositions import binders, joined, under
from .revising import confirm, succeed, unset, update
from .softening import is_type
from .state import State
from .ties import held_fixed

Mode = Literal[
    "bind",  # "for all": the symbols are new, whatever was declared before
    "let",  # they are new, unless the text plainly goes on with the old ones
    "assume",  # only symbols that nothing declares are new
]
TYPING = (r"\in", ":", r"\sim", r"\subseteq", r"\subset")


@dataclass
class Introducer:
    """Takes in one clause."""

    state: State
    mode: Mode
    qualifiers: Sequence[Clause] = ()  # "for all i", "if x > 0"
    supposed: bool = False
    antecedent: bool = False
    passing: bool = False  # as in `Fact`
    title: str = ""
    witness: int | None = None  # the step that says that such objects exist
    guessed: bool = False  # the text neither assumes nor shows that they exist
    indices: frozenset[str] = frozenset()  # the letters that the sentence uses as subscripts
    new: set[str] = field(default_factory=set)  # those that the clause has introduced so far

    def take(self, items: Sequence[Item]) -> None:
        items = self._parameters_first(items)
        for at, item in enumerate(items):
            rest = items[at + 1 :]
            if rest and (isinstance(rest[0].joiner, Mark) or rest[0].joiner == "or"):
                self._take_together(items[at:])
                return
            given = [other.node for other in rest if other.condition and not other.is_lone]
            try:
                self._take(item, given, first=not at)
                self.state.block.presumed += self._terms_of(item.stricter())
                self.state.guess(self._terms_of(item.likely()), item.node.span.place)
            except FormulaError as error:
                self._fail(item.node, error, stated=bool(item.math.links or item.description.adjectives))
            note_ties(self.state, item, rest)
            self.state.adjectives.update(item.description.adjectives)

    def _terms_of(self, nodes: Iterable[Node]) -> Iterator[Term]:
        for node in () if self.qualifiers else nodes:
            with suppress(FormulaError):
                yield read(node, self.state.scope)[0].term

    def _parameters_first(self, items: Sequence[Item]) -> Sequence[Item]:
        """In "$X \\sim D_p$ with $p \\in [0, 1]$" and "$y = 2m$ with $m > 0$", the parameter must be known first."""
        ordered: list[Item] = []
        for item in items:
            at = next((at for at, one in enumerate(ordered) if self._is_a_parameter(item, one)), len(ordered))
            ordered.insert(at, item if at == len(ordered) else replace(item, condition=False, joiner=""))
        return ordered

    def _is_a_parameter(self, item: Item, of: Item) -> bool:
        letters, whole = set(subjects(item.node)), of.node
        if not (item.condition and letters and whole.kind == "chain" and whole.args[1].text in (r"\sim", "=", ":=")):
            return False
        is_apart = bool(subjects(whole)) and set(names(whole.args[0])).isdisjoint(names(item.node))
        is_ranged = whole.args[1].text == r"\sim" or (item.node.kind == "chain" and item.node.args[1].text != "=")
        is_new = not any(map(self.state.is_declared, letters)) and item.joiner != "or"
        return is_apart and is_ranged and is_new and letters <= set(names(whole.args[2]))

    def _take_together(self, items: Sequence[Item]) -> None:
        try:
            if node := joined(items):
                self.assume(node)
        except FormulaError as error:
            self._fail(items[0].node, error, stated=True)
            self.state.suspect((name for item in items for name in names(item.node)), "an assumption was not read")

    def assume_or_fail(self, node: Node) -> None:
        try:
            self.assume(node)
        except FormulaError as error:
            self._fail(node, error, stated=True)

    def _fail(self, node: Node, error: FormulaError, *, stated: bool) -> None:
        if stated:
            self.state.fail(node, error, doubt="it is an assumption or a definition")
        if node.kind == "chain" and node.args[1].text == "=" and r"\infty" in node.args[-1].texts:  # `E[X^2] = \infty`
            self.state.scope.heavy_tailed.update(names(node))
        self.state.suspect(names(node), f"what line {node.span.place.line} says of it was not read")

    def _is_old(self, item: Item) -> bool:
        return self.new.isdisjoint(subjects(item.node))

    def _take(self, item: Item, given: Sequence[Node], *, first: bool) -> None:
        state, node = self.state, item.pattern
        for key in {"mean of", "variance of"}.intersection(item.description.arguments):
            entries = [one for name in names(item.description.arguments[key]) for one in state.scope.lookup(name)]
            if not any(one.name[-1] != "_" and OMEGA in one.value.term.variables for one in entries):
                raise Unread("it may be the mean or the variance of a list", node.span)
        letters = subjects(node)
        fresh = bool(letters) and not any(map(state.is_declared, letters))
        relation = node.args[1].text if node.kind == "chain" else ""
        stated = item.math.links and not fresh and not (item.description.verb and item.description)
        remark = item.loose and (not first or (self.mode == "let" and relation in ORDERS))
        if stated and remark and item.joiner == "(":
            state.mention(names(node), "the text describes it in words")
        elif stated and remark:
            self.assume(node)
        elif self._is_update(node, relation) and not item.condition:
            update(state, node)
        elif self._defines(item, node, relation) or (self.mode == "let" and defines_notation(node)):
            self._define(item, node)
        elif item.embedded:
            state.mention(names(node), "the text describes it in words")
        elif self._is_held(item):
            self._hold(node)
        elif self._declares(item, node, relation, fresh):
            self._declare(item, node, given)
        else:
            if relation == "=" and self.mode != "assume" and not item.condition:
                unset(state, node)
            if relation == "=" and node.args[0].kind == "product" and not self.qualifiers:
                doubt_if_general(state, node)
            for statement in self._assumed(item, relation):
                self.assume(statement)
            named = names(node.args[-1]) if relation in ("=", *ORDERS) else []
            if len(named) == 1 and named[0].islower() and named[0] not in names(node.args[0]):
                self._keep_parameters(named)

    def _assumed(self, item: Item, relation: str) -> list[Node]:
        """In "let $f(x) g(x) = … = …$" the later links are a calculation, unless they give a symbol its value."""
        first, *rest = item.statements() or [item.node]
        if self.mode != "let" or relation != "=" or first is not item.node or item.condition or self.qualifiers:
            return item.statements()
        links = [link.node for at, link in enumerate(item.math.links) if not at or subjects(link.node)]
        return [*links, *rest] if len(links) < len(item.math.links) else item.statements()

    def _is_update(self, node: Node, relation: str) -> bool:
        """ "Set $w = w - g$"."""
        assigns = relation in (":=", r"\leftarrow") or (relation == "=" and self.mode == "let")
        return assigns and node.args[0].kind == "symbol" and node.args[0].text in names(node.args[2])

    def _defines(self, item: Item, node: Node, relation: str) -> bool:
        state = self.state
        if relation not in ("=", ":=", "=:", r"\equiv", r"\leftarrow") or not subjects(node):
            return False
        if node.args[2].kind == "list" and node.args[0].kind != "list" and node.args[-2].text != r"\sim":
            return False
        called = node.args[0].kind == "product"
        if relation not in ("=", r"\equiv") or node.args[-2].text == r"\sim":
            return True
        if item.condition or self.mode == "assume":
            return is_formula(state, node)
        entry = state.scope.entries.get(node.args[0].text) if node.args[0].kind == "symbol" else None
        if entry and entry.variable and state.is_declared(entry.name):
            return entry.name in self.new and not item.description
        at_a_point = called and any(part.kind == "number" for part in node.args[0].args[-1].args)
        return not called or (self.mode == "let" and not (at_a_point and state.is_declared(subjects(node)[0])))

    def _define(self, item: Item, node: Node) -> None:
        if any(one.cue == "if" for one in self.qualifiers):
            raise Unread("it is defined only under a condition", node.span)
        typed = len(node.args) == 5 and node.args[3].text == r"\in"
        if typed and any(part.kind == "dots" for part in tuple_items(node.args[2])):
            self._declare(item, chain(node.args[0], r"\in", node.args[4]), ())
            return
        for name in self.state.block.lingering.intersection(subjects(node)):
            self.state.scope.entries.pop(name, None)
        over = self._ranges(node)
        before = dict(self.state.scope.entries)
        defined = define(node, self.state.scope, over=over)
        for entry in defined.entries:
            if needs := held_fixed(self.state, entry.value.term):
                self.state.scope.entries[entry.name] = replace(entry, presumptions=(*entry.presumptions, *needs))
        self._record(defined, node, "defined", before)
        if not item.description.unknown and node.args[0].kind == "symbol":
            for statement in item.properties():
                self.assume(statement)

    def _declares(self, item: Item, node: Node, relation: str, fresh: bool) -> bool:
        letters = subjects(node)
        ranges = relation in (*TYPING, *ORDERS) or (relation == "=" and node.args[2].kind == "list")
        if not letters or not (ranges or is_subject(node)):
            return False
        compound = relation in ORDERS and not is_subject(node.args[0]) and names(node.args[0])
        if compound and not item.description and self.mode != "bind":
            return False  # `1 - a \le b` introduces nothing, as `0 < b` does
        if fresh:
            return self.mode != "assume" or bool(item.description) or item.subject.kind in ("symbol", "list") or ranges
        if self.mode == "bind" and not item.condition:
            return True
        if self.mode == "assume" or item.condition:
            return bool(item.description.noun) and not all(map(self.state.is_declared, letters))
        variables = self.state.variables_named(letters)
        if not all(map(self.state.is_declared, letters)):
            return True
        if variables and self.state.parameters.issuperset(variables) and not item.description.arbitrary:
            self.state.parameters.difference_update(variables)
            return False
        if not self.new.isdisjoint(letters) and not item.description.noun:
            return item.subject.kind != "symbol" and relation not in ORDERS
        if variables and all(map(self.state.from_context, variables)) and self._names_them(item):
            return item.description.arbitrary and not any(block.goals for block in self.state.blocks.stack)
        if relation in ORDERS and not item.description.noun:
            return item.subject.items[0].kind == "symbol" and not any(map(self.state.blocks.is_needed, variables))
        return True

    def _names_them(self, item: Item) -> bool:
        """Whether its subjects are written as the symbols in scope are: `w`, but not `w_0` beside `w`."""
        entries = self.state.scope.entries
        return all(part.kind in ("symbol", "dots") or subjects(part)[0] + "_" in entries for part in item.subject.items)

    def _declare(self, item: Item, node: Node, given: Sequence[Node]) -> None:
        state, noun = self.state, item.noun
        if not noun and node.kind == "chain" and node.args[1].text in ORDERS and self.indices >= set(subjects(node)):
            noun = "integer"
        between = len(node.args) == 5 and all(sign.text in ORDERS for sign in node.args[1::2])
        if not noun and between and self.mode == "let" and all(name.lstrip("\\").islower() for name in subjects(node)):
            noun = "number"  # "let $0 < a < b$" introduces both
        over = self._ranges(node)
        before = dict(state.scope.entries)
        declared = declare(node, state.scope, noun, within=item.within, over=over, given=given)
        self._record(declared, node, "declared", before)
        for statement in item.properties():
            self.assume(statement, kind="declared")
        self._keep_parameters(name for argument in item.description.arguments.values() for name in names(argument))
        if item.is_lone and node == item.node and item.within is None and item.description.unknown:
            for variable in declared.variables:  # "extended real numbers" are no real numbers
                state.scope.symbols[variable] = replace(state.scope.symbols[variable], origin="guessed")
        if noun == "element" and item.is_lone and node == item.node and item.within is None:
            state.suspect(subjects(node), "the text does not say what set it lies in")

    def _keep_parameters(self, letters: Iterable[str]) -> None:
        r""" "With mean $\mu$" introduces μ too."""
        scope = self.state.scope
        for name in letters:
            entry = scope.entries.get(name)
            if entry and entry.variable and entry.origin == "undeclared" and entry.value.term.type is REAL:
                scope.entries[name] = replace(entry, origin="declared")
                scope.symbols[entry.variable] = replace(scope.symbols[entry.variable], origin="declared")
                self.state.block.variables.append(entry.variable)
                self.state.parameters.add(entry.variable)

    def _ranges(self, node: Node) -> list[Node]:
        ranging = [
            one for one in self.qualifiers if one.cue in ("each", "for") and not one.names.isdisjoint(names(node))
        ]
        return [pattern for qualifier in ranging for pattern in binders(qualifier)[0]]

    def _record(
        self, declared: Declared, node: Node, kind: Literal["declared", "defined"], before: dict[str, Entry]
    ) -> None:
        state, place = self.state, node.span.place
        self.new.update(subjects(node))
        state.introduced.append(place)
        for entry in declared.entries:
            state.block.described.pop(entry.value.term, None)
            if not entry.value.term.variables and entry.value.term.type is REAL and state.is_running:
                state.values.add(entry.value.term)
            state.block.lingering.discard(entry.name)
            old = before.get(entry.name)
            if old and old.variable and old.variable is not entry.variable and old.origin == "declared":
                bare = kind == "declared" and is_subject(node)
                succeed(state, old.variable, entry.variable, bare=bare, bound=self.mode == "bind")
            elif old and old.variable and entry.variable and self.mode != "bind":
                confirm(state, old.variable, entry.variable, place)
        state.block.variables += declared.variables
        state.guess(declared.guessed, place)
        self._doubt_guessed(node, declared.presumptions)
        for term in declared.facts:
            self.add(term, kind, place)

    def _is_held(self, item: Item) -> bool:
        entry = self.state.scope.entries.get(item.node.text) if item.node.kind == "symbol" else None
        return self.mode != "assume" and entry is not None and entry.variable in self.state.scope.laws

    def _hold(self, node: Node) -> None:
        """ "Fix $S$", of a sample that was drawn."""
        scope = self.state.scope
        variable = scope.entries[node.text].variable
        assert variable is not None
        if variable not in scope.held:
            scope.held.add(variable)
            self.state.block.variables.append(variable)
            self.add(op("member", variable, scope.carrier(variable)), "declared", node.span.place)

    def assume(self, node: Node, kind: Literal["declared", "assumed"] = "assumed") -> None:
        """Of rival readings only "one of them" is certain. The likeliest is a guess."""
        body: Node | None = node
        for qualifier in reversed(self.qualifiers):
            body = under(qualifier, body)
        readings = assume(body or node, self.state.scope)
        meanings = [meaning for meaning in readings if not meaning.fallback]
        self._doubt_guessed(node, meanings[0].presumptions)
        place, terms = node.span.place, [meaning.term for meaning in meanings]
        self.state.introduced.append(place)
        self.state.guess(meanings[0].facts, place)
        self.state.guess(meanings[0].start, place)
        unsure = [need for need in self.state.notation.needs(node, self.state.is_declared) if need != CONVENTION]
        guesses = [*meanings[0].presumptions, *(f"it may not be meant that {need}" for need in unsure)]
        for term in conjuncts(terms[0]) if len(terms) == 1 else [op("or", *terms)]:
            if not self.antecedent and treats_a_constant_as_random(term):
                self.state.guess([term], place)
                self.state.suspect(names(node), f"line {place.line} speaks of it as if it were random")
            else:
                self.add(term, kind, place, guess=next(iter(guesses), ""))
        self.state.guess(terms[:1] * (len(terms) > 1), place)
        self.state.block.presumed += terms[1:] + [meaning.term for meaning in readings if "log" in meaning.choices]

    def _doubt_guessed(self, node: Node, guesses: Sequence[str]) -> None:
        """A counterexample would meet the hypothesis as it was read, and not as it may be meant."""
        if guesses:
            self.state.suspect(names(node), f"the reading of line {node.span.place.line} is a guess ({guesses[0]})")

    def add(self, term: Term, kind: Literal["declared", "assumed", "defined"], place: Place, guess: str = "") -> None:
        """`guess` is what its reading takes for granted."""
        state = self.state
        if self.guessed:
            state.guess([term], place)
            return
        firm = (fact for fact in state.block.hypotheses if fact.kind != "guessed" and fact not in state.block.soft)
        if not self.supposed and any(fact.term is term for fact in firm):
            return
        fact = Fact(term, kind, place, supposed=self.supposed, antecedent=self.antecedent, title=self.title)
        fact = replace(fact, passing=self.passing and not state.seeks_contradiction)
        if self.witness is not None:
            fact = replace(fact, kind="assumed", step=self.witness)
        state.block.add(fact)
        if not (self.antecedent or is_type(state, fact)):
            if state.supposing and not self.title and self.witness is None:
                state.suppositions[fact] = len(state.steps)
            if reason := guess or ("" if state.glossed else state.gap):
                state.block.soft[fact] = reason
        if term.op in ("definite", "semidefinite"):  # most texts mean this too
            state.guess([op("symmetric", *term.args)], place)
        lasting = not self.supposed and self.witness is None and state.block.kind != "clause"
        if (
            lasting
            and place.path in state.own_paths
            and term.variables
            and all(map(state.from_context, term.variables))
        ):
            state.assumptions.append(fact)


def without_lingering(state: State) -> Scope:
    scope = state.scope.copy() if state.block.lingering else state.scope
    for name in state.block.lingering:
        scope.entries.pop(name, None)
    return scope


def is_new_typing(state: State, item: Item) -> bool:
    """Whether it only says in what set some new symbols lie."""
    node, letters = item.node, subjects(item.node)
    is_typing = node.kind == "chain" and len(node.args) == 3 and node.args[1].text in TYPING
    return is_typing and bool(letters) and not any(map(state.is_declared, letters))


def is_formula(state: State, node: Node) -> bool:
    """Whether an equation defines a new symbol: `f(x) = x^2` does, but `f(x) = 0` is about one `x`."""
    if not is_definition(node, without_lingering(state)):
        return False
    left, sign, right = node.args[:3]
    parameters = [name for part in left.args[1:] for name in names(part)] if left.kind == "product" else []
    return sign.text != "=" or not parameters or not set(parameters).isdisjoint(names(right))
