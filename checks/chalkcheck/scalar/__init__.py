"""A second look at a line, with every symbol taken for a number.

It needs no types and no scope, so it reaches lines that the reader gives up on or misreads, and definitions. It can
call a line tested or a suspect, and nothing more: no proof and no accusation rests on it.
"""

from .examining import Outcome, examine, in_reach, question_for
from .lines import Line

__all__ = ["Line", "Outcome", "examine", "in_reach", "question_for"]
