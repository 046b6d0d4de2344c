"""A sheet's problems: each one's text, points, goals and rules."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile

from ...printing import latex
from ...reader import Reader, read
from ...reader.document import Boundary, Document, Macro, Piece, Place
from ...reader.statements import Derivation, Fact, Step
from ...terms import AMBIENT, Term
from ..excerpts import document_of, only, overlap
from ..intake.labels import Label
from ..intake.marks import bare
from ..intake.wording import Original
from ..output.store import key_of
from .citation_rules import Citing, read_citing
from .directions import as_context
from .key import joined, with_answers_as_goals

PREFIX = "sheet: "  # of its paths, which must differ from those of a student who filled in a copy of it
KEY_PREFIX = f"{PREFIX}key: "


@dataclass(frozen=True)
class Goal:
    term: Term
    latex: str
    given: Sequence[Fact]  # the sheet's declarations and assumptions in force there
    is_private: bool = False  # it comes from the key
    is_answer: bool = False  # to a question: any equivalent value will do


@dataclass(frozen=True)
class Problem:
    number: str
    label: Label  # the sheet's, where `number` may be the key's
    points: float | None
    shared: Sequence[Piece]  # what the sheet says above it: to all problems, to its topic, to all parts
    own: Sequence[Piece]
    key_shared: Sequence[Piece] = ()
    key_own: Sequence[Piece] = ()
    unfit: str = ""  # why no answer to it can be called correct or flawed
    incomplete: str = ""  # why none can be called correct
    is_open: bool = False  # its assumptions do not settle the key's answer, so a counterexample shows nothing

    @property
    def as_written(self) -> list[Piece]:
        """All that students were given, with its rules and hints."""
        return [*self.shared, *self.own]

    @property
    def has_key(self) -> bool:
        return bool(self.key_shared or self.key_own)

    @cached_property
    def original(self) -> Original:
        return Original(self.as_written)

    @cached_property
    def reader(self) -> Reader:
        """For its answers, so that the problem's text is read once for a whole class."""
        return Reader()

    @cached_property
    def citing(self) -> Citing:
        return read_citing([*self.as_written, *self.key_shared, *self.key_own])

    @cached_property
    def text(self) -> Document:
        """The context of every answer. A key that states the whole problem takes the sheet's place."""
        sheet = list(as_context(bare(self.as_written)))
        if not self.has_key:
            return _context(sheet)
        key = [Boundary("paragraph", [*self.key_shared, *self.key_own][0].text.slice(0, 0)), *self._key[0]]
        alone = _context(key)
        return alone if _stands_alone(alone) else _context(joined(sheet, [*key, key[0]]))

    @cached_property
    def derivation(self) -> Derivation:
        return read(self.text)

    @cached_property
    def goals(self) -> list[Goal]:
        """All that an answer must reach: the final goal, and any intermediate result that the sheet asks for."""
        return [
            Goal(
                step.readings[0].term,
                latex(step.readings[0].term),
                [fact for fact in step.facts if fact.kind != "claimed"],
                in_key(step.place),
                any(overlap(step.place, answer.text.place()) for answer in self._key[1]),
            )
            for step in sorted(self.derivation.steps, key=lambda step: step.sentence)
            if step.role == "goal" and step.readings
        ]

    @property
    def expected(self) -> list[str]:
        """The goals and the key's answers, in LaTeX, for graders alone."""
        return [goal.latex for goal in self.goals]

    def as_it_stands(self, step: Step) -> Step:
        """A supposition that may still be in force is taken to be. It must then be discharged like any other.

        The doubts of its reading still shield the step from accusation, but do not keep it from a thorough search.
        """
        firm = {fact for fact in step.soft if fact.supposed or in_sheet(fact.place) and self._needs_its_soft_facts}
        return replace(step, soft={fact: why for fact, why in step.soft.items() if fact not in firm}, caveats=())

    @cached_property
    def _needs_its_soft_facts(self) -> bool:
        """Whether a goal is false without the hypotheses that unknown words may have lifted. Then they did not."""
        from ..assess.reasoners import fails

        goals = (step for step in self.derivation.steps if step.role == "goal" and step.readings and step.soft)
        return any(
            fails(step.readings[0].term, tuple(fact.term for fact in step.facts if fact not in step.soft), "quick")
            for step in goals
        )

    @cached_property
    def variables(self) -> frozenset[Term]:
        return frozenset([*self.derivation.symbols, AMBIENT])

    def digest(self) -> str:
        """Changes with the problem's words, formulas, points or key, and not with the rest of the sheet."""
        pieces = [*self.as_written, *self.key_shared, *self.key_own]
        return key_of(self.points, "".join("".join(piece.text.value for piece in pieces).split()))

    @cached_property
    def _key(self) -> tuple[list[Piece], Sequence[Piece]]:
        return with_answers_as_goals(list(as_context([*self.key_shared, *self.key_own])), self.own)


@dataclass(frozen=True)
class Sheet:
    """It holds nothing of the sheet's model solutions."""

    title: str
    problems: Sequence[Problem]
    titles: Mapping[Label, str]  # of the problems, and of all that have parts
    macros: Mapping[str, Macro] = field(default_factory=dict)
    files: Sequence[str] = ()  # itself, the key, and all that they include
    encoding: str | None = None  # of every file of the run that is not Unicode
    has_key: bool = False
    notes: Sequence[str] = ()  # for the instructor

    @property
    def notation(self) -> Document:
        """For `load` to take macros from."""
        return Document(PREFIX, (), {}, macros=self.macros)

    @property
    def front(self) -> list[Piece]:
        """What it says to all its problems."""
        shared = zip(*(problem.shared for problem in self.problems), strict=False)
        return list(as_context([same[0] for same in takewhile(lambda some: len(set(map(id, some))) == 1, shared)]))

    @cached_property
    def original(self) -> Original:
        stretches = {id(some): some for problem in self.problems for some in (problem.shared, problem.own)}
        return Original([piece for some in stretches.values() for piece in (*some, *_full_stop(some))])

    def digest(self) -> str:
        problems = [
            (one.number, one.label, one.digest(), one.unfit, one.incomplete, one.is_open) for one in self.problems
        ]
        formulas = [
            piece.text.value for one in self.problems for piece in (*one.as_written, *one.key_shared, *one.key_own)
        ]
        return key_of(self.encoding, problems, formulas, list(self.titles.items()), sorted(self.macros.items()))


def in_sheet(place: Place) -> bool:
    """Or in its key."""
    return place.path.startswith(PREFIX)


def in_key(place: Place) -> bool:
    return place.path.startswith(KEY_PREFIX)


def _full_stop(pieces: Sequence[Piece]) -> list[Piece]:
    return [Boundary("paragraph", piece.text.slice(0, 0)) for piece in pieces[-1:]]


def _context(pieces: Sequence[Piece]) -> Document:
    return only(document_of(PREFIX, pieces), pieces)


def _stands_alone(key: Document) -> bool:
    """Whether it has goals, declares their symbols, and assumes enough for them to be true."""
    from ...refuter import Counterexample, refute

    derivation = read(key)
    goals = [step for step in derivation.steps if step.role == "goal" and step.readings]
    used = {variable for goal in goals for variable in goal.readings[0].term.variables} - {AMBIENT}
    if not used or any(derivation.symbols[one].origin != "declared" for one in used if one in derivation.symbols):
        return False
    attempts = (refute(goal.readings[0].term, [fact.term for fact in goal.facts], effort="quick") for goal in goals)
    return not any(isinstance(attempt, Counterexample) for attempt in attempts)
