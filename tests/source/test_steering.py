"""Comments that speak to the checker."""

import pytest
from chalkcheck import check, recheck
from chalkcheck.reader.document import Formula, Prose
from chalkcheck.reader.source import load


def saved(folder, text, name="a.tex"):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def as_read(path, **options):
    pieces = [piece for piece in load(path, **options).pieces if isinstance(piece, Formula | Prose)]
    return " ".join("".join(f"${p.text.value}$" if isinstance(p, Formula) else p.text.value for p in pieces).split())


@pytest.mark.parametrize(
    ("name", "text", "read"),
    [
        ("a.tex", "A.\n% chalkcheck: let $x$ be real\nB.", "A. Let $x$ be real. B."),
        ("a.tex", "A.%%Chalkcheck : let $x$ be real.\nB.", "A. Let $x$ be real. B."),
        ("a.tex", "A. So $y$ and % chalkcheck: fix $x$\n$z$.", "A. Fix $x$. So $y$ and $z$."),
        ("a.tex", "A. So \\[y % chalkcheck: fix $x$\n+ z.\\]", "A. Fix $x$. So $y + z.$"),
        ("a.tex", "A \\[y.\\]\n% chalkcheck: fix $x$\nB", "A $y.$ Fix $x$. B"),
        ("a.tex", "% chalkcheck: fix $x$\n\\begin{document}B\\end{document}", "Fix $x$. B"),
        ("a.tex", "% chalkcheck: \\def\\a{1}\n$\\a$", "$1$"),
        ("a.tex", "% see chalkcheck: fix $x$\nB", "B"),
        ("a.md", "A. <!-- chalkcheck: fix $x$ --> B.", "A. Fix $x$. B."),
        ("a.md", "A. %% chalkcheck: fix $x$ %% B.", "A. Fix $x$. B."),
        ("a.md", "A.\n% chalkcheck: fix $x$\nB.", "A. Fix $x$. B."),
        ("a.md", "So\n$$\ny % chalkcheck: fix $x$\n$$", "Fix $x$. So $y$"),
    ],
)
def test_a_sentence_is_read_before_the_one_that_it_interrupts(tmp_path, name, text, read):
    path = saved(tmp_path, text, name)
    assert as_read(path, steered=True) == read
    assert "$x$" not in as_read(path)


IGNORE = "% chalkcheck: ignore"


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (f"$a$\n$b$ and $c$. {IGNORE}, a known slip\n$d$", [2]),
        (f"$a$\n{IGNORE}\nSo\n$b$\n$c$", [4]),
        (f"{IGNORE}\n\\[\na\\\\\nb\n\\]\n$c$", [3, 4]),
        (f"$z$\n\\begin{{align}} {IGNORE}\na\\\\\nb\n\\end{{align}}\n$c$", [3, 4]),
        (f"\\[\na\\\\\nb\n\\] {IGNORE}\n$c$", [2, 3]),
        (f"\\[\na\\\\ {IGNORE}\nb\n\\]", [2]),
        (f"\\[\na\\\\\nb {IGNORE}\n\\]", [3]),
        (f"\\[\na\\\\\n{IGNORE}\nb\\\\\nc\n\\]", [4]),
        (f"$a$\nwords {IGNORE}\n$b$", []),
    ],
)
def test_the_lines_that_an_ignore_is_about(tmp_path, text, lines):
    document = load(saved(tmp_path, text), steered=True)
    assert [line for line in range(1, 9) if document.ignores(document.pieces[0].text.place(), line)] == lines


WORK = "<!-- chalkcheck: let $x > 0$ -->\nWe have $|x| = x$.\n\nWe have $1 + 1 = 3$. <!-- chalkcheck: ignore -->\n"


def test_a_proof_rests_on_a_comment_and_its_certificate_keeps_it(tmp_path):
    result = check(saved(tmp_path, WORK, "a.md"), report=tmp_path / "out")
    proved, ignored = result.documents[0].steps
    assert (proved.verdict, ignored.verdict, ignored.kind) == ("proved", "undecided", "ignored")
    assert (ignored.counterexample, ignored.repair, result.passed()) == (None, None, True)
    assert "x > 0" in next((tmp_path / "out/certificates").iterdir()).read_text()
    assert recheck(tmp_path / "out").passed


@pytest.mark.parametrize("sheet", ["# Problem 1\n\nLet $x$ be real.", "Let $x$ be real. Show that $x^2 \\ge 0$."])
def test_a_check_against_a_sheet_obeys_none(tmp_path, sheet):
    steps = check(saved(tmp_path, WORK, "a.md"), saved(tmp_path, sheet, "sheet.md")).documents[0].steps
    assert [step.verdict for step in steps] == ["refuted", "refuted"]


def test_a_context_of_notation_is_no_sheet(tmp_path):
    steps = check(saved(tmp_path, WORK, "a.md"), saved(tmp_path, "Let $y$ be real.", "c.md")).documents[0].steps
    assert [step.kind for step in steps] == [None, "ignored"]


def test_grading_obeys_none(tmp_path):
    from chalkcheck import grade

    sheet = saved(tmp_path, "# Problem 1\n\nLet $x$ be real. Show that $x^2 + 1 \\ge 2x$.", "sheet.md")
    (tmp_path / "class").mkdir()
    saved(tmp_path / "class", "# Problem 1\n\nWe have $1 + 1 = 3$. <!-- chalkcheck: ignore -->", "ann.md")
    assert [one.outcome for one in grade(sheet, tmp_path / "class", tmp_path / "out", jobs=1).grades] == ["flawed"]
