"""The antiderivative of a polynomial times the exponential of another, which is again such a product or else none."""

from collections import defaultdict

from ....kernel import normal, polynomial
from ....terms import ZERO, Term, op
from ...sums.methods.networks import cancelled

Coefficients = dict[int, Term]  # by degree


def _coefficients(term: Term, variable: Term) -> Coefficients | None:
    found: Coefficients = {}
    for monomial, size in polynomial(term).items():
        fixed = [atom for atom in monomial if atom is not variable]
        if any(variable in atom.variables for atom in fixed):
            return None
        degree = len(monomial) - len(fixed)
        found[degree] = found.get(degree, ZERO) + op("mul", size, *fixed)
    return found


def by_exponents(body: Term, variable: Term) -> list[tuple[Term, Coefficients, Coefficients]] | None:
    """Each exponent, with its coefficients and those of the factor beside it. None if the body has another form."""
    beside: dict[Term, Term] = defaultdict(lambda: ZERO)
    for monomial, size in polynomial(body).items():
        powers = [atom for atom in monomial if atom.op == "exp" and variable in atom.variables]
        exponent = normal(op("add", 0, *(power.args[0] for power in powers)))
        beside[exponent] += op("mul", size, *(atom for atom in monomial if atom not in powers))
    found = []
    for exponent, factor in beside.items():
        inner, outer = _coefficients(exponent, variable), _coefficients(factor, variable)
        if inner is None or outer is None:
            return None
        found.append((exponent, inner, outer))
    return found


def primitive(exponent: Term, inner: Coefficients, outer: Coefficients, variable: Term) -> Term | None:
    """R·exp(Q) has the slope (R' + R·Q')·exp(Q). The coefficients of R are found from the highest down."""
    top, result, rest = max(inner, default=0), ZERO, defaultdict(lambda: ZERO, outer)
    if not top:
        return op("exp", exponent) * op("add", 0, *(size * variable ** (k + 1) / (k + 1) for k, size in outer.items()))
    for degree in range(max(outer, default=0) - top + 1, -1, -1):
        size = cancelled(rest[degree + top - 1] / (inner[top] * top))
        result += size * variable**degree
        rest[degree - 1] -= size * degree
        for k, coefficient in inner.items():
            rest[degree + k - 1] -= size * coefficient * k
    is_exact = all(cancelled(rest[degree]) is ZERO for degree in range(top - 1))
    return result * op("exp", exponent) if is_exact else None
