"""The usual ways to write an operator, for the rows of a theory's `PRINTED`."""

from ..terms import Term
from .pieces import Level, Piece, braced, wrapped
from .printer import Form, Printer


def alike(names: str, form: Form) -> dict[str, Form]:
    return dict.fromkeys(names.split(), form)


def constant(text: str) -> Form:
    return lambda printer, term: Piece(text)


def enclosed(opening: str, closing: str, shown: int | None = None) -> Form:
    """With so many of the arguments between the two, by default all."""
    return lambda printer, term: Piece(wrapped(opening, printer.listed(term.args[:shown]), closing))


def call(name: str, shown: int | None = None) -> Form:
    return lambda printer, term: Piece(name + wrapped("(", printer.listed(term.args[:shown]), ")"), Level.FACTOR)


def scripted(mark: str, script: str) -> Form:
    return lambda printer, term: printer.scripted(term.args[0], mark, script)


def relation(sign: str) -> Form:
    return lambda printer, term: printer.relation(term.args[0], sign, term.args[1])


def fold(sign: str, *, limits: bool = False) -> Form:
    """A binder over a set. With `limits`, the ends of a range stand below and above it."""

    def form(printer: Printer, term: Term) -> Piece:
        domain, function = term.args
        variable, (body,) = printer.opened(function, over=domain)
        scripts = f"_{{{printer.ranging(variable, domain)}}}"
        if domain.op == "range" and limits:
            low, high = map(printer.text, domain.args)
            scripts = f"_{{{printer.names[variable]}={low}}}^{braced(high)}"
        return Piece(f"{sign}{scripts} {printer.text(body, Level.OPEN)}", Level.OPEN)

    return form


def measure(name: str, brackets: str = "[]", between: str = ", ") -> Form:
    """A binder over a distribution."""

    def form(printer: Printer, term: Term) -> Piece:
        law, *functions = term.args
        variable, bodies = printer.opened(*functions, over=law)
        head = f"{name}_{{{drawn}}}" if (drawn := printer.drawn(variable, law)) else name
        return Piece(head + wrapped(brackets[0], between.join(map(printer.text, bodies)), brackets[1]), Level.FACTOR)

    return form
