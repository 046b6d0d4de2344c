"""When a term is defined. This is computed on the term as written, before anything cancels."""

from collections.abc import Callable
from functools import lru_cache

from ..terms import (
    FALSE,
    INTEGERS,
    REALS,
    TRUE,
    Term,
    beta,
    conjunction,
    conjuncts,
    eq,
    fresh,
    implies,
    lam,
    le,
    lt,
    op,
    over,
    universe,
)
from .calculus import smoothness, unknown_at
from .normal import normal
from .notation import upto


def _natural(n: Term) -> Term:
    return op("member", n, INTEGERS) & le(0, n)


def _inhabited(domain: Term) -> Term:
    return over("exists", domain, lambda _: TRUE)


def _power(base: Term, exponent: Term) -> Term:
    known = normal(exponent)
    if known.op != "num":
        whole = op("member", exponent, INTEGERS)
        return op("or", lt(0, base), eq(base, 0) & lt(0, exponent), op("ne", base, 0) & whole)
    if known.value.denominator == 1:
        return TRUE if known.value > 0 else op("ne", base, 0)
    return op("ge" if known.value > 0 else "gt", base, 0)


def _extreme(order: str, *, attained: bool) -> Callable[[Term, Term], Term]:
    def condition(domain: Term, f: Term) -> Term:
        def bounds(value: Term) -> Term:
            return over("forall", domain, lambda y: op(order, beta(f, y), value))

        exists = over("exists", domain, lambda x: bounds(beta(f, x))) if attained else over("exists", REALS, bounds)
        return _inhabited(domain) & (op("finite", domain) | exists)

    return condition


CONDITIONS: dict[str, Callable[..., Term]] = {
    "undefined": lambda: FALSE,
    "choose": _inhabited,
    "div": lambda _, divisor: op("ne", divisor, 0),
    "inv": lambda divisor: op("ne", divisor, 0),
    "pow": _power,
    "sqrt": lambda x: op("ge", x, 0),
    "log": lambda x: op("gt", x, 0),
    "factorial": _natural,
    "binom": lambda n, k: _natural(n) & op("member", k, INTEGERS),
    **dict.fromkeys(("card", "sum", "prod", "mat_sum"), lambda domain, *_: op("finite", domain)),
    **dict.fromkeys(("max_over", "argmax"), _extreme("le", attained=True)),
    **dict.fromkeys(("min_over", "argmin"), _extreme("ge", attained=True)),
    "sup": _extreme("le", attained=False),
    "inf": _extreme("ge", attained=False),
    "uniform": lambda domain: op("finite", domain) & _inhabited(domain),
    "bernoulli": lambda p: le(0, p) & le(p, 1),
    "power": lambda _, n: _natural(n),
    **dict.fromkeys(("cond_prob", "cond_expect"), lambda law, _, given: op("gt", op("prob", law, given), 0)),
    "inverse": lambda a, size: op("invertible", a, size),
}

_OVER_SET = {
    *("forall", "exists", "filter", "big_union", "big_inter", "image", "restrict", "mat_sum"),
    *("sum", "prod", "max_over", "min_over", "sup", "inf", "argmin", "argmax"),
}


def definedness(term: Term) -> Term:
    """A formula which implies that every operation in the term is defined. A step is proved together with it."""
    return _defined(term, sufficient=True)


def presupposition(term: Term) -> Term:
    """A formula which holds whenever the term is defined: what stating an assumption takes for granted."""
    return _defined(term, sufficient=False)


@lru_cache(maxsize=1 << 14)
def _defined(term: Term, *, sufficient: bool) -> Term:
    def of(part: Term) -> Term:
        return _defined(part, sufficient=sufficient)

    def on(function: Term, *domains: Term) -> Term:
        """The function is defined at each point of the domains."""
        if not domains:
            return of(function)
        if not sufficient and term.op != "forall":
            return TRUE  # people write 0 log 0 in a sum, and "some x has 1/x = 2"
        point = fresh(domains[0].type.args[0])
        inside = on(beta(function, point), *domains[1:])
        has_points = term.op == "table" or sufficient and domains[0].op == "carrier"
        each = conjunction(part for part in conjuncts(inside) if point in part.variables or not has_points)
        always = [part for part in conjuncts(inside) if has_points and point not in part.variables]
        return conjunction(
            [*always, each if each is TRUE else op("forall", domains[0], lam(point, each, function.name))]
        )

    args = term.args
    if term.op == "apply" and (opened := _opened(args[0])).op == "lambda":
        return conjunction([of(args[1]), of(beta(opened, args[1]))])
    if term.op in ("and", "or", "implies"):  # read from left to right
        result = TRUE
        for part in reversed(args):
            result = conjunction([of(part), implies(~part if term.op == "or" else part, result)])
        return result
    if term.op == "ite":
        return conjunction([of(args[0]), implies(args[0], of(args[1])), implies(~args[0], of(args[2]))])
    if term.op in ("derivative", "gradient"):
        inside = conjunction([of(args[0](args[1])), *map(of, args[2:])])
        is_unknown = args[0].op == "var" or unknown_at(*args[:2])
        return conjunction([inside, smoothness(term, normal)]) if sufficient or is_unknown else inside
    if term.op == "lambda":
        parts = [on(term, universe(term.type.args[0]))]
    elif term.op in _OVER_SET:
        parts = [of(args[0]), on(args[1], args[0])]
    elif term.op == "table":
        parts = [on(args[0], upto(args[1]), upto(args[2])), *map(of, args[1:])]
    elif term.op == "big_o":
        sizes = repr(args[0].type).count("fun")
        parts = [on(side, *[over("filter", INTEGERS, lambda n: le(3, n))] * sizes) for side in args]
    elif term.op == "independent_family":
        parts = [*map(of, args[:2]), on(args[2], args[1], op("carrier", args[0]))]
    elif term.op != "pair" and [arg.type.kind for arg in args[:2]] == ["dist", "fun"]:
        parts = [of(args[0]), *(on(arg, op("carrier", args[0])) for arg in args[1:])]
    else:
        parts = list(map(of, args))
    if term.op in CONDITIONS and (sufficient or term.op != "pow" or args[1].op == "num" and args[1].value):
        own = CONDITIONS[term.op](*args)
        parts.append(TRUE if _trivial(own) else own)
    return conjunction(parts)


def _trivial(condition: Term) -> bool:
    return (condition.op == "finite" or not condition.free) and normal(condition) is TRUE


def _opened(function: Term) -> Term:
    """A defined function as the lambda that it stands for."""
    if function.op == "named":
        return _opened(function.args[0])
    if function.op == "apply" and (head := _opened(function.args[0])).op == "lambda":
        return _opened(beta(head, function.args[1]))
    return function
