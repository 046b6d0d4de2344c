"""Witnesses for what may fail somewhere, and instances of what holds everywhere."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import islice, product
from typing import TYPE_CHECKING

from ..kernel import Theorem, axiom, instantiate, negation, normal
from ..terms import BOOL, INTEGERS, MATRIX, ONE, REAL, TRUE, ZERO, Term, Trait, beta, having, op, substitute
from .matching import Binding, match, solve_for, spine
from .pool import Pool, parts_of
from .rules import Rule, clauses, leaves, rules_of

if TYPE_CHECKING:
    from .search import Search

Slot = tuple[Term | str, int]  # an argument's place, in a function or an operator
_NO_SLOTS = {"add", "mul", "le", "eq", "not", "and", "lambda", "forall", "ite", "ind", "choose"}
MOST_INSTANCES = 24  # of one rule in one round


def witness(quantifier: Term) -> Term:
    """A point where the formula ∀x p(x) fails, if it does."""
    return op("choose", op("complement", quantifier.args[1]))


def at_member(search: "Search", facts: Sequence[Theorem], member: Theorem) -> list[Theorem]:
    """What the latest facts about all members of a set of functions say of this one. Membership is no plain test."""
    domain, point = member.conclusion.args
    stated = (fact for fact in reversed(facts) if fact.conclusion.op == "forall" and point.type.kind == "fun")
    about = (fact for fact in stated if normal(fact.conclusion.args[0]) is normal(domain))
    found = (search.solve(beta(f.conclusion.args[1], point), [instantiate(f, point), member]) for f in islice(about, 8))
    return list(filter(None, found))


def witnesses(pool: Pool) -> None:
    for _ in range(3):  # a witness's formula may deny the next quantifier
        for formula in [
            formula for formula in pool.denied if formula not in pool.known and pool.first("witness", formula)
        ]:
            if formula.op == "forall":
                about = ~beta(formula.args[1], witness(formula))
                pool.add(axiom("counterexample", formula.args[1]), about=about)
                pool.attend(about)
            elif formula.op == "eq" and formula.args[0].type.kind == "fun":
                lemma = axiom("extensionality", *formula.args)
                pool.add(lemma, about=~lemma.conclusion.args[0])


@lru_cache(maxsize=1 << 13)
def slots(term: Term) -> tuple[tuple[Slot, Term], ...]:
    """Every closed argument below the term, with its slot."""
    found = [pair for arg in term.args for pair in slots(arg)] if term.op != "choose" else []
    if term.op == "apply":
        head, arguments = spine(term)
        name = repr(head.type) if head.loose else head
        found += [((name, len(arguments)), term.args[1])] if head is not INTEGERS else []
    elif term.op not in _NO_SLOTS:
        found += [((term.op, place), arg) for place, arg in enumerate(term.args) if arg.op != "lambda" or not place]
    return tuple(dict.fromkeys(pair for pair in found if not pair[1].loose))


def fillers(pool: Pool) -> dict[Slot, dict[Term, None]]:
    found: dict[Slot, dict[Term, None]] = defaultdict(dict)
    for term in pool.terms:
        if term.op not in _NO_SLOTS:
            for slot, argument in slots(term):
                found[slot][argument] = None
    return found


def candidates(pool: Pool, unknown: Term, formula: Term, filled: Mapping[Slot, Mapping[Term, None]]) -> list[Term]:
    """Values for an unknown: the terms in focus that stand where it stands in the formula, else all of its type."""
    found: dict[Term | None, None] = {}
    for (name, place), pattern in slots(formula):
        if unknown in pattern.variables and pattern.op != "apply":
            is_unknown = isinstance(name, Term) and name.name.startswith("#u")
            sources = [values for slot, values in filled.items() if slot[1] == place] if is_unknown else []
            for value in (value for values in (filled.get((name, place), {}), *sources) for value in values):
                if value.type is pattern.type and (solution := solve_for(pattern, unknown, value)):
                    found[None if any(v.name.startswith("#u") for v in solution.variables) else solution] = None
    values = [value for value in found if value]
    if unknown.type is REAL:
        return values
    if unknown.type.kind == "fun" or not values:
        values += [term for term in pool.terms if term.type is unknown.type and term.op in ("var", "apply", "choose")]
    if unknown.type.kind == "fun" and pool.level > 1:
        surface = [term for term in pool.search.surface if term.type is unknown.type and term.op != "lambda"]
        values += surface + [op("transpose", term) for term in surface if unknown.type is MATRIX]
    return list({normal(value): value for value in values}.values())


def _guesses(pool: Pool, rule: Rule, unknown: Term) -> list[Term]:
    """For a number that no function is applied to: where the rule's comparisons are tight, and the goal's variables."""
    tight = [
        solve_for(leaf.args[0], unknown, ZERO)
        for leaf, _ in leaves(rule.body)
        if leaf.op in ("le", "eq") and leaf.args[0].type is REAL
    ]
    inner = [leaf for leaf, _ in leaves(rule.body) if leaf.op == "forall"]
    laid_over = (match(leaf, known, [unknown], {}) for leaf in inner for known in pool.universals)
    tight += [binding.get(unknown) for found in laid_over for binding in islice(found, 1)]
    exact = [value for value in tight if value and value.variables.isdisjoint(rule.unknowns)]
    near = [value + step for value in exact[:2] for step in (1, -1)] + [
        (a + b) / 2 for a, b in zip(exact, exact[1:], strict=False)
    ]
    variables = [term for term in pool.terms if term.type is REAL and term.op in ("var", "choose")]
    return [*exact, *variables[:3], *near, ONE] if pool.level > 1 or len(rule.unknowns) == 1 else []


def instances(pool: Pool) -> None:
    filled = fillers(pool)
    for quantifier in list(pool.universals.values()):
        for rule in rules_of(quantifier.formula):
            for binding in islice(_bindings(pool, rule, filled, quantifier.source is None), MOST_INSTANCES):
                add_instance(pool, rule, binding, quantifier.source)


def add_instance(pool: Pool, rule: Rule, binding: Binding, source: Theorem | None) -> None:
    """A fact's conditions about all values are proved apart, and only if the instance turns out to be of use."""
    links = rule.instance(binding, source)
    for link in links:
        consequence = normal(rule.consequence(link))
        for leaf, asserted in leaves(consequence) if source and not _concludes_existence(source.conclusion) else ():
            is_general = leaf.op == "forall" or leaf.op == "eq" and leaf.args[0].type.kind == "fun"
            is_new = is_general and not asserted and (leaf, True) not in pool.literals and pool.first("witness", leaf)
            if is_new and leaf not in pool.asserted and negation(leaf) not in pool.known:
                pool.conjecture(leaf, partial(pool.prove, leaf, level=min(pool.level, 2)), quiet=True)
        pool.add(link, about=consequence if link is links[-1] else TRUE)


def _concludes_existence(statement: Term) -> bool:
    """In the normal form, a concluded "there is" looks like a condition about all values."""
    if statement.op == "subset":
        statement = op("forall", *statement.args)
    return any(clause.body.op == "not" and clause.body.args[0].op == "forall" for clause in clauses(statement))


def _bindings(
    pool: Pool, rule: Rule, filled: Mapping[Slot, Mapping[Term, None]], wanted: bool
) -> Iterator[dict[Term, Term]]:
    whole = op("and", *rule.quantifiers[1:], rule.body)
    choices = []
    for unknown in rule.unknowns:
        values = candidates(pool, unknown, whole, filled)
        if not values and unknown.type is BOOL:
            return
        if not values and (wanted or _is_plain_number(pool, unknown, whole)):
            values = _guesses(pool, rule, unknown) if unknown.type is REAL else []
        if wanted and unknown.type is not REAL:
            values += [
                term for term in pool.search.surface if term.type is unknown.type and term.op in ("var", "named")
            ]
        if not values:
            return
        choices.append(values[: 12 if unknown.type is not MATRIX else 40])
    triggers = [
        part
        for part in parts_of(rule.body)
        if part.op in ("apply", *having(Trait.LINEAR))
        and part.type is REAL
        and not part.variables.isdisjoint(rule.unknowns)
    ]
    many = len(choices) > 1 or rule.unknowns[0].type is MATRIX
    for chosen in islice(product(*choices), 150):
        binding = dict(zip(rule.unknowns, chosen, strict=True))
        if many and triggers and not wanted and not _touches(pool, triggers, binding):
            continue
        if pool.first("instance", rule, *chosen):
            yield binding


def _is_plain_number(pool: Pool, unknown: Term, formula: Term) -> bool:
    is_argument = any(unknown in argument.variables for _, argument in slots(formula))
    return pool.level > 1 and not is_argument and all(part is not INTEGERS for part in parts_of(formula))


def _touches(pool: Pool, triggers: list[Term], binding: Mapping[Term, Term]) -> bool:
    """Whether each unknown gives the instance a term that is in focus."""
    missing = {unknown for unknown in binding if any(unknown in trigger.variables for trigger in triggers)}
    for trigger in triggers:
        if not missing.isdisjoint(trigger.variables):
            image = normal(substitute(trigger, binding))
            atoms = (
                [part for part in parts_of(image) if part.op == trigger.op] if image.op in ("add", "mul") else [image]
            )
            if any(atom in pool.terms for atom in atoms):
                missing -= trigger.variables
    return not missing
