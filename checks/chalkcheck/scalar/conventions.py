"""What notation says without a word: `\\bar{x}` is the mean of the `x_i`, and `f` is the derivative of `F`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from .expressions import ONE, Expr, derivative, over
from .rules import Rule

_BARRED = re.compile(r"\\bar\{(.+)\}_?")
_BEFORE_ALL = -100  # the number of the chain that they come from


def conventions(line: Expr, rules: Sequence[Rule]) -> Iterator[Rule]:
    atoms = {part.key: part for part in line.parts if part.op == "atom"}
    sums = [part for part in line.parts if part.op == "sum"]
    for at, atom in enumerate(atoms.values()):
        if barred := _BARRED.fullmatch(atom.name):
            members = ((total, one) for total in sums for one in total.parts if one.name == barred[1] + "_")
            for total, member in members:
                if [one.key for one in member.args] == [total.args[1].key]:
                    yield Rule(atom, over(total.with_arg(0, member), total.with_arg(0, ONE)), _BEFORE_ALL - at)
                    break
        elif atom.name.rstrip("_") == "f" and len(atom.shown) == 1 and atom.args[0].is_letter:
            capital = replace(atom, name=atom.name.upper())
            for known in [one for one in rules if one.letters_for(capital) is not None][:1]:
                yield Rule(atom, derivative(known.apply(capital), atom.args[0]), _BEFORE_ALL - at)
