"""Facts about all vectors, all members of a sequence or all entries, put in a shape that matrix algebra can use."""

from collections.abc import Sequence
from functools import lru_cache

from ....kernel import Theorem, instantiate, normal, unfold
from ....prover.pool import Pool
from ....prover.quantifiers import candidates, fillers
from ....prover.rules import Rule, leaves, rules_of
from ....terms import MATRIX, REAL, REALS, TRUE, Term, beta, fun, op, subterms, var
from . import lemmas
from .equations import zero_matrix
from .lemmas import SizedMatrix
from .view import View
from .words import COLUMN_INDEX, ROW_INDEX, arguments, matrices_in

MOST_MEMBERS = 4
MOST_RULES = 8


@lru_cache(maxsize=1 << 10)
def _rules(fact: Term) -> tuple[Rule, ...]:
    """As written, so that an instance still shows the vectors that it is about."""
    rules: list[Rule] = []
    for leaf, asserted in leaves(unfold(fact)):
        if asserted and leaf.op == "forall" and leaf.args[0].type.args[0] is MATRIX:
            nested = rules_of(leaf, written=True)
            if any(points_of(normal(rule.body), rule) for rule in nested):
                rules += nested
            else:
                rules.append(Rule((leaf,), nested[0].unknowns[:1], unfold(beta(leaf.args[1], nested[0].unknowns[0]))))
    return tuple(rules)


def points_of(formula: Term, rule: Rule) -> list[Term]:
    """The matrices with the rule's unknowns that the formula gives to a function."""
    return [point for point in arguments(subterms(formula)) if not point.variables.isdisjoint(rule.unknowns)]


def rules_about(facts: Sequence[Theorem], *, functions: bool) -> list[tuple[Rule, Theorem]]:
    """The latest facts about all vectors: those about functions of them, or else those about quadratic forms."""
    rules = ((rule, fact) for fact in facts for rule in _rules(fact.conclusion))
    return [(rule, fact) for rule, fact in rules if bool(points_of(normal(rule.body), rule)) == functions][-MOST_RULES:]


def add_instance(pool: Pool, rule: Rule, fact: Theorem, values: Sequence[Term]) -> None:
    if pool.first("instance", rule, *values):
        links = rule.instance(dict(zip(rule.unknowns, values, strict=True)), fact)
        for link in links:
            pool.add(link, about=rule.consequence(link) if link is links[-1] else TRUE)
        pool.attend(rule.consequence(links[-1]))


def diagonals(view: View) -> None:
    """A matrix is symmetric if a fact about pairs of indices makes it so, as when it is diagonal."""
    pool = view.pool
    for fact in pool.facts:
        stated, matrices = fact.conclusion, matrices_in(fact.conclusion)
        is_on_rows = stated.op == "forall" and stated.args[0].op == "range" and not zero_matrix(normal(stated))
        is_on_one = len(matrices) == 1 and matrices[0].type is MATRIX and matrices[0] in pool.terms
        if is_on_rows and is_on_one and pool.first("diagonal", stated):
            subject = SizedMatrix(matrices[0](ROW_INDEX, COLUMN_INDEX), stated.args[0].args[1], stated.args[0].args[1])
            lemma = lemmas.about(lemmas.diagonal, subject)
            pool.add(
                pool.search.solve(op("symmetric", matrices[0], subject.rows), [lemma, fact], linear=True), about=TRUE
            )


def members(view: View) -> None:
    """What is known of each member of a sequence of vectors, at the members in focus."""
    pool, index = view.pool, var("#u0")
    sequences = {term for term in pool.each("var") if term.type is fun(REAL, MATRIX)}
    small = [theorem for formula, theorem in pool.known.items() if formula.size < 14]
    for formula, fact in list(pool.known.items()) if sequences else ():
        if formula.op != "forall" or formula.args[0] is not REALS or sequences.isdisjoint(formula.variables):
            continue
        body = normal(beta(formula.args[1], index))
        for point in [] if zero_matrix(formula) else candidates(pool, index, body, fillers(pool))[:MOST_MEMBERS]:
            if pool.first("member", formula, point):
                pool.add(instance := instantiate(fact, point))
                for leaf, asserted in leaves(normal(instance.conclusion)):
                    if asserted and zero_matrix(leaf):
                        pool.add(pool.search.solve(leaf, [instance, *small]), about=TRUE)
