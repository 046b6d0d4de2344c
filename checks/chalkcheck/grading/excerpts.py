"""Small changes to a loaded document."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from ..reader.document import Boundary, Document, Formula, Heading, Piece, Place, Prose, Source

RELATION = re.compile(r"[=<>≤≥]|\\[lg]eq?(?:slant)?\b")
_STOP = re.compile(r"[.!?]\)?(?:\s+|$)")
_ASKING = re.compile(
    r"(?:^|[,:;)\]$]|\b(?:and|then|now|please|hence|first|also|briefly|explicitly)\b)\W*"
    r"(?:show(?! (?:all )?your)|prove|verify|establish|deduce|conclude|derive|find|compute|calculate|evaluate"
    r"|determine|solve|simplify|express|explain|describe|discuss|argue|give|provide|state|draw|plot|sketch"
    r"|implement|construct|compare"
    r"|write(?! (?:out |down )?(?:all )?your|\s*\$)|what|which of|why|how)\b"
    r"|^(?:is|are|does|can|when (?:is|are|do|does)|for wh\w+)\b",
    re.IGNORECASE,
)


def only(document: Document, pieces: Sequence[Piece]) -> Document:
    """A part of the document, as one run of text: a heading such as "Step 2" does not end what was assumed above it."""
    flat = [
        part
        for piece in pieces
        for part in ((Boundary("paragraph", piece.text.slice(0, 0)),) if isinstance(piece, Heading) else (piece,))
    ]
    return replace(document, pieces=tuple(flat), warnings=())


def renamed(document: Document, rename: Callable[[str], str]) -> Document:
    """The document with other paths for its files, so that no temporary folder shows in what is said about it."""
    sources = {key: replace(source, path=rename(source.path)) for key, source in document.sources.items()}

    def moved(piece: Piece) -> Piece:
        source = piece.text.source
        return replace(piece, text=replace(piece.text, source=sources.get((source.path, source.cell), source)))

    return replace(
        document,
        path=rename(document.path),
        pieces=tuple(map(moved, document.pieces)),
        sources={(source.path, source.cell): source for source in sources.values()},
        warnings=tuple(map(rename, document.warnings)),
    )


def by_sentence(pieces: Sequence[Piece]) -> Iterator[list[Piece]]:
    """The pieces, with prose cut after each full stop. A heading or a boundary ends the sentence that it is in."""
    sentence: list[Piece] = []
    for piece in pieces:
        done = 0
        for stop in _STOP.finditer(piece.text.value) if isinstance(piece, Prose) else ():
            yield [*sentence, Prose(piece.text.slice(done, stop.end()))]
            sentence, done = [], stop.end()
        if not done:
            sentence.append(piece)
        elif done < len(piece.text.value):
            sentence.append(Prose(piece.text.slice(done, len(piece.text.value))))
        if isinstance(piece, Heading | Boundary):
            yield sentence
            sentence = []
    if sentence:
        yield sentence


def words_of(sentence: Sequence[Piece]) -> str:
    """Without its full stop. Formulas stand in it between dollar signs."""
    parts = (f"${piece.text.value}$" if isinstance(piece, Formula) else piece.text.value for piece in sentence)
    return " ".join("".join(parts).split()).rstrip(".!?")


def sentences(pieces: Sequence[Piece]) -> Iterator[tuple[str, Place]]:
    """The words of each sentence, and where it starts."""
    for sentence in by_sentence(pieces):
        if words := words_of(sentence):
            text = next(piece.text for piece in sentence if piece.text.value.strip() or isinstance(piece, Formula))
            yield words, text.place(len(text.value) - len(text.value.lstrip()))


def asks(words: str) -> bool:
    """Whether a sentence, as `words_of` gives it, sets a task."""
    return bool(_ASKING.search(re.sub(r"\$[^$]*\$", "$", words)))


def saying(words: str, near: Piece) -> Prose:
    """Words that nobody typed, to stand beside a piece."""
    offsets = [near.text.span()[0]] * len(words)
    return Prose(replace(near.text, value=words, starts=offsets, ends=offsets))


def redacted(pieces: Sequence[Piece]) -> list[Piece]:
    """The pieces, with all else blanked in their files. Every position stays as it was."""
    kept: dict[tuple[str, int], list[str]] = {}
    for piece in pieces:
        source = piece.text.source
        if (source.path, source.cell) not in kept:
            kept[source.path, source.cell] = list(re.sub(r"[^\n]", " ", source.text))
        # What a macro made has its origin in the whole call, whose other arguments may be anything.
        for start, end in zip(piece.text.starts, piece.text.ends, strict=True):
            if end == start + 1:
                kept[source.path, source.cell][start] = source.text[start]
    sources = {key: Source(*key, "".join(characters)) for key, characters in kept.items()}
    return [
        replace(piece, text=replace(piece.text, source=sources[piece.text.source.path, piece.text.source.cell]))
        for piece in pieces
    ]


def document_of(path: str, pieces: Sequence[Piece]) -> Document:
    sources = {(piece.text.source.path, piece.text.source.cell): piece.text.source for piece in pieces}
    return Document(path, tuple(pieces), sources)


def where(place: Place, line: int | None = None) -> str:
    cell = f"cell {place.cell}, " if place.cell else ""
    return f"{cell}line {line or place.line}"


def overlap(first: Place, second: Place) -> bool:
    start = max((first.line, first.column), (second.line, second.column))
    end = min((first.end_line, first.end_column), (second.end_line, second.end_column))
    return (first.path, first.cell) == (second.path, second.cell) and start < end
