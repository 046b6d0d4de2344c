"""Every operator of the term language: one row, with its theory, its type, its traits and its meaning.

Integers are reals that lie in `integers`. A set is a predicate. A binder takes a set or a distribution, and a function.
A matrix is its entry function, so an operator that needs a size takes it as an argument; the reader checks shapes.
"""

from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from .types import BOOL, MATRIX, REAL, Type, dist_of, fun, pair_of, set_of, sort


class Trait(Enum):
    """What other code asks about an operator, so that it need not list names."""

    OVER_SET = auto()  # takes a set, then a function that is used on that set alone
    OVER_LAW = auto()  # takes a distribution, then functions that are used on its carrier alone
    LINEAR = auto()  # a binder that the normal form splits by linearity, and swaps with others
    WEIGHS = auto()  # its value depends on the probabilities of a distribution
    NAMED_LAW = auto()  # a distribution of numbers that no few outcomes can stand for
    LONG_TAILED = auto()  # a law under which E[exp(tX)] is infinite for some t
    RELATION = auto()  # compares its first two arguments
    EQUATION = auto()  # says that its first two arguments are the same number or matrix
    ORDER = auto()  # says which of two numbers is larger
    COMMUTES = auto()  # its first two arguments may change places, and so may any further operands
    NEGATES = auto()  # gives the opposite of its argument
    MULTIPLIES = auto()  # a product of its first two arguments, and of any further operands
    HOMOGENEOUS = auto()  # a sign or a factor may be moved out of any of its operands
    INCREASING = auto()  # people apply it to both sides of an inequality
    MAGNITUDE = auto()  # the size of a number or a matrix, whatever its sign
    SIZED = auto()  # its numerical arguments are the sizes of its matrices, but for the exponent of a power
    QUADRATIC = auto()  # an equation in it is not linear in a matrix that stands alone in it, or twice
    MATRIX_CLASS = auto()  # says that a square matrix is of a kind whose members can be constructed
    ARITHMETIC = auto()  # the solver knows what it means
    IRRATIONAL = auto()  # may take rationals to an irrational
    COSTLY = auto()  # the work of evaluating it depends on the length of its value
    KINKED = auto()  # has no derivative at some points where it is defined
    ANALYTIC = auto()  # its value depends on its function at infinitely many points
    EVENTUAL = auto()  # takes a set, then a function that is used on the large numbers of that set alone
    INFINITE = auto()  # a set that is as a rule infinite
    TOTAL = auto()  # gathers its function's values over finitely many points, and is not negative if none of them is
    ENDLESS = auto()  # adds up infinitely many values
    BETWEEN = auto()  # goes from its second last argument to its last
    CANCELS = auto()  # says nothing if its last two arguments are the same
    OPTIMUM = auto()  # the best value of a function
    BEST_POINTS = auto()  # the set of points at which a function has its best value
    SLOPE = auto()  # a derivative of its function
    MEAN = auto()  # an average that a law with heavy tails need not have
    CHANCE = auto()  # the probability of an event
    SPREAD = auto()  # how far random variables stray from their means
    CONDITIONAL = auto()  # its last argument is an event that is given
    NON_NEGATIVE = auto()  # wherever it is defined
    UNSOLVED = auto()  # a quantity that is still to be worked out, as every binder with a numerical value is

    __hash__ = object.__hash__  # Enum's own is written in Python, and `having` is asked in the innermost loops


class Operator(NamedTuple):
    theory: str
    args: tuple[Type, ...]
    result: Type
    traits: frozenset[Trait]
    variadic: bool  # one or more arguments, all of the one type in `args`


OPERATORS: dict[str, Operator] = {}


def _rows(theory: str, *rows: tuple[str | Type | Trait | None, ...]) -> None:
    """A row is some names, the types of their arguments and result, and their traits. None repeats the argument."""
    for names, *rest in rows:
        *args, result = (part for part in rest if isinstance(part, Type))
        traits = frozenset(part for part in rest if isinstance(part, Trait))
        OPERATORS.update(dict.fromkeys(str(names).split(), Operator(theory, tuple(args), result, traits, MANY in rest)))


@cache
def having(*traits: Trait) -> frozenset[str]:
    """The operators that have any of them."""
    return frozenset(name for name, operator in OPERATORS.items() if operator.traits.intersection(traits))


R, B, M, MANY = REAL, BOOL, MATRIX, None
T, U, V = sort("'t"), sort("'u"), sort("'v")
SET, DIST = set_of(T), dist_of(T)

_rows(
    "logic",
    ("true false", B),
    ("not", B, B, Trait.ARITHMETIC),
    ("and", B, MANY, B, Trait.ARITHMETIC, Trait.COMMUTES),
    ("or", B, MANY, B, Trait.COMMUTES),
    ("implies", B, B, B),
    ("iff", B, B, B, Trait.RELATION, Trait.COMMUTES),
    # Extensional on functions and sets; matrices use `mat_eq`.
    ("eq", T, T, B, Trait.RELATION, Trait.EQUATION, Trait.ARITHMETIC, Trait.COMMUTES),
    ("ne", T, T, B, Trait.RELATION, Trait.COMMUTES),
    ("forall exists", SET, SET, B, Trait.OVER_SET),  # (domain, predicate)
    ("ite", B, T, T, T, Trait.ARITHMETIC, Trait.KINKED),
    ("choose", SET, T),  # some element of the set; undefined when it has none
    ("undefined", T),  # the value of a table outside its domain, and of cases when none applies
    ("pair", T, U, pair_of(T, U)),
    ("first", pair_of(T, U), T),
    ("second", pair_of(T, U), U),
)
_rows(
    "numbers",
    ("le", R, R, B, Trait.RELATION, Trait.ORDER, Trait.ARITHMETIC),
    ("lt ge gt", R, R, B, Trait.RELATION, Trait.ORDER),
    ("add", R, MANY, R, Trait.ARITHMETIC, Trait.COMMUTES),
    ("mul", R, MANY, R, Trait.ARITHMETIC, Trait.COMMUTES, Trait.MULTIPLIES, Trait.HOMOGENEOUS),
    ("max min", R, MANY, R, Trait.KINKED),
    ("sub", R, R, R, Trait.CANCELS),
    ("div", R, R, R, Trait.CANCELS, Trait.HOMOGENEOUS),
    ("neg", R, R, Trait.NEGATES, Trait.HOMOGENEOUS),
    ("inv", R, R, Trait.ARITHMETIC),  # 1/x, and 0 at 0; only in the kernel's normal forms
    ("pow", R, R, R, Trait.COSTLY),  # for base > 0, for base = 0 < exponent, and for base ≠ 0 with an integer exponent
    ("sqrt exp", R, R, Trait.IRRATIONAL, Trait.COSTLY, Trait.NON_NEGATIVE, Trait.INCREASING),  # e is exp(1)
    ("log", R, R, Trait.IRRATIONAL, Trait.COSTLY, Trait.INCREASING),  # the natural one
    ("abs", R, R, Trait.ARITHMETIC, Trait.KINKED, Trait.NON_NEGATIVE, Trait.MAGNITUDE),
    ("floor ceil", R, R, Trait.KINKED),
    ("factorial", R, R, Trait.COSTLY),  # of an integer ≥ 0
    ("binom", R, R, R, Trait.COSTLY),  # of integers n ≥ 0 and k; 0 unless 0 ≤ k ≤ n
    ("pi", R, Trait.IRRATIONAL),
    ("ind", B, R, Trait.ARITHMETIC, Trait.KINKED, Trait.NON_NEGATIVE),  # 1 if true, else 0
)
_rows(
    "trigonometry",
    ("sin cos tan arctan", R, R, Trait.IRRATIONAL, Trait.COSTLY),  # in radians
)
_rows(
    "sets",
    ("member", T, SET, B, Trait.RELATION),
    ("subset", SET, SET, B, Trait.RELATION),
    ("universe", SET, Trait.INFINITE),  # that of REAL is ℝ
    ("empty", SET),
    ("integers", set_of(R), Trait.INFINITE),
    ("range", R, R, set_of(R)),  # the integers from a to b, both included; empty when b < a
    ("interval_cc interval_co interval_oc interval_oo", R, R, set_of(R), Trait.INFINITE),  # each end closed or open
    ("listed", T, MANY, SET),
    ("filter", SET, SET, SET, Trait.OVER_SET),  # {x ∈ A : P(x)}
    ("union inter diff", SET, SET, SET),
    ("complement", SET, SET),
    ("big_union big_inter", set_of(U), fun(U, SET), SET, Trait.OVER_SET),
    ("image", set_of(U), fun(U, T), SET, Trait.OVER_SET),
    ("product", SET, set_of(U), set_of(pair_of(T, U))),
    ("subsets", SET, set_of(SET)),
    ("maps", SET, set_of(U), set_of(fun(T, U))),  # f : A → B, with any values outside A; for declarations
    ("tables", SET, set_of(U), set_of(fun(T, U))),  # B^A: maps that are `undefined` outside A; B^n has A = [n]
    ("restrict", SET, fun(T, U), fun(T, U), Trait.OVER_SET),  # the table of f on A; (x_1, …, x_n) is restrict([n], x)
    ("finite", SET, B),
    ("card", SET, R, Trait.NON_NEGATIVE, Trait.UNSOLVED),  # of a finite set
)
_rows(
    "sums",
    ("sum", SET, fun(T, R), R, Trait.OVER_SET, Trait.LINEAR, Trait.TOTAL),  # over a finite set, as is a product
    ("prod", SET, fun(T, R), R, Trait.OVER_SET, Trait.TOTAL),
    ("max_over min_over", SET, fun(T, R), R, Trait.OVER_SET, Trait.KINKED, Trait.OPTIMUM),  # attained
    ("sup inf", SET, fun(T, R), R, Trait.OVER_SET, Trait.KINKED, Trait.OPTIMUM),  # bounded, over a non-empty set
    ("argmin argmax", SET, fun(T, R), SET, Trait.OVER_SET, Trait.UNSOLVED, Trait.BEST_POINTS),
)
# Each distribution has a carrier, a set on which it lives; points of it may have probability 0.
_rows(
    "probability",
    ("distributions", SET, set_of(DIST)),  # those whose carrier is this set
    ("carrier", DIST, SET),
    ("uniform", SET, DIST),  # on a finite non-empty set
    ("bernoulli", R, dist_of(R)),  # carrier {0, 1}
    ("normal", R, R, dist_of(R), Trait.NAMED_LAW),  # (mean, variance)
    ("exponential", R, dist_of(R), Trait.NAMED_LAW, Trait.LONG_TAILED),  # (rate), as is the next
    ("poisson", R, dist_of(R), Trait.NAMED_LAW),
    ("uniform_between binomial", R, R, dist_of(R), Trait.NAMED_LAW),  # (ends), and (trials, chance)
    ("power", DIST, R, dist_of(fun(R, T))),  # D^n, for an integer n ≥ 0; carrier tables([n], carrier(D))
    ("law", DIST, fun(T, U), dist_of(U), Trait.OVER_LAW),  # the distribution of X(ω); nothing is known of its carrier
    ("expect", DIST, fun(T, R), R, Trait.OVER_LAW, Trait.WEIGHS, Trait.MEAN, Trait.LINEAR, Trait.TOTAL),
    ("variance", DIST, fun(T, R), R, Trait.OVER_LAW, Trait.WEIGHS, Trait.MEAN, Trait.SPREAD, Trait.NON_NEGATIVE),
    ("covariance", DIST, fun(T, R), fun(T, R), R, Trait.OVER_LAW, Trait.WEIGHS, Trait.MEAN, Trait.SPREAD),
    ("prob", DIST, SET, R, Trait.OVER_LAW, Trait.WEIGHS, Trait.CHANCE, Trait.NON_NEGATIVE),
    # What is given must have a positive probability.
    ("cond_prob", DIST, SET, SET, R, Trait.OVER_LAW, Trait.WEIGHS, Trait.CONDITIONAL, Trait.CHANCE, Trait.NON_NEGATIVE),
    ("cond_expect", DIST, fun(T, R), SET, R, Trait.OVER_LAW, Trait.WEIGHS, Trait.MEAN, Trait.CONDITIONAL),
    ("independent", DIST, fun(T, U), fun(T, V), B, Trait.OVER_LAW),  # an event is a variable with values in BOOL
    ("independent_family", DIST, set_of(U), fun(U, T, V), B),  # mutually: (D, index set, i ↦ ω ↦ X_i(ω))
)
_rows(
    "matrices",
    ("matrices", R, R, set_of(M), Trait.INFINITE),  # ℝ^{n×d}; says which entries matter, and excludes no entry function
    # (A, n, d): A, with 0 outside n×d. It wraps each matrix that is given to an unknown function or set.
    ("table", M, R, R, M, Trait.SIZED),
    ("entry", M, R, R, R),
    ("constant_matrix", R, M),  # every entry is this number: the zero matrix, all ones, a number as a 1×1 matrix
    ("identity", M),
    ("mat_add", M, M, M),
    ("mat_sub", M, M, M, Trait.CANCELS),
    ("mat_neg", M, M, Trait.NEGATES, Trait.HOMOGENEOUS),
    ("transpose", M, M, Trait.HOMOGENEOUS),
    ("scale", R, M, M, Trait.MULTIPLIES, Trait.HOMOGENEOUS),
    ("matmul", M, M, R, M, Trait.SIZED, Trait.MULTIPLIES, Trait.HOMOGENEOUS, Trait.QUADRATIC),  # (A, B, inner size)
    ("inverse", M, R, M, Trait.SIZED, Trait.QUADRATIC),  # (A, n)
    ("mat_power", M, R, R, M, Trait.SIZED),  # (A, k, n), for an integer k ≥ 0
    # (A, B, size): A above B with so many rows, or to its left with so many columns.
    ("stacked beside", M, M, R, M, Trait.SIZED),
    ("mat_sum", SET, fun(T, M), M, Trait.OVER_SET),
    ("mat_expect", DIST, fun(T, M), M, Trait.OVER_LAW, Trait.WEIGHS, Trait.MEAN),
    ("trace", M, R, R, Trait.SIZED),
    ("det", M, R, R, Trait.SIZED, Trait.UNSOLVED),
    ("rank", M, R, R, R, Trait.SIZED, Trait.KINKED),
    ("top_eigenvalue bottom_eigenvalue", M, R, R, Trait.SIZED, Trait.IRRATIONAL, Trait.KINKED),  # of a symmetric matrix
    # The largest vᵀAv of a unit vector, in normal forms; and the largest ‖Av‖ of one.
    ("top_form", M, R, R, Trait.SIZED, Trait.IRRATIONAL, Trait.KINKED),
    ("spectral_norm", M, R, R, R, Trait.SIZED, Trait.IRRATIONAL, Trait.KINKED, Trait.MAGNITUDE),
    ("inner", M, M, R, R, R, Trait.SIZED, Trait.QUADRATIC),  # (A, B, n, d): the sum of the products of matching entries
    # These norms are entrywise. The first is the Euclidean one, or Frobenius's.
    ("norm", M, R, R, R, Trait.SIZED, Trait.NON_NEGATIVE, Trait.MAGNITUDE, Trait.QUADRATIC),
    ("norm_1 norm_inf", M, R, R, R, Trait.SIZED, Trait.KINKED, Trait.NON_NEGATIVE, Trait.MAGNITUDE),
    ("mat_eq", M, M, R, R, B, Trait.SIZED, Trait.EQUATION, Trait.COMMUTES),
    ("invertible", M, R, B, Trait.SIZED),
    # The last two say that vᵀAv ≥ 0, or > 0 for v ≠ 0, and nothing of symmetry.
    ("symmetric semidefinite definite", M, R, B, Trait.SIZED, Trait.MATRIX_CLASS),
)
_rows(
    "calculus",
    ("derivative", fun(R, R), R, R, Trait.ANALYTIC, Trait.SLOPE),  # (f, point)
    ("gradient", fun(M, R), M, R, R, M, Trait.ANALYTIC, Trait.SLOPE, Trait.SIZED),  # (f, point, n, d)
    ("differentiable", fun(T, R), T, B, Trait.ANALYTIC),  # (f, point)
    ("smooth_at", fun(R, R), R, B, Trait.ANALYTIC),  # the same, and the normal form applies the rules to it
    ("slope", fun(T, R), T, R, R, M),  # (f, point, n, d): the partial derivatives, left uncomputed; in normal forms
    # F = O(G): both take the same size variables, one after another, and give a real. For some C and N,
    # |F| ≤ C|G| whenever all sizes are integers ≥ N.
    ("big_o", T, T, B),
)
_rows(
    "analysis",
    ("integral", set_of(R), fun(R, R), R, Trait.OVER_SET, Trait.ANALYTIC, Trait.ENDLESS),  # Lebesgue's
    ("integrable", set_of(R), fun(R, R), B, Trait.OVER_SET, Trait.ANALYTIC),
    # (f, a, b); it changes sign when b < a.
    ("integral_between", fun(R, R), R, R, R, Trait.ANALYTIC, Trait.ENDLESS, Trait.BETWEEN, Trait.CANCELS),
    ("limit", set_of(R), fun(R, R), R, Trait.EVENTUAL, Trait.ANALYTIC),  # at infinity, through `integers` or ℝ
    ("converges", set_of(R), fun(R, R), B, Trait.EVENTUAL, Trait.ANALYTIC),  # to a number
    ("limit_at", fun(R, R), R, R, R, Trait.ANALYTIC),  # (f, point, side): 1 from above, -1 from below, 0 from both
    ("series", R, fun(R, R), R, Trait.ANALYTIC, Trait.ENDLESS),  # (first index, terms)
)

THEORIES = tuple(dict.fromkeys(operator.theory for operator in OPERATORS.values()))
EQUATIONS, ORDERS = having(Trait.EQUATION), having(Trait.ORDER)
