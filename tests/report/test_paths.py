"""No file of a report tells where it was written."""

import json

import chalkcheck
import pytest
from chalkcheck.report.portable import short_names


def assert_tells_of_no(folders, report):
    files = [path for path in report.rglob("*") if path.is_file()]
    assert len(files) > 3
    for path in files:
        text = path.read_text(encoding="utf-8").replace("\\", "")  # JSON and Markdown escape some characters
        assert [folder for folder in folders if str(folder).replace("\\", "") in text] == [], path


def test_a_check_by_absolute_paths_leaves_none_and_still_rechecks(tmp_path):
    files = {
        "sheet/main.tex": "Let $x$ be a real number.",
        "ada/main.tex": "We have $x^2 \\ge 0$. \\input{parts/more} \\input{missing}",
        "ada/parts/more.tex": "We have $x + 1 > x$.",
        "ben/main.tex": "Let $y > 1$. Suppose $y < 0$. Then $y = x$.",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    documents, report = [tmp_path / "ada/main.tex", tmp_path / "ben/main.tex"], tmp_path / "report"
    result = chalkcheck.check(documents, tmp_path / "sheet/main.tex", report=report)
    assert_tells_of_no([tmp_path], report)
    assert str(tmp_path) not in result._repr_html_()
    ada, ben = json.loads((report / "report.json").read_text())["documents"]
    assert (ada["path"], ben["path"]) == ("ada/main.tex", "ben/main.tex")
    assert [step["file"] for step in ada["steps"][:2]] == ["ada/main.tex", "parts/more.tex"]
    assert [step.outcome for step in chalkcheck.recheck(report).steps[:2]] == ["confirmed"] * 2
    assert result.documents[0].path == str(documents[0])


def test_a_library_leaves_neither_its_own_path_nor_the_programs(tmp_path):
    proof = tmp_path / "course/tail/proof.md"
    proof.parent.mkdir(parents=True)
    proof.write_text(
        "Let $X$ be a non-negative random variable. By Markov's inequality, $\\Pr[X \\ge 2] \\le \\mathbb{E}[X] / 2$."
    )
    result = chalkcheck.verify(library=tmp_path / "course", report=tmp_path / "report")
    assert result.lemmas
    shipped = result.lemmas[0].proof.path.removesuffix("markov.md")
    assert_tells_of_no([tmp_path, shipped], tmp_path / "report")
    assert {step.outcome for step in chalkcheck.recheck(tmp_path / "report").steps} == {"confirmed"}


@pytest.mark.parametrize(
    ("documents", "others", "expected"),
    [
        (["/home/ada/hw.tex"], ["/home/ada/ch/1.tex", "/opt/sheet.md"], ["hw.tex", "ch/1.tex", "sheet.md"]),
        (["/home/ada/a.md", "/tmp/b.md"], [], ["a.md", "b.md"]),
        (["hw.md"], ["/course/week1/hw.md"], ["week1/hw.md"]),
        (["hw.md"], ["/hw.md"], ["hw.md (other)"]),
    ],
)
def test_names_are_short_and_never_the_same(documents, others, expected):
    assert list(short_names([*documents, *others], documents).values()) == expected


def test_a_note_about_a_root_file_names_no_absolute_path(tmp_path):
    (tmp_path / ".git").mkdir()
    (tmp_path / "week").mkdir()
    for name in ("book.tex", "handout.tex"):
        (tmp_path / name).write_text(r"\documentclass{book}\def\two{2}\begin{document}\input{week/one}\end{document}")
    (tmp_path / "week/one.tex").write_text(r"We have $1 < \two$.")
    [document] = chalkcheck.check(tmp_path / "week/one.tex", report=tmp_path / "report").documents
    assert str(tmp_path / "book.tex") in document.notes[0]
    assert_tells_of_no([tmp_path], tmp_path / "report")
