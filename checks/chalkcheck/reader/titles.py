"""The names by which a text can cite results. They are skimmed, as reading every lemma would cost more than a check."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from pathlib import Path

SHIPPED = Path(str(files("chalkcheck.theorems")))
HEADING = re.compile(r"^#\s+(.+)$", re.MULTILINE)
TITLE = re.compile(r"\b(?:Lemma|Theorem|Proposition|Corollary)\b[\s\d.*]*\(([^()]+)\)")


def documents_in(folders: Iterable[Path]) -> Iterator[Path]:
    for folder in folders:
        yield from (*sorted(folder.glob("lemmas/*.md")), *sorted(folder.glob("*/proof.md")))


def names_in(title: str) -> list[str]:
    """A result may go by several names: "Sauer–Shelah lemma, or Sauer's lemma"."""
    return re.split(r",\s+or\s+", title.strip())


@cache
def shipped_titles() -> tuple[str, ...]:
    texts = [path.read_text(encoding="utf-8") for path in documents_in([SHIPPED])]
    titles = (title for text in texts for title in (*HEADING.findall(text)[:1], *TITLE.findall(text)))
    return tuple(dict.fromkeys(name for title in titles for name in names_in(title)))
