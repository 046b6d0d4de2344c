"""A sentence without the words that the phrasebook knows to be harmless."""

from __future__ import annotations

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from ..document import Source, Text
from ..formula import names
from .phrasebook import BORROWED, LABEL, NOTE, PROPERTIES, RULES, TOPIC
from .sentences import Atom, Math, Sentence, Word, words_in

_MARK = re.compile(r"\(?(?:\d+(?:\.\d+)*[a-z]?|[a-zA-Z]|[ivx]+|[*†!]+|\\(?:star|ast|dagger)|\w+:\S+)\)?")
_STATES = re.compile(r"[=<>]|\\(?:[lgn]eq?|in)\b")
_ON_A_SYMBOL = re.compile(r"\b(?:add|subtract|multiply|divid|squar)\w* (?:\S+ (?:to|from) )?@ (?!to |from )")
_CHANGING = re.compile(r"\b(?:add|subtract|multiply|divid|(?<!the )squar|flip|transpos|exponentiat|mov|clear|tak)")
_OF_A_FORMULA = re.compile(r"\b(?:sides?|through|out|equations?|inequalit\w+|terms?|denominators|expectations?) ")
_LONGEST = 200  # words; a longer run is no sentence, and the patterns would be slow on it


@dataclass(frozen=True)
class Plain:
    sentence: Sentence
    borrowed: str = ""  # the word that points to something which the text may have been told elsewhere
    may_update: bool = False  # they are all that it says, and may change a symbol: "square it"
    solves: bool = False  # they say that the formula before is being solved
    unstated: str = ""  # a property that they rely on, and that the text has assumed of nothing


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """It starts at a word."""
    return re.compile(rf"(?<!\S)(?:{pattern})")


def without_harmless(sentence: Sentence, stated: Container[str], titles: Sequence[str]) -> Plain:
    """`stated` are the adjectives that the text has assumed of something, and `titles` the names of its results."""
    atoms, cut = _without_asides(_without_titles(sentence.atoms, titles))
    shape = shape_of(atoms)
    for cue, pattern, words in RULES if sum(isinstance(atom, Word) for atom in atoms) < _LONGEST else ():
        at = 0
        while _compiled(cue).search(shape) and (found := _compiled(pattern).search(shape, at)):
            start, end = (shape.count(" ", 0, offset) for offset in found.span())
            first = next((atom for atom in atoms[start:end] if isinstance(atom, Word)), None)
            if first is None or _gives_a_new_value(atoms[start:end], atoms[end:]):
                at = found.start() + 1
                continue
            cut += found[0]
            # "The mean is $(1 + 3)/2 = 2$" can be no definition, as it has no letters.
            is_worked_out = found[0].endswith(" is ") and not words and _has_only_numbers(atoms[end:])
            plainly = ["then"] if is_worked_out else words
            atoms[start:end] = [replace(first, text=word) for word in plainly]
            shape, at = shape_of(atoms), found.start() + sum(map(len, plainly))
    unstated = [word for word, adjective in PROPERTIES.items() if adjective not in stated]
    recalls = "recall" if re.search(r"\brecall|\bwe know", shape) else ""
    return Plain(
        replace(sentence, atoms=atoms),
        borrowed=found[0].strip() if (found := BORROWED.search(cut)) else "solve" if "solv" in cut else recalls,
        may_update="#" not in shape and bool(_CHANGING.search(cut)) and not _OF_A_FORMULA.search(cut),
        solves="solv" in cut,
        unstated=next((word for word in unstated if re.search(rf"{word} (?!of [a-z])", cut)), ""),
    )


def _without_asides(atoms: Sequence[Atom]) -> tuple[list[Atom], str]:
    """The atoms, and the shape of what was cut. "By (3)" keeps its label, and "assume (smoothness)" its title."""
    kept: list[Atom] = []
    cut = ""
    for atom in atoms:
        before = shape_of(kept[-1:])
        is_title = len(kept) == 1 and before in ("assume ", "suppose ")
        is_cited = before[:1].isalpha() and re.fullmatch(LABEL, shape_of([atom]))
        if isinstance(atom, Word) and atom.is_aside and not (is_title or is_cited) and is_reason(atom.text):
            cut += _shape_of_text(atom.text[1:-1])
        else:
            kept.append(atom)
    return kept, cut


def _without_titles(atoms: list[Atom], titles: Sequence[str]) -> list[Atom]:
    """ "By the doubling lemma" is as plain as "by the theorem"."""
    shape = shape_of(atoms)
    for citing in reversed(list(re.finditer(r"\b(?:by|using|from|applying) (?:the )?", shape))):
        shapes = (_shape_of_text(title).removeprefix("the ") for title in titles)
        cited = max((one for one in shapes if shape.startswith(one, citing.end())), key=len, default="")
        start = shape.count(" ", 0, citing.end())
        if cited and isinstance(first := atoms[start], Word):
            atoms = [*atoms[:start], replace(first, text="theorem"), *atoms[start + cited.count(" ") :]]
    return atoms


def _gives_a_new_value(words: Sequence[Atom], rest: Sequence[Atom]) -> bool:
    """ "Adding 1 to $w$ gives $w = 2$"."""
    lefts = [atom.node.args[0] for atom in rest if isinstance(atom, Math) and atom.node.kind == "chain"][:1]
    named = [atom.node for atom in words if isinstance(atom, Math)] if _ON_A_SYMBOL.search(shape_of(words)) else []
    return any(left.kind == node.kind == "symbol" and left.text == node.text for left in lefts for node in named)


def is_reason(note: str) -> bool:
    """Whether a note on a sign, or an aside, is only a label or says why the step holds."""
    note = note.strip().removesuffix(".")
    return bool(_MARK.fullmatch(note) or _compiled(NOTE).fullmatch(_shape_of_note(note)))


def is_borrowed(note: str) -> bool:
    """Whether a note on a sign points to something that the text may have been told elsewhere."""
    return re.search("^(?!by # $).*#|assum|hypothesis", _shape_of_note(note)) is not None


def _has_only_numbers(atoms: Sequence[Atom]) -> bool:
    return len(atoms) == 1 and isinstance(atoms[0], Math) and not names(atoms[0].node)


def is_topic(title: str) -> bool:
    """Whether a heading only says what its section is about."""
    return _compiled(TOPIC).fullmatch(_shape_of_text(title)) is not None


def shape_of(atoms: Sequence[Atom]) -> str:
    return "".join(f"{_token(atom)} " for atom in atoms)


def _token(atom: Atom) -> str:
    if isinstance(atom, Math):
        return "#" if atom.links or atom.node.kind == "quantified" else "@"
    return "_".join(atom.text.split()) if isinstance(atom, Word) else "⇒"


def _shape_of_note(note: str) -> str:
    """A note may be one formula, written without dollars."""
    note = note.strip().removeprefix("(").removesuffix(")")
    is_formula = _STATES.search(note) and not re.search(r"\$|(?<![\\\w])[a-z]{2,} ", note)
    is_range = re.fullmatch(r"\\?\w+ ?(?:[<>=]|\\(?:[lgn]eq?|in)\b) ?\S+", note)  # it may say when the step holds
    return ("# " if is_range else "by # ") if is_formula else _shape_of_text(note)


@lru_cache(maxsize=1024)
def _shape_of_text(text: str) -> str:
    shape = []
    for at, part in enumerate(re.split(r"(\$[^$]*\$)", text[: 10 * _LONGEST])):
        if at % 2:
            shape.append("# " if _STATES.search(part) else "@ ")
        else:
            words = words_in(Text(part, Source("", 0, part), range(len(part)), range(1, len(part) + 1)))
            shape.append(shape_of([word for word in words if word.text != "."]))
    return "".join(shape)
