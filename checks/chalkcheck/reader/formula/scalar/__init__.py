"""A formula read with every symbol as a number. This needs no scope, and what has no such reading stays unknown."""

from .operands import called_in
from .products import read_as_numbers

__all__ = ["called_in", "read_as_numbers"]
