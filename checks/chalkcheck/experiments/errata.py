"""An entry in a lecture's errata."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from .lab import Experiment

ErratumKind = Literal["error", "conversion", "slip"]  # conversion: it may have come from turning a PDF into text


@dataclass(frozen=True)
class Lecture:
    """The text that the errata are about."""

    title: str
    author: str
    editions: Mapping[str, str] = field(default_factory=dict)  # by the name that errata use: how to recognise it


@dataclass(frozen=True)
class Erratum:
    """The checker is run on `NAME.printed.md` and `NAME.corrected.md`, where these stand beside the list of errata."""

    name: str
    where: Sequence[tuple[str, int] | tuple[str, int, str]]  # the edition, the line, and the section or theorem
    fault: str
    printed: str
    corrected: str
    kind: ErratumKind = "error"
    evidence: Experiment | None = None  # passes when it contradicts the printed claim
    result: str = ""  # the result that it bears on
    quoted: bool | None = None  # whether `printed` has the formula exactly as its first place does, or restates it
