"""A document's pieces as sentences of words, statements and arrows, with chains put together across spans."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from ..document import Boundary, Formula, Heading, Piece, Place, Prose, Text
from ..formula import Link, Mark, Node, Part, Quantifier, Statement, Words, join, names, spelled, split, subjects, whole
from ..formula.parse.brackets import is_relation, is_sign
from ..formula.patterns import ORDERS, is_subject, subject_side

ROW = "↵"  # a word that stands between the rows of a display, and between displays
_TOKEN = re.compile(
    r"\([^()]{1,200}\)|(?:[^\W\d_]\.){1,5}[^\W\d_]\b\.?|(?i:eqn?|ineq|cf|resp|thm|def|fig|sec|etc|vs)\.|\d+(?:\.\d+)+"
    r"|\\[A-Za-z]+|\w+(?:(?:['’\-–]|--)\w+)*|[^\s\-–—'’‘\"“”„«»`*_~{}\[\]]"
)
_RESPELLED = str.maketrans("’–@#⇒↵", "'-¤¤⟹¤")
_BETWEEN_LINKS = frozenset((",", ".", ROW))


@dataclass(frozen=True)
class Word:
    text: str  # in lower case; words in brackets, with no formula among them, are one word
    origin: Text = field(repr=False)
    start: int = 0
    end: int = 0

    @property
    def written(self) -> str:
        return self.origin.value[self.start : self.end] or self.text

    @property
    def place(self) -> Place:
        return self.origin.place(self.start, self.end)

    @property
    def is_aside(self) -> bool:
        return self.text.startswith("(") and len(self.text) > 1


@dataclass(eq=False)
class Math:
    statement: Statement
    display: bool
    heard: int = 0  # how many of its links stood in an earlier sentence
    doubt: str = ""  # why the words around it do not plainly assert it
    chained: bool = False  # it was written as a chain, though its end links may have been left out

    @property
    def node(self) -> Node:
        return self.statement.node

    @property
    def links(self) -> Sequence[Link]:
        return self.statement.links[self.heard :]


Atom = Word | Math | Mark  # the only marks left are arrows


@dataclass(eq=False)
class Sentence:
    atoms: list[Atom] = field(default_factory=list)
    opens_paragraph: bool = False
    broken: list[Formula] = field(default_factory=list)  # formulas that could not even be cut into parts

    @property
    def maths(self) -> list[Math]:
        return [atom for atom in self.atoms if isinstance(atom, Math)]

    @property
    def outline(self) -> str:
        """Its words in lower case, with `@` for each formula."""
        return " ".join(text_of(atom) for atom in self.atoms)

    @property
    def place(self) -> Place:
        """Of its first word or formula."""
        if not self.atoms:
            return self.broken[0].text.place()
        first = self.atoms[0]
        return first.place if isinstance(first, Word) else (first.node if isinstance(first, Math) else first).span.place

    @property
    def prose(self) -> str:
        return " ".join(atom.written for atom in self.atoms if isinstance(atom, Word) and atom.text != ROW)


Passage = Sentence | Heading | Boundary


def text_of(atom: Atom) -> str:
    return atom.text if isinstance(atom, Word) else "@" if isinstance(atom, Math) else "⇒"


def words_in(text: Text) -> list[Word]:
    """Signs count as words, so that none is passed over. Those that stand for formulas in an outline are masked."""
    return [
        Word(found[0].lower().replace("--", "-").translate(_RESPELLED), text, *found.span())
        for found in _TOKEN.finditer(text.value)
    ]


def passages(pieces: Iterable[Piece]) -> list[Passage]:
    builder = _Builder()
    for piece in pieces:
        builder.add(piece)
    builder.finish()
    return builder.passages


class _Builder:
    def __init__(self) -> None:
        self.passages: list[Passage] = []
        self.sentence = Sentence(opens_paragraph=True)
        self.after_break = False  # a blank line, which a sentence around a display outlasts
        self.after_display = False
        self.last: Math | None = None  # what a span that starts with a relation would continue
        self.last_display: Math | None = None
        self.words_since = 0
        self.outside_brackets: list[tuple[Math | None, int]] = []

    def add(self, piece: Piece) -> None:
        if isinstance(piece, Prose):
            self._prose(piece.text)
        elif isinstance(piece, Formula):
            self._formula(piece)
        elif isinstance(piece, Boundary) and piece.kind == "paragraph":
            self.after_break = True
        else:
            self.finish()
            self.passages.append(piece)
            self.sentence.opens_paragraph = True
            if isinstance(piece, Heading) or piece.kind == "item" or piece.name not in ("center", "quote"):
                self.last = self.last_display = None

    def finish(self) -> None:
        for math in self.sentence.maths:
            math.chained = len(math.statement.links) > 1
            sides = math.node.args[::2] if math.node.kind == "chain" else (math.node,)
            math.statement = _trimmed(
                math.statement, math.statement.continues or _is_a_side(sides[0]), _is_a_side(sides[-1])
            )
        if self.sentence.atoms or self.sentence.broken:
            self.passages.append(self.sentence)
            self.sentence = Sentence()
        self.outside_brackets.clear()

    def _new_paragraph(self) -> None:
        self.finish()
        self.sentence.opens_paragraph = True

    def _prose(self, text: Text, *, in_formula: bool = False) -> None:
        for word in words_in(text):
            if not in_formula:
                self._break_before(word, text.value[max(word.start - 2, 0) : word.start])
            self._word(word)
            self.after_display = self.after_break = False

    def _break_before(self, word: Word, gap: str) -> None:
        atoms = self.sentence.atoms
        capital = word.written[0].isupper()
        if self.after_break and (not atoms or not word.written[0].islower() or word.is_aside):
            self._new_paragraph()
        elif capital and atoms:
            before = text_of(atoms[-1])
            abbreviated = before in ("i.i.d.", "a.s.", "etc.") and word.text in ("then", "let", "we", "so", "show")
            if self.after_display or abbreviated or (before == "@" and "\n" in gap):
                self.finish()

    def _word(self, word: Word) -> None:
        if word.text in ("∎", "□", "■"):
            self.finish()
        atoms = self.sentence.atoms
        if atoms and isinstance(atoms[-1], Math) and word.text.isalpha():
            self._end_in_words(atoms[-1], word)
        if word.text not in (".", "!") and (self.sentence.atoms or word.text not in (",", ")", ROW)):
            self.sentence.atoms.append(word)
        if word.text == "(":
            self.outside_brackets.append((self.last, self.words_since))
        elif word.text == ")" and self.outside_brackets:
            self.last, self.words_since = self.outside_brackets.pop()
        elif word.text not in _BETWEEN_LINKS and not word.is_aside:
            self.words_since += 1
        if word.text in (".", "!", "?", "∎", "□", "■") or (len(atoms) == 1 and word.text.endswith((".)", "!)", "?)"))):
            self.finish()

    def _end_in_words(self, math: Math, word: Word) -> None:
        """`$H =$ rectangles` says that H is rectangles."""
        statement = math.statement
        if len(statement.links) == 1 and is_sign(statement.tokens[-1], "=", ":="):
            math.statement = replace(statement, node=statement.node.args[0], links=())
            self.sentence.atoms.append(replace(word, text="is", end=word.start))
        elif len(statement.links) > 1 and is_relation(statement.tokens[-1]):
            math.statement = _trimmed(statement, False, True)

    def _formula(self, formula: Formula) -> None:
        atoms = self.sentence.atoms
        parts = [] if formula.problem else split(formula.text)
        parts = [part for at, part in enumerate(parts) if not (at and _is_comma(part) and _is_comma(parts[at - 1]))]
        if formula.problem:
            self.sentence.broken.append(formula)
            self.last = self.last_display = None
        if self.after_break and not atoms:
            self.sentence.opens_paragraph = True
        if atoms and isinstance(atoms[-1], Math):
            apart = formula.display or self.after_display or self.after_break
            apart = apart or formula.text.place().line > atoms[-1].node.span.place.end_line
            self._say(ROW if apart else ",", formula.text)
        for at, part in enumerate(parts):
            if isinstance(part, Statement):
                self._statement(part, formula.display, first=not any(isinstance(p, Statement) for p in parts[:at]))
            elif isinstance(part, Words):
                self._prose(part.text, in_formula=True)
            elif isinstance(part, Quantifier) and at and _is_last_side(parts[at - 1 :]):
                side = [one for one in parts[at:] if not (isinstance(one, Mark) and one.kind == "stop")]
                self.sentence.atoms.append(Math(Statement(whole(side), (), part.tokens), formula.display))
                self._say("." * (len(side) < len(parts) - at), formula.text)
                self.last = self.last_display = None
                break
            elif isinstance(part, Quantifier):
                self._quantifier(part, formula, leads=at + 1 < len(parts) and not isinstance(parts[at + 1], Mark))
            elif formula.display and part.kind == "comma" and at and _is_trailing_range(parts[at - 1], parts[at + 1 :]):
                self._say("for", formula.text)
            elif part.kind in ("implies", "implied", "iff"):
                self._arrow(part)
            else:
                self._say({"row": ROW, "comma": ",", "stop": ".", "colon": ":"}[part.kind], formula.text)
        self.after_display, self.after_break = formula.display, False

    def _say(self, words: str, origin: Text) -> None:
        for word in words.split():
            self._word(Word(word, origin))

    def _quantifier(self, quantifier: Quantifier, formula: Formula, *, leads: bool) -> None:
        atoms = self.sentence.atoms
        trails = bool(atoms) and text_of(atoms[-1]) == "@" and not leads
        universal = quantifier.kind == r"\forall"
        since, last = self.words_since, self.last
        self._say("for all" if universal else "for some" if trails else "there exists", formula.text)
        self.sentence.atoms.append(Math(Statement(quantifier.pattern, (), quantifier.tokens), display=False))
        if leads:
            self._say("," if universal else "such that", formula.text)
        else:
            self.words_since, self.last = since, last

    def _arrow(self, arrow: Mark) -> None:
        self.sentence.atoms.append(arrow)
        self.words_since += 1

    def _statement(self, statement: Statement, display: bool, *, first: bool) -> None:
        atoms, last = self.sentence.atoms, self.last
        adjacent = last is not None and not self.words_since
        if last and adjacent and (statement.continues or (first and _is_unfinished(last.statement))):
            last = self._before_reason(last)
            if display and self.after_break and last.statement.links and not last.display:
                last.doubt = "it is not plain which formula it continues"
            last.statement = join(last.statement, statement)
            while atoms and text_of(atoms[-1]) in (ROW, ","):
                atoms.pop()
            self.last = last
            return
        math = Math(statement, display)
        if statement.continues and display and (earlier := self.last_display) and earlier.statement.links:
            math = Math(join(earlier.statement, statement), True, len(earlier.statement.links))
            math.doubt = "" if earlier is last else "it is not plain which formula it continues"
        atoms.append(math)
        self.last, self.words_since = math, 0
        self.last_display = math if display else self.last_display

    def _before_reason(self, last: Math) -> Math:
        """In `$a = b$ since $x > 0$ $= c$`, the chain is that of `a`."""
        tail = [atom for atom in self.sentence.atoms[-6:] if text_of(atom) not in _BETWEEN_LINKS][-3:]
        if len(tail) == 3 and tail[2] is last and text_of(tail[1]) in ("since", "because", "as", "by", "using"):
            return tail[0] if isinstance(tail[0], Math) and tail[0].links else last
        return last


def _is_a_side(node: Node) -> bool:
    return re.sub(r"\\[a-z]+|\W", "", spelled(node)) in ("LHS", "RHS")


def _trimmed(statement: Statement, first: bool, last: bool) -> Statement:
    """Without the end links whose outer side is given in words: LHS `= a = b =` RHS."""
    if not (first or last):
        return statement
    links = statement.links[first : len(statement.links) - last]
    if not links or statement.node.kind != "chain":
        return replace(statement, links=())
    args = statement.node.args[2 * first : len(statement.node.args) - 2 * last]
    return replace(
        statement, node=replace(statement.node, args=args), links=links, continues=statement.continues and not first
    )


def _is_comma(part: Part) -> bool:
    return isinstance(part, Mark) and part.kind == "comma"


def _is_trailing_range(before: Part, after: Sequence[Part]) -> bool:
    """`f(u) \\le 1, \\qquad 0 \\le u \\le 1`."""
    last, *rest = after or [before]
    if not (isinstance(before, Statement) and isinstance(last, Statement)) or last is before:
        return False
    if any(not isinstance(one, Mark) or one.kind not in ("stop", "comma") for one in rest) or last.node.kind != "chain":
        return False
    node, letters = last.node, subjects(last.node)
    ranged = node.args[1].text in (*ORDERS, r"\in") or node.args[2].kind == "list"
    simple = ranged and subject_side(node) is not None and all(part.kind != "sub" for part in node.walk())
    sides = before.node.args[::2] if before.links else ()
    own = {name for side in sides if not (side is sides[0] and is_subject(side)) for name in names(side)}
    compound = any(not is_subject(side) and names(side) for side in sides)
    return simple and compound and bool(letters) and own.issuperset(letters) and len(names(node)) <= 2


def _is_last_side(parts: Sequence[Part]) -> bool:
    """An arrow, and then one quantified statement."""
    arrow, *rest = parts
    plain = all(not isinstance(one, Mark) or one.kind in ("comma", "colon", "stop") for one in rest)
    one_statement = sum(isinstance(one, Statement | Words) for one in rest) == 1 and not any(
        isinstance(one, Words) for one in rest
    )
    return isinstance(arrow, Mark) and arrow.kind in ("implies", "implied", "iff") and plain and one_statement


def _is_unfinished(statement: Statement) -> bool:
    end = statement.tokens[-1]
    return len(statement.tokens) > 1 and (is_relation(end) or is_sign(end, "+", "-", r"\cdot"))
