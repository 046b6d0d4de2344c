"""A file that is open in the editor, with what is known of it."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..findings import Finding
from ..reader.document import Place
from .checker import Loaded

_Key = tuple[Place, bool]


@dataclass
class Buffer:
    uri: str
    path: Path
    text: str
    version: int
    findings: dict[_Key, Finding] = field(default_factory=dict)  # also on the files that it includes
    notes: Sequence[str] = ()
    loaded: Loaded | None = None
    edited: range = range(0)  # the lines of the latest change since it was saved
    shown: set[tuple[str, str]] = field(default_factory=set)  # the label and source of each finding that is marked

    def change(self, text: str, version: int) -> None:
        """Verdicts on the lines that stay move with them, until new ones arrive."""
        old, new = self.text.split("\n"), text.split("\n")
        same_above = len(os.path.commonprefix([old, new]))
        same_below = len(os.path.commonprefix([old[same_above:][::-1], new[same_above:][::-1]]))
        before, self.findings = self.findings.values(), {}
        for one in before:
            place = one.step.place
            if Path(place.path) != self.path or place.end_line <= same_above:
                self.add(one)
            elif place.line > len(old) - same_below:
                self.add(_moved(one, len(new) - len(old)))
        self.text, self.version = text, version
        self.edited = range(same_above + 1, max(len(new) - same_below, same_above + 1) + 1)

    def add(self, finding: Finding) -> None:
        self.findings[finding.step.place, finding.label.startswith("goal")] = finding

    def is_edited(self, place: Place) -> bool:
        return Path(place.path) == self.path and place.line < self.edited.stop and self.edited.start <= place.end_line

    def depends_on(self, path: Path) -> bool:
        return bool(self.loaded and any(Path(name) == path for name in self.loaded.dependencies))

    def to_mark(self) -> Iterator[Finding]:
        """While a formula is half typed, what follows it may fail for want of it, so nothing new is marked."""
        findings = self.findings.values()
        half_typed = any(one.step.verdict == "unread" and self.is_edited(one.step.place) for one in findings)
        gaps = self.loaded.gaps if self.loaded else ()
        for one in findings:
            is_gap = one.step.verdict == "unread" and one.step.place in gaps
            is_quiet = half_typed or (is_gap and bool(self.edited))
            if (one.severity != "note" or is_gap) and (not is_quiet or (one.label, one.step.source) in self.shown):
                yield one


def _moved(finding: Finding, by: int) -> Finding:
    step, place = finding.step, finding.step.place
    place = replace(place, line=place.line + by, end_line=place.end_line + by)
    return finding._replace(step=replace(step, place=place, line=step.line + by))
