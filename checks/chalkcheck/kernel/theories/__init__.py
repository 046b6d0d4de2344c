"""What is trusted of each theory that `terms/operators.py` names: a file for each, with these tables.

| table | gives, for an operator |
|---|---|
| `CONDITIONS` | where it is defined. Every operator needs a row, and there is no default |
| `DEFINITIONS` | the same value in simpler operators |
| `VALUES` | for a set or a table, which keeps its form: what it gives at a point x |
| `SLOPES` | its derivative in the argument at a place, and the condition for it; `t` is the variable that moves |
| `BALLS` | a ball around its value, from FLINT's `arb` and balls around its arguments |
| `AXIOMS` | general textbook facts, each guarded so that it holds for all values of its variables |
"""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from ...terms import OPERATORS, THEORIES
from ..errors import KernelError
from .spelling import Axiom, Rules, Slope

__all__ = ["AXIOMS", "AXIOMS_OF", "BALLS", "CONDITIONS", "DEFINITIONS", "SLOPES", "VALUES", "Axiom"]

_FILES = {theory: import_module(f"{__name__}.{theory}") for theory in THEORIES}


def _merged(table: str) -> dict[str, Any]:
    return {name: row for file in _FILES.values() for name, row in getattr(file, table, {}).items()}


CONDITIONS: Rules = _merged("CONDITIONS")
DEFINITIONS: Rules = _merged("DEFINITIONS")
VALUES: Rules = _merged("VALUES")
SLOPES: dict[str, Slope] = _merged("SLOPES")
BALLS: dict[str, Callable[..., Any]] = _merged("BALLS")
AXIOMS: dict[str, Axiom] = _merged("AXIOMS")
AXIOMS_OF: dict[str, dict[str, Axiom]] = {theory: getattr(file, "AXIOMS", {}) for theory, file in _FILES.items()}

if _unruled := sorted(OPERATORS.keys() - CONDITIONS.keys()):
    raise KernelError(f"no rule says where these operators are defined: {', '.join(_unruled)}")
