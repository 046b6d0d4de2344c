"""Files as they lie on disk: encodings, included files, notebooks, and what is refused."""

import json

import pytest
from chalkcheck.errors import InputError
from chalkcheck.reader.document import Formula, Heading
from chalkcheck.reader.source import load


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder / next(iter(files))


def formulas(document):
    return [piece.text.value for piece in document.pieces if isinstance(piece, Formula) and not piece.gap]


@pytest.mark.parametrize("text", ["é", "$a × b$", "Für $µ$", "“So” – $x²$\n\n# Größe\n$$\\{\\}^_ ± ½$$"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(("newline", "space"), [("\n", " "), ("\r\n", "\xa0"), ("\r", " ")])
def test_however_it_was_saved_it_reads_the_same(tmp_path, text, encoding, newline, space):
    path = tmp_path / "a.md"
    path.write_bytes(text.replace("\n", newline).replace(" ", space).encode(encoding))
    assert load(path).sources[str(path), 0].text == text


@pytest.mark.parametrize("text", ["∎", "$x ≤ ε$", "证明 $x$"])
def test_short_utf8_is_not_taken_for_windows_1252(tmp_path, text):
    path = write(tmp_path, {"a.md": text})
    assert load(path).sources[str(path), 0].text == text


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.md", None, "no such file"),
        ("", None, "is a folder"),
        ("a.md", b"", "is empty"),
        ("a.md", b"\xef\xbb\xbf \r\n", "is empty"),
        ("a.tex", b"%PDF-1.4\n", "is a PDF"),
        ("a.docx", b"PK\x03\x04", "Word document"),
        ("a.md", bytes(range(256)), "binary"),
        ("a.md", b"So\nit \0 goes", "control character in line 2"),
        ("a.md", b"x" * 5_000_001, "the limit is 5 MB"),
        ("a.ipynb", b'{"cells": [', "not a readable Jupyter notebook"),
        ("a.ipynb", b"[1]", "not a readable Jupyter notebook"),
        ("a.ipynb", b'{"nbformat": 4, "metadata": {}, "cells": [3]}', "not a readable Jupyter notebook"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_is_one_line_with_the_file_and_the_cause(tmp_path, name, data, cause):
    if data is not None:
        (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=cause) as refusal:
        load(tmp_path / name)
    assert str(refusal.value).startswith(str(tmp_path / name))
    assert "\n" not in str(refusal.value)


def test_a_tree_of_files(tmp_path):
    files = {
        "main.tex": "\\documentclass{hw}\\usepackage{amsmath, own}\n\\begin{document}\n"
        "\\input{parts/one}\\subfile{two.tex}\\input three $\\c$\\end{document}",
        "hw.cls": "\\def\\a{1}\\renewcommand\\section{\\@startsection{$}}",
        "amsmath.sty": "\\def\\a{0}",
        "own.sty": "words $x$ \\def\\b{2}\\endinput\\def\\b{0}",
        "parts/one.tex": "\n$\\a + \\b$\\include{beside}",
        "parts/beside.tex": "$y$",
        "two.tex": "\\documentclass[main]{subfiles}\\def\\c{3}\n\\begin{document}$z$\\end{document}$0$",
        "three.tex": "$w$",
    }
    document = load(write(tmp_path, files))
    assert formulas(document) == ["1 + 2", "y", "z", "w", "3"]
    place = document.pieces[0].text.place()
    assert (place.path, place.line) == (str(tmp_path / "parts/one.tex"), 2)
    assert not document.gaps


def test_included_files_never_leave_the_folder(tmp_path):
    outside = write(tmp_path, {"outside.tex": "$y$"})
    main = write(tmp_path, {"work/a.tex": f"\\input{{../outside}}\n\\input{{{outside}}}\n\\input{{link}}\n$x$"})
    (tmp_path / "work/link.tex").symlink_to(outside)
    document = load(main)
    assert formulas(document) == ["x"]
    assert ["outside the document's folder" in gap.problem for gap in document.gaps] == [True] * 3
    assert formulas(load(main, root=tmp_path)) == ["y", "y", "y", "x"]


def test_a_missing_or_circular_input_is_a_gap(tmp_path):
    document = load(write(tmp_path, {"a.tex": "\\input{gone}\\input{b}", "b.tex": "$x$\\input{a}\\input{b}"}))
    assert formulas(document) == ["x"]
    assert [gap.problem for gap in document.gaps] == [
        "the file gone was not found, so its text is not read",
        "the file a includes itself, and is read only once",
        "the file b includes itself, and is read only once",
    ]


def test_the_size_limit_covers_included_files(tmp_path):
    with pytest.raises(InputError, match="the limit is 5 MB"):
        load(write(tmp_path, {"a.tex": "\\input{b}\\input{b}", "b.tex": "%" + "x" * 3_000_000}))


def test_a_notebook_keeps_macros_across_cells_and_ignores_code_and_outputs(tmp_path):
    output = {"output_type": "stream", "name": "stdout", "text": "$c$" * 2_000_000}
    cells = [
        {"cell_type": "markdown", "metadata": {}, "source": ["$\\def\\a{1}$\n", "$$ open"]},
        {"cell_type": "code", "metadata": {}, "source": "print('$b$')", "outputs": [output]},
        {"cell_type": "markdown", "metadata": {}, "source": "So\r\n$\\a$"},
        {"cell_type": "code", "metadata": {}, "source": "%%latex\n\\[d\\]", "outputs": []},
    ]
    document = load(write(tmp_path, {"a.ipynb": json.dumps({"nbformat": 4, "metadata": {}, "cells": cells})}))
    assert formulas(document) == ["open", "1", "d"]
    place = next(piece for piece in document.pieces if piece.text.value == "1").text.place()
    assert (place.cell, place.line) == (3, 2)


def test_an_old_notebook(tmp_path):
    cells = [
        {"cell_type": "heading", "level": 2, "source": ["Problem 1"]},
        {"cell_type": "code", "input": ["'$a$'"], "outputs": []},
        {"cell_type": "markdown", "source": ["So\n", "$b$"]},
    ]
    notebook = {"nbformat": 3, "metadata": {}, "worksheets": [{"cells": cells}]}
    document = load(write(tmp_path, {"a.ipynb": json.dumps(notebook)}))
    heading = document.pieces[0]
    assert isinstance(heading, Heading)
    assert (heading.text.value, heading.level, formulas(document)) == ("Problem 1", 2, ["b"])
