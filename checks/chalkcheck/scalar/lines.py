"""What a text has written so far, as the tests here see it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b

from .expressions import Expr, related

EQUATIONS = ("=", ":=", r"\equiv")
ORDERS = {"<": ">", r"\le": r"\ge", ">": "<", r"\ge": r"\le"}  # each with its opposite


@dataclass(frozen=True, eq=False)
class Line:
    """One link of a chain, or a displayed expression."""

    readings: tuple[Expr, ...]  # the likeliest first
    chain: int  # links of one chain share this number
    section: int
    is_drawn: bool = False  # it is displayed, or an arrow or a new row leads to it
    is_convex: bool = False  # the text has spoken of convexity, and not of concavity since

    @property
    def formula(self) -> Expr:
        return self.readings[0]

    @cached_property
    def digest(self) -> str:
        described = [(one.key, str(one)) for one in self.readings], self.is_drawn, self.is_convex
        return blake2b(repr(described).encode(), digest_size=12).hexdigest()

    @property
    def sign(self) -> str:
        return self.formula.name if self.formula.op == "relation" else ""

    @property
    def sides(self) -> tuple[Expr, ...]:
        return self.formula.args if self.sign else (self.formula,)


def chains(lines: list[Line]) -> Iterator[list[Line]]:
    """The latest first, each in its own order."""
    end = len(lines)
    for start in reversed(range(len(lines))):
        if not start or lines[start - 1].chain != lines[start].chain:
            yield lines[start:end]
            end = start


def equal_sides(chain: list[Line]) -> list[Expr]:
    """The first side of a chain, and those that it is said to equal."""
    sides = [chain[0].sides[0]]
    for line in chain:
        if line.sign not in EQUATIONS:
            break
        sides.append(line.sides[1])
    return sides


def bounds_in(chain: list[Line]) -> list[Expr]:
    """What its two ends say, if it is a chain of bounds, and then its inequalities, the last first."""
    links = [line.formula for line in reversed(chain) if line.sign in ORDERS]
    upward = {link.name in ("<", r"\le") for link in links}
    is_whole = len(chain) > 1 and len(upward) == 1 and all(line.sign in (*EQUATIONS, *ORDERS) for line in chain)
    return [related(chain[0].sides[0], links[0].name, chain[-1].sides[1]), *links] if is_whole else links
