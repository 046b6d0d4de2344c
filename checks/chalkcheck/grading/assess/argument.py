"""An answer as an argument: what it establishes, under which suppositions, and whether it says that it is done."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from ...judge import Judgement, Ruling
from ...judge.context.premises import variables_of
from ...reader.document import Formula, Piece
from ...reader.statements import Fact
from ...terms import Term, conjuncts, substitute
from ..excerpts import sentences
from ..sheet.problems import in_sheet
from .chains import link_of
from .plain import is_evident
from .reasoners import Claim, follows

_CLOSING = re.compile(
    r"\bas (?:required|desired|claimed|wanted|needed|stated|asked|was to be)|\bwe(?: are|['’]re) done"
    r"|\bdemostrado|\bzu zeigen war"
    r"|\b(?:claim|result|goal|conclusion|statement|bound|inequality|identity) (?:then |now )?(?:follows|holds)"
    r"|\b(?:which|this|that) is (?:exactly |just )?(?:the (?:claim|goal|result|desired|required)|what (?:we|was))"
    r"|\b(?:which|this|that) (?:proves|finishes|completes|concludes)|\b(?:finish|complet|conclud)\w+ the proof"
    r"|\b(?:gives|yields|get|obtain) the (?:claim|result|desired)",
    re.IGNORECASE,
)
_END_MARK = re.compile(r"\bq\.?e\.?d\b|\bcqfd\b|[∎□■]|\\(?:qed|(?:black)?square)", re.IGNORECASE)
_MEETING = re.compile(r"\b(?:always|clearly|obviously|trivially|which is) (?:true|holds)\b", re.IGNORECASE)
_REVERSING = re.compile(
    r"\b(?:reversible|reversed|equivalences|are (?:all )?equivalent)\b"
    r"|\b(?:initial|original|first) (?:\w+ ){1,2}?(?:holds|is (?:also )?true)",
    re.IGNORECASE,
)
_GIVING_UP = re.compile(
    r"n['’]t\b|\bnot (?:sure|see|know|able|finish)|\bcannot\b|\bstuck\b|\bout of time|\btodo\b", re.I
)
_BASE_CASE = re.compile(r"\s*\\?[a-zA-Z]+\s*=\s*([0-9])\s*[.,:]?\s*")


@dataclass(frozen=True)
class Argument:
    claims: Sequence[Claim]  # in the text's order
    ranges: Sequence[Term] = ()  # of the student's own letters
    demands: Sequence[Term] = ()  # "it suffices to show"
    closes: bool = False  # with words such as "as required", which state the goal without a formula
    ends: bool = False  # with a mark such as ∎, which people put under unfinished work too
    starts: Collection[int] = ()  # the small numbers that it sets a letter to, as for a base case

    def granting(self, terms: Sequence[Term]) -> Argument:
        """With these suppositions established."""
        claims = [replace(claim, conditions=claim.conditions.difference(terms)) for claim in self.claims]
        return replace(self, claims=[*map(Claim, terms), *claims])

    def renamed(self, old: Term, new: Term) -> Argument:
        rename = partial(substitute, replacements={old: new})
        claims = [
            replace(one, term=rename(one.term), conditions=frozenset(map(rename, one.conditions)))
            for one in self.claims
        ]
        return replace(self, claims=claims, ranges=[*map(rename, self.ranges)], demands=())


def argument_of(
    judgement: Judgement, steps: Sequence[Ruling], given: Sequence[Term], idle: Collection[Fact]
) -> Argument:
    """`steps` are all proved. The student's `idle` assumptions ask for nothing, and so are no conditions."""
    pieces = judgement.derivation.document.pieces
    letters = variables_of(given)
    claims = [Claim(fact.term) for fact in idle if fact.term.variables <= letters]
    arrows: list[Claim] = []
    for ruling in steps:
        if ruling.claim is None:
            continue
        conditions = frozenset(_conditions(ruling, given, claims, idle))
        for part in conjuncts(ruling.claim):
            claim = Claim(part, conditions, ruling.step.chain, ruling.step.hints)
            (arrows if part.op in ("iff", "implies") else claims).append(claim)
    demands = [demand.term for demand in judgement.derivation.demands if not in_sheet(demand.place)]
    settings = (_BASE_CASE.fullmatch(piece.text.value) for piece in pieces if isinstance(piece, Formula))
    ending = _ending(pieces)
    return Argument(
        [*claims, *_along(arrows, claims, given), *arrows],
        list(dict.fromkeys(fact.term for one in steps for fact in one.step.facts if _is_a_range(fact, letters))),
        demands,
        bool(_CLOSING.search(ending) or _REVERSING.search(ending) or demands and _MEETING.search(ending)),
        bool(_END_MARK.search(ending)),
        {int(setting[1]) for setting in settings if setting},
    )


def _conditions(
    ruling: Ruling, given: Sequence[Term], claims: Sequence[Claim], idle: Collection[Fact]
) -> Iterator[Term]:
    """The left side of an arrow is no condition once it is established, but passes on those that it stands under."""
    known, letters = [*given, *(claim.term for claim in claims)], variables_of(given)
    for fact in ruling.step.facts:
        if fact.kind not in ("assumed", "declared") or in_sheet(fact.place) or fact.step is not None or fact in idle:
            continue
        if _is_a_range(fact, letters) or _only_names(fact, ruling, letters) or _is_an_earlier_case(fact, ruling):
            continue
        earlier = [claim for claim in claims if claim.term is fact.term] if fact.antecedent else []
        if earlier:
            yield from earlier[-1].conditions
        elif not (fact.antecedent and follows(fact.term, known, "surface")):
            yield fact.term


def _is_an_earlier_case(fact: Fact, ruling: Ruling) -> bool:
    """Whether the step does without it, and stands under a later supposition that rules it out."""
    step = ruling.step
    later = [one.term for one in step.facts if one.kind == "assumed" and one.place > fact.place]
    later = [term for term in later if term.variables & fact.term.variables]
    return fact in step.soft and fact not in ruling.assumptions and bool(later) and follows(~fact.term, later)


def _is_a_range(fact: Fact, letters: frozenset[Term]) -> bool:
    return fact.term.op == "member" and fact.term.args[0].op == "var" and fact.term.args[0] not in letters


def _only_names(fact: Fact, ruling: Ruling, letters: frozenset[Term]) -> bool:
    """To say "at w = ŵ" asks nothing of ŵ if neither the claim nor another supposition speaks of w."""
    link = link_of(fact.term)
    if link is None or link.kind != "eq" or link.left.op != "var" or ruling.claim is None:
        return False
    others = [one.term for one in ruling.step.facts if one is not fact and one.kind not in ("claimed", "guessed")]
    return link.left not in letters | variables_of([ruling.claim, link.right, *others])


def _along(arrows: Sequence[Claim], claims: Sequence[Claim], given: Sequence[Term]) -> list[Claim]:
    """What arrows lead to from a statement that is given, shown or evident. So an argument may run upwards."""
    moves = [(arrow, arrow.term.args[0], arrow.term.args[1]) for arrow in arrows]
    moves += [(arrow, right, left) for arrow, left, right in moves if arrow.term.op == "iff"]
    reached: dict[Term, Claim] = {}
    for arrow, start, _ in moves:
        known = [*given, *(claim.term for claim in claims if claim.conditions <= arrow.conditions)]
        if is_evident(start, given) or follows(start, known, "surface"):
            reached[start] = Claim(start, arrow.conditions)
    while onward := [(arrow, start, end) for arrow, start, end in moves if start in reached and end not in reached]:
        reached |= {end: Claim(end, arrow.conditions | reached[start].conditions) for arrow, start, end in onward}
    return list(reached.values())


def says_reversible(pieces: Sequence[Piece]) -> bool:
    """Whether it ends by saying that its steps lead back to where it started."""
    return bool(_REVERSING.search(_ending(pieces)))


def _ending(pieces: Sequence[Piece]) -> str:
    """The words from the last formula on, unless they give up."""
    said = [words for words, _ in sentences(pieces)]
    last = max((at for at, words in enumerate(said) if "$" in words), default=0)
    ending = " ".join(said[max(last - (len(said[last]) < 20), 0) :]) if said else ""
    return "" if _GIVING_UP.search(ending) else ending
