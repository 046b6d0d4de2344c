"""Writing a file so that an interruption leaves the old one whole."""

import os
from contextlib import suppress
from pathlib import Path

from ...errors import InputError


def save(path: Path, content: bytes, *, durable: bool = False) -> None:
    """A `durable` file is on the disk when this returns, and so survives a power cut."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        if path.is_file() and path.read_bytes() == content:
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}") from error
    finally:
        with suppress(OSError):
            draft.unlink()
