"""TeX's groups: a definition ends with the braces, environment or formula that it stands in."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from ..document import Macro


@dataclass
class _Group:
    name: str  # "{", "$", "\\begingroup", or an environment's
    if_unclosed: Callable[[], None] | None
    # What each name that was defined in it meant before. A group that limits nothing shares the table around it.
    shadowed: dict[str, Macro | None] = field(default_factory=dict)
    limits: bool = True


class Scopes:
    def __init__(self, macros: dict[str, Macro]) -> None:
        self.macros = macros
        self._groups = [_Group("", None)]
        self._open: Counter[str] = Counter()

    def define(self, name: str, macro: Macro | None, *, everywhere: bool = False) -> None:
        if everywhere:
            for group in self._groups:
                group.shadowed.pop(name, None)
        else:
            self._groups[-1].shadowed.setdefault(name, self.macros.get(name))
        self._assign(name, macro)

    def _assign(self, name: str, macro: Macro | None) -> None:
        if macro is None:
            self.macros.pop(name, None)
        else:
            self.macros[name] = macro

    def open(self, name: str, if_unclosed: Callable[[], None] | None = None, *, limits: bool = True) -> None:
        self._groups.append(_Group(name, if_unclosed, {} if limits else self._groups[-1].shadowed, limits))
        self._open[name] += 1

    def is_open(self, name: str) -> bool:
        return self._open[name] > 0

    def close(self, name: str) -> bool:
        """Close the innermost group of that name, and all within it. Says whether there was one."""
        if not self.is_open(name) or (name == "{" and self._groups[-1].name != name):
            return False
        while (group := self._pop()).name != name:
            if group.if_unclosed:
                group.if_unclosed()
        return True

    @property
    def depth(self) -> int:
        return len(self._groups) - 1

    def abandon(self, depth: int = 0) -> None:
        """Give up on the groups beyond `depth`. With no end to restore anything, their definitions stay."""
        while self.depth > depth:
            group = self._groups.pop()
            self._open[group.name] -= 1
            if group.if_unclosed:
                group.if_unclosed()

    def _pop(self) -> _Group:
        group = self._groups.pop()
        self._open[group.name] -= 1
        for name, macro in group.shadowed.items() if group.limits else ():
            self._assign(name, macro)
        return group
