"""A clause as a list of items: formulas, each with what the words say of it ("$a$ and $b$ be positive integers")."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..formula import Mark, Node, names
from ..formula.elaborate.regularity import WITH_A_CONSTANT
from ..formula.patterns import ORDERS, is_letter
from .items import OPTIMA, Description, Item
from .sentences import ROW, Atom, Math, Word, text_of
from .vocabulary import (
    ADJECTIVES,
    ARGUMENTS,
    FILLERS,
    MEMBERS,
    NOUNS,
    PADDING,
    POSSESSIONS,
    SUCH_THAT,
    VERBS,
    phrase_at,
)

_LAW = re.compile(r"\\mathrm\{(Ber|Bin|Unif)")
_NO_PLURALS = ("class", "hypothesis", "maps", "sets", "labels", "draws")  # the last ones may be verbs
_JOINERS = frozenset((",", "and", "or", ";", ":", "(", ")", "but", "und", "y", "et", ROW))


def items_of(atoms: Sequence[Atom]) -> tuple[list[Item], list[str]]:
    """The items, and the unknown words that belong to none."""
    scanner = _Scanner(atoms)
    scanner.run()
    left_over = scanner.ahead  # no formula came for these words to describe
    stray = [*left_over.unknown, *left_over.adjectives, *filter(None, [left_over.noun])]
    return _shared(scanner.items), stray


class _Scanner:
    def __init__(self, atoms: Sequence[Atom]) -> None:
        self.atoms, self.at = atoms, 0
        self.items: list[Item] = []
        self.current: Item | None = None  # the item that words now describe
        self.ahead = Description()  # of the item to come
        self.joiner: str | Mark = ""
        self.condition = self.embedded = self.after_unknown = False
        self.unconfirmed = 0  # the last adjectives, which may belong to an unknown word: "positive determinant"
        self.having = False  # after "with" or "has", an adjective is about a part of the subject

    def run(self) -> None:
        while self.at < len(self.atoms):
            atom = self.atoms[self.at]
            if isinstance(atom, Math):
                self._formula(atom)
            elif isinstance(atom, Mark):
                self.current, self.joiner, self.at = None, atom, self.at + 1
            elif padding := phrase_at(self.atoms, self.at, PADDING):
                self.at += padding[0]
            elif self._bracketed_parameter():
                continue
            elif atom.text in _JOINERS:
                self._join(atom.text)
            elif not self._argument() and not self._such_that():
                self._word(atom)

    def _text(self, at: int) -> str:
        return text_of(self.atoms[at]) if at < len(self.atoms) else ""

    def _formula(self, math: Math) -> None:
        self.at += 1
        described = self.current.description if self.current else self.ahead
        after = phrase_at(self.atoms, self.at + (self._text(self.at) == "dimensional"), NOUNS)
        sized = self._text(self.at) == "dimensional" or any(part.text == r"\times" for part in math.node.args)
        if not math.links and (measured := self._measured_word(self.at)):
            described.arguments[measured] = math.node
        elif sized and not math.links and (after or phrase_at(self.atoms, self.at, ADJECTIVES)):
            described.arguments["shape"] = math.node
            self.at += self._text(self.at) == "dimensional"
        elif after and self._is_a_count(math, after[0]):
            if not (self.current and self.current.subject.kind == "list"):
                self._miss(described, "…")
        elif _is_a_law(math.node) and not described.arguments and (described.verb or after):
            described.arguments["drawn"] = math.node
        elif described.members == "function" and "to" not in described.arguments and (ends := _ends(math.node)):
            described.arguments |= ends
        elif self.current and self.current.is_lone and described.verb and not math.links and self._ends_phrase():
            if described.unknown or described.adjectives:
                self._embed(math)
            else:
                described.arguments["="] = math.node
        elif self.current and described.verb and (not math.links or described.unknown):
            self._embed(math)
        else:
            self.current = Item([math], self.ahead, self.joiner, self.condition, self.embedded, self.after_unknown)
            self.items.append(self.current)
            self.unconfirmed, self.having = 0, False
            self.ahead, self.joiner, self.after_unknown = Description(), "", False

    def _is_a_count(self, math: Math, noun_size: int) -> bool:
        """The `n` of "$n$ points" is no point."""
        noun = self._text(self.at + noun_size - 1)
        return math.node.kind == "symbol" and noun.endswith("s") and noun not in _NO_PLURALS

    def _measured_word(self, at: int) -> str:
        """The adjective that takes the formula before it as its constant, as in "$L$-smooth"."""
        found = phrase_at(self.atoms, at, ADJECTIVES)
        is_joined = found and self._text(at - 1) == "@" and found[1] in WITH_A_CONSTANT
        return found[1] if found and is_joined else ""

    def _bracketed_parameter(self) -> bool:
        """ "Bernoulli($p$)"."""
        if not self.at or [self._text(self.at + n) for n in range(-1, 3)] != ["bernoulli", "(", "@", ")"]:
            return False
        math = self.atoms[self.at + 1]
        assert isinstance(math, Math)
        (self.current.description if self.current else self.ahead).arguments["parameter"] = math.node
        self.at += 3
        return True

    def _ends_phrase(self) -> bool:
        return self._text(self.at) in ("", *_JOINERS)

    def _embed(self, math: Math) -> None:
        assert self.current
        self._miss(self.current.description, "…")
        self.items.append(Item([math], Description(), embedded=True))
        self.after_unknown = True

    def _miss(self, described: Description, word: str) -> None:
        described.unknown.append(word)
        if described.arguments.keys().isdisjoint(described.adjectives[-1:]):  # nothing else is "$L$-Lipschitz"
            del described.adjectives[len(described.adjectives) - self.unconfirmed :]
        self.unconfirmed = 0

    def _join(self, word: str) -> None:
        self.at += 1
        self.unconfirmed = 0
        end = self.at
        if self.current and word != "or" and self._measured_word(self.at + 1):
            return
        while self._text(end) not in ("", "@", "⇒", *_JOINERS):
            end += 1
        run = self.atoms[self.at + (self._text(self.at) in ("each", "all", "both")) : end]
        if self.current and self.current.condition and self.current.math.links and _is_moment(run):
            self.current = next((item for item in reversed(self.items) if not item.condition), self.current)
        takes_argument = any(phrase_at(run, at, ARGUMENTS) or phrase_at(run, at, SUCH_THAT) for at in range(len(run)))
        known = any((phrase_at(run, 0, ADJECTIVES), phrase_at(run, 0, ARGUMENTS), phrase_at(run, 0, SUCH_THAT)))
        another = len(run) > 1 and len(text_of(run[0])) == 1 and text_of(run[1]) in VERBS  # "and D be", with no dollars
        describes = self.current and (self.current.description.verb or self.current.description) and not another
        if self.current and run and (known or describes) and (self._text(end) != "@" or (takes_argument and known)):
            self.after_unknown = word == "or"
            if word == "or":
                self.current.description.adjectives.clear()
            return
        self.current, self.having, self.after_unknown = None, False, False
        if not isinstance(self.joiner, Mark) and self.joiner != "or":
            self.joiner = word
        self.embedded = self.embedded and word != ","

    def _argument(self) -> bool:
        """A phrase and the formula after it: "with mean $\\mu$", "from $A$"."""
        found = phrase_at(self.atoms, self.at, ARGUMENTS)
        if not found or not self.current or self.current.description.trails_off or self.after_unknown:
            return False
        (size, key), described = found, self.current.description
        end = self.at + size
        while self._text(end) not in ("", "@", "⇒", *_JOINERS):
            end += 1
        inner = items_of(self.atoms[self.at + size : end + 1])[0] if self._text(end) == "@" else []
        if not inner or inner[0].description.unknown or key in described.arguments:
            return False
        argument, first = inner[0], self._text(self.at)
        maps = "function" in (described.noun, described.members)
        if maps and first == "from" and (ends := _ends(argument.node)):
            described.arguments |= ends
        elif first == "of" and described.noun == "set" and self._text(end + 1) in ("elements", "points"):
            described.arguments["size"] = argument.node
            end += 1
        elif key in ("mean", "variance") and (bounded := _bounded(argument.node)):
            argument.condition = True  # "with variance $\\sigma^2 > 0$"
            self.items.insert(len(self.items) - 1, argument)
            described.arguments[key] = bounded
        elif self._takes(self.current, key, argument):
            if argument.description:
                argument.condition = True
                self.items.insert(len(self.items) - 1, argument)
            described.arguments["drawn" if key == "within" and first == "from" and not maps else key] = argument.node
        else:
            return False
        self.at, self.unconfirmed = end + 1, 0
        return True

    def _takes(self, item: Item, key: str, argument: Item) -> bool:
        """Whether the phrase means here what the table says."""
        described, first = item.description, self._text(self.at)
        if key != "indicator of" and argument.is_lone == (key == "event"):
            return False
        if key in ORDERS and item.condition and described.verb and not item.is_lone:
            return False  # in "the loss of any $u$ with $u > 0$ is at most $B$", the subject is the loss
        if key.endswith(" of") or key in OPTIMA:
            return item.is_lone and not described.unknown and (key not in OPTIMA or _is_objective(argument.node))
        if key == "parameter":
            return "bernoulli" in described.adjectives
        if key != "within" or first == "from":
            return True
        if first == "of":
            return described.noun == "element" or self._text(self.at - 1) in ("subset", "subsets")
        ranged = "uniform" in described.adjectives or not OPTIMA.isdisjoint(described.arguments)
        return ranged or not (described.unknown or (first in ("on", "over") and described.noun in ("", "set")))

    def _such_that(self) -> bool:
        found = phrase_at(self.atoms, self.at, SUCH_THAT)
        if not found:
            return False
        self.having = self._text(self.at) in ("with", "has", "have", "having")
        self.at, self.unconfirmed, self.after_unknown = self.at + found[0], 0, False
        if self.current and (self._text(self.at) == "@" or found[0] > 1):
            described = self.current.description
            if described.members and described.definite:  # the condition is on its members
                described.unknown.append("that")
            self.embedded = described.trails_off
            self.current, self.condition, self.joiner = None, True, ""
        return True

    def _word(self, word: Word) -> None:
        described = self.current.description if self.current else self.ahead
        adjective, noun = phrase_at(self.atoms, self.at, ADJECTIVES), phrase_at(self.atoms, self.at, NOUNS)
        size, understood = 1, True
        fits = adjective and (not self.having or adjective[1] in POSSESSIONS)
        if adjective and fits and not self.after_unknown and not described.trails_off:
            size = adjective[0]
            described.adjectives.append(adjective[1])
            self.unconfirmed += 1
        elif noun and not described.trails_off and described.noun in ("", "sequence", "number", noun[1]):
            (size, described.noun), self.unconfirmed = noun, 0
            described.plural = self._text(self.at + size - 1).endswith("s") and word.text not in ("class", "hypothesis")
        elif word.text in VERBS:
            described.verb, self.having = True, False
        elif word.text == "of" and described.noun == "sequence":
            pass
        elif word.text == "of" and described.noun == "set" and not described.unknown and (members := self._members()):
            size, described.members = members
        elif self._is_filler(word.text, described):
            described.arbitrary |= word.text in ("any", "arbitrary")
            described.definite |= word.text == "the"
        else:
            understood = False
            if self.current and self._text(self.at - 1) == "@" and not word.is_aside:
                self.current.qualified = True
            self._miss(described, word.written)
            if word.text.startswith("condition"):
                described.adjectives.clear()
        self.after_unknown = not understood or (self.after_unknown and word.text in ("both", "be", "all", "as"))
        self.at += size

    def _is_filler(self, word: str, described: Description) -> bool:
        if word == "some":
            return [self._text(self.at + 1), self._text(self.at + 2) in VERBS] != ["@", True]
        if word in ("its", "their", "first", "next") and described.verb:  # these pick one out
            return False
        if word == "given":
            return self.at > 0 and self._text(self.at - 1) in ("a", "any", "the", "be", "is", "are")
        return word in FILLERS and not (word == "that" and (described.noun or described.unknown))

    def _members(self) -> tuple[int, str] | None:
        """The length and the meaning of "of all functions"."""
        start = self.at + 1
        while self._text(start) in ("all", "possible"):
            start += 1
        found = phrase_at(self.atoms, start, MEMBERS)
        return found and (start - self.at + found[0], found[1])


def _is_moment(words: Sequence[Atom]) -> bool:
    """In "$X$ with $E[X] = 0$ and variance $v$", the variance is that of X."""
    found = phrase_at(words, 0, ARGUMENTS)
    return found is not None and found[1] in ("mean", "variance")


def _is_a_law(node: Node) -> bool:
    return node.kind == "product" and _LAW.match(node.args[0].text) is not None


def _bounded(node: Node) -> Node | None:
    """The one side that is no number, in `0 < \\mu < 1`."""
    is_bound = node.kind == "chain" and all(sign.text in ORDERS for sign in node.args[1::2])
    sides = [side for side in node.args[::2] if names(side)] if is_bound else []
    return sides[0] if len(sides) == 1 else None


def _ends(node: Node) -> dict[str, Node]:
    """Of `A \\to B` or `h : A \\to B`, as the arguments of "from" and "to"."""
    arrow = node.args[-1] if node.kind == "chain" and node.args[1].text == ":" else node
    return dict(zip(("within", "to"), arrow.args, strict=True)) if arrow.is_("infix", r"\to") else {}


def _is_objective(node: Node) -> bool:
    """A function's name, or the function at one letter."""
    if node.kind != "product":
        return is_letter(node)
    call = node.args[-1]
    return len(node.args) == 2 and call.is_("group", "()") and [part.kind for part in call.args] == ["symbol"]


def _shared(items: list[Item]) -> list[Item]:
    """In "$a$, $b$ and $c$ be real" and "real numbers $a$ and $b$", one description is of several formulas."""
    kept: list[Item] = []
    for item in items:
        described = item.description
        joined = item.joiner in (",", "and")
        before = kept[-1] if kept and joined else None
        if item.joiner == "or" and kept and item.is_lone and kept[-1].is_lone and _is_bare(kept[-1]):
            kept[-1].description = described
        if before and not before.description.verb and before.description and not (described or described.unknown):
            if item.is_lone and before.is_lone:
                before.maths += item.maths
                continue
            if item.is_lone or (before.description.plural and before.subject.kind != "list" and not before.condition):
                item.description = before.description
        elif described or described.unknown:
            while joined and kept and item.is_lone and kept[-1].is_lone and _is_bare(kept[-1]):
                first = kept.pop()
                item.maths[:0], item.joiner = first.maths, first.joiner
                joined = item.joiner in (",", "and")
            if joined and kept and _is_bare(kept[-1]) and _takes_description(kept[-1], item):
                kept[-1].description = described
        item.condition = item.condition and not (described.verb and described.noun)
        kept.append(item)
    return kept


def _is_bare(item: Item) -> bool:
    return not (item.description or item.description.unknown or item.description.verb or item.embedded)


def _takes_description(before: Item, item: Item) -> bool:
    """ "$a > 0$ and $b > 0$ be integers"."""
    if not item.description.verb or item.subject.kind == "list" or before.condition:
        return False
    alike = before.node.kind == item.node.kind == "chain" and before.node.args[1:] == item.node.args[1:]
    return item.description.plural or before.is_lone or (alike and not item.description.noun)
