"""Words with a constant: "$L$-smooth", "$G$-Lipschitz", "$\\mu$-strongly convex" and "$\\sigma$-sub-Gaussian".

Each gives its definition. Where the texts define it in two ways, it gives the usual one and the other, which follows.
"""

from collections.abc import Callable
from typing import NamedTuple

from ....terms import ONE, REAL, REALS, Term, conjunction, fresh, implies, lam, le, lt, op, over
from ..shapes import Shape


class Curve(NamedTuple):
    """A function of a number or a vector, on a domain."""

    at: Callable[[Term], Term]
    shape: Shape
    domain: Term

    def _of(self, number: str, vector: str, *parts: Term) -> Term:
        return op(vector, *parts, *self.shape.size) if self.shape.size else op(number, *parts)

    def minus(self, x: Term, y: Term) -> Term:
        return op("mat_sub" if self.shape.size else "sub", x, y)

    def distance(self, x: Term, y: Term) -> Term:
        return self._of("abs", "norm", self.minus(x, y))

    def mixed(self, weight: Term, x: Term, y: Term) -> Term:
        scale, add = ("mul", "add") if x.type is REAL else ("scale", "mat_add")
        return op(add, op(scale, weight, x), op(scale, ONE - weight, y))

    @property
    def function(self) -> Term:
        return lam(point := fresh(self.shape.type, "w"), self.at(point))

    def slope(self, x: Term) -> Term:
        return self._of("derivative", "gradient", self.function, x)

    def parabola(self, x: Term, y: Term, bend: Term) -> Term:
        """The one that touches the function at x, at y."""
        return op(
            "add",
            self.at(x),
            self._of("mul", "inner", self.slope(x), self.minus(y, x)),
            bend / 2 * self.distance(y, x) ** 2,
        )

    def for_all(self, statement: Callable[[Term, Term], Term]) -> Term:
        x, y = fresh(self.shape.type, "x"), fresh(self.shape.type, "y")
        return op("forall", self.domain, lam(x, op("forall", self.domain, lam(y, statement(x, y)))))

    def below_chords(self, dip: Callable[[Term, Term, Term], Term] | None = None) -> Term:
        def statement(x: Term, y: Term) -> Term:
            t = fresh(REAL, "t")
            chord = t * self.at(x) + (ONE - t) * self.at(y)
            return op(
                "forall",
                op("interval_cc", 0, 1),
                lam(t, le(self.at(self.mixed(t, x, y)), chord - dip(t, x, y) if dip else chord)),
            )

        return self.for_all(statement)

    @property
    def is_everywhere(self) -> bool:
        return self.domain is REALS or self.domain.op == "matrices"


def _lipschitz(f: Curve, constant: Term) -> Term:
    return f.for_all(lambda x, y: le(op("abs", f.at(x) - f.at(y)), constant * f.distance(x, y)))


def _smooth(f: Curve, constant: Term) -> Term:
    parts = [
        over("forall", f.domain, lambda x: op("differentiable", f.function, x)),
        f.for_all(lambda x, y: le(f.distance(f.slope(x), f.slope(y)), constant * f.distance(x, y))),
    ]
    if f.is_everywhere:
        parts.append(f.for_all(lambda x, y: le(f.at(y), f.parabola(x, y, constant))))
    return conjunction(parts)


def _strongly_convex(f: Curve, constant: Term) -> Term:
    def above_parabola(x: Term, y: Term) -> Term:
        return implies(op("differentiable", f.function, x), le(f.parabola(x, y, constant), f.at(y)))

    dipping = f.below_chords(lambda t, x, y: constant / 2 * t * (ONE - t) * f.distance(x, y) ** 2)
    return conjunction(
        [lt(0, constant), f.below_chords(), dipping, *([f.for_all(above_parabola)] if f.is_everywhere else [])]
    )


def sub_gaussian(law: Term, outcome: Term, value: Term, constant: Term, *, about_zero: bool) -> Term:
    """The constant is the deviation, unless it is written as a square. Many texts take the mean to be 0."""
    proxy = constant if constant.op == "pow" and constant.args[1].value == 2 else constant**2
    centred, rate = value if about_zero else value - op("expect", law, lam(outcome, value)), fresh(REAL, r"\lambda")
    moment = op("expect", law, lam(outcome, op("exp", rate * centred)))
    return op("forall", REALS, lam(rate, le(moment, op("exp", rate**2 * proxy / 2))))


OF_A_CURVE: dict[str, Callable[[Curve, Term], Term]] = {
    "lipschitz": _lipschitz,
    "smooth": _smooth,
    "strongly convex": _strongly_convex,
}
WITH_A_CONSTANT = frozenset((*OF_A_CURVE, "sub-gaussian"))
