"""Values that are known by hand, and the line between undefined and cannot tell."""

from fractions import Fraction

import pytest
from chalkcheck.refuter import CannotTell, Undefined, bounds, describe_value, evaluate, holds
from chalkcheck.terms import (
    FALSE,
    INTEGERS,
    MATRIX,
    ONE,
    REAL,
    REALS,
    TRUE,
    ZERO,
    Term,
    eq,
    function,
    le,
    lt,
    make,
    num,
    op,
    over,
    universe,
    var,
)
from chalkcheck.terms.operators import OPERATORS
from chalkcheck.terms.types import fill_type, sort

TWO, HALF = num(2), ONE / 2
NOTHING = ONE / 0
THREE_POINTS = op("range", 1, 3)
DIE, COIN = op("uniform", op("range", 1, 6)), op("bernoulli", HALF)
ITSELF = function(REAL, lambda x: x)
UNIT = op("interval_cc", 0, 1)


def matrix(*rows: tuple[int, ...]) -> Term:
    def entry(i: Term, j: Term) -> Term:
        places = [(r, c, value) for r, row in enumerate(rows, 1) for c, value in enumerate(row, 1)]
        return op("add", *(op("ind", eq(i, r) & eq(j, c)) * value for r, c, value in places))

    return function(REAL, lambda i: function(REAL, lambda j: entry(i, j)))


def slope(body, at: int) -> Term:
    return op("derivative", function(REAL, body), at)


def below(level: int) -> Term:
    return function(REAL, lambda x: le(x, level))


def draw(index: int) -> Term:
    return function(ITSELF.type, lambda sample: sample(num(index)))


SHEAR, SINGULAR = matrix((1, 2), (0, 1)), matrix((1, 1), (1, 1))

VALUES = [
    (ONE / 3 + ONE / 6, "1/2"),
    (num(Fraction(8, 27)) ** (TWO / 3), "4/9"),
    (num(-2) ** -3, "-1/8"),
    (op("sqrt", 2) ** 2, "2"),
    (op("sqrt", 2), "about 1.414"),
    (op("exp", -HALF), "about 0.6065"),
    (op("exp", 0) + op("log", 1), "1"),
    (op("log", 8) / op("log", 4), "3/2"),
    (op("exp", op("log", 3)), "3"),
    (op("ceil", op("log", 200) * 200), "1060"),
    (op("floor", -HALF), "-1"),
    (op("floor", make("pi") * 100), "314"),
    (op("max", 1, op("sqrt", 3), 2) - op("min", 4, 5), "-2"),
    (op("binom", 5, 2) + op("binom", 2, 5) + op("factorial", 0), "11"),
    (op("inv", 0), "0"),
    (num(Fraction(1, 2)) ** 100_000, "about 1.001e-30103"),
    (over("sum", op("range", 5, 2), lambda i: NOTHING), "0"),
    (over("prod", op("range", HALF, 4), lambda i: i), "24"),
    (op("card", op("listed", 1, HALF * 2, op("sqrt", 2))), "2"),
    (op("card", op("tables", THREE_POINTS, op("listed", 0, 1))), "8"),
    (op("card", op("subsets", op("product", THREE_POINTS, op("listed", 0, 1)))), "64"),
    (over("big_union", THREE_POINTS, lambda i: op("listed", i, i * 2)), "{1, 2, 3, 4, 6}"),
    (over("big_inter", THREE_POINTS, lambda i: op("range", i, i + 3)), "{3, 4}"),
    (op("diff", op("inter", INTEGERS, op("listed", 1, HALF, 2)), UNIT), "{2}"),
    (over("argmin", op("range", -2, 2), lambda x: (x**2 - 1) ** 2), "{-1, 1}"),
    (over("image", op("range", -1, 1), lambda x: x**2), "{0, 1}"),
    (over("min_over", REALS, lambda x: (x - 3) ** 2 + 1), "1"),
    (over("max_over", UNIT, lambda x: x * (ONE - x)), "1/4"),
    (op("variance", DIE, ITSELF), "35/12"),
    (op("cond_prob", DIE, below(1), below(4)), "1/4"),
    (op("cond_expect", DIE, ITSELF, below(2)), "3/2"),
    (over("prob", op("power", DIE, 2), lambda S: eq(S(ONE) + S(TWO), 7)), "1/6"),
    (op("covariance", op("power", COIN, 2), draw(1), draw(2)), "0"),
    (op("law", DIE, below(2)), "{true: 1/3, false: 2/3}"),
    (op("table", op("inverse", SHEAR, 2), 2, 2), "[(1, -2), (0, 1)]"),
    (op("table", op("matmul", op("transpose", SHEAR), SHEAR, 2), 2, 2), "[(1, 2), (2, 5)]"),
    (op("norm", SHEAR, 2, 2) ** 2 + op("norm_1", SHEAR, 2, 2) + op("norm_inf", SHEAR, 2, 2), "12"),
    (slope(lambda x: x**3 / (x + 1), 1), "5/4"),
    (slope(lambda x: op("log", op("sqrt", x)) + op("exp", x - 4), 4), "9/8"),
    (slope(lambda x: x * op("derivative", function(REAL, lambda y: x + y), 1), 1), "1"),
    (slope(lambda x: op("derivative", function(REAL, lambda y: y**4), x), 2), "48"),
    (op("table", op("gradient", function(MATRIX, lambda w: op("norm", w, 2, 1) ** 2), SHEAR, 2, 1), 2, 1), "(2, 0)"),
]

TRUTHS = [
    (FALSE & eq(NOTHING, 0), False),
    (TRUE | eq(NOTHING, 0), True),
    (op("implies", FALSE, eq(NOTHING, 0)), True),
    (eq(op("ite", TRUE, 1, NOTHING), 1), True),
    (le(op("exp", 1), op("exp", 1)), True),
    (lt(op("log", 20), num(Fraction(2996, 1000))), True),
    (op("member", 1, op("interval_co", 0, 1)), False),
    (op("finite", op("interval_oo", 1, 1)), True),
    (op("finite", UNIT), False),
    (eq(op("union", op("listed", 1), op("range", 2, 3)), THREE_POINTS), True),
    (op("independent", op("power", COIN, 2), draw(1), draw(2)), True),
    (op("independent", DIE, below(2), below(3)), False),
    (op("semidefinite", SINGULAR, 2), True),
    (op("definite", SINGULAR, 2), False),
    (op("semidefinite", matrix((0, 1), (0, 0)), 2), False),
    (op("definite", matrix((1, 5), (-5, 1)), 2), True),
    (over("forall", REALS, lambda x: le(x * 2, x**2 + 1)), True),
    (over("forall", REALS, lambda x: le(x, x**2)), False),
    (over("forall", INTEGERS, lambda x: le(x, 0) | le(1, x)), True),
    (over("forall", REALS, lambda x: over("forall", REALS, lambda y: le(x * y * 2, x**2 + y**2))), True),
    (over("forall", universe(MATRIX), lambda v: le(0, op("inner", v, v, 2, 1))), True),
    (over("exists", REALS, lambda x: lt(x**2, 0)), False),
]

UNDEFINED = [
    ZERO * NOTHING,
    ZERO**0,
    num(-8) ** (ONE / 3),
    op("log", 0),
    op("sqrt", -1) ** 2,
    op("exp", op("log", -1)),
    op("factorial", HALF),
    le(NOTHING, NOTHING),
    eq(NOTHING, 0) & FALSE,
    over("exists", op("range", -1, 1), lambda x: lt(ONE / x, 0)),
    op("card", INTEGERS),
    over("max_over", op("range", 1, 0), lambda x: x),
    op("cond_prob", DIE, below(1), below(0)),
    op("bernoulli", 2),
    op("expect", op("power", COIN, 2), draw(3)),
    op("trace", op("scale", 0, op("inverse", SINGULAR, 2)), 2),
]

UNTOLD = [
    eq(op("sqrt", 2) * op("sqrt", 3), op("sqrt", 6)),
    op("floor", op("sqrt", 2) * op("sqrt", 8)),
    slope(lambda x: op("abs", x), 0),
    # Each holds at every point that is sampled, and is false.
    over("forall", REALS, lambda x: op("ne", x * 7919, 104729)),
    over("forall", REALS, lambda x: op("ne", x**2, 2)),
    over("forall", INTEGERS, lambda n: le(n, 10**9)),
    over("forall", REALS, lambda x: op("ne", op("exp", x), 17)),
    over("forall", REALS, lambda x: eq(ZERO / (x - 77), 0)),
    over("sup", op("interval_oo", 0, 1), lambda x: x),
    op("big_o", function(REAL, lambda n: n**2), ITSELF),
]


@pytest.mark.parametrize(("term", "value"), VALUES, ids=lambda part: str(part)[:40])
def test_value(term: Term, value: str) -> None:
    assert describe_value(term) == value


@pytest.mark.parametrize(("formula", "truth"), TRUTHS, ids=lambda part: str(part)[:40])
def test_truth(formula: Term, truth: bool) -> None:
    assert holds(formula) is truth


@pytest.mark.parametrize("term", UNDEFINED, ids=lambda part: str(part)[:40])
def test_undefined(term: Term) -> None:
    assert isinstance(evaluate(term), Undefined)


@pytest.mark.parametrize("term", UNTOLD, ids=lambda part: str(part)[:40])
def test_cannot_tell(term: Term) -> None:
    assert isinstance(evaluate(term), CannotTell)


@pytest.mark.parametrize(
    ("term", "cause"),
    [
        (num(9) ** (num(9) ** (num(9) ** 9)), "10,000 digits"),
        (op("factorial", 10**9), "10,000 digits"),
        (op("binom", 10**9, 10**8), "10,000 digits"),
        (op("exp", op("exp", 100)), "10,000 digits"),
        (op("sum", op("range", 1, 10**30), ITSELF), "too many operations"),
        (op("card", op("subsets", op("range", 1, 100))), "too many operations"),
    ],
    ids=lambda part: str(part)[:40],
)
def test_a_limit_is_named(term: Term, cause: str) -> None:
    failure = evaluate(term)
    assert isinstance(failure, CannotTell) and cause in str(failure)


def test_bounds_enclose_an_irrational_number() -> None:
    low, high = bounds(op("sqrt", var("x")), {var("x"): Fraction(2)})
    assert low**2 < 2 < high**2 and high - low < Fraction(1, 10**30)


@pytest.mark.parametrize("name", OPERATORS)
def test_every_operator_is_known(name: str) -> None:
    signature, reals = OPERATORS[name], {sort(letter): REAL for letter in ("'t", "'u", "'v")}
    args = tuple(var(f"x{place}", fill_type(type, reals)) for place, type in enumerate(signature.args))
    result = evaluate(make(name, args, fill_type(signature.result, reals)))
    assert not args or str(result) == "x0 has no value"
