"""Notation that has rival meanings. Its usual one is firm only while nothing unread can have announced another."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from ..formula import Node, names, spelled
from .sentences import Sentence


@dataclass(frozen=True)
class _Rivalled:
    need: str  # its usual meaning, as `needs` would say it
    is_in: Callable[[Node], bool]  # whether a part of a formula is this notation
    named: str  # how words speak of it
    settled: str = r"(?!)"  # the sentence that gives it its usual meaning
    only_if_named: bool = False  # too common to go soft after just any sentence


def _is_integer_part(node: Node) -> bool:
    """Square brackets that group nothing, and follow no name: not `[a + b]`, nor `E[X]`."""
    parts = node.args[: 1 + _is_number(node.args[0])] if node.kind == "product" else node.args
    return node.kind in ("chain", "sum", "product") and any(
        part.is_("group", "[]") and part.args and part.args[0].kind not in ("sum", "list", "chain") for part in parts
    ) and not any(sign.text in (r"\in", r"\subseteq", r"\subset") for sign in node.args)  # fmt: skip


def _is_number(node: Node) -> bool:
    return node.kind == "number"


_EXPLAINING = re.compile(r"\b(?:write|define|denote by) @|@(?= (?:to )?(?:denotes?|stands? for|means?) )")
_SAID_TO_BE = re.compile(r"\bwrite @|@(?= (?:is (?:the|an?)|denotes?|stands? for|means?) )")
LOGARITHM = "logarithms are natural"
CONVENTION = "its signs have their usual meanings"
_OPERATIONS = (
    "arithmetic|addition|subtraction|multiplication|division|equality|operations|calculations|computations|sums|products|powers|"
    "quotients|roots|inverses|inequalities|comparisons|gradients|derivatives|variances|angles|indices|numbers|scalars|"
    "exponents"
)
_RIVALLED = (
    _Rivalled(
        CONVENTION,
        lambda node: node.kind == "chain",
        rf"(?:^|, |\b(?:all|here|every|our) )(?:(?:integer|matrix|vector) )?(?:{_OPERATIONS}) (?:of \w+ )?\w|"
        r"\bwork(?:ing)? (?:in|over|mod)|\b(?:plus|minus|times|equals?) sign|\bconvention|"
        r"^[^@]*(?<!this)(?<!which)(?<!that) (?:means|denotes|stands for) (?!that)[^@]*$",
        only_if_named=True,
    ),
    _Rivalled(
        LOGARITHM,
        lambda node: node.is_("name", r"\log"),
        r"\blog",
        r"(?:(?:all )?log(?:arithm)?s are natural(?: logarithms)?|@ (?:is|denotes) the natural logarithm)",
    ),
    _Rivalled(
        "the norm is Euclidean",
        lambda node: node.is_("group", r"\|\|"),
        r"\bnorms?\b",
        r"(?:(?:all norms are|norms are|the norm is) euclidean|(?:let )?@ (?:is|be|denotes?) the euclidean norm)",
    ),
    _Rivalled(
        "the inner product is the dot product",
        lambda node: node.is_("group", r"\langle\rangle"),
        r"\binner products?\b",
        r"(?:the inner product is|(?:let )?@ (?:is|be|denotes?)) "
        r"the (?:dot|(?:standard|usual|euclidean) inner) product",
    ),
    _Rivalled(
        "angles are in radians",
        lambda node: node.kind == "name" and node.text in (r"\sin", r"\cos", r"\tan", r"\arctan"),
        r"\b(?:angles?|degrees)\b",
        r"(?:all )?angles are (?:measured )?in radians",
    ),
    _Rivalled("square brackets only group", _is_integer_part, r"\bbrackets?\b"),
    _Rivalled(r"$\pi$ is the circle's constant", lambda node: node.is_("symbol", r"\pi"), r"\bpi\b"),
    _Rivalled("$e$ is Euler's number", lambda node: node.is_("symbol", "e"), r"\bletter e\b", only_if_named=True),
)


@dataclass
class Notation:
    unsure: set[_Rivalled] = field(default_factory=set)
    settled: set[_Rivalled] = field(default_factory=set)  # the text has said that it means the usual
    spoken_of: set[str] = field(default_factory=set)  # expressions that unknown words have said to be something
    patterns: dict[tuple[str, str], str] = field(default_factory=dict)  # operators that they show, each as it was shown
    missed_words: bool = False  # some sentence of the document was not understood

    def settle(self, sentence: Sentence) -> bool:
        """Take in "all logarithms are natural", if that is what the sentence says."""
        for one in _RIVALLED:
            shown = all(any(map(one.is_in, math.node.walk())) for math in sentence.maths)
            if shown and re.fullmatch(rf"(?:(?:here|throughout)(?: ,)? )?{one.settled}", sentence.outline):
                self.settled.add(one)
                self.unsure.discard(one)
                return True
        return False

    def unsettle(self, sentence: Sentence, is_own: Callable[[str], bool], *, everything: bool) -> None:
        """After a sentence that was not understood. `is_own` tells the letters that the text has given a meaning."""
        self.missed_words |= everything
        alone = [math.node for math in sentence.maths if not math.links]
        shown = [part for node in alone for part in node.walk()]
        subjects = (sentence.outline.count("@", 0, found.end()) - 1 for found in _SAID_TO_BE.finditer(sentence.outline))
        said = [sentence.maths[at].node for at in subjects]
        self.spoken_of.update(
            spelled(node) for node in said if node in alone and node.kind in ("sup", "group", "product")
        )
        for node in alone if everything else ():
            inner = node.args[0] if node.kind == "group" and node.text in ("()", "[]") and node.args else node
            if (operator := _operator_of(inner, signs=node in said or len(sentence.maths) == 1)) and _is_pattern(
                inner, is_own
            ):
                self.patterns[operator] = spelled(node)
        for one in _RIVALLED:
            named = re.search(one.named, sentence.outline) or any(map(one.is_in, alone if one.only_if_named else shown))
            if named or (everything and not one.only_if_named and one not in self.settled):
                self.unsure.add(one)

    @staticmethod
    def explained(sentence: Sentence) -> list[Node]:
        """Other signs that the sentence gives a meaning in words: "write $a * b$ for"."""
        starts = (sentence.outline.count("@", 0, found.end()) - 1 for found in _EXPLAINING.finditer(sentence.outline))
        nodes = [sentence.maths[at].node for at in starts if not sentence.maths[at].links]
        return [node for node in nodes if not any(one.is_in(node) for one in _RIVALLED)]

    def needs(self, node: Node, is_own: Callable[[str], bool]) -> list[str]:
        """`is_own` tells the letters that the text has given a meaning itself."""
        parts = [part for part in _without_subscripted(node) if not (part.kind == "symbol" and is_own(part.text))]
        written = self.spoken_of.intersection(map(spelled, parts)) if self.spoken_of else ()
        shown = {self.patterns.get(_operator_of(part) or ("", "")) for part in parts} if self.patterns else set()
        written = {*written, *filter(None, shown)}
        needs = [one.need for one in _RIVALLED if one in self.unsure and any(map(one.is_in, parts))]
        return needs + [f"${expression}$ has its usual meaning" for expression in sorted(written)]


def _operator_of(node: Node, *, signs: bool = True) -> tuple[str, str] | None:
    """Without `signs`, only an operator with a name or brackets of its own."""
    if node.kind in ("sum", "term", "sup"):
        sign = next((part.text for part in node.args[1:] if part.kind in ("sign", "group")), "")
        return (node.kind, sign) if signs else None
    head = node.args[0] if node.kind == "product" else node
    is_operator = head.kind in ("name", "apply") or (head.kind == "group" and head.text not in ("()", "[]", r"\{\}"))
    return (head.kind, head.text) if is_operator else None


def _is_pattern(node: Node, is_own: Callable[[str], bool]) -> bool:
    """An operator alone, or on letters that stand for anything, is spoken of itself: `\\max`, `\\binom{n}{k}`."""
    parts = list(node.walk())[1:]
    parts = parts[:1] if node.kind == "sup" and node.args[1].kind == "group" else parts  # `x^{(2)}`
    is_plain = all(part.kind not in ("number", "sum", "term", "apply", "sub", "sup") for part in parts)
    return is_plain and not any(map(is_own, names(node)))


def _without_subscripted(node: Node) -> Iterator[Node]:
    """Its parts, but for those whose subscript says which is meant: `\\log_2`, `\\|x\\|_1`."""
    yield node
    for part in (*node.args[0].args, *node.args[1:]) if node.kind == "sub" else node.args:
        yield from _without_subscripted(part)
