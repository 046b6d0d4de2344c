"""Sums, products and extrema over a set."""

from ...printing.forms import fold
from ...printing.printer import Form

PRINTED: dict[str, Form] = {
    "sum": fold(r"\sum", limits=True),
    "prod": fold(r"\prod", limits=True),
    "max_over": fold(r"\max"),
    "min_over": fold(r"\min"),
    "sup": fold(r"\sup"),
    "inf": fold(r"\inf"),
    "argmin": fold(r"\arg\min"),
    "argmax": fold(r"\arg\max"),
}
