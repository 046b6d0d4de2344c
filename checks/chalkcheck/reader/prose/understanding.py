"""Whether the grammar accounts for every word of a sentence. What it does not account for may mean anything."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from ..formula import Mark, names, subjects
from ..formula.patterns import ORDERS
from .clauses import CLAIMING, INTRODUCING, QUALIFYING, RANGING, Clause
from .harmless import is_reason
from .items import Item
from .sentences import ROW, Atom, Math, Sentence, Word, text_of
from .vocabulary import CUES, FILLERS, phrase_at, word_set

# What may stand between the formulas of a clause that describes none of them.
_GLUE = word_set(
    f", : ; ( ) ⇒ {ROW} and but or that we it this which is true holds hold also now und y et ist gilt que"
)
_GLUE_OF_A_GOAL = _GLUE | word_set("to us let let's our will must shall you can")
_PICKING = FILLERS & word_set("first next two three some")
_PREPOSITIONS = word_set("in on over under within inside at among according up modulo mod outside with without using")
_OF_ALL = word_set("all any each every arbitrary fixed given both")
_PUNCTUATION = word_set(f", : ; {ROW}")


def unknown_words(sentence: Sentence, clauses: Sequence[Clause]) -> str:
    """Some words of the sentence that were not understood, or nothing."""
    every = [one for main in clauses for one in (main, *main.trailing)]
    notes = _unknown_notes(math for math in sentence.maths if not _has_braces(math))
    stray = (word for clause in every for word in _unknown_in(clause))
    first = next((at for at, atom in enumerate(sentence.atoms) if isinstance(atom, Math)), len(sentence.atoms))
    if any(isinstance(atom, Mark) for atom in sentence.atoms[: max(first - 1, 0)]):  # "(⇐)" starts a converse
        return "an arrow"
    return next(stray, "") or next(notes, "") or next(_misplaced(clauses), "")


def unknown_labels(sentence: Sentence) -> str:
    """The words under a brace name a part of the formula. They may say more of it, but take nothing back."""
    return next(_unknown_notes(filter(_has_braces, sentence.maths)), "")


def _unknown_notes(maths: Iterable[Math]) -> Iterator[str]:
    return (note for math in maths for link in math.links for note in link.reasons if not is_reason(note))


def _has_braces(math: Math) -> bool:
    return "brace" in math.node.span.source


def _unknown_in(clause: Clause) -> Iterator[str]:
    items, words = clause.items, [atom for atom in clause.atoms if isinstance(atom, Word)]
    if clause.cue == "assume" and words and words[0].is_aside and words[0] is clause.atoms[0]:  # its title
        yield from _unknown_in(Clause("assume", clause.atoms[1:]))
        return
    introduces = clause.cue in (*INTRODUCING, *RANGING, "where", "exists", "some")
    if items and (introduces or any(item.description.verb and item.description for item in items)):
        yield from clause.stray_words
        yield from _picking(clause)
        yield from (word for item in items for word in item.description.unknown)
    else:
        glue = _GLUE_OF_A_GOAL if clause.cue in ("goal", "demand") or not items else _GLUE
        glue = _GLUE | word_set("let us let's") if clause.cue == "none" and not items else glue
        yield from (word.written for word in words if word.text not in glue)
    for item in items:
        bare = item.is_lone and not item.description and not item.condition
        if (
            item.embedded
            or (bare and (clause.cue == "assume" or not introduces))
            or (item.is_lone and item.node.kind == "error")
        ):
            yield _quoted(item)
    for before, atom in pairwise(clause.atoms):
        if isinstance(atom, Math) and text_of(before) == "(" and not introduces:  # it may say when the rest holds
            yield f"(${atom.node.span.source}$)"
    for first, second in pairwise(items if clause.cue in ("none", *CLAIMING) else ()):
        if second.joiner == "," and second is items[-1] and _may_restrict(second, first):
            yield _quoted(second)


def _picking(clause: Clause) -> Iterator[str]:
    """Before a member of a family or its index, a word that is otherwise idle picks some out: "two $a_i$ are 0"."""
    idle: list[str] = []
    for atom in () if clause.cue == "define" else clause.atoms:
        if isinstance(atom, Math):
            parts = list(atom.node.walk())
            is_member = any(part.kind == "sub" and names(part.args[1]) for part in parts)
            is_index = clause.cue in RANGING and atom.node.kind == "symbol" and len(clause.items) == 1
            if (is_member and all(part.kind != "dots" for part in parts)) or is_index:
                yield from (word for word in idle if word in _PICKING or (is_member and idle[-1] in ("a", "an")))
            idle = []
        else:
            idle = [*idle, text_of(atom)] if text_of(atom) not in _PUNCTUATION else []


def _may_restrict(last: Item, first: Item) -> bool:
    """`|x| = x, x \\ge 0`."""
    node = last.node
    ranges = node.kind == "chain" and (node.args[1].text in (*ORDERS, r"\in", r"\ne") or node.args[2].kind == "list")
    bracketed = node.kind == "group"
    return bracketed or (ranges and not set(subjects(node)).isdisjoint(names(first.node)) and not subjects(first.node))


def _misplaced(clauses: Sequence[Clause]) -> Iterator[str]:
    """Cues that lead to nothing: "if $x = 0$" with no conclusion, "assume" or "for" with no formula."""
    for at, clause in enumerate(clauses):
        later = clauses[at + 1 :]
        concluded = any(one.has_math and one.cue not in QUALIFYING or one.cue == "exists" for one in later)
        follows = bool(later) and (later[0].cue in QUALIFYING or later[0].has_math) and clause.cue != "if"
        for one in (clause, *clause.trailing):
            needs_math = one.cue in (*INTRODUCING, *QUALIFYING, "goal", "demand") and one.cue != "otherwise"
            if needs_math and not one.has_math and not (one is clause and one.cue not in QUALIFYING and follows):
                yield one.words or one.cue
        for one in clause.trailing:  # "for a constant $c$" or "for the last two $i$" is about some, and not all
            first = text_of(one.atoms[0]) if one.atoms else "@"
            if one.cue == "for" and first in FILLERS and first not in _OF_ALL:
                yield f"for {first}"
        leads = clause.cue in ("if", "otherwise", "setting", "since", "using", *RANGING)
        ranges = clause.cue in RANGING and at and clauses[at - 1].cue in INTRODUCING and clauses[at - 1].has_math
        if (leads and not concluded and not ranges and not _in_existence(clauses[:at])) or clause.cue == "some":
            yield clause.words or clause.cue


def _in_existence(before: Sequence[Clause]) -> bool:
    return any(clause.cue == "exists" for clause in before)


def _quoted(item: Item) -> str:
    return f"${item.math.node.span.source}$"


def is_glossed(clauses: Sequence[Clause]) -> bool:
    """Whether unknown words only say what the subject of a "let" stands for: "let $x > 0$ be the price"."""
    every = [one for main in clauses for one in (main, *main.trailing) if one.atoms]
    glossed = [one for one in every if any(_unknown_in(one))]
    return bool(glossed) and all(one.cue in ("let", "define") and _is_gloss(one.atoms) for one in glossed)


def _is_gloss(atoms: Sequence[Atom]) -> bool:
    words = [text_of(atom) for atom in atoms]
    before = (
        words[0] in ("the", "a", "an")
        and "@" in words
        and _PUNCTUATION.issuperset(set(words[words.index("@") :]) - {"@", "and"})
    )
    after = words[0] == "@" and words[1:2] in (["be"], ["denote"]) and words[2:3] in (["the"], ["a"], ["an"])
    has_condition = any(isinstance(atom, Math) and atom.links for atom in atoms[1:])  # which the words may deny
    return before or (after and not has_condition)


def among_unknown_words(sentence: Sentence, clauses: Sequence[Clause]) -> list[Math]:
    """The formulas that such words may deny or go on with, since no comma or "we have" stands between."""
    if _is_framed(clauses):
        return [math for math in sentence.maths if math.links]
    found, atoms = [], sentence.atoms
    for at, math in enumerate(atoms):
        if isinstance(math, Math) and math.links and not (_is_led(atoms, at) and _is_ended(atoms, at + 1)):
            found.append(math)
    last = [math for math in sentence.maths if math.links][-1:]
    ending = [one for main in clauses for one in (main, *main.trailing) if one.atoms][-1:]
    goes_on = any(one.cue in ("none", *CLAIMING) and any(_unknown_in(one)) for one in ending)
    return found + [math for math in last if goes_on and isinstance(atoms[-1], Word) and math not in found]


def _is_led(atoms: Sequence[Atom], at: int) -> bool:
    while at and text_of(atoms[at - 1]) in ("that", "and", "(", "@", "⇒"):
        at -= 1
    cued = any((found := phrase_at(atoms, at - size, CUES)) and found[0] == size for size in range(1, min(at, 4) + 1))
    return not at or cued or text_of(atoms[at - 1]) in _PUNCTUATION


def _is_framed(clauses: Sequence[Clause]) -> bool:
    """Whether unknown words open the sentence by saying where it holds: "in that ring, …"."""
    first = next((clause for clause in clauses if clause.atoms), None)
    return first is not None and text_of(first.atoms[0]) in _PREPOSITIONS and any(_unknown_in(first))


def _is_ended(atoms: Sequence[Atom], at: int) -> bool:
    ends = (*_PUNCTUATION, "and", "or", "but", "⇒", ")", "holds")
    return at == len(atoms) or text_of(atoms[at]) in ends or phrase_at(atoms, at, CUES) is not None
