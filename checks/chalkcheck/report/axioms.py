"""The kernel's axioms, as a report shows them."""

from __future__ import annotations

import tomllib
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from importlib.resources import files


@dataclass(frozen=True)
class ShownAxiom:
    name: str  # the kernel's
    theory: str
    title: str
    sentence: str
    latex: str  # its letters stand for any values


@cache
def glossary() -> dict[str, dict[str, str]]:
    """Each axiom's name and sentence for students."""
    return tomllib.loads((files(__package__) / "axioms.toml").read_text(encoding="utf-8"))


def _wording(name: str, words: str) -> tuple[str, str]:
    entry = glossary().get(name, {"name": name.replace("_", " ").capitalize(), "says": words})
    return entry["name"], entry["says"]


def describe(names: Collection[str]) -> list[ShownAxiom]:
    """In the kernel's order, which keeps each theory together."""
    if not names:
        return []
    from ..kernel.theories import AXIOMS, AXIOMS_OF
    from ..printing import latex

    homes = {name: theory for theory, axioms in AXIOMS_OF.items() for name in axioms}
    return [
        ShownAxiom(name, homes[name], *_wording(name, axiom.words), latex(axiom.body))
        for name, axiom in AXIOMS.items()
        if name in names
    ]
