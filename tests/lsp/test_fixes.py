"""A quick fix changes as little as it can, and writes as the author does."""

from dataclasses import replace
from pathlib import Path

import pytest
from chalkcheck.checking import check_inputs
from chalkcheck.lsp.checker import Job
from chalkcheck.lsp.fixes import Fixer

PREAMBLE = r"""\def\eps{\varepsilon}\def\sq#1{\left(#1\right)^2}\def\half{\frac{1}{2}}\def\f#1{#1^2 + 1}
Let $a, b, \eps$ be real. Let $A, B \in \mathbb{R}^{n \times n}$.
"""


def fixed(text, repair=None, notes=()):
    """The text after each fix of its last step. A `repair` stands in for whichever the judge would choose."""
    job = Job(0, Path("a.tex"), {Path("a.tex"): PREAMBLE + text}, None)
    step = check_inputs(job.load()).documents[0].steps[-1]
    results = []
    for fix in Fixer(job).fixes(replace(step, repair=repair) if repair else step, notes):
        rows = (PREAMBLE + text).split("\n")
        for place, new in reversed(fix.edits):
            kept = rows[place.line - 1][: place.column], rows[place.end_line - 1][place.end_column :]
            rows[place.line - 1 : place.end_line] = [new.join(kept)]
        results.append("\n".join(rows).removeprefix(PREAMBLE))
    return results


@pytest.mark.parametrize(
    ("typed", "repair", "mended"),
    [
        (r"\sq{a-b} = a^{2}+2ab+b^{2}", "(a - b)^2 = a^2 - 2a b + b^2", r"\sq{a-b} = a^{2}-2ab+b^{2}"),
        (r"\sq{a-b} = a^2+2ab+b^2", "(a + b)^2 = a^2 + 2a b + b^2", r"\sq{a+b} = a^2+2ab+b^2"),
        (
            r"\sq{a+\eps} = a^2 + a\eps + \eps^2",
            r"(a + \epsilon)^2 = a^2 + 2a \epsilon + \epsilon^2",
            r"\sq{a+\eps} = a^2 + 2a\eps + \eps^2",
        ),
        (r"\eps(a + 1) = \eps a + 1", r"\epsilon (a + 1) = \epsilon a + \epsilon", r"\eps(a + 1) = \eps a + \eps"),
        (r"a^2 \leq 0", r"a^2 \ge 0", r"a^2 \geq 0"),
        (r"a^2 ≤ 0", r"a^2 \ge 0", r"a^2 ≥ 0"),
        (r"|a|=a", r"|a| \ge a", r"|a|\ge a"),
        (r"\half + \frac13 = \frac25", r"\frac{1}{2} + \frac{1}{3} = \frac{5}{6}", r"\half + \frac13 = \frac56"),
        (r"\dfrac{a}{3} = \half a", r"\frac{a}{3} = \frac{1}{3} a", r"\dfrac{a}{3} = \frac{1}{3} a"),
        (r"(a+1)(a-1) = \f{a}", "(a + 1) (a - 1) = a^2 - 1", r"(a+1)(a-1) = a^2 - 1"),
        (r"(AB)^T = A^T B^T", r"(A B)^\top = B^\top A^\top", r"(AB)^T = B^T A^T"),
        (r"e^a e^{-2a} = e^a", r"e^a e^{-2a} = e^{-a}", r"e^a e^{-2a} = e^{-a}"),
        (r"(a+b)(a-b) = a^2 + ab - b^2", "(a + b) (a - b) = a^2 - b^2", r"(a+b)(a-b) = a^2 - b^2"),
        (r"\sq{a+b} = a^2 + b^2", "(a + b)^2 = a^2 + 2a b + b^2", r"\sq{a+b} = a^2 + 2a b + b^2"),
    ],
)
def test_a_repair(typed, repair, mended):
    assert fixed(f"Then ${typed}$.", repair) == [f"Then ${mended}$."]


def test_a_row_keeps_its_layout():
    rows = "Then \\begin{align}\n\\sq{a+b} &= (a+b)(a+b) \\label{x} \\\\ % so\n  &= a^2 + ab + b^2.\n\\end{align}"
    assert fixed(rows) == [rows.replace("+ ab", "+ 2ab")]


def test_a_definition_that_was_worked_out_wrongly():
    text = "We minimise $$J(u) = \\|M u - c\\|^2 + r \\|u\\|^2$$ and arrive at $$\\hat{u} = (M^T M - r I)^{-1} M^T c$$"
    assert fixed(text) == [text.replace("M - r", "M + r")]


def test_a_repair_that_does_not_read_as_intended_is_not_offered():
    assert fixed("Then $a + 1 = a$.", r"a + 1 = a \unknown") == []


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        (r"So $1 \leq 2$. Then $\eps/\eps = 1$.", r"So $1 \leq 2$. Assume $\eps \neq 0$. Then $\eps/\eps = 1$."),
        ("\n\\[a/a = 1\\]", "\nAssume $a \\ne 0$.\n\\[a/a = 1\\]"),
        ("\\emph{Hence} $a/a = 1$.", "Assume $a \\ne 0$. \\emph{Hence} $a/a = 1$."),
    ],
)
def test_a_condition_goes_before_its_sentence(text, mended):
    assert fixed(text) == [mended]


def test_a_declaration_goes_before_the_first_use():
    text = "Then $u^T u \\ge 0$. Then $u^T u + 1 > 0$."
    note = 'If it is meant so, add: "Let $u \\in \\mathbb{R}^d$."'
    assert fixed(text, notes=[note, note.replace("$u", "$v")]) == [f"Let $u \\in \\mathbb{{R}}^d$. {text}"]
