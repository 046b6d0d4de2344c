"""Unpacking zip files that anyone may have made."""

import lzma
import re
import shutil
import stat
import zipfile
import zlib
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from ...errors import InputError
from ...limits import MAX_UNPACKED_BYTES

MAX_MEMBERS = 200_000

_LITTER = re.compile(
    r"\..*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|~\$.*|#.*#|.*~"
    r"|.*\.(aux|log|out|toc|fls|fdb_latexmk|synctex(\.gz)?|bbl|blg|bak|sw[op]|tmp|orig)",
    re.IGNORECASE | re.DOTALL,
)
DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, OSError, ValueError)


@dataclass
class Unpacked:
    left_out: list[str] = field(default_factory=list)  # members that are links, or lead out of the folder
    damaged: set[Path] = field(default_factory=set)  # written empty, so that their owner still has a row


def is_litter(name: str) -> bool:
    """Whether a file or folder was made by an operating system, an editor or a LaTeX run."""
    return _LITTER.fullmatch(name) is not None


def unpack(archive: Path, folder: Path, max_bytes: int = MAX_UNPACKED_BYTES) -> Unpacked:
    unpacked = Unpacked()
    with _open(archive) as opened:
        members = [member for member in opened.infolist() if not member.is_dir()]
        # zipfile never reads more of a member than its stated size, so this sum is a true bound.
        if sum(member.file_size for member in members) > max_bytes:
            raise InputError(f"{archive.name} unpacks to more than {max_bytes // 10**6:,} MB")
        if len(members) > MAX_MEMBERS:
            raise InputError(f"{archive.name} holds more than {MAX_MEMBERS:,} files")
        folder.mkdir(parents=True, exist_ok=True)
        for member in members:
            name = PurePosixPath(member.filename.replace("\\", "/"))
            if _escapes(name) or stat.S_ISLNK(member.external_attr >> 16):
                unpacked.left_out.append(member.filename)
            elif not any(map(is_litter, name.parts)):
                _extract(opened, member, folder / name, unpacked)
    return unpacked


def _open(archive: Path) -> zipfile.ZipFile:
    try:
        try:
            return zipfile.ZipFile(archive, metadata_encoding="utf-8")  # macOS writes UTF-8 names without saying so
        except UnicodeDecodeError:
            return zipfile.ZipFile(archive)
    except DAMAGE as error:
        raise InputError(f"{archive.name} cannot be opened as a zip file: {error}") from error


def _escapes(name: PurePosixPath) -> bool:
    return name.is_absolute() or not name.parts or ".." in name.parts or bool(re.match(r"[A-Za-z]:", str(name)))


def _extract(opened: zipfile.ZipFile, member: zipfile.ZipInfo, target: Path, unpacked: Unpacked) -> None:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        output = target.open("wb")
    except OSError:
        unpacked.left_out.append(member.filename)
        return
    with output:
        try:
            with opened.open(member) as content:
                shutil.copyfileobj(content, output)
        except DAMAGE:
            output.truncate(0)
            unpacked.damaged.add(target)
