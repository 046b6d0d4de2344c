"""Stretches of the real line, as the stated ranges of defined functions."""

from operator import ge, gt, le, lt, ne

from ....terms import REALS, Term, beta, conjuncts, op

_COMPARISONS = {"lt": lt, "le": le, "gt": gt, "ge": ge, "ne": ne}


def is_interval(places: Term) -> bool:
    return places.op.startswith("interval") or (places.op == "filter" and places.args[0] is REALS)


def lies_outside(point: Term, places: Term | None) -> bool:
    """Whether the point is a numeral that a numeral among the bounds shuts out."""
    if point.op != "num" or places is None or not is_interval(places):
        return False
    if places.op == "filter":
        bounds = list(conjuncts(beta(places.args[1], point)))
    else:
        low, high = ("le" if end == "c" else "lt" for end in places.op[-2:])
        bounds = [op(low, places.args[0], point), op(high, point, places.args[1])]
    return any(
        not _COMPARISONS[bound.op](*(side.value for side in bound.args))
        for bound in bounds
        if bound.op in _COMPARISONS and all(side.op == "num" for side in bound.args)
    )
