"""The macros that a Markdown file's front matter defines, for pandoc, R Markdown, Quarto and MyST."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

_CODE_KEYS = {"header-includes", "text"}
_FILE_KEYS = {"include-in-header", "in_header", "include-before-body", "before_body", "file"}
_MACRO_KEYS = {"math", "macros"}
_FENCE = re.compile(r"^[ \t]*(?:```|~~~).*", re.M)


class Header(NamedTuple):
    code: str = ""  # LaTeX
    file: str = ""


def headers(front_matter: str) -> list[Header] | None:
    """None if the text is not YAML."""
    import yaml

    try:
        return list(_headers(yaml.load(front_matter, yaml.BaseLoader), "", set()))
    except (yaml.YAMLError, RecursionError):
        return None


def _headers(value: object, key: str, seen: set[int]) -> Iterator[Header]:
    if isinstance(value, str):
        if key in _CODE_KEYS:
            yield Header(_FENCE.sub("", value))
        elif key in _FILE_KEYS and value.endswith((".tex", ".sty")):
            yield Header(file=value)
    elif id(value) not in seen:  # an alias can repeat a list without end
        seen.add(id(value))
        for item in value if isinstance(value, list) else ():
            yield from _headers(item, key, seen)
        for name, item in value.items() if isinstance(value, dict) else ():
            if key in _MACRO_KEYS and name.startswith("\\"):
                body = str(item.get("macro", "") if isinstance(item, dict) else item)
                count = max(re.findall("#([1-9])", body), default="0")
                yield Header(f"\\renewcommand{{{name}}}[{count}]{{{body}}}")
            else:
                yield from _headers(item, name, seen)
