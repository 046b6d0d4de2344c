"""Which theorems the sheet lets an answer cite, and whether an answer cites another."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from ...reader.document import Piece, Place
from ..excerpts import sentences

_USE = r"(?:use|cite|quote|invoke|apply|assume|appeal to|rely on)"
_USED = r"(?:used|cited|quoted|invoked|applied|assumed|allowed|permitted)"
_NOT = r"(?:(?:may|must|can|should|shall|do)\s?(?:not|n['’]?t)|can['’]t|never|not (?:allowed|permitted) to)"
_BAN = re.compile(
    rf"(?:\b{_NOT} (?:\w+ly |just )?{_USE}(?: or {_USE})?|\bwithout (?:using|citing|quoting|invoking|appealing to)"
    rf"|\b(?:forbidden|not allowed|not permitted):|\bbut not\b|\bwithout\b)"
    r"(?P<after>.+?)(?=[;(]|\bbut\b|\b(?:show|prove)\b|$)"
    rf"|(?P<before>[^;]+?) (?:{_NOT} be {_USED}|(?:is|are) (?:not {_USED}|forbidden|off limits))",
    re.IGNORECASE,
)
_ONLY = re.compile(rf"\b(?:only {_USE}|{_USE} only|{_USE} (?:nothing|no \w+) (?:but|except))\b(?P<names>.+)", re.I)
_MAY = re.compile(rf"\b(?:may|can|allowed to|free to) (?:also )?{_USE}\b(?P<names>.+?)(?=[;(]|\bbut\b|$)", re.I)
_KIND = r"(?:inequalit(?:y|ies)|theorems?|lemmas?|bounds?|rules?|formulas?|identit(?:y|ies)|laws?|principles?)"
_NAMED_RESULT = re.compile(rf"\b(?P<name>[A-Z][\w–-]+?)(?:['’]s?)? {_KIND}\b")
_FILLER = re.compile(
    rf"\b(?:the|an?|any|of|from|in|class|lectures?|notes|here|either|itself|directly|this|that|these|problem|for|your"
    rf"|proof|answer|by|name|results?|facts?|it|them|{_KIND})\b|['’]s?\b"
)
_SPELLINGS = {"cauchy schwarz": "cauchy", "cauchy schwartz": "cauchy", "chebyshev": "chebys", "chebychev": "chebys"}
_SPELLINGS |= {"tchebychev": "chebys", "tschebyscheff": "chebys", "markow": "markov", "markoff": "markov"}
_ABBREVIATIONS = {r"\bC[.–-]*B?[.–-]*S\b": "Cauchy", r"\bAM[ /–-]*GM\b": "AM GM"}


@dataclass(frozen=True)
class Citing:
    """Names as the sheet writes them."""

    forbidden: tuple[str, ...] = ()
    only: tuple[str, ...] | None = None  # if the sheet lists all that may be cited
    allowed: tuple[str, ...] = ()

    def breach(self, pieces: Sequence[Piece]) -> tuple[str, Place] | None:
        """The first result that an answer names and may not, with its place."""
        for sentence, place in sentences(pieces):
            said = _BAN.sub(" ", sentence)  # restating the rule is no citation
            for name in self.forbidden:
                if mentions(said, name):
                    return name, place
            for found in _NAMED_RESULT.finditer(said) if self.only is not None else ():
                if _key(found["name"]) and not any(mentions(found[0], name) for name in self.only or ()):
                    return found[0], place
        return None


def read_citing(pieces: Sequence[Piece]) -> Citing:
    forbidden: list[str] = []
    allowed: list[str] = []
    only: list[str] | None = None
    for sentence, _ in sentences(pieces):
        words = re.sub(r"\$.*?\$|(?i:without loss of generality|without proof)", " ", sentence)
        for ban in _BAN.finditer(words):
            forbidden += _names(ban["after"] or ban["before"])
        if granted := _MAY.search(_BAN.sub(" ", words)):
            allowed += _names(granted["names"])
        if listed := _ONLY.search(words):
            only = [*(only or ()), *_names(listed["names"])]
    return Citing(tuple(forbidden), None if only is None else tuple(only), tuple(allowed))


def _names(listing: str) -> list[str]:
    names = (name.strip(" .:,)") for name in re.split(r",|\b(?:and|or|nor)\b", listing))
    return [re.sub(rf"({_KIND})\b.*(?<!\w)(?:here|in this \w+|itself)$", r"\1", name) for name in names if _key(name)]


def mentions(text: str, name: str) -> bool:
    key = _key(name)
    if key == "union":  # the one name that is also everyday mathematics
        return bool(re.search(r"union.bound|boole\b|subadditiv", text, re.IGNORECASE))
    return bool(re.search(rf"\b{re.escape(key)}", _key(text)))


def _key(name: str) -> str:
    """What is left to know a result by: "Markov's inequality" and "la desigualdad de Márkov" both hold "markov"."""
    for short, full in _ABBREVIATIONS.items():
        name = re.sub(short, full, name)
    plain = "".join(char for char in unicodedata.normalize("NFD", name.casefold()) if not unicodedata.combining(char))
    key = " ".join(re.findall(r"\w+", _FILLER.sub(" ", plain)))
    for spelling, usual in _SPELLINGS.items():
        key = key.replace(spelling, usual)
    return key
