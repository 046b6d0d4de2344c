"""`verify` as its users meet it, on the course that docs/theorems.md builds."""

import json
import re
import subprocess
import sys
from pathlib import Path

import chalkcheck
import pytest
from chalkcheck.library.shelf import Shelf

DOCS = Path(__file__).parents[2] / "docs"
HEADER = "from chalkcheck.experiments import experiment\n"


@pytest.fixture
def course(tmp_path):
    manual = (DOCS / "theorems.md").read_text(encoding="utf-8")
    for name, text in re.findall(r"<!-- (course/\S+) -->\n```\w+\n(.*?)```", manual, re.DOTALL):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path / "course"


def command(*arguments):
    line = [sys.executable, "-m", "chalkcheck", "verify", *map(str, arguments)]
    return subprocess.run(line, capture_output=True, text=True, encoding="utf-8")


def test_json(course):
    done = command("--library", course, "--json", "--set", "tosses=500")
    assert done.returncode == 0, done.stderr
    data = json.loads(done.stdout)
    (result,), (erratum,) = data["results"], data["errata"]
    assert (data["format"], result["name"], result["verdict"]) == (1, "coin-variance", "proved")
    assert result["statement"] == r"**Theorem.** Let $p \in [0, 1]$. Then $p (1 - p) \le 1/4$."
    assert result["steps"] == chalkcheck.check(course / "coin_variance/proof.md").to_json()["documents"][0]["steps"]
    assert [(one["name"], one["kind"], one["passed"]) for one in result["experiments"]] == [
        ("square", "symbolic", True),
        ("two-tosses", "simulation", True),
    ]
    assert result["experiments"][1]["values"]["rate"]["trials"] == 500
    assert (erratum["edition"], erratum["line"], erratum["verdict"]) == ("week-2", 14, "refuted")
    assert not list(course.rglob("__pycache__"))


def test_terminal(course):
    shown = command("coin_variance", "--library", course).stdout
    assert shown.index("coin-variance: proved") < shown.index("of 10,000") < shown.index("week-2:14: refuted")
    assert "1 of 1 result proved; 2 of 2 experiments passed" in shown


def test_a_wrong_step_is_shown_and_fails(course):
    proof = course / "coin_variance/proof.md"
    proof.write_text(proof.read_text("utf-8").replace(r"\frac14 - ", r"\frac14 + "), "utf-8")
    done = command("--library", course)
    assert done.returncode == 1
    assert "coin-variance: refuted" in done.stdout
    assert "proof.md:6" in done.stdout


@pytest.mark.parametrize(
    "text",
    [
        "# Only words\n\nNothing is claimed here.",
        "Let $x \\in \\mathbb{R}$. Then $x + x = 2x$ and $x / x = 1$.",
        "**Theorem.** Let $x \\in \\mathbb{R}$. Then $x \\ge 0$.\n\n*Proof.* We have $x^2 \\ge 0$. ∎",
    ],
)
def test_less_than_a_whole_proof_is_not_proved(course, text):
    (course / "coin_variance/proof.md").write_text(text, "utf-8")
    run = chalkcheck.verify(library=course)
    assert run.results[0].verdict != "proved"
    assert not run.passed


def test_a_report_holds_the_cited_lemmas(course, tmp_path):
    chalkcheck.verify(library=course)  # which must not hide the lemma that comes next
    (course / "lemmas").mkdir()
    (course / "lemmas/exponential.md").write_text(
        "# Halving\n\n**Lemma.** Let $x \\ge 0$. Then $e^x \\ge 1 + x + x^2/4$.\n\n"
        "*Proof.* We have $e^x = (e^{x/2})^2 \\ge (1 + x/2)^2 = 1 + x + x^2/4$. ∎\n",
        "utf-8",
    )
    (course / "coin_variance/proof.md").write_text(
        "# Growth\n\nLet $t$ be a real number. Assume (late times) that $t \\ge 1$.\n"
        "By the halving lemma, $e^t \\ge 1 + t + t^2/4$.\n",
        "utf-8",
    )
    run = chalkcheck.verify(library=course, report=tmp_path / "report")
    assert run.results[0].trusted == ("late times",)
    assert run.results[0].lemmas == ("Halving",)
    assert [(lemma.title, lemma.verdict) for lemma in run.lemmas] == [("Halving", "proved")]
    assert "Halving" in (tmp_path / "report/index.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("body", "failure"),
    [
        ("lab.require(1 > 2, 'too small')", "too small"),
        ("1 / 0", "ZeroDivisionError: division by zero (coin_variance/experiments.py, line 4)"),
        ("raise SystemExit(0)", "SystemExit"),
        ("print('chatter')", "it requires nothing"),
    ],
)
def test_a_failed_experiment(course, body, failure):
    (course / "coin_variance/experiments.py").write_text(f"{HEADER}@experiment('smt')\ndef one(lab):\n    {body}\n")
    done = command("--library", course, "--json")
    (result,) = json.loads(done.stdout)["results"]
    assert (done.returncode, result["verdict"]) == (1, "proved")
    assert failure in result["experiments"][0]["failures"][0]


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("coin_variance/experiments.py", "x = 1\ndef (", r"SyntaxError: .*experiments.py, line 2"),
        ("coin_variance/experiments.py", "import no_such_thing", r"No module named 'no_such_thing' .*line 1"),
        ("coin_variance/experiments.py", f"{HEADER}@experiment\ndef one(lab): ...", "needs a kind"),
        ("coin_variance/experiments.py", "def one(lab): ...", "no function is marked"),
        ("errata/entries.py", "ERRATA = ['typo']", "must be a list of Erratum"),
        ("coin-variance/proof.md", "$1 = 1$", "would have the same name"),
    ],
)
def test_a_broken_course_is_named(course, file, text, message):
    (course / file).parent.mkdir(exist_ok=True)
    (course / file).write_text(text)
    with pytest.raises(chalkcheck.InputError, match=message):
        chalkcheck.verify(library=course)


def test_a_course_is_read_afresh_and_may_import_its_own_files(course):
    code = f"{HEADER}from ..shared import X\n@experiment('smt')\ndef one(lab): lab.require(X, 'no')"
    (course / "coin_variance/experiments.py").write_text(code)
    for value in (0, 1):
        (course / "shared.py").write_text(f"X = {value}")
        assert chalkcheck.verify(library=course).passed == bool(value)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["coin-varience"], "Did you mean coin-variance?"),
        (["--set", "tosses"], "--set takes KEY=VALUE"),
        (["--set", "toses=3"], "Did you mean tosses?"),
        (["--set", "other.tosses=3"], "no chosen result has a parameter 'other.tosses'"),
        (["--set", "coin-variance.tosses=0"], "cannot set coin-variance.tosses=0: it must be a whole number"),
    ],
)
def test_bad_usage_gets_one_line(course, arguments, message):
    done = command("--library", course, "--json", *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr


@pytest.mark.parametrize(("inside", "message"), [("missing", "no such folder"), ("coin_variance", "no results here")])
def test_not_a_library(course, inside, message):
    with pytest.raises(chalkcheck.InputError, match=message):
        chalkcheck.verify(library=course / inside)


def test_the_lecture_page_lists_every_result_and_erratum():
    page, shelf = (DOCS / "lecture.md").read_text("utf-8"), Shelf.shipped()
    results = {path.parent.name.replace("_", "-") for path in shelf.folder.glob("*/experiments.py")}
    assert all(f"`{name}`" in page + (DOCS / "theorems.md").read_text("utf-8") for name in results)
    for erratum in shelf.errata():
        editions = {edition for edition, _, _ in erratum.where}
        section = erratum.where[0][2].partition(",")[0]
        assert f"| `{erratum.name}` | {'both' if len(editions) > 1 else min(editions)} | {section}" in page
        assert editions <= shelf.lecture().editions.keys()
        assert erratum.result in results and erratum.quoted is not None
