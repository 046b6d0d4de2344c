"""Rewriting under a sum, so that linearity can take it apart."""

from ....kernel.sums import Binder
from ....prover.pool import Pool, parts_of
from ....terms import Term, beta, conjunction, eq, op, substitute, var
from .networks import conjecture_lift


def logarithms(pool: Pool) -> None:
    """The logarithm of a product, a quotient or a power."""
    for term in [term for term in (*pool.written, *pool.terms) if term.op == "sum" and pool.first("logs", term)]:
        binder = Binder("sum", term.args[0], var(f"#l{term.key % 997}", term.args[0].type.args[0]))
        body = beta(term.args[1], binder.index)
        moving = (part for part in parts_of(body) if part.op == "log" and binder.index in part.variables)
        if expanded := {part: new for part in moving if (new := logarithm(part.args[0])) is not part}:
            reason = conjunction(eq(old, new) for old, new in expanded.items())
            conjecture_lift(pool, [binder], body - substitute(body, expanded), zero=True, pointwise=reason)


def logarithm(positive: Term) -> Term:
    """Multiplied out as far as the laws allow."""
    match positive.op, positive.args:
        case "mul", factors:
            return op("add", *map(logarithm, factors))
        case "inv", (divisor,):
            return -logarithm(divisor)
        case "exp", (exponent,):
            return exponent
        case "pow", (base, exponent):
            return exponent * logarithm(base)
    return op("log", positive)
