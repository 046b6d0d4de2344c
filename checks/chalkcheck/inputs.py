"""What `check` is given, as documents: files, folders and zip archives."""

import os
import posixpath
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, NoReturn

from .errors import InputError
from .limits import MAX_NOTEBOOK_BYTES
from .reader.document import Document, Formula, Prose, Source
from .reader.source import load
from .reader.source.files import LATEX_SUFFIXES
from .reader.source.splicing import made, whole

FilePath = str | os.PathLike[str]

_CONTEXTS = Path(__file__).parent / "contexts"
_TASK = re.compile(r"(?:^|[.:)]\s+)(?:Show|Prove|Derive|Verify|Compute|Find|Calculate|Determine)\b")
DOCUMENT_SUFFIXES = {".tex", ".ltx", ".latex", ".md", ".markdown", ".qmd", ".rmd", ".ipynb"}
_MADE_BY_TOOLS = {"node_modules", "site-packages", "__MACOSX", "__pycache__", "_build", "_book", "_site"}


class Inputs(NamedTuple):
    documents: Sequence[Document]
    contexts: Sequence[Document] = ()

    @property
    def dependencies(self) -> set[str]:
        return {path for document in (*self.documents, *self.contexts) for path in document.dependencies}


def load_inputs(
    paths: Iterable[Path],
    context: FilePath | None = None,
    *,
    encoding: str | None = None,
    unsaved: Mapping[Path, str | bytes] | None = None,
    sift: bool = False,
) -> Inputs:
    """With `sift`, the files are chosen from as those of a folder are. `unsaved` holds text to read in place of files.

    Raises `InputError` if a file that is named cannot be read, or a folder or zip holds nothing to check.
    """
    contexts = () if context is None else (load_context(context, encoding),)
    # Work on a problem sheet is read as it will be graded: by what it prints.
    steered = not any(map(_is_sheet, contexts))
    read = partial(load, macros_from=contexts, encoding=encoding, surroundings=True, steered=steered, unsaved=unsaved)
    documents, loose = [], []
    for path in paths:
        if path.is_dir():
            documents += _whole_documents(files_in(path), read) or _nothing_in(path)
        elif path.suffix.lower() == ".zip":
            members = _members(path)
            names = [name for name in sorted(members) if _is_document(name.relative_to(path))]
            found = _whole_documents(names, partial(read, root=path, unsaved=members)) or _nothing_in(path)
            documents += [replace(document, dependencies=(str(path),)) for document in found]
        elif sift:
            loose.append(path)
        else:
            documents.append(read(path))
    return Inputs([*documents, *_whole_documents(loose, read)], contexts)


def load_context(name: FilePath, encoding: str | None = None) -> Document:
    """A context that ships with the program, if this is the bare name of one; else the file."""
    shipped = {path.stem: path for path in _CONTEXTS.glob("*.md")}
    if isinstance(name, str) and name in shipped:
        return load(shipped[name])
    printed = load(Path(name), encoding=encoding)
    return printed if _is_sheet(printed) else load(Path(name), encoding=encoding, steered=True)


def _is_sheet(context: Document) -> bool:
    from .grading.sheet.loading import is_a_sheet

    if Path(context.path).parent == _CONTEXTS:
        return False
    sets_a_task = any(isinstance(piece, Prose) and _TASK.search(piece.text.value) for piece in context.pieces)
    return sets_a_task or is_a_sheet(context)


def _nothing_in(path: Path) -> NoReturn:
    raise InputError(f"{path}: it holds no LaTeX, Markdown or notebook file with a formula")


def files_in(folder: Path) -> Iterator[Path]:
    for directory, subfolders, names in os.walk(folder):
        subfolders[:] = sorted(name for name in subfolders if not _is_passed_over(name))
        files = (Path(directory, name) for name in sorted(names) if _is_document(Path(name)))
        yield from filter(os.path.isfile, files)


def _is_passed_over(name: str) -> bool:
    return name.startswith(".") or name in _MADE_BY_TOOLS


def _is_document(relative: Path) -> bool:
    return relative.suffix.lower() in DOCUMENT_SUFFIXES and not any(map(_is_passed_over, relative.parts))


def _whole_documents(files: Iterable[Path], read: Callable[[Path], Document]) -> list[Document]:
    """Those that have formulas, and that no other includes."""
    found: dict[str, Document] = {}
    parts: set[str] = set()
    for path in files:
        if (name := os.path.normpath(path)) in parts:
            continue
        try:
            found[name] = read(path)
        except InputError as error:
            if not str(error).endswith("the file is empty"):
                found[name] = _unreadable(path, error)
            continue
        parts |= {os.path.normpath(source) for source, _ in found[name].sources} - {name}
    return [
        document
        for name, document in found.items()
        if name not in parts and any(isinstance(piece, Formula) for piece in document.pieces)
    ]


def _unreadable(path: Path, error: InputError) -> Document:
    """One bad file does not keep the others from being checked."""
    source = Source(path.as_posix(), 0, "")
    gap = Formula(made(path.name, whole(source)), False, problem=str(error).removeprefix(f"{path}: "), gap="text")
    return Document(source.path, (gap,), {(source.path, 0): source}, dependencies=(source.path,))


def _members(path: Path) -> dict[Path, bytes]:
    """The sources in a zip, by the paths that they would have if it were a folder. Nothing is written to disk."""
    try:
        with zipfile.ZipFile(path) as archive:
            wanted = [
                member
                for member in archive.infolist()
                if Path(member.filename).suffix.lower() in DOCUMENT_SUFFIXES | LATEX_SUFFIXES and not member.is_dir()
            ]
            if sum(member.file_size for member in wanted) > MAX_NOTEBOOK_BYTES:
                raise InputError(f"{path}: too large: its sources unpack to over {MAX_NOTEBOOK_BYTES // 10**6} MB")
            return {path / _within(member.filename): archive.read(member) for member in wanted}
    except FileNotFoundError:
        raise InputError(f"{path}: no such file") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise InputError(f"{path}: not a readable zip archive ({error})") from None


def _within(name: str) -> str:
    return posixpath.normpath("/" + name.replace("\\", "/")).lstrip("/")
