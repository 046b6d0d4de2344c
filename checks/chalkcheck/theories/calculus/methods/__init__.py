"""What the prover can do in the theory of calculus."""

from ....prover.methods import Method
from . import convexity, growth, jensen, monotone, slopes, stationary

METHODS = (
    Method("statement", 30, growth.big_o),
    Method("atom", 2, jensen.as_written),
    Method("witness", 10, stationary.optima),
    Method("lemmas 1", 250, slopes.bounds),
    Method("lemmas 1", 280, convexity.chords),
    Method("lemmas 1", 290, convexity.averages),
    Method("lemmas 2", 90, convexity.tangents),
    Method("last 1", 80, monotone.by_slopes_of_logarithms),
    Method("last 2", 5, monotone.by_slopes),
    Method("lemmas 1", 285, convexity.exponential_chords, frozenset(("exp",))),
)
