"""Using an earlier statement, or a cited lemma, as a person does: lay its conclusion over the goal, then check its
conditions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import count, islice, permutations
from typing import TYPE_CHECKING

from ..kernel import Theorem, assume, discharge, normal, specialise, unfold
from ..terms import (
    BOOL,
    FALSE,
    MATRIX,
    REAL,
    REALS,
    TRUE,
    Term,
    Trait,
    Type,
    beta,
    by_key,
    conjuncts,
    having,
    make,
    match_type,
    op,
    substitute,
    subterms,
    var,
)
from .matching import Binding, match, spine
from .methods import offered
from .pool import Pool, Proof, parts_of
from .rules import RuleClause, clauses, demands, leaves

if TYPE_CHECKING:
    from .search import Search

MOST_MATCHES = 4  # of one clause
MOST_TRIES = 40  # of values for its other unknowns, whose combinations can be very many
_TRANSPARENT = having(Trait.ARITHMETIC)


def applied(search: Search, goal: Term, facts: Sequence[Theorem], level: int, _: object) -> Theorem | None:
    """The goal, if it is a statement's conclusion as it stands."""
    if not level:
        return None
    target = unfold(goal)
    found = (
        (source, clause, binding)
        for source in (*_cited(search, [target]), *reversed(facts))
        for clause in clauses(source.conclusion)
        if clause.body.op == target.op
        for laid in islice(match(clause.body, target, clause.unknowns, {}), 1)
        for binding in islice(_completed(clause, laid, facts, ()), 1)
    )
    ranked: Iterable[tuple[Theorem, RuleClause, Binding]] = found
    if len(search.lemmas) > 1:  # a name may stand for several forms of one result
        ranked = sorted(islice(found, MOST_MATCHES), key=lambda instance: _unmet(instance[1], instance[2], facts))
    proofs = (conclude(search, goal, *instance, facts) for instance in islice(ranked, 2))
    return next(filter(None, proofs), None)


def witnessed(search: Search, goal: Term, form: Term, facts: Sequence[Theorem]) -> Theorem | None:
    """The goal says "there is", or offers a number as its last alternative, and the facts speak of one."""
    last = form.args[-1] if form.op == "or" else form
    existence = last if last.op == "exists" and last.args[0].type is REALS.type else form
    if existence.op != "exists":
        return None
    cases = [fact for fact in facts if normal(~existence) in parts_of(normal(fact.conclusion))]
    if cases and (result := search.solve(goal, cases, linear=True)):
        return result
    clause, denial = demands(existence), assume(~existence)
    guesses = (*offered("witness", clause), *_far_bounds(clause, facts), *_nothing(clause))
    for binding in (*_best(clause, facts)[:2], *guesses):
        if absurd := conclude(search, FALSE, denial, clause, binding, facts):
            return search.solve(goal, [discharge(absurd, ~existence)])
    return None


def existences(search: Search, goal: Term, facts: Sequence[Theorem]) -> Iterator[Theorem]:
    """That there is such and such an object, from a statement whose conditions the facts plainly meet.

    A statement about all numbers is left to the goal to pick its instance, as the facts would suggest any."""
    for source in (*_cited(search, list(subterms(unfold(goal)))[:40]), *reversed(facts)):
        for clause in clauses(source.conclusion):
            if clause.written.op == "exists" and clause.written.args[1].args != (TRUE,):
                for binding in (
                    _best(clause, facts, _as_wanted(clause, goal))[:1]
                    if any(u.type is not REAL for u in clause.unknowns)
                    else ()
                ):
                    claim = substitute(clause.written, binding)
                    yield from filter(None, [conclude(search, claim, source, clause, binding, facts, share=60)])


def _as_wanted(clause: RuleClause, goal: Term) -> Binding:
    """The values with which the clause says of its object something that the goal wants of one."""
    point = var("#object", clause.written.args[0].type.args[0])
    wanted = (part for part in conjuncts(goal) if part.op == "exists" and part.args[0].type.args[0] is point.type)
    claims = [unfold(claim) for part in wanted for claim in conjuncts(beta(part.args[1], point))]
    said = sorted(map(unfold, conjuncts(beta(clause.written.args[1], point))), key=lambda claim: -claim.size)
    found = (binding for own in said for claim in claims for binding in match(own, claim, clause.unknowns, {}))
    return next((one for one in found if all(point not in value.variables for value in one.values())), {})


def is_witnessed(existence: Term, facts: Sequence[Theorem]) -> bool:
    """Whether the text has already chosen such an object."""
    clause = demands(existence)
    return any(not _unmet(clause, binding, facts) for binding in _best(clause, facts)[:1])


def _best(clause: RuleClause, facts: Sequence[Theorem], start: Binding | None = None) -> list[Binding]:
    """Values that the facts suggest for all the unknowns, those that meet the most conditions first."""
    found = {tuple(map(normal, one.values())): one for one in islice(_completed(clause, start or {}, facts, ()), 16)}
    return sorted(found.values(), key=lambda binding: _unmet(clause, binding, facts))


def _unmet(clause: RuleClause, binding: Binding, facts: Sequence[Theorem]) -> int:
    stated = {part for fact in facts for part in conjuncts(normal(fact.conclusion))}
    return sum(part not in stated for one in clause.conditions for part in conjuncts(normal(substitute(one, binding))))


def _nothing(clause: RuleClause) -> list[Binding]:
    """Where a set is wanted, the empty one may do. So may the zero vector."""
    wanted, *others = clause.unknowns
    if wanted.type is MATRIX and not others:
        return [{wanted: op("constant_matrix", 0)}]
    is_set = wanted.type.kind == "fun" and wanted.type.args[1] is BOOL
    return [{wanted: make("empty", (), wanted.type)}] if is_set and not others else []


def _far_bounds(clause: RuleClause, facts: Sequence[Theorem]) -> list[Binding]:
    """Where only some bound on all values is wanted: a number far beyond those that the facts name."""
    (bound, *others), claim = clause.unknowns, clause.conditions[-1]
    compared = claim.args[1].args[0] if claim.op == "forall" and claim.args[1].op == "lambda" else claim
    if others or compared is claim or compared.op not in ("le", "ge") or compared.args[1] is not bound:
        return []
    about = (fact.conclusion for fact in facts if not fact.conclusion.variables.isdisjoint(claim.variables))
    named = {variable for formula in about for variable in formula.variables if variable.type is REAL}
    far = op("add", 1, *(op("abs", variable) for variable in by_key(named))) * 10**6
    return [{bound: far if compared.op == "le" else -far}]


def matched(pool: Pool) -> None:
    """The instances that speak of terms in focus. Their conditions are checked if they turn out to be of use."""
    if not pool.first("citing", len(pool.written)):
        return
    terms = list(reversed(pool.written))
    cited = list(_cited(pool.search, terms))
    for source in (*cited, *reversed(pool.facts)):
        if not source.conclusion.variables and not clauses(source.conclusion):
            pool.add(source, about=TRUE)
        for clause in clauses(source.conclusion):
            bindings = list(islice(_instances(clause, pool.facts, terms), MOST_MATCHES))
            if source in cited and clause.body.op == "le" and not _triggers(clause) and pool.search.depth == 1:
                bindings += _best(clause, pool.facts)[:1]  # only its conditions tell what it is about
            for binding in bindings:
                claim = substitute(clause.body, binding)
                pool.conjecture(claim, partial(conclude, pool.search, claim, source, clause, binding, pool.facts))


def upper_bounds(pool: Pool, term: Term, numbers: Sequence[Term]) -> Iterator[tuple[Term, Proof]]:
    """What general statements bound the term by, with these numbers for their other unknowns, in any order."""

    def proof(source: Theorem, clause: RuleClause, bindings: list[Binding]) -> Theorem | None:
        claims = ((substitute(clause.body, binding), binding) for binding in bindings)
        found = (conclude(pool.search, claim, source, clause, binding, pool.facts) for claim, binding in claims)
        return next(filter(None, found), None)

    for source in (*_cited(pool.search, [term]), *reversed(pool.facts)):
        for clause in (clause for clause in clauses(source.conclusion) if clause.body.op == "le"):
            for laid in islice(match(clause.body.args[0], term, clause.unknowns, {}), 1):
                others = [unknown for unknown in clause.unknowns if unknown not in laid]
                if [unknown.type for unknown in others] == [REAL] * len(numbers):
                    bindings: list[Binding] = [
                        {**laid, **dict(zip(others, order, strict=True))} for order in permutations(numbers)
                    ]
                    yield substitute(clause.body.args[1], bindings[0]), partial(proof, source, clause, bindings)


def conclude(
    search: Search,
    goal: Term,
    source: Theorem,
    clause: RuleClause,
    binding: Binding,
    facts: Sequence[Theorem],
    share: int = 0,
) -> Theorem | None:
    size, outer = unfold(goal).size, search.citing.get(clause)
    if outer is not None and outer <= size:  # a step of an induction would lead back for ever
        return None
    search.citing[clause] = size
    try:
        met = []
        for condition in (substitute(condition, binding) for condition in clause.conditions):
            is_test = (test := normal(condition)).op == "apply" and test.size <= 3  # stated, or nearly, or false
            if not (proved := search.prove(condition, facts, 1, share=60 if is_test else share)):
                return None
            met.append(proved)
    finally:
        search.citing[clause] = outer
    return search.solve(goal, [source, *clause.instance(binding, source), *met])


@lru_cache(maxsize=1 << 12)
def _triggers(clause: RuleClause) -> tuple[Term, ...]:
    """The parts of the conclusion to look for in the text, those that settle the most unknowns first."""

    def opaque(term: Term) -> Iterator[Term]:
        if term.op in _TRANSPARENT or term.op == "pow" and term.args[1].op == "num":
            for arg in term.args:
                yield from opaque(arg)
        elif spine(term)[0] not in clause.unknowns and not term.variables.isdisjoint(clause.unknowns):
            yield term

    found = dict.fromkeys(opaque(clause.body))
    return tuple(sorted(found, key=lambda part: (-len(part.variables & {*clause.unknowns}), -part.size)))


def _instances(clause: RuleClause, facts: Sequence[Theorem], terms: Sequence[Term]) -> Iterator[Binding]:
    seen = set()
    triggers = _triggers(clause)
    atom = clause.body.args[0] if clause.body.op == "not" else clause.body
    for pattern in dict.fromkeys((atom, *triggers[:3])) if atom.op != "apply" or triggers else ():
        for term in terms:
            for laid in islice(match(pattern, term, clause.unknowns, {}), 2) if term.op == pattern.op else ():
                for binding in islice(_completed(clause, laid, facts, terms), 2):
                    if (values := tuple(map(binding.get, clause.unknowns))) not in seen:
                        seen.add(values)
                        yield binding


def _completed(
    clause: RuleClause,
    binding: Binding,
    facts: Sequence[Theorem],
    terms: Sequence[Term],
    tries: Iterator[int] | None = None,
) -> Iterator[Binding]:
    """Unknowns that are still open are found among the terms in focus, or by laying the conditions over the facts."""
    missing = next((unknown for unknown in clause.unknowns if unknown not in binding), None)
    if not missing:
        yield binding
        return
    if next(tries := tries or count()) >= MOST_TRIES:
        return
    if not any(missing in part.variables for part in (clause.body, *clause.conditions)):
        yield from _completed(clause, {**binding, missing: var("#any", missing.type)}, facts, terms, tries)
        return
    conditions = (leaf for condition in clause.conditions for leaf, _ in leaves(unfold(condition)))
    useful = sorted((leaf for leaf in conditions if missing in leaf.variables), key=lambda leaf: -leaf.size)
    stated = [leaf for fact in reversed(facts) for leaf, _ in leaves(unfold(fact.conclusion))] if useful else []
    places = [(trigger, terms) for trigger in _triggers(clause) if missing in trigger.variables]
    for pattern, found_in in [*places[:2], *((leaf, stated) for leaf in useful[:3])]:
        for term in found_in:
            for found in islice(match(pattern, term, clause.unknowns, binding), 1) if term.op == pattern.op else ():
                yield from _completed(clause, found, facts, terms, tries) if missing in found else ()


def _cited(search: Search, terms: Sequence[Term]) -> Iterator[Theorem]:
    """Each cited lemma, about the kinds of thing that the terms are about."""
    for lemma in search.lemmas:
        own = [part for clause in clauses(lemma.conclusion) for part in (clause.body, *_triggers(clause)[:3])]
        choices = (_sorts(pattern, term) for pattern in own for term in terms if term.op == pattern.op)
        for sorts in list(dict.fromkeys(filter(None, choices)))[:4] or [()]:
            yield _specialised(lemma, sorts)


Sorts = tuple[tuple[Type, Type], ...]


@lru_cache(maxsize=1 << 8)
def _specialised(lemma: Theorem, sorts: Sorts) -> Theorem:
    changed = [var("_", type) for pair in sorts if pair[0] is not pair[1] for type in pair]
    return specialise(lemma, *changed) if changed else lemma


def _sorts(pattern: Term, term: Term) -> Sorts:
    """The types that the pattern's sorts must have, as far as the two terms have one shape."""
    found: dict[Type, Type] = {}
    pending = [(pattern, term)]
    for left, right in pending:
        if match_type(left.type, right.type, found) and left.op == right.op and left.op != "apply":
            pending += zip(left.args, right.args, strict=False)
    return tuple(sorted(found.items(), key=lambda pair: pair[0].name))
