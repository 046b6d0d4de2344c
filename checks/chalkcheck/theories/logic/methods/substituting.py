"""Putting the right side of each known equation for its left, as the step's author did."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from ....kernel import Theorem, normal, unfold
from ....prover.citing import conclude
from ....prover.matching import match, spine
from ....prover.rules import RuleClause, every_clause
from ....terms import REAL, TRUE, Term, function, substitute, subterms
from ...numbers.methods.logarithms import follows_by_laws, vanishes
from ...sums.methods.rewriting import Rewrite, Rewriter

if TYPE_CHECKING:
    from ....prover.search import Search

_MOST_EQUATIONS = 6
_LARGEST = 600  # nodes of a goal, before and after


class _Equation(NamedTuple):
    fact: Theorem
    clause: RuleClause

    @property
    def left(self) -> Term:
        return self.clause.body.args[0]

    def is_laid_over(self, part: Term) -> bool:
        """A recursion is used only at the later member, or it would go back for ever."""
        head, indices = spine(self.left)
        if part.op != self.left.op or (indices and spine(part)[0] is not head):
            return False
        recurs = head in self.clause.body.args[1].variables
        return not recurs or [one.op for one in indices][:1] == [one.op for one in spine(part)[1]][:1]


def _equations(goal: Term, facts: Sequence[Theorem]) -> Iterator[_Equation]:
    for fact in reversed(facts):
        for clause in every_clause(fact.conclusion):
            body, unknowns = clause.body, frozenset(clause.unknowns)
            if body.op == "eq" and body.args[0].type is REAL and body.args[0].op not in ("add", "mul", "num"):
                own = body.args[0].variables
                if own - unknowns and unknowns <= own and not goal.variables.isdisjoint(own):
                    yield _Equation(fact, clause)


def _substituter(search: Search, equations: Sequence[_Equation]) -> Rewriter:
    others: dict[_Equation, Rewriter] = {}

    def rule(part: Term) -> Rewrite | None:
        for equation in (one for one in equations if one.is_laid_over(part)):
            fact, clause = equation
            for binding in match(equation.left, part, clause.unknowns, {}):
                claim = unfold(substitute(clause.body, binding))
                if equation not in others:
                    others[equation] = _substituter(search, [one for one in equations if one is not equation])
                return Rewrite(claim.args[1], partial(conclude, search, claim, fact, clause, binding), others[equation])
        return None

    return Rewriter(search, rule)


def _is_settled(search: Search, goal: Term) -> bool:
    is_equation = goal.op == "eq" and goal.args[0].type is REAL
    return normal(goal) is TRUE or (
        is_equation and (vanishes(goal.args[0] - goal.args[1]) or follows_by_laws(search, goal))
    )


def _slopes_of(term: Term) -> set[Term]:
    return {part.args[0] for part in subterms(term) if part.op in ("derivative", "gradient")}


def _with_lambdas(term: Term) -> Term:
    """Each function that is differentiated, as its value at a point."""
    args = tuple(map(_with_lambdas, term.args))
    if term.op == "derivative" and args[0].op == "var":
        return term.with_args((function(REAL, args[0]), *args[1:]))
    return term.with_args(args)


def by_equations(
    search: Search, goal: Term, facts: Sequence[Theorem], level: int, focus: Sequence[Term]
) -> Theorem | None:
    """Where that plainly settles the goal, or says what a function is that the goal differentiates."""
    if search.depth > 1 or unfold(goal).size > _LARGEST:
        return None
    written = _with_lambdas(unfold(goal))
    equations = list(_equations(written, facts))[:_MOST_EQUATIONS]
    for chosen in [equations, *([one] for one in equations[:3] if equations[1:])]:
        rewriter = _substituter(search, chosen)
        simpler = rewriter.result(written)
        if simpler is written or simpler.size > _LARGEST:
            continue
        if _slopes_of(written) - _slopes_of(simpler) or _is_settled(search, simpler):
            theorem = search.in_its_place(simpler, facts, level, focus)
            same = theorem and rewriter.equation(written, facts)
            return same and search.solve(goal, [same, theorem], linear=True)
    return None
