"""However problems are headed, `a` belongs to problem 1 and `b` to problem 2."""

# ruff: noqa: E501

import re

import pytest
from chalkcheck.grading.intake.finding import find_answers
from chalkcheck.grading.intake.labels import label_of_file
from chalkcheck.grading.sheet.loading import sheet_of
from chalkcheck.reader.document import Formula
from chalkcheck.reader.source import load_text

MARKDOWN = [
    "# Problem Set 2\n## Problem 1\n$a$\n## Problem 2\n$b$",
    "# Homework 1\n## Q2\n$b$\n## Q1\n$a$",
    "### 1.\n$a$\n### 2) Markov\n$b$",
    "## Ejercicio 1\n$a$\n## Aufgabe 2\n$b$",
    "## Problem One\n$a$\n## Second problem\n$b$",
    "## Question I\n$a$\n## Question II\n$b$",
    "## Problem #1\n$a$\n## Solution to problem 2\n$b$",
    "## HW3, Problem 1\n$a$\n## Variance (Q2)\n$b$",
    "## Problem 3.1\n$a$\n## Problem 3.2\n$b$",
    "## 1a\n$a$\n## 2(b)\n$b$",
    "## Problem 1\n$a$\n## 2\n$b$",
    "**1.** So $a$.\n\n**2.** So $b$.",
    "(1) So $a$.\n\n(2) So $b$.",
    "1. So $a$.\n2. So $b$.",
    "**Q1** We have $a$.\n\n**Q2** we have $b$.",
    "Problem 1: $a$\nProblem 2: $b$",
    "Problem 1\n$a$\n\nProblem 2\n$b$",
    "## Problem 1\n1. First.\n2. Then $a$.\n## Problem 2\n$b$",
    "**1.** Steps:\n\n1. First.\n2. Then $a$.\n\n**2.** So $b$.",
    "## Problem 1\n### Step 1\n### Step 2\n$a$\n## Problem 2\n$b$",
    "## Problem 1\n### 1. Set-up\n### 2. Bound\n$a$\n## Problem 2\n$b$",
    "## Problem 1\n$a$\n## Problem 2\nProblem 1 gives $b$.",
    "## Problem 1\n$a$\n## Problem 2\nThis is as in\nProblem 1. So $b$.",
    "## Problem 1\n$a$\n## Problem 2\n$b$\n## Problem 7\n$c$",
    "## Problem 1\n$a$\n## Problem 2\n$b$\n## Bonus\n$c$",
    "## Problem 1\n### Solution 1\n### Solution 2\n$a$\n## Problem 2\n$b$",
]
LATEX = [
    r"\section*{1} $a$ \section*{2} $b$",
    r"\section{Problem} $a$ \section{Problem} $b$",
    r"\section{Markov} $a$ \section{Variance} $b$",
    r"\paragraph{Exercise 2.} $b$ \paragraph{Exercise 1.} $a$",
    "\\noindent\\textbf{Q1.} $a$\n\n\\noindent\\textbf{Q2.} $b$",
    "{\\bf Problem 1 (5 pts)} $a$ \\\\ {\\bf Problem 2 (5 pts)} $b$",
    r"\begin{problem}{2} $b$ \end{problem} \begin{problem}{1} $a$ \end{problem}",
    r"\begin{problem} Q \end{problem} \begin{solution} $a$ \end{solution} \begin{problem} $b$ \end{problem}",
    r"\begin{solution} $a$ \end{solution} \begin{solution} $b$ \end{solution}",
    r"\begin{proof}[Proof of Problem 1] $a$ \end{proof} \begin{proof}[Problem 2] $b$ \end{proof}",
    r"\begin{enumerate} \item \begin{enumerate}[1.] \item x \item $a$ \end{enumerate} \item $b$ \end{enumerate}",
    r"\begin{enumerate} \item[2.] $b$ \item[1.] $a$ \end{enumerate}",
    r"\begin{questions} \question $a$ \question $b$ \end{questions}",
]


@pytest.mark.parametrize(
    ("text", "name"), [*((text, "a.md") for text in MARKDOWN), *((text, "a.tex") for text in LATEX)]
)
def test_split(text: str, name: str) -> None:
    assert found("## Problem 1\nOne.\n## Problem 2\nTwo.", text, name) == {"1": "a", "2": "b"}


def found(sheet: str, text: str, name: str) -> dict[str, str]:
    answers = find_answers(sheet_of(load_text(sheet)), [load_text(text, name)]).answers
    return {
        number: " ".join(piece.text.value for one in some for piece in one.pieces if isinstance(piece, Formula))
        for number, some in answers.items()
        if some
    }


IN_PARTS = "## Problem A.2\n### Problem A.2a\nOne.\n### Problem A.2b\nTwo.\n## Problem A.3 (Tail bounds)\nThree."
PARTS = [
    ("## A.2\n### (a)\n$a$\n### (b)\n$b$\n## A.3\n$c$", "a.md"),
    ("[A.2a] $a$\n\n[A.2b] $b$\n\n[A.3] $c$", "a.md"),
    ("**2(a)** $a$\n\n**2(b)** $b$\n\n**3** $c$", "a.md"),
    ("## Problem 2\n2(a) $a$\n\n2(b) $b$\n## Problem 3\n$c$", "a.md"),
    ("## Question 2, part (b)\n$b$\n## Question 2, part (a)\n$a$\n## Q3\n$c$", "a.md"),
    ("## Problem 2\na) $a$\n\nb) $b$\n## Tail bounds\n$c$", "a.md"),
    ("## Problem 2\n**Part a.** $a$\n\n**Part b.** $b$\n## Problem 3\n(a) $c$", "a.md"),
    ("## Problem 2\n(i) $a$\n\n(ii) $b$\n## Problem 3\n$c$", "a.md"),
    ("## Problem 2\n### (a)\n1. First.\n2. So $a$.\n### (b)\n$b$\n## Problem 3\n$c$", "a.md"),
    ("## 2.1\n$a$\n## 2.2\n$b$\n## 3\n$c$", "a.md"),
    ("# 1. Algebra\n## A.2.a\n$a$\n## A.2.b\n$b$\n# 2. Tails\n## A.3\n$c$", "a.md"),
    ("A.2 \\begin{enumerate} \\item $a$ \\item $b$ \\end{enumerate}\n\nA.3 So $c$.", "a.tex"),
    (
        r"\begin{questions} \question x \question \begin{parts} \part $a$ \part $b$ \end{parts} \question $c$ \end{questions}",
        "a.tex",
    ),
    (
        r"\begin{enumerate} \item[2.] \begin{enumerate} \item $a$ \item $b$ \end{enumerate} \item[3.] $c$ \end{enumerate}",
        "a.tex",
    ),
    (r"\Question{One} \Question{Two} \begin{Parts} \Part $a$ \Part $b$ \end{Parts} \Question{Three} $c$", "a.tex"),
    (r"\section{} \section{} \subsection{} $a$ \subsection{} $b$ \section{} $c$", "a.latex"),
    (
        r"\section*{A.2} \begin{enumerate} \item One. \item Two. \end{enumerate}"
        r"\begin{proof}(a) $a$ \end{proof} \begin{proof}(b) $b$ \end{proof} \section*{A.3} $c$",
        "a.tex",
    ),
]


@pytest.mark.parametrize(("text", "name"), PARTS)
def test_parts(text: str, name: str) -> None:
    assert found(IN_PARTS, text, name) == {"A.2a": "a", "A.2b": "b", "A.3": "c"}


BY_CONTENT = "## Problem 1\nShow that $(a+b)^2 \\ge 4ab$.\n## Problem 2\nShow that $e^t \\ge 1 + t + t^2/4 - 9$."
FIRST, SECOND = "(a+b)^2 \\geq 4ab", "e^{t} \\ge 1 + t + t^2/4 - 9"


@pytest.mark.parametrize(
    "text",
    [
        f"So ${SECOND}$.\n\nAnd ${FIRST}$.",
        f"## Growth\n${SECOND}$\n## Means\n${FIRST}$",
        f"## Problem 7\n${FIRST}$\n## Problem 8\n${SECOND}$",
        f"## Problem 2\n${FIRST}$\n## Problem 1\n${SECOND}$",
    ],
)
def test_content_decides_where_labels_fail(text: str) -> None:
    assert found(BY_CONTENT, text, "a.md") == {"1": FIRST, "2": SECOND}


@pytest.mark.parametrize(
    ("heading", "number", "points"),
    [
        ("## Problem 1 (10 points)", "1", 10),
        ("## Exercise 2b [2.5 pts]", "2b", 2.5),
        ("## Aufgabe 3 (1,5 Punkte)", "3", 1.5),
        ("**Question 4.** (3 marks)", "4", 3),
        ("## Problem 5\n(6 points) Let", "5", 6),
        ("6. (7 points) Let", "6", 7),
        ("## Problem 7\nTake 3 points in the plane.", "7", None),
    ],
)
def test_a_sheet_gives_numbers_and_points(heading: str, number: str, points: float | None) -> None:
    problems = sheet_of(load_text(f"# Problem Set 9\n\n{heading} $x$")).problems
    assert {problem.number: problem.points for problem in problems} == {number: points}


@pytest.mark.parametrize(
    ("name", "number"),
    [
        ("problem2.tex", "2"),
        ("hw1_q2.md", "2"),
        ("parts/2.md", "2"),
        ("hw2.md", None),
        ("q2_b.tex", "2b"),
        ("problem-2/main.tex", "2"),
        ("A.2.md", "A.2"),
    ],
)
def test_a_file_named_after_a_problem(name: str, number: str | None) -> None:
    assert getattr(label_of_file(name), "name", None) == number


TEMPLATE = r"""
\begin{enumerate}
\item Two coins are tossed on a table.
  \begin{enumerate}[i.] \item The first is fair. \item The second is bent. \end{enumerate}
  \begin{enumerate}[(a)]
  \item Find the chance that both of them show heads. <1>
  \item Find the chance that exactly one coin shows tails. <2>
  \end{enumerate}
\item Explain why a third coin would change nothing at all. <3>
\end{enumerate}"""
ALL_ASKED_FIRST = r"""
\begin{problem} A ball is thrown from a roof.
\begin{enumerate} \item Find the time at which it is highest. \end{enumerate}
From now on its height is given by:

$$h = 9 - t^2$$
\begin{enumerate} \item[2.] Find the time at which it lands. \end{enumerate}
\end{problem} <1>
\begin{problem} Explain why a heavier ball lands no sooner. \end{problem} <2>"""


def filled_in(template: str, *answers: str, **rewordings: str) -> dict[str, str]:
    """The formulas that are taken for the student's own, by problem. Doubtful answers are marked."""
    sheet = sheet_of(load_text(re.sub("<[0-9]>", "", template), "sheet.tex"))
    text = re.sub("<([0-9])>", lambda slot: answers[int(slot[1]) - 1], template)
    for old, new in rewordings.items():
        text = text.replace(old, new)
    answers_found = find_answers(sheet, [load_text(text, "a.tex")]).answers
    return {
        problem.number: " ".join(
            ("?" if one.guessed else "") + piece.text.value
            for one in answers_found[problem.number]
            for piece in problem.original.removed_from(one.pieces)
            if isinstance(piece, Formula)
        )
        for problem in sheet.problems
    }


@pytest.mark.parametrize("rewordings", [{}, {"both of them show heads.": "both of them show heads, for $p = 1$."}])
def test_answers_in_a_copy_of_the_sheet_are_not_counted_as_problems(rewordings: dict[str, str]) -> None:
    answers = (rf"\begin{{answer}} ${letter}$ \end{{answer}}" for letter in "abc")
    assert filled_in(TEMPLATE, *answers, **rewordings) == {"1a": "a", "1b": "b", "2": "c"}


@pytest.mark.parametrize(
    ("first", "expected"),
    [
        (r"\begin{enumerate} \item $a$ \item $b$ \end{enumerate}", {"1.1": "a", "1.2": "b"}),
        ("My answers: \n1. So $a$.\n\n2. So $b$.", {"1.1": "a", "1.2": "b"}),
        ("First $a$, and then $b$.", {"1.1": "", "1.2": "?a ?b"}),
    ],
)
def test_answers_below_a_copy_of_all_the_parts(first: str, expected: dict[str, str]) -> None:
    assert filled_in(ALL_ASKED_FIRST, first, "$c$") == expected | {"2": "c"}
