"""Formulas in normal form, written as a quantifier-free SMT-LIB problem.

Arithmetic and connectives keep their meaning. Every other closed term becomes a constant, keyed by the term itself, so
by structure and type and never by name; nothing with a loose bound variable is abstracted. Terms that differ only in
closed subterms are equal when those are (congruence). Other types are coded as reals, which only `=` compares.
"""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations
from typing import Literal, NamedTuple

from ..terms import BOOL, INTEGERS, REAL, Term, Type
from .normal import polynomial
from .polynomial import monomial_term

# What the solver is told of arithmetic. `linear` hides products and `real` hides integers: each only forgets facts.
Theory = Literal["linear", "mixed", "real"]
LOGICS: dict[Theory, str] = {"linear": "QF_LIRA", "mixed": "QF_NIRA", "real": "QF_NRA"}
_DIRECT = {
    "true": "true",
    "false": "false",
    "not": "not",
    "and": "and",
    "eq": "=",
    "le": "<=",
    "add": "+",
    "ite": "ite",
}
MOST_CONGRUENCES = 600
MOST_ALIKE = 6  # exponentials, logarithms or reciprocals that are paired with each other
HIGHEST_CONGRUENCE = 8  # the degree of an equation between arguments: beyond it the solver may never come back
THEORIES: tuple[Theory, ...] = ("linear", "mixed", "real")


class SolverProblem(NamedTuple):
    text: str
    exact: bool  # no product or integer was hidden, so a model of it ends the search
    degree: int  # of its longest product


def obligation(formulas: Sequence[Term], theory: Theory) -> SolverProblem:
    """A problem that is unsatisfiable only if the formulas contradict each other. Formula k is named `pk`."""
    writer = _Writer(theory)
    assertions = [f"(assert (! {writer.text(formula)} :named p{place}))" for place, formula in enumerate(formulas)]
    writer.add_congruence()
    return SolverProblem(
        "\n".join([f"(set-logic {LOGICS[theory]})", *writer.lines, *assertions, ""]), writer.exact, writer.degree
    )


def _numeral(value: Fraction) -> str:
    above, below = value.as_integer_ratio()
    size = f"{abs(above)}.0" if below == 1 else f"(/ {abs(above)}.0 {below}.0)"
    return f"(- {size})" if above < 0 else size


@lru_cache(maxsize=1 << 12)
def _degree_of_gap(left: Term, right: Term) -> int:
    p, q = polynomial(left), polynomial(right)
    return max((len(monomial) for monomial in (*p, *q) if p.get(monomial) != q.get(monomial)), default=0)


@lru_cache(maxsize=1 << 12)
def _outline(term: Term) -> tuple[frozenset[object], tuple[Term, ...]]:
    """The term's form with its largest closed proper subterms cut out, and those subterms."""
    form: list[object] = []
    holes: list[Term] = []
    _trace(term, form, holes)
    return frozenset([tuple(form)]), tuple(holes)  # unlike a tuple, a frozenset keeps its hash


def _trace(part: Term, form: list[object], holes: list[Term]) -> None:
    form.append((part.op, part.type, part.data, len(part.args)))
    for arg in part.args:
        if arg.loose:
            _trace(arg, form, holes)
        else:
            form.append(arg.type)
            holes.append(arg)


class _Writer:
    def __init__(self, theory: Theory) -> None:
        self.theory = theory
        self.exact = True
        self.degree = 0
        self.lines: list[str] = []
        self.texts: dict[Term, str] = {}
        self.alike: dict[frozenset[object], list[Term]] = defaultdict(list)
        self.compared: set[Type] = set()

    def text(self, term: Term) -> str:
        if (text := self.texts.get(term)) is None:
            text = self.texts[term] = self._write(term)
        return text

    def _write(self, term: Term) -> str:
        args = term.args
        if term.op == "num":
            return _numeral(term.value)
        if term.op in _DIRECT:
            if term.op in ("eq", "ite"):
                self.compared.add(args[1].type)
            return f"({_DIRECT[term.op]} {' '.join(map(self.text, args))})" if args else term.op
        if term.op == "ind":
            return f"(ite {self.text(args[0])} 1.0 0.0)"
        if term.op == "abs":
            inner = self.text(args[0])
            return f"(ite (<= 0.0 {inner}) {inner} (- {inner}))"
        if term.op == "mul":
            return self._product(args)
        if term.op == "apply" and args[0] is INTEGERS:
            return self._is_integer(term)
        name = self._constant(term)
        if term.op == "inv":
            inner = self.text(args[0])
            signs = f"(and (= (< 0.0 {inner}) (< 0.0 {name})) (= (= 0.0 {inner}) (= 0.0 {name})))"
            exact = f"(ite (= {inner} 0.0) (= {name} 0.0) (= (* {inner} {name}) 1.0))"
            self.lines.append(f"(assert {signs if self.theory == 'linear' else exact})")
        return name

    def _is_integer(self, term: Term) -> str:
        """Sums and products of integers are integers, which the solver is slow to see."""
        number, p = term.args[1], polynomial(term.args[1])
        claim = self._constant(term) if self.theory == "real" else f"(is_int {self.text(number)})"
        self.exact &= self.theory != "real"
        if number.op in ("add", "mul") and all(size.denominator == 1 for size in p.values()):
            parts = " ".join(self.text(INTEGERS(atom)) for monomial in p for atom in monomial)
            self.lines.append(f"(assert (=> (and true {parts}) {claim}))")
        return claim

    def _product(self, factors: tuple[Term, ...]) -> str:
        if factors[0].op == "num":
            return f"(* {self.text(factors[0])} {self.text(monomial_term(factors[1:]))})"
        for place, factor in enumerate(factors):
            if factor.op == "ind":
                rest = monomial_term(factors[:place] + factors[place + 1 :])
                return f"(ite {self.text(factor.args[0])} {self.text(rest)} 0.0)"
        self.degree = max(self.degree, len(factors))
        if self.theory == "linear":
            return self._constant(monomial_term(factors))
        return f"(* {' '.join(map(self.text, factors))})"

    def _constant(self, term: Term) -> str:
        name = f"c{len(self.lines)}"
        self.lines.append(f"(declare-const {name} {'Bool' if term.type is BOOL else 'Real'})")
        self.exact &= self.theory != "linear" or term.op not in ("mul", "inv")
        if term.args and term.op not in ("mul", "forall", "choose") and term.args[0] is not INTEGERS:
            self.alike[_outline(term)[0]].append(term)
        return name

    def add_congruence(self) -> None:
        done: dict[frozenset[object], int] = {}  # how many terms of each form have been paired
        room = MOST_CONGRUENCES
        while waiting := [(form, terms[:]) for form, terms in self.alike.items() if len(terms) > done.get(form, 1)]:
            for form, terms in waiting:
                old, done[form] = terms[: done.get(form, 0)], len(terms)
                if terms[0].op in ("exp", "log", "inv") and len(self.alike[form]) > MOST_ALIKE:
                    continue
                for left, right in combinations(terms, 2):
                    if right not in old and (holes := self._differences(left, right)):
                        same = " ".join(f"(= {self.text(a)} {self.text(b)})" for a, b in holes)
                        self.lines.append(f"(assert (=> (and true {same}) (= {self.text(left)} {self.text(right)})))")
                        if not (room := room - 1):
                            return

    def _differences(self, left: Term, right: Term) -> list[tuple[Term, Term]]:
        """The subterms in which two terms of one form differ; none if there is no hope that they are equal."""
        pairs = [(a, b) for a, b in zip(_outline(left)[1], _outline(right)[1], strict=True) if a is not b]
        return pairs if all(self._may_equal(a, b) for a, b in pairs) else []

    def _may_equal(self, left: Term, right: Term) -> bool:
        if left.type is REAL:
            degree = _degree_of_gap(left, right)
            return degree > 0 and (self.theory == "linear" or degree <= HIGHEST_CONGRUENCE)
        if left.type is BOOL or left.type in self.compared:
            return True
        return bool(left.args and _outline(left)[0] == _outline(right)[0] and self._differences(left, right))
