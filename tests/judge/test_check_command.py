"""`chalkcheck check`, run as a user runs it."""

import json
import subprocess
import sys
from pathlib import Path

import chalkcheck
import pytest

RIGHT = "Let $x$ be real. Then $(x+1)^2 = x^2 + 2x + 1$.\n"
WRONG = "Let $x$ be real.\nThen $(x+1)^2 = x^2 + 1$.\n"
NEEDY = "Let $x$ be real. Then $\\frac{x}{x} = 1$.\n"


def run(folder: Path, *arguments: str, **files: str) -> subprocess.CompletedProcess[str]:
    for name, text in files.items():
        (folder / f"{name}.md").write_text(text, encoding="utf-8")
    command = [sys.executable, "-m", "chalkcheck", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize(
    ("text", "status", "strict_status"),
    [(RIGHT, 0, 0), (WRONG, 1, 1), (NEEDY, 0, 1), ("No mathematics here.\n", 0, 1)],
)
def test_exit_status(tmp_path: Path, text: str, status: int, strict_status: int) -> None:
    assert run(tmp_path, "check", "a.md", a=text).returncode == status
    assert run(tmp_path, "check", "--strict", "a.md").returncode == strict_status


def test_a_mistake_is_shown_in_its_source(tmp_path: Path) -> None:
    lines = run(tmp_path, "check", "a.md", a=WRONG).stdout.splitlines()
    assert lines[0].startswith("refuted: Fails at x = ")
    assert lines[1] == " --> a.md:2:7"
    assert lines[3:5] == ["2 | Then $(x+1)^2 = x^2 + 1$.", "  |       ^^^^^^^^^^^^^^^^^"]
    assert lines[5] == "  = read as: (x + 1)² = x² + 1"
    assert lines[-1] == "a.md: 1 mistake in 1 step."


def test_what_is_fine_is_quiet_until_all_is_asked_for(tmp_path: Path) -> None:
    text = "Some rough work. We have $(u + V)^2 = u^2 + 2uV + V^2$. Recall that $u \\le V$.\n"
    assert run(tmp_path, "check", "a.md", a=text).stdout.splitlines() == [
        "a.md: no mistake found in 2 steps. 1 holds conditionally and 1 is taken as given."
    ]
    assert run(tmp_path, "check", "--all", "a.md").stdout.count(" --> a.md:1:") == 2


def test_mistakes_come_before_suspects_and_then_a_line_for_each_goal_and_condition(tmp_path: Path) -> None:
    text = f"$$(s - t)^2 = s^2 + 2st + t^2$$\n\n{NEEDY}\n{WRONG}\n**Claim.** Let $y$ be real. Then $y \\ge 1$.\n"
    lines = run(tmp_path, "check", "a.md", a=text).stdout.splitlines()
    assert [line.partition(":")[0] for line in lines if line.startswith(("refuted", "suspect"))] == [
        "refuted",
        "suspect",
    ]
    assert lines[-4:-2] == [
        "a.md:8: goal not reached: y ≥ 1",
        "a.md:3: condition: The step needs x ≠ 0, which the text does not say.",
    ]


def test_advice_has_been_tried(tmp_path: Path) -> None:
    text = "We have $\\|A \\theta\\|^2 = (A \\theta)^T (A \\theta) = \\theta^T A^T A \\theta$.\n"
    (tmp_path / "a.md").write_text(text)
    (note,) = chalkcheck.check(tmp_path / "a.md").documents[0].notes
    (tmp_path / "a.md").write_text(note.split('"')[1] + "\n\n" + text)
    assert chalkcheck.check(tmp_path / "a.md").passed(strict=True)


def test_json_keeps_the_order_of_the_files(tmp_path: Path) -> None:
    data = json.loads(run(tmp_path, "check", "--json", "c.md", "a.md", "b.md", a=RIGHT, b=WRONG, c=NEEDY).stdout)
    assert data["format"] == 1
    assert [document["path"] for document in data["documents"]] == ["c.md", "a.md", "b.md"]
    needy, right, wrong = (document["steps"][0] for document in data["documents"])
    assert (needy["verdict"], right["verdict"], wrong["verdict"]) == ("conditional", "proved", "refuted")
    assert set(right) >= {"line", "source", "reading", "verdict", "message", "by", "needs", "rests_on"}
    assert right["counterexample"] is None
    assert list(wrong["counterexample"]) == ["x"]


def test_the_context_supplies_assumptions_and_no_steps(tmp_path: Path) -> None:
    files = {"sheet": "Let $x > 1$. Then $x > 0$.\n", "a": "Then $x^2 > x$.\n"}
    data = json.loads(run(tmp_path, "check", "--json", "--context", "sheet.md", "a.md", **files).stdout)
    assert [step["verdict"] for step in data["documents"][0]["steps"]] == ["proved"]


@pytest.mark.parametrize("content", [None, b"", bytes(range(256)) * 8])
def test_a_missing_empty_or_binary_file_gets_one_line(tmp_path: Path, content: bytes | None) -> None:
    if content is not None:
        (tmp_path / "bad.md").write_bytes(content)
    result = run(tmp_path, "check", "--json", "a.md", "bad.md", a=RIGHT)
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.startswith("error: bad.md") and result.stderr.count("\n") == 1


def test_text_cannot_steer_the_terminal() -> None:
    from chalkcheck.reader.document import Place, Source
    from chalkcheck.terminal import render_step

    step = chalkcheck.StepResult(Place("a.md", 0, 1, 0, 1, 4), 1, "", "", "unread", "odd \x1b]0;title\x07")
    shown = render_step(step, [Source("a.md", 0, "x\x1b[2Jy")])
    assert "\x1b]" not in shown and "\x1b[2J" not in shown


def test_help_loads_nothing_heavy() -> None:
    program = "import sys, chalkcheck.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert not {"sympy", "numpy", "z3", "flint", "rich", "chalkcheck.terms"} & set(loaded)


def test_every_export_exists() -> None:
    assert all(callable(getattr(chalkcheck, name)) for name in chalkcheck.__all__)


def test_the_function_gives_the_same_result_each_time(tmp_path: Path) -> None:
    path = tmp_path / "a.md"
    path.write_text(RIGHT + WRONG + NEEDY, encoding="utf-8")
    result = chalkcheck.check(path)
    assert [step.verdict for step in result.documents[0].steps] == ["proved", "refuted", "conditional"]
    assert not result.passed()
    assert json.loads(run(tmp_path, "check", "--json", str(path)).stdout) == result.to_json()
