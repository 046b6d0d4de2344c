"""Small edits to a claim. Each gives the variants of one part."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product

from ...reader.statements import Symbol
from ...terms import MATRIX, ONE, REAL, Term, Trait, having, make, num, op, subterms
from ..relations import RELATIONS

Edit = Callable[[Term], Iterable[Term]]

_TURNED = {
    "le": ("ge",),
    "ge": ("le",),
    "lt": ("le", "gt"),
    "gt": ("ge", "lt"),
    "eq": ("le", "ge"),
}
_MISTAKEN_FOR = {"add": "mul", "mul": "add", "sum": "prod", "prod": "sum", "max": "min", "min": "max"}
_COPIED = 4  # the size above which a part on both sides is taken for a copy
_OPPOSITE = {"add": "sub", "sub": "add", "mat_add": "mat_sub", "mat_sub": "mat_add"}


def at_relation(claim: Term, edit: Edit) -> Iterator[Term]:
    """The claim with its relation edited, below any "if" and "for all"."""
    if claim.op in ("implies", "forall", "lambda"):
        for edited in at_relation(claim.args[-1], edit):
            yield claim.with_args((*claim.args[:-1], edited))
    elif claim.op in RELATIONS:
        yield from edit(claim)


def turn(relation: Term) -> list[Term]:
    if relation.op == "subset":
        return [relation.with_args(relation.args[::-1])]
    numeric = relation.args[0].type is REAL
    return [make(name, relation.args) for name in _TURNED.get(relation.op, ()) if numeric]


def in_sides(relation: Term, *edits: Edit) -> Iterator[Term]:
    """The relation with one part edited: on the right, where a step's new work is, before the left."""
    if _is_crossed(relation):
        yield from _in_both_copies(relation, edits)
        return
    for side, edit in product((1, 0), edits):
        shared = {part for part in subterms(relation.args[1 - side]) if part.size > _COPIED}
        for edited in _anywhere(relation.args[side], edit, shared):
            yield _with_arg(relation, side, edited)


def _is_crossed(relation: Term) -> bool:
    """Whether it is `f(x) g(x') = f(x') g(x)`, which says that `f` is proportional to `g`."""
    left, right = relation.args[:2]
    has_copy = any(one.name.partition("#")[0].endswith("'") for one in left.variables & right.variables)
    sizes = [[factor.size for factor in side.args] for side in (left, right)]
    return (
        relation.op == "eq"
        and left.op == right.op == "mul"
        and len(sizes[0]) == 2
        and sizes[0] == sizes[1]
        and has_copy
    )


def _in_both_copies(relation: Term, edits: Sequence[Edit]) -> Iterator[Term]:
    left, right = relation.args
    for factor, edit in product((1, 0), edits):
        for pair in zip(*(_anywhere(side.args[factor], edit, ()) for side in (left, right)), strict=False):
            yield op("eq", _with_arg(left, factor, pair[0]), _with_arg(right, factor, pair[1]))


def _anywhere(term: Term, edit: Edit, shared: Container[Term], *, is_factor: bool = False) -> Iterator[Term]:
    """The smallest parts first, as their edits are the smallest. What both sides share was only copied."""
    sized = term.op in having(Trait.SIZED)
    is_subscripted = term.op == "apply" and ("#s" in term.args[0].name or not term.args[1].args)
    is_closed = is_subscripted or term in shared or term.op in ("named", "range", "entry")
    for position, arg in enumerate(() if is_closed else term.args):
        if not (sized and arg.type is REAL) and not (term.op == "apply" and not position):
            for edited in _anywhere(arg, edit, shared, is_factor=term.op in having(Trait.HOMOGENEOUS)):
                yield _with_arg(term, position, edited)
    # A sign or a factor is the same edit at every factor of a product.
    if not (is_factor and term.op != "num" and getattr(edit, "func", edit) in (negate, rescale)):
        yield from edit(term)


def _with_arg(term: Term, position: int, arg: Term) -> Term:
    """A factor or an exponent that has become 1 is left out."""
    before, after = term.args[:position], term.args[position + 1 :]
    if arg is ONE and (term.op == "mul" or (term.op in ("pow", "div") and before)):
        return make("mul", before + after) if len(term.args) > 2 else (before + after)[0]
    return term.with_args((*before, arg, *after))


def change_sign(term: Term) -> Iterator[Term]:
    if term.op in having(Trait.NEGATES):
        yield term.args[0]
    elif term.op in _OPPOSITE:
        for position in range(1, len(term.args)):
            before, after = term.args[:position], term.args[position + 1 :]
            left = make(term.op, before) if position > 1 else before[0]
            changed = make(_OPPOSITE[term.op], (left, term.args[position]))
            yield make(term.op, (changed, *after)) if after else changed


def negate(term: Term) -> Iterator[Term]:
    if term.op == "num" and term.value:
        yield num(-term.value)
    elif term.type is REAL and term.op not in ("neg", "num"):
        yield op("neg", term)
    elif term.type is MATRIX and term.op not in ("mat_neg", "lambda"):
        yield op("mat_neg", term)


def negate_exponent(term: Term) -> Iterator[Term]:
    if term.op in ("exp", "pow"):
        yield from (_with_arg(term, len(term.args) - 1, negated) for negated in negate(term.args[-1]))


def reverse(term: Term, all_square: bool) -> Iterator[Term]:
    """A product is reversed only where all matrices are square, so that the shapes still fit."""
    if term.op == "div" or (term.op == "matmul" and all_square):
        yield term.with_args((term.args[1], term.args[0], *term.args[2:]))


def renumber(term: Term) -> Iterator[Term]:
    if term.op == "num":
        value = term.value
        yield from (num(other) for other in (2 * value, value / 2, value + 1, value - 1) if other and other != value)


def repower(term: Term) -> Iterator[Term]:
    """A square that was lost, or a power or a root too many."""
    if term.op == "pow" and term.args[1].name.partition("#")[0] == "T":  # it may be the transpose of a number
        return
    if term.op in ("pow", "sqrt"):
        yield term.args[0]
        if term.op == "pow" and term.args[1].op != "num":
            yield term.args[0] ** 2
    elif term.type is REAL and term.op not in ("num", "neg"):
        yield term**2


def reindex(term: Term) -> Iterator[Term]:
    """Off by one, in a subscript or a limit."""
    if term.op == "range" or (term.op == "apply" and term.args[1].type is REAL and "#s" in term.args[0].name):
        for position in (0, 1) if term.op == "range" else (1,):
            yield from (_with_arg(term, position, index) for index in _neighbours(term.args[position]))
    elif term.args and term.args[0].op == "range":
        yield from (_with_arg(term, 0, limits) for limits in reindex(term.args[0]))


def _neighbours(index: Term) -> list[Term]:
    if index.op == "num":
        return [num(index.value + 1), num(index.value - 1)]
    return [index.args[0]] if index.op in ("add", "sub") and index.args[1:] == (ONE,) else [index + 1, index - 1]


def invert(term: Term, symbols: Mapping[Term, Symbol]) -> Iterator[Term]:
    if term.op == "inverse":
        yield term.args[0]
    elif term.op == "div" and term.args[0] is ONE:
        yield term.args[1]
    elif term.type is REAL and term.op in ("var", "apply", "add"):
        yield op("div", ONE, term)
    elif term.op == "matmul" and term.args[0] is op("transpose", term.args[1]) and term.args[1] in symbols:
        domain = symbols[term.args[1]].domain
        yield from [op("inverse", term, domain.args[1])] if domain.op == "matrices" else []


def reoperate(term: Term) -> Iterator[Term]:
    if term.op in _MISTAKEN_FOR and ONE not in term.args:
        yield make(_MISTAKEN_FOR[term.op], term.args)


def rescale(term: Term, factors: Sequence[Term]) -> Iterator[Term]:
    if term.op == "scale":
        yield term.args[1]
        yield from (_with_arg(term, 0, scaled) for scaled in rescale(term.args[0], factors))
    elif term.type is REAL and term.op != "num":
        for factor in (one for one in factors if one is not term):
            yield from (op("mul", factor, *(term.args if term.op == "mul" else (term,))), op("div", term, factor))
    elif term.type is MATRIX and term.op != "lambda":
        yield from (op("scale", factor, term) for factor in (*factors, num(Fraction(1, 2))))


def transpose(term: Term) -> Iterator[Term]:
    if term.op == "transpose":
        yield term.args[0]
    elif term.op == "var" and term.type is MATRIX:
        yield op("transpose", term)


def shift(term: Term, whole: Container[Term]) -> Iterator[Term]:
    """Off by one, in a count."""
    if term.op in ("add", "sub") and term.args[1:] == (ONE,):
        yield term.args[0]
    elif term in whole:
        yield from (term + 1, term - 1)


def complement(term: Term) -> Iterator[Term]:
    """A weight or a chance in place of what it leaves."""
    if term.op == "sub" and term.args[0] is ONE:
        yield term.args[1]
    elif term.type is REAL and (term.op == "var" or (term.op == "apply" and "#s" in term.args[0].name)):
        yield op("sub", ONE, term)


def exchange(term: Term, old: Sequence[Term], new: Sequence[Term]) -> Iterator[Term]:
    yield from (other for other in new if other is not term and other.type is term.type and term in old)


def extend(term: Term, sides: Sequence[Term], terms: Sequence[Term]) -> Iterator[Term]:
    """A side with a symbol that only the other side has."""
    if term in sides and term.type is REAL:
        yield from (op(sign, term, lost) for lost in terms if lost not in term.variables for sign in ("add", "sub"))
