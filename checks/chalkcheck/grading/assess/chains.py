"""Whether claims state a relation: outright, or as the two ends of a chain. Nothing is proved here."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ...kernel import normal
from ...terms import EQUATIONS, ONE, OPERATORS, REAL, ZERO, Term, Trait, by_key, conjuncts, fun, having, make, op

_SWAPPED = {"ge": "le", "gt": "lt"}
_NEUTRAL = {"add": ZERO, "mul": ONE}
_MOST_STATES = 5_000


class Comparison(NamedTuple):
    left: Term
    kind: str  # eq, le, lt or subset
    right: Term


def link_of(formula: Term) -> Comparison | None:
    if formula.op in _SWAPPED:
        return Comparison(formula.args[1], _SWAPPED[formula.op], formula.args[0])
    if formula.op in (*EQUATIONS, "le", "lt", "subset"):
        return Comparison(formula.args[0], formula.op.removeprefix("mat_"), formula.args[1])
    if formula.op == "forall" and formula.args[0].op == "carrier" and (inner := link_of(formula.args[1].args[0])):
        # A relation between random variables, which holds at every outcome.
        outcome = formula.args[1].type.args[0]
        left, right = (make("lambda", (side,), fun(outcome, side.type), "") for side in (inner.left, inner.right))
        return Comparison(left, inner.kind, right)
    return None


@lru_cache(maxsize=1 << 12)
def spelling(term: Term) -> Term:
    """The term up to what nobody would call a step: the order of summands, an index's letter, + 0, a ≥ b for b ≤ a."""
    if term.op == "named":
        return spelling(term.args[0])
    if term.type is REAL and not term.variables and not term.loose and term.op in ("div", "neg"):
        return normal(term)
    args = tuple(map(spelling, term.args))
    if term.op == "lambda":
        return make("lambda", args, term.type, "")
    if term.op in _SWAPPED:
        return op(_SWAPPED[term.op], *reversed(args))
    if term.op in ("add", "mul", "and", "or"):
        args = tuple(part for arg in args for part in (arg.args if arg.op == term.op else (arg,)))
    if term.op in _NEUTRAL and term.type is REAL:
        args = tuple(arg for arg in args if arg is not _NEUTRAL[term.op]) or args[:1]
        if len(args) == 1:
            return args[0]
    if term.op == "matmul" and "identity" in (args[0].op, args[1].op):
        return args[args[0].op == "identity"]
    if term.op in having(Trait.COMMUTES):
        count = len(args) if OPERATORS[term.op].variadic else 2
        args = (*by_key(args[:count]), *args[count:])
    return term.with_args(args) if args else term


def links_to(goal: Term, own: Sequence[Term], given: Sequence[Term], counted: Collection[Term]) -> int | None:
    """How many `counted` claims, up to 2, lead from one side of the goal to the other; None if no chain of them does.

    A chain may pass through what is `given`, but at least one of its links is the student's `own`.
    """
    target = link_of(goal)
    if target is None:
        return 0 if normal(goal) in map(normal, own) else None
    # The sides of an identity have one normal form, so only their spelling can tell them apart.
    key: Callable[[Term], Term] = spelling if normal(target.left) is normal(target.right) else normal
    onward: dict[Term, list[tuple[Term, str, bool, bool]]] = defaultdict(list)
    for formula, is_own in [*((claim, True) for claim in own), *((fact, False) for fact in given)]:
        for link in _directed(formula):
            if link.kind == "eq" or target.kind != "eq":
                onward[key(link.left)].append((key(link.right), link.kind, is_own, is_own and formula in counted))
    start, end = key(target.left), key(target.right)
    best: int | None = None
    # A path, whether it is strict, whether it is the student's, and its count.
    pending: list[tuple[tuple[Term, ...], bool, bool, int]] = [((start,), False, False, 0)]
    for _ in range(_MOST_STATES):
        if not pending or best == 2:
            break
        path, strict, owned, count = pending.pop()
        for side, kind, is_own, counts in onward[path[-1]]:
            state = (strict or kind == "lt", owned or is_own, min(count + counts, 2))
            if side is end:
                if state[1] and (state[0] or target.kind != "lt"):
                    # A link that only rewrites a side leads nowhere new here, but it is a part of the chain.
                    rewritten = any(to is at and counts for at in (*path, end) for to, _, _, counts in onward[at])
                    best = max(best or 0, min(state[2] + (rewritten and state[2] > 0), 2))
            elif side not in path:
                pending.append(((*path, side), *state))
    return best


def _directed(formula: Term) -> Iterator[Comparison]:
    for link in filter(None, map(link_of, conjuncts(formula))):
        yield link
        if link.kind == "eq":
            yield Comparison(link.right, "eq", link.left)
