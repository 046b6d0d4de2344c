"""Limits at infinity, worked out from the form of the function. Other limits and series are defined by these."""

from collections.abc import Iterator
from functools import partial
from itertools import permutations

from ....kernel import Theorem, assume, axiom, discharge, generalise, normal, polynomial
from ....kernel.sums import BoundIndex
from ....kernel.theories.analysis import tends
from ....prover.matching import Binding
from ....prover.pool import Pool, parts_of
from ....prover.rules import RuleClause
from ....terms import (
    FALSE,
    INTEGERS,
    ONE,
    REAL,
    ZERO,
    Term,
    beta,
    by_key,
    eq,
    implies,
    lam,
    le,
    num,
    op,
    substitute,
    var,
)
from ...numbers.methods.factoring import factor
from ...sums.methods.closed_forms import telescoped
from ...sums.methods.networks import cancelled, factors_of
from .proposals import antidifference

Found = tuple[Term, Theorem]  # a value, and the theorem that it is the limit or the integral
_BOUNDED = ("sin", "cos", "ind")
_LEFT_OUT = 3  # the most terms at the start of the exponential series


def _far(term: Term) -> list[Term]:
    """Numbers from which on things have probably settled."""
    sizes = [op("abs", variable) for variable in by_key(term.variables) if variable.type is REAL][:3]
    far = [op("add", 1, *sizes) * 1000, op("add", 1, *sizes, *(ONE / size for size in sizes)) * 1000]
    return list(dict.fromkeys([num(1000), *map(normal, far)]))


def starts(clause: RuleClause) -> list[Binding]:
    """Where something is to hold from some number on."""
    (start, *others), claim = clause.unknowns, clause.conditions[-1]
    is_eventual = claim.op == "forall" and claim.args[0].op == "filter" and start in claim.args[0].variables
    return [{start: far} for far in _far(claim.args[1])] if is_eventual and not others and start.type is REAL else []


def values(pool: Pool) -> None:
    for term in pool.each("limit", "converges"):
        if pool.first("limit", *term.args) and (found := limit_of(pool, *term.args)):
            pool.add(found[1])


def comparisons(pool: Pool) -> None:
    for small, large in permutations(pool.each("limit")[:3], 2):
        if small.args[0] is large.args[0] and pool.first("ordered", small, large):
            lemma = axiom("limit_ordered", *small.args, large.args[1], num(1000))
            pool.conjecture(le(small, large), partial(pool.apply, lemma), quiet=True)


def limit_of(pool: Pool, domain: Term, function: Term) -> Found | None:
    limits = _Limits(pool, domain)
    return limits.of(beta(function, limits.t))


def coefficients(term: Term, t: Term) -> list[Term] | None:
    """Those of 1, t and t², if the term is such a polynomial."""
    found = [ZERO] * 3
    for monomial, size in polynomial(term).items():
        rest = [atom for atom in monomial if atom is not t]
        if monomial.count(t) > 2 or any(t in atom.variables for atom in rest):
            return None
        found[monomial.count(t)] += op("mul", size, *rest)
    return list(map(normal, found))


def _geometric(term: Term, index: Term) -> Term | None:
    """An antidifference of a term that grows by the same ratio at each step. sympy would take the ratio apart."""
    power, *others = [part for part in factors_of(term) if index in part.variables] or [ONE]
    sizes = coefficients(power.args[-1], index) if power.op in ("pow", "exp") and not others else None
    if not sizes or sizes[2] is not ZERO or any(index in base.variables for base in power.args[:-1]):
        return None
    return term / (power.with_args((*power.args[:-1], sizes[1])) - 1)


class _Limits:
    def __init__(self, pool: Pool, domain: Term) -> None:
        self.pool, self.domain, self.t = pool, domain, pool.search.fresh(REAL)
        self.known: dict[Term, Found | None] = {}

    def of(self, body: Term) -> Found | None:
        if (body := normal(body)) not in self.known:
            self.pool.search.spend(3)
            self.known[body] = None
            self.known[body] = next(filter(None, self._ways(body)), None)
        return self.known[body]

    def _curve(self, body: Term) -> Term:
        return lam(self.t, body, "")

    def _by(self, body: Term, value: Term, lemma: Theorem, *known: Found | None, level: int = 1) -> Found | None:
        """That the body tends to the value, by an axiom about a function with the same normal form."""
        if not all(known) or not (holds := self.pool.apply(lemma, [one[1] for one in known if one], level)):
            return None
        theorem = self.pool.search.solve(tends(self.domain, self._curve(body), value), [holds], linear=True)
        return (normal(value), theorem) if theorem else None

    def _like(self, body: Term, other: Term, level: int = 1) -> Found | None:
        """From a function that is in the end no nearer to its limit, such as an equal one."""
        if not (found := self.of(other)) or normal(other) is body:
            return found
        for start in _far(self._curve(body)):
            lemma = axiom(
                "limit_squeezed", self.domain, self._curve(body), found[0], self._curve(other), found[0], start
            )
            for claim in (eq(body, other), le(op("abs", body - found[0]), op("abs", other - found[0]))):
                if near := self._eventually(claim, start, lemma.conclusion.args[0].args[-1], level):
                    return self._by(body, found[0], lemma, found, (ZERO, near))
                if found[0] is not ZERO:
                    break
        return None

    def _eventually(self, claim: Term, start: Term, wanted: Term, level: int) -> Theorem | None:
        given = assume(self.domain(self.t) & le(start, self.t))
        return self._always(self.pool.prove(claim, [given], level), given, wanted)

    def _always(self, proved: Theorem | None, given: Theorem, wanted: Term) -> Theorem | None:
        instance = op("implies", self.domain(self.t), beta(wanted.args[1], self.t))
        each = proved and self.pool.search.solve(instance, [discharge(proved, given.conclusion)])
        return each and self.pool.search.solve(wanted, [generalise(each, self.t)], linear=True)

    def _ways(self, body: Term) -> Iterator[Found | None]:
        t, curve = self.t, self._curve(body)
        if t not in body.variables:
            yield self._by(body, body, axiom("limit_constant", self.domain, body))
            return
        factors = body.args if body.op == "mul" else (body,)
        if fixed := [part for part in factors if t not in part.variables]:
            yield self._joined(body, "mul", op("mul", *fixed), op("mul", *(f for f in factors if f not in fixed)))
            return
        if body.op != "add":
            yield self._decaying(body)
            yield self._partial_sum(body)
        yield self._in_reciprocal(body)
        if body.op in ("add", "mul"):
            yield self._joined(body, body.op, body.args[0], op(body.op, *body.args[1:]))
        elif body.op == "pow" and t in body.args[1].variables and t in body.args[0].variables:
            yield self._like(body, op("exp", body.args[1] * op("log", body.args[0])), 2)
        elif len(moving := [arg for arg in body.args if t in arg.variables]) == 1 and moving[0].type is REAL:
            yield self._composed(body, moving[0])
        stated = self.pool.search.solve(op("converges", self.domain, curve), self.pool.facts, linear=True)
        yield (op("limit", self.domain, curve), stated) if stated else None

    def _composed(self, body: Term, argument: Term) -> Found | None:
        if not (inner := self.of(argument)):
            return None
        outer = self._curve(body.with_args(tuple(self.t if arg is argument else arg for arg in body.args)))
        lemma = axiom("limit_continuous", self.domain, self._curve(argument), inner[0], outer)
        return self._by(body, beta(outer, inner[0]), lemma, inner)

    def _joined(self, body: Term, joint: str, left: Term, right: Term) -> Found | None:
        if not (first := self.of(left)) or not (second := self.of(right)):
            return None
        lemma = axiom("limit_arithmetic", self.domain, self._curve(left), first[0], self._curve(right), second[0])
        return self._by(body, op(joint, first[0], second[0]), lemma, first, second)

    def _in_reciprocal(self, body: Term) -> Found | None:
        """As a function of u = 1/t that is smooth at 0, or as the difference quotient of one."""
        u = var("#reciprocal")
        size, pieces = factor(normal(substitute(body, {self.t: ONE / u})))
        order = sum(power for piece, power in pieces if piece is u)
        rest = op("mul", size, *(piece**power for piece, power in pieces if piece is not u))
        curve = lam(u, rest * u ** max(order, 0))
        if order < -1 or normal(op("smooth_at", curve, 0)).op == "differentiable":
            return None
        other = normal(beta(curve, ONE / self.t) * (self.t if order < 0 else 1))
        if order < 0:
            lemma = axiom("limit_of_quotients", self.domain, curve, ZERO, ONE)
            start, slope = beta(curve, ZERO), op("derivative", curve, 0)
            quotient = normal(other - self.t * start)
            if normal(le(op("abs", start), 0)) is FALSE:
                return None
            self.known[quotient] = self._by(quotient, slope, lemma)
            return self._like(body, quotient)
        lemma = axiom("limit_continuous", self.domain, self._curve(ONE / self.t), ZERO, curve)
        self.known[other] = self._by(other, beta(curve, ZERO), lemma, self.of(ONE / self.t))
        return self._like(body, other)

    def _decaying(self, body: Term) -> Found | None:
        """A product of powers, logarithms and exponentials, perhaps with a bounded factor."""
        t, exponent, degree, logs, powers = self.t, ZERO, ZERO, 0, []
        for part in (part for part in factors_of(body) if part.op not in _BOUNDED):
            atom, sign = (part.args[0], -1) if part.op == "inv" else (part, 1)
            if atom is t or (atom.op == "pow" and atom.args[0] is t and t not in atom.args[1].variables):
                degree += (ONE if atom is t else atom.args[1]) * sign
            elif atom.op == "pow" and atom.args[0] is op("inv", t) and t not in atom.args[1].variables:
                degree -= atom.args[1] * sign
            elif part in (op("log", t), normal(op("log", ONE / t))):
                logs += 1
            elif atom.op == "exp":
                exponent += atom.args[0] * sign
            elif atom.op == "pow" and t not in atom.args[0].variables:
                exponent += atom.args[1] * op("log", atom.args[0]) * sign
                powers.append(part)
            else:
                return None
        if self.domain is INTEGERS and len(powers) == 1 and powers[0].op == "pow":
            base, shift = powers[0].args[0], normal(powers[0].args[1] - t)
            if t not in shift.variables and body is normal(powers[0] * t**degree):
                return self._by(body, ZERO, axiom("limit_geometric", base, shift, degree))
        if not (sizes := coefficients(exponent, t)):
            return None
        model = normal(op("exp", exponent) * t**degree * op("log", t) ** logs)
        lemma = axiom("limit_decaying", self.domain, *sizes[::-1], degree, num(logs))
        self.known[model] = self._by(model, ZERO, lemma)
        return self._like(body, model, 2)

    def _partial_sum(self, body: Term) -> Found | None:
        """The sum up to t, in closed form."""
        if body.op != "sum" or body.args[0].op != "range" or body.args[0].args[1] is not self.t:
            return None
        first, index = body.args[0].args[0], self.pool.search.fresh(REAL)
        term = normal(beta(body.args[1], index))
        bases = [part.args[0] for part in factors_of(term) if part.op == "pow" and part.args[1] is index]
        series = axiom("exponential_series", op("mul", 1, *bases))
        value = series.conclusion.args[1].args[1]
        if theorem := self.pool.search.solve(tends(self.domain, self._curve(body), value), [series], 0):
            return normal(value), theorem
        if first.op == "num" and 0 < first.value <= _LEFT_OUT and op("factorial", index) in parts_of(term):
            left_out = (substitute(term, {index: num(at)}) for at in range(int(first.value)))
            return self._like(body, op("sum", op("range", 0, self.t), body.args[1]) - op("add", *left_out))
        if self.t in term.variables or not (primitive := _geometric(term, index) or antidifference(term, index)):
            return None
        primitive = lam(index, cancelled(primitive))
        closed = beta(primitive, self.t + 1) - beta(primitive, first)
        if not (found := self.of(closed)):
            return None
        given, binder = assume(self.domain(self.t) & le(first, self.t)), BoundIndex("sum", body.args[0], index)
        near = Pool(self.pool.search, eq(body, closed), [*self.pool.facts, given], (), 2)
        step = eq(term, primitive(index + 1) - primitive(index))
        same = telescoped(near, implies(le(first, self.t), near.goal), binder, term, primitive, step)
        same = self.pool.search.solve(near.goal, [same, given]) if same else near.prove(near.goal)
        lemma = axiom("limit_squeezed", self.domain, self._curve(body), found[0], self._curve(closed), found[0], first)
        always = self._always(same, given, lemma.conclusion.args[0].args[-1])
        return self._by(body, found[0], lemma, found, (ZERO, always)) if always else None
