"""Whether claims are real work towards a goal.

The prover can prove many a goal from the sheet alone, so a proved goal says nothing about the student. Claims are work
only if they make the goal easier: a weaker reasoner gets there with them, or they take a hypothesis's place.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from ...kernel import normal, presupposition
from ...terms import EQUATIONS, ORDERS, REAL, Term, Trait, beta, conjuncts, eq, having, substitute, subterms
from .chains import link_of, links_to, spelling
from .foundations import puts_in_values
from .leaps import leaps
from .plain import plain, unfolded
from .reasoners import Claim, at_a_point, contributes, counts, fails, follows, is_an_instance, is_rescaled, put_to_use

_DERIVATIVES = having(Trait.SLOPE)


def new_claims(claims: Sequence[Claim], given: Sequence[Term], goal: Term) -> list[Claim]:
    """Those that neither repeat the question nor only compare letters and numbers."""
    known = {spelling(part) for formula in (*given, goal) for part in conjuncts(formula)}
    return [claim for claim in claims if spelling(claim.term) not in known and not _is_idle(claim.term)]


def is_work(claims: Sequence[Claim], given: Sequence[Term], goal: Term) -> bool:
    if any(puts_in_values(claim.term, given, goal) for claim in claims):
        return True
    unfounded = leaps(claims, given, goal)
    claims = [claim for claim in claims if claim.term not in unfounded]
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
    if follows(goal, [*given, *steps], "surface") or any(_rewrites_a_summand(term, goal) for term in steps):
        return True
    uses = [use for term in steps for use in put_to_use(term, goal)]
    sizes = [size for use in uses for size in counts(use, given)]
    if uses and contributes([*steps, *uses], goal, [*given, *sizes]):
        return True
    if follows(goal, given):
        return any(_replaces_a_part(term, goal) for term in steps) and len(steps) > 1
    enough = {term for term in terms if follows(goal, [*given, term])}
    lengths = Counter(claim.chain for claim in fresh)
    if any(claim.chain is not None and lengths[claim.chain] > 1 for claim in fresh if claim.term in enough):
        return True
    if follows(goal, given, "algebra"):
        helps = follows(goal, [*given, *(term for term in steps if term not in enough)])
        return helps or any(is_rescaled(term, goal) for term in steps)
    easier = _makes_easier([term for term in steps if term not in enough], given, goal)
    return easier or _multiplies_out(steps, given, goal)


def _multiplies_out(steps: Sequence[Term], given: Sequence[Term], goal: Term) -> bool:
    """For a goal that is algebra once its sums are multiplied out: several steps bring it into new forms."""
    sizes = counts(goal, given)
    if not (sizes and follows(goal, [*given, *sizes], "algebra")):
        return False
    return sum(is_rescaled(term, goal, sizes) for term in steps) > 1


def _makes_easier(steps: Sequence[Term], given: Sequence[Term], goal: Term) -> bool:
    if steps and follows(goal, [*given, *steps], "algebra"):
        return True
    if (bridges := list(same_events(steps, given, goal))) and follows(goal, [*given, *steps, *bridges], "algebra"):
        return not follows(goal, [*given, *bridges], "algebra")
    news = [*(term for term in steps if not rearranges(term, given)), *_with_derivatives(steps, given)]
    if len(news) == 1 and is_an_instance(news[0], given):
        return False
    if goal.op in ORDERS and all((link := link_of(term)) and link.kind == "eq" for term in news):
        return False  # to rewrite the sides of an inequality leaves all of it to prove
    # To restate what the goal needs in order to have a meaning, such as an inverse, does not make it easier.
    needed = {normal(part) for part in conjuncts(presupposition(goal))}
    hypotheses = [fact for fact in given if fact.op != "member" and not _is_idle(fact) and normal(fact) not in needed]
    fewer = ([fact for fact in given if fact is not dropped] for dropped in reversed(hypotheses))
    return bool(news) and any(fails(goal, tuple(rest)) and follows(goal, [*rest, *news], "prover") for rest in fewer)


def rearranges(claim: Term, given: Sequence[Term]) -> bool:
    """Whether it only repeats or adds up hypotheses, at every point if they hold so. To differentiate is more,
    and so is to bound by an indicator."""
    values = {fact.args[0]: fact.args[1] for fact in given if fact.op == "eq" and fact.args[0].op == "var"}
    claim, given = substitute(claim, values), [substitute(fact, values) for fact in given]
    simple = [fact for fact in given if not any(part.op in _DERIVATIVES for part in subterms(fact))]
    if any(part.op == "ind" for part in subterms(claim)):
        return follows(claim, given, "surface")
    pointwise = [at_a_point(part) for fact in simple for part in conjuncts(fact)]
    return follows(claim, given, "surface") or follows(at_a_point(claim), [*simple, *pointwise])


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


def _rewrites_a_summand(claim: Term, goal: Term) -> bool:
    """Whether the claim rewrites, term by term, what an identity sums or averages."""
    claim = claim if link_of(claim) else at_a_point(claim)
    link = link_of(claim)
    if link is None or not (link.left.variables and link.right.variables) or goal.op not in EQUATIONS:
        return False
    if plain(link.left) is plain(link.right):
        return False
    bodies = [part.args[1] for part in subterms(goal) if part.op in having(Trait.TOTAL) and not part.loose]
    indices = claim.variables - goal.variables
    summands = [
        *bodies,
        *(beta(body, index) for body in bodies for index in indices if index.type is body.type.args[0]),
    ]
    return not {spelling(link.left), spelling(link.right)}.isdisjoint(map(spelling, summands))


def _replaces_a_part(claim: Term, goal: Term) -> bool:
    """For a goal that the kernel sees at once: the claim is an equation for one of its sides, or for a large part."""
    link = link_of(claim) or link_of(at_a_point(claim))
    parts = {part for part in subterms(spelling(goal)) if part.size > 3 and part.variables}
    if link is None or link.kind != "eq":
        return False
    # The gradient or the mean of one term counts as a part of that of a sum.
    whole = [part for part in subterms(spelling(unfolded(goal))) if part.op == link.left.op]
    bodies = [arg.args[0] for arg in spelling(unfolded(link.left)).args if arg.op == "lambda"]
    is_termwise = any(body.size > 2 and body in set(subterms(part)) for body in bodies for part in whole)
    is_entrywise = link.left.op == "entry" and spelling(link.left.args[0]) in parts
    return is_termwise or is_entrywise or not parts.isdisjoint(map(spelling, (link.left, link.right)))
