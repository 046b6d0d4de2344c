"""What `run_autograder` runs on Gradescope: one submission in, results.json out."""

import json
import sys
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from ..assess.submission import mark_submission, unchecked
from ..intake.submissions import File, Submission, files_under
from ..model import Answer
from ..pool import Failure, run_jobs
from ..sheet.problems import Problem, Sheet, load_sheet
from .saving import save

_TIMEOUT = 8 * 60  # Gradescope stops everything after ten minutes
_PENDING = "Points shown are for answers checked as correct. The course staff sets the points for the others."
_OPENINGS = {
    "correct": "Correct",
    "flawed": "A step is wrong",
    "review": "A person will look at this; nothing was shown to be false",
    "missing": "No answer was found",
}


def main(root: Path) -> None:
    sheet = load_sheet(root / "source" / "sheet" / (root / "source" / "sheet-name.txt").read_text(encoding="utf-8"))
    folder = root / "submission"
    names = {path.relative_to(folder).as_posix(): path for path in files_under(folder)}
    submission = Submission("", {name: File(path, name) for name, path in names.items()})
    job = partial(mark_submission, sheet, submission, typeset=False)
    [(_, answers)] = run_jobs({"": job}, workers=1, timeout=_TIMEOUT)
    if isinstance(answers, Failure):
        answers = unchecked(sheet, answers.reason)
    save(root / "results" / "results.json", json.dumps(results(sheet, answers), indent=2).encode())


def results(sheet: Sheet, answers: Mapping[str, Answer]) -> dict[str, object]:
    earned = sum(problem.points or 0 for problem in sheet.problems if answers[problem.number].outcome == "correct")
    return {
        "score": earned,
        "output": _PENDING,
        "output_format": "text",
        "visibility": "visible",
        "tests": [_test(problem, answers[problem.number]) for problem in sheet.problems],
    }


def _test(problem: Problem, answer: Answer) -> dict[str, object]:
    test: dict[str, object] = {
        "name": f"Problem {problem.number}: {answer.outcome}",
        "name_format": "text",
        "output": f"{_OPENINGS[answer.outcome]}.\n{answer.reason}",
        "output_format": "text",
    }
    if answer.outcome == "correct":
        points = {} if problem.points is None else {"score": problem.points, "max_score": problem.points}
        return test | points | {"status": "passed"}
    # Gradescope shows a test as failed when its score is below its maximum. With no score and no status it is neutral.
    return test if answer.outcome == "review" else test | {"status": "failed"}


if __name__ == "__main__":
    main(Path(sys.argv[1]))
