"""Most steps do not need what a defined symbol or a copied part stands for. With an unknown for it, they are small."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ..kernel import Theorem, assume, discharge, generalise, instantiate, unfold
from ..terms import BOOL, MATRIX, REAL, Term, Trait, beta, fun, having, make, substitute, subterms

if TYPE_CHECKING:
    from .search import Search

SMALLEST = 14  # a definition of fewer nodes is always unfolded
SMALLEST_COPY = 5
MOST_WORK = 1500


def _defined(term: Term) -> Iterator[Term]:
    """The outermost large definitions of numbers and functions."""
    is_set = term.type.kind == "fun" and term.type.args[1] is BOOL
    if term.op == "named" and not term.loose and not is_set and term.type is not BOOL and unfold(term).size >= SMALLEST:
        yield term
    else:
        for arg in term.args:
            yield from _defined(arg)


def folded(search: Search, goal: Term, facts: Sequence[Theorem]) -> Theorem | None:
    """With all the goal's definitions folded; failing that, with only the outermost ones opened."""
    outer = list(dict.fromkeys(_defined(goal)))
    inner = list(dict.fromkeys(part for symbol in outer for part in _defined(symbol.args[0])))
    plain = [symbol for symbol in outer if not any(_defined(symbol.args[0]))]
    for symbols in dict.fromkeys((tuple(outer), tuple(dict.fromkeys((*inner, *plain))))):
        if symbols and (theorem := _with_unknowns(search, goal, facts, symbols, 1)):
            return theorem
    return None


def _copied(term: Term, others: frozenset[Term]) -> Iterator[Term]:
    """The largest parts that are among the others, and depend on the nearest bound variable alone."""
    if term.loose == 1 and term.type is REAL and term in others and term.size >= SMALLEST_COPY:
        yield from [term] if term.op != "apply" else []
    elif term.op != "named" and (term not in others or term.loose):
        for arg in term.args:
            yield from _copied(arg, others)


def with_copies_unknown(search: Search, goal: Term, facts: Sequence[Theorem], level: int, _: object) -> Theorem | None:
    """A bound that holds for any summand, as Jensen's does, is hidden once the summand is multiplied out."""
    if search.depth > 1 or goal.op not in ("le", "ge"):
        return None
    if not any(map(_is_curved_total, subterms(goal))):
        return None
    parts = list(dict.fromkeys(_copied(goal.args[0], frozenset(subterms(goal.args[1])))))
    return _with_unknowns(search, goal, facts, parts, max(level, 2)) if parts else None


def _is_curved_total(term: Term) -> bool:
    """A function of a sum or of a mean."""
    is_function = term.type is REAL and not term.loose and (term.op not in having(Trait.ARITHMETIC) or term.op == "pow")
    totals = having(Trait.LINEAR)
    return is_function and term.op not in totals and any(part.op in totals for part in subterms(term))


def with_members_unknown(search: Search, goal: Term, facts: Sequence[Theorem], level: int, _: object) -> Theorem | None:
    """One member of a family of functions is a function like any other, with the properties that they all have."""
    members = [part for part in subterms(unfold(goal)) if _is_a_member(part)] if search.depth == 1 else []
    known: list[Theorem | None] = []
    for member in members:
        family, index = member.args
        for fact in (fact for fact in facts if family in fact.conclusion.free and fact.conclusion.op == "forall"):
            domain, statement = fact.conclusion.args
            if domain.type.args[0] is index.type and (inside := search.prove(domain(index), facts, 0)):
                known.append(search.solve(beta(statement, index), [instantiate(fact, index), inside], linear=True))
    if not any(known):
        return None
    others = [fact for fact in facts if all(member.args[0] not in fact.conclusion.free for member in members)]
    theorem = _with_unknowns(search, _with_members_out(goal), [*others, *filter(None, known)], members, level)
    return theorem and search.solve(goal, [theorem], 0)


def _is_a_member(term: Term) -> bool:
    is_function = term.type is fun(MATRIX, REAL)
    return is_function and term.op == "apply" and term.args[0].op == "var" and not term.loose


def _with_members_out(term: Term) -> Term:
    """With each defined family written out at its index."""
    if term.op == "apply" and term.args[0].op == "named":
        return _with_members_out(beta(term.args[0].args[0], term.args[1]))
    return term.with_args(tuple(map(_with_members_out, term.args)))


def _with_unknowns(
    search: Search, goal: Term, facts: Sequence[Theorem], parts: Sequence[Term], level: int
) -> Theorem | None:
    """A part that has a bound variable becomes an unknown function of it."""
    values, unknowns = {}, {}
    for part in parts:
        point = next(_bound_in(part, 0), None)
        value = make("lambda", (part,), fun(point.type, part.type)) if point else part
        values[unknown := search.fresh(value.type)] = value
        unknowns[part] = unknown(point) if point else unknown
    kept, sources = [], {}
    for fact in facts:
        if any(part in unknowns for part in subterms(fact.conclusion)):
            sources[general := substitute(fact.conclusion, unknowns)] = fact
            kept.append(assume(general))
        else:
            kept.append(fact)
    left, share = search.left, min(search.left // 2, MOST_WORK)
    theorem = search.prove(substitute(goal, unknowns), kept, level, share=share + 1)
    if not theorem:
        search.left = left  # the attempt on the goal as it stands has its whole budget still
        return None
    used = [formula for formula in sources if formula in theorem.hypotheses]
    for formula in used:
        theorem = discharge(theorem, formula)
    for unknown, value in values.items():
        theorem = instantiate(generalise(theorem, unknown), value)
    return search.solve(goal, [theorem, *(sources[formula] for formula in used)])


def _bound_in(term: Term, depth: int) -> Iterator[Term]:
    if term.op == "bound" and term.index == depth:
        yield make("bound", (), term.type, 0)
    for arg in term.args if term.loose > depth else ():
        yield from _bound_in(arg, depth + (term.op == "lambda"))
