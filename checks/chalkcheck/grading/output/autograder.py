"""What `run_autograder` runs on Gradescope: one submission in, results.json out."""

import json
import pickle
import sys
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from ..assess.submission import mark_submission, unchecked
from ..intake.submissions import File, Submission, files_under
from ..model import Answer
from ..pool import JobFailure, run_jobs
from ..sheet.problems import Problem, Sheet
from .saving import save

_TIMEOUT = 4 * 60  # of CPU time: Gradescope gives half a core, and stops everything after ten minutes
_PENDING = "There is no total yet: the course staff sets the points for {problems}."
_FOR_STAFF = "The autograder's score counts only the answers that it found correct. Add the points for {problems}."
_OPENINGS = {
    "correct": "Correct",
    "flawed": "A step is wrong",
    "review": "A person will look at this; nothing was shown to be false",
    "missing": "No answer was found",
}


def main(root: Path) -> None:
    sheet = pickle.loads((root / "source" / "sheet.pickle").read_bytes())  # the same chalkcheck wrote it
    folder = root / "submission"
    names = {path.relative_to(folder).as_posix(): path for path in files_under(folder)}
    submission = Submission("", {name: File(path, name) for name, path in names.items()})
    # If the container runs out of memory, this process may be the one that is killed.
    _report(root, sheet, unchecked(sheet, "the autograder was stopped"))
    job = partial(mark_submission, sheet, submission, typeset=False, seconds=_TIMEOUT / (len(sheet.problems) + 1))
    [(_, answers)] = run_jobs({"": job}, workers=1, timeout=_TIMEOUT, cache=False)
    if isinstance(answers, JobFailure):
        answers = unchecked(sheet, answers.reason)
    _report(root, sheet, answers)


def _report(root: Path, sheet: Sheet, answers: Mapping[str, Answer]) -> None:
    save(root / "results" / "results.json", json.dumps(results(sheet, answers), indent=2).encode())


def results(sheet: Sheet, answers: Mapping[str, Answer]) -> dict[str, object]:
    """Gradescope needs a score, and shows it to a student unless a test is hidden. So one is, while any is unset."""
    scored = [one for one in sheet.problems if answers[one.number].outcome == "correct" and one.points is not None]
    unset = [problem.number for problem in sheet.problems if problem not in scored]
    problems = f"{'problem' if len(unset) == 1 else 'problems'} {', '.join(unset)}"
    private = [f"Problem {number}: {answer.private}" for number, answer in answers.items() if answer.private]
    for_staff = {
        "name": "For the course staff",
        "output": "\n".join([_FOR_STAFF.format(problems=problems), *private]),
        "output_format": "text",
        "visibility": "hidden",
    }
    tests = [_test(problem, answers[problem.number]) for problem in sheet.problems]
    return {
        "score": sum(problem.points or 0 for problem in scored),
        "output": _PENDING.format(problems=problems) if unset else "Every answer was checked as correct.",
        "output_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "tests": [*tests, for_staff] if unset else tests,
    }


def _test(problem: Problem, answer: Answer) -> dict[str, object]:
    test: dict[str, object] = {
        "name": f"Problem {problem.number}: {answer.outcome}",
        "name_format": "text",
        "output": f"{_OPENINGS[answer.outcome]}.\n{answer.reason}",
        "output_format": "text",
        "visibility": "visible",
    }
    if answer.outcome == "correct":
        points = {} if problem.points is None else {"score": problem.points, "max_score": problem.points}
        return test | points | {"status": "passed"}
    # Gradescope shows a test as failed when its score is below its maximum. With no score and no status it is neutral.
    return test if answer.outcome == "review" else test | {"status": "failed"}


if __name__ == "__main__":
    main(Path(sys.argv[1]))
