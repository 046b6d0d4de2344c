"""Words inside a formula are never dropped: they come out as prose, as a reason, or as a part of the formula."""

import pytest
from chalkcheck.reader import formula as f

from formula.script import parts

PLACES = r"""
a = b \quad W
a = b \quad (W)
a = b && W \\ &= c
a = b \\ W \\ = c
a = b \tag{W}
a + b \tag{W}
a + b \quad (W)
(a + b) \quad [W]
a \overset{W}{=} b
a \overset{W}{+} c = b
a = b \overset{W}{\implies} c = d
\underbrace{a + b}_{W} = c
c = 2 \underbrace{a + b}_{W} = d
\underbrace{a + b}_{W}
\overbrace{a}^{W} < b \lor c = d
P(a \overset{W}{=} b) = 1
2x = 4 \quad | W
W = 3 + 4
a = b \\ W = c
a = b + W
a = \begin{cases} 1 & W \\ 0 & \text{otherwise} \end{cases}
a = b, \quad \forall x \quad W
\forall \underbrace{x}_{W} : a = b
a = b \intertext{W} = c
""".strip().splitlines()


def heard(part: f.Part) -> list[str]:
    if isinstance(part, f.Words):
        return [part.text.value]
    if isinstance(part, f.Mark):
        return list(part.reasons)
    node = part.node if isinstance(part, f.Statement) else part.pattern
    links = part.links if isinstance(part, f.Statement) else ()
    return [*(inner.text for inner in node.walk()), *(reason for link in links for reason in link.reasons)]


@pytest.mark.parametrize("words", ["odd", "roughly speaking", "for want of a nail", "nur ungefähr"])
def test_words_reach_the_reader_of_prose(words: str) -> None:
    last = words.split()[-1]
    sources = [place.replace("W", rf"\text{{{words}}}") for place in PLACES]
    assert [
        source for source in sources if not any(last in text for part in parts(source) for text in heard(part))
    ] == []
