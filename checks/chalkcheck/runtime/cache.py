"""The answers of earlier runs, in one SQLite file. Whatever goes wrong with it is a miss, never an error."""

import os
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from hashlib import blake2b
from pathlib import Path

MAX_BYTES = 100_000_000
_FILE_NAME = "answers-1.sqlite"  # the number is the format's
_PATIENCE = 5.0  # seconds to wait for another run that is writing


def cache_folder() -> Path:
    if chosen := os.environ.get("CHALKCHECK_CACHE"):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_cache_path

    return user_cache_path("chalkcheck", appauthor=False)


def _seal(key: bytes, value: bytes) -> bytes:
    return blake2b(key + value, digest_size=8).digest()


class Cache:
    """For one thread."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / _FILE_NAME
        self._database: sqlite3.Connection | None = None
        self._failed = False  # it is then left alone for the rest of the run

    def get(self, key: bytes) -> bytes | None:
        with self._forgiving():
            if database := self._opened():
                for value, seal in database.execute("SELECT value, seal FROM answers WHERE key = ?", (key,)).fetchall():
                    return value if isinstance(value, bytes) and seal == _seal(key, value) else None
        return None

    def put(self, answers: Mapping[bytes, bytes]) -> None:
        """All are written, or none. When the file is full, the older half of it goes."""
        with self._forgiving():
            if answers and (database := self._opened()):
                with database:
                    rows = [(key, value, _seal(key, value)) for key, value in answers.items()]
                    database.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?, ?)", rows)
                    while _size(database) > MAX_BYTES and _drop_older_half(database):
                        pass

    def close(self) -> None:
        if self._database:
            self._database.close()
            self._database = None

    def _opened(self) -> sqlite3.Connection | None:
        if not (self._database or self._failed):
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._database = sqlite3.connect(self._path, timeout=_PATIENCE)
            # Its journal still outlasts a kill. Only a power cut can damage it, and then it is begun again.
            self._database.execute("PRAGMA synchronous = OFF")
            self._database.execute("PRAGMA auto_vacuum = FULL")
            self._database.execute("CREATE TABLE IF NOT EXISTS answers (key BLOB UNIQUE, value BLOB, seal BLOB)")
        return self._database

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            self.close()
            self._failed = True
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED:
                with suppress(OSError):
                    self._path.unlink()


_DAMAGED = (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _size(database: sqlite3.Connection) -> int:
    pages, free, size = (
        database.execute(f"PRAGMA {name}").fetchone()[0] for name in ("page_count", "freelist_count", "page_size")
    )
    return int((pages - free) * size)


def _drop_older_half(database: sqlite3.Connection) -> bool:
    middle = "SELECT (min(rowid) + max(rowid)) / 2 FROM answers"
    return database.execute(f"DELETE FROM answers WHERE rowid <= ({middle})").rowcount > 0
