"""Distributions, expectations and independence."""

from ...printing.forms import call, measure
from ...printing.pieces import Level, Piece, wrapped
from ...printing.printer import Form, Printer
from ...terms import AMBIENT, Term
from ..numbers.notation import power


def _carrier(printer: Printer, term: Term) -> Piece:
    return Piece(r"\Omega") if term.args[0] is AMBIENT else call(r"\mathrm{supp}")(printer, term)


def _independent(printer: Printer, term: Term) -> Piece:
    law, *functions = term.args
    variable, (first, second) = printer.opened(*functions, over=law)
    text, drawn = printer.relation(first, r"\perp", second).text, printer.drawn(variable, law)
    return Piece(rf"{text} \text{{ for }} {drawn}" if drawn else text, Level.RELATION)


def _independent_family(printer: Printer, term: Term) -> Piece:
    law, domain, family = term.args
    index, (member,) = printer.opened(family, over=domain)
    variable, (value,) = printer.opened(member, over=law)
    drawn = printer.drawn(variable, law)
    members = f"{wrapped('(', printer.text(value), ')')}_{{{printer.ranging(index, domain)}}}"
    words = "are independent for " if drawn else "are independent"
    return Piece(printer.in_words(members, words).text + drawn, Level.RELATION)


PRINTED: dict[str, Form] = {
    "distributions": call(r"\Delta"),
    "carrier": _carrier,
    "uniform": call(r"\mathrm{Unif}"),
    "bernoulli": call(r"\mathrm{Bernoulli}"),
    "normal": call(r"\mathcal{N}"),
    "exponential": call(r"\mathrm{Exp}"),
    "poisson": call(r"\mathrm{Poisson}"),
    "uniform_between": call(r"\mathrm{Unif}"),
    "binomial": call(r"\mathrm{Binomial}"),
    "power": power,
    "law": measure(r"\mathrm{Law}", "()"),
    "expect": measure(r"\mathbb{E}"),
    "variance": measure(r"\mathrm{Var}", "()"),
    "covariance": measure(r"\mathrm{Cov}", "()"),
    "prob": measure(r"\Pr"),
    "cond_prob": measure(r"\Pr", between=r" \mid "),
    "cond_expect": measure(r"\mathbb{E}", between=r" \mid "),
    "independent": _independent,
    "independent_family": _independent_family,
}
