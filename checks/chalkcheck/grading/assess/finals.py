"""A student's final answer to a question, beside the key's."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...judge import Ruling
from ...kernel import normal
from ...printing import latex
from ...reader.document import Formula, Piece, Place
from ...terms import EQUATIONS, MATRIX, OPERATORS, REAL, Term, Trait, conjuncts, having, subterms, var
from ..excerpts import RELATION
from ..intake.wording import placed_tokens
from ..output.store import key_of
from ..sheet.problems import Goal, Problem
from .asides import term_of
from .chains import link_of, spelling
from .plain import unfolded
from .reasoners import Claim, fails, follows
from .work import new_claims

# What is still to be worked out, unless the key's answer has it too.
_BINDERS = having(Trait.OVER_SET, Trait.OVER_LAW, Trait.ANALYTIC)
_UNEVALUATED = having(Trait.UNSOLVED) | {name for name in _BINDERS if OPERATORS[name].result in (REAL, MATRIX)}
_BOXED = re.compile(r"\\boxed\s*\{((?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})*)\}")


@dataclass(frozen=True)
class Final:
    value: Term
    is_right: bool | None  # None if there is no telling
    name: str  # the same for equivalent values
    statement: Term | None = None  # that the quantity asked for has this value, in the student's spelling
    ruling: Ruling | None = None  # of the first step on the way to the value that is not proved
    place: Place | None = None  # of the formula that ends in it, if no step does

    @property
    def reading(self) -> str:
        return latex(self.value)


def final_in_steps(goal: Goal, steps: Sequence[Ruling]) -> Final | None:
    """The last closed form that the student's equations join to the quantity asked for."""
    if goal.term.op not in EQUATIONS:
        return None
    asked, answer = goal.term.args[:2]
    given = [fact.term for fact in goal.given]
    links = [
        (ruling, part.args[:2])
        for ruling in steps
        for part in (conjuncts(ruling.claim) if ruling.claim else ())
        if part.op == goal.term.op and part.args[0].type is asked.type
    ]
    sides = list(dict.fromkeys(side for _, both in links for side in both))
    starts = [side for side in sides if spelling(side) is spelling(asked)] or [
        side for side in sides if _is_the_same_question(side, goal, given)
    ]
    if not starts or asked is answer:
        return None
    joined = {spelling(side) for side in starts}
    for _ in links:
        joined |= {spelling(side) for _, both in links if joined & set(map(spelling, both)) for side in both}
    ends = [
        (ruling, side)
        for ruling, both in links
        for side in both
        if spelling(side) in joined and side not in starts and _is_closed(side, goal)
    ]
    if not ends:
        return None
    value = ends[-1][1]
    is_right, name = _compared(value, goal)
    statement = goal.term.with_args((starts[0], value, *goal.term.args[2:]))
    # A wrong value after the right one may be a remark on another case.
    is_withdrawn = is_right is False and any(_compared(side, goal)[0] for _, side in ends[:-1])
    unproved = (one for one, both in links if spelling(both[0]) in joined and one.result.verdict != "proved")
    return Final(value, is_right, name, statement, None if is_withdrawn else next(unproved, None))


def follows_work(final: Final, problem: Problem, claims: Sequence[Claim]) -> bool:
    """Whether an equation before it makes use of what is given, and is more than a value for what is asked.

    Nobody was told the answer, so it cannot have been argued in a circle.
    """
    goals = [goal for goal in problem.goals if goal.is_answer]
    given = [fact.term for fact in goals[-1].given]
    types = tuple(term for term in given if term.op == "member")
    asked = {spelling(side): goal for goal in goals for side in goal.term.args[:1]}
    links = [(claim.term, link) for claim in claims if (link := link_of(claim.term)) and link.kind == "eq"]
    last = max((at for at, (_, link) in enumerate(links) if final.value in link[::2]), default=-1)
    fresh = {claim.term for claim in new_claims(claims, given, goals[-1].term)}
    for term, link in links[: last + 1]:
        sides = [side for side in link[::2] if spelling(side) not in asked]
        is_a_value = len(sides) < 2 and all(_is_closed(side, goal) for side in sides for goal in goals)
        is_about_it = any(part.op == "named" or part in asked for part in (*subterms(term), *subterms(spelling(term))))
        if term in fresh and not is_a_value and (is_about_it or fails(term, types, "quick")):
            return True
    return False


def final_in_text(goal: Goal, problem: Problem, pieces: Sequence[Piece]) -> Final | None:
    """What is boxed, or else what the last formula ends in."""
    formulas = [piece for piece in pieces if isinstance(piece, Formula)]
    boxed = [(piece, box) for piece in formulas for box in _BOXED.findall(piece.text.value)]
    for piece, text in (boxed or [(piece, piece.text.value) for piece in formulas])[-1:]:
        last = re.sub(
            r"\\end\{[a-z*]+\}\s*$|[&.,\s]+$|^[&\s]+", "", re.split(rf"{RELATION.pattern}|\\approx", text)[-1]
        )
        equation = term_of(f"{last} = {last}", piece, problem)
        link = link_of(equation) if equation else None
        if link and goal.term.op in EQUATIONS and link.left.type is goal.term.args[1].type:
            return (
                Final(link.left, *_compared(link.left, goal), place=_start(piece))
                if _is_closed(link.left, goal)
                else None
            )
    return None


def _start(formula: Formula) -> Place:
    return formula.text.place(next((span[0] for _, span in placed_tokens(formula.text.value)), 0))


def is_true_by_the_key(claim: Term, goal: Goal) -> bool:
    """Whether it sets the quantity asked for equal to something that has the key's value."""
    if claim.op != goal.term.op or claim.op not in EQUATIONS:
        return False
    sides = [claim.args[:2], claim.args[1::-1]]
    return any(spelling(one) is spelling(goal.term.args[0]) and _compared(other, goal)[0] for one, other in sides)


def touches(claim: Term, goal: Goal) -> bool:
    """Whether the values of its sides could tell the answer."""
    if goal.term.op not in EQUATIONS or (link := link_of(claim)) is None:
        return True
    asked, given = goal.term.args[0], tuple(fact.term for fact in goal.given)
    if asked.op == "var" or spelling(asked) in set(subterms(spelling(claim))):
        return True
    return any(not fails(_equation(side, goal), given, "quick") for side in link[::2] if side.type is asked.type)


def _is_the_same_question(side: Term, goal: Goal, given: Sequence[Term]) -> bool:
    asked = goal.term.args[0]
    is_alike = unfolded(side).op == unfolded(asked).op and not _is_closed(side, goal)
    same = goal.term.with_args((asked, side, *goal.term.args[2:]))
    return is_alike and not fails(same, tuple(given), "quick") and follows(same, given, "prover")


def _is_closed(value: Term, goal: Goal) -> bool:
    asked, answer = goal.term.args[:2]
    if asked is not answer and spelling(asked) in set(subterms(spelling(value))):
        return False
    known = {variable for fact in goal.given for variable in fact.term.variables} | goal.term.variables
    return set(_unevaluated(value)) <= set(_unevaluated(answer)) and value.variables <= known


def _unevaluated(term: Term) -> Iterator[str]:
    """A defined symbol is a value, whatever it stands for."""
    if term.op in _UNEVALUATED:
        yield term.op
    for part in term.args if term.op != "named" else ():
        yield from _unevaluated(part)


def _equation(value: Term, goal: Goal) -> Term:
    return goal.term.with_args((value, *goal.term.args[1:]))


def _compared(value: Term, goal: Goal) -> tuple[bool | None, str]:
    given, same = tuple(fact.term for fact in goal.given), _equation(value, goal)
    is_wrong = follows(~same, given) or fails(same, given, "quick")
    is_right = False if is_wrong else follows(same, given, "prover") or None
    named = goal.term.args[1] if is_right else value
    entry = named(var("#row"), var("#column")) if named.type is MATRIX else named
    return is_right, key_of(repr(normal(entry) if entry.type is REAL else spelling(entry)))[:6]
