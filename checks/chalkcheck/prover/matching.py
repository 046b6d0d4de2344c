"""Matching a pattern against a term: up to the order of sums and products, and with functions among the unknowns."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import permutations

from ..kernel import normal, polynomial
from ..terms import REAL, ZERO, Term, beta, fresh, lam, op, substitute, subterms

Binding = Mapping[Term, Term]


def spine(term: Term) -> tuple[Term, list[Term]]:
    """f(a)(b) as f and [a, b]."""
    arguments: list[Term] = []
    while term.op == "apply":
        term, arguments = term.args[0], [term.args[1], *arguments]
    return term, arguments


def solve_for(pattern: Term, unknown: Term, value: Term) -> Term | None:
    """The value of the unknown that gives a linear pattern that value."""
    if pattern is unknown:
        return value
    if pattern.type is not REAL or unknown.type is not REAL:
        return None
    terms = polynomial(pattern)
    if slope := terms.get((unknown,)):
        solution = normal(unknown + (value - pattern) / slope)
        return solution if unknown not in solution.variables else None
    if not (leading := max((monomial for monomial in terms if unknown in monomial), key=len, default=None)):
        return None
    divisor = Counter(leading) - Counter([unknown])  # a factor such as X(ω), which the value must have too
    wanted = polynomial(value - substitute(pattern, {unknown: ZERO})).items()
    parts = (op("mul", size, *(Counter(m) - divisor).elements()) for m, size in wanted if divisor <= Counter(m))
    solution = normal(op("add", 0, *parts) / terms[leading])
    return solution if normal(substitute(pattern, {unknown: solution})) is normal(value) else None


def match(
    pattern: Term, term: Term, unknowns: Collection[Term], binding: Binding, local: tuple[Term, ...] = ()
) -> Iterator[Binding]:
    """The ways to extend the binding and make the pattern the term. `local` are the variables of open lambdas."""
    if pattern.type is not term.type:
        return
    head, arguments = spine(pattern)
    open_unknowns = [v for v in pattern.variables if v in unknowns and v not in binding]
    if head in open_unknowns and len(set(arguments)) == len(arguments) and all(a in local for a in arguments):
        value = term
        for argument in reversed(arguments):
            is_eta = value.op == "apply" and value.args[1] is argument and argument not in value.args[0].variables
            value = value.args[0] if is_eta else lam(argument, value, "")
        if value.variables.isdisjoint(local):
            yield {**binding, head: value}
    elif head in open_unknowns and _is_pair_of(arguments, local) and spine(term)[1] != arguments:
        both = fresh(arguments[0].type)
        parts = dict(zip(arguments[0].args, (op("first", both), op("second", both)), strict=True))
        if (value := lam(both, substitute(term, parts), "")).variables.isdisjoint(local):
            yield {**binding, head: value}
    elif not open_unknowns:
        filled = substitute(pattern, binding) if not pattern.variables.isdisjoint(binding) else pattern
        if filled is term or normal(filled) is normal(term):
            yield binding
    elif pattern.op == "lambda":
        point = fresh(pattern.type.args[0])
        yield from match(beta(pattern, point), beta(term, point), unknowns, binding, (*local, point))
    else:
        matched = False
        if pattern.op == term.op and len(pattern.args) == len(term.args):
            commutes = pattern.op in ("add", "mul", "and", "eq") and len(term.args) <= 4
            for args in permutations(term.args) if commutes else (term.args,):
                for found in match_all(pattern.args, args, unknowns, binding, local):
                    matched = True
                    yield found
        if not matched and pattern.op in ("add", "mul") and len(open_unknowns) == 1:
            solution = solve_for(substitute(pattern, binding), open_unknowns[0], term)
            if solution and solution.variables.isdisjoint(local):
                yield {**binding, open_unknowns[0]: solution}


def _is_pair_of(arguments: Sequence[Term], local: Sequence[Term]) -> bool:
    """Whether a function of two variables is applied to two different ones of these."""
    return [one.op for one in arguments] == ["pair"] and len({*arguments[0].args}.intersection(local)) == 2


def match_all(
    patterns: Sequence[Term],
    terms: Sequence[Term],
    unknowns: Collection[Term],
    binding: Binding,
    local: tuple[Term, ...] = (),
) -> Iterator[Binding]:
    if not patterns:
        yield binding
        return
    first = next(
        (at for at, one in enumerate(patterns) if all(f in binding or f not in unknowns for f in _composed(one))), 0
    )
    others, targets = ((*parts[:first], *parts[first + 1 :]) for parts in (patterns, terms))
    for found in match(patterns[first], terms[first], unknowns, binding, local):
        yield from match_all(others, targets, unknowns, found, local)


@lru_cache(maxsize=1 << 12)
def _composed(pattern: Term) -> frozenset[Term]:
    """The functions that are applied to another's value. Such a place does not tell what the function is."""
    calls = (part for part in subterms(pattern) if part.op == "apply")
    return frozenset(spine(call)[0] for call in calls if any(part.op == "apply" for part in subterms(call.args[1])))
