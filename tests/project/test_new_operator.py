"""The example of docs/development.md: a new operator takes a row, a folder and a kernel file, and nothing else."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "development.md").read_text("utf-8")
ADDITIONS = dict(re.findall(r"^```py\n# (\S+)\n(.*?)^```", PAGE, flags=re.MULTILINE | re.DOTALL))
TEXT = r"""
Let $x$ be a real number. Then $\operatorname{softplus}(x) > 0$.
Then $\operatorname{softplus}(x) \le x$.
"""


@pytest.fixture
def package(tmp_path):
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "checks" / "chalkcheck", tmp_path / "chalkcheck", ignore=ignore)
    shutil.copytree(ROOT / "theorems", tmp_path / "chalkcheck" / "theorems", ignore=ignore)
    for name, code in ADDITIONS.items():
        path = tmp_path / "chalkcheck" / name
        path.parent.mkdir(exist_ok=True)
        before, mark, after = (path.read_text("utf-8") if path.exists() else "").partition("THEORIES = ")
        path.write_text(before + code + mark + after, "utf-8")
    (tmp_path / "text.md").write_text(TEXT, "utf-8")
    return tmp_path


def check(folder):
    command = [sys.executable, "-m", "chalkcheck", "check", "text.md", "--json"]
    environment = os.environ | {"CHALKCHECK_CACHE": str(folder / "cache"), "CHALKCHECK_DEBUG": "1"}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def test_only_its_row_its_folder_and_its_kernel_file_are_touched():
    outside = {name for name in ADDITIONS if not name.startswith("theories/activations/")}
    assert outside == {"terms/operators.py", "kernel/theories/activations.py"}


def test_it_is_read_printed_proved_and_refuted(package):
    run = check(package)
    steps = json.loads(run.stdout)["documents"][0]["steps"]
    assert [step["verdict"] for step in steps] == ["proved", "refuted"], run.stderr
    assert steps[0]["reading"] == r"\mathrm{softplus}(x) > 0"


def test_an_operator_without_a_rule_for_definedness_is_an_error(package):
    kernel_file = package / "chalkcheck" / "kernel" / "theories" / "activations.py"
    kernel_file.write_text(re.sub(r"CONDITIONS.*", "", kernel_file.read_text("utf-8")), "utf-8")
    assert "no rule says where these operators are defined: softplus" in check(package).stderr
