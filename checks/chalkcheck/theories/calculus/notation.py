"""Derivatives, gradients and O(·)."""

from __future__ import annotations

from ...printing.forms import alike
from ...printing.pieces import Level, Piece, braced, wrapped
from ...printing.printer import Form, Printer
from ...terms.term import Term, subterms
from ...terms.types import REAL


def _at_a_point(printer: Printer, term: Term) -> Piece:
    function, point = term.args[:2]
    if term.op == "big_o":
        while function.type is not REAL:
            _, (function, point) = printer.opened(function, point)
        return Piece(f"{printer.text(function, Level.SUM)} = O{wrapped('(', printer.text(point), ')')}", Level.RELATION)
    variable, (body,) = printer.opened(function)
    at, inner = wrapped("(", printer.text(point), ")"), body.args[-1] if body.op == "apply" else body
    is_symbol = body.op == "apply" and variable in (inner, *inner.args[:1]) and inner.op in ("var", "table")
    if term.op in ("differentiable", "smooth_at"):
        return Piece(
            rf"{printer.text(function, Level.ATOM)} \text{{ is differentiable at }} {printer.text(point)}",
            Level.RELATION,
        )
    if is_symbol and variable not in body.args[0].variables:
        name = printer.text(body.args[0], Level.ATOM)
        return Piece(f"{name}'{at}" if term.op == "derivative" else rf"\nabla {name}{at}", Level.FACTOR)
    own = point.op in ("var", "named") and point not in subterms(function)  # taken at the variable itself
    if own:
        printer.names[variable] = printer.text(point)
    name = printer.names[variable]
    sign = rf"\frac{{\partial}}{{\partial {name}}}" if term.op == "derivative" else rf"\nabla_{braced(name)}"
    text = f"{sign} {printer.text(body, Level.FACTOR)}"
    return Piece(text, Level.OPEN) if own else Piece(rf"\left. {text} \right|_{{{name} = {printer.text(point)}}}")


PRINTED: dict[str, Form] = {
    **alike("big_o derivative gradient slope differentiable smooth_at", _at_a_point),
}
