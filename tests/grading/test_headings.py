"""However problems are headed, `a` belongs to problem 1 and `b` to problem 2."""

import pytest
from chalkcheck.grading.intake.headings import number_in_name, split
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
    _, sections = split(load_text(text, name), ["1", "2"])
    formulas = {
        number: [piece.text.value for piece in sections[number].pieces if isinstance(piece, Formula)] for number in "12"
    }
    assert formulas == {"1": ["a"], "2": ["b"]}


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
    _, sections = split(load_text(f"# Problem Set 9\n\n{heading} $x$"))
    assert {found: section.points for found, section in sections.items()} == {number: points}


@pytest.mark.parametrize(
    ("name", "number"), [("problem2.tex", "2"), ("hw1_q2.md", "2"), ("parts/2.md", "2"), ("hw2.md", None)]
)
def test_a_file_named_after_a_problem(name: str, number: str | None) -> None:
    assert number_in_name(name, ["1", "2"]) == number
