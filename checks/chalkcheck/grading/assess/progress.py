"""Whether a student's proved claims reach a goal, by whatever structure: a chain, cases, contradiction, induction."""

from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum
from itertools import product

from ...kernel import normal
from ...kernel.polynomial import total
from ...terms import FALSE, REAL, Term, beta, by_key, conjunction, lam, le, num, op, substitute, subterms
from .argument import Argument
from .chains import link_of, links_to, spelling
from .leaps import is_absurd, leaps, negation
from .plain import is_evident
from .reasoners import Claim, contributes, counts, fails, follows
from .surface import as_sum
from .work import is_work, new_claims, rearranges, same_events

Case = frozenset[Term]


class Progress(IntEnum):
    SHORT = 0  # the goal is not stated
    BARE = 1  # it is stated, but no work leads to it
    REACHED = 2


def progress(goal: Term, argument: Argument, given: Sequence[Term]) -> Progress:
    outright = _by_cases(goal, argument, given)
    if outright is Progress.REACHED or _by_induction(goal, argument, given):
        return Progress.REACHED
    return max(outright, _by_parts(goal, argument, given), _in_another_letter(goal, argument, given))


def _in_another_letter(goal: Term, argument: Argument, given: Sequence[Term]) -> Progress:
    """What is shown for every z holds for the sheet's t."""
    unused = goal.variables.difference(*(claim.term.variables for claim in argument.claims))
    for own, theirs in product(_own_variables(argument, [*given, goal]), by_key(unused)):
        if own.type is theirs.type and _is_arbitrary(theirs, renamed := argument.renamed(own, theirs), given):
            return _by_cases(goal, renamed, given)
    return Progress.SHORT


def _by_parts(goal: Term, argument: Argument, given: Sequence[Term]) -> Progress:
    match goal.op, goal.args:
        case "named", (meaning,):
            return progress(meaning, argument, given)
        case "and", parts:
            found = [progress(part, argument, given) for part in parts]
            # Of 0 ≤ f(x) ≤ 1, one half may be too plain to need work.
            plain = [
                Progress.REACHED if follows(part, given) and one else one
                for part, one in zip(parts, found, strict=True)
            ]
            return min(*plain, max(found))
        case "implies", (premise, conclusion):
            return progress(conclusion, argument, [*given, premise])
        case "iff", (left, right):
            return progress(op("implies", left, right) & op("implies", right, left), argument, given)
        case "forall", (domain, body):
            arbitrary = [one for one in _own_variables(argument, [*given, goal]) if one.type is body.type.args[0]]
            attempts = (
                _for_any(one, beta(body, one), argument, [*given, op("member", one, domain)]) for one in arbitrary
            )
            return max(attempts, default=Progress.SHORT)
        case "semidefinite" | "definite", (matrix, _):
            vectors = [one for one in _own_variables(argument, [*given, goal]) if one.type is matrix.type]
            return max((_quadratic_form(goal, vector, argument, given) for vector in vectors), default=Progress.SHORT)
        case "symmetric", (matrix, size):
            return progress(op("mat_eq", op("transpose", matrix), matrix, size, size), argument, given)
        case "eq", (left, right) if left.type is REAL and any(map(_is_an_inequality, argument.claims)):
            return min(_by_cases(le(left, right), argument, given), _by_cases(le(right, left), argument, given))
    return Progress.SHORT


def _for_any(variable: Term, goal: Term, argument: Argument, known: Sequence[Term]) -> Progress:
    return progress(goal, argument, known) if _is_arbitrary(variable, argument, known) else Progress.SHORT


def _is_arbitrary(variable: Term, argument: Argument, known: Sequence[Term]) -> bool:
    return all(follows(term, known) for term in argument.ranges if term.args[0] is variable)


def _is_an_inequality(claim: Claim) -> bool:
    return claim.term.op in ("le", "ge")


def _quadratic_form(goal: Term, vector: Term, argument: Argument, given: Sequence[Term]) -> Progress:
    matrix, size = goal.args
    form = op("inner", vector, op("matmul", matrix, vector, size), size, 1)
    about_it = [op("member", vector, op("matrices", size, 1))]
    if goal.op == "definite":
        about_it.append(~op("mat_eq", vector, op("constant_matrix", 0), size, 1))
    return _for_any(vector, op("lt" if goal.op == "definite" else "le", 0, form), argument, [*given, *about_it])


def _by_cases(goal: Term, argument: Argument, given: Sequence[Term]) -> Progress:
    """Each set of suppositions is a case, and so is the empty set. Those that are settled must cover everything."""
    argument = _without_met_conditions(argument, given)
    outright = _directly(goal, _within(argument, frozenset()), given)
    if outright is Progress.REACHED:
        return outright
    settled: list[Case] = []
    refuted = worked = False
    for case in dict.fromkeys(claim.conditions for claim in argument.claims if claim.conditions):
        inside, known = _within(argument, case), [*given, *by_key(case)]
        # "In both cases, the goal": it need not be stated in each.
        reached = _directly(goal, replace(inside, closes=inside.closes or outright is Progress.BARE), known)
        if _is_refuted(inside.claims, given, case, goal):
            refuted = True
        elif follows(FALSE, [*known, goal]):
            continue  # a case that denies the goal can only be refuted
        elif reached is Progress.BARE and (
            follows(goal, known) or is_evident(goal, known) or any(one.op == "eq" for one in case)
        ):
            settled.append(case)  # a degenerate case needs no work
            continue
        elif reached is not Progress.REACHED:
            continue
        worked = True
        settled.append(case)
    return Progress.REACHED if worked and _covers(settled, [*given, ~goal] if refuted else given, given) else outright


def _without_met_conditions(argument: Argument, given: Sequence[Term]) -> Argument:
    met = {one for claim in argument.claims for one in claim.conditions if follows(one, given, "surface")}
    return replace(argument, claims=[replace(claim, conditions=claim.conditions - met) for claim in argument.claims])


def _directly(goal: Term, argument: Argument, given: Sequence[Term]) -> Progress:
    if not _is_stated(goal, argument, given):
        return Progress.SHORT
    forms = dict.fromkeys([goal, *_with_terms_moved(goal, [claim.term for claim in argument.claims])])
    return Progress.REACHED if any(is_work(argument.claims, given, form) for form in forms) else Progress.BARE


def _is_stated(goal: Term, argument: Argument, given: Sequence[Term]) -> bool:
    """Outright, as the ends of a chain, with its terms moved, or in words that leave only rearranging to do."""
    own = [claim.term for claim in argument.claims]
    if any(links_to(form, own, (), ()) is not None for form in (goal, *_with_terms_moved(goal, own))):
        return True
    wanted = [term for term in argument.demands if normal(term) is not normal(goal)]
    is_met = any(follows(term, [*given, *own]) and not follows(term, given) for term in wanted)
    # "We want the goal. This is equivalent to…"
    is_met = is_met or len(wanted) < len(argument.demands) and any(_is_equivalent(one, goal, given) for one in own)
    if not (own and (argument.closes or argument.ends or is_met)):
        return False
    if links_to(goal, own, given, ()) is not None:
        return True
    if not (argument.closes or is_met):
        return follows(goal, own)
    return follows(goal, [*given, *own, *same_events(own, given, goal), *counts(goal, given)], "algebra")


def _is_equivalent(claim: Term, goal: Term, given: Sequence[Term]) -> bool:
    return not follows(goal, given) and follows(op("iff", claim, goal), given)


def _with_terms_moved(goal: Term, own: Sequence[Term]) -> list[Term]:
    """The relations between sides of the claims that are the goal with terms taken across."""
    target = link_of(spelling(goal))
    if target is None or target.left.type is not REAL or not (gap := as_sum(target.right - target.left)):
        return []
    links = filter(None, (link_of(spelling(term)) for term in own))
    sides = {side: as_sum(side) for link in links for side in (link.left, link.right) if side.type is REAL}
    wanted = {left: total([value, gap]) for left, value in sides.items()}
    return [op(target.kind, left, right) for left in sides for right in sides if sides[right] == wanted[left]]


def _is_refuted(claims: Sequence[Claim], given: Sequence[Term], case: Case, goal: Term) -> bool:
    """Whether the student's steps lead from a supposition to a contradiction."""
    known = [*given, *by_key(case)]
    steps = [claim for claim in new_claims(claims, known, FALSE) if claim.conditions and claim.term is not FALSE]
    if any(is_absurd(claim.term, given) and not follows(claim.term, known, "surface") for claim in steps):
        return True
    if not (steps and any(claim.term is FALSE for claim in claims)):
        return False
    # Steps that need no supposition may be work towards the goal as they stand.
    true = [claim for claim in steps if not fails(claim.term, tuple(given), "quick")]
    unfounded = leaps(true, given, goal)
    if contributes([claim.term for claim in true if claim.term not in unfounded], goal, given):
        return True
    # To call the denied goal absurd, in whatever form, is to assert the goal.
    outright = [claim for claim in claims if not claim.conditions]
    denials = {negation(claim.term): claim.term for claim in steps}
    unfounded = leaps([*outright, *map(Claim, denials)], given, goal, support=[claim.term for claim in outright])
    idle = unfounded | {denials[term] for term in unfounded & denials.keys()}
    return is_work([claim for claim in claims if claim.term not in idle], known, FALSE)


def _covers(cases: Sequence[Case], known: Sequence[Term], given: Sequence[Term]) -> bool:
    """Algebra may be needed to see that cases leave no gap, but it must not do the student's work on one of them."""
    each = [conjunction(by_key(case)) for case in cases]
    if len(each) == 1:  # no split but an assumption, and to prove it may be the whole problem
        return rearranges(each[0], known)
    if follows(op("or", *each), known):
        return True
    return not any(follows(one, given, "algebra") for one in each) and follows(op("or", *each), given, "algebra")


def _by_induction(goal: Term, argument: Argument, given: Sequence[Term]) -> bool:
    wholes = {one for fact in given if _is_about_integers(fact) for one in fact.variables if one.type is REAL}
    for size in by_key(wholes & goal.variables):
        statement = lam(size, goal)
        starts = [num(start) for start in range(5) if _has_base(statement, start, argument, given)]
        if not any(follows(le(start, size), given) for start in starts):
            continue
        for index in [size, *(one for one in _own_variables(argument, given) if one.type is REAL)]:
            about_it = [substitute(fact, {size: index}) for fact in given]
            known, places = [*given, *about_it], (index, index - num(1))
            if _is_arbitrary(index, argument, known) and any(
                _steps_on(statement, at, argument, known) for at in places
            ):
                return True
    return False


def _is_about_integers(fact: Term) -> bool:
    return any(part.op in ("integers", "range") for part in subterms(fact))


def _has_base(statement: Term, start: int, argument: Argument, given: Sequence[Term]) -> bool:
    own = [claim.term for claim in argument.claims]
    base = beta(statement, num(start))
    if start in argument.starts:
        return follows(base, given, "prover")
    return links_to(base, own, (), ()) is not None


def _steps_on(statement: Term, at: Term, argument: Argument, known: Sequence[Term]) -> bool:
    """Whether the statement at `at` + 1 is worked out, supposing nothing but the statement at `at`."""
    hypothesis = beta(statement, at)
    ranged = [*known, *(substitute(fact, dict.fromkeys(at.variables, at)) for fact in known)]
    conditions = {one for claim in argument.claims for one in claim.conditions}
    case = frozenset(one for one in conditions if normal(one) is normal(hypothesis) or follows(one, ranged))
    onward, inside = beta(statement, at + num(1)), _within(argument, case)
    return (
        _directly(onward, replace(inside, closes=False, ends=False, demands=()), [*known, *by_key(case)])
        is Progress.REACHED
    )


def _within(argument: Argument, case: Case) -> Argument:
    return replace(argument, claims=[claim for claim in argument.claims if claim.conditions <= case])


def _own_variables(argument: Argument, others: Sequence[Term]) -> list[Term]:
    """Those of the claims that none of the other formulas speaks of."""
    used = {variable for claim in argument.claims for variable in claim.term.variables}
    return by_key(used.difference(*(formula.variables for formula in others)))
