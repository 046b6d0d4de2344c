"""`chalkcheck grade`, from the sheet and the submissions to the output folder."""

import os
import pickle
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import lru_cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import InputError
from ..reader.document import Formula, Prose
from ..report import ensure_writable
from .assess.submission import mark_submission, unchecked
from .intake.submissions import Submission, find_submissions
from .marks import overrides
from .marks.classroom import Classroom, KeptFile, Question, Student, answer_store, answers_in, in_brief
from .marks.decisions import Log, placements
from .model import Answer, GradeResult
from .output.copies import Copies
from .output.folder import Output, locked
from .output.gradebooks import given_gradebook
from .output.pages import page_names
from .output.platforms import some_of
from .output.publishing import FILES, publish
from .output.store import checker_version, key_of
from .pool import JobFailure, run_jobs
from .sheet.loading import load_sheet
from .sheet.problems import Problem, Sheet

DEFAULT_TIMEOUT = 120.0

Answers = Mapping[str, Answer]  # by problem


def grade(
    sheet: str | os.PathLike[str],
    submissions: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    key: str | os.PathLike[str] | None = None,
    gradebook: str | os.PathLike[str] | None = None,
    column: str | None = None,
    jobs: int | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    progress: Callable[[int, int], None] | None = None,
    waiting: Callable[[], None] | None = None,
    encoding: str | None = None,
    cache: bool = True,
) -> GradeResult:
    """Check a folder or zip of submissions against a problem sheet, and write grades and pages to the folder `out`.

    `key` is a private file with what the sheet leaves out.
    `gradebook` is Canvas's or Moodle's own export, and `column` the assignment's column in it.
    `jobs` submissions are checked at a time (by default, one for each core), each answer for at most `timeout` seconds.
    `progress` is called with how many are done, of how many, and `waiting` if another run must finish first.
    `encoding` is that of the files which are not saved as Unicode. Without `cache`, the cache on disk is not used.

    Raises `InputError` if a file cannot be read or written. If a check could not finish, everything is written all the
    same, and the result's `faults` say why.
    """
    source, folder = Path(submissions), Path(out)
    if source.resolve() == folder.resolve():
        raise InputError(f"{folder} holds the submissions; choose another folder for the output")
    ensure_writable(folder)
    problems = load_sheet(Path(sheet), encoding, Path(key) if key else None)
    frozen = pickle.dumps(problems)
    overrides.read_overrides(folder / overrides.FILE_NAME, encoding)  # a typo should not cost a whole run
    with TemporaryDirectory(prefix="chalkcheck-") as scratch:
        found, left_out = find_submissions(source, Path(scratch), ignore=[folder, *map(Path, problems.files)])
        accounts = [one.account for one in found]
        book = given_gradebook(Path(gradebook) if gradebook else None, column, problems.title, accounts, encoding)
        with locked(folder, "run", waiting):
            platforms = {f"{account.platform}.csv" for account in accounts if account}
            with locked(folder, "output"):
                Output(folder).ensure_free([*FILES, *platforms, *page_names([one.student for one in found]).values()])
            run = _Run(problems, frozen, folder, found)
            checked, notes = run.check(jobs, timeout, progress, cache)
            questions, students = list(map(_question, problems.problems)), list(run.students())
            classroom = Classroom(problems.title, questions, students, [*problems.notes, *left_out, *notes], encoding)
            result = publish(folder, classroom, book)
            run.store.keep_only({student.record for student in students})
            run.copies.keep_only({file.copy for student in students for file in student.files.values()})
    return replace(result, checked=checked)


class _Run:
    def __init__(self, sheet: Sheet, frozen_sheet: bytes, folder: Path, found: Sequence[Submission]) -> None:
        self.sheet, self.frozen_sheet = sheet, frozen_sheet
        self.store, self.copies = answer_store(folder), Copies(folder)
        self.submissions = {one.student: self.copies.take(one) for one in found}
        self.digests = {name: one.digest() for name, one in self.submissions.items()}
        self.placed = placements(Log(folder).decided())
        sheet_key = key_of(checker_version(), sheet.digest())
        self.keys = {
            name: key_of(sheet_key, digest, sorted(self.placed.get(name, {}).items()))
            for name, digest in self.digests.items()
        }

    def check(
        self, jobs: int | None, timeout: float, progress: Callable[[int, int], None] | None, cache: bool
    ) -> tuple[int, list[str]]:
        """Check what has no complete result yet. Returns how many submissions that was, and notes."""
        work = {
            key: partial(_mark, self.frozen_sheet, self.submissions[name], self.placed.get(name, {}), timeout)
            for name, key in self.keys.items()
            if not (self.store.get(key) or {}).get("complete")
        }
        too_slow = set()
        for done, (key, found) in enumerate(run_jobs(work, jobs, timeout * (len(self.sheet.problems) + 1), cache), 1):
            if any(one.timed_out for one in ([found] if isinstance(found, JobFailure) else found.values())):
                too_slow.add(key)
            answers = _unchecked(self.sheet, found) if isinstance(found, JobFailure) else found
            # An incomplete result is kept to be shown, and never spares a later run the check.
            complete = key not in too_slow and not any(answer.fault for answer in answers.values())
            self.store.put(key, {"answers": {key: asdict(one) for key, one in answers.items()}, "complete": complete})
            if progress:
                progress(done, len(work))
        slow = [name for name, key in self.keys.items() if key in too_slow]
        notes = [f"Not checked within {timeout:g} s: {some_of(slow)}. The next run tries again."] if slow else []
        return sum(key in work for key in self.keys.values()), notes

    def students(self) -> Iterator[Student]:
        for name, submission in self.submissions.items():
            answers = in_brief(answers_in(self.store.get(self.keys[name])))
            files = {own: KeptFile(self.copies.name_of(file), file.shown) for own, file in submission.files.items()}
            about = submission.late, submission.account, files, self.placed.get(name, {})
            yield Student(name, self.digests[name], self.keys[name], answers, *about)


def _unchecked(sheet: Sheet, failure: JobFailure) -> Answers:
    """To run into the user's own time limit is no fault of the run."""
    fault = "" if failure.timed_out else failure.reason
    return {number: replace(answer, fault=fault) for number, answer in unchecked(sheet, failure.reason).items()}


_thaw = lru_cache(maxsize=1)(pickle.loads)  # so that a worker reads the problems once


def _mark(frozen_sheet: bytes, submission: Submission, placed: Mapping[str, str], seconds: float) -> Answers:
    """Workers are handed the sheet as it was loaded. The file may be edited while they run."""
    return mark_submission(_thaw(frozen_sheet), submission, placed=placed, seconds=seconds)


def _question(problem: Problem) -> Question:
    words = (
        f"${piece.text.value}$" if isinstance(piece, Formula) else piece.text.value if isinstance(piece, Prose) else " "
        for piece in problem.as_written
    )
    statement = " ".join("".join(words).split())
    return Question(problem.number, problem.points, problem.digest(), statement, problem.expected)
