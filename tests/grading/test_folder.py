"""What can go wrong in an output folder between and during runs, and a folder that version 0.1.0 wrote."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from threading import Event, Thread

import chalkcheck
import pytest
from chalkcheck.cli import app
from chalkcheck.errors import InputError
from chalkcheck.grading import run
from chalkcheck.grading.assess.submission import mark_submission
from chalkcheck.grading.output.publishing import publish
from chalkcheck.grading.pool import JobFailure
from typer.testing import CliRunner

RELEASED = Path(__file__).parent / "released"
ADA, BEN, CHO = "byronada", "okriben", "parkcho"
HEADER = "student,problem,mistake,points,comment\n"
RIGHT = "## Problem 2\nWe have $E[(X-3)^2] = E[X^2] - 6E[X] + 9 = 5 - 12 + 9 = 2$.\n"


@pytest.fixture
def released(tmp_path, monkeypatch):
    """Its overrides.csv has a row for a group, one whose work has changed, and one that no run has seen yet."""
    monkeypatch.chdir(shutil.copytree(RELEASED, tmp_path / "course"))


@pytest.fixture
def course(released):
    shutil.rmtree("graded")
    edit(work_of(BEN), ", so I think the sheet has a typo", "")


@pytest.fixture
def marking(monkeypatch):
    """Checks in this process, and lets a test change what comes of it: `marking(change)`."""

    def install(change=lambda submission, answers: answers):
        monkeypatch.setattr(run, "run_jobs", lambda work, *_: ((key, job()) for key, job in work.items()))
        monkeypatch.setattr(run, "mark_submission", lambda *a, **k: change(a[1], mark_submission(*a, **k)))

    install()
    return install


def grade(**options):
    return chalkcheck.grade("sheet.md", "submissions", "graded", jobs=1, **options)


def edit(path, old, new):
    text = Path(path).read_text(encoding="utf-8")
    assert old in text
    Path(path).write_text(text.replace(old, new), encoding="utf-8")


def work_of(student):
    return next(Path("submissions").glob(f"{student}_*"))


def overridden(result):
    return {(row.student, row.problem): (row.points, row.stale) for row in result.grades if row.overridden}


def rename_mistakes(submission, answers):
    renamed = replace(answers["2"], outcome="flawed", mistake="ffffff")
    return answers if submission.student == ADA else answers | {"2": renamed}


def test_a_sheet_edited_during_a_run_poisons_nothing(course, marking):
    original = Path("sheet.md").read_text()
    first = grade(progress=lambda *_: Path("sheet.md").write_text(original.replace("(X - 3)^2] = 2", "X] = 2")))
    Path("sheet.md").write_text(original)
    again = grade()
    shutil.rmtree("graded")
    assert again.checked == 0 and first.grades == again.grades == grade().grades


def test_a_submission_edited_during_a_run_poisons_nothing(course, marking):
    original = work_of(CHO).read_text()
    grade(progress=lambda *_: work_of(CHO).write_text(RIGHT))
    work_of(CHO).write_text(original)
    assert grade().grades[-1].outcome == "flawed"


@pytest.mark.parametrize("fault", ["the clock stopped it", "z3 cannot start", "an internal error (KeyError)"])
def test_a_fault_is_reported_and_never_repeated(course, marking, fault):
    def strike(submission, answers):
        struck = replace(answers["1"], outcome="review", fault=fault)
        return answers | {"1": struck} if submission.student == ADA else answers

    marking(strike)
    done = CliRunner().invoke(app, ["grade", "sheet.md", "submissions", "--out", "graded"])
    assert done.exit_code == 2 and f"{ADA}, problem 1: {fault}" in done.output
    written = json.loads(Path("graded/grades.json").read_text())
    assert [row["outcome"] for row in written["grades"][:2]] == ["review", "correct"] and len(written["grades"]) == 6
    marking()
    healthy = grade()
    assert (healthy.checked, healthy.grades[0].outcome, healthy.faults) == (1, "correct", ())


def test_a_timeout_is_not_repeated(course, marking, monkeypatch):
    monkeypatch.setattr(run, "run_jobs", lambda work, *_: ((key, JobFailure("slow", timed_out=True)) for key in work))
    slow = grade()
    assert "Not checked within 120 s" in slow.notes[0] and not slow.faults
    marking()
    assert grade().grades[0].outcome == "correct"


@pytest.mark.parametrize("name", ["grades.csv", "index.html", "totals.csv", "canvas.csv", f"feedback/{BEN}.html"])
def test_a_persons_file_is_not_overwritten(course, name):
    own = Path("graded", name)
    own.parent.mkdir(parents=True)
    own.write_text("mine")
    with pytest.raises(InputError, match=f"would overwrite {name}"):
        grade(progress=pytest.fail)
    assert own.read_text() == "mine"


def test_a_file_that_a_person_edited_is_kept(course, marking):
    grade()
    written = Path("graded/grades.csv").read_bytes()
    Path("graded/grades.csv").write_text("my points")
    assert "grades-edited-1.csv" in grade().notes[-1]
    assert Path("graded/grades-edited-1.csv").read_text() == "my points"
    assert Path("graded/grades.csv").read_bytes() == written
    assert not grade().notes


def test_a_second_run_waits_for_the_first(course, marking):
    results, is_waiting = [], Event()
    second = Thread(target=lambda: results.append(grade(waiting=is_waiting.set)))

    def start_second(done, total):
        if done == 1:
            second.start()
            assert is_waiting.wait(120)

    first = grade(progress=start_second)
    second.join()
    assert (first.checked, results[0].checked, results[0].grades) == (3, 0, first.grades)


def test_a_killed_run_leaves_no_lock(course, marking):
    code = "import pathlib, sys; from chalkcheck.grading.output.folder import locked\n"
    code += "with locked(pathlib.Path('graded'), 'run'): print(flush=True); sys.stdin.read()"
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        assert grade(waiting=holder.kill).checked == 3
        assert holder.poll() is not None


def test_an_override_is_flagged_when_its_own_problem_changes(course, marking):
    grade()
    Path("graded/overrides.csv").write_text(f"{HEADER}{BEN},1,,1,\n{BEN},2,,2,\n")
    edit("sheet.md", "4 points", "5 points")
    result = grade()
    assert overridden(result) == {(BEN, "1"): (1, True), (BEN, "2"): (2, False)}
    assert "The problem has changed" in result.grades[2].reason
    edit("graded/overrides.csv", "1,,1,", "1,,1.5,")
    assert overridden(grade())[BEN, "1"] == (1.5, False)


def test_one_who_joins_a_group_gets_its_points_and_is_flagged(course, marking):
    group = grade().mistakes[0].id
    Path("graded/overrides.csv").write_text(f"{HEADER},,{group},2,\n")
    shutil.copy(work_of(BEN), "submissions/zed_104_9004_hw.md")
    result = grade()
    assert result.mistakes[0].id == group and "Its group has changed" in result.grades[-1].reason
    assert overridden(result) == {(BEN, "2"): (2, False), (CHO, "2"): (2, False), ("zed", "2"): (2, True)}


def test_a_groups_points_stay_when_it_dissolves(course, marking, monkeypatch):
    def give_up(submission, answers):
        return {n: replace(one, outcome="review", mistake="") if one.mistake else one for n, one in answers.items()}

    group = grade().mistakes[0].id
    Path("graded/overrides.csv").write_text(f"{HEADER},,{group},2,\n")
    marking(give_up)
    monkeypatch.setattr(run, "checker_version", lambda: "newer")
    for _ in range(2):
        result = grade()
        assert not result.mistakes and overridden(result) == {(BEN, "2"): (2, True), (CHO, "2"): (2, True)}
    edit("graded/overrides.csv", ",2,", ",3,")
    assert overridden(grade()) == {(BEN, "2"): (3, False), (CHO, "2"): (3, False)}


AS_RELEASED = {
    (ADA, "2"): (5.5, False),
    (BEN, "1"): (1, False),
    (BEN, "2"): (2, False),
    (CHO, "1"): (0, True),
    (CHO, "2"): (2, True),
}


def test_a_released_folder_opens_whole_without_a_run(released):
    result = publish(Path("graded"))
    assert overridden(result) == AS_RELEASED
    assert [total.points for total in result.totals] == [9.5, 3, 2] and result.totals[1].late
    page = Path(f"graded/feedback/{BEN}.html").read_text(encoding="utf-8")
    assert all(words in page for words in ("Homework 1", "Show why it holds.", "The mean of a square", "typo"))


@pytest.mark.parametrize("is_opened_first", [False, True])
def test_a_released_groups_override_reaches_its_answers_under_any_new_name(released, marking, is_opened_first):
    if is_opened_first:
        publish(Path("graded"))
    marking(rename_mistakes)
    for _ in range(2):
        result = grade()
        assert result.mistakes[0].id == "m2-ffffff" and overridden(result) == AS_RELEASED
    assert Path("graded/overrides.csv").read_bytes() == (RELEASED / "graded/overrides.csv").read_bytes()
    assert not list(Path("graded").rglob("*edited*"))


def test_a_released_folder_is_graded_again_with_every_override(released):
    assert {at: points for at, (points, _) in overridden(grade()).items()} == {
        at: points for at, (points, _) in AS_RELEASED.items()
    }


def test_points_typed_into_a_released_grades_csv_are_kept(released):
    typed = Path("graded/grades.csv").read_bytes().replace(b",6,6", b",5,6")
    Path("graded/grades.csv").write_bytes(typed)
    publish(Path("graded"))
    assert Path("graded/grades-edited-1.csv").read_bytes() == typed


def test_a_run_without_a_solver_is_incomplete_and_leaves_no_trace(course, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "from chalkcheck.kernel import solver; solver._program = lambda: 'no-z3'"
    )
    command = [sys.executable, "-B", "-m", "chalkcheck", "grade", "sheet.md", "submissions", "--out", "graded"]
    broken = {"PYTHONPATH": str(tmp_path), "CHALKCHECK_CACHE": str(tmp_path / "cache"), "CHALKCHECK_DEBUG": ""}
    done = subprocess.run([*command, "--jobs=1"], env=os.environ | broken, capture_output=True, text=True)
    assert done.returncode == 2 and "no-z3 cannot start" in done.stderr and Path("graded/grades.csv").exists()
    assert [row.outcome for row in grade().grades] == ["correct", "correct", "review", "flawed", "missing", "flawed"]
