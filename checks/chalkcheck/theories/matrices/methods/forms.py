"""Quadratic forms: the vectors at which to use a known sign, and the forms that an equation gives."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, islice, product

from ....kernel import normal, polynomial
from ....kernel.sums import BoundIndex
from ....prover.pool import Pool
from ....prover.rules import Rule, leaves
from ....terms import ONE, REAL, TRUE, Term, implies, lam, op, substitute, subterms
from ...sums.methods.networks import Network, conjecture_lift, opened, total
from . import lemmas
from .equations import zero_matrix
from .facts import add_instance, rules_about
from .lemmas import SizedMatrix
from .view import View
from .words import IDENTITY, ROW, ROW_INDEX, UNIT, Alphabet, Word, as_matrix, reverse

MOST_INSTANCES = 16
MOST_EQUATIONS = 4


def instances(view: View, *, bold: bool = False) -> None:
    words = [word for word in view.words() if word[1] != IDENTITY]
    for rule, fact in rules_about(view.pool.facts, functions=False):
        for vector in islice(_for_form(view, rule, [word for word in words if word[0] < 0], bold), MOST_INSTANCES):
            add_instance(view.pool, rule, fact, [vector])
            _at_zero(view.pool, rule, vector)


def _at_zero(pool: Pool, rule: Rule, vector: Term) -> None:
    """A definite form says nothing of v = 0. There it is 0, as it is half of ⟨v, its gradient⟩."""
    found = [leaf for leaf, _ in leaves(normal(rule.body))]
    for zero, form in product(filter(None, map(zero_matrix, found)), (leaf for leaf in found if leaf.op == "le")):
        slope = op("gradient", lam(rule.unknowns[0], form.args[0]), vector, zero.rows, 1)
        subject = SizedMatrix(vector(ROW_INDEX, ONE), zero.rows)
        pool.add(lemmas.about(lemmas.multiplied, subject, slope), about=TRUE)
        for other in [fact.args[0] for fact in pool.known if fact.op == "not" and zero_matrix(fact.args[0])][-1:]:
            claim = implies(subject.is_zero, other)  # as when v = Bu for an invertible B
            pool.conjecture(claim, partial(pool.prove, claim), quiet=True)


def forms_at(view: View, vector: SizedMatrix) -> None:
    """Each fact about a quadratic form of this size, at the vector."""
    for rule, fact in rules_about(view.pool.facts, functions=False) if vector.columns is ONE else ():
        if len(rule.unknowns) == 1 and op("range", 1, vector.rows) in subterms(rule.body):
            add_instance(view.pool, rule, fact, [vector.whole])


def weighted(pool: Pool) -> None:
    """The form of a matrix such as Σ p_i x_i x_iᵀ has its sign term by term, for the index that has the weights."""
    if (goal := normal(pool.goal)).op != "le" or not pool.first("weighted"):
        return
    bodies: dict[Term, list[Term]] = defaultdict(list)
    index = pool.search.fresh(REAL)
    for monomial, size in polynomial(goal.args[0]).items():
        for place, network in enumerate(map(opened, monomial)):
            if len(network.binders) > 1 and (binder := _carrying_weights(network)):
                inside = total([other for other in network.binders if other is not binder], op("mul", *network.factors))
                rest = (*monomial[:place], *monomial[place + 1 :])
                bodies[binder.domain].append(op("mul", -size, *rest, substitute(inside, {binder.index: index})))
                break
    for domain, terms in bodies.items():
        conjecture_lift(pool, [BoundIndex("sum", domain, index)], op("add", *terms), quiet=True)


def _carrying_weights(network: Network) -> BoundIndex | None:
    """In a product of matrices, each index joins just two factors."""
    sums = (binder for binder in network.binders if binder.op == "sum" and binder.index.type is REAL)
    return next((b for b in sums if sum(b.index in factor.variables for factor in network.factors) > 2), None)


def unknowns(view: View) -> list[SizedMatrix]:
    """The vectors that stand alone in an equation, as v does in Av = λv."""
    zeros = (zero for zero in view.zeros() if zero.columns is ONE)
    atoms = ((atom, zero) for zero in zeros for monomial in polynomial(zero.entry) for atom in monomial)
    alone = (SizedMatrix(atom, zero.rows) for atom, zero in atoms if atom.op == "apply" and ROW_INDEX in atom.variables)
    return list(dict.fromkeys(alone))[:MOST_EQUATIONS]


def products(view: View, vectors: Sequence[SizedMatrix]) -> None:
    """Multiply the latest equations by the vectors."""
    for zero, vector in product(view.zeros()[-MOST_EQUATIONS:], vectors):
        if zero[1:] == vector[1:]:
            view.state(lemmas.about(lemmas.multiplied, zero, vector.whole), zero.dot(vector.whole))


def _for_form(view: View, rule: Rule, words: Sequence[Word], bold: bool) -> Iterator[Term]:
    """For a fact about vᵀAv: the vectors that stand on both sides of A, and combinations of them."""
    pool, alphabet = view.pool, view.alphabet
    own = alphabet.letter(rule.unknowns[0])
    forms = [word for part in subterms(normal(rule.body)) if not part.loose and (word := alphabet.word(part))]
    forms = [word for word in forms if word[1] & ~1 == own == word[-2] & ~1 and len(word) > 3]
    middles = {side[2:-2] for word in forms for side in (word, reverse(word))}
    middles = {middle for middle in middles if len(middle) > 1} or middles
    sides = list(dict.fromkeys(pair for word in words for middle in sorted(middles) for pair in _sides(word, middle)))
    both = [left for left, right in sides if left == right]
    if bold:  # an equation may yet put A between them
        sizes = {middle[0] for middle in middles}
        ends = (side[k:] for word in words for side in (word, reverse(word)) for k in range(2, len(side) - 1, 2))
        both += [(ROW, *end[1:]) for end in ends if end[0] in sizes][:4]
    entries = {word: alphabet.term([word]) for word in both}
    combined = [vector for vector in _written(pool) if _is_made_of(alphabet, vector, both)]
    yield from list({normal(vector): vector for vector in combined}.values())[:3]
    yield from map(as_matrix, entries.values())
    for left, right in combinations(entries, 2) if bold or not combined else ():
        if (left, right) in sides or (right, left) in sides or bold and _has_inverse(entries[left] + entries[right]):
            yield from (as_matrix(entries[left] + entries[right] * sign) for sign in (1, -1))
            if bold and _multiplies_totals(pool):
                yield from _orthogonalised(rule, entries[left], entries[right])


def _has_inverse(entry: Term) -> bool:
    """xᵀb is xᵀA(A⁻¹b), so it too may be the cross term of a form."""
    return any(part.op == "inverse" for part in subterms(entry))


def _multiplies_totals(pool: Pool) -> bool:
    products = (term.args for term in pool.each("mul"))
    return any(sum(factor.op in ("sum", "pow") for factor in factors) > 1 for factors in products)


def _orthogonalised(rule: Rule, first: Term, second: Term) -> Iterator[Term]:
    """The vectors at which the form gives its own Cauchy–Schwarz inequality."""
    for form in (leaf.args[0] for leaf, _ in leaves(normal(rule.body)) if leaf.op == "le"):
        own, other, both = (substitute(form, {rule.unknowns[0]: as_matrix(v)}) for v in (first, second, first + second))
        cross = normal(both - own - other) / 2
        yield from (as_matrix(normal(own) * second - cross * first), as_matrix(normal(other) * first - cross * second))


def _sides(word: Word, middle: Word) -> Iterator[tuple[Word, Word]]:
    """The vectors to the left and the right of the middle part. An entry of A has unit vectors there."""
    for start in range(0, len(word) - len(middle) + 1, 2):
        stop = start + len(middle) - 1
        joints = ((word[start], middle[0]), (word[stop], middle[-1]))
        if word[start + 1 : stop] == middle[1:-1] and all(own == size or own < UNIT for own, size in joints):
            left, right = reverse(word[: start + 1])[1:], word[stop + 1 :]
            yield (ROW, *(left or (IDENTITY, word[0]))), (ROW, *(right or (IDENTITY, word[-1])))


def _written(pool: Pool) -> Iterator[Term]:
    """What the text multiplies by a matrix, or takes the norm of."""
    for term in pool.search.surface:
        if term.op in ("matmul", "inner", "norm"):
            yield from term.args[:2] if term.op == "inner" else term.args[term.op == "matmul" :][:1]
        elif term.op == "transpose":
            yield term.args[0]


def _is_made_of(alphabet: Alphabet, vector: Term, words: Sequence[Word]) -> bool:
    """Whether the vector is a combination of two or more of the words."""
    monomials = polynomial(op("entry", vector, ROW_INDEX, ONE))
    moving = [alphabet.word(atom) for monomial in monomials for atom in monomial if ROW_INDEX in atom.variables]
    return (
        len(monomials) > 1 and all(word in words or reverse(word) in words for word in moving if word) and any(moving)
    )
