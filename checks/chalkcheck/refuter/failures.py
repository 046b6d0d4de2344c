"""The two ways in which an evaluation gives no value."""


class NoValue(Exception):
    """`str()` is the cause, in words for a user."""


class Undefined(NoValue):
    """The term certainly has no value: 1/0, the inverse of a singular matrix."""


class OutsideTable(Undefined):
    """A table is used outside its domain: x_0 of a sample x_1, …, x_n."""


class CannotTell(NoValue):
    """The term may have a value, but exact arithmetic does not find it."""


class TooClose(CannotTell):
    """Two irrational numbers agree to every digit that was worked out."""


class TooCostly(CannotTell):
    """A number or a computation is beyond the limits."""


class NotListable(CannotTell):
    """A set's elements were asked for, and it is not known to be finite."""


class Postponed(CannotTell):
    """A statement about infinitely many points, which can be settled only once the model is sealed."""
