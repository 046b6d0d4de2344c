"""`check` on folders, zips and standard input, its formats, and `--watch`."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
import zipfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
import yaml
from chalkcheck import InputError, checking
from chalkcheck.cli import app
from chalkcheck.inputs import load_inputs
from typer.testing import CliRunner

TRUE, FALSE = "We have $1 + 1 = 2$.\n", "We have $1 + 1 = 3$.\n"
PROJECT = {
    "main.tex": "\\documentclass{book}\\input{macros}\n"
    "\\begin{document}\\input{a/one}\n%\\input{a/two}\n\\end{document}",
    "macros.tex": "\\def\\two{2}",
    "a/one.tex": "We have $\\two = 3$.",
    "a/two.tex": "We have $\\two = 2$.",
    "README.md": "No formula.",
    "empty.md": "",
    "broken.ipynb": "{",
    ".git/a.md": FALSE,
    "_build/a.md": FALSE,
    "__MACOSX/._main.tex": "\0",
}


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)


def write(files, folder="."):
    for name, text in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text, encoding="utf-8")


def run(*arguments, **options):
    return CliRunner().invoke(app, ["check", *arguments], catch_exceptions=False, **options)


def zipped(files):
    with zipfile.ZipFile("p.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)


@pytest.mark.parametrize("name", ["p", "p.zip"])
def test_a_project_is_checked_once(name):
    write(PROJECT, "p")
    zipped(PROJECT)
    result = run(name, "--json")
    found = {
        one["path"]: [(step["file"], step["verdict"]) for step in one["steps"]]
        for one in json.loads(result.stdout)["documents"]
    }
    assert found == {
        f"{name}/main.tex": [(f"{name}/a/one.tex", "refuted")],
        f"{name}/a/two.tex": [(f"{name}/a/two.tex", "proved")],
        f"{name}/broken.ipynb": [(f"{name}/broken.ipynb", "unread")],
    }
    assert result.exit_code == 1


def test_a_zip_reaches_nothing_outside_itself():
    write({"beside.tex": "$x$"})
    zipped({"../a.tex": "\\input{../beside} $y$", "b.tex": "Größe – so $z²$ für alle".encode("cp1252")})
    first, second = load_inputs([Path("p.zip")]).documents
    assert (first.path, len(first.gaps), len(first.sources)) == ("p.zip/a.tex", 1, 1)
    assert second.pieces[1].text.value == "z²"
    assert sorted(os.listdir()) == ["beside.tex", "p.zip"]


@pytest.mark.parametrize(("name", "cause"), [("p", "holds no"), ("a.zip", "not a readable zip"), ("b.zip", "no such")])
def test_what_holds_nothing_to_check_is_refused(name, cause):
    write({"p/README.md": "Words.", "a.zip": "PK"})
    with pytest.raises(InputError, match=cause):
        load_inputs([Path(name)])


def test_standard_input():
    assert run("-", "--format", "concise", input=FALSE).stdout.startswith("<stdin>:1:10: error: False")
    write({"p/macros.tex": "\\def\\two{2}"})
    text = "\\input{macros}We have $\\two = 2$. % $1 = 2$"
    assert run("-", "--stdin-filename", "p/a.tex", "--strict", input=text).exit_code == 0


def test_concise_is_a_line_for_each_finding():
    write({"a.tex": f"Let $x$ be real. Then $x/x = 1$.\n\n{FALSE}\n\\input{{gone}}"})
    shape = r"a\.tex:(\d+):(\d+): (error|warning|note): .+ \[(.+)\]"
    found = [re.fullmatch(shape, line).groups() for line in run("a.tex", "--format", "concise").stdout.splitlines()]
    assert found == [("3", "10", "error", "refuted"), ("5", "1", "note", "unread")]
    assert run("a.tex", "--format", "concise", "--all").stdout.splitlines()[0].endswith("[conditional]")


def test_github_annotations_are_escaped_and_named_from_the_workspace(tmp_path, monkeypatch):
    write({"a,b%.md": FALSE})
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path.parent))
    (line,) = run("a,b%.md", "--format", "github").stdout.splitlines()
    place = f"file={tmp_path.name}/a%2Cb%25.md,line=1,endLine=1,col=10,endColumn=18"
    assert line.startswith(f"::error title=chalkcheck%3A refuted,{place}::False")


def test_a_suspect_fails_the_run_only_on_request(monkeypatch):
    write({"a.md": TRUE})
    result = checking.check("a.md")
    (document,) = result.documents
    suspect = replace(document.steps[0], verdict="undecided", kind="suspect")
    result = replace(result, documents=(replace(document, steps=(suspect,)),))
    monkeypatch.setattr(checking, "check_inputs", lambda *_, **__: result)
    assert [run("a.md", *more).exit_code for more in ([], ["--fail-on", "suspect"])] == [0, 1]
    assert ": warning: " in run("a.md", "--format", "concise").stdout


def test_the_pre_commit_hook():
    (hook,) = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    write(PROJECT)
    staged = [name for name in ("a/one.tex", "main.tex", "empty.md", "a.py") if re.search(hook["files"], name)]
    arguments = shlex.split(hook["entry"])[2:]
    result = run(*arguments, *staged)
    assert (result.exit_code, [line.split(":")[0] for line in result.stdout.splitlines()]) == (1, ["a/one.tex"])
    assert run(*arguments, "empty.md", "README.md").exit_code == 0


def test_watching_follows_included_files_and_survives_a_bad_save():
    write({"a.tex": "\\input{b}", "b.tex": FALSE})
    command = [
        sys.executable,
        "-m",
        "chalkcheck",
        "check",
        "a.tex",
        "--watch",
        "--format",
        "concise",
        "--report",
        "out",
    ]
    # A shell's background job ignores Ctrl-C, and so would its children.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, preexec_fn=heed, **output) as process:

        def after(files):
            write(files)
            printed = ""
            while (line := process.stdout.readline()) and not line.startswith("Watching"):
                printed += line
            return printed

        try:
            assert "b.tex:1:10: error" in after({})
            assert "error" not in after({"b.tex": TRUE})
            assert '"proved"' in Path("out/report.json").read_text()
            assert "the file is empty" in after({"a.tex": ""})
            assert "c was not found" in after({"a.tex": "\\input{c}"})
            assert "c.tex:1:10: error" in after({"c.tex": FALSE})
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0
