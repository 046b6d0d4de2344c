"""Lemmas that a hint may cite by title. Each is a document like any other, checked when it is first cited."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ...kernel import Theorem
from ...kernel.errors import Incomplete
from ...reader import read
from ...reader.source import load
from ...reader.statements import Derivation
from ...reader.titles import HEADING, SHIPPED, TITLE, documents_in, names_in
from ...runtime.answers import answers_in_use
from .premises import universal

_FILLER = frozenset(("the", "s", "a", "an", "inequality", "lemma", "theorem"))
_CITING = re.compile(
    r"\b(?:by|from|via|with|see|cf|us(?:e[sd]?|ing)|appl\w+|invok\w+|recall|gives?|yields?|implies|says|shows|tells)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Lemma:
    title: str
    theorem: Theorem  # a closed formula, without hypotheses


class _Entry(NamedTuple):
    name: str  # by which it is cited: a result's title, or the heading of the document that ends in it
    title: str  # of the result; empty for a last result that has none
    path: Path


Goals = list[tuple[str, Theorem | None]]  # each goal's title, with its theorem if it was proved


@dataclass
class _Shelf:
    entries: list[_Entry] = field(default_factory=list)
    checked: dict[Path, Goals] = field(default_factory=dict)

    def __reduce__(self) -> tuple[type[_Shelf], tuple[()]]:
        return _Shelf, ()  # theorems are not sent to another process, which proves its own


_SHIPPED = _Shelf()


@dataclass(frozen=True)
class Library:
    """The shipped lemmas and results, and those in `folders`, without those whose titles are `forbidden`."""

    folders: tuple[Path, ...] = ()
    forbidden: tuple[str, ...] = ()
    hidden: frozenset[str] = frozenset()
    # A course's files may change between two runs in one process, so what is read of them lasts no longer than this.
    _own: _Shelf = field(default_factory=_Shelf, compare=False, repr=False)

    def beside(self, derivation: Derivation) -> Library:
        """Without the results that the text states under the same titles, as it means its own."""
        own = (names_in(step.title)[0] for step in derivation.steps if step.title)
        return replace(self, hidden=frozenset(map(_keywords, own)))

    def catalogue(self) -> list[tuple[str, Path]]:
        """Each title that can be cited, with its document."""
        return [(entry.name, entry.path) for entry in self._entries()]

    def cited_by(self, hints: Iterable[str]) -> list[Lemma]:
        """The proved lemmas that the hints name."""
        found: dict[Theorem, Lemma] = {}
        for hint in hints:
            for entry in self._entries():
                if _cites(hint, entry.name) and self._allows(entry):
                    goals = self._proved_in(entry.path)
                    for title, theorem in [goal for goal in goals if goal[0] == entry.title != ""] or goals[-1:]:
                        if theorem is not None:
                            found.setdefault(theorem, Lemma(names_in(title or entry.name)[0], theorem))
        return list(found.values())

    @property
    def _shelf(self) -> _Shelf:
        return self._own if self.folders else _SHIPPED

    def _entries(self) -> list[_Entry]:
        if not self._shelf.entries:
            self._shelf.entries += dict.fromkeys(_skimmed((*self.folders, SHIPPED)))
        return self._shelf.entries

    def _proved_in(self, path: Path) -> Goals:
        from ..in_order import judge

        checked = self._shelf.checked
        if path not in checked:
            checked[path] = []  # so that a proof cannot cite itself, however indirectly
            try:
                with answers_in_use().searching(shallow=False):
                    rulings = judge(read(load(path)), library=replace(self, forbidden=())).rulings
                for ruling in rulings:
                    if ruling.result.fault:
                        raise Incomplete(ruling.result.fault)
            except BaseException:
                del checked[path]
                raise
            checked[path] = [
                (goal.step.title, universal(goal.theorem) if goal.theorem and goal.result.verdict == "proved" else None)
                for goal in rulings
                if goal.step.role == "goal"
            ]
        return checked[path]

    def _allows(self, entry: _Entry) -> bool:
        own = names_in(entry.title)
        banned = (names(a, b) or names(b, a) for a in (entry.name, *own) for b in self.forbidden)
        return self.hidden.isdisjoint(map(_keywords, own)) and not any(banned)


def _cites(hint: str, title: str) -> bool:
    """Checking a result takes time, so a sentence that is merely about its subject does not cite it."""
    if not names(hint, title):
        return False
    is_tag = len(_keywords(hint).split()) <= len(_keywords(title).split()) + 3
    return is_tag or bool(_CITING.search(hint))


def names(text: str, title: str) -> bool:
    """Whether the text names the title: "by Markov" and "Markov's inequality" both name "Markov's inequality"."""
    wanted = _keywords(title)
    return bool(wanted.strip()) and wanted in _keywords(text)


@lru_cache(maxsize=1 << 10)
def _keywords(text: str) -> str:
    plain = "".join(letter for letter in unicodedata.normalize("NFD", text) if not unicodedata.combining(letter))
    words = [word for word in re.findall(r"[^\W_]+", plain.casefold()) if word not in _FILLER]
    return f" {' '.join(words)} "


def _skimmed(folders: Iterable[Path]) -> Iterator[_Entry]:
    for path in documents_in(folders):
        # Parsing the whole library would cost every run half a second. Only a course's own files can include others.
        is_shipped = SHIPPED in path.parents
        for text in [path.read_text("utf-8")] if is_shipped else [one.text for one in load(path).sources.values()]:
            titles = [title.strip() for title in TITLE.findall(text)]
            yield from (_Entry(name.strip(), "".join(titles[-1:]), path) for name in HEADING.findall(text))
            yield from (_Entry(name, title, path) for title in titles for name in names_in(title))
