"""Sheets as instructors write them: with model solutions, with parts, with a key."""

# ruff: noqa: E501

import json
import pickle
import zipfile
from dataclasses import asdict
from pathlib import Path

import chalkcheck
import pytest
from chalkcheck.errors import InputError
from chalkcheck.grading.assess import marking
from chalkcheck.grading.assess.submission import mark_submission
from chalkcheck.grading.intake.submissions import File, Submission
from chalkcheck.grading.output.gradescope import build_autograder
from chalkcheck.grading.sheet.drafting import draft_key, save_draft
from chalkcheck.grading.sheet.loading import load_sheet, sheet_of
from chalkcheck.reader.source import load_text

FIRST = "Let $a, b$ be real numbers. Show that $a^2 + b^2 \\ge 2ab$."
SECOND = "Let $t$ be a real number. Show that $(t+1)^2 - 1 = t(t+2)$."
SECRET = "By zebra, assume that $a \\ge b + 777$."
SOLVED = "We have $a^2 + b^2 - 2ab = (a-b)^2 \\ge 0$."
LEANS_ON_IT = "We have $a - b \\ge 0$. So $(a-b)^2 \\ge 0$."


def latex(solution: str, preamble: str = "") -> tuple[str, str]:
    body = f"\\section*{{Problem 1 (1 point)}}\n{FIRST}\n{solution}\n\\section*{{Problem 2 (1 point)}}\n{SECOND}"
    return f"\\documentclass{{article}}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}", "sheet.tex"


def markdown(solution: str, end: str = "") -> tuple[str, str]:
    return f"## Problem 1 (1 point)\n\n{FIRST}\n\n{solution}\n\n## Problem 2 (1 point)\n\n{SECOND}\n\n{end}", "sheet.md"


def written(folder: Path, text: str, name: str) -> Path:
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def marked(sheet, folder: Path, text: str, name: str = "work.md", **options):
    return mark_submission(sheet, Submission("ada", {name: File(written(folder, text, name), name)}), **options)


WITH_SOLUTIONS = [
    *(latex(f"\\begin{{{name}}}{SECRET}\\end{{{name}}}") for name in ("solution", "sol", "answer", "solutionordottedlines", "proof")),
    latex(f"\\begin{{mysoln}}{SECRET}\\end{{mysoln}}", "\\newenvironment{mysoln}{\\color{blue}}{}"),
    latex(f"\\begin{{s}}{SECRET}\\end{{s}}", "\\newtheorem*{s}{Solution}"),
    latex(f"\\sol{{{SECRET}}}", "\\newcommand{\\sol}[1]{{\\color{red}#1}}"),
    latex(f"\\solution{{{SECRET}}}"),
    latex(f"\\blue{{{SECRET}}}", "\\newcommand{\\blue}[1]{\\par\\textbf{Solution:} #1}"),
    latex("\\begin{solution}\\one\\end{solution}", f"\\newcommand{{\\one}}{{{SECRET}}}"),
    latex(f"\\ifsolutions {SECRET} \\fi", "\\newif\\ifsolutions\\solutionstrue"),
    latex(f"\\ifprintanswers {SECRET} \\fi"),
    latex(f"\\iftoggle{{solutions}}{{{SECRET}}}{{}}", "\\newtoggle{solutions}\\toggletrue{solutions}"),
    latex(f"\\ifthenelse{{\\boolean{{showanswers}}}}{{{SECRET}}}{{}}", "\\newboolean{showanswers}\\setboolean{showanswers}{true}"),
    latex(f"\n\\textbf{{Solution.}} {SECRET}"),
    latex(f"\\paragraph{{Model solution}} {SECRET}"),
    latex(f"% {SECRET}"),
    latex(f"\\iffalse {SECRET} \\fi"),
    markdown(f"**Solution.** {SECRET}"),
    markdown(f"*Answer:* {SECRET}"),
    markdown(f"### Solution\n\n{SECRET}"),
    markdown(f"## Solution to problem 1\n\n{SECRET}"),
    markdown(f"::: {{.solution}}\n{SECRET}\n:::"),
    markdown(f"<details><summary>Show the solution</summary>\n\n{SECRET}\n\n</details>"),
    markdown(f"<!-- BEGIN SOLUTION -->\n{SECRET}\n<!-- END SOLUTION -->"),
    markdown(f"> [!tip]- Solution\n> {SECRET}"),
    markdown("", f"**Solutions.**\n\n**Problem 1.** {SECRET}"),
    markdown(f"**Solution.**\n\n(a) {SECRET}\n\n(b) {SECRET}"),
    markdown("", f"# Solutions\n\n## Problem 1\n\n{SECRET}"),
]  # fmt: skip


@pytest.mark.parametrize(("text", "name"), WITH_SOLUTIONS)
def test_a_loaded_sheet_holds_nothing_of_a_model_solution(text: str, name: str) -> None:
    sheet = sheet_of(load_text(text, name))
    assert [(problem.number, len(problem.goals)) for problem in sheet.problems] == [("1", 1), ("2", 1)]
    assert b"zebra" not in pickle.dumps(sheet) and b"+ 777" not in pickle.dumps(sheet)


def test_a_model_solution_changes_no_grade_and_reaches_no_file(tmp_path: Path) -> None:
    sheet = written(tmp_path, *latex(f"\\begin{{solution}}{SECRET}\\end{{solution}}"))
    work = written(tmp_path, f"## Problem 1\n{LEANS_ON_IT}", "class/ada.md")
    assert chalkcheck.grade(sheet, work.parent, tmp_path / "out", jobs=1).grades[0].outcome == "flawed"
    assert chalkcheck.check(work, sheet, report=tmp_path / "out" / "report").documents[0].steps[0].verdict == "refuted"
    build_autograder(sheet, tmp_path / "grader.zip")
    with zipfile.ZipFile(tmp_path / "grader.zip") as archive:
        files = [archive.read(name) for name in archive.namelist() if not name.endswith(".whl")]
    files += [path.read_bytes() for path in (tmp_path / "out").rglob("*") if path.is_file()]
    assert not any(b"zebra" in content or b"+ 777" in content for content in files)


def test_a_macro_that_hides_solutions_hides_no_answer(tmp_path: Path) -> None:
    sheet = load_sheet(written(tmp_path, *latex("\\sol{}", "\\newcommand{\\sol}[1]{}")))
    work = f"\\section*{{Problem 1}} \\sol{{{SOLVED}}}"
    assert marked(sheet, tmp_path, work, "work.tex")["1"].outcome == "correct"


@pytest.mark.parametrize(
    ("text", "name", "problems"),
    [
        ("A.1 [2 points] Find $x$.\n\nA.2 Let $y>0$. \\begin{enumerate}[(a)] \\item (1 point) Show that $y^2>0$. \\item[(b)] (3 points) Why? \\end{enumerate}", "s.tex", {"A.1": 2, "A.2a": 1, "A.2b": 3}),
        ("\\begin{questions} \\question[4] Find $x$. \\question \\begin{parts} \\part[1] Find $y$. \\part[2] Find $z$. \\end{parts} \\end{questions}", "s.tex", {"1": 4, "2a": 1, "2b": 2}),
        ("\\section{Means} \\begin{enumerate} \\item Find $x$. \\item Find $y$. \\end{enumerate} \\section{Tails} \\begin{enumerate} \\item Find $z$. \\item Why? \\end{enumerate}", "s.tex", dict.fromkeys(["1.1", "1.2", "2.1", "2.2"])),
        ("\\section{Means} \\begin{enumerate} \\item Find $x$. \\end{enumerate} \\section{Tails} \\begin{enumerate}[resume] \\item Find $z$. \\end{enumerate}", "s.tex", {"1": None, "2": None}),
        ("\\begin{enumerate} \\item (5 points) Find $x$. \\item Let $y>0$. \\begin{enumerate} \\item (1 point) Find $y$. \\item (2 points) Why? \\end{enumerate} \\end{enumerate}", "s.tex", {"1": 5, "2a": 1, "2b": 2}),
        ("## Problem 1 (6 points)\n\n(a) Show that $1<2$.\n\n(b) Show that $2<3$.", "s.md", {"1": 6}),
        ("## Problem 1\n\nAssume these.\n\n(a) $x>0$.\n\n(b) $y>0$.\n\nShow that $xy>0$.", "s.md", {"1": None}),
        ("\\section{Setting} Let $x>0$. \\section{Means} Find $x$. \\section{Tails} Why?", "s.tex", {"2": None, "3": None}),
        ("Let $x>0$. Show that $2x>0$.", "s.md", {"1": None}),
    ],
)  # fmt: skip
def test_the_problems_of_a_sheet(text: str, name: str, problems: dict) -> None:
    assert {one.number: one.points for one in sheet_of(load_text(text, name)).problems} == problems


@pytest.mark.parametrize(
    ("old", "new", "note"),
    [
        ("2ab$", "3ab$", "the goal is false"),
        ("2ab$", "\\frac{2ab{1}$", "was not read"),
        ("numbers.", "numbers. Assume that $a < 0$ and $a > 1$.", "the assumptions contradict"),
        ("2ab$.", "2ab$. When does equality hold?", "it also asks for what cannot be checked"),
        ("Show that", "Discuss", 'No "Show that"'),
    ],
)
def test_a_faulty_problem_costs_only_itself(tmp_path: Path, old: str, new: str, note: str) -> None:
    sheet = load_sheet(written(tmp_path, markdown("")[0].replace(old, new, 1), "sheet.md"))
    answers = marked(
        sheet, tmp_path, f"## Problem 1\n{SOLVED}\n## Problem 2\nWe have $(t+1)^2 - 1 = t^2 + 2t = t(t+2)$."
    )
    assert [answer.outcome for answer in answers.values()] == ["review", "correct"]
    assert note in " ".join(sheet.notes)


QUESTION = "## Problem 1\n\nA variable $X$ has mean $20$ and variance $31$. Compute $E[X^2]$."
KEY = "## Problem 1 (3 points)\n\nLet $X$ be a random variable with $E[X] = 20$ and $Var(X) = 31$.\nAnswer: $E[X^2] = 431$"


@pytest.mark.parametrize(
    ("work", "outcome"),
    [
        ("We have $E[X^2] = Var(X) - E[X]^2 = -369$.", "flawed"),
        ("We have $E[X^2] = 430$.", "flawed"),
        ("We have $E[X^2] = E[X \\cdot X]$.", "review"),
        ("It is $\\boxed{400}$.", "review"),
    ],
)
def test_nothing_of_the_key_reaches_a_student(tmp_path: Path, work: str, outcome: str) -> None:
    sheet = load_sheet(written(tmp_path, QUESTION, "sheet.md"), key=written(tmp_path, KEY, "key.md"))
    answer = marked(sheet, tmp_path, work)["1"]
    shown = json.dumps({**asdict(answer), "private": "", "mistake": "", "final": ""})
    assert (answer.outcome, sheet.problems[0].points) == (outcome, 3)
    assert "431" not in shown and not answer.repair


def test_equivalent_final_answers_share_a_group(tmp_path: Path) -> None:
    sheet = load_sheet(written(tmp_path, QUESTION, "sheet.md"), key=written(tmp_path, KEY, "key.md"))
    works = ["So $E[X^2] = 31 + 20^2$.", "It is $\\boxed{862/2}$.", "So $E[X^2] = 400$.", "It is $20^2$."]
    right, same, wrong, also_wrong = (marked(sheet, tmp_path, work)["1"].final for work in works)
    assert right == same != wrong == also_wrong != ""


def test_the_key_settles_what_the_checker_cannot(tmp_path: Path) -> None:
    question = "## Problem 1\n\nTwo fair dice are thrown. How likely is a sum of seven?"
    key = "## Problem 1\n\nLet $S$ be an event.\n\nAnswer: $P(S) = 1/6$."
    sheet = load_sheet(written(tmp_path, question, "sheet.md"), key=written(tmp_path, key, "key.md"))
    assert not sheet.problems[0].unfit
    works = ["$P(S) = 1 - (30/36)^1 = 1/6$", "$P(S) = 1/6$", "$P(S) = 7/36$"]
    right, bare, wrong = (marked(sheet, tmp_path, f"We have {work}.")["1"] for work in works)
    assert right.outcome != "flawed" and (bare.outcome, bare.first_error_line, wrong.first_error_line) == (
        "review",
        None,
        1,
    )
    assert "agrees with" in right.private


def test_a_key_finds_its_problem_by_content_and_names_parts(tmp_path: Path) -> None:
    text = f"## Problem 1 (4 points)\n\n(a) {FIRST}\n\n(b) {SECOND}"
    key = f"## Problem 1a (1 point)\n\n## Problem 7 (3 points)\n\n{SECOND}"
    sheet = sheet_of(load_text(text), load_text(key, "key.md"))
    assert [(one.number, one.label.name, one.points) for one in sheet.problems] == [("1a", "1a", 1), ("7", "1b", 3)]


def test_the_draft_of_a_key_says_what_is_missing_and_changes_no_grade(tmp_path: Path) -> None:
    path = written(
        tmp_path, f"{markdown('')[0]}## Problem 3\n\nCompute $E[Y^2]$.\n\n**Solution.** {SECRET}", "sheet.md"
    )
    draft = draft_key(path)
    assert (draft.ready, draft.problems) == (2, 3)
    assert "Missing: its points" in draft.text and "Answer: $E[Y^2] = …$" in draft.text
    save_draft(draft, tmp_path / "key.md")
    with pytest.raises(InputError, match="there already"):
        save_draft(draft, tmp_path / "key.md")
    assert (
        marked(load_sheet(path, key=tmp_path / "key.md"), tmp_path, f"## Problem 1\n{SOLVED}")["1"].outcome == "correct"
    )


def test_text_that_may_be_the_answer_is_offered_and_can_be_placed(tmp_path: Path) -> None:
    sheet = load_sheet(written(tmp_path, *markdown("")))
    work = "## Problem 5\nWe have $0 \\le (b-a)^2$, so $2ba \\le b^2 + a^2$."
    answers = marked(sheet, tmp_path, work)
    assert [answer.outcome for answer in answers.values()] == ["review", "missing"]
    [name] = answers["1"].unplaced
    placed = marked(sheet, tmp_path, work, placed={name: "1"})["1"]
    assert (placed.outcome, list(placed.unplaced)) == ("correct", [name])


def test_online_text_is_read(tmp_path: Path) -> None:
    work = "<html><body><h3>Problem 1</h3><p>We have \\(a^2 + b^2 - 2ab = (a-b)^2 \\ge 0\\).</p><p><strong>Problem 2</strong></p>"
    work += "<p>We have \\( (t+1)^2 - 1 &gt; t^2 + 2t \\).</p></body></html>"
    answers = marked(load_sheet(written(tmp_path, *markdown(""))), tmp_path, work, "onlinetext.html")
    assert [answer.outcome for answer in answers.values()] == ["correct", "flawed"]


def test_each_answer_has_a_budget_of_its_own(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    sheet = load_sheet(written(tmp_path, *markdown("")))
    work = f"## Problem 1\n{SOLVED} So $a^2 + b^2 \\ge 2ab$.\n## Problem 2\nWe have $(t+1)^2 - 1 = t^2 + 2t = t(t+2)$."
    with monkeypatch.context() as patch:
        patch.setattr(marking, "MOST_STEPS", 2)
        assert [answer.outcome for answer in marked(sheet, tmp_path, work).values()] == ["review", "correct"]
    readings = iter([0, 100])  # the first answer takes 100 s, and the second none
    monkeypatch.setattr(marking, "process_time", lambda: next(readings, 100))
    slow, other = marked(sheet, tmp_path, work, seconds=50).values()
    assert (slow.timed_out, other.outcome) == (True, "correct")


def test_a_students_own_check_agrees_with_the_grade(tmp_path: Path) -> None:
    text = "# Set\n\nLet $c > 0$.\n\n## Problem A.2\n\nLet $a > 0$.\n\n### Problem A.2a\n\nAssume that $a > 1$. Show that $a^2 > 1$.\n\n"
    sheet = written(tmp_path, f"{text}### Problem A.2b\n\nShow that $ac + a > 0$.", "sheet.md")
    work = "## 2\n\nWrite $d = ac$.\n\n(a) We have $a^2 - 1 = (a-1)(a+1) > 0$.\n\n(b) We have $d > 0$. Also $a^2 > a$."
    answers = marked(load_sheet(sheet), tmp_path, work)
    steps = chalkcheck.check(tmp_path / "work.md", sheet, report=tmp_path / "report").documents[0].steps
    assert [(answer.outcome, answer.first_error_line) for answer in answers.values()] == [
        ("correct", None),
        ("flawed", 7),
    ]
    assert [(step.line, step.verdict) for step in steps] == [
        (5, "proved"),
        (5, "proved"),
        (7, "proved"),
        (7, "refuted"),
    ]
    assert chalkcheck.recheck(tmp_path / "report").counts["confirmed"] == 3


@pytest.mark.parametrize(
    "sheet", [f"{FIRST}\n\n**Solution.** {SECRET}", f"1. {FIRST} *Solution.* {SECRET}\n2. {SECOND}"]
)
def test_check_reads_no_solution_in_a_sheet_without_headings(tmp_path: Path, sheet: str) -> None:
    work = written(tmp_path, f"1. {LEANS_ON_IT}", "work.md")
    assert chalkcheck.check(work, written(tmp_path, sheet, "sheet.md")).documents[0].steps[0].verdict == "refuted"


def test_a_key_may_declare_for_all_the_parts_of_a_problem() -> None:
    text = "## Problem 1\n\n### Problem 1a\n\nShow that $y^2 > 0$.\n\n### Problem 1b\n\nShow that $2y > 0$."
    problems = sheet_of(load_text(text), load_text("## Problem 1\n\nLet $y > 0$.", "key.md")).problems
    assert [(one.number, len(one.goals[0].given)) for one in problems] == [("1a", 1), ("1b", 1)]


def test_a_certificate_keeps_only_what_its_proofs_rest_on(tmp_path: Path) -> None:
    context = (
        "# Zebra notes\n\nThe zebra is private. Let $x$ be real. Let $y > 777$. Assume that $x > 2$. Then $y > 776$."
    )
    work = written(tmp_path, "We have $x^2 > 4$.", "work.md")
    chalkcheck.check(work, written(tmp_path, context, "context.md"), report=tmp_path / "report")
    certificate = (tmp_path / "report" / "certificates" / "work.json").read_text()
    assert "x > 2" in certificate and "ebra" not in certificate and "> 77" not in certificate
    assert chalkcheck.recheck(tmp_path / "report").counts["confirmed"] == 1
