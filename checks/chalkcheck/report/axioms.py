"""The kernel's axioms, as a report shows them."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass


@dataclass(frozen=True)
class ShownAxiom:
    name: str
    theory: str
    words: str
    latex: str  # its letters stand for any values
    deep: bool


def describe(names: Collection[str]) -> list[ShownAxiom]:
    """In the kernel's order, which keeps each theory together."""
    if not names:
        return []
    from ..kernel.theories import AXIOMS, AXIOMS_OF
    from ..printing import latex

    homes = {name: theory for theory, axioms in AXIOMS_OF.items() for name in axioms}
    return [
        ShownAxiom(name, homes[name], axiom.words, latex(axiom.body), axiom.deep)
        for name, axiom in AXIOMS.items()
        if name in names
    ]
