"""Keeping what a successful attempt guessed."""

from collections.abc import Iterable
from dataclasses import replace

from ....terms import INTEGERS, ONE, Term, by_key, conjunction, is_fresh, op, substitute, subterms, universe
from ..elaborate.coercion import FUNCTION_VIEW
from ..elaborate.context import Context
from ..scope import OMEGA, Entry, Origin, Scope
from ..shapes import Shape, Value


def is_count(variable: Term) -> Term:
    return conjunction([op("member", variable, INTEGERS), op("ge", variable, ONE)])


class Solution:
    """The variables that take the place of an attempt's placeholders. The same guess gives the same variable."""

    def __init__(self, cx: Context, scope: Scope, terms: Iterable[Term], declared: Iterable[Entry] = ()) -> None:
        self.cx, self.scope = cx, scope
        self.names: dict[Term, Term] = {}
        terms, declared = [cx.finished(term) for term in terms], list(declared)
        shapes = [cx.resolved(entry.value.shape) for entry in declared]
        used = {variable for term in (*terms, *(shape.everything for shape in shapes)) for variable in term.variables}
        self.guessed = [entry for entry in cx.guessed.values() if entry.variable in used and entry not in declared]
        for entry in self.guessed:
            used |= cx.resolved(entry.value.shape).everything.variables
        self.guessed = [entry for entry in cx.guessed.values() if entry.variable in used and entry not in declared]
        ends = {part.args[1] for term in terms for part in subterms(term) if part.op == "range"}
        for entry in declared:
            assert entry.variable is not None
            self.names[entry.variable] = scope.new_variable(entry.name, entry.variable.type, entry.subscripts)
        for size in sorted((part for part in used if part.name.startswith("?")), key=lambda part: part.name):
            letter = size.name[1:] if size.name[1:2].isalpha() else "d_{?}"
            self.names[size] = self._guess(Entry(letter, Value(size), size, "guessed"), counts=True)
            scope.guessed_sizes.add(self.names[size])
        # Sizes first, as the shapes of the others mention them.
        for entry in sorted(self.guessed, key=lambda entry: _depth(entry.value.shape)):
            assert entry.variable is not None
            self.names[entry.variable] = self._guess(entry, entry.variable in cx.counts or entry.variable in ends)

        self.ends = [end for end in by_key(ends) if end in cx.open and end in scope.symbols and _is_guess(scope, end)]
        declared_before = [entry for entry in cx.forgotten if entry.origin == "declared"]
        replaced = {variable for entry in declared_before for variable in entry.value.term.variables}
        for variable in used | replaced if cx.obscure and not cx.claimed else replaced:
            symbol = scope.symbols.get(self.names.get(variable, variable))
            if symbol and not symbol.doubt:
                doubt = f"it stands in line {cx.root.span.place.line}, which was only partly understood"
                scope.symbols[symbol.variable] = replace(symbol, doubt=doubt)

    def _guess(self, entry: Entry, counts: bool) -> Term:
        assert entry.variable is not None
        scope, domain = self.scope, self.domain(entry)
        key = (entry.name, (entry.variable.type, domain, counts))
        if key not in scope.guesses:
            variable = scope.guesses[key] = scope.new_variable(entry.name, entry.variable.type, entry.subscripts)
            origin: Origin = "guessed" if counts else entry.origin
            scope.register(variable, INTEGERS if counts else domain, origin, self.cx.root.span.place)
            # A view takes nothing for granted, but lets two elements be one function.
            if (
                doubt := "the text does not say which functions the set holds"
                if entry.name == FUNCTION_VIEW
                else entry.doubt
            ):
                origin = "guessed" if entry.name in scope.entries else "declared"
                scope.symbols[variable] = replace(scope.symbols[variable], origin=origin, doubt=doubt)
            if counts:
                scope.guessed_facts[variable] = is_count(variable)
        return scope.guesses[key]

    def domain(self, entry: Entry) -> Term:
        """The set that the entry's variable lies in by its shape alone."""
        assert entry.variable is not None
        depends = [part for part in (OMEGA, *self.cx.scope.laws) if part in entry.value.term.free]
        scripts = entry.subscripts + entry.name.endswith("^")
        domain = self.term(_domain(entry.value.shape, scripts, [self.cx.scope.carrier(part) for part in depends]))
        # A bound index means nothing outside its formula.
        return universe(entry.variable.type) if any(map(is_fresh, domain.variables)) else domain

    def term(self, term: Term) -> Term:
        return substitute(self.cx.finished(term), self.names)

    def value(self, value: Value) -> Value:
        return Value(self.term(value.term), self.cx.resolved(value.shape).substitute(self.names))

    def entry(self, entry: Entry) -> Entry:
        variable, in_bits = entry.variable and self.term(entry.variable), entry.in_bits and self.value(entry.in_bits)
        return replace(entry, value=self.value(entry.value), variable=variable, in_bits=in_bits)

    def keep(self) -> None:
        """Later formulas mean the same by the symbols that were guessed."""
        for entry in self.guessed:
            if not entry.doubt:
                self.scope.entries[entry.name] = self.entry(entry)
        self.scope.entries |= {entry.name: self.entry(entry) for entry in self.cx.aliases}
        self.scope.draws |= self.cx.draws
        self.scope.proportional_in = self.cx.proportional_in or self.scope.proportional_in
        for letter, whole in self.cx.sums.items():
            if all(variable in self.scope.symbols for variable in self.term(whole.term).variables):
                self.scope.ranges[letter] = self.value(whole)

    def facts(self, *terms: Term) -> tuple[Term, ...]:
        """What is taken for granted of the guessed symbols in these settled terms."""
        variables = {variable for term in terms for variable in term.variables}
        symbols = [self.scope.symbols[variable] for variable in variables if variable in self.scope.symbols]
        variables.update(size for symbol in symbols for size in symbol.domain.variables)
        ranged = sorted(variables & self.scope.guessed_facts.keys(), key=lambda variable: variable.name)
        equal = [op("eq", side, self.term(other)) for side, other in self.cx.equated]
        counts = [is_count(end) for end in self.ends if end in variables]
        return (*(self.scope.guessed_facts[variable] for variable in ranged), *counts, *equal)


def _is_guess(scope: Scope, variable: Term) -> bool:
    """Whether an earlier formula took it for any number, though this one counts up to it."""
    return scope.symbols[variable].origin != "declared" and variable not in scope.guessed_facts


def _depth(shape: Shape) -> int:
    return 1 + max(map(_depth, shape.parts), default=0) if shape.parts or shape.size else 0


def _domain(shape: Shape, scripts: int, carriers: list[Term]) -> Term:
    if carriers and scripts and shape.kind == "map":
        return op("maps", shape.domain or shape.parts[0].everything, _domain(shape.parts[1], scripts - 1, carriers))
    whole = shape.everything
    for carrier in reversed(carriers):
        whole = op("maps", carrier, whole)
    return whole
