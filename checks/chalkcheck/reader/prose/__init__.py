"""What the words make of each formula (a declaration, an assumption, a goal, a claim), and how long that lasts.

pieces → `sentences` → `clauses` → `phrases`          the grammar, which needs no scope
`outline` → `interpreting` → `hypotheses`, `claims`   the meaning, kept in `blocks`
`reading`                                             both, a section at a time
"""

from .reading import Reader, read

__all__ = ["Reader", "read"]
