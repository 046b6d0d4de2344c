"""Which sentences the grammar accounts for, word by word."""

import re
from pathlib import Path

import pytest
from chalkcheck.reader import read
from chalkcheck.reader.source import load_text


def sentences(name):
    lines = (Path(__file__).parent / name).read_text("utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


def derivation(sentence):
    return read(load_text("Let $x, y$ be real. " + re.sub(r"\bF\b", "$(x+y)^2 = x^2 + y^2$", sentence)))


@pytest.mark.parametrize("sentence", sentences("understood.txt"))
def test_understood(sentence):
    assert [gap.words for gap in derivation(sentence).gaps] == []


@pytest.mark.parametrize("sentence", sentences("not-understood.txt"))
def test_not_understood(sentence):
    assert derivation(sentence).gaps
