"""However a document is damaged, each formula in it is read, or a problem is reported that accounts for it."""

import random
import re

import pytest
from chalkcheck.reader.document import Formula
from chalkcheck.reader.source import load_text

# F is a formula. «» mark the delimiters that a slip may delete; ‹› those that it may also type once too often.
SHARED = [
    "We have «$»F«$» and so «$»F«$».",
    "Then\n«$$»\nF\n«$$»\nas before.",
    "Hence ‹\\[› F «\\]» and ‹\\(›F«\\)».",
    "‹\\begin{align}›\nF \\\\\nF\n«\\end{align}»",
    "‹\\begin{proof}› So $F$. «\\end{proof}»",
    "\\eq{F}",
    "\\begin{strange} F \\end{strange}",
    "\\unknown{ \\[ F \\] }",
    "\\input{absent} $F$",
]
BLOCKS = {
    "a.tex": [
        *SHARED,
        "\\textbf«{»Note $F$«}» and \\label«{»a«}» $F$",
        "\\newcommand{\\m}[1]«{»#1«}» \\m«{»$F$«}»",
        "‹\\begin{verbatim}›\ncode\n«\\end{verbatim}» $F$",
        "‹\\iffalse› a draft «\\fi» $F$",
        "‹\\begin{comment}› a draft «\\end{comment}» $F$",
        "\\section«{»Next«}» $F$ \\footnote«{»As $F$.«}»",
        "‹\\begin{itemize}› \\item«[»a«]» $F$ \\item $F$ «\\end{itemize}»",
        "\\begin{solution}{So \\[F\\]«}»\\end{solution}",
        "\\todo{\\[F\\]}",
        "‹\\sout{›old«}» $F$",
    ],
    "a.md": [
        *SHARED,
        "‹```python›\ncode\n«```»\n$F$",
        "‹<!--› a draft «-->» $F$",
        "‹```{math}›\n:label: a\nF\n«```»",
        "‹````{prf:lemma}›\n$F$\n«````»",
        "‹::: proof›\n$F$\n«:::»",
        "> So\n> «$$»\n> F\n> «$$»",
        "- **So«**» $F$\n- [a«]»(b.md«)» $F$",
        "```{strange}\n$F$\n```",
    ],
}
DELIMITER = re.compile("[«‹](.*?)[»›]")
MARK = re.compile(r"v_([0-9]+) = 0")


def damaged(name, chance):
    numbers = iter(range(1000))
    blocks = [re.sub(r"F\b", lambda _: f"v_{next(numbers)} = 0", one) for one in chance.choices(BLOCKS[name], k=5)]
    openers = re.findall("‹(.*?)›", "".join(BLOCKS[name]))
    slips = chance.sample(range(len(blocks)), chance.randint(0, 2))
    for at in slips:
        # A lost opener and a lost closer can make one well-formed comment, which hides its text as any comment does.
        delimiters = [one for one in DELIMITER.finditer(blocks[at]) if len(slips) == 1 or one[0][0] == "«"]
        if delimiters and chance.random() < 0.7:
            lost = chance.choice(delimiters)
            blocks[at] = blocks[at][: lost.start()] + " " + blocks[at][lost.end() :]
        else:
            blocks[at] = f"{chance.choice(openers)}\n{blocks[at]}"
    text = DELIMITER.sub(r"\1", "\n\n".join(blocks))
    return text[: chance.randint(len(text) // 2, len(text))] if not slips else text


def lost_formulas(text, name):
    formulas = [piece for piece in load_text(text, name).pieces if isinstance(piece, Formula)]
    read = {number for formula in formulas for number in MARK.findall(formula.text.value)}
    problems = [(formula.text.span()[0], formula.problem) for formula in formulas if formula.problem]
    for mark in MARK.finditer(text):
        start, end = text.rfind("\n\n", 0, mark.start()), (text + "\n\n").find("\n\n", mark.end())
        covered = any(at <= end and (at >= start or "never closed" in why or "\\fi" in why) for at, why in problems)
        if mark[1] not in read and not covered:
            yield mark[0]


@pytest.mark.parametrize("name", BLOCKS)
def test_no_formula_is_lost_in_silence(name):
    for seed in range(400):
        text = damaged(name, random.Random(seed))
        assert not list(lost_formulas(text, name)), text


@pytest.mark.parametrize(("name", "text"), [("a.tex", "% $v_1 = 0$\nSo"), ("a.md", "<!-- $v_1 = 0$ --> So")])
def test_the_property_can_fail(name, text):
    assert list(lost_formulas(text, name)) == ["v_1 = 0"]
