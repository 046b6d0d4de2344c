"""Eigenvalues and ranks, for the refuter. An eigenvalue is exact if it is rational, and otherwise a ball."""

from functools import reduce

from flint import arb, fmpq_mat

from ...refuter.failures import CannotTell
from ...refuter.matrices import Rows
from ...refuter.model import Model
from ...refuter.numbers import Number, ends, is_rational, larger, tidy
from ...refuter.tangents import at_rest


def _exact(rows: Rows) -> fmpq_mat:
    if not all(is_rational(at_rest(value)) for row in rows for value in row):
        raise CannotTell("the entries of a matrix are not known exactly")
    return fmpq_mat([[at_rest(value) for value in row] for row in rows])


def rank(model: Model, rows: Rows) -> int:
    model.spend(10 + len(rows) ** 2)
    return int(_exact(rows).rank()) if rows and rows[0] else 0


def top_form(model: Model, rows: Rows) -> Number:
    """The largest eigenvalue of the symmetric part."""
    model.spend(30 + 10 * len(rows) ** 2)
    if not rows:
        return 0
    if any(type(value) is arb for row in rows for value in row):
        return _near_its_middle(model, rows)
    whole = _exact(rows)
    roots: list[Number] = []
    for factor, _ in ((whole + whole.transpose()) / 2).charpoly().factor()[1]:
        if factor.degree() == 1:
            roots.append(tidy(-factor[0] / factor[1]))
        else:
            roots += [root.real for root, _ in factor.complex_roots()]
    return reduce(larger, roots)


def _near_its_middle(model: Model, rows: Rows) -> Number:
    """No eigenvalue moves further than the sum of the changes to the entries (Weyl)."""
    if not all(type(value) is arb or is_rational(value) for row in rows for value in row):
        raise CannotTell("the entries of a matrix are not known exactly")
    bounds = [list(map(ends, row)) for row in rows]
    spread = sum(high - low for row in bounds for low, high in row)
    return top_form(model, [[low for low, _ in row] for row in bounds]) + arb(0, 1) * spread
