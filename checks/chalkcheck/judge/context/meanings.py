"""How sure we are of what a symbol means: sure enough to call a step proved, or to accuse it?"""

import re
from collections.abc import Iterable, Mapping, Sequence

from ...reader.statements import Symbol
from ...terms import AMBIENT, EQUATIONS, MATRIX, REAL, Term, subterms
from ..relations import sides_of
from ..wording import math

_GREEK = (
    "alpha|beta|gamma|delta|epsilon|zeta|eta|theta|iota|kappa|lambda|mu|nu|xi|pi|rho|sigma|tau|upsilon|phi|chi|psi"
    "|omega"
)
_LOWER_CASE_LETTER = re.compile(rf"([a-z]|\\ell|\\(var)?({_GREEK}))(#\d+)?")


def symbols_of(variables: Iterable[Term], symbols: Mapping[Term, Symbol]) -> list[Symbol]:
    known = (variable for variable in variables if variable in symbols and variable is not AMBIENT)
    return [symbols[variable] for variable in sorted(known, key=lambda variable: variable.name)]


def is_plain_real(symbol: Symbol) -> bool:
    """Whether an undeclared symbol can be taken for a real number without guessing."""
    variable = symbol.variable
    return variable.type is REAL and not symbol.doubt and _LOWER_CASE_LETTER.fullmatch(variable.name) is not None


def is_guess(symbol: Symbol) -> bool:
    return symbol.origin == "guessed" or (symbol.origin == "undeclared" and not is_plain_real(symbol))


def without_their_sizes(symbols: Sequence[Symbol]) -> list[Symbol]:
    """A size that was made up for a guessed vector is nothing that the writer would recognise."""
    sizes = {size for symbol in symbols if symbol.domain.op == "matrices" for size in symbol.domain.args}
    return [symbol for symbol in symbols if symbol.variable not in sizes or symbol.origin != "guessed"]


def _is_any_point(variable: Term, claim: Term) -> bool:
    """Whether the claim is a formula for the gradient at a plain letter, whose shape the defined function fixes."""
    sides = claim.args[:2] if claim.op in EQUATIONS and _LOWER_CASE_LETTER.fullmatch(variable.name) else ()
    return all(variable in side.variables for side in sides) and any(
        side.op == "gradient" and side.args[1] is variable and any(one.op == "named" for one in subterms(side.args[0]))
        for side in sides
    )


def missed_meanings(claim: Term, involved: Iterable[Symbol]) -> dict[Symbol, str]:
    """The symbols that the text may mean more by than was understood, each with the reason."""
    sides = sides_of(claim)
    reasons = {}
    for symbol in involved:
        name = math(symbol.variable)
        if symbol.doubt:
            reasons[symbol] = symbol.doubt if "$" in symbol.doubt else f"{name}: {symbol.doubt}"
        elif is_guess(symbol) and not _is_any_point(symbol.variable, claim):
            reasons[symbol] = f"nothing declares {name}"
        elif symbol.origin == "undeclared" and not (sides and all(symbol.variable in side.variables for side in sides)):
            reasons[symbol] = f"nothing declares {name}, and it does not stand on both sides"
    return reasons


def has_unknown_functions(claim: Term) -> bool:
    return any(one.type.kind == "fun" and one.type is not MATRIX for one in claim.variables)
