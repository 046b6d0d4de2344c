"""What the way a file is saved, or a fault in its structure, does to the verdicts."""

import pytest
from chalkcheck import check
from chalkcheck.errors import InputError
from chalkcheck.reader.source import load

WORK = "\n\n# 2\n\nLet $x$ be real. Then $(x+1)^2 = x^2 + 2x + 1$. Also $3 × 4 = 13$.\n"
PAGES = {
    "gbk": "# 第一次作业\n\n姓名：张伟。下面证明这个不等式对所有实数成立。",
    "shift_jis": "# 宿題\n\n名前：山田太郎。次の式がすべての実数で成り立つことを表す。",
    "cp1250": "# Zadanie domowe\n\nŁukasz Wiśniewski. Pokażemy, że nierówność zachodzi dla każdej liczby.",
    "cp1252": "# Übung\n\nJosé Müller – “Größe” für $y²$, $z³$ und $½$. Voilà, c’est démontré.",
}


def verdicts(path):
    return [step.verdict for step in check(path).documents[0].steps]


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("gbk", "GBK"), ("shift_jis", "Shift-JIS"), ("cp1250", "Windows-1250"), ("cp1252", "Windows-1252")],
)
def test_a_page_reads_as_in_utf8_and_its_encoding_is_named(tmp_path, encoding, name):
    saved, clean = tmp_path / "saved.md", tmp_path / "clean.md"
    long = PAGES[encoding] + "\n\nThen $$\\frac{a + b}{2} \\ge \\sqrt{ab}$$" * 100
    saved.write_bytes(long.encode(encoding))
    assert load(saved).sources[str(saved), 0].text == long
    saved.write_bytes((PAGES[encoding] + WORK).encode(encoding))
    clean.write_bytes((PAGES[encoding] + WORK).encode())
    assert verdicts(saved) == verdicts(clean) == ["proved", "refuted"]
    assert any(f"was read as {name}" in note for note in check(saved).documents[0].notes)
    assert not load(clean).warnings


def test_a_given_encoding_overrules_the_guess_but_not_unicode(tmp_path):
    (tmp_path / "a.tex").write_bytes("Пусть \\input{b}".encode("koi8-r"))
    (tmp_path / "b.tex").write_bytes("число".encode())
    document = load(tmp_path / "a.tex", encoding="koi8-r")
    assert [source.text for source in document.sources.values()] == ["Пусть \\input{b}", "число"]
    assert not document.warnings


@pytest.mark.parametrize(
    ("encoding", "cause"), [("klingon", "unknown encoding"), ("rot13", "unknown encoding"), ("ascii", "not in ascii")]
)
def test_a_wrong_encoding_is_named(tmp_path, encoding, cause):
    (tmp_path / "a.md").write_bytes(b"caf\xe9 noir")
    with pytest.raises(InputError, match=cause):
        load(tmp_path / "a.md", encoding=encoding)


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("a.tex", "\\input{absent}"),
        ("a.tex", "\\eq{1 = 2}"),
        ("a.tex", "\\begin{myalign} 1 &= 2 \\end{myalign}"),
        ("a.tex", "\\begin{center}"),
        ("a.tex", "{\\bf"),
        ("a.tex", "\\begingroup"),
        ("a.tex", "\\begin{verbatim}\n$1 = 2$"),
        ("a.tex", "\\iffalse\n$1 = 2$"),
        ("a.md", "```\n$1 = 2$"),
        ("a.md", "<!--\n$1 = 2$"),
        ("a.qmd", "{{< include absent.qmd >}}"),
    ],
)
def test_what_is_not_read_fails_strict_where_it_begins(tmp_path, name, fault):
    (tmp_path / name).write_text(f"We have $1 + 1 = 2$.\n\n{fault}\n")
    result = check(tmp_path / name)
    assert [(step.line, step.verdict) for step in result.documents[0].steps] == [(1, "proved"), (3, "unread")]
    assert result.passed()
    assert not result.passed(strict=True)
