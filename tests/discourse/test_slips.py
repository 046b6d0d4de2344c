"""Sentences with words lost, doubled or moved never crash the reader."""

import re
from pathlib import Path
from random import Random

from chalkcheck.reader import read
from chalkcheck.reader.prose import interpreting
from chalkcheck.reader.source import load_text

CASES = (Path(__file__).parents[1] / "cases/sentences.md").read_text("utf-8")
TEXTS = re.split(r"(?m)^## .*\n(?:<!--.*\n)*", CASES)[1:]
PIECE = re.compile(r"\$\$.*?\$\$|\$.*?\$|\w+|\S|\n\n", re.DOTALL)
ODD_FORMULAS = ["$x =$", "$= 1$", "$\\forall x$", "$\\implies$", "$a \\le ) b$", "$1, 2$", "$\\exists y : y > 0$"]


def shuffled(random):
    pieces, other = (PIECE.findall(random.choice(TEXTS)) for _ in range(2))
    for _ in range(random.randint(1, 4)):
        at, start = random.randrange(len(pieces) + 1), random.randrange(len(other))
        inserted = random.choice(([], other[start : start + random.choice((1, 2, 6))], [random.choice(ODD_FORMULAS)]))
        pieces[at : at + random.choice((0, 1, 2))] = inserted
    return " ".join(pieces) + " The end."


def test_no_crash(monkeypatch):
    monkeypatch.setenv("CHALKCHECK_DEBUG", "1")
    for seed in range(600):
        text = shuffled(Random(seed))
        assert all(step.readings or step.message for step in read(load_text(text)).steps), text


def test_an_internal_error_costs_one_sentence_and_all_later_accusations(monkeypatch):
    def fail_on_suppose(sentence):
        if sentence.outline.startswith("suppose"):
            raise KeyError
        return sentence

    monkeypatch.delenv("CHALKCHECK_DEBUG", raising=False)
    monkeypatch.setattr(interpreting, "without_remark", fail_on_suppose)
    lost, later = read(load_text("Let $x$ be real. Suppose $x > 0$. Then $|x| = x$.")).steps
    assert (lost.problem, later.role) == ("unread", "unmarked")
