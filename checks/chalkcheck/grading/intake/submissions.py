"""Who handed in which files: plain folders, and the bulk downloads of Canvas, Moodle and Gradescope."""

import hashlib
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ...errors import InputError
from ...limits import MAX_SUBMISSIONS
from .archives import Unpacked, is_litter, unpack

_GRADESCOPE_INDEX = "submission_metadata.yml"
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)_?(?P<file>.*)")
_CANVAS = re.compile(
    r"(?:(?:LATE_)?anon_(?:LATE_)?(?P<alias>[a-z0-9]+)(?:_LATE)?|(?P<name>.+?)(?:_LATE)?_(?P<id>\d+))"
    r"_(?:(?P<attachment>\d+)_|(?=(?:text|link)\.html$))(?P<file>.+)",
    re.IGNORECASE,
)
_NEVER_WORK = {".sty", ".cls", ".bib", ".csv", ".xlsx", ".yml", ".yaml", ".json"}


@dataclass(frozen=True)
class File:
    path: Path
    shown: str  # its place in the download, for the assistant
    damaged: bool = False


@dataclass(frozen=True)
class Account:
    """How a platform knows a student, from the names in its download."""

    platform: Literal["canvas", "moodle"]
    id: str
    attachment: str = ""  # Canvas's number of one of their files


@dataclass(frozen=True)
class Submission:
    student: str
    files: Mapping[str, File]  # by the name that the student gave each
    late: bool = False
    account: Account | None = None

    def digest(self) -> str:
        """Changes when, and only when, a file's name or content does."""
        total = hashlib.sha256()
        for name, file in sorted(self.files.items()):
            try:
                with file.path.open("rb") as content:
                    total.update(hashlib.file_digest(content, "sha256").digest())
            except OSError:
                total.update(b"unreadable")
            total.update(ascii((name, file.damaged)).encode())
        return total.hexdigest()


@dataclass(frozen=True)
class _Owner:
    name: str
    id: str = ""  # tells namesakes apart


@dataclass(frozen=True)
class _Entry:
    """A file or folder at the top of the download."""

    path: Path
    owner: _Owner
    own_name: str  # of a file
    late: bool = False
    account: Account | None = None


def find_submissions(source: Path, scratch: Path, ignore: Collection[Path] = ()) -> tuple[list[Submission], list[str]]:
    """The submissions in a folder or zip, and notes on what was left out. A zip is unpacked in `scratch`."""
    if not source.exists():
        raise InputError(f"{source}: no such file or folder")
    if source.is_dir():
        folder, unpacked = source, Unpacked()
    elif source.suffix.lower() == ".zip":
        folder, unpacked = scratch, unpack(source, scratch)
    else:
        raise InputError(f"{source}: the submissions must be a folder or a zip file")
    notes = [f"Left out {name}: it is a link, or its path is not safe to unpack." for name in unpacked.left_out]
    try:
        folder = _unwrapped(folder, zipped=folder is scratch)
        ignored = {path.resolve() for path in ignore}
        entries = _entries(folder, [path for path in _listing(folder) if path.resolve() not in ignored])
        submissions = _gather(entries, folder, unpacked.damaged, notes)
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from error
    if not submissions:
        raise InputError(f"{source} holds no submissions")
    if len(submissions) > MAX_SUBMISSIONS:
        raise InputError(f"{source} holds {len(submissions):,} submissions; the limit is {MAX_SUBMISSIONS:,}")
    return submissions, notes


def files_under(folder: Path) -> Iterator[Path]:
    """Every file but litter. Links are not followed, as they may lead out of a submission."""
    for path in _listing(folder):
        if path.is_symlink():
            continue
        if path.is_dir():
            yield from files_under(path)
        elif path.is_file():
            yield path


def natural_order(name: str) -> list[tuple[int, str]]:
    """A sort key that puts s2 before s10."""
    return [(int(digits or -1), rest) for digits, rest in re.findall(r"([0-9]{1,18})|([^0-9]+)", name.casefold())]


def _listing(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not is_litter(path.name))


def _unwrapped(folder: Path, zipped: bool) -> Path:
    """Inside the one folder that zipping or exporting put around the class, unless that folder is one student's."""
    while len(listing := _listing(folder)) == 1 and listing[0].is_dir() and not _MOODLE.fullmatch(listing[0].name):
        names = [path.name for path in _listing(listing[0])]
        bulk = any(name == _GRADESCOPE_INDEX or _MOODLE.fullmatch(name) or _CANVAS.fullmatch(name) for name in names)
        if not bulk and not (zipped and len(names) > 1 and "main.tex" not in names):
            break
        folder = listing[0]
    return folder


def _entries(folder: Path, paths: Sequence[Path]) -> Iterator[_Entry]:
    submitters = _gradescope_submitters(folder / _GRADESCOPE_INDEX)
    canvas = {path: match for path in paths if path.is_file() and (match := _CANVAS.fullmatch(path.name))}
    # Canvas never repeats an attachment's number; hw_3_2025_ann.tex and hw_3_2025_bo.tex only look like its names.
    attachments = Counter(match["attachment"] for match in canvas.values() if match["attachment"])
    for path in paths:
        if path.name in submitters:
            yield from (_Entry(path, owner, path.name) for owner in submitters[path.name])
        elif match := _MOODLE.fullmatch(path.name):
            owner = _Owner(match["name"], match["id"])
            yield _Entry(path, owner, match["file"] or path.name, account=Account("moodle", owner.id))
        elif (match := canvas.get(path)) and attachments[match["attachment"]] <= 1:
            owner = _Owner(f"anon_{match['alias']}") if match["alias"] else _Owner(match["name"], match["id"])
            late = "LATE" in path.name[: match.start("file")].upper().split("_")
            account = Account("canvas", owner.id, match["attachment"] or "") if owner.id else None
            yield _Entry(path, owner, match["file"], late, account)
        elif path.name != _GRADESCOPE_INDEX:
            yield _Entry(path, _Owner(path.name if path.is_dir() else path.stem), path.name)


def _gradescope_submitters(index: Path) -> dict[str, list[_Owner]]:
    if not index.is_file():
        return {}
    import yaml

    try:
        # The base loader builds only strings, lists and dictionaries, whatever Ruby tags the export holds.
        records = yaml.load(index.read_bytes(), Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return {
            key: [_Owner(person[":name"].strip(), person.get(":sid") or person.get(":email") or key) for person in team]
            for key, record in records.items()
            if (team := record.get(":submitters"))
        }
    except (yaml.YAMLError, AttributeError, KeyError, TypeError) as error:
        raise InputError(f"{_GRADESCOPE_INDEX} is damaged: it does not list each submission's :submitters:") from error


def _gather(entries: Iterator[_Entry], folder: Path, damaged: Collection[Path], notes: list[str]) -> list[Submission]:
    owned: dict[_Owner, list[_Entry]] = defaultdict(list)
    for entry in entries:
        owned[_Owner(_printable(entry.owner.name), entry.owner.id)].append(entry)
    namesakes = Counter(owner.name for owner in owned)
    submissions = []
    for owner, own in owned.items():
        if not owner.id and all(entry.path.is_file() and entry.path.suffix.lower() in _NEVER_WORK for entry in own):
            notes += [f"Left out {_printable(entry.path.name)}: it is not a submission." for entry in own]
            continue
        files: dict[str, File] = {}
        for entry in own:
            for name, path in _own_files(entry):
                while name in files:
                    name = f"again-{name}"
                files[name] = File(path, _printable(path.relative_to(folder).as_posix()), path in damaged)
        student = f"{owner.name} ({owner.id})" if namesakes[owner.name] > 1 and owner.id else owner.name
        account = max((entry.account for entry in own if entry.account), key=lambda one: one.attachment, default=None)
        submissions.append(Submission(student, files, any(entry.late for entry in own), account))
    return sorted(submissions, key=lambda submission: natural_order(submission.student))


def _own_files(entry: _Entry) -> list[tuple[str, Path]]:
    if not entry.path.is_dir():
        return [] if is_litter(entry.own_name) else [(_printable(entry.own_name), entry.path)]
    return [(_printable(path.relative_to(entry.path).as_posix()), path) for path in files_under(entry.path)]


def _printable(name: str) -> str:
    """A file's name may hold control characters, or bytes that are no text at all."""
    return unicodedata.normalize("NFC", re.sub(r"[\x00-\x1f\x7f\ud800-\udfff]", "?", name))
