"""Sums, products, powers and the like, of numbers and of matrices."""

from __future__ import annotations

import re

from ...printing.forms import alike, call, constant, enclosed, relation
from ...printing.pieces import TALL, Level, Piece, braced, wrapped
from ...printing.printer import Form, Printer
from ...terms.build import ONE, op
from ...terms.term import Term
from ...terms.types import MATRIX, REAL

_SIGNS = {"add": "+", "mat_add": "+", "sub": "-", "mat_sub": "-"}
_FOLD_SIGN = re.compile(r"\\(sum|prod|max|min|sup|inf)_")
_FUNCTION_LIKE = re.compile(r"(?<![a-z\\])([fgh]|[A-Z])'*$|\\(ell|phi|psi)$")


def signed_sum(printer: Printer, term: Term) -> Piece:
    signed: list[tuple[str, Term]] = []
    while term.op in _SIGNS:
        signed[:0] = [(_SIGNS[term.op], arg) for arg in term.args[1:]]
        term = term.args[0]
    pieces = [printer.piece(term), *(printer.piece(part) for _, part in signed)]
    text = ""
    for place, (sign, piece) in enumerate(zip(["", *(sign for sign, _ in signed)], pieces, strict=True)):
        swallows = place < len(signed) and pieces[place + 1].level != Level.OPEN
        ends_open = piece.level == Level.OPEN or (piece.text[0] == "-" and _FOLD_SIGN.search(piece.text))
        loose = piece.level < (Level.OPEN if place else Level.SUM) or (ends_open and swallows)
        text += f" {sign} " * bool(sign) + (wrapped("(", piece.text, ")") if loose else piece.text)
    return Piece(text, Level.SUM)


def _factors(term: Term) -> list[Term]:
    if term.op == "matmul":
        return [*_factors(term.args[0]), term.args[1]] if term.args[0].op == "matmul" else list(term.args[:2])
    if term.op == "scale":
        return [*_factors(term.args[0]), *_factors(term.args[1])]
    return list(term.args) if term.op == "mul" else [term]


def product(printer: Printer, term: Term) -> Piece:
    factors = _factors(term)
    text, level = "", Level.PRODUCT
    for place, factor in enumerate(factors):
        piece, before = printer.piece(factor), factors[place - 1]
        shown = piece.text
        if piece.level == Level.OPEN and place == len(factors) - 1:
            level = Level.OPEN
        elif piece.level < Level.PRODUCT or (piece.level == Level.PRODUCT and factor.type is MATRIX):
            shown = wrapped("(", shown, ")")
        after_number = shown.startswith(r"\frac") and text[-1:].isdigit()
        like_a_call = re.match(r"(\\left)?\(", shown) and (_FUNCTION_LIKE.search(text) or before.op == "apply")
        dotted = (
            shown[0].isdigit()
            or text in ("0", "1")
            or after_number
            or like_a_call
            or re.search(r"\\(ln|log_\S+) \S+$", text)
        )
        glue = r" \cdot " if dotted and before.type is REAL else "" if text.isdigit() and shown.isalpha() else " "
        text += glue * bool(place) + shown
    return Piece(text, level)


def _logarithm(printer: Printer, name: str, argument: Term) -> Piece:
    piece = printer.piece(argument)
    bare = argument.op in ("var", "named", "num") and piece.level == Level.ATOM and " " not in piece.text
    return Piece(f"{name} {piece.text}" if bare else name + wrapped("(", piece.text, ")"), Level.FACTOR)


def negated(printer: Printer, term: Term) -> Piece:
    return Piece(f"-{printer.text(term.args[0], Level.OPEN)}", Level.SUM)


def power(printer: Printer, term: Term) -> Piece:
    return printer.scripted(term.args[0], "^", braced(printer.text(term.args[1])))


def _fraction(printer: Printer, term: Term) -> Piece:
    top, bottom = term.args
    if top.op == "log" and bottom is op("log", 2):
        return _logarithm(printer, r"\log_2", top.args[0])
    return Piece(rf"\frac{{{printer.text(top)}}}{{{printer.text(bottom)}}}", Level.FACTOR)


def _exponential(printer: Printer, term: Term) -> Piece:
    text = printer.text(term.args[0])
    if TALL.search(text):
        return Piece(r"\exp" + wrapped("(", text, ")"), Level.FACTOR)
    return Piece("e" if term.args[0] is ONE else f"e^{braced(text)}")


PRINTED: dict[str, Form] = {
    "le": relation(r"\le"),
    "lt": relation("<"),
    "ge": relation(r"\ge"),
    "gt": relation(">"),
    **alike("add sub", signed_sum),
    "mul": product,
    "neg": negated,
    "div": _fraction,
    "inv": lambda printer, term: printer.piece(ONE / term.args[0]),
    "pow": power,
    "exp": _exponential,
    "log": lambda printer, term: _logarithm(printer, r"\ln", term.args[0]),
    "sqrt": lambda printer, term: Piece(rf"\sqrt{{{printer.text(term.args[0])}}}", Level.FACTOR),
    "max": call(r"\max"),
    "min": call(r"\min"),
    "abs": enclosed("|", "|"),
    "floor": enclosed(r"\lfloor ", r" \rfloor"),
    "ceil": enclosed(r"\lceil ", r" \rceil"),
    "factorial": lambda printer, term: Piece(f"{printer.text(term.args[0], Level.ATOM)}!", Level.FACTOR),
    "binom": lambda printer, term: Piece(r"\binom{{{}}}{{{}}}".format(*map(printer.text, term.args))),
    "pi": constant(r"\pi"),
    "ind": lambda printer, term: Piece(r"\mathbb{1}" + wrapped("[", printer.text(term.args[0]), "]"), Level.FACTOR),
}
