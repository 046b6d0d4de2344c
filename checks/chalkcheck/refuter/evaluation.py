"""The value of a term in a given model."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from fractions import Fraction

from flint import ctx

from ..terms import Term
from . import display
from .evaluator import value_in
from .failures import NoValue, TooCostly
from .model import Meter, Model, Value
from .numbers import PRECISION, ends, from_fraction, to_fraction

Assignment = Model | Mapping[Term, Value] | None


@contextmanager
def arithmetic() -> Iterator[None]:
    """The setting in which all evaluation runs."""
    with ctx.workprec(PRECISION):
        try:
            yield
        except RecursionError:
            raise TooCostly("it is nested too deeply to work out") from None


def _ready(model: Assignment) -> Model:
    if not isinstance(model, Model):
        values = (model or {}).items()
        return Model({symbol: from_fraction(x) if isinstance(x, Fraction) else x for symbol, x in values})
    model.meter.left = Meter().left
    return model


def evaluate(term: Term, model: Assignment = None) -> Value | NoValue:
    """The term's value; or, returned and not raised, an `Undefined` or a `CannotTell`."""
    try:
        with arithmetic():
            return value_in(_ready(model), term)
    except NoValue as failure:
        return failure


def holds(formula: Term, model: Assignment = None) -> bool | None:
    """None if the formula is undefined, or if there is no telling."""
    value = evaluate(formula, model)
    return None if isinstance(value, NoValue) else bool(value)


def describe_value(term: Term, model: Assignment = None) -> str | None:
    """The value as "1/3" or "about 0.6065"."""
    with suppress(NoValue), arithmetic():
        ready = _ready(model)
        return display.text(ready, value_in(ready, term), term.type)
    return None


def bounds(term: Term, model: Assignment = None) -> tuple[Fraction, Fraction] | None:
    """Two rationals that enclose a number."""
    with suppress(NoValue), arithmetic():
        low, high = ends(value_in(_ready(model), term))
        return to_fraction(low), to_fraction(high)
    return None
