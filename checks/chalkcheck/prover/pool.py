"""All that is known while one goal is attacked: facts, lemmas, conjectures, and the terms that they mention."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from ..kernel import Theorem, assume, axiom, negation, normal, unfold
from ..terms import FALSE, TRUE, Term, as_term, eq, le, lt, subterms
from ..terms.term import Operand
from .rules import clauses

if TYPE_CHECKING:
    from .search import Search

Proof = Callable[[], Theorem | None]
MOST_FORMULAS = 260


@dataclass(frozen=True)
class Universal:
    """A closed ∀ that may hold, with the theorem that mentions it."""

    formula: Term
    source: Theorem | None


@lru_cache(maxsize=1 << 12)
def parts_of(term: Term) -> tuple[Term, ...]:
    """The closed subterms, smallest first. What a witness was chosen for is not of interest."""
    inner = () if term.op == "choose" else (part for arg in term.args for part in parts_of(arg))
    return tuple(dict.fromkeys((*inner, term) if not term.loose else inner))


@lru_cache(maxsize=1 << 12)
def signed_atoms(formula: Term, positive: bool = True) -> tuple[tuple[Term, bool], ...]:
    """The atomic formulas of a normal form, each with whether it may be asserted (True) or denied (False)."""
    if formula.op in ("not", "and"):
        sign = positive == (formula.op == "and")
        return tuple(dict.fromkeys(pair for part in formula.args for pair in signed_atoms(part, sign)))
    nested = [] if formula.op == "forall" else [part for part in _conditions(formula) if part is not formula]
    either = (pair for part in nested for sign in (True, False) for pair in signed_atoms(part, sign))
    return tuple(dict.fromkeys(((formula, positive), *either)))


def _conditions(term: Term) -> Iterator[Term]:
    for arg in term.args if term.op not in ("lambda", "choose") else ():
        if arg.type is TRUE.type:
            yield arg
        else:
            yield from _conditions(arg)


@lru_cache(maxsize=1 << 12)
def _is_only_cited(fact: Term) -> bool:
    """A statement about all values whose instances would swamp the search: a long one, or one that is idle."""
    if fact.op != "forall":
        return False
    is_idle = all(clause.body.variables.isdisjoint(clause.unknowns) for clause in clauses(fact))
    is_idle &= all(clause.body is not FALSE for clause in clauses(fact)) and fact.args[0].op != "universe"
    return is_idle or unfold(fact).size > 100 and any(part.op == "named" for part in subterms(fact))


@lru_cache(maxsize=1 << 12)
def is_non_linear(formula: Term) -> bool:
    def is_product(term: Term) -> bool:
        return term.op == "mul" and sum(factor.op not in ("num", "ind") for factor in term.args) > 1

    return any(part.op == "inv" or is_product(part) for part in parts_of(normal(formula)))


def _has_logarithm(formula: Term) -> bool:
    return any(part.op in ("log", "exp") for part in parts_of(formula))


class Pool:
    """Theories read `terms` and add lemmas. A conjecture is proved only once the solver has found a use for it."""

    def __init__(self, search: Search, goal: Term, facts: Sequence[Theorem], focus: Sequence[Term], level: int) -> None:
        self.search, self.goal, self.facts, self.level = search, goal, facts, level
        self.known: dict[Term, Theorem] = {}
        self.terms: dict[Term, None] = {}  # closed subterms of normal forms, as far as they are in focus
        self.written: dict[Term, None] = {}  # the same before multiplying out; of goal and facts only
        self.literals: dict[tuple[Term, bool], None] = {}  # of the negated goal, and the facts in focus
        self.universals: dict[Term, Universal] = {}
        self.denied: dict[Term, None] = {}  # atomic formulas in focus that may be false
        self.asserted: set[Term] = set()  # atomic formulas that something known may make true
        self._proofs: dict[Theorem, Proof] = {}
        self._done: set[Hashable] = set()
        self._signs: dict[Term, bool] = {}
        self._asked = -1
        for fact in facts:
            self.known.setdefault(normal(fact.conclusion), fact)
            if level > 1 or not _is_only_cited(fact.conclusion):
                self._note_universals(normal(fact.conclusion), fact)
        self._note_universals(negation(normal(goal)), None)
        for formula in (~goal, *focus):
            self.attend(formula)

    def attend(self, formula: Term) -> None:
        """Bring a stated formula into focus."""
        self.written.update(dict.fromkeys(parts_of(unfold(formula))))
        self.literals.update(dict.fromkeys(signed_atoms(normal(formula))))
        self.mention(formula)

    def mention(self, term: Term) -> None:
        self.terms.update(dict.fromkeys(parts_of(term := normal(term))))
        if term.type is TRUE.type:
            self.denied.update({atom: None for atom, positive in signed_atoms(term) if not positive})

    def _note_universals(self, formula: Term, source: Theorem | None) -> None:
        for atom, positive in signed_atoms(formula):
            if positive:
                self.asserted.add(atom)
            if positive and atom.op == "forall":
                self.universals.setdefault(atom, Universal(atom, source))

    def first(self, *key: Hashable) -> bool:
        """Whether this piece of work is new."""
        return key not in self._done and not self._done.add(key)  # type: ignore[func-returns-value]

    def each(self, *ops: str) -> list[Term]:
        return [term for term in self.terms if term.op in ops]

    def new(self, job: Hashable, *ops: str) -> list[Term]:
        """The terms in focus with these operators that the job has not seen."""
        return [term for term in self.each(*ops) if self.first(job, term)]

    def add(self, theorem: Theorem | None, *, about: Term | None = None) -> None:
        """Add a lemma. `about` is the part of it that deserves attention, by default all."""
        if theorem is None or self._is_full():
            return
        formula = normal(theorem.conclusion)
        self.search.spend(1 + formula.size // 60)
        if formula is not TRUE and formula not in self.known:
            self.known[formula] = theorem
            self._note_universals(formula if about is None else normal(about), theorem)
            self.mention(formula if about is None else about)

    def _is_full(self) -> bool:
        return len(self.known) > MOST_FORMULAS + len(self.facts)

    def use(self, name: str, *terms: Operand, quiet: bool = False) -> None:
        """Add an instance of an axiom; if `quiet`, its terms stay out of focus."""
        self.add(axiom(name, *map(as_term, terms)), about=TRUE if quiet else None)

    def conjecture(self, formula: Term, proof: Proof, *, quiet: bool = False) -> None:
        if not self._is_full() and normal(formula) not in self.known and self.first("conjecture", normal(formula)):
            self.add(placeholder := assume(formula), about=TRUE if quiet else None)
            self._proofs[placeholder] = proof

    def prove(self, goal: Term, extra: Sequence[Theorem] = (), level: int = 1) -> Theorem | None:
        """A side goal, from the facts and `extra`."""
        return self.search.prove(goal, [*self.facts, *extra], level, [fact.conclusion for fact in extra])

    def apply(self, lemma: Theorem, extra: Sequence[Theorem] = (), level: int = 1) -> Theorem | None:
        """The conclusion of an implication whose guard is proved as a side goal."""
        guard, conclusion = lemma.conclusion.args
        met = self.prove(guard, extra, level)
        return met and self.search.solve(conclusion, [lemma, met], linear=True)

    def proves(self, goal: Term, level: int = 1) -> bool:
        """Whether a side goal is proved. It then joins what is known."""
        if self.first("side goal", normal(goal), level):
            self.add(self.prove(goal, level=level), about=TRUE)
        return normal(goal) is TRUE or normal(goal) in self.known and self.known[normal(goal)] not in self._proofs

    def holds(self, formula: Term) -> bool:
        """Whether the formula plainly follows from what is known. Only for choosing lemmas: it proves nothing."""
        formula = normal(formula)
        if formula not in self._signs:
            near = [
                theorem
                for known, theorem in self.known.items()
                if known.size < 60 and theorem not in self._proofs and not known.variables.isdisjoint(formula.variables)
            ]
            is_linear = not is_non_linear(formula)
            self._signs[formula] = bool(self.search.solve(formula, near[:40], 20_000, linear=is_linear))
        return self._signs[formula]

    def positive(self, term: Term) -> bool:
        return self.holds(lt(0, term))

    def nonnegative(self, term: Term) -> bool:
        return self.holds(le(0, term))

    def equations_only(self) -> Theorem | None:
        """Try again with the equations whose conditions hold, and little else: the solver can then substitute."""
        kept: list[Theorem | None] = []
        small = [
            theorem for formula, theorem in self.known.items() if formula.size < 14 and theorem not in self._proofs
        ]
        for formula, theorem in list(self.known.items()):
            stated = theorem.conclusion
            condition, claim = stated.args if stated.op == "implies" and theorem.rule == "axiom" else (TRUE, stated)
            if theorem in self._proofs or not any(part.op == "eq" for part, _ in signed_atoms(formula)):
                continue
            if condition is TRUE or self.holds(condition):
                kept += [self.search.solve(part, [theorem, *small], 20_000) for part in self._equations(claim)]
        return self.search.solve(self.goal, [*small, *kept], 600_000) if kept else None

    def without_logarithms(self) -> Theorem | None:
        """Try again without the logarithms that were taken of the goal's powers: they slow the non-linear solver."""
        kept = [t for formula, t in self.known.items() if t not in self._proofs and not _has_logarithm(formula)]
        is_worth_it = self.each("log") and not _has_logarithm(normal(self.goal)) and is_non_linear(self.goal)
        return self.search.solve(self.goal, kept, 300_000) if is_worth_it else None

    def _equations(self, claim: Term) -> Iterator[Term]:
        if claim.op == "and":
            for part in claim.args:
                yield from self._equations(part)
        elif claim.op == "ite":
            yield from self._equations(claim.args[1]) if self.holds(claim.args[0]) else ()
        elif claim.op == "eq" and claim.args[1].op == "ite":
            condition, *branches = claim.args[1].args
            known = (b for b, test in zip(branches, (condition, ~condition), strict=True) if self.holds(test))
            yield eq(claim.args[0], next(known, claim.args[1]))
        elif normal(claim).op == "eq" or normal(claim).size < 14:
            yield claim

    def close(self, *, linear: bool = False) -> Theorem | None:
        """The goal, if it follows from what has been gathered."""
        if self._asked == len(self.known):
            return None
        while result := self.search.solve(self.goal, list(self.known.values()), linear=linear):
            if not (owed := [premise for premise in result.premises if premise in self._proofs]):
                return result
            if all(map(self._settle, owed)):
                needed = [self.known[normal(premise.conclusion)] for premise in result.premises]
                if result := self.search.solve(self.goal, needed):
                    return result
        self._asked = self._asked if linear else len(self.known)
        return None

    def _settle(self, placeholder: Theorem) -> bool:
        formula = normal(placeholder.conclusion)
        theorem = self._proofs.pop(placeholder)()
        theorem = theorem and self.search.solve(placeholder.conclusion, [theorem])
        if theorem:
            self.known[formula] = theorem
        else:
            del self.known[formula]
        return theorem is not None
