"""A reader that remembers its last text gives just what a new one gives, and reads only from the first change on."""

from dataclasses import replace
from random import Random

import pytest
from cases.test_cases import CASES
from chalkcheck.reader import Reader, read
from chalkcheck.reader.prose.outline import Outline
from chalkcheck.reader.source import load_text

SHORT_CASES = [case.text for case in CASES if len(case.text) < 400]
HEADINGS = ("# Bounds", "## Notation", "## Problem 2", "### Further remarks", "## Problem 3")


def said(derivation):
    return repr(replace(derivation, document=None))


def sheet(text):
    return [load_text(text, "sheet.md")]


@pytest.fixture
def sentences_read(monkeypatch):
    taken, take = [], Outline._sentence
    monkeypatch.setattr(Outline, "_sentence", lambda *given: (taken.append(given[1].prose), take(*given)))
    return taken


@pytest.mark.parametrize("seed", range(6))
def test_any_run_of_edits_gives_what_a_new_reader_gives(seed):
    chance, reader = Random(seed), Reader()
    parts = [part for _ in range(4) for part in (chance.choice(HEADINGS), chance.choice(SHORT_CASES))]
    context = []
    for _ in range(10):
        at = chance.randrange(len(parts))
        new = chance.choice([[], ["", parts[at]], [chance.choice(HEADINGS)], [parts[at], chance.choice(SHORT_CASES)]])
        parts[at : at + 1] = new
        if chance.random() < 0.2:
            context = sheet(f"{chance.choice(HEADINGS)}\n\n{chance.choice(SHORT_CASES)}")
        document = load_text("\n\n".join(parts))
        assert said(reader.read(document, context)) == said(read(document, context))


def test_the_sections_before_an_edit_are_not_read_again(sentences_read):
    text = "# One\n\nLet $x$ be real.\n\n# Two\n\nThen $x = x$.\n\n# Three\n\nSo $1 = 1$.\n"
    reader = Reader()
    reader.read(load_text(text))
    sentences_read.clear()
    reader.read(load_text(text.replace("x = x", "x = x + 0")))
    assert sentences_read == ["Then", "So"]


def test_a_context_is_read_once_for_all_the_texts_after_it(sentences_read):
    reader = Reader()
    for name in ("ann.md", "bob.md"):
        reader.read(load_text("Then $x = x$.", name), sheet("Let $x$ be real."))
    assert sentences_read == ["Let be real", "Then", "Then"]


def test_what_one_text_says_of_a_context_does_not_reach_the_next():
    reader, context = Reader(), sheet("Let $x$ be real, and assume $x > 0$.")
    reader.read(load_text(r"Here $x$ is frobnicated. Let $y = 2x$. Then $\log y = 1$.", "ann.md"), context)
    answer = load_text(r"Then $y = \log x$.", "bob.md")
    assert said(reader.read(answer, context)) == said(read(answer, context))
