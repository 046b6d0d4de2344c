"""`check --context SHEET`: a student's own file, cut into answers just as `grade` would cut it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..reader.document import Document, Heading, Piece
from .assess.letters import in_the_sheets_letters
from .excerpts import document_of, only, saying
from .intake.finding import Passage, find_answers
from .intake.marks import bare
from .sheet.loading import is_a_sheet, sheet_of
from .sheet.solutions import without_solutions


def with_context(document: Document, context: Document) -> tuple[Document, Document]:
    """The two as the reader should take them. A context's model solutions are never read.

    If it is a problem sheet, each answer and its problem get the same plain heading, by which the reader joins them.
    """
    if not is_a_sheet(context):
        return document, without_solutions(context)
    sheet = sheet_of(context)
    found = find_answers(sheet, [document])
    own: list[Piece] = []
    theirs: list[Piece] = []
    answers = [(problem, one) for problem in sheet.problems for one in found.answers[problem.number] if one.pieces]
    taken = {origin for _, one in answers for origin in _origins(one.pieces)}
    loose = [
        (None, replace(one, pieces=[piece for piece in one.pieces if _origins([piece]) - taken]))
        for one in found.unplaced
    ]
    order = {key: at for at, key in enumerate(document.sources)}
    passages = sorted((pair for pair in (*answers, *loose) if pair[1].pieces), key=lambda pair: _start(pair[1], order))
    for number, (problem, passage) in enumerate(passages, 1):
        heading = Heading(saying(f"Problem {number}", passage.pieces[0]).text, 1)
        pieces = bare((problem or sheet).original.removed_from(passage.pieces))
        pieces = problem and in_the_sheets_letters(pieces, problem) or pieces
        own += [heading, *only(document, pieces).pieces]
        given = [piece for one in passage.context(problem) for piece in one.pieces] if problem else sheet.front
        theirs += [heading, *only(document, given).pieces]
    return replace(document, pieces=tuple(own)), document_of(context.path, theirs)


def _origins(pieces: Sequence[Piece]) -> set[tuple[str, int, tuple[int, int]]]:
    return {(piece.text.source.path, piece.text.source.cell, piece.text.span()) for piece in pieces}


def _start(passage: Passage, order: Mapping[tuple[str, int], int]) -> tuple[int, int]:
    text = passage.pieces[0].text
    return order.get((text.source.path, text.source.cell), 0), text.span()[0]
