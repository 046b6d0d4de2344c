"""The grounds on which a version of the goal may stand. Each shows it to be a step easier than the goal itself."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, islice, product

from ...kernel import polynomial
from ...kernel.polynomial import as_term
from ...terms import REAL, ZERO, Term, Trait, by_key, conjuncts, having, lam, le, lt, op, substitute, subterms, var
from .chains import Comparison, link_of, spelling
from .named_results import applies_what_it_cites, is_a_known_law
from .plain import is_evident, plain, terms_of, unfolded
from .reasoners import WEAK, counts, fails, follows, is_an_instance
from .versions import are_equal_in, is_same_bound, is_version, numeric_link, sample, values

_MOST_GENERALISATIONS = 4
_MOST_PARTS = 8  # of both sides together, for every way of pairing them to be tried
_TOTALS = having(Trait.TOTAL)
_FUNCTIONS = having(Trait.INCREASING, Trait.MAGNITUDE)


def is_founded(claim: Term, hints: Sequence[str], support: Sequence[Term], given: Sequence[Term], goal: Term) -> bool:
    """`support` is what else the student has shown."""
    link = numeric_link(claim)
    if link is None:
        return False
    if link.kind != "eq" and is_evident(claim, given) or _is_easier(claim, support, given, goal):
        return True
    if link.kind == "eq":
        written = Comparison(claim.args[0], "eq", claim.args[1]) if claim.op == "eq" else link
        return (
            _uses_an_equation(link, given, goal)
            or _evaluates_each_term(link, given, goal)
            or puts_in_values(claim, given, goal)
            or _is_multiplied_out(written, goal)
        )
    return (
        is_an_instance(claim, given)
        or _transforms_a_hypothesis(claim, given, goal)
        or _continues_a_bound(link, support, given, goal)
        or any(
            _bounds_its_parts(one, support, given, goal) for one in (link, *_rewritten(link, [*given, *support], goal))
        )
        or _is_more_general(claim, link, given, goal)
        or is_a_known_law(claim, goal)
        or applies_what_it_cites(claim, hints, given, goal)
    )


def _is_easier(claim: Term, support: Sequence[Term], given: Sequence[Term], goal: Term) -> bool:
    """Whether, with the support, it needs a weaker reasoner than the goal needs without."""
    sizes = [size for term in (goal, *support) for size in counts(term, given)]
    for reasoner in WEAK:
        if follows(goal, given, reasoner):
            return False
        if follows(claim, [*given, *sizes, *support], reasoner):
            return reasoner != "algebra" or not follows(claim, given, reasoner)
    return False


def _transforms_a_hypothesis(claim: Term, given: Sequence[Term], goal: Term) -> bool:
    """Whether it is a hypothesis in another form, and nearer to that than the goal is."""
    new = {part for part in subterms(spelling(claim)) if part.size > 2} - set(subterms(spelling(goal)))
    for fact in (part for one in given for part in conjuncts(one)):
        if (link := numeric_link(fact)) and link.kind != "eq" and is_same_bound(claim, fact, given, about=goal):
            is_alike = _functions(claim) == _functions(fact) != _functions(goal)
            if is_alike or _is_reshaped(claim, goal) or not new.isdisjoint(subterms(spelling(fact))):
                return True
    return False


def _is_reshaped(claim: Term, goal: Term) -> bool:
    """Whether more sets it apart from the goal than moving terms and multiplying out."""
    gaps = [polynomial(link.right - link.left).keys() for link in map(numeric_link, (claim, goal)) if link]
    return gaps[0] != gaps[-1]


def _functions(term: Term) -> frozenset[str]:
    return _FUNCTIONS & {part.op for part in subterms(term)}


def _holds_and_is_less(bound: Term, given: Sequence[Term], goal: Term) -> bool:
    """Whether it is true, and is not the goal once more."""
    link = numeric_link(bound)
    models = sample(tuple(given), goal)
    sides = zip(values(link.left, models), values(link.right, models), strict=True) if link else ()
    known = [(left, right) for left, right in sides if left is not None and right is not None]
    if not known or any(left > right + 1e-9 for left, right in known):
        return False
    return not is_version(bound, goal, given) and not fails(bound, tuple(given), "quick")


def _continues_a_bound(link: Comparison, support: Sequence[Term], given: Sequence[Term], goal: Term) -> bool:
    """Whether it only widens, at either end, an inequality that the student has shown."""
    models = sample(tuple(given), goal)
    return any(
        shown.kind != "eq"
        and not are_equal_in(models, shown.left, shown.right)
        and (are_equal_in(models, link.left, shown.left) or are_equal_in(models, link.right, shown.right))
        and all(
            _holds_and_is_less(end, given, goal) for end in (le(link.left, shown.left), le(shown.right, link.right))
        )
        for shown in filter(None, map(numeric_link, support))
    )


def _rewritten(link: Comparison, known: Sequence[Term], goal: Term) -> Iterator[Comparison]:
    """The link, with a proper part of it as an equation of the student's or the sheet's has it."""
    sides = {side for one in (link, numeric_link(goal)) if one for side in (one.left, one.right)}
    for shown in filter(None, map(numeric_link, known)):
        for old, new in ((shown.left, shown.right), (shown.right, shown.left)):
            if shown.kind == "eq" and old.variables and sides.isdisjoint((old, new)):
                changed = Comparison(substitute(link.left, {old: new}), link.kind, substitute(link.right, {old: new}))
                if changed != link:
                    yield changed


def _bounds_its_parts(link: Comparison, support: Sequence[Term], given: Sequence[Term], goal: Term) -> bool:
    """Whether it bounds one part of a side, or each of several, by something easier than the goal."""
    whole = unfolded(link.left), unfolded(link.right)
    left, right = next(_differences(*whole), whole)
    if left.op == right.op == "prob" and left.args[0] is right.args[0]:
        subsets = (op("subset", a.args[1], b.args[1]) for a, b in ((left, right), (right, left)))
        return (left, right) != whole and not all(fails(subset, tuple(given)) for subset in subsets)
    if left.op == right.op in _TOTALS and left.args[0] is right.args[0]:
        domain = op("carrier", left.args[0]) if left.op == "expect" else left.args[0]
        inner = left.args[1].type.args[0]
        point = var("#point", inner)
        orders = [le(a.args[1](point), b.args[1](point)) for a, b in ((left, right), (right, left))]
        return not all(fails(op("forall", domain, lam(point, unfolded(order))), tuple(given)) for order in orders)
    target = numeric_link(unfolded(goal))
    if _splits(left, right, given, goal) and not (target and _splits(target.left, target.right, given, goal)):
        return True
    for order in (le(left, right), le(right, left)) if (left, right) != whole else ():
        if is_evident(order, given) or follows(order, [*given, *support]) or _holds_and_is_less(order, given, goal):
            return True
        if not _functions(goal) <= _functions(order) and _transforms_a_hypothesis(order, given, goal):
            return True
    return False


def _splits(left: Term, right: Term, given: Sequence[Term], goal: Term) -> bool:
    """Whether two sums, or two products, can each be cut in two so that the halves bound each other."""
    if left.op == right.op == "mul":
        kind, ours, theirs = "mul", list(left.args), list(right.args)
    else:
        kind, ours, theirs = "add", list(_summands(left)), list(_summands(right))
    if len(ours) + len(theirs) > _MOST_PARTS:
        return False
    models = sample(tuple(given), goal)
    for first, second in product(_halves(kind, ours), _halves(kind, theirs)):
        pairs = list(zip(first, second, strict=True))
        if not any(are_equal_in(models, *pair) for pair in pairs):
            for way in (1, -1):
                if all(_holds_and_is_less(le(*pair[::way]), given, goal) for pair in pairs):
                    return True
    return False


def _halves(kind: str, parts: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
    for size in range(1, len(parts)):
        for chosen in combinations(range(len(parts)), size):
            rest = (part for at, part in enumerate(parts) if at not in chosen)
            yield op(kind, *(parts[at] for at in chosen)), op(kind, *rest)


def _uses_an_equation(link: Comparison, given: Sequence[Term], goal: Term) -> bool:
    """Whether a side has, as one of its terms, what an equation such as the hypothesis of an induction gives."""
    target = numeric_link(goal)
    asked = {plain(side) for side in (target.left, target.right)} if target else set()
    known = {plain(side) for one in map(numeric_link, given) if one and one.kind == "eq" for side in one[::2]}
    new = [side for side in (link.left, link.right) if plain(side) not in asked]
    return any(term.variables and plain(term) in known for side in new for term in _summands(unfolded(side)))


def _differences(left: Term, right: Term) -> Iterator[tuple[Term, Term]]:
    """The smallest pairs of numbers in which two terms differ."""
    if spelling(left) is spelling(right):
        return
    if left.op == right.op and left.op in ("add", "mul"):
        ours, theirs = Counter(spelling(left).args), Counter(spelling(right).args)
        if spelling(left).op == spelling(right).op == left.op and ours & theirs and ours - theirs and theirs - ours:
            first, second = (op(left.op, *rest.elements()) for rest in (ours - theirs, theirs - ours))
            yield from _differences(spelling(first), spelling(second))
            return
    elif left.op == right.op and len(left.args) == len(right.args) > 0:
        changed = [(a, b) for a, b in zip(left.args, right.args, strict=True) if spelling(a) is not spelling(b)]
        if len(changed) == 1 and changed[0][0].type is REAL:
            yield from _differences(*changed[0])
            return
    yield left, right


def _is_more_general(claim: Term, link: Comparison, given: Sequence[Term], goal: Term) -> bool:
    """Whether it is a case of a wider law: it holds with any number for a part that both sides have, as the inequality
    of the means does, without an equation that the goal needs, or without one of the goal's symbols."""
    if unfolded(claim).variables < unfolded(goal).variables:
        return True
    shared = {part for part in subterms(unfolded(link.left)) if part.type is REAL and part.args and not part.loose}
    shared &= set(subterms(unfolded(link.right)))
    for part in islice(by_key(one for one in shared if one.variables), _MOST_GENERALISATIONS):
        anything = var("#any")
        general = substitute(unfolded(spelling(claim)), {part: anything})
        known = (*given, lt(ZERO, anything))
        if not fails(general, known) and not is_same_bound(goal, general, known):
            return not is_version(general, goal, known)
    equations = [fact for fact in given if (found := link_of(fact)) and found.kind == "eq"]
    rest = tuple(fact for fact in given if fact not in equations)
    return bool(equations) and fails(goal, rest) and not fails(claim, rest)


def _evaluates_each_term(link: Comparison, given: Sequence[Term], goal: Term) -> bool:
    """Whether one side, multiplied out, has several terms, and the other gives the value of each."""
    models = sample(tuple(given), goal)
    for whole, parts in ((link.left, link.right), (link.right, link.left)):
        wanted = [as_term({monomial: size}) for monomial, size in polynomial(whole).items()]
        written = list(_summands(unfolded(parts)))
        is_reworked = terms_of(whole) != terms_of(parts) and len(written) == len(wanted) > 1
        if is_reworked and all(any(are_equal_in(models, one, other) for other in written) for one in wanted):
            return any(part.op in having(Trait.TOTAL, Trait.CHANCE) for one in wanted for part in subterms(one))
    return False


def puts_in_values(claim: Term, given: Sequence[Term], goal: Term) -> bool:
    """Whether it sets a side of the goal equal to a calculation with several of the numbers that the sheet gives."""
    link, target = numeric_link(claim), numeric_link(goal)
    if not (link and target and link.kind == target.kind == "eq" and claim.op == "eq"):
        return False
    data = {
        number
        for fact in given
        for part in conjuncts(fact)
        if part.op == "eq"
        for side in part.args
        for number in _numbers(side)
        if not side.variables
    }
    return any(
        asked.variables and spelling(asked) in target[::2] and not value.variables and len(_numbers(value) & data) > 1
        for asked, value in (claim.args, claim.args[::-1])
    )


def _numbers(term: Term) -> set[Term]:
    """As they are written: a fraction is one number."""
    if spelling(term).op == "num" and all(part.op == "num" for part in term.args):
        return {spelling(term)}
    return {number for part in term.args for number in _numbers(part)}


def _is_multiplied_out(link: Comparison, goal: Term) -> bool:
    """In an identity of plain algebra: whether a side is new, and no mere padding of the goal's other side."""
    target = numeric_link(goal)
    if target is None or polynomial(target.left) != polynomial(target.right):
        return False
    ends = {spelling(unfolded(side)) for side in (target.left, target.right)}
    if any(part.op in having(Trait.TOTAL, Trait.SPREAD, Trait.CHANCE) for end in ends for part in subterms(end)):
        return False
    for whole, new in ((unfolded(link.left), unfolded(link.right)), (unfolded(link.right), unfolded(link.left))):
        if spelling(whole) in ends and spelling(new) not in ends:
            before, after = (
                {monomial for part in _summands(side) for monomial in polynomial(part)} for side in (whole, new)
            )
            is_padded = any(
                part.type is REAL and not part.loose and plain(part) is plain(new)
                for part in subterms(new)
                if part is not new
            )
            has_a_sum = any(part.op in ("add", "sub") for part in subterms(new))
            return has_a_sum and (
                not is_padded or before == after and len(list(_summands(new))) > len(list(_summands(whole)))
            )
    return False


def _summands(term: Term) -> Iterator[Term]:
    if term.op == "add":
        yield from (summand for part in term.args for summand in _summands(part))
    elif term.op == "sub":
        yield from _summands(term.args[0])
        yield from (-summand for summand in _summands(term.args[1]))
    else:
        yield term
