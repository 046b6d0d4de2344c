"""Relations, connectives and quantifiers. Statements about named events are written with sets."""

from __future__ import annotations

from ...printing.forms import alike, call, constant, relation, scripted
from ...printing.pieces import Level, Piece, braced, wrapped
from ...printing.printer import Form, Printer
from ...printing.symbols import components
from ...terms.build import op
from ...terms.term import Term
from ...terms.types import BOOL, OUTCOME

_DENIED = {"member": r"\notin", "mat_eq": r"\ne", "subset": r"\not\subseteq"}
_CONNECTIVES = {"and": r"\land", "or": r"\lor", "implies": r"\implies", "iff": r"\iff"}
_ON_EVENTS = {"and": r"\cap", "or": r"\cup", "implies": r"\subseteq", "iff": "="}


def _is_event(term: Term) -> bool:
    """Whether it is made of named events alone, and so is written as a set."""
    if term.op in ("not", "and", "or"):
        return all(map(_is_event, term.args))
    return term.op == "apply" and term.type is BOOL and term.args[1].type is OUTCOME


def _connective(printer: Printer, term: Term) -> Piece:
    arrow = term.op in ("implies", "iff")
    if all(map(_is_event, term.args)):
        parts = [printer.text(arg, Level.SETS if arrow else Level.SUM) for arg in term.args]
        return Piece(f" {_ON_EVENTS[term.op]} ".join(parts), Level.RELATION if arrow else Level.SETS)
    parts = [printer.text(arg, Level.CONNECTIVE if arrow else Level.RELATION) for arg in term.args]
    return Piece(f" {_CONNECTIVES[term.op]} ".join(parts), Level.IMPLICATION if arrow else Level.CONNECTIVE)


def _quantified(printer: Printer, term: Term) -> Piece:
    domain, predicate = term.args
    variable, (body,) = printer.opened(predicate, over=domain)
    if printer.is_silent(variable) and term.op == "forall" and _is_event(body):
        denied = body.op == "not" and body.args[0].op == "and"
        text = rf"{printer.text(body.args[0])} = \emptyset" if denied else rf"{printer.text(body)} = \Omega"
        return Piece(text, Level.RELATION)
    if printer.is_silent(variable) and term.op == "forall" and body.op != "or":
        return printer.piece(body)
    if variable.type is OUTCOME:
        printer.spelled.add(variable)
    if domain.op == "range" and _is_event(body):
        return _joined_events(printer, term.op, variable, domain, body)
    return Piece(rf"\{term.op} {printer.ranging(variable, domain)} : {printer.text(body)}", Level.QUANTIFIED)


def _joined_events(printer: Printer, quantifier: str, index: Term, domain: Term, event: Term) -> Piece:
    sign = r"\bigcup" if quantifier == "exists" else r"\bigcap"
    low, high = map(printer.text, domain.args)
    return Piece(
        f"{sign}_{{{printer.names[index]}={low}}}^{braced(high)} {printer.text(event, Level.OPEN)}", Level.OPEN
    )


def _equation(printer: Printer, term: Term) -> Piece:
    left, right = term.args
    return _connective(printer, op("iff", left, right)) if left.type is BOOL else printer.relation(left, "=", right)


def _negation(printer: Printer, term: Term) -> Piece:
    (inner,) = term.args
    if inner.op in _DENIED:
        return printer.relation(inner.args[0], _DENIED[inner.op], inner.args[1])
    if _is_event(inner):
        return printer.scripted(inner, "^", "c")
    return Piece(rf"\lnot {printer.text(inner, Level.ATOM)}", Level.RELATION)


def _cases(printer: Printer, term: Term) -> Piece:
    rows = []
    while term.op == "ite":
        condition, value, term = term.args
        rows.append(rf"{printer.text(value)} & \text{{if }} {printer.text(condition)}")
    if term.op != "undefined":
        rows.append(rf"{printer.text(term)} & \text{{otherwise}}")
    return Piece(r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}", Level.OPEN)


PRINTED: dict[str, Form] = {
    **{name: constant(rf"\text{{{name}}}") for name in ("true", "false", "undefined")},
    **dict.fromkeys(_CONNECTIVES, _connective),
    **alike("forall exists", _quantified),
    "not": _negation,
    "eq": _equation,
    "ne": relation(r"\ne"),
    "ite": _cases,
    "choose": call(r"\mathrm{some}"),
    "pair": lambda printer, term: Piece(wrapped("(", printer.listed(components(term)), ")")),
    "first": scripted("_", "1"),
    "second": scripted("_", "2"),
}
