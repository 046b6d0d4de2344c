"""What the reader drops because it only concerns the look of the page, looked up again in the source."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

from ..errors import InputError
from ..reader.document import Document, Formula, Piece, Prose, Source

GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
OPTION = r"(?:\s*\[[^\[\]]{0,200}\])?"
COMMAND = re.compile(r"\\[A-Za-z]+")  # in prose: one that the reader does not know, or its word for what it left out

_LATEX_COMMENT = re.compile(r"\\.|(%.*)")
_MARKDOWN_COMMENT = re.compile(r"(<!--.*?-->|^ {0,3}```.*?^ {0,3}```)", re.DOTALL | re.MULTILINE)
_WHOLE_LATEX = re.compile(r"^[ \t]*\\(?:documentclass|begin\{document\})", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\A---\n(.{1,20000}?)\n(?:---|\.\.\.)$", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class TitleBlock:
    """Formulas in it stand between dollar signs."""

    title: str = ""
    author: str = ""
    date: str = ""


class SourceMarkup:
    def __init__(self, document: Document) -> None:
        self.document = document
        self._texts: dict[tuple[str, int], str] = {}
        self._formulas: dict[tuple[str, int], list[tuple[int, int]]] = {}
        for piece in document.pieces:
            if isinstance(piece, Formula):
                source = piece.text.source
                self._formulas.setdefault((source.path, source.cell), []).append(piece.text.span())

    @cached_property
    def is_latex(self) -> bool:
        suffix = PurePath(self.document.path).suffix.lower()
        if suffix in (".md", ".markdown", ".qmd", ".rmd", ".ipynb"):
            return False
        whole = any(_WHOLE_LATEX.search(source.text) for source in self.document.sources.values())
        return whole or suffix in (".tex", ".ltx", ".latex")

    def uncommented(self, source: Source) -> str:
        """The source with spaces for its comments, so that every position stays."""
        comment = _LATEX_COMMENT if self.is_latex else _MARKDOWN_COMMENT
        return comment.sub(lambda found: " " * len(found[0]) if found[1] else found[0], source.text)

    def outside_formulas(self, source: Source) -> str:
        """Like `uncommented`, with a letter for each character of a formula."""
        key = source.path, source.cell
        if key not in self._texts:
            characters = list(self.uncommented(source))
            for start, end in self._formulas.get(key, ()):
                characters[start:end] = "x" * (end - start)
            self._texts[key] = "".join(characters)
        return self._texts[key]

    def find(self, pattern: str) -> Iterator[re.Match[str]]:
        for source in self.document.sources.values():
            yield from re.finditer(pattern, self.uncommented(source))

    def printed(self, text: str, name: str = "text.tex") -> str:
        """What the text prints with the document's macros. Formulas stand between dollar signs."""
        from ..reader.source import load_text

        try:
            pieces = load_text(text, name, macros_from=[self.document]).pieces
        except InputError:  # it is empty
            return ""
        return "".join(map(_as_words, pieces)).strip()

    def title_block(self) -> TitleBlock:
        stated = self._front_matter() or {name: self._argument_of(name) for name in ("title", "author", "date")}
        return TitleBlock(**{name: _in_one_line(text, name == "title") for name, text in stated.items()})

    def _argument_of(self, command: str) -> str:
        arguments = [found[1] for found in self.find(rf"\\{command}{OPTION}\s*({GROUP})") if "#1" not in found[1]]
        chosen = arguments if command == "author" else arguments[-1:]  # some classes take one \author for each
        lines = re.split(r"\\(?:[aA]nd|AND)\b", r"\and ".join(argument[1:-1] for argument in chosen))
        return "\n".join(self.printed(re.sub(r"\s+", " ", line)) for line in lines)

    def _front_matter(self) -> dict[str, str]:
        import yaml

        first = next(iter(self.document.sources.values()), None)
        found = _FRONT_MATTER.match(first.text) if first and not self.is_latex else None
        try:
            data = yaml.load(found[1], yaml.BaseLoader) if found else None  # which makes only strings, lists and dicts
        except (yaml.YAMLError, RecursionError):
            return {}
        if not isinstance(data, dict):
            return {}
        stated = {
            "title": data.get("title"),
            "author": data.get("author", data.get("authors")),
            "date": data.get("date"),
        }
        return {
            name: "\n".join(self.printed(" ".join(line.split()), "text.md") for line in _names(value))
            for name, value in stated.items()
        }


def _as_words(piece: Piece) -> str:
    if isinstance(piece, Formula):
        return "" if piece.gap else f"${piece.text.value}$"
    words = COMMAND.sub("", piece.text.value)
    return words if isinstance(piece, Prose) else f"\n{words}\n"


def _names(value: object) -> list[str]:
    """Front matter gives one name or a list of them, each as a string or as a mapping with a `name`."""
    listed = value[:50] if isinstance(value, list) else [value]
    names = (item.get("name") if isinstance(item, dict) else item for item in listed)
    return [name for name in names if isinstance(name, str)]


def _in_one_line(text: str, is_title: bool) -> str:
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return (" · " if is_title else ", ").join(line.rstrip(",") for line in lines if line)
