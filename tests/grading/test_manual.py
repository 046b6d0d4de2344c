"""docs/grading.md, followed as an assistant would."""

import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from review.classes import rows

DOCS = Path(__file__).parents[2] / "docs"


def block(language):
    return re.search(rf"```{language}\n(.*?)```", (DOCS / "grading.md").read_text(encoding="utf-8"), re.DOTALL)[1]


def test_from_the_download_to_the_gradebook(tmp_path):
    def grade():
        command = [sys.executable, "-m", *shlex.split(block("sh"))]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    shutil.copytree(DOCS / "class", tmp_path / "docs" / "class")
    first, out = grade(), tmp_path / "graded"
    assert (first.returncode, first.stdout) == (1, block("text"))
    assert first.stderr == "note: Nothing was handed in by Diaz, Eva: canvas.csv gives 0.\n"
    [name] = set(re.findall(r"m2-[0-9a-f]+", (out / "index.html").read_text(encoding="utf-8")))
    (out / "overrides.csv").write_text(block("csv").replace("m2-NAME", name))
    second = grade()
    assert "0 checked now" in second.stdout and "Without points" not in second.stdout
    assert [row[-1] for row in rows(out / "canvas.csv")] == ["Homework 1 (71)", "10", "0", "7", "3", "2"]
    with zipfile.ZipFile(out / "feedback.zip") as archive:
        assert b"The mean of a square" in archive.read("parkcho_103_9003_feedback.html")
