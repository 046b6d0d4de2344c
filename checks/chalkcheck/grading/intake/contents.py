"""Opening one submission: its documents, and what else it holds that a person may have to look at."""

import os
import re
import shutil
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from ...errors import InputError
from ...reader.document import Document
from ...reader.source import load
from ..excerpts import renamed
from ..sheet.problems import Sheet
from .archives import unpack
from .submissions import Submission, files_under

_DOCUMENTS = {".tex", ".ltx", ".latex", ".md", ".markdown", ".rmd", ".qmd", ".ipynb", ".txt"}
_SUPPORT = {".sty", ".cls", ".bib", ".bst", ".py", ".csv", ".json", ".yml", ".yaml", ".npy", ".eps", ".svg"}
_ONLINE_TEXT = {"onlinetext.html", "text.html"}  # Moodle's and Canvas's. Any other page is a printed copy, or a link.
_MAX_ZIP_BYTES = 200_000_000  # unpacked, of a zip that one student handed in
RESUBMITTED = re.compile(r"-[0-9]+(?=\.\w+$)")  # Canvas calls the second rest.tex rest-1.tex


@dataclass
class Contents:
    documents: list[Document] = field(default_factory=list)  # those that no other includes
    unreadable: dict[str, str] = field(default_factory=dict)  # by name: why
    opaque: list[str] = field(default_factory=list)  # PDFs, photographs and the like, but not a document's own PDF


def open_submission(submission: Submission, sheet: Sheet, folder: Path) -> Contents:
    """The files are copied to `folder`, which is empty, so that `\\input` cannot reach another student's."""
    contents = Contents()
    for name, file in submission.files.items():
        if file.damaged:
            contents.unreadable[name] = f"{name}: it is damaged in the zip file"
        else:
            _copy(file.path, folder, name, contents)
    names = [path.relative_to(folder).as_posix() for path in files_under(folder)]
    _restore_names(folder, names)
    included: set[str] = set()
    for name in sorted((name for name in names if _is_a_document(name)), key=lambda name: _rank(folder / name)):
        if name not in included and RESUBMITTED.sub("", name) not in included - set(names):
            included |= _load(folder, name, sheet, contents)
    # Without a \documentclass, a part may have been loaded before the file that includes it.
    parts = {path for document in contents.documents for path, _ in document.sources if path != document.path}
    contents.documents = [one for one in contents.documents if one.path not in parts] or contents.documents[:1]
    stems = {PurePosixPath(document.path).stem for document in contents.documents}
    passed_over = _SUPPORT if contents.documents else ()  # a lone script may be the answer
    others = [name for name in names if not _is_a_document(name) and _suffix(name) not in passed_over]
    contents.opaque = [name for name in others if PurePosixPath(name).stem not in stems]
    return contents


def _copy(source: Path, folder: Path, name: str, contents: Contents) -> None:
    target = folder / name
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        if _suffix(name) == ".zip":
            for path in unpack(source, target, _MAX_ZIP_BYTES).damaged:
                member = path.relative_to(folder).as_posix()
                contents.unreadable[member] = f"{member}: it is damaged in the zip file"
                path.unlink()
        elif _is_a_document(name) or _suffix(name) in (".sty", ".cls"):
            shutil.copyfile(source, target)
        else:
            target.touch()
    except InputError as error:
        contents.unreadable[name] = str(error).replace(source.name, name)
    except OSError as error:
        contents.unreadable[name] = f"{name}: cannot be opened ({error.strerror})"


def _restore_names(folder: Path, names: list[str]) -> None:
    for name in names:
        if not (original := folder / RESUBMITTED.sub("", name)).exists():
            shutil.copyfile(folder / name, original)


def _load(folder: Path, name: str, sheet: Sheet, contents: Contents) -> set[str]:
    """Add a document to the contents, and return the names of the files that it is made of."""

    def relative(text: str) -> str:
        return text.replace(f"{folder.as_posix()}/", "").replace(f"{folder}{os.sep}", "")

    try:
        loaded = load(folder / name, root=folder, macros_from=[sheet.notation], encoding=sheet.encoding)
        document = renamed(loaded, relative)
    except InputError as error:
        if not str(error).endswith("the file is empty"):
            contents.unreadable[name] = relative(str(error))
        return set()
    contents.documents.append(document)
    return {path for path, _ in document.sources}


def _rank(path: Path) -> int:
    """Whole LaTeX documents come first, as they include the others."""
    with path.open("rb") as file:
        return 0 if b"\\documentclass" in file.read(10_000).replace(b"\0", b"") else 1


def _is_a_document(name: str) -> bool:
    return _suffix(name) in _DOCUMENTS or PurePosixPath(name).name in _ONLINE_TEXT


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()
