"""Sets and tuples."""

from __future__ import annotations

from ...printing.forms import alike, constant, enclosed, fold, relation, scripted
from ...printing.pieces import Level, Piece, braced, wrapped
from ...printing.printer import Form, Printer
from ...terms.binding import beta
from ...terms.build import INTEGERS, ONE, REALS, op
from ...terms.term import Term
from ...terms.types import OUTCOME

_ON_SETS = {"union": r"\cup", "inter": r"\cap", "diff": r"\setminus", "product": r"\times"}


def _built(printer: Printer, term: Term) -> Piece:
    match term.op, term.args:
        case "universe", _:
            return Piece(
                r"\mathbb{R}" if term is REALS else r"\Omega" if term.type.args[0] is OUTCOME else r"\mathcal{U}"
            )
        case name, (left, right) if name in _ON_SETS:
            nested = right if name == "product" else left
            parts = [
                printer.text(side, Level.SETS if side is nested and side.op == name else Level.PRODUCT)
                for side in (left, right)
            ]
            return Piece(f" {_ON_SETS[name]} ".join(parts), Level.SETS)
        case "range", (low, high):
            return Piece(
                f"[{printer.text(high)}]" if low is ONE else rf"\{{{printer.text(low)}, \dots, {printer.text(high)}\}}"
            )
        case "filter", (domain, predicate):
            variable, (body,) = printer.opened(predicate, over=domain)
            if domain is INTEGERS and body in (op("ge", variable, 0), op("ge", variable, 1)):
                return Piece(rf"\mathbb{{Z}}_{{\ge {printer.text(body.args[1])}}}")
            printer.spelled.add(variable)
            return Piece(wrapped(r"\{", f"{printer.ranging(variable, domain)} : {printer.text(body)}", r"\}"))
        case "image" | "restrict", (domain, function):
            variable, (body,) = printer.opened(function, over=domain)
            printer.spelled.add(variable)
            if term.op == "image":
                return Piece(wrapped(r"\{", f"{printer.text(body)} : {printer.ranging(variable, domain)}", r"\}"))
            if domain.op == "range":
                first, last = (printer.text(beta(function, end)) for end in domain.args)
                return Piece(wrapped("(", rf"{first}, \dots, {last}", ")"))
            return Piece(f"{wrapped('(', printer.text(body), ')')}_{{{printer.ranging(variable, domain)}}}")
        case "subsets", (whole,):
            return Piece(f"2^{braced(printer.text(whole))}")
        case "maps", (source, target):
            return Piece(rf"({printer.text(source, Level.SETS)} \to {printer.text(target, Level.SETS)})")
        case "tables", (source, target):
            counted = source.op == "range" and source.args[0] is ONE
            return printer.scripted(target, "^", braced(printer.text(source.args[1] if counted else source)))
    raise NotImplementedError(term.op)


PRINTED: dict[str, Form] = {
    **alike("universe union inter diff product range filter image restrict subsets maps tables", _built),
    "member": relation(r"\in"),
    "subset": relation(r"\subseteq"),
    "empty": constant(r"\emptyset"),
    "integers": constant(r"\mathbb{Z}"),
    "interval_cc": enclosed("[", "]"),
    "interval_co": enclosed("[", ")"),
    "interval_oc": enclosed("(", "]"),
    "interval_oo": enclosed("(", ")"),
    "listed": enclosed(r"\{", r"\}"),
    "complement": scripted("^", "c"),
    "big_union": fold(r"\bigcup", limits=True),
    "big_inter": fold(r"\bigcap", limits=True),
    "card": enclosed("|", "|"),
    "finite": lambda printer, term: Piece(rf"{printer.text(op('card', *term.args))} < \infty", Level.RELATION),
}
