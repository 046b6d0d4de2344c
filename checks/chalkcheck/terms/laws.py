"""What reader and refuter must agree on: the facts that go with "X has this law"."""

from collections.abc import Callable

from .binding import lam
from .build import AMBIENT, INTEGERS, ONE, TRUE, ZERO, conjunction, eq, le, op
from .term import Term

# From the parameters: the mean, the variance, and what holds of every value.
_KNOWN: dict[str, Callable[..., tuple[Term, Term, Callable[[Term], Term]]]] = {
    "normal": lambda mean, variance: (mean, variance, lambda x: TRUE),
    "exponential": lambda rate: (ONE / rate, ONE / rate**2, lambda x: op("ge", x, ZERO)),
    "poisson": lambda rate: (rate, rate, lambda x: conjunction([op("member", x, INTEGERS), le(ZERO, x)])),
    "uniform_between": lambda a, b: (
        (a + b) / 2,
        (b - a) ** 2 / 12,
        lambda x: op("member", x, op("interval_cc", a, b)),
    ),
    "binomial": lambda n, p: (n * p, op("mul", n, p, ONE - p), lambda x: op("member", x, op("range", 0, n))),
}


def consequences(law: Term, outcome: Term, value: Term) -> list[Term]:
    """The range, the mean and the variance of a value that has this named law."""
    mean, variance, within = _KNOWN[law.op](*law.args)
    variable = lam(outcome, value)
    return [within(value), eq(op("expect", AMBIENT, variable), mean), eq(op("variance", AMBIENT, variable), variance)]
