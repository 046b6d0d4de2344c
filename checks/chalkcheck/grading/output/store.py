"""What earlier runs found, kept in the output folder so that a rerun checks only what changed."""

import hashlib
import json
from collections.abc import Collection
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from .saving import save
from .wheel import package_files

FORMAT = 1
SOLVERS = ("z3-solver", "sympy", "python-flint")


def key_of(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


@cache
def checker_version() -> str:
    """Changes with anything that could change a verdict or a page: our own files and the solvers."""
    total = hashlib.sha256()
    for _, path in package_files():
        total.update(path.read_bytes())
    return key_of(total.hexdigest(), *map(metadata.version, SOLVERS))


class Store:
    """A folder of JSON records. Each is written whole or not at all, and one that cannot be read counts as absent."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def get(self, key: str) -> Any:
        try:
            record = json.loads(self._path(key).read_bytes())
            return record["value"] if record["format"] == FORMAT else None
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def put(self, key: str, value: object) -> None:
        save(self._path(key), json.dumps({"format": FORMAT, "value": value}).encode())

    def keep_only(self, keys: Collection[str]) -> None:
        for path in self.folder.glob("*.json"):
            if path.stem not in keys:
                path.unlink(missing_ok=True)

    def _path(self, key: str) -> Path:
        return self.folder / f"{key}.json"
