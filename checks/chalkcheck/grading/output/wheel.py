"""A wheel of the chalkcheck that is running. It needs no checkout, no build tools and no network."""

import base64
import hashlib
import io
import zipfile
from collections.abc import Mapping
from importlib import metadata, resources
from pathlib import Path

_METADATA_FIELDS = ("Name", "Version", "Summary", "Requires-Python", "Requires-Dist", "Provides-Extra")


def package_files() -> list[tuple[str, Path]]:
    """Each of our files, by its name in a wheel. In a checkout, the theorems lie outside the package's folder."""
    files = {}
    for package in ("chalkcheck", "chalkcheck.theorems"):
        folder = Path(str(resources.files(package)))
        for path in folder.rglob("*"):
            parts = path.relative_to(folder).parts
            if path.is_file() and not any(part == "__pycache__" or part.startswith(".") for part in parts):
                files["/".join((*package.split("."), *parts))] = path
    return sorted(files.items())


def build_wheel() -> tuple[str, bytes]:
    """The wheel's file name and content."""
    installed = metadata.distribution("chalkcheck")
    stem = f"chalkcheck-{installed.version}"
    fields = [f"{name}: {value}" for name in _METADATA_FIELDS for value in installed.metadata.get_all(name) or ()]
    about = {
        "METADATA": ["Metadata-Version: 2.1", *fields],
        "WHEEL": ["Wheel-Version: 1.0", "Generator: chalkcheck", "Root-Is-Purelib: true", "Tag: py3-none-any"],
        "entry_points.txt": ["[console_scripts]", *(f"{it.name} = {it.value}" for it in installed.entry_points)],
    }
    files = {name: path.read_bytes() for name, path in package_files()}
    files |= {f"{stem}.dist-info/{name}": _lines(lines) for name, lines in about.items()}
    record = f"{stem}.dist-info/RECORD"
    files[record] = _lines([*(_record_line(name, content) for name, content in files.items()), f"{record},,"])
    return f"{stem}-py3-none-any.whl", zipped(files)


def zipped(files: Mapping[str, bytes]) -> bytes:
    """A zip that is the same on every run. Scripts are marked executable."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, for the permissions
            member.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}"


def _lines(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
