"""Equations that fix a variable: `x = …`, `f(i) = …` for all i, or a recursion. These are computed, not searched for.

A rule makes its equation true by construction, even between irrational numbers. What remains to be checked is that
both sides are defined.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from math import inf
from typing import NamedTuple

from ..terms import EQUATIONS, REAL, TRUE, Term, Trait, conjunction, having, op, subterms, unnamed
from .clauses import GuardedAtom, abstracted, access

_FIRST_INDEX = -1000  # a recursion must start somewhere, or it may have no solution


class DefiningRule(NamedTuple):
    """variable(t + offset)(…) is body(t)(…) wherever condition(t)(…) holds."""

    arity: int
    offset: int
    condition: Term
    body: Term
    lags: Mapping[Term, float]  # for each variable in the body, by how many steps at least it is looked up earlier


def as_rule(clause: GuardedAtom, rules: dict[Term, DefiningRule], whole: frozenset[Term]) -> Term | None:
    """Adds the clause to `rules` if it can be one, and gives what is then left to check. `whole` are the integers."""
    atom = clause.atom
    if atom.op not in (*EQUATIONS, "iff"):
        return None
    options = sorted(_solved_forms(atom), key=lambda option: option[0] in whole)
    for subject, value, proviso in options:
        found = access(subject)
        if not found or found.variable in rules or found.variable in clause.bound or not _is_plain(subject):
            continue
        first, offset = _shifted(found.arguments[0]) if found.arguments else (TRUE, 0)
        parameters = [first, *found.arguments[1:]][: len(found.arguments)]
        if len(parameters) != len(clause.bound) or set(parameters) != set(clause.bound):
            continue
        if atom.op == "mat_eq":
            value = op("table", value, *atom.args[2:])
        condition = clause.condition()
        lags = _lags(op("pair", value, condition), first, offset, clause.bound)
        rule = DefiningRule(
            len(parameters), offset, abstracted(parameters, condition), abstracted(parameters, value), lags
        )
        cycle = least_lag(found.variable, {**rules, found.variable: rule})
        if cycle <= 0:
            continue
        rules[found.variable] = rule
        starts = op("ge", first, _FIRST_INDEX) if cycle < inf else TRUE
        return clause.saying(conjunction([starts, op("eq", value, value), proviso])).formula()
    return None


def least_lag(variable: Term, rules: Mapping[Term, DefiningRule]) -> float:
    """The fewest steps back at which the variable's rule needs the variable itself; infinite if it never does."""
    least, pending = dict[Term, float](), [(variable, 0.0, frozenset[Term]())]
    while pending:
        current, lag, visited = pending.pop()
        for other, step in rules[current].lags.items():
            if other in rules and other not in visited and lag + step < least.get(other, inf):
                least[other] = lag + step
                if other is not variable:
                    pending.append((other, lag + step, visited | {other}))
    return least.get(variable, inf)


def _is_plain(subject: Term) -> bool:
    """Whether it is a variable, perhaps applied to arguments."""
    return _is_plain(subject.args[0]) if subject.op == "apply" else subject.op == "var"


def _shifted(index: Term) -> tuple[Term, int]:
    """t + c as (t, c)."""
    if index.op in ("add", "sub") and len(index.args) == 2:
        base, step = index.args
        if step.op == "num" and step.value.denominator == 1:
            return base, int(step.value) * (1 if index.op == "add" else -1)
    return index, 0


def _lags(body: Term, index: Term, offset: int, bound: tuple[Term, ...]) -> dict[Term, float]:
    lags: dict[Term, float] = {body: -inf} if body.op == "var" else {}
    for part in subterms(body):
        for place, arg in enumerate(part.args):
            if arg.op == "var" and arg not in bound:
                base, step = _shifted(part.args[1]) if part.op == "apply" and place == 0 else (None, 0)
                lags[arg] = min(lags.get(arg, inf), offset - step if base is index else -inf)
    return lags


def _solved_forms(equation: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Each (subject, value, proviso) such that the equation holds if subject = value and the proviso does."""
    left, right = equation.args[:2]
    yield left, right, TRUE
    yield right, left, TRUE
    # Undoing operations loses solutions, so it is kept for equations that rationals are unlikely to meet.
    if left.type is REAL and any(map(_is_irrational, subterms(equation))):
        defined = conjunction([op("eq", left, left), op("eq", right, right)])
        for side, other in ((left, right), (right, left)):
            for subject, value, proviso in _undone(side, other, TRUE):
                yield subject, value, conjunction([proviso, defined])


def _is_irrational(term: Term) -> bool:
    if term.op == "pow":
        return term.args[1].op == "div" or term.args[1].value.denominator > 1
    return term.op in having(Trait.IRRATIONAL)


def _undone(side: Term, value: Term, proviso: Term) -> Iterator[tuple[Term, Term, Term]]:
    side = unnamed(side)
    if side.op == "var":
        yield side, value, proviso
    for place, part in enumerate(side.args):
        rest = side.args[:place] + side.args[place + 1 :]
        needs = TRUE
        match side.op:
            case "add" if rest:
                inner = op("sub", value, op("add", *rest))
            case "mul" if rest:
                inner = op("div", value, op("mul", *rest))
            case "sub":
                inner = op("sub", rest[0], value) if place else op("add", value, rest[0])
            case "div":
                inner = op("div", rest[0], value) if place else op("mul", value, rest[0])
            case "neg":
                inner = op("neg", value)
            case "exp" | "log":
                inner = op("log" if side.op == "exp" else "exp", value)
            case "sqrt":
                inner, needs = op("pow", value, 2), op("ge", value, 0)
            case "pow" if place == 0:
                inner, needs = op("pow", value, op("div", Fraction(1), rest[0])), op("gt", value, 0)
            case _:
                continue
        yield from _undone(part, inner, conjunction([proviso, needs]))
