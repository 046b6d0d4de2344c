"""A folder for each theory that `terms/operators.py` names. What must be trusted of it is in `kernel/theories/`.

| part | hands to | tables |
|---|---|---|
| notation.py | the printer and the reader | `PRINTED`, and `FUNCTIONS` |
| evaluate.py | the refuter | `PURE`, `IN_A_MODEL`, `COMPILED` and `STAND_INS` |
| methods | the prover | `METHODS` |

`evaluate.py` never reaches the kernel or the methods, nor they it, so that prover and refuter test each other.
"""

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import Any

from ..terms import THEORIES


def tables(part: str, name: str) -> Iterator[Any]:
    """The table of this name in that part of each theory, where it has one."""
    modules = (import_module(f"{__name__}.{theory}.{part}") for theory in THEORIES)
    return (getattr(module, name) for module in modules if hasattr(module, name))


@cache
def merged(part: str, name: str) -> dict[str, Any]:
    return {key: value for table in tables(part, name) for key, value in table.items()}
