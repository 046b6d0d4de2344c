"""What a student takes for granted that the sheet does not give."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...judge import Judgement
from ...printing import latex
from ...reader.document import Place
from ...reader.statements import Fact
from ...terms import EQUATIONS, Term, by_key, conjunction, conjuncts, exists, substitute
from ..excerpts import sentences
from ..sheet.problems import Problem, in_sheet
from .chains import spelling
from .reasoners import follows, is_an_instance
from .work import rearranges

_ASSUMING = re.compile(r"\b(?:assum(?:e|ing)|suppose|wlog|without loss)\b", re.IGNORECASE)
_DENYING = re.compile(
    r"contrad|contrary|otherwise|opposite|suppose not|assume not|\bfalse\b|\bfails\b|not (?:hold|true)"
)
_HOLDING = re.compile(r"\b(?:holds|true|hypothesis)\b")
_RESTATING = re.compile(r"\b(?:setting|set-?up|hypotheses|conditions|assumptions|given|notation|above|familiar)\b")
_ZEROING = re.compile(r"\b(?:set|equat)\w* .*?(?:\bzero\b|\bto \$?0|= ?0)", re.IGNORECASE)


def added_assumptions(problem: Problem, judgement: Judgement) -> Iterator[tuple[Fact, str]]:
    """What the student takes for granted to the end, and the sheet does not give."""
    if clash := [fact for fact in judgement.contradictory if not in_sheet(fact.place)]:
        yield clash[-1], "this assumption contradicts the others."
    given = [fact.term for goal in problem.goals for fact in goal.given]
    known = {spelling(part) for term in given for part in conjuncts(term)}
    names = stand_ins(problem, judgement).keys()
    standing = [fact for fact in standing_assumptions(judgement) if names.isdisjoint(fact.term.variables)]
    for fact in standing:
        if fact in clash[-1:] or all(spelling(part) in known for part in conjuncts(fact.term)):
            continue
        fresh = fact.term.variables - problem.variables
        if fresh and is_an_instance(fact.term, given):
            continue
        if not fresh and any(_is_goal(fact.term, goal.term, given) for goal in problem.goals):
            yield fact, "the goal is assumed."
        elif not (_can_be_met(fresh, standing, given, problem) if fresh else _is_given(fact, given, judgement)):
            yield fact, f"the assumption ${latex(fact.term)}$ is added, which the sheet does not give."


def standing_assumptions(judgement: Judgement) -> list[Fact]:
    """The student's own assumptions that no case, contradiction or induction discharges."""
    own = [step for step in judgement.derivation.steps if not in_sheet(step.place)]
    closed = {one for step in own for fact in step.facts for one in fact.discharged}
    facts = [*judgement.derivation.assumptions, *(fact for step in judgement.derivation.steps for fact in step.facts)]
    return [
        fact
        for fact in dict.fromkeys(facts)
        if fact.kind in ("assumed", "declared") and fact.step is None and not in_sheet(fact.place)
        if not fact.supposed and (fact not in closed or fact in judgement.derivation.assumptions)
    ]


def stand_ins(problem: Problem, judgement: Judgement) -> dict[Term, Term]:
    """The student's letters that are only assumed to be what one of the sheet's is: the w of "set ∇L(w) = 0" is ŵ."""
    given = [fact.term for goal in problem.goals for fact in goal.given]
    asked = by_key({one for goal in problem.goals for one in goal.term.variables})
    standing = standing_assumptions(judgement)
    equations = [fact.term for fact in standing if fact.term.op in EQUATIONS]
    found = {}
    for own in {one for term in equations for one in term.variables} - problem.variables:
        said = [fact for fact in standing if own in fact.term.variables]
        for theirs in asked:
            if theirs.type is own.type and not any(theirs in fact.term.variables for fact in said):
                moved = (replace(fact, term=substitute(fact.term, {own: theirs})) for fact in said)
                if all(_is_given(fact, given, judgement) for fact in moved):
                    found[own] = theirs
    return found


def _is_goal(assumption: Term, goal: Term, given: Sequence[Term]) -> bool:
    return spelling(assumption) is spelling(goal) or follows(goal, [*given, assumption]) and not follows(goal, given)


def _is_given(fact: Fact, given: Sequence[Term], judgement: Judgement) -> bool:
    """Setting the gradient to zero adds nothing where the sheet says that it is zero."""
    said = (words for words, place in sentences(judgement.derivation.document.pieces) if place <= fact.place)
    is_zeroing = _ZEROING.search(" ".join(list(said)[-2:])) and fact.term.op in EQUATIONS
    return follows(fact.term, given, "prover") if is_zeroing else rearranges(fact.term, given)


def _can_be_met(fresh: frozenset[Term], standing: Sequence[Fact], given: Sequence[Term], problem: Problem) -> bool:
    """Whether what is said of the student's own symbols asks nothing of the sheet's: "let t > 0" does not."""
    said = [fact.term for fact in standing if fact.term.variables & fresh]
    ranges = [term for term in said if term.op == "member" and term.args[0] in fresh]
    if all(term in ranges or not term.variables & problem.variables for term in said):
        return True
    claim = conjunction(said)
    for variable in by_key(claim.variables - problem.variables):
        claim = exists(variable, claim)
    return not any(follows(goal.term, [*given, *said]) for goal in problem.goals) and follows(claim, given, "prover")


def assumed_in_words(problem: Problem, judgement: Judgement) -> Place | None:
    """An assumption in words that the reader did not understand, and the sheet does not use."""
    missed = [gap.words.lower() for gap in judgement.derivation.gaps if gap.variables & problem.variables]
    theirs = " ".join(words for words, _ in sentences(problem.text.pieces)).lower()
    unknown = [words for words in missed if words not in theirs]
    said = [(words.lower(), place) for words, place in sentences(judgement.derivation.document.pieces)]
    inducts = any("induct" in words for words, _ in said)
    for words, place in said:
        found = _ASSUMING.search(words)
        rest = words[found.end() :] if found else ""
        if not rest or rest in theirs or _DENYING.search(words) or inducts and _HOLDING.search(rest):
            continue
        if any(one in rest for one in unknown) or "$" not in rest and not _RESTATING.search(rest):
            return place
    return None
