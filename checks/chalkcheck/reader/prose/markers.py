"""Words that shape a text rather than say something: "Theorem 2.", "Proof.", "Case 1:", "a contradiction"."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from ..document import Boundary, Heading, Text
from .sentences import Math, Passage, Sentence, Word

Kind = Literal[
    "section", "problem", "statement", "proof", "qed", "case", "base", "induction", "item", "bullet", "aside", "end",
    "frame",  # an environment of an unknown name, which may say how its text is meant
]  # fmt: skip

_STATEMENTS = "theorem|lemma|proposition|corollary|claim|fact"
_PROBLEMS = "problem|exercise|question|task|problema|aufgabe|exercice|ejercicio"
_NUMBER = r"(?: (?P<number>\d+(?:\.\d+)*[a-z]?|[a-z]|[ivx]+)\b)?"
_TITLE = r"(?: (?P<title>\([^()]*\)))?"
_LEADS: tuple[tuple[Kind, re.Pattern[str]], ...] = (
    ("statement", re.compile(rf"(?P<name>{_STATEMENTS}){_NUMBER}{_TITLE}(?: :|$)")),
    (
        "proof",
        re.compile(r"(?:proof|solution|answer|beweis|demostración|preuve)(?: sketch| of [^:@]*| \([^()]*\))?(?: :|$)"),
    ),
    ("problem", re.compile(rf"(?:(?:{_PROBLEMS})\b|q(?=\d))\s?(?P<number>\d+(?:\.\d+)*[a-z]?){_TITLE}(?: :|$)")),
    ("aside", re.compile(rf"(?P<name>example|remark){_NUMBER}{_TITLE}(?: :|$)")),
    (
        "case",
        re.compile(
            r"(?:sub)?case (?:\d+[a-z]?|[a-z]|[ivx]+|one|two|three|\(\w+\))(?: [:,]|$|(?= \())|"
            r"(?:the )?case(?= @)"
        ),
    ),
    ("item", re.compile(r"(?:part )?\((?:[a-h]|i{1,3}|iv|v)\)(?: :)?|(?:part )?[a-h] \)|part [a-h](?: :|$)")),
    ("item", re.compile(r"(?:\( ⇒ \)|\([⟹⇐⟸]\)|\((?:only )?if\)|⇒)(?: :)?(?= (?:suppose|assume)\b)")),
    ("base", re.compile(r"(?:for )?(?:the )?(?:base case|base step|basis)(?: [:,]|$| is(?= @)|(?= [(@]))")),
    ("induction", re.compile(r"(?:for )?(?:the )?induct(?:ive|ion) (?:step|hypothesis|case)(?: [:,]|$)")),
    ("qed", re.compile(r"(?:[∎□■]|qed|q\.e\.d\.?|this (?:completes|concludes|finishes|ends) the proof.*)$")),
)
_NEUTRAL = re.compile(
    r"(?:sub|my)?(?:solutions?|sol|soln|answers?|ans|definition|defn|def|notation|assumption|note|tip|hint|important|"
    r"observation|derivation|result|property|homeworkproblem|parts?|questions|problems|abstract|document|frame|block|"
    r"columns?|center|flushleft|flushright|minipage|multicols|figure|table|tabular|itemize|enumerate|description|"
    r"framed|mdframed|tcolorbox|shaded|box|small|cell)"
)
_SETTING = re.compile(
    r"notation|set-?up|setting|preliminar|definitions?\b|assumptions|conventions|statement", re.IGNORECASE
)
_NUMBERED = re.compile(rf"\W*(?:(?:{_PROBLEMS}|q)\W*)?(\d+)\b", re.IGNORECASE)

_LETTERED_PROBLEM = re.compile(r"[A-Z]\.\d{1,2}\.?\s")
_TYPED_HEADING = re.compile(r"(\d{1,2}(?:\.\d{1,2}){0,2}) +[A-Z][^.\n]{2,80}(?<![:,])")

CONTRADICTION = re.compile(r"\b(?:contradicts?|contradicting|contradiction|absurd|impossible)\b")
CONTRADICTION_REACHED = re.compile(
    r"(?:^|[,;:] |(?<=@ ))(?:(?:and|but|so|hence|thus) )?(?:"
    r"(?:(?:which|this|that) (?:is|gives) |(?:we )?(?:get|have|reach|obtain|giving) )?(?:clearly )?"
    r"(?:(?:a )?contradiction(?: with| to)?|absurd|impossible)|"
    r"(?:(?:which|this|that) contradicts|contradicting)(?: (?:the|our) (?:assumption|hypothesis|fact))?(?: that)?"
    r")(?= @|$| [,;]| since| because)"
)
FOR_CONTRADICTION = re.compile(
    r"(?:, )?\b(?:(?:for|towards?|by way of|seeking|by|aiming for) (?:the sake of )?(?:a )?contradiction|"
    r"(?:to|on) the contrary)(?: ,)?"
)


@dataclass(frozen=True)
class Marker:
    kind: Kind
    level: int = 0
    name: str = ""  # of the environment, or the word that leads a statement
    title: str = ""
    number: str = ""  # of a problem
    enclosed: bool = False  # an environment, whose end is marked too


Unit = Marker | Sentence


def marked(passages: Iterable[Passage]) -> Iterator[Unit]:
    for passage in passages:
        if isinstance(passage, Heading):
            yield from _heading(passage)
        elif isinstance(passage, Boundary):
            yield from _boundary(passage)
        else:
            yield from _led(passage)


def without(sentence: Sentence, start: int, end: int) -> Sentence:
    """The sentence without the atoms that stand between these offsets of its outline."""
    kept, at = [], 0
    for atom in sentence.atoms:
        if not start <= at < end or isinstance(atom, Math):
            kept.append(atom)
        at += 1 + (len(atom.text) if isinstance(atom, Word) else 1)
    return Sentence(kept, sentence.opens_paragraph, sentence.broken)


def _lead(outline: str, *, anywhere: bool) -> tuple[Marker, int] | None:
    for kind, pattern in _LEADS:
        if (found := pattern.match(outline)) and (anywhere or kind not in ("statement", "problem", "aside", "item")):
            parts = {key: value or "" for key, value in found.groupdict().items()}
            number = parts.get("number", "") if kind == "problem" else ""
            return Marker(kind, 9, parts.get("name", ""), parts.get("title", "").strip("()"), number), found.end()
    return None


def _typed_heading(sentence: Sentence) -> Marker | None:
    """A line of its own such as "2.1 Linear regression", as plain text and converted PDFs have them."""
    first = sentence.atoms[0] if sentence.atoms else None
    if not (sentence.opens_paragraph and isinstance(first, Word)) or sentence.maths:
        return None
    found = _TYPED_HEADING.fullmatch(first.origin.value[first.start :].strip().partition("\n\n")[0])
    return Marker("section", 6 + found[1].count("."), title=found[0]) if found else None


def _led(sentence: Sentence) -> Iterator[Unit]:
    if heading := _typed_heading(sentence):
        yield heading
        return
    first = sentence.atoms[0] if sentence.atoms and sentence.opens_paragraph else None
    if isinstance(first, Word) and _LETTERED_PROBLEM.match(first.origin.value, first.start):
        yield Marker("problem", 9)
    found = _lead(sentence.outline, anywhere=sentence.opens_paragraph)
    if not found:
        yield sentence
        return
    marker, end = found
    written = (atom.written.strip("()") for atom in sentence.atoms if isinstance(atom, Word) and atom.is_aside)
    yield Marker(marker.kind, marker.level, marker.name, next(written, "") if marker.title else "", marker.number)
    rest = without(sentence, 0, end)
    if rest.atoms or rest.broken:
        yield Sentence(rest.atoms, False, rest.broken)


def _plain(text: Text) -> str:
    return " ".join(text.value.replace(":", " :").split()).rstrip(".")


def _heading(heading: Heading) -> Iterator[Marker]:
    words = _plain(heading.text)
    found = _lead(words.lower(), anywhere=True)
    number = _NUMBERED.match(words)
    if found and found[0].kind not in ("problem", "aside"):
        title = re.search(r"\(([^()]*)\)", words) if found[0].title else None
        yield Marker(found[0].kind, heading.level, found[0].name, title[1] if title else "")
    elif not re.match(r"step \w+|solutions?$", words, re.IGNORECASE):
        is_problem = re.search(rf"\b(?:{_PROBLEMS})\b|^\W*q\W*\d", words, re.IGNORECASE)
        name = "problem" if is_problem else "setting" if _SETTING.search(words) else ""
        yield Marker("section", heading.level, name, words, number[1] if number else "")


def _boundary(boundary: Boundary) -> Iterator[Marker]:
    name, title = boundary.name.rstrip("*"), _plain(boundary.text)
    if boundary.kind == "item":
        found = _lead(title.lower(), anywhere=False)
        yield found[0] if found else Marker("item" if title else "bullet", boundary.depth)
    elif re.fullmatch(_PROBLEMS, name):
        if boundary.kind == "begin":
            number = _NUMBERED.match(title)
            yield Marker("problem", 9, name, number=number[1] if number else boundary.number)
    elif kind := _environment(name):
        yield Marker(kind if boundary.kind == "begin" else "end", 9, name, title, enclosed=True)
    elif boundary.kind == "begin" and not _NEUTRAL.fullmatch(name):
        yield Marker("frame", name=name)


def _environment(name: str) -> Kind | None:
    if re.fullmatch(_STATEMENTS, name):
        return "statement"
    return "proof" if name == "proof" else "aside" if name in ("example", "remark") else None
