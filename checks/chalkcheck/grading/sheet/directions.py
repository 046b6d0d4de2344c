"""A sheet's directions to students, which the reader would take for mathematics: rules, hints and required results."""

import re
from collections.abc import Iterator, Sequence

from ...reader.document import Formula, Piece, Prose
from ..excerpts import RELATION, by_sentence, saying, words_of

_RULE = re.compile(
    r"\b(?:(?:may|can|must|do|should)(?: ?not|n['’]t)|cannot|may(?: only)?|allowed to) (?:be )?"
    r"(?:assum|use|cit|quot|invok|appl)",
    re.IGNORECASE,
)
_GRANTING = re.compile(r"\bmay (?:also )?assume\b", re.IGNORECASE)
_GIVING = re.compile(
    r"you (?:may|can) (?:also |freely )?(?:use|assume)(?: without proof)?(?: the (?:fact|result|identity|inequality))?"
    r"(?:,? without proof,?)?(?: that)?",
    re.IGNORECASE,
)
_SHOWING = re.compile(
    r"(?:(?:first|then|next|now|finally|hence|also|please|as an? \w+ step|you(?:r \w+)? (?:must|should|needs? to)"
    r"|us(?:e|ing) (?:your|this|that|the (?:previous|above|result)|parts?)\b[^$]*?(?:,| to)),? )*"
    r"(?:show|prove|verify|deduce|conclude) that",
    re.IGNORECASE,
)
_REMARK = re.compile(r"\((?:This|That|Such|These) (?:is|are|was|were|result|bound|inequality|identity|problem)s?\b")
HINT = re.compile(r"\W*(?:hint|tip|suggestion)s?\b", re.IGNORECASE)
_ASKING = re.compile(r"\b(?:show|prov|deriv|establish|verif)(?:e|y|ing)?\b", re.IGNORECASE)
_REQUIRING = re.compile(
    r"\b(?:must|should|ha(?:s|ve) to|needs? to|required to) (?:\w+ )?"
    r"(?:include|contain|derive|appear|establish|obtain|state|reach|(?:pass|go) through)\b"
    r"|^\W*(?:required|intermediate) (?:\w+ )?(?:step|result)s?\b",
    re.IGNORECASE,
)


def as_context(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """Without rules on citing, remarks in brackets or what a hint asks for, and with each required result as a goal."""
    under_hint = False
    for sentence in by_sentence(pieces):
        words = words_of(sentence)
        formulas = [at for at, piece in enumerate(sentence) if isinstance(piece, Formula)]
        relations = [at for at in formulas if RELATION.search(sentence[at].text.value)]
        opening = words.partition("$")[0].strip()
        is_hint = under_hint or bool(HINT.match(words))
        under_hint = is_hint and len(words.split()) == 1
        is_rule = _RULE.search(opening) and not (relations or _GRANTING.search(words) or _ASKING.search(words))
        is_remark = _REMARK.match(words) and not formulas
        if is_rule or is_remark or under_hint or is_hint and relations and _ASKING.search(words):
            yield from (piece for piece in sentence if not isinstance(piece, Prose | Formula))
        elif relations and _GIVING.fullmatch(opening):
            yield from (saying(" Assume that ", sentence[formulas[0]]), *sentence[formulas[0] :])
        elif relations and _SHOWING.fullmatch(opening) and len(opening.split()) > 2:
            yield from (saying(" Show that ", sentence[formulas[0]]), *sentence[formulas[0] :])
        elif relations and _REQUIRING.search(words):
            stated = sentence[relations[0] : formulas[-1] + 1]
            yield from (saying(" Show that ", stated[0]), *stated, saying(". ", stated[-1]))
            yield from (piece for piece in sentence[formulas[-1] :] if not isinstance(piece, Prose | Formula))
        else:
            yield from sentence
