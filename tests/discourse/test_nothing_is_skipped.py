"""Every formula that states something ends as a step, an unread entry, a declaration or a demand, damaged or not."""

import re
from pathlib import Path
from random import Random

import pytest
from chalkcheck.reader import read
from chalkcheck.reader.document import Formula
from chalkcheck.reader.source import load_text

CASES = Path(__file__).parents[1] / "cases"
TEXTS = [
    re.sub(r"(?s)<!--.*?-->\n?", "", text)
    for name in ("sentences.md", "wording.md", "unasserted.md")
    for text in re.split(r"(?m)^## \S+: .*\n", (CASES / name).read_text("utf-8"))[1:]
]
PIECE = re.compile(r"\$\$.*?\$\$|\$.*?\$|\w+|\S|\n\n", re.DOTALL)
DAMAGE = ["zorp", "if", "unless", "for some", "there is", "where", "(", ")", ",", "or", "not", "with equality", "\n\n"]
DISPLAYS = ["$$1 + 1 = 3$$", "$$\\zorp{1 = 2}$$", "$$x \\le ) y$$", "$$a < b \\implies b < a$$"]


def lost(text):
    document = load_text(text)
    derivation = read(document)
    ends = [*(step.place for step in derivation.steps), *derivation.introduced, *(d.place for d in derivation.demands)]

    def is_covered(place):
        start, end = (place.line, place.column), (place.end_line, place.end_column)
        return any((one.line, one.column) < end and start < (one.end_line, one.end_column) for one in ends)

    stating = [one for one in document.pieces if isinstance(one, Formula) and re.search(r"[=<]|\\le\b", one.text.value)]
    # In a line of words, a formula may be a mere mention. A display never is.
    return [one.text.value for one in stating if one.display and not is_covered(one.text.place())]


@pytest.mark.parametrize("batch", range(4))
def test_no_display_is_lost(batch):
    for seed in range(150 * batch, 150 * (batch + 1)):
        random = Random(seed)
        pieces = PIECE.findall(random.choice(TEXTS))
        for _ in range(random.randint(1, 4)):
            at = random.randrange(len(pieces) + 1)
            pieces[at : at + random.choice((0, 1))] = [random.choice(random.choice((DAMAGE, DISPLAYS)))]
        text = " ".join(pieces)
        assert lost(text) == [], text


def test_a_relation_inside_an_unknown_macro_is_unread():
    assert [step.problem for step in read(load_text("We have \\[\\zorp{1 = 2}\\]")).steps] == ["unread"]
