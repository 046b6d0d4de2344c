"""What the prover can do with integrals, limits and series."""

from ....prover.methods import Method
from . import integrals, limits

_INTEGRALS = frozenset(("integral", "integrable"))

METHODS = (
    Method("witness", 20, limits.starts),
    Method("first", 30, limits.values, frozenset(("limit", "converges"))),
    Method("first", 40, integrals.values, _INTEGRALS),
    Method("lemmas 1", 124, integrals.values, _INTEGRALS),  # again, for those of the facts
    Method("lemmas 1", 125, integrals.densities, frozenset(("normal", "exponential", "uniform_between"))),
    Method("lemmas 1", 350, limits.comparisons, frozenset(("limit",))),
    Method("lemmas 1", 360, integrals.under_totals, frozenset(("sum", "expect"))),
    Method("lemmas 1", 370, integrals.comparisons, _INTEGRALS),
    Method("by shape", 40, integrals.combined),
)
