"""Expressions in which every symbol is a number. They have no types, and print as they were written."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

INDICES = frozenset("ijklmnst")
ONE_LAW = "law "  # the name of a mean that names no distribution
SLOT = "#"  # the letter in which `f'(u)` differentiates `f`


@dataclass(frozen=True, eq=False)
class Expr:
    """`pieces` are printed around the first arguments. The others do not show, and are never edited.

    | op | name | args |
    |---|---|---|
    | `number` | its value | |
    | `atom` | a letter, with a mark for each kind of script | what it is applied to, then its scripts |
    | `opaque` | the spelling of what has no reading here | the letters in it |
    | `add`, `mul`, `neg`, `div`, `pow` | | the operands |
    | `same` | | what a bracket holds, or what is transposed or traced |
    | `function` | a key of `model.FUNCTIONS` | the operands |
    | `sum`, `prod` | | the body, the index, and the two limits if they are given |
    | `total`, `max`, `min`, `argmin`, `argmax` | the spelling of its range | the body, the letters that it binds |
    | `integral` | the spelling of its limits | the body, the variable, the two limits |
    | `mean`, `covariance` | the spelling of its distribution | the operands |
    | `derivative` | | the body, the variable |
    | `cases` | | each value, then its condition |
    | `relation` | its sign | the two sides |
    | `let` | | what was written, what an earlier formula says it is, and that formula's letter for each argument |
    """

    op: str
    name: str
    args: tuple[Expr, ...]
    pieces: tuple[str, ...]

    @property
    def shown(self) -> tuple[Expr, ...]:
        return self.args[: len(self.pieces) - 1]

    @property
    def hidden(self) -> tuple[Expr, ...]:
        return self.args[len(self.pieces) - 1 :]

    @property
    def bare(self) -> Expr:
        """As it was written, without brackets."""
        return self.args[0].bare if self.op in ("same", "let") else self

    @property
    def is_slope(self) -> bool:
        """Whether it is `f'(u)`, which no formula has spelt out."""
        return self.op == "let" and self.args[1].op == "derivative" and self.args[1].args[1].name == SLOT

    @property
    def is_letter(self) -> bool:
        return self.op == "atom" and not self.args

    @cached_property
    def key(self) -> str:
        """The same for expressions that differ only in brackets, transposes and the order of operands."""
        if self.bare is not self:
            return self.bare.key
        if self.op in ("add", "mul"):
            return f"{self.op}({','.join(sorted(part.key for part in self.operands))})"
        return f"{self.op} {self.name}({','.join(arg.key for arg in self.args)})"

    @cached_property
    def operands(self) -> list[Expr]:
        """Of a sum or a product, through brackets."""
        return [one for arg in self.args for one in (arg.bare.operands if arg.bare.op == self.op else [arg])]

    @cached_property
    def label(self) -> str:
        """What tells one unknown from another: `x_i` and `x_j` are one family, but `x_a` and `x_b` are two numbers."""
        is_member = any(part.is_letter and part.name in INDICES for script in self.hidden for part in script.parts)
        return self.name if is_member or self.op != "atom" else self.name + ",".join(one.key for one in self.hidden)

    @cached_property
    def parts(self) -> list[Expr]:
        return [self, *(part for arg in self.args for part in arg.parts)]

    @cached_property
    def visible(self) -> list[Expr]:
        """The parts that show, without the insides of those that an earlier formula spells out."""
        return [self, *(part for arg in (() if self.op == "let" else self.shown) for part in arg.visible)]

    @cached_property
    def meant(self) -> list[Expr]:
        """The parts that show, with what they have been said to mean in their place."""
        return [self, *(part for arg in (self.args[1:2] if self.op == "let" else self.shown) for part in arg.meant)]

    @cached_property
    def unknowns(self) -> Counter[str]:
        """How often each unknown stands in it. An unknown range or distribution is one too."""
        if self.op == "let":
            written, meaning, *letters = self.args
            arguments = sum((arg.unknowns for arg in written.shown if letters), Counter[str]())
            return arguments + _without(meaning.unknowns, letters[: len(written.shown)])
        found = sum((arg.unknowns for arg in self.shown), Counter[str]())
        if self.op in BINDERS:
            found = _without(found, self.args[1:2] if self.op in ("sum", "prod", "integral") else self.hidden)
        if self.name and self.op not in ("number", "function", "relation") and self.name != ONE_LAW:
            found[self.label] += 1
        return found

    @cached_property
    def size(self) -> int:
        """How many symbols and numbers show."""
        return sum(arg.size for arg in self.shown) + (self.op in ("number", "atom", "opaque"))

    def with_args(self, args: Sequence[Expr]) -> Expr:
        return self if tuple(args) == self.args else Expr(self.op, self.name, tuple(args), self.pieces)

    def with_arg(self, position: int, arg: Expr) -> Expr:
        return self.with_args((*self.args[:position], arg, *self.args[position + 1 :]))

    def has(self, *ops: str) -> bool:
        return any(part.op in ops for part in self.parts)

    def __str__(self) -> str:
        text = self.pieces[0]
        for at, (arg, piece) in enumerate(zip(self.args, self.pieces[1:], strict=False)):
            sign = "" if self.op != "add" or not at else " " if arg.op == "neg" else " + "
            text = _joined(_joined(text + sign, str(arg)), piece)
        return text


BINDERS = ("sum", "prod", "total", "max", "min", "argmin", "argmax", "integral")
_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+$")


def _without(unknowns: Counter[str], letters: Sequence[Expr]) -> Counter[str]:
    bound = {letter.label for letter in letters}
    return Counter({label: count for label, count in unknowns.items() if label not in bound})


def _joined(before: str, after: str) -> str:
    return f"{before} {after}" if after[:1].isalpha() and _ENDS_IN_COMMAND.search(before[-30:]) else before + after


def written(op: str, form: str, *args: Expr, name: str = "") -> Expr:
    """`form` has a `§` for each argument that shows."""
    return Expr(op, name, args, tuple(form.split("§")))


def number(value: float, form: str = "") -> Expr:
    return written("number", form or f"{value:g}", name=repr(float(value)))


def letter(name: str) -> Expr:
    return Expr("atom", name, (), (name,))


def added(terms: Sequence[Expr]) -> Expr:
    return terms[0] if len(terms) == 1 else written("add", "§" * len(terms), *terms)


def multiplied(factors: Sequence[Expr]) -> Expr:
    dots = (r" \cdot §" if one.op == "number" or str(one)[:1].isdigit() else " §" for one in factors[1:])
    return factors[0] if len(factors) == 1 else written("mul", "§" + "".join(dots), *factors)


def negated(term: Expr) -> Expr:
    return term.args[0] if term.op == "neg" else written("neg", "- §", bracketed(term, "add"))


def over(top: Expr, bottom: Expr) -> Expr:
    return written("div", r"\frac{§}{§}", top, bottom)


def power(base: Expr, exponent: Expr) -> Expr:
    is_plain = base.op == "number" or (base.op == "atom" and "^" not in base.pieces[0]) or str(base)[-1] in ")]|"
    return written("pow", "§^{§}", base if is_plain and base.op != "mul" else bracketed(base), exponent)


def bracketed(expr: Expr, *only: str) -> Expr:
    return written("same", "(§)", expr) if not only or expr.op in only else expr


def related(left: Expr, sign: str, right: Expr) -> Expr:
    return written("relation", f"§ {sign} §", left, right, name=sign)


def derivative(body: Expr, variable: Expr) -> Expr:
    return written("derivative", rf"\frac{{\partial}}{{\partial {variable}}} (§)", body, variable)


ZERO, ONE = number(0), number(1)
