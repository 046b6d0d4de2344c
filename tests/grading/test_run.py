"""Whole runs on the example under docs/: what is written, and what a rerun keeps."""

import csv
import json
import os
import shutil
import subprocess
import sys
import zipfile
from functools import partial
from pathlib import Path

import chalkcheck
import pytest
from chalkcheck.grading import run
from chalkcheck.grading.model import GradeResult
from chalkcheck.grading.pool import run_jobs

EXAMPLE = Path(__file__).parents[2] / "docs" / "example"
OUTCOMES = {"ada": ["correct", "correct"], "ben": ["review", "flawed"], "cho": ["missing", "flawed"]}
SOLVED = "## Problem 1\nWe have $(x-2)^2 \\ge 0$, so $x^2 + 4 \\ge 4x$, so $x + 4/x \\ge 4$.\n"


@pytest.fixture
def course(tmp_path: Path) -> Path:
    return Path(shutil.copytree(EXAMPLE, tmp_path / "course"))


@pytest.fixture
def empty(course: Path) -> Path:
    shutil.rmtree(course / "submissions")
    return course


def grade(course: Path, **options: object) -> GradeResult:
    return chalkcheck.grade(course / "sheet.md", course / "submissions", course / "out", jobs=1, **options)


def outcomes(result: GradeResult) -> dict[str, list[str]]:
    return {row.student: [one.outcome for one in result.grades if one.student == row.student] for row in result.grades}


def hand_in(course: Path, files: dict[str, str | bytes]) -> None:
    for name, content in files.items():
        path = course / "submissions" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)


def test_the_command(course: Path) -> None:
    command = [sys.executable, "-m", "chalkcheck", "grade", "sheet.md", "submissions", "--out", "out", "--json"]
    done = subprocess.run(command, cwd=course, capture_output=True, text=True)
    assert done.returncode == 1, done.stderr
    assert json.loads(done.stdout) == json.loads((course / "out" / "grades.json").read_text())
    with (course / "out" / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [",".join([*row[:5], *row[6:8]]) for row in csv.reader(file)]
    assert rows == [
        "student,problem,outcome,first_error_line,file,points,max_points",
        "ada,1,correct,,ada.tex,4,4",
        "ada,2,correct,,ada.tex,6,6",
        "ben,1,review,,ben.md,,4",
        "ben,2,flawed,3,ben.md,,6",
        "cho,1,missing,,cho.md,,4",
        "cho,2,flawed,5,cho.md,,6",
    ]
    assert [group["students"] for group in json.loads(done.stdout)["mistakes"]] == [["ben", "cho"]]


def test_pages_keep_students_apart_and_text_as_text(course: Path) -> None:
    hand_in(course, {"<img src=x>.md": SOLVED + "So <script>alert(1)</script> $\\text{<img src=y>} = 1$."})
    grade(course)
    pages = {path.stem: path.read_text(encoding="utf-8") for path in (course / "out").rglob("*.html")}
    assert sorted(pages) == ["ada", "ben", "cho", "img_src_x", "index"]
    assert not [name for name, page in pages.items() if "<script" in page or "<img" in page or "chalkcheck-" in page]
    assert "<details" not in pages["ada"] and pages["cho"].count("<details") == 1  # only a mistake has its verdict
    assert "Clearly" in pages["ben"] and "Clearly" not in pages["cho"] and "ben.md" not in pages["cho"]


def test_a_rerun_checks_only_what_changed(course: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    assert grade(course).checked == 3
    assert grade(course).checked == 0
    hand_in(course, {"cho.md": SOLVED})
    (course / "submissions" / "ben.md").unlink()
    result = grade(course)
    assert (result.checked, outcomes(result)) == (1, {"ada": OUTCOMES["ada"], "cho": ["correct", "missing"]})
    assert not (course / "out" / "feedback" / "ben.html").exists()
    (course / "sheet.md").write_text((course / "sheet.md").read_text().replace("4 points", "5 points"))
    assert grade(course).checked == 2
    monkeypatch.setattr(run, "checker_version", lambda: "newer")
    assert grade(course).checked == 2


def test_a_damaged_record_is_made_again(course: Path) -> None:
    grade(course)
    for record in (course / "out" / ".chalkcheck").rglob("*.json"):
        record.write_text('{"format": 1, "val')
    assert outcomes(grade(course)) == OUTCOMES


def test_an_interrupted_run_resumes(course: Path) -> None:
    def interrupt(done: int, total: int) -> None:
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        grade(course, progress=interrupt)
    result = grade(course)
    assert (result.checked, outcomes(result)) == (1, OUTCOMES)


def kill_at_ben(work: dict[str, partial], *options):
    jobs = {key: partial(os._exit, 9) if job.args[1].student == "ben" else job for key, job in work.items()}
    return run_jobs(jobs, *options)


def test_a_killed_worker_costs_one_students_rows_for_one_run(course: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    with monkeypatch.context() as patch:
        patch.setattr(run, "run_jobs", kill_at_ben)
        assert outcomes(grade(course)) == {**OUTCOMES, "ben": ["review", "review"]}
    result = grade(course)
    assert (result.checked, outcomes(result)) == (1, OUTCOMES)


def test_overrides_survive_and_are_flagged_when_the_work_changes(course: Path) -> None:
    def points(result: GradeResult) -> list[tuple[float | None, bool]]:
        return [(row.points, row.stale) for row in result.grades if row.student != "ada"]

    mistake = grade(course).mistakes[0].id
    written = f"student;problem;mistake;points;comment\r\nben;1;;1,5;Say why.\r\n;;{mistake};2;\r\n".encode()
    (course / "out" / "overrides.csv").write_bytes(written)
    assert points(grade(course)) == [(1.5, False), (2, False), (None, False), (2, False)]
    assert "Say why." in (course / "out" / "feedback" / "ben.html").read_text(encoding="utf-8")
    hand_in(course, {"ben.md": SOLVED})
    for _ in range(2):
        result = grade(course)
        assert points(result) == [(1.5, True), (2, True), (None, False), (2, False)]
        assert "has changed" in result.grades[2].reason and "edit overrides.csv:2" in result.notes[0]
    assert (course / "out" / "overrides.csv").read_bytes() == written
    (course / "out" / "overrides.csv").write_bytes(written.replace(b"1,5", b"4"))
    assert points(grade(course))[0] == (4, False)


def test_an_override_is_about_the_work_that_was_shown(course: Path) -> None:
    grade(course)
    (course / "out" / "overrides.csv").write_text("student,problem,points\nben,1,0\n")
    hand_in(course, {"ben.md": SOLVED})
    assert grade(course).grades[2].stale


def test_odd_submissions_affect_only_their_own_rows(empty: Path) -> None:
    hand_in(
        empty,
        {
            "binary.md": bytes(range(256)),
            "blank.md": "",
            "borrows.tex": r"\input{good.md} \input{../good.md}",
            "broken.ipynb": '{"cells": [',
            "by-file/problem1.md": SOLVED.partition("\n")[2],
            "good.md": SOLVED,
            "half-scanned/typed.md": SOLVED,
            "half-scanned/page2.jpg": b"\xff\xd8",
            "huge.md": SOLVED + "x" * 6_000_000,
            "pdf.pdf": b"%PDF-1.4",
            "quarto.qmd": SOLVED,
            "script.py": "print(4)",
            "two/draft.md": "## Problem 1\nWe have $x + 4/x = x + 4$.",
            "two/final.md": SOLVED,
            "unheaded.md": SOLVED + "\nNext, we have $E[(X-3)^2] = E[X^2] - 6E[X] + 9 = 2$.",
            "windows.md": SOLVED.replace("\n", "\r\n").encode("utf-16"),
            "with-pdf.md": SOLVED,
            "with-pdf.pdf": b"%PDF-1.4",
        },
    )
    with zipfile.ZipFile(empty / "submissions" / "zipped.zip", "w") as archive:
        archive.writestr("work/answers.md", SOLVED)
    unsure, half = ["review", "review"], ["correct", "missing"]
    assert outcomes(grade(empty)) == {
        **dict.fromkeys(("binary", "borrows", "broken", "huge", "pdf", "script", "unheaded"), unsure),
        **dict.fromkeys(("by-file", "good", "quarto", "windows", "with-pdf", "zipped"), half),
        "blank": ["missing", "missing"],
        "half-scanned": ["correct", "review"],
        "two": ["review", "missing"],
    }


def test_canvas_files_find_each_other(empty: Path) -> None:
    main = r"\documentclass{article} \newcommand{\y}{x} \begin{document} \input{rest} \end{document}"
    rest = "\\section*{Problem 1}\nWe have $(\\y - 2)^2 = \\y^2 + 4$."
    hand_in(empty, {"ada_1_11_main-1.tex": main, "ada_1_12_rest-1.tex": rest})
    first = grade(empty).grades[0]
    assert (first.student, first.outcome, first.first_error_line) == ("ada", "flawed", 2)
    assert first.file == "ada_1_12_rest-1.tex"
