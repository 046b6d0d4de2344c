"""Macros are found where LaTeX would find them, and nothing else is taken from outside a document's folder."""

import pytest
from chalkcheck import check
from chalkcheck.reader.document import Formula
from chalkcheck.reader.source import load


def root(body, preamble="\\def\\a{1}"):
    return f"\\documentclass{{book}}{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}"


def write(folder, files):
    for name, text in {".git/HEAD": "", **files}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder / next(iter(files))


def formulas(path, **options):
    pieces = load(path, surroundings=True, **options).pieces
    return [piece.problem or piece.text.value for piece in pieces if isinstance(piece, Formula)]


FOUND = {
    "beside": {"one.tex": "$\\a$", "book.tex": root("$0$ \\input{one}")},
    "above": {"parts/a/one.tex": "$\\a$", "book.tex": root("\\include{parts/a/one.tex}")},
    "imported": {"parts/one.tex": "$\\a$", "book.tex": root("\\subimport{parts/}{one}")},
    "through a part": {"p/one.tex": "$\\a$", "p/all.tex": "\\input{p/one}", "book.tex": root("\\input p/all\n")},
    "commented out": {"one.tex": "$\\a$", "two.tex": "\\def\\a{2}", "book.tex": root("%\\input{one}\n\\input{two}")},
    "named": {"x/one.tex": "% !TeX root = ../y/book.tex\n$\\a$", "y/book.tex": root("")},
    "named wrongly": {"one.tex": "%!TEX root = old.tex\n$\\a$", "book.tex": root("\\input{one}")},
    "subfiles": {
        "x/one.tex": "\\documentclass[../book]{subfiles}\n\\begin{document}$\\a$\\end{document}",
        "x/two.tex": "\\documentclass[../book]{subfiles}\n\\begin{document}\\def\\a{2}\\end{document}",
        "book.tex": root("\\subfile{x/two}\\subfile{x/one}"),
    },
    "as they stand there": {
        "one.tex": "$\\a$",
        "zero.tex": "\\def\\a{1}{\\def\\a{3}}",
        "book.tex": root("\\input{zero}\\input{one}\\def\\a{2}", "\\def\\a{0}"),
    },
    "not another's root": {"one.tex": "$\\a$", "a.tex": root("", "\\def\\a{2}"), "b.tex": root("\\input{one}")},
    "the root's package": {
        "x/one.tex": "$\\a$",
        "my.sty": "\\def\\a{1}",
        "b.tex": root("\\input{x/one}", "\\usepackage{my}"),
    },
    "with no root at hand": {"x/one.tex": "\\input{setup/macros}$\\a$", "setup/macros.tex": "\\def\\a{1}"},
    "preamble above": {"hw/one.tex": root("$\\a$", "\\input{../macros}"), "macros.tex": "\\def\\a{1}"},
    "package above": {"hw/one.tex": root("$\\a$", "\\usepackage{../my}"), "my.sty": "\\def\\a{1}"},
    "from Markdown": {"hw/one.md": "---\ninclude-in-header: ../m.tex\n---\n$\\a$", "m.tex": "\\def\\a{1}%\\def\\a{2}"},
}


@pytest.mark.parametrize("name", FOUND)
def test_macros_are_found(tmp_path, name):
    path = write(tmp_path, FOUND[name])
    assert formulas(path) == ["1"]
    document = load(path, surroundings=True)
    assert list(document.sources) == [(str(path), 0)]
    assert len(document.dependencies) > 1


@pytest.mark.parametrize("name", FOUND)
def test_they_are_not_looked_for_unless_asked(tmp_path, name):
    assert "1" not in [piece.text.value for piece in load(write(tmp_path, FOUND[name])).pieces]


def test_a_chapter_is_checked_with_its_roots_macros(tmp_path):
    path = write(tmp_path, {"x/one.tex": "We have $\\a + \\a = 3$.", "book.tex": root("$1 = 2$ \\input{x/one}")})
    assert [step.verdict for step in check(path).documents[0].steps] == ["refuted"]


def test_of_several_roots_the_one_taken_is_named(tmp_path):
    files = {"one.tex": "$\\a$", "main.tex": root("\\input{one}"), "a.tex": root("\\input{one}", "\\def\\a{2}")}
    path = write(tmp_path, files)
    assert formulas(path) == ["1"]
    assert "main.tex" in load(path, surroundings=True).warnings[0]


def test_text_outside_the_folder_is_reported_and_not_read(tmp_path):
    path = write(tmp_path, {"hw/one.tex": "\\input{../other} $\\a$", "other.tex": "\\def\\a{1} Private $2 = 3$."})
    assert formulas(path) == ["the file ../other is outside the document's folder, so only its macros are read", "1"]
    assert "Private" not in repr(load(path, surroundings=True))


@pytest.mark.parametrize("name", ["../notes.txt", "../link", "../../beyond", "../out"])
def test_only_latex_sources_within_the_repository_are_opened(tmp_path, name):
    path = write(tmp_path / "repository", {"hw/one.tex": f"\\input{{{name}}} $\\a$", "notes.txt": "\\def\\a{1}"})
    (tmp_path / "beyond.tex").write_text(root("\\input{repository/hw/one}"))
    (tmp_path / "repository/link.tex").symlink_to("notes.txt")
    (tmp_path / "repository/out.tex").symlink_to("../beyond.tex")
    assert formulas(path)[1:] == ["\\a"]


def test_without_a_repository_the_project_ends_two_folders_up(tmp_path):
    (tmp_path / "a/b/c").mkdir(parents=True)
    (tmp_path / "far.tex").write_text("\\def\\a{1}")
    (tmp_path / "a/near.tex").write_text("\\def\\b{2}")
    (tmp_path / "a/b/c/one.tex").write_text("\\input{../../../far}\\input{../../near}$\\a\\b$")
    assert formulas(tmp_path / "a/b/c/one.tex")[1:] == ["\\a2"]


def test_unsaved_text_stands_in_for_files(tmp_path):
    path = write(tmp_path, {"one.tex": "$0$", "book.tex": root("\\input{one}")})
    unsaved = {
        path: "$\\a$\\input{new}",
        tmp_path / "new.tex": "$x$",
        tmp_path / "book.tex": root("\\input{one}", "\\def\\a{2}"),
    }
    assert formulas(path, unsaved=unsaved) == ["2", "x"]
