"""When a term is defined. This is computed on the term as written, before anything cancels."""

from functools import lru_cache

from ..terms import (
    INTEGERS,
    OPERATORS,
    REAL,
    TRUE,
    Term,
    Trait,
    beta,
    conjunction,
    conjuncts,
    exists,
    having,
    implies,
    lam,
    le,
    op,
    over,
    universe,
    upto,
)
from .calculus import smoothness, unknown_at
from .normal import normal
from .sums import unused
from .theories import CONDITIONS, DEFINITIONS
from .theories.spelling import by_definition, inhabited


def definedness(term: Term) -> Term:
    """A formula which implies that every operation in the term is defined. A step is proved together with it."""
    return _defined(term, sufficient=True)


def presupposition(term: Term) -> Term:
    """A formula which holds whenever the term is defined: what stating an assumption takes for granted."""
    return _defined(term, sufficient=False)


@lru_cache(maxsize=1 << 11)
def _defined(term: Term, *, sufficient: bool) -> Term:
    def of(part: Term) -> Term:
        return _defined(part, sufficient=sufficient)

    def on(function: Term, *domains: Term) -> Term:
        return _defined_on(term.op, function, domains, sufficient=sufficient)

    args = term.args
    if term.op == "apply" and (opened := _opened(args[0])).op == "lambda":
        return conjunction([of(args[1]), of(beta(opened, args[1]))])
    if term.op in ("and", "or", "implies"):  # read from left to right
        result = TRUE
        for part in reversed(args):
            result = conjunction([of(part), implies(~part if term.op == "or" else part, result)])
        return result
    if CONDITIONS.get(term.op) is by_definition:
        return of(DEFINITIONS[term.op](*args))
    if term.op == "ite":
        return conjunction([of(args[0]), implies(args[0], of(args[1])), implies(~args[0], of(args[2]))])
    if term.op in ("derivative", "gradient"):
        inside = conjunction([of(args[0](args[1])), *map(of, args[2:])])
        is_unknown = args[0].op == "var" or unknown_at(*args[:2])
        return conjunction([inside, smoothness(term, normal)]) if sufficient or is_unknown else inside
    if term.op == "lambda":
        parts = [on(term, universe(term.type.args[0]))]
    elif term.op in having(Trait.OVER_SET):
        parts = [of(args[0]), on(args[1], args[0])]
    elif term.op in having(Trait.EVENTUAL):
        start = unused(REAL, term.free)
        inside = on(args[1], over("filter", args[0], lambda t: le(start, t)))
        parts = [of(args[0]), inside if inside is TRUE else exists(start, inside)]
    elif sufficient and term.op == "eq" and all(side.op in ("argmin", "argmax") for side in args):
        # Two sets of best points can be compared even if both are empty.
        parts = [
            part
            for side in args
            for part in (of(side.args[0]), inhabited(side.args[0]), on(side.args[1], side.args[0]))
        ]
    elif term.op == "table":
        parts = [on(args[0], upto(args[1]), upto(args[2])), *map(of, args[1:])]
    elif term.op == "big_o":
        sizes = repr(args[0].type).count("fun")
        parts = [on(side, *[over("filter", INTEGERS, lambda n: le(3, n))] * sizes) for side in args]
    elif term.op == "independent_family":
        parts = [*map(of, args[:2]), on(args[2], args[1], op("carrier", args[0]))]
    elif term.op in having(Trait.OVER_LAW):
        parts = [of(args[0]), *(on(arg, op("carrier", args[0])) for arg in args[1:])]
    else:
        parts = list(map(of, args))
    if term.op in OPERATORS and (sufficient or term.op != "pow" or args[1].op == "num" and args[1].value):
        own = CONDITIONS[term.op](*args)
        parts.append(TRUE if _trivial(own) else own)
    return conjunction(parts)


def _defined_on(binder: str, function: Term, domains: tuple[Term, ...], *, sufficient: bool) -> Term:
    """The function is defined at each point of the domains."""
    if not domains:
        return _defined(function, sufficient=sufficient)
    if not sufficient and binder != "forall":
        return TRUE  # people write 0 log 0 in a sum, and "some x has 1/x = 2"
    # Not a fresh one, whose name differs between runs and would order the conditions of a derivative.
    point = unused(domains[0].type.args[0], function.variables.union(*(domain.variables for domain in domains)))
    inside = _defined_on(binder, beta(function, point), domains[1:], sufficient=sufficient)
    has_points = binder == "table" or sufficient and domains[0].op == "carrier"
    each = conjunction(part for part in conjuncts(inside) if point in part.variables or not has_points)
    always = [part for part in conjuncts(inside) if has_points and point not in part.variables]
    return conjunction([*always, each if each is TRUE else op("forall", domains[0], lam(point, each, function.name))])


def _trivial(condition: Term) -> bool:
    return (condition.op == "finite" or not condition.free) and normal(condition) is TRUE


def _opened(function: Term) -> Term:
    """A defined function as the lambda that it stands for."""
    if function.op == "named":
        return _opened(function.args[0])
    if function.op == "apply" and (head := _opened(function.args[0])).op == "lambda":
        return _opened(beta(head, function.args[1]))
    return function
