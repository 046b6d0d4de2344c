"""Whether claims are real work towards a goal.

The prover can prove many a goal from the sheet alone, so a proved goal says nothing about the student. Claims are
work only if they make the goal easier: a weaker reasoner gets there with them, or gets there with fewer hypotheses.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

from ...kernel import assume, normal, polynomial, presupposition, solve
from ...prover import prove
from ...terms import REAL, Term, beta, by_key, conjuncts, eq, num, op, substitute, subterms, var
from .chains import link_of, links_to, spelling
from .surface import as_sum, surface

Reasoner = Literal["surface", "linear", "algebra", "prover"]  # the weakest first

_DERIVATIVES = ("gradient", "derivative")


@dataclass(frozen=True)
class Claim:
    """A proved step of the student's."""

    term: Term
    conditions: frozenset[Term] = frozenset()  # the student's own suppositions in force there
    chain: int | None = None


def follows(goal: Term, premises: Sequence[Term], reasoner: Reasoner = "linear") -> bool:
    return _follows(goal, tuple(dict.fromkeys(premises)), reasoner)


@lru_cache(maxsize=1 << 12)  # what follows from the sheet alone is asked for every student
def _follows(goal: Term, premises: tuple[Term, ...], reasoner: Reasoner) -> bool:
    if reasoner == "surface":
        return follows(surface(goal), [surface(premise) for premise in premises])
    facts = [assume(premise) for premise in premises]
    if reasoner == "prover":
        return prove(goal, facts, effort="quick") is not None
    return solve(goal, facts, linear=reasoner == "linear") is not None


def new_claims(claims: Sequence[Claim], given: Sequence[Term], goal: Term) -> list[Claim]:
    """Those that neither repeat the question nor only compare letters and numbers."""
    known = {spelling(part) for formula in (*given, goal) for part in conjuncts(formula)}
    return [claim for claim in claims if spelling(claim.term) not in known and not _is_idle(claim.term)]


def is_work(claims: Sequence[Claim], given: Sequence[Term], goal: Term) -> bool:
    claims = [claim for claim in claims if not _is_the_goal_in_disguise(claim.term, given, goal)]
    fresh = new_claims(claims, given, goal)
    terms = list(dict.fromkeys(claim.term for claim in fresh))
    if not terms:
        return False
    if links_to(goal, [claim.term for claim in claims], given, terms) == 2:
        return True
    if follows(goal, given, "surface"):  # the problem asks for no more than rearranging
        return follows(goal, terms, "surface") or any(is_rescaled(term, goal) for term in terms)
    # A claim that alone is as good as the goal is the goal in other words, unless a calculation leads up to it.
    steps = [term for term in terms if not follows(goal, [*given, term], "surface")]
    if not steps:
        return False
    if follows(goal, [*given, *steps], "surface") or any(_is_about_a_summand(term, goal) for term in steps):
        return True
    if follows(goal, given):
        return any(_replaces_a_part(term, goal) for term in steps) and len(steps) > 1
    leaps = {term for term in terms if follows(goal, [*given, term])}
    lengths = Counter(claim.chain for claim in fresh)
    if any(claim.chain is not None and lengths[claim.chain] > 1 for claim in fresh if claim.term in leaps):
        return True
    if follows(goal, given, "algebra"):
        helps = follows(goal, [*given, *(term for term in steps if term not in leaps)])
        return helps or any(is_rescaled(term, goal) for term in steps)
    easier = _makes_easier([term for term in steps if term not in leaps], given, goal)
    return easier or _multiplies_out(steps, given, goal)


def _multiplies_out(steps: Sequence[Term], given: Sequence[Term], goal: Term) -> bool:
    """For a goal that is algebra once its sums are multiplied out: several steps bring it into new forms."""
    sizes = counts(goal, given)
    if not (sizes and follows(goal, [*given, *sizes], "algebra")):
        return False
    return sum(is_rescaled(term, goal, sizes) for term in steps) > 1


def counts(goal: Term, given: Sequence[Term]) -> list[Term]:
    """That a sum of n ones is n, which multiplying out a sum leaves to do."""
    sums = {part for part in subterms(normal(goal)) if part.op == "sum" and not part.loose}
    ones = [part for part in by_key(sums) if part.args[0].op == "range" and not part.args[1].variables]
    sizes = (eq(part, part.args[0].args[1] - part.args[0].args[0] + num(1)) for part in ones)
    return [size for size in sizes if follows(size, given, "prover")]


def _is_the_goal_in_disguise(claim: Term, given: Sequence[Term], goal: Term) -> bool:
    """An inequality that is the goal with its terms respelled one for one: a chain around it proves nothing."""
    link, target = link_of(spelling(claim)), link_of(spelling(goal))
    if not (link and target and link.kind != "eq" and link.left.type is target.left.type is REAL):
        return False
    if polynomial(link.right - link.left) != polynomial(target.right - target.left):
        return False
    gaps = [as_sum(one.right - one.left) for one in (link, target)]
    is_reshaped = len({len(gap.keys() - {()}) for gap in gaps}) > 1 or len(gaps[0]) < 2
    is_termwise = any(part.op in ("sum", "prod") for part in subterms(claim))
    in_new_terms = surface(claim).variables - surface(goal).variables
    uses_a_given = any(in_new_terms & surface(fact).variables for fact in given)
    if is_reshaped or is_termwise or uses_a_given or _is_an_instance(claim, given) or follows(claim, given, "algebra"):
        return False
    # What holds without the sheet's hypotheses is a known inequality, such as Jensen's.
    return not follows(claim, [fact for fact in given if fact.op == "member"], "prover")


def _makes_easier(steps: Sequence[Term], given: Sequence[Term], goal: Term) -> bool:
    if steps and follows(goal, [*given, *steps], "algebra"):
        return True
    if (bridges := list(same_events(steps, given, goal))) and follows(goal, [*given, *steps, *bridges], "algebra"):
        return not follows(goal, [*given, *bridges], "algebra")
    news = [*(term for term in steps if not rearranges(term, given)), *_with_derivatives(steps, given)]
    if len(news) == 1 and _is_an_instance(news[0], given):
        return False
    # To restate what the goal needs in order to have a meaning, such as an inverse, does not make it easier.
    needed = {normal(part) for part in conjuncts(presupposition(goal))}
    hypotheses = [fact for fact in given if fact.op != "member" and normal(fact) not in needed]
    fewer = ([fact for fact in given if fact is not dropped] for dropped in (*reversed(hypotheses), None))
    return bool(news) and any(
        not follows(goal, rest, "prover") and follows(goal, [*rest, *news], "prover") for rest in fewer
    )


def rearranges(claim: Term, given: Sequence[Term]) -> bool:
    """Whether it only repeats or adds up hypotheses, at every point if they hold so. To differentiate is more,
    and so is to bound by an indicator."""
    values = {fact.args[0]: fact.args[1] for fact in given if fact.op == "eq" and fact.args[0].op == "var"}
    claim, given = substitute(claim, values), [substitute(fact, values) for fact in given]
    plain = [fact for fact in given if not any(part.op in _DERIVATIVES for part in subterms(fact))]
    if any(part.op == "ind" for part in subterms(claim)):
        return follows(claim, given, "surface")
    at_a_point = [_at_a_point(part) for fact in plain for part in conjuncts(fact)]
    return follows(claim, given, "surface") or follows(_at_a_point(claim), [*plain, *at_a_point])


def _is_an_instance(claim: Term, given: Sequence[Term]) -> bool:
    """Whether it only adds up what the hypotheses about every element say of its letters."""
    instances = [
        op("implies", op("member", letter, fact.args[0]), beta(fact.args[1], letter))
        for fact in given
        for letter in by_key(claim.variables)
        if fact.op == "forall" and letter.type is fact.args[1].type.args[0]
    ]
    return bool(instances) and follows(claim, [*given, *instances])


def _at_a_point(formula: Term) -> Term:
    return beta(formula.args[1], var("#point", formula.args[1].type.args[0])) if formula.op == "forall" else formula


def same_events(steps: Sequence[Term], given: Sequence[Term], goal: Term) -> Iterator[Term]:
    """That a probability in the goal is one in the steps, which people pass over: |X| ≥ t is X² ≥ t²."""

    def probabilities(formulas: Sequence[Term]) -> list[Term]:
        parts = (part for formula in formulas for part in subterms(formula))
        return list(dict.fromkeys(part for part in parts if part.op == "prob" and not part.loose))

    for wanted in probabilities([goal]):
        for found in probabilities(steps):
            if found is not wanted and follows(eq(wanted, found), given, "prover"):
                yield eq(wanted, found)


def _with_derivatives(steps: Sequence[Term], given: Sequence[Term]) -> Iterator[Term]:
    """The hypotheses about a derivative that the student has worked out, with its value put in."""
    for link in filter(None, map(link_of, steps)):
        for side, value in ((link.left, link.right), (link.right, link.left)):
            if link.kind == "eq" and side.op in _DERIVATIVES:
                for fact in given:
                    same = {
                        part: value for part in subterms(fact) if part.args[:1] == side.args[:1] and part.op == side.op
                    }
                    if same:
                        point = {side.args[1]: next(iter(same)).args[1]}
                        yield substitute(fact, {part: substitute(value, point) for part in same})


def _is_idle(claim: Term) -> bool:
    link = link_of(claim)
    if link is None:
        return False
    return all(map(_is_plain, (link.left, link.right))) or spelling(link.left) is spelling(link.right)


def _is_plain(side: Term) -> bool:
    counts = side.op == "sum" and side.args[1].op == "lambda" and side.args[1].args[0].op == "num"
    return not side.variables or side.op == "var" and side.type is REAL or counts


def _is_about_a_summand(claim: Term, goal: Term) -> bool:
    """Whether the claim rewrites or bounds, term by term, what the goal sums or averages."""
    claim = claim if link_of(claim) else _at_a_point(claim)
    link = link_of(claim)
    if link is None or not (link.left.variables and link.right.variables):
        return False
    bodies = [part.args[1] for part in subterms(goal) if part.op in ("sum", "prod", "expect") and not part.loose]
    indices = claim.variables - goal.variables
    summands = [
        *bodies,
        *(beta(body, index) for body in bodies for index in indices if index.type is body.type.args[0]),
    ]
    return not {spelling(link.left), spelling(link.right)}.isdisjoint(map(spelling, summands))


def _replaces_a_part(claim: Term, goal: Term) -> bool:
    """For a goal that the kernel sees at once: the claim is an equation for one of its sides, or for a large part."""
    link = link_of(claim)
    parts = {part for part in subterms(spelling(goal)) if part.size > 3 and part.variables}
    return link is not None and link.kind == "eq" and not parts.isdisjoint(map(spelling, (link.left, link.right)))


def is_rescaled(claim: Term, goal: Term, sizes: Sequence[Term] = ()) -> bool:
    """Whether one relation is the other with its terms moved and its fractions cleared, given these `counts`."""
    import sympy

    links = [link for link in map(link_of, (claim, goal)) if link and link.left.type is REAL]
    if len(links) < 2:
        return False
    symbols: dict[Term, Any] = {}
    values = {size.args[0]: size.args[1] for size in sizes}
    # The normal form of d/d keeps the case d = 0, which clearing fractions leaves out.
    denominators = (part.args[0] for part in subterms(normal(goal)) if part.op == "inv" and not part.loose)
    values |= {op("ind", eq(denominator, 0)): num(0) for denominator in denominators}

    def expression(term: Term) -> Any:
        monomials = polynomial(term).items()
        return sympy.Add(*(sympy.Mul(sympy.Rational(times), *map(factor, atoms)) for atoms, times in monomials))

    def factor(atom: Term) -> Any:
        if atom in values:
            return expression(values[atom])
        if atom.op == "inv":
            return 1 / expression(atom.args[0])
        if atom.op == "pow" and atom.args[1].op == "num" and abs(atom.args[1].value) < 1:
            return expression(atom.args[0]) ** sympy.Rational(atom.args[1].value)
        return symbols.setdefault(atom, sympy.Dummy(positive=True))

    first, second = (expression(link.right - link.left) for link in links)
    ratio = sympy.factor(second / first) if first != 0 and second != 0 else sympy.S.Zero
    return bool(ratio.is_positive or ratio.is_negative)
