"""The problem sheet: each problem's text, points and rules, and whether the sheet is fit to grade by."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from ...errors import InputError
from ...printing import latex
from ...reader.document import Document, Heading, Piece, Place
from ...reader.source import load
from ...reader.statements import Derivation, Fact
from ...terms import AMBIENT, Term
from ..excerpts import only, renamed, where
from ..intake.headings import Section, split
from ..output.store import key_of
from .citation_rules import Citing, read_citing
from .directions import as_context

_PREFIX = "sheet: "  # of its paths, which must differ from those of a student who filled in a copy of it


@dataclass(frozen=True)
class Goal:
    term: Term
    latex: str
    given: Sequence[Fact]  # the sheet's declarations and assumptions in force there


@dataclass(frozen=True)
class Problem:
    number: str
    points: float | None
    text: Document  # with all that the sheet says before its first problem
    citing: Citing
    as_written: Sequence[Piece]  # with its rules and hints

    @cached_property
    def derivation(self) -> Derivation:
        from ...reader import read

        return read(self.text)

    @cached_property
    def goals(self) -> list[Goal]:
        """All that an answer must reach: the final goal, and any intermediate result that the sheet asks for."""
        return [
            Goal(
                step.readings[0].term,
                latex(step.readings[0].term),
                [fact for fact in step.facts if fact.kind != "claimed"],
            )
            for step in sorted(self.derivation.steps, key=lambda step: step.sentence)
            if step.role == "goal" and step.readings
        ]

    def digest(self) -> str:
        """Changes with the problem's words, formulas or points, and not with the rest of the sheet."""
        return key_of(self.points, "".join("".join(piece.text.value for piece in self.as_written).split()))

    @cached_property
    def variables(self) -> frozenset[Term]:
        return frozenset([*self.derivation.symbols, AMBIENT])


@dataclass(frozen=True)
class Sheet:
    path: Path
    title: str
    problems: Sequence[Problem]
    files: Sequence[Path]  # itself, and all that it includes
    document: Document
    encoding: str | None = None  # of every file of the run that is not Unicode

    def digest(self) -> str:
        return key_of(self.path.suffix, self.encoding, [source.text for source in self.document.sources.values()])


def in_sheet(place: Place) -> bool:
    return place.path.startswith(_PREFIX)


def load_sheet(path: Path, encoding: str | None = None) -> Sheet:
    loaded = load(path, encoding=encoding)
    document = renamed(loaded, lambda name: _PREFIX + name.replace(f"{path.parent}/", "", len(path.parts) > 1))
    front, sections = split(document)
    title = next((piece.text.value.strip() for piece in front if isinstance(piece, Heading)), path.stem)
    if not sections:
        front, sections = [], {"1": Section(title, front)}
    problems = []
    for number, section in sections.items():
        if any(_stem(other) == number for other in sections):
            continue
        stem = sections.get(_stem(number), Section())
        pieces: list[Piece] = [*front, *stem.pieces, *section.pieces]
        text = only(document, list(as_context(pieces)))
        problems.append(Problem(number, section.points, text, read_citing(pieces), pieces))
    files = list(dict.fromkeys(Path(source.path) for source in loaded.sources.values()))
    return Sheet(path, title, problems, files, document, encoding)


def check_sheet(sheet: Sheet) -> list[str]:
    """Warnings about the sheet. Raises `InputError` at a fault that would make grades wrong."""
    warnings = [warning.removeprefix(_PREFIX) for warning in sheet.document.warnings]
    warnings += [f"The sheet, {where(gap.text.place())}: {gap.problem}." for gap in sheet.document.gaps]
    for problem in sheet.problems:
        warnings += _check_problem(problem)
    return warnings


def _check_problem(problem: Problem) -> Iterator[str]:
    from ...judge import judge

    def stop(place: Place, fault: str) -> InputError:
        return InputError(f"{place.path.removeprefix(_PREFIX)}, {where(place)}: problem {problem.number}: {fault}")

    # The checker never accuses a goal, but whoever sets one does assert it.
    steps = problem.derivation.steps
    asserted = [replace(step, role="claim") if step.role == "goal" else step for step in steps]
    judgement = judge(replace(problem.derivation, steps=asserted))
    if clash := judgement.contradictory:
        lines = ", ".join(dict.fromkeys(where(fact.place) for fact in clash))
        raise stop(clash[-1].place, f"the assumptions contradict each other ({lines})")
    for step, ruling in zip(steps, judgement.rulings, strict=True):
        result = ruling.result
        if result.verdict == "unread":
            raise stop(step.place, f"a formula was not read. {result.message}")
        if result.verdict == "ill-formed":
            raise stop(step.place, f"a formula is ill-formed. {result.message}")
        if result.verdict == "refuted":
            raise stop(step.place, f"{'the goal' if step.role == 'goal' else 'a statement'} is false. {result.message}")
        if (result.verdict == "conditional" or result.counterexample) and step.role == "goal":
            yield f"Problem {problem.number}: the goal may need what the sheet does not say. {result.message}"
    if not problem.goals:
        yield f'Problem {problem.number} has no "Show that" with a formula, so no answer to it can be marked correct.'
    doubts = (f"“{gap.words}” was not understood" for gap in problem.derivation.gaps if gap.variables)
    for doubt in dict.fromkeys(filter(None, doubts)):
        yield f"Problem {problem.number}: {doubt}, so a false step may go to review instead of being marked flawed."
    if problem.points is None:
        yield f'Problem {problem.number} states no points; head it as "Problem {problem.number} (10 points)".'


def _stem(number: str) -> str:
    """The problem that this one is a part of, and shares its set-up with: 2 for 2b and for 2.1."""
    return number[:-1] if number[-1].isalpha() else number.rpartition(".")[0]
