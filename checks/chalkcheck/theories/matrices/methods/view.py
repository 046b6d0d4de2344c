"""A pool as matrix algebra sees it: the words in focus, the equations between matrices, the ranges of indices."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from ....kernel import Theorem, normal, polynomial
from ....prover.matching import solve_for
from ....prover.pool import Pool, parts_of
from ....prover.rules import leaves
from ....terms import ONE, REAL, TRUE, ZERO, Term, conjuncts, eq, implies
from ...numbers.methods import arithmetic, multiples
from .completion import WordEquation
from .equations import zero_matrix
from .lemmas import SizedMatrix
from .rewriting import MatrixRewriter
from .words import UNIT, Alphabet, Word, is_about_matrices, matrices_in

if TYPE_CHECKING:
    from ....prover.search import Search

MOST_RELATIONS = 4
SMALL = 14  # the size of a fact such as i ≤ n
MOST_FACTS = 6  # that are admitted at once


class View:
    def __init__(self, pool: Pool) -> None:
        self.pool, self.alphabet = pool, Alphabet()
        self._rewriter: tuple[list[SizedMatrix], MatrixRewriter] | None = None
        self._stated: list[Term] = []
        self._waiting: list[Theorem] = []

    @staticmethod
    def of(search: "Search", goal: Term, facts: Sequence[Theorem], focus: Sequence[Term]) -> "View":
        """Facts about numbers such as ‖x‖ wait until they are admitted, as each of them slows the solver."""
        waiting = [fact for fact in facts if fact.conclusion not in focus and _is_about_products(fact.conclusion)]
        view = View(Pool(search, goal, [fact for fact in facts if fact not in waiting], focus, 1))
        view.pool.facts, view._waiting = facts, waiting
        return view

    def admit(self, *, sharing: bool) -> None:
        """The latest facts that share a product with the focus; or, if not `sharing`, just a matrix."""
        pool = self.pool
        matrices = {term for term in pool.each("var") if is_about_matrices(term)}
        matrices = matrices.union(*(zero.entry.free for zero in self.zeros()))
        admitted = 0
        for fact in reversed(list(self._waiting)):
            formula = normal(fact.conclusion)
            if sharing:
                is_near = any(part in pool.terms for part in parts_of(formula) if _is_product(part))
            else:
                is_near = not matrices or not matrices.isdisjoint(matrices_in(formula))
            if is_near and (admitted := admitted + 1) <= MOST_FACTS:
                self._waiting.remove(fact)
                pool.add(fact)
                pool.attend(fact.conclusion)

    def words(self) -> list[Word]:
        atoms = (term for term in self.pool.each("sum", "apply") if term.type is REAL)
        return list(dict.fromkeys(filter(None, map(self.alphabet.word, atoms))))

    def _known(self) -> list[Term]:
        return [part for formula in self.pool.known for part in conjuncts(formula)]

    def zeros(self) -> list[SizedMatrix]:
        """The matrices that are known outright to be 0."""
        return list(dict.fromkeys(m for fact in self._known() if fact.op == "forall" and (m := zero_matrix(fact))))

    def _ranges(self) -> dict[Term, Term]:
        """For each fixed index, the size that it is known not to exceed."""
        ends = (end for word in self.words() for end in (word[0], word[-1]) if end < UNIT)
        indices = dict.fromkeys(self.alphabet.indices[~end] for end in ends)
        bounds = [formula.args[0] for formula in self._known() if formula.op == "le"]
        pairs = ((index, bound) for index in indices for bound in bounds if polynomial(bound).get((index,)) == 1)
        return {index: size for index, bound in pairs if (size := solve_for(bound, index, ZERO))}

    def rewriter(self) -> MatrixRewriter:
        zeros = self.zeros()
        if not self._rewriter or self._rewriter[0] != zeros:
            self._rewriter = zeros, MatrixRewriter(self.alphabet, zeros, self._ranges())
        return self._rewriter[1]

    def state(self, lemma: Theorem, about: Term = TRUE) -> None:
        """Add a lemma whose numbers are to be rewritten too. `about` is the part of it that deserves attention."""
        self._stated.append(normal(lemma.conclusion))
        self.pool.add(lemma, about=about)

    def rewrite(self) -> None:
        """Add the lemmas that settle the goal. Failing that, conjecture the simplest forms of the numbers in focus."""
        if not (zeros := self.zeros()):
            return
        pool, goal, rewriter = self.pool, normal(self.pool.goal), self.rewriter()
        work, gap = rewriter.rules.work, goal.args[0] if goal.op == "eq" and goal.args[0].type is REAL else ONE
        if (found := rewriter.simplified(gap)).value:
            rewriter.complete()
            found = rewriter.simplified(gap)
        if not found.value and pool.first("settle", len(zeros)):
            for lemma in rewriter.lemmas(found.proof):
                pool.add(lemma, about=TRUE)
            return
        for number in _numbers([*pool.terms, *(part for formula in self._stated for part in parts_of(formula))]):
            if pool.first("rewrite", number, len(zeros)) and (found := rewriter.simplified(number)).proof:
                self._conjecture(rewriter, number, found)
        if pool.first("relations", len(zeros)):
            focus = {rewriter.paths.factor(total)[0] for total in pool.each("sum")}
            near = (r for r in rewriter.relations() if any(not focus.isdisjoint(dict(m[0])) for m in r.value))
            for relation in islice(near, MOST_RELATIONS):
                self._conjecture(rewriter, ZERO, relation)
        pool.search.spend((rewriter.rules.work - work) // 200)

    def _conjecture(self, rewriter: MatrixRewriter, number: Term, found: WordEquation) -> None:
        """The proof has longer products than the result, so it is multiplied out only if the solver wants it."""
        claim = implies(rewriter.condition(found.proof), eq(number, rewriter.paths.term(found.value)))
        given = [fact for formula, fact in self.pool.known.items() if any(map(zero_matrix, conjuncts(formula)))]
        given += [fact for formula, fact in self.pool.known.items() if formula.size < SMALL and fact in self.pool.facts]
        self.pool.conjecture(claim, lambda: self.pool.search.solve(claim, [*given, *rewriter.lemmas(found.proof)]))

    def close(self, *, thorough: bool) -> Theorem | None:
        """The goal, if it follows from what has been gathered; unless `thorough`, by linear arithmetic."""
        self.rewrite()
        for total in self.pool.new("trace of the identity", "sum"):
            if total.args[0].op == "range" and total.args[1].args[0] is ONE:
                self.pool.use("card_range", *total.args[0].args, quiet=True)
        arithmetic.definitions(self.pool)
        pool = self.pool
        if pool.first("linear", len(pool.known)) and (result := pool.close(linear=True)):
            return result
        return multiples.close_linearly(pool) or pool.close() if thorough else None


def _is_product(term: Term) -> bool:
    return term.type is REAL and term.op in ("sum", "apply") and is_about_matrices(term)


def _is_about_products(fact: Term) -> bool:
    compared = (leaf for leaf, _ in leaves(normal(fact)) if leaf.op in ("le", "eq"))
    return any(map(is_about_matrices, compared))


def _numbers(terms: Iterable[Term]) -> Iterator[Term]:
    """The whole polynomials: those that are compared, or given to a function."""
    for term in terms:
        if term.op in ("le", "eq", "pow", "inv", "abs", "exp", "log", "apply"):
            yield from (arg for arg in term.args if arg.type is REAL and arg.op not in ("num", "var"))
