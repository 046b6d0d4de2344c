"""Random typed statements in every theory. One side is a random term, and the other is a few steps away from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from chalkcheck.terms import AMBIENT, ONE, REAL, REALS, Term, fresh, lam, make, num, op

from .cast import Cast, Declaration
from .rewrites import rewritten

THEORIES = (
    "algebra",
    "exp-log",
    "integers",
    "sums",
    "sets",
    "probability",
    "draws",
    "matrices",
    "calculus",
    "trigonometry",
    "analysis",
)
_CONSTANTS = (num(1), num(2), num(0), num(3), ONE / 2, ONE / 4)


@dataclass(frozen=True)
class Statement:
    theory: str
    declarations: Sequence[Declaration]
    assumptions: Sequence[Term]
    claim: Term

    @property
    def facts(self) -> list[Term]:
        return [*(fact for declaration in self.declarations for fact in declaration.facts), *self.assumptions]


def statement(seed: int, cast: Cast) -> Statement:
    """The same seed gives the same statement, in the letters of the cast."""
    theory = THEORIES[seed % len(THEORIES)]
    writer = Writer(Random(seed), cast, theory)
    claim, assumptions = writer.claim(), writer.assumptions()
    return Statement(theory, cast.needed_for([claim, *assumptions]), assumptions, claim)


class Writer:
    def __init__(self, random: Random, cast: Cast, theory: str) -> None:
        self.random, self.cast, self.theory = random, cast, theory
        self.pick = random.choice
        scalars = (
            [cast.n, cast.d, cast.reals[0]] if theory == "integers" else [*cast.reals, cast.positive, cast.fraction]
        )
        self.scalars = random.sample(scalars, 2)

    def claim(self) -> Term:
        is_matrix = self.theory == "matrices" and self.random.random() < 0.4
        left = right = self.square(2) if is_matrix else self.side()
        for _ in range(6):
            right = rewritten(right, self.random)
            if right is not left and self.random.random() < 0.7:
                break
        if is_matrix:
            return op("mat_eq", left, right, self.cast.d, self.cast.d)
        return op(self.pick(("eq", "eq", "le", "le", "ge", "ge", "lt", "gt")), left, right)

    def assumptions(self) -> list[Term]:
        cast = self.cast
        if self.random.random() < 0.65:
            return []
        if self.theory == "matrices":
            return [op(self.pick(("symmetric", "invertible")), self.pick(cast.matrices), cast.d)]
        if self.theory == "probability" and self.random.random() < 0.5:
            return [op("independent", AMBIENT, *self.pick((cast.variables[:2], cast.events)))]
        subject = self.pick(self.scalars) if self.random.random() < 0.6 else self.side(1)
        return [op(self.pick(("le", "ge", "gt", "eq", "ne")), subject, self.number(0, self.scalars))]

    def side(self, depth: int = 2) -> Term:
        if self.theory in ("algebra", "exp-log", "integers", "trigonometry"):
            return self.number(depth + (self.random.random() < 0.3), self.scalars)
        atoms = [self.aggregate() for _ in range(2)]
        return atoms[0] if self.random.random() < 0.6 else self.number(1, atoms)

    def number(self, depth: int, leaves: Sequence[Term]) -> Term:
        if depth <= 0:
            return self.pick(leaves if self.random.random() < 0.75 else _CONSTANTS)
        a, b = (self.number(depth - self.pick((1, 1, 2)), leaves) for _ in range(2))
        kinds = ["add", "add", "sub", "mul", "mul", "div", "square", "abs", "max", "min", "sqrt"]
        kinds += {
            "exp-log": ["exp", "log", "power"] * 4,
            "integers": ["floor", "ceil", "factorial", "binom", "power", "ind"] * 2,
            "trigonometry": ["sin", "cos", "sin", "cos", "tan", "arctan"] * 2,
            "analysis": ["exp", "exp", "log", "mul", "div", "sin", "ind"],
            "calculus": ["exp", "log", "square", "mul"],
        }.get(self.theory, ["ind", "exp"])
        match kind := self.pick(kinds):
            case "square":
                return a ** self.pick((2, 2, 3))
            case "power":
                return a ** self.pick((self.cast.n, self.cast.n, self.scalars[0], num(Fraction(1, 2)), -ONE))
            case "ind":
                return op("ind", op("le", a, b))
            case "factorial":
                return op("factorial", self.pick((self.cast.n, self.cast.n + 1, self.cast.d - 1)))
            case "binom":
                return op("binom", self.cast.n, self.pick((self.cast.d, num(2), self.cast.d - 1)))
            case "abs" | "sqrt" | "exp" | "log" | "floor" | "ceil" | "sin" | "cos" | "tan" | "arctan":
                return op(kind, a)
        return op(kind, a, b)

    def bind(self, binder: str, domain: Term, name: str, body: Callable[[Term], Term]) -> Term:
        point = fresh(domain.type.args[0])
        return op(binder, domain, lam(point, body(point), name))

    def pointwise(self, values: Sequence[Term]) -> Term:
        """A number that depends on these values."""
        for _ in range(5):
            term = self.number(self.pick((0, 1, 1, 1, 2)), [*values, *values, self.scalars[0]])
            if any(value.variables <= term.variables for value in values):
                return term
        return values[0]

    def aggregate(self) -> Term:
        return {
            "sums": self.over_indices,
            "sets": self.over_a_set,
            "probability": self.moment,
            "draws": self.over_draws,
            "matrices": self.of_matrices,
            "calculus": self.derivative,
            "analysis": self.of_analysis,
        }[self.theory]()

    def of_analysis(self) -> Term:
        """Many of these do not exist: they diverge, or have a pole inside the range."""
        kind, end = (
            self.pick(("between", "between", "half-line", "line", "series", "limit", "point")),
            self.pick(_CONSTANTS),
        )
        t = fresh(REAL)
        body = self.pointwise([t])
        if kind in ("half-line", "line", "series", "limit") and self.random.random() < 0.8:
            body = body * self.pick((op("exp", -t), op("exp", -(t**2)), ONE / (t**2 + 1), (ONE / 2) ** t))
        function = lam(t, body, "k" if kind == "series" else "t")
        match kind:
            case "between":
                return op("integral_between", function, self.pick((end, -end)), self.number(0, self.scalars))
            case "half-line":
                return op("integral", self.bind("filter", REALS, "", lambda point: op("gt", point, end)), function)
            case "series":
                return op("series", self.pick((0, 1)), function)
            case "point":
                return op("limit_at", function, end, self.pick((0, 1, -1)))
        return op("integral" if kind == "line" else "limit", REALS, function)

    def binder(self) -> str:
        return self.pick(("sum", "sum", "sum", "sum", "prod", "max_over", "min_over"))

    def over_indices(self) -> Term:
        cast = self.cast
        first, second = self.random.sample(cast.sequences, 2)

        def body(i: Term) -> Term:
            if self.random.random() < 0.8:
                return self.pointwise([first(i), second(i), i][: self.pick((1, 2, 2, 3))])
            inner = self.pick((cast.indices, cast.indices, op("range", 1, i)))
            return self.bind(self.binder(), inner, "j", lambda j: self.pointwise([first(i) * second(j), second(j)]))

        return self.bind(self.binder(), cast.indices, "i", body)

    def over_a_set(self) -> Term:
        cast = self.cast
        level = self.bind("filter", cast.whole, "h", lambda h: op("le", cast.scores[0](h), self.scalars[0]))
        joined = op(self.pick(("union", "inter", "diff")), self.pick((level, cast.whole)), cast.part)
        if self.random.random() < 0.25:
            return op("card", joined)
        domain = self.pick((cast.whole, cast.whole, cast.part, joined))
        return self.bind(self.binder(), domain, "h", lambda h: self.pointwise([score(h) for score in cast.scores]))

    def moment(self) -> Term:
        cast = self.cast
        variables = self.random.sample(cast.variables, 2)

        def value(outcome: Term) -> Term:
            return self.pointwise([variable(outcome) for variable in variables])

        def event(outcome: Term) -> Term:
            tail = op(self.pick(("ge", "gt")), variables[0](outcome), self.number(0, [cast.positive, *self.scalars]))
            first, second = (event(outcome) for event in cast.events)
            return self.pick((tail, tail, first & second, first | second, first | tail))

        kind = self.pick(("expect", "expect", "expect", "variance", "prob", "prob", "prob", "cond_prob"))
        if kind == "cond_prob":
            return op(kind, AMBIENT, *cast.events)
        return self.bind(kind, AMBIENT, r"\omega", event if kind == "prob" else value)

    def over_draws(self) -> Term:
        cast = self.cast
        law = self.pick((cast.law, cast.law, op("uniform", cast.whole)))

        def value(point: Term) -> Term:
            return self.pointwise([score(point) for score in cast.scores])

        def of_sample(sample: Term) -> Term:
            return self.bind(self.binder(), cast.indices, "i", lambda i: value(sample(i)))

        if self.random.random() < 0.5:
            return self.bind(self.pick(("expect", "expect", "variance")), law, "h", value)
        return self.bind("expect", op("power", law, cast.n), "S", of_sample)

    def square(self, depth: int) -> Term:
        cast = self.cast
        if depth <= 0:
            return self.pick(cast.matrices) if self.random.random() < 0.9 else make("identity")
        a, b = self.square(depth - 1), self.square(depth - 2)
        product = op("matmul", a, b, cast.d)
        scaled = op("scale", self.scalars[0], a)
        if self.random.random() < 0.08:
            return op("mat_power", a, self.pick((1, 2, cast.d, cast.d + 1)), cast.d)
        return self.pick((product, product, op("mat_add", a, b), op("transpose", a), op("inverse", a, cast.d), scaled))

    def vector(self) -> Term:
        a, b = self.random.sample(self.cast.vectors, 2)
        moved = op("matmul", self.square(self.pick((0, 0, 1))), a, self.cast.d)
        return self.pick((a, op("mat_add", a, b), op("mat_sub", a, b), op("scale", self.scalars[0], a), moved))

    def of_matrices(self) -> Term:
        d, luck = self.cast.d, self.random.random()
        if self.random.random() < 0.25:
            return self.spectral()
        if luck < 0.3:
            return op("trace", self.square(self.pick((1, 2))), d)
        if luck < 0.6:
            return op("norm", self.vector(), d, 1)
        return op("inner", self.vector(), self.vector(), d, 1)

    def spectral(self) -> Term:
        d, a = self.cast.d, self.square(self.pick((0, 0, 1)))
        gram, even = op("matmul", op("transpose", a), a, d), op("mat_add", a, op("transpose", a))
        extreme = op(self.pick(("top_eigenvalue", "bottom_eigenvalue")), self.pick((a, gram, even, even)), d)
        blocks = op("norm", op("stacked", self.vector(), self.vector(), d), d + d, 1)
        point = fresh(REAL)
        moved = op("mat_add", a, op("scale", point, self.square(0)))
        body = self.pick((op("det", moved, d), op("trace", op("inverse", moved, d), d)))
        slope = op("derivative", lam(point, body, self.cast.reals[0].name), self.cast.reals[0])
        sizes = (op("spectral_norm", a, d, d), op("rank", a, d, d), op("det", a, d))
        return self.pick((extreme, extreme, extreme, sizes[0], *sizes, blocks, slope))

    def derivative(self) -> Term:
        point, at = fresh(REAL), self.cast.reals[0]
        body = self.number(2, [point, point, self.cast.positive])
        return op("derivative", lam(point, body, at.name), at)
