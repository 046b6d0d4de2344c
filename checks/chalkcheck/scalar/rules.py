"""Earlier equations, used by putting one side for the other."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from .expressions import BINDERS, INDICES, SLOT, ZERO, Expr, written
from .lines import Line, chains, equal_sides

_MOST_RULES = 4  # at once
_RIVALS = 3  # meanings that are tried for one part


@dataclass(frozen=True, eq=False)
class Substitution:
    pattern: Expr
    meaning: Expr
    chain: int = -1  # that it comes from

    @cached_property
    def letters(self) -> tuple[Expr, ...]:
        """For each argument of the pattern, the letter that stands for any value there, or else 0."""
        if self.pattern.op != "atom":
            return ()
        used, indices = {part.name for part in self.meaning.parts}, self.pattern.hidden
        free = [arg.bare.op == "atom" for arg in self.pattern.shown] + [one.name in INDICES for one in indices]
        pairs = zip(self.pattern.args, free, strict=True)
        return tuple(arg.bare if is_free and arg.bare.name in used else ZERO for arg, is_free in pairs)

    @cached_property
    def head(self) -> str:
        return _head(self.pattern)

    def letters_for(self, part: Expr, *, is_differentiated: bool = False) -> tuple[Expr, ...] | None:
        """None if the rule is not about this part. Under a derivative, `L` and `L(w)` are the same thing."""
        pattern, letters = self.pattern, self.letters
        if _head(part) != self.head or len(part.hidden) != len(pattern.hidden):
            return None
        if pattern.op == "atom" and len(part.shown) != len(pattern.shown):
            is_plain = is_differentiated and all(arg.bare.op == "atom" and arg.name != SLOT for arg in part.shown)
            return () if is_plain and [one.key for one in part.hidden] == [one.key for one in pattern.hidden] else None
        places = zip(letters, pattern.args, part.args, strict=False)
        return letters if all(letter is not ZERO or own.key == arg.key for letter, own, arg in places) else None

    def apply(self, expr: Expr, *, is_differentiated: bool = False) -> Expr:
        if self.head not in _heads(expr):
            return expr
        if expr.op == "let":
            written_there, meaning, *letters = expr.args
            if expr.is_slope and (found := self.letters_for(written_there)) is not None:
                return written("let", "§", written_there, self.meaning, *found)
            inner = written_there.with_args([self.apply(arg) for arg in written_there.args])
            return expr.with_args([inner if letters else written_there, self.apply(meaning), *letters])
        if (found := self.letters_for(expr, is_differentiated=is_differentiated)) is not None:
            inner = expr.with_args([*map(self.apply, expr.shown), *expr.hidden]) if found else expr
            return written("let", "§", inner, self.meaning, *found)
        inside = expr.op == "derivative" or (is_differentiated and expr.op == "same")
        fixed = expr.op in ("opaque", "sum", "prod")  # what they do not show is no operand
        shown = [self.apply(arg, is_differentiated=inside) for arg in expr.shown]
        return expr.with_args([*shown, *(expr.hidden if fixed else map(self.apply, expr.hidden))])


def _head(expr: Expr) -> str:
    return expr.name if expr.op == "atom" else "" if expr.op in ("same", "let") else expr.key


@lru_cache(maxsize=1 << 9)
def _heads(expr: Expr) -> frozenset[str]:
    return frozenset(map(_head, expr.parts))


def rule(pattern: Expr, meaning: Expr, chain: int = -1) -> Substitution | None:
    """None if it would go round in a circle, or has nothing to replace."""
    found = Substitution(pattern.bare, meaning, chain)
    is_circular = any(found.letters_for(part) is not None for part in meaning.parts)
    return found if pattern.unknowns and not is_circular else None


@lru_cache(maxsize=1 << 10)
def _rules_of(*chain: Line) -> list[Substitution]:
    """A symbol is spelt out, and never put for what it stands for. The end of a chain is the likeliest to be used."""
    first, *others = equal_sides(list(chain))
    others = others[::-1][:2] + others[:1] * (len(others) > 2)
    pairs = [(first, other) for other in others] + [line.sides for line in chain[1:] if line.sign == "="]
    pairs += [(right, left) for left, right in pairs if left.bare.op != "atom" or right.bare.op == "atom"]
    return list(filter(None, (rule(left, right, chain[0].chain) for left, right in pairs)))


def rules_in(lines: list[Line]) -> list[Substitution]:
    """The latest first."""
    return [one for chain in chains(lines) for one in _rules_of(*chain)]


def are_stale(used: Sequence[Substitution], rules: Sequence[Substitution]) -> bool:
    """Whether a later formula says otherwise what one of their symbols is."""
    later = (other for one in used for other in rules if other.chain > one.chain and other.head == one.head)
    labels = {one.pattern.label for one in used if one.pattern.op == "atom"}
    return any(other.pattern.label in labels and other.meaning.size > 1 and other not in used for other in later)


def expansions(formula: Expr, rules: Sequence[Substitution]) -> Iterator[tuple[Expr, tuple[Substitution, ...]]]:
    """The formula, and then the formula with more and more of its parts spelt out, the likeliest to hold first."""
    bound = {one.name for part in formula.parts if part.op in (*BINDERS, "derivative") for one in part.args[1:2]}
    common = formula.args[0].unknowns.keys() & formula.args[1].unknowns.keys()
    # A number for a letter on both sides is an example's, and would make nearly anything hold.
    rules = [one for one in rules if one.head not in bound and (one.meaning.size > 1 or one.head not in common)]
    waiting: list[tuple[int, Expr, tuple[Substitution, ...]]] = [(0, formula, ())]
    seen: set[frozenset[Substitution]] = set()
    while waiting:
        waiting.sort(key=lambda one: (one[0], len(one[2])))
        _, found, used = waiting.pop(0)
        yield found, used
        heads, tried = _heads(found), list[str]()
        for one in rules if len(used) < _MOST_RULES else ():
            if one.head in heads and tried.count(one.head) < _RIVALS and all(one.chain != own.chain for own in used):
                more = frozenset((*used, one))
                if more not in seen and (spelt := one.apply(found)) is not found:
                    seen.add(more)
                    tried.append(one.head)
                    waiting.append((len(strangers(spelt)), spelt, (*used, one)))


def difference(left: Expr, right: Expr) -> tuple[Counter[str], Counter[str]]:
    """The unknowns of what differs between two sides. What they share was only copied."""
    while left.op in ("same", "let") or right.op in ("same", "let"):
        if left.op == "let" and left.args[2:] or right.op == "let" and right.args[2:]:
            return left.unknowns, right.unknowns
        left, right = (one.args[one.op == "let"] if one.op in ("same", "let") else one for one in (left, right))
    if left.op == right.op and left.op in ("add", "mul"):
        shared = Counter(one.key for one in left.operands) & Counter(one.key for one in right.operands)
        own, other = (_beyond(side.operands, shared.copy()) for side in (left, right))
    elif (left.op, left.name, len(left.args)) == (right.op, right.name, len(right.args)) and left.shown:
        pairs = [pair for pair in zip(left.args, right.args, strict=True) if pair[0].key != pair[1].key]
        own, other = ([pair[at] for pair in pairs] for at in (0, 1))
        if len(pairs) > 1 or (pairs and pairs[0][0] in left.hidden):
            return left.unknowns, right.unknowns
    else:
        return left.unknowns, right.unknowns
    if len(own) == len(other) == 1:
        return difference(own[0], other[0])
    return sum((one.unknowns for one in own), Counter()), sum((one.unknowns for one in other), Counter())


def _beyond(operands: Sequence[Expr], shared: Counter[str]) -> list[Expr]:
    rest = []
    for one in operands:
        shared[one.key] -= 1
        rest += [one] if shared[one.key] < 0 else []
    return rest


def strangers(relation: Expr) -> list[str]:
    """The unknowns that stand just once in it, where they cannot cancel or drop out."""
    left, right = difference(*relation.args)
    idle = (part for part in relation.parts if part.op in ("derivative", "argmin", "argmax", "covariance"))
    bodies = (part.args[0] for part in idle if part.args[0].op not in ("atom", "derivative"))
    may_drop = {label for body in bodies for label in body.unknowns}
    return [label for label, count in (left + right).items() if count == 1 and label not in may_drop]
