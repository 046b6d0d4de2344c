import pytest
from chalkcheck.grading.sheet.loading import load_sheet


@pytest.mark.parametrize(
    ("direction", "goals"),
    [
        ("Your solution must include the intermediate result $x^2 = 4$.", 2),
        ("Along the way, you must derive $x^2 = 4$.", 2),
        ("As an intermediate step, show that $x^2 = 4$.", 2),
        ("The result $x^2 = 4$ must appear in your answer.", 2),
        ("Required step: $x^2 = 4$.", 2),
        ("(Hint: first show that $x^2 = 4$.)", 1),
        ("*Hint.* You may find it useful to prove that $x^2 = 4$.", 1),
        ("You may use the fact that $x^2 = 4$.", 1),
        ("Do not assume that $x$ is prime. You may cite Jensen's inequality.", 1),
    ],
)
def test_what_an_answer_must_reach(tmp_path, direction, goals):
    text = f"## Problem 1 (2 points)\n\nLet $x$ be real. Assume that $2x = 4$. {direction} Show that $x^3 = 8$.\n"
    (tmp_path / "sheet.md").write_text(text)
    sheet = load_sheet(tmp_path / "sheet.md")
    assert [goal.latex for goal in sheet.problems[0].goals] == ["x^2 = 4", "x^3 = 8"][-goals:]
    assert sheet.notes == []
