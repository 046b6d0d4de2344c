"""Graded classes made from given answers, so that tests of what follows the checking need no checking."""

import csv
import shutil
from pathlib import Path
from unittest.mock import patch

import chalkcheck
from chalkcheck.grading import run
from chalkcheck.grading.model import Answer

RELEASED = Path(__file__).parents[1] / "grading" / "released"
SCRIPT = "<img src=x onerror='window.attacked=1'><script>window.attacked=1</script>"

RIGHT = Answer("correct", "Every step is proved.", html="<p>right work</p>")
SQUARED = Answer(
    "flawed",
    "Line 3: $a = b$ is false.",
    line=3,
    mistake="abc123",
    reading="a = b",
    html='<p>wrong work</p><details class="step refuted">counterexample</details>',
)
UNSURE = Answer("review", "Read it by hand.", html='<p>vague work</p><details class="step undecided">unsure</details>')
SEVEN = Answer("review", "The answer differs.", final="f7", final_reading="7", private="The key has $SECRET$.")
STRAY = Answer("review", "It may be elsewhere.", unplaced={"p1": "<p>stray words</p>"})
NOTHING = Answer("missing", "No answer to this problem was found.")

# Problem 1 has 4 points, and problem 2 has 6.
CANVAS = {
    "ada_101_9001_hw.md": (RIGHT, RIGHT),
    "ben_LATE_102_9002_hw.md": (UNSURE, SQUARED),
    "cho_103_9003_hw.md": (NOTHING, SQUARED),
    "dan_104_9004_hw.md": (SEVEN, STRAY),
    "eve_105_9005_hw.md": (SEVEN, RIGHT),
}


def grade(folder, answers=CANVAS, contents=None, sheet=RELEASED / "sheet.md", **options):
    """Grades files of these names, as if the checker had found these answers in them."""
    shutil.rmtree(folder / "submissions", ignore_errors=True)
    for name in answers:
        path = folder / "submissions" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes((contents or {}).get(name, name.encode()))

    def mark(sheet, submission, **_):
        return dict(zip("12", answers[next(iter(submission.files.values())).shown], strict=True))

    with (
        patch.object(run, "run_jobs", lambda work, *_: ((key, job()) for key, job in work.items())),
        patch.object(run, "mark_submission", mark),
    ):
        return chalkcheck.grade(sheet, folder / "submissions", folder / "graded", **options)


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))
