from chalkcheck import check


def verdicts(tmp_path, text, context):
    (tmp_path / "work.md").write_text(text)
    if context != "lecture":
        (tmp_path / "context.md").write_text(context)
        context = tmp_path / "context.md"
    return [step.verdict for step in check(tmp_path / "work.md", context).documents[0].steps]


def test_a_local_part_holds_under_its_heading_alone(tmp_path):
    context = 'Let $x$ be real.\n\n# Under "positive case"\n\nLet $x > 0$.\n'
    text = "# 1. The positive case\n\nThen $|x| = x$.\n\n# 2. Algebra\n\nThen $|x| = x$.\n"
    assert verdicts(tmp_path, text, context) == ["proved", "refuted"]


def test_a_local_part_takes_a_letter_away_from_its_family(tmp_path):
    context = 'Let $y_1, \\dots, y_n > 0$.\n\n# Under "vectors"\n\nLet $y \\in \\mathbb{R}^n$.\n'
    assert verdicts(tmp_path, "# Vectors\n\nThen $y^T y = \\sum_{i=1}^n y_i^2$.\n", context) == ["proved"]


def test_a_problem_of_the_context_holds_under_the_heading_that_answers_it(tmp_path):
    context = "# Problem 1\n\nLet $x > 0$.\n\n# Problem 2\n\nLet $x < 0$.\n"
    text = "# Question 2\n\nThen $|x| = x$.\n\n# Question 1\n\nThen $|x| = x$.\n"
    assert verdicts(tmp_path, text, context) == ["refuted", "proved"]


def test_the_lecture_has_its_own_notation_for_regression(tmp_path):
    text = (
        "# Linear regression\n\nWe set the gradient to zero:\n"
        "$$0 = \\nabla \\hat{R}_S(w) = \\frac1n X^T (Xw - y).$$\nSo $w = (X^T X)^{-1} X^T y$.\n"
    )
    assert verdicts(tmp_path, text, "lecture") == ["proved", "conditional"]
