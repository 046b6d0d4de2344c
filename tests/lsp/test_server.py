"""The language server, driven as an editor drives it."""

import pytest
from lsp.editor import Editor

FALSE = "Let $a, b$ be real.\nThen $(a - b)^2 = a^2 + 2ab + b^2$.\n"


@pytest.fixture(scope="module")
def editor():
    with Editor() as editor:
        yield editor
    assert editor.process.returncode == 0


@pytest.fixture
def uri(editor, tmp_path):
    yield (tmp_path / "my work.tex").as_uri()
    for opened in list(editor.versions):
        editor.notify("textDocument/didClose", textDocument={"uri": opened})
        del editor.versions[opened]


def test_a_false_step_is_marked_and_its_quick_fix_clears_the_mark(editor, uri):
    editor.open(uri, FALSE)
    (mark,) = editor.marks(uri)
    assert (mark["severity"], mark["code"], editor.marked(uri, mark)) == (1, "refuted", "(a - b)^2 = a^2 + 2ab + b^2")
    hover = editor.hover(uri, 1, 10)
    assert all(part in hover for part in ("**refuted**", "Read as: (a - b)² =", "Fails at"))
    assert editor.hover(uri, 0, 1) is None
    editor.apply(uri, editor.fixes(uri, mark["range"])[0])
    assert editor.texts[uri] == FALSE.replace("+ 2ab", "- 2ab")
    assert editor.marks(uri) == []
    assert "**proved**" in editor.hover(uri, 1, 10)


def test_a_suspect_is_a_warning(editor, uri):
    editor.open(uri, FALSE.replace("Then", "Wibbling the frob gives"))
    assert [(mark["severity"], mark["code"]) for mark in editor.marks(uri)] == [(2, "suspect")]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8"])
def test_columns_count_as_the_protocol_does(encoding):
    with Editor(encoding=encoding) as editor:
        uri = "untitled:Untitled-1"
        editor.open(uri, "\ufeff<!-- \u2028\f -->\r\n<!-- 😀 e\u0301\u200b --> We have $2 × 3 = 5$.\r\n", "markdown")
        (mark,) = editor.marks(uri)
        assert editor.marked(uri, mark) == "2 × 3 = 5"
        editor.apply(uri, editor.fixes(uri, mark["range"])[0])
        assert editor.texts[uri].endswith("We have $2 × 3 = 6$.\r\n")


@pytest.mark.parametrize("half", ["$x >", "$x > $", "$x > \\frac{1}{$", "\\[x >", "$x > 0$ {\\bf", "\\begin{align} x"])
def test_a_half_typed_formula_makes_no_noise(editor, uri, half):
    text = "Let $x$ be real.\nAssume HERE.\n\nThen $|x| = x$.\n"
    editor.open(uri, text.replace("HERE", "$x > 0$"))
    assert editor.marks(uri) == []
    editor.type(uri, text.replace("HERE", half))
    assert editor.marks(uri) == []


def test_a_missing_file_is_marked_once_the_text_is_saved(editor, uri):
    editor.open(uri, "So.\n")
    editor.type(uri, "So.\n\\input{gone}")
    assert editor.marks(uri) == []
    editor.notify("textDocument/didSave", textDocument={"uri": uri})
    assert [mark["severity"] for mark in editor.marks(uri, bool)] == [3]


def test_only_the_latest_of_quick_edits_is_answered(editor, uri):
    editor.open(uri, "We have $1 + 1 = 2$.")
    assert editor.marks(uri) == []
    for number in range(3, 40):
        editor.type(uri, f"We have $1 + 1 = {number}$.")
    assert [editor.marked(uri, mark) for mark in editor.marks(uri)] == ["1 + 1 = 39"]
    editor.type(uri, "")
    assert editor.marks(uri) == []


def test_an_edit_in_one_section_leaves_the_marks_of_the_next(editor, uri):
    text = "\\section{A}\nWe have $1 + 1 = 2$.\n\\section{B}\nWe have $2 + 2 = 5$. Also $3 = 3$ and $4 = 4$.\n"
    editor.open(uri, text)
    assert len(editor.marks(uri, bool)) == 1
    editor.type(uri, text.replace("= 2$.", "= 3$.\n\n"))
    marks = editor.marks(uri, lambda marks: len(marks) > 1)
    assert [editor.marked(uri, mark) for mark in marks] == ["1 + 1 = 3", "2 + 2 = 5"]


def test_a_chapter_follows_the_unsaved_macros_of_its_root(editor, uri, tmp_path):
    root, text = (
        tmp_path / "main.tex",
        "\\documentclass{book}\\def\\n{2}\n\\begin{document}\\input{my work}\\end{document}",
    )
    root.write_text(text)
    (tmp_path / "my work.tex").write_text("We have $1 + 1 = \\n$.")
    editor.open(root.as_uri(), text.replace("{2}", "{3}"))
    assert [mark["code"] for mark in editor.marks(uri)] == ["refuted"]  # in a file that is not open
    editor.open(uri, "We have $1 + 2 = \\n$.")
    assert editor.marks(uri) == []
    editor.type(root.as_uri(), text)
    (mark,) = editor.marks(uri, bool)
    editor.notify("textDocument/didClose", textDocument={"uri": uri})
    del editor.versions[uri]
    assert editor.marks(uri, lambda marks: not marks) == []


def test_a_context_that_cannot_be_read_is_named():
    with Editor("--stdio", "--context", "no-such-context.md") as editor:
        editor.open("untitled:a", FALSE)
        assert "no-such-context.md: no such file" in editor.notification("window/showMessage")["message"]
