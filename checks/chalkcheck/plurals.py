"""Counts and lists in words, for verdicts, the terminal and the pages alike."""

from collections.abc import Iterable


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(items: Iterable[str]) -> str:
    """ "a, b and c", each once."""
    *first, last = dict.fromkeys(items)
    return f"{', '.join(first)} and {last}" if first else last
