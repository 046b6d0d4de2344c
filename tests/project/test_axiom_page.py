"""docs/axioms.md describes the kernel as it is."""

import re
from pathlib import Path

import pytest
from chalkcheck.kernel import AXIOMS

ROOT = Path(__file__).parents[2]
KERNEL = ROOT / "checks" / "chalkcheck" / "kernel"
PAGE = (ROOT / "docs" / "axioms.md").read_text("utf-8")


def test_each_axiom_is_listed_once():
    assert sorted(re.findall(r"`(\w+)`", PAGE)) == sorted(AXIOMS)


def test_the_sizes_are_right_to_a_tenth():
    stated = [int(figure.replace(",", "")) for figure in re.findall(r"about ([\d,]+)", PAGE)]
    folders = (KERNEL, KERNEL / "theories")
    lines = [sum(path.read_text("utf-8").count("\n") for path in folder.rglob("*.py")) for folder in folders]
    assert stated == pytest.approx(lines, rel=0.1)
