"""From a file to its steps: `source` finds the formulas, `formula` reads one, `prose` gives each its role."""

from .prose import Reader, read

__all__ = ["Reader", "read"]
