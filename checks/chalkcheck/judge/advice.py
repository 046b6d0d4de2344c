"""Declarations that would settle steps. Each is put at the top of the document and tried before it is offered."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..plurals import counted, listed
from ..reader import read
from ..reader.document import Boundary, Document, Formula, Place
from ..reader.source import load_text
from ..reader.statements import Derivation, Symbol
from ..results import MISTAKES
from ..runtime.answers import answers_in_use
from ..terms import Term, substitute, var
from . import wording
from .context.lemmas import Library
from .context.meanings import is_guess, symbols_of, without_their_sizes
from .in_order import Judge
from .rulings import Judgement

_MOST = 3  # pieces of advice
_MANY = 2  # steps that must wait on the same symbols
_SIZES = "dnmkpqr"


def advice(judgement: Judgement, context: Sequence[Document], library: Library) -> tuple[str, ...]:
    """The most useful first."""
    document, found = judgement.derivation.document, []
    for symbols, places in sorted(_waiting(judgement).items(), key=lambda pair: -len(pair[1]))[:_MOST]:
        sentences = _declarations(symbols, document)
        added = load_text(sentences)
        pieces = (*added.pieces, Boundary("paragraph", added.pieces[0].text.slice(0, 0)), *document.pieces)
        derivation = read(replace(document, pieces=pieces), context)
        is_read = sum(bool(step.problem) for step in derivation.steps) <= _unread(judgement)
        if is_read and (gain := _settled_among(places, derivation, library)):
            names = listed(wording.math(symbol.variable) for symbol in symbols)
            note = f'Declaring {names} would settle {counted(gain, "step")}. If it is meant so, add: "{sentences}"'
            found.append((gain, note))
    return tuple(note for _, note in sorted(found, key=lambda entry: -entry[0]))


def _settled_among(places: set[Place], derivation: Derivation, library: Library) -> int:
    """Only these steps are judged, and without the long searches, so the true number may be higher."""
    judge = Judge(derivation, library)
    with answers_in_use().searching(shallow=True):
        rulings = [judge.next(skipped=step.place not in places) for step in derivation.steps]
    return sum(_is_settled(ruling.result.verdict) for ruling in rulings if ruling.step.place in places)


def _waiting(judgement: Judgement) -> dict[tuple[Symbol, ...], set[Place]]:
    """The guessed symbols of the steps that no unknown words hold back, with the steps that wait on each set."""
    sets: dict[Place, tuple[Symbol, ...]] = {}
    for ruling in judgement.rulings:
        if ruling.claim and not (ruling.in_context or ruling.step.unclear or _is_settled(ruling.result.verdict)):
            symbols = without_their_sizes(symbols_of(ruling.claim.variables, judgement.derivation.symbols))
            sets[ruling.step.place] = tuple(symbol for symbol in symbols if is_guess(symbol) and not symbol.doubt)
    largest = [one for one in sets.values() if one and not any(set(one) < set(other) for other in sets.values())]
    waiting = {one: {place for place, own in sets.items() if own and set(own) <= set(one)} for one in largest}
    return {one: places for one, places in waiting.items() if len(places) >= _MANY}


def _declarations(symbols: Sequence[Symbol], document: Document) -> str:
    """A size that was made up gets a letter that the document's formulas do not use."""
    formulas = " ".join(piece.text.value for piece in document.pieces if isinstance(piece, Formula))
    words = re.sub(r"\\[A-Za-z]+", " ", formulas)
    spare = (letter for letter in _SIZES if letter not in words)
    made_up = [size for symbol in symbols for size in _sizes(symbol) if "_" in size.name]
    letters = {size: var(next(spare, "N"), size.type) for size in dict.fromkeys(made_up)}
    return " ".join(wording.declaration(replace(one, domain=substitute(one.domain, letters))) for one in symbols)


def _sizes(symbol: Symbol) -> Iterable[Term]:
    return (size for size in symbol.domain.args if size.op == "var") if symbol.domain.op == "matrices" else ()


def _is_settled(verdict: str) -> bool:
    return verdict == "proved" or verdict in MISTAKES


def _unread(judgement: Judgement) -> int:
    return sum(bool(step.problem) for step in judgement.derivation.steps)
