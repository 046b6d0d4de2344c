"""Which text answers which problem: by its label, and where labels fail, by its content."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate

from ...reader.document import Boundary, Document, Formula, Heading, Piece
from ..excerpts import RELATION, only, renamed
from ..output.store import key_of
from ..sheet.problems import Problem, Sheet
from .headings import Headings, Section, split_answers
from .labels import Label, known_as, label_of_file
from .likeness import LIKE, UNLIKE, Likeness
from .marks import bare
from .parts import parts_of_answer
from .wording import formula_runs, tokens

_FEWEST_WORDS = 40  # of a passage without formulas, for it to be a possible answer


@dataclass(frozen=True, eq=False)
class Passage:
    document: Document
    pieces: Sequence[Piece]
    above: Sequence[Piece] = ()  # what the student wrote above it for several answers, such as notation
    stem: Sequence[Piece] = ()  # and for all the parts of its problem
    guessed: bool = False  # nothing but its position says which problem it answers
    under: Label | None = None  # the label that it stands under, if the sheet has that
    foreign: bool = False  # it stands under a label that the sheet does not have

    @property
    def name(self) -> str:
        """The same in every run."""
        return key_of(self.file, [piece.text.value for piece in self.pieces])[:12]

    @property
    def file(self) -> str:
        return next((piece.text.source.path for piece in self.pieces if piece.text.value), self.document.path)

    def context(self, problem: Problem) -> list[Document]:
        """What is read before it. The student's notation for the whole file cannot undo what the problem says."""
        top, stem = (
            [renamed(only(self.document, some), lambda name: f"top of {name}")]
            if any(isinstance(one, Formula) for one in some)
            else []
            for some in (self.above, self.stem)
        )
        return [*top, problem.text, *stem]


@dataclass
class Found:
    answers: dict[str, list[Passage]] = field(default_factory=lambda: defaultdict(list))  # by problem
    unplaced: list[Passage] = field(default_factory=list)
    hosts: dict[str, str] = field(default_factory=dict)  # of a problem with no answer: whose answer seems to hold it


def find_answers(sheet: Sheet, documents: Sequence[Document], placed: Mapping[str, str] | None = None) -> Found:
    """`placed` gives the problems that a person chose for passages, by their names."""
    finder = _Finder(sheet)
    for document in documents:
        finder.take(document)
    finder.overrule_labels()
    finder.place_by_content()
    found = finder.found
    for passage in found.unplaced:
        if number := (placed or {}).get(passage.name):
            found.answers[number] = [_joined([*found.answers[number], passage])]
    finder.find_hosts()
    return found


def may_answer(passage: Passage, problem: Problem, sheet: Sheet) -> bool:
    """Whether text that was placed nowhere could be the answer to this problem."""
    own = sheet.original.removed_from(passage.pieces)
    formulas = [piece.text.value for piece in own if isinstance(piece, Formula)]
    if passage.under is not None:
        is_within = passage.under == problem.label or passage.under.holds(problem.label)
        return is_within and (
            bool(formulas) and not passage.guessed or _has_a_relation(own) or _words_in(own) > _FEWEST_WORDS // 4
        )
    if not any(map(RELATION.search, formulas)) and not any("boxed" in formula for formula in formulas):
        return not passage.foreign and _words_in(own) > _FEWEST_WORDS
    asked = _letters([*problem.own, *problem.key_own])
    return not passage.foreign or 2 * len(asked & _letters(own)) >= len(asked)


class _Finder:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.found, self.likeness = sheet, Found(), Likeness(sheet.problems)
        self.problems = {problem.label: problem for problem in sheet.problems}
        self.wholes = [label for label in sheet.titles if not any(other.holds(label) for other in sheet.titles)]

    def take(self, document: Document) -> None:
        own = label_of_file(document.path)
        named = self.wholes[0] if len(self.wholes) == 1 else own and known_as(own, self.sheet.titles)
        outline, *rivals = split_answers(document.pieces, self.sheet.titles, lists=named is None)
        rival = max(rivals, key=self._fit, default=outline)
        if self._fit(rival) > max(self._fit(outline), 1):
            outline = rival
        if named and not any(named == label or named.holds(label) for label in outline.sections):
            outline = Headings([], {named: Section("", outline.front), **outline.sections}, outline.others)
        above = self._own(outline.front) if outline.sections else []
        self.found.unplaced.append(Passage(document, outline.front))
        self.found.unplaced += [Passage(document, one.pieces, above, foreign=one.foreign) for one in outline.others]
        stems: dict[Label, list[Piece]] = {}
        for label, section in outline.sections.items():
            shared = [text for other, text in stems.items() if other.holds(label)]
            passage = Passage(
                document, section.pieces, [*above, *self._own(section.topic)], shared[-1] if shared else ()
            )
            is_divided = any(label.holds(other) for other in outline.sections)
            guessed = section.guessed and not self._fit_of(label, section)
            stems[label] = self._take(label, replace(passage, guessed=guessed, under=label), is_divided)

    def _fit(self, outline: Headings) -> int:
        """How many problems have their words or formulas under their own label, as in a copy of the sheet."""
        return sum(self._fit_of(label, section) for label, section in outline.sections.items())

    def _fit_of(self, label: Label, section: Section) -> int:
        scores = self.likeness.scores(section.pieces)
        return sum(scores[one.number] >= LIKE for own, one in self.problems.items() if label == own or label.holds(own))

    def _take(self, label: Label, passage: Passage, is_divided: bool = False) -> list[Piece]:
        """Returns what its parts share."""
        if label in self.problems:
            self.found.answers[self.problems[label].number].append(passage)
            return []
        inner = {one.path[-1]: one for one in self.sheet.titles if label.holds(one) and one.path[:-1] == label.path}
        stem, parts = parts_of_answer(passage.pieces, label, inner, self._own) or (list(passage.pieces), {})
        shared = [*passage.stem, *self._own(stem)]
        if parts or is_divided:
            self.found.unplaced.append(replace(passage, pieces=stem, guessed=True))
        else:
            self._by_paragraph(passage, [one for one in self.sheet.problems if label.holds(one.label)])
        for part, section in parts.items():
            own = replace(passage, pieces=section.pieces, stem=shared, guessed=passage.guessed or section.guessed)
            if section.is_for_all:
                self.found.unplaced.append(replace(own, pieces=self._own(own.pieces), guessed=True))
                own = replace(own, guessed=True)
            if part.place in inner:
                self._take(inner[part.place], replace(own, under=inner[part.place]))
            else:
                self.found.unplaced.append(own)
        return shared

    def _own(self, pieces: Sequence[Piece]) -> list[Piece]:
        return bare(self.sheet.original.removed_from(pieces))

    def overrule_labels(self) -> None:
        """A passage that is plainly about another problem than its label says, as in another year's numbering."""
        answers = self.found.answers
        strays = {
            passage: (number, self.likeness.best(passage.pieces))
            for number, passages in answers.items()
            for passage in passages
            if self.likeness.scores(passage.pieces)[number] < UNLIKE
        }
        misnumbered = set()
        for passage, (number, other) in strays.items():
            if other is None or self._is_met(other.number):
                continue
            # The parts of one problem resemble each other, so they only change places if both are out of place.
            is_sibling = passage.under is not None and passage.under.path[:-1] == other.label.path[:-1] != ()
            if not is_sibling or all(one not in strays or strays[one][1] for one in answers[other.number]):
                answers[number].remove(passage)
                self.found.unplaced.append(passage)
                misnumbered.add(passage.document.path)
        for number, passages in answers.items():
            answers[number] = [
                replace(one, guessed=True) if one in strays and one.document.path in misnumbered else one
                for one in passages
            ]

    def place_by_content(self) -> None:
        answers, waiting = self.found.answers, self.found.unplaced
        self.found.unplaced = []
        for passage in waiting:
            open_ = [one for one in self.sheet.problems if not self._is_met(one.number)]
            scores = self.likeness.scores(self._own(passage.pieces))
            is_about_several = sum(scores[one.number] >= LIKE for one in open_) > 1
            problem = self.likeness.best(passage.pieces)
            is_stem = passage.guessed and passage.under is not None and passage.under not in self.problems
            if is_about_several and not problem or passage.under is None and not passage.foreign:
                self._by_paragraph(passage, [one for one in open_ if not answers[one.number]])
            elif problem in open_ and problem and not is_stem and _has_a_relation(self._own(passage.pieces)):
                self.found.unplaced += answers[problem.number]
                answers[problem.number] = [replace(passage, guessed=False)]
                self.found.unplaced += [passage] if passage.under in self.problems else []
            else:
                self.found.unplaced.append(passage)

    def _is_met(self, number: str) -> bool:
        return any(self.likeness.scores(one.pieces)[number] >= UNLIKE for one in self.found.answers[number])

    def _by_paragraph(self, passage: Passage, problems: Sequence[Problem]) -> None:
        """Each block that is plainly about one of the problems takes the neighbours that are most like it."""
        blocks = list(_blocks(passage.pieces))
        best = {at: one for at, block in enumerate(blocks) if (one := self.likeness.best(block)) in problems and one}
        if not best or not _has_a_relation(self._own(passage.pieces)):
            self.found.unplaced.append(passage)
            return
        anchors = list(best)
        edges = [
            0,
            *(_edge(blocks, first, second) for first, second in zip(anchors, anchors[1:], strict=False)),
            len(blocks),
        ]
        texts: dict[str, list[Piece]] = defaultdict(list)
        for anchor, start, end in zip(anchors, edges, edges[1:], strict=False):
            texts[best[anchor].number] += [piece for block in blocks[start:end] for piece in block]
        for number, pieces in texts.items():
            # A block that only resembles its neighbour may be the start of another answer.
            is_sure = len(texts) == 1 and len(blocks) == len(anchors) or _are_headed(blocks)
            self.found.answers[number].append(replace(passage, pieces=pieces, guessed=not is_sure))
        if len(anchors) < len(blocks):
            unsure = [piece for at, block in enumerate(blocks) if at not in best for piece in block]
            self.found.unplaced.append(replace(passage, pieces=unsure, foreign=passage.under is None))

    def find_hosts(self) -> None:
        answers = self.found.answers
        for host, pieces in [(host, self._own(one.pieces)) for host, some in answers.items() for one in some]:
            for number, score in self.likeness.scores(pieces).items():
                if score >= LIKE and number != host and self.likeness.sets_apart(pieces, number, host):
                    self.found.hosts.setdefault(number, host)


def _blocks(pieces: Sequence[Piece]) -> Iterator[list[Piece]]:
    """Sections where there are several, and else paragraphs."""
    levels = sorted(piece.level for piece in pieces if isinstance(piece, Heading))
    level = next((one for one in levels if levels.count(one) > 1), 0)
    block: list[Piece] = []
    for piece in pieces:
        is_edge = (
            isinstance(piece, Heading) and piece.level <= level if level else isinstance(piece, Boundary | Heading)
        )
        if is_edge and any(isinstance(one, Formula) for one in block):
            yield block
            block = []
        block.append(piece)
    if block:
        yield block


def _are_headed(blocks: Sequence[Sequence[Piece]]) -> bool:
    return all(any(isinstance(piece, Heading) for piece in block) for block in blocks)


def _edge(blocks: Sequence[Sequence[Piece]], first: int, second: int) -> int:
    """Where, between two blocks, the one answer ends and the other starts."""

    def pull(block: Sequence[Piece], anchor: int) -> float:
        return len(formula_runs(block) & formula_runs(blocks[anchor])) + len(_letters(block) & _letters(blocks[anchor]))

    leads = [0.0, *accumulate(pull(block, first) - pull(block, second) for block in blocks[first + 1 : second])]
    return first + 1 + max(range(len(leads)), key=lambda count: (leads[count], count))


def _joined(passages: Sequence[Passage]) -> Passage:
    whole = Section()
    for passage in passages:
        whole.extend(passage.pieces)
    sources = {key: source for passage in passages for key, source in passage.document.sources.items()}
    return Passage(replace(passages[0].document, sources=sources), whole.pieces, passages[0].above, passages[0].stem)


def _letters(pieces: Sequence[Piece]) -> set[str]:
    found = (token for piece in pieces if isinstance(piece, Formula) for token in tokens(piece.text.value))
    return {token for token in found if token.isalpha()}


def _has_a_relation(pieces: Sequence[Piece]) -> bool:
    return any(isinstance(piece, Formula) and RELATION.search(piece.text.value) for piece in pieces)


def _words_in(pieces: Sequence[Piece]) -> int:
    return sum(len(piece.text.value.split()) for piece in pieces)
