"""The autograder zip, unpacked and run as Gradescope does it, but in a temporary root."""

import json
import os
import re
import shutil
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "docs" / "class"


@pytest.fixture(scope="module")
def root(tmp_path_factory: pytest.TempPathFactory) -> Path:
    root = tmp_path_factory.mktemp("autograder")
    command = [sys.executable, "-m", "chalkcheck", "gradescope", EXAMPLE / "sheet.tex", "--key", EXAMPLE / "key.md"]
    subprocess.run(command, cwd=root, check=True)
    with zipfile.ZipFile(root / "autograder.zip") as archive:
        archive.extractall(root / "source")
        (root / "run_autograder").write_bytes(archive.read("run_autograder"))
        (root / "run_autograder").chmod(archive.getinfo("run_autograder").external_attr >> 16)
    # In place of setup.sh, which needs the network: chalkcheck from the zip's wheel, its dependencies from here.
    venv.create(root / "venv", symlinks=True)
    [packages] = (root / "venv").glob("lib/*/site-packages")
    [wheel] = (root / "source").glob("chalkcheck-*.whl")
    shutil.unpack_archive(wheel, packages, "zip")
    (packages / "dependencies.pth").write_text("\n".join(path for path in sys.path if path.endswith("-packages")))
    return root


def run_autograder(root: Path, *files: str) -> dict:
    shutil.rmtree(root / "submission", ignore_errors=True)
    (root / "submission").mkdir()
    for name in files:
        shutil.copy(EXAMPLE / "submissions" / name, root / "submission")
    subprocess.run([root / "run_autograder"], cwd=root, env={**os.environ, "AUTOGRADER_ROOT": str(root)}, check=True)
    return json.loads((root / "results" / "results.json").read_text())


def test_correct_answers_pass_with_their_points(root: Path) -> None:
    results = run_autograder(root, "byronada_101_9001_hw.tex")
    assert results["score"] == 10
    assert [(test["status"], test["score"]) for test in results["tests"]] == [("passed", 4), ("passed", 6)]


def test_a_review_does_not_show_as_failed(root: Path) -> None:
    results = run_autograder(root, "okriben_LATE_102_9002_hw.md")
    review, flawed, for_staff = results["tests"]
    assert for_staff["visibility"] == "hidden" and "no total yet" in results["output"]  # which hides the score too
    assert review.keys().isdisjoint({"status", "score", "max_score"})
    assert flawed["status"] == "failed" and "Line 10" in flawed["output"]


def test_a_wrong_answer_does_not_learn_the_right_one(root: Path, tmp_path: Path) -> None:
    (tmp_path / "hw.md").write_text("## Problem 2\nWe have $E[(X - 3)^2] = 3$.")
    results = run_autograder(root, str(tmp_path / "hw.md"))
    [shown] = [test for test in results["tests"] if test["name"].startswith("Problem 2")]
    assert shown.get("status") != "passed" and not re.search(r"(=|is|Answer:) \$?2\b", shown["output"])


def test_an_empty_submission_has_results_too(root: Path) -> None:
    assert [test["name"] for test in run_autograder(root)["tests"][:2]] == ["Problem 1: missing", "Problem 2: missing"]


def test_it_fits_the_default_container(root: Path) -> None:
    """It is three processes: itself, one worker and the solver."""
    run_autograder(root, "okriben_LATE_102_9002_hw.md")
    environment = {**os.environ, "AUTOGRADER_ROOT": str(root)}
    # A child starts with its parent's peak, so a small process stands between it and this large one.
    measure = "import os, sys; print(os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)[2].ru_maxrss)"
    printed = subprocess.check_output([sys.executable, "-c", measure, root / "run_autograder"], env=environment)
    largest = int(printed.split()[-1]) * (1 if sys.platform == "darwin" else 1024)
    assert 0 < 3 * largest < 768 * 10**6


def test_setup_is_a_shell_script(root: Path) -> None:
    assert subprocess.run(["bash", "-n", root / "source" / "setup.sh"]).returncode == 0
