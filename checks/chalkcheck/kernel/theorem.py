"""Theorems, and the only rules that make them:

assume, discharge, instantiate, generalise, specialise, axiom, enclose, solve.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import InitVar, dataclass, field

from ..terms import (
    BOOL,
    FALSE,
    TRUE,
    Term,
    Type,
    beta,
    conjuncts,
    fill_sorts,
    forall,
    le,
    match_type,
    op,
    substitute,
)
from .enclosure import bounds
from .errors import KernelError
from .normal import negation, normal
from .notation import unfold
from .obligation import THEORIES, Theory, obligation
from .solver import HIGH_DEGREE, Session, ask, may_hang
from .theories import AXIOMS

_KERNEL = object()


@dataclass(frozen=True, eq=False)
class Theorem:
    """`conclusion` holds wherever `hypotheses` do. With the other fields it is a certificate."""

    conclusion: Term
    hypotheses: frozenset[Term] = field(repr=False)
    rule: str
    premises: tuple[Theorem, ...] = field(repr=False)
    terms: tuple[Term, ...] = field(repr=False)  # the rule's other arguments
    detail: str  # the axiom's name, or the solver's theory
    maker: InitVar[object]

    def __post_init__(self, maker: object) -> None:
        if maker is not _KERNEL:
            raise KernelError("only the kernel's rules make theorems")
        if self.conclusion.type is not BOOL or any(term.loose for term in (self.conclusion, *self.terms)):
            raise KernelError("a theorem is a formula without loose bound variables")


def _conclude(
    conclusion: Term, rule: str, premises: Sequence[Theorem] = (), terms: Sequence[Term] = (), detail: str = ""
) -> Theorem:
    hypotheses = frozenset[Term]().union(*(premise.hypotheses for premise in premises))
    if rule == "assume":
        hypotheses = frozenset(terms)
    elif rule == "discharge":
        hypotheses -= set(terms)
    return Theorem(conclusion, hypotheses, rule, tuple(premises), tuple(terms), detail, _KERNEL)


def assume(formula: Term) -> Theorem:
    """p ⊢ p."""
    return _conclude(formula, "assume", (), (formula,))


def discharge(theorem: Theorem, hypothesis: Term) -> Theorem:
    """From Γ, p ⊢ q: Γ ⊢ p → q."""
    return _conclude(op("implies", hypothesis, theorem.conclusion), "discharge", (theorem,), (hypothesis,))


def instantiate(theorem: Theorem, term: Term) -> Theorem:
    """From Γ ⊢ ∀x p(x), however it is spelled: Γ ⊢ p(term)."""
    formula = unfold(theorem.conclusion)
    if formula.op != "forall":
        formula = normal(formula)
    if formula.op != "forall":
        raise KernelError("only a statement about all values can be instantiated")
    return _conclude(beta(formula.args[1], term), "instantiate", (theorem,), (term,))


def generalise(theorem: Theorem, variable: Term) -> Theorem:
    """From Γ ⊢ p(x), where Γ says nothing of x: Γ ⊢ ∀x p(x)."""
    if variable.op != "var" or any(variable in hypothesis.variables for hypothesis in theorem.hypotheses):
        raise KernelError(f"{variable!r} is not an arbitrary variable: a hypothesis mentions it")
    return _conclude(forall(variable, theorem.conclusion), "generalise", (theorem,), (variable,))


def specialise(theorem: Theorem, *pairs: Term) -> Theorem:
    """From ⊢ p: ⊢ p with its sorts filled in, so that terms 1, 3, … would have the types of terms 2, 4, …"""
    if theorem.hypotheses:
        raise KernelError("only a theorem without hypotheses holds for all types")
    sorts = _sorts(pairs[::2], pairs[1::2])
    return _conclude(fill_sorts(theorem.conclusion, sorts), "specialise", (theorem,), pairs)


def axiom(name: str, *terms: Term) -> Theorem:
    """⊢ the axiom, guard and all, with the terms for its variables."""
    if name not in AXIOMS:
        raise KernelError(f"there is no axiom {name}")
    variables, body = AXIOMS[name].variables, AXIOMS[name].body
    if sorts := _sorts(variables, terms):
        variables, body = tuple(fill_sorts(variable, sorts) for variable in variables), fill_sorts(body, sorts)
    return _conclude(substitute(body, dict(zip(variables, terms, strict=True))), "axiom", (), terms, name)


def _sorts(patterns: Sequence[Term], terms: Sequence[Term]) -> dict[Type, Type]:
    sorts: dict[Type, Type] = {}
    fits = all(match_type(pattern.type, term.type, sorts) for pattern, term in zip(patterns, terms, strict=False))
    if not fits or len(patterns) != len(terms):
        raise KernelError("the terms do not fit the variables")
    return sorts


def enclose(term: Term) -> Theorem:
    """⊢ a ≤ term ≤ b, for a term such as log 20 and close rationals a and b."""
    low, high = bounds(normal(term))
    return _conclude(le(low, term) & le(term, high), "enclose", (), (term,))


def solve(
    goal: Term,
    premises: Sequence[Theorem] = (),
    work: int = 200_000,
    *,
    linear: bool = False,
    session: Session | None = None,
) -> Theorem | None:
    """From Γ ⊢ p₁, …, pₙ: Γ ⊢ goal, if z3 finds that their normal forms contradict its negation's.

    The theorem keeps only the premises that were needed. `work` bounds z3's steps; with 0, it is not asked.
    """
    target = normal(goal)
    formulas = [] if target is TRUE else [normal(premise.conclusion) for premise in premises]
    stated = {part: premises[k] for k in reversed(range(len(formulas))) for part in conjuncts(formulas[k])}
    parts = [FALSE] if FALSE in stated else conjuncts(target)
    if all(part in stated for part in parts):
        return _conclude(goal, "solve", list(dict.fromkeys(stated[part] for part in parts)), (goal,), "linear")
    theories = list(THEORIES[: 0 if not work else 1 if linear else None])
    while theories:
        theory = theories.pop(0)
        problem = obligation([*formulas, negation(target)], theory)
        if theory == "mixed" and may_hang(problem.text, problem.degree):
            continue
        answer, needed = ask(problem.text, theory, work, session)
        if answer == "unsat":
            return _conclude(goal, "solve", [premises[k] for k in needed if k < len(premises)], (goal,), theory)
        if answer == "sat" and problem.exact:
            break
        if theory == "linear" and theories and problem.degree >= HIGH_DEGREE:
            theories = ["real"] if may_hang(problem.text, problem.degree) else theories[::-1]
    return None


Decide = Callable[[str], bool]  # whether an SMT-LIB problem is unsatisfiable


def _solve_again(goal: Term, premises: Sequence[Theorem], theory: Theory, decide: Decide) -> Theorem:
    """`solve` for a replay, which trusts a solver of its own."""
    if plain := solve(goal, premises, 0):
        return plain
    formulas = [normal(premise.conclusion) for premise in premises]
    if not decide(obligation([*formulas, negation(normal(goal))], theory).text):
        raise KernelError("a conclusion does not follow from its premises")
    return _conclude(goal, "solve", premises, (goal,), theory)


def ancestry(theorems: Iterable[Theorem], stop: Iterable[Theorem] = ()) -> Iterator[Theorem]:
    """The theorems and all that they rest on, premises first, without entering `stop`."""
    seen = set(stop)
    pending = [(theorem, False) for theorem in reversed(list(theorems))]
    while pending:
        theorem, ready = pending.pop()
        if ready:
            yield theorem
        elif theorem not in seen:
            seen.add(theorem)
            pending += [(theorem, True), *((premise, False) for premise in reversed(theorem.premises))]
