"""A student's files, as the page may show them. They are looked up by name in the class, never as a path."""

import zipfile
from pathlib import Path, PurePosixPath

from ...errors import InputError
from ...reader.source.files import read_text
from ..intake.archives import DAMAGE, is_litter
from ..marks.classroom import Student
from ..output.copies import Copies

# None of these can hold a script that a browser would run as ours. SVG and HTML could, so they are shown as text.
SHOWN_IN_PLACE = {
    ".pdf": "application/pdf",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
}
_MAX_MEMBER_BYTES = 200_000_000


def kind_of(name: str) -> str | None:
    return SHOWN_IN_PLACE.get(PurePosixPath(name).suffix.lower())


def file_names(folder: Path, student: Student) -> list[str]:
    """With the PDFs and pictures inside a student's own zip."""
    names = []
    for name, file in student.files.items():
        if path := Copies(folder).path(file.copy):
            names += [name, *(f"{name}/{member}" for member in _members(name, path))]
    return names


def file_content(folder: Path, student: Student, name: str) -> tuple[bytes, str] | None:
    """The content and its media type."""
    own = student.file_named(name)
    path = Copies(folder).path(student.files[own].copy) if own else None
    if own is None or path is None:
        return None
    if name != own:
        member = name.removeprefix(f"{own}/")
        return (_unzipped(path, member), kind_of(name) or "") if member in _members(own, path) else None
    if kind := kind_of(name):
        return path.read_bytes(), kind
    try:
        return read_text(path).text.encode(), "text/plain; charset=utf-8"
    except InputError:
        return path.read_bytes(), "application/octet-stream"


def _members(name: str, path: Path) -> list[str]:
    if not name.lower().endswith(".zip"):
        return []
    try:
        with zipfile.ZipFile(path) as archive:
            members = [one.filename for one in archive.infolist() if one.file_size <= _MAX_MEMBER_BYTES]
    except DAMAGE:
        return []
    return [one for one in members if kind_of(one) and not any(map(is_litter, one.split("/")))]


def _unzipped(path: Path, member: str) -> bytes:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.read(member)
    except DAMAGE as error:
        raise InputError(f"{member} is damaged in the student's zip file.") from error
