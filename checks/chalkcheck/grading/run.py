"""`chalkcheck grade`, from the sheet and the submissions to the output folder."""

import os
import pickle
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from functools import lru_cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import InputError
from ..report import ensure_writable
from .assess.submission import mark_submission, unchecked
from .intake.contents import RESUBMITTED
from .intake.submissions import Submission, find_submissions, natural_order
from .model import Answer, Grade, GradeResult, MistakeGroup
from .output import overrides
from .output.pages import class_page, feedback_page, page_names
from .output.points import History, apply_overrides
from .output.saving import save
from .output.store import Store, checker_version, key_of
from .output.tables import grades_csv, grades_json
from .pool import Failure, run_jobs
from .sheet.problems import Problem, Sheet, check_sheet, load_sheet

DEFAULT_TIMEOUT = 120.0

_STATE = ".chalkcheck"
_STALE = "The submission has changed since its override was written."

Answers = Mapping[str, Answer]  # by problem


def grade(
    sheet: str | os.PathLike[str],
    submissions: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    jobs: int | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    progress: Callable[[int, int], None] | None = None,
    encoding: str | None = None,
) -> GradeResult:
    """Check a folder or zip of submissions against a problem sheet, and write grades and pages to the folder `out`.

    `jobs` submissions are checked at a time (by default, one for each core), each for at most `timeout` seconds.
    `progress` is called with how many are done, of how many. `encoding` is that of the files which are not saved as
    Unicode. Raises `InputError` if the sheet is not fit to grade by, or a file cannot be read or written.
    """
    source, folder = Path(submissions), Path(out)
    if source.resolve() == folder.resolve():
        raise InputError(f"{folder} holds the submissions; choose another folder for the output")
    ensure_writable(folder)
    problems = load_sheet(Path(sheet), encoding)
    frozen = pickle.dumps(problems)
    overrides.read_overrides(folder / overrides.FILE_NAME, encoding)  # a typo should not cost a whole run
    store = Store(folder / _STATE / "answers")
    sheet_key = key_of(checker_version(), problems.digest())
    with TemporaryDirectory(prefix="chalkcheck-") as scratch:
        found, notes = find_submissions(source, Path(scratch), ignore=[folder, *problems.files])
        if (warnings := store.get(sheet_key)) is None:
            store.put(sheet_key, warnings := check_sheet(problems))
        digests = {submission.student: submission.digest() for submission in found}
        keys = {student: key_of(sheet_key, digest) for student, digest in digests.items()}
        waiting = {keys[one.student]: one for one in found if not _settled(store, keys[one.student], timeout)}
        _check(problems, frozen, waiting, store, jobs, timeout, progress)

    def answers_of(student: str) -> Answers:
        return {number: Answer(**answer) for number, answer in store.get(keys[student])["answers"].items()}

    result = _publish(problems, found, digests, answers_of, [*warnings, *notes], folder)
    store.keep_only({sheet_key, *keys.values()})
    return replace(result, checked=sum(key in waiting for key in keys.values()))


def _settled(store: Store, key: str, timeout: float) -> bool:
    """Whether checking again would be in vain. A killed worker earns another try, a slow one only with more time."""
    record = store.get(key)
    return record is not None and (record["retry_above"] is None or timeout <= record["retry_above"])


def _check(
    sheet: Sheet,
    frozen: bytes,
    waiting: Mapping[str, Submission],
    store: Store,
    jobs: int | None,
    timeout: float,
    progress: Callable[[int, int], None] | None,
) -> None:
    mark = partial(_mark, frozen)
    work = {key: partial(mark, submission) for key, submission in waiting.items()}
    for done, (key, answers) in enumerate(run_jobs(work, jobs, timeout), 1):
        retry_above = None
        if isinstance(answers, Failure):
            retry_above = timeout if answers.timed_out else 0
            answers = unchecked(sheet, answers.reason)
        store.put(key, {"answers": {key: asdict(value) for key, value in answers.items()}, "retry_above": retry_above})
        if progress:
            progress(done, len(work))


_thaw = lru_cache(maxsize=1)(pickle.loads)  # so that a worker reads the problems once


def _mark(frozen_sheet: bytes, submission: Submission) -> dict[str, Answer]:
    """Workers are handed the sheet as it was loaded. The file may be edited while they run."""
    return mark_submission(_thaw(frozen_sheet), submission)


def _publish(
    sheet: Sheet,
    submissions: Sequence[Submission],
    digests: Mapping[str, str],
    answers_of: Callable[[str], Answers],
    notes: Sequence[str],
    folder: Path,
) -> GradeResult:
    # The typeset work of a large class is never all in memory: it is read again for each page.
    briefs = {
        (one.student, number): replace(answer, html="")
        for one in submissions
        for number, answer in answers_of(one.student).items()
    }
    grades = [
        _grade(one, problem, briefs[one.student, problem.number]) for one in submissions for problem in sheet.problems
    ]
    state = Store(folder / _STATE)
    history = History(**state.get("history") or {})
    # Read now, as the assistant may have gone on writing during the run.
    wishes = overrides.read_overrides(folder / overrides.FILE_NAME, sheet.encoding)
    notes = [*notes, *overrides.encoding_notes(folder / overrides.FILE_NAME, sheet.encoding)]
    grades, warnings, history = apply_overrides(grades, wishes, digests, history)
    flagged = [replace(grade, reason=f"{_STALE} {grade.reason}") if grade.stale else grade for grade in grades]
    result = GradeResult(tuple(flagged), _groups(grades, briefs), (*notes, *warnings), checked=0)

    pages = page_names(list(digests))
    by_student: dict[str, list[Grade]] = defaultdict(list)
    for row in grades:
        by_student[row.student].append(row)
    for student, own in by_student.items():
        save(folder / pages[student], feedback_page(sheet, own, answers_of(student)))
    for gone in set(state.get("pages") or ()) - set(pages.values()):
        (folder / "feedback" / Path(gone).name).unlink(missing_ok=True)
    state.put("pages", list(pages.values()))
    save(folder / "index.html", class_page(sheet, result, pages))
    save(folder / "grades.json", grades_json(result).encode())
    state.put("history", asdict(history))
    if not (folder / overrides.FILE_NAME).exists():
        save(folder / overrides.FILE_NAME, overrides.TEMPLATE)
    save(folder / "grades.csv", grades_csv(result))  # last, as Excel may be holding it open
    return result


def _grade(submission: Submission, problem: Problem, answer: Answer) -> Grade:
    return Grade(
        submission.student,
        problem.number,
        answer.outcome,
        first_error_line=answer.first_error_line,
        file=_shown(submission, answer.file),
        reason=answer.reason,
        points=problem.points if answer.outcome == "correct" else None,
        max_points=problem.points,
        mistake=answer.mistake and f"m{problem.number}-{answer.mistake}",
        late=submission.late,
    )


def _shown(submission: Submission, name: str) -> str:
    """Where the assistant finds the file. One inside a student's own zip is shown under that zip."""
    for own, file in submission.files.items():
        if name == own or name.startswith(f"{own}/"):
            return file.shown + name.removeprefix(own)
    return next((file.shown for own, file in submission.files.items() if RESUBMITTED.sub("", own) == name), name)


def _groups(grades: Sequence[Grade], answers: Mapping[tuple[str, str], Answer]) -> tuple[MistakeGroup, ...]:
    members: dict[tuple[str, str], list[str]] = defaultdict(list)
    for row in grades:
        if row.mistake:
            members[row.mistake, row.problem].append(row.student)
    groups = []
    for (name, problem), students in members.items():
        first = answers[students[0], problem]
        groups.append(MistakeGroup(name, problem, tuple(students), first.reading, first.repair, first.message))
    return tuple(sorted(groups, key=lambda group: (-len(group.students), natural_order(group.problem))))
