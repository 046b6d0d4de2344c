"""What is no operator: numerals, symbols, calls and functions."""

from __future__ import annotations

import re

from ..terms.binding import beta
from ..terms.build import AMBIENT, op
from ..terms.term import Term
from ..terms.types import BOOL, MATRIX, OUTCOME, REAL
from .pieces import Level, Piece, braced, number, wrapped
from .printer import Form, Printer, letter


def components(term: Term) -> list[Term]:
    return [term.args[0], *components(term.args[1])] if term.op == "pair" else [term]


def _spine(term: Term) -> tuple[Term, list[Term]]:
    arguments: list[Term] = []
    while term.op == "apply":
        term, last = term.args
        arguments.insert(0, last)
    return term, arguments


def _application(printer: Printer, head: Term, arguments: list[Term]) -> Piece:
    if head.op == "lambda":
        return printer.piece(beta(head, *arguments))
    arguments = [argument for argument in arguments if not printer.is_silent(argument)]
    if not arguments:
        return printer.piece(head)
    if head.op not in ("var", "named") and head.type.args[1] is BOOL:
        return printer.relation(arguments[0], r"\in", head)
    scripts = re.match("s*p?", head.name.partition("#")[2].lstrip("?"))
    lowered, raised = (scripts[0].count(kind) if scripts else 0 for kind in "sp")
    if head in printer.names and head.type.args[0] is REAL and printer.names[head].isupper():
        lowered = 1  # a place in a sample
    text = printer.text(head, Level.ATOM)
    if below := arguments[:lowered]:
        text = printer.scripted(head, "_", braced(",".join(map(printer.text, below)))).text
    if above := arguments[lowered : lowered + raised]:
        text += f"^{{({printer.text(above[0])})}}"
    if rest := arguments[lowered + raised :]:
        return Piece(text + wrapped("(", printer.listed(components(rest[0]) if len(rest) == 1 else rest), ")"))
    return Piece(text)


def _options(term: Term, index: Term) -> list[Term]:
    """The values of "if index = 1 then … else if index = 2 then … else …"."""
    options: list[Term] = []
    while term.op == "ite" and term.args[0] is op("eq", index, len(options) + 1):
        options.append(term.args[1])
        term = term.args[2]
    return [*options, term]


def _mapping(printer: Printer, function: Term) -> Piece:
    type = function.type.args[0]
    variable, (body,) = printer.opened(function, over=AMBIENT if type is OUTCOME else None)
    if printer.is_silent(variable):
        return printer.piece(body)
    if body.type is BOOL:
        return Piece(wrapped(r"\{", f"{printer.names[variable]} : {printer.text(body)}", r"\}"))
    if body.op == "apply" and body.args[1] is variable and variable not in body.args[0].variables:
        return printer.piece(body.args[0])
    if function.type is not MATRIX:
        return Piece(rf"{printer.names[variable]} \mapsto {printer.text(body)}", Level.QUANTIFIED)
    column, (entry,) = printer.opened(body)
    rows = [_options(row, column) for row in _options(entry, variable)]
    if len(set(map(len, rows))) == 1 and all(
        cell.variables.isdisjoint((variable, column)) for row in rows for cell in row
    ):
        cells = r" \\ ".join(" & ".join(map(printer.text, row)) for row in rows)
        return Piece(rf"\begin{{pmatrix}} {cells} \end{{pmatrix}}")
    indices = [variable, column] if column in entry.variables else [variable]
    return Piece(wrapped("(", printer.text(entry), ")") + "_" + braced(",".join(map(printer.text, indices))))


def _symbol(printer: Printer, term: Term) -> Piece:
    return Piece(printer.names.get(term) or letter(term) or "?")


PRINTED: dict[str, Form] = {
    "num": lambda printer, term: number(term.value),
    "bound": lambda printer, term: Piece(r"\cdot"),
    "var": _symbol,
    "named": _symbol,
    "apply": lambda printer, term: _application(printer, *_spine(term)),
    "lambda": _mapping,
}
