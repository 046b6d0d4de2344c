"""Arithmetic on sizes and on the ends of ranges."""

from fractions import Fraction

from ....terms import Term, num, op

_Polynomial = dict[tuple[int, ...], Fraction]


def equal(first: Term, second: Term) -> bool:
    return first is second or (first.size + second.size < 40 and _polynomial(first) == _polynomial(second))


def difference(first: Term, second: Term) -> Fraction | None:
    """By how much the first is larger, if that is a constant."""
    gap = _polynomial(op("sub", first, second)) if first.size + second.size < 40 else None
    return gap.get((), Fraction()) if gap is not None and not any(gap) else None


def shifted(end: Term, by: int) -> Term:
    if (
        end.op in ("add", "sub")
        and len(end.args) == 2
        and end.args[1].op == "num"
        and by
        and end.args[1].value.denominator == 1
    ):
        return shifted(end.args[0], by + int(end.args[1].value) * (1 if end.op == "add" else -1))
    if end.op == "num":
        return num(end.value + by)
    return op("add" if by > 0 else "sub", end, abs(by)) if by else end


def _polynomial(term: Term) -> _Polynomial:
    if term.op == "named":
        return _polynomial(term.args[0])
    if term.op == "num":
        return {(): term.value} if term.value else {}
    if term.op not in ("add", "sub", "mul"):
        return {(id(term),): Fraction(1)}
    total, *others = map(_polynomial, term.args)
    for other in others:
        if term.op == "mul":
            parts = [(tuple(sorted(a + b)), x * y) for a, x in total.items() for b, y in other.items()]
        else:
            parts = [*total.items(), *((b, -y if term.op == "sub" else y) for b, y in other.items())]
        total = {
            monomial: sum((x for other_monomial, x in parts if other_monomial == monomial), Fraction())
            for monomial, _ in parts
        }
    return {monomial: x for monomial, x in total.items() if x}
