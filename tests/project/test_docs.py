"""Every command and example in the README and the docs runs, in a folder that holds a copy of `docs`.

A fenced block after `<!-- name.ext -->` is a file. Each `chalkcheck` line of a `sh` block must run, a `console` block
must print what it shows, and a `python` block must not raise.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?ms)^(?:<!-- (\S+\.\w+) -->\n)?```(\w*)\n(.*?)^```$")


def blocks(page):
    return BLOCK.findall(page.read_text("utf-8"))


def run(folder, *arguments):
    environment = os.environ | {"COLUMNS": "120", "PYTHONUTF8": "1"}
    return subprocess.run([sys.executable, *arguments], cwd=folder, env=environment, capture_output=True, text=True)


def chalkcheck(folder, line):
    arguments = shlex.split(line, comments=True)[1:]
    done = run(folder, "-m", "chalkcheck", *arguments)
    may_find_mistakes = arguments[0] in ("check", "grade") and "--strict" not in arguments
    assert done.returncode in ((0, 1) if may_find_mistakes else (0,)), f"{line}\n{done.stdout}{done.stderr}"
    assert "Traceback" not in done.stderr
    return done.stdout


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    for name, _, text in blocks(PAGES[0]) + blocks(page):
        if name:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, "utf-8")
    for name, language, text in blocks(page):
        if language == "sh":
            for line in re.findall("(?m)^chalkcheck .*", text):
                chalkcheck(tmp_path, line)
        elif language == "console":
            for line, shown in re.findall(r"(?ms)^\$ (chalkcheck [^\n]*)\n(.*?)(?=^\$ |\Z)", text):
                assert chalkcheck(tmp_path, line).split() == shown.split()
        elif language == "python" and not name:
            done = run(tmp_path, "-c", text)
            assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_make_targets_exist(page):
    text = page.read_text("utf-8")
    links = re.findall(r"\]\((?!https?:)([\w./-]+)(?:#[\w-]+)?\)", text)
    assert [link for link in links if not (page.parent / link).exists()] == []
    targets = re.findall(r"(?m)^(\w+):", (ROOT / "Makefile").read_text("utf-8"))
    assert set(re.findall(r"(?m)(?:`|^)make ([a-z]+)", text)) <= set(targets)


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.*)", BLOCK.sub("", page.read_text("utf-8")))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_headings(page):
    links = re.findall(r"\]\(([\w./-]*)#([\w-]+)\)", page.read_text("utf-8"))
    assert [(name, anchor) for name, anchor in links if anchor not in anchors(page.parent / (name or page.name))] == []


def test_the_readme_lists_every_page():
    assert set(re.findall(r"\(docs/(\w+\.md)\)", PAGES[0].read_text("utf-8"))) == {page.name for page in PAGES[1:]}


def test_the_files_that_the_tour_names_exist():
    named = re.findall(r"`([\w/]+(?:/|\.py|\.md|\.txt))`", (ROOT / "docs/tour.md").read_text("utf-8"))
    paths = [path for folder in ("checks", "tests", "theorems") for path in ROOT.glob(f"{folder}/**/*")]
    paths += {path.parent for path in paths}
    assert named
    assert [name for name in named if not any(path.match(name.replace("NAME", "*")) for path in paths)] == []
