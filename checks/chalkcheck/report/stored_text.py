"""A document as JSON, so that a certificate carries the text that it is about.

Only what the report shows is kept. The rest of each file (comments, code, a preamble) is blanked, not removed, so that
every position stays as it was.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from itertools import accumulate, groupby, pairwise
from typing import Any

from ..reader.document import Boundary, Document, Formula, Heading, Piece, Place, Prose, Source, Text

_PIECES: dict[str, type[Piece]] = {kind.__name__.lower(): kind for kind in (Prose, Formula, Heading, Boundary)}


def pack(document: Document, quoted: Iterable[Place] = ()) -> dict[str, Any]:
    """`quoted` are further stretches to keep: those that the report quotes as they were typed."""
    sources = {(piece.text.source.path, piece.text.source.cell): piece.text.source for piece in document.pieces}
    kept: dict[tuple[str, int], set[tuple[int, int]]] = {key: set() for key in sources}
    numbers = {key: number for number, key in enumerate(sources)}
    pieces = []
    for piece in document.pieces:
        text = piece.text
        key = text.source.path, text.source.cell
        kept[key].update(zip(text.starts, text.ends, strict=True))
        data = {field.name: getattr(piece, field.name) for field in fields(piece)}
        data["text"] = [text.value, numbers[key], _runs(text.starts), _runs(text.ends), text.anchor]
        pieces.append([type(piece).__name__.lower(), data])
    starts = {key: [0, *accumulate(len(line) + 1 for line in sources[key].text.split("\n"))] for key in sources}
    for place in quoted:
        if (key := (place.path, place.cell)) in kept:
            lines = starts[key]
            kept[key].add((lines[place.line - 1] + place.column, lines[place.end_line - 1] + place.end_column))
    return {
        "path": document.path,
        "sources": [[*key, _blanked(source.text, kept[key])] for key, source in sources.items()],
        "pieces": pieces,
    }


def unpack(data: Mapping[str, Any]) -> Document:
    sources = [Source(*source) for source in data["sources"]]
    pieces = []
    for kind, values in data["pieces"]:
        value, source, starts, ends, anchor = values["text"]
        text = Text(value, sources[source], _offsets(starts, len(value)), _offsets(ends, len(value)), anchor)
        pieces.append(_PIECES[kind](**{**values, "text": text}))
    return Document(data["path"], tuple(pieces), {(source.path, source.cell): source for source in sources})


def paths(data: object) -> Iterator[str]:
    """The paths of all the documents that are packed somewhere in this JSON."""
    for document in _packed(data):
        yield document["path"]
        yield from (path for path, *_ in document["sources"])


def renamed(data: Any, names: Mapping[str, str]) -> Any:
    """This JSON, after the paths of the documents packed in it have been replaced by their `names`."""
    for document in _packed(data):
        document["path"] = names.get(document["path"], document["path"])
        document["sources"] = [[names.get(path, path), *rest] for path, *rest in document["sources"]]
    return data


def _packed(data: object) -> Iterator[dict[str, Any]]:
    if isinstance(data, dict) and "pieces" in data:
        yield data
    elif isinstance(data, dict | list):
        for part in data.values() if isinstance(data, dict) else data:
            yield from _packed(part) if isinstance(part, dict | list) else ()


def _blanked(text: str, kept: Iterable[tuple[int, int]]) -> str:
    characters = [character if character == "\n" else " " for character in text]
    for start, end in kept:
        characters[start:end] = text[start:end]
    return "".join(characters)


def _runs(offsets: Sequence[int]) -> list[tuple[int, int]]:
    """Offsets mostly rise by one, so they are stored as (difference, how many times)."""
    differences = (after - before for before, after in pairwise([0, *offsets]))
    return [(difference, len(list(run))) for difference, run in groupby(differences)]


def _offsets(runs: Sequence[tuple[int, int]], length: int) -> list[int]:
    if sum(count for _, count in runs) != length or any(count < 1 for _, count in runs):
        raise ValueError("a text and its positions differ in length")
    return list(accumulate(difference for difference, count in runs for _ in range(count)))
