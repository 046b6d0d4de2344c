"""Numbers, references, tables and titles appear as LaTeX or a Markdown viewer would print them."""

import random
import re

import chalkcheck
import pytest
from chalkcheck.reader.source import load
from chalkcheck.report.document_pages import check_files, typeset_document
from chalkcheck.report.layout import lay_out
from chalkcheck.report.markup import TitleBlock
from chalkcheck.results import DocumentResult
from report import samples

EQUATION = r"\begin{equation} a = b \end{equation}"


def blocks(body, preamble="", name="text.tex"):
    text = f"{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}" if name.endswith("tex") else body
    return lay_out(samples.judged(text, name=name)).blocks


def numbers(found):
    return [block.target.shown if block.target else "" for block in found if block.kind == "display"]


@pytest.mark.parametrize(
    ("preamble", "body", "expected"),
    [
        ("", rf"{EQUATION} \[c\] \begin{{equation*}} d \end{{equation*}} {EQUATION}", ["(1)", "", "", "(2)"]),
        ("", r"\begin{align} a &= b \notag \\ &= c \\ &= d \tag{i} \\ &= e \end{align}", ["", "(1)", "(i)", "(2)"]),
        ("", r"\begin{align*} a &= b \\ &= c \tag*{A} \end{align*}", ["", "A"]),
        ("", r"\begin{equation}\label{a}\begin{split} a &= b \\ &= c \end{split}\end{equation}", ["", "(1)"]),
        ("", rf"\begin{{align}} a &= b \\ \end{{align}} {EQUATION}", ["(1)", "(3)"]),
        ("", r"\begin{align} a &= b \\ \intertext{so} c &= d \end{align}", ["(1)", "(2)"]),
        ("", r"\begin{align*} a &= b \\ \intertext{so} c &= d \end{align*}", ["", ""]),
        ("", rf"\begin{{subequations}}{EQUATION}{EQUATION}\end{{subequations}}{EQUATION}", ["(1a)", "(1b)", "(2)"]),
        ("", f"% {EQUATION}\n\\setcounter{{equation}}{{6}} {EQUATION}", ["(7)"]),
        (r"\def\ba{\begin{align*}}\def\ea{\end{align*}}", rf"{EQUATION} \ba c \ea {EQUATION}", ["(1)", "", "(2)"]),
        (
            r"\numberwithin{equation}{section}",
            rf"\section{{A}}{EQUATION}\section*{{B}}{EQUATION}\section{{C}}{EQUATION}\appendix\section{{D}}{EQUATION}",
            ["(1.1)", "(1.2)", "(2.1)", "(A.1)"],
        ),
        ("", rf"\chapter{{A}}\chapter{{B}}\section{{C}}{EQUATION}", ["(2.1)"]),
        (
            r"\newcounter{week}\def\week#1{\setcounter{week}{#1}}\renewcommand{\theequation}{\theweek-\arabic{equation}}",
            rf"\week{{7}}{EQUATION}",
            ["(7-1)"],
        ),
    ],
)
def test_equations_are_numbered_as_latex_numbers_them(preamble, body, expected):
    assert numbers(blocks(body, preamble)) == expected


def test_markdown_numbers_only_tags_and_numbered_environments():
    text = f"$$a = b$$\n\n$$a = b \\tag{{4}}$$\n\n$${EQUATION}$$\n\n$$\\begin{{align*}} a &= b \\end{{align*}}$$"
    assert numbers(blocks(text, name="text.md")) == ["", "(4)", "(1)", ""]


@pytest.mark.parametrize(
    ("reference", "expected"),
    [
        (r"\eqref{e}", "(1)"),
        (r"(\ref{e})", "(1)"),
        (r"\Cref{t}", "Theorem 1"),
        (r"\cref{e,s}", "Equation (1), Section 1.1"),
        (r"\ref{i}", "2"),
        (r"\eq{e}", "Eq. (1)"),
        (r"\eqref{nowhere}", "(nowhere)"),
        (r"(\ref{nowhere})", "(nowhere)"),
        ("(e)", "(e)"),
    ],
)
def test_a_reference_prints_its_number_even_before_its_label(reference, expected):
    later = (
        r"\section{A}\subsection{B}\label{s}\begin{thm}\begin{equation}a\label{e}\end{equation}\label{t}\end{thm}"
        r"\begin{enumerate}\item x \item\label{i} y\end{enumerate}"
    )
    first, *_ = blocks(f"See {reference}.\n{later}", r"\newtheorem{thm}{Theorem}\def\eq#1{Eq.~\eqref{#1}}")
    assert "".join(run.text for run in first.runs).strip() == f"See {expected}."


def test_a_reference_inside_a_formula_prints_its_number():
    text = r"\begin{equation} a \label{e} \end{equation} \[ a \overset{\eqref{e}}{=} b \quad \text{by \eqref{e}} \]"
    page = typeset_document(samples.judged(text, name="text.tex"))
    assert page.count("(1)") == 3
    assert 'class="tex"' not in page


def test_numbers_run_on_through_included_files(tmp_path):
    (tmp_path / "main.tex").write_text(r"\section{A}\label{a}\input{one}\appendix\input{two} See \ref{a}, \ref{b}.")
    (tmp_path / "one.tex").write_text(EQUATION)
    (tmp_path / "two.tex").write_text(rf"{EQUATION}\section{{B}}\label{{b}}")
    found = lay_out(DocumentResult("main.tex", (), document=load(tmp_path / "main.tex"))).blocks
    assert numbers(found) == ["(1)", "(2)"]
    assert [run.text for run in found[-1].runs if run.kind == "reference"] == ["1", "A"]


@pytest.mark.parametrize(
    ("name", "table"),
    [
        (
            "text.tex",
            r"\begin{tabular}{|l|*{2}{r|}}\hline a & & $|x|$ \\[2pt] b & {c} & d \\ \hline\end{tabular}",
        ),
        ("text.tex", r"\begin{tabular*}{5cm}{@{}p{2cm}rr}\toprule[1pt] a&&$|x|$\\\midrule {b}&c&d\end{tabular*}"),
        ("text.md", "| a | | $|x|$ |\n|:--|--:|--:|\n| **b** | c | d |"),
        ("text.md", "a | | $|x|$\n--- | ---: | ---:\nb | c | d"),
        (
            "text.md",
            "<table><tr><th>a</th><th></th><th>$|x|$</th></tr>\n<tr><td>b<td>c<td>d</tr></table>",
        ),
    ],
)
def test_a_table_keeps_its_cells(name, table):
    before, found, after = blocks(f"Before.\n\n{table}\n\nAfter.", name=name)
    cells = [["".join(run.text for run in runs).strip() for _, runs in row] for row in found.rows]
    assert cells == [["a", "", "|x|"], ["b", "c", "d"]]
    assert [cell.align for cell, _ in found.rows[1]] == (["left"] * 3 if "<" in table else ["left", "right", "right"])
    assert (before.runs[0].text, after.runs[0].text.strip()) == ("Before.", "After.")


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "text.tex",
            "%\\title{Old}\n\\def\\n{3}\\title[Short]{Set \\n\\\\ \\textbf{Sums}}\\author{A\\\\ B}\\date{\\today} X",
            TitleBlock("Set 3 · Sums", "A, B"),
        ),
        (
            "text.md",
            "---\ntitle: 'On $x$'\nauthor:\n  - name: Ada\n  - Ben\ndate: 2020-01-02\n---\n# One",
            TitleBlock("On $x$", "Ada, Ben", "2020-01-02"),
        ),
        ("text.md", "---\ntitle: [broken\n---\n# One\n\nText.", TitleBlock("One")),
    ],
)
def test_the_title_block(name, text, expected):
    assert lay_out(samples.judged(text, name=name), take_title=True).heading == expected


def test_a_damaged_source_still_gives_its_pages():
    generator = random.Random(3)
    for _ in range(40):
        text = samples.PAPER
        for _ in range(4):
            start = generator.randrange(len(text))
            text = text[:start] + text[start + generator.randint(1, 12) :]
        assert "</html>" in check_files([samples.judged(text, name="paper.tex")])["index.html"]


@pytest.mark.parametrize(
    ("display", "reference", "expected"),
    [("$$a = b$$ {#eq-a}", "@eq-a", "Equation (1)"), ("$$a = b$$ (first)", "{eq}`first`", "(1)")],
)
def test_a_label_in_markdown_numbers_its_equation(display, reference, expected):
    found = blocks(f"$$c$$\n\n{display}\n\nSee {reference} again.", name="text.md")
    assert numbers(found) == ["", "(1)"]
    assert "".join(run.text for run in found[-1].runs).strip() == f"See {expected} again."


def test_comments_to_chalkcheck_are_shown_and_no_others(tmp_path):
    text = "% no\nOne.\n% chalkcheck: let $A$ be symmetric\n2.\n\n% chalkcheck: ignore\n$1 = 2$\\includegraphics{a}"
    (tmp_path / "text.tex").write_text(text)
    [document] = chalkcheck.check(tmp_path / "text.tex").documents
    shown = [(block.kind, "".join(run.text for run in block.runs).strip()) for block in lay_out(document).blocks]
    assert [words for kind, words in shown if kind == "comment"] == ["Let A be symmetric.", "ignore"]
    assert " ".join(words for _, words in shown) == "One. Let A be symmetric. 2. ignore 1 = 2 [image]"


def test_text_that_was_not_read_is_named_at_the_top(tmp_path):
    (tmp_path / "text.tex").write_text("We have $1 < 2$.\n\\input{missing}")
    chalkcheck.check(tmp_path / "text.tex", report=tmp_path / "report")
    top = (tmp_path / "report/index.html").read_text("utf-8").partition('<div class="document">')[0]
    assert re.search(r'Not checked, at <a href="#step-2">line 2</a>: .*missing', top)
