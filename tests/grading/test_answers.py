"""Each file in answers/ is a problem, then answers to it under `## name: outcome`.

After `flawed` comes a word for the mistake: answers share a group exactly when they share that word. After `review`
come words of the reason. In a problem, what follows a line `KEY` is its key.
"""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from chalkcheck.grading.assess.submission import mark_submission
from chalkcheck.grading.intake.submissions import File, Submission
from chalkcheck.grading.model import Answer
from chalkcheck.grading.sheet.loading import load_sheet

FOLDER = Path(__file__).parent / "answers"
PROBLEMS, CASES = {}, {}
for path in sorted(FOLDER.glob("*.md")):
    PROBLEMS[path.stem], *parts = re.split(r"^## (\S+): (\w+) ?(.*)\n", path.read_text(encoding="utf-8"), flags=re.M)
    for start in range(0, len(parts), 4):
        CASES[f"{path.stem}/{parts[start]}"] = parts[start + 1 : start + 4]
    # Many students copy the question above their answer, which must change nothing.
    own = [answer for case, answer in CASES.items() if case.startswith(f"{path.stem}/")]
    question = PROBLEMS[path.stem].partition("KEY\n")[0]
    for outcome in ("correct", "flawed"):
        for _, words, text in [answer for answer in own if answer[0] == outcome][:1]:
            CASES[f"{path.stem}/copied-{outcome}"] = [outcome, words, question + text]
    CASES[f"{path.stem}/copied-only"] = ["missing", "", question]


@cache
def sheet_for(problem: str):
    text, *key = PROBLEMS[problem].split("KEY\n")
    with TemporaryDirectory() as folder:
        Path(folder, "sheet.md").write_text(f"## Problem 1 (5 points)\n\n{text}", encoding="utf-8")
        Path(folder, "key.md").write_text(f"## Problem 1\n\n{''.join(key)}", encoding="utf-8")
        return load_sheet(Path(folder, "sheet.md"), key=Path(folder, "key.md") if key else None)


@cache
def marked(case: str) -> Answer:
    with TemporaryDirectory() as name:
        work = Path(name, "work.md")
        work.write_text(f"## Problem 1\n{CASES[case][2]}", encoding="utf-8")
        submission = Submission("student", {"work.md": File(work, "work.md")})
        return mark_submission(sheet_for(case.partition("/")[0]), submission, typeset=False)["1"]


@pytest.mark.parametrize("problem", PROBLEMS)
def test_sheet(problem: str) -> None:
    assert sheet_for(problem).notes == []


@pytest.mark.parametrize("case", CASES)
def test_outcome(case: str) -> None:
    outcome, words, _ = CASES[case]
    answer = marked(case)
    assert answer.outcome == outcome, answer.reason
    assert outcome == "flawed" or words in answer.reason
    points_at_a_step = outcome == "flawed" or re.search("probably a mistake|seem right|seems wrong", answer.reason)
    assert (answer.first_error_line is not None) == bool(points_at_a_step)


@pytest.mark.parametrize("problem", PROBLEMS)
def test_groups(problem: str) -> None:
    expected, found = defaultdict(set), defaultdict(set)
    for case, (outcome, mistake, _) in CASES.items():
        if outcome == "flawed" and case.startswith(f"{problem}/"):
            expected[mistake].add(case)
            found[marked(case).mistake].add(case)
    assert list(found.values()) == list(expected.values())
