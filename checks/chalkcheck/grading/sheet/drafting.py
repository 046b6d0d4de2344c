"""A first draft of a key: the sheet's problems in Markdown, each with what a checker still needs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...errors import InputError
from ...printing import latex
from ...reader.document import Formula, Piece
from ...terms import AMBIENT, by_key
from ..excerpts import asks, by_sentence, words_of
from ..intake.labels import POINTS
from .loading import load_sheet
from .problems import Problem

_OPENING = """\
# Key

<!-- Students see nothing of this file. Comments such as this one are not read.
Under a heading, write what its comment asks for, in sentences such as these:
    Let $n$ be a positive integer and let $X$ be a random variable. Assume that $E[X] = 1$.
    Show that $E[X^2] \\ge 1$.
    Answer: $E[nX] = n$.
Where the key declares all that its goals speak of, it takes the place of the sheet's text.
A problem with nothing under its heading is graded by the sheet alone. -->
"""


@dataclass(frozen=True)
class KeyDraft:
    text: str
    problems: int
    ready: int  # how many of them lack nothing


def draft_key(path: Path, encoding: str | None = None) -> KeyDraft:
    problems = load_sheet(path, encoding).problems
    needs = [list(_needs(problem)) for problem in problems]
    entries = [_entry(problem, lacking) for problem, lacking in zip(problems, needs, strict=True)]
    return KeyDraft("\n".join([_OPENING, *entries]), len(problems), needs.count([]))


def save_draft(draft: KeyDraft, path: Path) -> None:
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(draft.text)
    except FileExistsError:
        raise InputError(f"{path} is there already; choose another name with --out") from None
    except OSError as error:
        raise InputError(f"{path}: {(error.strerror or 'cannot be written').lower()}") from error


def _entry(problem: Problem, needs: Sequence[str]) -> str:
    points = "" if problem.points is None else f" ({problem.points:g} point{'s' if problem.points != 1 else ''})"
    remarks = [f"The sheet: {_quoted(problem.own)}", *(f"Goal: ${goal}$" for goal in problem.expected)]
    remarks += [f"Missing: {need}" for need in needs] or ["Nothing is missing."]
    comment = "\n".join(remarks).replace("-->", "- ->")
    return f"## Problem {problem.number}{points}\n\n<!-- {comment} -->\n"


def _needs(problem: Problem) -> Iterator[str]:
    if problem.points is None:
        yield f'its points. Head it "Problem {problem.number} (10 points)".'
    if problem.unfit:
        yield f"a statement that can be checked, as {problem.unfit}. State the whole problem here."
    elif not problem.goals:
        wanted = _wanted(problem.own)
        example = f"${wanted} = …$" if wanted else "$…$"
        yield f'a goal. Write "Answer: {example}." or "Show that $…$.", or leave the problem to a person.'
    elif problem.incomplete:
        yield f"all its goals, as {problem.incomplete}. State here those that earn the points."
    symbols = problem.derivation.symbols
    used = by_key({one for goal in problem.goals for one in goal.term.variables} - {AMBIENT})
    if loose := [f"${latex(one)}$" for one in used if one in symbols and symbols[one].origin != "declared"]:
        yield f'what {" and ".join(loose)} may be. Write a sentence such as "Let {loose[0]} be a real number."'


def _wanted(pieces: Sequence[Piece]) -> str:
    """The formula that the last question is about, if it is no equation already."""
    questions = [sentence for sentence in by_sentence(pieces) if asks(words_of(sentence))]
    formulas = [piece.text.value for sentence in questions[-1:] for piece in sentence if isinstance(piece, Formula)]
    return " ".join(formulas[-1].split()) if formulas and "=" not in formulas[-1] else ""


def _quoted(pieces: Sequence[Piece]) -> str:
    text = "".join(f"${one.text.value}$" if isinstance(one, Formula) else one.text.value or " " for one in pieces)
    return " ".join(re.sub(rf"[(\[]{POINTS.pattern}[)\]]", "", text).split())
