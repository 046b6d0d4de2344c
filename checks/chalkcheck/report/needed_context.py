"""The part of a context that a certificate needs. The rest may be private, and stays out of it."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ..grading.excerpts import by_sentence, document_of, overlap, redacted
from ..kernel import Theorem, presupposition
from ..reader import read
from ..reader.document import Boundary, Document, Heading, Piece, Place
from ..reader.statements import Derivation, Step
from ..terms import conjunction, subterms

_MOST_READINGS = 40  # of the document, in the search for sentences that can go


@dataclass(frozen=True)
class _Sentence:
    document: int
    pieces: Sequence[Piece]

    def holds(self, places: Collection[Place]) -> bool:
        own = [piece.text.place() for piece in self.pieces if piece.text.value.strip()]
        return any(overlap(one, place) for one in own for place in places)


def needed_context(
    derivation: Derivation, context: Sequence[Document], theorems: Mapping[int, Theorem]
) -> tuple[list[Document], dict[int, Theorem]]:
    """The least of the context under which the document's proved steps read the same and assume the same.

    Returns the theorems of those steps too, by their numbers in that reading.
    """
    sentences = [_Sentence(at, one) for at, some in enumerate(context) for one in by_sentence(some.pieces)]
    own = _own(derivation)
    proved = {place: theorems[number] for place, number in enumerate(own) if number in theorems}

    def numbers(kept: Collection[int]) -> list[int] | None:
        again = read(derivation.document, _rebuilt(context, sentences, kept))
        pairs = list(zip(own, theirs := _own(again), strict=False))
        is_same = len(own) == len(theirs) and all(
            _serves(again.steps[new], derivation.steps[old], proved.get(place))
            for place, (old, new) in enumerate(pairs)
        )
        return theirs if is_same else None

    if not context:
        return [], {own[place]: theorem for place, theorem in proved.items()}
    places = set(_places(derivation, theorems, own))
    least = {at for at, sentence in enumerate(sentences) if sentence.holds(places)}
    kept, found = least, numbers(least)
    if found is None:
        kept, found = set(range(len(sentences))), own
        runs = [[at for at in sorted(kept - least) if any(piece.text.value.strip() for piece in sentences[at].pieces)]]
        for _ in range(_MOST_READINGS):
            if not runs:
                break
            run = runs.pop(0)
            if (fewer := numbers(kept.difference(run))) is not None:
                kept, found = kept.difference(run), fewer
            elif len(run) > 1:
                runs += [run[: len(run) // 2], run[len(run) // 2 :]]
    return _rebuilt(context, sentences, kept), {found[place]: theorem for place, theorem in proved.items()}


def _own(derivation: Derivation) -> list[int]:
    sources = derivation.document.sources
    return [at for at, step in enumerate(derivation.steps) if (step.place.path, step.place.cell) in sources]


def _places(derivation: Derivation, theorems: Mapping[int, Theorem], own: Sequence[int]) -> Iterator[Place]:
    """Of the hypotheses that the proofs use, and of what introduces their symbols."""
    for number in own:
        if theorem := theorems.get(number):
            facts = derivation.steps[number].facts
            yield from (
                fact.place
                for fact in facts
                if conjunction([presupposition(fact.term), fact.term]) in theorem.hypotheses
            )
            for formula in (theorem.conclusion, *theorem.hypotheses):
                symbols = (derivation.symbols.get(part) for part in subterms(formula))
                yield from (
                    symbol.place for symbol in symbols if symbol and symbol.place and symbol.origin == "declared"
                )


def _serves(step: Step, original: Step, theorem: Theorem | None) -> bool:
    if (step.role == "goal", step.line, step.source) != (original.role == "goal", original.line, original.source):
        return False
    if theorem is None:
        return True
    stated = [fact.term for fact in step.facts if fact.kind in ("declared", "assumed", "defined")]
    arrows = [[fact.term for fact in one.facts if fact.antecedent] for one in (step, original)]
    return (
        {reading.term for reading in step.readings} == {reading.term for reading in original.readings}
        and arrows[0] == arrows[1]
        and theorem.hypotheses <= {conjunction([presupposition(term), term]) for term in stated}
    )


def _rebuilt(context: Sequence[Document], sentences: Sequence[_Sentence], kept: Collection[int]) -> list[Document]:
    """Headings and the edges of environments stay, as they say where a sentence holds, but without their words."""
    pieces: list[list[Piece]] = [[] for _ in context]
    for at, sentence in enumerate(sentences):
        frames = (_untitled(piece) for piece in sentence.pieces if isinstance(piece, Heading | Boundary))
        pieces[sentence.document] += sentence.pieces if at in kept else frames
    return [document_of(document.path, redacted(own)) for document, own in zip(context, pieces, strict=True)]


def _untitled(piece: Heading | Boundary) -> Piece:
    label = re.match(r"(?i)under [\"“].*|\W*(?:\w+\s*)?[0-9][0-9.]*[a-z]?\b|\(?\w[.)]$", piece.text.value)
    return replace(piece, text=piece.text.slice(0, label.end() if label else 0))
