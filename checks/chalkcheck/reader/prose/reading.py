"""A text is read one section after another, so that after an edit it is read again from the section that changed.

What follows a section has no bearing on how it is read. So the state before each section can be kept.
"""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from dataclasses import is_dataclass, replace
from functools import cache
from itertools import groupby, pairwise
from typing import Any, NamedTuple, TypeVar

from ...stack import with_room
from ..document import Boundary, Document, Heading, Piece
from ..formula import Scope, foresee
from ..statements import Derivation
from .markers import Marker, Unit, marked
from .outline import Outline
from .sentences import Sentence, passages
from .state import State

Thing = TypeVar("Thing")
Pieces = Sequence[Piece]


def read(document: Document, context: Sequence[Document] = ()) -> Derivation:
    """The steps of the context and then of the document."""
    return Reader(remembers=False).read(document, context)


class _Checkpoint(NamedTuple):
    outline: Outline  # as it was before the section
    section: Pieces
    numbers: frozenset[str]  # of the problems that the section answers


class Reader:
    """Gives what `read` gives, but takes over all that the last text has in common with this one from their start."""

    def __init__(self, *, remembers: bool = True) -> None:
        self._remembers = remembers
        self._checkpoints: list[_Checkpoint] = []
        self._context: Sequence[Document] = ()
        self._setting: object = None  # what the reading of the context owes to the document

    @with_room
    def read(self, document: Document, context: Sequence[Document] = ()) -> Derivation:
        sections, own_paths = _sections(document.pieces), _paths(document)
        start = self._first_change(sections)
        units = [_units(section) for section in sections[start:]]
        answered = frozenset[str]().union(*(one.numbers for one in self._checkpoints[:start]), *map(_numbers, units))
        setting = [(answered, own_paths & _paths(given)) for given in context]
        contexts = zip(self._context, context, strict=True)
        if self._checkpoints and setting == self._setting and all(_are_alike(a.pieces, b.pieces) for a, b in contexts):
            before = self._checkpoints[start].outline
            outline = _copied(before, {})
            outline.state.own_paths = own_paths
        else:
            units[:0], start = map(_units, sections[:start]), 0
            outline, before = _after(context, own_paths, answered), None
        self._context, self._setting, self._checkpoints = context, setting, self._checkpoints[:start]
        for section, own in zip(sections[start:], units, strict=True):
            if self._remembers:
                self._checkpoints.append(_Checkpoint(before or _copied(outline, {}), section, _numbers(own)))
            before = None
            _foresee(own, Scope(usage=outline.state.scope.usage))
            outline.take(own)
        outline.close_to(1)
        return outline.state.derivation(document)

    def _first_change(self, sections: Sequence[Pieces]) -> int:
        """The last section, if none before it has changed."""
        pairs = list(zip(self._checkpoints, sections, strict=False))
        changed = (at for at, (old, section) in enumerate(pairs) if not _are_alike(old.section, section))
        return next(changed, max(len(pairs) - 1, 0))


def _after(context: Sequence[Document], own_paths: frozenset[str], answered: frozenset[str]) -> Outline:
    outline = Outline(State(own_paths, has_context=bool(context)))
    for given in context:
        _foresee(units := _units(given.pieces), outline.state.scope)
        outline.take(outline.context.keep(units, answered))
        outline.leftovers.settle()
    outline.floor = len(outline.blocks.stack)
    return outline


def _sections(pieces: Pieces) -> list[Pieces]:
    marks = ((at, piece) for at, piece in enumerate(pieces) if at and isinstance(piece, Heading | Boundary))
    starts = [at for at, piece in marks if any(map(_opens_section, marked([piece])))]
    return [pieces[start:end] for start, end in pairwise([0, *starts, len(pieces)])]


def _opens_section(unit: Unit) -> bool:
    return isinstance(unit, Marker) and unit.kind in ("section", "problem")


def _units(pieces: Pieces) -> list[Unit]:
    return list(marked(passages(pieces)))


def _foresee(units: Sequence[Unit], scope: Scope) -> None:
    for _, part in groupby(units, _opens_section):
        foresee([math.node for unit in part if isinstance(unit, Sentence) for math in unit.maths], scope)


def _numbers(units: Sequence[Unit]) -> frozenset[str]:
    return frozenset(unit.number for unit in units if isinstance(unit, Marker) and unit.number)


def _paths(document: Document) -> frozenset[str]:
    return frozenset(path for path, _ in document.sources)


def _are_alike(old: Pieces, new: Pieces) -> bool:
    """They say the same at the same places, whatever else their files hold."""
    return old is new or (len(old) == len(new) and all(map(_is_alike, old, new)))


def _is_alike(old: Piece, new: Piece) -> bool:
    moved = replace(old, text=replace(old.text, source=new.text.source))
    return moved == new and (old.text.place(), old.text.original()) == (new.text.place(), new.text.original())


def _copied(thing: Thing, copies: dict[int, Any]) -> Thing:
    """A deep copy that shares all that is frozen, since facts and texts are told apart by their identity."""
    kind: Any = type(thing)
    if not _may_change(kind):
        return thing
    if id(thing) not in copies:
        if isinstance(thing, list | tuple):
            copies[id(thing)] = kind([_copied(part, copies) for part in thing])
        else:
            twin = copies[id(thing)] = copy(thing)
            parts = twin if isinstance(twin, dict) else getattr(twin, "__dict__", {})
            for key, part in parts.items():
                parts[key] = _copied(part, copies)
    copied: Thing = copies[id(thing)]
    return copied


@cache
def _may_change(kind: Any) -> bool:
    if is_dataclass(kind):
        return not kind.__dataclass_params__.frozen  # type: ignore[union-attr]
    return issubclass(kind, list | dict | set) or kind is tuple or kind.__module__.startswith(__package__)
