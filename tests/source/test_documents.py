"""The pieces that texts are cut into, and where each is said to stand."""

import re
from pathlib import Path

import pytest
from chalkcheck.errors import InputError
from chalkcheck.reader.document import Boundary, Document, Formula, Heading, Piece, Prose
from chalkcheck.reader.source import load_text
from hypothesis import given, settings
from hypothesis import strategies as st

_, *PARTS = re.split(r"^=== (\S+)\n", Path(__file__).with_name("documents.txt").read_text("utf-8"), flags=re.M)
CASES = dict(zip(PARTS[::2], PARTS[1::2], strict=True))


def shown(piece: Piece) -> str:
    value = piece.text.value
    match piece:
        case Prose():
            return f"«{value}»"
        case Formula() if piece.gap:
            return f"⟨{value}⟩ ⚠ {piece.problem}"
        case Formula():
            dollars = "$$" if piece.display else "$"
            return f"{dollars}{value}{dollars}" + (f" ⚠ {piece.problem}" if piece.problem else "")
        case Heading():
            return f"#{piece.level} {value}"
        case Boundary(kind="paragraph"):
            return "¶"
        case Boundary():
            return "<" + " ".join(filter(None, [piece.kind, piece.name, piece.number, value])) + ">"


def formulas(document: Document) -> list[Formula]:
    return [piece for piece in document.pieces if isinstance(piece, Formula)]


@pytest.mark.parametrize("name", CASES)
def test_pieces(name):
    text, _, expected = CASES[name].rpartition("\n---\n")
    document = load_text(text, name)
    found = map(shown, document.pieces)
    assert " ".join(" ".join(found).split()) == " ".join(expected.split())


def test_a_macro_body_comes_from_the_call_and_an_argument_from_itself():
    (formula,) = formulas(load_text("\\def\\flip#1#2{#2 < #1}\n\nSo $a = \\flip{b}\n{c} + d$", "a.tex"))
    text = formula.text
    assert text.value == "a = c < b + d"
    assert [text.original(at, at + 1) for at in (0, 4, 6, 8)] == ["a", "c", "\\flip{b}\n{c}", "b"]
    assert text.original(4, 9) == "\\flip{b}\n{c}"
    place = text.place()
    assert (place.line, place.column, place.end_line, place.end_column) == (3, 4, 4, 7)


def test_empty_text_has_a_place():
    document = load_text("One\n\n\\begin{proof}\nTwo\\end{proof}", "a.tex")
    assert [piece.text.place().line for piece in document.pieces] == [1, 1, 3, 4, 4]
    assert document.pieces[3].text.slice(3, 3).place().column == 3


def test_macros_come_from_a_context_and_do_not_leak_into_it():
    context = load_text("$\\def\\a{1}\\def\\b{2}$")
    assert formulas(load_text("$\\def\\b{3}\\a + \\b$", macros_from=[context]))[0].text.value == "1 + 3"
    assert context.macros["\\b"].body == "2"


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("(" * 20_000 + "x" + ")" * 20_000, "nested more than 200 deep"),
        ("\\p{" * 20_000 + "x" + "}" * 20_000, "nested more than 200 deep"),
        ("\\left|" * 20_000 + "x" + "\\right|" * 20_000, "nested more than 200 deep"),
        ("1" * 10_001, "more than 10,000 digits"),
        ("\\twice{x}", "\\twice never stops expanding"),
    ],
    ids=["brackets", "macros", "bars", "digits", "doubling"],
)
def test_a_formula_beyond_a_limit_costs_only_itself(formula, cause):
    first, second = formulas(load_text(f"\\def\\p#1{{(#1)}}\\def\\twice#1{{\\twice{{#1#1}}}}${formula}$ $y$", "a.tex"))
    assert cause in first.problem
    assert (second.text.value, second.problem) == ("y", "")


def test_too_many_expansions_are_refused():
    tenfold = "".join(f"\\def\\{a}{{" + f"\\{b}" * 10 + "}" for a, b in zip("abcdef", "bcdefg", strict=True))
    with pytest.raises(InputError, match="more than 100,000 macro expansions"):
        load_text(tenfold + "$\\a$")


FRAGMENTS = sorted({token for case in CASES.values() for token in re.findall(r"\\\w+(?:\{\w+\})?|\S{1,3}|\s+", case)})


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=40), st.sampled_from(["a.tex", "a.md"]))
def test_any_text_is_read_and_every_piece_lies_in_it(fragments, name):
    text = "x " + "".join(fragments)
    for piece in load_text(text, name).pieces:
        assert len(piece.text.value) == len(piece.text.starts) == len(piece.text.ends)
        assert 1 <= piece.text.place().line <= piece.text.place().end_line <= text.count("\n") + 1
