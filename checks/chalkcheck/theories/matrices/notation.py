"""Matrices and their properties."""

from __future__ import annotations

import re

from ...printing.forms import alike, call, constant, enclosed, fold, measure, relation, scripted
from ...printing.pieces import Level, Piece, braced, wrapped
from ...printing.printer import Form, Printer, letter
from ...terms.binding import beta
from ...terms.build import ONE, num, op
from ...terms.term import Term
from ..numbers.notation import negated, product, signed_sum


def _special(printer: Printer, term: Term) -> Piece:
    match term.op, term.args:
        case "matrices", (rows, columns):
            sides = [rows] if columns is ONE else [rows, columns]
            return Piece(
                r"\mathbb{R}^"
                + braced(
                    r" \times ".join(printer.text(side, Level.PRODUCT if sides[1:] else Level.SUM) for side in sides)
                )
            )
        case "table", (whole, *_):
            return printer.piece(whole)
        case "entry", (whole, row, column):
            if row is ONE is column and whole.op in ("matmul", "scale"):
                return printer.piece(whole)
            if whole.op == "lambda":
                return printer.piece(beta(whole, row, column))
            is_vector = column is ONE and not re.search("[A-Z]", letter(whole))
            return printer.scripted(
                whole, "_", braced(",".join(map(printer.text, [row] if is_vector else [row, column])))
            )
        case "constant_matrix", (entry,):
            if entry.op == "num" and entry.value in (0, 1):
                return Piece(r"\mathbf{1}" if entry.value else "0")
            return printer.piece(op("scale", entry, op("constant_matrix", 1)))
        case "norm", (whole, *sizes):
            return Piece(wrapped(r"\|", printer.listed([whole]), r"\|") + ("" if ONE in sizes else "_F"))
        case "symmetric" | "invertible", (whole, _):
            return printer.in_words(printer.text(whole, Level.SUM), f"is {term.op}")
        case "semidefinite" | "definite", (whole, _):
            return printer.relation(whole, r"\succ" if term.op == "definite" else r"\succeq", num(0))
    raise NotImplementedError(term.op)


def _blocks(printer: Printer, term: Term) -> Piece:
    def parts(whole: Term, joint: str) -> list[Term]:
        return [part for arg in whole.args[:2] for part in parts(arg, joint)] if whole.op == joint else [whole]

    rows = (" & ".join(map(printer.text, parts(row, "beside"))) for row in parts(term, "stacked"))
    return Piece(r"\begin{bmatrix} " + r" \\ ".join(rows) + r" \end{bmatrix}")


FUNCTIONS = {r"\det": "det"}
PRINTED: dict[str, Form] = {
    **alike("matrices table entry constant_matrix norm symmetric invertible semidefinite definite", _special),
    "identity": constant("I"),
    **alike("mat_add mat_sub", signed_sum),
    **alike("scale matmul", product),
    "mat_neg": negated,
    "transpose": scripted("^", r"\top"),
    "inverse": scripted("^", "{-1}"),
    "mat_power": lambda printer, term: printer.scripted(term.args[0], "^", braced(printer.text(term.args[1]))),
    **alike("stacked beside", _blocks),
    "rank": call(r"\mathrm{rank}", 1),
    **alike("top_eigenvalue top_form", call(r"\lambda_{\max}", 1)),
    "bottom_eigenvalue": call(r"\lambda_{\min}", 1),
    "spectral_norm": enclosed(r"\|", r"\|_{\mathrm{op}}", 1),
    "mat_sum": fold(r"\sum", limits=True),
    "mat_expect": measure(r"\mathbb{E}"),
    "trace": call(r"\mathrm{tr}", 1),
    "det": call(r"\det", 1),
    "inner": enclosed(r"\langle ", r" \rangle", 2),
    "norm_1": enclosed(r"\|", r"\|_1", 1),
    "norm_inf": enclosed(r"\|", r"\|_\infty", 1),
    "mat_eq": relation("="),
}
