"""Small changes to a loaded document."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from ..reader.document import Boundary, Document, Formula, Heading, Piece, Place, Prose

RELATION = re.compile(r"[=<>≤≥]|\\[lg]eq?(?:slant)?\b")
_STOP = re.compile(r"[.!?]\)?(?:\s+|$)")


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


def after_copy(pieces: Sequence[Piece], original: Sequence[Piece]) -> Sequence[Piece]:
    """Without the sentences at the start that are copied from the `original`. A bare formula may be meant as a step."""

    def wording(sentence: Sequence[Piece]) -> str:
        return "".join(words_of(sentence).split())

    known = set(map(wording, by_sentence(original)))
    said = list(by_sentence(pieces))
    copied = 0
    for at, sentence in enumerate(said, 1):
        if words := wording(sentence):
            if words not in known or re.fullmatch(r"\$[^$]*\$", words):
                break
            copied = at
    if not copied:
        return pieces
    # An environment that opens before the question still closes after the answer.
    frames = [piece for sentence in said[:copied] for piece in sentence if isinstance(piece, Boundary)]
    return [*frames, *(piece for sentence in said[copied:] for piece in sentence)]


def where(place: Place, line: int | None = None) -> str:
    cell = f"cell {place.cell}, " if place.cell else ""
    return f"{cell}line {line or place.line}"
