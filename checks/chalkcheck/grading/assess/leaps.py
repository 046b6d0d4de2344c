"""Claims that assert the goal, in whatever disguise, with nothing to found them on.

Nearly every proof passes through versions of its goal: (x − 3)² ≥ 0 is one of x + 9/x ≥ 6. It is a proof if one of
them has a ground of its own, and circular if none has.
"""

from collections.abc import Sequence

from ...terms import FALSE, REAL, ZERO, Term, le, lt, subterms
from .chains import spelling
from .foundations import is_founded
from .plain import is_evident
from .reasoners import Claim, follows, put_to_use
from .versions import is_same_bound, is_version, numeric_link


def leaps(
    claims: Sequence[Claim], given: Sequence[Term], goal: Term, support: Sequence[Term] | None = None
) -> frozenset[Term]:
    """All the claims that are versions of the goal, unless one is founded on the `support`: by default, the rest."""
    if numeric_link(goal) is None:
        return frozenset()
    terms = list(dict.fromkeys(claim.term for claim in claims))
    hiding = {term for term in terms if _hides(term, given, goal)}
    forms = {term: [term, *put_to_use(term, goal)] for term in terms if term not in hiding}
    # To sum or average what holds at each point is a way to the goal. To put in the goal's own letter is not.
    versions = [
        (claim, form)
        for claim in claims
        for form in (forms.get(claim.term, [])[: 1 if _is_pointwise(claim.term) else None])
        if is_version(form, goal, given)
    ]
    suspects = frozenset(claim.term for claim, _ in versions)
    others = [
        form for term in (terms if support is None else support) if term not in suspects for form in forms.get(term, ())
    ]
    if not hiding and any(is_founded(form, claim.hints, others, given, goal) for claim, form in versions):
        return frozenset()
    return suspects | hiding


def negation(claim: Term) -> Term:
    link = numeric_link(claim)
    if link is None or link.kind == "eq":
        return ~claim
    return (lt if link.kind == "le" else le)(link.right, link.left)


def is_absurd(claim: Term, given: Sequence[Term]) -> bool:
    """Whether it can be seen to be false, as that a square is negative."""
    denial = negation(claim)
    is_strict = denial.op == "lt"
    return is_evident(denial, given) and (not is_strict or follows(FALSE, [*given, claim], "algebra"))


def _is_pointwise(claim: Term) -> bool:
    return claim.op != "forall" or claim.args[0].op in ("carrier", "range")


def _hides(claim: Term, given: Sequence[Term], goal: Term) -> bool:
    """Whether it takes the goal for granted to drop bars, take a root or a logarithm, or choose a maximum."""
    link = numeric_link(claim)
    if link is None or link.kind != "eq":
        return False
    known = set(subterms(spelling(goal)))
    for part in subterms(spelling(claim)):
        if part.loose or part.op not in ("abs", "sqrt", "log", "max", "min") or part in known:
            continue
        inside = [one for one in subterms(part) if one.type is REAL and one.args and not one.loose and one is not part]
        pairs = [(one, ZERO) for one in inside] if len(part.args) == 1 else [part.args[:2]]
        for needed in (le(*pair[::way]) for pair in pairs for way in (1, -1)):
            if is_same_bound(needed, goal, given) and not is_evident(needed, given):
                return True
    return False
