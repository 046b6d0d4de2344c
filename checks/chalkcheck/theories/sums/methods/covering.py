"""Sums over different sets, compared as sums over one set that holds them all."""

from functools import reduce
from itertools import islice

from ....kernel import Theorem, axiom, normal, unfold
from ....kernel.sums import BoundIndex
from ....prover.pool import Pool, parts_of
from ....terms import Term, beta, eq, le, op, substitute, subterms
from ...sets.methods import larger_sets, union
from .networks import lift


def common_domain(pool: Pool) -> Theorem | None:
    goal = unfold(pool.goal)
    sums = [term for term in parts_of(goal) if term.op == "sum"]
    for kind in dict.fromkeys(term.args[0].type for term in reversed(sums)):
        domains = list(dict.fromkeys(normal(term.args[0]) for term in sums if term.args[0].type is kind))
        moving = [term for term in sums if any(_is_member_of_family(part, domains) for part in subterms(term))]
        if not (roots := domains[:1] if moving and len(domains) == 1 else _cover(pool, domains) if domains[1:] else []):
            continue
        holder = reduce(union, roots)
        narrow = [term for term in sums if term.args[0].type is kind and normal(term.args[0]) is not holder]
        changes = {term: _widened(pool, term, holder) for term in narrow}
        changes |= {term: _widened_inside(pool, term, holder) for term in moving if term not in changes}
        if not all(equal for _, equal in changes.values()):
            return None
        wider = substitute(goal, {term: new for term, (new, _) in changes.items()})
        proved = pool.prove(wider, level=min(pool.level, 2))
        return proved and pool.search.solve(pool.goal, [proved, *(equal for _, equal in changes.values())])
    return None


def _is_member_of_family(term: Term, domains: list[Term]) -> bool:
    """Whether this is a sum over a set that moves with an outer index, beside a union of such sets."""
    unions = (domain for domain in domains if domain.op == "big_union")
    return term.op == "sum" and term.args[0].loose > 0 and any(term.args[0].type is one.type for one in unions)


def _widened(pool: Pool, term: Term, holder: Term) -> tuple[Term, Theorem | None]:
    lemma = axiom("sum_over_subset", term.args[0], holder, term.args[1])
    guard, equation = lemma.conclusion.args
    holds = pool.prove(guard)
    return equation.args[1], holds and pool.search.solve(equation, [lemma, holds])


def _widened_inside(pool: Pool, term: Term, holder: Term) -> tuple[Term, Theorem | None]:
    binder = BoundIndex("sum", term.args[0], pool.search.fresh(term.args[0].type.args[0]))
    body = beta(term.args[1], binder.index)
    inner = [part for part in parts_of(body) if part.op == "sum" and binder.index in part.args[0].variables]
    lemmas = {
        part: axiom("sum_over_subset", part.args[0], holder, part.args[1])
        for part in inner
        if part.args[0].type is holder.type
    }
    new = substitute(body, {part: lemma.conclusion.args[1].args[1] for part, lemma in lemmas.items()})
    return binder.around(new), lift(
        pool, [binder], body - new, zero=True, extra=list(lemmas.values()), pointwise=eq(body, new)
    )


def _cover(pool: Pool, domains: list[Term]) -> list[Term]:
    """Sets whose union holds the domains, if these have to do with each other."""
    if all(domain.op == "range" for domain in domains):
        starts, ends = ({domain.args[side] for domain in domains} for side in (0, 1))
        if len(starts) > 1 or normal(pool.goal).op == "eq" or len({end.variables for end in ends}) < len(ends):
            return []  # a few terms at an end, or a block, are split off instead
        longest = (a for a in domains if all(pool.holds(le(b.args[1], a.args[1])) for b in domains))
        return list(islice(longest, 1))
    roots = list(dict.fromkeys(root for domain in domains for root in _roots(pool, domain)))
    return roots if roots != domains or _are_related(pool, domains) else []


def _roots(pool: Pool, domain: Term, depth: int = 0) -> list[Term]:
    """Sets that together hold this one, and are as large as is plain to see."""
    if domain.op == "union":
        return [root for part in domain.args for root in _roots(pool, part, depth)]
    larger = next((found for found in larger_sets(pool, domain) if found.op not in ("universe", "integers")), None)
    is_finite = larger and depth < 4 and pool.proves(op("finite", larger), level=0)
    return _roots(pool, larger, depth + 1) if larger and is_finite else [domain]


def _are_related(pool: Pool, domains: list[Term]) -> bool:
    """Whether a fact speaks of two of the sets, as one that they are disjoint does."""
    mentions = (set(parts_of(normal(fact.conclusion))) for fact in pool.facts)
    return any(sum(domain in parts for domain in domains) > 1 for parts in mentions)
