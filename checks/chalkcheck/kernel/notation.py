"""What derived notation means. `unfold` rewrites a term into the few operators that the rest of the kernel knows.

The logic is total: where an operation is undefined it has some value all the same (1/0 = 0, a sum over an infinite set
is 0), and `definedness` says separately that a step never meets such a place.
"""

from fractions import Fraction
from functools import lru_cache

from ..terms import BOOL, ONE, TRUE, ZERO, Term, beta, conjunction, make, num, op, over, universe
from .theories import DEFINITIONS, VALUES

LONGEST_LIST = 200  # numerals that a sum or a quantifier is written out over


_REPEATED = {"sum": ("add", ZERO), "prod": ("mul", ONE), "forall": ("and", TRUE), "sup": ("max", None)}
BINDERS = frozenset((*_REPEATED, "expect", "restrict"))


def _numerals(domain: Term) -> list[Term] | None:
    """The members of a short set of numerals."""
    if not domain.args or any(arg.op != "num" for arg in domain.args):
        return None
    if domain.op == "listed":
        return list(dict.fromkeys(domain.args))
    if domain.op == "range":
        low, high = -(-domain.args[0].value // 1), domain.args[1].value // 1
        return [num(k) for k in range(low, high + 1)] if high - low < LONGEST_LIST else None
    return None


def _is_length(term: Term) -> bool:
    """Whether this is the root of a sum of squares, so that squaring it undoes the root."""

    def is_squares(part: Term) -> bool:
        if part.op in ("add", "sum"):
            return all(map(is_squares, part.args if part.op == "add" else part.args[1].args))
        return part.op == "pow" and part.args[1] is num(2)

    return term.op == "pow" and term.args[1] is num(Fraction(1, 2)) and is_squares(term.args[0])


@lru_cache(maxsize=1 << 13)
def unfold(term: Term) -> Term:
    """The same value in core operators, with no lambda left applied. Sums and products keep their written form."""
    if term.op == "apply" and term.args[0].op == "lambda":  # first, as a size may become a numeral
        return unfold(beta(*term.args))
    args = tuple(map(unfold, term.args))
    if term.op == "named":
        return args[0]
    if term.op in DEFINITIONS:
        return unfold(DEFINITIONS[term.op](*args))
    if term.op == "lambda":
        return make("lambda", args, term.type)
    if term.op == "apply" and args[0].op == "lambda":
        return unfold(beta(*args))
    if term.op == "apply" and args[0].op in VALUES:
        return unfold(VALUES[args[0].op](args[1], *args[0].args))
    if term.op in ("first", "second") and args[0].op == "pair":
        return args[0].args[term.op == "second"]
    if term.op in ("first", "second") and args[0].op == "ite":
        return unfold(op("ite", args[0].args[0], *(op(term.op, branch) for branch in args[0].args[1:])))
    if term.op == "pow" and args[1].op == "num" and args[1].value % 2 == 0 and _is_length(args[0]):
        return unfold(args[0].args[0] ** (args[1].value / 2)) if args[1].value != 2 else args[0].args[0]
    if term.op == "not" and args[0].op == "not":
        return args[0].args[0]
    if term.op == "ite" and term.type is BOOL:
        return unfold(args[0] & args[1] | ~args[0] & args[2])
    if term.op in BINDERS:
        domain, body = args
        if term.op in _REPEATED and (members := _numerals(domain)) is not None:
            joint, neutral = _REPEATED[term.op]
            if members or neutral:
                return unfold(op(joint, *map(body, members)) if members else neutral or ZERO)
        if term.op == "forall" and domain.op != "universe":
            everything = universe(domain.type.args[0])
            return unfold(over("forall", everything, lambda x: ~conjunction([domain(x), ~body(x)])))
        if body.op != "lambda":
            return unfold(over(term.op, domain, body))
    return term.with_args(args)
