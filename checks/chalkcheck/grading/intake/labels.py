"""The labels of problems and of their parts, as people write them: "Problem 2", "A.10", "2(b)", "(ii)"."""

import re
from collections.abc import Collection
from typing import NamedTuple

WORD = (
    r"(?:(?:solution|answer|proof)s?\s+(?:to|of|for)\s+)?"
    r"(?:probl[eèé]m[aes]?|prob|pr|p|question|ques|qn|qu|q|exercise|exercice|exerc[ií]cio|ejercicio|esercizio|exer|ex"
    r"|task|aufgabe|übung|frage|opgave|oppgave|uppgift|zadanie|pregunta|quest[aã]o|domanda|soru|задача|задание|问题|問題|문제"
    r"|solution|soluci[oó]n|lösung|soln?|answer|ans|n[or]|number)"
)
_SPELLED = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_ORDINAL = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
_VALUES = {word: value for words in (_SPELLED, _ORDINAL, ROMAN) for value, word in enumerate(words, 1)}
_NUMERAL = "|".join(reversed(ROMAN))
_NUMBER = (
    r"(?P<number>[0-9]{1,3}(?:\.[0-9]{1,2})*)"
    r"(?:(?:[.,:]? ?\(|[.,:]? ?part \(?|[._-]|(?: |\. )(?=[a-h]\))|)(?P<part>[a-h])(?!\w)\)?"
    rf"(?:[. ]?\(?(?P<subpart>{_NUMERAL})(?!\w)\)?)?|\.?\((?P<inner>[0-9]{{1,2}}|{_NUMERAL})\))?(?!\w)"
)
_SERIES = r"(?-i:(?P<series>[A-H]))[.-]?"

NAMED = re.compile(
    rf"{WORD}(?:[\s.:#°º~_-]*|[\s.:]+{_SERIES}){_NUMBER}"
    rf"|{WORD}\s+(?P<spelled>{'|'.join(_SPELLED + ROMAN)})\b"
    rf"|(?P<ordinal>{'|'.join(_ORDINAL)})\s+{WORD}\b"
    r"|(?:problem|question|exercise)\s+(?-i:(?P<letter>[A-H]))(?![\w'’])",
    re.IGNORECASE,
)
BARE = re.compile(rf"(?:[#(\[§]\s*)?(?:{_SERIES})?{_NUMBER}", re.IGNORECASE)
_PART = re.compile(
    rf"(?P<word>(?:part|teil|subproblem)\s*)?(?P<open>[(\[])?(?:(?P<roman>{_NUMERAL})|(?P<letter>[a-z])|(?P<digits>[0-9]{{1,2}}))"
    r"(?![\w'’])(?P<close>[)\]][.:]?|[.:](?![\w]))?",
    re.IGNORECASE,
)
POINTS = re.compile(
    r"([0-9]+(?:[.,][0-9]+)?)\s*(?:points?|pts?|marks?|punkte?|puntos?|pontos?|punti)\b\.?", re.IGNORECASE
)


class Label(NamedTuple):
    name: str  # as grades.csv has it: A.2b
    series: str  # A
    path: tuple[int, ...]  # (2, 2)

    @property
    def address(self) -> tuple[str, tuple[int, ...]]:
        return self.series, self.path

    def with_part(self, part: "LabelPart") -> "Label":
        is_attached = part.kind == "letter" and self.name[-1].isdigit()
        return Label(self.name + (part.name if is_attached else f".{part.name}"), self.series, (*self.path, part.place))

    def holds(self, other: "Label") -> bool:
        """Whether the other is one of its parts, at any depth."""
        return self.series == other.series and self.path == other.path[: len(self.path)] != other.path


class LabelPart(NamedTuple):
    name: str
    kind: str  # letter, roman or digits
    place: int


def label_in(match: re.Match[str]) -> Label:
    found = match.groupdict()
    if letter := found.get("letter"):
        return Label(letter, "", (ord(letter) - ord("A") + 1,))
    if not found["number"]:
        return counted(_VALUES[(found["spelled"] or found["ordinal"]).lower()])
    path, series = tuple(map(int, found["number"].split("."))), found["series"] or ""
    label = Label(".".join(filter(None, [series, *map(str, path)])), series, path)
    for part in filter(None, (part_in(found[name] or "") for name in ("part", "subpart", "inner"))):
        label = label.with_part(part)
    return label


def counted(number: int) -> Label:
    return Label(str(number), "", (number,))


def lettered(place: int) -> LabelPart:
    return LabelPart(chr(ord("a") + (place - 1) % 26), "letter", place)


def part_in(text: str) -> LabelPart | None:
    """The part that a heading or an item's label starts with. A bare letter must be all of it."""
    match = _PART.match(text)
    return _part(match) if match and (match["word"] or match["close"] or match.end() == len(text)) else None


def part_at(text: str, start: int) -> tuple[LabelPart, re.Match[str]] | None:
    """The same in running text, where it needs its punctuation."""
    match = _PART.match(text, start)
    return (_part(match), match) if match and (match["close"] or match["word"] and match["open"]) else None


def _part(match: re.Match[str]) -> LabelPart:
    if match["roman"]:
        return LabelPart(match["roman"].lower(), "roman", _VALUES[match["roman"].lower()])
    if match["digits"]:
        return LabelPart(match["digits"], "digits", int(match["digits"]))
    return lettered(ord(match["letter"].lower()) - ord("a") + 1)


def known_as(label: Label, known: Collection[Label]) -> Label | None:
    """The sheet's label for a student's: 2 is A.2, 2b is a part of 2, and 3.2 may be problem 2 of set 3."""
    series = list(dict.fromkeys(one.series for one in known))
    among = [label.series] if label.series in series else series if not label.series or series == [""] else []
    sets = {one.path[:1] for one in known}
    paths = [label.path[:length] for length in range(len(label.path), 0, -1)]
    paths += [label.path[1:]] if "." in label.name and label.name[-1].isdigit() else []
    if len(sets) == 1 and all("." in one.name for one in known):
        paths += [(*first, *label.path) for first in sets]
    by_address = {one.address: one for one in known}
    return next((by_address[key] for path in paths for one in among if (key := (one, path)) in by_address), None)


def label_of_file(path: str) -> Label | None:
    """The problem that a file such as `problem2.tex`, `hw3_q2b.md` or `q2/main.tex` is named after."""
    *folders, name = path.split("/")
    for stem in (name.rpartition(".")[0], *folders[-1:]):
        words = re.sub(r"(?<=[0-9]) (?=[a-h]$)", "", re.sub(r"[^\w.]+|_+", " ", stem))
        if match := re.search(rf"(?<![a-z])(?:{NAMED.pattern})", words, re.IGNORECASE) or BARE.fullmatch(words):
            return label_in(match)
    return None
