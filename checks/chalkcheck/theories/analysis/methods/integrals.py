"""Integrals: worked out piece by piece, or gathered into one and compared point by point."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import permutations

from ....kernel import AXIOMS, Theorem, assume, axiom, discharge, generalise, normal, polynomial
from ....kernel.theories.analysis import above, below, has_integral
from ....prover.matching import solve_for
from ....prover.pool import Pool, parts_of
from ....prover.quantifiers import at_member
from ....terms import ONE, REAL, REALS, TRUE, ZERO, Term, beta, eq, lam, le, num, op, substitute, unnamed, var
from ...sums.methods.networks import Network, cancelled, factors_of, linear_in, networks, points, rewrite_proving
from .limits import Found, coefficients, limit_of
from .proposals import antiderivative

Ends = tuple[Term | None, Term | None]  # None is an infinite end
Share = tuple[Term, Term, Term]  # a coefficient, a domain and an integrand
HIGHEST_MOMENT = 8
_POINT = var("#point")


def values(pool: Pool) -> None:
    for term in pool.each("integral", "integrable"):
        if pool.first("integral", *term.args) and (found := integral_of(pool, *term.args)):
            pool.add(found[1])


def integral_of(pool: Pool, domain: Term, function: Term) -> Found | None:
    integrals = _Integrals(pool)
    return integrals.of(domain, beta(function, integrals.t))


def under_totals(pool: Pool) -> None:
    """An integral that moves with the index of a sum, or with the outcome."""
    for atom, network in list(networks(pool)):
        for place, inner in enumerate(network.factors):
            if inner.op == "integral" and pool.first("inner integral", atom, inner):
                members = [assume(points(binder)(binder.index)) for binder in network.binders]
                if found := integral_of(Pool(pool.search, TRUE, [*pool.facts, *members], (), 1), *inner.args):
                    rest = Network(network.binders, network.factors[:place] + network.factors[place + 1 :])
                    rewrite_proving(pool, rest, inner, found[0], partial(_given, theorem=found[1]))


def densities(pool: Pool) -> None:
    """A mean under a named law is an integral."""
    for mean in pool.new("density", "expect"):
        law, function = mean.args
        if f"{law.op}_density" in AXIOMS:
            lemma = axiom(f"{law.op}_density", function, *law.args)
            if found := integral_of(pool, *lemma.conclusion.args[1].args[1].args):
                pool.add(pool.search.solve(eq(mean, found[0]), [pool.apply(lemma, [found[1]]), found[1]], linear=True))


def _given(_: Pool, theorem: Theorem) -> Theorem:
    return theorem


def comparisons(pool: Pool) -> None:
    for small, large in permutations(pool.each("integral")[:4], 2):
        if pool.first("monotone", small, large):
            lemma = axiom("integral_monotone", *small.args, *large.args)
            pool.conjecture(le(small, large), partial(pool.apply, lemma), quiet=True)
    for wanted in pool.each("integrable"):
        for other in pool.each("integral")[:4]:
            if other.args != wanted.args and pool.first("dominated", wanted, other):
                lemma = axiom("integral_dominated", *wanted.args, *other.args)
                pool.conjecture(wanted, partial(pool.apply, lemma), quiet=True)


def combined(pool: Pool) -> Theorem | None:
    """The goal, if it compares a linear combination of integrals with 0, and that of the integrands has its sign."""
    goal = normal(pool.goal)
    if goal.op not in ("le", "eq") or goal.args[0].type is not REAL or not pool.each("integral"):
        return None
    integrals, shares, rest = _Integrals(pool), [], ZERO
    for monomial, size in polynomial(goal.args[0]).items():
        own = next((atom for atom in monomial if atom.op == "integral"), None)
        weight = op(
            "mul", size, *(atom for place, atom in enumerate(monomial) if atom is not own or own in monomial[:place])
        )
        if own:
            shares.append((weight, own.args[0], beta(own.args[1], integrals.t)))
        else:
            rest += weight
    shares = [share for share in shares if not pool.holds(eq(share[0], 0))]
    densities = [part for fact in pool.facts for part in _with_integral_one(normal(fact.conclusion))]
    for density in [None] if normal(rest) is ZERO else densities[-2:]:
        extra = [(rest, density.args[0], beta(density.args[1], integrals.t))] if density else []
        if shares and (theorem := integrals.signed([*shares, *extra], zero=goal.op == "eq")):
            return pool.search.solve(pool.goal, [theorem, *pool.facts])
    return None


def _with_integral_one(fact: Term) -> list[Term]:
    return [part for part in parts_of(fact) if part.op == "integral" and fact is normal(eq(part, 1))]


def _ends(domain: Term) -> Ends | None:
    domain = unnamed(domain)
    if domain.op.startswith("interval"):
        return domain.args[0], domain.args[1]
    if domain.op == "filter" and domain.args[0] is REALS:
        test = normal(domain(_POINT))
        compared = test.args[0] if test.op == "not" else test
        if compared.op == "le" and (end := solve_for(compared.args[0], _POINT, ZERO)):
            is_rising = polynomial(compared.args[0]).get((_POINT,), 0) > 0
            return (end, None) if is_rising == (test.op == "not") else (None, end)
    return (None, None) if domain is REALS else None


def _interval(low: Term | None, high: Term | None) -> Term:
    if low and high:
        return op("interval_oo", low, high)
    return above(low) if low else below(high) if high else REALS


class _Integrals:
    def __init__(self, pool: Pool) -> None:
        self.pool, self.t = pool, pool.search.fresh(REAL)
        self.known: dict[tuple[Term, Term], Found | None] = {}

    def of(self, domain: Term, body: Term) -> Found | None:
        if (key := (normal(domain), normal(body))) not in self.known:
            self.pool.search.spend(3)
            self.known[key] = None
            self.known[key] = next(filter(None, self._ways(*key)), None)
        return self.known[key]

    def _curve(self, body: Term) -> Term:
        return lam(self.t, body, "")

    def _by(
        self, domain: Term, body: Term, value: Term, lemma: Theorem, known: Sequence[Found | None] = ()
    ) -> Found | None:
        given = [one[1] for one in known if one]
        if not all(known) or not (holds := self.pool.apply(lemma, given)):
            return None
        theorem = self.pool.search.solve(has_integral(domain, self._curve(body), value), [holds, *given])
        return (normal(value), theorem) if theorem else None

    def _from(self, domain: Term, body: Term, shares: Sequence[Share], exception: Term = ZERO) -> Found | None:
        """As a combination of at most two integrals, whose integrands add up to this one but at one point."""
        known, terms, value = [], [], ZERO
        for size, part, integrand in shares:
            if not (found := self.of(part, integrand)):
                return None
            known.append(found)
            terms += [size, part, self._curve(integrand)]
            value += size * found[0]
        terms += [ZERO, REALS, self._curve(ZERO)] * (2 - len(shares))
        return self._by(
            domain, body, value, axiom("integral_linear", domain, self._curve(body), *terms, exception), known
        )

    def signed(self, shares: Sequence[Share], *, zero: bool) -> Theorem | None:
        """That the combination is 0, or at most 0."""
        body, ends = ZERO, [end for _, domain, _ in shares for end in _ends(domain) or () if end]
        found = self.of(REALS, ZERO)
        for size, domain, integrand in shares:
            larger = normal(body + size * op("ind", domain(self.t)) * integrand)
            found = found and self._from(REALS, larger, [(ONE, REALS, body), (size, domain, integrand)])
            self.known[REALS, larger], body = found, larger
        if not found or not (nothing := self.of(REALS, ZERO)):
            return None
        if zero:
            sign = self._from(REALS, body, [], max(ends, key=ends.count, default=ZERO))
        else:
            lemma = axiom("integral_monotone", REALS, self._curve(body), REALS, self._curve(ZERO))
            below_zero = self.pool.apply(lemma, [found[1], nothing[1]], self.pool.level)
            sign = (ZERO, below_zero) if below_zero else None
        total = op("add", *(size * op("integral", domain, self._curve(f)) for size, domain, f in shares))
        known = [theorem for _, theorem in filter(None, [*self.known.values(), sign])]
        return sign and self.pool.search.solve((eq if zero else le)(total, 0), [found[1], *known])

    def _ways(self, domain: Term, body: Term) -> Iterator[Found | None]:
        t, ends, pool = self.t, _ends(domain), self.pool
        low, high = ends or (None, None)
        if body is ZERO or (low and high and pool.holds(le(high, low)) and domain.op == "interval_oo"):
            yield self._from(domain, body, [])
        if ends and domain is not normal(_interval(*ends)):  # an end is closed
            inner = op("interval_co", low, high) if low and high and domain.op == "interval_cc" else _interval(*ends)
            exception = high if high and (not low or domain.op in ("interval_cc", "interval_oc")) else low
            yield self._from(domain, body, [(ONE, inner, body)], exception or ZERO)
        elif ends and (kink := next((p for p in parts_of(body) if p.op in ("ind", "abs") and t in p.variables), None)):
            yield self._cut(ends, body, kink)
        elif ends and low and high and (primitive := antiderivative(body, t)):
            lemma = axiom("fundamental_theorem", self._curve(primitive), self._curve(body), low, high)
            change, ordered = (
                substitute(primitive, {t: high}) - substitute(primitive, {t: low}),
                pool.prove(le(low, high)),
            )
            value = change if ordered else op("ite", le(low, high), change, 0)
            yield self._by(domain, body, value, lemma, [(ZERO, ordered)] if ordered else [])
        yield self._swapped(domain, body)
        fixed = [part for part in (body.args if body.op == "mul" else ()) if t not in part.variables]
        if body.op == "add":
            first, *others = body.args
            yield self._from(domain, body, [(ONE, domain, first), (ONE, domain, op("add", *others))])
        elif fixed:
            moving = op("mul", 1, *(part for part in body.args if t in part.variables))
            yield self._from(domain, body, [(op("mul", *fixed), domain, moving)])
        elif ends and domain is normal(_interval(*ends)):
            yield self._gaussian(ends, body)
            yield self._improper(ends, body)
        if ends and not (low and high) and body.op == "add":
            yield self._improper(ends, body)
        stated = pool.search.solve(op("integrable", domain, self._curve(body)), pool.facts, linear=True)
        yield (op("integral", domain, self._curve(body)), stated) if stated else None

    def _cut(self, ends: Ends, body: Term, kink: Term) -> Found | None:
        """Where an indicator or an absolute value changes, if the facts say on which side of the ends that is."""
        test = kink.args[0]
        gap = test if kink.op == "abs" else test.args[0] if test.op == "le" else ZERO
        if not (found := linear_in(gap, self.t)) or found[1] is not self.t or self.t in found[2].variables:
            return None
        (low, high), slope, point = ends, found[0], cancelled(-found[2] / found[0])
        sides = (gap, -gap) if kink.op == "abs" else (ZERO, ONE)
        after, before = sides if self.pool.positive(slope) else sides[::-1]
        left, right = (substitute(body, {kink: value}) for value in (before, after))
        if low and self.pool.holds(le(point, low)):
            shares = [(ONE, _interval(*ends), right)]
        elif high and self.pool.holds(le(high, point)):
            shares = [(ONE, _interval(*ends), left)]
        else:
            shares = [(ONE, _interval(low, point), left), (ONE, _interval(point, high), right)]
        return self._from(_interval(*ends), body, shares, point)

    def _improper(self, ends: Ends, body: Term) -> Found | None:
        (low, high), t, domain = ends, self.t, _interval(*ends)
        if any(part.op == "apply" and part.type is REAL and t in part.variables for part in parts_of(body)):
            return None  # an unknown function has no antiderivative to take the limits of
        if not low and not high:
            return self._from(domain, body, [(ONE, below(ZERO), body), (ONE, above(ZERO), body)])
        if not low:
            return self._mirrored(domain, body, above(-(high or ZERO)), substitute(body, {t: -t}), ZERO)
        if not (primitive := antiderivative(body, t)):
            return None
        paths = (low + ONE / t, high - ONE / t if high else t)
        first, last = (limit_of(self.pool, REALS, self._curve(substitute(primitive, {t: path}))) for path in paths)
        if not first or not last:
            return None
        name, curves = "improper_between" if high else "improper_above", map(self._curve, (primitive, body))
        lemma = axiom(name, *curves, low, high or low + 1, first[0], last[0])
        signs = lemma.conclusion.args[0].args[2].args
        sign = next(filter(None, (self.pool.prove(claim) for claim in signs)), None)
        return self._by(domain, body, last[0] - first[0], lemma, [first, last, (ZERO, sign)]) if sign else None

    def _mirrored(self, domain: Term, body: Term, other: Term, integrand: Term, centre: Term) -> Found | None:
        lemma = axiom(
            "integral_substitution", domain, self._curve(body), other, self._curve(integrand), -ONE, centre * 2
        )
        found = self.of(other, integrand)
        return found and self._by(domain, body, found[0], lemma, [found])

    def _gaussian(self, ends: Ends, body: Term) -> Found | None:
        """A power of t times the exponential of a falling parabola: over all numbers, or from its top on."""
        t, factors = self.t, factors_of(body)
        exponent = normal(op("add", 0, *(part.args[0] for part in factors if part.op == "exp")))
        sizes, degree = coefficients(exponent, t), factors.count(t)
        if (
            not sizes
            or sizes[2] is ZERO
            or degree > HIGHEST_MOMENT
            or any(f is not t and f.op != "exp" for f in factors)
        ):
            return None
        (z, y, x), bell = (sizes[0], sizes[1], -sizes[2]), op("exp", exponent)
        if body is not normal(t**degree * bell):
            return self._from(_interval(*ends), body, [(ONE, _interval(*ends), t**degree * bell)])
        if ends != (None, None):
            return None if degree or ends[1] or not ends[0] else self._half_bell(ends[0], body)
        if not degree:
            lemma = axiom("gaussian_integral", x, y, z)
            return self._by(REALS, body, lemma.conclusion.args[1].args[1].args[1], lemma)
        lower = [self.of(REALS, t**k * bell) for k in (degree - 1, max(degree - 2, 0))]
        if not lower[0] or not lower[1]:
            return None
        value = (y * lower[0][0] + lower[1][0] * (degree - 1)) / (x * 2)
        return self._by(REALS, body, value, axiom("gaussian_moments", x, y, z, num(degree - 1)), lower)

    def _half_bell(self, top: Term, body: Term) -> Found | None:
        curve, whole = self._curve(body), self.of(REALS, body)
        exists = whole and self.pool.apply(axiom("integral_dominated", above(top), curve, REALS, curve), [whole[1]])
        if not whole or not exists:
            return None
        self.known[normal(above(top)), body] = op("integral", above(top), curve), exists
        self.known[normal(below(top)), body] = self._mirrored(below(top), body, above(top), body, top)
        halves = self._from(REALS, body, [(ONE, below(top), body), (ONE, above(top), body)], top)
        claim = has_integral(above(top), curve, whole[0] / 2)
        theorem = halves and self.pool.search.solve(claim, [halves[1], whole[1], exists])
        return (normal(whole[0] / 2), theorem) if theorem else None

    def _swapped(self, domain: Term, mean: Term) -> Found | None:
        """The integral of a mean is the mean of the integrals, if nothing is negative."""
        means = [part for part in parts_of(mean) if part.op == "expect" and self.t in part.variables]
        if len({part.args[0] for part in means}) != 1:
            return None
        search, law = self.pool.search, means[0].args[0]
        member = assume(op("carrier", law)(outcome := search.fresh(law.type.args[0])))
        near = Pool(search, TRUE, [*self.pool.facts, member, *at_member(search, self.pool.facts, member)], (), 1)
        section = self._curve(substitute(mean, {part: beta(part.args[1], outcome) for part in means}))
        if self.t in law.variables or not (found := integral_of(near, domain, section)):
            return None
        value = op("expect", law, lam(outcome, found[0]))
        lemma = axiom("tonelli", law, domain, lam(outcome, section), value.args[1], value)
        each = near.prove(beta(lemma.conclusion.args[0].args[0].args[1], outcome), [found[1]])
        always = each and generalise(discharge(each, member.conclusion), outcome)
        return self._by(domain, mean, value, lemma, [(ZERO, always)]) if always else None
