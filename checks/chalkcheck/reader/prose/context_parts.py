"""A context's parts, each with the place in the document at which it is read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..formula import Scope, subjects
from .clauses import clauses_of
from .markers import Marker, Unit
from .sentences import Sentence

_UNDER = re.compile('under ["“](.+)["”]')


@dataclass
class ContextParts:
    problems: dict[str, list[Unit]] = field(default_factory=dict)  # of a sheet, by number
    local: dict[str, list[Unit]] = field(default_factory=dict)  # by words of the headings that they hold under

    def keep(self, units: Sequence[Unit], answered: frozenset[str]) -> list[Unit]:
        """Keep the parts that wait for a heading, and return the rest. No other heading of a context ends anything."""
        front: list[Unit] = []
        current, problems = front, dict[str, list[Unit]]()
        for unit in units:
            if isinstance(unit, Marker) and unit.number and (unit.kind == "problem" or not unit.title[0].isdigit()):
                current = problems.setdefault(unit.number, [])
            elif isinstance(unit, Marker) and (found := _UNDER.fullmatch(unit.title.lower())):
                current = self.local.setdefault(found[1], [])
            elif not (isinstance(unit, Marker) and unit.kind == "section"):
                current.append(unit)
        if len(problems) == 1 and answered.isdisjoint(problems):
            front += problems.popitem()[1]
        self.problems |= problems
        return front

    def enter(self, heading: Marker, scope: Scope) -> list[Unit]:
        """What is read under the heading. The letters that a local part introduces lose all that they meant."""
        local = [unit for words, units in self.local.items() if words in heading.title.lower() for unit in units]
        clauses = [clause for unit in local if isinstance(unit, Sentence) for clause in clauses_of(unit.atoms)]
        items = [item for clause in clauses for item in clause.items if not item.condition]
        for entry in [entry for item in items for name in subjects(item.node) for entry in scope.lookup(name)]:
            scope.entries.pop(entry.name, None)
        return [*self.problems.get(heading.number, ()), *local]
