"""What was decided on the review page. Each click is a file of its own, which is never changed afterwards.

So a kill cannot damage an earlier click, two programs can write at once, and two copies merge by pooling their files.
A click sets some settings, and names the clicks that it replaces there. Two that do not know of each other conflict.
"""

from __future__ import annotations

import json
import math
import secrets
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from ...errors import InputError
from ..model import Outcome
from ..output.saving import save

FORMAT = 1
FOLDER = "decisions"
_MERGED = "merged"  # inside it: the clicks of other copies, which are not ours to undo

Scope = Literal["answer", "group", "rubric", "passage"]


class Setting(NamedTuple):
    """One thing that a click can set. A value of None unsets it.

    | scope   | subject         | field                                                                        |
    |---------|-----------------|------------------------------------------------------------------------------|
    | answer  | a student       | points, comment, outcome, `item:ID`, and `seen`: the work that was looked at |
    | group   | a group's name  | the same                                                                     |
    | rubric  | an item's id    | `item`: its deduction and comment                                            |
    | passage | a student       | `passage:NAME`: the problem that it answers. The setting has no problem.     |
    """

    scope: Scope
    problem: str
    subject: str
    field: str


@dataclass(frozen=True)
class Change:
    setting: Setting
    value: Any
    replaces: Sequence[str]


@dataclass(frozen=True)
class Decision:
    id: str  # sorts by time
    label: str
    changes: Sequence[Change]
    undoes: str
    merged: bool


@dataclass(frozen=True)
class Decided:
    values: Mapping[Setting, Any]
    rivals: Mapping[Setting, Sequence[Any]]  # what another copy said of a setting, where a later click differs


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e6 and math.isfinite(value)


def _is_basis(value: object) -> bool:
    match value:
        case [str(), str(), [*groups]]:
            return all(isinstance(group, str) for group in groups)
    return False


def _is_item(value: object) -> bool:
    match value:
        case {"deduction": deduction, "comment": str()}:
            return is_number(deduction)
    return False


_FITS: dict[str, Callable[[Any], bool]] = {
    "points": is_number,
    "comment": lambda value: isinstance(value, str),
    "outcome": lambda value: value in get_args(Outcome),
    "seen": lambda value: isinstance(value, dict) and all(map(_is_basis, value.values())),
    "item": _is_item,
    "item:": lambda value: isinstance(value, bool),
    "passage:": lambda value: isinstance(value, str),
}


def fits(field: str, value: object) -> bool:
    test = _FITS.get("".join(field.partition(":")[:2]))
    return test is not None and (value is None or test(value))


class Log:
    """The decisions of an output folder. `refresh` reads only the files that it has not seen."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder / FOLDER
        self.decisions: dict[str, Decision] = {}
        self.notes: list[str] = []
        self.refresh()

    def refresh(self) -> None:
        found, self.notes = {}, []
        for name, place in self._files():
            try:
                found[name] = self.decisions.get(name) or _read(place / f"{name}.json")
            except (OSError, ValueError, KeyError, TypeError):
                self.notes.append(f"{place / name}.json is damaged, so one decision of the review page is left out.")
        self.decisions = dict(sorted(found.items()))

    def record(self, label: str, values: Mapping[Setting, Any], undoes: str = "") -> None:
        earlier = self._by_setting()
        changes = [
            {**setting._asdict(), "value": value, "replaces": list(earlier.get(setting, ()))}
            for setting, value in values.items()
        ]
        name = f"{time.time_ns():020}-{secrets.token_hex(4)}"
        content = {"format": FORMAT, "label": label, "changes": changes, "undoes": undoes}
        save(self.folder / f"{name}.json", json.dumps(content).encode(), durable=True)
        self.refresh()

    def undoable(self) -> Decision | None:
        return next((one for one in reversed(self._standing()) if not one.merged), None)

    def merge(self, other: Log) -> int:
        """Take in the decisions of another copy, and say how many were new."""
        unknown = other.decisions.keys() - self.decisions
        new = [(name, place) for name, place in other._files() if name in unknown]
        for name, place in new:
            save(self.folder / _MERGED / f"{name}.json", (place / f"{name}.json").read_bytes())
        self.refresh()
        return len(new)

    def decided(self) -> Decided:
        values, rivals = {}, {}
        for setting, changes in self._by_setting().items():
            replaced = {name for change in changes.values() for name in change.replaces}
            latest = [change.value for name, change in changes.items() if name not in replaced] or [None]
            if latest[-1] is not None:
                values[setting] = latest[-1]
            if others := [value for value in latest if value != latest[-1]]:
                rivals[setting] = others
        return Decided(values, rivals)

    def _files(self) -> Iterator[tuple[str, Path]]:
        for place in (self.folder / _MERGED, self.folder):
            yield from ((path.stem, place) for path in place.glob("[0-9]*.json"))

    def _standing(self) -> list[Decision]:
        undone = {decision.undoes for decision in self.decisions.values()}
        return [one for one in self.decisions.values() if one.id not in undone and not one.undoes]

    def _by_setting(self) -> dict[Setting, dict[str, Change]]:
        changes: dict[Setting, dict[str, Change]] = {}
        for decision in self._standing():
            for change in decision.changes:
                changes.setdefault(change.setting, {})[decision.id] = change
        return changes


def _read(path: Path) -> Decision:
    record = json.loads(path.read_bytes())
    if record["format"] != FORMAT:
        raise InputError(f"{path} was written by a later version of chalkcheck; use that version for this folder")
    changes = [
        Change(Setting._make(str(change[name]) for name in Setting._fields), change["value"], list(change["replaces"]))
        for change in record["changes"]
    ]
    if not (changes or record["undoes"]) or not all(fits(one.setting.field, one.value) for one in changes):
        raise ValueError(path)
    return Decision(path.stem, str(record["label"]), changes, str(record["undoes"]), path.parent.name == _MERGED)


def placements(decided: Decided) -> dict[str, dict[str, str]]:
    """For each student, the problem that each passage of unplaced text was assigned to."""
    placed: dict[str, dict[str, str]] = {}
    for setting, problem in decided.values.items():
        if setting.scope == "passage":
            placed.setdefault(setting.subject, {})[setting.field.removeprefix("passage:")] = problem
    return placed
