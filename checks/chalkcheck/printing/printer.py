"""What every notation shares: brackets by level, and names for bound variables."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count

from ..terms.binding import beta, fresh
from ..terms.build import AMBIENT, REALS
from ..terms.term import Term, subterms
from ..terms.types import MATRIX, OUTCOME, REAL, Type
from .pieces import Level, Piece, marks, wrapped

Form = Callable[["Printer", Term], Piece]


def letter(symbol: Term) -> str:
    """What the text calls a variable or a defined symbol."""
    return symbol.name.partition("#")[0].rstrip("_^")


def _spare_names(hint: str, type: Type, index: bool) -> Iterator[str]:
    usual = "ijkl" if index else "xyzuv" if type is REAL else "vuw" if type is MATRIX else "zuv"
    names = [hint] * bool(hint) + ([r"\omega"] if type is OUTCOME else list(usual) * (index or not hint))
    for primes in count():
        yield from (name + "'" * primes for name in names)


def _is_ambient(domain: Term) -> bool:
    return domain is AMBIENT or (domain.op == "carrier" and domain.args[0] is AMBIENT)


class Printer:
    def __init__(self, symbols: Mapping[str, Form], operators: Mapping[str, Form]) -> None:
        self.symbols, self.operators = symbols, operators
        self.names: dict[Term, str] = {}  # of the variables of opened lambdas
        self.spelled: set[Term] = set()  # outcomes that are written out, as in X(ω)

    def piece(self, term: Term) -> Piece:
        return (self.symbols.get(term.op) or self.operators[term.op])(self, term)

    def text(self, term: Term, level: Level = Level.QUANTIFIED) -> str:
        piece = self.piece(term)
        return piece.text if piece.level >= level else wrapped("(", piece.text, ")")

    def listed(self, terms: Sequence[Term]) -> str:
        return ", ".join(self.text(term, Level.CONNECTIVE) for term in terms)

    def scripted(self, base: Term, mark: str, script: str) -> Piece:
        text = self.text(base, Level.ATOM)
        return Piece((wrapped("(", text, ")") if mark in marks(text) else text) + mark + script)

    def opened(self, *functions: Term, over: Term | None = None) -> tuple[Term, list[Term]]:
        """A variable, under a name that nothing in the functions or their range has, and their values at it."""
        visible = [*functions, over] if over else functions
        symbols = [part for whole in visible for part in subterms(whole) if part.op in ("var", "named")]
        taken = {self.names.get(symbol) or letter(symbol) for symbol in symbols}
        type, hint = functions[0].type.args[0], letter(functions[0]) if functions[0].op == "lambda" else ""
        variable = fresh(type)
        names = _spare_names(hint.strip("?"), type, over is not None and over.op == "range")
        self.names[variable] = next(name for name in names if name not in taken)
        shadows = any(symbol.type is OUTCOME and symbol.op == "var" for symbol in symbols)
        if type is OUTCOME and (shadows or over is None or not _is_ambient(over)):
            self.spelled.add(variable)
        return variable, [beta(function, variable) for function in functions]

    def is_silent(self, term: Term) -> bool:
        """Whether it is the outcome, which goes without saying."""
        return term.op == "var" and term.type is OUTCOME and term not in self.spelled

    def ranging(self, variable: Term, domain: Term) -> str:
        if domain.op == "universe" and domain is not REALS:
            return self.names[variable]
        return rf"{self.names[variable]} \in {self.text(domain, Level.SETS)}"

    def relation(self, left: Term, sign: str, right: Term) -> Piece:
        return Piece(f"{self.text(left, Level.SETS)} {sign} {self.text(right, Level.SETS)}", Level.RELATION)

    def in_words(self, subjects: str, words: str) -> Piece:
        return Piece(rf"{subjects} \text{{ {words}}}", Level.RELATION)

    def drawn(self, variable: Term, law: Term) -> str:
        return "" if self.is_silent(variable) else rf"{self.names[variable]} \sim {self.text(law)}"
