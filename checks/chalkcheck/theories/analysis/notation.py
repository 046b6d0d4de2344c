"""Integrals, limits and series."""

from ...printing.forms import alike
from ...printing.pieces import Level, Piece, braced
from ...printing.printer import Form, Printer
from ...terms import REALS, ZERO, Term, beta, fresh

_SIDES = {1: "^+", -1: "^-", 0: ""}


def _limits_of(printer: Printer, domain: Term) -> str:
    ends = [r"-\infty", r"\infty"]
    if domain.op.startswith("interval"):
        ends = list(map(printer.text, domain.args))
    elif domain.op == "filter" and domain.args[0] is REALS:
        test = beta(domain.args[1], point := fresh(ZERO.type))
        if test.op not in ("lt", "le", "gt", "ge") or test.args[0] is not point or point in test.args[1].variables:
            return f"_{braced(printer.text(domain))}"
        ends[test.op in ("lt", "le")] = printer.text(test.args[1])
    elif domain is not REALS:
        return f"_{braced(printer.text(domain))}"
    return f"_{braced(ends[0])}^{braced(ends[1])}"


def _integral(printer: Printer, term: Term) -> Piece:
    if term.op == "integral_between":
        function, limits = term.args[0], "_{}^{}".format(*(braced(printer.text(end)) for end in term.args[1:]))
    else:
        function, limits = term.args[1], _limits_of(printer, term.args[0])
    variable, (body,) = printer.opened(function)
    text = rf"\int{limits} {printer.text(body, Level.PRODUCT)} \, d{printer.names[variable]}"
    return printer.in_words(text, "exists") if term.op == "integrable" else Piece(text, Level.OPEN)


def _limit(printer: Printer, term: Term) -> Piece:
    function, target = term.args[1], r"\infty"
    if term.op == "limit_at":
        function, point, side = term.args
        mark = _SIDES.get(int(side.value), "")
        target = printer.text(point, Level.ATOM if mark else Level.SUM) + mark
    variable, (body,) = printer.opened(function)
    text = rf"\lim_{{{printer.names[variable]} \to {target}}} {printer.text(body, Level.OPEN)}"
    return printer.in_words(text, "exists") if term.op == "converges" else Piece(text, Level.OPEN)


def _series(printer: Printer, term: Term) -> Piece:
    variable, (body,) = printer.opened(term.args[1])
    below = f"{printer.names[variable]}={printer.text(term.args[0])}"
    return Piece(rf"\sum_{{{below}}}^{{\infty}} {printer.text(body, Level.OPEN)}", Level.OPEN)


PRINTED: dict[str, Form] = {
    **alike("integral integrable integral_between", _integral),
    **alike("limit converges limit_at", _limit),
    "series": _series,
}
