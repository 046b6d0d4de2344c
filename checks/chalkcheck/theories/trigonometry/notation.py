"""The functions by their usual names."""

from ...printing.forms import call
from ...printing.printer import Form

FUNCTIONS = {rf"\{name}": name for name in ("sin", "cos", "tan", "arctan")}
PRINTED: dict[str, Form] = {name: call(spelling) for spelling, name in FUNCTIONS.items()}
