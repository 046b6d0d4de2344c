"""What a text takes a projection to do: seen from `\\Pi_C(z)`, no point of `C` makes an acute angle with `z`."""

from collections.abc import Iterator, Sequence

from ...terms import MATRIX, Term, op, subterms
from ..formula.elaborate.customary import PROJECTION


def bounds_by_projections(claim: Term, facts: Sequence[Term]) -> Iterator[Term]:
    """For each point of the claim that a fact puts in a set, and each projection onto that set."""
    members = (fact.args for fact in facts if fact.op == "member" and fact.args[0].op == "table")
    for point, onto in (pair for pair in members if pair[0].variables & claim.variables):
        for call in (part for part in subterms(claim) if not part.loose and _is_onto(part, onto)):
            yield _obtuse_angle(call, call, point)
        yield from filter(None, (_for_each_round(fact, point, onto) for fact in facts))


def _is_onto(call: Term, onto: Term) -> bool:
    if call.op != "apply" or call.type is not MATRIX or call.args[0].op != "apply" or call.args[1].op != "table":
        return False
    function, subscript = call.args[0].args
    return subscript is onto and function.name.partition("#")[0] == PROJECTION.rstrip("_")


def _for_each_round(rule: Term, point: Term, onto: Term) -> Term | None:
    """Of an update such as `x_{t+1} = \\Pi_C(x_t - g_t)`."""
    if rule.op in ("forall", "lambda"):
        inner = _for_each_round(rule.args[-1], point, onto)
        return inner and rule.with_args((*rule.args[:-1], inner))
    is_update = rule.op == "mat_eq" and _is_onto(rule.args[1], onto)
    return _obtuse_angle(rule.args[0], rule.args[1], point) if is_update else None


def _obtuse_angle(image: Term, call: Term, point: Term) -> Term:
    vector, *size = point.args
    moved, towards = op("mat_sub", call.args[1].args[0], image), op("mat_sub", vector, image)
    return op("le", op("inner", moved, towards, *size), 0)
