"""What notation says without a word: `\\bar{x}` is a mean, `f` the derivative of `F`, and `H` a Hessian."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from .expressions import ONE, Expr, derivative, over, written
from .rules import Substitution

_BARRED = re.compile(r"\\bar\{(.+)\}_?")
_BEFORE_ALL = -100  # the number of the chain that they come from


def conventions(line: Expr, rules: Sequence[Substitution]) -> Iterator[Substitution]:
    for at, part in enumerate(one for one in line.parts if _is_a_binomial(one)):
        choices = written("function", r"\binom{§}{§}", part.args[0].args[0], part.args[1], name="binom")
        yield Substitution(part, choices, 2 * _BEFORE_ALL - at)
    atoms = {part.key: part for part in line.parts if part.op == "atom"}
    sums = [part for part in line.parts if part.op == "sum"]
    for at, atom in enumerate(atoms.values()):
        if barred := _BARRED.fullmatch(atom.name):
            members = ((total, one) for total in sums for one in total.parts if one.name == barred[1] + "_")
            for total, member in members:
                if [one.key for one in member.args] == [total.args[1].key]:
                    yield Substitution(atom, over(total.with_arg(0, member), total.with_arg(0, ONE)), _BEFORE_ALL - at)
                    break
        elif atom.name.rstrip("_") == "H" and atom is line.args[0].bare:
            for slope in [one for one in rules if one.pattern.op == "derivative"][:1]:
                yield Substitution(atom, derivative(slope.meaning, slope.pattern.args[1]), _BEFORE_ALL - at)
        elif atom.name.rstrip("_") == "f" and len(atom.shown) == 1 and atom.args[0].is_letter:
            capital = replace(atom, name=atom.name.upper())
            for known in [one for one in rules if one.letters_for(capital) is not None][:1]:
                yield Substitution(atom, derivative(known.apply(capital), atom.args[0]), _BEFORE_ALL - at)


def _is_a_binomial(part: Expr) -> bool:
    """`C_n^k`."""
    return part.op == "pow" and part.args[0].name == "C_" and len(part.args[0].args) == 1


def weights(line: Expr, function: str) -> Iterator[Substitution]:
    """In `\\sum_i w_i f(x_i)`, the `w_i` add up to 1. So does a density in an integral."""
    totals = (part for part in line.meant if part.op in ("sum", "total", "integral"))
    for total in (total for total in totals if total.args[0].bare.op == "mul"):
        first, *rest = (one.bare for one in total.args[0].bare.operands)
        is_member = first.op == "atom" and [one.key for one in first.args] == [total.args[1].key]
        if is_member and [one.name for one in rest] == [function]:
            raw = replace(first, name=f"raw {first.name}")
            yield Substitution(first, over(raw, total.with_arg(0, raw)))
            return
