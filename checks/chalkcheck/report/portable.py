"""Results without absolute paths. Reports are handed out, and such a path tells of the machine and its user."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import fields, is_dataclass, replace
from pathlib import PurePath
from typing import Any, TypeVar, cast

from ..reader.document import Place, Source, Text
from ..results import DocumentResult
from . import stored_text

_Results = TypeVar("_Results")


def portable(results: _Results) -> _Results:
    """The same results, in which each file that had an absolute path has a short name instead."""
    documents = [part for part in _parts(results) if isinstance(part, DocumentResult)]
    paths = {part.path for part in _parts(results) if isinstance(part, DocumentResult | Place | Source)}
    for document in documents:
        paths.update(stored_text.paths(json.loads(document.certificate or "{}")))
        said = " ".join((*document.notes, *(step.message for step in document.steps)))
        paths.update(path for path in (document.document.dependencies if document.document else ()) if path in said)
    names = short_names(paths, {document.path for document in documents})
    return cast(_Results, _Renamer(names).renamed(results)) if names else results


def short_names(paths: Collection[str], documents: Collection[str]) -> dict[str, str]:
    """Each absolute path as seen from a document's folder, or else as a bare name, with more only where two clash."""
    folders = [PurePath(document).parent for document in documents]
    kept = {}
    for path in map(PurePath, paths):
        inside = [len(path.relative_to(folder).parts) for folder in folders if path.is_relative_to(folder)]
        kept[path] = min(inside, default=1)
    absolute = [path for path in paths if PurePath(path).is_absolute()]
    while True:
        names = {path: "/".join(PurePath(path).parts[1:][-kept[PurePath(path)] :]) for path in absolute}
        taken = [names.get(path, path) for path in paths]
        clashing = [PurePath(path) for path in absolute if taken.count(names[path]) > 1]
        longer = [path for path in clashing if kept[path] < len(path.parts) - 1]
        if not longer:
            return {path: f"{name} (other)" if name in paths else name for path, name in names.items()}
        kept.update((path, kept[path] + 1) for path in longer)


def _parts(value: object) -> Iterator[object]:
    yield value
    for child in _children(value):
        yield from _parts(child)


def _children(value: object) -> Collection[object]:
    if isinstance(value, Text):
        return (value.source,)
    if is_dataclass(value):
        return [getattr(value, field.name) for field in fields(value)]
    if isinstance(value, Mapping):
        return list(value.values())
    return value if isinstance(value, tuple | list) else ()


class _Renamer:
    def __init__(self, names: Mapping[str, str]) -> None:
        self.names = names
        self.pattern = re.compile("|".join(map(re.escape, sorted(names, key=len, reverse=True))))
        self.sources: dict[int, Source] = {}

    def renamed(self, value: Any) -> Any:
        """What the author wrote is left as it is, since every position counts on it."""
        match value:
            case str():
                return self.pattern.sub(lambda path: self.names[path[0]], value)
            case Source():
                return self.sources.setdefault(id(value), replace(value, path=self.renamed(value.path)))
            case Text():
                return replace(value, source=self.renamed(value.source))
            case DocumentResult(certificate=str(certificate)):
                data = stored_text.renamed(json.loads(certificate), self.names)
                rest = self.renamed(replace(value, certificate=None))
                return replace(rest, certificate=json.dumps(data, separators=(",", ":")))
            case Mapping():
                return {self.renamed(key): self.renamed(item) for key, item in value.items()}
            case tuple() | list():
                rebuild: Callable[[Iterator[Any]], Any] = getattr(value, "_make", type(value))
                return rebuild(map(self.renamed, value))
        if is_dataclass(value) and not isinstance(value, type):
            given = [field.name for field in fields(value) if field.init]
            return replace(value, **{name: self.renamed(getattr(value, name)) for name in given})
        return value
