"""Methods for probabilities and expectations. Each adds lemmas or conjectures to a pool."""

from ....prover.methods import Method
from .carriers import carriers, memberships
from .chaining import chained
from .distributions import finite_values, laws
from .events import counts, quantified, union_bound
from .independence import independence
from .null_sets import almost_surely, strictly_positive
from .tails import bounded_exponents, exponential_moments, thresholds
from .tower import tower

# In this order, each finds in the same round the expectations that those before it bring in.
METHODS = (
    Method("facts", 10, memberships),
    Method("plain", 60, carriers),
    Method("lemmas 1", 60, exponential_moments),
    Method("lemmas 1", 70, thresholds),
    Method("lemmas 1", 80, counts),
    Method("lemmas 1", 90, quantified),
    Method("lemmas 1", 100, union_bound),
    Method("lemmas 1", 110, independence),
    Method("lemmas 1", 120, laws),
    Method("lemmas 1", 130, finite_values),
    Method("lemmas 1", 140, bounded_exponents),
    Method("lemmas 1", 150, strictly_positive),
    Method("lemmas 1", 160, chained),
    Method("last 1", 20, almost_surely),
    Method("lemmas 1", 115, tower, frozenset(("expect",))),
)
