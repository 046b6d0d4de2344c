"""Formulas that are no steps, and yet say something of an answer."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ...reader import read
from ...reader.document import Formula, Piece
from ...terms import Term
from ..excerpts import document_of, saying
from ..sheet.problems import Problem
from .leaps import is_absurd, negation
from .reasoners import Claim

_OTHERWISE = re.compile(r"\b(?:otherwise|else|if not)\b[\w\s,]*$", re.IGNORECASE)


def term_of(formula: str, near: Piece, problem: Problem) -> Term | None:
    """What the formula would say as a step of an answer."""
    pieces: list[Piece] = [saying("Then ", near), Formula(saying(formula, near).text, False), saying(".", near)]
    steps = read(document_of(near.text.source.path, pieces), [problem.text]).steps
    own = [step for step in steps if step.place.path == near.text.source.path and step.readings]
    return own[0].readings[0].term if own else None


def denied_absurdities(pieces: Sequence[Piece], problem: Problem, given: Sequence[Term]) -> Iterator[Claim]:
    """To give the reason "otherwise x² < 0" is to use that x² ≥ 0."""
    for before, piece in pairwise(pieces):
        if isinstance(piece, Formula) and _OTHERWISE.search(before.text.value):
            term = term_of(piece.text.value, piece, problem)
            if term is not None and is_absurd(term, given):
                yield Claim(negation(term))
