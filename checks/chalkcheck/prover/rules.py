"""A statement about all values, opened up for instantiation."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from ..kernel import Theorem, assume, discharge, instantiate, normal, unfold
from ..terms import FALSE, TRUE, Term, beta, conjuncts, substitute, var
from .matching import Binding


@dataclass(frozen=True)
class Rule:
    """A run of nested quantifiers, each with the unknown that stands for its variable in those after it."""

    quantifiers: tuple[Term, ...]
    unknowns: tuple[Term, ...]
    body: Term

    def instance(self, binding: Binding, source: Theorem | None) -> list[Theorem]:
        """Lemmas that lead from the outer quantifier to the body, as far as the binding reaches."""
        links = []
        for quantifier, unknown in zip(self.quantifiers, self.unknowns, strict=True):
            if unknown not in binding:
                break
            formula = substitute(quantifier, binding)
            if unfold(formula).op != "forall":  # over a few numerals it is written out
                break
            if source and unfold(source.conclusion) is unfold(formula):
                links.append(source := instantiate(source, binding[unknown]))
            else:
                links.append(discharge(instantiate(assume(formula), binding[unknown]), formula))
                source = None
        return links

    def consequence(self, link: Theorem) -> Term:
        return link.conclusion.args[1] if link.rule == "discharge" else link.conclusion


def leaves(formula: Term, positive: bool = True) -> Iterator[tuple[Term, bool]]:
    """The formulas under the connectives, each with whether it is asserted."""
    if formula.op in ("not", "and"):
        for part in formula.args:
            yield from leaves(part, positive == (formula.op == "and"))
    else:
        yield formula, positive


@lru_cache(maxsize=1 << 12)
def rules_of(quantifier: Term, depth: int = 0, *, written: bool = False) -> tuple[Rule, ...]:
    """One rule for each way down the nested quantifiers; in normal form, or as `written`."""
    unknown = var(f"#u{depth}", quantifier.args[0].type.args[0])
    body = (unfold if written else normal)(beta(quantifier.args[1], unknown))
    found = list(leaves(body))
    inner = [leaf for leaf, positive in found if positive and leaf.op == "forall"]
    nested = [
        Rule((quantifier, *rule.quantifiers), (unknown, *rule.unknowns), rule.body)
        for leaf in inner
        for rule in rules_of(leaf, depth + 1, written=written)
    ]
    own = not inner or sum(positive for _, positive in found) > len(inner)
    return (*([Rule((quantifier,), (unknown,), body)] if own else []), *nested)


@dataclass(frozen=True)
class RuleClause(Rule):
    """One conclusion of a statement, in `body`, with all that the statement asks for on the way to it."""

    conditions: tuple[Term, ...] = ()
    written: Term = TRUE  # the conclusion, before it was unfolded


@lru_cache(maxsize=1 << 12)
def every_clause(statement: Term) -> tuple[RuleClause, ...]:
    return tuple(_opened(RuleClause((), (), statement)))


@lru_cache(maxsize=1 << 12)
def clauses(statement: Term) -> tuple[RuleClause, ...]:
    """Those that are about all values."""
    return tuple(clause for clause in every_clause(statement) if clause.unknowns)


def _opened(clause: RuleClause) -> Iterator[RuleClause]:
    quantifiers, unknowns, formula, conditions = clause.quantifiers, clause.unknowns, clause.body, clause.conditions
    if formula.op in ("named", "and"):
        for part in formula.args:
            yield from _opened(RuleClause(quantifiers, unknowns, part, conditions))
    elif formula.op == "implies":
        yield from _opened(
            RuleClause(quantifiers, unknowns, formula.args[1], (*conditions, *conjuncts(formula.args[0])))
        )
    elif formula.op == "not" and formula.args[0].op == "and" and formula.args[0].args[-1].op == "not":
        *given, denied = formula.args[0].args
        yield from _opened(RuleClause(quantifiers, unknowns, denied.args[0], (*conditions, *given)))
    elif formula.op == "forall" and unfold(formula).op != "forall":
        yield from _opened(RuleClause(quantifiers, unknowns, unfold(formula), conditions))
    elif formula.op == "forall":
        unknown = var(f"#u{len(unknowns)}", formula.args[0].type.args[0])
        body, member = beta(formula.args[1], unknown), formula.args[0](unknown)
        yield from _opened(RuleClause((*quantifiers, formula), (*unknowns, unknown), body, (*conditions, member)))
    else:
        yield RuleClause(
            quantifiers, unknowns, unfold(formula), tuple(c for c in conditions if unfold(c) is not TRUE), formula
        )


def demands(existence: Term, outer: RuleClause | None = None) -> RuleClause:
    """The denial of "there is", as a clause whose conditions are all that a witness must meet."""
    found = outer or RuleClause((), (), FALSE)
    unknown = var(f"#u{len(found.unknowns)}", existence.args[0].type.args[0])
    parts = [*found.conditions, existence.args[0](unknown), *conjuncts(beta(existence.args[1], unknown))]
    inner = parts.pop() if parts[-1].op == "exists" else None
    clause = RuleClause((*found.quantifiers, unfold(~existence)), (*found.unknowns, unknown), FALSE, tuple(parts))
    return demands(inner, clause) if inner else clause
