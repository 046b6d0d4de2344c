"""Alternating quantifiers, as in "for every j there is an i": name each witness, and try it only on its own set."""

from collections.abc import Iterator
from functools import lru_cache

from ....kernel import Theorem, assume, axiom, discharge, instantiate, negation, normal
from ....prover.pool import Pool, parts_of, signed_atoms
from ....prover.quantifiers import witness
from ....prover.rules import leaves
from ....terms import REAL, Term, beta, substitute, subterms, var

ROUNDS = 5
MOST_LEMMAS = 60
_NUMBER = var("#member")


def by_members(pool: Pool) -> Theorem | None:
    if not any(_alternates(literal) for literal, _ in pool.literals):
        return None
    instances = _Instances(pool)
    for _ in range(ROUNDS):
        if not instances.grow():
            return None
        pool.search.spend(10 + len(instances.lemmas) // 3)
        if result := pool.search.ask(pool.goal, [*pool.facts, *instances.lemmas], 200_000, linear=True):
            return result
    return None


@lru_cache(maxsize=1 << 10)
def _alternates(formula: Term) -> bool:
    return formula.op == "forall" and any(part.op == "forall" for part in subterms(formula.args[1]))


@lru_cache(maxsize=1 << 10)
def _tests(quantifier: Term) -> frozenset[Term]:
    """What a quantifier over numbers asks of its number alone."""
    tests = (leaf for leaf, asserted in leaves(normal(beta(quantifier.args[1], _NUMBER))) if not asserted)
    return frozenset(test for test in tests if _NUMBER in test.variables and _is_plain(test))


def _is_plain(test: Term) -> bool:
    if test.op == "apply":
        return test.args[1] is _NUMBER
    return test.op == "le" and all(part.op != "apply" for part in parts_of(test))


class _Instances:
    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        self.lemmas: list[Theorem] = []
        self.universals: dict[Term, bool] = {}  # each with whether witnesses may be named inside it
        self.denied: dict[Term, None] = {}
        self.witnesses: dict[Term, Term] = {}  # each with its quantifier
        self.points: dict[Term, None] = dict.fromkeys(pool.terms)
        self._done: set[tuple[Term, Term]] = set()
        for formula in (negation(normal(pool.goal)), *(normal(fact.conclusion) for fact in reversed(pool.facts))):
            self._note(formula, naming=True)

    def _note(self, formula: Term, *, naming: bool) -> None:
        for atom, asserted in signed_atoms(formula):
            if atom.op == "forall" and asserted:
                # A statement about all functions is a lemma: its hypotheses have to be met as they stand.
                self.universals.setdefault(atom, naming and atom.args[0].type.args[0].kind != "fun")
            elif atom.op == "forall" and naming:
                self.denied[atom] = None

    def grow(self) -> bool:
        """One round of witnesses, then instances. Whether it added anything."""
        before = len(self.lemmas)
        for quantifier in list(self.denied):
            if (point := witness(quantifier)) not in self.witnesses and len(self.lemmas) < MOST_LEMMAS:
                self.witnesses[point] = quantifier
                self._add(axiom("counterexample", quantifier.args[1]), ~beta(quantifier.args[1], point), naming=True)
                self.points.update(dict.fromkeys(parts_of(normal(beta(quantifier.args[1], point)))))
        for quantifier, naming in list(self.universals.items()):
            for point in list(self._members(quantifier)):
                if (quantifier, point) not in self._done and len(self.lemmas) < MOST_LEMMAS:
                    self._done.add((quantifier, point))
                    instance = instantiate(assume(quantifier), point)
                    self._add(discharge(instance, quantifier), instance.conclusion, naming=naming)
        return len(self.lemmas) > before

    def _add(self, lemma: Theorem, claim: Term, *, naming: bool) -> None:
        self.pool.search.spend(1)
        self.lemmas.append(lemma)
        self._note(normal(claim), naming=naming)

    def _members(self, quantifier: Term) -> Iterator[Term]:
        kind = quantifier.args[0].type.args[0]
        points = (point for point in self.points if point.type is kind and point.op in ("var", "choose", "apply"))
        if kind is not REAL:
            yield from points
        elif tests := _tests(quantifier):
            for point in points:
                if point in self.witnesses:
                    is_member = tests <= _tests(self.witnesses[point])
                else:
                    is_member = all(normal(substitute(test, {_NUMBER: point})) in self.pool.known for test in tests)
                if is_member:
                    yield point
