"""Signs, integers, powers, exp and log."""

import operator
from fractions import Fraction
from functools import reduce
from typing import Any

from ...terms import FALSE, INTEGERS, ONE, TRUE, Term, eq, implies, le, lt, num, op, over
from .spelling import Axiom, Rules, Slope, b, exp, k, log, n, natural, total, x, y, z


def _natural(n: Term) -> Term:
    return op("member", n, INTEGERS) & le(0, n)


def _power(base: Term, exponent: Term) -> Term:
    from ..normal import normal  # it builds on the theories

    known = normal(exponent)
    if known.op != "num":
        whole = op("member", exponent, INTEGERS)
        return op("or", lt(0, base), eq(base, 0) & lt(0, exponent), op("ne", base, 0) & whole)
    if known.value.denominator == 1:
        return TRUE if known.value > 0 else op("ne", base, 0)
    return op("ge" if known.value > 0 else "gt", base, 0)


def _is_positive(term: Term) -> bool:
    """Whether it is so by its form, as 1 + eˣ is. This spares most logistic losses a condition."""
    if term.op in ("add", "mul", "inv"):
        return all(map(_is_positive, term.args))
    return term.op == "exp" or term.op == "num" and term.value > 0


def _slope_of_power(term: Term, place: int, t: Term) -> tuple[Term, Term]:
    base, exponent = term.args
    if place == 1:
        return term * log(base), lt(0, base)
    whole = FALSE if t in exponent.variables else INTEGERS(exponent) & (lt(0, exponent) | ~eq(base, 0))
    return exponent * base ** (exponent - 1), lt(0, base) | whole


DEFINITIONS: Rules = {
    "ge": lambda a, b: le(b, a),
    "lt": lambda a, b: ~le(b, a),
    "gt": lambda a, b: ~le(a, b),
    "neg": lambda a: num(-1) * a,
    "sub": lambda a, b: a + -b,
    "div": lambda a, b: a * op("inv", b),
    "sqrt": lambda a: a ** Fraction(1, 2),
    "ceil": lambda a: -op("floor", -a),
    "max": lambda *parts: reduce(lambda a, b: (a + b + op("abs", a - b)) / 2, parts),
    "min": lambda *parts: -op("max", *(-part for part in parts)),
}
CONDITIONS: Rules = {
    **total("le lt ge gt add mul max min sub neg exp abs floor ceil pi ind"),
    "div": lambda _, divisor: op("ne", divisor, 0),
    "inv": lambda divisor: op("ne", divisor, 0),
    "pow": _power,
    "sqrt": lambda x: op("ge", x, 0),
    "log": lambda x: op("gt", x, 0),
    "factorial": _natural,
    "binom": lambda n, k: _natural(n) & op("member", k, INTEGERS),
}
SLOPES: dict[str, Slope] = {
    "add": lambda term, place, t: (ONE, TRUE),
    "mul": lambda term, place, t: (op("mul", *term.args[:place], *term.args[place + 1 :]), TRUE),
    "inv": lambda term, *_: (-(term * term), TRUE if _is_positive(*term.args) else ~eq(term.args[0], 0)),
    "abs": lambda term, *_: (term.args[0] / term, ~eq(term.args[0], 0)),
    "exp": lambda term, *_: (term, TRUE),
    "log": lambda term, *_: (ONE / term.args[0], TRUE if _is_positive(*term.args) else lt(0, term.args[0])),
    "pow": _slope_of_power,
}
BALLS: dict[str, Any] = {
    "add": lambda arb, *parts: reduce(operator.add, parts),
    "mul": lambda arb, *parts: reduce(operator.mul, parts),
    "inv": lambda arb, ball: 1 / ball,
    "abs": lambda arb, ball: abs(ball),
    "exp": lambda arb, ball: ball.exp(),
    "log": lambda arb, ball: ball.log(),
    "pow": lambda arb, base, exponent: (exponent * base.log()).exp(),
    "pi": lambda arb: arb.pi(),
}
AXIOMS = {
    "sign_of_product": Axiom(
        "",
        (x, y),
        eq(eq(x * y, 0), eq(x, 0) | eq(y, 0)) & eq(lt(0, x * y), lt(0, x) & lt(0, y) | lt(x, 0) & lt(y, 0)),
    ),
    "clearing_a_denominator": Axiom(
        "",
        (x, y, z),
        eq(z, 0)
        | eq(eq(x + y / z, 0), eq(x * z + y, 0))
        & eq(lt(0, x + y / z), op("ite", lt(0, z), lt(0, x * z + y), lt(x * z + y, 0))),
    ),
    "integer_gap": Axiom("", (x,), implies(INTEGERS(x), op("or", le(x, -1), eq(x, 0), le(1, x)))),
    "floor": Axiom(
        "rounding", (x,), op("and", INTEGERS(op("floor", x)), le(op("floor", x), x), lt(x, op("floor", x) + 1))
    ),
    "exp_positive": Axiom("", (x,), lt(0, exp(x))),
    "exp_of_sum": Axiom("laws of exp and log", (x, y), eq(exp(x + y), exp(x) * exp(y))),
    "exp_increasing": Axiom(
        "exp and log are increasing", (x, y), eq(le(x, y), le(exp(x), exp(y))) & eq(le(y, x), le(exp(y), exp(x)))
    ),
    "exp_tangent": Axiom("$1 + x \\le e^x$", (x,), le(x + 1, exp(x)) & (eq(x, 0) | lt(x + 1, exp(x)))),
    "exp_second_order": Axiom(
        "Taylor's bound for exp",
        (x,),
        le(0, x * (exp(x) - (x + 1 + x**2 / 2))) & le(x + 1 + x**2 / 2 + x**3 / 6, exp(x)),
    ),
    "exp_of_log": Axiom("laws of exp and log", (x,), implies(lt(0, x), eq(exp(log(x)), x))),
    "log_of_exp": Axiom("laws of exp and log", (x,), eq(log(exp(x)), x)),
    "log_of_product": Axiom(
        "laws of exp and log", (x, y), implies(lt(0, x) & lt(0, y), eq(log(x * y), log(x) + log(y)))
    ),
    "log_of_power": Axiom("laws of exp and log", (b, x), implies(lt(0, b), lt(0, b**x) & eq(log(b**x), x * log(b)))),
    "log_increasing": Axiom(
        "exp and log are increasing",
        (x, y),
        implies(lt(0, x) & lt(0, y), eq(le(x, y), le(log(x), log(y))) & eq(le(y, x), le(log(y), log(x)))),
    ),
    "log_tangent": Axiom(
        "$\\ln x \\le x - 1$", (x,), implies(lt(0, x), le(log(x), x - 1) & (eq(x, 1) | lt(log(x), x - 1)))
    ),
    "log_second_order": Axiom(
        "Padé's bounds for log",
        (x,),
        implies(
            lt(0, x), le(log(x) * (x * 4 + 2), (x - 1) * (x + 5)) & le(0, (x - 1) * (log(x) * (x + 1) - (x - 1) * 2))
        ),
    ),
    "power_by_exp": Axiom("laws of powers", (b, x), implies(lt(0, b), eq(b**x, exp(x * log(b))))),
    "power_of_zero": Axiom("", (b, x), implies(eq(b, 0) & lt(0, x), eq(b**x, 0))),
    "power_step": Axiom(
        "laws of powers", (b, n), implies(INTEGERS(n) & (le(0, n) | ~eq(b, 0)), eq(b ** (n + 1), b**n * b))
    ),
    "power_of_sum": Axiom("laws of powers", (b, k, n), implies(natural(k) & natural(n), eq(b ** (k + n), b**k * b**n))),
    "power_size": Axiom("laws of powers", (b, n), implies(INTEGERS(n), eq(op("abs", b**n), op("abs", b) ** n))),
    "power_integer": Axiom("", (b, n), implies(INTEGERS(b) & natural(n), INTEGERS(b**n))),
    "power_zeroth": Axiom("", (b, n), implies(eq(n, 0), eq(b**n, 1))),
    "power_increasing": Axiom(
        "a power grows with its base",
        (x, y, n),
        implies(op("and", le(0, x), le(0, y), lt(0, n)), le(0, x**n) & eq(le(x, y), le(x**n, y**n))),
    ),
    "power_of_product": Axiom("laws of powers", (x, y, n), implies(natural(n), eq((x * y) ** n, x**n * y**n))),
    "bernoulli_inequality": Axiom(
        "Bernoulli's inequality", (b, x), implies(le(0, b) & le(1, x), le(x * (b - 1) + 1, b**x))
    ),
    "root": Axiom(
        "", (x, n), implies(le(0, x) & INTEGERS(n) & le(1, n), le(0, x ** (ONE / n)) & eq((x ** (ONE / n)) ** n, x))
    ),
    "factorial": Axiom(
        "the factorial's definition",
        (n,),
        implies(
            natural(n),
            op("and", INTEGERS(op("factorial", n)), le(1, op("factorial", n)))
            & eq(op("factorial", n), op("ite", eq(n, 0), 1, n * op("factorial", n - 1))),
        ),
    ),
    "binomial": Axiom(
        "the binomial coefficient's formula",
        (n, k),
        implies(
            natural(n) & INTEGERS(k),
            op(
                "ite",
                le(0, k) & le(k, n),
                eq(op("binom", n, k) * op("factorial", k) * op("factorial", n - k), op("factorial", n)),
                eq(op("binom", n, k), 0),
            ),
        ),
    ),
    "binomial_theorem": Axiom(
        "the binomial theorem",
        (x, y, n),
        implies(
            natural(n),
            eq(over("sum", op("range", 0, n), lambda m: op("binom", n, m) * x**m * y ** (n - m)), (x + y) ** n),
        ),
    ),
}
