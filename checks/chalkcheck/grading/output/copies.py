"""Copies of the students' files, named by their content.

They are what is checked, so a file that changes during a run cannot leave its result under another file's key. They are
also all that the review page can serve.
"""

import hashlib
import re
import shutil
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from ...errors import InputError
from ..intake.submissions import File, Submission
from .folder import STATE


class Copies:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute() / STATE / "files"

    def take(self, submission: Submission) -> Submission:
        return replace(submission, files={name: self._copy(file) for name, file in submission.files.items()})

    def name_of(self, file: File) -> str:
        return file.path.name if file.path.parent == self.folder else ""

    def path(self, name: str) -> Path | None:
        path = self.folder / name
        return path if re.fullmatch("[0-9a-f]{64}", name) and path.is_file() and not path.is_symlink() else None

    def keep_only(self, names: Collection[str]) -> None:
        for path in self.folder.glob("*"):
            if path.name not in names:
                path.unlink(missing_ok=True)

    def _copy(self, file: File) -> File:
        try:
            path = self.folder / _digest(file.path)
        except OSError:
            return file  # the checker will say that it cannot be opened
        try:
            if not path.is_file() or _digest(path) != path.name:
                self.folder.mkdir(parents=True, exist_ok=True)
                draft = Path(shutil.copyfile(file.path, self.folder / "draft"))
                path = draft.replace(self.folder / _digest(draft))  # the file may have changed meanwhile
        except OSError as error:
            raise InputError(f"{file.shown} cannot be copied to {self.folder}: {error.strerror}") from error
        return replace(file, path=path)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
